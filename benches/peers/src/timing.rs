//! Timing by the thread's own processor time, which leaves out the moments that another program has the core.

use cpu_time::ThreadTime;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// Contenders take turns of this many ticks, so that a slow spell of the machine falls on them all.
pub const TICKS_IN_TURN: usize = 15;

/// What `work` gives, and how many seconds it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    (work(), start.elapsed().as_secs_f64())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
