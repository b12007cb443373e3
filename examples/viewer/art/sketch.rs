//! Lines in the world that last one frame: trails, previews and debug lines.

use super::palette::Colour;
use rapier3d::glamx::{Quat, Vec3};
use std::f32::consts::TAU;

pub struct Line {
    pub ends: [Vec3; 2],
    pub colour: Colour,
    /// In the HUD's units, whatever the distance.
    pub width: f32,
}

#[derive(Default)]
pub struct Sketch {
    pub lines: Vec<Line>,
}

impl Sketch {
    pub fn line(&mut self, from: Vec3, to: Vec3, colour: Colour, width: f32) {
        self.lines.push(Line { ends: [from, to], colour, width });
    }

    pub fn arrow(&mut self, from: Vec3, along: Vec3, up: Vec3, colour: Colour) {
        let Some(direction) = along.try_normalize() else { return };
        let (tip, side) = (from + along, direction.cross(up).normalize_or(direction.any_orthonormal_vector()));
        let barb = |hand: f32| tip + (side * hand * 0.5 - direction) * along.length().min(0.2);
        for end in [from, barb(-1.0), barb(1.0)] {
            self.line(tip, end, colour, 3.0);
        }
    }

    /// The circle that `point` sweeps round the `axis` through `centre`.
    pub fn circle(&mut self, centre: Vec3, axis: Vec3, point: Vec3, colour: Colour, width: f32) {
        const SIDES: u32 = 64;
        let corner = |n: u32| centre + Quat::from_axis_angle(axis, TAU * n as f32 / SIDES as f32) * (point - centre);
        for side in 0..SIDES {
            self.line(corner(side), corner(side + 1), colour, width);
        }
    }
}
