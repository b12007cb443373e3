//! Streets, a terrace, a canal, a tower and a walled garden, and the folk who go about them.

mod canal;
mod ferry;
pub mod guard;
mod passage;
mod tower;

use super::folk::{self, Folk};
use super::formation::Npc;
use super::{Scene, island};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::palette::{BLUE, CREAM, GRASS, INK, MIST, PINK, WOOD, bright};
use crate::art::{Mesh, Sketch};
use crate::camera::Framing;
use crate::player::Player;
use crate::stage::{Solid, Stage};
use ferry::Ferry;
use footwork::{Character, Controller, Error, Navigator, Physics, Swim, Target, Walker, WalkerConfig};
use guard::Guard;
use passage::Passage;
use rapier3d::prelude::*;

const HALF_WIDTH: f32 = 42.0;
const RISER: f32 = 0.2;
const TREAD: f32 = 0.4;
/// The middle of the garden's door when it is shut, how far it rises, and how long it stays either way, in seconds.
const DOOR: Vector = Vector::new(-14.0, 1.25, -1.0);
const DOOR_RISE: f32 = 2.3;
const DOOR_TIME: f32 = 12.0;
/// How far behind the player the companion keeps, in metres.
const AT_HEEL: f32 = 2.0;

#[derive(Clone)]
pub struct Town {
    folk: Folk,
    guard: Guard,
    companion: Npc,
    ferry: Ferry,
    passages: [Passage; 2],
    door: RigidBodyHandle,
    is_door_open: bool,
    door_moves_in: f32,
}

pub fn build(stage: &mut Stage, walkers: usize) -> Result<Town, Error> {
    stage.framing = Framing { pitch: 0.5, distance: 17.0 };
    stage.start.feet = Vector::Z * 6.0;
    island::countryside(stage, HALF_WIDTH);
    canal::build(stage);
    let tower = tower::build(stage);
    add_terrace(stage);
    let door = add_garden(stage);
    let plots = [-27.0, -13.0, 13.0, 27.0].into_iter().flat_map(|x| [[x, -24.0], [x, 18.0]]);
    plots.chain([[0.0, -30.0], [28.0, 2.0]]).enumerate().for_each(|(index, plot)| add_house(stage, plot, index));
    let (guard, companion) = (Guard::new(stage)?, add_companion(stage)?);
    let ferry = Ferry::build(stage)?;
    let mesh = folk::begin_bake(stage)?.finish()?;
    let mut folk = Folk::new(stage, mesh, walkers)?;
    folk.bathing_places = [-30.0, -14.0, -7.0].map(|x| Vector::new(x, canal::LEVEL - 1.0, canal::MIDDLE)).into();
    let passages = tower::connect(stage, &mut folk, tower)?;
    Ok(Town { folk, guard, companion, ferry, passages, door, is_door_open: true, door_moves_in: DOOR_TIME })
}

fn add_companion(stage: &mut Stage) -> Result<Npc, Error> {
    let walker = Walker::spawn(&mut stage.world, stage.start.feet - Vector::X * AT_HEEL, WalkerConfig::default())?;
    stage.show_people([(walker.body(), CREAM)]);
    Ok(Character::new(walker, (Navigator::default(), Some(Swim::default()))))
}

fn add_house(stage: &mut Stage, [x, z]: [f32; 2], index: usize) {
    let height = 3.6 + (index % 3) as f32;
    let roof = Mesh::spike(6.0, 2.4, 4).turned(Vector::Y * std::f32::consts::FRAC_PI_4).at(Vector::Y * height / 2.0);
    let mut house = Solid::block([8.0, height, 8.0], Matt.of(CREAM)).with_trim(roof, Matt.of(bright(index)));
    for along in [-2.4, 0.0, 2.4] {
        let sill = 2.0 - height / 2.0;
        house = house
            .with_trim(Mesh::rounded_box([1.0, 1.3, 8.1], 0.04).at([along, sill, 0.0]), Glossy.of(INK))
            .with_trim(Mesh::rounded_box([8.1, 1.3, 1.0], 0.04).at([0.0, sill, along]), Glossy.of(INK));
    }
    stage.fix(house, [x, height / 2.0, z]);
}

/// Stairs whose top step starts over `head`, and which go down along `outwards`.
fn add_stairs(stage: &mut Stage, head: Vector, outwards: Vector, steps: usize, width: f32) {
    let across = outwards.cross(Vector::Y).abs();
    for step in 0..steps {
        let height = RISER * (steps - step) as f32;
        let size = across * width + outwards.abs() * TREAD + Vector::Y * height;
        let centre = head + outwards * (TREAD * (step as f32 + 0.5)) + Vector::Y * (height / 2.0);
        stage.fix(Solid::block(size, Matt.of(CREAM)), centre);
    }
}

fn add_terrace(stage: &mut Stage) {
    stage.fix(Solid::block([9.0, 2.0, 9.0], Tiled.of(PINK)), [14.5, 1.0, 2.0]);
    add_stairs(stage, Vector::new(10.0, 0.0, 2.0), Vector::NEG_X, 10, 4.0);
    stage.fix(Solid::drum(1.2, 2.5, Matt.of(MIST)), [15.0, 3.25, 2.0]);
}

/// It has the door to the east, and a gap to the west that is always open.
fn add_garden(stage: &mut Stage) -> RigidBodyHandle {
    stage.scenery.add(Mesh::rounded_box([12.0, 0.04, 8.0], 0.01).at([-20.0, 0.0, 0.5]), Tiled.of(GRASS));
    for z in [-3.5, 4.5] {
        stage.fix(Solid::block([12.4, 2.0, 0.4], Matt.of(MIST)), [-20.0, 1.0, z]);
    }
    for x in [DOOR.x, -26.0] {
        stage.fix(Solid::block([0.4, 2.0, 1.3], Matt.of(MIST)), [x, 1.0, -2.85]);
        stage.fix(Solid::block([0.4, 2.0, 4.3], Matt.of(MIST)), [x, 1.0, 2.35]);
    }
    for side in [-1.4, 1.4] {
        stage.fix(Solid::block([0.5, 5.0, 0.4], Matt.of(WOOD)), DOOR.with_y(2.5) + Vector::Z * side);
    }
    stage.spawn(Solid::block([0.2, 2.5, 2.4], Glossy.of(BLUE)), RigidBodyBuilder::fixed(), DOOR + Vector::Y * DOOR_RISE)
}

impl Town {
    fn is_doorway_empty(&self, world: &PhysicsWorld) -> bool {
        let doorway = world.colliders[world.bodies[self.door].colliders()[0]].shape();
        world.intersect_shape(Pose::from_translation(DOOR), doorway, QueryFilter::only_dynamic()).next().is_none()
    }
}

impl Scene for Town {
    fn update(&mut self, stage: &mut Stage, player: &mut Player) {
        let dt = stage.world.integration_parameters.dt;
        self.door_moves_in -= dt;
        if self.door_moves_in <= 0.0 && (!self.is_door_open || self.is_doorway_empty(&stage.world)) {
            self.is_door_open ^= true;
            self.door_moves_in = DOOR_TIME;
            let rise = if self.is_door_open { DOOR_RISE } else { 0.0 };
            stage.teleport(self.door, Pose::from_translation(DOOR + Vector::Y * rise));
            self.folk.rebake(stage);
        }
        self.passages.iter_mut().for_each(|passage| passage.update(stage, &mut self.folk));
        self.ferry.update(stage);
        self.folk.update(stage, player);
        self.companion.abilities.0.follow(Target::Body(player.hero.body()), AT_HEEL);
        let mut physics = self.folk.physics(&mut stage.world);
        let outcomes = [self.guard.update(&mut physics, dt), self.companion.update(&mut physics)];
        stage.note_faults(outcomes.into_iter().filter_map(Result::err));
    }

    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        player.hero.update(&mut Physics::from(&mut *world).with_surfaces(&folk::surface_of))?;
        world.step();
        Ok(())
    }

    fn walkers(&self) -> Vec<&Walker> {
        let others = self.ferry.crew.iter().chain([&self.guard.npc]).map(|npc| &npc.walker);
        others.chain([&self.companion.walker]).chain(self.folk.walkers()).collect()
    }

    fn act(&mut self, stage: &mut Stage, player: &mut Player) {
        self.folk.act(stage, player);
    }

    fn click(&mut self, stage: &mut Stage, player: &Player, sight_line: Ray) {
        self.folk.click(stage, player, sight_line);
    }

    fn sketch(&self, world: &PhysicsWorld, player: &Player, sketch: &mut Sketch) {
        self.folk.sketch(world, player, sketch);
    }

    fn sketch_debug_lines(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        self.folk.sketch_debug_lines(world, sketch);
        self.ferry.sketch_debug_lines(sketch);
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        self.folk.hint()
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        self.folk.readings()
    }
}
