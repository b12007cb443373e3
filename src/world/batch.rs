//! Updating many controllers from one consistent world.

use std::collections::BTreeMap;

use rapier3d::prelude::RigidBodyHandle;

use super::view::SharedWork;
use crate::world::plan::{Extras, Velocities};
use crate::{AsPhysics, Controller, Error, View};

/// Plans every controller from the same world, and then applies the plans in order: first their velocities,
/// and then the rest.
///
/// Returns each failure with its controller's place in `controllers`. One failure skips no other controller, and
/// of two plans for one body the later wins, in whatever it sets. A sleeping walker's sets nothing. With the `parallel`
/// feature the planning runs on rayon's threads, and the result is the same to the bit on any number of them.
///
/// ```
/// use footwork::{Walker, WalkerConfig, update_all};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let mut crowd = Vec::new();
/// for i in 0..10 {
///     crowd.push(Walker::spawn(&mut world, Vector::X * i as f32, WalkerConfig::default())?);
/// }
/// for (index, error) in update_all(&mut world, &mut crowd) {
///     eprintln!("walker {index}: {error}");
/// }
/// world.step();
/// # Ok::<(), footwork::Error>(())
/// ```
pub fn update_all(
    physics: &mut dyn AsPhysics,
    controllers: impl IntoIterator<Item = impl Controller>,
) -> Vec<(usize, Error)> {
    let mut physics = physics.as_physics();
    let controllers = controllers.into_iter();
    let (at_least, _) = controllers.size_hint();
    let shared = SharedWork::for_batch(&physics.view(), at_least);
    let batches = plan_all(&physics.view().sharing(&shared), controllers);
    let mut errors = BTreeMap::new();
    for (index, velocities) in batches.iter().flat_map(|batch| &batch.velocities) {
        if let Err(error) = velocities.apply(physics.bodies) {
            errors.insert(*index, error);
        }
    }
    let mut bearers: Vec<_> =
        batches.iter().flat_map(|batch| &batch.extras).filter_map(|(.., it)| it.bearer()).collect();
    bearers.sort_unstable_by_key(|body| body.into_raw_parts());
    // These come last, or a later plan's velocity would wipe out an earlier one's impulse.
    for (index, body, extras) in batches.into_iter().flat_map(|batch| batch.extras) {
        if let Err(error) = extras.apply(body, &mut physics, &bearers) {
            errors.insert(index, error);
        }
    }
    errors.into_iter().collect()
}

#[cfg(not(feature = "parallel"))]
fn plan_all(view: &View<'_>, controllers: impl IntoIterator<Item = impl Controller>) -> [Batch; 1] {
    [Batch::plan(view, controllers.into_iter(), 0)]
}

#[cfg(feature = "parallel")]
fn plan_all(view: &View<'_>, controllers: impl IntoIterator<Item = impl Controller>) -> Vec<Batch> {
    use rayon::prelude::*;

    /// Below this many controllers, waking a thread costs more than it saves.
    const SMALLEST_CHUNK: usize = 256;
    /// A few chunks a thread even out the load.
    const CHUNKS_PER_THREAD: usize = 8;

    let mut controllers: Vec<_> = controllers.into_iter().collect();
    let chunk = controllers.len().div_ceil(rayon::current_num_threads() * CHUNKS_PER_THREAD).max(SMALLEST_CHUNK);
    let runs = controllers.par_chunks_mut(chunk).enumerate();
    runs.map(|(index, run)| Batch::plan(view, run.iter_mut(), index * chunk)).collect()
}

/// The plans of a run of controllers, by their places in the whole list, with their rare parts set aside.
struct Batch {
    velocities: Vec<(usize, Velocities)>,
    extras: Vec<(usize, RigidBodyHandle, Extras)>,
}

impl Batch {
    fn plan(view: &View<'_>, controllers: impl Iterator<Item = impl Controller>, first: usize) -> Self {
        let mut batch = Self { velocities: Vec::with_capacity(controllers.size_hint().0), extras: Vec::new() };
        for (index, mut controller) in (first..).zip(controllers) {
            let plan = controller.plan(view);
            if !plan.velocities.is_moot() {
                batch.velocities.push((index, plan.velocities));
            }
            if let Some(extras) = plan.extras {
                batch.extras.push((index, plan.velocities.body(), extras));
            }
        }
        batch
    }
}
