//! What a game adds to a mesh: links, costs and areas.

use rapier3d::prelude::{Aabb, Real, Vector};

use super::NavMesh;
use super::bake::{Change, check_box};
use super::baking::MarkedBox;
use super::coverage::Rectangle;
use super::graph::{AddedLink, Given};
use crate::nav::link::{Link, LinkId, LinkKind};
use crate::{Error, View, check};

/// The game's own marks. They last through rebaking and unloading.
impl NavMesh {
    /// Adds a one-way link. Each mesh counts its ids from the same start, so meshes that get the same links agree.
    ///
    /// # Errors
    /// If an end is not finite, or is not on the mesh.
    pub fn add_link(
        &mut self,
        from: impl Into<Vector>,
        to: impl Into<Vector>,
        kind: LinkKind,
    ) -> Result<LinkId, Error> {
        let on_mesh = |field: &'static str, point: Vector| {
            check::vector(field, point)?;
            let nearest = self.graph.beside(self.pose().inverse_transform_point(point), Given::OnBody);
            check::require(nearest.is_some(), field, point, "on the mesh")?;
            Ok(nearest.unwrap_or_default().1)
        };
        let id = LinkId(self.next_link_id);
        let link = Link { id: Some(id), ..Link::new(on_mesh("from", from.into())?, on_mesh("to", to.into())?, kind) };
        self.next_link_id = self.next_link_id.wrapping_add(1);
        self.graph.set_added_link(id, Some(AddedLink { link, is_enabled: true }));
        Ok(id)
    }

    /// Turns an added link off, as for a door that is locked, or on again. Returns whether there is such a link.
    pub fn set_link_enabled(&mut self, id: LinkId, is_enabled: bool) -> bool {
        let added = self.added_link(id);
        if let Some(added) = added.filter(|added| added.is_enabled != is_enabled) {
            self.graph.set_added_link(id, Some(AddedLink { is_enabled, ..added }));
        }
        added.is_some()
    }

    /// Makes an added link count as `metres` of walking, in place of its length: few for a teleporter, and many for a slow
    /// lift. Returns whether there is such a link.
    ///
    /// # Errors
    /// If `metres` is negative or not finite.
    pub fn set_link_cost(&mut self, id: LinkId, metres: Real) -> Result<bool, Error> {
        check::not_negative("metres", metres)?;
        let costed =
            self.added_link(id).map(|added| AddedLink { link: Link { cost: Some(metres), ..added.link }, ..added });
        Ok(costed.inspect(|_| self.graph.set_added_link(id, costed)).is_some())
    }

    /// Takes an added link away for good. Returns whether there was such a link.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.added_link(id).inspect(|_| self.graph.set_added_link(id, None)).is_some()
    }

    /// Whether there is such a link, and it is on.
    pub fn is_link_enabled(&self, id: LinkId) -> bool {
        self.added_link(id).is_some_and(|added| added.is_enabled)
    }

    pub(in crate::nav) fn added_link(&self, id: LinkId) -> Option<AddedLink> {
        let links = self.graph.added_links();
        links.binary_search_by_key(&Some(id), |added| added.link.id).ok().map(|index| links[index])
    }

    /// Makes each metre of the ground in `region` count as `cost` metres, so that paths go round it if they can.
    ///
    /// It bakes the tiles there again. A later region wins over an earlier one, and the same one again replaces it.
    /// For a mesh that rides a body, `region` is in that body's frame.
    ///
    /// # Errors
    /// If `cost` is not from 1 to 10,000, `region` is not finite or there are 4,096 already, or as for [`bake`](Self::bake).
    pub fn set_cost(&mut self, view: &View<'_>, region: Aabb, cost: Real) -> Result<(), Error> {
        self.mark(view, MarkedBox { bounds: region, cost, area: None })
    }

    /// Makes the ground in `region` part of `area`, which each navigator can give
    /// [a cost of its own](crate::Navigator::set_area_cost). The two costs multiply. Otherwise it is like
    /// [`set_cost`](Self::set_cost).
    ///
    /// # Errors
    /// As for `set_cost`.
    pub fn set_area(&mut self, view: &View<'_>, region: Aabb, area: u8) -> Result<(), Error> {
        self.mark(view, MarkedBox { bounds: region, cost: 1.0, area: Some(area) })
    }

    /// Takes away the cost and the area that were set with this very `region`.
    ///
    /// # Errors
    /// As for [`set_cost`](Self::set_cost).
    pub fn clear_cost_and_area(&mut self, view: &View<'_>, region: Aabb) -> Result<(), Error> {
        self.change_marks(view, region, |_| true, None)
    }

    fn mark(&mut self, view: &View<'_>, new: MarkedBox) -> Result<(), Error> {
        self.change_marks(view, new.bounds, |old| old.area.is_some() == new.area.is_some(), Some(new))
    }

    /// Takes away the marks on `region` that are `outdated`, and adds any `new` one.
    fn change_marks(
        &mut self,
        view: &View<'_>,
        region: Aabb,
        outdated: impl Fn(&MarkedBox) -> bool,
        new: Option<MarkedBox>,
    ) -> Result<(), Error> {
        let given = new.unwrap_or(MarkedBox { bounds: region, cost: 1.0, area: None });
        MarkedBox::check_all(&[given])?;
        check_box(&region)?;
        let grid = &self.graph.grid;
        let shift = if self.body.is_some() { Vector::ZERO } else { -self.placement.translation };
        let marked = MarkedBox { bounds: region.translated(shift), ..given };
        let is_near = |a: Vector, b: Vector| a.distance(b) < 0.1 * grid.cell_size();
        let is_same_box = |old: &Aabb| is_near(old.mins, marked.bounds.mins) && is_near(old.maxs, marked.bounds.maxs);
        let mut change = self.no_change();
        change.boxes.retain(|old| !(is_same_box(&old.bounds) && outdated(old)));
        change.boxes.extend(new.map(|_| marked));
        MarkedBox::check_all(&change.boxes)?;
        let region = Rectangle::under(&marked.bounds_in_mesh(grid)).grown(grid.border());
        let extent =
            self.graph.keys_within(grid.keys_under(&region)).map(|key| grid.rectangle_of(key)).reduce(Rectangle::hull);
        self.bake_now(view, Change { region: extent.and_then(|extent| extent.shared_with(&region)), ..change })
            .map(drop)
    }
}
