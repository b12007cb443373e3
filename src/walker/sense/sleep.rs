//! Whether a sleeping walker may sleep on. Nothing touches its ground, so rapier will not wake it if that changes.

use rapier3d::prelude::*;

use super::nearby::{Nearby, first_share, wait_for};
use super::stance::Stance;
use super::underfoot::Underfoot;
use crate::geometry::ray::cast_at_shape;
use crate::geometry::tree::KeptTriangle;
use crate::geometry::triangle::triangle_at;
use crate::math::count_down;
use crate::packed::packed;
use crate::walker::config::tolerances::LOOK_INTERVAL;
use crate::world::changes::Fingerprint;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sleep {
    /// How things were as it fell asleep, if nothing near was moving.
    record: Option<Record>,
    /// Seconds until it looks round again.
    look_in: Real,
}

packed!(struct Sleep { record, look_in } if |sleep| sleep.look_in <= LOOK_INTERVAL);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Record {
    site: Site,
    ground: Fingerprint,
    nearby: Nearby,
}

packed!(struct Record { site, ground, nearby });

/// Where on its ground it sleeps.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Site {
    /// Its body's place.
    translation: Vector,
    feet: Vector,
    /// From the feet to the knee.
    leg: Vector,
    /// The triangle underfoot, if the ground is a mesh.
    triangle: KeptTriangle,
}

packed!(struct Site { translation, feet, leg, triangle });

impl Sleep {
    /// Notes how things are for a walker that is asleep on `ground`, with its feet held to `point`.
    /// Returns whether all is still, so that it can skip ticks.
    pub fn record(&mut self, stance: &Stance, ground: Underfoot<'_>, point: Vector) -> bool {
        self.record = Nearby::round_sleeper(stance, ground).map(|nearby| {
            let triangle = triangle_at(ground.collider, point, stance.up, stance.foot_radius());
            let triangle = triangle
                .and_then(|index| KeptTriangle::of(ground.collider.shape().as_trimesh()?, index))
                .unwrap_or_default();
            let site = Site {
                translation: stance.body.translation(),
                feet: stance.feet,
                leg: stance.up * stance.knee,
                triangle,
            };
            Record { site, ground: site.fingerprint_of(ground), nearby }
        });
        self.look_in = wait_for(stance, LOOK_INTERVAL) * first_share(stance);
        self.record.is_some()
    }

    #[inline]
    pub fn forget(&mut self) {
        self.record = None;
    }

    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        self.record.as_ref().is_some_and(|record| !record.nearby.has_sensor)
    }

    /// Whether `body` and its `ground` are as they were.
    #[inline]
    pub fn is_undisturbed(&self, body: &RigidBody, ground: Underfoot<'_>) -> bool {
        self.record.as_ref().is_some_and(|Record { site, ground: recorded, .. }| {
            !ground.is_edited && site.translation == body.translation() && site.fingerprint_of(ground) == *recorded
        })
    }

    /// Runs the timer, and returns whether it is time to [look round](Self::finds_all_as_it_was).
    #[inline]
    pub fn pass_time(&mut self, dt: Real) -> bool {
        count_down(&mut self.look_in, dt);
        self.look_in <= 0.0
    }

    pub fn finds_all_as_it_was(&mut self, stance: &Stance, ground: Underfoot<'_>) -> bool {
        let Some((record, nearby)) = self.record.as_mut().zip(Nearby::round_sleeper(stance, ground)) else {
            return false;
        };
        self.look_in = wait_for(stance, LOOK_INTERVAL);
        std::mem::replace(&mut record.nearby, nearby).solids == nearby.solids
    }
}

impl Site {
    /// Of `ground`, with the part of it that is underfoot, which can be dug away within the same box.
    #[inline]
    fn fingerprint_of(&self, ground: Underfoot<'_>) -> Fingerprint {
        let collider = ground.collider;
        let shape = collider.shape().as_typed_shape();
        let outline = Fingerprint::of_shape(ground.handle, collider, shape, false);
        if let TypedShape::TriMesh(mesh) = shape
            && let Some(corners) = self.triangle.corners(mesh)
        {
            return outline.with_points(corners.map(Vector::from));
        }
        match shape {
            TypedShape::Cuboid(_) | TypedShape::HalfSpace(_) => outline,
            TypedShape::Compound(_) | TypedShape::Voxels(_) => {
                outline.with_pieces(collider, &Aabb::from_half_extents(self.feet, Vector::splat(self.leg.length())))
            }
            _ => {
                let (up, knee) = self.leg.normalize_and_length();
                let hit = cast_at_shape(
                    collider.shape(),
                    collider.position(),
                    Ray::new(self.feet + self.leg, -up),
                    2.0 * knee,
                );
                outline.with_points([hit.map_or(Vector::ZERO, |hit| hit.normal * hit.distance)])
            }
        }
    }
}
