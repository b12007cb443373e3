//! Two abilities of a game's own. The hero hooks a beam, is reeled up to it, and glides down again.

mod glide;
mod grapple;

use footwork::{Character, Controller, Walker, WalkerConfig};
use glide::Glide;
use grapple::Grapple;
use rapier3d::prelude::*;

fn main() -> Result<(), footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::cuboid(100.0, 0.5, 100.0).translation(Vector::Y * -0.5), None);
    world.insert_collider(ColliderBuilder::cuboid(5.0, 0.5, 0.5).translation(Vector::new(0.0, 11.0, -10.0)), None);
    let walker = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
    // The hook comes first, so it outranks the glider.
    let mut hero = Character::new(walker, (Grapple::default(), Glide::default()));

    for tick in 0..720 {
        if tick == 10 {
            hero.abilities.0.fire(Vector::new(0.0, 1.0, -1.0));
        }
        hero.walker.set_jump(tick > 90);
        hero.update(&mut world)?;
        world.step();
        for event in hero.walker.events() {
            println!("{tick:3}: {event:?} at {:.1}", world.bodies[hero.body()].translation());
        }
    }
    Ok(())
}
