//! Taking a walker out of the world, for a seat, a ragdoll or a cut-scene, and standing it up again.

use std::f32::consts::TAU;

use rapier3d::prelude::*;

use super::ability::{SensedPoint, Senses, Skills};
use super::parts::Walker;
use super::sense::{first_wall_along, is_in_mesh_wall, is_in_solid};
use super::state::{Stun, WalkerState};
use crate::math::{flatten, rotate_about, sin_cos};
use crate::{AsPhysics, Error, check};

/// It looks for a place on rings that are this many radii apart, out to this many of its heights, and this many heights down.
const SPACING: Real = 0.35;
const FURTHEST: Real = 2.0;
const DEEPEST: Real = 1.5;
const MOST_RINGS: Real = 48.0;
/// It looks about from at least this far above the point that it is given, in metres for a default walker, as that may be on the floor.
const LEAST_LIFT: Real = 0.02;

impl Walker {
    /// Takes it out of the world until [`resume`](Self::resume). Its body is disabled, so it weighs and hinders nothing, and `update`
    /// does nothing but cancel its abilities. Its state is [`Suspended`](WalkerState::Suspended).
    ///
    /// # Errors
    /// If the body is gone. Nothing has then been changed.
    pub fn suspend(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        let mut physics = physics.as_physics();
        self.build.check_handles(&physics.view())?;
        self.let_go(&physics.view()).apply_to(&mut physics)?;
        self.parts.events.clear();
        self.parts.memory.report.force(WalkerState::Suspended);
        let body = &mut physics.bodies[self.build.body()];
        body.set_vels(RigidBodyVelocity::zero(), false);
        body.set_enabled(false);
        Ok(())
    }

    /// Stands it at the nearest place to `near` that has ground and room, and no wall in between, at the speed of that ground.
    ///
    /// `near` may be anywhere from its feet to its head, such as a seat or a ragdoll's hips. It looks up to twice its height away.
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
        let ground =
            standing_place(&Senses::new(self, &view, body, Skills::default()), near).ok_or(Error::NoRoom { near })?;
        let velocity = ground.body.map_or(Vector::ZERO, |body| view.bodies[body].velocity_at_point(ground.point));
        physics.bodies[self.build.body()].set_enabled(true);
        if self.state() == WalkerState::Suspended {
            // What was asked of it while it sat or lay was not meant for now.
            let memory = &mut self.parts.memory;
            memory.jump.drop_press();
            memory.dash.take_press();
            memory.intent.take_launch();
            memory.stun = Stun::default();
            memory.report.force(WalkerState::Idle);
        }
        self.teleport_moving(&mut physics, ground.point, Vector::ZERO, velocity)
    }
}

fn standing_place(senses: &Senses<'_>, near: Vector) -> Option<SensedPoint> {
    let (config, up) = (senses.walker().config(), senses.up());
    let is_buried = |point: Vector| {
        let stance = senses.stance_at(point - up * (config.ground.step_height + config.body.radius));
        stance.is_none_or(|stance| {
            is_in_solid(&stance, stance.up * stance.knee) || is_in_mesh_wall(&stance, FURTHEST * config.body.height)
        })
    };
    // From the height of a step it sees over kerbs, but from under a table it must keep below the top.
    let (low, step) = (near + up * (LEAST_LIFT * senses.scale()), config.ground.step_height);
    let starts_buried = is_buried(low);
    let lift = senses
        .cast_ray(low, up, 2.0 * step)
        .filter(|_| !starts_buried)
        .map_or(step, |roof| 0.5 * roof.point.distance(low));
    let eye = low + up * lift;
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
        (senses.has_room(ground.point, false) && !is_buried(ground.point + up * step) && is_in_sight())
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

/// Where a level ray first meets something that the walker could not push aside. A ragdoll's own limbs are none.
fn first_wall(senses: &Senses<'_>, origin: Vector, way: Vector, length: Real) -> Option<Vector> {
    let hit = first_wall_along(&senses.stance_at(origin)?, Vector::ZERO, way, length)?;
    Some(origin + way * hit.distance)
}
