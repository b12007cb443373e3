//! A `Gait` on a walker's entity.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextEntityLink;
use footwork::{Foot, Footstep, Gait, GaitConfig, Walker};

use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::origin::HoldsPoints;
use crate::physics::FootworkPhysics;
use crate::reflection;
use crate::smoothing::Unsmoothed;

/// Gives a walker a `Gait`, which follows it after each step. It derefs to that.
///
/// Only its settings are stored and compared.
#[derive(Component, Clone, Debug, Default, Deref, Reflect)]
#[reflect(Component, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct WalkerGait {
    /// Changes reach the gait at the next tick.
    #[reflect(remote = reflection::GaitConfig)]
    pub config: GaitConfig,
    #[deref]
    #[reflect(ignore)]
    #[cfg_attr(feature = "serde", serde(skip))]
    gait: Gait,
    /// The feet before the last tick, and the share of that tick at which the walker is drawn.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serde", serde(skip))]
    earlier: Option<([Foot; 2], f32)>,
}

/// A walker with a [`WalkerGait`] has planted a foot.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootstepMessage {
    /// The walker's entity.
    pub entity: Entity,
    /// The entity of the collider that the foot is on.
    pub collider: Entity,
    /// Which foot, and where.
    pub footstep: Footstep,
}

impl WalkerGait {
    /// One with these settings.
    pub fn new(config: GaitConfig) -> Self {
        Self { config, ..default() }
    }

    /// The feet at the moment that the walker's `Transform` shows, which may be between two ticks.
    pub fn drawn_feet(&self) -> [Foot; 2] {
        let mut feet = self.gait.feet();
        let Some((earlier, share)) = self.earlier else { return feet };
        for (foot, earlier) in feet.iter_mut().zip(earlier) {
            foot.position = earlier.position.lerp(foot.position, share);
            foot.rotation = earlier.rotation.slerp(foot.rotation, share);
            foot.weight = earlier.weight.lerp(foot.weight, share);
        }
        feet
    }

    /// Keeps it in time with a clip, as `Gait::set_phase` does.
    ///
    /// # Errors
    /// If `phase` is not finite.
    pub fn set_phase(&mut self, phase: f32) -> Result<(), footwork::Error> {
        self.gait.set_phase(phase)
    }
}

impl PartialEq for WalkerGait {
    fn eq(&self, other: &Self) -> bool {
        self.config == other.config
    }
}

impl HoldsPoints for WalkerGait {
    fn shift_points(&mut self, offset: Vec3) {
        self.gait.shift_origin(offset);
        self.earlier.iter_mut().flat_map(|(feet, _)| feet).for_each(|foot| foot.position += offset);
    }
}

pub(crate) fn follow(
    mut walkers: Query<(Entity, Ref<Controlled<Walker>>, &RapierContextEntityLink, &mut WalkerGait)>,
    mut physics: FootworkPhysics,
    mut footsteps: MessageWriter<FootstepMessage>,
    mut faults: Faults,
) {
    for (entity, walker, context, gait) in &mut walkers {
        let WalkerGait { config, gait, earlier } = gait.into_inner();
        if walker.is_added() {
            *gait = Gait::default();
        }
        if gait.config() != config {
            gait.set_config(*config).unwrap_or_else(|error| faults.report(Some(entity), error));
        }
        let before = gait.feet();
        physics.try_for((entity, context.0), &mut faults, |physics| gait.follow(&walker, &physics.view()));
        // Both feet are put down at once after a teleport.
        *earlier = (gait.footsteps().len() < 2).then_some((before, 1.0));
        footsteps.write_batch(gait.footsteps().iter().filter_map(|&footstep| {
            Some(FootstepMessage { entity, collider: physics.collider_entity(context.0, footstep.collider)?, footstep })
        }));
    }
}

pub(crate) fn note_drawn_moment(mut gaits: Query<&mut WalkerGait, Without<Unsmoothed>>, time: Res<Time<Fixed>>) {
    for mut gait in &mut gaits {
        gait.earlier.iter_mut().for_each(|(_, share)| *share = time.overstep_fraction().min(1.0));
    }
}
