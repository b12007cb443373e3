//! Each way of steering, and the settings that a game changes as it runs.

use super::*;
use crate::format_2::bodies::nth_body;

const POST: Vector = Vector::new(0.0, 0.0, -4.0);

/// The second body starts at `POST`, and moves off.
fn with_prey() -> Rig {
    let mut rig = flat();
    rig.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(POST).linvel(Vector::X));
    rig
}

fn circles(rig: &mut Rig, centre: fn(&Rig) -> Vector) {
    rig.watch(1.0, |rig| {
        let towards = level(centre(rig) - rig.feet());
        assert_near(towards.length(), 4.0, 0.25);
        assert!(degrees_between(rig.facing(), towards) < 15.0 && rig.velocity.length() > 1.0);
    });
}

fn refusal(name: &'static str, lead_up: fn(&mut Rig)) -> Case {
    Case { has_refusal: true, ..case(name, flat, lead_up, stands) }
}

fn stands(rig: &mut Rig) {
    for _ in 0..30 {
        rig.tick_with(|walker, world| {
            // Bad steering is reported for as long as it is held.
            let _ = walker.update(world);
            world.step();
        });
    }
    assert_at(rig.velocity, Vector::ZERO, 0.01);
    assert_near(rig.feet().y, 0.0, 0.01);
}

pub fn cases() -> Vec<Case> {
    vec![
        case(
            "turning",
            flat,
            |rig| order(rig, 0.05, |walker| walker.walk(bearing(130.0) * 0.4)),
            |rig| {
                rig.run(0.5);
                assert_settles_at_velocity(rig, bearing(130.0) * 2.0);
            },
        ),
        case(
            "strafing",
            flat,
            |rig| order(rig, 0.1, |walker| walker.strafe(Vector::X, bearing(60.0))),
            |rig| {
                assert_settles_at_velocity(rig, Vector::X * 5.0);
                assert!(degrees_between(rig.facing(), bearing(60.0)) < 1.0);
            },
        ),
        case(
            "in first person",
            flat,
            |rig| order(rig, 0.0, |it| it.first_person(Vector::X, bearing(30.0))),
            |rig| {
                rig.tick();
                assert!(degrees_between(rig.facing(), bearing(30.0)) < 0.5);
                assert_settles_at_velocity(rig, Vector::X * 5.0);
            },
        ),
        case(
            "as a tank",
            flat,
            |rig| order(rig, 0.3, |walker| walker.tank(Stick::new(0.5, 0.6))),
            |rig| {
                let facing = rig.facing();
                rig.run(0.5);
                assert_near(signed_angle(facing, rig.facing(), Vector::Y), -0.25 * PI, 0.02);
                assert_near(rig.velocity.length(), 3.0, 0.05);
            },
        ),
        case(
            "locked on a point",
            flat,
            |rig| order(rig, 0.4, |walker| walker.lock_on(Target::Point(POST), Stick::new(0.7, 0.0))),
            |rig| circles(rig, |_| POST),
        ),
        Case {
            prepare_receiver: |rig| rig.walker.lock_on(Target::Body(nth_body(1)), Stick::ZERO),
            ..case(
                "locked on a body",
                with_prey,
                |rig| order(rig, 0.4, |walker| walker.lock_on(Target::Body(nth_body(1)), Stick::new(0.7, 0.0))),
                |rig| circles(rig, |rig| rig.world.bodies[nth_body(1)].translation()),
            )
        },
        refusal("with refused steering", |rig| order(rig, 0.0, |walker| walker.walk(Vector::NAN))),
        refusal("with refused values", |rig| {
            order(rig, 0.0, |walker| {
                walker.set_up(Vector::ZERO);
                walker.set_gravity(Some(Vector::NAN));
                walker.set_speed_scale(-1.0);
                walker.knock_back(Vector::NAN, 1.0);
                walker.launch(Vector::NAN);
                walker.move_by(Vector::NAN);
            });
        }),
        case(
            "sprinting",
            flat,
            |rig| {
                rig.walker.set_speed_scale(1.6);
                order(rig, 0.4, |walker| walker.walk(Vector::NEG_Z));
            },
            |rig| assert_keeps_level_velocity(rig, 0.5, Vector::Z * -8.0),
        ),
        case(
            "on a wall, with its own up and gravity",
            || among(&[block([-1.0, -50.0, -50.0], [0.0, 50.0, 50.0])], Vector::X * 0.5),
            |rig| {
                rig.walker.set_up(Vector::X);
                rig.walker.set_gravity(Some(Vector::X * -4.0));
                rig.run(1.5);
            },
            |rig| {
                rig.assert_stays(0.3, 0.01);
                rig.walker.set_jump(true);
                rig.until(0.1, |rig| !rig.walker.is_grounded());
                let flight = rig.until(3.0, |rig| rig.walker.is_grounded());
                assert_near(flight, 2.0 * Real::sqrt(2.0 * 1.2 / 4.0), 0.06);
            },
        ),
        case(
            "about to grow, and to be given shins",
            flat,
            |rig| {
                let mut config = WalkerConfig::default().with_size(2.2, 0.35);
                (config.body.shins, config.body.mass) = (true, 120.0);
                order(rig, 0.0, |walker| walker.set_config(config).unwrap());
            },
            |rig| {
                rig.run(0.2);
                assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, 2.2, 0.01);
                assert_near(rig.body().mass(), 120.0, 0.1);
                assert!(rig.body().colliders().iter().any(|handle| rig.world.colliders[*handle].is_sensor()));
            },
        ),
        case(
            "just teleported onto the move",
            flat,
            |rig| {
                rig.run(0.2);
                rig.walker.teleport_moving(&mut rig.world, Vector::Y * 9.0, Vector::X, Vector::X * 7.0).unwrap();
            },
            |rig| assert_keeps_level_velocity(rig, 0.5, Vector::X * 7.0),
        ),
    ]
}
