//! Knowing when there is nothing to look at.
//!
//! Now and then a walker checks a wider area than it needs. If that holds one fixed, smooth collider and nothing else
//! but other walkers, then for a moment a single ray at that collider finds all that a full search would.

use rapier3d::prelude::*;

use super::footing::{Footing, Search};
use super::piece::{Hit, Piece, each_piece};
use super::surroundings::ray_bounds;
use crate::walker::body::is_walker;
use crate::walker::{Ground, Tick};

/// How long a look round is trusted, in seconds.
const AWAKE_INTERVAL: Real = 0.1;
const ASLEEP_INTERVAL: Real = 0.25;
/// How far beyond the walker's own travel it looks, in units: enough for what comes at 5 m/s.
const AWAKE_MARGIN: Real = 0.5;
const ASLEEP_MARGIN: Real = 1.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Outlook {
    /// Every tick needs a full search.
    #[default]
    Busy,
    /// The same, and rapier's index may lack the ground.
    Unindexed,
    /// One ray serves, while the world has this many colliders.
    Open { colliders: u32 },
    /// Nothing is needed, while the poses of the walker and its ground keep this fingerprint.
    Asleep { fingerprint: u32 },
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lookout {
    outlook: Outlook,
    /// Seconds until the next look round.
    time_left: Real,
    /// Where the last one was taken, and how far from there it holds.
    centre: Vector,
    range: Real,
}

impl Lookout {
    pub fn expire(&mut self) {
        if self.outlook != Outlook::Unindexed {
            *self = Self::default();
        }
    }

    /// Makes a sleeping walker look again.
    pub fn stir(&mut self) {
        if matches!(self.outlook, Outlook::Asleep { .. }) {
            self.expire();
        }
    }

    pub fn distrust_index(&mut self) {
        *self = Self { outlook: Outlook::Unindexed, ..Self::default() };
    }

    pub fn take_distrust(&mut self) -> bool {
        let distrusts = self.outlook == Outlook::Unindexed;
        if distrusts {
            self.outlook = Outlook::Busy;
        }
        distrusts
    }

    pub fn is_sane(&self) -> bool {
        self.time_left <= ASLEEP_INTERVAL
            && self.time_left.is_finite()
            && self.centre.is_finite()
            && self.range.is_finite()
    }

    /// The footing that `search` asks for, if the ground is open enough for one ray to find it.
    #[inline]
    pub fn open_ground(&mut self, tick: &Tick, ground: &Ground, search: &Search, height: Real) -> Option<Footing> {
        let collider = tick.view.colliders.get(ground.collider)?;
        let next = tick.feet + search.velocity * tick.dt;
        self.time_left -= tick.dt;
        let is_open = match self.outlook {
            Outlook::Unindexed => false,
            Outlook::Busy if self.time_left > 0.0 => false,
            Outlook::Open { colliders }
                if self.time_left > 0.0
                    && colliders == tick.view.colliders.len() as u32
                    && next.distance_squared(self.centre) <= self.range * self.range =>
            {
                true
            }
            _ => self.look_round(tick, ground, search, height),
        };
        if !(is_open && tick.senses(&tick.view.colliders[tick.collider], ground.collider, collider)) {
            return None;
        }
        let (origin, length) = search.ray(tick);
        let mut nearest: Option<Hit> = None;
        let bounds = ray_bounds(tick, origin, -tick.up, length);
        each_piece(collider.shape(), &tick.pose_of(collider), &bounds, &mut |piece| {
            nearest = piece.cast(origin, -tick.up, nearest.map_or(length, |hit| hit.distance)).or(nearest);
        });
        let footing = search.footing_at(tick, origin, nearest?, ground.collider, collider);
        let change = footing.height - search.level;
        let is_smooth = change.abs() <= search.stride * tick.slope_tan + tick.tolerance();
        (is_smooth && tick.is_walkable(footing.normal) && search.holds_on_to(tick, &footing)).then_some(footing)
    }

    fn look_round(&mut self, tick: &Tick, ground: &Ground, search: &Search, height: Real) -> bool {
        let slope = (1.0 + search.gradient.length_squared()).sqrt();
        let range = (search.stride * (AWAKE_INTERVAL * tick.inv_dt + 1.0) * slope).max(0.1 * tick.unit);
        let width = range + tick.radius.max(tick.knee / 2.0) + tick.tolerance();
        let region = |width: Real| tick.column(Vector::ZERO, width, -range - tick.tolerance(), height + range);

        let (own, wide) =
            (&tick.view.colliders[tick.collider], region(width + AWAKE_MARGIN * tick.unit).translated(tick.feet));
        let is_open = tick.indexed_in(&wide).all(|(handle, collider)| {
            if handle == ground.collider {
                return tick.mover_of(collider).is_none() && is_smooth(tick, collider, &region(width), search.level);
            }
            is_walker(collider, tick.view.bodies) || !tick.senses(own, handle, collider)
        });
        let outlook =
            if is_open { Outlook::Open { colliders: tick.view.colliders.len() as u32 } } else { Outlook::Busy };
        *self = Self { outlook, time_left: self.next_interval(tick, AWAKE_INTERVAL), centre: tick.feet, range };
        is_open
    }

    /// The first interval differs from walker to walker, so that a crowd does not all look round in the same tick.
    fn next_interval(&self, tick: &Tick, interval: Real) -> Real {
        let stagger = (tick.handle.into_raw_parts().0 / 16 % 8 + 1) as Real / 8.0;
        if self.range == 0.0 { interval * stagger } else { interval }
    }

    /// Whether a sleeping walker can skip this tick.
    #[inline]
    pub fn dozes(&mut self, dt: Real, ground: &Pose, position: Vector) -> bool {
        self.time_left -= dt;
        self.time_left > 0.0 && self.outlook == Outlook::Asleep { fingerprint: fingerprint(ground, position) }
    }

    /// Lets a sleeping walker skip the next ticks, unless something that could slide underfoot is moving nearby.
    pub fn doze_off(&mut self, tick: &Tick, ground: &Pose) {
        let margin = ASLEEP_MARGIN * tick.unit;
        let region = tick.column(tick.feet, tick.radius + margin, -margin, tick.knee + margin);
        let is_quiet = tick.indexed_in(&region).all(|(_, collider)| {
            tick.mover_of(collider).is_none_or(RigidBody::is_sleeping)
                || is_walker(collider, tick.view.bodies)
                || collider.is_sensor()
        });
        if is_quiet {
            let outlook = Outlook::Asleep { fingerprint: fingerprint(ground, tick.body.translation()) };
            *self = Self { outlook, time_left: ASLEEP_INTERVAL, ..*self };
        }
    }
}

/// Whether the part of `collider` in `region` is one walkable sheet, with no step in it.
fn is_smooth(tick: &Tick, collider: &Collider, region: &Aabb, level: Real) -> bool {
    let shape = collider.shape();
    if shape.is_convex() {
        return true;
    }
    if tick.capsule_meets_slopes() {
        return false;
    }
    let (mut smooth, reach) = (true, 0.25 * tick.step + tick.tolerance());
    let is_sheet = shape.shape_type() == ShapeType::HeightField;
    each_piece(shape, &tick.pose_of(collider), region, &mut |piece| {
        let (Piece::Triangle(triangle), Some(normal)) = (piece, piece.triangle_normal(tick.up)) else {
            smooth = false;
            return;
        };
        // A tread with no riser is walkable too, but its plane misses the feet.
        let under_feet = triangle.a.dot(normal) / normal.dot(tick.up);
        smooth &= tick.is_walkable(normal) && (is_sheet || (under_feet - level).abs() <= reach);
    });
    smooth
}

#[inline]
fn fingerprint(ground: &Pose, position: Vector) -> u32 {
    let numbers =
        ground.translation.to_array().into_iter().chain(ground.rotation.to_array()).chain(position.to_array());
    numbers.zip(0..).fold(0, |hash: u32, (number, place)| hash.wrapping_add(number.to_bits().rotate_left(3 * place)))
}
