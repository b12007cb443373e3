//! Taking a walker out of the world, for a seat, a ragdoll or a cut-scene, and standing it up again.

use std::f32::consts::TAU;

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

use super::ability::{SensedPoint, Senses, Skills};
use super::parts::Walker;
use super::sense::{is_in_mesh_wall, is_in_solid, meets};
use super::state::{WalkerEvent, WalkerState};
use crate::math::{flatten, rotate_about, sin_cos};
use crate::world::one_way::clearance_over;
use crate::world::physics::is_off_with_its_body;
use crate::{AsPhysics, Error, Surface, check};

/// It looks for a place on rings that are this many radii apart, out to this many of its heights, and this many heights down.
const SPACING: Real = 0.35;
const FURTHEST: Real = 2.0;
const DEEPEST: Real = 1.5;
const MOST_RINGS: Real = 48.0;
/// It looks about from at least this far above the point that it is given, in metres for a default walker, as that may be on the floor.
const LEAST_LIFT: Real = 0.02;

impl Walker {
    /// Takes it out of the world until [`resume`](Self::resume). Its body is disabled, so it weighs and hinders nothing, and `update`
    /// does nothing but cancel its abilities. Its state is [`Suspended`](WalkerState::Suspended), and [`events`](Self::events)
    /// has the change until the next update.
    ///
    /// # Errors
    /// If the body is gone. Nothing has then been changed.
    pub fn suspend(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        let mut physics = physics.as_physics();
        self.build.check_handles(&physics.view())?;
        self.parts.events.clear();
        self.let_go(&physics.view()).apply_to(&mut physics)?;
        self.announce_state(WalkerState::Suspended);
        let body = &mut physics.bodies[self.build.body()];
        body.set_vels(RigidBodyVelocity::zero(), false);
        body.set_enabled(false);
        Ok(())
    }

    /// Stands it at the nearest place to `near` that has ground and room, and no wall in between, at the speed of that ground.
    ///
    /// `near` may be anywhere from its feet to its head, such as a seat or a ragdoll's hips. It looks up to twice its height away,
    /// and one and a half down.
    /// It may be called without `suspend`, as a safe teleport.
    ///
    /// # Errors
    /// [`Error::NoRoom`] if there is no such place, or if `near` is not finite or the body is gone. Nothing has then been changed.
    pub fn resume(&mut self, physics: &mut dyn AsPhysics, near: impl Into<Vector>) -> Result<(), Error> {
        let (near, mut physics) = (near.into(), physics.as_physics());
        check::vector("near", near)?;
        let view = physics.view();
        self.build.check_handles(&view)?;
        // A paused world still has a time step that its bodies will move by.
        let view = if view.is_ticking() { view } else { view.with_dt(IntegrationParameters::default().dt) };
        self.cache.open.distrust_index();
        self.build.prepare(view.dt);
        let body = &view.bodies[self.build.body()];
        // A one-way platform is solid if it would be so with the feet at `near`.
        let (capsule, shift) = (&view.colliders[self.build.collider()], near - self.build.feet_of(body));
        let is_solid = |walker, handle, it: &Collider| {
            let passes = || clearance_over(it, capsule, body) + shift.dot(it.rotation() * Vector::Y) < 0.0;
            view.allows_ground_by(walker, handle, it, passes)
        };
        let from_there = view.with_ground_filter(&is_solid).with_surfaces(&|_, _| Surface::default());
        let senses = Senses::new(self, &from_there, body, Skills::default());
        // On a slope or on stairs, it will rise until its other colliders are clear.
        let mut lifts = [0.0, self.build.constants().slope_tan].into_iter().take(body.colliders().len());
        let ground = lifts.find_map(|lift| standing_place(&senses, near, lift)).ok_or(Error::NoRoom { near })?;
        let velocity = ground.body.map_or(Vector::ZERO, |body| view.bodies[body].velocity_at_point(ground.point));
        self.resume_at(&mut physics, ground.point, velocity)
    }

    /// Like [`resume`](Self::resume), but at exactly `feet` and `velocity`, with no need of ground: to bail out or go overboard.
    ///
    /// # Errors
    /// If an argument is not finite or the body is gone. Nothing has then been changed.
    pub fn resume_at(
        &mut self,
        physics: &mut dyn AsPhysics,
        feet: impl Into<Vector>,
        velocity: impl Into<Vector>,
    ) -> Result<(), Error> {
        let mut physics = physics.as_physics();
        self.teleport_moving(&mut physics, feet, Vector::ZERO, velocity)?;
        if self.state() == WalkerState::Suspended {
            physics.enable(self.build.body());
            // What was asked of it while it sat or lay was not meant for now.
            let memory = &mut self.parts.memory;
            memory.jump.discard_press();
            memory.dash.take_press();
            memory.intent.take_launch();
            self.parts.events.clear();
            self.announce_state(WalkerState::Idle);
        }
        Ok(())
    }

    fn announce_state(&mut self, to: WalkerState) {
        let from = self.state();
        self.parts.events.extend((from != to).then_some(WalkerEvent::StateChanged { from, to }));
        self.parts.memory.report.force(to);
    }
}

fn standing_place(senses: &Senses<'_>, near: Vector, lift_of_parts: Real) -> Option<SensedPoint> {
    let (config, up) = (senses.walker().config(), senses.up());
    let is_buried = |point: Vector| {
        let stance = senses.stance_at(point - up * (config.ground.step_height + config.body.radius));
        stance.is_none_or(|stance| {
            is_in_solid(&stance, stance.up * stance.knee) || is_in_mesh_wall(&stance, FURTHEST * config.body.height)
        })
    };
    // From a step above the floor it sees over kerbs but not parapets. Under a table it must keep below the top.
    let (low, step) = (near + up * (LEAST_LIFT * senses.scale()), config.ground.step_height);
    let starts_buried = is_buried(low);
    let lift = senses
        .cast_ray(low, up, 2.0 * step)
        .filter(|_| !starts_buried)
        .map_or(step, |roof| 0.5 * roof.point.distance(low));
    let height = senses.cast_ray(low, -up, step).map_or(step, |floor| floor.point.distance(low));
    let eye = low + up * lift.min(step - height).max(0.0);
    let starts_buried = starts_buried && is_buried(eye);

    let stand_at = |offset: Vector| {
        let (way, length) = offset.normalize_and_length();
        // From inside a wall, it looks back from the place. The first thing that it meets must be that wall's side.
        let is_in_sight = || match starts_buried {
            _ if length == 0.0 => true,
            false => first_wall(senses, eye, way, length).is_none(),
            true => first_wall(senses, eye + offset, -way, length).is_none_or(|wall| is_buried(wall.lerp(eye, 0.5))),
        };
        let ground = senses.ground_under(eye + offset - up * step, DEEPEST * config.body.height)?;
        (has_room_with_parts(senses, ground.point, lift_of_parts)
            && !is_buried(ground.point + up * step)
            && is_in_sight())
        .then_some(ground)
    };
    // Of two places that are as near, it takes the one on the side that it came from.
    let back = flatten(senses.feet() - near, up).try_normalize().unwrap_or(senses.facing());
    let rings = (FURTHEST * config.body.height / (SPACING * config.body.radius)).ceil().min(MOST_RINGS);
    (0..=rings as u32).find_map(|ring| {
        let (radius, count) = (FURTHEST * config.body.height * ring as Real / rings, (6 * ring).max(1));
        let angles =
            (0..count).map(|index| index.div_ceil(2) as Real * if index % 2 == 0 { TAU } else { -TAU } / count as Real);
        angles.map(|angle| rotate_about(back, up, sin_cos(angle)) * radius).find_map(stand_at)
    })
}

/// Whether its capsule would fit at `feet`, and its body's other solid colliders as it now faces. Each of those
/// is raised by `lift` times its own radius.
fn has_room_with_parts(senses: &Senses<'_>, feet: Vector, lift: Real) -> bool {
    let (walker, view) = (senses.walker(), senses.view());
    let body = &view.bodies[walker.build.body()];
    let pose = body.position().append_translation(feet - senses.feet());
    let is_clear = |part: &Collider| {
        let rise = senses.up() * (lift * part.shape().compute_local_bounding_sphere().radius);
        let pose = (pose * part.position_wrt_parent().unwrap_or(&Pose::IDENTITY)).append_translation(rise);
        let overlap = ShapeCastOptions::with_max_time_of_impact(LEAST_LIFT * senses.scale());
        senses
            .ask_about(|other| meets(part, other), |it| it.cast_shape(&pose, senses.up(), part.shape(), overlap))
            .is_none()
    };
    let parts = body.colliders().iter().filter(|part| **part != walker.collider()).map(|part| &view.colliders[*part]);
    let mut solid_parts = parts.filter(|part| !part.is_sensor() && (part.is_enabled() || is_off_with_its_body(part)));
    senses.has_room(feet, false) && solid_parts.all(is_clear)
}

/// Where a ray first meets something that the walker could not push aside. A ragdoll's own limbs are none.
fn first_wall(senses: &Senses<'_>, origin: Vector, way: Vector, length: Real) -> Option<Vector> {
    let mass = senses.view().bodies[senses.walker().build.body()].mass();
    let is_wall =
        |it: &Collider| senses.view().parent_of(it).is_none_or(|body| !body.is_dynamic() || body.mass() > mass);
    let (_, distance) = senses.ask_about(is_wall, |walls| walls.cast_ray(&Ray::new(origin, way), length, true))?;
    Some(origin + way * distance)
}
