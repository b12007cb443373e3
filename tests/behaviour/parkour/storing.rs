//! The first stored format of `Parkour` and `Carry`, which every later release must load.

use WalkerState::*;

use crate::rig::*;
use crate::storage::{load_both, write_fixture};
use crate::traversal::course::*;

type Moves = (Carry, Parkour);
const STATES: [WalkerState; 7] = [WallRunning, CrouchSliding, Vaulting, FreeClimbing, Swinging, Zipping, Walking];

/// Part-way through a move, with settings that are not the defaults. The one that is `Walking` carries a crate.
fn caught_in(state: WalkerState) -> Course<Moves> {
    let mut course = Course::<Moves>::build(60.0, Frame::Still, vec![cuboid_of(floor())], Vector::ZERO);
    course.hero.abilities = moves();
    let (solid, surface) = match state {
        WallRunning => (cuboid_of(block([0.9, 0.0, -40.0], [2.0, 9.0, 0.0])), Surface::default()),
        Vaulting => (cuboid_of(block([-5.0, 0.0, -3.5], [5.0, 1.0, -3.2])), Surface::default()),
        FreeClimbing => (cuboid_of(tower(9.0)), Surface::climbing_face()),
        Swinging => (cuboid_of(block([-0.02, 1.5, -4.02], [0.02, 7.0, -3.98])).sensor(true), Surface::rope()),
        Zipping => (cuboid_of(block([-0.02, 2.6, -30.0], [0.02, 2.64, -2.0])).sensor(true), Surface::zip_line()),
        _ => (cuboid_of(block([8.0, 0.0, 8.0], [9.0, 1.0, 9.0])), Surface::default()),
    };
    course.lay(solid, surface);
    if state == Walking {
        let body = RigidBodyBuilder::dynamic().translation(v(0.0, 0.2, -0.9));
        course.hero.world.insert(body, ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(10.0));
        course.tick();
        course.hero.abilities.0.pick_up_nearest();
    }
    course.stick = match state {
        WallRunning => bearing(0.0) + Vector::X * 0.15,
        Walking => AHEAD * 0.3,
        _ => AHEAD,
    };
    course.run(0.5);
    match state {
        CrouchSliding => course.walker().set_crouch(true),
        FreeClimbing | Walking => {}
        _ => course.jump(),
    }
    course.until_it_is(state, 1.0);
    course.run(0.05);
    course
}

fn moves() -> Moves {
    (Carry::new(CarryConfig::default().scaled(1.1)).unwrap(), Parkour::default().scaled(1.1).unwrap())
}

fn settings_of((carry, parkour): &Moves) -> impl PartialEq + std::fmt::Debug + use<> {
    let by_hand = (*carry.config(), *parkour.ropes.config(), *parkour.zip_lines.config(), *parkour.climbing.config());
    (by_hand, *parkour.vaults.config(), *parkour.wall_runs.config(), *parkour.slides.config())
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_parkour() {
    let characters = STATES.map(caught_in).map(|it| Character::new(it.hero.walker.clone(), it.hero.abilities.clone()));
    write_fixture("format-7/parkour", &characters);
}

#[test]
fn each_move_loads_whole_and_carries_on() {
    for characters in load_both::<[Character<Moves>; 7]>("format-7/parkour") {
        for (state, loaded) in STATES.into_iter().zip(characters) {
            assert_eq!(settings_of(&loaded.abilities), settings_of(&moves()));
            assert_eq!(loaded.abilities.0.load().is_some(), state == Walking);
            let (mut original, mut copy) = (caught_in(state), caught_in(state));
            (copy.hero.walker, copy.hero.abilities) = (loaded.walker, loaded.abilities);
            original.run(0.1);
            copy.run(0.1);
            assert_eq!(copy.state(), state);
            assert_at(copy.feet(), original.feet(), 0.05);
        }
    }
}
