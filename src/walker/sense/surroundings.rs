//! The colliders near a walker that it may sense.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::piece::{Piece, each_piece, is_one_sided};
use super::ray::{Hit, ray_bounds};
use crate::walker::body::is_walker;
use crate::walker::tick::{LEAST_LEAN, Tick};

/// Rapier indexes a new collider only when it steps. Up to this many colliders, we can afford to look at them all.
const MOST_TO_SCAN: usize = 512;
/// With more colliders near than this, each question finds them again.
const MOST_TO_KEEP: usize = 16;
/// A body whose longest side is under this share of the walker's radius is too small to stand on.
const DEBRIS_SIZE: Real = 0.9;
/// A body that tumbles faster than this, in rad/s, is rolling. If it lifted an idle walker, the weight would drive it on.
const ROLLING_SPIN: Real = 0.5;
/// How far past a step's height a steep face is looked for, in radii. With less, one that bends back would be missed.
const TALL_FACE_REACH: Real = 0.3;

/// A collider that the walker senses.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<&'a RigidBody>,
    pub is_walker: bool,
    /// Whether it would roll or skid away from a foot.
    pub is_loose: bool,
    /// Whether the walker can move it.
    pub is_dynamic: bool,
    /// How far outside its shape things rest on it.
    pub skin: Real,
    /// Whether rapier lets things through from behind it.
    is_one_sided: bool,
}

impl Source<'_> {
    pub fn is_ground(&self) -> bool {
        !(self.is_walker || self.is_loose)
    }
}

/// What to gather besides the usual.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Those that it [overlooks](Tick::overlooks) are gathered in any case.
    pub walkers: bool,
    /// Colliders that were inserted since the last step, if the world is small enough.
    pub unindexed: bool,
    /// The ground that it stands still on. Anything else that is rolling then counts as loose.
    pub resting_on: Option<ColliderHandle>,
}

pub struct Surroundings<'a> {
    pub(in crate::walker) tick: &'a Tick<'a>,
    /// The contact skin of the walker's own collider.
    pub(super) own_skin: Real,
    scope: Scope,
    sources: ArrayVec<Source<'a>, MOST_TO_KEEP>,
    overflowed: bool,
}

impl<'a> Surroundings<'a> {
    /// `region` is relative to the feet.
    #[inline]
    pub(in crate::walker) fn gather(tick: &'a Tick<'a>, region: &Aabb, mut scope: Scope) -> Self {
        scope.unindexed &= tick.view.colliders.len() <= MOST_TO_SCAN;
        let mut near = Self {
            tick,
            own_skin: tick.own_collider().contact_skin(),
            scope,
            sources: ArrayVec::new(),
            overflowed: false,
        };
        find_sources(tick, region, scope, &mut |source| near.overflowed |= near.sources.try_push(*source).is_err());
        near
    }

    /// Whether even the newest colliders are among them.
    pub fn is_complete(&self) -> bool {
        self.scope.unindexed
    }

    /// Calls `visit` with each piece that may overlap `region`.
    pub fn each_piece(&self, region: &Aabb, mut visit: impl FnMut(&Piece<'_>, &Source<'a>)) {
        let mut visit_source = |source: &Source<'a>| {
            let pose = self.tick.pose_of(source.collider);
            let knee = self.tick.up * self.tick.knee;
            let skin = source.skin + self.own_skin;
            let region = if skin > 0.0 { &region.loosened(skin) } else { region };
            each_piece(source.collider.shape(), &pose, region, &mut |piece| {
                if !source.is_one_sided || piece.faces(knee) {
                    visit(piece, source);
                }
            });
        };
        if self.overflowed {
            find_sources(self.tick, region, self.scope, &mut visit_source);
        } else {
            self.sources.iter().for_each(visit_source);
        }
    }

    /// Calls `visit` wherever a ray meets something that could be ground.
    pub fn each_hit(&self, origin: Vector, direction: Vector, length: Real, mut visit: impl FnMut(Hit, &Source<'a>)) {
        self.each_piece(&ray_bounds(&Ray::new(origin, direction), length), |piece, source| {
            if let Some(hit) = piece.cast(origin, direction, length + source.skin).filter(|_| source.is_ground()) {
                visit(hit, source);
            }
        });
    }

    /// Whether a ray begins in, or meets, something that could be ground.
    pub fn blocks(&self, origin: Vector, direction: Vector, length: Real) -> bool {
        let mut is_blocked = false;
        self.each_hit(origin, direction, length, |_, _| is_blocked = true);
        is_blocked
    }

    /// Whether the steep face through `point` goes on to more than a step above `ground_height`.
    pub fn is_tall(&self, point: Vector, normal: Vector, ground_height: Real) -> bool {
        let tick = self.tick;
        let uphill = tick.gradient(normal);
        let below_step = ground_height + tick.step + tick.skin() - point.dot(tick.up);
        let reach = below_step / uphill.length().max(LEAST_LEAN) + TALL_FACE_REACH * tick.radius;
        below_step <= 0.0 || self.blocks(point + tick.up * below_step, uphill.normalize_or_zero(), reach)
    }
}

fn find_sources<'a>(tick: &Tick<'a>, region: &Aabb, scope: Scope, visit: &mut dyn FnMut(&Source<'a>)) {
    let own = tick.own_collider();
    let region = region.translated(tick.feet).loosened(own.contact_skin());
    let mut consider = |handle: ColliderHandle, collider: &'a Collider| {
        let is_walker = is_walker(collider, tick.view.bodies);
        if (scope.walkers || !is_walker || tick.overlooks(collider)) && tick.senses(own, handle, collider) {
            let mover = tick.mover(collider.parent());
            let is_dynamic = mover.is_some_and(|body| tick.can_move(body));
            let may_roll_by = scope.resting_on.is_some_and(|ground| ground != handle);
            let gives_way = |body| is_small_or_round(tick, body, collider) || (may_roll_by && is_rolling(tick, body));
            let is_held = || collider.parent().is_some_and(|body| tick.view.is_jointed(body));
            let is_loose = is_dynamic && !is_walker && mover.is_some_and(gives_way) && !is_held();
            visit(&Source {
                handle,
                collider,
                mover,
                is_walker,
                is_loose,
                is_dynamic,
                skin: collider.contact_skin(),
                is_one_sided: is_one_sided(collider.shape()),
            });
        }
    };
    if scope.unindexed {
        tick.view
            .colliders
            .iter()
            .filter(|(_, collider)| collider.compute_collision_aabb(0.0).intersects(&region))
            .for_each(|(handle, collider)| consider(handle, collider));
    } else {
        tick.each_indexed_in(&region, consider);
    }
}

/// Whether a body is light, and round or smaller than a foot.
fn is_small_or_round(tick: &Tick, body: &RigidBody, collider: &Collider) -> bool {
    let is_round = || matches!(collider.shape().shape_type(), ShapeType::Ball | ShapeType::Capsule);
    let is_small = || collider.shape().compute_local_aabb().extents().max_element() < DEBRIS_SIZE * tick.radius;
    body.mass() < tick.body.mass() && body.colliders().len() == 1 && (is_round() || is_small())
}

fn is_rolling(tick: &Tick, body: &RigidBody) -> bool {
    tick.flatten(body.angvel()).length_squared() > ROLLING_SPIN * ROLLING_SPIN
}
