//! What a game adds to a mesh: links, costs and areas.

use rapier3d::prelude::{Aabb, Real, Vector};

use super::NavMesh;
use super::bake::Change;
use super::baking::MarkedBox;
use super::coverage::Rectangle;
use super::graph::{AddedLink, Given};
use crate::nav::link::{Link, LinkId, LinkKind};
use crate::{Error, View, check};

/// The game's own marks. They last through rebaking and unloading.
impl NavMesh {
    /// Adds a one-way link.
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
    ///
    /// # Errors
    /// If `cost` is not from 1 to 10,000, `region` is not finite or there are 4,096 already, or as for [`bake`](Self::bake).
    pub fn set_cost(&mut self, view: &View<'_>, region: Aabb, cost: Real) -> Result<(), Error> {
        self.mark(view, MarkedBox { bounds: region, cost, area: None })
    }

    /// Makes the ground in `region` part of `area`, which each navigator can give
    /// [a cost of its own](crate::Navigator::set_area_cost). Otherwise it is like [`set_cost`](Self::set_cost).
    ///
    /// # Errors
    /// As for `set_cost`.
    pub fn set_area(&mut self, view: &View<'_>, region: Aabb, area: u8) -> Result<(), Error> {
        self.mark(view, MarkedBox { bounds: region, cost: 1.0, area: Some(area) })
    }

    fn mark(&mut self, view: &View<'_>, in_world: MarkedBox) -> Result<(), Error> {
        MarkedBox::check_all(&[in_world])?;
        let grid = &self.graph.grid;
        let new = MarkedBox { bounds: in_world.bounds.transform_by(&self.placement_in(view)?.inverse()), ..in_world };
        let is_near = |a: Vector, b: Vector| a.distance(b) < 0.1 * grid.cell_size();
        let mut change = self.no_change();
        change.boxes.retain(|old| {
            let is_same_box = is_near(old.bounds.mins, new.bounds.mins) && is_near(old.bounds.maxs, new.bounds.maxs);
            !(is_same_box && old.area.is_some() == new.area.is_some())
        });
        change.boxes.push(new);
        MarkedBox::check_all(&change.boxes)?;
        let region = Rectangle::under(&new.bounds_in_mesh(grid)).grown(grid.border());
        let extent =
            self.graph.keys_within(grid.keys_under(&region)).map(|key| grid.rectangle_of(key)).reduce(Rectangle::hull);
        self.bake_now(view, Change { region: extent.and_then(|extent| extent.shared_with(&region)), ..change })
            .map(drop)
    }
}
