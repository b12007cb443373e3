//! What is sent: its size, its stored form, and bytes that are damaged.

use super::*;
use crate::storage::{load_both, write_fixture};

const ROPE: u128 = 2;
const CABLE: u128 = 3;
const ROCK: u128 = 4;
const POOL: u128 = 5;

/// A pen with something for every move, at no round angle.
fn playground(rate: Real, strangers: usize) -> Scene {
    let mut scene = Scene::empty(rate, strangers);
    let pen = scene.add_body(RigidBodyBuilder::fixed().pose(Pose::new(v(3.3, 1.7, -8.1), Vector::Y * 0.7)), &[floor()]);
    let solids = [
        (block([-9.0, 0.0, -10.0], [9.0, 9.0, -9.0]), 0),
        (block([-9.0, 0.0, 9.0], [9.0, 9.0, 10.0]), ROCK),
        (block([9.0, 0.0, -9.0], [14.0, 9.0, 9.0]), 0),
        (block([-10.0, 0.0, -9.0], [-9.0, 9.0, 9.0]), 0),
        (block([-9.0, 0.0, -9.0], [-5.0, 2.6, -3.0]), 0),
        (block([-2.0, 0.0, -3.0], [3.0, 0.9, -2.7]), 0),
        (block([-2.0, 0.0, 3.0], [3.0, 0.9, 3.3]), 0),
    ];
    let sensors = [
        (block([8.9, 0.0, -5.0], [9.0, 5.0, 0.0]), LADDER),
        (block([0.0, 1.0, 0.0], [0.04, 7.0, 0.04]), ROPE),
        (block([-8.0, 2.7, 6.0], [8.0, 2.74, 6.04]), CABLE),
        (block([-9.0, 0.0, 1.0], [-6.0, 2.0, 5.0]), POOL),
    ];
    let colliders = solids.map(|it| (it, false)).into_iter().chain(sensors.map(|it| (it, true)));
    for ((block, mark), is_sensor) in colliders {
        scene.world.insert_collider(cuboid_of(block).sensor(is_sensor).user_data(mark), Some(pen));
    }
    scene.add_player(scene.pose_of(0) * (Vector::X * 2.0));
    scene.world.step();
    scene
}

fn marked(world: &mut PhysicsWorld) -> Physics<'_> {
    Physics::from(world).with_surfaces(&|_, it| match it.user_data {
        LADDER => Surface::ladder(),
        ROPE => Surface::rope(),
        CABLE => Surface::zip_line(),
        ROCK => Surface::climbing_face(),
        POOL => Surface::water(),
        _ => Surface::default(),
    })
}

/// The same for any player at the same `tick`.
fn romp(tick: usize) -> WalkerInput {
    let mut slow = fastrand::Rng::with_seed(tick as u64 / 110);
    let mut quick = fastrand::Rng::with_seed(!(tick as u64 / 22));
    walk(bearing(360.0 * slow.f32())).with_jump(quick.u8(..5) < 2).with_crouch(quick.u8(..9) == 0)
}

fn moments(ticks: usize) -> Vec<CharacterSnapshot> {
    let mut scene = playground(60.0, 0);
    let moment = |tick: usize| {
        let snapshot = scene.snapshot(0);
        scene.players[0].walker.set_input(romp(tick));
        scene.players[0].update(&mut marked(&mut scene.world)).unwrap();
        scene.world.step();
        snapshot
    };
    (0..ticks).map(moment).collect()
}

#[test]
fn a_snapshot_is_small_in_every_mode_and_another_world_goes_on_from_it() {
    use WalkerState::*;
    let (moments, mut client) = (moments(40_000), playground(60.0, 9));
    let mut states = Vec::new();
    for (tick, pair) in moments.windows(2).enumerate() {
        let (size, state) = (postcard::to_stdvec(&pair[0]).unwrap().len(), pair[0].walker().state());
        states.extend((!states.contains(&state)).then_some(state));
        let player = &mut client.players[0];
        player.restore(&mut marked(&mut client.world), &pair[0]).unwrap();
        assert!(size < if player.walker.is_grounded() { 120 } else { 160 }, "{size} bytes for {state:?}");
        player.walker.set_input(romp(tick));
        player.advance_alone(&mut marked(&mut client.world)).unwrap();
        assert_at(client.feet(0), pair[1].walker().feet(), 0.005);
        assert_eq!(client.players[0].walker.state(), pair[1].walker().state());
    }
    for state in
        [Climbing, Hanging, Mantling, WallSliding, WallRunning, Vaulting, FreeClimbing, Swinging, Zipping, Swimming]
    {
        assert!(states.contains(&state), "it was never {state:?}");
    }
}

#[test]
fn a_snapshot_is_as_small_on_a_ship() {
    let mut it = Session::new(60.0, |scene| {
        scene.add_body(RigidBodyBuilder::kinematic_velocity_based(), &[block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0])]);
        scene.drive = super::moving_ground::sail;
        scene.add_player(Vector::ZERO);
    });
    it.run(10.0, |client, time| {
        let size = postcard::to_stdvec(&client.snapshot(0)).unwrap().len();
        assert!(size < if client.players[0].walker.is_grounded() { 120 } else { 160 }, "{size} bytes");
        walk(bearing(90.0 * time)).with_jump(time % 2.0 > 1.7).into()
    });
}

#[test]
fn damaged_snapshots_and_inputs_are_refused_or_harmless() {
    let (moments, mut client) = (moments(3000), playground(60.0, 9));
    let (mut rng, mut predictor, mut refused) = (fastrand::Rng::with_seed(5), Predictor::default(), 0);
    let mut damaged = |mut bytes: Vec<u8>| {
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..);
        bytes
    };
    for (tick, snapshot) in moments.iter().enumerate() {
        let input: WalkerInput =
            postcard::from_bytes(&damaged(postcard::to_stdvec(&romp(tick)).unwrap())).unwrap_or_default();
        let (Scene { world, players, .. }, tick) = (&mut client, tick as u64);
        // It may have been asked to go faster than rapier allows.
        let _ = predictor.update(&mut marked(world), &mut players[0], tick, input);
        world.step();
        let snapshot = postcard::from_bytes(&damaged(postcard::to_stdvec(snapshot).unwrap())).ok();
        let used = snapshot
            .and_then(|it| predictor.correct(&mut marked(world), &mut players[0], tick.saturating_sub(2), &it).ok());
        refused += usize::from(used.is_none());
        assert!(client.feet(0).is_finite() && client.world.quarantine().is_empty());
    }
    assert!((100..2900).contains(&refused), "{refused} were refused");
}

type Stored = (Vec<CharacterSnapshot>, [WalkerInput; 3], BodySnapshot, PredictorConfig, RemoteConfig);

fn inputs() -> [WalkerInput; 3] {
    let input = WalkerInput::default();
    [
        walk(Vector::X).with_jump(true),
        input.with_strafe(Vector::Z, Vector::X).with_crouch(true),
        input.with_lock_on(Vector::Y, Stick::new(0.5, 0.0)).with_dash(true),
    ]
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_packets() {
    let mut one_of_each = std::collections::BTreeMap::new();
    moments(40_000).into_iter().for_each(|it| _ = one_of_each.insert(format!("{:?}", it.walker().state()), it));
    let body = BodySnapshot::of(&RigidBodyBuilder::dynamic().translation(Vector::ONE).build());
    let (mut predictor, mut remote) = (PredictorConfig::default(), RemoteConfig::default());
    (predictor.easing_time, remote.delay) = (0.25, 0.25);
    let stored: Stored = (one_of_each.into_values().collect(), inputs(), body, predictor, remote);
    write_fixture("format-8/packets", &stored);
}

#[test]
fn stored_packets_and_settings_load_whole() {
    for (snapshots, stored_inputs, body, predictor, remote) in load_both::<Stored>("format-8/packets") {
        assert_eq!((stored_inputs, body.pose().translation), (inputs(), Vector::ONE));
        assert_eq!((predictor.easing_time, remote.delay), (0.25, 0.25));
        let mut client = playground(60.0, 9);
        assert!(snapshots.len() > 14);
        for snapshot in snapshots {
            client.players[0].restore(&mut marked(&mut client.world), &snapshot).unwrap();
            assert_eq!(
                (client.feet(0), client.players[0].walker.state()),
                (snapshot.walker().feet(), snapshot.walker().state())
            );
        }
    }
}
