//! Rapier's shapes as convex pieces, with exact rays and nearest points. The walker and baking both use them.

pub mod bounds;
pub mod column;
pub mod facet;
pub mod piece;
pub mod ray;
pub mod tree;
pub mod triangle;
