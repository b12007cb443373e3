//! How crowds flow through a door and across a level, and what one costs once it has settled.

use fastrand::Rng;
use footwork::{Controller, Error, Status};
use rapier3d::prelude::*;

use crate::level::{joined_places, world_of};
use crate::throng::{Throng, deepest_overlap};
use crate::timing::timed;

const DOOR_WIDTH: Real = 1.6;
const AT_DOOR: usize = 100;
const IN_LEVEL: usize = 1000;
const ROUND_GOAL: usize = 2000;
/// Crowds have this many seconds.
const TIME_LIMIT: Real = 60.0;
/// Starts in a level are at least this many metres apart, and so are goals.
const SPACING: Real = 0.7;
/// A navigator in a level has arrived once it has been `Done` within this many metres of its goal.
const NEAR_GOAL: Real = 1.0;
/// Each flow is measured with this many seeds, as a crowd is chaotic.
const SEEDS: u64 = 3;

/// What came of one run, and the deepest overlap in it.
struct Flow {
    figure: Real,
    overlap: Real,
}

pub fn run(level: Option<&ColliderBuilder>) -> Result<(), Error> {
    println!("| Crowd | Least | Mean | Most | Deepest overlap, m |\n|---|--:|--:|--:|--:|");
    print_row("Through a door, each second", through_door)?;
    if let Some(level) = level {
        print_row("Across the level in a minute, %", |seed| across_level(level, seed))?;
    }
    round_one_goal()
}

fn print_row(name: &str, measure: impl Fn(u64) -> Result<Flow, Error>) -> Result<(), Error> {
    let outcomes = (0..SEEDS).map(measure).collect::<Result<Vec<_>, _>>()?;
    let figures = || outcomes.iter().map(|outcome| outcome.figure);
    let (least, most) = (figures().fold(Real::MAX, Real::min), figures().fold(0.0, Real::max));
    let overlap = outcomes.iter().map(|outcome| outcome.overlap).fold(0.0, Real::max);
    println!("| {name} | {least:.1} | {:.1} | {most:.1} | {overlap:.3} |", figures().sum::<Real>() / SEEDS as Real);
    Ok(())
}

fn floor(half_width: Real) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_width, 0.5, half_width).translation(Vector::Y * -0.5)
}

/// How many pass in a second, from the start until the last is through.
fn through_door(seed: u64) -> Result<Flow, Error> {
    let wall =
        |side: Real| ColliderBuilder::cuboid(10.0, 3.0, 0.2).translation(Vector::X * side * (10.0 + 0.5 * DOOR_WIDTH));
    let (mut throng, mut rng) =
        (Throng::in_world(world_of([floor(20.0), wall(1.0), wall(-1.0)]))?, Rng::with_seed(seed));
    let side_of = |index: usize| if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    for index in 0..AT_DOOR {
        let (column, row) = ((index / 2 % 10) as Real, (index / 20) as Real);
        let place = Vector::new(1.2 * (column - 4.5) + 0.3 * rng.f32(), 0.0, 3.0 + 1.2 * row + 0.3 * rng.f32());
        throng.add(place * side_of(index), (place + Vector::Z * 5.0) * -side_of(index))?;
    }
    let through =
        |throng: &Throng| throng.feet().enumerate().filter(|(index, it)| it.z * side_of(*index) < 0.0).count();
    let mut overlap = 0.0;
    while through(&throng) < AT_DOOR && throng.seconds < TIME_LIMIT {
        throng.tick();
        overlap = deepest_overlap(throng.feet()).max(overlap);
    }
    Ok(Flow { figure: through(&throng) as Real / throng.seconds, overlap })
}

/// The percentage that arrive.
fn across_level(level: &ColliderBuilder, seed: u64) -> Result<Flow, Error> {
    let (mut throng, mut rng) = (Throng::in_world(world_of([level.clone()]))?, Rng::with_seed(seed));
    let [starts, goals] = [(); 2].map(|()| joined_places(&throng.mesh, IN_LEVEL, SPACING, &mut rng, |_| true));
    starts.iter().zip(&goals).try_for_each(|(start, goal)| throng.add(*start, *goal))?;
    let (mut has_arrived, mut overlap) = (vec![false; throng.npcs.len()], 0.0);
    while throng.seconds < TIME_LIMIT {
        throng.tick();
        overlap = deepest_overlap(throng.feet()).max(overlap);
        for (index, feet) in throng.feet().enumerate() {
            has_arrived[index] |=
                throng.npcs[index].abilities.status() == Status::Done && feet.distance(goals[index]) < NEAR_GOAL;
        }
    }
    let arrived = has_arrived.iter().filter(|it| **it).count();
    Ok(Flow { figure: 100.0 * arrived as Real / has_arrived.len() as Real, overlap })
}

fn round_one_goal() -> Result<(), Error> {
    let mut throng = Throng::in_world(world_of([floor(40.0)]))?;
    for index in 0..ROUND_GOAL {
        throng.add(Vector::new((index % 45) as Real - 22.0, 0.0, (index / 45) as Real - 22.0) * 1.5, Vector::ZERO)?;
    }
    let mean_of_a_second =
        |throng: &mut Throng| 1.0e6 * timed(|| (0..60).for_each(|_| throng.tick())).1 / (60 * ROUND_GOAL) as f64;
    let moving = mean_of_a_second(&mut throng);
    let asleep =
        |throng: &Throng| throng.npcs.iter().filter(|npc| throng.world.bodies[npc.body()].is_sleeping()).count();
    while asleep(&throng) < ROUND_GOAL && throng.seconds < TIME_LIMIT {
        throng.tick();
    }
    let (seconds, done) = (throng.seconds, throng.count(Status::Done));
    let settled = mean_of_a_second(&mut throng);
    println!(
        "\nOf {ROUND_GOAL} sent to one goal, {done} are done and {} asleep after {seconds:.0} s.",
        asleep(&throng)
    );
    println!("Each then costs {settled:.2} µs a tick, against {moving:.2} µs on the move: {:.2}", settled / moving);
    Ok(())
}
