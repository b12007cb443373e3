//! What baking and changing a mesh cost, in towns of several sizes.

use std::time::Instant;

use footwork::{Error, LinkKind, NavMesh, View, WalkerConfig};
use peak_alloc::PeakAlloc;
use rapier3d::prelude::*;

use crate::houses::{PITCH, houses};
use crate::median::median;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The towns have this many blocks each way.
const SIZES: [usize; 4] = [4, 14, 41, 143];
/// Each change is timed this many times.
const CHANGES: usize = 21;

fn milliseconds_for<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<f64, Error> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1.0e3)
}

pub fn run() -> Result<(), Error> {
    println!("| Town, m | Bake, s | s per km² | Peak, MB | MB per km² | A door, ms | `add_link`, ms |");
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for blocks in SIZES {
        let mut world = houses(blocks);
        let width = blocks as Real * PITCH + 6.0;
        let square_kilometres = f64::from(width * width) / 1.0e6;
        HEAP.reset_peak_usage();
        let (before, start) = (HEAP.current_usage(), Instant::now());
        let mut mesh = NavMesh::bake(&View::from(&world), &WalkerConfig::default())?;
        let (seconds, megabytes) = (start.elapsed().as_secs_f64(), (HEAP.peak_usage() - before) as f64 / 1.0e6);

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
