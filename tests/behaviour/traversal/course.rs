//! A character on scenery that may be turned over or under way. Everything is given in the scenery's own frame.

use crate::rig::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Still,
    /// Up is along no axis.
    Tilted,
    /// On a body that moves and turns.
    Sailing,
}

pub const FRAMES: [Frame; 3] = [Frame::Still, Frame::Tilted, Frame::Sailing];

pub struct Course<A = (Fly, Traversal)> {
    pub hero: Hero<A>,
    pub deck: RigidBodyHandle,
    pub stick: Vector,
    /// The displacement over the last tick, divided by its length.
    pub velocity: Vector,
}

impl Course {
    pub fn new(rate: Real, frame: Frame, scenery: Vec<ColliderBuilder>, feet: Vector) -> Self {
        Self::build(rate, frame, scenery, feet)
    }

    pub fn among(rate: Real, frame: Frame, blocks: &[Block], feet: Vector) -> Self {
        Self::new(rate, frame, colliders_of(Make::Cuboid, blocks), feet)
    }
}

impl Course<Parkour> {
    /// Among `blocks`, on a floor.
    pub fn parkour(rate: Real, frame: Frame, make: Make, blocks: &[Block], feet: Vector) -> Self {
        Self::build(rate, frame, colliders_of(make, &[&[floor()], blocks].concat()), feet)
    }
}

impl<A: Ability + Clone + Default> Course<A> {
    /// A walker at `feet`, facing −Z.
    pub fn build(rate: Real, frame: Frame, scenery: Vec<ColliderBuilder>, feet: Vector) -> Self {
        let tilt = if frame == Frame::Tilted { v(0.9, 0.4, -1.7) } else { Vector::ZERO };
        let pose = Pose::new(Vector::ZERO, tilt);
        let up = pose.rotation * Vector::Y;
        let mut world = PhysicsWorld { gravity: up * -GRAVITY, ..world_at(rate) };
        let body = match frame {
            Frame::Sailing => RigidBodyBuilder::kinematic_velocity_based().linvel(v(2.0, 0.3, 1.0)).angvel(up * 0.1),
            _ => RigidBodyBuilder::fixed(),
        };
        let deck = world.insert_body(body.pose(pose));
        for collider in scenery {
            world.insert_collider(collider, Some(deck));
        }
        let carried = world.bodies[deck].velocity_at_point(pose * feet);
        let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default().with_up(up));
        rig.walker.teleport_moving(&mut rig.world, pose * feet, pose.rotation * Vector::NEG_Z, carried).unwrap();
        Self { hero: Hero::new(rig, Default::default()), deck, stick: Vector::ZERO, velocity: Vector::ZERO }
    }

    /// Adds a collider that is like `surface`.
    pub fn lay(&mut self, collider: ColliderBuilder, surface: Surface) -> ColliderHandle {
        self.hero.surfaces.push(surface);
        let collider = collider.user_data(self.hero.surfaces.len() as u128);
        self.hero.world.insert_collider(collider, Some(self.deck))
    }

    pub fn with_sensor(mut self, block: Block, surface: Surface) -> Self {
        self.lay(cuboid_of(block).sensor(true), surface);
        self
    }

    pub fn pose(&self) -> Pose {
        *self.hero.world.bodies[self.deck].position()
    }

    pub fn feet(&self) -> Vector {
        self.pose().inverse_transform_point(self.hero.feet())
    }

    pub fn facing(&self) -> Vector {
        self.pose().rotation.inverse() * self.hero.facing()
    }

    pub fn state(&self) -> WalkerState {
        self.hero.walker.state()
    }

    pub fn walker(&mut self) -> &mut Walker {
        &mut self.hero.walker
    }

    /// Presses jump, and holds it.
    pub fn jump(&mut self) {
        self.walker().set_jump(false);
        self.walker().set_jump(true);
    }

    pub fn tick(&mut self) {
        let before = self.feet();
        let direction = self.pose().rotation * self.stick;
        self.walker().walk(direction);
        self.hero.tick();
        self.velocity = (self.feet() - before) / self.hero.dt;
    }

    pub fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    pub fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        for _ in 0..self.hero.ticks_in(seconds) {
            self.tick();
            each(self);
        }
    }

    /// Runs until `done`, which must come within `limit` seconds, and returns how long it took.
    #[track_caller]
    pub fn until(&mut self, limit: Real, mut done: impl FnMut(&mut Self) -> bool) -> Real {
        let ticks = (1..=self.hero.ticks_in(limit)).find(|_| {
            self.tick();
            done(self)
        });
        let Some(ticks) = ticks else { panic!("not done after {limit} s: at {}, {:?}", self.feet(), self.states()) };
        ticks as Real * self.hero.dt
    }

    #[track_caller]
    pub fn until_it_is(&mut self, state: WalkerState, limit: Real) -> Real {
        self.until(limit, |course| course.state() == state)
    }

    /// The highest that the feet get in `seconds`.
    pub fn peak(&mut self, seconds: Real) -> Real {
        let mut peak = self.feet().y;
        self.watch(seconds, |course| peak = peak.max(course.feet().y));
        peak
    }

    #[track_caller]
    pub fn assert_stays(&mut self, state: WalkerState, seconds: Real, tolerance: Real) {
        let start = self.feet();
        for _ in 0..self.hero.ticks_in(seconds) {
            self.tick();
            assert_eq!(self.state(), state, "after {:?}", self.states());
            assert_at(self.feet(), start, tolerance);
        }
    }

    /// Every state that it has changed to.
    pub fn states(&self) -> Vec<WalkerState> {
        let entered =
            |event: &WalkerEvent| if let WalkerEvent::StateChanged { to, .. } = event { Some(*to) } else { None };
        self.hero.events.iter().filter_map(entered).collect()
    }

    pub fn times_it_was(&self, state: WalkerState) -> usize {
        self.states().into_iter().filter(|entered| *entered == state).count()
    }

    #[track_caller]
    pub fn assert_never(&self, state: WalkerState) {
        assert_eq!(self.times_it_was(state), 0, "it has been {:?}", self.states());
    }

    /// Fails if the capsule is more than 2 cm into anything.
    #[track_caller]
    pub fn assert_outside(&self) {
        let pairs = self.hero.world.narrow_phase.contact_pairs_with(self.hero.walker.collider());
        for (_, contact) in pairs.filter_map(ContactPair::find_deepest_contact) {
            assert!(contact.dist > -0.02, "it is {} m inside something, at {}", -contact.dist, self.feet());
        }
    }
}

/// A block whose face is at z = −1 and whose top is at `height`.
pub fn tower(height: Real) -> Block {
    block([-5.0, 0.0, -9.0], [5.0, height, -1.0])
}

/// A ladder up the face of a [`tower`].
pub fn ladder(bottom: Real, top: Real) -> Block {
    block([-0.4, bottom, -1.0], [0.4, top, -0.9])
}

pub const AHEAD: Vector = Vector::NEG_Z;
