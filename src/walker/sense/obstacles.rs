//! The walls, steep faces and ceilings within a tick's travel.
//!
//! Left to the solver, the capsule's round ends turn a push into lift, and it rides over steps above the limit and
//! up steep slopes. So the walker finds them first and does not push into them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::edges::STEP_ROUNDING;
use super::piece::Piece;
use super::search::{Footing, Search};
use super::surroundings::{Source, Surroundings};
use crate::integrator::coming_move;
use crate::math::VelocityConstraint;
use crate::walker::tick::Tick;

pub(super) const MOST_OBSTACLES: usize = 12;
/// A normal that leans less than this from level belongs to a plain wall.
pub(super) const UPRIGHT: Real = 0.03;
/// Another walker is underfoot if its normal leans up by more than this. Beside it, the solver decides who shoves whom.
const UNDERFOOT: Real = 0.1;
/// Faces whose normals are within this cosine are one face.
const SAME_FACE: Real = 0.999;
/// A point this little in front of a face, in skins, is a seam in it. With less, a wall of triangles would snag.
const SEAM_DEPTH: Real = 0.4;
/// Nearer to the capsule's axis than this, in skins, a point gives no direction.
const NO_NORMAL: Real = 0.1;
/// An obstacle is kept if it is within this many strides, as sliding along one can lead to another.
const STRIDES_AHEAD: Real = 1.5;
/// How often the place where the capsule meets an edge is refined. With none, an edge that it clears would deflect it.
const REFINEMENTS: usize = 3;
/// The clearance from a wall is this many of rapier's prediction distances, but no more than this share of the radius.
const CLEARANCE_MARGIN: Real = 1.1;
const MOST_CLEARANCE: Real = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A wall, a ceiling or a slope that is too steep.
    Face,
    /// An edge between a step's height and the knee, which stops the walker as a wall would.
    Edge,
    /// Another walker, underfoot.
    Walker,
    /// Something that the shins kick aside.
    Loose,
    /// A wall that a contact hook might open, so that only the solver may stop the walker at it.
    Hooked,
}

/// A piece's nearest point to the capsule.
#[derive(Clone, Copy)]
struct Nearest {
    point: Vector,
    normal: Vector,
    gap: Real,
}

#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub kind: Kind,
    pub collider: ColliderHandle,
    /// Its nearest point, relative to the feet.
    pub point: Vector,
    /// The unit vector from there towards the walker.
    pub normal: Vector,
    /// How far the walker may move against `normal`.
    pub gap: Real,
    /// Relative to the walker's platform.
    pub velocity: Vector,
    pub is_dynamic: bool,
}

pub struct Obstacles<'a> {
    pub(super) tick: &'a Tick<'a>,
    /// How the walker stands.
    pub(super) search: Search,
    /// The velocity that it would have with nothing in the way.
    pub(super) wanted: Vector,
    /// Nearest first.
    pub(super) list: ArrayVec<Obstacle, MOST_OBSTACLES>,
    pub(super) barrier: Option<VelocityConstraint>,
}

impl<'a> Obstacles<'a> {
    /// The space that the body could sweep in a tick at `velocity`, relative to the feet.
    pub(in crate::walker) fn region(tick: &Tick, velocity: Vector) -> Aabb {
        let shift = velocity * tick.dt;
        let width = tick.half_width() + tick.flatten(shift).length() + tick.tolerance();
        let low = shift.dot(tick.up).min(0.0) + tick.skin();
        tick.column(Vector::ZERO, width, low, tick.height + shift.length() + tick.tolerance())
    }

    pub fn sense(near: &Surroundings<'a>, search: &Search, wanted: Vector) -> Self {
        let mut obstacles = Self { tick: near.tick, search: *search, wanted, list: ArrayVec::new(), barrier: None };
        near.each_piece(&Self::region(near.tick, wanted), |piece, source| {
            if let Some(obstacle) = obstacles.examine(near, piece, source) {
                obstacles.add(obstacle);
            }
        });
        obstacles
    }

    pub fn add_barrier(&mut self, barrier: VelocityConstraint) {
        self.barrier = Some(barrier);
    }

    /// Adds steep ground that the ray through the centre found.
    pub fn add_slope(&mut self, slope: &Footing, search: &Search) {
        let Footing { collider, contact: point, normal, .. } = *slope;
        let is_known = self.list.iter().any(|known| known.kind == Kind::Face && known.normal.dot(normal) > SAME_FACE);
        if !is_known && slope.height >= -search.drop {
            let gap = -point.dot(normal);
            let velocity = self.velocity_of(self.tick.mover(slope.body), point);
            self.list.truncate(MOST_OBSTACLES - 1);
            self.list.push(Obstacle { kind: Kind::Face, collider, point, normal, gap, velocity, is_dynamic: false });
        }
    }

    /// Keeps the list short, and free of the seams between the triangles of one wall.
    fn add(&mut self, new: Obstacle) {
        let tick = self.tick;
        if self.list.iter().any(|known| hides(tick, known, &new)) {
            return;
        }
        self.list.retain(|known| !hides(tick, &new, known));
        let place = self.list.partition_point(|known| known.gap <= new.gap);
        if place < MOST_OBSTACLES {
            self.list.truncate(MOST_OBSTACLES - 1);
            self.list.insert(place, new);
        }
    }

    fn velocity_of(&self, mover: Option<&RigidBody>, point: Vector) -> Vector {
        let tick = self.tick;
        let shift = mover.map_or(Vector::ZERO, |body| coming_move(body, tick.feet + point, tick.dt).0);
        shift * tick.inv_dt - self.search.platform_velocity
    }

    fn examine(&self, near: &Surroundings, piece: &Piece, source: &Source) -> Option<Obstacle> {
        let tick = self.tick;
        let nearest = self.nearest_to_capsule(piece, Vector::ZERO)?;
        let lean = nearest.normal.dot(tick.up);
        let (kind, mut nearest) = if source.is_walker {
            (lean > UNDERFOOT).then_some((Kind::Walker, nearest))?
        } else if source.is_loose && tick.config.body.shins {
            (Kind::Loose, self.nearest_to_shins(piece)?)
        } else if lean < -UPRIGHT {
            (Kind::Face, nearest)
        } else if lean <= UPRIGHT {
            self.as_wall(source, nearest)
        } else if source.is_loose {
            (nearest.point.dot(tick.up) > tick.step).then_some((Kind::Edge, nearest))?
        } else {
            self.below_knee(near, piece, source, nearest)?
        };
        if nearest.gap >= STRIDES_AHEAD * self.wanted.length() * tick.dt + tick.radius {
            return None;
        }
        let mut velocity = self.velocity_of(source.mover, nearest.point);
        if kind == Kind::Walker {
            // It is something to land on and slip off, but it must not throw the walker.
            velocity = tick.up * velocity.dot(tick.up).min(0.0);
        }
        if !self.search.on_ground && (kind == Kind::Edge || lean < -UPRIGHT) {
            nearest = self.where_it_meets(piece, nearest, (self.wanted - velocity) * tick.dt);
        }
        let Nearest { point, normal, gap } = nearest;
        Some(Obstacle { kind, collider: source.handle, point, normal, gap, velocity, is_dynamic: source.is_dynamic() })
    }

    fn as_wall(&self, source: &Source, nearest: Nearest) -> (Kind, Nearest) {
        let hooks = source.collider.active_hooks() | self.tick.own_collider().active_hooks();
        let gap = nearest.gap + self.tick.skin() - self.wall_clearance(source, nearest.normal);
        (if hooks.is_empty() { Kind::Face } else { Kind::Hooked }, Nearest { gap, ..nearest })
    }

    /// The distance to keep from a face while sliding along it: just out of the solver's sight, as it would brake for
    /// the seams ahead. Where the game listens for collisions, the walker must touch.
    fn wall_clearance(&self, source: &Source, normal: Vector) -> Real {
        let tick = self.tick;
        let events = source.collider.active_events() | tick.own_collider().active_events();
        if !events.is_empty() || source.is_dynamic() {
            return 0.0;
        }
        let along = self.wanted - normal * self.wanted.dot(normal);
        let full = (CLEARANCE_MARGIN * tick.view.parameters.prediction_distance()).min(MOST_CLEARANCE * tick.radius);
        full * (along.length() / tick.unit).min(1.0)
    }

    /// For a capsule that has moved by `shift`. The point is still relative to where the feet are now.
    fn nearest_to_capsule(&self, piece: &Piece, shift: Vector) -> Option<Nearest> {
        let tick = self.tick;
        let towards_axis = |point: Vector| tick.towards_axis(point - shift);
        let mut point = piece.nearest(shift + tick.up * tick.knee)?;
        if (point - shift).dot(tick.up) > tick.knee + tick.skin() {
            let from_head = piece.nearest(shift + tick.up * tick.neck())?;
            if towards_axis(from_head).length_squared() < towards_axis(point).length_squared() {
                point = from_head;
            }
        }
        let (normal, distance) = towards_axis(point).normalize_and_length();
        let gap = distance - tick.radius - tick.skin() - shift.dot(normal);
        (distance > NO_NORMAL * tick.skin()).then_some(Nearest { point, normal, gap })
    }

    /// Moves `nearest` on to where a move by `shift` meets the piece, or comes closest to it.
    fn where_it_meets(&self, piece: &Piece, mut nearest: Nearest, shift: Vector) -> Nearest {
        for _ in 0..REFINEMENTS {
            let closing = -shift.dot(nearest.normal);
            if nearest.gap <= 0.0 || closing <= nearest.gap {
                break;
            }
            nearest = self.nearest_to_capsule(piece, shift * (nearest.gap / closing)).unwrap_or(nearest);
        }
        nearest
    }

    fn nearest_to_shins(&self, piece: &Piece) -> Option<Nearest> {
        let tick = self.tick;
        let point = piece.nearest(tick.up * (0.5 * tick.step).min(tick.radius))?;
        let (normal, distance) = tick.flatten(-point).normalize_and_length();
        (distance > 0.0 && point.dot(tick.up) > 0.0).then_some(Nearest { point, normal, gap: distance - tick.radius })
    }

    /// Sorts what is below the knee into ground, things to step over, steep faces and edges.
    fn below_knee(
        &self,
        near: &Surroundings,
        piece: &Piece,
        source: &Source,
        nearest: Nearest,
    ) -> Option<(Kind, Nearest)> {
        let tick = self.tick;
        let Search { on_ground, ground_height, gradient, .. } = self.search;
        let point = nearest.point;
        let above_ground = point.dot(tick.up) - ground_height - gradient.dot(point);
        if on_ground && above_ground <= tick.skin() {
            return None;
        }
        let knee = tick.up * tick.knee;
        if let Some(normal) = piece.face_at(tick, knee, point) {
            if tick.is_walkable(normal) || (on_ground && !near.is_tall(point, normal, ground_height)) {
                return None;
            }
            // On a moderate slope the feet would sink in before the capsule touched.
            let clearance = (tick.radius + self.wall_clearance(source, normal)).max(knee.dot(normal));
            return Some((Kind::Face, Nearest { point, normal, gap: (knee - point).dot(normal) - clearance }));
        }
        // A walkable triangle further up a slope is no step: its plane leads back to the feet.
        let ramp = piece.triangle_normal(nearest.normal).filter(|normal| tick.is_walkable(*normal));
        let ramp_rise = ramp.map_or(Real::MAX, |normal| point.dot(normal) / normal.dot(tick.up) - ground_height);
        (above_ground.min(ramp_rise) > tick.step + STEP_ROUNDING * tick.skin()).then_some((Kind::Edge, nearest))
    }
}

/// Whether keeping out of `front` keeps the walker out of `back` too.
fn hides(tick: &Tick, front: &Obstacle, back: &Obstacle) -> bool {
    let normal = match (front.kind, back.kind) {
        (Kind::Face, _) | (Kind::Hooked, Kind::Hooked) => front.normal,
        (Kind::Edge, Kind::Edge) => tick.flatten(front.normal).normalize_or_zero(),
        _ => return false,
    };
    let is_behind = (back.point - front.point).dot(normal) <= SEAM_DEPTH * tick.skin();
    let is_nearer = front.kind != back.kind || tick.flatten(front.point).length() <= tick.flatten(back.point).length();
    is_behind && is_nearer && !front.is_dynamic && front.velocity == back.velocity
}
