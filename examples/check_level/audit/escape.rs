//! Whether a walker that has not got anywhere lately could.

use footwork::{Ability, Character, Controller, Physics, SurfaceMap, Walker, WalkerState};
use rapier3d::prelude::*;

use super::world_copy::copy_of;

use super::stepped::SteppedWorld;

/// It must be able to get this far away in this many seconds. The distance is in metres, and less for a small walker.
const DISTANCE: Real = 1.0;
const TIME: Real = 3.0;
const DEFAULT_HEIGHT: Real = 1.8;
const HEADINGS: usize = 16;

pub struct FreedomCheck {
    /// Where it last was, a fair way from the time before, and how long ago.
    anchor: Vector,
    waited: Real,
    start: Vector,
}

impl FreedomCheck {
    pub fn at(feet: Vector) -> Self {
        Self { anchor: feet, waited: 0.0, start: feet }
    }

    pub fn shift_by(&mut self, offset: Vector) {
        self.anchor += offset;
        self.start += offset;
    }

    pub fn check(&mut self, stepped: SteppedWorld<'_>, hero: &Character<impl Ability + Clone>) -> Option<String> {
        let (world, walker) = (stepped.world, &hero.walker);
        let feet = world.bodies[walker.body()].translation();
        let distance = DISTANCE * (walker.config().body.height / DEFAULT_HEIGHT).min(1.0);
        self.waited += world.integration_parameters.dt;
        let has_moved = feet.distance(self.anchor) > distance;
        if !has_moved && self.waited < TIME {
            return None;
        }
        (self.anchor, self.waited) = (feet, 0.0);
        // One that was started in a cupboard has not been trapped by anything that it did.
        if has_moved || feet.distance(self.start) <= distance {
            return None;
        }
        let buttons = [(false, false), (true, false), (false, true), (true, true)];
        let mut attempts = buttons.into_iter().flat_map(|buttons| (0..HEADINGS).map(move |heading| (buttons, heading)));
        let escapes = |((jump, crouch), heading): ((bool, bool), usize)| {
            let mut copy = hero.clone();
            copy.walker.walk(
                Rotation::from_rotation_y(std::f32::consts::TAU * heading as Real / HEADINGS as Real) * Vector::X,
            );
            copy.walker.set_crouch(crouch);
            gets_away(alone_in(world, walker), stepped.surfaces, copy, jump, distance)
        };
        (!attempts.any(escapes)).then(|| "is trapped".into())
    }
}

/// A copy of the world, with the walker just as it is and no other walker, loose thing or rope.
fn alone_in(world: &PhysicsWorld, walker: &Walker) -> PhysicsWorld {
    let mut copy = copy_of(world);
    for (handle, _) in world.bodies.iter().filter(|(handle, body)| body.is_dynamic() && *handle != walker.body()) {
        copy.remove_body(handle);
    }
    copy.impulse_joints.remove_joints_attached_to_rigid_body(walker.body());
    copy
}

fn gets_away(
    mut world: PhysicsWorld,
    surfaces: Option<&SurfaceMap<'_>>,
    mut hero: Character<impl Ability>,
    jump: bool,
    distance: Real,
) -> bool {
    let start = world.bodies[hero.body()].translation();
    (0..(TIME / world.integration_parameters.dt) as usize).any(|_| {
        use WalkerState::{FreeClimbing, Hanging, Swinging, Zipping};
        let can_press =
            hero.walker.is_grounded() || matches!(hero.walker.state(), Hanging | FreeClimbing | Swinging | Zipping);
        hero.walker.set_jump(jump && !can_press);
        hero.walker.set_jump(jump);
        let is_updated = match surfaces {
            Some(surfaces) => hero.update(&mut Physics::from(&mut world).with_surfaces(surfaces)).is_ok(),
            None => hero.update(&mut world).is_ok(),
        };
        world.step();
        is_updated && world.bodies[hero.body()].translation().distance(start) > distance
    })
}
