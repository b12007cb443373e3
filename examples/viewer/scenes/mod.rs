//! The scenes, and the order they come in. Each builds its stage and then drives what moves on it.

mod baking;
mod course;
mod crowd;
mod flying;
mod folk;
mod formation;
mod island;
mod network;
mod orbits;
mod orrery;
mod own_level;
mod parkour;
mod planes;
mod planet;
#[cfg(test)]
mod play_tests;
mod town;

use crate::art::Sketch;
use crate::input::Input;
use crate::level::Level;
use crate::player::Player;
use crate::settings::Settings;
use crate::stage::Stage;
use footwork::{Controller, Error, GiveInput, Walker};
use rapier3d::prelude::*;
use std::rc::Rc;

/// `Clone`, for a scene whose type is not known.
pub trait Copyable {
    fn copy(&self) -> Box<dyn Scene>;
}

impl<S: Scene + Clone + 'static> Copyable for S {
    fn copy(&self) -> Box<dyn Scene> {
        Box::new(self.clone())
    }
}

/// What a scene adds to plain walking.
pub trait Scene: Copyable {
    /// Runs once it is built, and whenever a setting changes.
    fn tune(&mut self, _stage: &mut Stage, _settings: &Settings) -> Result<(), Error> {
        Ok(())
    }

    /// Runs first in each tick.
    fn give_controls(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        player.controls.take().give_to(&mut player.hero, world)
    }

    /// Runs each tick before [`step`](Self::step), to update the scene's own controllers.
    fn update(&mut self, _stage: &mut Stage, _player: &mut Player) {}

    /// Updates the player and steps the world.
    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        player.hero.update(world)?;
        world.step();
        Ok(())
    }

    /// Those of its own walkers that are drawn as people.
    fn walkers(&self) -> Vec<&Walker> {
        Vec::new()
    }

    /// The player pressed the action button.
    fn act(&mut self, _stage: &mut Stage, _player: &mut Player) {}

    /// The player clicked or tapped whatever lies along a line of sight.
    fn click(&mut self, _stage: &mut Stage, _player: &Player, _sight_line: Ray) {}

    /// The input that shows the scene off in a headless run, if running laps would not.
    fn demonstrate(&mut self, _world: &PhysicsWorld, _player: &Player) -> Option<Input> {
        None
    }

    fn sketch(&self, _world: &PhysicsWorld, _player: &Player, _sketch: &mut Sketch) {}

    /// What the debug key shows.
    fn sketch_debug_lines(&self, _world: &PhysicsWorld, _sketch: &mut Sketch) {}

    /// What there is to try, worded for the mouse and keys and then for a pad.
    fn hint(&self) -> Option<[&'static str; 2]> {
        None
    }

    /// Names and values for the HUD.
    fn readings(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

type Built = Result<Box<dyn Scene>, Error>;

#[derive(Clone, Copy)]
pub struct Listing {
    pub name: &'static str,
    /// Also takes the number of agents that a crowd should have, if the user gave one.
    build: fn(&mut Stage, &Player, Option<usize>) -> Built,
}

const CROWD_AGENTS: usize = 1000;
const TOWN_WALKERS: usize = 300;

pub const SCENES: [Listing; 8] = [
    Listing { name: "course", build: |stage, _, _| Ok(Box::new(course::build(stage)?)) },
    Listing { name: "parkour", build: |stage, _, _| Ok(Box::new(parkour::build(stage))) },
    Listing { name: "planes", build: |stage, player, _| Ok(Box::new(planes::build(stage, player)?)) },
    Listing { name: "orbits", build: |stage, _, _| Ok(Box::new(orbits::build(stage)?)) },
    Listing { name: "planet", build: |stage, _, _| Ok(Box::new(planet::build(stage))) },
    Listing {
        name: "crowd",
        build: |stage, _, agents| Ok(Box::new(crowd::build(stage, agents.unwrap_or(CROWD_AGENTS))?)),
    },
    Listing {
        name: "town",
        build: |stage, _, agents| Ok(Box::new(town::build(stage, agents.unwrap_or(TOWN_WALKERS))?)),
    },
    Listing { name: "network", build: |stage, player, _| Ok(Box::new(network::build(stage, player)?)) },
];

/// The scenes on offer and which is current. The user's own level, if there is one, comes after the built-in ones.
#[derive(Clone)]
pub struct Programme {
    level: Option<Rc<Level>>,
    agents: Option<usize>,
    current: usize,
}

impl Programme {
    /// Starts at the level, or else at the scene named, or else at the first.
    pub fn new(scene: Option<&str>, level: Option<Level>, agents: Option<usize>) -> Self {
        let named = SCENES.iter().position(|listing| Some(listing.name) == scene);
        Self {
            current: if level.is_some() { SCENES.len() } else { named.unwrap_or(0) },
            level: level.map(Rc::new),
            agents,
        }
    }

    /// The same, at another level of the user's.
    pub fn with_level(&self, level: Level) -> Self {
        Self::new(None, Some(level), self.agents.filter(|_| self.level.is_some()))
    }

    /// The same, at the scene that has this place among its names.
    pub fn at(&self, current: usize) -> Self {
        Self { current, ..self.clone() }
    }

    pub fn advanced(&self, by: isize) -> Self {
        self.at((self.current as isize + by).rem_euclid(self.names().count() as isize) as usize)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        SCENES.into_iter().map(|listing| listing.name).chain(self.level.as_ref().map(|_| "level"))
    }

    pub fn name(&self) -> &'static str {
        self.names().nth(self.current).unwrap_or_default()
    }

    pub fn build(&self, stage: &mut Stage, player: &Player) -> Built {
        match &self.level {
            Some(level) if self.current == SCENES.len() => own_level::build(stage, level, self.agents.unwrap_or(0)),
            _ => (SCENES[self.current].build)(stage, player, self.agents),
        }
    }
}
