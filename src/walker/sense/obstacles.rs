//! The walls, steep faces and ceilings within a tick's travel.
//!
//! Left to the solver, the capsule's round ends turn a push into lift, and it rides over steps above the limit and
//! up steep slopes. So the walker finds them first and does not push into them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::edges::STEP_ROUNDING;
use super::room::is_in_solid;
use super::search::{Footing, Search};
use super::surroundings::{Source, Surroundings};
use crate::geometry::column::Column;
use crate::geometry::facet::Facet;
use crate::geometry::piece::Piece;
use crate::math::VelocityConstraint;
use crate::walker::tick::Tick;
use crate::world::integrator::coming_move;

pub(super) const MOST_OBSTACLES: usize = 12;
/// A normal that leans less than this from level belongs to a plain wall.
pub(super) const UPRIGHT: Real = 0.03;
/// One that leans less than this cannot be a side of a crease.
const PLUMB: Real = 0.002;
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
/// How fast it leaves a solid that it is buried in, in units a second. It must outrun the solver's 3 m/s.
const ESCAPE_SPEED: Real = 5.0;
/// The clearance from a wall is this many of rapier's prediction distances, but no more than this share of the radius.
const CLEARANCE_MARGIN: Real = 1.1;
pub(super) const MOST_CLEARANCE: Real = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A wall, a ceiling or a slope that is too steep.
    Face,
    /// An edge between a step's height and the knee, which stops the walker as a wall would.
    Edge,
    /// Another walker, underfoot.
    Walker,
    /// A steep face that does not stop the walker, but can be one side of a crease.
    Bevel,
    /// Another walker, too short for the capsule to push.
    ShortWalker,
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
    /// Whether the walker can move it.
    pub is_dynamic: bool,
    /// Whether it would move the walker, more than the walker it.
    pub is_heavy: bool,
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
    pub(in crate::walker) fn region(tick: &Tick, velocity: Vector) -> Column {
        let shift = velocity * tick.dt;
        let width = tick.half_width() + tick.flatten(shift).length() + tick.tolerance();
        let low = shift.dot(tick.up).min(0.0) + tick.skin();
        tick.column(Vector::ZERO, width, low, tick.height + shift.length() + tick.tolerance())
    }

    /// It is large, so it is made empty and then filled where it stands.
    #[inline(always)]
    pub(in crate::walker) fn new(tick: &'a Tick<'a>, search: &Search, wanted: Vector) -> Self {
        Self { tick, search: *search, wanted, list: ArrayVec::new(), barrier: None }
    }

    pub fn sense(&mut self, near: &Surroundings<'a>) {
        near.each_piece(&Self::region(self.tick, self.wanted), |piece, source| {
            if matches!(piece, Piece::Triangle(facet) if source.is_ground() && self.can_ignore(facet, source)) {
                return;
            }
            match self.nearest_to_capsule(piece, Vector::ZERO) {
                Some(nearest) => self.examine(near, piece, source, nearest).into_iter().for_each(|it| self.add(it)),
                None if source.is_ground() => self.escape_from(piece),
                None => {}
            }
        });
    }

    /// Whether its plane and its height alone show that `facet` is floor or a low riser, as most are.
    #[inline]
    fn can_ignore(&self, facet: &Facet, source: &Source) -> bool {
        let tick = self.tick;
        let Search { ground_height, gradient, .. } = self.search;
        let lean = facet.lean(tick.up).abs();
        let ground_height = ground_height - source.skin;
        let is_low = || {
            facet.reach_along(tick.up - gradient) <= ground_height + tick.step && facet.reach_along(tick.up) < tick.knee
        };
        if lean >= tick.slope_cos {
            return facet.height_over(Vector::ZERO, tick.up) <= ground_height + tick.tolerance() || is_low();
        }
        lean <= PLUMB && is_low()
    }

    /// The solver takes the shortest way out of a solid, which can be down through the floor. So a walker that is
    /// buried up to its neck makes for the nearest side that has no other solid against it.
    #[cold]
    fn escape_from(&mut self, solid: &Piece) {
        let tick = self.tick;
        let neck = tick.up * tick.neck();
        if solid.nearest(neck).is_some() {
            return;
        }
        let exit_along = |way: Vector| Some((solid.depth_along(neck, way)?, way));
        let by_depth = |a: &(Real, Vector), b: &(Real, Vector)| a.0.total_cmp(&b.0);
        // The solver would not let it go deeper, so only the nearer end of each axis will do.
        let exits = [tick.facing, tick.up.cross(tick.facing)]
            .into_iter()
            .filter_map(|axis| [axis, -axis].into_iter().filter_map(exit_along).min_by(by_depth));
        let open_exits = exits.filter(|(depth, way)| !is_in_solid(tick, neck + way * (depth + tick.tolerance())));
        if let Some((_, normal)) = open_exits.min_by(by_depth) {
            self.barrier = Some(VelocityConstraint { normal, allowance: -ESCAPE_SPEED * tick.unit });
        }
    }

    /// Whether something that could half hold the walker up is right against it.
    pub fn is_against_slope(&self) -> bool {
        self.list
            .iter()
            .any(|obstacle| obstacle.gap < self.tick.tolerance() && obstacle.normal.dot(self.tick.up) > UPRIGHT)
    }

    /// Adds steep ground that the ray through the centre found.
    pub fn add_slope(&mut self, slope: &Footing, search: &Search) {
        let Footing { collider, contact: point, normal, .. } = *slope;
        let is_known = self
            .list
            .iter()
            .any(|known| matches!(known.kind, Kind::Face | Kind::Bevel) && known.normal.dot(normal) > SAME_FACE);
        if !is_known && slope.height >= search.ground_height - search.drop {
            // On the ground, the search itself keeps the feet out of it.
            let kind = if search.on_ground { Kind::Bevel } else { Kind::Face };
            let gap = -point.dot(normal);
            let velocity = self.velocity_of(self.tick.mover(slope.body), point);
            self.list.truncate(MOST_OBSTACLES - 1);
            self.list.push(Obstacle {
                kind,
                collider,
                point,
                normal,
                gap,
                velocity,
                is_dynamic: false,
                is_heavy: true,
            });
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

    fn examine(&self, near: &Surroundings, piece: &Piece, source: &Source, nearest: Nearest) -> Option<Obstacle> {
        let tick = self.tick;
        let lean = nearest.normal.dot(tick.up);
        let (kind, mut nearest) = if source.is_walker && self.search.on_ground {
            (Kind::ShortWalker, self.nearest_to_shins(piece)?)
        } else if source.is_walker {
            (lean > UNDERFOOT).then_some((Kind::Walker, nearest))?
        } else if source.is_loose && tick.config.body.shins {
            (Kind::Loose, self.nearest_to_shins(piece)?)
        } else if lean < -UPRIGHT {
            (Kind::Face, self.as_ceiling(piece, source, nearest))
        } else if lean <= UPRIGHT {
            self.as_wall(source, nearest)
        } else if source.is_loose {
            (nearest.point.dot(tick.up) > tick.step).then_some((Kind::Edge, nearest))?
        } else {
            self.below_knee(near, piece, source, nearest)?
        };
        if nearest.gap - source.skin - near.own_skin >= STRIDES_AHEAD * self.wanted.length() * tick.dt + tick.radius {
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
        let skin = source.skin + near.own_skin;
        let point = point + skin * if kind == Kind::Edge { tick.flatten(normal).normalize_or_zero() } else { normal };
        let is_dynamic = source.is_dynamic;
        let is_heavy =
            !is_dynamic || source.mover.is_some_and(|body| body.mass() > tick.body.mass() && !tick.dominates(body));
        Some(Obstacle { kind, collider: source.handle, point, normal, gap: gap - skin, velocity, is_dynamic, is_heavy })
    }

    fn as_wall(&self, source: &Source, nearest: Nearest) -> (Kind, Nearest) {
        let hooks = source.collider.active_hooks() | self.tick.own_collider().active_hooks();
        let gap = nearest.gap + self.tick.skin() - self.wall_clearance(source, nearest.normal);
        let may_open = !hooks.is_empty() && self.tick.view.has_solver;
        (if may_open { Kind::Hooked } else { Kind::Face }, Nearest { gap, ..nearest })
    }

    /// A ceiling has seams as a wall does. Its rim gets no clearance, or a door that it just fits would stop it.
    fn as_ceiling(&self, piece: &Piece, source: &Source, nearest: Nearest) -> Nearest {
        let is_on_face =
            piece.triangle_normal(nearest.normal).is_some_and(|normal| normal.dot(nearest.normal) > SAME_FACE);
        let clearance =
            if is_on_face && self.search.on_ground { self.wall_clearance(source, nearest.normal) } else { 0.0 };
        Nearest { gap: nearest.gap - (clearance - self.tick.skin()).max(0.0), ..nearest }
    }

    /// The distance to keep from a face while sliding along it: just out of the solver's sight, as it would brake for
    /// the seams ahead. Where the game listens for collisions, the walker must touch.
    fn wall_clearance(&self, source: &Source, normal: Vector) -> Real {
        let tick = self.tick;
        let events = source.collider.active_events() | tick.own_collider().active_events();
        if !events.is_empty() || source.is_dynamic {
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
        let ground_height = ground_height - source.skin;
        let above_ground = point.dot(tick.up) - ground_height - gradient.dot(point);
        if on_ground && above_ground <= -tick.tolerance() {
            return None;
        }
        let knee = tick.up * tick.knee;
        if let Some(normal) = piece.face_at(knee, point, tick.up, tick.skin()) {
            if tick.is_walkable(normal) {
                return None;
            }
            // On a moderate slope the feet would sink in before the capsule touched.
            let capsule_gap = (knee - point).dot(normal) - tick.radius - self.wall_clearance(source, normal);
            let mut feet_gap = -point.dot(normal);
            // A face that ends or curves away above the feet has not been sunk into.
            if feet_gap < -tick.skin() && !near.blocks(knee, -tick.up, tick.knee) {
                feet_gap = 0.0;
            }
            let is_low = on_ground && !near.is_tall(point, normal, ground_height);
            let kind = if is_low { Kind::Bevel } else { Kind::Face };
            return Some((kind, Nearest { point, normal, gap: capsule_gap.min(feet_gap) }));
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
        (Kind::Face, _) | (Kind::Hooked, Kind::Hooked) | (Kind::Bevel, Kind::Bevel) => front.normal,
        (Kind::Edge, Kind::Edge) => tick.flatten(front.normal).normalize_or_zero(),
        _ => return false,
    };
    let is_behind = (back.point - front.point).dot(normal) <= SEAM_DEPTH * tick.skin();
    // A ceiling is met head first, and everything else side on.
    let is_overhead = normal.dot(tick.up) < -UPRIGHT;
    let distance =
        |point: Vector| if is_overhead { tick.towards_axis(point) } else { tick.flatten(point) }.length_squared();
    let is_nearer = front.kind != back.kind || distance(front.point) <= distance(back.point);
    // A capsule on its way down meets the higher of two edges first, although the lower may stand further out.
    let is_met_first = front.kind != Kind::Edge || front.gap <= back.gap + SEAM_DEPTH * tick.skin();
    let move_as_one = front.collider == back.collider || front.velocity == back.velocity;
    is_behind && is_nearer && is_met_first && !front.is_dynamic && move_as_one
}
