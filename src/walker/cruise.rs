//! The tick that most walkers take most of the time: plain walking over open ground.
//!
//! It gives what the full update would, in a third of the instructions, by working in the plane of the walker's own
//! facing. At anything else it gives up having changed nothing but its lookout.

use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

use super::ground::SLOWEST_CLIMB;
use super::intent::Steering;
use super::push::{LAUNCH_SPEED, SHOVE_SPEED};

use super::{Ground, Tick, Walker};
use crate::View;
use crate::integrator::Integrator;
use crate::math::{atan2, short_way, sin_cos, within};
use crate::plan::Velocities;

/// The walker's own axes.
struct Axes {
    ahead: Vec3A,
    left: Vec3A,
    up: Vec3A,
}

impl Axes {
    #[inline(always)]
    fn flatten(&self, vector: impl Into<Vec3A>) -> Vec2 {
        let vector = vector.into();
        Vec2::new(vector.dot(self.ahead), vector.dot(self.left))
    }

    #[inline(always)]
    fn raise(&self, flat: Vec2) -> Vec3A {
        self.ahead * flat.x + self.left * flat.y
    }
}

impl Walker {
    #[inline(always)]
    pub(super) fn cruise(&mut self, view: &View<'_>, body: &RigidBody) -> Option<Velocities> {
        let (Steering::Walk(direction), Some(&ground)) = (self.intent.steering, self.memory.footing()) else {
            return None;
        };
        if !(self.memory.lookout.surface().is_some() && self.is_unoccupied()) {
            return None;
        }
        self.constants.refresh(&self.config, view.dt);
        let (axes, unit) = (self.upright_axes(view, body)?, self.config.unit());
        let feet = Vec3A::from(if self.local_feet == Vector::ZERO {
            body.translation()
        } else {
            body.position() * self.local_feet
        });
        let push = Vec3A::from(body.linvel()) - Vec3A::from(self.memory.expected);
        let (normal, to_ground) = (Vec3A::from(ground.normal), Vec3A::from(ground.point) - feet);
        let is_settled = push.length_squared() <= (SHOVE_SPEED * unit) * (SHOVE_SPEED * unit)
            && push.dot(axes.up) <= LAUNCH_SPEED * unit
            && to_ground.dot(normal).abs() <= 0.01 * unit
            && to_ground.length_squared() <= unit * unit;
        if !is_settled {
            return None;
        }

        let (yaw, velocity) = self.steer_in_plane(
            axes.flatten(direction),
            axes.flatten(push + Vec3A::from(self.memory.velocity)),
            view.dt,
        )?;
        let upright = 1.0 / normal.dot(axes.up);
        let gradient = axes.flatten(normal) * -upright;
        let (squared, climb) = (velocity.length_squared(), gradient.dot(velocity));
        let pace = if climb == 0.0 { 1.0 } else { (squared / (squared + climb * climb)).sqrt() };
        let level = axes.raise(velocity * pace);
        let next = feet + level * view.dt;
        let collider = view.colliders.get(ground.collider)?;
        if !self.memory.lookout.holds_at(view, collider, next) && !self.looks_ahead(view, body, &ground, level) {
            return None;
        }
        if !(collider.is_enabled() && view.allows_ground(self.body, ground.collider, collider)) {
            return None;
        }
        let (up, knee) = (self.config.up, self.config.knee_height());
        let (surface, centre) = self.memory.lookout.surface()?;
        let (height, normal) = if surface.is_same_plane(next - Vec3A::from(centre), up, unit) {
            (to_ground.dot(normal) * upright + climb * pace * view.dt, ground.normal)
        } else {
            let (pose, ray) = (collider.position().append_translation((-next).into()), Ray::new(up * knee, -up));
            let hit = surface.cast(collider.shape(), &pose, ray, 2.0 * knee, Vector::from(next) - centre, unit)?;
            let cos = hit.normal.dot(up);
            (cos >= self.constants.slope_cos && knee * cos >= 1.02 * self.config.body.radius)
                .then_some((knee - hit.distance, hit.normal))?
        };
        let rise = height / view.dt;
        if (rise - climb * pace).abs() > 0.5 * SLOWEST_CLIMB * unit {
            return None;
        }

        let (real, mean) =
            (axes.flatten(push + Vec3A::from(self.memory.planned)), Vector::from(level + axes.up * rise));
        let integrator = Integrator::against_gravity(view, body);
        let (linvel, memory) = (integrator.linvel_for(mean), &mut self.memory);
        memory.ground_speed = (real.length_squared() + gradient.dot(real) * gradient.dot(real)).sqrt();
        memory.ground = Some(Ground { point: (next + axes.up * height).into(), normal, ..ground });
        (memory.velocity, memory.planned, memory.expected) =
            (axes.raise(velocity).into(), mean, integrator.linvel_after(linvel));
        memory.lookout.pass_time(view.dt);
        self.report_state(view.dt);
        Some(Velocities::waking(self.body, linvel, Some(integrator.angvel_for(self.config.up * yaw))))
    }

    /// Whether steering is all that is going on.
    #[inline(always)]
    fn is_unoccupied(&self) -> bool {
        let memory = &self.memory;
        self.intent.asks_only_to_steer()
            && (memory.crouching == self.intent.crouch_held) & !memory.needs_reshaping & (memory.stunned_for <= 0.0)
            && memory.dash.is_settled()
            && memory.jump.is_settled()
            && self.config.ground.snap_distance.is_some()
    }

    /// The axes of a body that is upright, balanced over its feet, awake and pressed to the ground by gravity alone.
    #[inline(always)]
    fn upright_axes(&self, view: &View<'_>, body: &RigidBody) -> Option<Axes> {
        let (rotation, up, local_up) =
            (*body.rotation(), Vec3A::from(self.config.up), Vec3A::from(self.config.body.local_up));
        let arm = Vec3A::from(body.local_center_of_mass()) - Vec3A::from(self.local_feet);
        let gravity = self.intent.gravity.map_or(Vec3A::from(view.gravity) * body.gravity_scale(), Vec3A::from);
        let is_plain = (rotation * local_up).distance_squared(up) < 1.0e-10
            && arm.cross(local_up).length_squared() <= 1.0e-10 * arm.length_squared()
            && gravity.dot(up) <= 0.0
            && body.user_force() == Vector::ZERO
            && !body.is_sleeping();
        let ahead = rotation * Vec3A::from(self.config.body.local_forward);
        is_plain.then(|| Axes { ahead, left: up.cross(ahead), up })
    }

    /// This tick's turn and velocity. In the plane, the walker faces along x.
    #[inline(always)]
    fn steer_in_plane(&self, heading: Vec2, mut velocity: Vec2, dt: Real) -> Option<(Real, Vec2)> {
        let (stride, throttle) = (&self.config.stride, heading.length().min(1.0));
        if throttle < 1.0e-5 {
            return None;
        }
        let yaw = self.limit_yaw(dt, short_way(atan2(heading.y, heading.x)) * self.constants.turn_share);
        let ((sin, cos), speed) = (sin_cos(yaw), self.top_speed() * throttle);
        let own = within(velocity.x, stride.speed);
        if own * speed > 0.0 {
            velocity += Vec2::new(cos - 1.0, sin) * own;
        }
        let limit = if speed * speed < velocity.length_squared() { stride.braking } else { stride.acceleration };
        let change = Vec2::new(cos, sin) * speed - velocity;
        Some((yaw, velocity + limit.map_or(change, |limit| change.clamp_length_max(limit * dt))))
    }

    #[inline(never)]
    fn looks_ahead(&mut self, view: &View<'_>, body: &RigidBody, ground: &Ground, velocity: Vec3A) -> bool {
        let (tick, height) = (Tick::new(self, view, body), self.height());
        view.colliders.contains(self.collider) && self.memory.lookout.finds_open(&tick, ground, velocity.into(), height)
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::utils::Array2;

    use super::*;
    use crate::WalkerConfig;

    #[test]
    fn cruising_gives_what_the_full_update_would() {
        let mut rng = fastrand::Rng::with_seed(9);
        let heights = Array2::new(60, 60, (0..3600).map(|_| rng.f32() * 0.3).collect());
        let field = HeightField::new(heights, Vector::new(120.0, 1.0, 120.0));
        let (vertices, triangles) = field.to_trimesh();
        compare_on(ColliderBuilder::trimesh(vertices, triangles).unwrap(), &mut rng);
        compare_on(ColliderBuilder::new(SharedShape::new(field)), &mut rng);
        compare_on(ColliderBuilder::cuboid(60.0, 0.2, 60.0).rotation(Vector::X * 0.3), &mut rng);
    }

    fn compare_on(ground: ColliderBuilder, rng: &mut fastrand::Rng) {
        let mut world = PhysicsWorld::default();
        world.insert_collider(ground, None);
        let mut walker = Walker::spawn(&mut world, Vector::Y * 0.3, WalkerConfig::default()).unwrap();
        let mut cruised = 0;
        for tick in 0..2000 {
            if tick % 25 == 0 {
                let mut signed = || rng.f32() * 2.0 - 1.0;
                walker.walk(Vector::new(signed(), signed(), signed()));
                world.bodies[walker.body].apply_impulse(Vector::new(signed(), 0.0, signed()) * 50.0, true);
            }
            walker.events.clear();
            let (view, mut quick) = (View::from(&world), walker.clone());
            let body = &world.bodies[walker.body];
            let plan = walker.plan_in_full(&view, body).unwrap();
            if let Some(velocities) = quick.cruise(&view, body) {
                let (quick_plan, ours, theirs) = (crate::Plan::from(velocities), &quick.memory, &walker.memory);
                assert!(quick_plan.linvel().unwrap().distance(plan.linvel().unwrap()) < 2.0e-3);
                assert!(quick_plan.angvel().unwrap().distance(plan.angvel().unwrap()) < 1.0e-3);
                assert!(
                    ours.velocity.distance(theirs.velocity) < 1.0e-4
                        && ours.expected.distance(theirs.expected) < 2.0e-3
                );
                assert!((ours.ground_speed - theirs.ground_speed).abs() < 1.0e-4 && ours.state == theirs.state);
                cruised += 1;
            }
            plan.apply(&mut world).unwrap();
            world.step();
        }
        assert!(cruised > 1800, "only {cruised} ticks cruised");
    }
}
