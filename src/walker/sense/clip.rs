//! What obstacles do to the walker's velocity, and what it does to them.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::contacts;
use super::obstacles::{Kind, MOST_OBSTACLES, Obstacle, Obstacles, UPRIGHT};
use super::platform::LEAP_SPEED;
use crate::math::{VelocityConstraint, capped, nearest_allowed};
use crate::walker::support::{Ground, Touching};

/// The speed at which the feet come back out of a slope, and at which one walker slips off another, in units a second.
pub(super) const EASING_SPEED: Real = 1.0;
/// How far the capsule may sink into a dynamic body, in radii. With none, the solver would never push it.
const DYNAMIC_GIVE: Real = 1.0 / 3.0;
/// A face whose normal has a shorter level part than this is flat overhead, and does not hinder level travel.
const FLAT_CEILING: Real = 0.02;
/// A face whose normal points down by more than this is a ceiling.
pub(super) const CEILING: Real = 0.5;
/// A ceiling whose normal points down by more than this is too flat to back out from under.
const LOW_ROOF: Real = 0.98;
/// The fastest that it gives way, as a multiple of what any one obstacle asks. It is enough for a right-angled corner.
const MOST_RETREAT: Real = 1.5;
/// The fastest that it pushes back against other bodies, in units a second. More would fling it when they give way.
const HARDEST_BRACE: Real = 5.0;
/// How often each leaning face is pushed out of. With fewer, the velocity in a narrow funnel does not settle.
const RELAXATIONS: usize = 8;

/// A tick's velocity off the ground, once obstacles have had their say.
pub struct Clipped {
    pub velocity: Vector,
    /// A correction for this tick alone, which must not become momentum.
    pub nudge: Vector,
    pub(in crate::walker) touching: Touching,
    /// Whether it rests on something and touches something else, which together could hold it up.
    pub is_propped: bool,
    /// Whether three of the things that it touches leave it no way down.
    pub is_cupped: bool,
}

impl Clipped {
    /// With nothing in the way.
    #[inline]
    pub fn free(velocity: Vector) -> Self {
        Self { velocity, nudge: Vector::ZERO, touching: Touching::Nothing, is_propped: false, is_cupped: false }
    }
}

impl Obstacles<'_> {
    /// The level velocity nearest to the wanted one that goes into nothing, for a walker that follows the ground.
    pub fn clip_on_ground(&self) -> Vector {
        self.clip_horizontal(&self.list, self.wanted, 0.0)
    }

    pub(super) fn clip_horizontal(&self, obstacles: &[Obstacle], wanted: Vector, rise: Real) -> Vector {
        let mut constraints = ArrayVec::<_, { MOST_OBSTACLES + 1 }>::new();
        constraints.extend(self.barrier);
        constraints.extend(obstacles.iter().filter_map(|obstacle| self.constraint_of(obstacle, rise)));
        let velocity = nearest_allowed(wanted, &constraints, self.tick.up);
        let retreat = constraints.iter().map(|constraint| -constraint.allowance).fold(0.0, Real::max);
        if retreat == 0.0 || velocity.length() <= wanted.length() + MOST_RETREAT * retreat {
            return velocity;
        }
        // Giving way to both sides of a narrow wedge would shoot it out.
        constraints.iter_mut().for_each(|constraint| constraint.allowance = constraint.allowance.max(0.0));
        nearest_allowed(wanted, &constraints, self.tick.up)
    }

    fn constraint_of(&self, obstacle: &Obstacle, rise: Real) -> Option<VelocityConstraint> {
        let tick = self.tick;
        let lean = self.lean_of(obstacle);
        let (normal, allowance) = match obstacle.kind {
            Kind::Edge => {
                let (normal, gap) = self.level_approach(obstacle);
                (normal, gap * tick.inv_dt - obstacle.velocity.dot(normal))
            }
            Kind::Face => {
                // The solver pushes what can be pushed. We only keep the capsule from sinking deep into it.
                let give = if obstacle.is_dynamic && lean <= UPRIGHT { DYNAMIC_GIVE * tick.radius } else { 0.0 };
                let gap = self.gap_when_standing(obstacle) + give;
                let allowance = gap * tick.inv_dt + lean * rise - obstacle.velocity.dot(obstacle.normal);
                (tick.flatten(obstacle.normal) + self.search.gradient * lean, allowance)
            }
            _ => return None,
        };
        let (normal, length) = normal.normalize_and_length();
        (length > FLAT_CEILING)
            .then(|| VelocityConstraint { normal, allowance: self.with_retreat(obstacle, normal, allowance / length) })
    }

    /// Feet that are below their ground will come up, and the head with them.
    fn gap_when_standing(&self, obstacle: &Obstacle) -> Real {
        obstacle.gap + self.lean_of(obstacle).min(0.0) * self.search.ground_height.max(0.0)
    }

    /// The allowance against the level `normal`, which is negative where the walker must give way.
    ///
    /// The solver would move it too, but by the capsule's round ends: over a rail, under a beam or into a slope.
    fn with_retreat(&self, obstacle: &Obstacle, normal: Vector, allowance: Real) -> Real {
        let tick = self.tick;
        let approach = obstacle.velocity.dot(normal).max(0.0);
        if !obstacle.is_heavy || approach > LEAP_SPEED * tick.view.parameters.length_unit {
            return allowance.max(0.0);
        }
        let is_slanted = obstacle.kind == Kind::Edge
            || (self.lean_of(obstacle).abs() > UPRIGHT && self.lean_of(obstacle) > -LOW_ROOF);
        if !(self.search.on_ground && is_slanted && allowance * tick.dt < tick.tolerance()) {
            return allowance.max(-approach);
        }
        let pressure = self.pressure_against(normal);
        let is_forced_in = pressure > 0.0 || self.gap_when_standing(obstacle) < -tick.tolerance() - tick.skin();
        let easing = if is_forced_in { EASING_SPEED * tick.unit } else { 0.0 };
        (allowance.max(-approach - easing) - pressure).max(-approach - HARDEST_BRACE * tick.unit)
    }

    /// The speed that other bodies will add against `normal`. It expects to be pressed as hard as it just was.
    fn pressure_against(&self, normal: Vector) -> Real {
        (-contacts::push_from_bodies(self.tick).dot(normal)).max(0.0)
    }

    /// Keeps the walker from going where its feet or its head cannot follow, even if it is shoved.
    pub fn add_barrier(&mut self, mut barrier: VelocityConstraint) {
        let tick = self.tick;
        if self.search.on_ground && barrier.allowance * tick.dt < tick.tolerance() {
            barrier.allowance -= self.pressure_against(barrier.normal).min(HARDEST_BRACE * tick.unit);
        }
        self.barrier = Some(barrier);
    }

    /// The normal and the gap of an upright wall through the obstacle's nearest point.
    pub(super) fn level_approach(&self, obstacle: &Obstacle) -> (Vector, Real) {
        let normal = self.tick.flatten(obstacle.normal).normalize_or_zero();
        (normal, -obstacle.point.dot(normal) - self.tick.radius - self.tick.skin())
    }

    pub(super) fn lean_of(&self, obstacle: &Obstacle) -> Real {
        obstacle.normal.dot(self.tick.up)
    }

    /// The upward speed to add to `rise`, for feet that a body on its head has pressed into the ground.
    #[inline]
    pub fn brace(&self, rise: Real) -> Real {
        let tick = self.tick;
        let depth = self.search.ground_height;
        if depth <= tick.tolerance() {
            return 0.0;
        }
        let pressure = self.pressure_against(tick.up);
        let wanted = (depth * tick.inv_dt + pressure).min(HARDEST_BRACE * tick.unit);
        if pressure > 0.0 { (wanted - rise).max(0.0) } else { 0.0 }
    }

    /// How much of a grounded walker's upward speed would take its head into a ceiling.
    pub fn excess_rise(&self, velocity: Vector) -> Real {
        let ceilings = self.list.iter().filter(|obstacle| !obstacle.is_dynamic && self.lean_of(obstacle) < -CEILING);
        let excess = ceilings.map(|ceiling| self.intrusion(ceiling, velocity) / -self.lean_of(ceiling));
        excess.fold(0.0, Real::max).min(velocity.dot(self.tick.up).max(0.0))
    }

    /// How much of a grounded walker's downward speed would press its capsule into something steep, and squeeze it out.
    pub fn excess_drop(&self, velocity: Vector) -> Real {
        let rests = self.list.iter().filter(|it| it.is_solid() && !it.is_dynamic && self.lean_of(it) > UPRIGHT);
        let excess = rests.map(|rest| self.intrusion(rest, velocity) / self.lean_of(rest));
        excess.fold(0.0, Real::max).min((-velocity.dot(self.tick.up)).max(0.0))
    }

    /// How much faster `velocity` goes into `obstacle` than its gap allows.
    fn intrusion(&self, obstacle: &Obstacle, velocity: Vector) -> Real {
        (obstacle.velocity - velocity).dot(obstacle.normal) - obstacle.gap.max(0.0) * self.tick.inv_dt
    }

    /// Steers the wanted velocity round obstacles, off the ground. Level speed is never turned into height.
    pub fn clip_airborne(&self) -> Clipped {
        let tick = self.tick;
        let rise = self.wanted.dot(tick.up);
        let past_walls = self.clip_horizontal(&self.list, tick.flatten(self.wanted), rise) + tick.up * rise;
        self.settle(self.deflect(past_walls))
    }

    /// `velocity`, turned aside by the slopes and ceilings that it would fall or rise into.
    fn deflect(&self, mut velocity: Vector) -> Vector {
        let is_firm =
            |obstacle: &&Obstacle| obstacle.is_solid() && (!obstacle.is_dynamic || self.lean_of(obstacle) > UPRIGHT);
        let firm = || self.list.iter().filter(is_firm);
        if !firm().any(|obstacle| self.lean_of(obstacle).abs() > UPRIGHT && self.intrusion(obstacle, velocity) > 0.0) {
            return velocity;
        }
        for _ in 0..RELAXATIONS {
            firm().for_each(|obstacle| velocity += obstacle.normal * self.intrusion(obstacle, velocity).max(0.0));
        }
        // A closing wedge must not shoot the walker out.
        let fastest_squared = firm().map(|obstacle| obstacle.velocity.length_squared()).fold(0.0, Real::max);
        capped(velocity, (self.wanted.length_squared() + fastest_squared).sqrt())
    }

    /// Finds what the walker rests on after a tick at `velocity`, and eases it out of that.
    fn settle(&self, velocity: Vector) -> Clipped {
        let tick = self.tick;
        let easing = EASING_SPEED * tick.unit;
        let point = tick.feet + (velocity + self.search.platform_velocity) * tick.dt;
        let mut clipped = Clipped::free(velocity);
        let mut touched = ArrayVec::<Vector, MOST_OBSTACLES>::new();
        for obstacle in self.list.iter().filter(|obstacle| obstacle.is_solid()) {
            let gap = obstacle.gap + (velocity - obstacle.velocity).dot(obstacle.normal) * tick.dt;
            if gap >= tick.tolerance() {
                continue;
            }
            touched.push(obstacle.normal);
            if self.lean_of(obstacle) <= UPRIGHT {
                continue;
            }
            if obstacle.kind == Kind::Walker {
                let away = tick.flatten(obstacle.normal).normalize_or(tick.facing);
                clipped.velocity += away * (easing - clipped.velocity.dot(away)).max(0.0);
            } else if obstacle.kind == Kind::Face {
                clipped.nudge += obstacle.normal * (-gap * tick.inv_dt).max(0.0).min(easing);
            }
            let ground = Ground { collider: obstacle.collider, point, normal: obstacle.normal, walkable: false };
            clipped.touching = match (clipped.touching, obstacle.kind) {
                (Touching::Nothing | Touching::Edge(_), Kind::Face) => Touching::Face(ground),
                // Between two faces it slides along their crease.
                (Touching::Face(other), Kind::Face) => {
                    let line = other.normal.cross(obstacle.normal).normalize_or_zero();
                    let normal = Some(tick.up.reject_from_normalized(line).normalize_or(tick.up))
                        .filter(|it| !tick.is_walkable(*it));
                    Touching::Face(Ground { normal: normal.unwrap_or(other.normal), ..other })
                }
                (Touching::Nothing, _) => Touching::Edge(ground),
                (known, _) => known,
            };
        }
        clipped.is_propped = touched.len() > 1 && clipped.touching != Touching::Nothing;
        clipped.is_cupped = clipped.is_propped && can_balance(&touched, tick.up);
        clipped.nudge = capped(clipped.nudge, easing);
        clipped
    }
}

/// Whether pushes along some three of `normals` add up to one along `up`.
fn can_balance(normals: &[Vector], up: Vector) -> bool {
    let balance = |a: Vector, b: Vector, c: Vector| {
        let shares = [b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(up) * a.dot(b.cross(c)));
        shares.into_iter().all(|share| share > 0.0)
    };
    (0..normals.len()).any(|i| (0..i).any(|j| (0..j).any(|k| balance(normals[i], normals[j], normals[k]))))
}

impl Obstacle {
    /// Whether the walker keeps itself out of it.
    fn is_solid(&self) -> bool {
        matches!(self.kind, Kind::Face | Kind::Edge | Kind::Walker)
    }
}
