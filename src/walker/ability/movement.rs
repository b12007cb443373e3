//! What an ability may ask for.

use rapier3d::prelude::*;

use super::senses::Senses;
use crate::Error;
use crate::check::{as_direction, is_sane};
use crate::math::capped;
use crate::walker::config::tolerances::NOISE_SPEED;
use crate::walker::state::{
    Frame, JumpOrder, Orders, SPEED_SCALES, Steering, WalkerEvent, WalkerState, is_speed_scale,
};
use crate::world::grip::Grip;
use crate::world::plan::Impulse;

/// The game's buttons.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::walker) struct Buttons {
    pub is_jump_held: bool,
    pub is_jump_wanted: bool,
    pub is_crouch_held: bool,
}

/// What the walker is asked to do in one tick: at first by the game, and then by each [`Ability`](crate::Ability).
///
/// Nothing in it but a load outlasts the tick, and a later ability's steering replaces an earlier one's.
/// A bad value is ignored, and `update` errs with the name of the method.
#[derive(Debug)]
pub struct Movement<'a> {
    senses: &'a Senses<'a>,
    game_steering: &'a Steering,
    buttons: Buttons,
    orders: Orders,
    events: &'a mut Vec<WalkerEvent>,
    impulses: Vec<Impulse>,
    grip: Option<Grip>,
    /// Whether an ability has asked for the very flight that the walker is in.
    keeps_flight: bool,
    may_climb: bool,
    forgoes_parkour: bool,
    fault: Option<Error>,
}

/// What a walker's abilities have asked for, and the first fault that they had.
pub(in crate::walker) struct Requests {
    pub orders: Orders,
    pub impulses: Vec<Impulse>,
    pub grip: Option<Grip>,
    pub fault: Option<Error>,
}

impl Requests {
    pub const NONE: Self = Self { orders: Orders::NONE, impulses: Vec::new(), grip: None, fault: None };
}

/// What is being asked of the walker so far.
impl Movement<'_> {
    /// The way that it is being steered, in the world and no longer than 1. It keeps any upward part.
    #[inline]
    pub fn direction(&self) -> Vector {
        match *self.steering() {
            Steering::Released | Steering::Refused(_) => Vector::ZERO,
            Steering::Walk(direction)
            | Steering::Strafe { direction, .. }
            | Steering::FirstPerson { direction, .. } => capped(direction, 1.0),
            Steering::Tank(stick) => self.senses.facing() * stick.y(),
            Steering::LockOn { stick, .. } => stick.direction(self.senses.facing(), self.senses.up()),
        }
    }

    /// The game's [speed scale](crate::Walker::set_speed_scale), times any that earlier abilities have asked for.
    #[inline]
    pub fn speed_scale(&self) -> Real {
        self.senses.walker().speed_scale() * self.orders.speed_scale
    }

    /// Whether the jump button is down.
    #[inline]
    pub fn is_jump_held(&self) -> bool {
        self.buttons.is_jump_held
    }

    /// Whether it is asked to crouch.
    #[inline]
    pub fn is_crouch_held(&self) -> bool {
        self.orders.crouch.unwrap_or(self.buttons.is_crouch_held)
    }

    /// Whether it may climb what it is steered into, such as a ladder or a bank. See [`keep_off_ladders`](Self::keep_off_ladders).
    #[inline]
    pub fn may_climb(&self) -> bool {
        self.may_climb
    }

    /// Whether it may vault, run along a wall, or take to a face or a line. See [`forgo_parkour`](Self::forgo_parkour).
    #[inline]
    pub fn allows_parkour(&self) -> bool {
        !self.forgoes_parkour
    }

    /// Whether jump has just been pressed, or within the jump's buffer time, and nothing has used the press.
    #[inline]
    pub fn wants_jump(&self) -> bool {
        self.orders.jump.map_or(self.buttons.is_jump_wanted, |order| order == JumpOrder::Full)
    }
}

/// Changes to an ordinary tick.
impl Movement<'_> {
    /// Steers it as [`Walker::walk`](crate::Walker::walk) would, in place of the game's steering. In first person the
    /// facing stays the game's.
    #[inline]
    pub fn steer(&mut self, direction: impl Into<Vector>) {
        let direction = direction.into();
        if self.accept(direction.is_finite(), "steer", "finite") {
            self.orders.steering = Some(self.in_first_person(direction).unwrap_or(Steering::walk(direction)));
        }
    }

    /// Turns it towards `aim`, while it goes on along the present [`direction`](Self::direction). In first person it
    /// does nothing.
    pub fn face(&mut self, aim: impl Into<Vector>) {
        let aim = aim.into();
        if self.accept(aim.is_finite(), "face", "finite") {
            let direction = self.direction();
            self.orders.steering = Some(self.in_first_person(direction).unwrap_or(Steering::strafe(direction, aim)));
        }
    }

    /// Multiplies its speed, on top of any other scale.
    pub fn scale_speed(&mut self, factor: Real) {
        if self.accept(is_speed_scale(factor), "scale_speed", SPEED_SCALES) {
            self.orders.speed_scale *= factor;
        }
    }

    /// Says whether to crouch, in place of the game's button. It still stands only where there is room.
    pub fn set_crouch(&mut self, held: bool) {
        self.orders.crouch = Some(held);
    }

    /// Tells the abilities after this one that it means to walk up to or past any ladder or bank, and not to climb that.
    pub fn keep_off_ladders(&mut self) {
        self.may_climb = false;
    }

    /// Tells the abilities after this one not to begin a vault, a wall run, a free climb or a ride on a line.
    #[inline]
    pub fn forgo_parkour(&mut self) {
        self.forgoes_parkour = true;
    }

    /// Jumps to its full height, if it [can](crate::Walker::can_jump).
    pub fn jump(&mut self) {
        self.orders.jump = Some(JumpOrder::Full);
    }

    /// Uses up a press of jump, so that the walker does not jump. Returns whether there was one.
    pub fn take_jump(&mut self) -> bool {
        let is_wanted = self.wants_jump();
        if is_wanted {
            self.orders.jump = Some(JumpOrder::Taken);
        }
        is_wanted
    }

    /// Throws it as [`Walker::launch`](crate::Walker::launch) would, relative to its ground, and claims the tick.
    pub fn launch(&mut self, velocity: impl Into<Vector>) {
        let velocity = velocity.into();
        if self.accept(is_sane(velocity), "launch", "finite") {
            self.keeps_flight = self.senses.walker().parts.memory.support.is_in_air()
                && velocity.distance(self.senses.relative_velocity()) < NOISE_SPEED * self.senses.scale();
            self.orders.launch = (!self.keeps_flight).then_some(velocity);
            self.orders.free_velocity = None;
        }
    }

    /// Gives it `velocity`, in m/s relative to its ground, in place of what steering and braking would do in this tick.
    ///
    /// It still stands, falls, collides, lands and jumps, and steering still turns it. On the ground the speed is along
    /// the surface, and an upward part beyond the slope's lifts it off. In the air it keeps that speed afterwards, as
    /// after a launch. A dash comes first.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) {
        let velocity = velocity.into();
        if self.accept(is_sane(velocity), "set_velocity", "finite") {
            self.orders.velocity = Some(velocity);
        }
    }

    /// Like [`set_velocity`](Self::set_velocity), but adds `acceleration`, in m/s², to the velocity that it has.
    ///
    /// Calls add up. On the ground only the part along the surface counts, unless the rest outweighs gravity.
    pub fn accelerate(&mut self, acceleration: impl Into<Vector>) {
        let total = self.orders.acceleration.unwrap_or_default() + acceleration.into();
        if self.accept(is_sane(total), "accelerate", "finite") {
            self.orders.acceleration = Some(total);
        }
    }

    /// Makes it feel `gravity` in this tick, in m/s². The factors in its settings do not multiply that.
    pub fn set_gravity(&mut self, gravity: impl Into<Vector>) {
        let gravity = gravity.into();
        if self.accept(is_sane(gravity), "set_gravity", "finite") {
            self.orders.gravity = Some(gravity);
        }
    }

    /// Makes `up` its way up in this tick. It goes back to the game's in the first tick that no ability asks.
    pub fn set_up(&mut self, up: impl Into<Vector>) {
        let up = as_direction(up.into());
        if self.accept(up.is_some(), "set_up", "finite and not zero") {
            self.orders.up = up;
        }
    }

    /// Gives another `body` an `impulse`, in N·s, at a `point` in the world. A replay leaves it out.
    pub fn push(&mut self, body: RigidBodyHandle, impulse: impl Into<Vector>, point: impl Into<Vector>) {
        let (impulse, point) = (impulse.into(), point.into());
        let pushed = self.senses.view().bodies.get(body);
        if self.accept(
            pushed.is_some() && is_sane(impulse) && is_sane(point),
            "push",
            "finite, and for a body in the world",
        ) {
            self.impulses.extend(pushed.map(|pushed| Impulse::new(body, impulse, point - pushed.center_of_mass())));
        }
    }

    /// Fixes `body` to the walker by a joint, in place of any earlier load, and moves it by `shift`, in metres.
    ///
    /// It stays there until [`drop_load`](Self::drop_load). A replay leaves both out.
    pub fn carry(&mut self, body: RigidBodyHandle, shift: impl Into<Vector>) {
        let shift = shift.into();
        if self.accept(self.senses.can_carry(body) && is_sane(shift), "carry", "finite, and for a loose body") {
            self.grip = Some(Grip::Hold { load: body, shift });
        }
    }

    /// Lets go of what it [carries](Self::carry), which keeps its velocity.
    pub fn drop_load(&mut self) {
        self.grip = self.senses.carried().map(|_| Grip::Release);
    }

    /// Keeps it from falling through the world faster than `speed`, in m/s.
    pub fn limit_fall(&mut self, speed: Real) {
        if self.accept(speed >= 0.0 && speed.is_finite(), "limit_fall", "finite and not negative") {
            self.orders.fall_limit = Some(self.orders.fall_limit.map_or(speed, |earlier| earlier.min(speed)));
        }
    }
}

/// Taking over.
impl Movement<'_> {
    /// Moves it through the world at `velocity`, in m/s, with no gravity, and claims the tick. Steering only turns it.
    ///
    /// It slides along walls, floors and ceilings, and is not grounded. When no ability asks for this any more, it
    /// flies on as if it had been launched, with its air jumps and dashes back.
    pub fn move_freely(&mut self, velocity: impl Into<Vector>) {
        let velocity = velocity.into();
        if self.accept(is_sane(velocity), "move_freely", "finite") {
            self.orders.free_velocity = Some(velocity);
            self.orders.launch = None;
        }
    }

    /// Ends a free move with no landing: it stands on any ground within a step, no faster than the stick asks.
    pub fn set_down(&mut self) {
        let top_speed = self.senses.walker().config().stride.speed * self.speed_scale();
        self.orders.set_down = Some(top_speed * self.direction().length());
    }

    /// Makes the velocities that are asked for off the ground relative to `body`, or with `None` to the world.
    ///
    /// If it moves freely, it turns with the body too.
    pub fn hold_to(&mut self, body: impl Into<Option<RigidBodyHandle>>) {
        let body = body.into();
        let is_another = |body| body != self.senses.walker().build.body() && self.senses.view().bodies.contains(body);
        if self.accept(body.is_none_or(is_another), "hold_to", "another body in the world") {
            self.orders.frame = Some(body.map_or(Frame::World, Frame::Body));
        }
    }

    /// Makes `state` the walker's state for this tick, unless it is stunned or dashing,
    /// and cancels the abilities after this one.
    #[inline]
    pub fn claim(&mut self, state: WalkerState) {
        self.orders.state = Some(state);
    }

    /// Whether an ability has claimed the tick. Only one that holds others has any need to ask.
    #[inline]
    pub fn is_claimed(&self) -> bool {
        self.orders.state.is_some()
            || self.orders.launch.is_some()
            || self.orders.free_velocity.is_some()
            || self.keeps_flight
    }

    /// Adds to the walker's [`events`](crate::Walker::events). There is room for any number.
    pub fn announce(&mut self, event: WalkerEvent) {
        self.events.push(event);
    }

    /// Makes `update` return `error`, once it has carried out the tick. Only the first error is kept.
    #[cold]
    pub fn fail(&mut self, error: Error) {
        self.fault.get_or_insert(error);
    }
}

impl<'a> Movement<'a> {
    #[inline]
    pub(in crate::walker) fn new(
        senses: &'a Senses<'a>,
        game_steering: &'a Steering,
        buttons: Buttons,
        events: &'a mut Vec<WalkerEvent>,
    ) -> Self {
        Self {
            senses,
            game_steering,
            buttons,
            orders: Orders::NONE,
            events,
            impulses: Vec::new(),
            grip: None,
            keeps_flight: false,
            may_climb: true,
            forgoes_parkour: false,
            fault: None,
        }
    }

    #[inline]
    pub(in crate::walker) fn finish(self) -> Requests {
        Requests { orders: self.orders, impulses: self.impulses, grip: self.grip, fault: self.fault }
    }

    #[inline]
    fn steering(&self) -> &Steering {
        self.orders.steering.as_ref().unwrap_or(self.game_steering)
    }

    #[inline]
    fn in_first_person(&self, direction: Vector) -> Option<Steering> {
        let Steering::FirstPerson { aim, .. } = *self.game_steering else { return None };
        Some(Steering::first_person(direction, aim))
    }

    #[inline]
    fn accept(&mut self, is_good: bool, setter: &'static str, allowed: &'static str) -> bool {
        if !is_good {
            self.fail(Error::InvalidIntent { setter, allowed });
        }
        is_good
    }
}
