//! Shortest walks over a fine grid of rapier's own queries. It shares nothing with `NavMesh`, so it can judge that.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use footwork::WalkerConfig;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// The spacing of the grid, in metres.
const CELL: Real = 0.2;
/// A place has this much more room all round than the walker needs, in metres, as a mesh's cells round against it.
const SPARE: Real = 0.15;
/// A ray goes on from this far under a floor, in metres.
const UNDER: Real = 0.05;
/// Pairs are at least this far apart, in metres, and one is given up after this many tries.
const SHORTEST_TRIP: Real = 5.0;
const MOST_TRIES: usize = 1000;

pub struct GridSearch {
    places: Vec<Vector>,
    /// For each place, those that are one or two cells' walk away. Sixteen headings are within 3% of any line.
    moves: Vec<Vec<u32>>,
    /// For each place, the first of those that it is joined to.
    islands: Vec<usize>,
}

impl GridSearch {
    /// The world must have been stepped, and have +Y up.
    pub fn new(world: &PhysicsWorld, config: &WalkerConfig) -> Self {
        let places = places_in(world, config);
        let neighbours = neighbours_of(&places, config.ground.step_height);
        let within_two = |near: &Vec<u32>| {
            let mut moves: Vec<u32> = near.iter().flat_map(|near| &neighbours[*near as usize]).copied().collect();
            moves.sort_unstable();
            moves.dedup();
            moves.shrink_to_fit();
            moves
        };
        Self { moves: neighbours.iter().map(within_two).collect(), islands: islands_of(&neighbours), places }
    }

    /// Two places that are joined by walking, and the length of the shortest walk.
    pub fn joined_pair(&self, rng: &mut fastrand::Rng) -> Option<(Vector, Vector, Real)> {
        (0..MOST_TRIES).find_map(|_| {
            let (start, goal) = (rng.choice(0..self.places.len())?, rng.choice(0..self.places.len())?);
            (self.islands[start] == self.islands[goal]).then_some(())?;
            let length = self.shortest(start, goal).filter(|length| *length > SHORTEST_TRIP)?;
            Some((self.places[start], self.places[goal], length))
        })
    }

    fn shortest(&self, start: usize, goal: usize) -> Option<Real> {
        let distance = |from: usize, to: usize| self.places[from].distance(self.places[to]);
        let mut lengths = vec![Real::MAX; self.places.len()];
        let mut is_closed = vec![false; self.places.len()];
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        lengths[start] = 0.0;
        while let Some(Reverse((_, place))) = open.pop() {
            if place == goal {
                return Some(lengths[goal]);
            }
            if std::mem::replace(&mut is_closed[place], true) {
                continue;
            }
            for next in self.moves[place].iter().map(|next| *next as usize).filter(|next| !is_closed[*next]) {
                let length = lengths[place] + distance(place, next);
                if length < lengths[next] {
                    lengths[next] = length;
                    open.push(Reverse(((length + distance(next, goal)).to_bits(), next)));
                }
            }
        }
        None
    }
}

/// Every floor with room on it, under each point of the grid.
fn places_in(world: &PhysicsWorld, config: &WalkerConfig) -> Vec<Vector> {
    let each_bounds = world.colliders.iter().map(|(_, collider)| collider.compute_aabb());
    let bounds = each_bounds.fold(Aabb::new_invalid(), |all, bounds| all.merged(&bounds));
    let cells = |axis: usize| (bounds.mins[axis] / CELL) as i32..=(bounds.maxs[axis] / CELL) as i32;
    let mut places = Vec::new();
    for (x, z) in cells(0).flat_map(|x| cells(2).map(move |z| (x, z))) {
        let mut ceiling = Vector::new(x as Real * CELL, bounds.maxs.y + 2.0 * config.body.height, z as Real * CELL);
        while let Some((floor, _)) = floor_under(world, config, ceiling - Vector::Y * UNDER, Real::MAX) {
            if ceiling.y - floor.y > config.body.height && has_room(world, config, floor) {
                places.push(floor);
            }
            ceiling = floor;
        }
    }
    places
}

/// For each place, itself and those that are in the next cells and within a step of it.
fn neighbours_of(places: &[Vector], step: Real) -> Vec<Vec<u32>> {
    let cell_of = |place: &Vector| ((place.x / CELL).round() as i32, (place.z / CELL).round() as i32);
    let mut columns: HashMap<(i32, i32), Vec<u32>> = HashMap::new();
    (0..).zip(places).for_each(|(index, place)| columns.entry(cell_of(place)).or_default().push(index));
    let round = |place: &Vector| {
        let (x, z) = cell_of(place);
        let cells = (x - 1..=x + 1).flat_map(|x| (z - 1..=z + 1).map(move |z| (x, z)));
        let near = cells.filter_map(|cell| columns.get(&cell)).flatten().copied();
        near.filter(|other| (places[*other as usize].y - place.y).abs() <= step).collect()
    };
    places.iter().map(round).collect()
}

fn islands_of(neighbours: &[Vec<u32>]) -> Vec<usize> {
    let mut islands = vec![usize::MAX; neighbours.len()];
    for first in 0..neighbours.len() {
        let mut to_visit = vec![first];
        while let Some(place) = to_visit.pop() {
            if islands[place] == usize::MAX {
                islands[place] = first;
                to_visit.extend(neighbours[place].iter().map(|next| *next as usize));
            }
        }
    }
    islands
}

/// The first surface under `top`, and whether it can be walked on.
fn floor_under(world: &PhysicsWorld, config: &WalkerConfig, top: Vector, depth: Real) -> Option<(Vector, bool)> {
    let (_, hit) = world.query_pipeline().cast_ray_and_get_normal(&Ray::new(top, Vector::NEG_Y), depth, false)?;
    Some((top - Vector::Y * hit.time_of_impact, hit.normal.y.abs() >= config.ground.slope_limit.cos()))
}

/// Whether nothing is in the way of a walker at `feet`, and there is ground all round it.
fn has_room(world: &PhysicsWorld, config: &WalkerConfig, feet: Vector) -> bool {
    let radius = config.body.radius + SPARE;
    let knee = config.ground.step_height + radius;
    // Stairs may rise by more than a step within its radius, but a bench does so all at once.
    let pace = |from: Vector, by: Vector| {
        let (floor, is_walkable) = floor_under(world, config, from + by + Vector::Y * knee, 2.0 * knee)?;
        (is_walkable && (floor.y - from.y).abs() <= config.ground.step_height).then_some(floor)
    };
    let has_ground = |offset: Vector| [offset / 3.0; 3].into_iter().try_fold(feet, pace).is_some();
    let ring =
        (0..8u8).map(|eighth| Rotation::from_rotation_y(Real::from(eighth).to_radians() * 45.0) * Vector::X * radius);
    let trunk = Cylinder::new((config.body.height + SPARE - knee) / 2.0, radius);
    let pose = Pose::from_translation(feet + Vector::Y * (knee + trunk.half_height));
    has_ground(Vector::ZERO)
        && world.query_pipeline().intersect_shape(pose, &trunk).next().is_none()
        && ring.into_iter().all(has_ground)
}
