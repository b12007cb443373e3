//! One-way platforms.

use crate::rig::*;

fn build_shelves(game: &mut Game) {
    let rack = game.spawn((Transform::default(), ColliderSurface(Surface::default().with_one_way(true))));
    for top in [1.0, 2.0] {
        game.block([-2.0, top - 0.1, -2.0], [2.0, top, 2.0], ChildOf(rack));
    }
}

#[test]
fn a_walker_jumps_up_through_each_and_drops_down_through_each() {
    let mut game = Game::new();
    build_shelves(&mut game);
    let hero = game.spawn_walker(Vec3::ZERO, ());
    let ball = game.spawn((RigidBody::Dynamic, Collider::ball(0.1), Transform::from_xyz(1.5, 3.0, 0.0)));
    for (jumps, height) in [(true, 1.0), (true, 2.0), (false, 1.0), (false, 0.0), (false, 0.0)] {
        match jumps {
            true => game.walker(hero).set_jump(true),
            false => game.walker(hero).drop_through(),
        }
        game.run(2.5);
        game.walker(hero).set_jump(false);
        assert_at(game.place(hero), Vec3::Y * height, 0.01);
    }
    assert_at(game.place(ball), Vec3::new(1.5, 2.1, 0.0), 0.02);
    game.assert_no_faults();
}

#[test]
fn without_the_hooks_it_is_a_fault_that_names_them() {
    let mut game = Game::at_frame_rate(60.0);
    build_shelves(&mut game);
    game.run(0.1);
    game.assert_fault("RapierPhysicsPlugin::<FootworkHooks>");
}

#[test]
fn a_load_goes_through_with_its_carrier() {
    let mut game = Game::new();
    build_shelves(&mut game);
    let load = game.block([-0.2, 2.0, -1.0], [0.2, 2.4, -0.6], (RigidBody::Dynamic, ColliderMassProperties::Mass(5.0)));
    let hero = game.spawn_walker(Vec3::Y * 2.0, Uses(Carry::default()));
    game.run(0.2);
    game.get_mut::<Uses<Carry>>(hero).pick_up_nearest();
    for (rise, height) in [(0.0, 1.0), (0.0, 0.0), (7.0, 2.0)] {
        game.run(1.0);
        match rise > 0.0 {
            true => game.walker(hero).launch(Vec3::Y * rise),
            false => game.walker(hero).drop_through(),
        }
        game.run(1.5);
        assert!((game.place(hero).y - height).abs() < 0.01, "{}", game.place(hero));
        assert!((0.5..1.5).contains(&(game.place(load).y - height)), "{}", game.place(load));
    }
}
