//! footwork under bevy_rapier3d, with no window: a walker walks and jumps, a plane arrives, and both `Transform`s
//! follow. It exits with an error if they do not.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use footwork::{Controller, Homing, HomingConfig, Physics, Status, Target, Walker, WalkerConfig, update_all};

const DT: f32 = 1.0 / 60.0;
const GOAL: Vec3 = Vec3::new(4.0, 3.0, 2.0);

/// Asks for a controller, which can be made only once Bevy has made the body.
#[derive(Component)]
enum Wants {
    Walker,
    Flight,
}

#[derive(Component)]
struct Hero(Walker);

#[derive(Component)]
struct Plane(Homing);

fn spawn(mut commands: Commands) {
    commands.spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    let capsule = Collider::from(WalkerConfig::default().collider_builder().shape);
    commands.spawn((Wants::Walker, RigidBody::Dynamic, capsule, Transform::default()));
    commands.spawn((Wants::Flight, RigidBody::Dynamic, Collider::ball(0.1), Transform::from_xyz(-3.0, 2.0, 0.0)));
}

type Context<'a> = (
    &'a mut RapierRigidBodySet,
    &'a mut RapierContextColliders,
    &'a RapierContextJoints,
    &'a RapierContextSimulation,
    &'a RapierConfiguration,
);

fn control(
    mut commands: Commands,
    context: Single<Context>,
    newcomers: Query<(Entity, &Wants, &RapierRigidBodyHandle)>,
    mut heroes: Query<&mut Hero>,
    mut planes: Query<&mut Plane>,
) -> Result {
    let (mut bodies, mut colliders, joints, simulation, settings) = context.into_inner();
    let RapierContextSimulation { broad_phase, narrow_phase, integration_parameters, .. } = simulation;
    let (bodies, colliders) = (&mut bodies.bodies, &mut colliders.colliders);
    // The parameters still hold the last step's length, so say what the next will be.
    let mut physics =
        Physics::new(bodies, colliders, broad_phase, narrow_phase, integration_parameters, settings.gravity)
            .with_joints(&joints.impulse_joints, &joints.multibody_joints)
            .with_dt(DT);

    for (entity, wants, handle) in &newcomers {
        let mut entity = commands.entity(entity);
        match wants {
            Wants::Walker => entity.insert(Hero(Walker::attach(&mut physics, handle.0, WalkerConfig::default())?)),
            Wants::Flight => entity.insert(Plane(Homing::new(handle.0, Target::Point(GOAL), HomingConfig::default())?)),
        };
        entity.remove::<Wants>();
    }
    let heroes = heroes.iter_mut().map(|hero| &mut hero.into_inner().0 as &mut dyn Controller);
    let planes = planes.iter_mut().map(|plane| &mut plane.into_inner().0 as &mut dyn Controller);
    for (_, error) in update_all(&mut physics, heroes.chain(planes)) {
        eprintln!("{error}");
    }
    Ok(())
}

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(),
    ))
    .insert_resource(TimestepMode::Fixed { dt: DT, substeps: 1 })
    .insert_resource(Time::<Fixed>::from_seconds(DT.into()))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
    .add_systems(Startup, spawn)
    // Bevy's sync would overwrite velocities that were written any earlier.
    .add_systems(FixedUpdate, control.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation));
    app.finish();

    let mut highest: f32 = 0.0;
    for frame in 0..240 {
        app.update();
        let world = app.world_mut();
        if let Ok((mut hero, transform)) = world.query::<(&mut Hero, &Transform)>().single_mut(world) {
            hero.0.walk(Vec3::X);
            hero.0.set_jump(frame > 60);
            highest = highest.max(transform.translation.y);
        }
    }

    let world = app.world_mut();
    let (hero, at) = world.query::<(&Hero, &Transform)>().single(world)?;
    println!("the walker jumped {highest:.2} m and ran to {:.2}, facing {:.2}", at.translation, *at.forward());
    assert!((highest - 1.2).abs() < 0.03 && hero.0.is_grounded() && at.translation.y.abs() < 0.01);
    assert!(at.translation.x > 18.0 && at.forward().x > 0.99);
    let (plane, at) = world.query::<(&Plane, &Transform)>().single(world)?;
    println!("the plane is {:?} at {:.2}", plane.0.status(), at.translation);
    assert!(plane.0.status() == Status::Done && at.translation.distance(GOAL) <= 0.15);
    Ok(())
}
