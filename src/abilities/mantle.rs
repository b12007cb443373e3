//! Getting up over a lip: out from under it if need be, straight up beside it, and then in.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, is_knocked_off, stand_off};
use crate::packed::packed;
use crate::{Movement, SensedPoint, Senses, WalkerState};

/// How far in from the lip it tries to end, in radii, best first. With its centre on the lip it can still stand.
const DEPTHS: [Real; 3] = [1.0, 0.5, 0.0];
/// The ground is looked for at least this far in, in radii, as a ray at the lip itself could miss.
const LEAST_FOOTHOLD: Real = 0.15;
/// It must go on for this many radii past the end. Or rounding would decide whether a wall that is one radius thick will do.
const BEYOND_END: Real = 0.03;
/// After being held up it goes this many times as fast, until it is on time again.
const CATCH_UP: Real = 1.25;
/// Less than this share of a tick is rounding, which must not make it last a tick longer.
const TIME_ROUNDING: Real = 1.0e-3;

/// The path of the feet is relative to the lip: x is out of the wall, and y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mantle {
    lip: Hold,
    path: [[Real; 2]; 3],
    is_crouched: bool,
    duration: Real,
    elapsed: Real,
}

packed!(struct Mantle { lip, path, is_crouched, duration, elapsed });

impl Mantle {
    /// A mantle onto `lip` that takes `duration` seconds, if there is ground to end on and room all the way.
    pub fn plan(senses: &Senses<'_>, lip: &SensedPoint, duration: Real) -> Option<Self> {
        let config = senses.walker().config();
        let up = senses.up();
        let in_world = |at: Vec2| lip.point + lip.normal * at.x + up * at.y;
        let from_lip = senses.feet() - lip.point;
        let start = Vec2::new(from_lip.dot(lip.normal), from_lip.dot(up));

        let way_in = |(is_crouched, depth): (bool, Real)| {
            let foothold = in_world(Vec2::X * -(depth + BEYOND_END).max(LEAST_FOOTHOLD) * config.body.radius);
            let ground = senses.ground_under(foothold, config.body.radius)?;
            let top = (ground.point - lip.point).dot(up).max(0.0);
            let corner = Vec2::new(stand_off(senses), top);
            let end = Vec2::new(-depth * config.body.radius, top);
            let half_way_up = Vec2::new(corner.x.max(start.x.midpoint(corner.x)), start.y.midpoint(top));
            // Its legs may brush a wall that leans back, so on the way up only the room over its head counts.
            let is_open_above = || {
                senses
                    .cast_ray(in_world(half_way_up) + up * config.ground.step_height, up, top - half_way_up.y)
                    .is_none()
            };
            let from_under = (start.x < config.body.radius).then_some(start.with_x(corner.x));
            let mut places = [end, corner.midpoint(end), corner]
                .into_iter()
                .chain(from_under.filter(|_| start.y < -config.body.height));
            let fits = places.all(|at| senses.has_room(in_world(at), is_crouched));
            (fits && is_open_above()).then_some(([start, corner, end].map(Into::into), is_crouched))
        };
        let ways = DEPTHS.into_iter().flat_map(|depth| [(false, depth), (true, depth)]);
        let (path, is_crouched) = ways.into_iter().find_map(way_in)?;
        let lip = Hold::on(senses, lip.collider, lip.point, lip.normal)?;
        Some(Self { lip, path, is_crouched, duration, elapsed: 0.0 })
    }

    /// The same path, taken at `speed`.
    pub fn at_speed(self, speed: Real) -> Self {
        Self { duration: self.length() / speed, ..self }
    }

    /// Takes one tick of it, in `state`. Returns the rest, unless it has ended on its feet or been knocked off.
    pub fn advance(mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, state: WalkerState) -> Option<Self> {
        let lip = self.lip.place(senses)?;
        if self.elapsed >= self.duration - TIME_ROUNDING * senses.dt() {
            movement.set_down();
            return None;
        }
        if self.elapsed > 0.0 && is_knocked_off(senses, self.feet_due(senses, &lip)) {
            return None;
        }
        self.elapsed += senses.dt();
        lip.pull(senses, movement, self.feet_due(senses, &lip), CATCH_UP * self.length() / self.duration);
        movement.set_crouch(self.is_crouched);
        movement.take_jump();
        movement.claim(state);
        Some(self)
    }

    /// The straight parts of its path, from their starts to their ends.
    fn legs(&self) -> [(Vec2, Vec2); 3] {
        let [start, corner, end] = self.path.map(Vec2::from);
        let outside = start.with_x(start.x.max(corner.x));
        [(start, outside), (outside, corner), (corner, end)]
    }

    fn length(&self) -> Real {
        self.legs().into_iter().map(|(from, to)| from.distance(to)).sum()
    }

    /// Where the feet should be by now.
    fn feet_due(&self, senses: &Senses<'_>, lip: &HeldPlace) -> Vector {
        let (mut at, mut left) = (Vec2::from(self.path[0]), self.length() * self.elapsed / self.duration);
        for (from, to) in self.legs() {
            if left > 0.0 {
                at = from.move_towards(to, left);
            }
            left -= from.distance(to);
        }
        lip.point + lip.normal * at.x + senses.up() * at.y
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        self.lip.shift_origin(offset);
    }

    pub fn is_sane(&self) -> bool {
        self.lip.is_sane() && self.length().is_finite() && self.duration.is_finite() && self.elapsed >= 0.0
    }
}
