//! A bake, one tile again and a path, against Recast and Detour.

use footwork::{NavMesh, View, WalkerConfig};
use rapier3d::prelude::*;

use crate::foreign::Recast;
use crate::level::joined_places;
use crate::navigators::is_on_both;
use crate::timing::{median, timed};
use crate::trial::{Outcome, Trial, enough};

/// Each figure is the median of this many rounds.
const ROUNDS: usize = 7;
/// In each round a tile is baked again at this many places.
const TILES: usize = 20;
/// A path is found from each place to this many others.
const GOALS_EACH: usize = 20;

pub fn run(trial: &Trial) -> Outcome<()> {
    let (level, config) = (&trial.level, WalkerConfig::default());
    let mut world = level.world();
    let (mut mesh, mut recast) = (NavMesh::bake(&View::from(&world), &config)?, Recast::bake(level));
    let mut rng = fastrand::Rng::with_seed(1);
    let places = enough(joined_places(&mesh, trial.agents, 0.0, &mut rng, is_on_both(&mesh, &recast)))?;
    let [mut bakes, mut tiles, mut paths] = [(); 3].map(|()| Vec::new());
    let pairs = (1..=GOALS_EACH).flat_map(|later| places.iter().copied().zip(places.iter().copied().skip(later)));
    let (pairs, mut lengths): (Vec<_>, _) = (pairs.collect(), Vec::new());
    for _ in 0..ROUNDS {
        let (baked, ours) = timed(|| NavMesh::bake(&View::from(&world), &config));
        bakes.push([baked.map(|_| ours)?, timed(|| Recast::bake(level)).1]);

        let our_length =
            |(from, to): &(Vector, Vector)| mesh.path(*from, *to).filter(|it| it.reaches_goal).map(|it| it.length());
        let ours = timed(|| Vec::from_iter(pairs.iter().map(our_length)));
        let theirs = timed(|| Vec::from_iter(pairs.iter().map(|(from, to)| recast.path_length(*from, *to))));
        paths.push([ours.1, theirs.1].map(|seconds| seconds / pairs.len() as f64));
        lengths = ours.0.into_iter().zip(theirs.0).filter_map(|(ours, theirs)| Some([ours?, theirs?])).collect();

        // A crate is put down and taken away again. One at a tile's edge changes two or four, so the time is for each tile.
        let (mut seconds, mut changed) = ([0.0; 2], [0; 2]);
        for place in places.iter().take(TILES) {
            let block = world.insert_collider(ColliderBuilder::cuboid(0.3, 0.6, 0.3).translation(*place), None);
            let (count, ours) = timed(|| mesh.rebake(&View::from(&world)));
            seconds = [seconds[0] + ours, seconds[1] + timed(|| recast.rebake_tile_at(*place)).1];
            changed = [changed[0] + count?, changed[1] + 1];
            world.remove_collider(block);
            mesh.rebake(&View::from(&world))?;
        }
        tiles.push([0, 1].map(|side| seconds[side] / changed[side] as f64));
    }
    println!("| | footwork, ms | Recast and Detour, ms | ÷ footwork |\n|---|--:|--:|--:|");
    for (name, rounds) in [("A bake", bakes), ("One tile again", tiles), ("A path", paths)] {
        let [ours, theirs] = [0, 1].map(|side| 1.0e3 * median(rounds.iter().map(|round| round[side])));
        let ratio = median(rounds.iter().map(|[ours, theirs]| theirs / ours));
        println!("| {name} | {ours:.4} | {theirs:.4} | {ratio:.2} |");
    }
    let [ours, theirs] = [0, 1].map(|side| lengths.iter().map(|pair| pair[side]).sum::<Real>() / lengths.len() as Real);
    let (both, all) = (lengths.len(), pairs.len());
    println!("\nBoth find {both} of {all} paths. Ours are {ours:.1} m long on average, and Detour's {theirs:.1} m.");
    Ok(())
}
