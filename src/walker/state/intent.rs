//! What the game asks of a walker, other than through its moves' buttons.

use rapier3d::prelude::{Real, RigidBody, RigidBodyHandle, Vector};

use super::steering::{Setter, Steering};
use crate::check::is_sane;
use crate::packed::packed;
use crate::{Error, Target, View};

/// Beyond this a speed scale is surely a mistake.
const LARGEST_SPEED_SCALE: Real = 1.0e3;

pub const SPEED_SCALES: &str = "from 0 to 1000";

pub fn is_speed_scale(factor: Real) -> bool {
    (0.0..=LARGEST_SPEED_SCALE).contains(&factor)
}

/// Beyond this a tick would be too long to be of use.
const LARGEST_TIME_SCALE: Real = 10.0;

fn is_time_scale(factor: Real) -> bool {
    (0.0..=LARGEST_TIME_SCALE).contains(&factor)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intent {
    steering: Steering,
    gravity: Option<Vector>,
    speed_scale: Real,
    launch: Option<Vector>,
    /// Whether abilities have yet to hear of a teleport.
    was_teleported: bool,
    /// A bit for each [`Setter`] whose last value was refused.
    refused: u16,
    /// Unless it is 1.
    time_scale: Option<Real>,
    /// The game's way up, while an ability has put another in its place.
    game_up: Option<Vector>,
}

packed!(struct Intent { steering, gravity, speed_scale, launch, was_teleported, refused, time_scale since 4 or None, game_up since 4 or None }
    if |intent| is_speed_scale(intent.speed_scale) && intent.time_scale.is_none_or(is_time_scale)
        && intent.game_up.is_none_or(Vector::is_normalized));

impl Default for Intent {
    fn default() -> Self {
        Self {
            steering: Steering::Released,
            gravity: None,
            speed_scale: 1.0,
            launch: None,
            was_teleported: false,
            refused: 0,
            time_scale: None,
            game_up: None,
        }
    }
}

impl Intent {
    #[inline]
    pub fn steering(&self) -> &Steering {
        &self.steering
    }

    #[inline]
    pub fn steer(&mut self, steering: Steering) {
        self.steering = steering;
    }

    /// Notes the distance that a lock is holding. Zero has it measured afresh.
    pub fn hold_range(&mut self, distance: Real) {
        if let Steering::LockOn { range, .. } = &mut self.steering {
            *range = distance;
        }
    }

    /// The gravity that `body` should feel.
    #[inline]
    pub fn gravity(&self, view: &View<'_>, body: &RigidBody) -> Vector {
        self.gravity.unwrap_or(view.gravity * body.gravity_scale())
    }

    /// Returns whether gravity has changed.
    pub fn set_gravity(&mut self, gravity: Option<Vector>) -> bool {
        let changes = self.accept(Setter::Gravity, gravity.is_none_or(is_sane)) && self.gravity != gravity;
        if changes {
            self.gravity = gravity;
        }
        changes
    }

    #[inline]
    pub fn speed_scale(&self) -> Real {
        self.speed_scale
    }

    pub fn set_speed_scale(&mut self, factor: Real) {
        if self.accept(Setter::SpeedScale, is_speed_scale(factor)) {
            self.speed_scale = factor;
        }
    }

    #[inline]
    pub fn time_scale(&self) -> Option<Real> {
        self.time_scale
    }

    pub fn set_time_scale(&mut self, factor: Real) {
        if self.accept(Setter::TimeScale, is_time_scale(factor)) {
            self.time_scale = (factor != 1.0).then_some(factor);
        }
    }

    /// Takes the game's new way `up`, and returns whether that is in force now.
    pub fn note_game_up(&mut self, up: Vector) -> bool {
        self.game_up = self.game_up.and(Some(up));
        self.game_up.is_none()
    }

    /// The way up for a tick in which an ability has `ordered` one or not, unless that stays the `present` one.
    #[inline]
    pub fn choose_up(&mut self, ordered: Option<Vector>, present: Vector) -> Option<Vector> {
        if ordered.is_some() {
            self.game_up.get_or_insert(present);
        }
        ordered.or_else(|| self.game_up.take())
    }

    pub fn launch(&mut self, velocity: Vector) {
        if self.accept(Setter::Launch, is_sane(velocity)) {
            self.launch = Some(velocity);
        }
    }

    #[inline]
    pub fn take_launch(&mut self) -> Option<Vector> {
        self.launch.take()
    }

    #[inline]
    pub fn will_launch(&self) -> bool {
        self.launch.is_some()
    }

    #[inline]
    pub fn take_teleport(&mut self) -> bool {
        std::mem::take(&mut self.was_teleported)
    }

    /// Notes whether `setter` was given a good value, and returns that.
    pub fn accept(&mut self, setter: Setter, is_good: bool) -> bool {
        if !is_good {
            self.refused |= setter.bit();
        } else if Setter::LASTING.contains(&setter) {
            self.refused &= !setter.bit();
        }
        is_good
    }

    /// The error for one value that was refused, if any was.
    #[inline]
    pub fn take_refusal(&mut self) -> Option<Error> {
        let steering = if let Steering::Refused(setter) = self.steering { Some(setter) } else { None };
        if self.refused == 0 {
            return steering.map(Setter::error);
        }
        let is_refused = |setter: &Setter| self.refused & setter.bit() != 0;
        let momentary = Setter::MOMENTARY.into_iter().find(is_refused);
        let lasting = Setter::LASTING.into_iter().find(is_refused);
        self.refused &= !momentary.map_or(0, Setter::bit);
        momentary.or(steering).or(lasting).map(Setter::error)
    }

    /// Whether nothing is waiting to be done or reported.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.refused == 0 && !self.will_launch() && !matches!(self.steering, Steering::Refused(_))
    }

    /// Drops what only made sense where the walker was.
    pub fn note_teleport(&mut self) {
        self.was_teleported = true;
        self.launch = None;
        self.hold_range(0.0);
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        if let Steering::LockOn { target: Target::Point(point), .. } = &mut self.steering {
            *point += offset;
        }
    }

    /// With no handle in it, and no error to report.
    pub fn portable(self) -> Self {
        let steering = match self.steering {
            Steering::Refused(_) => Steering::Released,
            Steering::LockOn { target, stick, range } if target.body().is_some() => {
                Steering::LockOn { target: Target::Body(RigidBodyHandle::invalid()), stick, range }
            }
            other => other,
        };
        Self { steering, refused: 0, ..self }
    }

    /// Undoes [`portable`](Self::portable). A lock on a body goes on with the target of `local`, or else ends.
    pub fn placed(self, local: &Self) -> Self {
        let steering = match (self.steering, local.steering) {
            (Steering::LockOn { target: Target::Body(_), stick, range }, Steering::LockOn { target, .. }) => {
                // A lock that has since moved to a point is another lock, with a range of its own.
                Steering::LockOn { target, stick, range: if target.body().is_some() { range } else { 0.0 } }
            }
            (Steering::LockOn { target: Target::Body(_) | Target::OnBody(..), .. }, _) => Steering::Released,
            (steering, _) => steering,
        };
        Self { steering, ..self }
    }
}

impl Setter {
    /// Those that act once, and so are reported once.
    const MOMENTARY: [Self; 3] = [Self::KnockBack, Self::Launch, Self::MoveBy];
    /// Those that are reported until they are given a good value.
    const LASTING: [Self; 4] = [Self::Up, Self::Gravity, Self::SpeedScale, Self::TimeScale];

    fn bit(self) -> u16 {
        1 << self as u16
    }

    #[cold]
    fn error(self) -> Error {
        let (setter, allowed) = match self {
            Self::Walk => ("walk", "finite"),
            Self::Strafe => ("strafe", "finite"),
            Self::FirstPerson => ("first_person", "finite"),
            Self::Tank => ("tank", "finite"),
            Self::LockOn => ("lock_on", "finite"),
            Self::Up => ("set_up", "finite and not zero"),
            Self::Gravity => ("set_gravity", "finite"),
            Self::KnockBack => ("knock_back", "finite, with a time that is not negative"),
            Self::Launch => ("launch", "finite"),
            Self::MoveBy => ("move_by", "finite"),
            Self::SpeedScale => ("set_speed_scale", SPEED_SCALES),
            Self::TimeScale => ("set_time_scale", "from 0 to 10"),
        };
        Error::InvalidIntent { setter, allowed }
    }
}
