//! What there is: two banks with a river between, and a tower with a lift and the prize.

use bevy::prelude::*;
use bevy_footwork::prelude::*;
use bevy_rapier3d::prelude::*;

pub const START: Vec3 = Vec3::new(0.0, 0.0, 9.0);
pub const LIFT: Vec3 = Vec3::new(0.0, 0.1, -13.5);
pub const PRIZE: Vec3 = Vec3::new(0.0, 5.0, -18.0);

#[derive(Component)]
pub struct Player;

#[derive(Component)]
pub struct Companion;

#[derive(Component)]
pub struct Enemy;

#[derive(Component)]
pub struct Prize;

/// The colour that an entity's collider is drawn in, as `0xRRGGBBAA`.
#[derive(Component)]
pub struct Paint(pub u32);

fn block(low: [f32; 3], high: [f32; 3], colour: u32) -> impl Bundle {
    let half = (Vec3::from(high) - Vec3::from(low)) / 2.0;
    (Collider::cuboid(half.x, half.y, half.z), Transform::from_translation(Vec3::from(low) + half), Paint(colour))
}

pub fn spawn_scenery(mut commands: Commands) {
    let (grass, stone) = (0x598c4cff, 0x99948cff);
    commands.spawn(block([-14.0, -3.0, 2.0], [14.0, 0.0, 16.0], grass));
    commands.spawn(block([-14.0, -3.0, -22.0], [14.0, 0.0, -3.0], grass));
    commands.spawn(block([-14.0, -3.5, -3.0], [14.0, -3.0, 2.0], stone));
    let water = block([-14.0, -3.0, -3.0], [14.0, -0.2, 2.0], 0x2673ccb2);
    commands.spawn((water, Sensor, ColliderSurface(Surface::water())));
    let bridge = block([6.0, -0.2, -3.0], [8.5, 0.0, 2.0], 0x80542eff);
    commands.spawn(bridge);
    commands.spawn(block([3.0, 0.0, -7.5], [10.0, 2.5, -7.0], stone));
    commands.spawn(block([-3.0, 0.0, -21.0], [3.0, 4.0, -15.0], stone));

    let service = StartMotion::new(|lift| {
        let rise = PathMove::line(lift, LIFT.with_y(3.9), 3.0)?.with_easing(Easing::InOut(footwork::Curve::Sine));
        let steps = [Step::wait(1.0), rise.into(), Step::wait(1.0)];
        Ok(Sequence::new(lift, steps)?.with_ping_pong(true).with_repeat(Repeat::Forever))
    });
    let yellow = Paint(0xe6b233ff);
    commands.spawn((service, Collider::cuboid(1.45, 0.1, 1.45), Transform::from_translation(LIFT), yellow));
    let trigger = (Collider::ball(0.4), Sensor, ActiveEvents::COLLISION_EVENTS);
    commands.spawn((Prize, trigger, Transform::from_translation(PRIZE), Paint(0xe64cccff)));
}

pub fn spawn_cast(mut commands: Commands) {
    let walker = |speed: f32, feet: Vec3, colour: u32| {
        (WalkerSettings(WalkerConfig::default().with_speed(speed)), Transform::from_translation(feet), Paint(colour))
    };
    let player = walker(5.0, START, 0x3366e6ff);
    let player = commands.spawn((Player, player, Uses(Traversal::default()))).id();
    commands.spawn(WalkerCamera::new(player));

    // The companion swims after the player. The enemy cannot, so its paths lead over the bridge.
    let mut follower = Navigator::default();
    follower.follow(START, 2.5);
    let companion = walker(4.5, START + Vec3::new(-2.0, 0.0, -1.0), 0xf2f2e6ff);
    commands.spawn((Companion, companion, Uses(follower), Uses(Traversal::default()), Targeting::Entity(player)));
    let enemy = walker(2.5, Vec3::new(6.0, 0.0, -12.0), 0xd9261aff);
    commands.spawn((Enemy, enemy, Uses(Navigator::default()), Targeting::Entity(player)));
}
