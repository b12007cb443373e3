//! Walkers and their snapshots, as the release stored them in each kind of support and steering.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::walker_cases::{Case, cases};
use crate::rig::*;
use crate::storage::{load_both, write_fixture};

#[derive(Serialize, Deserialize)]
struct Save {
    name: String,
    walker: Walker,
    snapshot: WalkerSnapshot,
    reports: Reports,
    bodies: Bodies,
    /// The ends and the radius of its collider, which may not have caught up with its settings.
    capsule: ([Real; 3], [Real; 3], Real),
}

/// What the walker's getters said.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Reports {
    config: WalkerConfig,
    speed_scale: Real,
    state: WalkerState,
    is_grounded: bool,
    is_crouching: bool,
    can_jump: bool,
    can_dash: bool,
    ground: Option<Ground>,
    events: Vec<WalkerEvent>,
    hits: Vec<WalkerHit>,
}

impl Reports {
    fn of(walker: &Walker) -> Self {
        Self {
            config: *walker.config(),
            speed_scale: walker.speed_scale(),
            state: walker.state(),
            is_grounded: walker.is_grounded(),
            is_crouching: walker.is_crouching(),
            can_jump: walker.can_jump(),
            can_dash: walker.can_dash(),
            ground: walker.ground(),
            events: walker.events().into(),
            hits: walker.hits().into(),
        }
    }
}

fn record(case: &Case) -> Save {
    println!("{}", case.name);
    let mut rig = (case.scene)();
    (case.lead_up)(&mut rig);
    let capsule = rig.world.colliders[rig.walker.collider()].shape().as_capsule().unwrap();
    Save {
        name: case.name.into(),
        snapshot: rig.walker.snapshot(&View::from(&rig.world)).unwrap(),
        reports: Reports::of(&rig.walker),
        bodies: Bodies::of(&rig.world),
        capsule: (capsule.segment.a.into(), capsule.segment.b.into(), capsule.radius),
        walker: rig.walker,
    }
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_walkers() {
    write_fixture("format-2/walkers", &cases().iter().map(record).collect::<Vec<_>>());
}

/// Runs `test` on every save, as text and as bytes, in a scene whose bodies are as they were.
fn for_each_save(test: impl Fn(Save, &Case, Rig)) {
    let cases = cases();
    let mut failed = Vec::new();
    for saves in load_both::<Vec<Save>>("format-2/walkers") {
        assert_eq!(saves.len(), cases.len());
        for save in saves {
            println!("{}", save.name);
            let case = cases.iter().find(|case| case.name == save.name).unwrap();
            let mut rig = (case.scene)();
            let (low, high, radius) = save.capsule;
            rig.world.colliders[rig.walker.collider()].set_shape(SharedShape::capsule(low.into(), high.into(), radius));
            save.bodies.put_into(&mut rig.world);
            if catch_unwind(AssertUnwindSafe(|| test(save, case, rig))).is_err() {
                failed.push(case.name);
            }
        }
    }
    assert!(failed.is_empty(), "these failed: {failed:?}");
}

#[test]
fn its_walkers_report_what_they_did_when_they_were_saved() {
    for_each_save(|save, _, _| assert_eq!(Reports::of(&save.walker), save.reports));
}

#[test]
fn its_walkers_carry_on_as_they_were_asked() {
    for_each_save(|save, case, mut rig| {
        rig.walker = save.walker;
        if case.has_refusal {
            assert!(rig.walker.update(&mut rig.world).is_err());
            rig.world.step();
        }
        (case.goes_on)(&mut rig);
    });
}

#[test]
fn its_snapshots_make_another_walker_carry_on_as_the_first_was_asked() {
    for_each_save(|save, case, mut rig| {
        let feet = rig.feet();
        for (_, body) in rig.world.bodies.iter_mut() {
            // The weight on a raft was the first walker's.
            body.reset_forces(false);
            body.reset_torques(false);
        }
        rig.walker.set_config(save.reports.config).unwrap();
        rig.walker.teleport(&mut rig.world, Vector::Y * 50.0).unwrap();
        (case.prepare_receiver)(&mut rig);
        rig.walker.restore(&mut rig.world, &save.snapshot).unwrap();
        assert_at(rig.feet(), feet, 1.0e-4);
        let Reports { state, is_crouching, speed_scale, .. } = Reports::of(&rig.walker);
        assert_eq!((state, is_crouching), (save.reports.state, save.reports.is_crouching));
        assert_eq!(speed_scale, save.reports.speed_scale);
        (case.goes_on)(&mut rig);
    });
}
