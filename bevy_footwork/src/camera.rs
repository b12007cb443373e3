//! A `FollowCamera` on a camera's entity.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContextEntityLink;
use footwork::{FollowCamera, FollowCameraConfig, Walker};

use crate::bodies::transform_at;
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::origin::HoldsPoints;
use crate::physics::FootworkPhysics;
use crate::reflection;
use crate::targeting::{Targeting, Targets};

/// Moves its entity's `Transform` in each frame, to watch a walker from behind. It derefs to its `FollowCamera`.
///
/// Give the entity a [`Targeting`] for a lock-on. Only its walker and its settings are stored and compared.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct WalkerCamera {
    /// The walker's entity. While there is no such walker, the camera stays where it is.
    #[entities]
    pub walker: Entity,
    /// Changes reach the camera in the same frame.
    #[reflect(remote = reflection::FollowCameraConfig)]
    pub config: FollowCameraConfig,
    #[deref]
    #[reflect(ignore)]
    #[cfg_attr(feature = "serde", serde(skip))]
    camera: FollowCamera,
    /// The walker that it last followed.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serde", serde(skip))]
    followed: Option<Entity>,
}

impl WalkerCamera {
    /// One with the default settings.
    pub fn new(walker: Entity) -> Self {
        Self { walker, config: default(), camera: default(), followed: None }
    }

    /// Gives it these settings.
    #[must_use]
    pub fn with_config(self, config: FollowCameraConfig) -> Self {
        Self { config, ..self }
    }

    /// Turns the view to the left by `yaw` and upwards by `pitch`, in radians.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.camera.orbit(yaw, pitch);
    }

    /// Eases round behind the walker, until it is there or is next orbited.
    pub fn recentre(&mut self) {
        self.camera.recentre();
    }

    /// Starts afresh behind the walker. Another walker or a teleport needs no call.
    pub fn cut(&mut self) {
        self.camera.cut();
    }
}

impl PartialEq for WalkerCamera {
    fn eq(&self, other: &Self) -> bool {
        (self.walker, self.config) == (other.walker, other.config)
    }
}

impl HoldsPoints for WalkerCamera {
    fn shift_points(&mut self, offset: Vec3) {
        self.camera.shift_origin(offset);
    }
}

pub(crate) fn follow(
    mut cameras: Query<(Entity, &mut WalkerCamera, Option<&Targeting>, Option<&ChildOf>)>,
    walkers: Query<(&Controlled<Walker>, &RapierContextEntityLink)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    (targets, time): (Targets, Res<Time>),
    mut physics: FootworkPhysics,
    mut faults: Faults,
) {
    for (entity, camera, targeting, parent) in &mut cameras {
        let WalkerCamera { walker: watched, config, camera, followed } = camera.into_inner();
        let Ok((walker, context)) = walkers.get(*watched) else { continue };
        let Ok(drawn) = transforms.p0().compute_global_transform(*watched) else { continue };
        if followed.replace(*watched).is_some_and(|last| last != *watched) {
            camera.cut();
        }
        if camera.config() != config {
            camera.set_config(*config).unwrap_or_else(|error| faults.report(Some(entity), error));
        }
        camera.frame(targeting.and_then(|targeting| targets.of(*targeting, context.0)));
        let pose = physics.try_for((entity, context.0), &mut faults, |physics| {
            camera.follow_at(walker, &physics.view().with_dt(time.delta_secs()), drawn.translation())
        });
        let Some(pose) = pose else { continue };
        let parent = parent.and_then(|parent| transforms.p0().compute_global_transform(parent.parent()).ok());
        let local = transform_at(&pose, parent.as_ref());
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            (transform.translation, transform.rotation) = (local.translation, local.rotation);
        }
    }
}
