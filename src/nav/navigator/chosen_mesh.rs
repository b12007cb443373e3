//! The mesh that suits a walker in one tick, and what the walker can do on it.

use std::cell::{LazyCell, OnceCell};

use rapier3d::prelude::{Real, Vector};

use super::NavigatorConfig;
use crate::nav::area::AreaCost;
use crate::nav::mesh::{Given, Place, Traveller};
use crate::nav::query::PlacedMesh;
use crate::{Error, NavMesh, Senses, Skills};

/// A walker fits a mesh that is for one this many times its size.
const FIT: Real = 0.99;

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
        top_speed: Real,
        config: &NavigatorConfig,
        area_costs: &'a [AreaCost],
    ) -> Result<Option<Self>, Error> {
        let Some((mesh, placed)) = mesh_for(senses)? else { return Ok(None) };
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

/// The smallest of the view's meshes that the walker fits. One that rides a body comes first while the walker is on that.
fn mesh_for<'a>(senses: &Senses<'a>) -> Result<Option<(&'a NavMesh, PlacedMesh<'a>)>, Error> {
    let (view, body) = (senses.view(), senses.walker().config().body);
    let fits = |mesh: &&NavMesh| {
        mesh.config().body.radius >= FIT * body.radius && mesh.config().body.height >= FIT * body.height
    };
    let fitting = view.nav_meshes().iter().filter(fits);
    if fitting.clone().next().is_none() && !view.nav_meshes().is_empty() {
        return Err(Error::NoMeshFits { radius: body.radius, height: body.height });
    }
    let ground = senses.walker().ground().and_then(|ground| view.colliders().get(ground.collider));
    let underfoot = ground.and_then(|ground| ground.parent());
    let is_on_land = ground.is_some() && underfoot.and_then(|it| view.bodies().get(it)).is_none_or(|it| it.is_fixed());
    let land = fitting.clone().filter(|mesh| mesh.body().is_none());
    let to_land = LazyCell::new(|| land.map(|mesh| distance_to(mesh, senses)).fold(Real::INFINITY, Real::min));
    // In the air, afloat or on cargo, it is aboard if the deck is nearer than the land.
    let is_aboard = |deck: &NavMesh| deck.body() == underfoot || (!is_on_land && distance_to(deck, senses) < *to_land);
    let rank = |mesh: &&NavMesh| {
        (mesh.body().is_none(), mesh.config().body.radius.to_bits(), mesh.config().body.height.to_bits())
    };
    let best = fitting.filter(|mesh| mesh.body().is_none() || is_aboard(mesh)).min_by_key(rank);
    best.map(|mesh| Ok((mesh, placed(mesh, senses)?))).transpose()
}

fn placed<'a>(mesh: &'a NavMesh, senses: &Senses<'_>) -> Result<PlacedMesh<'a>, Error> {
    Ok(PlacedMesh { graph: &mesh.graph, pose: mesh.pose_in(senses.view())? })
}

fn distance_to(mesh: &NavMesh, senses: &Senses<'_>) -> Real {
    let nearest = |placed: PlacedMesh<'_>| Some(placed.pose * placed.locate(senses.feet(), Given::AtFeet)?.1);
    placed(mesh, senses).ok().and_then(nearest).map_or(Real::INFINITY, |nearest| nearest.distance(senses.feet()))
}
