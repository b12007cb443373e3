//! Finding the ground when there is no memory to go by.

use rapier3d::prelude::*;

use crate::walker::motor::Motor;
use crate::walker::parts::Walker;
use crate::walker::sense::{Footing, Scope, Search, Surroundings, board, contacts, motion_of};
use crate::walker::support::{Ground, Support};
use crate::walker::tick::Tick;
use crate::{Error, View};

/// A body slower than this, in units a second, is at rest. It is more than is left over from cancelling gravity.
const AT_REST: Real = 0.3;

impl Walker {
    /// For a walker that has just been spawned, attached, teleported or released.
    #[cold]
    pub(super) fn find_support(&mut self, view: &View<'_>, body: &RigidBody) {
        if !view.colliders.contains(self.collider()) {
            return;
        }
        let tick = &self.tick(view, body);
        let (footing, has_seen_all) = self.look_underfoot(tick, 0.0);
        self.support = match footing {
            Some(footing) => {
                let platform = motion_of(tick, tick.mover(footing.body), body.linvel()).velocity;
                // A body at rest was put there, and starts out with its ground.
                let speed = body.linvel().length();
                let is_aboard = speed > AT_REST * tick.unit || body.linvel().distance(platform) < speed;
                self.motor = Motor::starting(platform, if is_aboard { platform } else { Vector::ZERO });
                standing_on(tick, &footing)
            }
            // The ground may be too new to have been seen: wait one step for it.
            None if !has_seen_all && self.support == Support::Unknown => Support::Awaited,
            None => Support::AIR,
        };
        // What it was doing in the air before it came into our hands is not for a released stick to brake.
        let found_moving = tick.flatten(self.motor.push_on(body).into());
        if footing.is_none() && contacts::is_felt(found_moving.length_squared(), tick.unit) {
            self.motor.set_coasting(true);
        }
    }

    /// Makes sure that the body can walk, that the remembered ground is still there, and that the two are together.
    #[inline]
    pub(super) fn confirm_ground(&mut self, tick: &Tick) -> Result<(), Error> {
        let (_, own) = self.build.find_in(tick.view)?;
        let unfit = |reason| Error::UnfitBody { body: tick.handle, reason };
        if own.contact_skin() > tick.step + tick.tolerance() {
            return Err(unfit(
                "its collider's `contact_skin` is more than `ground.step_height`, so its feet cannot reach the ground",
            ));
        }
        let reach = 2.0 * tick.knee + tick.config.ground.snap_distance.unwrap_or(0.0);
        if let Support::Ground(old) = self.support
            && (old.point.distance_squared(tick.feet) > reach * reach || !tick.view.colliders.contains(old.collider))
        {
            self.replace_ground(tick, &old);
        }
        Ok(())
    }

    #[cold]
    fn replace_ground(&mut self, tick: &Tick, old: &Ground) {
        let (footing, has_seen_all) = self.look_underfoot(tick, 0.0);
        self.support = match footing {
            Some(footing) => {
                if tick.body_of(old.collider) != footing.body {
                    board(tick, &footing, &mut self.motor);
                }
                standing_on(tick, &footing)
            }
            None if !has_seen_all => Support::Awaited,
            None => Support::AIR,
        };
    }

    /// Stands it on any ground within a step, at no more than `speed`.
    #[cold]
    pub(super) fn set_down(&mut self, tick: &Tick, speed: Real) {
        if let (Some(footing), _) = self.look_underfoot(tick, tick.step) {
            board(tick, &footing, &mut self.motor);
            self.motor.set_vertical(0.0);
            self.support = standing_on(tick, &footing);
        }
        self.motor.limit_own(speed);
    }

    /// Looks as far as `depth` below the feet.
    /// Also returns whether the newest colliders were among those that it looked at.
    fn look_underfoot(&mut self, tick: &Tick, depth: Real) -> (Option<Footing>, bool) {
        self.cache.distrust_index();
        let search = Search::placing(tick, depth);
        let mut near = Surroundings::new(tick, Scope { unindexed: true, ..Scope::default() });
        near.gather(&search.region(tick));
        (near.find_footing(&search).footing, near.is_complete())
    }
}

fn standing_on(tick: &Tick, footing: &Footing) -> Support {
    let point = tick.feet + tick.up * footing.height;
    Support::Ground(Ground { collider: footing.collider, point, normal: footing.normal, walkable: true })
}
