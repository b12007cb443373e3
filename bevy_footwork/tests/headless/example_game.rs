//! The example game, played by a script.

#[expect(dead_code, reason = "only the window reads the paint")]
#[path = "../../game/src/level.rs"]
mod level;
#[path = "../../game/src/rules.rs"]
mod rules;

use bevy::time::TimeUpdateStrategy;
use level::{Companion, Enemy, LIFT, PRIZE, Player, START};

use crate::rig::*;

/// With the player, the companion and the enemy.
fn started() -> (Game, [Entity; 3]) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, rules::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
        .insert_resource(NavBaking::AtOnce);
    let mut game = Game(app);
    game.keep::<FootworkFault>();
    game.run(0.1);
    let cast = game.once(
        |a: Single<Entity, With<Player>>, b: Single<Entity, With<Companion>>, c: Single<Entity, With<Enemy>>| {
            [*a, *b, *c]
        },
    );
    (game, cast)
}

#[track_caller]
fn until(game: &mut Game, seconds: f32, mut is_done: impl FnMut(&mut Game) -> bool) {
    let tick = |_| {
        game.run(DT);
        is_done(game)
    };
    assert!((0..(seconds / DT) as usize).any(tick));
}

#[track_caller]
fn walk_to(game: &mut Game, player: Entity, goal: Vec3, mut each_tick: impl FnMut(&mut Game)) {
    until(game, 15.0, |game| {
        let way = (goal - game.place(player)).with_y(0.0);
        game.walker(player).walk(if way.length() < 0.3 { Vec3::ZERO } else { way });
        each_tick(game);
        way.length() < 0.3
    });
}

#[test]
fn the_player_and_the_companion_swim_across_and_the_lift_leads_to_the_prize() {
    let (mut game, [player, companion, enemy]) = started();
    game.entity(enemy).despawn();
    let mut have_swum = [false; 2];
    let mut watch = |game: &mut Game| {
        for (has_swum, walker) in have_swum.iter_mut().zip([player, companion]) {
            *has_swum |= game.walker(walker).state() == WalkerState::Swimming;
        }
    };
    walk_to(&mut game, player, LIFT + Vec3::Z * 2.2, &mut watch);
    let lift = game.once(|lift: Single<Entity, With<Controlled<Sequence>>>| *lift);
    for is_waited_for in [|height| height > 1.0, |height| height < LIFT.y + 0.01] as [fn(f32) -> bool; 2] {
        until(&mut game, 12.0, |game| {
            watch(game);
            is_waited_for(game.place(lift).y)
        });
    }
    assert_eq!(have_swum, [true; 2]);
    assert!(game.place(companion).distance(game.place(player)) < 3.5);

    walk_to(&mut game, player, LIFT, |_| ());
    until(&mut game, 8.0, |game| game.place(player).y > 3.95);
    game.walker(player).walk((PRIZE - LIFT).with_y(0.0));
    until(&mut game, 2.0, |game| game.0.world().resource::<rules::Score>().0 == 1);
    assert_at(game.film(player, 2)[1], START, 0.3);
    game.assert_no_faults();
}

#[test]
fn the_enemy_comes_over_the_bridge_and_shoves_the_player() {
    let (mut game, [player, _, enemy]) = started();
    until(&mut game, 20.0, |game| {
        assert!(game.place(enemy).y > -0.1);
        game.walker(player).state() == WalkerState::Stunned
    });
    game.assert_no_faults();
}
