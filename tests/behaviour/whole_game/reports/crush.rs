//! `is_crushed`: a walker that is crushed is not squeezed out faster than it can run.

use super::*;

/// In m/s.
const MARGIN: Real = 0.1;

pub fn check(tick: &Tick<'_>) -> Option<String> {
    let (seen, now, last) = (tick.seen, tick.now, tick.last?);
    let is_helped = seen.is_jostled || seen.asked.throw.is_some() || seen.nearby.water || seen.nearby.wind;
    if !seen.walker.is_crushed() || is_helped || matches!(now.state, WalkerState::Dashing | WalkerState::Flying) {
        return None;
    }
    let pressing = seen.walker.hits().iter().map(|hit| hit.collider).chain(seen.touched(0.0));
    let pushed_at = pressing.map(|other| level(seen.stepped.carrying_velocity(other, seen.from)).length());
    // One that only creeps may still be pushed out from under a rim at a run.
    let is_at_rim = seen.walker.hits().iter().any(|hit| hit.normal.y < -0.5 && level(hit.normal).length() > 0.1);
    let pace = seen.walker.config().stride.speed * seen.walker.speed_scale().max(Real::from(is_at_rim));
    let allowed = (pace + pushed_at.fold(0.0, Real::max)).max(level(last.own_velocity()).length());
    let speed = level(now.own_velocity()).length();
    (speed > allowed + MARGIN).then(|| format!("was squeezed out at {speed:.1} m/s"))
}
