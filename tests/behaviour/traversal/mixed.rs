//! Everything at once, under random input.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

/// A yard with ladders, ledges, a shaft and a pool. Its floor is at zero, and it is walled in.
fn yard(rate: Real, frame: Frame, make: Make) -> Course {
    let mut blocks = vec![
        block([-7.0, -1.0, -7.0], [7.0, 0.0, 2.0]),
        block([-7.0, -5.0, 2.0], [7.0, -4.0, 7.0]),
        block([-7.0, -4.0, 1.0], [7.0, -0.5, 2.0]),
        block([3.0, -4.0, 2.0], [7.0, -1.0, 7.0]),
        block([-2.0, 0.0, -7.0], [2.0, 4.0, -1.0]),
        block([-7.0, 0.0, -7.0], [-4.5, 2.6, -2.0]),
        block([3.5, 0.0, -7.0], [7.0, 1.7, -3.0]),
        block([3.5, 3.0, -7.0], [7.0, 3.2, -3.0]),
    ];
    blocks.extend([0.0, 90.0, 180.0, 270.0].map(|degrees| turned(block([-8.0, -5.0, 7.0], [8.0, 90.0, 8.0]), degrees)));
    Course::new(rate, frame, colliders_of(make, &blocks), Vector::ZERO)
        .with_sensor(block([-1.0, 0.0, -1.0], [1.0, 4.0, -0.9]), Surface::ladder())
        .with_sensor(block([-3.0, -3.0, 2.0], [-1.0, 0.0, 2.1]), Surface::ladder())
        .with_sensor(block([-7.0, -4.0, 2.0], [7.0, -0.4, 7.0]), Surface::water())
}

fn fidget(course: &mut Course, rng: &mut fastrand::Rng) {
    course.stick = bearing(rng.f32() * 360.0) * [1.0, 1.0, 1.0, 0.4, 0.0][rng.usize(..5)];
    course.walker().set_jump(false);
    course.walker().set_jump(rng.u8(..3) == 0);
    course.walker().set_crouch(rng.u8(..10) == 0);
    course.hero.abilities.0.set_flying(rng.u8(..25) == 0);
    if rng.u8(..20) == 0 {
        course.walker().knock_back(any_direction(rng) * 4.0, 0.3);
    }
}

#[test]
fn random_input_never_takes_it_through_anything_flings_it_or_makes_it_flicker() {
    let mut seen = Vec::new();
    at_each_rate_for(pairs(&FRAMES, &MAKES), |rate, (frame, make)| {
        let mut rng = fastrand::Rng::with_seed(rate as u64 + 10 * make as u64 + 100 * frame as u64);
        let mut course = yard(rate, frame, make);
        let mut changes = Vec::new();
        for _ in 0..60 {
            fidget(&mut course, &mut rng);
            let mut summit = course.feet().y + course.velocity.y.powi(2) / (2.0 * GRAVITY) + 1.2;
            let mut state = course.state();
            course.watch(between(&mut rng, 0.3, 1.5), |course| {
                let feet = course.feet();
                assert!(level(feet).abs().max_element() < 6.75 && feet.y > -4.05, "at {feet}");
                summit = summit.max(feet.y);
                let explained = (6.0_f32.powi(2) + 2.0 * GRAVITY * (summit - feet.y)).sqrt();
                assert!(course.velocity.length() < explained + 3.0, "moving at {} at {feet}", course.velocity);

                let announced =
                    course.walker().events().iter().filter(|it| matches!(it, WalkerEvent::StateChanged { .. })).count();
                assert_eq!(announced, usize::from(std::mem::replace(&mut state, course.state()) != state));
                changes.extend((announced == 1).then_some((course.hero.time, state)));
                changes.retain(|(time, _)| course.hero.time - time < 0.5);
                assert!(changes.len() < 8, "it flickers at {feet}: {changes:?}");
            });
        }
        seen.extend(course.states());
    });
    for state in [Climbing, Hanging, Mantling, WallSliding, Swimming, Flying] {
        assert!(seen.iter().filter(|entered| **entered == state).count() > 10, "it was seldom {state:?}");
    }
}

/// A character that has just entered `state`.
fn in_state(rate: Real, state: WalkerState) -> Course {
    let mut course = yard(rate, Frame::Still, Make::Cuboid);
    let start = match state {
        Hanging | Mantling => v(-5.5, 1.0, -1.6),
        WallSliding => v(0.0, 9.0, -6.6),
        Swimming => v(0.0, -2.0, 5.0),
        _ => Vector::ZERO,
    };
    let rig = &mut *course.hero;
    rig.walker.teleport(&mut rig.world, start).unwrap();
    course.hero.abilities.0.set_flying(state == Flying);
    course.stick = AHEAD;
    course.until_it_is(state, 1.0);
    course.run(0.1);
    course
}

const MODES: [WalkerState; 6] = [Climbing, Hanging, Mantling, WallSliding, Swimming, Flying];

#[test]
fn a_teleport_or_a_launch_ends_every_mode_but_flying() {
    at_each_rate_for(&MODES[..5], |rate, mode| {
        let mut course = in_state(rate, *mode);
        course.stick = Vector::ZERO;
        let rig = &mut *course.hero;
        rig.walker.teleport(&mut rig.world, Vector::X * 4.0).unwrap();
        course.assert_stays(Idle, 0.5, 0.001);

        let mut course = in_state(rate, *mode);
        course.walker().launch(v(0.0, 12.0, 1.0));
        let start = course.feet().y;
        assert!(course.peak(1.0) > start + 2.0);
    });
}

#[test]
fn bad_settings_are_named_and_change_nothing() {
    let mut traversal = Traversal::default();
    let mut swimming = SwimConfig::default();
    swimming.float_share = 2.0;
    assert_names(traversal.swimming.set_config(swimming), "swimming.float_share");
    assert_eq!(*traversal.swimming.config(), SwimConfig::default());
    assert_names(LadderClimb::new(LadderConfig::default().scaled(0.0)), "ladders.speed");
    assert_names(LedgeGrab::new(LedgeConfig::default().scaled(-1.0)), "ledges.reach");
    assert_names(WallSlide::new(WallConfig::default().scaled(Real::INFINITY)), "walls.slide_speed");
    assert_names(Fly::new(FlyConfig::default().scaled(Real::NAN)), "flying.speed");
    assert_names(traversal.scaled(Real::NAN), "ladders.speed");
}

#[test]
fn a_current_that_is_not_finite_is_reported_and_the_water_is_then_ignored() {
    let mut course = in_state(60.0, Swimming);
    *course.hero.surfaces.last_mut().unwrap() = Surface::water().with_velocity(Vector::NAN);
    assert_names(course.hero.try_tick(), "velocity");
    assert!(course.feet().is_finite() && course.state() != Swimming);
}

#[cfg(feature = "serde")]
#[test]
fn saved_in_any_mode_it_goes_on_bit_for_bit() {
    fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
        postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap()
    }
    at_each_rate_for(MODES, |rate, mode| {
        let mut courses = [in_state(rate, mode), in_state(rate, mode)];
        let hero = &mut courses[1].hero;
        hero.world = reloaded(&hero.world);
        install_dispatcher(&mut hero.world);
        hero.walker = reloaded(&hero.walker);
        hero.abilities = serde_json::from_str(&serde_json::to_string(&reloaded(&hero.abilities)).unwrap()).unwrap();
        let [original, copy] = courses.map(|mut course| {
            let mut rng = fastrand::Rng::with_seed(3);
            let mut path = Vec::new();
            for tick in 1..=1000 {
                course.tick();
                path.push((course.hero.feet(), course.state()));
                if tick % 100 == 0 {
                    fidget(&mut course, &mut rng);
                }
            }
            path
        });
        assert!(original == copy);
    });
}
