//! The walker's weight on dynamic ground, which its capsule never touches.
//!
//! Rapier keeps one sum of forces for each body, which the game may reset and other walkers add to. So before it
//! changes its own share, a walker must know whether that is still in the sum. A [`Tally`] proves it where it can be
//! read. Elsewhere the walker guesses from how the sums have changed.

use rapier3d::prelude::*;

use super::sense::Stance;
use crate::math::flatten;
use crate::packed::packed;
use crate::world::joints::MOST_MASS_RATIO;
use crate::world::plan::Impulse;
use crate::world::tally::Tally;
use crate::{Load, Plan};

/// Walkers weigh up to twelve millionths more than they should, by their handles. Otherwise another's leaving would
/// look just like this one's weight being wiped.
const MARK: Real = 1.0e-6;
const MARKS: u32 = 12;
/// The share of a sum of forces that adding to it can get wrong.
const SUM_ROUNDING: Real = 2.0 * Real::EPSILON;
/// With this share of its weight still there, that has not been wiped.
const NEARLY_ALL: Real = 0.9;
/// With this many times its weight there, another walker has come aboard.
const ONE_MORE: Real = 1.5;
/// Weights that differ by less than this share are those of like walkers.
const SAME_WEIGHT: Real = 1.0e-3;
/// A change of less than this share of its weight is not another rider's coming or going.
const LEAST_RIDER: Real = 0.2;
/// Ground that sinks slower than this, in units a second, is only settling, and bears the whole weight.
const LEAST_SINKING: Real = 0.2;
/// Torques that differ by less than this share of the walker's own are the same, give or take others' small steps.
const SAME_TORQUE: Real = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Weight {
    /// What it last put on the body underfoot.
    load: Option<Load>,
    /// The rest of that body's force, along the load, and the rest of its torque, when the walker last looked.
    other_force: Real,
    other_torque: Vector,
    habit: Habit,
    force_tally: Tally,
    torque_tally: Tally,
}

// The game's forces on a ship can be any size.
packed!(struct Weight { load, other_force, other_torque, habit, force_tally, torque_tally } up to (Real::MAX));

/// What the game has lately done with the forces on the body underfoot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Habit {
    #[default]
    Keeps,
    /// It reset them once, or the walker has only just arrived.
    MayReset,
    Resets,
}

packed!(enum Habit { 0 => Keeps, 1 => MayReset, 2 => Resets });

impl Weight {
    /// Adds to `plan` a `share` of the walker's weight at a point on a body, and takes it off wherever it was before.
    #[inline]
    pub fn rest_on(
        &mut self,
        stance: &Stance,
        place: Option<(RigidBodyHandle, Vector)>,
        share: impl FnOnce() -> Real,
        plan: &mut Plan,
    ) {
        let new = place.and_then(|(body, point)| load_at(stance, body, point, share));
        match new {
            Some(new) => self.change_to(stance, new, plan),
            None if self.load.is_some() => self.lift(stance.view.bodies, plan),
            None => {}
        }
    }

    /// Adds to `plan` taking the weight off.
    pub fn lift(&mut self, bodies: &RigidBodySet, plan: &mut Plan) {
        let left = self.load.map(|load| self.losses(&load, bodies).taken_from(load));
        *self = Self::default();
        plan.set_load(left, None);
    }

    fn change_to(&mut self, stance: &Stance, mut new: Load, plan: &mut Plan) {
        let lost = self.load.map(|load| self.losses(&load, stance.view.bodies)).unwrap_or_default();
        if lost.is_in_doubt && !stance.view.is_replay() {
            // Taking off a load that has been wiped does no lasting harm, as the next reset wipes that too.
            plan.add_impulse(Impulse::new(new.body, new.force * stance.dt, Vector::ZERO));
            plan.add_impulse(Impulse::turning(new.body, new.torque * stance.dt));
            return self.lift(stance.view.bodies, plan);
        }
        let left = self.load.map(|load| lost.taken_from(load));
        let left_here = left.filter(|left| left.body == new.body);
        let (own_force, own_torque) = left_here.map_or_else(Default::default, |left| (left.force, left.torque));
        let ground = &stance.view.bodies[new.body];
        let (force, torque) = (ground.user_force(), ground.user_torque());
        self.other_force = (force - own_force).dot(new.force.normalize_or_zero());
        self.other_torque = torque - own_torque;
        self.habit = match self.habit {
            // Between two steps of a replay, the game has had no chance to reset anything.
            known if stance.view.is_replay() && left_here.is_some() => known,
            _ if own_force != Vector::ZERO => Habit::Keeps,
            Habit::MayReset | Habit::Resets if left_here.is_some() => Habit::Resets,
            _ => Habit::MayReset,
        };

        // Weight has no force across gravity, and no torque about it.
        let across = new.force.to_array().map(|part| part == 0.0);
        let along = [0, 1, 2].map(|axis| across[(axis + 1) % 3] && across[(axis + 2) % 3]);
        let is_arrival = left_here.is_none();
        let force_mark = self.force_tally.mark(force, across, lost.force, is_arrival);
        let torque_mark = self.torque_tally.mark(torque, along, lost.torque, is_arrival);

        // A wrong guess at a torque's reset would last, or build up. An impulse needs none, but would rock a light body.
        if self.habit != Habit::Keeps && !self.torque_tally.is_kept() && ground.mass() >= stance.body.mass() {
            plan.add_impulse(Impulse::turning(new.body, std::mem::take(&mut new.torque) * stance.dt));
        }

        // Changing a force wakes the body, so small changes are let go.
        let is_unmarked = force_mark == Vector::ZERO && torque_mark == Vector::ZERO;
        if is_unmarked && left == self.load && left.is_some_and(|left| left.is_near(&new, stance.skin())) {
            return;
        }
        self.load = Some(new);
        plan.set_load(left, Some(Load { force: new.force + force_mark, torque: new.torque + torque_mark, ..new }));
    }

    fn losses(&self, load: &Load, bodies: &RigidBodySet) -> Losses {
        // Rapier hides the forces on a frozen body, and lets nobody reset them.
        let Some(ground) = bodies.get(load.body).filter(|body| body.is_dynamic()) else { return Losses::default() };
        let (direction, weight) = load.force.normalize_and_length();
        let share = ground.user_force().dot(direction) - self.other_force;
        // Weight has no torque about gravity, so that part is the game's.
        let torque_share = flatten(ground.user_torque() - self.other_torque, direction);
        let (from_without, from_with) = (torque_share.length(), torque_share.distance(load.torque));
        let same = SAME_TORQUE * load.torque.length();

        let torque = self.torque_tally.was_wiped(ground.user_torque(), from_without < from_with);
        let force = self.force_tally.was_wiped(ground.user_force(), (share - weight).abs() > SAME_WEIGHT * weight);
        let is_restless = force.is_none() && (SAME_WEIGHT..LEAST_RIDER).contains(&(share / weight - 1.0).abs());
        let force = force.unwrap_or_else(|| {
            let lost_torque = load.torque != Vector::ZERO && from_with > same && torque.unwrap_or(from_without < same);
            self.seems_to_have_lost_force(share, weight, lost_torque, from_with <= same)
        });
        let torque = torque.or_else(|| self.torque_tally.was_wiped(ground.user_torque(), force));
        Losses {
            force,
            torque: torque.unwrap_or(force && from_without < from_with),
            is_in_doubt: is_restless && !force,
        }
    }

    /// A guess, from the `share` of the ground's force that was not there before the walker added its `weight`.
    fn seems_to_have_lost_force(&self, share: Real, weight: Real, lost_torque: bool, kept_torque: bool) -> bool {
        let rounding = SUM_ROUNDING * (self.other_force.abs() + weight);
        match self.habit {
            // A host that keeps resetting may add any force of its own.
            // If it has stopped, only riders' weights are there.
            Habit::Resets => {
                (share - weight).abs() > 2.0 * rounding
                    && (lost_torque || !kept_torque || !is_of_riders(share / weight))
            }
            // The torque of one that came aboard with it may just cancel its own.
            _ if lost_torque
                && (share - weight).abs() > 2.0 * rounding
                && (self.habit == Habit::Keeps || share < ONE_MORE * weight) =>
            {
                true
            }
            _ if share > NEARLY_ALL * weight => false,
            Habit::Keeps => share.abs() <= rounding && kept_torque,
            Habit::MayReset => share < 0.5 * weight,
        }
    }
}

/// Which parts of a load the game has reset.
#[derive(Clone, Copy, Default)]
struct Losses {
    force: bool,
    torque: bool,
    /// Whether the force seems to be there, and yet the sum is changing as if the game made it anew in each tick.
    is_in_doubt: bool,
}

impl Losses {
    fn taken_from(self, load: Load) -> Load {
        let unless = |is_lost: bool, part: Vector| if is_lost { Vector::ZERO } else { part };
        Load { force: unless(self.force, load.force), torque: unless(self.torque, load.torque), ..load }
    }
}

/// Whether a force of so many times a walker's weight is that of several like it.
fn is_of_riders(weights: Real) -> bool {
    weights > ONE_MORE && (weights - weights.round()).abs() < SAME_WEIGHT
}

/// The share of an idle walker's weight that bears on ground which sinks at `sinking`, while the feet rise over it at
/// `slipping`. Its weight can do no more work than its own descent pays for, or a roller would run away under it.
#[inline]
pub(super) fn share_borne(sinking: Real, slipping: Real, unit: Real) -> Real {
    if sinking > LEAST_SINKING * unit { (1.0 - slipping / sinking).clamp(0.0, 1.0) } else { 1.0 }
}

#[inline]
fn load_at(stance: &Stance, handle: RigidBodyHandle, point: Vector, share: impl FnOnce() -> Real) -> Option<Load> {
    let ground = stance.view.bodies.get(handle).filter(|body| stance.can_move(body))?;
    let share = Some(share()).filter(|share| *share > 0.0)?;
    let (index, _) = stance.handle.into_raw_parts();
    let mass = stance.body.mass().min(MOST_MASS_RATIO * ground.mass()) * (1.0 + MARK * (index % MARKS + 1) as Real);
    Some(Load::new(handle, stance.gravity * (mass * share), point - ground.center_of_mass()))
}
