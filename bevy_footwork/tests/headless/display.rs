//! A gait and a camera as components.

use crate::rig::*;

#[test]
fn a_gait_tells_of_its_footsteps_and_their_ground_and_its_drawn_feet_move_in_every_frame() {
    let mut game = Game::at_frame_rate(144.0);
    game.keep::<FootstepMessage>();
    let path = game.block([-1.0, 0.0, -1.0], [30.0, 1.0, 1.0], ());
    let hero = game.spawn((WalkerSettings::default(), WalkerGait::default(), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.film(hero, 10);
    game.walker(hero).walk(Vec3::X);
    game.film(hero, 144);
    game.take::<FootstepMessage>();
    let mut last = game.get::<WalkerGait>(hero).drawn_feet();
    for _ in 0..144 {
        game.film(hero, 1);
        let feet = game.get::<WalkerGait>(hero).drawn_feet();
        assert!(feet.iter().zip(last).any(|(foot, last)| foot.position.x > last.position.x));
        last = feet;
    }
    let steps = game.take::<FootstepMessage>();
    assert!(steps.len() >= 2 && steps.iter().all(|step| (step.entity, step.collider) == (hero, path)), "{steps:?}");
    assert!(steps.windows(2).all(|pair| pair[0].footstep.foot != pair[1].footstep.foot));
    game.assert_no_faults();
}

#[test]
fn a_camera_follows_evenly_from_behind_and_takes_new_settings() {
    let mut game = Game::at_frame_rate(144.0);
    let hero = game.spawn(WalkerSettings::default());
    let camera = game.spawn(WalkerCamera::new(hero));
    game.film(hero, 10);
    game.walker(hero).walk(Vec3::NEG_Z);
    game.film(hero, 400);
    let places = game.film(camera, 50);
    places.windows(2).for_each(|pair| assert_at(pair[1] - pair[0], Vec3::NEG_Z * 5.0 / 144.0, 0.001));
    assert!(game.place(camera).z > game.place(hero).z + 2.0);

    game.get_mut::<WalkerCamera>(camera).config.distance = 9.0;
    game.get_mut::<WalkerCamera>(camera).orbit(std::f32::consts::FRAC_PI_2, 0.0);
    game.film(hero, 400);
    assert!((game.get::<WalkerCamera>(camera).distance() - 9.0).abs() < 0.1);
    assert!(game.get::<Transform>(camera).forward().x < -0.8);
    game.assert_no_faults();

    let last = game.place(camera);
    game.entity(hero).despawn();
    assert_eq!(game.film(camera, 5)[4], last);
}

#[test]
fn a_camera_with_a_targeting_looks_past_its_walker_at_that() {
    let mut game = Game::new();
    let [hero, enemy] = [0.0, 9.0].map(|x| game.spawn_walker(Vec3::X * x, ()));
    let camera = game.spawn((WalkerCamera::new(hero), Targeting::Entity(enemy)));
    game.run(2.0);
    assert!(game.get::<Transform>(camera).forward().x > 0.9 && game.place(camera).x < -2.0);
}
