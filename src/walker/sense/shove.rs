//! Pushing things that are too low for the capsule, which would press down on them and climb.

use rapier3d::prelude::*;

use super::clip::EASING_SPEED;
use super::obstacles::{Kind, Obstacle, Obstacles, UPRIGHT};
use crate::world::plan::Impulse;

/// A short walker is pushed this far to the side for each step ahead. Pushed straight on, it would stay in the way.
const ASIDE: Real = 0.7;

impl Obstacles<'_> {
    /// The push that the walker gives to the low dynamic body that is most in its way.
    pub(in crate::walker) fn shove(&self) -> Option<Impulse> {
        let tick = self.tick;
        let pushes = self.list.iter().filter_map(|obstacle| Some((self.change_needed(obstacle)?, obstacle)));
        let (change, obstacle) = pushes.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        let handle = tick.body_of(obstacle.collider)?;
        let body = &tick.view.bodies[handle];
        let own_change = tick.config.stride.acceleration.map_or(change.length(), |acceleration| acceleration * tick.dt);
        // Nothing stops it at a short walker, so that must give way whatever it weighs.
        let is_irresistible = tick.dominates(body) || obstacle.kind == Kind::ShortWalker;
        let strength = if is_irresistible { Real::MAX } else { own_change * tick.body.mass() };
        Some(Impulse::new(handle, (change * body.mass()).clamp_length_max(strength), Vector::ZERO))
    }

    /// The change of velocity that would take `obstacle` out of the way, if it is for the walker to give.
    fn change_needed(&self, obstacle: &Obstacle) -> Option<Vector> {
        let tick = self.tick;
        let is_dominated = || tick.mover(tick.body_of(obstacle.collider)).is_some_and(|body| tick.dominates(body));
        let is_low = || match obstacle.kind {
            Kind::Loose | Kind::ShortWalker => true,
            // Against a body that it dominates, rapier takes the walker to be standing still.
            Kind::Face | Kind::Edge => self.lean_of(obstacle) > UPRIGHT || is_dominated(),
            _ => false,
        };
        if !(obstacle.is_dynamic && is_low()) {
            return None;
        }
        let wanted = tick.flatten(self.wanted);
        let (normal, level_gap) = self.level_approach(obstacle);
        let gap = if obstacle.kind == Kind::Face { obstacle.gap } else { level_gap };
        let closing = (obstacle.velocity - wanted).dot(normal);
        if obstacle.kind != Kind::ShortWalker {
            // It gives way to what is heavy, so the solver never slows that down.
            let resisted = if obstacle.is_heavy { closing } else { closing.min(-wanted.dot(normal)) };
            let excess = resisted - gap.max(0.0) * tick.inv_dt;
            return (excess > 0.0).then_some(-normal * excess);
        }
        let excess = closing - (gap * tick.inv_dt).max(-EASING_SPEED * tick.unit);
        let across = tick.up.cross(normal);
        let aside = across * (obstacle.velocity - wanted).dot(across).signum();
        (excess > 0.0).then_some((aside * ASIDE - normal) * excess)
    }
}
