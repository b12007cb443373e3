//! The loose bodies round a walker.

use rapier3d::prelude::*;

use super::senses::Senses;
use crate::check::is_sane;
use crate::walker::config::marks::is_walker;

/// A dynamic body that [`Senses::each_neighbour`] found, seen as an upright cylinder.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbour<'a> {
    /// Its handle.
    pub body: RigidBodyHandle,
    /// The body itself, for its velocity and its rotation.
    pub rigid_body: &'a RigidBody,
    /// The level vector from the walker's axis to its own.
    pub offset: Vector,
    /// In metres.
    pub radius: Real,
    /// Whether it is another walker.
    pub is_walker: bool,
}

impl<'a> Senses<'a> {
    /// Calls `visit` with each dynamic body that the walker could run into, within about `reach` metres of its axis.
    ///
    /// Other walkers are among them. What it would step over is not, and nor is what it stands on.
    pub fn each_neighbour(&self, reach: Real, mut visit: impl FnMut(Neighbour<'a>)) {
        let Some(stance) = self.stance_at(self.feet()).filter(|_| reach >= 0.0 && is_sane(Vector::X * reach)) else {
            return;
        };
        let ground = self.walker().ground().map(|ground| ground.collider);
        stance.each_collider_in(&stance.column(stance.feet, reach, 0.0, stance.height).aabb(), |handle, collider| {
            let Some((parent, body)) = collider.parent().zip(stance.view.parent_of(collider)) else { return };
            if !body.is_dynamic() || Some(handle) == ground || !stance.collides(collider) {
                return;
            }
            let is_walker = is_walker(collider, stance.view.bodies);
            let (centre, radius) = match collider.shape().as_capsule().filter(|_| is_walker) {
                Some(capsule) => (collider.position() * capsule.center(), capsule.radius),
                None => {
                    let bounds = collider.compute_aabb();
                    let top =
                        (bounds.center() - stance.feet).dot(stance.up) + bounds.half_extents().dot(stance.up.abs());
                    if top <= stance.step {
                        return;
                    }
                    (bounds.center(), stance.flatten(bounds.half_extents()).length())
                }
            };
            let offset = stance.flatten(centre - stance.feet);
            visit(Neighbour { body: parent, rigid_body: body, offset, radius, is_walker });
        });
    }
}
