//! The tick that most flights take most of the time: undisturbed, wings level, and far from a fixed point.
//!
//! It runs the steps of the glider's tick that have anything to do there, through the same functions. At anything else
//! it gives up without having changed a thing.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::glider::TURNING_REACH;
use super::{Flight, KNOCKED};
use crate::View;
use crate::world::integrator::MAX_TURN_PER_STEP;

/// It cruises only below these shares of rapier's top speed and tightest turn, where neither limit can bind.
const SPEED_SHARE: Real = 0.99;
const TURN_SHARE: Real = 0.9;

impl Flight {
    /// The body's next position and rotation.
    #[inline(always)]
    pub(super) fn cruise(&mut self, view: &View<'_>, body: &RigidBody) -> Option<(Vec3A, Rotation)> {
        let (config, frame) = (&self.config, &self.frame);
        let mut glider = self.glider?;
        let (position, attitude) = (Vec3A::from(body.translation()), glider.attitude());
        let offset = Vec3A::from(self.tracker.fixed_point()?) - position;
        let (step, most) = (glider.speed * view.dt, config.turn_rate * view.dt);
        let clear_of = TURNING_REACH * step / most.min(1.0) + 2.0 * step + config.arrival_radius;
        let is_plain = glider.is_pursuing()
            & (glider.speed == config.speed * config.cruise_factor)
            & (glider.speed < SPEED_SHARE * view.parameters.max_linear_velocity())
            & (most < TURN_SHARE * MAX_TURN_PER_STEP)
            & !config.planar
            & (config.bank_angle == 0.0)
            & (offset.length_squared() > clear_of * clear_of)
            & (attitude.dot(*body.rotation()).abs() >= KNOCKED);
        if !is_plain {
            return None;
        }

        let nose = glider.nose(frame);
        let (axis, angle) = glider.pursue(config, frame, nose, offset.into(), step, most);
        let heading = glider.turn(nose, axis, angle);
        if !glider.has_level_wings(frame, nose) {
            return None;
        }
        glider.height = position.dot(frame.up.into());
        self.glider = Some(glider);
        self.last_offset = Some(offset.into());
        Some((position + Vec3A::from(heading) * step, glider.attitude()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Controller, Homing, HomingConfig, Target};

    #[test]
    fn cruising_gives_what_the_full_tick_would() {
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
            let plan = plane.playback.plan_in_full(&view, &mut plane.flight);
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
