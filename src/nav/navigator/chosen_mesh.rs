//! The mesh that suits a walker in one tick, and what the walker can do on it.

use std::cell::{LazyCell, OnceCell};

use rapier3d::prelude::{Real, Vector};

use super::NavigatorConfig;
use super::bodies::{body_underfoot, is_fixed};
use super::stride::stride_onto;
use crate::nav::area::AreaCost;
use crate::nav::mesh::{Given, NodeId, Place, Traveller};
use crate::nav::query::PlacedMesh;
use crate::{Error, NavMesh, Senses, Skills};

/// A walker fits a mesh that is for one this many times its size.
const FIT: Real = 0.99;
/// Floors that are within this share of a walker's height of each other are one.
const SAME_FLOOR: Real = 0.03;

pub(super) struct ChosenMesh<'a> {
    pub mesh: &'a NavMesh,
    pub placed: PlacedMesh<'a>,
    /// Whether its path leads off the mesh underfoot, to another.
    pub is_changing: bool,
    /// It knows nothing of what the navigator has found in its way.
    pub traveller: Traveller<'a>,
    feet: Vector,
    /// The polygon to try first for its feet.
    pub last_polygon: NodeId,
    underfoot: OnceCell<Option<Place>>,
}

impl<'a> ChosenMesh<'a> {
    /// It is the one underfoot, or the one that its path ends on once that is a stride away.
    #[inline(always)]
    pub fn choose(
        senses: &Senses<'a>,
        path_end: Option<Vector>,
        top_speed: Real,
        config: &NavigatorConfig,
        area_costs: &'a [AreaCost],
    ) -> Result<Option<Self>, Error> {
        let Some(own) = mesh_underfoot(senses)? else { return Ok(None) };
        let onward = path_end.and_then(|end| other_mesh_at(senses, own, end));
        let is_stride_away =
            |(mesh, placed): &(&NavMesh, _)| stride_onto(senses, mesh, placed, senses.feet()).is_some();
        let mesh = onward.filter(is_stride_away).map_or(own, |(mesh, _)| mesh);
        let placed = placed(mesh, senses)?;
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
        Ok(Some(Self {
            mesh,
            placed,
            is_changing: onward.is_some(),
            traveller,
            feet: senses.feet(),
            last_polygon: NodeId::default(),
            underfoot: OnceCell::new(),
        }))
    }

    /// The polygon that the walker is on, or in the margin of.
    pub fn underfoot(&self) -> Option<Place> {
        *self.underfoot.get_or_init(|| {
            let on_last =
                self.placed.in_mesh(self.feet).and_then(|feet| self.placed.graph.on_polygon(self.last_polygon, feet));
            on_last.or_else(|| self.placed.under(self.feet))
        })
    }

    /// The polygon that it was last found on.
    pub fn latest_polygon(&self) -> NodeId {
        self.underfoot.get().copied().flatten().map_or(self.last_polygon, |(id, _)| id)
    }
}

/// The view's meshes that the walker fits.
fn fitting<'a>(senses: &Senses<'a>) -> impl Iterator<Item = &'a NavMesh> + Clone + use<'a> {
    let body = senses.walker().config().body;
    senses.view().nav_meshes().iter().filter(move |mesh| {
        mesh.config().body.radius >= FIT * body.radius && mesh.config().body.height >= FIT * body.height
    })
}

fn size_of(mesh: &&NavMesh) -> [u32; 2] {
    [mesh.config().body.radius, mesh.config().body.height].map(Real::to_bits)
}

/// The smallest that it fits. One that rides a body comes first while the walker is on that.
fn mesh_underfoot<'a>(senses: &Senses<'a>) -> Result<Option<&'a NavMesh>, Error> {
    if fitting(senses).next().is_none() && !senses.view().nav_meshes().is_empty() {
        let body = senses.walker().config().body;
        return Err(Error::NoMeshFits { radius: body.radius, height: body.height });
    }
    let land = fitting(senses).filter(|mesh| mesh.body().is_none()).min_by_key(size_of);
    let distance_to = |mesh: Option<&NavMesh>| {
        let placed = mesh.and_then(|mesh| placed(mesh, senses).ok());
        let nearest = placed.and_then(|placed| Some(placed.pose * placed.locate(senses.feet(), Given::AtFeet)?.1));
        nearest.map_or(Real::INFINITY, |nearest| nearest.distance(senses.feet()))
    };
    let to_land = LazyCell::new(|| distance_to(land));
    // In the air, afloat or on cargo, it is aboard if the deck is nearer than the land.
    let is_aboard = |deck: &&NavMesh| {
        let underfoot = body_underfoot(senses);
        let is_on_land = senses.walker().ground().is_some() && is_fixed(senses, underfoot);
        deck.body() == underfoot || (!is_on_land && distance_to(Some(deck)) < *to_land)
    };
    Ok(fitting(senses).filter(|mesh| mesh.body().is_some()).filter(is_aboard).min_by_key(size_of).or(land))
}

/// The mesh that has `point`, if that is for other ground than `own` is.
pub(super) fn other_mesh_at<'a>(
    senses: &Senses<'a>,
    own: &NavMesh,
    point: Vector,
) -> Option<(&'a NavMesh, PlacedMesh<'a>)> {
    // A point on a low deck is over the land as well.
    let height_over = |mesh: &NavMesh| {
        let placed = placed(mesh, senses).ok()?;
        let point = placed.in_mesh(point)?;
        Some((point.y - placed.graph.beside(point, Given::OnBody)?.1.y).abs())
    };
    let leeway = SAME_FLOOR * senses.walker().config().body.height;
    let over_own = LazyCell::new(|| height_over(own).unwrap_or(Real::INFINITY) - leeway);
    let has_point = |mesh: &&NavMesh| mesh.body() != own.body() && height_over(mesh).is_some_and(|it| it < *over_own);
    let mesh = fitting(senses).filter(has_point).min_by_key(size_of)?;
    Some((mesh, placed(mesh, senses).ok()?))
}

fn placed<'a>(mesh: &'a NavMesh, senses: &Senses<'_>) -> Result<PlacedMesh<'a>, Error> {
    Ok(PlacedMesh { graph: &mesh.graph, pose: mesh.pose_in(senses.view())? })
}
