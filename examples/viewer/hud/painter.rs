//! Flat shapes and text over the scene, drawn afresh each frame.

use crate::art::palette::Colour;
use crate::render::opaque;
use kiss3d::prelude::{Font, InstanceData2d, Mat2, Vec2, Window};
use std::f32::consts::{FRAC_PI_2, TAU};

/// Pixels to one of the HUD's units. The HUD is laid out for 1280 × 720 and shrinks only so far, to stay legible.
pub fn pixels_per_unit(window: &Window) -> f32 {
    (window.size().as_vec2() / Vec2::new(1280.0, 720.0)).min_element().max(0.75 * window.scale_factor() as f32)
}

#[derive(Clone, Copy)]
pub struct Rect {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.corner.cmplt(other.corner + other.size).all() && other.corner.cmplt(self.corner + self.size).all()
    }
}

/// Takes positions in the HUD's units, from the top left.
pub struct Painter<'a> {
    window: &'a mut Window,
    /// Every shape is made of copies of one triangle, so the HUD takes one draw call.
    triangles: Vec<InstanceData2d>,
    pub scale: f32,
    pub size: Vec2,
}

impl<'a> Painter<'a> {
    pub const UNIT_TRIANGLE: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

    pub fn new(window: &'a mut Window) -> Self {
        let pixels = window.size().as_vec2();
        let scale = pixels_per_unit(window);
        Self { window, triangles: Vec::new(), scale, size: pixels / scale }
    }

    pub fn into_triangles(self) -> Vec<InstanceData2d> {
        self.triangles
    }

    pub fn text(&mut self, text: &str, corner: Vec2, height: f32, colour: Colour) {
        let (corner, colour) = ((corner * self.scale).round(), opaque(colour.encoded()));
        self.window.draw_text(text, corner, height * self.scale, &Font::default(), colour);
    }

    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, colour: Colour, opacity: f32) {
        const STEPS: usize = 8;
        let (centre, core) = (rect.corner + rect.size / 2.0, (rect.size / 2.0 - radius).max(Vec2::ZERO));
        let outline = |index: usize| {
            let (quarter, step) = ((index / (STEPS + 1) % 4) as f32, (index % (STEPS + 1)) as f32);
            let towards_corner = Vec2::from_angle(FRAC_PI_2 * (quarter + 0.5)).signum();
            centre + core * towards_corner + Vec2::from_angle(FRAC_PI_2 * (quarter + step / STEPS as f32)) * radius
        };
        for index in 0..4 * (STEPS + 1) {
            self.triangle([centre, outline(index), outline(index + 1)], colour, opacity);
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour, opacity: f32) {
        self.ring(centre, [0.0, radius], colour, opacity);
    }

    pub fn ring(&mut self, centre: Vec2, [inner, outer]: [f32; 2], colour: Colour, opacity: f32) {
        const SIDES: usize = 48;
        for side in 0..SIDES {
            let [a, b] = [side, side + 1].map(|corner| Vec2::from_angle(TAU * corner as f32 / SIDES as f32));
            for corners in [[a * inner, a * outer, b * outer], [a * inner, b * outer, b * inner]] {
                self.triangle(corners.map(|corner| centre + corner), colour, opacity);
            }
        }
    }

    fn triangle(&mut self, corners: [Vec2; 3], colour: Colour, opacity: f32) {
        let [a, b, c] = corners.map(|corner| corner * self.scale);
        let (deformation, color) = (Mat2::from_cols(b - a, c - a), colour.linear().extend(opacity).into());
        self.triangles.push(InstanceData2d { position: a, deformation, color, ..Default::default() });
    }
}

/// Roughly the width of one line of text of a given height. kiss3d has no way to measure it.
pub fn text_width(text: &str, height: f32) -> f32 {
    let width = |letter| match letter {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' => 0.23,
        ' ' | 'f' | 'r' | 't' | '-' | '/' | '1' | '°' => 0.34,
        'm' | 'w' | 'M' | 'W' => 0.78,
        'A'..='Z' => 0.58,
        _ => 0.51,
    };
    text.chars().map(width).sum::<f32>() * height
}
