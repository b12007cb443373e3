//! Finding a place for a foot, and keeping to it as the ground moves.

use rapier3d::parry::query::PointQuery;
use rapier3d::prelude::*;

use super::body::Body;
use crate::SensedPoint;
use crate::geometry::piece::distance_to;
use crate::geometry::triangle::triangle_at;
use crate::math::{TAU, flatten, rotate_about, sin_cos};

/// A foot goes this share of a leg below the slope, and this much more for each metre that the walker will go first.
const DEEPEST: Real = 0.45;
const STEEPEST_SURPRISE: Real = 0.7;
/// Ground that is within this share of a leg of a foot's plane is even. Lower things are not in a foot's way.
const EVEN: Real = 0.05;
/// A sole is on a surface that is within this share of a leg.
const TOUCHING: Real = 0.004;
/// At a ledge it tries this many places, this many radii from the walker's axis.
const LEDGE_TRIES: u32 = 8;
const LEDGE_REACH: Real = 0.75;

/// A foot's place on a collider.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub collider: ColliderHandle,
    /// The triangle that a foot has been planted on.
    pub triangle: Option<u32>,
    /// In the world: the sole, and the point that it was meant for.
    pub sole: Pose,
    wanted: Vector,
    /// Where the collider was for those, and the same two in its frame.
    frame: Pose,
    local_sole: Pose,
    local_wanted: Vector,
}

impl Spot {
    /// A place near to `wanted`, for a foot that comes from `from`. It also gives whether the way there is even.
    pub fn find(body: &Body<'_>, from: Option<Pose>, wanted: Vector) -> Option<(Self, bool)> {
        let offset = flatten(wanted - body.middle, body.up);
        let guess = body.middle + offset + body.up * body.gradient.dot(offset);
        let first = ground_near(body, guess);
        let even = first.filter(|ground| from.is_some_and(|from| is_even_between(body, from, ground)));
        let ground = even.or_else(|| Some(clear_of_risers(body, search(body, guess, first)?)))?;
        let frame = *body.senses.view().colliders().get(ground.collider)?.position();
        let sole = Pose::from_parts(ground.point, body.rotation_on(ground.normal));
        Some((Self::on(ground.collider, frame, sole, wanted), even.is_some()))
    }

    fn on(collider: ColliderHandle, frame: Pose, sole: Pose, wanted: Vector) -> Self {
        let (local_sole, local_wanted) = (frame.inv_mul(&sole), frame.inverse_transform_point(wanted));
        Self { collider, triangle: None, sole, wanted, frame, local_sole, local_wanted }
    }

    /// A place that goes along with the same collider, whose sole is at `sole`.
    pub fn moved_to(&self, sole: Pose) -> Self {
        Self::on(self.collider, self.frame, sole, self.wanted)
    }

    /// Goes along with its collider, and with the surface of that if it is the belt. Returns whether it is still there.
    #[inline]
    pub fn follow_ground(&mut self, body: &Body<'_>) -> bool {
        let Some(collider) = body.senses.view().colliders().get(self.collider).filter(|it| it.is_enabled()) else {
            return false;
        };
        let belt = body.belt.filter(|(belt, _)| *belt == self.collider);
        if *collider.position() != self.frame || belt.is_some() {
            self.carry(collider.position(), belt.map_or(Vector::ZERO, |(_, shift)| shift));
        }
        true
    }

    fn carry(&mut self, frame: &Pose, slide: Vector) {
        let slide = flatten(frame.rotation.inverse() * slide, self.local_sole.rotation * Vector::Y);
        self.local_sole.translation += slide;
        self.local_wanted += slide;
        (self.frame, self.sole, self.wanted) = (*frame, frame * self.local_sole, frame * self.local_wanted);
    }

    /// How far to one side it is from suiting a foot that is `wanted` at a point.
    #[inline]
    pub fn miss(&self, body: &Body<'_>, wanted: Vector) -> Real {
        flatten(wanted - self.wanted, body.up).length()
    }

    /// How far a foot here points from the way that the walker faces, as a like distance.
    pub fn twist(&self, body: &Body<'_>) -> Real {
        let heading = flatten(self.sole.rotation * Vector::NEG_Z, body.up).normalize_or_zero();
        heading.distance(body.facing) * 0.3 * body.leg
    }

    /// Notes the triangle that a foot here is on.
    pub fn planted(self, body: &Body<'_>) -> Self {
        let collider = body.senses.view().colliders().get(self.collider);
        let triangle = collider.and_then(|it| triangle_at(it, self.sole.translation, body.up, 0.1 * body.leg));
        Self { triangle, ..self }
    }

    /// Whether its collider still has a surface here. The game may have reshaped it, or a belt may have ended.
    pub fn is_on_surface(&self, body: &Body<'_>) -> bool {
        let Some(collider) = body.senses.view().colliders().get(self.collider) else { return false };
        let (above, reach) = (self.local_sole * (Vector::Y * (TOUCHING * body.leg)), 2.0 * TOUCHING * body.leg);
        let known = collider.shape().as_trimesh().zip(self.triangle);
        let known = known.filter(|(mesh, index)| (*index as usize) < mesh.indices().len());
        known.is_some_and(|(mesh, index)| mesh.triangle(index).distance_to_local_point(above, true) < reach)
            || distance_to(collider.shape(), &Pose::IDENTITY, above, reach).is_some_and(|distance| distance > 0.0)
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

fn is_even_between(body: &Body<'_>, from: Pose, to: &SensedPoint) -> bool {
    // On ground that curves evenly, this is square to the straight way.
    let normal = (from.rotation * Vector::Y + to.normal).normalize_or(body.up);
    let (way, length) = (to.point - from.translation).normalize_and_length();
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
    // Beside a drop, there is still ground near to where the walker's own feet will be.
    let course = (body.velocity + body.up * body.gradient.dot(body.velocity)).normalize_or_zero();
    let axis = body.middle + course * course.dot(guess - body.middle);
    let outward = flatten(guess - axis, body.up).normalize_or(body.facing);
    let round = |centre: Vector| {
        [centre].into_iter().chain((0..LEDGE_TRIES).map(move |index| {
            let turns = index.div_ceil(2) as Real * if index % 2 == 0 { 1.0 } else { -1.0 } / LEDGE_TRIES as Real;
            centre + rotate_about(outward, body.up, sin_cos(TAU * turns)) * (LEDGE_REACH * radius)
        }))
    };
    let ahead = (axis != body.middle).then(|| round(axis).chain([guess.midpoint(body.middle)]));
    let mut places = [guess, higher].into_iter().chain(ahead.into_iter().flatten()).chain(round(body.middle));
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
