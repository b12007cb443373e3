//! A third-person camera.

mod aim;
mod config;
mod room;

use rapier3d::prelude::*;

use aim::Aim;
pub use config::FollowCameraConfig;
use room::Room;

use super::carriage::Carriage;
use super::sighting::Sighting;
use super::smoothing::{share_behind, share_closed};
use crate::abilities::settings_methods;
use crate::math::{capped, flatten};
use crate::{Controller, Error, Senses, Target, View, Walker, check};

/// Its clearance is no more than this share of the walker's radius, so that it fits wherever the walker does.
const MOST_CLEARANCE: Real = 0.8;
/// It trails by no more than this share of the walker's height.
const LONGEST_LAG: Real = 0.75;
/// Under a low roof its usual pitch rises to this, and a steeper one by as much, if that gives it this share of its distance more.
const FLAT_PITCH: Real = -0.05;
const WORTH_FLATTENING: Real = 0.1;
/// It follows a change of the walker's way up over this many seconds.
const TIPPING_TIME: Real = 0.1;
/// A walker that is slower than this, in units a second, is not followed round.
const STANDING: Real = 0.1;

/// A camera that trails a walker, whichever way is up, and keeps out of what the walker would sense.
///
/// It comes in at once for a wall and eases back out, but looks past thin things. It only reads, so it needs no saving
/// and no rollback.
///
/// ```
/// use footwork::{Controller, FollowCamera, Stick, View, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
/// let mut hero = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
/// let mut camera = FollowCamera::default();
///
/// // each fixed tick
/// hero.walk(Stick::new(0.0, 1.0).direction(camera.forward(), Vector::Y));
/// hero.update(&mut world)?;
/// world.step();
///
/// // each frame
/// # let (frame_time, yaw, pitch) = (1.0 / 144.0, 0.0, 0.0);
/// camera.orbit(yaw, pitch);
/// let pose = camera.follow(&hero, &View::from(&world).with_dt(frame_time))?;
/// assert!(pose.translation.z > 4.0);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FollowCamera {
    config: FollowCameraConfig,
    /// There is none before it first follows, nor after a cut.
    aim: Option<Aim>,
    boom: Option<Boom>,
    sighting: Sighting,
    /// The yaw and the pitch that wait for it to have an aim.
    early_orbit: [Real; 2],
    has_bad_orbit: bool,
    target: Option<Target>,
    is_recentring: bool,
    /// For how many seconds the walker has moved with no orbit.
    left_alone_for: Real,
    carriage: Carriage,
}

/// What eases between the walker and the camera.
#[derive(Clone, Copy, Debug)]
struct Boom {
    /// How far behind the walker's feet it trails.
    lag: Vector,
    height: Real,
    shoulder: Real,
    /// How far out it has eased, and how far out it is. The second is less while the first is in a thin thing.
    eased_distance: Real,
    distance: Real,
    /// How far its pitch has risen for a low roof, in radians.
    rise: Real,
}

settings_methods!(FollowCamera, FollowCameraConfig);

impl FollowCamera {
    /// Turns the view to the left by `yaw` and upwards by `pitch`, in radians. If either is not finite, it does not
    /// turn, and the next [`follow`](Self::follow) errs.
    pub fn orbit(&mut self, yaw: Real, pitch: Real) {
        if !check::is_sane(Vector::new(yaw, pitch, 0.0)) {
            self.has_bad_orbit = true;
        } else if yaw != 0.0 || pitch != 0.0 {
            (self.is_recentring, self.left_alone_for) = (false, 0.0);
            match &mut self.aim {
                Some(aim) => aim.turn(yaw, pitch, &self.config),
                None => self.early_orbit = [self.early_orbit[0] + yaw, self.early_orbit[1] + pitch],
            }
        }
    }

    /// Eases round behind the walker, until it is there or is next orbited.
    pub fn recentre(&mut self) {
        self.is_recentring = true;
    }

    /// Keeps `target` in the picture beyond the walker, as for a lock-on, until it is given `None`.
    pub fn frame(&mut self, target: Option<Target>) {
        self.target = target;
    }

    /// Starts afresh behind the walker at the next [`follow`](Self::follow), as for a respawn or another walker.
    ///
    /// A teleport needs no call. The camera then goes along at once, and keeps its heading.
    pub fn cut(&mut self) {
        (self.aim, self.boom, self.is_recentring) = (None, None, false);
    }

    /// Adds `offset` to the points that it holds. See [`Controller::shift_origin`].
    pub fn shift_origin(&mut self, offset: impl Into<Vector>) {
        let offset = self.sighting.shift_origin(offset.into());
        if let Some(Target::Point(point)) = &mut self.target {
            *point += offset;
        }
    }

    /// The unit vector that it looks along, to read a stick against. It is −Z until it has followed a walker.
    pub fn forward(&self) -> Vector {
        self.aim.map_or(Vector::NEG_Z, |aim| aim.forward_at(raised(aim.pitch, self.boom.map_or(0.0, |it| it.rise))))
    }

    /// How far it is from the point that it looks at, in metres. Fade the walker's model out when this is small.
    pub fn distance(&self) -> Real {
        self.boom.map_or(self.config.distance, |boom| boom.distance)
    }

    /// Moves on by the view's `dt`, and gives its pose. That looks along its −Z, with +Y up.
    ///
    /// # Errors
    /// If the walker's body is gone, or `dt` is bad. It then stays as it was. It also errs once after a bad
    /// [`orbit`](Self::orbit), or as it drops a target that is gone.
    pub fn follow(&mut self, walker: &Walker, view: &View<'_>) -> Result<Pose, Error> {
        self.follow_drawn(walker, view, None)
    }

    /// Like [`follow`](Self::follow), for a walker that is drawn with its feet at `feet`, between two ticks.
    ///
    /// # Errors
    /// Likewise, and if `feet` is not finite.
    pub fn follow_at(&mut self, walker: &Walker, view: &View<'_>, feet: impl Into<Vector>) -> Result<Pose, Error> {
        let feet = feet.into();
        check::vector("feet", feet)?;
        self.follow_drawn(walker, view, Some(feet))
    }

    fn follow_drawn(&mut self, walker: &Walker, view: &View<'_>, drawn: Option<Vector>) -> Result<Pose, Error> {
        view.advances()?;
        let senses = &walker.senses(view)?;
        let feet = drawn.unwrap_or(senses.feet());
        if std::mem::take(&mut self.has_bad_orbit) {
            return Err(Error::InvalidIntent { setter: "orbit", allowed: "finite" });
        }
        let target =
            self.target.map(|target| place_of(target, walker, view)).transpose().inspect_err(|_| self.target = None)?;

        let moved = feet - self.sighting.feet;
        let has_teleported = self.sighting.follow(senses, feet, senses.facing());
        self.boom = self.boom.filter(|_| !has_teleported);
        let is_new = self.boom.is_none();
        let carried = match drawn {
            Some(_) => self.carriage.follow_evenly(walker, view),
            None => self.carriage.follow(walker, view).0,
        };
        let aim = self.turn(senses, carried, target.map(|place| place - feet));
        let mut boom = self.trail(senses, moved);
        // A deck is drawn behind its last step too, so the camera finds room beside it as that step left it.
        let ahead = walker.ground_velocity() * time_behind(senses, feet);
        let radius = walker.config().body.radius.min(0.5 * walker.height());
        let clearance = self.config.clearance.min(MOST_CLEARANCE * radius);
        let place = senses.ask_scenery(|scenery| {
            let room = Room { scenery, up: aim.up, clearance, thin_width: self.config.thin_width };
            // The capsule's upper end is clear of every wall and roof.
            let upright = *senses.body().rotation() * walker.config().body.local_up;
            let neck = feet + ahead + upright * (walker.height() - radius);
            let pivot =
                room.towards(neck, feet + ahead - boom.lag + aim.up * boom.height + aim.right() * boom.shoulder);
            let share = if is_new { 1.0 } else { share_closed(self.config.ease_time, view.dt()) };
            Some(boom.extend(&room, &aim, pivot, &self.config, share) - ahead)
        });
        (self.aim, self.boom) = (Some(aim), Some(boom));
        let (right, back) = (aim.right(), -self.forward());
        let rotation = Rotation::from_mat3(&Matrix::from_cols(right, back.cross(right), back)).normalize();
        Ok(Pose::from_parts(place.unwrap_or(feet), rotation))
    }

    /// Its aim after this frame, in which the ground has made a `turn`.
    fn turn(&mut self, senses: &Senses<'_>, turn: Rotation, to_target: Option<Vector>) -> Aim {
        let (config, dt) = (&self.config, senses.view().dt());
        let turn = if config.turns_with_ground && self.aim.is_some() { turn } else { Rotation::IDENTITY };
        let mut aim = self.aim.unwrap_or(Aim { up: senses.up(), heading: senses.facing(), pitch: config.pitch });
        let [yaw, pitch] = std::mem::take(&mut self.early_orbit);
        aim.turn(yaw, pitch, config);
        aim.carry(turn, senses.up(), if self.boom.is_some() { share_closed(TIPPING_TIME, dt) } else { 1.0 });
        let is_moving = senses.walker().ground_speed() > STANDING * senses.scale();
        self.left_alone_for = if is_moving { self.left_alone_for + dt } else { 0.0 };
        let is_due = is_moving && config.recentre_delay.is_some_and(|delay| self.left_alone_for > delay);
        if let Some(way) = to_target {
            aim.turn_towards(way, config, dt);
        } else if self.is_recentring || is_due {
            self.is_recentring &= !aim.turn_towards(senses.facing() * config.distance.max(senses.scale()), config, dt);
        }
        aim
    }

    /// The boom, once it has trailed a walker that has `moved`.
    fn trail(&self, senses: &Senses<'_>, moved: Vector) -> Boom {
        let (config, walker, view, up) = (&self.config, senses.walker(), senses.view(), senses.up());
        let (dt, height) = (view.dt(), config.height_share * walker.height());
        let Some(last) = self.boom else {
            let (shoulder, distance) = (config.shoulder, config.distance);
            return Boom { lag: Vector::ZERO, height, shoulder, eased_distance: distance, distance, rise: 0.0 };
        };
        // It trails only the walker's own move, and not that of a deck. Where the two mix, the velocity tells them apart.
        let past_ground = walker.velocity_past_ground(view.bodies());
        let moved = if walker.velocity(view.bodies()) == Some(past_ground) { moved } else { past_ground * dt };
        let trailing = |lag: Vector, moved: Vector, time: Real| {
            lag * (1.0 - share_closed(time, dt)) + moved * share_behind(time, dt)
        };
        let lag = trailing(flatten(last.lag, up), flatten(moved, up), config.level_lag)
            + trailing(up * last.lag.dot(up), up * moved.dot(up), config.vertical_lag);
        Boom {
            lag: capped(lag, LONGEST_LAG * walker.config().body.height),
            height: last.height + (height - last.height) * share_closed(config.vertical_lag, dt),
            shoulder: last.shoulder + (config.shoulder - last.shoulder) * share_closed(config.ease_time, dt),
            ..last
        }
    }
}

impl Boom {
    /// Goes this `share` of the way to its usual distance behind `pivot`, as far as there is room. Returns its end.
    fn extend(
        &mut self,
        room: &Room<'_>,
        aim: &Aim,
        pivot: Vector,
        config: &FollowCameraConfig,
        share: Real,
    ) -> Vector {
        let room_at =
            |rise: Real, distance: Real| room.along(pivot, -aim.forward_at(raised(aim.pitch, rise)), distance);
        let (wanted, full_rise) = (config.distance, (FLAT_PITCH - config.pitch).max(0.0));
        let usual = room_at(0.0, wanted);
        let is_roofed =
            aim.pitch < FLAT_PITCH && usual < wanted && usual + WORTH_FLATTENING * wanted < room_at(full_rise, wanted);
        self.rise += (Real::from(is_roofed) * full_rise - self.rise) * share;
        let eased = self.eased_distance + (wanted - self.eased_distance) * share;
        let is_as_usual = self.rise == 0.0 && eased <= wanted;
        self.eased_distance = eased.min(if is_as_usual { usual } else { room_at(self.rise, wanted.max(eased)) });
        self.distance = if eased < wanted { room_at(self.rise, self.eased_distance) } else { self.eased_distance };
        pivot - aim.forward_at(raised(aim.pitch, self.rise)) * self.distance
    }
}

/// How many seconds before the end of the last step a walker had its feet at `feet`.
fn time_behind(senses: &Senses<'_>, feet: Vector) -> Real {
    let velocity = senses.velocity();
    let seconds = (senses.feet() - feet).dot(velocity) / velocity.length_squared();
    if seconds > 0.0 { seconds.min(senses.view().parameters().dt) } else { 0.0 }
}

fn raised(pitch: Real, rise: Real) -> Real {
    pitch + rise.min(FLAT_PITCH - pitch).max(0.0)
}

fn place_of(target: Target, walker: &Walker, view: &View<'_>) -> Result<Vector, Error> {
    target.validate(walker.body())?;
    let place = target.position(view).ok_or(Error::TargetMissing(target.body().unwrap_or_default()))?;
    check::vector("target", place).map(|()| place)
}
