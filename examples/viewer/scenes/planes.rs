//! Paper planes to throw, others that chase the player, and one that flies a figure of eight.

use super::flying::{Lapper, Squadron, Trail};
use super::{Scene, island};
use crate::art::Finish::Matt;
use crate::art::palette::*;
use crate::art::{Sketch, Sky, props};
use crate::camera::Framing;
use crate::player::Player;
use crate::settings::Settings;
use crate::stage::{Solid, Stage};
use footwork::{Controller, Error, Homing, HomingConfig, Status, Target, View};
use rapier3d::prelude::*;
use std::collections::VecDeque;

const HALF_WIDTH: f32 = 24.0;
const PLANES_TO_THROW: usize = 8;
/// How far ahead of the player the action button throws.
const THROW_DISTANCE: f32 = 11.0;
/// Above the player's feet, and clear of their head.
const OVERHEAD: Vector = Vector::new(0.0, 2.5, 0.0);
const PREVIEW_SECONDS: f32 = 12.0;
const FIGURE_OF_EIGHT: [[f32; 3]; 8] = [
    [0.0, 5.2, -5.0],
    [5.0, 4.5, -8.5],
    [8.0, 3.5, -5.0],
    [5.0, 2.8, -1.5],
    [0.0, 3.0, -5.0],
    [-5.0, 4.0, -8.5],
    [-8.0, 5.0, -5.0],
    [-5.0, 5.5, -1.5],
];

#[derive(Clone)]
struct Throw {
    flight: Homing,
    trail: Trail,
    colour: Colour,
    /// Once a plane has landed its flight is no longer updated, and it is a body like any other.
    is_flying: bool,
}

#[derive(Clone)]
pub struct Planes {
    /// The one thrown longest ago is first, and is the next to be reused.
    throws: VecDeque<Throw>,
    squadron: Squadron,
    gold_plane: Lapper,
    arrivals: usize,
}

pub fn build(stage: &mut Stage, player: &Player) -> Result<Planes, Error> {
    stage.sky = Sky::EVENING;
    stage.framing = Framing { pitch: 0.3, distance: 9.0 };
    island::ground(stage, HALF_WIDTH, GRASS);
    island::countryside(stage, HALF_WIDTH);
    for (index, foot) in [[-6.5, 0.0, -7.0], [2.0, 0.0, -13.0], [10.0, 0.0, -8.0]].into_iter().enumerate() {
        pyramid(stage, foot.into(), bright(2 * index));
    }

    let mut squadron = Squadron::default();
    for perch in [[-9.0, 4.5, -9.0], [13.0, 5.0, -12.0], [3.0, 6.0, -19.0]].map(Vector::from) {
        squadron.add(
            stage,
            perch,
            &[Target::OnBody(player.hero.walker.body(), OVERHEAD), Target::Point(perch)],
            WHITE,
        )?;
    }
    let gold_plane = Lapper::new(stage, &FIGURE_OF_EIGHT, 6.5, GOLD);
    let throws = (0..PLANES_TO_THROW).map(|index| stowed_plane(stage, bright(index))).collect::<Result<_, _>>()?;
    Ok(Planes { throws, squadron, gold_plane, arrivals: 0 })
}

/// Boxes light enough for a plane to knock down.
fn pyramid(stage: &mut Stage, foot: Vector, colour: Colour) {
    const SIDE: f32 = 0.6;
    const ROWS: usize = 4;
    for row in 0..ROWS {
        for column in row..ROWS {
            let across = 1.1 * (column as f32 - (ROWS + row - 1) as f32 / 2.0);
            let block = Solid::block([SIDE; 3], Matt.of([colour, CREAM][row % 2])).with_mass(0.5);
            stage.spawn(block, RigidBodyBuilder::dynamic(), foot + Vector::new(across, row as f32 + 0.5, 0.0) * SIDE);
        }
    }
}

fn stowed_plane(stage: &mut Stage, colour: Colour) -> Result<Throw, Error> {
    let body = RigidBodyBuilder::dynamic().enabled(false);
    let (body, _) = stage.world.insert(body, ColliderBuilder::cuboid(0.25, 0.1, 0.3).mass(1.0));
    stage.show(props::paper_plane(), [(body, colour)]);
    let flight = Homing::new(body, Target::Point(Vector::ZERO), HomingConfig::default())?;
    Ok(Throw { flight, trail: Trail::default(), colour, is_flying: false })
}

/// Where the action button throws.
fn spot_ahead(player: &Player) -> Vector {
    (player.feet() + player.facing() * THROW_DISTANCE).with_y(0.0)
}

impl Planes {
    fn throw(&mut self, stage: &mut Stage, player: &Player, spot: Vector) {
        let Some(mut throw) = self.throws.pop_front() else { return };
        let body = throw.flight.body();
        stage.world.bodies[body].set_enabled(true);
        stage.teleport(body, player.pose_at(1.0) * Pose::from_translation(OVERHEAD));
        // A little high, so that the plane arrives before it scrapes the ground.
        throw.flight.set_target(Target::Point(spot + Vector::Y * 0.2));
        throw.flight.restart();
        self.throws.push_back(Throw { trail: Trail::default(), is_flying: true, ..throw });
    }
}

impl Scene for Planes {
    fn tune(&mut self, stage: &mut Stage, settings: &Settings) -> Result<(), Error> {
        self.throws.iter_mut().try_for_each(|throw| throw.flight.set_config(settings.motions.homing))?;
        self.gold_plane.tune(stage, settings.motions.path_move)
    }

    fn update(&mut self, stage: &mut Stage, _: &mut Player) {
        self.squadron.update(stage);
        self.gold_plane.update(stage);
        for throw in &mut self.throws {
            let body = &stage.world.bodies[throw.flight.body()];
            throw.trail.extend(body.translation());
            if throw.is_flying {
                stage.drive([&mut throw.flight]);
                throw.is_flying = throw.flight.status() == Status::Running;
                self.arrivals += usize::from(throw.flight.status() == Status::Done);
            }
        }
    }

    fn act(&mut self, stage: &mut Stage, player: &mut Player) {
        self.throw(stage, player, spot_ahead(player));
    }

    fn click(&mut self, stage: &mut Stage, player: &Player, sight_line: Ray) {
        let not_the_player = QueryFilter::default().exclude_rigid_body(player.hero.walker.body());
        if let Some((_, distance)) = stage.world.cast_ray(&sight_line, 200.0, true, not_the_player) {
            self.throw(stage, player, sight_line.point_at(distance));
        }
    }

    fn sketch(&self, world: &PhysicsWorld, player: &Player, sketch: &mut Sketch) {
        let mark = |sketch: &mut Sketch, spot: Vector, colour| {
            sketch.circle(spot, Vector::Y, spot + Vector::X * 0.5, colour, 2.5)
        };
        mark(sketch, spot_ahead(player) + Vector::Y * 0.03, WHITE);
        self.squadron.sketch(sketch);
        self.gold_plane.sketch(sketch);
        for throw in &self.throws {
            throw.trail.sketch(sketch, throw.colour);
            if throw.is_flying
                && let Ok(path) = throw.flight.preview(&View::from(world), PREVIEW_SECONDS)
                && let Target::Point(spot) = throw.flight.target()
            {
                // Dashes are counted from the far end, so that they stay put as the plane flies along them.
                path.rchunks_exact(4).for_each(|dash| sketch.line(dash[0], dash[2], throw.colour, 2.5));
                mark(sketch, spot, throw.colour);
            }
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["Click to throw a plane there, or E to throw at the ring", "North throws a plane at the ring"])
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        vec![("Arrivals", self.arrivals.to_string())]
    }
}
