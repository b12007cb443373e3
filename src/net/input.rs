//! One tick's intent, as a value that can be kept and sent.

use rapier3d::prelude::Vector;

use super::player::Predictable;
use crate::packed::packed;
use crate::walker::Steering;
use crate::{AsPhysics, Error, Stick, Target, Walker};

/// What a player asks of a walker in one tick. It holds no handles, so it means the same in any world.
///
/// ```
/// use footwork::WalkerInput;
///
/// let input = WalkerInput::default().with_walk([0.0, 0.0, -1.0]).with_jump(true);
/// assert_ne!(input, WalkerInput::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WalkerInput {
    steering: Steering,
    jump: bool,
    crouch: bool,
    dash: bool,
    drop_through: bool,
}

packed!(struct WalkerInput { steering, jump, crouch, dash, drop_through since 7 or false }
    if |input| !matches!(input.steering, Steering::LockOn { target, range, .. } if target.body().is_some() || range != 0.0));

/// Each way of steering replaces the last. A value that is not finite acts as it does in the walker's own setter.
impl WalkerInput {
    /// See [`Walker::walk`].
    #[must_use]
    pub fn with_walk(self, direction: impl Into<Vector>) -> Self {
        Self { steering: Steering::walk(direction.into()), ..self }
    }

    /// See [`Walker::strafe`].
    #[must_use]
    pub fn with_strafe(self, direction: impl Into<Vector>, aim: impl Into<Vector>) -> Self {
        Self { steering: Steering::strafe(direction.into(), aim.into()), ..self }
    }

    /// See [`Walker::first_person`].
    #[must_use]
    pub fn with_first_person(self, direction: impl Into<Vector>, aim: impl Into<Vector>) -> Self {
        Self { steering: Steering::first_person(direction.into(), aim.into()), ..self }
    }

    /// See [`Walker::tank`].
    #[must_use]
    pub fn with_tank(self, stick: Stick) -> Self {
        Self { steering: Steering::tank(stick), ..self }
    }

    /// See [`Walker::lock_on`]. The target is a `point`, as a body's handle means nothing elsewhere.
    #[must_use]
    pub fn with_lock_on(self, point: impl Into<Vector>, stick: Stick) -> Self {
        Self { steering: Steering::Released.locked_on(Target::Point(point.into()), stick, 0.0), ..self }
    }

    /// See [`Walker::set_jump`].
    #[must_use]
    pub fn with_jump(self, held: bool) -> Self {
        Self { jump: held, ..self }
    }

    /// See [`Walker::set_crouch`].
    #[must_use]
    pub fn with_crouch(self, held: bool) -> Self {
        Self { crouch: held, ..self }
    }

    /// See [`Walker::dash`]. It is a press, so give it for one tick.
    #[must_use]
    pub fn with_dash(self, pressed: bool) -> Self {
        Self { dash: pressed, ..self }
    }

    /// See [`Walker::drop_through`]. It too is a press.
    #[must_use]
    pub fn with_drop_through(self, pressed: bool) -> Self {
        Self { drop_through: pressed, ..self }
    }

    /// With a released stick in place of steering that was not finite.
    pub(super) fn made_sound(self) -> Self {
        let is_refused = matches!(self.steering, Steering::Refused(_));
        Self { steering: if is_refused { Steering::Released } else { self.steering }, ..self }
    }
}

impl Walker {
    /// Sets its steering and its buttons at once.
    pub fn set_input(&mut self, input: WalkerInput) {
        match input.steering {
            Steering::LockOn { target, stick, .. } => self.lock_on(target, stick),
            other => self.steer(other),
        }
        self.set_buttons(input);
    }

    /// Sets only its buttons, for an input of the game's own that steers it otherwise, as by a lock on a body.
    pub fn set_buttons(&mut self, input: WalkerInput) {
        let WalkerInput { steering: _, jump, crouch, dash, drop_through } = input;
        self.set_jump(jump);
        self.set_crouch(crouch);
        if dash {
            self.dash();
        }
        if drop_through {
            self.drop_through();
        }
    }
}

/// An input that a server can stand in for. [`WalkerInput`] is one.
///
/// A game with more to say, such as a sprint, a throw or the way up on a planet, puts a `WalkerInput` in a type of its
/// own, and implements this and [`GiveInput`] for that. Anything else that it tells a predicted character is not replayed.
pub trait PlayerInput: Clone + Default {
    /// What the player is taken to do in a later tick whose input has not come: the same, less anything that acts once.
    #[must_use]
    fn repeated(&self) -> Self {
        self.clone()
    }

    /// Takes in the presses of an earlier input, which came too late to be played.
    #[must_use]
    fn with_presses_of(self, missed: &Self) -> Self {
        let _ = missed;
        self
    }

    /// Makes an input that has come from the network safe to give.
    #[must_use]
    fn checked(self) -> Self {
        self
    }
}

/// An input that can be given to a `Player`, both in a tick and again in each replay of that.
pub trait GiveInput<Player> {
    /// Tells `player` what to do in the coming tick. In a replay, the bodies near it are as they were then.
    ///
    /// # Errors
    /// The game's own.
    fn give_to(&self, player: &mut Player, physics: &mut dyn AsPhysics) -> Result<(), Error>;
}

impl PlayerInput for WalkerInput {
    fn repeated(&self) -> Self {
        self.with_dash(false).with_drop_through(false)
    }

    fn with_presses_of(self, missed: &Self) -> Self {
        Self {
            jump: self.jump || missed.jump,
            dash: self.dash || missed.dash,
            drop_through: self.drop_through || missed.drop_through,
            ..self
        }
    }

    fn checked(self) -> Self {
        self.made_sound()
    }
}

impl<Player: Predictable> GiveInput<Player> for WalkerInput {
    fn give_to(&self, player: &mut Player, _: &mut dyn AsPhysics) -> Result<(), Error> {
        player.walker_mut().set_input(*self);
        Ok(())
    }
}
