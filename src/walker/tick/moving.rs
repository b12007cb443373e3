//! The third stage of a tick: choosing a mover, and taking in where it leaves the feet.

use rapier3d::prelude::*;

use super::Tick;
use crate::math::capped;
use crate::walker::collide::{
    Drive, Fall, OnGround, Travel, horizontal_share, move_airborne, move_freely, move_on_ground, move_on_open_ground,
};
use crate::walker::config::tolerances::BRACING_SPEED;
use crate::walker::parts::Parts;
use crate::walker::state::{ExactMove, GravityFactors, HeldBy, HitList};

impl Tick<'_> {
    /// Its velocity, for a mover.
    #[inline]
    pub(super) fn drive(&self) -> Drive {
        let memory = &self.parts.memory;
        let dash = &self.stance.config.dash;
        Drive {
            own: memory.motor.own(),
            vertical: memory.motor.vertical(),
            drift: memory.motor.drift(),
            platform: memory.motor.platform(),
            speed_limit: if memory.dash.is_active() {
                dash.distance / dash.duration
            } else if self.is_driven {
                Real::MAX
            } else {
                self.handling().own_speed_limit()
            },
            is_momentum: memory.motor.is_coasting() || memory.stun.is_active() || self.surface.traction().is_some(),
            is_exact: false,
            yaw: self.yaw,
        }
    }

    #[inline]
    fn drive_for(&self, exact: Option<ExactMove>) -> Drive {
        let drive = self.drive();
        if exact.is_some() {
            Drive { speed_limit: Real::MAX, is_momentum: false, is_exact: true, ..drive }
        } else {
            drive
        }
    }

    /// The share of its own velocity that the ground leaves for level travel.
    pub(super) fn horizontal_share(&self, drive: &Drive) -> Real {
        self.foothold.as_ref().map_or(1.0, |ground| horizontal_share(&self.stance, ground, drive))
    }

    #[inline]
    pub(super) fn walk_or_fall(
        &mut self,
        exact: Option<ExactMove>,
        mut push: Vector,
        fall_limit: Option<Real>,
        has_frame: bool,
        hits: &mut HitList,
    ) -> Travel {
        let mut drive = self.drive_for(exact);
        if self.parts.memory.support.is_unknown() {
            return Travel::new(
                drive.own + self.stance.up * drive.vertical,
                *self.parts.memory.support.held_by(),
                &drive,
            );
        }
        if let Some(ground) = &self.foothold {
            if let Some(travel) = move_on_open_ground(&self.stance, ground, &drive, self.cache) {
                return travel;
            }
            match move_on_ground(&self.stance, ground, drive, self.cache, hits) {
                OnGround::Stays(travel) => return travel,
                OnGround::Leaves { own, rise, is_slipping } => self.walk_off(Drive { own, ..drive }, rise, is_slipping),
            }
            drive = self.drive_for(exact);
            push = Vector::ZERO;
        }
        let memory = &mut self.parts.memory;
        if memory.dash.is_active() {
            drive.vertical = 0.0;
        }
        memory.jump.note_vertical_speed(drive.vertical);
        // A limit is on its fall through the world, unless an ability has given it a frame.
        let frame_rise = if has_frame { 0.0 } else { drive.platform.dot(self.stance.up) };
        let config = self.stance.config;
        let factors =
            if self.has_ordered_gravity { GravityFactors::PLAIN } else { memory.jump.gravity_factors(config) };
        let is_tethered = factors.falling > factors.rising && self.stance.view.is_tethered(self.stance.handle);
        let fall = Fall {
            held_by: *memory.support.held_by(),
            push,
            is_suspended: exact.is_some_and(|exact| exact.vertical.is_some()) || memory.dash.is_active(),
            gravity_factors: if is_tethered { factors.for_swing() } else { factors },
            tuck_speed: if config.air.tucks_feet {
                memory.posture.tuck_feet(config, memory.jump.is_rising(), self.stance.dt)
            } else {
                0.0
            },
            fastest: fall_limit.map(|limit| limit + frame_rise),
        };
        self.watch_for_new_ground(drive.own + drive.platform + self.stance.up * drive.vertical);
        let mut travel = move_airborne(&self.stance, &fall, &drive, self.cache, hits);
        if let Some(speed) = self.parts.memory.support.note_fall(-drive.vertical, &travel.held_by) {
            travel.impact_speed = Some(speed);
        }
        travel
    }

    #[inline(never)]
    pub(super) fn move_freely(&mut self, velocity: Vector, exact: Option<ExactMove>, hits: &mut HitList) -> Travel {
        let drive = self.drive_for(exact);
        let velocity =
            if exact.is_some() { drive.own + self.stance.up * drive.vertical } else { self.within_speed_cap(velocity) };
        self.watch_for_new_ground(velocity + drive.platform);
        move_freely(&self.stance, velocity, &drive, self.cache, hits)
    }

    /// Takes in what holds it after the move, and what room that has left it.
    #[inline]
    pub(super) fn take_footing(&mut self, travel: &Travel) {
        let (stance, scale) = (&self.stance, self.lasting_speed_scale());
        let Parts { memory, hits, reshaping, .. } = self.parts;
        let is_in_air = matches!(travel.held_by, HeldBy::Nothing { .. });
        memory.pace.end_tick(scale, is_in_air);
        if !is_in_air {
            memory.posture.end_flight();
        }
        memory.support.end_tick(travel.held_by, travel.impact_speed.is_some(), !hits.as_slice().is_empty(), stance.dt);
        // A capsule that gives way to a press cannot be squeezed out of it, or pushed through the floor.
        if let Some(headroom) = travel.headroom {
            memory.posture.squash_to(memory.posture.size(stance.config).squashed_to(headroom));
            reshaping.note_new_size();
        }
    }

    /// The velocity that takes a firm walker back. Its ground's point stays at that place, in case it is held off.
    #[cold]
    pub(super) fn take_place_again(&mut self) -> Vector {
        let (stance, support) = (&self.stance, &mut self.parts.memory.support);
        let climb = support.walkable().map_or(0.0, |ground| stance.gradient(ground.normal).dot(self.way_back));
        let way = self.way_back + stance.up * climb;
        support.shift_origin(way);
        capped(way * stance.inv_dt, BRACING_SPEED * stance.outside_unit())
    }
}
