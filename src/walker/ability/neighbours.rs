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
        let Some(tick) = self.tick_at(self.feet()).filter(|_| reach >= 0.0 && is_sane(Vector::X * reach)) else {
            return;
        };
        let own = tick.own_collider();
        let ground = self.walker().ground().map(|ground| ground.collider);
        tick.each_indexed_in(&tick.column(tick.feet, reach, 0.0, tick.height).aabb(), |handle, collider| {
            let Some((parent, body)) = collider.parent().zip(tick.view.parent_of(collider)) else { return };
            if !body.is_dynamic() || Some(handle) == ground || !tick.collides(own, collider) {
                return;
            }
            let is_walker = is_walker(collider, tick.view.bodies);
            let (centre, radius) = match collider.shape().as_capsule().filter(|_| is_walker) {
                Some(capsule) => (collider.position() * capsule.center(), capsule.radius),
                None => {
                    let bounds = collider.compute_aabb();
                    let top = (bounds.center() - tick.feet).dot(tick.up) + bounds.half_extents().dot(tick.up.abs());
                    if top <= tick.step {
                        return;
                    }
                    (bounds.center(), tick.flatten(bounds.half_extents()).length())
                }
            };
            let offset = tick.flatten(centre - tick.feet);
            visit(Neighbour { body: parent, rigid_body: body, offset, radius, is_walker });
        });
    }
}
