//! Abilities that change a walker's momentum, and the rest of what a game's own can do.

#[path = "../../../examples/own_abilities/bunny_hop.rs"]
mod bunny_hop;
#[path = "../../../examples/own_abilities/ground_pound.rs"]
mod ground_pound;
#[path = "../../../examples/own_abilities/slide.rs"]
mod slide;

use super::pushing::add_crate;
use crate::rig::*;

#[derive(Clone)]
struct Acts<F>(F);

impl<F: FnMut(&Senses<'_>, &mut Movement<'_>) + Send> Ability for Acts<F> {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.0(senses, movement);
    }
}

fn acting<F: FnMut(&Senses<'_>, &mut Movement<'_>) + Send + Clone>(rig: Rig, act: F) -> Hero<Acts<F>> {
    Hero::new(rig, Acts(act))
}

/// A tick of `act`, which may keep what it finds.
fn act_once(rig: &mut Rig, act: impl FnMut(&Senses<'_>, &mut Movement<'_>) + Send) -> Result<(), Error> {
    let outcome = rig.walker.plan_with(&View::from(&rig.world), &mut Acts(act)).apply(&mut rig.world);
    rig.world.step();
    outcome
}

#[test]
fn asking_for_the_velocity_that_it_has_changes_nothing_in_a_flight() {
    let asks: [fn(&Senses<'_>, &mut Movement<'_>); 3] = [
        |senses, movement| movement.launch(senses.relative_velocity()),
        |senses, movement| movement.launch(senses.relative_velocity() + Vector::X * 0.002),
        |senses, movement| movement.set_velocity(senses.relative_velocity()),
    ];
    at_each_rate_for(0..3, |rate, ask| {
        let mut hero = acting(Rig::flat(rate), asks[ask]);
        hero.walker.launch(v(0.0, 8.0, -3.0));
        hero.watch(1.5, |hero| {
            let time = hero.time;
            assert_at(hero.feet().with_x(0.0), v(0.0, 8.0 * time - 0.5 * GRAVITY * time * time, -3.0 * time), 0.002);
        });
    });
}

#[test]
fn gravitys_part_along_a_slope_speeds_it_up_as_on_ice() {
    at_each_rate_for(MAKES, |rate, make| {
        let (sin, cos) = Real::to_radians(20.0).sin_cos();
        let rig = Rig::among(rate, make, &[ramp(Vector::ZERO, 20.0, 60.0)], v(0.0, sin, -cos) * 50.0);
        let mut hero = acting(rig, move |_, movement| movement.accelerate(v(0.0, -sin, cos) * GRAVITY * sin));
        hero.run(0.1);
        hero.watch(4.0, |hero| {
            hero.assert_grounded();
            assert_near(hero.velocity.length() / (GRAVITY * sin * hero.time), 1.0, 0.03);
        });
    });
}

#[test]
fn at_a_set_velocity_it_keeps_to_stairs_stops_at_a_wall_and_jumps_with_that_speed() {
    at_each_rate(|rate| {
        let blocks = [&[floor(), block([-9.0, 0.0, 30.0], [9.0, 9.0, 31.0])][..], &stairs(12, 0.18, 0.28)].concat();
        let rig = Rig::among(rate, Make::Cuboid, &blocks, v(0.0, 12.0 * 0.18, -5.0));
        let mut hero = acting(rig, |senses, movement| {
            senses.walker().is_grounded().then(|| movement.set_velocity(Vector::Z * 9.0));
        });
        hero.watch(1.0, |hero| hero.assert_grounded());
        assert_at(hero.feet(), Vector::Z * 4.0, 0.05);
        hero.walker.set_jump(true);
        hero.watch(0.9, |hero| assert!((hero.velocity.z - 9.0).abs() < 0.01 && !hero.walker.is_grounded()));
        hero.run(3.0);
        assert_eq!(hero.events.iter().filter(|event| matches!(event, WalkerEvent::Landed { .. })).count(), 1);
        assert_near(hero.feet().z, 29.7, 0.01);
        assert_eq!(hero.walker.hits().len(), 1);
    });
}

#[test]
fn an_acceleration_lifts_it_off_only_if_it_outweighs_gravity() {
    at_each_rate_for([9.0, 14.0], |rate, thrust| {
        let mut hero = acting(Rig::flat(rate), move |_, movement| movement.accelerate(Vector::Y * thrust));
        hero.run(1.0);
        assert_near(hero.velocity.y, Real::max(thrust - GRAVITY, 0.0), GRAVITY * hero.dt);
    });
}

#[test]
fn the_example_slide_loses_speed_by_its_friction_alone() {
    at_each_rate(|rate| {
        let mut hero = Hero::new(Rig::flat(rate), slide::Slide::default());
        hero.walker.walk(bearing(0.0));
        hero.run(0.5);
        hero.walker.set_crouch(true);
        hero.run(1.0);
        assert_eq!(hero.walker.state(), slide::SLIDING);
        assert_near(hero.velocity.length(), 5.0 - 2.0, 0.02);
    });
}

#[test]
fn the_example_bunny_hop_gains_speed_with_each_hop() {
    at_each_rate(|rate| {
        let mut hero = Hero::new(Rig::flat(rate), bunny_hop::BunnyHop);
        hero.walker.walk(bearing(0.0));
        hero.run(0.5);
        hero.walker.set_jump(true);
        hero.run(3.5);
        assert_eq!(hero.count(WalkerEvent::Jumped), 4);
        assert_near(-hero.velocity.z, 5.0 + 4.0 * 0.8, 0.02);
    });
}

#[test]
fn the_example_ground_pound_has_two_states_lands_hard_and_throws_a_crate() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 5.0);
        let prop = add_crate(&mut rig, v(2.0, 0.4, 0.0), Vector::splat(0.4), 20.0);
        let mut hero = Hero::new(rig, ground_pound::GroundPound::default());
        hero.run(0.1);
        hero.walker.set_crouch(true);
        hero.until(1.0, |hero| hero.walker.is_grounded());
        assert_eq!(hero.count(WalkerEvent::state_changed(ground_pound::WINDING_UP, ground_pound::DIVING)), 1);
        assert!(
            hero.events
                .iter()
                .any(|it| matches!(it, WalkerEvent::Landed { impact_speed, .. } if *impact_speed >= 20.0))
        );
        hero.tick();
        assert_at(hero.world.bodies[prop].linvel(), v(4.0, 4.0 - GRAVITY * hero.dt, 0.0), 0.05);
    });
}

#[test]
fn an_abilitys_gravity_and_up_last_only_while_it_asks() {
    at_each_rate(|rate| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([-9.0, 4.0, -9.0], [9.0, 5.0, 9.0])], Vector::ZERO);
        for _ in 0..rig.ticks_in(2.0) {
            let upside_down = |_: &Senses<'_>, movement: &mut Movement<'_>| {
                movement.set_up(Vector::NEG_Y);
                movement.set_gravity(Vector::Y * 5.0);
            };
            act_once(&mut rig, upside_down).unwrap();
        }
        assert!(rig.walker.is_grounded() && (rig.feet().y - 4.0).abs() < 0.01, "at {}", rig.feet());
        (0..rig.ticks_in(2.0)).for_each(|_| act_once(&mut rig, |_, _| {}).unwrap());
        assert!(rig.walker.is_grounded() && rig.feet().y.abs() < 0.01, "at {}", rig.feet());
        assert_eq!(rig.walker.config().up, Vector::Y);
    });
}

#[test]
fn an_ability_casts_a_shape_and_finds_a_wall_that_it_is_not_touching() {
    at_each_rate_for(MAKES, |rate, make| {
        let blocks = [floor(), block([1.0, 0.0, -9.0], [2.0, 3.0, 9.0]), block([-2.0, 0.0, -9.0], [-0.6, 0.3, 9.0])];
        let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO);
        rig.world.insert_collider(ColliderBuilder::ball(0.1).translation(v(0.6, 1.0, 0.0)).sensor(true), None);
        rig.tick();
        let look = |senses: &Senses<'_>, _: &mut Movement<'_>| {
            let (met, distance) =
                senses.cast_shape(&Ball::new(0.2), Pose::from_translation(Vector::Y), Vector::X, 5.0).unwrap();
            assert_near(distance, 0.8, 0.002);
            assert_at(met.point, v(1.0, 1.0, 0.0), 0.02);
            assert_at(met.normal, Vector::NEG_X, 0.02);
            assert_at(senses.nearest_wall(Vector::ZERO, 0.8).unwrap().normal, Vector::NEG_X, 0.001);
            assert!(
                senses.nearest_wall(Vector::ZERO, 0.6).is_none() && senses.nearest_wall(Vector::NEG_X, 2.0).is_none()
            );
        };
        act_once(&mut rig, look).unwrap();
    });
}

#[test]
fn an_ability_holds_on_under_a_body_that_moves_and_turns() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        let body = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vector::Y * 9.0)
            .linvel(Vector::X)
            .angvel(Vector::Y);
        let (crane, beam) = world.insert(body, ColliderBuilder::cuboid(3.0, 0.1, 0.1));
        let mut hold = None;
        let mut hero =
            acting(Rig::in_world(world, v(2.0, 1.0, 0.0), WalkerConfig::default()), move |senses, movement| {
                hold = hold.or_else(|| Hold::on(senses, beam, v(2.0, 8.9, 0.0), Vector::NEG_Y));
                let place = hold.unwrap().place(senses).unwrap();
                place.pull(senses, movement, place.point - Vector::Y * 7.9, 5.0);
            });
        hero.run(3.0);
        assert_at(hero.feet(), hero.world.bodies[crane].position() * v(2.0, -8.0, 0.0), 0.01);
    });
}

#[test]
fn a_bad_value_from_an_ability_is_named() {
    type Fault = (&'static str, fn(&mut Movement<'_>));
    let faults: [Fault; 5] = [
        ("set_velocity", |movement| movement.set_velocity(Vector::NAN)),
        ("accelerate", |movement| movement.accelerate(Vector::INFINITY)),
        ("set_gravity", |movement| movement.set_gravity(Vector::NAN)),
        ("set_up", |movement| movement.set_up(Vector::ZERO)),
        ("push", |movement| movement.push(RigidBodyHandle::invalid(), Vector::X, Vector::ZERO)),
    ];
    let mut rig = Rig::flat(60.0);
    for (name, spoil) in faults {
        assert_names(act_once(&mut rig, |_, movement| spoil(movement)), name);
        assert_at(rig.feet(), Vector::ZERO, 0.001);
    }
}
