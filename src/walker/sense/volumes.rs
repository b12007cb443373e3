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
    let mut outcome = Ok(());
    tick.each_indexed_in(&Aabb::new(middle, middle), |handle, collider| {
        let is_inside = collider.is_sensor()
            && tick.interacts(own, collider)
            && tick.view.allows_ground(tick.handle, handle, collider)
            && collider.shape().contains_point(collider.position(), middle);
        if is_inside {
            match tick.view.surface_of(handle, collider) {
                Ok(surface) => wind += surface.velocity(),
                Err(error) => outcome = Err(error),
            }
        }
    });
    outcome?;
    Ok((wind != Vector::ZERO).then_some(wind))
}
