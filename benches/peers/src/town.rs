//! Navigators in the generated town: the worst tick after new goals, and the gain from a second core.

use fastrand::Rng;
use rapier3d::prelude::*;

use crate::houses::{PITCH, houses};
use crate::throng::Throng;
use crate::timing::{median, timed};
use crate::trial::Outcome;

/// All get new goals at once, this many times and this many ticks apart.
const ROUNDS: usize = 5;
const TICKS_IN_ROUND: usize = 400;
/// The same ticks are run this many times. The least time of each is what it costs when nothing disturbs it.
const REPEATS: usize = 3;

/// So many navigators, spread along the streets of a town with `blocks` each way.
fn crowd(blocks: usize, count: usize) -> Outcome<(Throng, Vec<Vector>)> {
    let in_street = count.div_ceil(blocks + 1);
    let place = |index: usize| {
        let along = (index % in_street) as Real / in_street as Real * blocks as Real;
        Vector::new((index / in_street) as Real, 0.0, along) * PITCH
    };
    let (mut throng, places): (_, Vec<_>) = (Throng::in_world(houses(blocks))?, (0..count).map(place).collect());
    places.iter().try_for_each(|place| throng.add(*place, *place))?;
    Ok((throng, places))
}

fn send_all(throng: &mut Throng, goals: &mut [Vector], rng: &mut Rng) {
    rng.shuffle(goals);
    throng.npcs.iter_mut().zip(goals).for_each(|(npc, goal)| npc.abilities.go_to(*goal));
}

pub fn new_goals() -> Outcome<()> {
    const COUNT: usize = 1000;
    let mut rounds = [[f64::MAX; TICKS_IN_ROUND]; ROUNDS];
    for _ in 0..REPEATS {
        let ((mut throng, mut goals), mut rng) = (crowd(9, COUNT)?, Rng::with_seed(2));
        for ticks in &mut rounds {
            send_all(&mut throng, &mut goals, &mut rng);
            ticks.iter_mut().for_each(|least| *least = least.min(1.0e3 * timed(|| throng.tick()).1));
        }
    }
    let usual = median(rounds.as_flattened().iter().copied());
    let worst = median(rounds.map(|ticks| ticks.into_iter().fold(0.0, f64::max)));
    println!(
        "After {COUNT} new goals the worst tick takes {worst:.2} ms, and the median {usual:.2}: {:.2}",
        worst / usual
    );
    Ok(())
}

/// It goes by the clock on the wall, as the work is on several threads.
#[cfg(feature = "parallel")]
pub fn two_cores() -> Outcome<()> {
    use crate::timing::TICKS_IN_TURN;

    const COUNT: usize = 10_000;
    const TURNS: usize = 30;
    let mut runs = Vec::new();
    for threads in [1, 2] {
        let (mut throng, mut goals) = crowd(29, COUNT)?;
        send_all(&mut throng, &mut goals, &mut Rng::with_seed(2));
        runs.push((rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, throng));
    }
    let mut turn = || {
        [0, 1].map(|run| {
            let ((threads, throng), start) = (&mut runs[run], std::time::Instant::now());
            threads.install(|| (0..TICKS_IN_TURN).for_each(|_| throng.tick()));
            1.0e3 * start.elapsed().as_secs_f64() / TICKS_IN_TURN as f64
        })
    };
    let turns: Vec<_> = (0..TURNS).map(|_| turn()).collect();
    let [one, two] = [0, 1].map(|run| median(turns.iter().map(|turn| turn[run])));
    let gain = median(turns.iter().map(|[one, two]| one / two));
    println!("A tick of {COUNT} navigators takes {one:.1} ms on one core and {two:.1} on two: {gain:.2} times as fast");
    Ok(())
}
