//! Lights a scene and paints its sky.

use super::lit_colour;
use crate::art::{Sky, palette};
use image::{DynamicImage, Rgb, Rgb32FImage};
use kiss3d::prelude::*;
use std::f32::consts::{PI, TAU};

const STAR_DISTANCE: f32 = 600.0;

/// Returns the fill light, which is aimed in the camera's frame and so must be turned with it.
pub fn install(sky: &Sky, window: &mut Window, root: &mut SceneNode3d) -> SceneNode3d {
    // kiss3d also takes its ambient light from the sky's picture.
    window.set_skybox_image(&panorama(sky));
    window.set_fog(Fog::linear(lit_colour(sky.horizon), 0.12 * sky.visibility, sky.visibility));
    window.set_bloom_enabled(sky.has_stars);
    window.set_bloom(0.9, 0.25);
    window.set_shadow_distance(60.0);
    window.set_first_cascade_far_bound(12.0);
    // One layer for each cascade of the one light that casts shadows.
    window.set_shadow_atlas_layers(4);

    let sun = Light::directional(-sky.towards_sun.normalize());
    root.add_light(sun.with_color(lit_colour(sky.sunlight)).with_intensity(sky.sun_strength));
    let fill = Light::directional(Vec3::new(sky.towards_sun.x, -0.25, -0.45).normalize());
    root.add_light(
        fill.with_color(lit_colour(sky.sunlight)).with_intensity(sky.fill_strength).with_casts_shadows(false),
    )
}

/// Stars are points and not part of the panorama, which is far too coarse for them.
pub fn draw_stars(window: &mut Window, eye: Vec3, scale: f32) {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let direction = direction(random.f32(), (1.0 - 2.0 * random.f32()).acos() / PI);
        let colour = [palette::WHITE, palette::MIST, palette::SAND][random.usize(..3)];
        let size = (1.0 + 2.0 * random.f32().powi(4)) * scale;
        window.draw_point(eye + direction * STAR_DISTANCE, lit_colour(colour), size);
    }
}

fn panorama(sky: &Sky) -> DynamicImage {
    const HEIGHT: u32 = 256;
    let fraction = |pixel: u32| (pixel as f32 + 0.5) / HEIGHT as f32;
    let pixel = |x, y| Rgb(sky.radiance(direction(fraction(x) / 2.0, fraction(y))).into());
    Rgb32FImage::from_fn(2 * HEIGHT, HEIGHT, pixel).into()
}

/// The direction of a point in the panorama, given as fractions of its width and height.
fn direction(across: f32, down: f32) -> Vec3 {
    let (level, polar) = (Vec2::from_angle(TAU * (across - 0.5)), PI * down);
    Vec3::new(level.x * polar.sin(), polar.cos(), level.y * polar.sin())
}
