//! What a model and its clips show by themselves: how tall it is, and how fast its feet go.

use crate::read::{CharacterFile, Clip};
use clap::ValueEnum;
use rapier3d::glamx::{Mat4, Vec3};
use rapier3d::prelude::Aabb;

const FRAMES: usize = 60;
/// About this many vertices stand for the whole model.
const SAMPLES: usize = 1500;
/// A vertex is on a sole if it comes within this many metres of the lowest that any gets.
const SOLE: f32 = 0.08;
/// It is planted in this share of its range of heights.
const PLANTED: f32 = 0.3;
/// Planted feet tell the way only if this share of their motion is in one direction.
const ONE_WAY: f32 = 0.3;
/// Feet that go slower than this, in m/s, are not taking steps.
const LEAST_FOOT_SPEED: f32 = 0.1;
/// A clip that ends less far than this from where it began, in metres, stays in place.
const LEAST_TRAVEL: f32 = 0.2;

/// The way that a model faces in its file.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Facing {
    /// As glTF says it should.
    #[value(alias = "+z")]
    Z,
    #[value(name = "-z")]
    MinusZ,
    #[value(alias = "+x")]
    X,
    #[value(name = "-x")]
    MinusX,
}

impl Facing {
    /// Away from where the planted feet go in a `clip` that walks, if they tell.
    pub fn shown_by(file: &CharacterFile, clip: &Clip, standing: Option<&Clip>, height: f32) -> Option<Self> {
        let backwards = Measures::of(file, clip, &Fit::of(file, standing, height, Self::MinusZ)?).foot_way?;
        let against = |facing: &Self| facing.way().dot(backwards);
        Self::value_variants().iter().copied().min_by(|a, b| against(a).total_cmp(&against(b)))
    }

    fn way(self) -> Vec3 {
        match self {
            Self::Z => Vec3::Z,
            Self::MinusZ => Vec3::NEG_Z,
            Self::X => Vec3::X,
            Self::MinusX => Vec3::NEG_X,
        }
    }
}

/// From the file's frame to the walker's, in which it faces −Z with its soles at the origin.
pub struct Fit(pub Mat4);

impl Fit {
    /// For the model as it is at the start of the `standing` clip, or else as it was saved.
    pub fn of(file: &CharacterFile, standing: Option<&Clip>, height: f32, facing: Facing) -> Option<Self> {
        let mut pose = file.skeleton.rest.clone();
        standing.inspect(|clip| clip.apply(0.0, &mut pose));
        let bones = file.bones_in(&pose);
        let points = file.look.parts.iter().flat_map(|part| part.skinned(&bones).positions);
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        // The artist's origin is better than the middle of a figure that holds a spear, unless it is right outside.
        let origin =
            Vec3::select(low.cmple(Vec3::ZERO) & high.cmpge(Vec3::ZERO), Vec3::ZERO, low.midpoint(high)).with_y(low.y);
        let scale = Vec3::splat(height / (high.y - low.y));
        let turn = Mat4::from_rotation_y(facing.way().x.atan2(-facing.way().z));
        let fit = turn * Mat4::from_scale(scale) * Mat4::from_translation(-origin);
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
    /// The way that it goes, if that is clear.
    foot_way: Option<Vec3>,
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
        let (soles, dt) = (soles_of(&frames), clip.seconds / FRAMES as f32);
        let planted: Vec<_> = soles.iter().flat_map(|track| planted_velocities(track, dt)).collect();
        let (way, length) = planted.iter().sum::<Vec3>().normalize_and_length();
        let is_one_way = length > ONE_WAY * planted.iter().map(|velocity| velocity.length()).sum::<f32>();
        let mut speeds: Vec<_> = planted.iter().map(|velocity| velocity.z).filter(|speed| *speed > 0.0).collect();
        speeds.sort_by(f32::total_cmp);
        // Feet that brush the ground both ways are never planted, so the pace is that of the stride, taken where the foot's
        // pitching adds least to it.
        let mean_speed =
            |track: &Vec<Vec3>| track.windows(2).map(|pair| (pair[1].z - pair[0].z).abs()).sum::<f32>() / clip.seconds;
        let foot_speed = match is_one_way {
            true => speeds.get(speeds.len() / 2).copied(),
            false => soles.iter().map(mean_speed).reduce(f32::min),
        };
        let foot_speed = foot_speed.filter(|speed| speed.is_finite() && *speed > LEAST_FOOT_SPEED);
        Self { travel, foot_speed, foot_way: is_one_way.then_some(way), top }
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

/// The track of each vertex of the soles. Low ones that hardly move belong to a tail, a hem or a staff.
fn soles_of(frames: &[Vec<Vec3>]) -> Vec<Vec<Vec3>> {
    let track = |vertex: usize| Vec::from_iter(frames.iter().map(|points| points[vertex]));
    let stride = |track: &[Vec3]| bounds_of(track).extents().with_y(0.0).length();
    let ground = frames.iter().flatten().map(|point| point.y).fold(f32::MAX, f32::min);
    let mut soles: Vec<_> = (0..frames[0].len()).map(track).filter(|it| bounds_of(it).mins.y < ground + SOLE).collect();
    let longest = soles.iter().map(|track| stride(track)).fold(0.0, f32::max);
    soles.retain(|track| stride(track) > 0.5 * longest);
    soles
}

/// A vertex's level velocities while it is down. That goes by its own heights, as one toe may dip far below the rest.
fn planted_velocities(track: &[Vec3], dt: f32) -> impl Iterator<Item = Vec3> {
    let Aabb { mins, maxs } = bounds_of(track);
    let down = mins.y + PLANTED * (maxs.y - mins.y) + f32::EPSILON;
    let steps = track.windows(2).filter(move |pair| pair[0].y.midpoint(pair[1].y) <= down);
    steps.map(move |pair| (pair[1] - pair[0]).with_y(0.0) / dt)
}

fn bounds_of(track: &[Vec3]) -> Aabb {
    Aabb::from_points(track.iter().copied())
}
