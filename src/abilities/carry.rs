//! Picking things up, carrying and throwing them.

use rapier3d::prelude::*;

use super::stick::AT_HOLD;
use super::{check_state, settings_methods};
use crate::check::is_sane;
use crate::math::{capped, flatten};
use crate::stored::stored;
use crate::{Ability, CancelReason, Controller, Error, Movement, Senses, WalkerEvent, WalkerState, check};

/// It holds the underside of a load at this share of its height, and the near side this many radii from its axis.
const UNDERSIDE: Real = 0.5;
const NEAR_SIDE: Real = 1.15;
/// A load that is within this many radii of its place is there.
const IN_PLACE: Real = 0.05;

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

/// Picks up a dynamic body, carries it before its chest, and throws it. Put it before the other abilities: `(Carry, Parkour)`.
///
/// The load is on a fixed joint, so walls stop the two as one. With its hands full it does not climb or vault. It lets go when it is
/// knocked back or suspended, and to swim or catch a ledge. Each request is answered by the next update.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    config: CarryConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    request: Option<Request>,
    /// The answers of the last update. What it holds is truly kept by the world, as a joint.
    load: Option<RigidBodyHandle>,
    refusal: Option<CarryRefusal>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Request {
    PickUp(RigidBodyHandle),
    PickUpNearest,
    Throw(Vector),
    /// A throw whose velocity was not finite.
    Invalid,
}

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
    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state.load = senses.carried();
        if self.state.load.is_some() || self.state.request.is_some() {
            self.use_hands(senses, movement, has_free_hands(senses));
        }
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state.load = senses.carried();
        self.use_hands(senses, movement, false);
    }

    fn cancel(&mut self, why: CancelReason) {
        match why {
            CancelReason::Release => self.state = State::default(),
            // A blow may stun it for no time at all.
            CancelReason::KnockBack if self.state.load.is_some() => self.put_down(),
            _ => {}
        }
    }
}

impl Carry {
    #[inline(never)]
    fn use_hands(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, are_free: bool) {
        let (load, mut throw) = (self.state.load, (!are_free).then_some(Vector::ZERO));
        let choice = match self.state.request.take() {
            Some(Request::PickUp(_) | Request::PickUpNearest) if load.is_some() || !are_free => {
                Some(Err(CarryRefusal::HandsBusy))
            }
            Some(Request::PickUp(body)) => Some(self.distance_to(senses, body).map(|_| body)),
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
        if let Some(velocity) = throw {
            self.state.load = None;
            movement.drop_load();
            movement.push(handle, velocity * body.mass(), body.center_of_mass());
            movement.announce(WalkerEvent::LetGo);
            return;
        }
        movement.keep_off_ladders();
        if let Some(shift) = self.lift(senses, body) {
            movement.carry(handle, shift);
        }
    }

    /// If there is none, why the nearest was refused.
    fn nearest(&self, senses: &Senses<'_>) -> Result<RigidBodyHandle, CarryRefusal> {
        let size = senses.walker().config().body;
        let around =
            Aabb::from_half_extents(senses.feet(), Vector::splat(size.height + size.radius + self.config.reach));
        let queries = senses.view().queries(QueryFilter::only_dynamic().exclude_rigid_body(senses.walker().body()));
        let bodies = queries.intersect_aabb_conservative(around).filter_map(|(_, collider)| collider.parent());
        let (mut nearest, mut refusal) = (None, CarryRefusal::OutOfReach);
        for body in bodies {
            match self.distance_to(senses, body) {
                Ok(distance) if nearest.is_none_or(|(least, _)| distance < least) => nearest = Some((distance, body)),
                Ok(_) | Err(CarryRefusal::OutOfReach) => {}
                Err(why) => refusal = why,
            }
        }
        nearest.map(|(_, body)| body).ok_or(refusal)
    }

    /// How far it must reach for a body that it may pick up.
    fn distance_to(&self, senses: &Senses<'_>, handle: RigidBodyHandle) -> Result<Real, CarryRefusal> {
        let (walker, view, up) = (senses.walker(), senses.view(), senses.up());
        let size = walker.config().body;
        let body = view.bodies().get(handle).filter(|body| body.is_enabled()).ok_or(CarryRefusal::OutOfReach)?;
        if walker.ground().is_some_and(|ground| body.colliders().contains(&ground.collider)) {
            return Err(CarryRefusal::Underfoot);
        }
        let chest = senses.feet() + up * (UNDERSIDE * walker.height());
        let points = solids_of(senses, body).map(|it| it.shape().project_point(it.position(), chest, true).point);
        let point =
            points.min_by(|a, b| a.distance(chest).total_cmp(&b.distance(chest))).ok_or(CarryRefusal::OutOfReach)?;
        let (offset, to_middle) = (point - chest, body.center_of_mass() - chest);
        let distance = flatten(offset, up).length() - size.radius;
        let is_in_reach = distance <= self.config.reach
            && offset.dot(up).abs() <= UNDERSIDE * walker.height() + size.radius
            && flatten(to_middle, up).normalize_or_zero().dot(senses.facing()) >= AT_HOLD
            && senses.cast_ray(chest, offset, offset.length()).is_none_or(|first| first.body == Some(handle));
        let faults = [
            (!is_in_reach, CarryRefusal::OutOfReach),
            (!senses.can_carry(handle), CarryRefusal::NotLoose),
            (body.mass() > self.config.max_mass_share * size.mass, CarryRefusal::TooHeavy),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(distance), |(_, why)| Err(why))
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
