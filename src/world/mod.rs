//! The way through: a controller reads a [`View`] and gives a [`Plan`], which is applied to the game's [`Physics`].

mod batch;
pub(crate) mod changes;
mod controller;
pub(crate) mod grip;
pub(crate) mod integrator;
pub(crate) mod joints;
mod load;
pub(crate) mod local_step;
pub(crate) mod movers;
pub(crate) mod one_way;
mod origin;
pub(crate) mod physics;
pub(crate) mod plan;
mod surface;
pub(crate) mod tally;
mod target;
pub(crate) mod view;
pub(crate) mod walker_marks;

pub use batch::update_all;
pub use controller::Controller;
pub use load::Load;
pub use one_way::passes_one_way;
pub use origin::shift_world;
pub use physics::{AsPhysics, Physics};
pub use plan::Plan;
pub use surface::Surface;
pub use target::Target;
pub use view::{GroundFilter, SurfaceMap, View};
