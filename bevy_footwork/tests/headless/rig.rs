//! An app with a floor, and ways to look into it.

pub use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::ecs::system::RunSystemOnce;
pub use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
pub use bevy_footwork::prelude::*;
pub use bevy_rapier3d::prelude::*;

pub const DT: f32 = 1.0 / 60.0;
pub const FIXED: TimestepMode = TimestepMode::Fixed { dt: DT, substeps: 1 };
pub const WEIGHT: f32 = 80.0 * 9.81;

/// A game's own ability.
#[derive(Clone)]
pub struct Hop;

impl Ability for Hop {
    fn act(&mut self, _: &Senses<'_>, movement: &mut Movement<'_>) {
        movement.jump();
    }
}

#[derive(Resource)]
struct Kept<M: Message>(Vec<M>);

/// An app with a floor, whose every update is one step.
pub struct Game(pub App);

impl Game {
    pub fn new() -> Self {
        Self::with_plugin(FootworkPlugin::default().with_ability::<Hop>())
    }

    /// Its `Transform`s are not smoothed, so they show the last tick.
    pub fn with_plugin(footwork: FootworkPlugin) -> Self {
        Self::of(
            footwork.without_smoothing(),
            RapierPhysicsPlugin::<FootworkHooks>::default().in_fixed_schedule(),
            FIXED,
        )
    }

    pub fn with(rapier: RapierPhysicsPlugin, mode: TimestepMode) -> Self {
        Self::of(FootworkPlugin::default(), rapier, mode)
    }

    /// As the manual sets it up, on a display of this rate.
    pub fn at_frame_rate(rate: f32) -> Self {
        let mut game = Self::with(RapierPhysicsPlugin::default().in_fixed_schedule(), FIXED);
        game.set_frame_rate(rate);
        game
    }

    fn of(footwork: FootworkPlugin, rapier: impl Plugin, mode: TimestepMode) -> Self {
        let mut app = App::new();
        app.insert_resource(mode)
            .add_plugins((MinimalPlugins, TransformPlugin, footwork, rapier))
            .insert_resource(Time::<Fixed>::from_duration(Duration::from_secs_f32(DT)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
            .insert_resource(NavBaking::AtOnce);
        app.finish();
        app.update();
        let mut game = Self(app);
        game.spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0)));
        game.keep::<FootworkFault>();
        game.keep::<WalkerMessage>();
        game.keep::<CollisionEvent>();
        game
    }

    /// Reads these messages in each frame, as a game would, for `take`.
    pub fn keep<M: Message + Clone>(&mut self) {
        let read = |mut messages: MessageReader<M>, mut kept: ResMut<Kept<M>>| kept.0.extend(messages.read().cloned());
        self.0.insert_resource(Kept::<M>(Vec::new())).add_systems(Last, read);
    }

    pub fn set_frame_rate(&mut self, rate: f32) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(1.0 / rate)));
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub fn get_mut<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn once<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.0.world_mut().run_system_once(system).unwrap()
    }

    /// The rapier body, which may be somewhere else than the `Transform` says.
    pub fn body(&self, entity: Entity) -> &bevy_rapier3d::rapier::dynamics::RigidBody {
        let context = self.get::<RapierContextEntityLink>(entity).0;
        &self.get::<RapierRigidBodySet>(context).bodies[self.get::<RapierRigidBodyHandle>(entity).0]
    }

    /// The entity's place in each of so many frames.
    pub fn film(&mut self, entity: Entity, frames: usize) -> Vec<Vec3> {
        let frame = |_| {
            self.0.update();
            self.get::<GlobalTransform>(entity).translation()
        };
        (0..frames).map(frame).collect()
    }

    pub fn block(&mut self, low: [f32; 3], high: [f32; 3], more: impl Bundle) -> Entity {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let half = (high - low) / 2.0;
        self.spawn((Collider::cuboid(half.x, half.y, half.z), Transform::from_translation(low + half), more))
    }

    /// It leads up a wall that is 4 m high, for one who walks from the origin along −Z.
    pub fn build_ladder(&mut self) {
        self.block([-2.0, 0.0, -19.0], [2.0, 4.0, -1.0], ());
        self.block([-0.4, 0.0, -1.0], [0.4, 4.0, -0.9], (Sensor, ColliderSurface(Surface::ladder())));
    }

    /// Another context, with no floor.
    pub fn add_context(&mut self) -> RapierContextEntityLink {
        RapierContextEntityLink(self.spawn((RapierContextSimulation::default(), RapierConfiguration::new(1.0))))
    }

    pub fn faults(&mut self) -> Vec<String> {
        self.take::<FootworkFault>().iter().map(|fault| fault.error.to_string()).collect()
    }

    #[track_caller]
    pub fn assert_no_faults(&mut self) {
        assert_eq!(self.faults(), [""; 0]);
    }

    #[track_caller]
    pub fn assert_fault(&mut self, words: &str) {
        let faults = self.faults();
        assert!(faults.iter().any(|fault| fault.contains(words)), "{faults:?}");
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    /// It is ready to be steered.
    pub fn spawn_walker(&mut self, feet: Vec3, more: impl Bundle) -> Entity {
        let entity = self.spawn((WalkerSettings::default(), Transform::from_translation(feet), more));
        self.run(DT);
        entity
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.0.update());
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.0.world().get(entity).unwrap()
    }

    pub fn walker(&mut self, entity: Entity) -> Mut<'_, Controlled<Walker>> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn place(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub fn peak(&mut self, entity: Entity, seconds: f32) -> f32 {
        let height = |_| {
            self.run(DT);
            self.place(entity).y
        };
        (0..(seconds / DT) as usize).map(height).fold(f32::MIN, f32::max)
    }

    pub fn force_on(&mut self, entity: Entity) -> Vec3 {
        self.body(entity).user_force()
    }

    pub fn set_running(&mut self, is_running: bool) {
        let world = self.0.world_mut();
        world.query::<&mut RapierConfiguration>().single_mut(world).unwrap().physics_pipeline_active = is_running;
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.0.world_mut().resource_mut::<Kept<M>>().0)
    }

    pub fn spawn_pallet(&mut self) -> Entity {
        let collider = (Collider::cuboid(2.0, 0.1, 2.0), ColliderMassProperties::Mass(100.0));
        self.spawn((RigidBody::Dynamic, collider, ExternalForce::default(), Transform::from_xyz(0.0, 0.1, 0.0)))
    }
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}
