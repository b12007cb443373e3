//! A walker's gait, made ready to draw between two ticks.

use footwork::{Controller, Error, Gait, GaitConfig, View, Walker};
use rapier3d::glamx::FloatExt;
use rapier3d::prelude::*;

/// Left, then right, as signs along X.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

/// Feet that are this many metres below a top are on it.
const ABOVE: f32 = 0.05;

/// One moment of a gait, in the frame of the walker's body.
#[derive(Clone, Copy, Default)]
pub struct LegPose {
    pub soles: [Pose; 2],
    /// How far a model should follow each sole, from 0 to 1.
    pub weights: [f32; 2],
    pub hip_drop: f32,
    pub phase: f32,
    pub lean: Rotation,
}

impl LegPose {
    /// How far the walker is on its feet, from 0 to 1.
    pub fn weight(&self) -> f32 {
        self.weights[0].max(self.weights[1])
    }
}

#[derive(Clone, Default)]
pub struct Legs {
    gait: Gait,
    /// After the last two ticks.
    poses: [LegPose; 2],
}

impl Legs {
    /// For a model whose legs and feet have these lengths, and whose hips are `width` apart.
    pub fn fit(&mut self, leg: f32, width: f32, foot: f32) -> Result<(), Error> {
        let mut config = GaitConfig::default().with_leg_length(leg);
        (config.width_share, config.foot_share) = ((width / leg).min(1.0), (foot / leg).min(0.5));
        self.gait.set_config(config)
    }

    /// Call this after each step.
    pub fn follow(&mut self, walker: &Walker, world: &PhysicsWorld) -> Result<(), Error> {
        // A collider with hooks is a platform that holds only what is above it.
        let sole = walker.feet(&world.bodies).map_or(0.0, |feet| feet.y) + ABOVE;
        let is_ground = |_, _, it: &Collider| it.active_hooks().is_empty() || it.compute_aabb().maxs.y < sole;
        self.gait.follow(walker, &View::from(world).with_ground_filter(&is_ground))?;
        let (body, feet, motion) = (world.bodies[walker.body()].position(), self.gait.feet(), self.gait.motion());
        let pose = LegPose {
            soles: feet.map(|foot| body.inv_mul(&Pose::from_parts(foot.position, foot.rotation))),
            weights: feet.map(|foot| foot.weight),
            hip_drop: self.gait.hip_drop(),
            phase: self.gait.phase(),
            lean: Rotation::from_scaled_axis(Vector::new(-motion.lean_ahead, 0.0, -motion.lean_right)),
        };
        self.poses = [self.poses[1], pose];
        Ok(())
    }

    /// For a walker that is too far off to follow. Its model then goes by its own pose.
    pub fn rest(&mut self) {
        self.poses = Default::default();
    }

    pub fn at(&self, tick_fraction: f32) -> LegPose {
        let [earlier, later] = &self.poses;
        LegPose {
            soles: [0, 1].map(|side| earlier.soles[side].lerp(&later.soles[side], tick_fraction)),
            weights: [0, 1].map(|side| earlier.weights[side].lerp(later.weights[side], tick_fraction)),
            hip_drop: earlier.hip_drop.lerp(later.hip_drop, tick_fraction),
            phase: (earlier.phase + (later.phase - earlier.phase).rem_euclid(1.0) * tick_fraction).fract(),
            lean: earlier.lean.lerp(later.lean, tick_fraction),
        }
    }
}

/// A leg of two bones of one length, which hangs straight down from `hip` at rest. Returns the turns of the thigh and
/// the shin that bring its end to `ankle`, with the knee over a foot that is turned by `foot`.
pub fn turns_to_reach(hip: Vector, bone: f32, ankle: Vector, foot: Rotation) -> [Rotation; 2] {
    let straight = footwork::Limb::new(hip, hip - Vector::Y * bone, hip - Vector::Y * 2.0 * bone);
    straight.reaching(ankle, knee_way(foot)).map_or([Rotation::IDENTITY; 2], |bent| straight.turns_to(bent))
}

/// A knee points between the way that the body faces and the way that its foot does.
pub fn knee_way(foot: Rotation) -> Vector {
    (Vector::NEG_Z + (foot * Vector::NEG_Z).with_y(0.0)).with_y(0.3)
}
