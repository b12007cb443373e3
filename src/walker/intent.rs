//! What the game asks of a walker.

use rapier3d::prelude::{Real, Vector};

use super::Walker;
use crate::check::{as_direction, is_sane};
use crate::{Error, Stick, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Steering {
    #[default]
    Released,
    Walk(Vector),
    Strafe {
        direction: Vector,
        aim: Vector,
    },
    Tank(Stick),
    /// `range` is the distance being held, or zero until it has been measured.
    LockOn {
        target: Target,
        stick: Stick,
        range: Real,
    },
    /// Bad values are not kept, as not every format can store them.
    Refused(Setter),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Setter {
    Walk,
    Strafe,
    Tank,
    LockOn,
    Up,
    Gravity,
    KnockBack,
}

impl Setter {
    #[cold]
    pub fn error(self) -> Error {
        let (setter, allowed) = match self {
            Self::Walk => ("walk", "finite"),
            Self::Strafe => ("strafe", "finite"),
            Self::Tank => ("tank", "finite"),
            Self::LockOn => ("lock_on", "finite"),
            Self::Up => ("set_up", "finite and not zero"),
            Self::Gravity => ("set_gravity", "finite"),
            Self::KnockBack => ("knock_back", "finite, with a time that is not negative"),
        };
        Error::InvalidIntent { setter, allowed }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Intent {
    pub steering: Steering,
    pub gravity: Option<Vector>,
    pub jump_held: bool,
    pub jump_pressed: bool,
    pub crouch_held: bool,
    pub dash_pressed: bool,
    pub knocked_back: bool,
    /// The velocity and the seconds, while `knocked_back`.
    pub knock_back: (Vector, Real),
    pub up_refused: bool,
    pub gravity_refused: bool,
    pub knock_back_refused: bool,
}

impl Intent {
    /// The setter whose value was refused, if any.
    #[inline]
    pub fn refusal(&mut self) -> Option<Setter> {
        match self.steering {
            _ if std::mem::take(&mut self.knock_back_refused) => Some(Setter::KnockBack),
            Steering::Refused(setter) => Some(setter),
            _ if self.up_refused => Some(Setter::Up),
            _ => self.gravity_refused.then_some(Setter::Gravity),
        }
    }

    /// Whether no press is waiting, and nothing is to be reported.
    #[inline]
    pub fn asks_only_to_steer(&self) -> bool {
        let refused = self.up_refused | self.gravity_refused | self.knock_back_refused;
        !(self.jump_pressed | self.dash_pressed | refused | self.knocked_back)
    }

    /// Drops what only made sense where the walker was.
    pub fn forget_place(&mut self) {
        (self.knocked_back, self.knock_back) = Default::default();
        if let Steering::LockOn { range, .. } = &mut self.steering {
            *range = 0.0;
        }
    }

    pub fn is_sane(&self) -> bool {
        let steering = match self.steering {
            Steering::Released | Steering::Refused(_) => true,
            Steering::Walk(direction) => is_sane(direction),
            Steering::Strafe { direction, aim } => is_sane(direction) && is_sane(aim),
            Steering::Tank(stick) => stick.is_finite(),
            Steering::LockOn { stick, range, .. } => stick.is_finite() && range.is_finite(),
        };
        let knock_back = is_sane(self.knock_back.0) && self.knock_back.1.is_finite();
        steering && knock_back && self.gravity.is_none_or(is_sane)
    }
}

/// Intent. These cannot fail: `update` reports a bad value. Bad steering acts as a released stick, and any other
/// bad value is ignored.
impl Walker {
    /// Turns towards `direction` and travels along its own facing, so that turns are curves.
    ///
    /// The length of the level part of `direction` is the throttle, up to 1. Zero lets go.
    #[inline]
    pub fn walk(&mut self, direction: impl Into<Vector>) {
        self.intent.steering = match tamed(direction.into()) {
            Some(Vector::ZERO) => Steering::Released,
            Some(direction) => Steering::Walk(direction),
            None => Steering::Refused(Setter::Walk),
        };
    }

    /// Travels along `direction`, whose length is the throttle, while it turns to face along `aim`.
    pub fn strafe(&mut self, direction: impl Into<Vector>, aim: impl Into<Vector>) {
        self.intent.steering = match (tamed(direction.into()), tamed(aim.into())) {
            (Some(direction), Some(aim)) => Steering::Strafe { direction, aim },
            _ => Steering::Refused(Setter::Strafe),
        };
    }

    /// Turns by the stick's x, at up to [`TurnConfig::tank_rate`](super::TurnConfig::tank_rate), and drives forwards
    /// or backwards by its y.
    pub fn tank(&mut self, stick: Stick) {
        self.intent.steering = if stick.is_finite() { Steering::Tank(stick) } else { Steering::Refused(Setter::Tank) };
    }

    /// Faces `target` and keeps its range as the target moves. The stick's x circles it, and y closes in.
    ///
    /// Any other way of steering ends the lock. If the target is removed, `update` errs and the walker stands.
    pub fn lock_on(&mut self, target: Target, stick: Stick) {
        let range = match (self.intent.steering, target) {
            // A point that is given anew each tick is still the same target.
            (Steering::LockOn { target: old, range, .. }, _) if old.body() == target.body() => range,
            _ => 0.0,
        };
        let is_finite = target.is_finite() && stick.is_finite();
        self.intent.steering =
            if is_finite { Steering::LockOn { target, stick, range } } else { Steering::Refused(Setter::LockOn) };
    }

    /// Says whether the jump button is down. A press is remembered until the next update, however brief it was.
    #[inline]
    pub fn set_jump(&mut self, held: bool) {
        self.intent.jump_pressed |= held && !self.intent.jump_held;
        self.intent.jump_held = held;
    }

    /// Says whether to crouch. The walker stands again only where there is room.
    pub fn set_crouch(&mut self, held: bool) {
        self.intent.crouch_held = held;
    }

    /// Dashes at the next update, the way it is being steered or else straight ahead.
    ///
    /// It is ignored during a dash's cooldown, while stunned, and once the air dashes are spent.
    pub fn dash(&mut self) {
        self.intent.dash_pressed = true;
    }

    /// Throws the walker at `velocity`, in m/s relative to its ground, and ignores its steering, jumps and dashes
    /// for `seconds`. For a shove that leaves it in control, apply an impulse to its body instead.
    pub fn knock_back(&mut self, velocity: impl Into<Vector>, seconds: Real) {
        let velocity = velocity.into();
        if is_sane(velocity) && (0.0..=1.0e6).contains(&seconds) {
            let (earlier, at_least) = self.intent.knock_back;
            (self.intent.knocked_back, self.intent.knock_back) = (true, (earlier + velocity, seconds.max(at_least)));
        } else {
            self.intent.knock_back_refused = true;
        }
    }

    /// Sets which way is up. On a small planet, call it each tick along with [`set_gravity`](Self::set_gravity).
    pub fn set_up(&mut self, up: impl Into<Vector>) {
        let up = as_direction(up.into());
        self.intent.up_refused = up.is_none();
        if let Some(up) = up.filter(|up| *up != self.config.up) {
            self.memory.tip(self.config.up, up);
            self.config.up = up;
        }
    }

    /// Gives this walker a gravity of its own, in m/s². With `None` it feels the world's, times its gravity scale.
    pub fn set_gravity(&mut self, gravity: Option<Vector>) {
        self.intent.gravity_refused = !gravity.is_none_or(is_sane);
        if !self.intent.gravity_refused && self.intent.gravity != gravity {
            self.intent.gravity = gravity;
            self.memory.lookout.stir();
        }
    }
}

/// A finite direction, shortened if its square would overflow.
#[inline]
fn tamed(direction: Vector) -> Option<Vector> {
    if is_sane(direction) {
        return Some(direction);
    }
    direction.is_finite().then(|| direction * (1.0e6 / direction.abs().max_element()))
}
