//! Abilities of a game's own. One hero hooks a beam and glides down from it. Another hops, slides and pounds the ground.

mod bunny_hop;
mod glide;
mod grapple;
mod ground_pound;
mod slide;

use bunny_hop::BunnyHop;
use footwork::{Ability, Character, Controller, Walker, WalkerConfig};
use glide::Glide;
use grapple::Grapple;
use ground_pound::GroundPound;
use rapier3d::prelude::*;
use slide::Slide;

fn main() -> Result<(), footwork::Error> {
    // The hook comes first, so it outranks the glider.
    play((Grapple::default(), Glide::default()), |hero, tick| {
        if tick == 10 {
            hero.abilities.0.fire(Vector::new(0.0, 1.0, -1.0));
        }
        hero.walker.set_jump(tick > 90);
    })?;
    play((GroundPound::default(), Slide::default(), BunnyHop), |hero, tick| {
        hero.walker.walk(Vector::X);
        hero.walker.set_jump((30..200).contains(&tick) || (500..520).contains(&tick));
        hero.walker.set_crouch((280..400).contains(&tick) || tick == 520);
    })
}

fn play<A: Ability>(abilities: A, press: impl Fn(&mut Character<A>, usize)) -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::cuboid(100.0, 0.5, 100.0).translation(Vector::Y * -0.5), None);
    world.insert_collider(ColliderBuilder::cuboid(5.0, 0.5, 0.5).translation(Vector::new(0.0, 11.0, -10.0)), None);
    let mut hero = Character::new(Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?, abilities);
    for tick in 0..720 {
        press(&mut hero, tick);
        hero.update(&mut world)?;
        world.step();
        for event in hero.walker.events() {
            println!("{tick:3}: {event:?} at {:.1}", world.bodies[hero.body()].translation());
        }
    }
    Ok(())
}
