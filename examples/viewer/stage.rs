//! A scene's physics world, together with how it looks.

use crate::art::palette::{Colour, WHITE};
use crate::art::{Mesh, Model, Paint, Sky, person, props};
use crate::camera::Framing;
use crate::legs::Legs;
use crate::level::Start;
use crate::read::Look;
use footwork::input::PoseHistory;
use footwork::{CapsuleDispatcher, Controller, Error, Walker, update_all};
use rapier3d::prelude::*;
use std::collections::HashMap;
use std::rc::Rc;

/// How much the drawn edges of blocks and drums are rounded, in metres.
const BEVEL: f32 = 0.04;
/// People who are further than this from the player, in metres, are too small for their steps to be seen.
const GAIT_RANGE: f32 = 60.0;

/// A collider and a model of the same shape.
#[derive(Clone)]
pub struct Solid {
    pub collider: ColliderBuilder,
    pub model: Model,
}

impl Solid {
    pub fn block(size: impl Into<Vector>, paint: Paint) -> Self {
        let size = size.into();
        let collider = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
        Self { collider, model: Model::new(Mesh::rounded_box(size, BEVEL), paint) }
    }

    pub fn drum(radius: f32, height: f32, paint: Paint) -> Self {
        let collider = ColliderBuilder::cylinder(height / 2.0, radius);
        Self { collider, model: Model::new(Mesh::drum(radius, height, BEVEL), paint) }
    }

    pub fn ball(radius: f32, paint: Paint) -> Self {
        Self { collider: ColliderBuilder::ball(radius), model: Model::new(Mesh::ball(radius), paint) }
    }

    pub fn wooden_crate(side: f32, colour: Colour) -> Self {
        let half = side / 2.0;
        Self { collider: ColliderBuilder::cuboid(half, half, half), model: props::wooden_crate(side, colour) }
    }

    pub fn watcher(radius: f32, colour: Colour) -> Self {
        Self { collider: ColliderBuilder::ball(radius), model: props::watcher(radius, colour) }
    }

    pub fn with_mass(self, kilograms: f32) -> Self {
        Self { collider: self.collider.mass(kilograms), ..self }
    }

    /// Adds a detail that is only for show.
    pub fn with_trim(self, mesh: Mesh, paint: Paint) -> Self {
        Self { model: self.model.with(mesh, paint), ..self }
    }
}

/// Bodies that share a model, and so are drawn as instances of it.
pub struct Troupe {
    pub model: Model,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Member {
    pub body: RigidBodyHandle,
    pub history: PoseHistory,
    /// Multiplies the model's colours.
    pub tint: Colour,
    /// Only people have them.
    pub legs: Option<Box<Legs>>,
}

pub struct Label {
    pub text: String,
    pub position: Vector,
}

/// The two ways to draw the user's own level.
pub struct LevelArt {
    pub own_look: Option<Rc<Look>>,
    /// Coloured by what is gentle enough to walk on.
    pub slopes: Model,
    pub casts_shadows: bool,
}

pub struct Stage {
    pub world: PhysicsWorld,
    pub sky: Sky,
    /// Everything that never moves.
    pub scenery: Model,
    pub level: Option<LevelArt>,
    pub troupes: Vec<Troupe>,
    pub labels: Vec<Label>,
    pub start: Start,
    /// Whether the player is to be put there after this tick.
    pub has_new_start: bool,
    pub framing: Framing,
    /// A player who falls below this height is put back at the start.
    pub lowest: f32,
    /// The latest error from [`drive`](Self::drive), until it is taken to be reported.
    pub fault: Option<Error>,
}

impl Default for Stage {
    fn default() -> Self {
        let mut world = PhysicsWorld::default();
        world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
        Self {
            world,
            sky: Sky::DAY,
            scenery: Model::default(),
            level: None,
            troupes: Vec::new(),
            labels: Vec::new(),
            start: Start { feet: Vector::ZERO, facing: Vector::NEG_Z },
            has_new_start: false,
            framing: Framing::default(),
            lowest: -25.0,
            fault: None,
        }
    }
}

impl Stage {
    pub fn fix(&mut self, solid: Solid, centre: impl Into<Vector>) -> ColliderHandle {
        self.fix_posed(solid, Pose::from_translation(centre.into()))
    }

    pub fn fix_posed(&mut self, solid: Solid, pose: Pose) -> ColliderHandle {
        self.scenery.place(solid.model, pose);
        let pose = pose * solid.collider.position;
        self.world.insert_collider(solid.collider.position(pose), None)
    }

    pub fn spawn(&mut self, solid: Solid, body: RigidBodyBuilder, centre: impl Into<Vector>) -> RigidBodyHandle {
        let (body, _) = self.world.insert(body.translation(centre.into()), solid.collider);
        self.show(solid.model, [(body, WHITE)]);
        body
    }

    /// Draws `model` on each of some bodies, in a tint of its own.
    pub fn show(&mut self, model: Model, bodies: impl IntoIterator<Item = (RigidBodyHandle, Colour)>) {
        let member = |(body, tint)| Member {
            body,
            tint,
            legs: None,
            history: PoseHistory::new(*self.world.bodies[body].position()),
        };
        let members = bodies.into_iter().map(member).collect();
        self.troupes.push(Troupe { model, members });
    }

    /// Draws a person on each of some walkers' bodies. Their scene must list them in its `walkers`.
    pub fn show_people(&mut self, bodies: impl IntoIterator<Item = (RigidBodyHandle, Colour)>) {
        self.show(person::trunk(), bodies);
        let members = self.troupes.last_mut().into_iter().flat_map(|troupe| &mut troupe.members);
        let mut legs = Legs::default();
        self.fault = legs.fit(person::LEG, person::HIP_WIDTH, person::FOOT).err().or(self.fault.take());
        members.for_each(|member| member.legs = Some(Box::new(legs.clone())));
    }

    /// Moves on the legs of those `walkers` that are near to the player, who is at `centre`.
    pub fn follow_gaits(&mut self, walkers: Vec<&Walker>, centre: Vector) {
        let is_near =
            |walker: &&Walker| walker.feet(&self.world.bodies).is_some_and(|it| it.distance(centre) < GAIT_RANGE);
        let near: HashMap<_, _> = walkers.into_iter().filter(is_near).map(|walker| (walker.body(), walker)).collect();
        for member in self.troupes.iter_mut().flat_map(|troupe| &mut troupe.members) {
            match (&mut member.legs, near.get(&member.body)) {
                (Some(legs), Some(walker)) => self.fault = legs.follow(walker, &self.world).err().or(self.fault.take()),
                (Some(legs), None) => legs.rest(),
                (None, _) => {}
            }
        }
    }

    pub fn label(&mut self, text: impl Into<String>, position: impl Into<Vector>) {
        self.labels.push(Label { text: text.into(), position: position.into() });
    }

    /// Puts a body somewhere else, without drawing it along the way.
    pub fn teleport(&mut self, body: RigidBodyHandle, pose: Pose) {
        self.world.bodies[body].set_position(pose, true);
        let members = self.troupes.iter_mut().flat_map(|troupe| &mut troupe.members);
        members.filter(|member| member.body == body).for_each(|member| member.history.reset(pose));
    }

    /// Updates some controllers. One that fails does something safe instead, so play goes on.
    pub fn drive(&mut self, controllers: impl IntoIterator<Item = impl Controller>) {
        let errors = update_all(&mut self.world, controllers);
        self.note_faults(errors.into_iter().map(|(_, error)| error));
    }

    /// Keeps the last of `errors`, to show the player.
    pub fn note_faults(&mut self, errors: impl IntoIterator<Item = Error>) {
        self.fault = errors.into_iter().last().or(self.fault.take());
    }

    pub fn record_poses(&mut self) {
        for member in self.troupes.iter_mut().flat_map(|troupe| &mut troupe.members) {
            member.history.push(*self.world.bodies[member.body].position());
        }
    }
}
