//! The first stage of a tick: what the world has done to the walker, and what carries it.

use rapier3d::prelude::*;

use super::Tick;
use crate::math::{capped, drawn_along, is_zero, speed_along_slope};
use crate::walker::config::Size;
use crate::walker::config::tolerances::SETTLING_SPEED;
use crate::walker::sense::{
    Foothold, Footing, GroundQuery, Stance, Underfoot, can_grow_to, footing_on_arrival, is_in_mesh, lift_for_loads,
    motion_of, pushes, velocity_on_boarding, wind,
};
use crate::walker::state::{Frame, Ground, HeldBy, Motor, PlatformMotion, RootMotion, Touching};

/// How hard a wind pushes a walker that does not steer against it, in m/s² for each m/s of its speed.
const WIND_PULL: Real = 3.0;

/// Finding the ground.
impl Tick<'_> {
    /// For a walker that has just been spawned, attached, teleported or released.
    #[cold]
    pub(super) fn find_support(&mut self) {
        self.cache.open.distrust_index();
        let footing = self.look_underfoot(*self.parts.memory.support.held_by() == HeldBy::Unknown);
        let stance = &self.stance;
        let motor = &mut self.parts.memory.motor;
        let linvel = stance.body.linvel();
        if let Some(footing) = footing {
            let platform = motion_of(stance, stance.mover(footing.body), linvel).velocity;
            // A body at rest was put there, and starts out with its ground.
            let is_aboard =
                linvel.length() > SETTLING_SPEED * stance.unit || linvel.distance(platform) < linvel.length();
            *motor = Motor::starting(platform, if is_aboard { platform } else { Vector::ZERO });
        } else if pushes::is_felt(stance, stance.flatten(motor.push_on(stance.body))) {
            // What it was doing in the air before it came into our hands is not for a released stick to brake.
            motor.set_coasting(true);
        }
    }

    /// Makes sure that the remembered ground is still there, and that the walker is still with it.
    #[inline]
    pub(super) fn confirm_ground(&mut self) {
        let Some(ground) = self.parts.memory.support.walkable() else { return };
        let stance = &mut self.stance;
        let reach = 2.0 * stance.knee + stance.config.ground.snap_distance.unwrap_or(0.0);
        match Foothold::new(stance, ground).filter(|_| ground.point.distance_squared(stance.feet) <= reach * reach) {
            Some(foothold) => {
                stance.sees_edits |= foothold.underfoot.is_edited;
                self.foothold = Some(foothold);
            }
            None => self.replace_ground(ground.collider),
        }
    }

    #[cold]
    fn replace_ground(&mut self, old: ColliderHandle) {
        match self.look_underfoot(true) {
            Some(footing) if footing.body != self.stance.body_of(old) => self.board(&footing),
            None if self.parts.memory.support.is_unknown() => self.parts.memory.support.begin_grace(),
            _ => {}
        }
    }

    /// Stands it on any ground within a step, at no more than `speed`, unless it stands already.
    #[cold]
    pub(super) fn set_down(&mut self, speed: Real) {
        if self.parts.memory.support.is_on_foot() {
            return;
        }
        self.stance.sees_edits = true;
        if let Some(footing) = footing_on_arrival(&self.stance, &GroundQuery::placing(&self.stance, self.stance.step)) {
            self.stand_on(&footing);
            self.board(&footing);
            self.parts.memory.motor.set_vertical(0.0);
        }
        let motor = &mut self.parts.memory.motor;
        motor.set_own(capped(motor.own(), speed));
    }

    /// Stands it on what is at its feet. Otherwise it falls, unless it `may_wait` for rapier to index
    /// edits that could not be looked at.
    fn look_underfoot(&mut self, may_wait: bool) -> Option<Footing> {
        self.stance.sees_edits = true;
        let footing = footing_on_arrival(&self.stance, &GroundQuery::placing(&self.stance, 0.0));
        match &footing {
            Some(footing) => self.stand_on(footing),
            None if may_wait && !self.stance.view.edits().are_known() => self.parts.memory.support.set(HeldBy::Awaited),
            None => self.parts.memory.support.set(HeldBy::AIR),
        }
        footing
    }

    fn stand_on(&mut self, footing: &Footing) {
        let point = self.stance.feet + self.stance.up * footing.height;
        let ground = Ground { collider: footing.collider, point, normal: footing.normal, walkable: true };
        self.parts.memory.support.set(HeldBy::Ground(ground));
        self.foothold = Foothold::new(&self.stance, &ground);
    }

    fn board(&mut self, footing: &Footing) {
        let motor = &mut self.parts.memory.motor;
        motor.board(velocity_on_boarding(&self.stance, footing, motor.platform()), self.stance.up);
    }

    /// The solver does not stop the feet. So one that comes down at `velocity` must see even what has just been edited.
    #[inline]
    pub(super) fn watch_for_new_ground(&mut self, velocity: Vector) {
        let stance = &mut self.stance;
        let shift = (velocity + stance.gravity * stance.dt) * stance.dt;
        stance.sees_edits |= shift.dot(stance.up) < -stance.tolerance() && stance.has_edit_along(shift);
    }
}

/// Taking in what moves it.
impl Tick<'_> {
    /// Returns what the solver and the game did to the body's velocity, and how fast it really went over its ground.
    #[inline]
    pub(super) fn absorb_push(&mut self) -> (Vector, Real) {
        let stance = &self.stance;
        let memory = &mut self.parts.memory;
        let push = pushes::push(stance, &memory.motor);
        self.is_pushed = pushes::is_felt(stance, push);
        let own = memory.motor.own();
        let real = memory.motor.absorb(push, stance.up, stance.unit);
        if stance.config.push.is_firm
            && let Some(resisted) = pushes::from_walkers(stance, push, own)
        {
            memory.motor.set_own(own + stance.flatten(push - resisted));
            let place = memory.support.walkable().map_or(stance.feet, |ground| ground.point);
            self.way_back = stance.flatten(place - stance.feet);
        }
        let climb = self.foothold.as_ref().map_or(0.0, |ground| ground.gradient.dot(real));
        let ground_speed = speed_along_slope(real.length_squared(), climb);

        let lift = push.dot(stance.up);
        let is_launch = pushes::is_launch(stance, lift);
        if self.foothold.is_none() {
            let is_clear_below =
                matches!(memory.support.held_by(), HeldBy::Nothing { touching: Touching::Nothing, .. });
            if !(is_clear_below && pushes::is_from_seam(stance, memory.motor.vertical(), lift)) {
                memory.motor.set_vertical(pushes::rise_after(stance, memory.motor.vertical(), lift));
            }
            if is_launch {
                memory.jump.interrupt();
            }
            // A swing is momentum, which a released stick must not brake.
            if pushes::is_felt(stance, push) && stance.view.is_tethered(stance.handle) {
                memory.motor.set_coasting(true);
            }
            return (push, ground_speed);
        }
        let force = stance.body.user_force();
        let forced = if is_zero(force) {
            0.0
        } else {
            (force * stance.body.mass_properties().effective_inv_mass).dot(stance.up)
        };
        let rise = memory.motor.planned().dot(stance.up) + lift;
        if forced > stance.pull() {
            self.throw_up(0.0);
        } else if is_launch && rise > SETTLING_SPEED * stance.unit {
            let is_tugged = stance.view.is_tethered(stance.handle);
            self.throw_up(rise);
            if is_tugged {
                self.parts.memory.support.begin_grace();
            }
        }
        (push, ground_speed)
    }

    /// Goes along with its ground, the `frame` that an ability has given it, or the wind. Returns the angle that this
    /// will turn it by.
    #[inline]
    pub(super) fn go_with_platform(&mut self, frame: Option<Frame>) -> Real {
        if self.parts.memory.support.is_on_foot() {
            self.parts.memory.motor.set_coasting(false);
        }
        if let Some(Foothold { underfoot, .. }) = self.foothold {
            if self.stance.view.has_surfaces() {
                self.surface = self.or_default(self.stance.view.surface_of(underfoot.handle, underfoot.collider));
            }
            let is_still = underfoot.mover.is_none() && is_zero(self.surface.velocity());
            return if is_still && self.parts.memory.motor.is_uncarried() { 0.0 } else { self.ride(underfoot) };
        }
        if let Some(frame) = frame {
            self.hold_to(frame);
        }
        self.feel_wind();
        0.0
    }

    /// Lets an ability move it freely in `frame`. Returns the angle that this will turn it by.
    pub(super) fn hand_over_to_ability(&mut self, frame: Frame) -> Real {
        self.end_dash();
        self.throw_up(0.0);
        let memory = &mut self.parts.memory;
        memory.support.set(HeldBy::Ability);
        memory.jump.refund_air_jumps();
        memory.dash.refund_air_dashes();
        self.hold_to(frame)
    }

    fn hold_to(&mut self, frame: Frame) -> Real {
        let body = if let Frame::Body(body) = frame { Some(body) } else { None };
        let motor = &mut self.parts.memory.motor;
        let motion = motor.hold_to(motion_of(&self.stance, self.stance.mover(body), motor.platform()), self.stance.up);
        self.note_carrier(body, motion)
    }

    fn ride(&mut self, ground: Underfoot<'_>) -> Real {
        let stance = &self.stance;
        let motor = &mut self.parts.memory.motor;
        let has_grip = self.surface.traction().is_none();
        let motion = motor.ride(motion_of(stance, ground.mover, motor.platform()), has_grip, stance.up);
        motor.set_belt(stance.flatten(self.surface.velocity()));
        self.note_carrier(ground.collider.parent().filter(|_| has_grip), motion)
    }

    /// Returns the angle that `motion` turns the walker by.
    #[inline]
    fn note_carrier(&mut self, body: Option<RigidBodyHandle>, motion: PlatformMotion) -> Real {
        if motion.reaction.is_some() {
            self.carrier = body.map(|body| (body, motion));
        }
        motion.yaw
    }

    #[inline]
    fn feel_wind(&mut self) {
        let wind = if self.cache.is_clear_of_sensors() { None } else { self.or_default(wind(&self.stance)) };
        let stance = &self.stance;
        let motor = &mut self.parts.memory.motor;
        motor.set_wind(wind, stance.up);
        let Some(wind) = wind else { return };

        // Steering takes care of the level part, unless the walker is coasting.
        let blown =
            |velocity: Vector, wind: Vector| drawn_along(velocity, wind, Some(WIND_PULL * wind.length() * stance.dt));
        let lift = motor.platform().dot(stance.up);
        let rise = blown(stance.up * (motor.vertical() + lift), wind.project_onto_normalized(stance.up));
        motor.set_vertical(rise.dot(stance.up) - lift);
        if motor.is_coasting() {
            let wind = stance.flatten(wind);
            motor.set_own(blown(motor.own() + wind, wind) - wind);
        }
    }

    /// Answers `knock_back` and `launch`, or else an ability's launch.
    #[inline]
    pub(super) fn take_throws(&mut self, launch: Option<Vector>) {
        if let Some(velocity) = self.parts.memory.stun.pass_time(self.stance.dt) {
            self.throw(velocity, false);
        }
        if let Some(velocity) = self.parts.memory.intent.take_launch().or(launch) {
            let velocity = self.within_speed_cap(velocity);
            self.throw(velocity, true);
        }
    }

    #[cold]
    fn throw(&mut self, velocity: Vector, coasts: bool) {
        if self.stance.is_flat() {
            return;
        }
        self.end_dash();
        self.parts.memory.root_motion = RootMotion::default();
        let rise = velocity.dot(self.stance.up);
        if rise > 0.0 || self.foothold.is_none() {
            self.throw_up(rise);
        }
        self.parts.memory.motor.set_own(self.stance.flatten(velocity));
        self.parts.memory.motor.set_coasting(coasts);
    }

    /// Begins a drop through the one-way platform that it stands on, or ends one that is over.
    #[cold]
    pub(super) fn drop_through(&mut self) {
        let (stance, memory) = (&self.stance, &mut self.parts.memory);
        let is_wanted = memory.drop_through.take_press() && !memory.stun.is_active() && !stance.is_flat();
        let is_one_way = |ground: &Foothold| stance.view.is_one_way(ground.underfoot.handle, ground.underfoot.collider);
        let platform = self.foothold.filter(|ground| is_wanted && is_one_way(ground));
        let goes_on = stance.is_dropping && memory.support.is_in_air() && stance.has_one_way_at_shins();
        self.stance.is_dropping = platform.is_some() || goes_on;
        memory.drop_through.set_active(self.stance.is_dropping);
        if let Some(platform) = platform {
            // Down with the jump button is how most games ask for a drop.
            memory.jump.discard_press();
            let downhill = platform.gradient.dot(self.parts.memory.motor.own()).min(0.0);
            self.throw_up(downhill * self.horizontal_share(&self.drive()));
        }
    }

    /// The solver can part two walkers that are in one place only upwards, until one of them steps aside.
    #[inline]
    pub(super) fn leave_shared_place(&mut self) {
        let stance = &self.stance;
        let memory = &mut self.parts.memory;
        let is_settled = self.foothold.as_ref().is_some_and(|ground| ground.height.abs() <= stance.skin());
        if !is_settled
            && !self.cache.open.is_alone_in_air()
            && let Some(step_aside) = pushes::way_out_of_walker(stance)
        {
            memory.motor.set_own(step_aside);
        }
    }

    /// Stands as high as what it carries needs, to clear the ground under that.
    #[cold]
    pub(super) fn take_up_loads(&mut self) {
        let lift = lift_for_loads(&self.stance, self.foothold.as_ref().map(|ground| ground.height));
        self.stance = self.stance.with_load_lift(lift);
        self.foothold = self.foothold.map(|ground| Foothold { height: ground.height + lift.extra, ..ground });
    }

    /// Crouches, stands or takes a new size, as far as there is room.
    #[inline]
    pub(super) fn fit_body(&mut self, crouch: Option<bool>) {
        let stance = &self.stance;
        let posture = &mut self.parts.memory.posture;
        let ground = self.foothold.as_ref().map(|ground| ground.underfoot.handle);
        // Feet that are below their ground will come up, and the head with them.
        let fits = |size: Size| {
            let depth = self.foothold.as_ref().map_or(0.0, |ground| ground.height.max(0.0));
            // Until they have, a capsule that reached lower would be in that ground.
            if size.step < stance.step && size.step + stance.rounding() < depth {
                return false;
            }
            let standing = Stance { feet: stance.feet + stance.up * depth, ..*stance };
            can_grow_to(&standing, size) && !(stance.is_flat() && is_in_mesh(&standing, ground))
        };
        if !posture.is_settled(crouch) && posture.settle(crouch, stance.config, fits) {
            self.stance = stance.with_size(posture.size(stance.config));
            self.parts.reshaping.note_new_size();
            self.cache.open.expire();
        }
    }
}
