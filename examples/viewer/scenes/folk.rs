//! Walkers who run errands over a navigation mesh, and come when they are called.

use super::Scene;
use super::crowd::walker_model;
use crate::art::Sketch;
use crate::art::palette::{CORAL, GOLD, SEA, VIOLET, WHITE, bright};
use crate::player::Player;
use crate::stage::Stage;
use fastrand::Rng;
use footwork::{
    Character, Controller, Error, LinkKind, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig, update_all,
};
use rapier3d::prelude::*;

/// Their walking speeds are from this to twice this, in m/s.
const SLOWEST: f32 = 1.6;
/// How long a call holds them, in seconds.
const CALL_TIME: f32 = 30.0;
/// How many places they choose their errands from, for each of them, and how many tries each may take to find.
const PLACES_EACH: usize = 2;
const TRIES_EACH: usize = 20;
/// Places are at least this far apart, in metres.
const SPACING: f32 = 0.9;
/// Lines are drawn this far above the ground, in metres.
const LIFT: Vector = Vector::new(0.0, 0.08, 0.0);

const HINT: [&str; 2] = [
    "Click, or press E, to call them to a spot. G shows their ways",
    "North calls them to you. Select shows their ways",
];

pub struct Folk {
    mesh: NavMesh,
    npcs: Vec<Character<Navigator>>,
    places: Vec<Vector>,
    random: Rng,
    /// Where they have been called to, and for how much longer.
    call: Option<(Vector, f32)>,
}

impl Folk {
    /// Bakes what is on the stage, and adds `count` walkers, or as many as fit, where they can reach the player.
    pub fn new(stage: &mut Stage, count: usize) -> Result<Self, Error> {
        let mut config = WalkerConfig::default();
        config.stride.speed = SLOWEST;
        let mesh = NavMesh::bake(&View::from(&stage.world), &config)?;
        let mut random = Rng::with_seed(1);
        let places = places_joined_to(&mesh, stage.start.feet, PLACES_EACH * count, &mut random);
        let mut npcs = Vec::new();
        for feet in places.iter().take(count) {
            config.stride.speed = SLOWEST * (1.0 + random.f32());
            npcs.push(Character::new(Walker::spawn(&mut stage.world, *feet, config)?, Navigator::default()));
        }
        stage.show(walker_model(), npcs.iter().enumerate().map(|(index, npc)| (npc.body(), bright(index))));
        Ok(Self { mesh, npcs, places, random, call: None })
    }

    pub fn rebake(&mut self, stage: &mut Stage) {
        stage.fault = self.mesh.rebake(&View::from(&stage.world)).err().or(stage.fault.take());
    }
}

impl Scene for Folk {
    fn update(&mut self, stage: &mut Stage, _: &mut Player) {
        let dt = stage.world.integration_parameters.dt;
        self.call = self.call.map(|(spot, seconds)| (spot, seconds - dt)).filter(|(_, seconds)| *seconds > 0.0);
        for npc in &mut self.npcs {
            if let Some((spot, _)) = self.call {
                npc.abilities.go_to(spot);
            } else if npc.abilities.status() != Status::Running {
                npc.abilities.go_to(self.places[self.random.usize(..self.places.len())]);
            }
        }
        let errors = update_all(&mut Physics::from(&mut stage.world).with_nav_mesh(&self.mesh), &mut self.npcs);
        stage.fault = errors.into_iter().map(|(_, error)| error).next().or(stage.fault.take());
    }

    /// Calls them to just ahead of the player, or lets them go if they have been called.
    fn act(&mut self, _: &mut Stage, player: &mut Player) {
        self.call = self.call.is_none().then(|| (player.feet() + player.facing() * 4.0, CALL_TIME));
    }

    fn click(&mut self, stage: &mut Stage, _: &Player, sight_line: Ray) {
        if let Some((_, distance)) = stage.world.cast_ray(&sight_line, 200.0, true, QueryFilter::only_fixed()) {
            self.call = Some((sight_line.point_at(distance), CALL_TIME));
        }
    }

    fn sketch(&self, _: &PhysicsWorld, _: &Player, sketch: &mut Sketch) {
        if let Some((spot, _)) = self.call {
            sketch.circle(spot + LIFT, Vector::Y, spot + LIFT + Vector::X, GOLD, 4.0);
        }
    }

    fn sketch_debug_lines(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        for corners in self.mesh.polygons() {
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                sketch.line(from + LIFT, to + LIFT, SEA, 1.5);
            }
        }
        for link in self.mesh.links() {
            let colour = if link.kind == LinkKind::Drop { CORAL } else { VIOLET };
            let bend = link.from.midpoint(link.to).with_y(link.from.y.max(link.to.y) + 0.5);
            sketch.line(link.from + LIFT, bend, colour, 2.5);
            sketch.line(bend, link.to + LIFT, colour, 2.5);
        }
        for npc in &self.npcs {
            let mut from = world.bodies[npc.body()].translation();
            for corner in npc.abilities.path() {
                sketch.line(from + 2.0 * LIFT, corner.point + 2.0 * LIFT, WHITE, 1.0);
                from = corner.point;
            }
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(HINT)
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        let on_the_way = self.npcs.iter().filter(|npc| npc.abilities.status() == Status::Running).count();
        vec![("Walkers", self.npcs.len().to_string()), ("On the way", on_the_way.to_string())]
    }
}

/// Up to `count` places, spread evenly, that can be walked to from `start`.
fn places_joined_to(mesh: &NavMesh, start: Vector, count: usize, random: &mut Rng) -> Vec<Vector> {
    let is_joined = |[a, b, c]: &[Vector; 3]| {
        let path = mesh.path(start, (a + b + c) / 3.0);
        path.is_some_and(|path| path.reaches_goal && path.corners.iter().all(|corner| corner.link.is_none()))
    };
    let triangles: Vec<_> = mesh.triangles().filter(is_joined).collect();
    let mut total = 0.0;
    let add_area = |[a, b, c]: &[Vector; 3]| {
        total += Triangle::new(*a, *b, *c).area();
        total
    };
    let areas_so_far: Vec<f32> = triangles.iter().map(add_area).collect();
    // One to a cell of a grid, in every other cell, keeps them apart.
    let mut taken = std::collections::HashSet::new();
    let try_place = |_| {
        let chosen = total * random.f32();
        let [a, b, c] = *triangles.get(areas_so_far.partition_point(|area| *area < chosen))?;
        let place = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
        let cell = (place / SPACING).floor().as_ivec3();
        let has_room = cell.x % 2 == 0 && cell.z % 2 == 0 && place.distance(start) > 2.0 * SPACING;
        (has_room && taken.insert(cell)).then_some(place)
    };
    (0..TRIES_EACH * count).filter_map(try_place).take(count).collect()
}
