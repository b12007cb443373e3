//! The colliders near a walker that it may sense.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::query::GroundQuery;
use super::shortlist::Shortlist;
use super::stance::Stance;
use crate::geometry::column::{Column, Span};
use crate::geometry::piece::{Piece, each_piece, each_piece_among, is_one_sided};
use crate::geometry::ray::Hit;
use crate::walker::config::tolerances::LEAST_LEAN;
use crate::world::walker_marks::{is_firm_walker, is_walker};

/// With more colliders near than this, each question finds them again.
const MOST_TO_KEEP: usize = 16;
/// Likewise for their pieces.
const MOST_PIECES: usize = 64;
/// A body whose longest side is under this share of the walker's radius is too small to stand on.
const DEBRIS_SIZE: Real = 0.9;
/// A body that tumbles faster than this, in rad/s, is rolling.
/// If it lifted an idle walker, the weight would drive it on.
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

impl<'a> Source<'a> {
    pub fn is_ground(&self) -> bool {
        !(self.is_walker || self.is_loose)
    }

    /// Calls `visit` with each of its pieces that may be within `skin` of `region`, and that the walker is not behind.
    /// For a mesh, they may be known to be `among` a few triangles.
    #[inline]
    fn each_piece(
        &self,
        stance: &Stance,
        region: &Aabb,
        skin: Real,
        among: Option<(&TriMesh, &[u32])>,
        mut visit: impl FnMut(&Piece<'a>),
    ) {
        let knee = stance.up * stance.knee;
        let region = &region.loosened(skin);
        let pose = &stance.pose_of(self.collider);
        let visit = std::convert::identity(
            #[inline(always)]
            |piece: &Piece<'a>| {
                if !self.is_one_sided || piece.faces(knee) {
                    visit(piece);
                }
            },
        );
        match among {
            Some((mesh, triangles)) => each_piece_among(mesh, triangles, pose, region, visit),
            None => each_piece(self.collider.shape(), pose, region, visit),
        }
    }

    /// Its mesh, if it is one that keeps still.
    #[inline]
    fn fixed_mesh(&self) -> Option<&'a TriMesh> {
        let TypedShape::TriMesh(mesh) = self.collider.shape().as_typed_shape() else { return None };
        self.mover.is_none().then_some(mesh)
    }
}

/// What to gather besides the usual.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Firm ones, and those that it [overlooks](Stance::overlooks), are gathered in any case.
    pub walkers: bool,
    /// Whether nothing else is known to be in the way.
    pub only_walkers: bool,
    /// The ground that it is on, which is gathered even if rapier's index has it elsewhere.
    pub ground: Option<ColliderHandle>,
    /// Whether nothing else is known to be near, which spares a search for it.
    pub only_ground: bool,
    /// Whether it stands still. Anything but its ground that is rolling then counts as loose.
    pub is_resting: bool,
}

/// A piece that has been found already, and the place of its source in the list.
struct KeptPiece<'a> {
    span: Span,
    piece: Piece<'a>,
    source: usize,
}

/// It is large, so it is made empty and then filled where it stands.
pub struct Surroundings<'a> {
    pub stance: &'a Stance<'a>,
    /// The contact skin of the walker's own collider.
    pub own_skin: Real,
    scope: Scope,
    sources: ArrayVec<Source<'a>, MOST_TO_KEEP>,
    overflowed: bool,
    /// All the pieces that may overlap `kept_region`.
    pieces: ArrayVec<KeptPiece<'a>, MOST_PIECES>,
    kept_region: Span,
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub fn new(stance: &'a Stance<'a>, scope: Scope) -> Self {
        Self {
            stance,
            own_skin: stance.own.contact_skin(),
            scope,
            sources: ArrayVec::new(),
            overflowed: false,
            pieces: ArrayVec::new(),
            kept_region: Span::UNKNOWN,
        }
    }

    /// What is usually sensed in `region`, which is relative to the feet.
    #[inline]
    pub fn within(stance: &'a Stance<'a>, region: &Column) -> Self {
        let mut near = Self::new(stance, Scope::default());
        near.gather(region);
        near
    }

    #[inline]
    pub fn gather(&mut self, region: &Column) {
        let Self { stance, scope, sources, overflowed, .. } = self;
        find_sources(stance, region, *scope, &mut |source| *overflowed |= sources.try_push(*source).is_err());
    }

    /// Finds what a tick's `query` can touch, and a body that keeps within `swept`.
    #[inline]
    pub fn gather_for_tick(&mut self, query: &GroundQuery, swept: &Column, shortlist: &mut Shortlist) {
        let stance = self.stance;
        let body = swept.span();
        self.gather(&body.column_with(&query.region(stance).span(), stance.up));
        self.keep_pieces(&body.column_with(&query.usual_region(stance).span(), stance.up), shortlist);
    }

    /// Finds their pieces in `region` once, so that the questions about it that follow need not each search the trees.
    /// `region` is round the walker's axis.
    fn keep_pieces(&mut self, region: &Column, shortlist: &mut Shortlist) {
        let stance = self.stance;
        let kept_region = region.span();
        let bounds = region.aabb();
        let axes = stance.upright_axes();
        let mut has_all = !self.overflowed;
        // There is one shortlist, so only the first mesh is spared a search of its tree.
        let mut shortlist = Some(shortlist);
        for (index, source) in self.sources.iter().enumerate() {
            let margin = source.skin + self.own_skin + stance.rounding();
            let among = source.fixed_mesh().and_then(|mesh| {
                let span = Span { distance: kept_region.distance + margin, ..kept_region.grown(margin) };
                Some((mesh, shortlist.take()?.triangles(stance, source.handle, source.collider, mesh, &span)?))
            });
            source.each_piece(
                stance,
                &bounds,
                margin,
                among,
                #[inline(always)]
                |piece| {
                    let span = match piece {
                        Piece::Triangle(facet) => facet.span(axes.as_ref()).grown(margin),
                        _ => Span::UNKNOWN,
                    };
                    if kept_region.meets(&span) {
                        has_all &= self.pieces.try_push(KeptPiece { span, piece: *piece, source: index }).is_ok();
                    }
                },
            );
        }
        if has_all {
            self.kept_region = kept_region;
        }
    }

    /// Calls `visit` with each piece that may overlap `region`.
    #[inline]
    pub fn each_piece(&self, region: &Column, mut visit: impl FnMut(&Piece<'a>, &Source<'a>)) {
        let span = region.span();
        if !self.kept_region.holds(&span) {
            return self.search_for_pieces(region, &mut visit);
        }
        for kept in self.pieces.iter().filter(|kept| span.meets(&kept.span)) {
            visit(&kept.piece, &self.sources[kept.source]);
        }
    }

    #[inline(never)]
    fn search_for_pieces(&self, region: &Column, visit: &mut dyn FnMut(&Piece<'a>, &Source<'a>)) {
        let mut visit_source = |source: &Source<'a>| {
            source.each_piece(self.stance, &region.aabb(), source.skin + self.own_skin, None, |piece| {
                visit(piece, source)
            });
        };
        if self.overflowed {
            find_sources(self.stance, region, self.scope, &mut visit_source);
        } else {
            self.sources.iter().for_each(visit_source);
        }
    }

    /// Calls `visit` wherever a ray meets something that could be ground.
    pub fn each_hit(&self, origin: Vector, direction: Vector, length: Real, mut visit: impl FnMut(Hit, &Source<'a>)) {
        let stance = self.stance;
        let half = direction * (0.5 * length);
        let rise = half.dot(stance.up).abs() + stance.rounding();
        let radius = stance.flatten(half).length() + stance.rounding();
        self.each_piece(&stance.column(origin + half, radius, -rise, rise), |piece, source| {
            if source.is_ground()
                && let Some(hit) = piece.cast(origin, direction, length + source.skin)
            {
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
        let stance = self.stance;
        let uphill = stance.gradient(normal);
        let below_step = ground_height + stance.step + stance.skin() - point.dot(stance.up);
        let reach = below_step / uphill.length().max(LEAST_LEAN) + TALL_FACE_REACH * stance.radius;
        below_step <= 0.0 || self.blocks(point + stance.up * below_step, uphill.normalize_or_zero(), reach)
    }
}

fn find_sources<'a>(stance: &Stance<'a>, region: &Column, scope: Scope, visit: &mut dyn FnMut(&Source<'a>)) {
    let mut consider = |handle: ColliderHandle, collider: &'a Collider| {
        let is_walker = is_walker(collider, stance.view.bodies);
        let is_wanted = if is_walker {
            scope.walkers
                || is_firm_walker(collider, stance.view.bodies, stance.view.colliders)
                || stance.overlooks(collider)
        } else {
            !scope.only_walkers
        };
        if is_wanted && stance.senses(handle, collider) {
            let mover = stance.mover(collider.parent());
            let is_dynamic = mover.is_some_and(|body| stance.can_move(body));
            let may_roll_by = scope.is_resting && scope.ground != Some(handle);
            let gives_way =
                |body| is_small_or_round(stance, body, collider) || (may_roll_by && is_rolling(stance, body));
            let is_held = || collider.parent().is_some_and(|body| stance.view.is_jointed(body));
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
    if let Some((handle, collider)) = scope.ground.and_then(|handle| Some((handle, stance.view.colliders.get(handle)?)))
    {
        consider(handle, collider);
    }
    if !scope.only_ground {
        let region = region.aabb().translated(stance.feet).loosened(stance.own.contact_skin());
        stance.each_collider_in(&region, |handle, collider| {
            if scope.ground != Some(handle) {
                consider(handle, collider);
            }
        });
    }
}

/// Whether a body is light, and round or smaller than a foot.
fn is_small_or_round(stance: &Stance, body: &RigidBody, collider: &Collider) -> bool {
    let is_round = || matches!(collider.shape().shape_type(), ShapeType::Ball | ShapeType::Capsule);
    let is_small = || collider.shape().compute_local_aabb().extents().max_element() < DEBRIS_SIZE * stance.radius;
    body.mass() < stance.body.mass() && body.colliders().len() == 1 && (is_round() || is_small())
}

fn is_rolling(stance: &Stance, body: &RigidBody) -> bool {
    stance.flatten(body.angvel()).length_squared() > ROLLING_SPIN * ROLLING_SPIN
}
