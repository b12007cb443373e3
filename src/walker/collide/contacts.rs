//! The walls, steep faces and ceilings within a tick's travel.
//!
//! Left to the solver, the capsule's round ends turn a push into lift, and it rides over steps above the limit and
//! up steep slopes. So the walker finds them first and does not push into them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use crate::geometry::column::Column;
use crate::geometry::facet::Facet;
use crate::geometry::piece::Piece;
use crate::walker::config::tolerances::{SAME_WAY, WALL_LEAN};
use crate::walker::sense::{Footing, GroundQuery, Source, Stance, Surroundings, is_in_solid};
use crate::world::integrator::coming_move;

pub const MOST_CONTACTS: usize = 12;
/// A face whose normal leans less than this from level cannot be a side of a crease.
const PLUMB: Real = 0.002;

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
    /// What is in the way of something that is fixed to the walker.
    Load,
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub kind: Kind,
    pub collider: ColliderHandle,
    /// Where the walker would meet it, and its nearest point now, relative to the feet.
    pub point: Vector,
    pub nearest: Vector,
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
        matches!(self.kind, Kind::Face | Kind::Edge | Kind::Walker | Kind::Load)
    }
}

pub struct Contacts<'a> {
    pub stance: &'a Stance<'a>,
    /// How the walker stands.
    pub query: GroundQuery,
    /// The velocity that it would have with nothing in the way.
    pub wanted: Vector,
    /// How much nearer things can come in this tick, by their own move or by its platform's.
    pub approach: Real,
    /// Whether the move is made anew in each tick, whatever resists it. The solver cannot then limit how hard it pushes.
    pub is_exact: bool,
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
        let width = stance.half_width() + stance.flatten(shift).length() + self.approach + stance.tolerance();
        let low = shift.dot(stance.up).min(0.0) + stance.skin();
        stance.column(Vector::ZERO, width, low, stance.height + shift.length() + self.approach + stance.tolerance())
    }

    /// It is large, so it is made empty and then filled where it stands.
    #[inline]
    pub fn new(stance: &'a Stance<'a>, query: &GroundQuery, wanted: Vector) -> Self {
        Self { stance, query: *query, wanted, approach: 0.0, is_exact: false, list: ArrayVec::new(), escape: None }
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
                nearest: point,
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
    pub(super) fn add(&mut self, new: Contact) {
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

    pub(super) fn velocity_of(&self, mover: Option<&RigidBody>, point: Vector) -> Vector {
        let stance = self.stance;
        let shift = mover.map_or(Vector::ZERO, |body| coming_move(stance.view, body, stance.feet + point).0);
        shift * stance.inv_dt - self.query.platform_velocity
    }
}

/// Whether keeping out of `front` keeps the walker out of `back` too.
fn hides(stance: &Stance, front: &Contact, back: &Contact) -> bool {
    let normal = match (front.kind, back.kind) {
        (Kind::Load, Kind::Load) => {
            return front.gap <= back.gap && (back.point - front.point).dot(front.normal) <= stance.skin();
        }
        (_, Kind::Load) => return false,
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
