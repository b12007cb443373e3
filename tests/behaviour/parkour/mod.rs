mod carrying;
mod climbing;
mod corners;
mod lines;
mod slides;
mod suspension;
mod vaults;
mod wall_runs;
