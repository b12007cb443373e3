//! Which colliders are a walker's business.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::stance::Stance;
use crate::geometry::piece::each_piece;
use crate::geometry::tree::all_leaves_in;
use crate::walker::config::tolerances::REST_SPEED;
use crate::world::changes::{coming_pose, is_edited, will_be_enabled};
use crate::world::integrator::coming_move;
use crate::world::movers::Mover;
use crate::world::one_way::{clearance_over, height_over};
use crate::world::walker_marks::is_walker;

/// In units. It is enough for what comes at 10 m/s.
const MOVER_MARGIN: Real = 1.0;
/// In metres. A leaf of rapier's tree may stick out of the nodes above it by up to this, so a search of the tree must look
/// further to find all that the grid of movers does.
const LEAF_OVERHANG: Real = 0.3;
/// A drop goes on while the capsule is within this many steps of its platform. The feet may lift off one that is tilted.
const ONE_WAY_LEEWAY: Real = 1.25;

impl<'a> Stance<'a> {
    /// Whether rapier would notice the walker meeting `collider`, solid or not.
    #[inline]
    pub fn interacts(&self, collider: &Collider) -> bool {
        collider.parent() != Some(self.handle)
            && if self.sees_edits {
                will_be_enabled(collider, self.view.parent_of(collider))
            } else {
                collider.is_enabled()
            }
            && self.own.collision_groups().test(collider.collision_groups())
            && self.have_collision_types(collider)
    }

    #[inline]
    fn have_collision_types(&self, collider: &Collider) -> bool {
        let types = self.own.active_collision_types() | collider.active_collision_types();
        let its_type = || self.view.parent_of(collider).map_or(RigidBodyType::Fixed, RigidBody::body_type);
        types.contains(ActiveCollisionTypes::default()) || types.test(RigidBodyType::Dynamic, its_type())
    }

    /// Whether the walker's contacts and weight can move `body`.
    #[inline]
    pub fn can_move(&self, body: &RigidBody) -> bool {
        body.is_dynamic() && body.dominance_group() <= self.body.dominance_group()
    }

    /// Whether rapier lets the walker push `body` as if it weighed nothing.
    #[inline]
    pub fn dominates(&self, body: &RigidBody) -> bool {
        body.dominance_group() < self.body.dominance_group()
    }

    /// Whether another walker's capsule is too short to meet this one's side on, so that the solver cannot part them.
    #[inline]
    pub fn overlooks(&self, walker: &Collider) -> bool {
        let TypedShape::Capsule(capsule) = walker.shape().as_typed_shape() else { return false };
        let top = |end: Vector| (walker.position() * end - self.feet).dot(self.up) + capsule.radius;
        capsule.radius < self.radius && top(capsule.segment.a).max(top(capsule.segment.b)) < self.knee
    }

    /// Whether rapier would stop this walker at `collider`, hooks aside.
    #[inline]
    pub fn collides(&self, collider: &Collider) -> bool {
        !collider.is_sensor()
            && self.interacts(collider)
            && self.own.solver_groups().test(collider.solver_groups())
            && !collider.parent().is_some_and(|body| self.view.joint_hides(self.handle, body))
    }

    /// Whether the walker may stand on `collider` or steer round it.
    #[inline]
    pub fn senses(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        self.collides(collider) && self.is_allowed(handle, collider)
    }

    /// Whether neither the game's ground filter nor a one-way surface hides `collider` from the walker.
    #[inline]
    pub fn is_allowed(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        let is_under = || match self.is_imagined {
            true => height_over(collider, self.feet + self.up * self.step) < 0.0,
            false => self.is_dropping || clearance_over(collider, self.own, self.body) < 0.0,
        };
        self.view.allows_ground_by(self.handle, handle, collider, || is_under() || self.sinks_past_shins(collider))
    }

    /// Whether a one-way `platform` is coming down past the walker's shins, and so is no step unless it walks onto that.
    ///
    /// This goes by where its body is, whatever `feet` a probe has.
    fn sinks_past_shins(&self, platform: &Collider) -> bool {
        let ground = self.last_ground.and_then(|ground| self.view.colliders.get(ground));
        let (Some(ground), Some(capsule)) = (ground, self.own.shape().as_capsule()) else { return false };
        let knee = coming_pose(self.own, Some(self.body)) * capsule.center() - self.up * capsule.half_height();
        let move_of = |collider: &Collider| {
            self.mover(collider.parent()).map_or(Vector::ZERO, |body| coming_move(self.view, body, knee).0)
        };
        let least_move = REST_SPEED * self.unit * self.dt;
        let is_at_shins = (0.0..self.step + self.tolerance()).contains(&clearance_over(platform, self.own, self.body));
        if !is_at_shins || (move_of(ground) - move_of(platform)).dot(self.up) <= least_move {
            return false;
        }
        let nearest = platform.shape().project_point(platform.position(), knee, true).point;
        let (way, distance) = (nearest - knee).normalize_and_length();
        let stride = self.flatten(self.body.linvel() * self.dt - move_of(ground));
        distance < self.knee + self.radius && stride.dot(way) <= least_move
    }

    /// Whether a one-way platform is at its shins, where it would step up onto that if it were not dropping.
    pub fn has_one_way_at_shins(&self) -> bool {
        let highest = ONE_WAY_LEEWAY * self.step + self.tolerance();
        let shins = self.column(self.feet, self.radius, self.step - highest, self.step).aabb();
        !self.all_colliders_in(&shins, |handle, collider| {
            let is_at_shins = || (0.0..=highest).contains(&clearance_over(collider, self.own, self.body));
            !(self.view.is_one_way(handle, collider) && self.collides(collider) && is_at_shins())
        })
    }

    /// Whether `holds` for all the other colliders that may overlap `region`, which is in the world.
    #[inline]
    pub fn all_colliders_in(&self, region: &Aabb, mut holds: impl FnMut(ColliderHandle, &'a Collider) -> bool) -> bool {
        let view = self.view;
        let (own, _) = self.collider.into_raw_parts();
        let has_edits = self.sees_edits && view.edits().are_listed();
        let indexed_hold = all_leaves_in(view.tree(), region, &mut |leaf| {
            leaf == own
                || view.colliders.get_unknown_gen(leaf).is_none_or(|(collider, handle)| {
                    (has_edits && is_edited(collider, view.parent_of(collider))) || holds(handle, collider)
                })
        });
        indexed_hold && (!has_edits || view.edits().all_in(region, &mut holds))
    }

    /// Calls `visit` with each of those colliders that is not fixed.
    #[inline]
    pub fn each_mover_in(&self, region: &Aabb, mut visit: impl FnMut(&Mover)) {
        match (!self.sees_edits).then(|| self.view.mover_grid()).flatten() {
            Some(grid) => grid.each_in(region, |mover| {
                if mover.collider != self.collider {
                    visit(mover);
                }
            }),
            None => {
                let margin = LEAF_OVERHANG * self.view.parameters.length_unit;
                self.each_collider_in(&region.add_half_extents(Vector::splat(margin)), |handle, collider| {
                    let leaf = || self.view.tree().leaf_node(handle.into_raw_parts().0).filter(|_| !self.sees_edits);
                    if self.mover(collider.parent()).is_some() && leaf().is_none_or(|it| it.aabb().intersects(region)) {
                        visit(&Mover::new(handle, collider, self.view.bodies));
                    }
                });
            }
        }
    }

    /// Whether the game has just edited something solid that the feet could meet in a move by `shift`.
    pub fn has_edit_along(&self, shift: Vector) -> bool {
        let reach = shift.length() + self.radius;
        let region = self.column(self.feet, reach, -reach, self.knee).aabb();
        let edited = Self { sees_edits: true, ..*self };
        !self.view.edits().all_in(&region, &mut |_, it| is_walker(it, self.view.bodies) || !edited.collides(it))
    }

    /// Whether there is nothing for the feet and the shins to meet in a move by `shift`. Walkers count only if it `expects_no_walker`.
    pub fn can_drop_by(&self, shift: Vector, expects_no_walker: bool) -> bool {
        let middle = 0.5 * (shift + self.up * self.step);
        let half_height = 0.5 * self.step + self.tolerance();
        let reach = 0.5 * shift.length() + half_height.max(self.foot_radius());
        let swept = self.column(middle, self.foot_radius(), -half_height, half_height).aabb();
        let swept = swept.add_half_extents(0.5 * shift.abs());
        self.all_colliders_in(&swept.translated(self.feet), |_, collider| {
            if !self.collides(collider) {
                return true;
            }
            if is_walker(collider, self.view.bodies) {
                return !expects_no_walker;
            }
            !self.has_piece_within(collider, &swept, middle, reach)
        })
    }

    /// Whether some of `collider` is within `reach` of `point`, which is relative to the feet.
    pub fn is_within(&self, collider: &Collider, point: Vector, reach: Real) -> bool {
        self.has_piece_within(collider, &Aabb::from_half_extents(point, Vector::splat(reach)), point, reach)
    }

    fn has_piece_within(&self, collider: &Collider, region: &Aabb, point: Vector, reach: Real) -> bool {
        let mut is_near = false;
        each_piece(collider.shape(), &self.pose_of(collider), region, |piece| {
            is_near |= piece.nearest(point).is_none_or(|nearest| nearest.distance(point) <= reach);
        });
        is_near
    }

    /// How far off it looks for things that move.
    #[inline]
    pub fn mover_margin(&self) -> Real {
        MOVER_MARGIN * self.outside_unit()
    }

    /// The furthest that a kinematic body near it will move in this tick, as seen from a frame at `platform`.
    /// The solver would not see one that is still outside the capsule, and a fast one can leap right over it.
    pub fn longest_move_nearby(&self, platform: Vector) -> Real {
        let margin = self.mover_margin();
        let mut longest: Real = 0.0;
        self.each_collider_in(
            &self.column(self.feet, self.radius + margin, 0.0, self.height + margin).aabb(),
            |_, it| {
                if let Some(body) = self.view.parent_of(it).filter(|body| body.is_kinematic()) {
                    longest = longest.max(coming_move(self.view, body, self.feet).0.distance(platform * self.dt));
                }
            },
        );
        longest.min(margin)
    }

    /// Calls `visit` with each of those colliders.
    #[inline]
    pub fn each_collider_in(&self, region: &Aabb, mut visit: impl FnMut(ColliderHandle, &'a Collider)) {
        self.all_colliders_in(region, |handle, collider| {
            visit(handle, collider);
            true
        });
    }
}
