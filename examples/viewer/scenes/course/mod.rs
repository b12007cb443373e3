//! An obstacle course with one of every kind of ground.

mod air_show;
mod machines;
mod one_way;
mod rides;
mod surfaces;
mod terrain;

use super::{Scene, island};
use crate::art::Sketch;
use crate::art::palette::GRASS;
use crate::camera::Framing;
use crate::player::Player;
use crate::stage::Stage;
use air_show::AirShow;
use footwork::Error;
use machines::Machines;
use rapier3d::prelude::*;
use rides::Rides;
use surfaces::Surfaces;

const HALF_WIDTH: f32 = 26.0;
const THROW_SPEED: f32 = 6.0;

#[derive(Clone)]
pub struct Course {
    air_show: AirShow,
    machines: Machines,
    rides: Rides,
    surfaces: Surfaces,
}

pub fn build(stage: &mut Stage) -> Result<Course, Error> {
    island::ground(stage, HALF_WIDTH, GRASS);
    island::countryside(stage, HALF_WIDTH);
    terrain::build(stage);
    one_way::build(stage);
    stage.start.feet = Vector::new(-3.0, 0.0, 7.0);
    stage.framing = Framing { pitch: 0.26, distance: 7.5 };
    Ok(Course {
        air_show: AirShow::build(stage)?,
        machines: Machines::build(stage)?,
        rides: Rides::build(stage)?,
        surfaces: Surfaces::build(stage),
    })
}

impl Scene for Course {
    fn update(&mut self, stage: &mut Stage, player: &mut Player) {
        self.air_show.update(stage);
        self.surfaces.update(&stage.world, &mut player.hero.walker);
        self.machines.drive(stage);
        self.rides.update(stage, player);
    }

    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        one_way::step(world, &mut player.hero, &|collider, _| self.surfaces.of(collider))?;
        self.rides.place_player(world, player);
        Ok(())
    }

    fn act(&mut self, stage: &mut Stage, player: &mut Player) {
        if player.hero.abilities.0.load().is_some() {
            player.hero.abilities.0.throw(player.facing() * THROW_SPEED + Vector::Y * (0.5 * THROW_SPEED));
        } else if !self.rides.act(stage, player) {
            player.hero.abilities.0.pick_up_nearest();
            player.hero.walker.drop_through();
        }
    }

    fn sketch(&self, world: &PhysicsWorld, _: &Player, sketch: &mut Sketch) {
        self.air_show.sketch(world, sketch);
        self.surfaces.sketch(sketch);
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["E lifts, throws, sits or drops through", "North lifts, throws, sits or drops through"])
    }
}
