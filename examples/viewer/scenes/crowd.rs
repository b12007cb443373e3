//! Many walkers, planes and orbiters round the player, updated in batches.

use super::island::{self, bearing};
use super::{Scene, flying};
use crate::art::Finish::Glossy;
use crate::art::palette::{GRASS, WHITE, bright};
use crate::art::{Mesh, Model, props};
use crate::camera::Framing;
use crate::player::Player;
use crate::stage::Stage;
use fastrand::Rng;
use footwork::{Controller, Error, Orbit, OrbitConfig, Sequence, Target, Walker, WalkerConfig};
use rapier3d::prelude::*;

/// One agent in this many is a plane, and one an orbiter. The rest walk.
const AGENTS_PER_FLYER: usize = 10;
/// In square metres.
const GROUND_PER_WALKER: f32 = 7.0;
/// The radius of the space left for the player.
const CLEARING: f32 = 5.0;
const BEAT_RADIUS: f32 = 2.5;

/// The circle that a walker patrols.
#[derive(Clone)]
struct Beat {
    centre: Vector,
    /// The way from the centre to the point that it is making for.
    outwards: Vector,
    turn_per_tick: Rotation,
}

#[derive(Clone, Default)]
pub struct Crowd {
    walkers: Vec<Walker>,
    beats: Vec<Beat>,
    planes: Vec<Sequence>,
    orbiters: Vec<Orbit>,
}

pub fn build(stage: &mut Stage, agents: usize) -> Result<Crowd, Error> {
    let flyers = agents / AGENTS_PER_FLYER;
    let walkers = agents - 2 * flyers;
    let radius = (CLEARING.powi(2) + walkers as f32 * GROUND_PER_WALKER / std::f32::consts::PI).sqrt();
    // A golden-angle spiral spreads any number evenly.
    let spot = |index: usize, count: usize| {
        let share = index as f32 / count as f32;
        let turns = (index as f64 * 0.381_966_011_25).fract() as f32;
        bearing(turns) * (CLEARING.powi(2) * (1.0 - share) + radius.powi(2) * share).sqrt()
    };
    stage.framing = Framing { pitch: 0.34, distance: 12.0 };
    island::ground(stage, radius + 10.0, GRASS);
    island::countryside(stage, radius + 10.0);

    let mut crowd = Crowd::default();
    let random = &mut Rng::with_seed(1);
    for index in 0..walkers {
        crowd.add_walker(&mut stage.world, spot(index, walkers), random)?;
    }
    for index in 0..flyers {
        crowd.add_plane(&mut stage.world, spot(index, flyers), random)?;
        crowd.add_orbiter(&mut stage.world, -spot(index, flyers), random)?;
    }
    stage.show_people(crowd.walkers.iter().enumerate().map(|(index, walker)| (walker.body(), bright(index))));
    show(stage, props::paper_plane(), &crowd.planes);
    show(stage, Model::new(Mesh::ball(0.18), Glossy.of(WHITE)), &crowd.orbiters);
    Ok(crowd)
}

fn show(stage: &mut Stage, model: Model, agents: &[impl Controller]) {
    stage.show(model, agents.iter().enumerate().map(|(index, agent)| (agent.body(), bright(index))));
}

impl Crowd {
    fn add_walker(&mut self, world: &mut PhysicsWorld, centre: Vector, random: &mut Rng) -> Result<(), Error> {
        let turn_rate = (0.6 + 0.6 * random.f32()) * if random.bool() { 1.0 } else { -1.0 };
        let turn_per_tick = Rotation::from_rotation_y(turn_rate * world.integration_parameters.dt);
        self.beats.push(Beat { centre, outwards: bearing(random.f32()), turn_per_tick });
        self.walkers.push(Walker::spawn(world, centre, WalkerConfig::default())?);
        Ok(())
    }

    fn add_plane(&mut self, world: &mut PhysicsWorld, over: Vector, random: &mut Rng) -> Result<(), Error> {
        let [start, stops @ ..] =
            [(); 4].map(|()| over + (bearing(random.f32()) * 9.0).with_y(3.0 + 2.5 * random.f32()));
        self.planes.push(flying::circuit(world, start, &stops.map(Target::Point))?);
        Ok(())
    }

    fn add_orbiter(&mut self, world: &mut PhysicsWorld, over: Vector, random: &mut Rng) -> Result<(), Error> {
        let centre = over.with_y(2.8 + random.f32());
        let start = centre + bearing(random.f32()) * 2.0;
        let body = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(start));
        let config = OrbitConfig::default().with_period(3.0 + 3.0 * random.f32());
        self.orbiters.push(Orbit::new(body, Target::Point(centre), config)?);
        Ok(())
    }
}

impl Scene for Crowd {
    fn update(&mut self, stage: &mut Stage, _: &mut Player) {
        for (walker, beat) in self.walkers.iter_mut().zip(&mut self.beats) {
            beat.outwards = (beat.turn_per_tick * beat.outwards).normalize();
            let to_go = beat.centre + beat.outwards * BEAT_RADIUS - stage.world.bodies[walker.body()].translation();
            walker.walk((0.4 * to_go).clamp_length_max(0.8));
        }
        stage.drive(&mut self.walkers);
        stage.drive(&mut self.planes);
        stage.drive(&mut self.orbiters);
    }

    fn walkers(&self) -> Vec<&Walker> {
        self.walkers.iter().collect()
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        let counts =
            [("Walkers", self.walkers.len()), ("Planes", self.planes.len()), ("Orbiters", self.orbiters.len())];
        counts.map(|(name, count)| (name, count.to_string())).into()
    }
}
