//! Each kind of motion, saved while paused, blocked or reversed, with its target lost, and after an origin shift.

use serde::{Deserialize, Serialize};

use super::bodies::{Bodies, nth_body};
use crate::rig::*;
use crate::storage::{load_both, write_fixture};

const START: Vector = Vector::new(2.0, 0.0, 0.0);
const PATH_END: Vector = Vector::new(5.0, 3.0, -4.0);
const SHIFT: Vector = Vector::new(-300.0, 0.0, 200.0);
const PERIOD: Real = 4.0;
// Bodies, by their place in the order.
const POST: u32 = 0;
const BALL: u32 = 1;
const CAGE: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
enum Motion {
    Flight(Homing),
    Orbit(Orbit),
    Arc(CircleMove),
    Path(PathMove),
    Sequence(Sequence),
}

/// The motions share these methods by name, and not by a trait.
macro_rules! with_any {
    ($motion:expr, $it:ident => $body:expr) => {
        match $motion {
            Motion::Flight($it) => $body,
            Motion::Orbit($it) => $body,
            Motion::Arc($it) => $body,
            Motion::Path($it) => $body,
            Motion::Sequence($it) => $body,
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Mode {
    Paused,
    Blocked,
    Reversed,
    TargetLost,
    Shifted,
}

#[derive(Serialize, Deserialize)]
struct Save {
    mode: Mode,
    motion: Motion,
    status: Status,
    bodies: Bodies,
}

/// A post at the origin, a ball at `START`, and far below them a cage that just holds the ball.
fn scene() -> PhysicsWorld {
    let mut world = world_at(60.0);
    world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
    world.insert(RigidBodyBuilder::dynamic().translation(START), ColliderBuilder::ball(0.1));
    let sides = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let walls = sides.map(|side| (Pose::from_translation(side * 0.62), SharedShape::cuboid(0.5, 0.5, 0.5)));
    world.insert(RigidBodyBuilder::fixed().translation(Vector::Y * -50.0), ColliderBuilder::compound(walls.collect()));
    world
}

fn run(world: &mut PhysicsWorld, motion: &mut Motion, seconds: Real) {
    for _ in 0..(seconds * 60.0).round() as usize {
        let result = with_any!(motion, it => it.update(world));
        assert!(matches!(result, Ok(()) | Err(Error::TargetMissing(_))), "{result:?}");
        world.step();
    }
}

fn motions() -> [Motion; 5] {
    let (ball, post) = (nth_body(BALL), Target::Body(nth_body(POST)));
    let arc = CircleMove::by(ball, post, FRAC_PI_2, 1.0).unwrap();
    let steps = [Step::wait(0.1), arc.clone().into(), PathMove::line(ball, PATH_END, 1.0).unwrap().into()];
    let curve = PathMove::through(ball, [v(4.0, 1.0, 0.0), PATH_END], 2.0).unwrap();
    let flight = HomingConfig::default().with_speed(2.0).with_arrival_radius(0.2);
    [
        Motion::Flight(Homing::new(ball, post, flight).unwrap()),
        Motion::Orbit(Orbit::new(ball, post, OrbitConfig::default().with_period(PERIOD)).unwrap()),
        Motion::Arc(arc),
        Motion::Path(curve.with_config(PathMoveConfig::default().with_facing(Vector::X)).unwrap()),
        Motion::Sequence(Sequence::new(ball, steps).unwrap()),
    ]
}

/// `None` if that kind of motion has no such mode.
fn record(mode: Mode, mut motion: Motion) -> Option<Save> {
    let mut world = scene();
    if mode == Mode::Blocked {
        world.bodies[nth_body(CAGE)].set_translation(START, true);
    }
    if let (Mode::Reversed, Motion::Sequence(sequence)) = (mode, &mut motion) {
        *sequence = sequence.clone().with_ping_pong(true);
    }
    run(&mut world, &mut motion, 0.3);
    match (mode, &mut motion) {
        (Mode::Paused, motion) => with_any!(motion, it => it.pause()),
        (Mode::Blocked, motion) => run(&mut world, motion, 0.7),
        (Mode::Reversed, Motion::Orbit(orbit)) => {
            orbit.set_config(orbit.config().with_direction(OrbitDirection::CounterClockwise)).unwrap();
        }
        (Mode::Reversed, Motion::Flight(_)) | (Mode::TargetLost, Motion::Path(_)) => return None,
        (Mode::Reversed, motion) => {
            run(&mut world, motion, 2.0);
            match motion {
                Motion::Arc(arc) => *arc = arc.reversed().unwrap(),
                Motion::Path(path) => *path = path.reversed().unwrap(),
                _ => {}
            }
        }
        (Mode::TargetLost, _) => _ = world.remove_body(nth_body(POST)),
        (Mode::Shifted, Motion::Path(_) | Motion::Sequence(_)) => {
            // The release took so long a leap for a shift of the origin, with no call.
            for (_, body) in world.bodies.iter_mut() {
                body.set_translation(body.translation() + SHIFT, true);
            }
        }
        (Mode::Shifted, _) => return None,
    }
    run(&mut world, &mut motion, 0.2);
    Some(Save { mode, status: with_any!(&motion, it => it.status()), motion, bodies: Bodies::of(&world) })
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_motions() {
    let modes = [Mode::Paused, Mode::Blocked, Mode::Reversed, Mode::TargetLost, Mode::Shifted];
    let saves = modes.into_iter().flat_map(|mode| motions().into_iter().filter_map(move |motion| record(mode, motion)));
    write_fixture("format-2/motions", &saves.collect::<Vec<_>>());
}

#[test]
fn its_motions_keep_their_status_and_end_where_they_were_sent() {
    let place = |world: &PhysicsWorld| world.bodies[nth_body(BALL)].translation();
    for Save { mode, mut motion, status, bodies } in load_both::<Vec<Save>>("format-2/motions").into_iter().flatten() {
        println!("{mode:?}: {}", with_any!(&motion, it => std::any::type_name_of_val(it)));
        let mut world = scene();
        bodies.put_into(&mut world);
        assert_eq!(with_any!(&motion, it => it.status()), status);
        if matches!(mode, Mode::Paused | Mode::Blocked) {
            let held_at = place(&world);
            run(&mut world, &mut motion, 0.3);
            assert_at(place(&world), held_at, 0.05);
            with_any!(&mut motion, it => it.resume());
            world.remove_body(nth_body(CAGE));
        }
        run(&mut world, &mut motion, 6.0);
        let end = place(&world) - if mode == Mode::Shifted { SHIFT } else { Vector::ZERO };
        match &motion {
            Motion::Flight(_) => assert_at(end, Vector::ZERO, 0.25),
            Motion::Orbit(_) => {
                run(&mut world, &mut motion, PERIOD / 4.0);
                let turn = if mode == Mode::Reversed { FRAC_PI_2 } else { -FRAC_PI_2 };
                assert_near(end.length(), 2.0, 0.05);
                assert_at(place(&world), Rotation::from_rotation_y(turn) * end, 0.02);
            }
            _ if mode == Mode::Reversed => assert_at(end, START, 0.02),
            Motion::Arc(_) => assert_at(end, Vector::Z * -2.0, 0.02),
            Motion::Path(_) | Motion::Sequence(_) => assert_at(end, PATH_END, 0.02),
        }
    }
}
