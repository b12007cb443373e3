//! Names for colliders that hold in any copy of a world, whatever its handles.

use rapier3d::prelude::*;

use crate::View;
use crate::packed::{Name, Names};

/// Places are told apart to this many length units, and up to 32,767 times that from the walker.
const GRAIN: Real = 0.1;
/// A collider is found again within this many length units of its named place.
const FURTHEST_MOVE: Real = 3.0;

/// Names a collider by its size, and by where its middle is from a walker's `feet`.
pub struct NamesNear<'a> {
    pub view: View<'a>,
    pub feet: Vector,
}

impl NamesNear<'_> {
    fn grain(&self) -> Real {
        GRAIN * self.view.parameters.length_unit
    }
}

impl Names for NamesNear<'_> {
    fn sets(&self) -> (&RigidBodySet, &ColliderSet) {
        (self.view.bodies, self.view.colliders)
    }

    fn name_of(&self, collider: &Collider) -> Name {
        let bounds = collider.shape().compute_local_aabb();
        // The low bits are left out, as another platform may round them otherwise.
        let size = (bounds.extents().dot(Vector::new(1.0, 1.3, 1.7)).to_bits() >> 13) as u16;
        let place = (collider.position() * bounds.center() - self.feet) / self.grain();
        Name {
            size: size << 1 | u16::from(collider.is_sensor()),
            place: place.round().to_array().map(|part| part as i16),
        }
    }

    fn find(&self, name: Name) -> Option<ColliderHandle> {
        let as_vector = |name: Name| Vector::from_array(name.place.map(Real::from));
        let reach = Vector::splat(FURTHEST_MOVE * self.view.parameters.length_unit);
        let mut nearest = (Real::MAX, None);
        self.view.each_collider_near(
            &Aabb::from_half_extents(self.feet + as_vector(name) * self.grain(), reach),
            |handle, it| {
                let other = self.name_of(it);
                let miss = as_vector(other).distance(as_vector(name));
                if other.size == name.size && miss < nearest.0 {
                    nearest = (miss, Some(handle));
                }
            },
        );
        nearest.1
    }
}
