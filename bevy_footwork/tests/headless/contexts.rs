//! Two rapier contexts, whose handles are the same numbers.

use crate::rig::*;

#[test]
fn a_target_in_another_context_is_chased_by_its_place_and_not_by_its_handle() {
    let mut game = Game::new();
    let other = game.add_context();
    let beacon = game.spawn((RigidBody::Fixed, Transform::from_xyz(6.0, 0.0, 0.0), other));
    let decoy = game.spawn((RigidBody::Fixed, Transform::from_xyz(-6.0, 0.0, 0.0)));
    game.run(DT);
    assert_eq!(game.get::<RapierRigidBodyHandle>(beacon).0, game.get::<RapierRigidBodyHandle>(decoy).0);
    let npc = game.spawn_walker(Vec3::ZERO, (Uses(Navigator::default()), Targeting::Entity(beacon)));
    game.run(3.0);
    assert_at(game.place(npc), game.place(beacon), 0.2);
}

#[test]
fn a_walker_that_changes_context_leaves_nothing_behind_and_disturbs_nobody() {
    let mut game = Game::new();
    let other = game.add_context();
    game.block([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0], other);
    let mut settings = WalkerSettings::default();
    settings.body.shins = true;
    let pallets = [game.spawn_pallet(), game.spawn_pallet()];
    game.entity(pallets[1]).insert(other);
    pallets.iter().for_each(|pallet| _ = game.entity(*pallet).remove::<ExternalForce>());
    game.run(DT);
    let mover = game.spawn((settings, Transform::from_xyz(1.0, 0.2, 0.0)));
    let native = game.spawn((settings, Transform::from_xyz(-1.0, 0.2, 0.0), other));
    game.run(0.2);
    game.walker(native).set_crouch(true);
    assert_eq!(game.walker(mover).body(), game.walker(native).body());
    let home = *game.get::<RapierContextEntityLink>(mover);

    game.entity(mover).insert(other);
    game.run(0.3);
    assert_at(game.force_on(pallets[0]), Vec3::ZERO, 0.5);
    assert_at(game.force_on(pallets[1]), Vec3::NEG_Y * 2.0 * WEIGHT, 0.5);
    let counts = [home, other].map(|context| game.get::<RapierContextColliders>(context.0).colliders.len());
    assert_eq!(counts, [2, 6]);
    assert!(game.walker(native).is_crouching() && game.walker(mover).is_grounded());
    game.assert_no_faults();
}

#[test]
fn each_context_has_a_mesh_of_its_own_level() {
    let mut game = Game::new();
    let other = game.add_context();
    game.block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], other);
    game.block([-8.0, 0.0, -3.2], [3.0, 3.0, -2.8], other);
    game.block([-3.0, 0.0, -3.2], [8.0, 3.0, -2.8], ());
    let task = || (Uses(Navigator::default()), Targeting::Point(Vec3::NEG_Z * 6.0));
    let npcs = [game.spawn_walker(Vec3::ZERO, task()), game.spawn_walker(Vec3::ZERO, (task(), other))];
    game.run(1.0);
    assert!(game.place(npcs[0]).x < -1.0 && game.place(npcs[1]).x > 1.0);
    game.run(3.0);
    npcs.iter().for_each(|npc| assert_at(game.place(*npc), Vec3::NEG_Z * 6.0, 0.2));
}
