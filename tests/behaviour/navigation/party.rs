//! Some navigators in a world.

use crate::rig::*;

/// They start with no ledge grab, which would save them from the falls that tests look for.
pub type Npc = Character<(Navigator, LadderClimb, Option<Swim>, Option<LedgeGrab>)>;

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Party {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "load_world"))]
    pub world: PhysicsWorld,
    pub npcs: Vec<Npc>,
    pub config: WalkerConfig,
    pub meshes: Vec<NavMesh>,
    pub time: Real,
    /// How far from its target one that is done may be, for a default walker. It is more for a crowd or a follower.
    pub done_within: Real,
    /// For each, how often it has said that it has arrived, and for how long it has touched a dynamic body.
    pub arrivals: Vec<usize>,
    pub touching: Vec<Real>,
}

/// The user data of water, of ice, of a belt and of mud. Every other sensor is a ladder.
pub const WATER: u128 = 1;
pub const ICE: u128 = 2;
pub const BELT: u128 = 3;
pub const MUD: u128 = 4;

fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    match collider.user_data {
        WATER => Surface::water(),
        ICE => Surface::default().with_traction(2.0),
        BELT => Surface::default().with_velocity(Vector::Z * 3.0),
        MUD => Surface::default().with_speed_factor(0.25),
        _ if collider.is_sensor() => Surface::ladder(),
        _ => Surface::default(),
    }
}

impl Party {
    pub fn among(rate: Real, blocks: &[Block]) -> Self {
        Self::with_colliders(rate, colliders_of(Make::Cuboid, blocks))
    }

    pub fn with_colliders(rate: Real, colliders: Vec<ColliderBuilder>) -> Self {
        let mut world = world_at(rate);
        for collider in colliders {
            world.insert_collider(collider, None);
        }
        Self {
            world,
            npcs: Vec::new(),
            config: WalkerConfig::default(),
            meshes: Vec::new(),
            time: 0.0,
            done_within: 0.2,
            arrivals: Vec::new(),
            touching: Vec::new(),
        }
    }

    pub fn baked(mut self) -> Self {
        self.meshes = vec![NavMesh::bake(&View::from(&self.world).with_surfaces(&surface_of), &self.config).unwrap()];
        self
    }

    pub fn mesh(&self) -> &NavMesh {
        &self.meshes[0]
    }

    /// Adds a navigator with nowhere to go.
    pub fn add(&mut self, feet: Vector) -> &mut Navigator {
        let walker = Walker::spawn(&mut self.world, feet, self.config).unwrap();
        self.npcs.push(Character::new(walker, Default::default()));
        self.arrivals.push(0);
        self.touching.push(0.0);
        &mut self.npcs.last_mut().unwrap().abilities.0
    }

    /// Adds a box that is not baked, on a body of its own.
    pub fn add_box(&mut self, body: RigidBodyBuilder, (half, pose): Block, mass: Real) -> RigidBodyHandle {
        self.world.insert(body.pose(pose), ColliderBuilder::cuboid(half.x, half.y, half.z).mass(mass)).0
    }

    /// Runs until all are done, and checks that none goes lower than `floor` meanwhile.
    #[track_caller]
    pub fn until_done_above(&mut self, floor: Real, limit: Real) -> Real {
        self.watch_until_all(Status::Done, limit, |party| {
            (0..party.npcs.len())
                .for_each(|index| assert!(party.feet(index).y > floor, "one fell, at {}", party.feet(index)));
        })
    }

    pub fn navigator(&mut self, index: usize) -> &mut Navigator {
        &mut self.npcs[index].abilities.0
    }

    pub fn status(&self, index: usize) -> Status {
        self.npcs[index].abilities.0.status()
    }

    pub fn body(&self, index: usize) -> &RigidBody {
        &self.world.bodies[self.npcs[index].body()]
    }

    pub fn feet(&self, index: usize) -> Vector {
        self.body(index).translation()
    }

    pub fn try_tick(&mut self) -> Vec<(usize, Error)> {
        let mut physics = Physics::from(&mut self.world).with_surfaces(&surface_of).with_nav_meshes(&self.meshes);
        let errors = update_all(&mut physics, &mut self.npcs);
        self.world.step();
        let dt = self.world.integration_parameters.dt;
        self.time += dt;
        for index in 0..self.npcs.len() {
            let events = self.npcs[index].walker.events();
            self.arrivals[index] += events.iter().filter(|event| **event == WalkerEvent::Arrived).count();
            self.touching[index] += if self.is_touching(index) { dt } else { 0.0 };
        }
        errors
    }

    fn is_touching(&self, index: usize) -> bool {
        let is_dynamic = |handle: ColliderHandle| {
            let parent = self.world.colliders.get(handle).and_then(Collider::parent);
            parent.is_some_and(|body| self.world.bodies[body].is_dynamic())
        };
        self.world.narrow_phase.contact_pairs_with(self.body(index).colliders()[0]).any(|pair| {
            let is_close = pair.find_deepest_contact().is_some_and(|(_, contact)| contact.dist < 0.005);
            is_close && is_dynamic(pair.collider1) && is_dynamic(pair.collider2)
        })
    }

    pub fn tick(&mut self) {
        let errors = self.try_tick();
        assert!(errors.is_empty(), "{errors:?}");
    }

    /// Runs for `seconds`, calling `each` after every tick.
    pub fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        let end = self.time + seconds;
        while self.time < end {
            self.tick();
            each(self);
        }
    }

    pub fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    #[track_caller]
    pub fn assert_all_are_there(&self) {
        let allowed = self.done_within * self.config.body.radius / WalkerConfig::default().body.radius;
        for (index, npc) in self.npcs.iter().enumerate() {
            if let Some(place) = npc.abilities.0.target().and_then(|target| target.position(&View::from(&self.world))) {
                assert_at(self.feet(index), place, allowed);
            }
        }
    }

    /// Runs until all have `status`, and returns how long that took. To be done, they must also be there.
    #[track_caller]
    pub fn until_all(&mut self, status: Status, limit: Real) -> Real {
        self.watch_until_all(status, limit, |_| ())
    }

    /// The same, calling `each` after every tick.
    #[track_caller]
    pub fn watch_until_all(&mut self, status: Status, limit: Real, mut each: impl FnMut(&Self)) -> Real {
        let start = self.time;
        loop {
            self.tick();
            each(self);
            let late: Vec<_> = (0..self.npcs.len()).filter(|index| self.status(*index) != status).collect();
            let Some(&first) = late.first() else {
                if status == Status::Done {
                    self.assert_all_are_there();
                }
                return self.time - start;
            };
            let (count, feet, found) = (late.len(), self.feet(first), self.status(first));
            assert!(
                self.time - start < limit,
                "{count} are not {status:?} after {limit} s; one is {found:?} at {feet}"
            );
        }
    }
}
