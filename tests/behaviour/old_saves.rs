//! Saves that a release wrote in every state that it can store, with what that release did next.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::rig::*;
use crate::storage::{fixture, load_both, respell_as_format_1, write_fixture};

const RATE: Real = 60.0;
/// How many ticks of what came next are kept.
const TICKS_AFTER: usize = 30;

#[derive(Serialize, Deserialize)]
struct Save {
    name: String,
    agent: Agent,
    /// What the controller's getters said, as JSON.
    reports: String,
    /// Rapier's own format is tied to its version, so a scene is rebuilt and its bodies are then put right.
    bodies: Vec<(Pose, Vector, Vector)>,
    /// Where the body went, at every tenth tick.
    path: Vec<Vector>,
}

struct Scene {
    world: PhysicsWorld,
    agent: Agent,
}

impl Scene {
    fn tick(&mut self) {
        // Some scenes hold bad intent on purpose.
        let _ = self.agent.controller().update(&mut self.world);
        self.world.step();
    }

    fn after(mut self, ticks: usize) -> Self {
        (0..ticks).for_each(|_| self.tick());
        self
    }

    fn until(mut self, text: &str) -> Self {
        for _ in 0..600 {
            self.tick();
            if self.reports().contains(text) {
                return self;
            }
        }
        panic!("it never reported {text}");
    }

    fn told(mut self, order: impl FnOnce(&mut Walker)) -> Self {
        let Agent::Walker(walker) = &mut self.agent else { panic!("this scene has no walker") };
        order(walker);
        self
    }

    fn changed(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn reports(&self) -> String {
        let mut reports = match &self.agent {
            Agent::Walker(it) => {
                json!([
                    it.config(),
                    it.state(),
                    it.ground(),
                    it.ground_speed(),
                    it.is_grounded(),
                    it.height(),
                    it.events()
                ])
            }
            Agent::Plane(it) => json!([it.config(), it.status(), it.target(), it.speed(), it.events()]),
            Agent::Orbit(it) => json!([it.config(), it.status(), it.target(), it.events()]),
            Agent::Arc(it) => json!([it.config(), it.status(), it.target(), it.progress(), it.events()]),
            Agent::Sequence(it) => json!([it.status(), it.current_step(), it.events()]),
        };
        if let Agent::Walker(_) = self.agent {
            // The parts that format 1 lacked must have their defaults.
            for part in ["pace", "air", "push"] {
                assert_eq!(
                    reports[0].as_object_mut().unwrap().remove(part).unwrap(),
                    json!(WalkerConfig::default())[part]
                );
            }
        }
        respell_as_format_1(&mut reports);
        reports.to_string()
    }

    fn path(&mut self) -> Vec<Vector> {
        let body = self.agent.controller().body();
        let places = (0..TICKS_AFTER).map(|_| {
            self.tick();
            self.world.bodies[body].translation()
        });
        places.skip(9).step_by(10).collect()
    }
}

fn walker_on(scenery: impl IntoIterator<Item = ColliderBuilder>, feet: Vector) -> Scene {
    let Rig { world, walker, .. } = Rig::new(RATE, scenery, feet, WalkerConfig::default());
    Scene { world, agent: Agent::Walker(walker) }
}

fn walker_among(blocks: &[Block], feet: Vector) -> Scene {
    walker_on(colliders_of(Make::Cuboid, blocks), feet)
}

fn standing() -> Scene {
    walker_among(&[floor()], Vector::ZERO).after(5)
}

fn running() -> Scene {
    standing().told(|walker| walker.walk(bearing(0.0))).after(30)
}

fn on_hills(as_mesh: bool) -> Scene {
    let hills = terrain(as_mesh, 20, 2.0, |x, z| 0.2 * x.sin() * z.sin());
    walker_on([hills], Vector::ZERO).told(|walker| walker.walk(bearing(25.0))).after(40)
}

fn on_slab(slab: RigidBodyBuilder) -> Scene {
    let mut scene = walker_among(&[floor()], v(0.5, 0.4, 0.0));
    scene.world.insert(slab.translation(Vector::Y * 0.2), ColliderBuilder::cuboid(3.0, 0.2, 3.0).mass(300.0));
    scene.after(12)
}

fn locked_on(target: fn(RigidBodyHandle) -> Target) -> Scene {
    let mut scene = standing();
    let prey = RigidBodyBuilder::kinematic_velocity_based().translation(v(0.0, 1.0, -4.0)).linvel(Vector::X);
    let prey = scene.world.insert_body(prey);
    scene.told(|walker| walker.lock_on(target(prey), Stick::new(0.7, 0.0))).after(25)
}

fn walker_scenes() -> Vec<(&'static str, Scene)> {
    let clutter = (0..600).map(|index| ColliderBuilder::ball(0.1).translation(v(index as Real, -9.0, 0.0)));
    let funnel = [0.0, 180.0].map(|degrees| turned(ramp(Vector::ZERO, 70.0, 12.0), degrees));
    let wall = block([-1.5, 0.0, -20.0], [-0.5, 3.0, 20.0]);
    let tower = block([-5.0, 0.0, -5.0], [0.0, 9.0, 5.0]);
    let jump = |walker: &mut Walker| walker.set_jump(true);
    let knock_back = |walker: &mut Walker| walker.knock_back(v(6.0, 0.0, 0.0), 0.3);
    let moon_walk = |walker: &mut Walker| walker.set_gravity(Some(Vector::Y * -2.0));
    let refuse_the_rest = |walker: &mut Walker| {
        walker.set_up(Vector::ZERO);
        walker.set_gravity(Some(Vector::NAN));
        walker.knock_back(Vector::NAN, 1.0);
    };
    vec![
        ("just spawned", walker_among(&[floor()], Vector::ZERO).told(|walker| walker.walk(Vector::X))),
        (
            "waiting for the index",
            walker_on(clutter.chain(colliders_of(Make::Cuboid, &[floor()])), Vector::ZERO).after(1),
        ),
        ("idle", standing()),
        ("asleep", standing().after(150)),
        ("woken", standing().after(150).told(|walker| walker.walk(Vector::X))),
        ("running", running()),
        ("turning", running().told(|walker| walker.walk(bearing(130.0) * 0.4)).after(3)),
        ("braking", running().told(|walker| walker.walk(Vector::ZERO)).after(2)),
        ("on a mesh", on_hills(true)),
        ("on a heightfield", on_hills(false)),
        ("along a wall", walker_among(&[floor(), wall], Vector::ZERO).told(|it| it.walk(bearing(30.0))).after(40)),
        ("strafing", running().told(|walker| walker.strafe(Vector::X, Vector::Z)).after(20)),
        ("as a tank", running().told(|walker| walker.tank(Stick::new(0.4, 0.8))).after(4)),
        ("locked on a point", locked_on(|_| Target::Point(v(0.0, 0.0, -3.0)))),
        ("locked on a body", locked_on(Target::Body)),
        ("locked on part of a body", locked_on(|prey| Target::OnBody(prey, Vector::X))),
        ("refused walk", running().told(|walker| walker.walk(Vector::NAN))),
        ("refused strafe", running().told(|walker| walker.strafe(Vector::NAN, Vector::X))),
        ("refused tank", running().told(|walker| walker.tank(Stick::new(Real::NAN, 0.0)))),
        ("refused lock", running().told(|walker| walker.lock_on(Target::Point(Vector::NAN), Stick::ZERO))),
        ("refused the rest", running().told(refuse_the_rest)),
        ("about to jump", running().told(jump)),
        ("just jumped", running().told(jump).after(1)),
        ("jump let go", running().told(jump).after(4).told(|walker| walker.set_jump(false))),
        ("jump buffered", walker_among(&[floor()], Vector::Y).after(22).told(jump).after(1)),
        ("just landed", running().told(jump).until("Landed")),
        ("with its own gravity", running().told(moon_walk).told(jump).after(9)),
        ("about to dash", running().told(Walker::dash)),
        ("just dashed", running().told(Walker::dash).after(1)),
        ("dash cooling", running().told(Walker::dash).after(20).told(Walker::dash)),
        ("crouched", running().told(|walker| walker.set_crouch(true)).after(2)),
        ("about to grow", running().told(|walker| walker.set_config(walker.config().with_size(2.2, 0.3)).unwrap())),
        ("about to be knocked", running().told(knock_back)),
        ("stunned", running().told(knock_back).after(4)),
        ("on a platform", on_slab(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 3.0))),
        (
            "over a platform",
            on_slab(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X)).told(jump).after(5),
        ),
        ("weighing on a raft", on_slab(RigidBodyBuilder::dynamic())),
        ("sliding", walker_among(&[ramp(Vector::ZERO, 60.0, 40.0)], v(0.0, 18.0, -10.0)).until("Sliding").after(5)),
        ("slipping", walker_among(&[tower], v(0.22, 8.6, 0.0)).after(13)),
        ("wedged", walker_among(&funnel, Vector::Y).after(70)),
    ]
}

/// A ball at (2, 0, 0) that `make` drives, and a post at the origin to go to or round.
fn motion(make: impl FnOnce(RigidBodyHandle, Target) -> Agent) -> Scene {
    let mut world = world_at(RATE);
    let post = world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
    let (ball, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * 2.0), ColliderBuilder::ball(0.1));
    Scene { agent: make(ball, Target::Body(post)), world }
}

fn motion_scenes() -> Vec<(&'static str, Scene)> {
    let plain = HomingConfig::default();
    let flight = |config| motion(|ball, post| Agent::Plane(Homing::new(ball, post, config).unwrap()));
    let too_near = Target::Point(v(2.6, 0.0, 0.0));
    let orbit = |config| motion(|ball, post| Agent::Orbit(Orbit::new(ball, post, config).unwrap()));
    let brisk = OrbitConfig::default().with_period(2.0);
    let arc = || motion(|ball, post| Agent::Arc(CircleMove::by(ball, post, 2.0, 1.0).unwrap()));
    let arc_to = || motion(|ball, post| Agent::Arc(CircleMove::to(ball, post, 2.0, 1.0).unwrap()));
    let sequence = || {
        motion(|ball, post| {
            let steps = [
                Step::wait(0.25),
                CircleMove::by(ball, post, 1.0, 0.5).unwrap().into(),
                Step::orbit(Orbit::new(ball, post, brisk).unwrap(), 0.5),
                Homing::new(ball, Target::Point(v(9.0, 0.0, 0.0)), plain).unwrap().into(),
            ];
            Agent::Sequence(Sequence::new(ball, steps).unwrap().with_ping_pong(true).with_repeat(Repeat::Times(2)))
        })
    };
    let lose_target = |scene: &mut Scene| {
        let (post, _) = scene.world.bodies.iter().next().unwrap();
        scene.world.remove_body(post);
    };
    let build_wall = |scene: &mut Scene| {
        scene.world.insert_collider(ColliderBuilder::cuboid(3.0, 3.0, 0.1).translation(v(2.0, 0.0, 1.0)), None);
    };
    let pause = |scene: &mut Scene| {
        let Agent::Orbit(orbit) = &mut scene.agent else { panic!("this scene has no orbit") };
        orbit.pause();
    };
    vec![
        ("flight not begun", flight(plain)),
        ("launching", flight(plain.with_flourish(TAU)).after(2)),
        ("in a flourish", flight(plain.with_flourish(TAU).with_bank_angle(0.4)).after(30)),
        ("pursuing", flight(plain.with_planar(true)).after(5)),
        ("turning away", motion(|ball, _| Agent::Plane(Homing::new(ball, too_near, plain).unwrap())).after(2)),
        ("arrived", flight(plain).until("Finished")),
        ("orbit not begun", orbit(brisk)),
        ("joining an orbit", orbit(brisk.with_radius(3.0).with_facing(Vector::X)).after(20)),
        ("orbit paused", orbit(brisk).after(10).changed(pause).after(2)),
        ("orbit blocked", orbit(brisk).changed(build_wall).until("Blocked")),
        ("orbit's target lost", orbit(brisk).after(10).changed(lose_target).after(1)),
        ("arc under way", arc().after(20)),
        ("arc done", arc().until("Finished")),
        ("arc to a bearing not begun", arc_to()),
        ("arc to a bearing", arc_to().after(40)),
        ("sequence waiting", sequence().after(1)),
        ("sequence in an arc", sequence().after(25)),
        ("sequence in an orbit", sequence().after(55)),
        ("sequence in flight", sequence().after(100)),
        ("sequence going back", sequence().after(230)),
    ]
}

fn scenes() -> impl Iterator<Item = (&'static str, Scene)> {
    walker_scenes().into_iter().chain(motion_scenes())
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_saves() {
    let save = |(name, mut scene): (&str, Scene)| Save {
        name: name.into(),
        agent: scene.agent.clone(),
        reports: scene.reports(),
        bodies: scene.world.bodies.iter().map(|(_, body)| (*body.position(), body.linvel(), body.angvel())).collect(),
        path: scene.path(),
    };
    write_fixture("format-1/saves", &scenes().map(save).collect::<Vec<_>>());
}

#[test]
fn the_saves_hold_every_state_of_format_1() {
    let text = std::fs::read_to_string(fixture("format-1/saves.json")).unwrap();
    let kinds = [
        (r#""steering":"#, "Released Walk Strafe Tank LockOn Refused"),
        (r#""support":"#, "Unknown Ground Steep Slipping Wedged Air"),
        (r#""outlook":"#, "Unknown Unindexed Busy Open Asleep"),
        (r#""surface":"#, "Flat Sheet Smooth"),
        (r#""load":"#, "body"),
        (r#""events":["#, "Jumped Landed Dashed Finished Blocked TargetLost StepStarted"),
        (r#""events":["Jumped","#, "StateChanged"),
        (r#""phase":"#, "Launch Flourish Pursuit Escape"),
        (r#""running":"#, "Wait Arc Orbit Flight"),
    ];
    for (field, variants) in kinds {
        for variant in variants.split(' ') {
            let forms = [format!(r#"{field}"{variant}""#), format!(r#"{field}{{"{variant}""#)];
            assert!(forms.iter().any(|form| text.contains(form)), "no save has {field}{variant}");
        }
    }
}

#[test]
fn every_save_in_format_1_loads_whole_and_goes_on_as_it_did() {
    for saves in load_both::<Vec<Save>>("format-1/saves") {
        assert_eq!(saves.len(), scenes().count());
        for (save, (name, mut scene)) in saves.into_iter().zip(scenes()) {
            println!("{name}");
            assert_eq!(save.name, name);
            for ((_, body), (pose, linvel, angvel)) in scene.world.bodies.iter_mut().zip(save.bodies) {
                body.set_position(pose, false);
                body.set_vels(RigidBodyVelocity::new(linvel, angvel), false);
            }
            // It must also come through being written in today's format.
            scene.agent = postcard::from_bytes(&postcard::to_stdvec(&save.agent).unwrap()).unwrap();
            assert_eq!(scene.reports(), save.reports);
            for (place, then) in scene.path().into_iter().zip(save.path) {
                assert_at(place, then, 0.01);
            }
        }
    }
}
