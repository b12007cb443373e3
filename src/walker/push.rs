//! Being pushed: by the solver, by the game's impulses and by `knock_back`.

use rapier3d::prelude::{Real, Vector};

use super::{Support, Tick, Walker};

/// An upward push of less than this, in units a second, does not break the walker's hold on the ground.
pub(super) const LAUNCH_SPEED: Real = 0.3;
/// A push of more than this, in units a second, acts on what the walker was really doing, not on what it was trying.
pub(super) const SHOVE_SPEED: Real = 1.0;

impl Walker {
    /// Takes in whatever changed the body's velocity since the last plan, and returns that change.
    #[inline]
    pub(super) fn absorb_pushes(&mut self, tick: &Tick) -> Vector {
        let push = if tick.body.is_sleeping() { Vector::ZERO } else { tick.body.linvel() - self.memory.expected };
        let shove = SHOVE_SPEED * tick.unit;
        let push = if push.length_squared() > shove * shove { self.without_squeeze(tick, push) } else { push };
        let (level, lift) = (tick.flatten(push), push.dot(tick.up));
        let real = tick.flatten(self.memory.planned) + level;
        let climb = self.memory.footing().map_or(0.0, |ground| tick.gradient(ground.normal).dot(real));
        self.memory.ground_speed = (real.length_squared() + climb * climb).sqrt();

        self.memory.velocity = if level.length_squared() > shove * shove { real } else { self.memory.velocity + level };
        if self.memory.support != Support::Ground {
            self.memory.rise += lift;
        } else if let Some(rise) = self.launch_speed(tick, lift) {
            self.throw(tick, rise);
        }
        if std::mem::take(&mut self.intent.knocked_back) {
            let (velocity, seconds) = std::mem::take(&mut self.intent.knock_back);
            self.suffer_knock_back(tick, velocity, seconds);
        } else {
            self.memory.stunned_for = (self.memory.stunned_for - tick.dt).max(0.0);
        }
        push
    }

    /// Squeezed in a wedge, a frictionless capsule shoots out like a pip. Contacts may pass on the speed of what
    /// touches the walker, and no more.
    fn without_squeeze(&self, tick: &Tick, push: Vector) -> Vector {
        let before = self.memory.planned + self.memory.carry;
        let (direction, speed) = (before + push).normalize_and_length();
        let (mut impulse, mut fastest) = (0.0, 0.0);
        for pair in tick.view.narrow_phase.contact_pairs_with(tick.collider) {
            let other = if pair.collider1 == tick.collider { pair.collider2 } else { pair.collider1 };
            let mover = tick.view.colliders.get(other).and_then(|collider| tick.mover_of(collider));
            impulse += pair.total_impulse().dot(direction).abs();
            fastest = mover
                .map_or(0.0, |body| body.velocity_at_point(tick.feet + tick.up * tick.knee).length_squared())
                .max(fastest);
        }
        let excess = speed - (before.length_squared() + fastest).sqrt() - SHOVE_SPEED * tick.unit;
        // What the contacts cannot have done came from the game, and stands.
        push - direction * excess.min(impulse / tick.body.mass()).max(0.0)
    }

    /// The speed at which a grounded walker is being lifted by the game, if it is.
    #[inline]
    fn launch_speed(&self, tick: &Tick, lift: Real) -> Option<Real> {
        let pull = tick.gravity + tick.body.user_force() * tick.body.mass_properties().effective_inv_mass;
        if pull.dot(tick.up) > 0.0 {
            return Some(0.0);
        }
        if lift <= LAUNCH_SPEED * tick.unit {
            return None;
        }
        let rise = self.memory.planned.dot(tick.up) + lift;
        // The capsule's round bottom turns bumps into lift, which the feet must not mistake for a launch.
        let bumps: Real = (tick.view.narrow_phase.contact_pairs_with(tick.collider))
            .map(|pair| pair.total_impulse().dot(tick.up).abs())
            .sum();
        let from_game = lift - 2.0 * bumps / tick.body.mass();
        (from_game.min(rise) > LAUNCH_SPEED * tick.unit).then_some(rise)
    }

    #[cold]
    fn suffer_knock_back(&mut self, tick: &Tick, velocity: Vector, seconds: Real) {
        self.end_dash();
        let rise = velocity.dot(tick.up);
        if rise > 0.0 || self.memory.support != Support::Ground {
            self.throw(tick, rise);
        }
        self.memory.velocity = tick.flatten(velocity);
        self.memory.stunned_for = self.memory.stunned_for.max(seconds);
    }

    fn throw(&mut self, tick: &Tick, rise: Real) {
        self.take_off(tick, rise);
        self.memory.jump.interrupt();
    }
}
