//! The weather of a scene: its sky, haze and sunlight.

use super::palette::Colour;
use rapier3d::glamx::Vec3;

#[derive(Clone, Copy)]
pub struct Sky {
    pub zenith: Colour,
    /// Also the colour of the haze, so that far things melt into the sky.
    pub horizon: Colour,
    pub nadir: Colour,
    pub sunlight: Colour,
    pub sun_strength: f32,
    /// A shadowless light from beside the camera, which gives shape to things in shade.
    pub fill_strength: f32,
    pub towards_sun: Vec3,
    /// The distance in metres at which the haze hides everything.
    pub visibility: f32,
    pub has_stars: bool,
}

impl Sky {
    pub const DAY: Self = Self {
        zenith: Colour(0x3f86e0),
        horizon: Colour(0xcfe6f7),
        nadir: Colour(0xb6c4e0),
        sunlight: Colour(0xffeccc),
        sun_strength: 2.7,
        fill_strength: 0.7,
        towards_sun: Vec3::new(-0.6, 0.72, 0.35),
        visibility: 260.0,
        has_stars: false,
    };

    pub const EVENING: Self = Self {
        zenith: Colour(0x5f78c8),
        horizon: Colour(0xffd0a8),
        nadir: Colour(0x9088b8),
        sunlight: Colour(0xffd9a0),
        sun_strength: 3.8,
        towards_sun: Vec3::new(0.8, 0.5, 0.2),
        ..Self::DAY
    };

    pub const NIGHT: Self = Self {
        zenith: Colour(0x141a40),
        horizon: Colour(0x54488c),
        nadir: Colour(0x1a1c48),
        sunlight: Colour(0xf0ecff),
        sun_strength: 2.8,
        fill_strength: 1.1,
        has_stars: true,
        ..Self::DAY
    };

    /// The light that comes from a direction.
    pub fn radiance(&self, direction: Vec3) -> Vec3 {
        let pole = if direction.y > 0.0 { self.zenith } else { self.nadir };
        let gradient = pole.linear().lerp(self.horizon.linear(), (1.0 - direction.y.abs()).powi(7));
        let halo = direction.dot(self.towards_sun.normalize()).max(0.0).powi(120);
        gradient + self.sunlight.linear() * halo
    }
}
