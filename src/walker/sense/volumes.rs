//! Sensors that the game has given a surface.

use rapier3d::prelude::*;

use super::stance::Stance;
use crate::{Error, Surface};

/// Calls `visit` with each sensor that may overlap `region`, which is in the world, and has a surface.
///
/// One whose surface is out of range is left out, and gives the error.
#[inline]
pub fn each_volume_in<'a>(
    stance: &Stance<'a>,
    region: &Aabb,
    mut visit: impl FnMut(ColliderHandle, &'a Collider, Surface),
) -> Result<(), Error> {
    let mut outcome = Ok(());
    stance.each_collider_in(region, |handle, collider| {
        if collider.is_sensor() && stance.interacts(collider) && stance.is_allowed(handle, collider) {
            match stance.view.surface_of(handle, collider) {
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
pub fn wind(stance: &Stance) -> Result<Option<Vector>, Error> {
    if !stance.view.has_surfaces() {
        return Ok(None);
    }
    let middle = stance.feet + stance.up * (0.5 * stance.height);
    let mut wind = Vector::ZERO;
    each_volume_in(stance, &Aabb::new(middle, middle), |_, collider, surface| {
        let is_air = !(surface.is_water() || surface.is_ladder());
        if is_air && collider.shape().contains_point(&stance.pose_of(collider), middle - stance.feet) {
            wind += surface.velocity();
        }
    })?;
    Ok((wind != Vector::ZERO).then_some(wind))
}
