//! Steering, as pure functions in the level plane, where the walker faces along x and y is to its left.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

use crate::math::{LevelAxes, PI, atan2, drawn_along, greater, lesser, short_way, sin_cos, within};
use crate::walker::config::{StrideConfig, TurnConfig};
use crate::walker::state::Steering;

/// A change of direction at a steady speed is not braking, however the two speeds are rounded.
const SAME_SPEED_SQUARED: Real = 0.999;
/// A turn that lengthens the square of a velocity by no more than this factor has only rounded it.
const ROUNDED_UP: Real = 1.0 + 8.0 * Real::EPSILON;

/// A direction whose squared length is less than this has no angle worth turning to.
const NO_DIRECTION: Real = 1.0e-12;
/// The most of the acceleration that a course's priority can take. With all of it, nothing else would ever change.
const PRIORITY_SHARE: Real = 0.95;

/// What a walker is capable of in this tick.
#[derive(Clone, Copy)]
pub struct Handling<'a> {
    pub stride: &'a StrideConfig,
    pub turn: &'a TurnConfig,
    /// The share of the angle left that one tick turns through.
    pub turn_share: Real,
    /// Its speed at full throttle, with every scale applied.
    pub top_speed: Real,
    /// In m/s². It is not the one in its settings while it pushes something.
    pub acceleration: Option<Real>,
    pub dt: Real,
}

impl Handling<'_> {
    /// This tick's turn towards `direction`, which is itself turning by `drift`.
    #[inline(always)]
    pub fn yaw_towards(&self, direction: Vec2, drift: Real) -> Real {
        angle_to(direction).map_or(0.0, |angle| self.limit_yaw(angle * self.turn_share + drift))
    }

    #[inline]
    fn limit_yaw(&self, yaw: Real) -> Real {
        within(yaw, self.turn.max_rate.map_or(PI, |rate| lesser(rate * self.dt, PI)))
    }

    /// The most speed that the walker could have made itself. Any more came from a shove.
    #[inline]
    pub fn own_speed_limit(&self) -> Real {
        greater(self.stride.speed, self.top_speed)
    }
}

/// What the walker has to push against.
#[derive(Clone, Copy)]
pub enum Grip {
    Firm,
    /// Ground that can change its velocity by only `traction`, while gravity pulls it along the slope.
    Slippery {
        traction: Real,
        slope_pull: Vec2,
    },
    /// Ground that is too steep, which falls away along this unit vector.
    Steep {
        downhill: Vec2,
    },
    Air {
        braking: Option<Real>,
    },
    /// The air after a launch or on a rope, where steering bends its way by up to `acceleration` and does not brake.
    Coasting {
        acceleration: Option<Real>,
    },
}

/// What the steering asks for in one tick.
#[derive(Clone, Copy, Default)]
pub struct Course {
    /// The angle to turn through about the up axis.
    pub yaw: Real,
    /// The velocity to reach, relative to the ground.
    pub velocity: Vec2,
    /// The way that the stick points, if it is tilted.
    pub heading: Vec2,
    /// The facing after the turn, if the walker's own velocity turns with it.
    pub new_facing: Option<Vec2>,
    /// A direction whose share of the acceleration comes first.
    pub priority: Option<Vec2>,
    pub is_pivot: bool,
}

impl Course {
    /// A lock on a target needs the world, so it is not steered here. It stands, as a released stick does.
    #[inline(always)]
    pub fn new(steering: &Steering, axes: &LevelAxes, handling: &Handling) -> Self {
        match *steering {
            Steering::Walk(direction) => {
                let heading = axes.project(direction);
                let throttle = lesser(heading.length(), 1.0);
                Self::along_facing(handling.yaw_towards(heading, 0.0), handling.top_speed * throttle, heading)
            }
            Steering::Strafe { direction, aim } => {
                Self::sideways(handling.yaw_towards(axes.project(aim), 0.0), axes.project(direction), handling)
            }
            Steering::FirstPerson { direction, aim } => {
                Self::sideways(angle_to(axes.project(aim)).unwrap_or(0.0), axes.project(direction), handling)
            }
            Steering::Tank(stick) => {
                let yaw = handling.limit_yaw(-stick.x() * handling.turn.tank_rate * handling.dt);
                Self::along_facing(yaw, handling.top_speed * stick.y(), Vec2::X * stick.y())
            }
            Steering::Released | Steering::Refused(_) | Steering::LockOn { .. } => Self::default(),
        }
    }

    #[inline(always)]
    fn along_facing(yaw: Real, speed: Real, heading: Vec2) -> Self {
        let (sin, cos) = sin_cos(yaw);
        let new_facing = Vec2::new(cos, sin);
        Self {
            yaw,
            velocity: new_facing * speed,
            heading,
            new_facing: Some(new_facing),
            priority: None,
            is_pivot: false,
        }
    }

    #[inline]
    fn sideways(yaw: Real, direction: Vec2, handling: &Handling) -> Self {
        let heading = direction.clamp_length_max(1.0);
        Self { yaw, velocity: heading * handling.top_speed, heading, ..Self::default() }
    }

    /// Keeps the turn, but sends the travel straight along the stick.
    #[inline]
    pub fn pivot(&mut self) {
        self.velocity = self.heading.normalize_or_zero() * self.velocity.length();
        self.new_facing = None;
        self.is_pivot = true;
    }

    /// Whether the stick is tilted.
    #[inline]
    pub fn is_steered(&self) -> bool {
        self.heading != Vec2::ZERO
    }

    /// `velocity` after one tick of following this course.
    #[inline]
    pub fn accelerate(&self, velocity: Vec2, grip: Grip, handling: &Handling) -> Vec2 {
        let in_air = handling.stride.air_acceleration.map(|limit| limit * handling.dt);
        match grip {
            Grip::Firm => self.on_firm_ground(velocity, handling),
            Grip::Slippery { traction, slope_pull } => {
                let sliding = velocity + slope_pull * handling.dt;
                let wanted = self.on_firm_ground(velocity, handling);
                sliding + (wanted - sliding).clamp_length_max(traction * handling.dt)
            }
            Grip::Steep { downhill } => {
                // Feet that have no hold neither climb nor brake.
                let change = self.change_from(velocity, in_air);
                velocity + change - downhill * change.dot(downhill).min(0.0)
            }
            Grip::Air { braking: None } => velocity + self.change_from(velocity, in_air),
            Grip::Air { braking: Some(braking) } => self.in_air_braking_by(velocity, in_air, braking * handling.dt),
            Grip::Coasting { acceleration } => {
                let limit = acceleration.map(|limit| limit * handling.dt);
                let bent = drawn_along(velocity.extend(0.0), self.velocity.extend(0.0), limit).truncate();
                bent.clamp_length_max(velocity.length().max(handling.top_speed))
            }
        }
    }

    /// Steering changes `velocity` by up to `limit`. Unless the stick points back, only `braking` takes speed off.
    fn in_air_braking_by(&self, velocity: Vec2, limit: Option<Real>, braking: Real) -> Vec2 {
        let (speed, wanted) = (velocity.length(), self.velocity.length());
        if wanted * wanted >= SAME_SPEED_SQUARED * speed * speed || self.velocity.dot(velocity) < 0.0 {
            return velocity + self.change_from(velocity, limit);
        }
        let way = self.velocity.normalize_or(velocity / speed);
        let turn = way * speed - velocity;
        let bent = velocity + limit.map_or(turn, |limit| turn.clamp_length_max(limit * wanted / speed));
        bent.normalize_or_zero() * greater(speed - braking, wanted)
    }

    #[inline(always)]
    fn on_firm_ground(&self, velocity: Vec2, handling: &Handling) -> Vec2 {
        let velocity = self.carried_round_turn(velocity, handling);
        let is_slowing = self.velocity.length_squared() < SAME_SPEED_SQUARED * velocity.length_squared()
            || (self.is_pivot && self.velocity.dot(velocity) < 0.0);
        let limit = if is_slowing { handling.stride.braking } else { handling.acceleration };
        velocity + self.change_from(velocity, limit.map(|limit| limit * handling.dt))
    }

    /// Turning costs no acceleration, so the walker keeps its speed through a curve. A shove does not turn with it.
    #[inline(always)]
    fn carried_round_turn(&self, velocity: Vec2, handling: &Handling) -> Vec2 {
        let own_speed = within(velocity.x, handling.own_speed_limit());
        let Some(facing) = self.new_facing.filter(|facing| own_speed * self.velocity.dot(*facing) > 0.0) else {
            return velocity;
        };
        let turned = velocity + (facing - Vec2::X) * own_speed;
        // Turning towards a sideways speed would add the two up.
        let gains_speed = turned.length_squared() > ROUNDED_UP * velocity.length_squared();
        if gains_speed { turned * (velocity.length_squared() / turned.length_squared()).sqrt() } else { turned }
    }

    /// The change that takes `velocity` towards the course's, by no more than `limit`.
    #[inline(always)]
    fn change_from(&self, velocity: Vec2, limit: Option<Real>) -> Vec2 {
        let change = self.velocity - velocity;
        let Some(limit) = limit else { return change };
        let Some(first) = self.priority else { return change.clamp_length_max(limit) };
        let wanted = change.dot(first);
        let granted = within(wanted, PRIORITY_SHARE * limit);
        let spare = (limit * limit - granted * granted).sqrt();
        let changed = velocity + first * granted + (change - first * wanted).clamp_length_max(spare);
        // The part that lags must not make it faster than it was or means to be.
        changed.clamp_length_max(greater(velocity.length(), self.velocity.length())) - velocity
    }
}

/// The unit vector that `steering` travels along, or else straight ahead.
pub fn way_of(steering: &Steering, axes: &LevelAxes) -> Vec2 {
    let way = match *steering {
        Steering::Strafe { direction, .. } | Steering::FirstPerson { direction, .. } => axes.project(direction),
        Steering::Tank(stick) => Vec2::X * stick.y(),
        Steering::LockOn { stick, .. } => Vec2::new(stick.y(), -stick.x()),
        Steering::Walk(_) | Steering::Released | Steering::Refused(_) => Vec2::X,
    };
    way.normalize_or(Vec2::X)
}

/// The angle from the facing to `direction`, the short way.
#[inline(always)]
pub fn angle_to(direction: Vec2) -> Option<Real> {
    if direction.length_squared() >= NO_DIRECTION { Some(short_way(atan2(direction.y, direction.x))) } else { None }
}
