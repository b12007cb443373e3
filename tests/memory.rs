//! What updating allocates. Counting needs the global allocator, so these tests have a binary of their own.

#[allow(dead_code, unused_imports)]
#[path = "behaviour/rig/mod.rs"]
mod rig;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rig::*;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The counts are shared, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Relaxed);
    work();
    ALLOCATIONS.load(Relaxed) - before
}

#[test]
fn no_agent_allocates_in_a_tick() {
    let _turn = TURN.lock();
    let mut fair = Fair::new(60.0, 100);
    fair.run(30);
    for tick in 0..400 {
        // Crouching is left out, as a new shape is an allocation.
        fair.play(fair.scripted_buttons() & !2);
        let Fair { world, agents, .. } = &mut fair;
        // Rapier's list of changed bodies and a batch's list of plans grow by doubling, however many agents there are.
        let for_lists = if tick % 2 == 0 {
            let (view, mut plans) = (View::from(&*world), Vec::with_capacity(agents.len()));
            assert_eq!(
                allocations_in(|| plans.extend(agents.iter_mut().map(|agent| agent.controller().plan(&view)))),
                0
            );
            allocations_in(|| plans.into_iter().for_each(|plan| plan.apply(world).unwrap()))
        } else {
            allocations_in(|| drop(update_all(world, agents.iter_mut().map(Agent::controller))))
        };
        assert!(for_lists <= 32, "{for_lists} allocations for 500 agents");
        fair.world.step();
        fair.ticks += 1;
    }
}

/// Who holds how many bytes.
#[derive(Debug)]
struct Heap {
    controllers: usize,
    /// Rapier's contacts and its solver's buffers, and how many pairs of colliders those are for.
    contacts: usize,
    pairs: usize,
    rest: usize,
}

fn heap_after(minutes: usize) -> Heap {
    let mut fair = Fair::new(60.0, 200);
    let homes: Vec<_> =
        fair.agents.iter_mut().map(|agent| fair.world.bodies[agent.controller().body()].translation()).collect();
    for _ in 0..60 * minutes {
        fair.run(60);
        for (agent, home) in fair.agents.iter_mut().zip(&homes) {
            if let Agent::Walker(walker) = agent
                && fair.world.bodies[walker.body()].translation().distance(*home) > 10.0
            {
                walker.teleport(&mut fair.world, *home).unwrap();
            }
        }
    }
    fair.assert_finite();
    let Fair { mut world, agents, .. } = fair;
    let pairs = world.narrow_phase.contact_pairs().count();
    let contacts = freed_by((std::mem::take(&mut world.narrow_phase), std::mem::take(&mut world.physics_pipeline)));
    let heap = Heap { controllers: freed_by(agents), contacts, pairs, rest: freed_by(world) };
    println!("after {minutes} minutes: {heap:?}");
    heap
}

fn freed_by<T>(value: T) -> usize {
    let before = LIVE_BYTES.load(Relaxed);
    drop(value);
    before - LIVE_BYTES.load(Relaxed)
}

#[test]
#[ignore = "takes minutes: run it with --release"]
fn memory_grows_only_with_contacts_in_an_hour_of_a_thousand_agents() {
    let _turn = TURN.lock();
    let early = heap_after(10);
    let late = heap_after(60);
    assert_eq!(late.controllers, early.controllers);
    assert!(late.contacts / late.pairs <= early.contacts / early.pairs);
    assert!(late.rest < early.rest + early.rest / 100);
}
