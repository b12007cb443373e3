//! The viewer's colours.

use rapier3d::glamx::Vec3;

/// An sRGB colour, written `0xRRGGBB`.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u32);

impl Colour {
    /// As the screen shows it. Text is drawn in these values.
    pub fn encoded(self) -> Vec3 {
        let [_, red, green, blue] = self.0.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        Vec3::new(red, green, blue)
    }

    /// As an amount of light. Everything but text is drawn in these values.
    pub fn linear(self) -> Vec3 {
        self.encoded().powf(2.2)
    }
}

pub const WHITE: Colour = Colour(0xffffff);
pub const CREAM: Colour = Colour(0xf6efe2);
pub const SAND: Colour = Colour(0xe6d2ab);
pub const MIST: Colour = Colour(0xb9c6dc);
pub const DUSK: Colour = Colour(0x7a7fb8);
pub const SLATE: Colour = Colour(0x55628a);
pub const INK: Colour = Colour(0x1c2438);
pub const GRASS: Colour = Colour(0x93c47a);
pub const LEAF: Colour = Colour(0x4f9f68);
pub const WOOD: Colour = Colour(0xd9a066);
pub const EARTH: Colour = Colour(0x96694c);
pub const PEAT: Colour = Colour(0x5e4030);
pub const ICE: Colour = Colour(0xcdeeff);
pub const SEA: Colour = Colour(0x0aa9c9);
pub const CORAL: Colour = Colour(0xf2695c);
pub const ORANGE: Colour = Colour(0xff8f3d);
pub const GOLD: Colour = Colour(0xffc94d);
pub const TEAL: Colour = Colour(0x3fc1b5);
pub const AQUA: Colour = Colour(0x7df3ff);
pub const BLUE: Colour = Colour(0x5b9bf0);
pub const VIOLET: Colour = Colour(0x9d85e8);
pub const PINK: Colour = Colour(0xf7a1c0);

/// For telling several of a kind apart.
pub fn bright(index: usize) -> Colour {
    const BRIGHTS: [Colour; 6] = [CORAL, GOLD, TEAL, BLUE, VIOLET, PINK];
    BRIGHTS[index % BRIGHTS.len()]
}
