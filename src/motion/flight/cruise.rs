//! The tick that most flights take most of the time: undisturbed, wings level, and far from a fixed point.
//!
//! It gives what the guide and the pilot would, in half the instructions. At anything else it gives up without having
//! changed a thing.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::{Flight, KNOCKED};
use crate::View;
use crate::integrator::MAX_TURN_PER_STEP;
use crate::math::{atan2, renormalised, sin_cos};

impl Flight {
    /// The body's next position and rotation.
    #[inline(always)]
    pub(super) fn cruise(&mut self, view: &View<'_>, body: &RigidBody) -> Option<(Vec3A, Rotation)> {
        let (config, frame, glider) = (&self.config, &self.frame, self.glider.as_mut()?);
        let (position, attitude) = (Vec3A::from(body.translation()), glider.attitude());
        let offset = Vec3A::from(self.tracker.fixed_point()?) - position;
        let (step, most) = (glider.speed * view.dt, config.turn_rate * view.dt);
        let clear_of = 2.3 * step / most.min(1.0) + 2.0 * step + config.arrival_radius;
        let is_plain = glider.is_pursuing()
            & (glider.speed == config.speed * config.cruise_factor)
            & (glider.speed < 0.99 * view.parameters.max_linear_velocity())
            & (most < 0.9 * MAX_TURN_PER_STEP)
            & !config.planar
            & (config.bank_angle == 0.0)
            & (offset.length_squared() > clear_of * clear_of)
            & (attitude.dot(*body.rotation()).abs() >= KNOCKED);
        if !is_plain {
            return None;
        }

        let nose = attitude * Vec3A::from(frame.local_nose);
        let (cross, ahead) = (nose.cross(offset), nose.dot(offset));
        let aside = cross.length();
        let (heading, attitude) = if aside > 1.0e-6 * ahead.abs() {
            let (axis, (sin, cos)) = (cross / aside, sin_cos(0.5 * atan2(aside, ahead).min(most)));
            let turn = Rotation::from_vec4((axis * sin).extend(cos));
            (nose * cos + axis.cross(nose) * sin, renormalised(turn * attitude))
        } else {
            (nose, attitude)
        };
        let (wing, up) = (attitude * Vec3A::from(frame.local_right), Vec3A::from(frame.up));
        let is_level = wing.dot(up).abs() <= 1.0e-4 && wing.cross(nose).dot(up) >= 0.0;
        if !(is_level && (ahead > 0.0 || aside > -1.0e-4 * ahead)) {
            return None;
        }
        (glider.attitude, glider.height) = (attitude.to_array(), position.dot(up));
        self.last_offset = Some(offset.into());
        Some((position + heading * step, attitude))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Controller, Homing, HomingConfig, Target};

    #[test]
    fn cruising_gives_what_the_guide_and_the_pilot_would() {
        let (mut world, mut rng) = (PhysicsWorld::default(), fastrand::Rng::with_seed(10));
        let (body, _) =
            world.insert(RigidBodyBuilder::dynamic().linear_damping(1.0), ColliderBuilder::cuboid(0.3, 0.1, 0.2));
        let mut plane = Homing::new(body, Target::Point(Vector::X), HomingConfig::default()).unwrap();
        let mut cruised = 0;
        for tick in 0..2000 {
            if tick % 100 == 0 {
                let height = if tick < 1000 { 0.0 } else { rng.f32() - 0.5 };
                plane.set_target(Target::Point(
                    Vector::new(rng.f32() - 0.5, height, rng.f32() - 0.5).normalize() * 90.0,
                ));
            }
            let (view, mut quick) = (View::from(&world), plane.clone());
            let plan = plane.pilot.plan_in_full(&view, &mut plane.flight);
            if quick.flight.clone().cruise(&view, &world.bodies[body]).is_some() {
                let quick_plan = quick.plan(&view);
                assert!(quick_plan.linvel().unwrap().distance(plan.linvel().unwrap()) < 2.0e-3);
                assert!(quick_plan.angvel().unwrap().distance(plan.angvel().unwrap()) < 2.0e-3);
                cruised += 1;
            }
            plan.apply(&mut world).unwrap();
            world.step();
        }
        assert!(cruised > 1000, "only {cruised} ticks cruised");
    }
}
