//! Sensors that the game has given a surface.

use rapier3d::prelude::*;

use crate::Error;
use crate::walker::tick::Tick;

/// The velocity of the air round the middle of the walker, if a sensor gives it one. Winds that overlap add up.
#[inline]
pub(in crate::walker) fn wind(tick: &Tick) -> Result<Option<Vector>, Error> {
    if !tick.view.has_surfaces() {
        return Ok(None);
    }
    let middle = tick.feet + tick.up * (0.5 * tick.height);
    let own = tick.own_collider();
    let mut wind = Vector::ZERO;
    for (handle, collider) in tick.indexed_in(&Aabb::new(middle, middle)) {
        let is_inside = collider.is_sensor()
            && tick.interacts(own, collider)
            && tick.view.allows_ground(tick.handle, handle, collider)
            && collider.shape().contains_point(collider.position(), middle);
        if is_inside {
            wind += tick.view.surface_of(handle, collider)?.velocity();
        }
    }
    Ok((wind != Vector::ZERO).then_some(wind))
}
