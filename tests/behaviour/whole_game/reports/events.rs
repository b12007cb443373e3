//! `StateChanged`, `Jumped`, `Landed` and `Dashed`.

use super::*;

/// A fall that has lasted this many seconds must end in `Landed`.
const CLEAR_FALL: Real = 0.2;
/// `Landed` may be out by this share of the speed, and by this many m/s.
const IMPACT_SHARE: Real = 0.05;
const IMPACT_MARGIN: Real = 0.2;
/// A downdraught pushes at this many m/s² for each m/s.
const WIND_PUSH: Real = 3.0;

pub struct EventCheck {
    announced: WalkerState,
    since_jump_press: Real,
    /// The longest that its settings have let that press last.
    buffer_time: Real,
    /// A dash that is asked for along with a jump comes a tick after it.
    is_dash_put_off: bool,
    falling: Spell,
    /// Its velocity in the last tick that the solver left alone, and whether anything but a floor has stopped it since.
    free_velocity: Option<Vector>,
}

impl From<WalkerState> for EventCheck {
    fn from(announced: WalkerState) -> Self {
        Self {
            announced,
            since_jump_press: Real::INFINITY,
            buffer_time: 0.0,
            is_dash_put_off: false,
            falling: Spell::default(),
            free_velocity: None,
        }
    }
}

impl EventCheck {
    pub fn resume_from(&mut self, state: WalkerState) {
        self.announced = state;
    }

    pub fn check(&mut self, tick: &Tick<'_>) -> Option<String> {
        let has_dashed = tick.seen.walker.events().contains(&WalkerEvent::Dashed);
        let is_asked = tick.orders.iter().any(|order| matches!(order, Order::Dash));
        let has_jumped =
            tick.seen.walker.events().iter().any(|it| matches!(it, WalkerEvent::Jumped | WalkerEvent::JumpedOff));
        let was_put_off = self.is_dash_put_off;
        self.is_dash_put_off = (is_asked || was_put_off) && (has_jumped || tick.dt == 0.0);
        let unasked_dash = has_dashed && !is_asked && !was_put_off;
        let faults = [self.chain(tick), self.jump(tick), self.landing(tick)];
        faults.into_iter().flatten().next().or_else(|| unasked_dash.then(|| "said `Dashed` unasked".into()))
    }

    fn chain(&mut self, tick: &Tick<'_>) -> Option<String> {
        let mut state = std::mem::replace(&mut self.announced, tick.now.state);
        for event in tick.seen.walker.events() {
            if let WalkerEvent::StateChanged { from, to, .. } = *event {
                if from != state || from == to {
                    return Some(format!("announced a change from the wrong state: {from:?}, not {state:?}"));
                }
                state = to;
            }
        }
        (state != tick.now.state).then(|| format!("changed state unannounced: {state:?} to {:?}", tick.now.state))
    }

    fn jump(&mut self, tick: &Tick<'_>) -> Option<String> {
        let Tick { seen, now, dt, .. } = *tick;
        let is_pressed = seen.asked.is_navigating || tick.orders.iter().any(|order| matches!(order, Order::Jump(true)));
        let WalkerConfig { jump, air, .. } = *seen.walker.config();
        self.since_jump_press = if is_pressed { 0.0 } else { self.since_jump_press + dt };
        self.buffer_time = jump.buffer_time.max(if is_pressed { 0.0 } else { self.buffer_time });
        let rise = now.own_velocity().y;
        let is_hindered = now.has_hits || now.is_touched || now.is_interfered_with || seen.nearby.water;
        if !seen.walker.events().contains(&WalkerEvent::Jumped) {
            return None;
        }
        if self.since_jump_press > self.buffer_time + 2.0 * dt {
            return Some("said `Jumped` unasked".into());
        }
        // It may be let go at once, which makes gravity pull harder in that first tick.
        let least =
            (2.0 * GRAVITY * jump.height).sqrt() - jump.release_gravity_factor * GRAVITY * air.rise_gravity_factor * dt;
        (rise + seen.tuck_speed() < 0.9 * least && !is_hindered)
            .then(|| format!("said `Jumped` and did not: it rose at {rise:.2} m/s"))
    }

    fn landing(&mut self, tick: &Tick<'_>) -> Option<String> {
        let Tick { seen, now, last, dt, .. } = *tick;
        let impact = seen.walker.events().iter().find_map(|event| match event {
            WalkerEvent::Landed { impact_speed, .. } => Some(*impact_speed),
            _ => None,
        });
        let fell_for = self.falling.ticks as Real * dt;
        self.falling
            .count(last.is_some() && now.state == WalkerState::Falling && !now.is_grounded && now.velocity.y < -1.0);
        let is_fall_ended = seen.asked.throw.is_some() || seen.walker.events().contains(&WalkerEvent::Dashed);
        let approach = self.free_velocity.filter(|_| last.is_some() && !is_fall_ended);
        // A fall that the solver stops on the floor itself is still that fall.
        self.free_velocity = match now.is_touched {
            false => Some(now.velocity),
            true => approach.filter(|_| seen.touched(0.0).all(|other| is_level_floor(seen, other))),
        }
        .filter(|_| matches!(now.state, WalkerState::Falling) && seen.asked.throw.is_none());
        let Some(impact) = impact else {
            let is_unannounced = fell_for > CLEAR_FALL && last.is_some() && now.is_grounded;
            return is_unannounced.then(|| "landed unannounced".into());
        };
        if !now.is_grounded || last.is_some_and(|last| last.is_grounded && !now.is_interfered_with) {
            let has_jumped = seen.walker.events().contains(&WalkerEvent::Jumped);
            return (!has_jumped).then(|| "said `Landed` with no change of footing".into());
        }
        // On a slope or an edge, only a part of the fall meets the ground.
        let ground = now
            .ground
            .filter(|ground| is_level_floor(seen, ground.collider) && !seen.stepped.is_dynamic(ground.collider))?;
        let closing = (seen.stepped.carrying_velocity(ground.collider, ground.point) - approach?).y;
        let pull = GRAVITY * seen.walker.config().air.fall_gravity_factor
            + if seen.nearby.wind { WIND_PUSH * seen.nearby.speed } else { 0.0 };
        let is_caught_by_load = seen.reach_of_loads().is_some() && now.is_touched;
        let margin = IMPACT_SHARE * closing.abs() + IMPACT_MARGIN + 2.0 * pull * dt + seen.tuck_speed();
        ((impact - closing.max(0.0)).abs() > margin && !now.has_hits && !seen.nearby.water && !is_caught_by_load)
            .then(|| format!("gave the wrong speed for a landing: {impact:.2} m/s, not {closing:.2}"))
    }
}

/// Whether `collider` has a level top straight under the walker's knee.
fn is_level_floor(seen: &Observed<'_>, collider: ColliderHandle) -> bool {
    let ray = Ray::new(seen.feet + Vector::Y * seen.figure.head, Vector::NEG_Y);
    let reach = seen.figure.head + seen.figure.radius;
    let top = |it: &Collider| it.shape().cast_ray_and_get_normal(it.position(), &ray, reach, true);
    seen.stepped.world.colliders.get(collider).and_then(top).is_some_and(|hit| hit.normal.y.abs() > 0.9999)
}
