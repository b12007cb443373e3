//! What an ability may ask about the world round its walker.

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

use super::senses::Senses;
use crate::check::{as_direction, is_sane};
use crate::geometry::ray::{any_triangle_along, cast_at_shape, in_frame_of};
use crate::geometry::tree::KeptTriangle;
use crate::walker::sense::Stance;
use crate::walker::sense::{Scope, Surroundings, each_volume_in, find_lip, has_room};
use crate::world::integrator::coming_move;
use crate::world::walker_marks::is_walker;
use crate::{Error, Surface};

/// How far from the body volumes are looked for, in units. It is less than the cache looks round.
const VOLUME_REACH: Real = 0.8;
/// The sine of the most that a wall may lean, either way.
const MOST_WALL_LEAN: Real = 0.35;

/// A point on a collider that [`Senses`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensedPoint {
    /// The collider.
    pub collider: ColliderHandle,
    /// Its body, if it has one.
    pub body: Option<RigidBodyHandle>,
    /// The point, in the world.
    pub point: Vector,
    /// The unit normal there, on the side that it was seen from.
    pub normal: Vector,
}

/// A sensor that [`Senses::each_volume`] found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SensedVolume<'a> {
    /// Its handle.
    pub collider: ColliderHandle,
    /// The sensor itself, for its shape, its pose and its body.
    pub sensor: &'a Collider,
    /// What the game says that it is.
    pub surface: Surface,
}

/// Questions about the world. They see what the walker would, and find nothing if an argument is not finite.
impl<'a> Senses<'a> {
    /// The first thing that would stop the walker, within `length` metres of `origin` along `direction`.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vector>,
        direction: impl Into<Vector>,
        length: Real,
    ) -> Option<SensedPoint> {
        let stance = self.stance_at(origin.into()).filter(|_| is_length(length))?;
        let ray = Ray::new(stance.feet, as_direction(direction.into())?);
        let is_solid = |handle: ColliderHandle, collider: &Collider| stance.senses(handle, collider);
        let queries = self.view().queries(QueryFilter::new());
        let (collider, hit) =
            queries.with_filter(QueryFilter::new().predicate(&is_solid)).cast_ray_and_get_normal(&ray, length, true)?;
        Some(sensed(&stance, collider, ray.dir * hit.time_of_impact, hit.normal.normalize_or(-ray.dir)))
    }

    /// Likewise for a `shape` that starts at `pose`. It also gives how far the shape gets, in metres.
    pub fn cast_shape(
        &self,
        shape: &dyn Shape,
        pose: Pose,
        direction: impl Into<Vector>,
        length: Real,
    ) -> Option<(SensedPoint, Real)> {
        let stance = self.stance_at(pose.translation).filter(|_| is_length(length) && pose.rotation.is_finite())?;
        let is_solid = |handle: ColliderHandle, collider: &Collider| stance.senses(handle, collider);
        let queries = self.view().queries(QueryFilter::new());
        let options =
            ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(length) };
        let (collider, hit) = (queries.with_filter(QueryFilter::new().predicate(&is_solid))).cast_shape(
            &pose,
            as_direction(direction.into())?,
            shape,
            options,
        )?;
        Some((sensed(&stance, collider, hit.witness1 - stance.feet, hit.normal1), hit.time_of_impact))
    }

    /// Whether the fixed collider that it stands on is within `reach` over or under `place`, and no more than `depth` under its feet.
    /// That is far quicker to find than what a ray would meet first. Of a mesh, it tries the `likely` triangle first.
    pub(crate) fn has_own_ground_at(&self, place: Vector, reach: Real, depth: Real, likely: &mut KeptTriangle) -> bool {
        let mut hit = || {
            let (stance, handle) = (self.stance_at(place)?, self.walker().ground()?.collider);
            let is_fixed = |ground: &Collider| stance.mover(ground.parent()).is_none();
            let ground = stance.view.colliders.get(handle).filter(|it| is_fixed(it) && stance.senses(handle, it))?;
            let length = reach + reach.min(depth + (place - self.feet()).dot(stance.up));
            let (ray, pose) = (Ray::new(stance.up * reach, -stance.up), stance.pose_of(ground));
            let TypedShape::TriMesh(mesh) = ground.shape().as_typed_shape() else {
                return cast_at_shape(ground.shape(), &pose, ray, length);
            };
            in_frame_of(&pose, ray, |ray| {
                any_triangle_along(mesh, ray, length, *likely).inspect(|it| *likely = it.0).map(|it| it.1)
            })
        };
        hit().is_some()
    }

    /// Gives `ask` the queries that see what would stop the walker, except other walkers.
    pub(crate) fn ask_scenery<T>(&self, ask: impl FnOnce(&QueryPipeline<'_>) -> Option<T>) -> Option<T> {
        self.ask_about(|collider| !is_walker(collider, self.view().bodies), ask)
    }

    /// Gives `ask` the queries that see what would stop the walker, if that also `counts`.
    pub(crate) fn ask_about<T>(
        &self,
        counts: impl Fn(&Collider) -> bool,
        ask: impl FnOnce(&QueryPipeline<'_>) -> Option<T>,
    ) -> Option<T> {
        let stance = self.stance_at(self.feet())?;
        let is_seen = |handle: ColliderHandle, collider: &Collider| stance.senses(handle, collider) && counts(collider);
        ask(&self.view().queries(QueryFilter::new()).with_filter(QueryFilter::new().predicate(&is_seen)))
    }

    /// Calls `visit` with the nearest point of each solid piece that is within `reach` metres of `point`, and does not hold it.
    ///
    /// The normals point at `point`. Walkers and loose things do not count.
    pub fn each_solid_near(&self, point: impl Into<Vector>, reach: Real, mut visit: impl FnMut(SensedPoint)) {
        let Some(stance) = &self.stance_at(point.into()).filter(|_| is_length(reach)) else { return };
        // A stance tells the sides of a one-sided mesh by its knee.
        let stance = &Stance { feet: stance.feet - stance.up * stance.knee, ..*stance };
        let centre = stance.up * stance.knee;
        let region = stance.column(centre, reach, -reach, reach);
        Surroundings::within(stance, &region).each_piece(&region, |piece, source| {
            let Some(nearest) = piece.nearest(centre).filter(|_| source.is_ground()) else { return };
            let (normal, distance) = (centre - nearest).normalize_and_length();
            if distance > 0.0 && distance - source.skin <= reach {
                visit(sensed(stance, source.handle, nearest + normal * source.skin, normal));
            }
        });
    }

    /// The nearest wall within `reach` metres of its capsule, whether or not it is pressing on that.
    ///
    /// Unless `side` is zero, only walls within 60° of that way count. Walkers and loose things are not walls.
    pub fn nearest_wall(&self, side: impl Into<Vector>, reach: Real) -> Option<SensedPoint> {
        let side = side.into();
        let stance = &self.stance_at(self.feet()).filter(|_| is_length(reach) && is_sane(side))?;
        let side = stance.flatten(side);
        let middle = stance.up * stance.knee.midpoint(stance.neck());
        let region = stance.column(Vector::ZERO, stance.radius + reach, stance.step, stance.height);
        let mut nearest = (stance.radius + reach, None);
        Surroundings::within(stance, &region).each_piece(&region, |piece, source| {
            let Some(point) = piece.nearest(middle).filter(|_| source.is_ground()) else { return };
            let (normal, distance) = stance.towards_axis(point).normalize_and_length();
            let is_wall = normal.dot(stance.up).abs() < MOST_WALL_LEAN && -normal.dot(side) >= 0.5 * side.length();
            if is_wall && distance > 0.0 && distance <= nearest.0 {
                nearest = (distance, Some(sensed(stance, source.handle, point, normal)));
            }
        });
        nearest.1
    }

    /// The walkable ground that feet at `feet` would have: from a step above them to `depth` metres below.
    pub fn ground_under(&self, feet: impl Into<Vector>, depth: Real) -> Option<SensedPoint> {
        let stance = &Stance { is_imagined: true, ..self.stance_at(feet.into()).filter(|_| is_length(depth))? };
        let region = stance.column(Vector::ZERO, stance.tolerance(), -depth, stance.knee);
        let mut near = Surroundings::new(stance, Scope::default());
        near.gather(&region);
        let footing = near.first_about(stance.up * stance.knee, stance.knee + depth)?;
        (stance.is_walkable(footing.normal) && footing.height <= stance.step + stance.tolerance())
            .then(|| sensed(stance, footing.collider, stance.up * footing.height, footing.normal))
    }

    /// What it has picked up with [`Movement::carry`](crate::Movement::carry).
    #[inline]
    pub fn carried(&self) -> Option<RigidBodyHandle> {
        self.view().grip_of(self.walker().build.body()).map(|(_, load)| load)
    }

    /// Whether `body` is its load or could be: a dynamic body that is free to turn, and on no other joint.
    pub fn can_carry(&self, body: RigidBodyHandle) -> bool {
        self.carried() == Some(body) || (body != self.walker().build.body() && self.view().is_loose(body))
    }

    /// Whether the walker would fit with its feet at `feet`, standing or crouched. Other walkers do not count.
    pub fn has_room(&self, feet: impl Into<Vector>, is_crouched: bool) -> bool {
        let size = self.walker().config().size(is_crouched);
        self.stance_at(feet.into()).is_some_and(|stance| has_room(&stance.with_size(size)))
    }

    /// The nearest lip that hands could hold, from the height of `from` to `depth` metres lower.
    ///
    /// It lies within the length of the level vector `reach`, and within about 60° of it. Its normal is level, and
    /// points out of the wall. Bodies that are lighter than the walker have no ledges.
    pub fn ledge(&self, from: impl Into<Vector>, reach: impl Into<Vector>, depth: Real) -> Option<SensedPoint> {
        let stance = &self.stance_at(from.into()).filter(|_| is_length(depth))?;
        let reach = stance.flatten(reach.into());
        let lip = find_lip(stance, as_direction(reach)?, reach.length(), depth)?;
        Some(sensed(stance, lip.collider, lip.point, lip.normal))
    }

    /// Calls `visit` with each sensor that has a [`Surface`] and may be within arm's reach of the body.
    ///
    /// On open ground it costs nothing, as the walker knows that there is none.
    ///
    /// # Errors
    /// If a surface is out of range. The other sensors are still visited.
    #[inline]
    pub fn each_volume(&self, mut visit: impl FnMut(SensedVolume<'a>)) -> Result<(), Error> {
        if !self.view().has_surfaces() || self.walker().cache.is_clear_of_sensors() {
            return Ok(());
        }
        self.find_volumes(&mut visit)
    }

    #[inline(never)]
    fn find_volumes(&self, visit: &mut dyn FnMut(SensedVolume<'a>)) -> Result<(), Error> {
        let Some(stance) = self.stance_at(self.feet()) else { return Ok(()) };
        let reach = VOLUME_REACH * stance.unit;
        let region =
            stance.column(stance.feet, stance.radius + reach, -reach, stance.config.body.height + reach).aabb();
        each_volume_in(&stance, &region, |collider, sensor, surface| visit(SensedVolume { collider, sensor, surface }))
    }

    /// The velocity that `body` will have in this tick where the walker's feet are.
    /// It is zero if there is no such body.
    pub fn velocity_of(&self, body: Option<RigidBodyHandle>) -> Vector {
        let body = body.and_then(|body| self.view().bodies.get(body)).filter(|body| !body.is_fixed());
        body.map_or(Vector::ZERO, |body| coming_move(self.view(), body, self.feet()).0 / self.dt())
    }
}

fn is_length(length: Real) -> bool {
    length >= 0.0 && is_sane(Vector::X * length)
}

fn sensed(stance: &Stance, collider: ColliderHandle, offset: Vector, normal: Vector) -> SensedPoint {
    SensedPoint { collider, body: stance.body_of(collider), point: stance.feet + offset, normal }
}
