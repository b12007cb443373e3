//! Navigators in a level, against DetourCrowd. Each agent has its own list of goals, and takes the next as it nears one.

use footwork::NavMesh;
use rapier3d::prelude::*;

use crate::foreign::{DetourCrowd, Recast};
use crate::level::{Level, joined_places, main_floor};
use crate::throng::{Throng, deepest_overlap};
use crate::timing::{TICKS_IN_TURN, timed};
use crate::travel::Travel;
use crate::trial::{Outcome, Trial, enough};

/// They start this many metres apart, and have reached a goal within this many.
const SPACING: Real = 1.5;
const NEAR_GOAL: Real = 1.0;
/// That is half a minute.
const TURNS: usize = 120;

enum Run<'a> {
    Footwork(Box<Throng>),
    Detour(DetourCrowd<'a>),
}

impl Run<'_> {
    fn go_to(&mut self, agent: usize, goal: Vector) {
        match self {
            Self::Footwork(throng) => throng.npcs[agent].abilities.go_to(goal),
            Self::Detour(crowd) => crowd.go_to(agent, goal),
        }
    }

    /// It is kept apart so that a profiler can name it.
    #[inline(never)]
    fn tick(&mut self) {
        match self {
            Self::Footwork(throng) => throng.tick(),
            Self::Detour(crowd) => crowd.tick(),
        }
    }

    fn feet(&self) -> Vec<Vector> {
        match self {
            Self::Footwork(throng) => throng.feet().collect(),
            Self::Detour(crowd) => crowd.feet().to_vec(),
        }
    }
}

#[derive(Clone, Default)]
struct Score {
    travel: Travel,
    goals: usize,
    overlap: Real,
}

/// Whether Detour can get to a place from the main floor of `mesh`.
pub fn is_on_both<'a>(mesh: &NavMesh, recast: &'a Recast<'_>) -> impl Fn(Vector) -> bool + use<'a> {
    let floor = main_floor(mesh);
    move |place| floor.is_some_and(|floor| recast.path_length(floor, place).is_some())
}

pub fn run(trial: &Trial) -> Outcome<()> {
    let level = &trial.level;
    let (mut scores, mut count) = (vec![Score::default(); trial.most_contenders().min(3)], 0);
    for mut rng in trial.seeds() {
        let (mut throng, recast) = (Throng::in_world(level.world())?, Recast::bake(level));
        let suits = is_on_both(&throng.mesh, &recast);
        let starts = enough(joined_places(&throng.mesh, trial.agents, SPACING, &mut rng, suits))?;
        starts.iter().try_for_each(|start| throng.add(*start, *start))?;
        count = starts.len();
        let detour = |is_cheapest| Run::Detour(DetourCrowd::new(Recast::bake(level), &starts, is_cheapest));
        let runs = [Run::Footwork(Box::new(throng)), detour(false), detour(true)];
        race(level, runs, &starts, &mut scores);
    }
    println!("| Navigators | Contender | µs | ÷ footwork | m/s | Goals reached | Deepest overlap, m | Fell out |");
    println!("|--:|---|{}", "--:|".repeat(6));
    for (name, Score { travel, goals, overlap }) in
        ["footwork", "DetourCrowd", "… with its cheapest avoidance"].into_iter().zip(&scores)
    {
        let (time, ratio) = (travel.microseconds(), travel.microseconds() / scores[0].travel.microseconds());
        let (speed, fallen) = (travel.speed(), travel.fallen);
        println!("| {count} | {name} | {time:.2} | {ratio:.2} | {speed:.2} | {goals} | {overlap:.2} | {fallen} |");
    }
    Ok(())
}

/// The `places` are in a random order, so each agent's goals are the ones that follow its own start.
fn race(level: &Level, runs: [Run<'_>; 3], places: &[Vector], scores: &mut [Score]) {
    let mut runs = runs.map(|run| (run, (0..places.len()).collect::<Vec<_>>()));
    for _ in 0..TURNS {
        for ((run, goals), score) in runs.iter_mut().zip(&mut *scores) {
            for _ in 0..TICKS_IN_TURN {
                let before = run.feet();
                let is_there =
                    |agent: &usize| before[*agent].distance(places[goals[*agent] % places.len()]) < NEAR_GOAL;
                let arrived: Vec<_> = (0..places.len()).filter(is_there).collect();
                score.goals += arrived.iter().filter(|agent| goals[**agent] != **agent).count();
                let ((), seconds) = timed(|| {
                    for agent in arrived {
                        goals[agent] += 1;
                        run.go_to(agent, places[goals[agent] % places.len()]);
                    }
                    run.tick();
                });
                score.travel.add(level, &before, &run.feet(), seconds);
            }
            score.overlap = score.overlap.max(deepest_overlap(run.feet()));
        }
    }
}
