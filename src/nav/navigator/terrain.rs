//! The ground round a navigator in one tick. The mesh says where it can walk, and rays stand in where there is none.

use rapier3d::prelude::{Real, RigidBody, RigidBodyHandle, Vector};

use super::NavigatorConfig;
use super::bodies::{body_underfoot, is_fixed};
#[cfg(feature = "navigation")]
use super::chosen_mesh::{ChosenMesh, other_mesh_at};
use crate::math::flatten;
use crate::nav::area::AreaCost;
use crate::{Error, Senses, Target};

/// A deck that floats has at least this many times a walker's mass.
const DECK_MASS: Real = 10.0;

pub(super) struct Terrain<'a> {
    pub senses: &'a Senses<'a>,
    /// The walker's, with every scale on it.
    pub top_speed: Real,
    /// The walker's, over its ground.
    pub velocity: Vector,
    #[cfg(feature = "navigation")]
    pub mesh: Option<ChosenMesh<'a>>,
}

/// Where a straight walk has to stop.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub distance: Real,
    /// The level unit vector out of the ground that can be walked on.
    pub outward: Vector,
}

impl<'a> Terrain<'a> {
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    #[inline(always)]
    pub fn new(
        senses: &'a Senses<'a>,
        path_end: Option<Vector>,
        top_speed: Real,
        config: &NavigatorConfig,
        area_costs: &'a [AreaCost],
    ) -> Result<Self, Error> {
        Ok(Self {
            senses,
            top_speed,
            velocity: senses.relative_velocity(),
            #[cfg(feature = "navigation")]
            mesh: ChosenMesh::choose(senses, path_end, top_speed, config, area_costs)?,
        })
    }

    #[inline]
    pub fn level_velocity(&self) -> Vector {
        flatten(self.velocity, self.senses.up())
    }

    /// The level vector from the mesh to its feet, if it is on that or within a radius of it.
    pub fn offset_from_mesh(&self) -> Option<Vector> {
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &self.mesh {
            let (config, up) = (self.senses.walker().config(), self.senses.up());
            let offset = self.senses.feet() - mesh.placed.pose * mesh.underfoot()?.1;
            let is_level = offset.dot(up).abs() <= config.ground.step_height.max(config.body.radius);
            return Some(flatten(offset, up)).filter(|aside| is_level && aside.length() < config.body.radius);
        }
        None
    }

    /// The body whose mesh it walks on, such as a ship.
    pub fn body_of_mesh(&self) -> Option<RigidBodyHandle> {
        #[cfg(feature = "navigation")]
        if let Some(chosen) = &self.mesh {
            return chosen.mesh.body();
        }
        None
    }

    /// Whether `point` is on another mesh than its own.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub fn is_on_other_mesh(&self, point: Vector) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(chosen) = &self.mesh {
            return other_mesh_at(self.senses, chosen.mesh, point).is_some();
        }
        false
    }

    /// Whether its path leads from one mesh to another, neither of which knows what is between them.
    pub fn is_changing_mesh(&self) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(chosen) = &self.mesh {
            return chosen.is_changing;
        }
        false
    }

    /// Whether the mesh has it swim at `place`.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub fn is_water_at(&self, place: Vector) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &self.mesh {
            return mesh.placed.under(place).is_some_and(|(id, _)| mesh.placed.graph.polygon(id).1.ground.is_water);
        }
        false
    }

    /// Whether all of a walker at `place` would be in an area that it keeps off. Paths run along the very rims of those.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub fn is_well_within_shut_area(&self, place: Vector) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(mesh) =
            self.mesh.as_ref().filter(|mesh| mesh.traveller.area_costs.iter().any(|it| it.cost.is_none()))
        {
            let is_shut = |way: Vector| {
                let under = mesh.placed.under(place + way * self.senses.walker().config().body.radius);
                under.is_some_and(|(id, _)| mesh.traveller.cost_of(mesh.placed.graph.polygon(id).1.ground).is_none())
            };
            let (x, z) = self.senses.up().any_orthonormal_pair();
            return [x, z, -x, -z].into_iter().all(is_shut);
        }
        false
    }

    /// What stops a walk along the level unit vector `way` within `length`. With no mesh, drops are not found.
    pub fn edge_along(&self, way: Vector, length: Real) -> Option<Edge> {
        #[cfg(feature = "navigation")]
        if let Some((mesh, start)) = self.mesh.as_ref().and_then(|mesh| Some((mesh, mesh.underfoot()?))) {
            let (distance, outward) = mesh.placed.edge_along(&mesh.traveller, start, way, length)?;
            return Some(Edge { distance, outward });
        }
        self.wall_along(self.senses.feet(), way, length)
    }

    /// How far it can go along `way`, up to `length`.
    pub fn room_along(&self, way: Vector, length: Real) -> Real {
        self.edge_along(way, length).map_or(length, |edge| edge.distance)
    }

    /// Where such a walk from another `place` ends.
    pub fn end_from(&self, place: Vector, way: Vector, length: Real) -> Vector {
        #[cfg(feature = "navigation")]
        if let Some((mesh, start)) = self.mesh.as_ref().and_then(|mesh| Some((mesh, mesh.placed.under(place)?))) {
            return mesh.placed.end_along(&mesh.traveller, start, way, length);
        }
        place + way * self.wall_along(place, way, length).map_or(length, |edge| edge.distance)
    }

    /// Where the walker would stand at `place`, which is about level with its feet, if it could.
    pub fn stand_at(&self, place: Vector) -> Option<Vector> {
        let config = self.senses.walker().config();
        #[cfg(feature = "navigation")]
        if let Some(mesh) = self.mesh.as_ref().filter(|mesh| mesh.underfoot().is_some()) {
            return mesh.placed.under(place).map(|(_, point)| mesh.placed.pose * point);
        }
        let lift = self.senses.up() * config.ground.step_height;
        self.senses.ground_under(place + lift, 4.0 * config.ground.step_height).map(|ground| ground.point)
    }

    /// The same for a `place` that may be as high as a walker's head, if there is ground right under it.
    pub fn ground_below(&self, place: Vector) -> Option<Vector> {
        let (body, up) = (self.senses.walker().config().body, self.senses.up());
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &self.mesh {
            let nearest = mesh.placed.pose * mesh.placed.locate(place, crate::nav::mesh::Given::OnBody)?.1;
            return Some(nearest).filter(|nearest| flatten(nearest - place, up).length() < 0.5 * body.radius);
        }
        self.senses.ground_under(place + up * body.radius, 1.5 * body.height).map(|ground| ground.point)
    }

    /// Whether nothing fixed stops a straight walk between two places.
    pub fn is_open(&self, from: Vector, to: Vector) -> bool {
        #[cfg(feature = "navigation")]
        if let Some(mesh) = self.mesh.as_ref().filter(|mesh| mesh.underfoot().is_some()) {
            return mesh.placed.is_in_sight(&mesh.traveller, from, to);
        }
        let (way, length) = flatten(to - from, self.senses.up()).normalize_and_length();
        self.wall_along(from, way, length).is_none()
    }

    /// Whether the mesh is `width` across at `place` in every direction, if it is there at all.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub fn is_as_wide_as(&self, place: Vector, width: Real) -> Option<bool> {
        #[cfg(feature = "navigation")]
        if let Some(mesh) = &self.mesh {
            return Some(mesh.placed.is_as_wide_as(&mesh.traveller, mesh.placed.under(place)?, width));
        }
        None
    }

    /// The corners of at most so many walks from its feet to places that are as wide as that, nearest first.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    pub fn walks_to_width(&self, width: Real, most: usize) -> Vec<Vec<Vector>> {
        #[cfg(feature = "navigation")]
        if let Some((mesh, start)) = self.mesh.as_ref().and_then(|mesh| Some((mesh, mesh.underfoot()?))) {
            return mesh.placed.walks_to_width(&mesh.traveller, start, width, most);
        }
        Vec::new()
    }

    /// `point`, as a target that goes along with any deck that the walker is on.
    pub fn target_at(&self, point: Vector) -> Target {
        let deck = self.deck().and_then(|handle| Some((handle, self.senses.view().bodies().get(handle)?)));
        deck.map_or(Target::Point(point), |(handle, body)| {
            Target::OnBody(handle, body.position().inverse_transform_point(point))
        })
    }

    /// The body of its mesh. With no mesh, it is any ground that is driven or is far heavier than the walker.
    fn deck(&self) -> Option<RigidBodyHandle> {
        #[cfg(feature = "navigation")]
        if let Some(chosen) = &self.mesh {
            return chosen.mesh.body();
        }
        let (view, walker) = (self.senses.view(), self.senses.walker());
        let is_deck = |body: &RigidBody| {
            body.is_kinematic() || (body.is_dynamic() && body.mass() > DECK_MASS * walker.config().body.mass)
        };
        body_underfoot(self.senses).filter(|it| view.bodies().get(*it).is_some_and(is_deck))
    }

    fn wall_along(&self, feet: Vector, way: Vector, length: Real) -> Option<Edge> {
        let (senses, body) = (self.senses, self.senses.walker().config().body);
        let wall = senses.cast_ray(feet + senses.up() * (0.5 * body.height), way, length + body.radius)?;
        let is_steep =
            wall.normal.dot(senses.up()) < crate::math::sin_cos(senses.walker().config().ground.slope_limit).1;
        let outward =
            flatten(-wall.normal, senses.up()).try_normalize().filter(|_| is_steep && is_fixed(senses, wall.body))?;
        Some(Edge { distance: ((wall.point - feet).dot(way) - body.radius).max(0.0), outward })
    }
}
