//! Who moves the agents.

use footwork::{Controller, Homing, HomingConfig, Orbit, OrbitConfig, Target, Walker, WalkerConfig, update_all};
use rapier3d::prelude::*;

use super::kinematic::KinematicWalker;
use super::layout::{CIRCLE_RADIUS, FLIGHT_SPEED, Scene, WALK_SPEED, circling, stick_for};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    /// With its default settings.
    Footwork,
    /// The same bodies with no sensing, given their velocities from the terrain's formula.
    Floor,
    /// Rapier's `KinematicCharacterController`, with autostep on.
    Rapier,
    /// The same with its default settings, which have no autostep.
    PlainRapier,
}

impl Contender {
    pub fn is_rapiers(self) -> bool {
        matches!(self, Self::Rapier | Self::PlainRapier)
    }
}

/// Each jumper holds its button for the first part of a period of this many ticks, in its own time.
const JUMP_PERIOD: usize = 180;
const JUMP_HELD: usize = 40;
const FAR_AWAY: Vector = Vector::new(600.0, 0.0, -200.0);

pub struct Agents {
    contender: Contender,
    bodies: Vec<RigidBodyHandle>,
    walkers: Vec<Walker>,
    kinematic_walkers: Vec<KinematicWalker>,
    /// Each with the place that it started from.
    planes: Vec<(Homing, Vector)>,
    orbits: Vec<Orbit>,
}

impl Agents {
    pub fn spawn(world: &mut PhysicsWorld, scene: Scene, contender: Contender, places: &[Vector]) -> Self {
        let mut agents = Self {
            contender,
            bodies: Vec::new(),
            walkers: Vec::new(),
            kinematic_walkers: Vec::new(),
            planes: Vec::new(),
            orbits: Vec::new(),
        };
        for (index, &place) in places.iter().enumerate() {
            let body = if scene.walks(index) {
                agents.add_walker(world, place, scene == Scene::Shins)
            } else {
                agents.add_flyer(
                    world,
                    place,
                    matches!(scene, Scene::Homing | Scene::Chase) || scene == Scene::Mix && index % 3 == 1,
                )
            };
            agents.bodies.push(body);
        }
        // Rapier's controller cannot see the ground until a step has indexed it.
        if contender.is_rapiers() {
            world.step();
        }
        agents
    }

    fn add_walker(&mut self, world: &mut PhysicsWorld, feet: Vector, shins: bool) -> RigidBodyHandle {
        let mut config = WalkerConfig::default();
        config.body.shins = shins;
        match self.contender {
            Contender::Footwork => {
                self.walkers.push(Walker::spawn(world, feet, config).expect("the defaults are valid"));
                self.walkers[self.walkers.len() - 1].body()
            }
            Contender::Floor => world.insert(config.body_builder(feet).gravity_scale(0.0), config.collider_builder()).0,
            Contender::Rapier | Contender::PlainRapier => {
                self.kinematic_walkers.push(KinematicWalker::spawn(world, feet, self.contender == Contender::Rapier));
                self.kinematic_walkers[self.kinematic_walkers.len() - 1].body
            }
        }
    }

    fn add_flyer(&mut self, world: &mut PhysicsWorld, place: Vector, homes: bool) -> RigidBodyHandle {
        let gravity_scale = if self.contender == Contender::Floor { 0.0 } else { 1.0 };
        let body = RigidBodyBuilder::dynamic()
            .translation(place)
            .gyroscopic_forces_enabled(false)
            .gravity_scale(gravity_scale);
        let (body, _) = world.insert(body, ColliderBuilder::ball(0.3));
        let centre = Target::Point(place + Vector::X * CIRCLE_RADIUS);
        match self.contender {
            Contender::Footwork if homes => {
                self.planes.push((
                    Homing::new(body, Target::Point(place + FAR_AWAY), HomingConfig::default())
                        .expect("the defaults are valid"),
                    place,
                ));
            }
            Contender::Footwork => {
                let config = OrbitConfig::default().with_period(std::f32::consts::TAU * CIRCLE_RADIUS / FLIGHT_SPEED);
                self.orbits.push(Orbit::new(body, centre, config).expect("the period is valid"));
            }
            _ => {}
        }
        body
    }

    pub fn positions(&self, world: &PhysicsWorld) -> Vec<Vector> {
        self.bodies.iter().map(|body| world.bodies[*body].translation()).collect()
    }

    pub fn can_sleep(&self) -> bool {
        !self.contender.is_rapiers()
    }

    /// It is kept apart so that a profiler can name it.
    #[inline(never)]
    pub fn control(&mut self, world: &mut PhysicsWorld, scene: Scene, tick: usize) {
        let time = tick as Real * world.integration_parameters.dt;
        let (walking, flying) = (circling(WALK_SPEED, time), circling(FLIGHT_SPEED, time));
        let movers = self.bodies.iter().enumerate().filter(|(index, _)| scene.moves(*index, self.bodies.len()));
        match self.contender {
            Contender::Footwork => {
                self.steer_walkers(world, scene, walking, tick);
                self.update(world, scene, flying);
            }
            Contender::Floor => movers.for_each(|(index, body)| {
                let (dt, body) = (world.integration_parameters.dt, &mut world.bodies[*body]);
                if !scene.walks(index) {
                    let heading = if scene == Scene::Homing { FAR_AWAY.normalize() } else { flying };
                    return body.set_linvel(heading * FLIGHT_SPEED, true);
                }
                let velocity = scene.heading(index, walking, || body.translation()) * WALK_SPEED;
                let next = body.translation() + velocity * dt;
                body.set_linvel(velocity.with_y((scene.height(next.x, next.z) - next.y) / dt), true);
            }),
            Contender::Rapier | Contender::PlainRapier => movers.for_each(|(index, body)| {
                let heading = scene.heading(index, walking, || world.bodies[*body].translation());
                self.kinematic_walkers[index].walk(world, heading * WALK_SPEED);
            }),
        }
    }

    fn steer_walkers(&mut self, world: &PhysicsWorld, scene: Scene, circling: Vector, tick: usize) {
        let count = self.walkers.len();
        for (index, walker) in self.walkers.iter_mut().enumerate().take_while(|(index, _)| scene.moves(*index, count)) {
            let stick = stick_for(scene.heading(index, circling, || world.bodies[walker.body()].translation()));
            if scene == Scene::Strafing {
                walker.strafe(stick, Vector::NEG_Z);
            } else {
                walker.walk(stick);
            }
            if scene.has_jumps() {
                walker.set_jump((tick + 7 * index) % JUMP_PERIOD < JUMP_HELD);
            }
        }
    }

    fn update(&mut self, world: &mut PhysicsWorld, scene: Scene, flying: Vector) {
        // The lure stays ahead of a plane round its circle.
        let lure = (Vector::X + Vector::Y.cross(flying)) * CIRCLE_RADIUS + flying * 3.0;
        let planes = self.planes.iter_mut().map(|(plane, start)| {
            if scene != Scene::Homing {
                plane.set_target(Target::Point(*start + lure));
            }
            plane
        });
        let errors =
            [update_all(world, &mut self.walkers), update_all(world, planes), update_all(world, &mut self.orbits)];
        assert!(errors.iter().all(Vec::is_empty), "{errors:?}");
    }
}
