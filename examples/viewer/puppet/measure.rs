//! What a model and its clips show by themselves: how tall it is, and how fast its feet go.

use crate::read::{CharacterFile, Clip};
use rapier3d::glamx::{Mat4, Vec3};
use std::f32::consts::PI;

const FRAMES: usize = 60;
/// About this many vertices stand for the whole model.
const SAMPLES: usize = 1500;
/// A vertex is on the ground if it is within this many metres of the lowest that any gets.
const SOLE: f32 = 0.03;
/// Feet that go slower than this, in m/s, are not taking steps.
const LEAST_FOOT_SPEED: f32 = 0.1;
/// A clip that ends less far than this from where it began, in metres, stays in place.
const LEAST_TRAVEL: f32 = 0.2;

/// From the file's frame to the walker's, in which it faces −Z with its soles at the origin.
pub struct Fit(pub Mat4);

impl Fit {
    /// For the model as it is at the start of the `standing` clip, or else as it was saved.
    pub fn of(file: &CharacterFile, standing: Option<&Clip>, height: f32) -> Option<Self> {
        let mut pose = file.skeleton.rest.clone();
        standing.inspect(|clip| clip.apply(0.0, &mut pose));
        let bones = file.bones_in(&pose);
        let points = file.look.parts.iter().flat_map(|part| part.skinned(&bones).positions);
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        // The artist's origin is better than the middle of a figure that holds a spear, unless it is right outside.
        let origin =
            Vec3::select(low.cmple(Vec3::ZERO) & high.cmpge(Vec3::ZERO), Vec3::ZERO, low.midpoint(high)).with_y(low.y);
        let scale = Vec3::splat(height / (high.y - low.y));
        // A glTF model faces +Z.
        let fit = Mat4::from_rotation_y(PI) * Mat4::from_scale(scale) * Mat4::from_translation(-origin);
        (fit.is_finite() && scale.x > 0.0).then_some(Self(fit))
    }
}

/// In the walker's frame.
#[derive(Clone, Copy)]
pub struct Measures {
    /// How far the clip itself carries the figure. That is taken off, as the walker does the carrying.
    pub travel: Vec3,
    /// How fast a planted foot then goes backwards.
    pub foot_speed: Option<f32>,
    /// The mean height of its highest point.
    pub top: f32,
}

impl Measures {
    pub fn of(file: &CharacterFile, clip: &Clip, fit: &Fit) -> Self {
        let share_at = |frame: usize| frame as f32 / FRAMES as f32;
        let mut frames: Vec<_> = (0..=FRAMES).map(|frame| sample_points(file, clip, share_at(frame), fit)).collect();
        let middle = |points: &[Vec3]| points.iter().sum::<Vec3>() / points.len() as f32;
        let travel = Some((middle(&frames[FRAMES]) - middle(&frames[0])).with_y(0.0));
        let travel = travel.filter(|travel| travel.is_finite() && travel.length() > LEAST_TRAVEL).unwrap_or_default();
        for (frame, points) in frames.iter_mut().enumerate() {
            points.iter_mut().for_each(|point| *point -= travel * share_at(frame));
        }
        let tops = frames.iter().map(|points| points.iter().map(|point| point.y).fold(f32::MIN, f32::max));
        let top = tops.sum::<f32>() / frames.len() as f32;
        Self { travel, foot_speed: foot_speed(&frames, clip.seconds / FRAMES as f32), top }
    }
}

fn sample_points(file: &CharacterFile, clip: &Clip, share: f32, fit: &Fit) -> Vec<Vec3> {
    let mut pose = file.skeleton.rest.clone();
    clip.apply(share, &mut pose);
    let bones = file.bones_in(&pose);
    let vertices: usize = file.look.parts.iter().map(|part| part.positions.len()).sum();
    let sampled = file.look.parts.iter().flat_map(|part| {
        (0..part.positions.len()).step_by(vertices.div_ceil(SAMPLES)).map(move |vertex| (part, vertex))
    });
    sampled
        .map(|(part, vertex)| {
            fit.0.transform_point3(part.blend_at(vertex, &bones).transform_point3(part.positions[vertex]))
        })
        .collect()
}

/// The median speed of the lowest point, over the frames in which that is on the ground.
fn foot_speed(frames: &[Vec<Vec3>], dt: f32) -> Option<f32> {
    let ground = frames.iter().flatten().map(|point| point.y).fold(f32::MAX, f32::min);
    let planted_speed = |pair: &[Vec<Vec3>]| {
        let (from, to) = pair[0].iter().zip(&pair[1]).min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)))?;
        (from.y.max(to.y) < ground + SOLE).then(|| (*to - *from).with_y(0.0).length() / dt)
    };
    let mut speeds: Vec<_> = frames.windows(2).filter_map(planted_speed).collect();
    speeds.sort_by(f32::total_cmp);
    speeds.get(speeds.len() / 2).copied().filter(|speed| speed.is_finite() && *speed > LEAST_FOOT_SPEED)
}
