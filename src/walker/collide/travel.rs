//! What goes into a mover, and what comes out.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use crate::walker::state::HeldBy;
use crate::world::plan::Impulse;

/// The walker's velocity as a mover gets it, in the motor's parts, and what is behind it.
#[derive(Clone, Copy)]
pub struct Drive {
    pub own: Vector,
    pub vertical: Real,
    pub drift: Vector,
    pub platform: Vector,
    /// The most of `own` that the walker means. Any more came from a shove.
    pub speed_limit: Real,
    /// Whether it is mere momentum, as on ice, so that a wall takes it away for good.
    pub is_momentum: bool,
    /// Whether it must be covered in full, slopes and steps notwithstanding.
    pub is_exact: bool,
    /// The angle that it means to turn by.
    pub yaw: Real,
}

/// Where one tick takes the walker.
pub struct Travel {
    /// The mean velocity over the tick, relative to the platform that the tick began with.
    pub velocity: Vector,
    pub held_by: HeldBy,
    /// What is left of the drive's own and vertical velocity, for the next tick.
    pub own: Vector,
    pub vertical: Real,
    /// As much of the drive's turn as its loads have room for.
    pub yaw: Real,
    /// The velocity of another body that it has stepped onto.
    pub boarded: Option<Vector>,
    /// The body that its weight rests on, and where in the world.
    pub bearer: Option<(RigidBodyHandle, Vector)>,
    /// How fast it met the ground, if it landed.
    pub impact_speed: Option<Real>,
    pub shove: Option<Impulse>,
    pub is_crushed: bool,
    /// The height that it must give way to, under a flat ceiling.
    pub headroom: Option<Real>,
}

impl Travel {
    /// One that leaves `drive` as it is, and meets nothing.
    #[inline]
    pub fn new(velocity: Vector, held_by: HeldBy, drive: &Drive) -> Self {
        Self {
            velocity,
            held_by,
            own: drive.own,
            vertical: drive.vertical,
            yaw: drive.yaw,
            boarded: None,
            bearer: None,
            impact_speed: None,
            shove: None,
            is_crushed: false,
            headroom: None,
        }
    }
}
