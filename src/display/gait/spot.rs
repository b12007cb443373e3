//! Finding a place for a foot, and keeping to it as the ground moves.

use rapier3d::prelude::*;

use super::body::Body;
use crate::geometry::piece::each_piece;
use crate::math::{TAU, flatten, rotate_about, sin_cos};
use crate::{SensedPoint, View};

/// A foot goes this share of a leg below the slope, and this much more for each metre that the walker will go first.
const DEEPEST: Real = 0.45;
const STEEPEST_SURPRISE: Real = 0.7;
/// Ground that is within this share of a leg of a foot's plane is even. Lower things are not in a foot's way.
const EVEN: Real = 0.05;
/// A sole is on a surface that is within this share of a leg.
const TOUCHING: Real = 0.008;
/// At a ledge it tries this many places, this many radii from the walker's axis.
const LEDGE_TRIES: u32 = 8;
const LEDGE_REACH: Real = 0.75;

/// A foot's place on a collider.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub collider: ColliderHandle,
    /// Both are in the collider's frame: the sole, and the point that it was meant for.
    sole: Pose,
    wanted: Vector,
}

/// A [`Spot`], in the world.
#[derive(Clone, Copy)]
pub struct Placed {
    pub sole: Pose,
    wanted: Vector,
}

impl Placed {
    /// How far it is from suiting a foot that is `wanted` at a point, and points the way that the walker faces.
    pub fn miss(&self, body: &Body<'_>, wanted: Vector) -> Real {
        let heading = flatten(self.sole.rotation * Vector::NEG_Z, body.up).normalize_or_zero();
        flatten(wanted - self.wanted, body.up).length() + heading.distance(body.facing) * 0.3 * body.leg
    }
}

impl Spot {
    /// A place near to `wanted`, for a foot that comes from `from`. It also gives whether the way there is even.
    pub fn find(body: &Body<'_>, from: Option<Pose>, wanted: Vector) -> Option<(Self, bool)> {
        let offset = flatten(wanted - body.middle, body.up);
        let guess = body.middle + offset + body.up * body.gradient.dot(offset);
        let first = ground_near(body, guess);
        let even = first.filter(|ground| from.is_some_and(|from| is_even_between(body, from, ground.point)));
        let ground = even.or_else(|| Some(clear_of_risers(body, search(body, guess, first)?)))?;
        let pose = body.senses.view().colliders().get(ground.collider)?.position();
        let sole = pose.inv_mul(&Pose::from_parts(ground.point, body.rotation_on(ground.normal)));
        Some((Self { collider: ground.collider, sole, wanted: pose.inverse_transform_point(wanted) }, even.is_some()))
    }

    /// Where it is now, unless its collider has gone.
    pub fn placed(&self, view: &View<'_>) -> Option<Placed> {
        let pose = view.colliders().get(self.collider).filter(|collider| collider.is_enabled())?.position();
        Some(Placed { sole: pose * self.sole, wanted: pose * self.wanted })
    }

    /// Whether its collider still has a surface here. The game may have reshaped it, or a belt may have ended.
    pub fn is_on_surface(&self, body: &Body<'_>) -> bool {
        let Some(collider) = body.senses.view().colliders().get(self.collider) else { return false };
        let (above, reach) = (self.sole * (Vector::Y * (TOUCHING * body.leg)), 2.0 * TOUCHING * body.leg);
        let mut is_near = false;
        each_piece(collider.shape(), &Pose::IDENTITY, &Aabb::from_half_extents(above, Vector::splat(reach)), |piece| {
            is_near = is_near || piece.nearest(above).is_some_and(|nearest| nearest.distance(above) < reach);
        });
        is_near
    }

    /// A place on the same collider, whose sole is at `sole` in the world.
    pub fn moved_to(self, view: &View<'_>, sole: Pose) -> Option<Self> {
        Some(Self { sole: view.colliders().get(self.collider)?.position().inv_mul(&sole), ..self })
    }

    /// Takes it along the surface by `shift`, in the world, as a belt does.
    pub fn slide(&mut self, view: &View<'_>, shift: Vector) {
        let Some(collider) = view.colliders().get(self.collider) else { return };
        let shift = flatten(collider.position().rotation.inverse() * shift, self.sole.rotation * Vector::Y);
        self.sole.translation += shift;
        self.wanted += shift;
    }
}

fn ground_near(body: &Body<'_>, guess: Vector) -> Option<SensedPoint> {
    let ahead = (flatten(guess - body.middle, body.up).length() - 0.5 * body.leg).max(0.0);
    body.senses.ground_under(guess, DEEPEST * body.leg + STEEPEST_SURPRISE * ahead)
}

/// How far along the unit vector `way` from `origin` the first scenery is.
fn distance_along(body: &Body<'_>, origin: Vector, way: Vector, length: Real) -> Option<Real> {
    body.senses.ask_scenery(|scenery| Some(scenery.cast_ray(&Ray::new(origin, way), length, true)?.1))
}

fn is_even_between(body: &Body<'_>, from: Pose, to: Vector) -> bool {
    let normal = from.rotation * Vector::Y;
    let (way, length) = (to - from.translation).normalize_and_length();
    length > body.half_foot
        && (way.dot(normal) * length).abs() < EVEN * body.leg
        && distance_along(body, from.translation + normal * (EVEN * body.leg), way, length + body.half_foot).is_none()
}

/// The ground nearest to `guess` that is on this side of any wall. `first` is what is at the very place.
fn search(body: &Body<'_>, guess: Vector, first: Option<SensedPoint>) -> Option<SensedPoint> {
    let config = body.senses.walker().config();
    let (knee, radius) = (body.up * (config.ground.step_height + config.body.radius), config.body.radius);
    let (way, length) = (guess - body.middle).normalize_and_length();
    let wall = (length > radius).then(|| distance_along(body, body.middle + knee, way, length)).flatten();
    let guess = wall.map_or(guess, |distance| body.middle + way * (distance - body.half_foot).max(0.0));
    let higher = guess + body.up * (STEEPEST_SURPRISE * (guess.distance(body.middle) - 0.5 * body.leg).max(0.0));
    let outward = flatten(way, body.up).normalize_or(body.facing);
    let round_axis = (0..LEDGE_TRIES).map(|index| {
        let turns = index.div_ceil(2) as Real * if index % 2 == 0 { 1.0 } else { -1.0 } / LEDGE_TRIES as Real;
        body.middle + rotate_about(outward, body.up, sin_cos(TAU * turns)) * (LEDGE_REACH * radius)
    });
    let mut places = [guess, higher, guess.midpoint(body.middle), body.middle].into_iter().chain(round_axis);
    first.filter(|_| wall.is_none()).or_else(|| places.find_map(|place| ground_near(body, place)))
}

/// `ground`, or a place beside it where neither the toe nor the heel is in a riser.
fn clear_of_risers(body: &Body<'_>, ground: SensedPoint) -> SensedPoint {
    let toe = body.rotation_on(ground.normal) * Vector::NEG_Z;
    let origin = ground.point + ground.normal * (EVEN * body.leg);
    let overlap = |way| distance_along(body, origin, way, body.half_foot).map_or(0.0, |gap| body.half_foot - gap);
    let shift = toe * (overlap(-toe) - overlap(toe));
    let is_same_tread = |moved: &SensedPoint| (moved.point - ground.point).dot(ground.normal).abs() < EVEN * body.leg;
    let moved = (shift != Vector::ZERO).then(|| body.senses.ground_under(ground.point + shift, EVEN * body.leg));
    moved.flatten().filter(is_same_tread).unwrap_or(ground)
}
