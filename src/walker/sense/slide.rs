//! What obstacles do to the walker's velocity, and what it does to them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::obstacles::{Kind, Obstacle, Obstacles, UPRIGHT};
use crate::math::{Fence, capped, nearest_allowed};
use crate::walker::{Ground, Support, WalkerConfig};

/// The speed at which the feet come back out of a slope, and at which one walker slips off another, in units a second.
const EASING_SPEED: Real = 1.0;

/// An impulse on a low dynamic body, which the capsule would otherwise press down on and climb.
#[derive(Clone, Copy)]
pub struct Shove {
    pub body: RigidBodyHandle,
    pub impulse: Vector,
}

/// A tick's velocity in the air, once obstacles have had their say.
pub struct Glide {
    pub velocity: Vector,
    /// A correction for this tick alone, which must not become momentum.
    pub nudge: Vector,
    pub resting_on: Option<(Ground, Support)>,
    /// How many obstacles it touches, if it rests on any.
    pub touching: usize,
}

impl Obstacles<'_> {
    /// The level velocity nearest to `wanted` that goes into nothing, for a walker that follows the ground.
    pub fn slide(&self, wanted: Vector) -> Vector {
        self.slide_rising(wanted, 0.0)
    }

    fn slide_rising(&self, wanted: Vector, rise: Real) -> Vector {
        let (mut velocity, mut fences) = (wanted, ArrayVec::<Fence, 13>::new());
        for fence in
            self.barrier.into_iter().chain(self.list.iter().filter_map(|obstacle| self.fence_of(obstacle, rise)))
        {
            if !fence.allows(velocity) {
                velocity = nearest_allowed(wanted, &fence, &fences, self.tick.up);
            }
            fences.push(fence);
        }
        velocity
    }

    fn fence_of(&self, obstacle: &Obstacle, rise: Real) -> Option<Fence> {
        let tick = self.tick;
        let lean = obstacle.normal.dot(tick.up);
        let (normal, allowance) = match obstacle.kind {
            Kind::Walker | Kind::Loose => return None,
            Kind::Edge => {
                let (normal, distance) = tick.flatten(-obstacle.point).normalize_and_length();
                (normal, (distance - tick.radius - tick.skin()) * tick.inv_dt - obstacle.velocity.dot(normal))
            }
            Kind::Face => {
                // The solver pushes what can be pushed. We only keep the capsule from sinking deep into it.
                let give = if obstacle.is_dynamic && lean <= UPRIGHT { tick.radius / 3.0 } else { 0.0 };
                let allowance =
                    (obstacle.gap + give) * tick.inv_dt + lean * rise - obstacle.velocity.dot(obstacle.normal);
                (tick.flatten(obstacle.normal) + self.stance.gradient * lean, allowance)
            }
        };
        let length = normal.length();
        (length > 0.02).then(|| Fence { normal: normal / length, allowance: allowance.max(0.0) / length })
    }

    /// How much of a grounded walker's upward speed would take its head into a ceiling.
    pub fn excess_rise(&self, velocity: Vector) -> Real {
        let tick = self.tick;
        let ceilings = self.list.iter().filter(|ceiling| !ceiling.is_dynamic && ceiling.normal.dot(tick.up) < -0.5);
        let excess = ceilings.map(|ceiling| self.intrusion(ceiling, velocity) / -ceiling.normal.dot(tick.up));
        excess.fold(0.0, Real::max).min(velocity.dot(tick.up).max(0.0))
    }

    /// How much faster `velocity` goes into `obstacle` than its gap allows.
    fn intrusion(&self, obstacle: &Obstacle, velocity: Vector) -> Real {
        (obstacle.velocity - velocity).dot(obstacle.normal) - obstacle.gap.max(0.0) * self.tick.inv_dt
    }

    /// Steers `wanted` round obstacles in the air. Level speed is never turned into height.
    pub fn glide(&self, wanted: Vector) -> Glide {
        let tick = self.tick;
        let rise = wanted.dot(tick.up);
        let mut velocity = self.slide_rising(tick.flatten(wanted), rise) + tick.up * rise;
        let leans = |obstacle: &Obstacle| obstacle.normal.dot(tick.up);
        let firm = || {
            let firm = |obstacle: &&Obstacle| obstacle.kind != Kind::Loose;
            self.list.iter().filter(firm).filter(|obstacle| !obstacle.is_dynamic || leans(obstacle) > UPRIGHT)
        };
        if firm().any(|obstacle| leans(obstacle).abs() > UPRIGHT && self.intrusion(obstacle, velocity) > 0.0) {
            for _ in 0..8 {
                firm().for_each(|obstacle| velocity += obstacle.normal * self.intrusion(obstacle, velocity).max(0.0));
            }
            // A closing wedge must not shoot the walker out.
            let fastest = firm().map(|obstacle| obstacle.velocity.length_squared()).fold(0.0, Real::max);
            velocity = capped(velocity, (wanted.length_squared() + fastest).sqrt());
        }

        let mut glide = Glide { velocity, nudge: Vector::ZERO, resting_on: None, touching: 0 };
        let gap_after =
            |obstacle: &Obstacle| obstacle.gap + (velocity - obstacle.velocity).dot(obstacle.normal) * tick.dt;
        let touched =
            self.list.iter().filter(|obstacle| obstacle.kind != Kind::Loose && gap_after(obstacle) < tick.tolerance());
        for obstacle in touched {
            glide.touching += 1;
            if leans(obstacle) <= UPRIGHT {
                continue;
            }
            let easing = EASING_SPEED * tick.unit;
            if obstacle.kind == Kind::Walker {
                let away = tick.flatten(obstacle.normal).normalize_or(tick.facing);
                glide.velocity += away * (easing - glide.velocity.dot(away)).max(0.0);
            } else if obstacle.kind == Kind::Face {
                glide.nudge += obstacle.normal * (-gap_after(obstacle) * tick.inv_dt).max(0.0).min(easing);
            }
            let support = if obstacle.kind == Kind::Face { Support::Steep } else { Support::Slipping };
            if glide.resting_on.is_none_or(|(_, known)| known != Support::Steep && support == Support::Steep) {
                let Obstacle { collider, normal, .. } = *obstacle;
                let point = tick.feet + (velocity + self.stance.carry) * tick.dt;
                glide.resting_on = Some((Ground { collider, point, normal, walkable: false }, support));
            }
        }
        glide.touching *= usize::from(glide.resting_on.is_some());
        glide.nudge = capped(glide.nudge, EASING_SPEED * tick.unit);
        glide
    }

    /// The push that the walker gives to the low dynamic body that is most in its way.
    pub fn shove(&self, wanted: Vector, config: &WalkerConfig) -> Option<Shove> {
        let tick = self.tick;
        let low = |obstacle: &&Obstacle| obstacle.is_dynamic && obstacle.kind != Kind::Walker;
        let pushes = self.list.iter().filter(low).filter_map(|obstacle| {
            if obstacle.kind != Kind::Loose && obstacle.normal.dot(tick.up) <= UPRIGHT {
                return None;
            }
            let (ahead, distance) = tick.flatten(obstacle.point).normalize_and_length();
            let gap = if obstacle.kind == Kind::Face { obstacle.gap } else { distance - tick.radius - tick.skin() };
            let excess = (wanted - obstacle.velocity).dot(ahead).min(wanted.dot(ahead)) - gap.max(0.0) * tick.inv_dt;
            (excess > 0.0).then_some((excess, ahead, obstacle))
        });
        let (excess, ahead, obstacle) = pushes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let body = tick.view.colliders[obstacle.collider].parent()?;
        let strength =
            config.stride.acceleration.map_or(excess, |acceleration| acceleration * tick.dt) * config.body.mass;
        Some(Shove { body, impulse: ahead * (excess * tick.view.bodies[body].mass()).min(strength) })
    }
}
