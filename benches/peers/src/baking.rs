//! What baking and changing a mesh cost, in towns of several sizes.

use footwork::{Error, LinkKind, NavMesh, View, WalkerConfig};
use rapier3d::prelude::*;

use crate::houses::{PITCH, houses};
use crate::memory::HEAP;
use crate::timing::{median, timed};

/// The towns have this many blocks each way.
const SIZES: [usize; 4] = [4, 14, 41, 143];
/// Each change is timed this many times.
const CHANGES: usize = 21;

fn milliseconds_for<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<f64, Error> {
    let (outcome, seconds) = timed(work);
    outcome.map(|_| seconds * 1.0e3)
}

pub fn run() -> Result<(), Error> {
    println!("| Town, m | Bake, s | s per km² | Peak, MB | MB per km² | A door, ms | `add_link`, ms |");
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for blocks in SIZES {
        let mut world = houses(blocks);
        let width = blocks as Real * PITCH + 6.0;
        let square_kilometres = f64::from(width * width) / 1.0e6;
        // Each town's peak is higher than any before it.
        let before = HEAP.allocated();
        let (mesh, seconds) = timed(|| NavMesh::bake(&View::from(&world), &WalkerConfig::default()));
        let (mut mesh, megabytes) = (mesh?, (HEAP.max_allocated() - before) as f64 / 1.0e6);

        let street = Vector::new(2.0 * PITCH, 0.0, 1.5 * PITCH);
        let door = world.insert_collider(ColliderBuilder::cuboid(1.0, 3.0, 0.1).translation(street), None);
        let (mut doors, mut links) = (Vec::new(), Vec::new());
        for change in 0..CHANGES {
            world.colliders[door].set_enabled(change.is_multiple_of(2));
            doors.push(milliseconds_for(|| mesh.rebake(&View::from(&world)))?);
            links.push(milliseconds_for(|| mesh.add_link(street - Vector::Z, street + Vector::Z, LinkKind::Game))?);
        }
        println!(
            "| {width:.0} | {seconds:.2} | {:.0} | {megabytes:.1} | {:.0} | {:.1} | {:.2} |",
            seconds / square_kilometres,
            megabytes / square_kilometres,
            median(doors),
            median(links)
        );
    }
    Ok(())
}
