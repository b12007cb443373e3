//! Small worlds to test in.

#[cfg(feature = "serde")]
mod expedition;
mod fair;
mod flying;
mod hero;
mod shapes;
mod walk;

#[cfg(feature = "serde")]
pub use expedition::{Crew, Expedition};
pub use fair::{Agent, Fair};
pub use flying::Sky;
pub use footwork::*;
pub use hero::Hero;
pub use rapier3d::prelude::*;
pub use shapes::*;
pub use std::f32::consts::{FRAC_PI_2, PI, TAU};
pub use walk::{Rig, update_among};

pub const GRAVITY: Real = 9.81;

/// Runs `case` at each tick rate. A failure's output ends with the rate.
pub fn at_each_rate(mut case: impl FnMut(Real)) {
    for rate in [30.0, 60.0, 144.0, 240.0] {
        println!("at {rate} Hz");
        case(rate);
    }
}

/// Runs `case` for each value at each tick rate.
pub fn at_each_rate_for<T: Clone + std::fmt::Debug>(
    values: impl IntoIterator<Item = T>,
    mut case: impl FnMut(Real, T),
) {
    for value in values {
        println!("for {value:?}");
        at_each_rate(|rate| case(rate, value.clone()));
    }
}

/// Every pairing of two lists.
pub fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|a| second.iter().map(|b| (*a, *b))).collect()
}

pub fn world_at(rate: Real) -> PhysicsWorld {
    let mut world = PhysicsWorld::default();
    world.integration_parameters.dt = 1.0 / rate;
    install_dispatcher(&mut world);
    world
}

/// Tests run with `CapsuleDispatcher`, unless `FOOTWORK_RAPIERS_DISPATCHER` is set.
pub fn install_dispatcher(world: &mut PhysicsWorld) {
    if std::env::var_os("FOOTWORK_RAPIERS_DISPATCHER").is_none() {
        world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    }
}

#[cfg(feature = "serde")]
pub fn load_world<'a, D: serde::Deserializer<'a>>(stored: D) -> Result<PhysicsWorld, D::Error> {
    let mut world = serde::Deserialize::deserialize(stored)?;
    install_dispatcher(&mut world);
    Ok(world)
}

pub fn v(x: Real, y: Real, z: Real) -> Vector {
    Vector::new(x, y, z)
}

pub fn level(vector: Vector) -> Vector {
    vector.with_y(0.0)
}

/// The level unit vector at `degrees` counter-clockwise from −Z.
pub fn bearing(degrees: Real) -> Vector {
    Rotation::from_rotation_y(degrees.to_radians()) * Vector::NEG_Z
}

/// The angle between two vectors in degrees, precise for small angles too.
pub fn degrees_between(a: Vector, b: Vector) -> Real {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

pub fn between(rng: &mut fastrand::Rng, low: Real, high: Real) -> Real {
    low + rng.f32() * (high - low)
}

pub fn any_direction(rng: &mut fastrand::Rng) -> Vector {
    let y = between(rng, -1.0, 1.0);
    (bearing(rng.f32() * 360.0) * (1.0 - y * y).sqrt()).with_y(y)
}

#[track_caller]
pub fn assert_near(actual: Real, expected: Real, tolerance: Real) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(actual: Vector, expected: Vector, tolerance: Real) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_names<T>(result: Result<T, Error>, name: &str) {
    let Err(error) = result else { panic!("a bad `{name}` was accepted") };
    assert!(error.to_string().contains(&format!("`{name}`")), "\"{error}\" does not name `{name}`");
}
