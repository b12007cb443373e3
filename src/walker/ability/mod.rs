//! How anything, ours or a game's, changes the way that a walker moves.

mod movement;
mod nearest;
mod neighbours;
mod probes;
mod senses;
mod skills;

pub use movement::Movement;
pub(super) use movement::{Buttons, Requests};
pub use neighbours::{Movable, Neighbour};
pub use probes::{SensedPoint, SensedVolume};
pub use senses::Senses;
pub use skills::Skills;

use rapier3d::prelude::Vector;

use super::state::CancelReason;
use crate::{StateReader, StateWriter, Target, Walker};

/// A way of moving that a [`Character`](crate::Character) adds to its walker.
///
/// Each tick it reads its [`Senses`] and tells a [`Movement`] what it wants for that tick alone. It owns its own
/// settings, input and timers.
///
/// Tuples and `Vec`s of abilities are abilities, as are `Option`, `Box`, `&mut` and `()`. They act in order, so put the
/// most important first: once one has [claimed](Movement::claim) the tick, those after it are cancelled instead.
///
/// ```
/// use footwork::{Ability, Movement, Senses, WalkerState};
///
/// /// Falls slowly while jump is held.
/// struct Parachute;
///
/// impl Ability for Parachute {
///     fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
///         let is_falling = !senses.walker().is_grounded() && senses.velocity().dot(senses.up()) < 0.0;
///         if is_falling && movement.is_jump_held() {
///             movement.limit_fall(2.0);
///             movement.claim(WalkerState::Custom);
///         }
///     }
/// }
/// ```
pub trait Ability: Send {
    /// Says what the walker should do in this tick, if anything.
    ///
    /// It is not called in a tick that takes no time, while the walker is stunned, or as the game launches it.
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>);

    /// Takes the place of [`act`](Self::act) during a stun, for what goes on regardless, such as floating.
    ///
    /// The stick and the buttons read as released.
    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let _ = (senses, movement);
    }

    /// Stops whatever it was doing. It is called whether or not that was anything, and in each tick that `why` holds.
    fn cancel(&mut self, why: CancelReason) {
        let _ = why;
    }

    /// Adds `offset`, which is finite, to any points in the world that it holds.
    /// See [`Controller::shift_origin`](crate::Controller::shift_origin).
    fn shift_origin(&mut self, offset: Vector) {
        let _ = offset;
    }

    /// Puts what it remembers, but not its settings, into a [snapshot](crate::Character::snapshot). It may leave out
    /// what no longer counts for `walker`.
    ///
    /// One that has timers or holds must implement this and [`restore_state`](Self::restore_state) to be predicted. Otherwise
    /// a replay runs them on from where they are now.
    fn save_state(&self, walker: &Walker, state: &mut StateWriter<'_>) {
        let _ = (walker, state);
    }

    /// Takes that back in the same order. It returns `None` if a value is missing or makes no sense.
    fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
        let _ = state;
        Some(())
    }

    /// What it lets the character do, which a navigator may then plan on. One that wraps others should pass theirs on.
    #[inline]
    fn skills(&self) -> Skills {
        Skills::default()
    }

    /// Whether it is a [`Navigator`](crate::Navigator) or wraps one, so that a host knows to bake a mesh for it.
    fn navigates(&self) -> bool {
        false
    }

    /// Changes where it is bound, if it goes anywhere, or stops it for `None`. One that wraps others should pass this on.
    ///
    /// It lets a host steer abilities whose types it does not know, and may be called in every tick.
    fn retarget(&mut self, target: Option<Target>) {
        let _ = target;
    }
}

#[inline]
fn act_in_turn(ability: &mut impl Ability, senses: &Senses<'_>, movement: &mut Movement<'_>) {
    if movement.is_claimed() { ability.cancel(CancelReason::Outranked) } else { ability.act(senses, movement) }
}

fn act_stunned_in_turn(ability: &mut impl Ability, senses: &Senses<'_>, movement: &mut Movement<'_>) {
    if !movement.is_claimed() {
        ability.act_stunned(senses, movement);
    }
}

impl Ability for () {
    #[inline]
    fn act(&mut self, _: &Senses<'_>, _: &mut Movement<'_>) {}
}

macro_rules! ability_for_pointer {
    ($pointer:ty) => {
        impl<A: Ability + ?Sized> Ability for $pointer {
            #[inline]
            fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                (**self).act(senses, movement);
            }

            fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                (**self).act_stunned(senses, movement);
            }

            fn cancel(&mut self, why: CancelReason) {
                (**self).cancel(why);
            }

            fn shift_origin(&mut self, offset: Vector) {
                (**self).shift_origin(offset);
            }

            fn save_state(&self, walker: &Walker, state: &mut StateWriter<'_>) {
                (**self).save_state(walker, state);
            }

            fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
                (**self).restore_state(state)
            }

            #[inline]
            fn skills(&self) -> Skills {
                (**self).skills()
            }

            fn navigates(&self) -> bool {
                (**self).navigates()
            }

            fn retarget(&mut self, target: Option<Target>) {
                (**self).retarget(target);
            }
        }
    };
}

ability_for_pointer!(Box<A>);
ability_for_pointer!(&mut A);

macro_rules! ability_for_collection {
    ($collection:ident) => {
        impl<A: Ability> Ability for $collection<A> {
            #[inline]
            fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                self.iter_mut().for_each(|ability| act_in_turn(ability, senses, movement));
            }

            fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                self.iter_mut().for_each(|ability| act_stunned_in_turn(ability, senses, movement));
            }

            fn cancel(&mut self, why: CancelReason) {
                self.iter_mut().for_each(|ability| ability.cancel(why));
            }

            fn shift_origin(&mut self, offset: Vector) {
                self.iter_mut().for_each(|ability| ability.shift_origin(offset));
            }

            fn save_state(&self, walker: &Walker, state: &mut StateWriter<'_>) {
                self.iter().for_each(|ability| ability.save_state(walker, state));
            }

            fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
                self.iter_mut().try_for_each(|ability| ability.restore_state(state))
            }

            #[inline]
            fn skills(&self) -> Skills {
                self.iter().map(Ability::skills).fold(Skills::default(), Skills::and)
            }

            fn navigates(&self) -> bool {
                self.iter().any(Ability::navigates)
            }

            fn retarget(&mut self, target: Option<Target>) {
                self.iter_mut().for_each(|ability| ability.retarget(target));
            }
        }
    };
}

ability_for_collection!(Option);
ability_for_collection!(Vec);

macro_rules! ability_for_tuple {
    ($($name:ident $index:tt),+) => {
        impl<$($name: Ability),+> Ability for ($($name,)+) {
            #[inline]
            fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                $(act_in_turn(&mut self.$index, senses, movement);)+
            }

            fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
                $(act_stunned_in_turn(&mut self.$index, senses, movement);)+
            }

            fn cancel(&mut self, why: CancelReason) {
                $(self.$index.cancel(why);)+
            }

            fn shift_origin(&mut self, offset: Vector) {
                $(self.$index.shift_origin(offset);)+
            }

            fn save_state(&self, walker: &Walker, state: &mut StateWriter<'_>) {
                $(self.$index.save_state(walker, state);)+
            }

            fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
                $(self.$index.restore_state(state)?;)+
                Some(())
            }

            #[inline]
            fn skills(&self) -> Skills {
                Skills::default()$(.and(self.$index.skills()))+
            }

            fn navigates(&self) -> bool {
                $(self.$index.navigates())||+
            }

            fn retarget(&mut self, target: Option<Target>) {
                $(self.$index.retarget(target);)+
            }
        }
    };
}

ability_for_tuple!(A 0);
ability_for_tuple!(A 0, B 1);
ability_for_tuple!(A 0, B 1, C 2);
ability_for_tuple!(A 0, B 1, C 2, D 3);
ability_for_tuple!(A 0, B 1, C 2, D 3, E 4);
ability_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
ability_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
ability_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
