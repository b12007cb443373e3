//! What moves, and what it must get done.

use footwork::*;
use rapier3d::prelude::*;

use crate::level::{LANES, colliders, surface_of};

const SECONDS: u32 = 6;

pub struct Scene {
    world: PhysicsWorld,
    rate: u32,
    /// One in each lane.
    climbers: Vec<Character<Traversal>>,
    navigators: Vec<Character<Navigator>>,
    lift: Sequence,
    rider: Walker,
    plane: Homing,
    moon: Orbit,
    gate: CircleMove,
    drone: PathMove,
    #[cfg(feature = "determinism")]
    mesh: NavMesh,
}

impl Scene {
    pub fn new(rate: u16) -> Self {
        Self::build(rate).expect("the scene's settings are in range")
    }

    fn build(rate: u16) -> Result<Self, Error> {
        let mut world = PhysicsWorld::default();
        world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
        world.integration_parameters.dt = 1.0 / Real::from(rate);
        for collider in colliders() {
            world.insert_collider(collider, None);
        }
        let config = WalkerConfig::default();
        let mut spawn = |feet: [Real; 3]| Walker::spawn(&mut world, feet, config);
        let climbers = LANES.map(|x| Ok(Character::new(spawn([x, 0.0, 0.0])?, Traversal::default())));
        let climbers: Vec<_> = climbers.into_iter().collect::<Result<_, Error>>()?;
        let mut navigators = Vec::new();
        for (x, from, to) in [(-1.0, 2.5, 7.5), (1.0, 2.5, 7.5), (-1.2, 7.5, 2.5), (0.8, 7.5, 2.5)] {
            let mut navigator = Navigator::default();
            navigator.go_to(Vector::new(-x, 0.0, to));
            navigators.push(Character::new(spawn([x, 0.0, from])?, navigator));
        }
        let rider = spawn([7.0, 0.6, 7.0])?;

        let deck = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(7.0, 0.5, 7.0));
        let (deck, _) = world.insert(deck, ColliderBuilder::cuboid(1.0, 0.1, 1.0));
        let rise = PathMove::line(deck, [7.0, 3.0, 6.0], 1.5)?.with_easing(Easing::InOut(Curve::Sine));
        let lift = Sequence::new(deck, [rise.into(), Step::wait(0.2)])?.with_ping_pong(true);

        let mut add_box = |at: [Real; 3]| {
            let body = RigidBodyBuilder::dynamic().translation(at.into());
            world.insert(body, ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(10.0)).0
        };
        // The walker on rough ground pushes this one.
        add_box([LANES[5], 0.9, -2.0]);
        let above_rider = Target::OnBody(rider.body(), Vector::Y * 5.0);
        let looping = HomingConfig::default().with_flourish(6.0).with_bank_angle(0.5);
        let circling = OrbitConfig::default().with_period(2.0).with_facing(Vector::X);
        let banking = PathMoveConfig::default().with_facing(Vector::NEG_Z).with_bank_angle(0.6).with_loop(true);
        let points = [[4.0, 21.0, 0.0], [4.0, 20.0, 5.0], [-3.0, 22.0, 2.0]];
        Ok(Self {
            plane: Homing::new(add_box([-5.0, 14.0, 5.0]), above_rider, looping)?,
            moon: Orbit::new(add_box([5.0, 4.0, 7.0]), above_rider, circling)?,
            gate: CircleMove::to(add_box([2.0, 17.0, 1.0]), Target::Point(Vector::ZERO), 2.0, 3.0)?
                .with_easing(Easing::Out(Curve::Elastic)),
            drone: PathMove::through(add_box([0.0, 20.0, 0.0]), points, 5.0)?.with_config(banking)?,
            #[cfg(feature = "determinism")]
            mesh: NavMesh::bake(&View::from(&world).with_surfaces(&surface_of), &config)?,
            rate: rate.into(),
            world,
            climbers,
            navigators,
            lift,
            rider,
        })
    }

    /// Plays to the end, and shows the world to `watch` after each tick.
    ///
    /// # Panics
    /// If a controller errs, a way of moving never comes up, or something does not get where it is going.
    pub fn play(mut self, mut watch: impl FnMut(&PhysicsWorld)) {
        use WalkerState::*;
        let mut unseen = vec![Running, Jumping, Climbing, Hanging, Mantling, WallSliding, Swimming];
        for tick in 0..SECONDS * self.rate {
            self.tick(tick % (2 * self.rate) < self.rate);
            unseen.retain(|state| self.climbers.iter().all(|climber| climber.walker.state() != *state));
            watch(&self.world);
        }
        assert_eq!(unseen, []);
        let motions = [self.lift.status(), self.plane.status(), self.gate.status(), self.drone.status()];
        assert_eq!((motions, self.moon.status()), ([Status::Done; 4], Status::Running));
        for navigator in &self.navigators {
            let goal = navigator.abilities.target().and_then(|target| target.position(&View::from(&self.world)));
            let feet = self.world.bodies[navigator.body()].translation();
            assert!(goal.is_some_and(|goal| goal.distance(feet) < 0.2), "a navigator has stopped at {feet}");
        }
    }

    fn tick(&mut self, is_jump_held: bool) {
        for (lane, climber) in self.climbers.iter_mut().enumerate() {
            climber.walker.walk(Vector::NEG_Z);
            climber.walker.set_jump(is_jump_held && matches!(lane, 1 | 2));
        }
        let mut physics = Physics::from(&mut self.world).with_surfaces(&surface_of);
        #[cfg(feature = "determinism")]
        {
            physics = physics.with_nav_mesh(&self.mesh);
        }
        let motions: [&mut dyn Controller; 5] =
            [&mut self.lift, &mut self.plane, &mut self.moon, &mut self.gate, &mut self.drone];
        let errors = [
            update_all(&mut physics, motions),
            update_all(&mut physics, [&mut self.rider]),
            update_all(&mut physics, &mut self.climbers),
            update_all(&mut physics, &mut self.navigators),
        ];
        assert!(errors.iter().all(Vec::is_empty), "{errors:?}");
        self.world.step();
    }
}
