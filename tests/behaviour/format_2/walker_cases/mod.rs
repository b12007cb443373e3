//! The moments at which walkers were saved, and what must come of each.

mod moves;
mod steering;
mod support;

use crate::rig::*;

pub struct Case {
    pub name: &'static str,
    /// Builds the world, and runs no tick.
    pub scene: fn() -> Rig,
    /// What the release did before it saved. Only recording runs it.
    pub lead_up: fn(&mut Rig),
    /// Whether an error is waiting for the next update. A save holds that, and a snapshot does not.
    pub has_refusal: bool,
    /// Gives a walker what a snapshot does not hold.
    pub prepare_receiver: fn(&mut Rig),
    /// Runs on from the save, and judges by physics or by what was asked.
    pub goes_on: fn(&mut Rig),
}

pub fn cases() -> Vec<Case> {
    [support::still(), support::carried(), steering::cases(), moves::jumps(), moves::others()]
        .into_iter()
        .flatten()
        .collect()
}

const RATE: Real = 60.0;

fn case(name: &'static str, scene: fn() -> Rig, lead_up: fn(&mut Rig), goes_on: fn(&mut Rig)) -> Case {
    Case { name, scene, lead_up, has_refusal: false, prepare_receiver: |_| (), goes_on }
}

fn flat() -> Rig {
    Rig::flat(RATE)
}

fn among(blocks: &[Block], feet: Vector) -> Rig {
    Rig::among(RATE, Make::Cuboid, blocks, feet)
}

/// Lets it find its ground, gives an order and runs for `seconds`.
fn order(rig: &mut Rig, seconds: Real, give: impl FnOnce(&mut Walker)) {
    rig.run(0.2);
    give(&mut rig.walker);
    rig.run(seconds);
}

#[track_caller]
fn assert_settles_at_velocity(rig: &mut Rig, velocity: Vector) {
    rig.run(0.5);
    assert_at(rig.velocity, velocity, 0.05);
}

/// It must keep the level velocity that it has from the first tick on.
#[track_caller]
fn assert_keeps_level_velocity(rig: &mut Rig, seconds: Real, velocity: Vector) {
    rig.watch(seconds, |rig| assert_at(level(rig.velocity), velocity, 0.1));
}

fn land(rig: &mut Rig) {
    rig.until(5.0, |rig| rig.walker.is_grounded() && rig.feet().y.abs() < 0.01);
}
