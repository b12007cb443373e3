//! The walls, steep faces and ceilings within a tick's travel.
//!
//! Left to the solver, the capsule's round ends turn a push into lift, and it rides over steps above the limit and
//! up steep slopes. So the walker finds them first and does not push into them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use crate::geometry::column::Column;
use crate::geometry::facet::Facet;
use crate::geometry::piece::Piece;
use crate::walker::config::tolerances::{CEILING_LEAN, SAME_WAY, WALL_LEAN};
use crate::walker::sense::{Footing, GroundQuery, MOST_CLEARANCE, Source, Stance, Surroundings, is_in_solid, is_leap};
use crate::world::integrator::coming_move;

pub const MOST_CONTACTS: usize = 12;
/// A face whose normal leans less than this from level cannot be a side of a crease.
const PLUMB: Real = 0.002;
/// Another walker is underfoot if its normal leans up by more than this. Beside it, the solver decides who shoves whom.
const UNDERFOOT: Real = 0.1;
/// A contact is kept if it is within this many strides, as sliding along one can lead to another.
const STRIDES_AHEAD: Real = 1.5;
/// How often the place where the capsule meets an edge is refined. With none, an edge that it clears would deflect it.
const REFINEMENTS: usize = 3;
/// The clearance from a wall is this many of rapier's prediction distances.
const CLEARANCE_MARGIN: Real = 1.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A wall, a ceiling or a slope that is too steep.
    Face,
    /// An edge between a step's height and the knee, which stops the walker as a wall would.
    Edge,
    /// Another walker, underfoot.
    Walker,
    /// Something loose or a short walker, which is too low for the capsule to push, and is kicked aside.
    Kicked,
    /// A face that the walker does not keep out of: one that is low enough to step over, or a wall that a contact hook
    /// might open.
    Passable,
}

/// A piece's nearest point to the capsule.
#[derive(Clone, Copy)]
struct Nearest {
    point: Vector,
    normal: Vector,
    gap: Real,
}

#[derive(Clone, Copy)]
pub struct Contact {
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
    /// Whether it may only have been sent somewhere else, and not be moving at `velocity`.
    pub is_leap: bool,
}

impl Contact {
    /// Whether the walker keeps itself out of it.
    pub fn is_solid(&self) -> bool {
        matches!(self.kind, Kind::Face | Kind::Edge | Kind::Walker)
    }
}

pub struct Contacts<'a> {
    pub stance: &'a Stance<'a>,
    /// How the walker stands.
    pub query: GroundQuery,
    /// The velocity that it would have with nothing in the way.
    pub wanted: Vector,
    /// How far its platform carries it towards things that are not aboard, if there are any.
    pub carried_reach: Real,
    /// Nearest first.
    pub list: ArrayVec<Contact, MOST_CONTACTS>,
    /// The level way out of a solid that the walker is buried in.
    pub escape: Option<Vector>,
}

impl<'a> Contacts<'a> {
    /// The space that the body could sweep in this tick, relative to the feet.
    pub fn region(&self) -> Column {
        let stance = self.stance;
        let shift = self.wanted * stance.dt;
        let width = stance.half_width() + stance.flatten(shift).length() + self.carried_reach + stance.tolerance();
        let low = shift.dot(stance.up).min(0.0) + stance.skin();
        stance.column(Vector::ZERO, width, low, stance.height + shift.length() + stance.tolerance())
    }

    /// It is large, so it is made empty and then filled where it stands.
    #[inline]
    pub fn new(stance: &'a Stance<'a>, query: &GroundQuery, wanted: Vector) -> Self {
        Self { stance, query: *query, wanted, carried_reach: 0.0, list: ArrayVec::new(), escape: None }
    }

    pub fn sense(&mut self, near: &Surroundings<'a>) {
        near.each_piece(&self.region(), |piece, source| {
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
        let stance = self.stance;
        let GroundQuery { ground_height, gradient, .. } = self.query;
        let lean = facet.lean(stance.up).abs();
        let ground_height = ground_height - source.skin;
        let is_low = || {
            facet.reach_along(stance.up - gradient) <= ground_height + stance.step
                && facet.reach_along(stance.up) < stance.knee
        };
        if lean >= stance.slope_cos {
            return facet.height_over(Vector::ZERO, stance.up) <= ground_height + stance.tolerance() || is_low();
        }
        lean <= PLUMB && is_low()
    }

    /// The solver takes the shortest way out of a solid, which can be down through the floor. So a walker that is
    /// buried up to its neck makes for the nearest side that has no other solid against it.
    #[cold]
    fn escape_from(&mut self, solid: &Piece) {
        let stance = self.stance;
        let neck = stance.up * stance.neck();
        if solid.nearest(neck).is_some() {
            return;
        }
        let exit_along = |way: Vector| Some((solid.depth_along(neck, way)?, way));
        let by_depth = |a: &(Real, Vector), b: &(Real, Vector)| a.0.total_cmp(&b.0);
        // The solver would not let it go deeper, so only the nearer end of each axis will do.
        let exits = [stance.facing, stance.up.cross(stance.facing)]
            .into_iter()
            .filter_map(|axis| [axis, -axis].into_iter().filter_map(exit_along).min_by(by_depth));
        let open_exits = exits.filter(|(depth, way)| !is_in_solid(stance, neck + way * (depth + stance.tolerance())));
        self.escape = open_exits.min_by(by_depth).map(|(_, way)| way).or(self.escape);
    }

    /// The normal and the gap of an upright wall through the contact's nearest point.
    pub fn level_approach(&self, contact: &Contact) -> (Vector, Real) {
        let normal = self.stance.flatten(contact.normal).normalize_or_zero();
        (normal, -contact.point.dot(normal) - self.stance.radius - self.stance.skin())
    }

    pub fn lean_of(&self, contact: &Contact) -> Real {
        contact.normal.dot(self.stance.up)
    }

    /// Whether something that could half hold the walker up is right against it.
    pub fn is_against_slope(&self) -> bool {
        self.list
            .iter()
            .any(|contact| contact.gap < self.stance.tolerance() && contact.normal.dot(self.stance.up) > WALL_LEAN)
    }

    /// Adds steep ground that the ray through the centre found.
    pub fn add_slope(&mut self, slope: &Footing, query: &GroundQuery) {
        let Footing { collider, contact: point, normal, .. } = *slope;
        let is_known = self
            .list
            .iter()
            .any(|known| matches!(known.kind, Kind::Face | Kind::Passable) && known.normal.dot(normal) > SAME_WAY);
        if !is_known && slope.height >= query.ground_height - query.drop {
            // On the ground, the query itself keeps the feet out of it.
            let kind = if query.on_ground { Kind::Passable } else { Kind::Face };
            let gap = -point.dot(normal);
            let velocity = self.velocity_of(self.stance.mover(slope.body), point);
            self.list.truncate(MOST_CONTACTS - 1);
            self.list.push(Contact {
                kind,
                collider,
                point,
                normal,
                gap,
                velocity,
                is_dynamic: false,
                is_heavy: true,
                is_leap: false,
            });
        }
    }

    /// Keeps the list short, and free of the seams between the triangles of one wall.
    fn add(&mut self, new: Contact) {
        let stance = self.stance;
        if self.list.iter().any(|known| hides(stance, known, &new)) {
            return;
        }
        self.list.retain(|known| !hides(stance, &new, known));
        let place = self.list.partition_point(|known| known.gap <= new.gap);
        if place < MOST_CONTACTS {
            self.list.truncate(MOST_CONTACTS - 1);
            self.list.insert(place, new);
        }
    }

    fn velocity_of(&self, mover: Option<&RigidBody>, point: Vector) -> Vector {
        let stance = self.stance;
        let shift = mover.map_or(Vector::ZERO, |body| coming_move(body, stance.feet + point, stance.dt).0);
        shift * stance.inv_dt - self.query.platform_velocity
    }

    fn examine(&self, near: &Surroundings, piece: &Piece, source: &Source, nearest: Nearest) -> Option<Contact> {
        let stance = self.stance;
        let lean = nearest.normal.dot(stance.up);
        let (kind, mut nearest) = if source.is_walker && self.query.on_ground {
            (Kind::Kicked, self.nearest_to_shins(piece)?)
        } else if source.is_walker {
            (lean > UNDERFOOT).then_some((Kind::Walker, nearest))?
        } else if source.is_loose && stance.config.body.shins {
            (Kind::Kicked, self.nearest_to_shins(piece)?)
        } else if lean < -WALL_LEAN {
            (Kind::Face, self.as_overhang(piece, source, nearest))
        } else if lean <= WALL_LEAN {
            self.as_wall(source, nearest)
        } else if source.is_loose {
            (nearest.point.dot(stance.up) > stance.step).then_some((Kind::Edge, nearest))?
        } else {
            self.below_knee(near, piece, source, nearest)?
        };
        if nearest.gap - source.skin - near.own_skin
            >= STRIDES_AHEAD * (self.wanted.length() * stance.dt + self.carried_reach) + stance.radius
        {
            return None;
        }
        let mut velocity = self.velocity_of(source.mover, nearest.point);
        if kind == Kind::Walker {
            // It is something to land on and slip off, but it must not throw the walker.
            velocity = stance.up * velocity.dot(stance.up).min(0.0);
        }
        if !self.query.on_ground && (kind == Kind::Edge || lean < -WALL_LEAN) {
            nearest = self.where_it_meets(piece, nearest, (self.wanted - velocity) * stance.dt);
        }
        let Nearest { point, normal, gap } = nearest;
        let skin = source.skin + near.own_skin;
        let point = point + skin * if kind == Kind::Edge { stance.flatten(normal).normalize_or_zero() } else { normal };
        let is_dynamic = source.is_dynamic;
        let is_heavy =
            !is_dynamic || source.mover.is_some_and(|body| body.mass() > stance.body.mass() && !stance.dominates(body));
        let is_leap = source.mover.is_some_and(|body| is_leap(stance, body, velocity.dot(normal)));
        Some(Contact {
            kind,
            collider: source.handle,
            point,
            normal,
            gap: gap - skin,
            velocity,
            is_dynamic,
            is_heavy,
            is_leap,
        })
    }

    fn as_wall(&self, source: &Source, nearest: Nearest) -> (Kind, Nearest) {
        let hooks = source.collider.active_hooks() | self.stance.own.active_hooks();
        let gap = nearest.gap + self.stance.skin() - self.wall_clearance(source, nearest.normal);
        let may_open = !hooks.is_empty() && self.stance.view.has_solver;
        (if may_open { Kind::Passable } else { Kind::Face }, Nearest { gap, ..nearest })
    }

    /// A mesh wall that overhangs has seams as any other does. A rim or a roof gets no clearance, or a door or a
    /// stairwell that the walker just fits would stop it.
    fn as_overhang(&self, piece: &Piece, source: &Source, nearest: Nearest) -> Nearest {
        let is_on_face =
            piece.triangle_normal(nearest.normal).is_some_and(|normal| normal.dot(nearest.normal) > SAME_WAY);
        let is_wall = is_on_face && nearest.normal.dot(self.stance.up) > -CEILING_LEAN;
        let clearance = if is_wall && self.query.on_ground { self.wall_clearance(source, nearest.normal) } else { 0.0 };
        Nearest { gap: nearest.gap - (clearance - self.stance.skin()).max(0.0), ..nearest }
    }

    /// The distance to keep from a face while sliding along it: just out of the solver's sight, as it would brake for
    /// the seams ahead. Where the game listens for collisions, the walker must touch.
    fn wall_clearance(&self, source: &Source, normal: Vector) -> Real {
        let stance = self.stance;
        let events = source.collider.active_events() | stance.own.active_events();
        if !events.is_empty() || source.is_dynamic {
            return 0.0;
        }
        let along = self.wanted - normal * self.wanted.dot(normal);
        let full =
            (CLEARANCE_MARGIN * stance.view.parameters.prediction_distance()).min(MOST_CLEARANCE * stance.radius);
        full * (along.length() / stance.unit).min(1.0)
    }

    /// For a capsule that has moved by `shift`. The point is still relative to where the feet are now.
    fn nearest_to_capsule(&self, piece: &Piece, shift: Vector) -> Option<Nearest> {
        let stance = self.stance;
        let towards_axis = |point: Vector| stance.towards_axis(point - shift);
        let mut point = piece.nearest(shift + stance.up * stance.knee)?;
        if (point - shift).dot(stance.up) > stance.knee + stance.skin() {
            let from_head = piece.nearest(shift + stance.up * stance.neck())?;
            if towards_axis(from_head).length_squared() < towards_axis(point).length_squared() {
                point = from_head;
            }
        }
        let (normal, distance) = towards_axis(point).normalize_and_length();
        let gap = distance - stance.radius - stance.skin() - shift.dot(normal);
        (distance > stance.rounding()).then_some(Nearest { point, normal, gap })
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
        let stance = self.stance;
        let point = piece.nearest(stance.up * (0.5 * stance.step).min(stance.radius))?;
        let (normal, distance) = stance.flatten(-point).normalize_and_length();
        (distance > 0.0 && point.dot(stance.up) > 0.0).then_some(Nearest {
            point,
            normal,
            gap: distance - stance.radius,
        })
    }

    /// Sorts what is below the knee into ground, things to step over, steep faces and edges.
    fn below_knee(
        &self,
        near: &Surroundings,
        piece: &Piece,
        source: &Source,
        nearest: Nearest,
    ) -> Option<(Kind, Nearest)> {
        let stance = self.stance;
        let GroundQuery { on_ground, ground_height, gradient, .. } = self.query;
        let point = nearest.point;
        let ground_height = ground_height - source.skin;
        let above_ground = point.dot(stance.up) - ground_height - gradient.dot(point);
        if on_ground && above_ground <= -stance.tolerance() {
            return None;
        }
        let knee = stance.up * stance.knee;
        if let Some(normal) = piece.face_at(knee, point, stance.up, stance.skin()) {
            if stance.is_walkable(normal) {
                return None;
            }
            // On a moderate slope the feet would sink in before the capsule touched.
            let capsule_gap = (knee - point).dot(normal) - stance.radius - self.wall_clearance(source, normal);
            let mut feet_gap = -point.dot(normal);
            // A face that ends or curves away above the feet has not been sunk into.
            if feet_gap < -stance.skin() && !near.blocks(knee, -stance.up, stance.knee) {
                feet_gap = 0.0;
            }
            let is_low = on_ground && !near.is_tall(point, normal, ground_height);
            let kind = if is_low { Kind::Passable } else { Kind::Face };
            return Some((kind, Nearest { point, normal, gap: capsule_gap.min(feet_gap) }));
        }
        // A walkable triangle further up a slope is no step: its plane leads back to the feet.
        let ramp = piece.triangle_normal(nearest.normal).filter(|normal| stance.is_walkable(*normal));
        let ramp_rise = ramp.map_or(Real::MAX, |normal| point.dot(normal) / normal.dot(stance.up) - ground_height);
        (above_ground.min(ramp_rise) > stance.step + stance.rounding()).then_some((Kind::Edge, nearest))
    }
}

/// Whether keeping out of `front` keeps the walker out of `back` too.
fn hides(stance: &Stance, front: &Contact, back: &Contact) -> bool {
    let normal = match (front.kind, back.kind) {
        (Kind::Face, _) | (Kind::Passable, Kind::Passable) => front.normal,
        (Kind::Edge, Kind::Edge) => stance.flatten(front.normal).normalize_or_zero(),
        _ => return false,
    };
    // With less, a wall of triangles would snag.
    let seam_depth = 2.0 * stance.rounding();
    let is_behind = (back.point - front.point).dot(normal) <= seam_depth;
    // A ceiling is met head first, and everything else side on.
    let is_overhead = normal.dot(stance.up) < -WALL_LEAN;
    let distance =
        |point: Vector| if is_overhead { stance.towards_axis(point) } else { stance.flatten(point) }.length_squared();
    let is_nearer = front.kind != back.kind || distance(front.point) <= distance(back.point);
    // A capsule on its way down meets the higher of two edges first, although the lower may stand further out.
    let is_met_first = front.kind != Kind::Edge || front.gap <= back.gap + seam_depth;
    let move_as_one = front.collider == back.collider || front.velocity == back.velocity;
    is_behind && is_nearer && is_met_first && !front.is_dynamic && move_as_one
}
