//! Velocity-driven controllers for rapier3d bodies.
