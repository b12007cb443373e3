//! Walkers who wander or run errands over a navigation mesh, and come when they are called.

use super::Scene;
use super::formation::{Formation, Npc};
use crate::art::Sketch;
use crate::art::palette::{CORAL, GOLD, SEA, VIOLET, WHITE, bright};
use crate::player::Player;
use crate::stage::Stage;
use fastrand::Rng;
use footwork::{
    Character, Controller, Error, LinkKind, NavBake, NavMesh, Navigator, Physics, Status, Surface, Swim, View, Walker,
    WalkerConfig, update_all,
};
use rapier3d::prelude::*;

/// The user data of colliders that are more than solid.
pub const WATER: u128 = 1;
pub const LADDER: u128 = 2;
pub const ROPE: u128 = 3;
/// The area of the mesh that they keep off.
const FORBIDDEN: u8 = 1;
/// One in this many of them can swim.
const ONE_SWIMMER_IN: usize = 3;
/// One in this many wanders within this many metres of home, and the rest run errands.
const ONE_WANDERER_IN: usize = 3;
const WANDERING_RANGE: f32 = 10.0;
/// Their errands are within this many metres of the player's start.
const RANGE: f32 = 150.0;
/// This share of errands are to an attraction, and this share of a swimmer's are to bathe.
const ATTRACTION_SHARE: f32 = 0.08;
const BATHING_SHARE: f32 = 0.2;
/// Their walking speeds are from this to twice this, in m/s.
const SLOWEST: f32 = 1.6;
/// How long a call or a formation holds them, in seconds.
const CALL_TIME: f32 = 30.0;
/// How many places they choose their errands from, for each of them, and how many tries each may take to find.
const PLACES_EACH: usize = 2;
const TRIES_EACH: usize = 20;
/// Places are at least this far apart, in metres.
const SPACING: f32 = 0.9;
/// Lines are drawn this far above the ground, in metres.
const LIFT: Vector = Vector::new(0.0, 0.08, 0.0);

const HINT: [&str; 2] = [
    "Click to send a group to a formation. E calls them all. G shows their ways",
    "North calls them to you. Select shows their ways",
];

#[derive(Clone)]
pub struct Folk {
    pub mesh: NavMesh,
    pub npcs: Vec<Npc>,
    /// Places that they visit more often than others.
    pub attractions: Vec<Vector>,
    pub bathing_places: Vec<Vector>,
    places: Vec<Vector>,
    random: Rng,
    /// Where they have been called to, and for how much longer.
    call: Option<(Vector, f32)>,
    formation: Option<(Formation, f32)>,
}

pub fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    match collider.user_data {
        WATER => Surface::water(),
        LADDER => Surface::ladder(),
        ROPE => Surface::rope(),
        _ => Surface::default(),
    }
}

pub fn step_among_surfaces(world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
    player.hero.update(&mut Physics::from(&mut *world).with_surfaces(&surface_of))?;
    world.step();
    Ok(())
}

fn view_of(stage: &Stage) -> View<'_> {
    View::from(&stage.world).with_surfaces(&surface_of)
}

/// Starts on a mesh of what is on the stage.
pub fn begin_bake(stage: &Stage) -> Result<NavBake, Error> {
    let mut config = WalkerConfig::default();
    config.stride.speed = SLOWEST;
    NavMesh::begin_bake(&view_of(stage), &config)
}

impl Folk {
    /// Adds `count` walkers, or as many as fit, where they can reach the player.
    pub fn new(stage: &mut Stage, mesh: NavMesh, count: usize) -> Result<Self, Error> {
        let mut config = *mesh.config();
        let mut random = Rng::with_seed(1);
        let places = places_joined_to(&mesh, stage.start.feet, PLACES_EACH * count, &mut random);
        let mut npcs = Vec::new();
        for (index, feet) in places.iter().take(count).enumerate() {
            config.stride.speed = SLOWEST * (1.0 + random.f32());
            let mut navigator = Navigator::default();
            navigator.set_area_cost(FORBIDDEN, None)?;
            let swim = index.is_multiple_of(ONE_SWIMMER_IN).then(Swim::default);
            npcs.push(Character::new(Walker::spawn(&mut stage.world, *feet, config)?, (navigator, swim)));
        }
        stage.show_people(npcs.iter().enumerate().map(|(index, npc)| (npc.body(), bright(index))));
        Ok(Self {
            mesh,
            npcs,
            attractions: Vec::new(),
            bathing_places: Vec::new(),
            places,
            random,
            call: None,
            formation: None,
        })
    }

    pub fn rebake(&mut self, stage: &mut Stage) {
        let rebaked = self.mesh.rebake(&view_of(stage));
        stage.note_faults(rebaked.err());
    }

    pub fn physics<'a>(&'a self, world: &'a mut PhysicsWorld) -> Physics<'a> {
        Physics::from(world).with_nav_mesh(&self.mesh).with_surfaces(&surface_of)
    }

    fn dismiss_formation(&mut self) {
        self.formation.take().into_iter().for_each(|(formation, _)| formation.dismiss(&mut self.npcs));
    }

    /// Keeps them off the ground in `region`.
    pub fn forbid(&mut self, stage: &Stage, region: Aabb) -> Result<(), Error> {
        self.mesh.set_area(&view_of(stage), region, FORBIDDEN)
    }
}

impl Scene for Folk {
    fn update(&mut self, stage: &mut Stage, _: &mut Player) {
        let dt = stage.world.integration_parameters.dt;
        self.call = self.call.map(|(spot, seconds)| (spot, seconds - dt)).filter(|(_, seconds)| *seconds > 0.0);
        self.formation.iter_mut().for_each(|(_, seconds)| *seconds -= dt);
        if self.call.is_some() || self.formation.as_ref().is_some_and(|(_, seconds)| *seconds <= 0.0) {
            self.dismiss_formation();
        }
        for (index, (navigator, swim)) in self.npcs.iter_mut().map(|npc| &mut npc.abilities).enumerate() {
            match (navigator.status(), self.call) {
                _ if self.formation.as_ref().is_some_and(|(formation, _)| formation.has(index)) => {}
                (Status::Waiting, _) => {}
                (_, Some((spot, _))) => navigator.go_to(spot),
                _ if index % ONE_WANDERER_IN == 1 => navigator.wander(self.places[index], WANDERING_RANGE, 1),
                (Status::Running | Status::Blocked, None) => {}
                (_, None) => {
                    let choices = match self.random.f32() {
                        draw if draw < ATTRACTION_SHARE => &self.attractions,
                        draw if draw > 1.0 - BATHING_SHARE && swim.is_some() => &self.bathing_places,
                        _ => &self.places,
                    };
                    let choices = if choices.is_empty() { &self.places } else { choices };
                    navigator.go_to(choices[self.random.usize(..choices.len())]);
                }
            }
        }
        let mut physics = Physics::from(&mut stage.world).with_nav_mesh(&self.mesh).with_surfaces(&surface_of);
        let errors = update_all(&mut physics, &mut self.npcs);
        stage.note_faults(errors.into_iter().map(|(_, error)| error));
    }

    fn walkers(&self) -> Vec<&Walker> {
        self.npcs.iter().map(|npc| &npc.walker).collect()
    }

    /// Calls them to just ahead of the player, or lets them go if they have been called.
    fn act(&mut self, _: &mut Stage, player: &mut Player) {
        self.call = self.call.is_none().then(|| (player.feet() + player.facing() * 4.0, CALL_TIME));
    }

    fn click(&mut self, stage: &mut Stage, player: &Player, sight_line: Ray) {
        let scenery = QueryFilter::only_fixed().exclude_sensors();
        let Some((_, distance)) = stage.world.cast_ray(&sight_line, 200.0, true, scenery) else { return };
        let middle = sight_line.point_at(distance);
        let facing = (player.feet() - middle).with_y(0.0).normalize_or(Vector::Z);
        self.dismiss_formation();
        self.call = None;
        match Formation::send(&mut self.npcs, &stage.world, &self.mesh, middle, facing) {
            Ok(formation) => self.formation = Some((formation, CALL_TIME)),
            Err(error) => stage.note_faults([error]),
        }
    }

    fn sketch(&self, _: &PhysicsWorld, _: &Player, sketch: &mut Sketch) {
        if let Some((spot, _)) = self.call {
            sketch.circle(spot + LIFT, Vector::Y, spot + LIFT + Vector::X, GOLD, 4.0);
        }
        for slot in self.formation.iter().flat_map(|(formation, _)| &formation.slots) {
            sketch.circle(slot + LIFT, Vector::Y, slot + LIFT + Vector::X * 0.4, GOLD, 3.0);
        }
    }

    fn sketch_debug_lines(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        sketch_mesh(&self.mesh, sketch);
        for npc in &self.npcs {
            let mut from = world.bodies[npc.body()].translation();
            for corner in npc.abilities.0.path() {
                sketch.line(from + 2.0 * LIFT, corner.point + 2.0 * LIFT, WHITE, 1.0);
                from = corner.point;
            }
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(HINT)
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        let on_the_way = self.npcs.iter().filter(|npc| npc.abilities.0.status() == Status::Running).count();
        vec![("Walkers", self.npcs.len().to_string()), ("On the way", on_the_way.to_string())]
    }
}

pub fn sketch_mesh(mesh: &NavMesh, sketch: &mut Sketch) {
    for corners in mesh.polygons() {
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            sketch.line(from + LIFT, to + LIFT, SEA, 1.5);
        }
    }
    for link in mesh.links() {
        let colour = if link.kind == LinkKind::Drop { CORAL } else { VIOLET };
        let bend = link.from.midpoint(link.to).with_y(link.from.y.max(link.to.y) + 0.5);
        sketch.line(link.from + LIFT, bend, colour, 2.5);
        sketch.line(bend, link.to + LIFT, colour, 2.5);
    }
}

/// Up to `count` places, spread evenly, that can be walked to from `start`.
fn places_joined_to(mesh: &NavMesh, start: Vector, count: usize, random: &mut Rng) -> Vec<Vector> {
    let is_in_range = |corners: &[Vector; 3]| corners.iter().any(|corner| corner.distance(start) < RANGE);
    let is_joined = |[a, b, c]: &[Vector; 3]| {
        let path = mesh.path(start, (a + b + c) / 3.0);
        path.is_some_and(|path| path.reaches_goal && path.corners.iter().all(|corner| corner.link.is_none()))
    };
    let triangles: Vec<_> = mesh.triangles().filter(is_in_range).filter(is_joined).collect();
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
