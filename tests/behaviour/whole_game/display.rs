//! What must hold for a gait and a camera that follow a walker.

use fastrand::Rng;

use crate::audit::observed::Observed;
use crate::audit::stepped::{is_walker, loads_of, overlaps};
use crate::rig::*;

/// A planted foot slides by less than this, and is this near to its collider, in metres.
const STILL: Real = 0.01;
const ON_GROUND: Real = 0.02;
/// The camera keeps this many metres from every solid, or half the walker's radius if that is less.
const CLEARANCE: Real = 0.1;

pub struct DisplayCheck {
    gait: Gait,
    camera: FollowCamera,
    /// What each foot was planted on, and where in that collider's frame.
    plants: [Option<(ColliderHandle, Vector)>; 2],
    rng: Rng,
}

impl DisplayCheck {
    pub fn new(seed: u64) -> Self {
        let (mut rng, mut config) = (Rng::with_seed(seed), FollowCameraConfig::default());
        (config.shoulder, config.recentre_delay) = ([0.0, 0.6][rng.usize(..2)], rng.bool().then_some(0.5));
        Self { gait: Gait::default(), camera: FollowCamera::new(config).unwrap(), plants: [None; 2], rng }
    }

    pub fn shift_by(&mut self, offset: Vector) {
        self.gait.shift_origin(offset);
        self.camera.shift_origin(offset);
    }

    pub fn check(&mut self, seen: &Observed<'_>) -> Option<String> {
        let (view, dt) = (View::from(seen.stepped.world), seen.stepped.dt());
        if self.rng.f32() < 3.0 * dt {
            self.camera.orbit(between(&mut self.rng, -2.0, 2.0), between(&mut self.rng, -0.7, 0.7));
        }
        match self.gait.follow(seen.walker, &view).and_then(|()| self.camera.follow(seen.walker, &view)) {
            Ok(pose) => self.check_feet(seen).or_else(|| check_camera(seen, pose)),
            Err(error) => Some(format!("could not be followed: {error}")),
        }
    }

    fn check_feet(&mut self, seen: &Observed<'_>) -> Option<String> {
        let colliders = &seen.stepped.world.colliders;
        for step in self.gait.footsteps() {
            let place = colliders[step.collider].position().inverse_transform_point(step.position);
            self.plants[step.foot] = Some((step.collider, place));
        }
        let mut fault = None;
        for (foot, plant) in self.gait.feet().into_iter().zip(&mut self.plants) {
            let is_sound = foot.position.distance(seen.feet) < 1.5 * seen.walker.config().body.height
                && foot.rotation.is_normalized();
            fault = fault.or((!is_sound).then(|| format!("has a stray foot: at {:.2}", foot.position - seen.feet)));
            let Some((handle, place)) = plant.as_mut().filter(|_| foot.is_planted) else { continue };
            let collider = &colliders[*handle];
            let now = collider.position().inverse_transform_point(foot.position);
            // On a belt it goes along with the surface.
            if seen.stepped.surface(*handle).velocity() != Vector::ZERO {
                *place = now;
            } else if !overlaps(
                &Pose::from_translation(foot.position),
                &Ball::new(ON_GROUND),
                collider.position(),
                collider.shape(),
            ) {
                fault =
                    fault.or(Some(format!("has a planted foot off its ground: at {:.2}", foot.position - seen.feet)));
            }
            fault = fault.or((now.distance(*place) > STILL).then(|| "has a planted foot that slides".into()));
        }
        let GaitMotion { velocity, acceleration, turn_rate, .. } = self.gait.motion();
        let is_finite = (velocity + acceleration + turn_rate + self.gait.hip_drop()).is_finite();
        fault.or((!is_finite).then(|| "has a gait that is not finite".into()))
    }
}

/// A camera has no room if the walker's own head has none.
fn check_camera(seen: &Observed<'_>, pose: Pose) -> Option<String> {
    let world = seen.stepped.world;
    let is_solid = |handle: ColliderHandle, collider: &Collider| {
        collider.is_enabled()
            && !seen.stepped.body_of(handle).is_some_and(is_walker)
            && loads_of(world, seen.walker).all(|load| load != handle)
    };
    let queries = world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors().predicate(&is_solid));
    let solid_near = |point: Vector, radius: Real| {
        let (pose, ball) = (Pose::from_translation(point), Ball::new(radius));
        let mut near = queries.intersect_aabb_conservative(ball.aabb(&pose));
        near.find(|(_, it)| overlaps(&pose, &ball, it.position(), it.shape())).map(|(_, it)| it.shape().shape_type())
    };
    if !(pose.translation.is_finite() && pose.rotation.is_normalized()) {
        return Some("has a camera that is not finite".into());
    }
    let solid = solid_near(pose.translation, CLEARANCE.min(0.5 * seen.figure.radius))?;
    let has_room = solid_near(seen.feet + Vector::Y * seen.figure.head, 0.8 * seen.figure.radius).is_none();
    has_room.then(|| format!("has its camera in something: a {solid:?} at {:.2}", pose.translation - seen.feet))
}
