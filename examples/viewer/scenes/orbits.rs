//! Orbits of orbits, eased circle moves, an orbit to get in the way of, and a post to lock on to.

use super::orrery::{Orrery, Ring};
use super::{Scene, island};
use crate::art::Finish::{Glossy, Glowing, Matt};
use crate::art::palette::*;
use crate::art::{Mesh, Sketch, Sky};
use crate::camera::Framing;
use crate::player::Player;
use crate::settings::{Motions, Settings};
use crate::stage::{Solid, Stage};
use footwork::{CircleMove, CircleMoveConfig, Controller, Curve, Easing, Error, Orbit, Repeat, Sequence, Step, Target};
use rapier3d::prelude::*;
use std::f32::consts::PI;

const POST: Vector = Vector::ZERO;
const SWING_CENTRE: Vector = Vector::new(6.5, 0.4, -4.0);

#[derive(Clone)]
pub struct Orbits {
    solar_system: Orrery,
    /// The first is the innermost, and has these settings.
    swings: Vec<Sequence>,
    tuned_swing: CircleMoveConfig,
    /// The orbit at ground level, which a crate can block.
    rover: Orbit,
}

pub fn build(stage: &mut Stage) -> Result<Orbits, Error> {
    stage.sky = Sky::NIGHT;
    stage.start.feet = Vector::Z * 5.0;
    stage.framing = Framing { pitch: 0.24, distance: 11.0 };
    island::ground(stage, 18.0, DUSK);

    let post =
        Solid::drum(0.25, 1.8, Glossy.of(CREAM)).with_trim(Mesh::ball(0.28).at(Vector::Y * 1.1), Glowing.of(AQUA));
    stage.fix(post, POST + Vector::Y * 0.9);
    stage.label("Lock-on post", POST + Vector::Y * 2.7);
    Ok(Orbits {
        solar_system: solar_system(stage)?,
        swings: swings(stage)?,
        tuned_swing: Motions::default().circle_move,
        rover: rover(stage)?,
    })
}

fn solar_system(stage: &mut Stage) -> Result<Orrery, Error> {
    let mut orrery = Orrery::default();
    let ring = |radius, tilt: [f32; 3], period| Ring { radius, tilt: tilt.into(), period };
    let hub = Target::Point(Vector::new(0.0, 6.0, -9.0));
    let sun = orrery.add(stage, Solid::ball(1.0, Glowing.of(GOLD)), hub, ring(1.5, [0.0; 3], 24.0))?;

    orrery.add(stage, Solid::watcher(0.45, CORAL), sun, ring(2.3, [0.5, 0.0, 0.3], 5.0))?;
    let earth = orrery.add(stage, Solid::ball(0.6, Glossy.of(TEAL)), sun, ring(4.4, [0.35, 0.0, 0.0], 9.0))?;
    orrery.add(stage, Solid::watcher(0.25, CREAM), earth, ring(1.2, [0.6, 0.0, 0.0], 2.6))?;

    let halo = Mesh::hoop(1.05, 0.36).scaled([1.0, 0.08, 1.0]).turned(Vector::X * 0.5);
    let ringed = Solid::ball(0.7, Glossy.of(VIOLET)).with_trim(halo, Matt.of(SAND));
    let giant = orrery.add(stage, ringed, sun, ring(7.5, [0.22, 0.0, -0.08], 14.0))?;
    orrery.add(stage, Solid::ball(0.2, Glossy.of(PINK)), giant, ring(1.7, [0.0, 0.0, 0.9], 3.4))?;
    Ok(orrery)
}

/// Three bodies that go to and fro over the same half turn, each with its own easing.
fn swings(stage: &mut Stage) -> Result<Vec<Sequence>, Error> {
    let config = Motions::default().circle_move;
    let easings = [config.easing, Easing::InOut(Curve::Back), Easing::Out(Curve::Bounce)];
    stage.label("Sine, back and bounce easing", SWING_CENTRE + Vector::Y * 1.2);
    let add = |(index, easing): (usize, Easing)| {
        let (start, colour, mut config) = (swing_start(index), bright(index + 1), config);
        mark_track(stage, SWING_CENTRE, start.translation.distance(SWING_CENTRE), colour);
        let kinematic = RigidBodyBuilder::kinematic_velocity_based().pose(start);
        config.easing = easing;
        swing(stage.spawn(Solid::watcher(0.4, colour), kinematic, start.translation), config)
    };
    easings.into_iter().enumerate().map(add).collect()
}

fn swing_start(index: usize) -> Pose {
    Pose::new(SWING_CENTRE - Vector::X * (1.6 + index as f32), Vector::Y * PI)
}

fn swing(body: RigidBodyHandle, config: CircleMoveConfig) -> Result<Sequence, Error> {
    let arc = CircleMove::by(body, Target::Point(SWING_CENTRE), PI, 3.0)?.with_config(config)?;
    Ok(Sequence::new(body, [arc.into(), Step::wait(0.3)])?.with_ping_pong(true).with_repeat(Repeat::Forever))
}

fn rover(stage: &mut Stage) -> Result<Orbit, Error> {
    let (centre, config) = (Vector::new(-5.0, 0.5, -4.0), Motions::default().orbit);
    let radius = config.radius.unwrap_or_default();
    mark_track(stage, centre, radius, CORAL);
    stage.label("Push the crate onto the track", centre + Vector::Y * 1.4);
    stage.spawn(Solid::wooden_crate(1.1, WOOD).with_mass(30.0), RigidBodyBuilder::dynamic(), [-2.2, 0.55, -0.4]);

    // Dynamic, so that it can be stopped, and too light to shift the crate.
    let body = stage.spawn(
        Solid::watcher(0.45, CORAL).with_mass(0.2),
        RigidBodyBuilder::dynamic(),
        centre - Vector::X * radius,
    );
    Orbit::new(body, Target::Point(centre), config)
}

fn mark_track(stage: &mut Stage, centre: Vector, radius: f32, colour: Colour) {
    stage.scenery.add(Mesh::hoop(radius, 0.07).at(centre.with_y(0.0)), Glowing.of(colour));
}

impl Scene for Orbits {
    fn tune(&mut self, stage: &mut Stage, settings: &Settings) -> Result<(), Error> {
        let Motions { orbit, circle_move, .. } = settings.motions;
        if std::mem::replace(&mut self.tuned_swing, circle_move) != circle_move {
            stage.teleport(self.swings[0].body(), swing_start(0));
            self.swings[0] = swing(self.swings[0].body(), circle_move)?;
        }
        if *self.rover.config() == orbit { Ok(()) } else { self.rover.set_config(orbit) }
    }

    fn update(&mut self, stage: &mut Stage, _: &mut Player) {
        self.solar_system.update(stage);
        stage.drive(&mut self.swings);
        stage.drive([&mut self.rover]);
    }

    fn act(&mut self, _: &mut Stage, player: &mut Player) {
        player.lock = player.lock.xor(Some(Target::Point(POST)));
    }

    fn sketch(&self, world: &PhysicsWorld, player: &Player, sketch: &mut Sketch) {
        self.solar_system.sketch(world, sketch, MIST);
        if player.lock.is_some() {
            let lift = Vector::Y * 0.03;
            sketch.circle(POST + lift, Vector::Y, player.feet() + lift, AQUA, 2.0);
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["E locks on to the post, and lets go", "North locks on to the post, and lets go"])
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        vec![("Red orbiter", format!("{:?}", self.rover.status()))]
    }
}
