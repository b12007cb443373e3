//! Navigators in a world, and how deep they have overlapped.

use std::time::Instant;

use footwork::{
    Character, Controller, Error, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig, update_all,
};
use rapier3d::prelude::*;

pub struct Throng {
    pub world: PhysicsWorld,
    pub mesh: NavMesh,
    pub npcs: Vec<Character<Navigator>>,
    pub seconds: Real,
    /// In metres, between any two and at any time.
    pub deepest_overlap: Real,
}

impl Throng {
    pub fn among(scenery: impl IntoIterator<Item = ColliderBuilder>) -> Result<Self, Error> {
        let mut world = PhysicsWorld::default();
        for collider in scenery {
            world.insert_collider(collider, None);
        }
        let mesh = NavMesh::bake(&View::from(&world), &WalkerConfig::default())?;
        Ok(Self { world, mesh, npcs: Vec::new(), seconds: 0.0, deepest_overlap: 0.0 })
    }

    pub fn add(&mut self, start: Vector, goal: Vector) -> Result<(), Error> {
        let walker = Walker::spawn(&mut self.world, start, WalkerConfig::default())?;
        let mut npc = Character::new(walker, Navigator::default());
        npc.abilities.go_to(goal);
        self.npcs.push(npc);
        Ok(())
    }

    /// Returns how long the update and the step took, in µs for each navigator.
    pub fn tick(&mut self) -> f64 {
        let start = Instant::now();
        assert!(update_all(&mut Physics::from(&mut self.world).with_nav_mesh(&self.mesh), &mut self.npcs).is_empty());
        self.world.step();
        let microseconds = start.elapsed().as_secs_f64() * 1.0e6 / self.npcs.len() as f64;
        self.seconds += self.world.integration_parameters.dt;
        self.deepest_overlap = self.deepest_overlap.max(self.overlap());
        microseconds
    }

    pub fn feet(&self) -> impl Iterator<Item = Vector> {
        self.npcs.iter().map(|npc| self.world.bodies[npc.body()].translation())
    }

    pub fn count(&self, status: Status) -> usize {
        self.npcs.iter().filter(|npc| npc.abilities.status() == status).count()
    }

    /// It is measured between the feet of those on one storey, so it does not rely on rapier's contacts.
    fn overlap(&self) -> Real {
        let body = WalkerConfig::default().body;
        let mut feet: Vec<_> = self.feet().collect();
        feet.sort_by(|a, b| a.x.total_cmp(&b.x));
        let deepest_after = |(index, one): (usize, &Vector)| {
            let offsets = feet[index + 1..].iter().map(|other| other - one);
            let beside = offsets.take_while(|it| it.x < 2.0 * body.radius).filter(|it| it.y.abs() < 0.5 * body.height);
            beside.map(|offset| 2.0 * body.radius - offset.with_y(0.0).length()).fold(0.0, Real::max)
        };
        feet.iter().enumerate().map(deepest_after).fold(0.0, Real::max)
    }
}
