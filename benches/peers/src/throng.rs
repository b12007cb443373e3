//! Navigators in a world.

use footwork::{
    Character, Controller, Error, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig, update_all,
};
use rapier3d::prelude::*;

pub struct Throng {
    pub world: PhysicsWorld,
    pub mesh: NavMesh,
    pub npcs: Vec<Character<Navigator>>,
    pub seconds: Real,
}

impl Throng {
    pub fn in_world(world: PhysicsWorld) -> Result<Self, Error> {
        let mesh = NavMesh::bake(&View::from(&world), &WalkerConfig::default())?;
        Ok(Self { world, mesh, npcs: Vec::new(), seconds: 0.0 })
    }

    pub fn add(&mut self, start: Vector, goal: Vector) -> Result<(), Error> {
        let walker = Walker::spawn(&mut self.world, start, WalkerConfig::default())?;
        let mut npc = Character::new(walker, Navigator::default());
        npc.abilities.go_to(goal);
        self.npcs.push(npc);
        Ok(())
    }

    pub fn tick(&mut self) {
        assert!(update_all(&mut Physics::from(&mut self.world).with_nav_mesh(&self.mesh), &mut self.npcs).is_empty());
        self.world.step();
        self.seconds += self.world.integration_parameters.dt;
    }

    pub fn feet(&self) -> impl Iterator<Item = Vector> {
        self.npcs.iter().map(|npc| self.world.bodies[npc.body()].translation())
    }

    pub fn count(&self, status: Status) -> usize {
        self.npcs.iter().filter(|npc| npc.abilities.status() == status).count()
    }
}

/// In metres, between any two on one storey. It goes by their `feet`, and not by any library's contacts.
pub fn deepest_overlap(feet: impl IntoIterator<Item = Vector>) -> Real {
    let body = WalkerConfig::default().body;
    let mut feet: Vec<_> = feet.into_iter().collect();
    feet.sort_by(|a, b| a.x.total_cmp(&b.x));
    let deepest_after = |(index, one): (usize, &Vector)| {
        let offsets = feet[index + 1..].iter().map(|other| other - one);
        let beside = offsets.take_while(|it| it.x < 2.0 * body.radius).filter(|it| it.y.abs() < 0.5 * body.height);
        beside.map(|offset| 2.0 * body.radius - offset.with_y(0.0).length()).fold(0.0, Real::max)
    };
    feet.iter().enumerate().map(deepest_after).fold(0.0, Real::max)
}
