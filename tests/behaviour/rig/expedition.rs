//! A world with abilities, paths and navigators in it, which can be stored whole.

use super::*;

type Climber = Character<(Fly, Traversal)>;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Crew {
    /// They make for a ladder, a ledge, a high wall and a pool, and the last one flies.
    pub climbers: Vec<Climber>,
    pub navigators: Vec<Character<(Navigator, DropGuard)>>,
    pub lift: Sequence,
    pub drone: PathMove,
    pub mesh: NavMesh,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Expedition {
    #[serde(deserialize_with = "load_world")]
    pub world: PhysicsWorld,
    pub crew: Crew,
    pub ticks: u32,
}

const POOL: u128 = 1;

fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    match collider.is_sensor() {
        true if collider.user_data == POOL => Surface::water(),
        true => Surface::ladder(),
        false => Surface::default(),
    }
}

impl Expedition {
    pub fn new() -> Self {
        let mut world = world_at(60.0);
        let lane = |index: usize| -6.0 + 3.0 * index as Real;
        let mut blocks = vec![block([-8.0, -1.0, -5.0], [8.0, 0.0, 8.0]), block([-2.0, 0.0, 4.0], [2.0, 2.0, 4.3])];
        blocks.extend(
            [4.0, 2.9, 9.0]
                .into_iter()
                .enumerate()
                .map(|(index, top)| block([lane(index) - 1.0, 0.0, -4.0], [lane(index) + 1.0, top, -1.0])),
        );
        blocks.into_iter().for_each(|block| _ = world.insert_collider(cuboid_of(block), None));
        world.insert_collider(
            cuboid_of(block([lane(0) - 0.4, 0.0, -1.0], [lane(0) + 0.4, 4.0, -0.9])).sensor(true),
            None,
        );
        world.insert_collider(
            cuboid_of(block([lane(3) - 1.0, 0.0, -5.0], [lane(3) + 1.0, 3.0, -0.5])).sensor(true).user_data(POOL),
            None,
        );
        let config = WalkerConfig::default();
        let mesh = NavMesh::bake(&View::from(&world).with_surfaces(&surface_of), &config).unwrap();

        let mut spawn = |feet: Vector| Walker::spawn(&mut world, feet, config).unwrap();
        let mut climbers: Vec<Climber> =
            (0..5).map(|index| Character::new(spawn(Vector::X * lane(index)), Default::default())).collect();
        climbers[4].abilities.0.set_flying(true);
        let ends = [v(0.0, 0.0, 2.5), v(0.5, 0.0, 6.5)];
        let navigator = |(from, to): (Vector, Vector)| {
            let mut navigator = Navigator::default();
            navigator.patrol([to, from]);
            Character::new(spawn(from), (navigator, DropGuard::default()))
        };
        let navigators = [(ends[0], ends[1]), (ends[1], ends[0])].map(navigator).into();

        let deck = RigidBodyBuilder::kinematic_velocity_based().translation(v(6.0, 0.0, 6.0));
        let (deck, _) = world.insert(deck, ColliderBuilder::cuboid(1.0, 0.1, 1.0));
        let rise = PathMove::line(deck, v(6.0, 3.0, 6.0), 1.5).unwrap();
        let lift = Sequence::new(deck, [rise.into(), Step::wait(0.2)])
            .unwrap()
            .with_ping_pong(true)
            .with_repeat(Repeat::Forever);
        let (ball, _) =
            world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 12.0), ColliderBuilder::ball(0.2));
        let drone = PathMove::through(ball, [v(4.0, 13.0, 0.0), v(4.0, 12.0, 5.0), v(-3.0, 14.0, 2.0)], 9.0).unwrap();
        Self { world, crew: Crew { climbers, navigators, lift, drone, mesh }, ticks: 0 }
    }

    /// The climbers go up their lanes and back. The lowest bit of `buttons` makes those at a wall jump.
    pub fn tick(&mut self, buttons: u8) {
        let Crew { climbers, navigators, lift, drone, mesh } = &mut self.crew;
        for (index, climber) in climbers.iter_mut().enumerate() {
            let is_out_of_lane = self.world.bodies[climber.body()].translation().z.abs() > 2.5;
            let way = if self.ticks % 300 < 150 { -1.0 } else { 1.0 };
            let is_leaving = is_out_of_lane && self.world.bodies[climber.body()].translation().z * way > 0.0;
            climber.walker.walk(Vector::Z * way * Real::from(!is_leaving));
            climber.walker.set_jump(buttons & 1 != 0 && matches!(index, 1 | 2));
        }
        let mut physics = Physics::from(&mut self.world).with_surfaces(&surface_of).with_nav_mesh(mesh);
        let motions: [&mut dyn Controller; 2] = [lift, drone];
        let errors = [
            update_all(&mut physics, motions),
            update_all(&mut physics, climbers),
            update_all(&mut physics, navigators),
        ];
        assert!(errors.iter().all(Vec::is_empty), "{errors:?}");
        self.world.step();
        self.ticks += 1;
    }

    pub fn scripted_buttons(&self) -> u8 {
        u8::from(self.ticks % 100 < 60)
    }

    pub fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick(self.scripted_buttons()));
    }
}
