//! Sensors that the game has given a surface.

use rapier3d::prelude::*;

use crate::walker::tick::Tick;
use crate::{Error, Surface};

/// Calls `visit` with each sensor that may overlap `region`, which is in the world, and has a surface.
///
/// One whose surface is out of range is left out, and gives the error.
#[inline]
pub(in crate::walker) fn each_volume_in<'a>(
    tick: &Tick<'a>,
    region: &Aabb,
    mut visit: impl FnMut(ColliderHandle, &'a Collider, Surface),
) -> Result<(), Error> {
    let own = tick.own_collider();
    let mut outcome = Ok(());
    tick.each_indexed_in(region, |handle, collider| {
        if collider.is_sensor()
            && tick.interacts(own, collider)
            && tick.view.allows_ground(tick.handle, handle, collider)
        {
            match tick.view.surface_of(handle, collider) {
                Ok(surface) if surface != Surface::default() => visit(handle, collider, surface),
                Ok(_) => {}
                Err(error) => outcome = Err(error),
            }
        }
    });
    outcome
}

/// The velocity of the air round the middle of the walker, if a sensor gives it one. Winds that overlap add up.
#[inline]
pub(in crate::walker) fn wind(tick: &Tick) -> Result<Option<Vector>, Error> {
    if !tick.view.has_surfaces() {
        return Ok(None);
    }
    let middle = tick.feet + tick.up * (0.5 * tick.height);
    let mut wind = Vector::ZERO;
    each_volume_in(tick, &Aabb::new(middle, middle), |_, collider, surface| {
        let is_air = !(surface.is_water() || surface.is_ladder());
        if is_air && collider.shape().contains_point(collider.position(), middle) {
            wind += surface.velocity();
        }
    })?;
    Ok((wind != Vector::ZERO).then_some(wind))
}
