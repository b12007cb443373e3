//! Sliding along constraints. It knows nothing of what they stand for.
//!
//! The level part of a velocity is solved first, and by itself, so that pushing at something never becomes height.

use arrayvec::ArrayVec;
use rapier3d::prelude::{Real, Vector};

use crate::check::LARGEST;
use crate::math::{HalfPlane, LevelAxes, capped, nearest_within};
use crate::walker::config::tolerances::{REST_SPEED, WALL_LEAN};
use crate::walker::sense::Stance;

/// Two for each contact, and two for the ground.
const MOST_CONSTRAINTS: usize = 26;
/// The fastest that it gives way, as a multiple of what any one constraint asks. It is enough for a right-angled corner.
const MOST_RETREAT: Real = 1.5;
/// How often each constraint is pushed out of. With fewer, the velocity in a narrow funnel does not settle.
const RELAXATIONS: usize = 8;

/// Allows a velocity whose part along the unit vector `normal` is at least `least_speed`.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub normal: Vector,
    pub least_speed: Real,
    pub binds: Binds,
}

/// Which part of a velocity a constraint binds.
#[derive(Clone, Copy, PartialEq)]
pub enum Binds {
    Level,
    /// All of it, once the level part has been solved.
    Whole,
}

pub type Constraints = ArrayVec<Constraint, MOST_CONSTRAINTS>;

impl Constraint {
    /// How much more speed along its normal `velocity` needs.
    fn shortfall(&self, velocity: Vector) -> Real {
        self.least_speed - velocity.dot(self.normal)
    }
}

fn that_bind(constraints: &[Constraint], binds: Binds) -> impl Iterator<Item = &Constraint> {
    constraints.iter().filter(move |constraint| constraint.binds == binds)
}

/// `wanted`, with the nearest level part that the constraints allow.
pub fn solve_level(stance: &Stance, constraints: &[Constraint], wanted: Vector) -> Vector {
    let level = || that_bind(constraints, Binds::Level);
    if level().all(|constraint| constraint.shortfall(wanted) <= 0.0) {
        return wanted;
    }
    let axes = LevelAxes::new(stance.facing, stance.up);
    let level_wanted = axes.project(wanted);
    let solve = |most_retreat: Real| {
        let plane = |constraint: &Constraint| {
            let normal = axes.project(constraint.normal);
            HalfPlane { point: normal * constraint.least_speed.min(most_retreat), normal }
        };
        let planes: ArrayVec<_, MOST_CONSTRAINTS> = level().map(plane).collect();
        let velocity = nearest_within(level_wanted, LARGEST, &planes);
        let slack = REST_SPEED * (stance.unit + level_wanted.length());
        planes.iter().all(|plane| plane.holds(velocity + plane.normal * slack)).then_some(velocity)
    };
    let mut velocity = solve(0.0).unwrap_or_default();
    let retreat = level().map(|constraint| constraint.least_speed).fold(0.0, Real::max);
    if let Some(retreating) = (retreat > 0.0).then(|| solve(retreat)).flatten() {
        // Giving way in full in a narrow wedge would shoot it out. The narrower that is, the less a move along it gains.
        let (way_out, most) = (retreating - velocity, MOST_RETREAT * retreat);
        velocity += way_out * (most * most / way_out.length_squared()).min(1.0);
    }
    axes.to_world(velocity) + stance.up * wanted.dot(stance.up)
}

/// `velocity`, with no more of its rise or its drop than the constraints allow. It is for feet that follow the ground.
pub fn solve_rise(stance: &Stance, constraints: &[Constraint], velocity: Vector) -> Vector {
    let wanted = velocity.dot(stance.up);
    let rise = that_bind(constraints, Binds::Whole).fold(wanted, |rise, constraint| {
        let lean = constraint.normal.dot(stance.up);
        let limit = wanted + constraint.shortfall(velocity) / lean;
        if lean > 0.0 { rise.max(limit.min(0.0)) } else { rise.min(limit.max(0.0)) }
    });
    velocity + stance.up * (rise - wanted)
}

/// `velocity`, turned aside by the slopes and ceilings that it would fall or rise into, and no faster than `fastest`.
pub fn solve_whole(stance: &Stance, constraints: &[Constraint], mut velocity: Vector, fastest: Real) -> Vector {
    let whole = || that_bind(constraints, Binds::Whole);
    if !whole().any(|it| it.normal.dot(stance.up).abs() > WALL_LEAN && it.shortfall(velocity) > 0.0) {
        return velocity;
    }
    for _ in 0..RELAXATIONS {
        whole().for_each(|constraint| velocity += constraint.normal * constraint.shortfall(velocity).max(0.0));
    }
    capped(velocity, fastest)
}
