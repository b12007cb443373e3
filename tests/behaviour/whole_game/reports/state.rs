//! `state`, which may lag so as not to flicker, but not for long.

use super::*;
use crate::audit::stepped::is_on_taut_rope;

/// The longest that a state may be untrue, in seconds: a scramble, and then the time that a state is held for.
const LONGEST_LAG: Real = 0.3;

#[derive(Default)]
pub struct StateCheck {
    untrue: Spell,
    /// How much longer the last blow stuns it, and the last dash lasts.
    stunned_for: Real,
    dashing_for: Real,
}

impl StateCheck {
    pub fn check(&mut self, tick: &Tick<'_>) -> Option<String> {
        self.stunned_for -= tick.dt;
        let has_dashed = tick.seen.walker.events().contains(&WalkerEvent::Dashed);
        self.dashing_for =
            if has_dashed { tick.seen.walker.config().dash.duration } else { self.dashing_for - tick.dt };
        for order in tick.orders {
            if let Order::KnockBack(_, seconds) = order {
                self.stunned_for = self.stunned_for.max(*seconds);
            }
        }
        let is_same = tick.last.is_none_or(|last| last.state == tick.now.state);
        let is_judged = is_same && tick.seen.walker.time_scale() == 1.0;
        let untrue_for = self.untrue.seconds(is_judged && !self.fits(tick), tick.dt);
        (untrue_for > LONGEST_LAG + tick.dt).then(|| format!("is not what its state says: {:?}", tick.now.state))
    }

    fn fits(&self, tick: &Tick<'_>) -> bool {
        let Tick { seen, now, .. } = *tick;
        let (own, full_speed) = (now.own_velocity(), seen.walker.config().stride.speed);
        // Far from the origin, a slower crawl than this is rounded away in each of rapier's substeps.
        let substeps = seen.stepped.world.integration_parameters.num_solver_iterations as Real;
        let unseen = Real::EPSILON * seen.feet.abs().max_element() * substeps / tick.dt;
        let has_pace = |low: Real, high: Real| {
            let is_in_range = own.length() + unseen >= low * full_speed && level(own).length() <= high * full_speed;
            now.is_grounded && (is_in_range || now.is_touched)
        };
        match now.state {
            WalkerState::Idle => has_pace(0.0, 0.05),
            WalkerState::Walking => has_pace(0.001, 0.7),
            WalkerState::Running => has_pace(0.45, Real::INFINITY),
            WalkerState::Landing => now.is_grounded,
            WalkerState::Jumping => !now.is_grounded && own.y > -0.1,
            WalkerState::Falling => {
                let is_swinging = is_on_taut_rope(seen.stepped.world, seen.walker);
                !now.is_grounded && (own.y < 1.1 * tick.scale.max(1.0) || seen.asked.throw.is_some() || is_swinging)
            }
            WalkerState::Sliding => now.ground.is_some_and(|ground| !ground.walkable),
            WalkerState::Stunned => self.stunned_for > 0.0,
            WalkerState::Swimming => seen.nearby.water,
            WalkerState::Dashing => self.dashing_for > 0.0,
            _ => true,
        }
    }
}
