//! One leg: when its foot lifts and lands.

use rapier3d::prelude::*;

use super::body::Body;
use super::spot::Spot;
use super::stride::Stride;
use super::swing::Swing;
use crate::display::smoothing::eased;
use crate::math::{capped, flatten, is_zero};

/// Lengths here are in legs. A foot that stands this far from its home takes a step.
const STRAY: Real = 0.13;
/// A swing is aimed again at these points of its progress, if it would miss by this much.
const AIMS: [Real; 2] = [0.45, 0.72];
const WORTH_AIMING: Real = 0.08;
/// A miss by this much is mended at once. Past the last of those points, that takes a new swing.
const WORTH_SWERVING: Real = 0.3;
/// A planted foot must lift if it is this far to one side, or this far above the ground, or the hips would drop by this much.
const WIDEST: Real = 0.62;
const HIGHEST: Real = 0.8;
pub const DEEPEST_HIPS: Real = 0.55;
/// The hips stay up to this far above their usual place, as the walker drops from a step.
pub const HIGHEST_HIPS: Real = 0.15;
/// A foot that is this much further off than its stride explains has been left behind by a teleport.
const LOST: Real = 1.2;
/// A swinging foot keeps this near to under its hip, and seldom lands further from that than the second.
const WIDEST_SWING: Real = 0.8;
const USUAL_LANDING: Real = 0.45;
/// The shortest swing, as a share of a stride.
const SHORTEST_SWING: Real = 0.15;
/// A swing is over at this progress.
const ENDED: Real = 0.999;
/// A swinging foot passes the walker, and comes down, at no more than its pace and this many units a second.
const FASTEST_SWING: Real = 7.0;
const FASTEST_DROP: Real = 3.0;
/// The phase goes up to this many times as fast as usual, for a foot that has little ground left to pass.
const MOST_HURRY: Real = 3.0;

/// Where one foot should be. All of it is in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Foot {
    /// The middle of its sole.
    pub position: Vector,
    /// The unit vector up from its sole. For a planted foot it is the ground's normal.
    pub normal: Vector,
    /// Takes +Y to `normal`, and −Z to the way that its toe points.
    pub rotation: Rotation,
    /// Whether it is on the ground, and keeps its place there.
    pub is_planted: bool,
    /// How far a model should follow it, from 0 to 1. It fades out while the walker is off its feet.
    pub weight: Real,
}

#[derive(Clone, Copy, Debug, Default)]
#[allow(clippy::large_enum_variant, reason = "a box would be allocated at every step")]
enum Footing {
    /// The walker is off its feet, or this one has no ground.
    #[default]
    Free,
    Planted(Spot),
    Swinging(Swing),
}

#[derive(Clone, Copy)]
enum Change {
    /// It begins a swing, from the ground or from the air.
    Lift,
    Land,
    /// It is planted under the walker at once.
    PutDown,
}

/// What one tick does to a leg's share of the stride.
#[derive(Clone, Copy)]
pub struct Beat {
    /// From 0, as this foot is due to land, to 1.
    pub phase: Real,
    /// How far the phase went in this tick, and how far it will go in a second.
    pub advance: Real,
    pub rate: Real,
    pub dt: Real,
    /// The fewest seconds that a swing can take.
    pub quickest_swing: Real,
    /// The lowest above their usual place that the hips can get in it.
    pub lowest_hips: Real,
}

/// The highest above their usual place that the hips can be.
#[derive(Clone, Copy)]
pub struct HipLimits {
    /// For a planted foot to be in reach, and for a swinging one to be in reach as it lands.
    pub now: Real,
    pub soon: Real,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Leg {
    footing: Footing,
    /// The sole, relative to the walker's feet and along the world's axes.
    sole: Pose,
    weight: Real,
}

impl Leg {
    pub fn foot(&self, middle: Vector) -> Foot {
        let Pose { translation, rotation, .. } = self.sole;
        let is_planted = matches!(self.footing, Footing::Planted(_));
        Foot { position: middle + translation, normal: rotation * Vector::Y, rotation, is_planted, weight: self.weight }
    }

    /// Whether it has a step to take or to finish, if the walker stands.
    pub fn is_unsettled(&self, body: &Body<'_>, side: Real) -> bool {
        match &self.footing {
            Footing::Free => false,
            Footing::Planted(spot) => is_astray(spot, body, side),
            Footing::Swinging(_) => true,
        }
    }

    /// How many times as fast as usual the phase must go from `phase`, for a planted foot to lift in time. At a start
    /// the foot is under the walker already.
    pub fn hurry(&self, body: &Body<'_>, stride: &Stride, phase: Real) -> Real {
        if !matches!(self.footing, Footing::Planted(_)) || is_zero(stride.lead) || phase >= stride.planted_share {
            return 1.0;
        }
        let (way, lead) = stride.lead.normalize_and_length();
        let usual = 2.0 * lead * (1.0 - phase / stride.planted_share);
        let left = 1.2 * lead + (self.sole.translation - stride.uphill).dot(way) + 0.5 * body.half_foot;
        usual / left.max(usual / MOST_HURRY).min(usual)
    }

    /// Goes along with what it stands on or makes for, and leaves that if it has gone.
    #[inline]
    pub fn follow_ground(&mut self, body: &Body<'_>) {
        let has_ground = match &mut self.footing {
            Footing::Free => true,
            Footing::Planted(spot) => spot.follow_ground(body) && spot.is_on_surface(body),
            Footing::Swinging(swing) => swing.follow_ground(body),
        };
        if !has_ground {
            self.leave_ground();
        }
    }

    pub fn leave_ground(&mut self) {
        self.footing = Footing::Free;
    }

    /// Lifts, swings or lands. Returns the spot that it has landed on, if it has.
    #[inline]
    pub fn step(&mut self, body: &Body<'_>, side: Real, stride: &Stride, beat: &Beat) -> Option<&Spot> {
        let change = match &mut self.footing {
            Footing::Free => Some(Change::PutDown),
            Footing::Planted(spot) => stand_on(spot, body, side, stride, beat),
            Footing::Swinging(swing) => go_on(swing, self.sole.translation, body, side, stride, beat),
        }?;
        self.footing = self.changed_by(change, body, side, stride, beat).unwrap_or_default();
        if let Footing::Planted(spot) = &self.footing { Some(spot) } else { None }
    }

    #[inline(never)]
    fn changed_by(&self, change: Change, body: &Body<'_>, side: Real, stride: &Stride, beat: &Beat) -> Option<Footing> {
        let swing_from = |from: Pose, span: Real, haste: Real| {
            let seconds = (span / beat.rate).max(beat.quickest_swing);
            Swing::begin(&body.turned_for(seconds), from, landing_place(body, side, stride, seconds), span, haste)
                .map(Footing::Swinging)
        };
        let spot = match (change, &self.footing) {
            (Change::Lift, Footing::Planted(spot)) => {
                return swing_from(spot.sole, (1.0 - beat.phase).max(SHORTEST_SWING), stride.haste());
            }
            (Change::Lift, _) => return swing_from(self.sole.append_translation(body.middle), SHORTEST_SWING, 0.0),
            (Change::Land, Footing::Swinging(swing)) => {
                Some(swing.to.planted(body)).filter(|it| it.is_on_surface(body))
            }
            _ => None,
        };
        let afresh = || Some(Spot::find(body, None, body.home(side) + 0.5 * stride.lead)?.0.planted(body));
        spot.or_else(afresh).map(Footing::Planted)
    }

    /// Works out where the sole is. Its weight, and a sole that is free, close this `share` of their gaps.
    #[inline]
    pub fn pose(&mut self, body: &Body<'_>, side: Real, share: Real, dt: Real) -> HipLimits {
        let mut limits = HipLimits { now: Real::MAX, soon: Real::MAX };
        let home = body.home(side);
        self.sole = match &self.footing {
            Footing::Free => {
                // A walker that has shrunk may have left its foot far out.
                self.sole.translation = capped(self.sole.translation, LOST * body.leg);
                self.sole.lerp(&Pose::from_parts(home - body.middle, body.rotation_on(body.up)), share)
            }
            Footing::Planted(spot) => {
                limits.now = body.highest_hips(side, spot.sole.translation);
                spot.sole.append_translation(-body.middle)
            }
            Footing::Swinging(swing) => {
                // The hips come down in good time for the landing. By then the walker has gone down part of the way too.
                let way = swing.to.sole.translation - home;
                let reach = if swing.progress < ENDED { USUAL_LANDING } else { WIDEST };
                let way = way * (reach * body.leg / flatten(way, body.up).length()).min(1.0);
                let landing = body.highest_hips(side, home + way);
                limits.soon = landing + (1.0 - eased(swing.progress)) * (HIGHEST_HIPS * body.leg - landing).max(0.0);
                let sole = swing.sole(body);
                let aside = flatten(sole.translation - home, body.up);
                let place = sole.translation + capped(aside, WIDEST_SWING * body.leg) - aside - body.middle;
                let place = place - shortfall(body, place - self.sole.translation, dt);
                Pose::from_parts(capped(place, LOST * body.leg), sole.rotation)
            }
        };
        self.weight += (Real::from(!matches!(self.footing, Footing::Free)) - self.weight) * share;
        limits
    }

    /// Raises a foot that is in the air until the leg reaches it, from hips that are `hips` above their usual place.
    #[inline]
    pub fn draw_up(&mut self, body: &Body<'_>, side: Real, hips: Real) {
        if matches!(self.footing, Footing::Swinging(_)) {
            let shortfall = hips - body.highest_hips(side, body.middle + self.sole.translation);
            self.sole.translation += body.up * shortfall.max(0.0);
        }
    }
}

fn is_astray(spot: &Spot, body: &Body<'_>, side: Real) -> bool {
    spot.miss(body, body.home(side)) + spot.twist(body) > STRAY * body.leg
}

#[inline]
fn stand_on(spot: &Spot, body: &Body<'_>, side: Real, stride: &Stride, beat: &Beat) -> Option<Change> {
    let offset = spot.sole.translation - body.home(side);
    if offset.length() > LOST * body.leg + stride.length * beat.advance {
        return Some(Change::PutDown);
    }
    let is_strained = flatten(offset, body.up).length() > WIDEST * body.leg
        || offset.dot(body.up) > HIGHEST * body.leg
        || body.highest_hips(side, spot.sole.translation) < -DEEPEST_HIPS * body.leg;
    let is_due = (stride.planted_share..1.0 - SHORTEST_SWING).contains(&beat.phase)
        && beat.advance > 0.0
        && (stride.pace > 0.0 || is_astray(spot, body, side));
    (is_due || is_strained).then_some(Change::Lift)
}

/// `sole` is where the foot was last drawn, from the walker's feet.
#[inline]
fn go_on(swing: &mut Swing, sole: Vector, body: &Body<'_>, side: Real, stride: &Stride, beat: &Beat) -> Option<Change> {
    let before = swing.progress;
    swing.progress = (before + (beat.advance / swing.span).min(beat.dt / beat.quickest_swing)).min(1.0);
    if swing.progress >= ENDED {
        let to = swing.to.sole.translation;
        let highest = body.highest_hips(side, to);
        if flatten(to - body.home(side), body.up).length() > WIDEST * body.leg || highest < -DEEPEST_HIPS * body.leg {
            return Some(Change::Lift);
        }
        // It waits for the hips to come down, and for its own sole.
        let is_there = is_zero(shortfall(body, to - body.middle - sole, beat.dt));
        return (is_there && highest >= beat.lowest_hips).then_some(Change::Land);
    }
    let seconds = (1.0 - swing.progress) * (swing.span / beat.rate).max(beat.quickest_swing);
    let wanted = landing_place(body, side, stride, seconds);
    let miss = swing.to.miss(body, wanted);
    let is_far_off = miss > WORTH_SWERVING * body.leg;
    if before >= AIMS[1] {
        return is_far_off.then_some(Change::Lift);
    }
    let has_passed = |point: Real| before < point && point <= swing.progress;
    // Uneven ground is measured again in any case, from nearer.
    if is_far_off
        || (has_passed(AIMS[0]) && !swing.is_over_even_ground())
        || (AIMS.into_iter().any(has_passed)
            && miss + swing.to.twist(&body.turned_for(seconds)) > WORTH_AIMING * body.leg)
    {
        swing.aim(&body.turned_for(seconds), wanted);
    }
    None
}

/// The part of `way` that a swinging sole cannot go in `dt` seconds. It may rise at any speed, to clear a riser.
#[inline]
fn shortfall(body: &Body<'_>, way: Vector, dt: Real) -> Vector {
    let level = flatten(way, body.up);
    let drop = (-way.dot(body.up) - (FASTEST_DROP * body.unit + body.speed) * dt).max(0.0);
    level - capped(level, (FASTEST_SWING * body.unit + body.speed) * dt) - body.up * drop
}

/// Where the foot on `side` is wanted, if it lands in so many `seconds`.
#[inline]
fn landing_place(body: &Body<'_>, side: Real, stride: &Stride, seconds: Real) -> Vector {
    let travel = if stride.pace > 0.0 { capped(body.velocity * seconds, stride.length) } else { Vector::ZERO };
    // On a curve it goes along the chord.
    let (turn, from_middle) = (body.turn_in(seconds), body.home(side) - body.middle + stride.lead);
    let aside = body.up.cross(0.5 * travel + from_middle) * turn;
    body.middle + travel + from_middle + aside + stride.uphill
}
