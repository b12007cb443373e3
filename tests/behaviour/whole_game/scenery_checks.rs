//! What must hold for props and machines.

use super::game::Game;
use super::level::HALF_WIDTH;
use crate::rig::*;

/// In newtons, and newton metres.
const ROUNDING: Real = 5.0;

/// A fault, and a walker to list it under.
pub fn check(game: &Game) -> Option<(usize, String)> {
    excess_weight(game)
        .or_else(|| has_stray_machine(game).then(|| (0, "was in a game whose machine left the yard".into())))
}

/// A motion that missed a shift of the origin makes for where its goal used to be.
fn has_stray_machine(game: &Game) -> bool {
    let is_astray = |body: &RigidBody| (body.translation() - game.origin).abs().max_element() > HALF_WIDTH;
    game.world.bodies.iter().any(|(_, body)| body.is_kinematic() && is_astray(body))
}

/// The lasting force on a prop must be no more than its riders' weight, however the game resets forces.
fn excess_weight(game: &Game) -> Option<(usize, String)> {
    let Game { world, heroes, level, .. } = game;
    let feet_of = |walker: usize| world.bodies[heroes[walker].body()].translation();
    level.props.iter().find_map(|&handle| {
        let prop = &world.bodies[handle];
        let (force, torque) = (prop.user_force().length(), prop.user_torque().length());
        if force + torque < ROUNDING {
            return None;
        }
        let range_of = |walker: usize| feet_of(walker).distance(prop.center_of_mass());
        let (mut most_force, mut most_torque) = (ROUNDING, ROUNDING);
        for (index, hero) in heroes.iter().enumerate() {
            if hero.walker.ground().is_some_and(|ground| prop.colliders().contains(&ground.collider)) {
                let body = hero.walker.config().body;
                most_force += body.mass * GRAVITY;
                most_torque += body.mass * GRAVITY * (range_of(index) + 2.0 * body.radius + 0.5);
            }
        }
        let nearest = (0..heroes.len()).min_by(|a, b| range_of(*a).total_cmp(&range_of(*b)))?;
        let resets = game.habits.resets;
        (force > most_force || torque > most_torque).then(|| {
            (
                nearest,
                format!(
                    "left more than its weight on a prop: {force:.0} N and {torque:.0} N m, with resets {resets:?}"
                ),
            )
        })
    })
}
