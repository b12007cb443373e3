//! A velocity or an acceleration that an ability asks for, taken along the ground.

use rapier3d::prelude::{Real, Vector};

use crate::math::speed_along_slope;
use crate::walker::config::tolerances::SETTLING_SPEED;
use crate::walker::sense::{Foothold, Stance};

pub enum Driven {
    /// It stays on its ground, with this as its own velocity.
    Along(Vector),
    /// It is lifted off its ground, whose slope had it going up at `rise`.
    Off { rise: Real },
}

/// For a walker whose velocity is `own`, unless it is given another.
pub fn driven_on(
    stance: &Stance,
    ground: &Foothold,
    own: Vector,
    velocity: Option<Vector>,
    acceleration: Vector,
) -> Driven {
    let on_slope = |own: Vector| (own + stance.up * ground.gradient.dot(own)).normalize_or_zero() * own.length();
    let mut along = on_slope(own);
    let mut lifts_off = (acceleration + stance.gravity).dot(ground.normal) > 0.0;
    if let Some(velocity) = velocity {
        // Speed is measured along the surface, so the upward part counts as far as the slope bears it out.
        let (level, rise) = (stance.flatten(velocity), velocity.dot(stance.up));
        let slope_rise = ground.gradient.dot(level);
        let climb = rise.max(slope_rise.min(0.0)).min(slope_rise.max(0.0));
        along = on_slope(level.normalize_or_zero() * speed_along_slope(level.length_squared(), climb));
        lifts_off |= rise - climb > SETTLING_SPEED * stance.unit;
    }
    if lifts_off {
        return Driven::Off { rise: along.dot(stance.up) };
    }
    let along = along + acceleration.reject_from_normalized(ground.normal) * stance.dt;
    Driven::Along(stance.flatten(along).normalize_or_zero() * along.length())
}
