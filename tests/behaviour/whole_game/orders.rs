//! What a game can tell a walker, as values that can be printed and given again in a replay.

use super::mesh_keeper::LAWN;
use super::player::{Hero, carry_for, fly_for, parkour_for, traversal_for};
use crate::rig::*;

#[derive(Clone, Copy, Debug)]
pub enum Order {
    Walk(Vector),
    Strafe(Vector, Vector),
    FirstPerson(Vector, Vector),
    Tank(Stick),
    LockOn(Target, Stick),
    GoTo(Vector),
    GoAboard(Target),
    Patrol(Vector, Vector),
    Follow(Target, Real),
    Flee(Target, Real),
    Surround(Target, Real),
    Wander(Vector, Real, u64),
    /// What the lawn costs it.
    LawnCost(Option<Real>),
    FinishLink,
    Jump(bool),
    Crouch(bool),
    Dash,
    DropThrough,
    Fly(bool),
    SpeedScale(Real),
    TimeScale(Real),
    Launch(Vector),
    KnockBack(Vector, Real),
    MoveBy(Vector),
    /// The feet, and the velocity of what is below them. A post that it is tied to goes with it.
    Teleport(Vector, Vector),
    Configure(Build),
    PickUp,
    Throw(Vector),
    Suspend,
    /// It may find no room.
    Resume(Vector),
    ResumeAt(Vector, Vector),
}

/// A walker's settings, in few enough words to print.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    preset: &'static str,
    size: &'static str,
    pace: Real,
    air_jumps: u32,
    shins: bool,
    snaps: bool,
}

impl Build {
    pub fn any(rng: &mut fastrand::Rng) -> Self {
        Self {
            preset: ["default", "default", "default", "adventure", "platformer", "shooter"][rng.usize(..6)],
            size: ["default", "default", "default", "tiny", "giant", "wide"][rng.usize(..6)],
            pace: [1.0, 1.0, 0.6, 1.6][rng.usize(..4)],
            air_jumps: u32::from(rng.u8(..4) == 0),
            shins: rng.u8(..4) == 0,
            snaps: rng.u8(..8) != 0,
        }
    }

    /// A tiny walker's mesh of the yard would take too long to bake, and the others leave no room for a crowd.
    pub fn any_for_navigators(rng: &mut fastrand::Rng) -> Self {
        Self { size: "default", pace: 1.0, ..Self::any(rng) }
    }

    pub fn config(self) -> WalkerConfig {
        let (_, sized) = crate::audit::builds().into_iter().find(|(size, _)| *size == self.size).unwrap();
        let preset = match self.preset {
            "adventure" => WalkerConfig::adventure(),
            "platformer" => WalkerConfig::platformer(),
            "shooter" => WalkerConfig::shooter(),
            _ => WalkerConfig::default(),
        };
        let mut config = preset.scaled(super::player::scale_of(&sized));
        (config.body, config.ground) = (sized.body, sized.ground);
        config.stride.speed *= self.pace;
        (config.jump.air_jumps, config.body.shins) = (self.air_jumps, self.shins);
        config.ground.snap_distance = config.ground.snap_distance.filter(|_| self.snaps);
        config
    }
}

impl Order {
    pub fn give(self, hero: &mut Hero, world: &mut PhysicsWorld, surfaces: &SurfaceMap<'_>) {
        if let Self::Teleport(feet, _) = self {
            let posts: Vec<_> = world.impulse_joints.attached_joints(hero.body()).map(|(post, ..)| post).collect();
            for post in posts.into_iter().filter(|post| *post != hero.body()) {
                world.bodies[post].set_translation(feet + super::player::TO_POST, true);
            }
        }
        self.tell(hero, &mut Physics::from(world).with_surfaces(surfaces));
    }

    fn tell(self, hero: &mut Hero, world: &mut dyn AsPhysics) {
        let (walker, (navigator, carry, fly, traversal, parkour)) = (&mut hero.walker, &mut hero.abilities);
        match self {
            Self::Walk(direction) => walker.walk(direction),
            Self::Strafe(direction, aim) => walker.strafe(direction, aim),
            Self::FirstPerson(direction, aim) => walker.first_person(direction, aim),
            Self::Tank(stick) => walker.tank(stick),
            Self::LockOn(target, stick) => walker.lock_on(target, stick),
            Self::GoTo(place) => navigator.iter_mut().for_each(|navigator| navigator.go_to(place)),
            Self::GoAboard(place) => navigator.iter_mut().for_each(|navigator| navigator.go_to(place)),
            Self::LawnCost(cost) => {
                navigator.iter_mut().for_each(|navigator| navigator.set_area_cost(LAWN, cost).unwrap())
            }
            Self::FinishLink => navigator.iter_mut().for_each(Navigator::finish_link),
            Self::Patrol(first, second) => navigator.iter_mut().for_each(|navigator| navigator.patrol([first, second])),
            Self::Follow(target, distance) => {
                navigator.iter_mut().for_each(|navigator| navigator.follow(target, distance))
            }
            Self::Flee(threat, distance) => navigator.iter_mut().for_each(|navigator| navigator.flee(threat, distance)),
            Self::Surround(target, distance) => {
                navigator.iter_mut().for_each(|navigator| navigator.surround(target, distance))
            }
            Self::Wander(centre, radius, seed) => {
                navigator.iter_mut().for_each(|navigator| navigator.wander(centre, radius, seed))
            }
            Self::Jump(is_held) => walker.set_jump(is_held),
            Self::Crouch(is_held) => walker.set_crouch(is_held),
            Self::Dash => walker.dash(),
            Self::DropThrough => walker.drop_through(),
            Self::Fly(is_flying) => fly.iter_mut().for_each(|fly| fly.set_flying(is_flying)),
            Self::SpeedScale(factor) => walker.set_speed_scale(factor),
            Self::TimeScale(factor) => walker.set_time_scale(factor),
            Self::Launch(velocity) => walker.launch(velocity),
            Self::KnockBack(velocity, seconds) => walker.knock_back(velocity, seconds),
            Self::MoveBy(displacement) => walker.move_by(displacement),
            Self::Teleport(feet, velocity) => walker.teleport_moving(world, feet, Vector::ZERO, velocity).unwrap(),
            Self::PickUp => carry.iter_mut().for_each(Carry::pick_up_nearest),
            Self::Throw(velocity) => carry.iter_mut().for_each(|carry| carry.throw(velocity)),
            Self::Suspend => walker.suspend(world).unwrap(),
            Self::Resume(near) => match walker.resume(world, near) {
                Ok(()) | Err(Error::NoRoom { .. }) => {}
                Err(error) => panic!("{error}"),
            },
            Self::ResumeAt(feet, velocity) => walker.resume_at(world, feet, velocity).unwrap(),
            Self::Configure(build) => {
                let config = build.config();
                if config.body.height != walker.config().body.height {
                    traversal.iter_mut().for_each(|traversal| *traversal = traversal_for(&config));
                    parkour.iter_mut().for_each(|parkour| *parkour = parkour_for(&config));
                    carry.iter_mut().for_each(|carry| *carry = carry_for(&config));
                    fly.iter_mut().for_each(|fly| *fly = fly_for(&config));
                }
                walker.set_config(config).unwrap();
            }
        }
    }

    /// Whether it puts the walker somewhere new, if it succeeds.
    pub fn is_arrival(self) -> bool {
        matches!(self, Self::Teleport(..) | Self::Resume(_) | Self::ResumeAt(..))
    }

    /// The velocity that it forces on the walker.
    pub fn throw(self, dt: Real) -> Option<Vector> {
        match self {
            Self::Launch(velocity) | Self::KnockBack(velocity, _) | Self::Teleport(_, velocity) => Some(velocity),
            Self::MoveBy(displacement) => Some(displacement / dt),
            _ => None,
        }
    }

    /// Whether it lets go of the stick, if it steers at all.
    pub fn releases_stick(self) -> Option<bool> {
        match self {
            Self::Walk(way) | Self::Strafe(way, _) | Self::FirstPerson(way, _) => Some(way == Vector::ZERO),
            Self::Tank(stick) => Some(stick.y() == 0.0),
            Self::LockOn(..)
            | Self::GoTo(_)
            | Self::GoAboard(_)
            | Self::Patrol(..)
            | Self::Follow(..)
            | Self::Flee(..)
            | Self::Surround(..)
            | Self::Wander(..) => Some(false),
            _ => None,
        }
    }
}

/// One tick's orders, for a predictor. The game has given them already, so they are given only in replays.
#[derive(Clone)]
pub struct Orders {
    orders: Vec<Order>,
    is_traced: bool,
    is_replay: std::cell::Cell<bool>,
}

impl Orders {
    pub fn given(orders: &[Order], is_traced: bool) -> Self {
        Self { orders: orders.into(), is_traced, is_replay: false.into() }
    }
}

impl GiveInput<Hero> for Orders {
    fn give_to(&self, hero: &mut Hero, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        if self.is_replay.replace(true) {
            if self.is_traced {
                let feet = physics.as_physics().view().bodies()[hero.body()].translation();
                println!(
                    "  replay from {feet:.3} {:?}, carried at {:.2}, on {:?}",
                    hero.walker.state(),
                    hero.walker.ground_velocity(),
                    hero.walker.ground().map(|it| it.collider.into_raw_parts().0)
                );
            }
            self.orders.iter().for_each(|order| order.tell(hero, physics));
        }
        Ok(())
    }
}
