//! Abilities that a game writes for itself.

#[path = "../../../examples/own_abilities/glide.rs"]
mod glide;
#[path = "../../../examples/own_abilities/grapple.rs"]
mod grapple;

use footwork::WalkerState::*;
use glide::Glide;
use grapple::Grapple;

use super::platforms::{KINDS, command, on_platform};
use crate::rig::*;

/// An ability that is just a function.
#[derive(Clone)]
struct Doing<F>(F);

fn doing<F: FnMut(&Senses<'_>, &mut Movement<'_>) + Clone + Send>(act: F) -> Doing<F> {
    Doing(act)
}

impl<F: FnMut(&Senses<'_>, &mut Movement<'_>) + Send> Ability for Doing<F> {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.0(senses, movement);
    }
}

/// High over a floor, 20 m from a wall.
fn gliding(rate: Real) -> Hero<(Grapple, Glide)> {
    let rig =
        Rig::among(rate, Make::Mesh, &[floor(), block([-50.0, 0.0, -21.0], [50.0, 90.0, -20.0])], Vector::Y * 30.0);
    let mut hero = Hero::new(rig, <(Grapple, Glide)>::default());
    hero.walker.set_jump(true);
    hero.run(0.5);
    hero
}

#[test]
fn a_glide_sinks_slowly_until_jump_is_let_go() {
    at_each_rate(|rate| {
        let mut hero = gliding(rate);
        hero.walker.walk(Vector::X);
        hero.run(1.5);
        assert_at(hero.velocity, v(7.0, -1.5, 0.0), 0.01);
        assert_eq!((hero.walker.state(), hero.count(glide::OPENED)), (Custom, 1));
        hero.walker.set_jump(false);
        let seconds = hero.until(1.1, |hero| hero.velocity.y < -1.5 - GRAVITY);
        assert_near(seconds, 1.0, 1.01 * hero.dt);
        assert_eq!(hero.walker.state(), Falling);
    });
}

#[test]
fn a_grapple_outranks_a_glide_reels_in_and_lets_go_with_its_momentum() {
    at_each_rate(|rate| {
        let mut hero = gliding(rate);
        hero.abilities.0.fire(v(1.0, 1.0, -2.0));
        hero.watch(1.0, |hero| {
            assert_at(hero.velocity, v(1.0, 1.0, -2.0).normalize() * 12.0, 0.01);
            assert!(!hero.abilities.1.is_open);
        });
        assert!(degrees_between(hero.facing(), v(1.0, 0.0, -2.0)) < 1.0);
        let reeling = hero.velocity;
        hero.walker.set_jump(false);
        hero.walker.set_jump(true);
        hero.run(0.3);
        assert_at(hero.velocity, reeling - Vector::Y * GRAVITY * 0.3, GRAVITY * hero.dt);
        assert_eq!(hero.count(WalkerEvent::Jumped), 0);
    });
}

#[test]
fn a_teleport_a_knock_back_a_launch_or_a_release_cancels_an_ability() {
    at_each_rate_for(0..3, |rate, way| {
        let mut hero = gliding(rate);
        hero.abilities.0.fire(Vector::NEG_Z);
        hero.run(0.2);
        assert!(hero.abilities.0.hook.is_some());
        let rig: &mut Rig = &mut hero;
        rig.walker.set_jump(way == 1);
        match way {
            0 => rig.walker.teleport(&mut rig.world, Vector::Y * 50.0).unwrap(),
            1 => rig.walker.knock_back(Vector::ZERO, 1.0),
            _ => rig.walker.launch(Vector::ZERO),
        }
        hero.run(0.5);
        assert!(hero.abilities.0.hook.is_none() && !hero.abilities.1.is_open);
        assert_at(hero.velocity, Vector::Y * -GRAVITY * 0.5, GRAVITY * hero.dt);
    });
    let mut hero = gliding(60.0);
    let mut character = Character::new(hero.walker.clone(), Some(Box::new(hero.abilities.clone())));
    character.release(&mut hero.world);
    assert!(hero.abilities.1.is_open && !character.abilities.unwrap().1.is_open);
}

#[test]
fn any_number_of_events_fits_in_a_tick() {
    let chatter = doing(|_, movement| (0..1000).for_each(|number| movement.announce(WalkerEvent::Custom(number))));
    let mut hero = Hero::new(Rig::flat(60.0), chatter);
    hero.walker.set_jump(true);
    hero.tick();
    assert_eq!(hero.walker.events()[999..1001], [WalkerEvent::Custom(999), WalkerEvent::Jumped]);
    hero.tick();
    assert_eq!(hero.walker.events().len(), 1000);
}

#[test]
fn an_ability_that_steers_or_idles_moves_it_exactly_as_the_game_would() {
    at_each_rate(|rate| {
        let steer = doing(|senses, movement| {
            movement.steer(Vector::Y.cross(senses.feet() - Vector::X * 3.0));
            movement.scale_speed(0.5);
        });
        let mut hero = Hero::new(Rig::flat(rate), ((), steer, Glide::default()));
        let mut rig = Rig::flat(rate);
        rig.walker.set_speed_scale(0.5);
        hero.watch(3.0, |hero| {
            rig.walker.walk(Vector::Y.cross(rig.feet() - Vector::X * 3.0));
            rig.tick();
            assert_eq!(hero.feet(), rig.feet());
        });
        let mut idler = Hero::new(Rig::flat(rate), Glide::default());
        idler.run(3.0);
        assert!(idler.body().is_sleeping());
    });
}

#[test]
fn an_abilitys_jump_is_full_and_its_crouch_overrides_the_button() {
    at_each_rate(|rate| {
        let hop = doing(|_, movement| {
            movement.jump();
            movement.set_crouch(true);
        });
        let (mut hero, mut peak) = (Hero::new(Rig::flat(rate), hop), 0.0_f32);
        hero.watch(1.5, |hero| peak = peak.max(hero.feet().y));
        assert_near(peak, 1.2, 0.01);
        assert!(hero.walker.is_crouching() && hero.count(WalkerEvent::Jumped) == 2);
    });
}

#[test]
fn moving_freely_it_slides_along_the_floor_and_walls() {
    at_each_rate_for(MAKES, |rate, make| {
        let rig = Rig::among(rate, make, &[floor(), block([1.0, 0.0, -50.0], [1.1, 9.0, 50.0])], Vector::Y);
        let mut hero = Hero::new(rig, doing(|_, movement| movement.move_freely(v(3.0, -4.0, -2.0))));
        hero.watch(2.0, |hero| assert!(hero.feet().y > -0.001 && hero.feet().x < 0.701));
        assert_at(hero.velocity, Vector::Z * -2.0, 0.01);
        assert_eq!((hero.walker.state(), hero.walker.hits().len()), (Custom, 1));
    });
}

#[test]
fn held_to_a_body_it_moves_and_turns_with_it() {
    at_each_rate_for(KINDS, |rate, kind| {
        let start = v(3.0, 2.0, 0.0);
        let (rig, platform) = on_platform(rate, kind, start);
        let hold = doing(move |_, movement| {
            movement.move_freely(Vector::ZERO);
            movement.hold_to(platform);
        });
        let mut hero = Hero::new(rig, hold);
        for _ in 0..hero.ticks_in(3.0) {
            command(&mut hero.world, platform, v(2.0, 1.0, 0.0), 1.0);
            hero.tick();
        }
        let pose = hero.world.bodies[platform].position();
        assert_at(hero.feet(), pose * start, 0.01);
        assert!(degrees_between(hero.facing(), pose.rotation * Vector::NEG_Z) < 0.5);
    });
}

#[test]
fn an_abilitys_bad_values_are_named_and_ignored() {
    type Spoil = fn(&Senses<'_>, &mut Movement<'_>);
    let faults: [(&str, Spoil); 7] = [
        ("steer", |_, movement| movement.steer(Vector::NAN)),
        ("face", |_, movement| movement.face(Vector::INFINITY)),
        ("scale_speed", |_, movement| movement.scale_speed(-2.0)),
        ("launch", |_, movement| movement.launch(Vector::NAN)),
        ("limit_fall", |_, movement| movement.limit_fall(Real::NAN)),
        ("move_freely", |_, movement| movement.move_freely(Vector::MAX)),
        ("hold_to", |_, movement| movement.hold_to(RigidBodyHandle::invalid())),
    ];
    for (method, spoil) in faults {
        let mut hero = Hero::new(Rig::flat(60.0), Doing(spoil));
        (0..200).for_each(|_| assert_names(hero.try_tick(), method));
        assert_at(hero.feet(), Vector::ZERO, 1.0e-4);
    }
    let blind = doing(|senses, _| assert_eq!(senses.cast_ray(Vector::NAN, -Vector::Y, 9.0), None));
    Hero::new(Rig::flat(60.0), blind).run(0.1);
}

#[test]
fn a_glide_off_a_rising_lift_sinks_through_the_world() {
    let (rig, lift) = on_platform(60.0, KINDS[0], Vector::X * 4.0);
    let mut hero = Hero::new(rig, Glide::default());
    command(&mut hero.world, lift, Vector::Y * 3.0, 0.0);
    hero.walker.walk(Vector::X);
    hero.walker.set_jump(true);
    hero.run(2.0);
    assert_near(hero.velocity.y, -1.5, 0.01);
}
