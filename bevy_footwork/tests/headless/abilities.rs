//! Any abilities, in the game's order.

use crate::rig::*;

/// Takes over, and goes up at a speed of its own.
struct Rise<const SPEED: u8>;

impl<const SPEED: u8> Ability for Rise<SPEED> {
    fn act(&mut self, _: &Senses<'_>, movement: &mut Movement<'_>) {
        movement.move_freely(Vec3::Y * f32::from(SPEED));
        movement.claim(WalkerState::Custom);
    }
}

#[test]
fn a_ladder_is_climbed_with_that_ability_alone_in_a_tuple_or_in_parkour() {
    for kind in 0..3 {
        let mut game = Game::with_plugin(FootworkPlugin::default().with_ability::<(Swim, LadderClimb)>());
        game.build_ladder();
        let hero = match kind {
            0 => game.spawn_walker(Vec3::ZERO, Uses(LadderClimb::default())),
            1 => game.spawn_walker(Vec3::ZERO, Uses((Swim::default(), LadderClimb::default()))),
            _ => game.spawn_walker(Vec3::ZERO, Uses(Parkour::default())),
        };
        game.walker(hero).walk(Vec3::NEG_Z);
        game.run(3.0);
        assert!((game.place(hero).y - 4.0).abs() < 0.01, "{}", game.place(hero));
        game.assert_no_faults();
    }
}

#[test]
fn the_ability_that_was_registered_first_has_the_tick() {
    let mut fly = Fly::default();
    fly.set_flying(true);
    let plugin = FootworkPlugin::default;
    for (plugin, speed) in [
        (plugin().with_ability::<Rise<1>>().with_ability::<Rise<2>>(), 1.0),
        (plugin().with_ability::<Rise<2>>().with_ability::<Rise<1>>(), 2.0),
        (plugin().with_ability::<Fly>().with_ability::<Rise<2>>().with_ability::<Rise<1>>(), 0.0),
    ] {
        let mut game = Game::with_plugin(plugin);
        let hero = game.spawn_walker(Vec3::Y, (Uses(Rise::<1>), Uses(fly.clone()), Uses(Rise::<2>)));
        let places = game.film(hero, 61);
        assert_at(places[60] - places[0], Vec3::Y * speed, 0.01);
    }
}

#[test]
fn what_is_not_registered_is_a_fault_that_names_it_and_the_remedy() {
    struct Idle(bevy_rapier3d::rapier::dynamics::RigidBodyHandle);

    impl Controller for Idle {
        fn body(&self) -> bevy_rapier3d::rapier::dynamics::RigidBodyHandle {
            self.0
        }

        fn plan(&mut self, _: &View<'_>) -> Plan {
            Plan::new(self.0).with_linvel(Vec3::X)
        }
    }

    let mut game = Game::new();
    let hero = game.spawn_walker(Vec3::ZERO, Uses((Swim::default(), Hop)));
    game.assert_fault("`Uses<(Swim, Hop)>` does nothing until it is registered by `FootworkPlugin::with_ability`");
    game.entity(hero).despawn();
    game.run(DT);
    game.assert_no_faults();
    game.spawn(StartMotion::new(|body| Ok(Idle(body))));
    game.run(DT);
    game.assert_fault("with_motion");

    let mut game = Game::with_plugin(FootworkPlugin::default().with_motion::<Idle>());
    let drone = game.spawn(StartMotion::new(|body| Ok(Idle(body))));
    game.run(1.0);
    assert_at(game.place(drone), Vec3::X, 0.001);
}

#[test]
fn a_replay_by_hand_goes_on_up_a_ladder() {
    let mut game = Game::new();
    game.build_ladder();
    let hero = game.spawn_walker(Vec3::ZERO, Uses(LadderClimb::default()));
    game.walker(hero).walk(Vec3::NEG_Z);
    game.run(0.6);
    assert_eq!(game.walker(hero).state(), WalkerState::Climbing);
    let snapshot = with_character(game.0.world_mut(), hero, |hero, physics| hero.snapshot(&physics.view()));
    game.run(3.0);
    let replayed = with_character(game.0.world_mut(), hero, |hero, physics| {
        hero.restore(physics, &snapshot.unwrap().unwrap()).unwrap();
        (0..180).for_each(|_| hero.advance_alone(physics).unwrap());
        hero.walker.feet(physics.view().bodies()).unwrap()
    });
    assert!(game.place(hero).y > 3.99);
    assert_at(replayed.unwrap(), game.place(hero), 0.001);
}

#[test]
fn a_walker_carries_a_crate_until_it_is_despawned_or_loses_the_ability() {
    let partings: [fn(EntityWorldMut); 2] = [|hero| hero.despawn(), |mut hero| _ = hero.remove::<Uses<Carry>>()];
    for part in partings {
        let mut game = Game::new();
        let load =
            game.block([-0.2, 0.0, -1.0], [0.2, 0.4, -0.6], (RigidBody::Dynamic, ColliderMassProperties::Mass(5.0)));
        let hero = game.spawn_walker(Vec3::ZERO, Uses(Carry::default()));
        game.run(0.2);
        let body = game.get::<RapierRigidBodyHandle>(load).0;
        game.get_mut::<Uses<Carry>>(hero).pick_up(body);
        game.run(1.0);
        game.walker(hero).walk(Vec3::NEG_Z);
        game.run(2.0);
        assert!(game.place(load).z < -8.0 && game.place(load).y > 0.5, "{}", game.place(load));

        part(game.entity(hero));
        game.run(1.5);
        assert!(game.place(load).y < 0.35, "{}", game.place(load));
        game.assert_no_faults();
    }
}
