//! One leg: when its foot lifts and lands.

use rapier3d::prelude::*;

use super::body::Body;
use super::spot::Spot;
use super::stride::Stride;
use super::swing::Swing;
use crate::display::smoothing::{eased, share_closed};
use crate::math::{capped, flatten};

/// Lengths here are in legs. A foot that stands this far from its home takes a step.
const STRAY: Real = 0.13;
/// A swing is aimed again once it would miss by this much, unless it has made this much progress.
const WORTH_AIMING: Real = 0.08;
const LAST_AIM: Real = 0.72;
/// Over uneven ground it is aimed again at this progress in any case, from nearer.
const SECOND_AIM: Real = 0.45;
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
/// The phase goes up to this many times as fast as usual, for a foot that has little ground left to pass.
const MOST_HURRY: Real = 3.0;
/// A foot that has left the ground comes home, and its weight changes, over this many seconds.
const EASING_TIME: Real = 0.05;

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
enum Footing {
    /// The walker is off its feet, or this one has no ground.
    #[default]
    Free,
    Planted(Spot),
    Swinging(Swing),
}

/// What one tick does to a leg's share of the stride.
#[derive(Clone, Copy)]
pub struct Beat {
    /// From 0, as this foot is due to land, to 1.
    pub phase: Real,
    /// How far the phase went in this tick, and how far it will go in a second.
    pub advance: Real,
    pub rate: Real,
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
            Footing::Planted(spot) => {
                spot.placed(body.senses.view()).is_some_and(|it| it.miss(body, body.home(side)) > STRAY * body.leg)
            }
            Footing::Swinging(_) => true,
        }
    }

    /// How many times as fast as usual the phase must go from `phase`, for a planted foot to lift in time. At a start
    /// the foot is under the walker already.
    pub fn hurry(&self, body: &Body<'_>, stride: &Stride, phase: Real) -> Real {
        let (way, lead) = stride.lead.normalize_and_length();
        if !matches!(self.footing, Footing::Planted(_)) || lead == 0.0 || phase >= stride.planted_share {
            return 1.0;
        }
        let usual = 2.0 * lead * (1.0 - phase / stride.planted_share);
        let left = 1.2 * lead + (self.sole.translation - stride.uphill).dot(way) + 0.5 * body.half_foot;
        usual / left.max(usual / MOST_HURRY).min(usual)
    }

    /// Takes what it stands on or makes for along with a belt, which has moved by `shift`.
    pub fn ride_belt(&mut self, body: &Body<'_>, belt: ColliderHandle, shift: Vector) {
        match &mut self.footing {
            Footing::Planted(spot) if spot.collider == belt => spot.slide(body.senses.view(), shift),
            Footing::Swinging(swing) => swing.slide(body, belt, shift),
            _ => {}
        }
    }

    pub fn leave_ground(&mut self) {
        self.footing = Footing::Free;
    }

    /// Lifts, swings or lands. Returns the collider that it has landed on, if it has.
    pub fn step(&mut self, body: &Body<'_>, side: Real, stride: &Stride, beat: Beat) -> Option<ColliderHandle> {
        let next = match self.footing {
            Footing::Free => None,
            Footing::Planted(spot) => self.stand_on(spot, body, side, stride, beat),
            Footing::Swinging(swing) => go_on(swing, body, side, stride, beat),
        };
        let next = next.filter(|next| !matches!(next, Footing::Planted(spot) if !spot.is_on_surface(body)));
        let stays_planted = matches!((self.footing, next), (Footing::Planted(_), Some(_)));
        let plant = || Some(Footing::Planted(Spot::find(body, None, body.home(side) + 0.5 * stride.lead)?.0));
        self.footing = next.or_else(plant).unwrap_or_default();
        if let (Footing::Planted(spot), false) = (self.footing, stays_planted) { Some(spot.collider) } else { None }
    }

    /// It is `None` if the foot must be put down afresh.
    fn stand_on(&self, spot: Spot, body: &Body<'_>, side: Real, stride: &Stride, beat: Beat) -> Option<Footing> {
        let sole = spot.placed(body.senses.view())?.sole.translation;
        let offset = sole - body.home(side);
        let tick_travel = stride.length * beat.advance;
        if offset.length() > LOST * body.leg + tick_travel {
            return None;
        }
        let is_strained = flatten(offset, body.up).length() > WIDEST * body.leg
            || offset.dot(body.up) > HIGHEST * body.leg
            || body.highest_hips(side, sole) < -DEEPEST_HIPS * body.leg;
        let is_due = (stride.planted_share..1.0 - SHORTEST_SWING).contains(&beat.phase)
            && beat.advance > 0.0
            && (stride.pace > 0.0 || self.is_unsettled(body, side));
        if !(is_due || is_strained) {
            return Some(Footing::Planted(spot));
        }
        let span = (1.0 - beat.phase).max(SHORTEST_SWING);
        let swing = Swing::begin(body, spot, landing_place(body, side, stride, span / beat.rate), span, stride.haste());
        Some(swing.map_or(Footing::Free, Footing::Swinging))
    }

    /// Works out where the sole is. Returns the highest above their usual place that the hips can be for it.
    pub fn pose(&mut self, body: &Body<'_>, side: Real, dt: Real) -> Real {
        let placed = |spot: &Spot| spot.placed(body.senses.view()).map(|it| it.sole);
        let within = |sole: Vector, legs: Real| {
            let aside = flatten(sole - body.home(side), body.up);
            sole + capped(aside, legs * body.leg) - aside
        };
        let posed = match &self.footing {
            Footing::Free => None,
            Footing::Planted(spot) => placed(spot).map(|sole| (sole, body.highest_hips(side, sole.translation))),
            Footing::Swinging(swing) => swing.sole(body).zip(placed(&swing.to)).map(|(sole, to)| {
                // The hips come down in good time for the landing.
                let landing = body.highest_hips(side, within(to.translation, USUAL_LANDING));
                let highest = landing + (1.0 - eased(swing.progress)) * (HIGHEST_HIPS * body.leg - landing).max(0.0);
                (Pose::from_parts(within(sole.translation, WIDEST_SWING), sole.rotation), highest)
            }),
        };
        // A walker that has shrunk may have left its foot far out.
        self.sole.translation = capped(self.sole.translation, LOST * body.leg);
        let share = share_closed(EASING_TIME, dt);
        self.weight += (Real::from(posed.is_some()) - self.weight) * share;
        let at_home = || Pose::from_parts(body.home(side) - body.middle, body.rotation_on(body.up));
        self.sole =
            posed.map_or_else(|| self.sole.lerp(&at_home(), share), |(sole, _)| sole.append_translation(-body.middle));
        posed.map_or(Real::MAX, |(_, highest)| highest)
    }

    /// Raises a foot that is in the air until the leg reaches it, from hips that are `hips` above their usual place.
    pub fn draw_up(&mut self, body: &Body<'_>, side: Real, hips: Real) {
        if matches!(self.footing, Footing::Swinging(_)) {
            let shortfall = hips - body.highest_hips(side, body.middle + self.sole.translation);
            self.sole.translation += body.up * shortfall.max(0.0);
        }
    }
}

/// It is `None` if the foot must be put down afresh.
fn go_on(mut swing: Swing, body: &Body<'_>, side: Real, stride: &Stride, beat: Beat) -> Option<Footing> {
    let to = swing.to.placed(body.senses.view())?;
    if swing.sole(body)?.translation.distance(body.home(side)) > LOST * body.leg + 0.5 * stride.length {
        return None;
    }
    let before = swing.progress;
    swing.progress = (before + beat.advance / swing.span).min(1.0);
    if swing.progress > 1.0 - 1.0e-3 {
        let is_in_reach = flatten(to.sole.translation - body.home(side), body.up).length() <= WIDEST * body.leg
            && body.highest_hips(side, to.sole.translation) >= -DEEPEST_HIPS * body.leg;
        return is_in_reach.then_some(Footing::Planted(swing.to));
    }
    let wanted = landing_place(body, side, stride, (1.0 - swing.progress) * swing.span / beat.rate);
    let wants_second_look = !swing.is_over_even_ground() && (before..swing.progress).contains(&SECOND_AIM);
    if swing.progress < LAST_AIM && (wants_second_look || to.miss(body, wanted) > WORTH_AIMING * body.leg) {
        swing.aim(body, wanted);
    }
    Some(Footing::Swinging(swing))
}

/// Where the foot on `side` is wanted, if it lands in so many `seconds`.
fn landing_place(body: &Body<'_>, side: Real, stride: &Stride, seconds: Real) -> Vector {
    let travel = if stride.pace > 0.0 { capped(body.velocity * seconds, stride.length) } else { Vector::ZERO };
    body.home(side) + travel + stride.lead + stride.uphill
}
