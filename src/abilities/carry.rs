//! Picking things up, carrying and throwing them.

use rapier3d::prelude::*;

use super::stick::AT_HOLD;
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::{capped, flatten};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Controller, Error, Movement, Senses, WalkerEvent, WalkerState, check};

/// It holds the underside of a load at this share of its height, and the near side this many radii from its axis.
const UNDERSIDE: Real = 0.5;
const NEAR_SIDE: Real = 1.15;
/// A load that is within this many radii of its place is there.
const IN_PLACE: Real = 0.05;
/// A hit whose normal points up or down by more than this is from below or from above.
const UPRIGHT: Real = 0.7;

/// What a walker can pick up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CarryConfig {
    /// The most that it lifts, as a share of its own mass. Default: 0.5.
    pub max_mass_share: Real,
    /// How far from its body a thing may be, in metres. Default: 0.9.
    pub reach: Real,
    /// How fast it brings that up before its chest, in m/s. Default: 3.
    pub lift_speed: Real,
}

stored!(settings CarryConfig, format 1 { max_mass_share: Real, reach: Real, lift_speed: Real });

impl Default for CarryConfig {
    fn default() -> Self {
        Self { max_mass_share: 0.5, reach: 0.9, lift_speed: 3.0 }
    }
}

impl CarryConfig {
    /// Multiplies its lengths and speeds by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.reach *= factor;
        self.lift_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("carrying.max_mass_share", self.max_mass_share, 0.0, crate::world::joints::MOST_MASS_RATIO)?;
        check::positive("carrying.reach", self.reach)?;
        check::positive("carrying.lift_speed", self.lift_speed)
    }
}

/// Why a walker did not pick something up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum CarryRefusal {
    /// It is too far, not ahead, behind something, or gone.
    OutOfReach,
    /// It weighs more than [`max_mass_share`](CarryConfig::max_mass_share) allows.
    TooHeavy,
    /// The walker is standing on it.
    Underfoot,
    /// It is not dynamic, cannot turn, as a walker cannot, or is on a joint.
    NotLoose,
    /// The walker is carrying, climbing, swimming or stunned.
    HandsBusy,
}

packed!(enum CarryRefusal { 0 => OutOfReach, 1 => TooHeavy, 2 => Underfoot, 3 => NotLoose, 4 => HandsBusy });

/// Picks up a dynamic body, carries it before its chest, and throws it. Put it before the other abilities: `(Carry, Parkour)`.
///
/// The load is on a fixed joint, so walls stop the two as one. With its hands full it does not climb, hang, vault or
/// run along walls. It lets go when it is knocked back, suspended or under a press, and to swim or mantle. Each
/// request is answered by the next update.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carry {
    config: CarryConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    request: Option<Request>,
    /// The answers of the last update.
    load: Option<RigidBodyHandle>,
    refusal: Option<CarryRefusal>,
}

packed!(struct State { request, load, refusal });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Request {
    PickUp(RigidBodyHandle),
    PickUpNearest,
    Throw(Vector),
    /// A throw whose velocity was not finite.
    Invalid,
}

packed!(enum Request { 0 => PickUp(body), 1 => PickUpNearest, 2 => Throw(velocity), 3 => Invalid });

stored!(Carry, format 1 { config: CarryConfig, state: State });
settings_methods!(Carry, CarryConfig);

impl Carry {
    /// Asks it to pick up `body`.
    pub fn pick_up(&mut self, body: RigidBodyHandle) {
        self.state.request = Some(Request::PickUp(body));
    }

    /// Asks it to pick up the nearest thing ahead that it can.
    pub fn pick_up_nearest(&mut self) {
        self.state.request = Some(Request::PickUpNearest);
    }

    /// Throws its load at `velocity`, in m/s, on top of its own. If that is not finite, `update` errs and it holds on.
    pub fn throw(&mut self, velocity: impl Into<Vector>) {
        let velocity = velocity.into();
        self.state.request = Some(if is_sane(velocity) { Request::Throw(velocity) } else { Request::Invalid });
    }

    /// Lets go of its load.
    pub fn put_down(&mut self) {
        self.throw(Vector::ZERO);
    }

    /// What it held after the last update.
    pub fn load(&self) -> Option<RigidBodyHandle> {
        self.state.load
    }

    /// Why the last request to pick something up failed, if it did.
    pub fn refusal(&self) -> Option<CarryRefusal> {
        self.state.refusal
    }
}

impl Ability for Carry {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if self.state.load.is_some() || self.state.request.is_some() || senses.carried().is_some() {
            self.use_hands(senses, movement, has_free_hands(senses));
        }
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.use_hands(senses, movement, false);
    }

    fn cancel(&mut self, why: CancelReason) {
        match why {
            CancelReason::Release => {
                let is_asked = matches!(self.state.request, Some(Request::PickUp(_) | Request::PickUpNearest));
                let refusal = if is_asked { Some(CarryRefusal::HandsBusy) } else { self.state.refusal };
                self.state = State { refusal, ..State::default() };
            }
            // A blow may stun it for no time at all.
            CancelReason::KnockBack if self.state.load.is_some() => self.put_down(),
            _ => {}
        }
    }
}

impl Carry {
    #[inline(never)]
    fn use_hands(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, are_free: bool) {
        let load = self.agree_with_world(senses, movement);
        let mut throw = (!are_free).then_some(Vector::ZERO);
        let choice = match self.state.request.take() {
            Some(Request::PickUp(_) | Request::PickUpNearest) if load.is_some() || !are_free => {
                Some(Err(CarryRefusal::HandsBusy))
            }
            Some(Request::PickUp(body)) => Some(self.choose(senses, body)),
            Some(Request::PickUpNearest) => Some(self.nearest(senses)),
            Some(Request::Throw(velocity)) => {
                throw = Some(velocity);
                None
            }
            Some(Request::Invalid) => {
                movement.fail(Error::InvalidIntent { setter: "throw", allowed: "finite" });
                None
            }
            None => None,
        };
        if let Some(choice) = choice {
            self.state.refusal = choice.err();
        }
        if let Some(Ok(body)) = choice {
            self.state.load = Some(body);
            movement.carry(body, Vector::ZERO);
            movement.announce(WalkerEvent::PickedUp);
        }
        let Some((handle, body)) = load.and_then(|handle| Some((handle, senses.view().bodies().get(handle)?))) else {
            return;
        };
        // A teleport, or a turn while it lifts, may have put a wall in between.
        let is_lost = !is_in_sight(senses, handle, body.center_of_mass())
            || senses.walker().is_crushed()
            || is_under_press(senses)
            || is_grounded_below(senses, body);
        if let Some(velocity) = throw.or(is_lost.then_some(Vector::ZERO)) {
            self.state.load = None;
            movement.drop_load();
            movement.push(handle, velocity * body.mass(), body.center_of_mass());
            movement.announce(WalkerEvent::LetGo);
            return;
        }
        movement.keep_off_ladders();
        movement.forgo_parkour();
        if let Some(shift) = self.lift(senses, body) {
            movement.carry(handle, shift);
        }
    }

    /// It has a load only if both it and the world say so. The game may remove the joint, and a restore may find no load.
    fn agree_with_world(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<RigidBodyHandle> {
        match (self.state.load, senses.carried()) {
            (None, Some(_)) => movement.drop_load(),
            (Some(_), None) => movement.announce(WalkerEvent::LetGo),
            _ => {}
        }
        self.state.load = self.state.load.and(senses.carried());
        self.state.load
    }

    /// If there is none, why the nearest thing in reach was refused.
    fn nearest(&self, senses: &Senses<'_>) -> Result<RigidBodyHandle, CarryRefusal> {
        let size = senses.walker().config().body;
        let around =
            Aabb::from_half_extents(senses.feet(), Vector::splat(size.height + size.radius + self.config.reach));
        let queries = senses.view().queries(QueryFilter::only_dynamic().exclude_rigid_body(senses.walker().body()));
        let bodies = queries.intersect_aabb_conservative(around).filter_map(|(_, collider)| collider.parent());
        let ranked = bodies.filter_map(|body| {
            let (distance, answer) = (self.distance_to(senses, body)?, self.choose(senses, body));
            Some(((answer.is_err(), distance, body.into_raw_parts()), answer))
        });
        let first = ranked.reduce(|first, other| if other.0 < first.0 { other } else { first });
        first.map_or(Err(CarryRefusal::OutOfReach), |(_, answer)| answer)
    }

    fn choose(&self, senses: &Senses<'_>, handle: RigidBodyHandle) -> Result<RigidBodyHandle, CarryRefusal> {
        let (walker, body) = (senses.walker(), senses.view().bodies().get(handle).ok_or(CarryRefusal::OutOfReach)?);
        let faults = [
            (
                walker.ground().is_some_and(|ground| body.colliders().contains(&ground.collider)),
                CarryRefusal::Underfoot,
            ),
            (self.distance_to(senses, handle).is_none(), CarryRefusal::OutOfReach),
            (!senses.can_carry(handle), CarryRefusal::NotLoose),
            (body.mass() > self.config.max_mass_share * walker.config().body.mass, CarryRefusal::TooHeavy),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(handle), |(_, why)| Err(why))
    }

    /// How far beyond its capsule a body is, if that is ahead, in reach and in sight.
    fn distance_to(&self, senses: &Senses<'_>, handle: RigidBodyHandle) -> Option<Real> {
        let (walker, up, chest) = (senses.walker(), senses.up(), chest_of(senses));
        let (radius, body) = (walker.config().body.radius, senses.view().bodies().get(handle)?);
        let points = solids_of(senses, body).map(|it| it.shape().project_point(it.position(), chest, true).point);
        let offset = points.min_by(|a, b| a.distance(chest).total_cmp(&b.distance(chest)))? - chest;
        let distance = flatten(offset, up).length() - radius;
        let is_in_reach = (-0.5 * radius..=self.config.reach).contains(&distance)
            // It would land on that, as on a stilt.
            && (walker.is_grounded() || !is_below_feet(senses, body))
            && offset.dot(up).abs() <= UNDERSIDE * walker.height() + radius
            && flatten(body.center_of_mass() - chest, up).normalize_or_zero().dot(senses.facing()) >= AT_HOLD
            && is_in_sight(senses, handle, body.center_of_mass());
        is_in_reach.then_some(distance)
    }

    /// This tick's move of `load` towards its place before the chest, unless it is there or something is in the way.
    fn lift(&self, senses: &Senses<'_>, load: &RigidBody) -> Option<Vector> {
        let (walker, up, facing) = (senses.walker(), senses.up(), senses.facing());
        let (radius, right) = (walker.config().body.radius, facing.cross(up));
        let axes = Rotation::from_mat3(&Matrix::from_cols(right, up, -facing));
        let frame = Pose::from_parts(senses.feet(), axes);
        let bounds = solids_of(senses, load).map(|it| it.shape().compute_aabb(&frame.inv_mul(it.position())));
        let bounds = bounds.reduce(|a, b| Aabb::new(a.mins.min(b.mins), a.maxs.max(b.maxs)))?;
        let underside = UNDERSIDE * walker.height();
        let miss =
            axes * Vector::new(-bounds.center().x, underside - bounds.mins.y, -NEAR_SIDE * radius - bounds.maxs.z);
        let is_clear = |shift: &Vector| {
            let meets = |it: &Collider| senses.cast_shape(it.shape(), *it.position(), *shift, shift.length()).is_some();
            shift.length() > 0.0 && !solids_of(senses, load).any(meets)
        };
        // From under a shelf, it must draw the load out first.
        let moves = [miss, flatten(miss, up)].into_iter().filter(|miss| miss.length() > IN_PLACE * radius);
        moves.map(|miss| capped(miss, self.config.lift_speed * senses.dt())).find(is_clear)
    }

    fn validate(&self) -> Result<(), Error> {
        check_state(!matches!(self.state.request, Some(Request::Throw(velocity)) if !is_sane(velocity)))
    }
}

fn chest_of(senses: &Senses<'_>) -> Vector {
    senses.feet() + senses.up() * (UNDERSIDE * senses.walker().height())
}

/// Whether no wall is between its chest and `point`. Things that are lighter than the walker do not count.
fn is_in_sight(senses: &Senses<'_>, load: RigidBodyHandle, point: Vector) -> bool {
    let chest = chest_of(senses);
    let is_light = |body: &RigidBody| body.is_dynamic() && body.mass() < senses.walker().config().body.mass;
    let is_no_wall = |body| body == load || senses.view().bodies().get(body).is_some_and(is_light);
    senses.cast_ray(chest, point - chest, point.distance(chest)).is_none_or(|first| first.body.is_some_and(is_no_wall))
}

/// Whether something is coming down on it, which would press it into the ground by its load.
fn is_under_press(senses: &Senses<'_>) -> bool {
    senses.walker().hits().iter().filter(|hit| hit.normal.dot(senses.up()) < -UPRIGHT).any(|hit| {
        let body = senses.view().colliders().get(hit.collider).and_then(Collider::parent);
        let is_stronger = body.and_then(|body| senses.view().bodies().get(body)).is_some_and(RigidBody::is_kinematic);
        is_stronger
            && senses.walker().is_grounded()
            && (senses.velocity_of(body) - senses.walker().ground_velocity()).dot(hit.normal) > 0.0
    })
}

/// Whether it is bearing down on a load that it has yet to get off ground below its feet. That would lever it away.
fn is_grounded_below(senses: &Senses<'_>, load: &RigidBody) -> bool {
    is_below_feet(senses, load) && senses.walker().hits().iter().any(|hit| hit.normal.dot(senses.up()) > UPRIGHT)
}

fn is_below_feet(senses: &Senses<'_>, load: &RigidBody) -> bool {
    (load.center_of_mass() - senses.feet()).dot(senses.up()) < 0.0
}

fn has_free_hands(senses: &Senses<'_>) -> bool {
    use WalkerState::*;
    !matches!(
        senses.walker().state(),
        Climbing | Hanging | Mantling | Swimming | Vaulting | FreeClimbing | Swinging | Zipping
    )
}

fn solids_of<'a>(senses: &Senses<'a>, body: &'a RigidBody) -> impl Iterator<Item = &'a Collider> + use<'a> {
    let colliders = senses.view().colliders();
    body.colliders().iter().filter_map(|handle| colliders.get(*handle)).filter(|it| it.is_enabled() && !it.is_sensor())
}
