//! Moves, flights, orbits and waits, one after another.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::guide::{Guide, GuideStatus, MotionTick, Setpoint};
use super::playback::{Playback, motion_methods};
use super::step::{Action, Step};
use crate::stored::stored;
use crate::{Error, check};

/// Steps that take no time must not hang a sequence that repeats for ever.
const MOST_STEPS_PER_TICK: usize = 256;

/// How often a [`Sequence`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Repeat {
    /// This many times in all.
    Times(u32),
    /// Until it is dropped.
    Forever,
}

/// Runs [`Step`]s on one body, one after another. A step that ends part-way through a tick hands the rest of it to
/// the next, so a long sequence does not run late.
///
/// A wait goes on wherever the game teleports the body. Any other step brings it back.
///
/// ```
/// use footwork::{CircleMove, Controller, Repeat, Sequence, Step, Target};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let guard = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X * 3.0));
/// let sweep = CircleMove::by(guard, Target::Point(Vector::ZERO), 2.0, 1.5)?;
/// let mut patrol = Sequence::new(guard, [sweep.into(), Step::wait(0.5)])?
///     .with_ping_pong(true)
///     .with_repeat(Repeat::Forever);
/// patrol.update(&mut world)?;
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    playback: Playback,
    programme: Programme,
}

stored!(Sequence, format 2 {
    #[serde(rename = "pilot")]
    playback: Playback,
    programme: Programme,
});
motion_methods!(Sequence, programme);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Programme {
    /// Each as its last forward run left it, which is what running it backwards needs.
    actions: Vec<Action>,
    repeat: Repeat,
    ping_pong: bool,
    rounds: u32,
    index: usize,
    backwards: bool,
    running: Option<Action>,
}

impl Sequence {
    /// A sequence that runs `steps` once, each from its beginning.
    ///
    /// # Errors
    /// If there are no steps, a step was made for another body, or a time is negative or not finite.
    pub fn new(body: RigidBodyHandle, steps: impl IntoIterator<Item = Step>) -> Result<Self, Error> {
        let action_of = |(index, step): (usize, Step)| {
            let value = format_args!("a list whose step {index} is for another body");
            check::require(step.body.is_none_or(|own| own == body), "steps", value, format_args!("all for {body:?}"))?;
            step.action.validate().map(|()| step.action)
        };
        let actions: Vec<_> = steps.into_iter().enumerate().map(action_of).collect::<Result<_, _>>()?;
        check::require(!actions.is_empty(), "steps", "empty", "at least one step")?;
        let programme = Programme {
            actions,
            repeat: Repeat::Times(1),
            ping_pong: false,
            rounds: 0,
            index: 0,
            backwards: false,
            running: None,
        };
        Ok(Self { playback: Playback::new(body), programme })
    }

    /// Sets how often it runs. With ping-pong, there and back is once.
    #[must_use]
    pub fn with_repeat(mut self, repeat: Repeat) -> Self {
        self.programme.repeat = repeat;
        self
    }

    /// Makes each run undo its steps again, last first. Paths, arcs and orbits go back the other way, and a flight
    /// returns to where it set out from.
    #[must_use]
    pub fn with_ping_pong(mut self, ping_pong: bool) -> Self {
        self.programme.ping_pong = ping_pong;
        self
    }

    /// Begins again with the first step, from wherever the body then is. It also ends a pause.
    pub fn restart(&mut self) {
        self.playback = Playback::new(self.playback.body);
        let Programme { actions, rounds, index, backwards, running, .. } = &mut self.programme;
        for action in actions {
            if let Action::Flight(flight) = action {
                flight.origin = None;
            }
        }
        (*rounds, *index, *backwards, *running) = (0, 0, false, None);
    }

    /// The index of the step that is running.
    pub fn current_step(&self) -> u32 {
        self.programme.index as u32
    }

    fn validate(&self) -> Result<(), Error> {
        let Programme { actions, running, index, .. } = &self.programme;
        actions.iter().chain(running).try_for_each(Action::validate)?;
        self.playback.validate(*index < actions.len() && actions.iter().chain(running).all(Action::is_sane))
    }
}

impl Programme {
    fn is_over(&self) -> bool {
        matches!(self.repeat, Repeat::Times(times) if self.rounds >= times)
    }

    fn is_waiting(&self) -> bool {
        !self.is_over() && matches!(self.running.as_ref().unwrap_or(&self.actions[self.index]), Action::Wait { .. })
    }

    /// The action that it ended with, if it has run and is over.
    fn final_action(&self) -> Option<Action> {
        (self.is_over() && self.rounds > 0).then_some(())?;
        if self.ping_pong { self.actions[0].prepared(true).ok() } else { self.actions.last().cloned() }
    }

    fn move_on(&mut self) {
        if let Some(finished) = self.running.take().filter(|_| !self.backwards) {
            self.actions[self.index] = finished;
        }
        let is_last = self.index + 1 == self.actions.len();
        match self.backwards {
            false if !is_last => self.index += 1,
            false if self.ping_pong => self.backwards = true,
            true if self.index > 0 => self.index -= 1,
            _ => (self.rounds, self.index, self.backwards) = (self.rounds.saturating_add(1), 0, false),
        }
    }
}

impl Guide for Programme {
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error> {
        if tick.is_fresh
            && let Some(Action::Path(path)) = self.final_action()
        {
            return Ok(path.lead_to_end(setpoint));
        }
        if tick.teleport == Vector::ZERO || !self.is_waiting() {
            return self.run_steps(tick, setpoint, seconds, None);
        }
        setpoint.jump_by(tick.teleport);
        let settled = MotionTick { teleport: Vector::ZERO, ..tick.along_with(tick.teleport) };
        self.run_steps(&settled, setpoint, seconds, Some(tick.teleport))
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.actions.iter_mut().chain(&mut self.running).for_each(|action| action.shift_origin(offset));
    }
}

impl Programme {
    /// `jump` is a teleport that the setpoint has followed, which no step may overwrite.
    fn run_steps(
        &mut self,
        tick: &MotionTick,
        setpoint: &mut Setpoint,
        seconds: Real,
        jump: Option<Vector>,
    ) -> Result<GuideStatus, Error> {
        let mut left = seconds;
        for _ in 0..MOST_STEPS_PER_TICK {
            if self.is_over() {
                return Ok(GuideStatus::Finished { spare: left });
            }
            let action = match &mut self.running {
                Some(action) => action,
                None if left <= 0.0 => break,
                None => {
                    setpoint.step_started = Some(self.index as u32);
                    self.running.insert(self.actions[self.index].prepared(self.backwards)?)
                }
            };
            let status = action.advance(tick, setpoint, left)?;
            setpoint.jump = jump.unwrap_or(setpoint.jump);
            let GuideStatus::Finished { spare } = status else { break };
            setpoint.is_mid_tick |= spare < left;
            left = spare;
            self.move_on();
        }
        Ok(GuideStatus::Going)
    }
}
