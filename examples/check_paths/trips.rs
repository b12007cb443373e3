//! Navigators that make their trips together.

use footwork::{Character, Controller, Error, NavMesh, Navigator, Physics, Status, Walker, WalkerConfig};
use rapier3d::prelude::*;

/// One is there if it is `Done` within this many metres of its goal.
const NEAR: Real = 0.1;
/// They have this many seconds and one more for each of them, besides what the longest trip takes at this share of their speed.
const GRACE: Real = 10.0;
const SLOWEST: Real = 0.4;

#[derive(Clone, Copy)]
pub struct Trip {
    pub start: Vector,
    pub goal: Vector,
    /// The length of the shortest walk.
    pub shortest: Real,
}

/// How it stood when it got there, or when time ran out.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub end: Vector,
    pub walked: Real,
    pub status: Status,
    pub is_there: bool,
    /// Whether it has gone down further than its settings allow, even after it got there.
    pub has_fallen: bool,
}

struct Traveller {
    npc: Character<Navigator>,
    goal: Vector,
    outcome: Outcome,
    /// The height at which it last stood.
    stood_at: Real,
}

impl Traveller {
    fn is_on_way(&self) -> bool {
        !self.outcome.is_there
    }

    fn note_step(&mut self, world: &PhysicsWorld) {
        let (feet, Character { walker, abilities, .. }) = (world.bodies[self.npc.body()].translation(), &self.npc);
        let deepest = abilities.config().max_drop.unwrap_or(Real::MAX) + walker.config().ground.step_height;
        self.outcome.has_fallen |= self.stood_at - feet.y > deepest;
        self.stood_at = if walker.is_grounded() { feet.y } else { self.stood_at };
        if self.is_on_way() {
            let walked = self.outcome.walked + self.outcome.end.distance(feet);
            let (off, status) = (feet - self.goal, abilities.status());
            // On stairs, the feet rest on the edge of the next step.
            let is_near = off.with_y(0.0).length() < NEAR && off.y.abs() < walker.config().ground.step_height;
            self.outcome =
                Outcome { end: feet, walked, status, is_there: is_near && status == Status::Done, ..self.outcome };
        }
    }
}

pub fn travel(
    world: &mut PhysicsWorld,
    mesh: &NavMesh,
    trips: &[Trip],
    speed_scale: Real,
) -> Result<Vec<Outcome>, Error> {
    let config = WalkerConfig::default();
    let set_off = |trip: &Trip| {
        let mut npc = Character::new(Walker::spawn(world, trip.start, config)?, Navigator::default());
        npc.walker.set_speed_scale(speed_scale);
        npc.abilities.go_to(trip.goal);
        let outcome =
            Outcome { end: trip.start, walked: 0.0, status: Status::Running, is_there: false, has_fallen: false };
        Ok(Traveller { npc, goal: trip.goal, outcome, stood_at: trip.start.y })
    };
    let mut travellers = trips.iter().map(set_off).collect::<Result<Vec<_>, Error>>()?;
    let longest = trips.iter().map(|trip| trip.shortest).fold(0.0, Real::max);
    let seconds = GRACE + (trips.len() - 1) as Real + longest / (SLOWEST * config.stride.speed * speed_scale);
    for _ in 0..(seconds / world.integration_parameters.dt) as usize {
        let mut physics = Physics::from(&mut *world).with_nav_mesh(mesh);
        travellers.iter_mut().try_for_each(|traveller| traveller.npc.update(&mut physics))?;
        world.step();
        travellers.iter_mut().for_each(|traveller| traveller.note_step(world));
        if !travellers.iter().any(Traveller::is_on_way) {
            break;
        }
    }
    for traveller in &travellers {
        world.remove_body(traveller.npc.body());
    }
    Ok(travellers.into_iter().map(|traveller| traveller.outcome).collect())
}
