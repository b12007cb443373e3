//! Knowing when there is nothing to look at.
//!
//! Now and then a walker checks a wider area than it needs. If that holds one fixed, smooth collider and nothing else
//! but other walkers, then for a moment a single ray at that collider finds all that a full search would.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::surface::Surface;
use crate::View;
use crate::check::is_sane;
use crate::walker::body::is_walker;
use crate::walker::{Ground, Tick};

/// How long a look round is trusted, in seconds, awake and asleep.
const INTERVAL: Real = 0.2;
const DOZE: Real = 0.5;
/// How far off it looks for things that move, in units: enough for what comes at 10 m/s, or 4 m/s while asleep.
const MOVER_MARGIN: Real = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Outlook {
    /// It has not looked round since it last landed or was changed.
    #[default]
    Unknown,
    /// The same, and rapier's index may lack the ground.
    Unindexed,
    /// Every tick needs a full search.
    Busy,
    /// One ray serves within `range` of `centre`, while the ground's pose and groups and the number of colliders keep this stamp.
    Open { centre: Vector, range: Real, stamp: u32, surface: Surface },
    /// Nothing is needed while these fingerprints hold: of its own pose and its ground's, and of what is nearby.
    Asleep { poses: u32, neighbours: u32 },
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lookout {
    outlook: Outlook,
    /// Seconds until the next look round.
    time_left: Real,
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
        self.outlook = Outlook::Unindexed;
    }

    /// Notes that this tick needs a full search, and returns whether that should go beyond rapier's index.
    pub fn begin_search(&mut self) -> bool {
        let distrusts = self.outlook == Outlook::Unindexed;
        match self.outlook {
            Outlook::Unindexed => *self = Self::default(),
            Outlook::Open { .. } => self.outlook = Outlook::Busy,
            _ => {}
        }
        distrusts
    }

    pub fn is_sane(&self) -> bool {
        let area = match self.outlook {
            Outlook::Open { centre, range, .. } => is_sane(centre) && range.is_finite(),
            _ => true,
        };
        area && (-1.0e3..=DOZE).contains(&self.time_left)
    }

    /// The ground's surface and the middle of the area, if the last look round found it open.
    #[inline(always)]
    pub fn surface(&mut self) -> Option<(&mut Surface, Vector)> {
        if let Outlook::Open { surface, centre, .. } = &mut self.outlook { Some((surface, *centre)) } else { None }
    }

    /// Whether the last look round found open ground, and still holds for a tick that ends at `next`.
    #[inline(always)]
    pub fn holds_at(&self, view: &View<'_>, ground: &Collider, next: Vec3A) -> bool {
        let Outlook::Open { centre, range, stamp, .. } = self.outlook else { return false };
        self.time_left > 0.0 && stamp == stamp_of(view, ground) && next.distance_squared(centre.into()) <= range * range
    }

    #[inline]
    pub fn pass_time(&mut self, dt: Real) {
        self.time_left = (self.time_left - dt).max(0.0);
    }

    /// Whether the ground is open for this tick at `velocity`. It looks round again if that is due.
    pub fn finds_open(&mut self, tick: &Tick, ground: &Ground, velocity: Vector, height: Real) -> bool {
        let Some(collider) = tick.view.colliders.get(ground.collider) else { return false };
        match self.outlook {
            Outlook::Unindexed => false,
            Outlook::Busy if self.time_left > 0.0 => false,
            _ if self.holds_at(tick.view, collider, (tick.feet + velocity * tick.dt).into()) => {
                // This tick may end on another triangle.
                self.surface().into_iter().for_each(|(surface, _)| surface.forget_plane());
                true
            }
            _ => self.look_round(tick, ground, collider, velocity, height),
        }
    }

    fn look_round(
        &mut self,
        tick: &Tick,
        ground: &Ground,
        underfoot: &Collider,
        velocity: Vector,
        height: Real,
    ) -> bool {
        // The area is centred half-way along the coming path.
        let ahead = velocity * (0.5 * INTERVAL.max(tick.dt));
        let range = 1.1 * ahead.length() + 0.1 * tick.unit;
        let width = range + tick.radius.max(tick.knee / 2.0) + tick.tolerance();
        let near = tick.column(ahead, width, -range - tick.tolerance(), height + range);
        let (world_near, own) = (near.translated(tick.feet), &tick.view.colliders[tick.collider]);

        // The game's filter is left out, as it may change its mind at any time.
        let is_harmless = |(handle, collider): (ColliderHandle, &Collider)| {
            handle == ground.collider
                || is_walker(collider, tick.view.bodies)
                || !tick.collides(own, collider)
                || tick.mover_of(collider).is_none() && !collider.compute_aabb().intersects(&world_near)
        };
        let is_alone = tick.mover_of(underfoot).is_none()
            && tick.collides(own, underfoot)
            && tick.indexed_in(&world_near.loosened(MOVER_MARGIN * tick.unit)).all(is_harmless);
        let surface = is_alone.then(|| Surface::of(tick, ground, underfoot, &near, (ahead, range))).flatten();
        let open = |surface| Outlook::Open {
            centre: tick.feet + ahead,
            range,
            stamp: stamp_of(tick.view, underfoot),
            surface,
        };
        self.renew(tick, surface.map_or(Outlook::Busy, open), INTERVAL);
        surface.is_some()
    }

    /// The first interval differs from walker to walker, so that a crowd does not all look round in the same tick.
    fn renew(&mut self, tick: &Tick, outlook: Outlook, interval: Real) {
        let is_first = std::mem::discriminant(&self.outlook) != std::mem::discriminant(&outlook);
        let stagger = (tick.handle.into_raw_parts().0 / 8 % 12 + 1) as Real / 12.0;
        *self = Self { outlook, time_left: if is_first { interval * stagger } else { interval } - 0.5 * tick.dt };
    }

    /// Whether a sleeping walker and its ground are where they were when it dozed off.
    #[inline]
    pub fn is_undisturbed(&self, ground: &Collider, position: Vector) -> bool {
        matches!(self.outlook, Outlook::Asleep { poses, .. } if poses == fingerprint(ground, position))
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.time_left <= 0.0
    }

    /// Lets a sleeping walker skip the next ticks, unless something that could slide underfoot is moving nearby.
    /// Returns whether it can, and all is as it was the last time.
    pub fn doze(&mut self, tick: &Tick, ground: &Collider) -> bool {
        let margin = MOVER_MARGIN * tick.unit;
        let (region, own) =
            (tick.column(tick.feet, tick.radius + margin, -margin, tick.knee), &tick.view.colliders[tick.collider]);
        let mut neighbours = 0_u32;
        for (handle, collider) in tick.indexed_in(&region) {
            if !is_walker(collider, tick.view.bodies) && tick.senses(own, handle, collider) {
                if tick.mover_of(collider).is_some_and(|body| !body.is_sleeping()) {
                    self.stir();
                    return false;
                }
                neighbours = neighbours.wrapping_add(fingerprint(collider, Vector::ONE) ^ handle.into_raw_parts().0);
            }
        }
        let (before, now) =
            (self.outlook, Outlook::Asleep { poses: fingerprint(ground, tick.body.translation()), neighbours });
        self.renew(tick, now, DOZE);
        before == now
    }
}

#[inline(always)]
fn stamp_of(view: &View<'_>, ground: &Collider) -> u32 {
    fingerprint(ground, Vector::ZERO) ^ view.colliders.len() as u32
}

#[inline(always)]
fn fingerprint(collider: &Collider, position: Vector) -> u32 {
    let (pose, groups) = (collider.position(), |groups: InteractionGroups| {
        groups.memberships.bits().wrapping_add(groups.filter.bits().rotate_left(7))
    });
    let solidity = groups(collider.collision_groups()).wrapping_add(groups(collider.solver_groups()).rotate_left(13))
        ^ u32::from(collider.is_sensor());
    let ([a, b, c], [d, e, f, g], [h, i, j]) =
        (pose.translation.to_array(), pose.rotation.to_array(), position.to_array());
    [a, b, c, d, e, f, g, h, i, j]
        .iter()
        .fold(solidity, |hash: u32, number| hash.rotate_left(3).wrapping_add(number.to_bits()))
}
