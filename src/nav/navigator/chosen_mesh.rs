//! The mesh that suits a walker in one tick, and what the walker can do on it.

use std::cell::{LazyCell, OnceCell};

use rapier3d::prelude::{Real, Vector};

use super::NavigatorConfig;
use super::bodies::{body_underfoot, is_fixed};
use crate::nav::area::AreaCost;
use crate::nav::mesh::{Given, Graph, Place, Traveller};
use crate::nav::query::PlacedMesh;
use crate::{Error, NavMesh, Senses, Skills};

/// A walker fits a mesh that is for one this many times its size.
const FIT: Real = 0.99;
/// It steps across to a mesh that is within this many radii. Each mesh keeps over one from its own edge.
const STRIDE: Real = 3.6;

pub(super) struct ChosenMesh<'a> {
    pub mesh: &'a NavMesh,
    pub placed: PlacedMesh<'a>,
    /// It knows nothing of what the navigator has found in its way.
    pub traveller: Traveller<'a>,
    feet: Vector,
    underfoot: OnceCell<Option<Place>>,
}

impl<'a> ChosenMesh<'a> {
    pub fn choose(
        senses: &Senses<'a>,
        goal: Option<Vector>,
        top_speed: Real,
        config: &NavigatorConfig,
        area_costs: &'a [AreaCost],
    ) -> Result<Option<Self>, Error> {
        let Some(mesh) = mesh_for(senses, goal)? else { return Ok(None) };
        let placed = PlacedMesh { graph: &mesh.graph, pose: mesh.pose_in(senses.view())? };
        let skills = senses.skills();
        let traveller = Traveller {
            walker: senses.walker().config(),
            speed: top_speed,
            traction: None,
            pull: -senses.gravity().dot(senses.up()),
            skills: Skills { climbs_ladders: skills.climbs_ladders && config.climbs_ladders, ..skills },
            max_drop: config.max_drop,
            area_costs,
            failures: &[],
            barriers: &[],
            mesh_pose: placed.pose,
            takes_any_jump: false,
        };
        Ok(Some(Self { mesh, placed, traveller, feet: senses.feet(), underfoot: OnceCell::new() }))
    }

    /// The polygon that the walker is on, or in the margin of.
    pub fn underfoot(&self) -> Option<Place> {
        *self.underfoot.get_or_init(|| self.placed.under(self.feet))
    }
}

/// The smallest of the view's meshes that the walker fits, for the land or for a deck. It takes the one that it is on, or
/// one that is a stride away and has its `goal`.
fn mesh_for<'a>(senses: &Senses<'a>, goal: Option<Vector>) -> Result<Option<&'a NavMesh>, Error> {
    let (meshes, body) = (senses.view().nav_meshes(), senses.walker().config().body);
    let fits = |mesh: &&NavMesh| {
        mesh.config().body.radius >= FIT * body.radius && mesh.config().body.height >= FIT * body.height
    };
    let fitting = meshes.iter().filter(fits);
    if fitting.clone().next().is_none() && !meshes.is_empty() {
        return Err(Error::NoMeshFits { radius: body.radius, height: body.height });
    }
    let size = |mesh: &&NavMesh| (mesh.config().body.radius.to_bits(), mesh.config().body.height.to_bits());
    let land = fitting.clone().filter(|mesh| mesh.body().is_none()).min_by_key(size);
    let decks = fitting.filter(|mesh| mesh.body().is_some());
    if decks.clone().next().is_none() {
        return Ok(land);
    }

    let (feet, underfoot) = (senses.feet(), body_underfoot(senses));
    let is_on_land = senses.walker().ground().is_some() && is_fixed(senses, underfoot);
    let distance = |mesh: Option<&NavMesh>, point: Vector, given: Given| {
        let nearest = mesh.and_then(|mesh| {
            offset_to(mesh, senses, point, |graph, point| graph.nearest(point, given, graph.grid.tile_size()))
        });
        nearest.map_or(Real::INFINITY, Vector::length)
    };
    let to_land = LazyCell::new(|| distance(land, feet, Given::AtFeet));
    // In the air, afloat or on cargo, it is aboard if the deck is nearer than the land.
    let is_aboard = |deck: &&NavMesh| {
        deck.body() == underfoot || (!is_on_land && distance(Some(deck), feet, Given::AtFeet) < *to_land)
    };
    let own = decks.clone().filter(is_aboard).min_by_key(size).or(land);

    let is_stride_away = |mesh: &&NavMesh| {
        let offset = offset_to(mesh, senses, feet, |graph, feet| {
            graph.nearest(feet, Given::AtFeet, STRIDE * graph.grid.radius())
        });
        offset.is_some_and(|offset| offset.dot(senses.up()).abs() <= senses.walker().config().ground.step_height)
    };
    let has_goal = |mesh: &&NavMesh| {
        let from_goal = |mesh| goal.map_or(Real::INFINITY, |goal| distance(mesh, goal, Given::OnBody));
        from_goal(Some(mesh)) < from_goal(own).min(body.height)
    };
    let others = decks.chain(land).filter(|mesh| own.is_none_or(|own| own.body() != mesh.body()));
    Ok(others.filter(is_stride_away).filter(has_goal).min_by_key(size).or(own))
}

/// From `point` to the place on `mesh` that is found for that.
fn offset_to(
    mesh: &NavMesh,
    senses: &Senses<'_>,
    point: Vector,
    find: impl Fn(&Graph, Vector) -> Option<Place>,
) -> Option<Vector> {
    let pose = mesh.pose_in(senses.view()).ok()?;
    Some(pose * find(&mesh.graph, pose.inverse_transform_point(point))?.1 - point)
}
