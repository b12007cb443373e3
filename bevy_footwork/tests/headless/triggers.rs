//! Shins in sensors.

use crate::rig::*;

fn with_shins(game: &mut Game, more: impl Bundle) -> Entity {
    let mut settings = WalkerSettings::default();
    settings.body.shins = true;
    let hero = game.spawn((settings, CollidingEntities::default(), more));
    game.run(0.1);
    hero
}

/// `true` for each start, and `false` for each stop.
fn events(game: &mut Game, pair: [Entity; 2]) -> Vec<bool> {
    let starts = game.take::<CollisionEvent>().into_iter().map(|event| {
        let (CollisionEvent::Started(first, second, _) | CollisionEvent::Stopped(first, second, _)) = event;
        assert!(pair.contains(&first) && pair.contains(&second), "{event:?}");
        matches!(event, CollisionEvent::Started(..))
    });
    starts.collect()
}

#[test]
fn crossing_a_low_or_a_tall_trigger_gives_one_start_and_one_stop_whichever_asks_for_events() {
    for (height, is_walker_asking) in [(0.2, true), (0.2, false), (3.0, true), (3.0, false)] {
        let mut game = Game::new();
        let trigger = game.block([2.0, 0.0, -1.0], [4.0, height, 1.0], Sensor);
        // Its shins pass through this step as well.
        game.block([6.0, 0.0, -1.0], [7.0, 0.25, 1.0], ());
        let hero = with_shins(&mut game, ());
        game.entity(if is_walker_asking { hero } else { trigger }).insert(ActiveEvents::COLLISION_EVENTS);
        game.walker(hero).walk(Vec3::X);
        game.run(2.5);
        assert_eq!(events(&mut game, [hero, trigger]), [true, false]);
    }
}

#[test]
fn it_is_in_a_trigger_for_as_long_as_its_capsule_or_its_shins_are() {
    let mut game = Game::new();
    let trigger = game.block([-1.0, 0.0, -1.0], [1.0, 1.4, 1.0], (Sensor, ActiveEvents::COLLISION_EVENTS));
    let hero = with_shins(&mut game, ());
    // At the top of this jump the capsule is out, but the shins are not.
    game.walker(hero).set_jump(true);
    for _ in 0..90 {
        game.run(DT);
        assert!(game.get::<CollidingEntities>(hero).contains(trigger));
    }
    assert_eq!(events(&mut game, [hero, trigger]), [true]);
}

#[test]
fn groups_that_are_set_later_reach_the_shins() {
    let mut game = Game::new();
    let only_players = CollisionGroups::new(Group::ALL, Group::GROUP_2);
    let trigger =
        game.block([-1.0, 0.0, -1.0], [1.0, 0.2, 1.0], (Sensor, ActiveEvents::COLLISION_EVENTS, only_players));
    let hero = with_shins(&mut game, CollisionGroups::new(Group::GROUP_1, Group::ALL));
    assert!(events(&mut game, [hero, trigger]).is_empty());
    for (group, is_start) in [(Group::GROUP_2, true), (Group::GROUP_1, false)] {
        game.get_mut::<CollisionGroups>(hero).memberships = group;
        game.run(0.1);
        assert_eq!(events(&mut game, [hero, trigger]), [is_start]);
    }
}

#[test]
fn despawning_either_gives_one_stop() {
    for (height, index) in [(0.2, 0), (0.2, 1), (3.0, 0), (3.0, 1)] {
        let mut game = Game::new();
        let trigger = game.block([-1.0, 0.0, -1.0], [1.0, height, 1.0], (Sensor, ActiveEvents::COLLISION_EVENTS));
        let pair = [with_shins(&mut game, ()), trigger];
        game.entity(pair[index]).despawn();
        game.run(0.1);
        assert_eq!(events(&mut game, pair), [true, false]);
    }
}

#[test]
fn a_sensor_that_nobody_asked_about_gives_no_event() {
    let mut game = Game::new();
    let water = game.block([2.0, 0.0, -1.0], [4.0, 1.0, 1.0], Sensor);
    let hero = with_shins(&mut game, ());
    game.walker(hero).walk(Vec3::X);
    game.run(2.0);
    assert!(events(&mut game, [hero, water]).is_empty());
}

#[test]
fn every_reader_gets_every_other_event_once_while_a_walkers_are_merged() {
    #[derive(Resource, Default)]
    struct Heard([Vec<CollisionEvent>; 2]);

    fn listen<const INDEX: usize>(mut events: MessageReader<CollisionEvent>, mut heard: ResMut<Heard>) {
        heard.0[INDEX].extend(events.read());
    }

    let mut game = Game::at_frame_rate(20.0);
    game.0.init_resource::<Heard>().add_systems(Update, listen::<0>);
    game.0.add_systems(FixedUpdate, listen::<1>.after(PhysicsSet::StepSimulation));
    let hero = with_shins(&mut game, ());
    let ball = (RigidBody::Dynamic, Collider::ball(0.1), GravityScale(0.0), Velocity::linear(Vec3::X * 5.0));
    game.spawn((ball, Transform::from_xyz(0.0, 1.0, 3.0)));
    for x in (1..=20).map(|index| index as f32 * 1.5) {
        game.block([x, 0.0, -1.0], [x + 0.2, 3.0, 4.0], (Sensor, ActiveEvents::COLLISION_EVENTS));
    }
    game.walker(hero).walk(Vec3::X);
    game.film(hero, 140);
    let heard = game.take::<CollisionEvent>();
    assert_eq!(heard.len(), 2 * 2 * 20);
    assert_eq!(game.0.world().resource::<Heard>().0, [heard.clone(), heard]);
    assert!(game.0.world().resource::<Messages<CollisionEvent>>().is_empty(), "old events are kept");
}
