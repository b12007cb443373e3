//! A level that is one mesh: a file's, or a generated building.

#[path = "../../examples/check_level/audit/places.rs"]
mod places;

use footwork::{Controller, Walker, WalkerConfig, update_all};
use rapier3d::prelude::*;

use super::layout::{WALK_SPEED, circling, stick_for};

/// The least distance between two walkers at the start.
const SPACING: Real = 2.0;
/// Places are tried out for this long.
const TRIAL_TICKS: usize = 480;
/// The building has this many rooms along each side, on each storey.
const ROOMS: usize = 6;
const STOREYS: usize = 2;
const ROOM_WIDTH: Real = 9.0;
const STOREY_HEIGHT: Real = 4.0;
const DOOR_WIDTH: Real = 2.0;
/// A room's floor is this many slabs across, as a modular kit's would be.
const SLABS: usize = 3;

#[derive(Clone)]
pub struct Level(SharedShape);

impl Level {
    /// Rooms with doorways, each holding pillars, a stepped dais or a ramp.
    pub fn building() -> Self {
        let mut mesh = Mesh::default();
        for index in 0..ROOMS * ROOMS * STOREYS {
            let (column, row, storey) = (index % ROOMS, index / ROOMS % ROOMS, index / (ROOMS * ROOMS));
            let centre =
                Vector::new(column as Real * ROOM_WIDTH, storey as Real * STOREY_HEIGHT, row as Real * ROOM_WIDTH);
            mesh.add_floor(centre);
            mesh.add_furniture(centre, column + 2 * row);
            for (axis, place) in [(Vector::X, column), (Vector::Z, row)] {
                mesh.add_wall(centre, -axis, place > 0);
                if place == ROOMS - 1 {
                    mesh.add_wall(centre, axis, false);
                }
            }
        }
        mesh.into_level().expect("the building has triangles")
    }

    /// Reads an OBJ file whose faces are convex, which is all that a benchmark needs.
    pub fn read(path: &str) -> Result<Self, String> {
        let (models, _) = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).map_err(|error| error.to_string())?;
        let mut mesh = Mesh::default();
        for tobj::Mesh { positions, indices, .. } in models.into_iter().map(|model| model.mesh) {
            let vertices = positions.as_chunks().0.iter().copied().map(Vector::from_array).collect();
            mesh.add(Pose::IDENTITY, (vertices, indices.as_chunks().0.to_vec()));
        }
        mesh.into_level().ok_or_else(|| "it has no faces".into())
    }

    /// Adds the level, and returns up to `count` places to stand in it.
    pub fn build(&self, world: &mut PhysicsWorld, count: usize) -> Vec<Vector> {
        world.insert_collider(ColliderBuilder::new(self.0.clone()), None);
        self.safe_places(count)
    }

    /// Leaves out the tops of walls and the like, from which a walker that circles falls out of the level.
    fn safe_places(&self, count: usize) -> Vec<Vector> {
        let mut world = super::new_world();
        world.insert_collider(ColliderBuilder::new(self.0.clone()), None);
        let (config, mut rng) = (WalkerConfig::default(), fastrand::Rng::with_seed(1));
        let places = places::places_apart(&mut world, &config, self.bounds(), 2 * count, SPACING, &mut rng);
        let spawn = |feet: &Vector| Walker::spawn(&mut world, *feet, config).expect("the defaults are valid");
        let mut walkers: Vec<_> = places.iter().map(spawn).collect();
        for tick in 0..TRIAL_TICKS {
            let stick = stick_for(circling(WALK_SPEED, tick as Real * world.integration_parameters.dt));
            walkers.iter_mut().for_each(|walker| walker.walk(stick));
            update_all(&mut world, &mut walkers);
            world.step();
        }
        let stays = |walker: &Walker| world.bodies[walker.body()].translation().y >= self.bounds().mins.y - 1.0;
        places.into_iter().zip(&walkers).filter(|(_, walker)| stays(walker)).map(|(feet, _)| feet).take(count).collect()
    }

    pub fn bounds(&self) -> Aabb {
        self.0.compute_local_aabb()
    }
}

#[derive(Default)]
struct Mesh {
    vertices: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn into_level(self) -> Option<Level> {
        SharedShape::trimesh(self.vertices, self.triangles).ok().map(Level)
    }

    fn add(&mut self, pose: Pose, (vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices.into_iter().map(|vertex| pose * vertex));
        self.triangles.extend(triangles.into_iter().map(|corners| corners.map(|corner| first + corner)));
    }

    /// `base` is the middle of its underside.
    fn add_block(&mut self, base: Vector, size: Vector) {
        self.add(Pose::from_translation(base + Vector::Y * size.y / 2.0), Cuboid::new(size / 2.0).to_trimesh());
    }

    fn add_floor(&mut self, centre: Vector) {
        let width = ROOM_WIDTH / SLABS as Real;
        let at = |slab: usize| (slab as Real + 0.5) * width - ROOM_WIDTH / 2.0;
        let slab = HeightField::new(rapier3d::parry::utils::Array2::zeros(3, 3), Vector::new(width, 1.0, width));
        for index in 0..SLABS * SLABS {
            let middle = centre + Vector::new(at(index % SLABS), 0.0, at(index / SLABS));
            self.add(Pose::from_translation(middle), slab.to_trimesh());
        }
    }

    fn add_wall(&mut self, centre: Vector, outward: Vector, has_door: bool) {
        let along = Vector::Y.cross(outward).abs();
        let length = (ROOM_WIDTH - if has_door { DOOR_WIDTH } else { 0.0 }) / 2.0;
        for side in [-1.0, 1.0] {
            let base = centre + outward * ROOM_WIDTH / 2.0 + along * side * (ROOM_WIDTH - length) / 2.0;
            self.add_block(base, along * length + outward.abs() * 0.3 + Vector::Y * STOREY_HEIGHT);
        }
    }

    fn add_furniture(&mut self, centre: Vector, kind: usize) {
        match kind % 3 {
            0 => {
                for (x, z) in [(-2.0, -2.0), (-2.0, 2.0), (2.0, -2.0), (2.0, 2.0)] {
                    let middle = centre + Vector::new(x, STOREY_HEIGHT / 2.0, z);
                    self.add(Pose::from_translation(middle), Cylinder::new(STOREY_HEIGHT / 2.0, 0.3).to_trimesh(8));
                }
            }
            1 => {
                for (width, height) in [(4.0, 0.2), (3.4, 0.4), (2.8, 0.6)] {
                    self.add_block(centre, Vector::new(width, height, width));
                }
            }
            _ => self.add(Pose::new(centre, Vector::Z * 0.25), Cuboid::new(Vector::new(2.5, 0.3, 1.0)).to_trimesh()),
        }
    }
}
