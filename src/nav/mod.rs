//! Finding the way: a mesh of where walkers can go, and the ability that follows it.

#[cfg(feature = "navigation")]
mod mesh;
mod navigator;

#[cfg(feature = "navigation")]
pub use mesh::{NavLink, NavMesh, NavPath};
#[cfg(feature = "navigation")]
pub use navigator::route::{LinkKind, PathCorner};
pub use navigator::{DropGuard, Navigator, NavigatorConfig};
