//! The two things that take the player out of the world for a while: a seat on a cart, and a boom that knocks them over.

#[path = "../../../ragdoll/doll.rs"]
mod doll;

use super::machines::shuttle;
use crate::art::Finish::{Glossy, Matt};
use crate::art::palette::*;
use crate::art::{Mesh, Model};
use crate::player::Player;
use crate::stage::{Solid, Stage};
use doll::Doll;
use footwork::{Controller, Error, Sequence, WalkerState};
use rapier3d::prelude::*;

/// The ends of the cart's track, and the boom's post.
const TRACK: [Vector; 2] = [Vector::new(-12.0, 0.2, 17.0), Vector::new(-2.0, 0.2, 17.0)];
const POST: Vector = Vector::new(5.0, 0.0, 17.0);
/// Where a rider's feet are on the cart, and how near to that the player must be to sit down.
const FOOTREST: Vector = Vector::new(0.0, 0.15, 0.0);
const REACH: f32 = 2.0;
/// A ragdoll lies for at least the first of these seconds, and gets up after the second even if it is still moving.
const LYING_TIMES: [f32; 2] = [1.5, 5.0];

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Afoot,
    Seated,
    Lying { seconds: f32 },
}

#[derive(Clone)]
pub struct Rides {
    cart: Sequence,
    boom: RigidBodyHandle,
    doll: Doll,
    player_is: Whereabouts,
}

impl Rides {
    pub fn build(stage: &mut Stage) -> Result<Self, Error> {
        let cart = Solid::block([1.6, 0.3, 1.6], Matt.of(WOOD))
            .with_trim(Mesh::rounded_box([0.7, 0.45, 0.5], 0.04).at([0.0, 0.35, 0.2]), Matt.of(CORAL))
            .with_trim(Mesh::rounded_box([0.7, 1.1, 0.12], 0.04).at([0.0, 0.7, 0.42]), Matt.of(CORAL));
        stage.label("Cart with a seat", TRACK[0].midpoint(TRACK[1]) + Vector::Y * 2.2);
        let arm = Solid::block([4.4, 0.3, 0.3], Matt.of(CORAL))
            .with_trim(Mesh::drum(0.15, 1.2, 0.02).at([0.0, -0.6, 0.0]), Matt.of(SLATE));
        let boom = stage.spawn(
            arm,
            RigidBodyBuilder::kinematic_velocity_based().angvel(Vector::Y * 2.0),
            POST + Vector::Y * 1.2,
        );
        stage.label("Knocks you over", POST + Vector::Y * 2.0);
        let doll = Doll::new(&mut stage.world);
        for (part, (size, _)) in doll.parts.into_iter().zip(doll::PARTS) {
            stage.show(Model::new(Mesh::rounded_box(size, 0.06), Glossy.of(CREAM)), [(part, WHITE)]);
        }
        Ok(Self { cart: shuttle(stage, cart, TRACK, 4.0)?, boom, doll, player_is: Whereabouts::Afoot })
    }

    /// Call this before updating the player.
    pub fn update(&mut self, stage: &mut Stage, player: &mut Player) {
        stage.drive([&mut self.cart]);
        let (world, walker) = (&mut stage.world, &mut player.hero.walker);
        match self.player_is {
            Whereabouts::Afoot => {
                let boom = &world.bodies[self.boom];
                let Some(hit) = walker.hits().iter().find(|hit| boom.colliders().contains(&hit.collider)) else {
                    return;
                };
                let blow = 1.5 * boom.velocity_at_point(hit.point) + hit.normal * 2.0 + Vector::Y * 2.0;
                let outcome = self.doll.take_over(world, walker, blow);
                stage.note_faults(outcome.err());
                self.go_to(Whereabouts::Lying { seconds: 0.0 }, stage, player);
            }
            // The game has put the player back at the start.
            _ if walker.state() != WalkerState::Suspended => {
                self.doll.put_away(world);
                self.go_to(Whereabouts::Afoot, stage, player);
            }
            Whereabouts::Seated => {}
            Whereabouts::Lying { seconds } => {
                self.player_is = Whereabouts::Lying { seconds: seconds + world.integration_parameters.dt };
                let is_due = seconds > LYING_TIMES[usize::from(!self.doll.is_at_rest(world))];
                if is_due && self.doll.hand_back(world, walker).is_ok() {
                    self.go_to(Whereabouts::Afoot, stage, player);
                }
            }
        }
    }

    /// Call this after the step. The picture and the camera follow the player's body, which is the game's to move meanwhile.
    pub fn place_player(&self, world: &mut PhysicsWorld, player: &Player) {
        let pose = match self.player_is {
            Whereabouts::Afoot => return,
            Whereabouts::Seated => self.seat(world),
            Whereabouts::Lying { .. } => player.pose_at(1.0).append_translation(self.doll.trunk(world) - player.feet()),
        };
        world.bodies[player.hero.body()].set_position(pose, false);
    }

    /// Sits down or gets up, and returns whether the press was for that.
    pub fn act(&mut self, stage: &mut Stage, player: &mut Player) -> bool {
        let (seat, feet, walker) = (self.seat(&stage.world).translation, player.feet(), &mut player.hero.walker);
        let outcome = match self.player_is {
            Whereabouts::Afoot if feet.distance(seat) < REACH => {
                walker.suspend(&mut stage.world).map(|()| Whereabouts::Seated)
            }
            Whereabouts::Seated => {
                walker.resume(&mut stage.world, seat + Vector::NEG_Z * 0.4).map(|()| Whereabouts::Afoot)
            }
            _ => return false,
        };
        match outcome {
            Ok(whereabouts) => self.go_to(whereabouts, stage, player),
            Err(error) => stage.note_faults([error]),
        }
        true
    }

    fn seat(&self, world: &PhysicsWorld) -> Pose {
        world.bodies[self.cart.body()].position().prepend_translation(FOOTREST)
    }

    fn go_to(&mut self, whereabouts: Whereabouts, stage: &mut Stage, player: &mut Player) {
        self.player_is = whereabouts;
        player.is_hidden = matches!(whereabouts, Whereabouts::Lying { .. });
        // The doll must not be drawn on its way to or from its store.
        self.doll.parts.iter().for_each(|part| stage.teleport(*part, *stage.world.bodies[*part].position()));
    }
}
