//! One flying body under gravity.

use super::*;

pub struct Sky {
    pub world: PhysicsWorld,
    pub body: RigidBodyHandle,
    pub dt: Real,
    pub ticks: usize,
    /// The displacement over the last tick, divided by its length.
    pub velocity: Vector,
    /// The angle turned in the last tick, divided by its length.
    pub spin: Real,
}

impl Sky {
    /// A small dynamic ball at `position`, with its nose along −Z.
    pub fn new(rate: Real, position: Vector) -> Self {
        Self::with(rate, RigidBodyBuilder::dynamic().translation(position), ColliderBuilder::ball(0.1).mass(1.0))
    }

    pub fn with(rate: Real, body: RigidBodyBuilder, collider: ColliderBuilder) -> Self {
        let mut world = world_at(rate);
        let (body, _) = world.insert(body, collider);
        Self { world, body, dt: 1.0 / rate, ticks: 0, velocity: Vector::ZERO, spin: 0.0 }
    }

    /// The kinds of body that must all follow the same paths.
    pub fn every_kind(rate: Real, position: Vector) -> [Self; 4] {
        let (dynamic, ball) = (RigidBodyBuilder::dynamic().translation(position), ColliderBuilder::ball(0.1));
        let lopsided = ColliderBuilder::cuboid(0.4, 0.05, 0.2).translation(v(0.3, 0.1, -0.2));
        [
            Self::new(rate, position),
            Self::with(rate, RigidBodyBuilder::kinematic_velocity_based().translation(position), ball.clone()),
            Self::with(rate, dynamic.clone().linear_damping(3.0).angular_damping(3.0).gravity_scale(2.0), ball),
            Self::with(rate, dynamic, lopsided),
        ]
    }

    pub fn time(&self) -> Real {
        self.ticks as Real * self.dt
    }

    pub fn position(&self) -> Vector {
        self.world.bodies[self.body].translation()
    }

    pub fn rotation(&self) -> Rotation {
        *self.world.bodies[self.body].rotation()
    }

    pub fn nose(&self) -> Vector {
        self.rotation() * Vector::NEG_Z
    }

    pub fn try_tick(&mut self, controller: &mut dyn Controller) -> Result<(), Error> {
        let (position, rotation) = (self.position(), self.rotation());
        let result = controller.update(&mut self.world);
        self.world.step();
        self.velocity = (self.position() - position) / self.dt;
        self.spin = 2.0 * (self.rotation() * rotation.inverse()).xyz().length().min(1.0).asin() / self.dt;
        self.ticks += 1;
        result
    }

    pub fn run(&mut self, controller: &mut impl Controller, seconds: Real) {
        self.watch(controller, seconds, |_, _| ());
    }

    /// Runs for `seconds`, calling `each` after every tick.
    pub fn watch<C: Controller>(&mut self, controller: &mut C, seconds: Real, mut each: impl FnMut(&mut Self, &mut C)) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.try_tick(controller).unwrap();
            each(self, controller);
        }
    }

    /// Runs until `done`, which must come within `limit` seconds. Returns the time until the update that did it.
    #[track_caller]
    pub fn until<C: Controller>(
        &mut self,
        controller: &mut C,
        limit: Real,
        mut done: impl FnMut(&mut Self, &mut C) -> bool,
    ) -> Real {
        for ticks in 0..=(limit / self.dt) as usize {
            self.try_tick(controller).unwrap();
            if done(self, controller) {
                return ticks as Real * self.dt;
            }
        }
        panic!("not done after {limit} s: at {}", self.position());
    }

    pub fn add_wall(&mut self, wall: Block) -> ColliderHandle {
        self.world.insert_collider(colliders_of(Make::Mesh, &[wall]).remove(0), None)
    }

    pub fn add_mover(&mut self, position: Vector, velocity: Vector) -> RigidBodyHandle {
        self.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(position).linvel(velocity))
    }
}
