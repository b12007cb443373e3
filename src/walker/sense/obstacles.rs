//! The walls, steep faces and ceilings within a tick's travel.
//!
//! Left to the solver, the capsule's round ends turn a push into lift, and it rides over steps above the limit and
//! up steep slopes. So the walker finds them first and does not push into them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::footing::Footing;
use super::piece::Piece;
use super::search::Search;
use super::surroundings::{Source, Surroundings};
use crate::integrator::coming_move;
use crate::math::Fence;
use crate::walker::Tick;

/// A normal that leans less than this from level belongs to a plain wall.
pub(super) const UPRIGHT: Real = 0.03;

/// How the walker stands and means to move. The fields are as in [`Search`].
#[derive(Clone, Copy)]
pub struct Stance {
    pub level: Real,
    pub gradient: Vector,
    pub height: Real,
    pub on_ground: bool,
    pub velocity: Vector,
    pub carry: Vector,
    pub shins: bool,
}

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
    /// Relative to the walker's ground.
    pub velocity: Vector,
    pub is_dynamic: bool,
}

pub struct Obstacles<'a> {
    pub(super) tick: &'a Tick<'a>,
    pub(super) stance: Stance,
    /// Nearest first.
    pub(super) list: ArrayVec<Obstacle, 12>,
    pub(super) barrier: Option<Fence>,
}

impl<'a> Obstacles<'a> {
    pub fn sense(near: &Surroundings<'a>, stance: Stance) -> Self {
        let mut obstacles = Self { tick: near.tick, stance, list: ArrayVec::new(), barrier: None };
        let (tick, shift) = (near.tick, stance.velocity * near.tick.dt);
        let width = tick.radius.max(tick.knee / 2.0) + tick.flatten(shift).length() + tick.tolerance();
        let (low, high) =
            (shift.dot(tick.up).min(0.0) + tick.skin(), stance.height + shift.length() + tick.tolerance());
        near.each_piece(&tick.column(Vector::ZERO, width, low, high), |piece, source| {
            if let Some(obstacle) = obstacles.examine(near, piece, source) {
                obstacles.add(obstacle);
            }
        });
        obstacles
    }

    pub fn add_barrier(&mut self, barrier: Fence) {
        self.barrier = Some(barrier);
    }

    /// Adds steep ground that the ray through the centre found.
    pub fn add_slope(&mut self, slope: &Footing, search: &Search) {
        let Footing { collider, contact: point, normal, .. } = *slope;
        let is_known = self.list.iter().any(|known| known.kind == Kind::Face && known.normal.dot(normal) > 0.999);
        if !is_known && slope.height >= -search.drop {
            let gap = -point.dot(normal);
            let velocity = self.velocity_of(self.tick.mover_of(&self.tick.view.colliders[collider]), point);
            self.list.truncate(self.list.capacity() - 1);
            self.list.push(Obstacle { kind: Kind::Face, collider, point, normal, gap, velocity, is_dynamic: false });
        }
    }

    /// Keeps the list short, and free of the seams between the triangles of one wall.
    fn add(&mut self, new: Obstacle) {
        let (tick, slack) = (self.tick, 0.4 * self.tick.skin());
        let hides = |front: &Obstacle, back: &Obstacle| {
            let normal = match (front.kind, back.kind) {
                (Kind::Face, _) => front.normal,
                (Kind::Edge, Kind::Edge) => tick.flatten(front.normal).normalize_or_zero(),
                _ => return false,
            };
            let is_behind = (back.point - front.point).dot(normal) <= slack;
            let is_nearer =
                front.kind != back.kind || tick.flatten(front.point).length() <= tick.flatten(back.point).length();
            is_behind && is_nearer && !front.is_dynamic && front.velocity == back.velocity
        };
        if self.list.iter().any(|known| hides(known, &new)) {
            return;
        }
        self.list.retain(|known| !hides(&new, known));
        let place = self.list.partition_point(|known| known.gap <= new.gap);
        if place < self.list.capacity() {
            self.list.truncate(self.list.capacity() - 1);
            self.list.insert(place, new);
        }
    }

    fn velocity_of(&self, mover: Option<&RigidBody>, point: Vector) -> Vector {
        let tick = self.tick;
        mover.map_or(Vector::ZERO, |body| coming_move(body, tick.feet + point, tick.dt).0 * tick.inv_dt)
            - self.stance.carry
    }

    fn examine(&self, near: &Surroundings, piece: &Piece, source: &Source) -> Option<Obstacle> {
        let (tick, stance) = (self.tick, &self.stance);
        let (kind, point, normal, gap) = match self.nearest_to_capsule(piece)? {
            (point, normal, gap) if source.is_walker => {
                (normal.dot(tick.up) > 0.1).then_some((Kind::Walker, point, normal, gap))?
            }
            _ if source.is_loose && stance.shins => self.against_shins(piece)?,
            (point, normal, gap) if normal.dot(tick.up) <= UPRIGHT => {
                // A hook may let the walker through, and the solver can stop it at a wall without our help.
                let hooks = source.collider.active_hooks() | tick.view.colliders[tick.collider].active_hooks();
                let is_wall = normal.dot(tick.up) >= -UPRIGHT;
                let gap = if is_wall { gap + tick.skin() - self.berth(source, normal) } else { gap };
                (hooks.is_empty() || !is_wall).then_some((Kind::Face, point, normal, gap))?
            }
            (point, normal, gap) if source.is_loose => {
                (point.dot(tick.up) > tick.step).then_some((Kind::Edge, point, normal, gap))?
            }
            (point, normal, gap) => self.below_knee(near, piece, source, (point, normal, gap))?,
        };
        let is_dynamic = source.mover.is_some_and(RigidBody::is_dynamic);
        let velocity = self.velocity_of(source.mover, point);
        // Another walker is something to land on and slip off, but the solver decides who shoves whom.
        let velocity = if kind == Kind::Walker { tick.up * velocity.dot(tick.up).min(0.0) } else { velocity };
        let reach = stance.velocity.length() * tick.dt * 1.5 + tick.radius;
        (gap < reach).then_some(Obstacle { kind, collider: source.handle, point, normal, gap, velocity, is_dynamic })
    }

    /// The distance to keep from a face while sliding along it: just out of the solver's sight, as it would brake for
    /// the seams ahead. Where the game listens for collisions, the walker must touch.
    fn berth(&self, source: &Source, normal: Vector) -> Real {
        let tick = self.tick;
        let events = source.collider.active_events() | tick.view.colliders[tick.collider].active_events();
        if !events.is_empty() || source.mover.is_some_and(RigidBody::is_dynamic) {
            return 0.0;
        }
        let along = self.stance.velocity - normal * self.stance.velocity.dot(normal);
        let full = (1.1 * tick.view.parameters.prediction_distance()).min(0.1 * tick.radius);
        full * (along.length() / tick.unit).min(1.0)
    }

    /// The piece's nearest point to the capsule, the normal there, and the gap between them.
    fn nearest_to_capsule(&self, piece: &Piece) -> Option<(Vector, Vector, Real)> {
        let tick = self.tick;
        let head = (self.stance.height - tick.radius).max(tick.knee);
        let towards_axis = |point: Vector| tick.up * point.dot(tick.up).min(head).max(tick.knee) - point;
        let mut point = piece.nearest(tick.up * tick.knee)?;
        if point.dot(tick.up) > tick.knee + tick.skin() {
            let from_head = piece.nearest(tick.up * head)?;
            if towards_axis(from_head).length_squared() < towards_axis(point).length_squared() {
                point = from_head;
            }
        }
        let (normal, distance) = towards_axis(point).normalize_and_length();
        (distance > 0.1 * tick.skin()).then_some((point, normal, distance - tick.radius - tick.skin()))
    }

    fn against_shins(&self, piece: &Piece) -> Option<(Kind, Vector, Vector, Real)> {
        let tick = self.tick;
        let point = piece.nearest(tick.up * (0.5 * tick.step).min(tick.radius))?;
        let (normal, distance) = tick.flatten(-point).normalize_and_length();
        (distance > 0.0 && point.dot(tick.up) > 0.0).then_some((Kind::Loose, point, normal, distance - tick.radius))
    }

    /// Sorts what is below the knee into ground, things to step over, steep faces and edges.
    fn below_knee(
        &self,
        near: &Surroundings,
        piece: &Piece,
        source: &Source,
        (point, normal, gap): (Vector, Vector, Real),
    ) -> Option<(Kind, Vector, Vector, Real)> {
        let (tick, stance) = (self.tick, &self.stance);
        let above_ground = point.dot(tick.up) - stance.level - stance.gradient.dot(point);
        if stance.on_ground && above_ground <= tick.skin() {
            return None;
        }
        let knee = tick.up * tick.knee;
        if let Some(surface) = piece.face_at(tick, knee, point) {
            if tick.is_walkable(surface) || stance.on_ground && !near.is_tall(point, surface, stance.level) {
                return None;
            }
            // On a moderate slope the feet would sink in before the capsule touched.
            let clearance = (tick.radius + self.berth(source, surface)).max(tick.knee * surface.dot(tick.up));
            return Some((Kind::Face, point, surface, (knee - point).dot(surface) - clearance));
        }
        // A walkable triangle further up a slope is no step: its plane leads back to the feet.
        let ramp = piece
            .triangle_normal(normal)
            .filter(|normal| tick.is_walkable(*normal))
            .map(|normal| point.dot(normal) / normal.dot(tick.up));
        let rise = above_ground.min(ramp.map_or(Real::MAX, |under_feet| under_feet - stance.level));
        (rise > tick.step + 0.2 * tick.skin()).then_some((Kind::Edge, point, normal, gap))
    }
}
