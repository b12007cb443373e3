//! Steering round other walkers and loose things, by reciprocal velocity obstacles.
//!
//! A navigator cannot ask the others what they mean to do. It goes by their velocities, and by their facings when
//! they are stuck. Every rule is the same for all of them, so meetings resolve with no random number.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use crate::check::is_sane;
use crate::math::{HalfPlane, change_to_miss, flatten, nearest_within, sin_cos};
use crate::{Controller, Senses};

const MOST_NEIGHBOURS: usize = 10;
/// How often it looks round, in seconds, and in how many turns a crowd does so.
const INTERVAL: Real = 0.045;
const TURNS: u32 = 3;
/// How far it looks, at most, in seconds of its top speed. In a crowd it looks this many times as far as it need.
const SIGHT: Real = 0.9;
const SIGHT_MARGIN: Real = 1.3;
/// How far ahead it keeps clear, and how soon it regains its clearance, in seconds.
const HORIZON: Real = 0.7;
const PARTING_TIME: Real = 0.07;
/// Whatever else it must give up in a crush, it closes no gap in less than this many seconds.
const CLOSING_TIME: Real = 0.18;
/// Its share of the avoiding. It is over half, as the other is slow to change course and has more to avoid.
const SHARE: Real = 0.65;
/// One that moves at less than this share of this walker's top speed is not going to share the avoiding.
const STANDING: Real = 0.02;
/// When it presses on, it does so only against those that move at less than this share.
const JAMMED: Real = 0.1;
/// It then keeps clear of them for only this many seconds.
const PRESSING_HORIZON: Real = 0.15;
/// It presses on or gives way at this share of its speed.
const JAM_PACE: Real = 0.6;
/// The furthest that it veers to its right when it is held up, in radians.
const MOST_VEER: Real = 1.65;
/// Things wider than this many of its radii are too unlike a disc. It slides round those as it would a wall.
const WIDEST_DISC: Real = 6.0;
/// Stalled for this many seconds it gives way, and for this many it presses on. It keeps to either for this many more.
const GIVE_WAY_AFTER: Real = 1.0;
const PRESS_AFTER: Real = 1.2;
const RESOLVE_TIME: Real = 1.0;
/// Someone within this many clear gaps ahead, whose facing is within this cosine of straight back, is an opponent.
const OPPONENT_GAPS: Real = 4.0;
const OPPOSED: Real = -0.3;
/// Of two opponents, the one that heads more nearly this way has right of way.
/// It is along no likely corridor or its normal.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.92, 0.39);

/// What a navigator would do with nobody about.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    /// Level, and relative to its ground.
    pub velocity: Vector,
    pub top_speed: Real,
    /// How far it has left to go. What is beyond that is not in its way.
    pub distance: Real,
    pub clearance: Real,
    pub stalled_for: Real,
    /// The body that it is going to, which it must not avoid.
    pub target_body: Option<RigidBodyHandle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Manner {
    #[default]
    Polite,
    /// It keeps no clearance, and lets the solver part them.
    Pressing,
    /// It turns to face as the other does, which tells those behind it to give way too.
    GivingWay { facing: Vector },
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Avoidance {
    /// The velocity that it last chose, if that was not the one that it preferred.
    detour: Option<Vector>,
    next_look_in: Real,
    /// How far it last needed to look, or zero before its first look.
    sight: Real,
    manner: Manner,
    manner_for: Real,
}

/// A neighbour, in the level plane.
#[derive(Clone, Copy)]
struct Disc {
    offset: Vec2,
    velocity: Vec2,
    /// The sum of its radius and the walker's, and how much further apart than that they are.
    radius: Real,
    gap: Real,
    /// Zero, unless it is a walker that is awake.
    facing: Vec2,
}

impl Disc {
    /// The velocities that leave time to stop short of it. Standing still is among them, so they can always be met.
    fn no_ramming(&self, clearance: Real) -> HalfPlane {
        let way = self.offset.normalize_or_zero();
        let fastest = (self.gap - 0.5 * clearance).max(0.0) / CLOSING_TIME + self.velocity.dot(way).max(0.0);
        HalfPlane { point: way * fastest, normal: -way }
    }
}

/// The level plane, with axes that all walkers agree on. Positive angles are to the left.
struct LevelPlane([Vector; 2]);

impl LevelPlane {
    fn new(up: Vector) -> Self {
        let x = up.any_orthonormal_vector();
        Self([x, up.cross(x)])
    }

    fn project(&self, vector: Vector) -> Vec2 {
        Vec2::new(vector.dot(self.0[0]), vector.dot(self.0[1]))
    }

    fn to_world(&self, vector: Vec2) -> Vector {
        self.0[0] * vector.x + self.0[1] * vector.y
    }
}

impl Avoidance {
    /// The velocity to go at instead of the preferred one, if there is need.
    pub fn detour(&mut self, senses: &Senses<'_>, preference: &Preference) -> Option<Vector> {
        self.manner_for -= senses.dt();
        self.next_look_in -= senses.dt();
        if self.next_look_in <= 0.5 * senses.dt() {
            let (index, _) = senses.walker().body().into_raw_parts();
            let share = if self.sight == 0.0 { (index % TURNS + 1) as Real / TURNS as Real } else { 1.0 };
            self.next_look_in = INTERVAL * share;
            self.detour = self.choose(senses, preference);
        }
        self.detour
    }

    fn choose(&mut self, senses: &Senses<'_>, preference: &Preference) -> Option<Vector> {
        let level = LevelPlane::new(senses.up());
        let discs = self.look_round(senses, &level, preference);
        let preferred = level.project(preference.velocity);
        let wanted = self.choose_manner(&level, &discs, preference);

        let own = level.project(senses.relative_velocity());
        let horizon = (preference.distance / preferred.length().max(Real::MIN_POSITIVE)).clamp(PARTING_TIME, HORIZON);
        let mut planes = ArrayVec::<HalfPlane, { 3 * MOST_NEIGHBOURS }>::new();
        if !discs.is_empty() {
            planes.extend(walls(senses, &level).take(MOST_NEIGHBOURS));
        }
        let is_pressed =
            |disc: &Disc| self.manner == Manner::Pressing && disc.velocity.length() < JAMMED * preference.top_speed;
        let is_close = |disc: &&Disc| disc.gap < CLOSING_TIME * preference.top_speed && !is_pressed(disc);
        planes.extend(discs.iter().filter(is_close).map(|disc| disc.no_ramming(preference.clearance)));
        planes.extend(discs.iter().map(|disc| {
            // Looking less far ahead, it goes up to a gap between them and not along their row.
            let (clearance, horizon) = if is_pressed(disc) {
                (-preference.clearance, PRESSING_HORIZON)
            } else {
                (preference.clearance, horizon)
            };
            let change =
                change_to_miss(disc.offset, own - disc.velocity, disc.radius + clearance, horizon, PARTING_TIME);
            let share = if disc.velocity.length() < STANDING * preference.top_speed { 1.0 } else { SHARE };
            HalfPlane { point: own + change.point * share, ..change }
        }));
        if (wanted == preferred || discs.is_empty()) && planes.iter().all(|plane| plane.holds(preferred)) {
            return None;
        }

        // Veering right, the more so the more that it is held up, turns a jam into a roundabout.
        let straight = nearest_within(wanted, preference.top_speed, &planes);
        let held_up = (1.0 - straight.dot(wanted) / wanted.length_squared().max(Real::MIN_POSITIVE)).clamp(0.0, 1.0);
        let (sin, cos) = sin_cos(-MOST_VEER * held_up);
        let veered = nearest_within(Vec2::new(cos, sin).rotate(wanted), preference.top_speed, &planes);
        Some(level.to_world(if self.manner == Manner::Polite { veered } else { straight }))
    }

    /// Its nearest neighbours, nearest first.
    fn look_round(
        &mut self,
        senses: &Senses<'_>,
        level: &LevelPlane,
        preference: &Preference,
    ) -> ArrayVec<Disc, MOST_NEIGHBOURS> {
        let body = senses.walker().config().body;
        let furthest = SIGHT * preference.top_speed + 2.0 * body.radius + preference.clearance;
        let sight = if self.sight > 0.0 { self.sight.min(furthest) } else { furthest };
        let carried = senses.walker().ground_velocity();
        let mut discs = ArrayVec::<Disc, MOST_NEIGHBOURS>::new();
        senses.each_neighbour(sight, |other| {
            let radius = body.radius + other.radius;
            let gap = other.offset.length() - radius;
            let place = discs.partition_point(|known| known.gap <= gap);
            let is_disc = other.is_walker || other.radius < WIDEST_DISC * body.radius;
            if place == MOST_NEIGHBOURS || gap > sight || !is_disc || Some(other.body) == preference.target_body {
                return;
            }
            let is_awake = other.is_walker && !other.rigid_body.is_sleeping();
            let facing =
                if is_awake { level.project(*other.rigid_body.rotation() * body.local_forward) } else { Vec2::ZERO };
            let velocity = level.project(other.rigid_body.linvel() - carried);
            discs.truncate(MOST_NEIGHBOURS - 1);
            discs.insert(place, Disc { offset: level.project(other.offset), velocity, radius, gap, facing });
        });
        let needed = discs.last().filter(|_| discs.is_full()).map_or(sight, |last| last.offset.length());
        self.sight = (SIGHT_MARGIN * needed).max(2.0 * body.radius);
        discs
    }

    /// Decides how to deal with a jam, and returns the velocity to aim for.
    fn choose_manner(&mut self, level: &LevelPlane, discs: &[Disc], preference: &Preference) -> Vec2 {
        let preferred = level.project(preference.velocity);
        let way = preferred.normalize_or_zero();
        let is_opponent = |disc: &&Disc| {
            disc.gap < OPPONENT_GAPS * preference.clearance
                && disc.offset.dot(disc.facing) < 0.0
                && disc.facing.dot(way) < OPPOSED
        };
        let superior = discs.iter().filter(is_opponent).find(|disc| (disc.facing - way).dot(RIGHT_OF_WAY) > 0.0);
        let patience = if superior.is_some() { GIVE_WAY_AFTER } else { PRESS_AFTER };
        if preference.stalled_for > patience
            && (self.manner_for <= 0.0 || (superior.is_some() && self.manner != Manner::Pressing))
        {
            self.manner =
                superior.map_or(Manner::Pressing, |other| Manner::GivingWay { facing: level.to_world(other.facing) });
            self.manner_for = RESOLVE_TIME;
        } else if self.manner_for <= 0.0 {
            self.manner = Manner::Polite;
            self.manner_for = 0.0;
        }
        match (self.manner, superior) {
            (Manner::GivingWay { .. }, Some(other)) => {
                let aside = other.facing.perp() * -other.facing.perp_dot(other.offset).signum();
                (other.facing + aside).normalize_or_zero() * (JAM_PACE * preferred.length())
            }
            (Manner::GivingWay { .. }, None) => Vec2::ZERO,
            (Manner::Pressing, _) => preferred * JAM_PACE,
            (Manner::Polite, _) => preferred,
        }
    }

    pub fn is_detouring(&self) -> bool {
        self.detour.is_some()
    }

    /// Which way to face, while it gives way.
    pub fn retreat(&self) -> Option<Vector> {
        if let Manner::GivingWay { facing } = self.manner { Some(facing) } else { None }
    }

    pub fn is_sane(&self) -> bool {
        self.detour.is_none_or(is_sane)
            && self.retreat().is_none_or(is_sane)
            && self.next_look_in <= INTERVAL
            && self.sight.is_finite()
            && self.manner_for <= RESOLVE_TIME
    }
}

/// The velocities that do not lead into the scenery that it is up against.
fn walls<'a>(senses: &'a Senses<'_>, level: &'a LevelPlane) -> impl Iterator<Item = HalfPlane> {
    let view = senses.view();
    let is_loose = |handle| {
        let body = view.colliders().get(handle).and_then(|collider| view.bodies().get(collider.parent()?));
        body.is_some_and(|body| body.is_dynamic())
    };
    let normals = senses.walker().hits().iter().filter(move |hit| !is_loose(hit.collider));
    let normals = normals.filter_map(|hit| flatten(hit.normal, senses.up()).try_normalize());
    normals.map(|normal| HalfPlane { point: Vec2::ZERO, normal: level.project(normal) })
}
