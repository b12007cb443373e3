//! One walker in a small world.

use super::*;

pub struct Rig {
    pub world: PhysicsWorld,
    pub walker: Walker,
    pub dt: Real,
    pub time: Real,
    /// The displacement over the last tick, divided by its length.
    pub velocity: Vector,
    /// Every event so far.
    pub events: Vec<WalkerEvent>,
    /// What each collider is like, by its `user_data` less one.
    pub surfaces: Vec<Surface>,
}

impl Rig {
    pub fn new(
        rate: Real,
        scenery: impl IntoIterator<Item = ColliderBuilder>,
        feet: Vector,
        config: WalkerConfig,
    ) -> Self {
        let mut world = world_at(rate);
        for collider in scenery {
            world.insert_collider(collider, None);
        }
        Self::in_world(world, feet, config)
    }

    pub fn in_world(mut world: PhysicsWorld, feet: Vector, config: WalkerConfig) -> Self {
        let walker = Walker::spawn(&mut world, feet, config).unwrap();
        Self::around(world, walker)
    }

    pub fn around(world: PhysicsWorld, walker: Walker) -> Self {
        Self {
            dt: world.integration_parameters.dt,
            world,
            walker,
            time: 0.0,
            velocity: Vector::ZERO,
            events: Vec::new(),
            surfaces: Vec::new(),
        }
    }

    /// A default walker at `feet`, facing −Z.
    pub fn among(rate: Real, make: Make, blocks: &[Block], feet: Vector) -> Self {
        Self::new(rate, colliders_of(make, blocks), feet, WalkerConfig::default())
    }

    /// A default walker at the origin of a flat floor.
    pub fn flat(rate: Real) -> Self {
        Self::among(rate, Make::Cuboid, &[floor()], Vector::ZERO)
    }

    pub fn tuned(mut self, change: impl FnOnce(&mut WalkerConfig)) -> Self {
        let mut config = *self.walker.config();
        change(&mut config);
        self.walker.set_config(config).unwrap();
        self
    }

    /// Turns it on the spot and holds the stick that way.
    pub fn set_off(&mut self, direction: Vector) {
        let feet = self.feet();
        self.walker.teleport_facing(&mut self.world, feet, direction).unwrap();
        self.walker.walk(direction);
    }

    pub fn body(&self) -> &RigidBody {
        &self.world.bodies[self.walker.body()]
    }

    pub fn body_mut(&mut self) -> &mut RigidBody {
        &mut self.world.bodies[self.walker.body()]
    }

    pub fn feet(&self) -> Vector {
        self.body().translation()
    }

    pub fn facing(&self) -> Vector {
        *self.body().rotation() * self.walker.config().body.local_forward
    }

    pub fn count(&self, event: WalkerEvent) -> usize {
        self.events.iter().filter(|seen| **seen == event).count()
    }

    pub fn tick(&mut self) {
        let surfaces = self.surfaces.clone();
        self.tick_with(|walker, world| {
            update_among(&surfaces, walker, world).unwrap();
            world.step();
        });
    }

    /// Inserts a collider that is like `surface`.
    pub fn lay(&mut self, collider: ColliderBuilder, surface: Surface) -> ColliderHandle {
        self.surfaces.push(surface);
        self.world.insert_collider(collider.user_data(self.surfaces.len() as u128), None)
    }

    /// One tick in which `update_and_step` does the work.
    pub fn tick_with(&mut self, update_and_step: impl FnOnce(&mut Walker, &mut PhysicsWorld)) {
        let before = self.feet();
        update_and_step(&mut self.walker, &mut self.world);
        self.events.extend(self.walker.events());
        self.velocity = (self.feet() - before) / self.dt;
        self.time += self.dt;
    }

    pub fn ticks_in(&self, seconds: Real) -> usize {
        (seconds / self.dt).round() as usize
    }

    pub fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    /// Runs for `seconds`, calling `each` after every tick.
    pub fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        for _ in 0..self.ticks_in(seconds) {
            self.tick();
            each(self);
        }
    }

    /// Runs until `done`, which must come within `limit` seconds, and returns how long it took.
    #[track_caller]
    pub fn until(&mut self, limit: Real, mut done: impl FnMut(&mut Self) -> bool) -> Real {
        for ticks in 1..=self.ticks_in(limit) {
            self.tick();
            if done(self) {
                return ticks as Real * self.dt;
            }
        }
        panic!("not done after {limit} s: at {}, {:?}", self.feet(), self.walker.state());
    }

    /// The highest that the feet get in `seconds`.
    pub fn peak(&mut self, seconds: Real) -> Real {
        let mut peak = self.feet().y;
        self.watch(seconds, |rig| peak = peak.max(rig.feet().y));
        peak
    }

    #[track_caller]
    pub fn assert_grounded(&self) {
        assert!(self.walker.is_grounded(), "off the ground at {} after {} s", self.feet(), self.time);
    }

    /// Runs for `seconds`, in which the feet must stay within `tolerance` of where they are.
    #[track_caller]
    pub fn assert_stays(&mut self, seconds: Real, tolerance: Real) {
        let start = self.feet();
        for _ in 0..self.ticks_in(seconds) {
            self.tick();
            assert_at(self.feet(), start, tolerance);
        }
    }
}

/// Updates `controller` in a world where a collider's `user_data`, less one, picks out of `surfaces`.
pub fn update_among(
    surfaces: &[Surface],
    controller: &mut dyn Controller,
    world: &mut PhysicsWorld,
) -> Result<(), Error> {
    if surfaces.is_empty() {
        return controller.update(world);
    }
    let surface_of = |_, collider: &Collider| {
        (collider.user_data as usize).checked_sub(1).map_or(Surface::default(), |index| surfaces[index])
    };
    controller.update(&mut Physics::from(world).with_surfaces(&surface_of))
}
