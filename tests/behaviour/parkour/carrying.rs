//! Picking up, carrying and throwing.

use crate::rig::*;
use crate::traversal::course::*;

type Porter = Course<(Carry, Parkour)>;

/// A walker 3 m short of z = 0, with a crate of 0.4 m on the floor at `place`.
fn by_crate(rate: Real, frame: Frame, blocks: &[Block], place: Vector, mass: Real) -> (Porter, RigidBodyHandle) {
    let mut course =
        Porter::build(rate, frame, colliders_of(Make::Cuboid, &[&[floor()], blocks].concat()), Vector::Z * 3.0);
    let pose = course.pose().prepend_translation(place);
    let velocity = course.hero.world.bodies[course.deck].velocity_at_point(pose.translation);
    let body = RigidBodyBuilder::dynamic().pose(pose).linvel(velocity);
    let (body, _) = course.hero.world.insert(body, ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(mass));
    course.run(0.3);
    (course, body)
}

const BEFORE_IT: Vector = Vector::new(0.1, 0.2, 2.0);

fn carrying(rate: Real, frame: Frame, blocks: &[Block]) -> (Porter, RigidBodyHandle) {
    let (mut course, body) = by_crate(rate, frame, blocks, BEFORE_IT, 10.0);
    course.hero.abilities.0.pick_up_nearest();
    course.watch(0.7, |course| {
        assert_at(course.feet(), Vector::Z * 3.0, 0.08);
        assert_near(course.feet().y, 0.0, 0.01);
    });
    assert_eq!((course.hero.abilities.0.load(), course.hero.count(WalkerEvent::PickedUp)), (Some(body), 1));
    (course, body)
}

/// Where the crate is, from the feet and as the walker faces.
fn offset(course: &Porter, body: RigidBodyHandle) -> Vector {
    course.hero.body().position().inverse_transform_point(course.hero.world.bodies[body].translation())
}

#[test]
fn it_carries_a_crate_steadily_up_stairs_and_stops_with_that_at_a_wall() {
    let blocks = [stairs(8, 0.18, 0.3), vec![block([-9.0, 0.0, -7.0], [9.0, 6.0, -6.0])]].concat();
    at_each_rate_for(FRAMES, |rate, frame| {
        let (mut course, body) = carrying(rate, frame, &blocks);
        let place = offset(&course, body);
        assert_at(place, v(0.0, 0.9 + 0.2, -0.345 - 0.2), 0.05);
        course.stick = AHEAD;
        course.watch(4.0, |course| {
            assert_at(offset(course, body), place, 0.05);
            assert!(course.velocity.z < 0.5, "it was kicked back at {}", course.velocity);
        });
        assert_at(course.feet().with_x(0.0), v(0.0, 8.0 * 0.18, -6.0 + 0.745), 0.08);
    });
}

#[test]
fn a_throw_adds_to_its_own_speed() {
    at_each_rate_for(FRAMES, |rate, frame| {
        let (mut course, body) = carrying(rate, frame, &[]);
        course.stick = AHEAD;
        course.run(1.0);
        let throw = v(1.0, 3.0, -6.0);
        let (rotation, place) = (course.pose().rotation, |it: &Porter| {
            it.pose().inverse_transform_point(it.hero.world.bodies[body].translation())
        });
        let start = place(&course);
        course.hero.abilities.0.throw(rotation * throw);
        course.run(0.1);
        let time = course.hero.ticks_in(0.1) as Real / rate;
        assert_at((place(&course) - start) / time, throw + AHEAD * 5.0 - Vector::Y * (0.5 * GRAVITY * time), 0.25);
        assert_eq!((course.hero.abilities.0.load(), course.hero.count(WalkerEvent::LetGo)), (None, 1));
        assert!(course.hero.world.impulse_joints.is_empty());
    });
}

#[test]
fn it_refuses_what_is_heavy_underfoot_far_or_behind_a_wall() {
    let pane = vec![block([-9.0, 0.0, 2.4], [9.0, 3.0, 2.45])];
    for (blocks, place, mass, why) in [
        (vec![], BEFORE_IT, 200.0, CarryRefusal::TooHeavy),
        (vec![], v(0.0, 0.2, 1.0), 10.0, CarryRefusal::OutOfReach),
        (vec![], v(0.0, 0.2, 4.0), 10.0, CarryRefusal::OutOfReach),
        (pane, BEFORE_IT, 10.0, CarryRefusal::OutOfReach),
        (vec![], v(2.0, 0.2, 3.0), 20.0, CarryRefusal::Underfoot),
    ] {
        at_each_rate_for(FRAMES, |rate, frame| {
            let (mut course, body) = by_crate(rate, frame, &blocks, place, mass);
            if why == CarryRefusal::Underfoot {
                let (top, rig) = (course.pose() * place.with_y(0.4), &mut *course.hero);
                let velocity = rig.world.bodies[body].linvel();
                rig.walker.teleport_moving(&mut rig.world, top, Vector::ZERO, velocity).unwrap();
                course.run(0.2);
            }
            course.hero.abilities.0.pick_up(body);
            course.tick();
            assert_eq!((course.hero.abilities.0.load(), course.hero.abilities.0.refusal()), (None, Some(why)));
            assert!(course.hero.world.impulse_joints.is_empty());
        });
    }
}

#[test]
fn it_keeps_its_load_through_a_launch_or_a_teleport_and_loses_it_to_a_blow_or_a_seat() {
    type Happening = fn(&mut Rig);
    let cases: [(Happening, bool); 4] = [
        (|rig| rig.walker.launch(Vector::Y * 4.0), true),
        (|rig| rig.walker.teleport(&mut rig.world, Vector::X * 20.0).unwrap(), true),
        (|rig| rig.walker.knock_back(Vector::Z, 0.0), false),
        (|rig| rig.walker.suspend(&mut rig.world).unwrap(), false),
    ];
    at_each_rate_for(cases, |rate, (happen, keeps)| {
        let (mut course, body) = carrying(rate, Frame::Still, &[]);
        happen(&mut course.hero);
        course.run(1.5);
        assert_eq!(course.hero.abilities.0.load().is_some(), keeps);
        assert_near(course.hero.world.bodies[body].translation().y, if keeps { 1.1 } else { 0.2 }, 0.05);
    });
}

#[test]
fn a_bad_throw_errs_and_a_load_that_is_removed_is_forgotten() {
    let (mut course, body) = carrying(60.0, Frame::Still, &[]);
    course.hero.abilities.0.throw(Vector::NAN);
    assert_names(course.hero.try_tick(), "throw");
    assert_eq!(course.hero.abilities.0.load(), Some(body));
    course.hero.world.remove_body(body);
    course.assert_stays(WalkerState::Idle, 0.5, 0.01);
    assert_eq!(course.hero.abilities.0.load(), None);
}

#[test]
fn of_two_that_reach_for_one_crate_at_once_one_gets_it() {
    let mut world = world_at(60.0);
    world.insert_collider(cuboid_of(floor()), None);
    let (body, _) = world
        .insert(RigidBodyBuilder::dynamic().translation(v(0.0, 0.2, -0.9)), ColliderBuilder::cuboid(0.2, 0.2, 0.2));
    let mut porters = [-0.4, 0.4].map(|x| {
        Character::new(Walker::spawn(&mut world, Vector::X * x, WalkerConfig::default()).unwrap(), Carry::default())
    });
    world.step();
    porters.iter_mut().for_each(|porter| porter.abilities.pick_up(body));
    for _ in 0..30 {
        assert!(update_all(&mut world, &mut porters).is_empty());
        world.step();
    }
    assert_eq!(porters.map(|porter| porter.abilities.load()), [Some(body), None]);
}

#[test]
fn it_backs_out_of_a_corridor_that_is_too_narrow_to_turn_its_load_in() {
    at_each_rate_for([0.8, 1.0], |rate, width| {
        let walls = [-1.0, 1.0].map(|side| block([0.5 * width * side, 0.0, -30.0], [side, 3.0, 1.0]));
        let (mut course, _) = carrying(rate, Frame::Still, &walls);
        course.stick = AHEAD;
        course.until(4.0, |course| course.feet().z < -5.0);
        course.stick = -AHEAD;
        course.until(4.0, |course| course.feet().z > 2.0);
    });
}

#[test]
fn a_load_that_is_put_down_in_a_quick_turn_drops_beside_it() {
    at_each_rate(|rate| {
        let (mut course, body) = carrying(rate, Frame::Still, &[]);
        course.walker().first_person(Vector::ZERO, v(0.2, 0.0, 1.0));
        course.hero.tick();
        course.hero.abilities.0.put_down();
        course.hero.run(1.0);
        assert!(level(course.hero.world.bodies[body].translation() - course.feet()).length() < 1.5);
    });
}

#[test]
fn a_teleport_that_leaves_its_load_behind_a_wall_drops_that() {
    at_each_rate(|rate| {
        let (mut course, _) = carrying(rate, Frame::Still, &[block([-9.0, 0.0, -2.05], [9.0, 3.0, -2.0])]);
        let rig = &mut *course.hero;
        rig.walker.teleport(&mut rig.world, v(0.0, 0.0, -1.65)).unwrap();
        course.stick = -AHEAD;
        course.until(2.0, |course| course.feet().z > 0.0);
        assert_eq!(course.hero.abilities.0.load(), None);
    });
}

/// The game puts the crate back as its server had it, and the walker must find whether it held that.
#[test]
fn a_replay_from_any_moment_picks_up_lifts_swings_and_throws_as_the_steps_did() {
    at_each_rate(|rate| {
        let (mut course, load) = by_crate(rate, Frame::Still, &[], BEFORE_IT, 38.0);
        let mut hero = Character::new(course.hero.walker.clone(), course.hero.abilities.clone());
        let world = &mut course.hero.world;
        let tick_at = |seconds: Real| (seconds * rate) as usize;
        let play = |hero: &mut Character<(Carry, Parkour)>, tick: usize| match tick {
            _ if tick == tick_at(0.1) => hero.abilities.0.pick_up_nearest(),
            _ if tick == tick_at(0.3) => hero.walker.walk(AHEAD),
            _ if tick == tick_at(0.6) => hero.walker.walk(bearing(150.0)),
            _ if tick == tick_at(1.0) => hero.abilities.0.throw(bearing(150.0) * 6.0),
            _ => {}
        };
        let mut moments = Vec::new();
        for tick in 0..tick_at(1.2) {
            let snapshot = hero.walker.snapshot(&View::from(&*world)).unwrap();
            moments.push((snapshot, hero.abilities.clone(), world.bodies[load].clone()));
            play(&mut hero, tick);
            hero.update(world).unwrap();
            world.step();
        }
        let length = tick_at(0.2);
        for start in (0..moments.len() - length).step_by(tick_at(0.07)) {
            world.bodies[load].copy_from(&moments[start].2);
            world.detect_collisions(&(), &());
            hero.walker.restore(world, &moments[start].0).unwrap();
            hero.abilities = moments[start].1.clone();
            for tick in start..start + length {
                play(&mut hero, tick);
                hero.advance_alone(world).unwrap();
                let (truth, (hands, _), true_load) = &moments[tick + 1];
                assert_at(hero.walker.feet(&world.bodies).unwrap(), truth.feet(), 0.005);
                assert_eq!(hero.abilities.0.load(), hands.load());
                assert_eq!(world.impulse_joints.is_empty(), hands.load().is_none());
                if hands.load().is_some() {
                    assert_at(world.bodies[load].translation(), true_load.translation(), 0.02);
                }
            }
        }
    });
}

#[test]
fn a_press_that_comes_down_on_its_load_takes_that_from_its_hands() {
    at_each_rate(|rate| {
        let (mut course, _) = carrying(rate, Frame::Still, &[]);
        let press = RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 1.7, 2.0)).linvel(-Vector::Y);
        course.hero.world.insert(press, ColliderBuilder::cuboid(1.0, 0.1, 0.6));
        course.watch(0.8, |course| assert!(course.feet().y > -0.1 && !course.walker().is_crushed()));
        assert_eq!(course.hero.abilities.0.load(), None);
    });
}

#[test]
fn a_turn_in_the_very_tick_that_it_picks_something_up_does_not_fling_it() {
    at_each_rate(|rate| {
        let (mut course, _) = by_crate(rate, Frame::Still, &[], BEFORE_IT, 30.0);
        course.hero.abilities.0.pick_up_nearest();
        course.walker().first_person(Vector::ZERO, v(0.2, 0.0, 1.0));
        course.hero.run(1.0);
        assert!(course.hero.abilities.0.load().is_some());
        assert_at(course.feet(), Vector::Z * 3.0, 0.15);
    });
}

#[test]
fn a_load_that_catches_on_a_wall_in_a_fall_does_not_bounce_it() {
    at_each_rate(|rate| {
        let (mut course, _) = carrying(rate, Frame::Still, &[block([-9.0, 0.0, -9.0], [9.0, 3.0, -5.0])]);
        let rig = &mut *course.hero;
        rig.walker.teleport(&mut rig.world, v(0.0, 8.0, -4.6)).unwrap();
        course.watch(1.5, |course| assert!(course.velocity.y < 0.5, "it rose at {}", course.velocity));
        assert_near(course.feet().y, 3.0 - 0.9, 0.05);
        course.stick = -AHEAD;
        course.until(2.0, |course| course.feet().y < 0.01);
    });
}

#[test]
fn what_it_snatches_up_at_a_run_is_not_driven_into_a_wall() {
    let (mut course, body) =
        by_crate(30.0, Frame::Still, &[block([-9.0, 0.0, -9.0], [9.0, 3.0, -5.0])], v(0.0, 0.2, -4.79), 30.0);
    course.walker().set_speed_scale(2.0);
    course.stick = AHEAD;
    course.watch(2.0, |course| {
        if course.hero.abilities.0.load().is_none() {
            course.hero.abilities.0.pick_up(body);
        }
        assert!(course.velocity.z < 0.5 && course.hero.world.bodies[body].translation().z > -4.85);
    });
}

#[test]
fn it_holds_on_when_something_light_comes_between_it_and_its_load() {
    let (mut course, body) = by_crate(60.0, Frame::Still, &[], BEFORE_IT, 10.0);
    let apple = RigidBodyBuilder::dynamic().translation(v(0.05, 0.55, 2.5)).gravity_scale(0.0);
    course.hero.world.insert(apple, ColliderBuilder::ball(0.05));
    course.tick();
    course.hero.abilities.0.pick_up(body);
    course.run(1.0);
    assert_eq!(course.hero.abilities.0.load(), Some(body));
}

#[test]
fn a_jumper_does_not_land_on_a_crate_that_it_snatches_from_below_its_feet() {
    at_each_rate(|rate| {
        let (mut course, _) = by_crate(rate, Frame::Still, &[], BEFORE_IT, 10.0);
        let rig = &mut *course.hero;
        rig.walker.teleport(&mut rig.world, v(0.0, 0.4, 3.0)).unwrap();
        course.until(1.0, |course| course.feet().y < 0.3);
        course.hero.abilities.0.pick_up_nearest();
        course.run(1.5 / rate);
        assert_eq!(course.hero.abilities.0.refusal(), Some(CarryRefusal::OutOfReach));
    });
}
