//! An animation clip, and the pose that it gives at any time.

use super::Transform;
use rapier3d::glamx::{Quat, Vec4, Vec4Swizzles};

pub struct Clip {
    pub name: String,
    pub(super) channels: Vec<Channel>,
    /// The time of its first key, and the seconds from there to its last.
    start: f32,
    pub seconds: f32,
}

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
    /// There is at least one, and they are in order.
    pub times: Vec<f32>,
    /// One for each time. A spline has three: the slope in, the value and the slope out.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curve {
    Step,
    Linear,
    Spline,
}

impl Clip {
    /// There must be at least one channel.
    pub(super) fn new(name: String, channels: Vec<Channel>) -> Self {
        let times = || channels.iter().flat_map(|channel| &channel.times).copied();
        let start = times().fold(f32::MAX, f32::min);
        Self { name, start, seconds: times().fold(start, f32::max) - start, channels }
    }

    /// Changes what it animates in `pose`, to how that is at a `share` of the way through.
    pub fn apply(&self, share: f32, pose: &mut [Transform]) {
        for channel in &self.channels {
            let value = channel.at(self.start + share * self.seconds);
            let node = &mut pose[channel.node];
            match channel.property {
                Property::Translation => node.translation = value.xyz(),
                Property::Rotation => node.rotation = rotation_of(value),
                Property::Scale => node.scale = value.xyz(),
            }
        }
    }
}

impl Channel {
    fn at(&self, time: f32) -> Vec4 {
        let value = |key: usize| if self.curve == Curve::Spline { self.values[3 * key + 1] } else { self.values[key] };
        let next = self.times.partition_point(|key| *key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(last);
        }
        let span = self.times[next] - self.times[last];
        let share = (time - self.times[last]) / span;
        match (self.curve, self.property) {
            (Curve::Step, _) => value(last),
            (Curve::Linear, Property::Rotation) => {
                rotation_of(value(last)).slerp(rotation_of(value(next)), share).into()
            }
            (Curve::Linear, _) => value(last).lerp(value(next), share),
            (Curve::Spline, _) => {
                let rest = 1.0 - share;
                let slopes = self.values[3 * last + 2] * rest - self.values[3 * next] * share;
                value(last).lerp(value(next), share * share * (3.0 - 2.0 * share)) + slopes * (span * share * rest)
            }
        }
    }
}

pub(super) fn rotation_of(parts: Vec4) -> Quat {
    Quat::from_vec4(parts.normalize_or(Vec4::W))
}
