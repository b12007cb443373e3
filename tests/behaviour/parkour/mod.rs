mod carrying;
mod climbing;
mod corners;
mod lines;
mod slides;
#[cfg(feature = "serde")]
mod storing;
mod suspension;
mod vaults;
mod wall_runs;
