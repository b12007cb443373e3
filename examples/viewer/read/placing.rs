//! The flags that say how to take a level: they bring it into metres with +Y up.

use clap::{Args, ValueEnum};
use rapier3d::glamx::{Mat3, Mat4, Vec3};

#[derive(Args, Clone, Copy, PartialEq)]
pub struct Placing {
    /// The metres in one of the level's units, such as 0.01 for centimetres
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_scale, requires = "level", allow_negative_numbers = true)]
    pub scale: f32,

    /// The level's axis that points up
    #[arg(
        long,
        value_name = "AXIS",
        default_value = "y",
        ignore_case = true,
        allow_hyphen_values = true,
        requires = "level"
    )]
    pub up: Axis,

    /// Make all of the level solid, whatever its parts are named
    #[arg(long, requires = "level")]
    pub all_solid: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Axis {
    #[value(alias = "+x")]
    X,
    #[value(alias = "+y")]
    Y,
    #[value(alias = "+z")]
    Z,
    #[value(name = "-x")]
    MinusX,
    #[value(name = "-y")]
    MinusY,
    #[value(name = "-z")]
    MinusZ,
}

impl Default for Placing {
    fn default() -> Self {
        Self { scale: 1.0, up: Axis::Y, all_solid: false }
    }
}

impl Placing {
    pub(super) fn transform(&self) -> Mat4 {
        // Written out, as a quaternion would leave floors a little off level.
        let (right, up) = match self.up {
            Axis::X => (Vec3::NEG_Y, Vec3::X),
            Axis::Y => (Vec3::X, Vec3::Y),
            Axis::Z => (Vec3::X, Vec3::Z),
            Axis::MinusX => (Vec3::Y, Vec3::NEG_X),
            Axis::MinusY => (Vec3::X, Vec3::NEG_Y),
            Axis::MinusZ => (Vec3::X, Vec3::NEG_Z),
        };
        Mat4::from_mat3(Mat3::from_cols(right, up, right.cross(up)).transpose() * self.scale)
    }
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (1e-6..=1e6).contains(scale))
        .ok_or("give a number from 0.000001 to 1000000, such as 0.01")
}
