//! A scene whose folk appear once its mesh has been baked. The player can move meanwhile.

use super::Scene;
use super::folk::{self, Folk};
use crate::art::Sketch;
use crate::player::Player;
use crate::stage::Stage;
use footwork::{Error, NavBake, Walker};
use rapier3d::prelude::*;
use std::cell::Cell;
use std::rc::Rc;
use web_time::{Duration, Instant};

/// How long it bakes before the scene starts, and then in each tick.
const FIRST_SPELL: Duration = Duration::from_secs(1);
const TICK_SPELL: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct Baking {
    /// Rewinding does not undo it.
    bake: Rc<Cell<Option<NavBake>>>,
    progress: f32,
    walkers: usize,
    folk: Option<Folk>,
}

impl Baking {
    pub fn begin(stage: &mut Stage, walkers: usize) -> Result<Self, Error> {
        let mut scene =
            Self { bake: Rc::new(Some(folk::begin_bake(stage)?).into()), progress: 0.0, walkers, folk: None };
        scene.bake_for(FIRST_SPELL, stage)?;
        Ok(scene)
    }

    fn bake_for(&mut self, spell: Duration, stage: &mut Stage) -> Result<(), Error> {
        let Some(mut bake) = self.bake.take() else { return Ok(()) };
        let started = Instant::now();
        while !bake.is_done() && started.elapsed() < spell {
            bake.advance(1)?;
        }
        if bake.is_done() {
            self.folk = Some(Folk::new(stage, bake.finish()?, self.walkers)?);
        } else {
            self.progress = bake.progress();
            self.bake.set(Some(bake));
        }
        Ok(())
    }
}

impl Scene for Baking {
    fn update(&mut self, stage: &mut Stage, player: &mut Player) {
        let baked = self.bake_for(TICK_SPELL, stage);
        stage.note_faults(baked.err());
        self.folk.iter_mut().for_each(|folk| folk.update(stage, player));
    }

    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        folk::step_among_surfaces(world, player)
    }

    fn walkers(&self) -> Vec<&Walker> {
        self.folk.iter().flat_map(Folk::walkers).collect()
    }

    fn act(&mut self, stage: &mut Stage, player: &mut Player) {
        self.folk.iter_mut().for_each(|folk| folk.act(stage, player));
    }

    fn click(&mut self, stage: &mut Stage, player: &Player, sight_line: Ray) {
        self.folk.iter_mut().for_each(|folk| folk.click(stage, player, sight_line));
    }

    fn sketch(&self, world: &PhysicsWorld, player: &Player, sketch: &mut Sketch) {
        self.folk.iter().for_each(|folk| folk.sketch(world, player, sketch));
    }

    fn sketch_debug_lines(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        self.folk.iter().for_each(|folk| folk.sketch_debug_lines(world, sketch));
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        self.folk.as_ref()?.hint()
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        let progress = self.folk.is_none().then(|| ("Baking", format!("{:.0}%", 100.0 * self.progress)));
        progress.into_iter().chain(self.folk.iter().flat_map(Folk::readings)).collect()
    }
}
