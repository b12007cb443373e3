//! Finding the way: a mesh of where walkers can go, the queries on it, and the ability that follows it.
//!
//! `corner` and `search` are built without the `navigation` feature too, so a navigator is stored alike either way.

#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
mod corner;
#[cfg(feature = "navigation")]
mod mesh;
mod navigator;
#[cfg(feature = "navigation")]
mod query;
#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
mod search;

#[cfg(feature = "navigation")]
pub use corner::{LinkKind, PathCorner};
#[cfg(feature = "navigation")]
pub use mesh::{NavLink, NavMesh};
pub use navigator::{DropGuard, Navigator, NavigatorConfig};
#[cfg(feature = "navigation")]
pub use query::NavPath;
