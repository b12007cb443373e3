//! Finding the way: a mesh of where walkers can go, the queries on it, and the ability that follows it.
//!
//! `area` and `link` are built without the `navigation` feature too, so a navigator is stored alike either way.

mod area;
mod draws;
#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
mod link;
#[cfg(feature = "navigation")]
mod mesh;
mod navigator;
#[cfg(feature = "navigation")]
mod query;

#[cfg(feature = "navigation")]
pub use link::{LinkId, LinkKind, PathCorner};
#[cfg(feature = "navigation")]
pub use mesh::{NavBake, NavMesh};
pub use navigator::{DropGuard, Navigator, NavigatorConfig};
#[cfg(feature = "navigation")]
pub use query::{NavLink, NavPath};
