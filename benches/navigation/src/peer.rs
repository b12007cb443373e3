//! Landmass, given the same mesh and goals, and shown the same walkers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use footwork::{NavMesh, WalkerConfig};
use landmass::{
    Agent, AgentId, AgentState, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform,
    Vec3, XYZ,
};
use rapier3d::prelude::{Real, RigidBody, Vector};

const RADII_IN_TILE: Real = 32.0;

pub struct Peer {
    archipelago: Archipelago<XYZ>,
    agents: Vec<AgentId>,
}

/// It has +Z up.
fn converted(vector: Vector) -> Vec3 {
    Vec3::new(vector.x, -vector.z, vector.y)
}

impl Peer {
    pub fn new(mesh: &NavMesh, config: &WalkerConfig, count: usize) -> Self {
        let (radius, speed) = (config.body.radius, config.stride.speed);
        let mut archipelago = Archipelago::new(ArchipelagoOptions::from_agent_radius(radius));
        // Tiles share no corners, and it joins only islands by their edges.
        let mut tiles: BTreeMap<[i32; 2], Vec<Vec<Vector>>> = BTreeMap::new();
        for corners in mesh.polygons() {
            let middle = corners.iter().sum::<Vector>() / corners.len() as Real;
            let key = [middle.x, middle.z].map(|at| (at / (RADII_IN_TILE * radius)).floor() as i32);
            tiles.entry(key).or_default().push(corners);
        }
        for polygons in tiles.values() {
            let mesh = indexed(polygons).validate().expect("baked polygons are convex");
            archipelago.add_island(Island::new(Transform::default(), Arc::new(mesh)));
        }
        let agents = (0..count)
            .map(|_| archipelago.add_agent(Agent::create(Vec3::ZERO, Vec3::ZERO, radius, speed, speed)))
            .collect();
        Self { archipelago, agents }
    }

    /// Returns how long its own update took.
    pub fn update<'a>(&mut self, walkers: impl Iterator<Item = (&'a RigidBody, Vector)>, dt: Real) -> Duration {
        for (id, (body, goal)) in self.agents.iter().zip(walkers) {
            let agent = self.archipelago.get_agent_mut(*id).expect("none is removed");
            agent.position = converted(body.translation());
            agent.velocity = converted(body.linvel());
            agent.current_target = Some(converted(goal));
        }
        let start = Instant::now();
        self.archipelago.update(dt);
        start.elapsed()
    }

    /// How many have a path, which shows that it was given a fair mesh.
    pub fn moving(&self) -> usize {
        let agents = self.agents.iter().filter_map(|id| self.archipelago.get_agent(*id));
        agents.filter(|agent| agent.state() == AgentState::Moving).count()
    }
}

fn indexed(outlines: &[Vec<Vector>]) -> NavigationMesh<XYZ> {
    let mut vertices: Vec<Vec3> = Vec::new();
    let mut index_of = |corner: &Vector| {
        vertices.iter().position(|known| *known == converted(*corner)).unwrap_or_else(|| {
            vertices.push(converted(*corner));
            vertices.len() - 1
        })
    };
    let polygons = outlines.iter().map(|corners| corners.iter().rev().map(&mut index_of).collect()).collect();
    NavigationMesh { vertices, polygons, polygon_type_indices: vec![0; outlines.len()], height_mesh: None }
}
