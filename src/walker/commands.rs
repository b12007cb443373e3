//! How the game tells a walker what to do.

use rapier3d::prelude::{Real, Vector};

use super::parts::Walker;
use super::state::{Setter, Steering, Stun};
use crate::check::{as_direction, is_sane};
use crate::{Stick, Target};

/// Intent. These cannot fail: `update` reports a bad value. Bad steering acts as a released stick, and any other
/// bad value is ignored.
impl Walker {
    /// Turns towards `direction` and travels along its own facing, so that turns are curves.
    ///
    /// The length of the level part of `direction` is the throttle, up to 1. Zero lets go.
    #[inline]
    pub fn walk(&mut self, direction: impl Into<Vector>) {
        self.parts.memory.intent.steer(Steering::walk(direction.into()));
    }

    /// Travels along `direction`, whose length is the throttle, while it turns to face along `aim`.
    pub fn strafe(&mut self, direction: impl Into<Vector>, aim: impl Into<Vector>) {
        self.parts.memory.intent.steer(Steering::strafe(direction.into(), aim.into()));
    }

    /// Like [`strafe`](Self::strafe), but it faces along `aim` after one tick, and no platform or ability turns it.
    ///
    /// [`Eye`](crate::Eye) says where to put the camera.
    pub fn first_person(&mut self, direction: impl Into<Vector>, aim: impl Into<Vector>) {
        self.parts.memory.intent.steer(Steering::first_person(direction.into(), aim.into()));
    }

    /// Turns by the stick's x, at up to [`TurnConfig::tank_rate`](crate::TurnConfig::tank_rate), and drives forwards
    /// or backwards by its y.
    pub fn tank(&mut self, stick: Stick) {
        self.parts.memory.intent.steer(Steering::tank(stick));
    }

    /// Faces `target` and keeps its range as the target moves. The stick's x circles it, and y closes in.
    ///
    /// A point that moves by more than half the walker's height from one call to the next is a new target, at a new
    /// range. Any other way of steering ends the lock. If the target is removed, `update` errs and the walker stands.
    pub fn lock_on(&mut self, target: Target, stick: Stick) {
        self.parts.memory.intent.steer(self.parts.memory.intent.steering().locked_on(
            target,
            stick,
            0.5 * self.config().body.height,
        ));
    }

    pub(crate) fn steer(&mut self, steering: Steering) {
        self.parts.memory.intent.steer(steering);
    }

    /// Says whether the jump button is down. A press is remembered until the next update, however brief it was.
    #[inline]
    pub fn set_jump(&mut self, held: bool) {
        self.parts.memory.jump.set_button(held);
    }

    /// Says whether to crouch. The walker stands again only where there is room.
    pub fn set_crouch(&mut self, held: bool) {
        self.parts.memory.posture.set_button(held);
    }

    /// Dashes at the next update, the way it is being steered or else straight ahead.
    ///
    /// It is ignored during a dash's cooldown, while stunned, and once the air dashes are spent.
    pub fn dash(&mut self) {
        self.parts.memory.dash.press();
    }

    /// Drops through the [one-way](crate::Surface::with_one_way) platform that it stands on, at the next update.
    ///
    /// It takes the place of a jump that is pressed with it. On other ground, in the air and while stunned it is ignored.
    pub fn drop_through(&mut self) {
        self.parts.memory.drop_through.press();
    }

    /// Forgets any jump, dash or drop that no update has seen. Call it while the game is paused, or a press that was meant
    /// for a menu acts when play goes on.
    pub fn forget_presses(&mut self) {
        self.parts.memory.jump.forget_new_press();
        self.parts.memory.dash.take_press();
        self.parts.memory.drop_through.take_press();
    }

    /// Throws the walker at `velocity`, in m/s relative to its ground, and ignores its steering, jumps and dashes
    /// for `seconds`. To leave it in control, [`launch`](Self::launch) it or apply an impulse to its body.
    pub fn knock_back(&mut self, velocity: impl Into<Vector>, seconds: Real) {
        let velocity = velocity.into();
        if self.parts.memory.intent.accept(Setter::KnockBack, Stun::accepts(velocity, seconds)) {
            self.parts.memory.stun.strike(velocity, seconds);
        }
    }

    /// Throws the walker at `velocity`, in m/s relative to its ground, as a jump pad would.
    ///
    /// Until it lands, steering bends its flight but a released stick does not brake it. With no upward part it stays
    /// on the ground, and brakes as it would from a shove.
    pub fn launch(&mut self, velocity: impl Into<Vector>) {
        self.parts.memory.intent.launch(velocity.into());
    }

    /// Moves it by exactly `displacement` in the coming tick, relative to its ground: root motion. Calls add up.
    ///
    /// For that tick its steering only turns it, and it is left only such speed as the stick asks for. A knock-back or
    /// a launch overrides it. It follows slopes and stairs and stops at walls. An upward part lifts it off the ground,
    /// and holds it against gravity for as long as the calls go on.
    pub fn move_by(&mut self, displacement: impl Into<Vector>) {
        let displacement = displacement.into();
        if self.parts.memory.intent.accept(Setter::MoveBy, is_sane(displacement)) {
            self.parts.memory.root_motion.add(displacement);
        }
    }

    /// Multiplies its speed, from 0 to 1000: 1.6 for a sprint, say. Its gaits still go by the speed in its settings.
    pub fn set_speed_scale(&mut self, factor: Real) {
        self.parts.memory.intent.set_speed_scale(factor);
    }

    /// Sets how fast time passes for this walker alone, from 0 to 10: 0.25 for slow motion, say, or 0 for a hit-stop.
    ///
    /// It takes the same path in more or less time, and its ground still carries it. Its abilities, its timers and its
    /// reports go by its own time, but [`velocity`](Self::velocity) by the world's.
    pub fn set_time_scale(&mut self, factor: Real) {
        self.parts.memory.intent.set_time_scale(factor);
    }

    /// Sets which way is up. On a small planet, call it each tick along with [`set_gravity`](Self::set_gravity).
    pub fn set_up(&mut self, up: impl Into<Vector>) {
        let up = as_direction(up.into());
        self.parts.memory.intent.accept(Setter::Up, up.is_some());
        if let Some(up) = up.filter(|up| self.parts.memory.intent.note_game_up(*up)) {
            self.tip_to(up);
        }
    }

    /// Gives this walker a gravity of its own, in m/s². With `None` it feels the world's, times its gravity scale.
    pub fn set_gravity(&mut self, gravity: Option<Vector>) {
        if self.parts.memory.intent.set_gravity(gravity) {
            self.cache.sleep.forget();
        }
    }
}
