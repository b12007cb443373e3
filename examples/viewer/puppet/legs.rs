//! A character's legs: finding them in its skeleton, and bending them to where its gait puts the feet.

use super::measure::Fit;
use crate::legs::{LegPose, SIDES, knee_way};
use crate::read::{CharacterFile, Clip};
use footwork::Limb;
use rapier3d::glamx::{Mat4, Quat, Vec3};

/// A foot's length, and how far its middle is ahead of its ankle, as shares of the leg.
const FOOT: f32 = 0.27;
const FOOT_AHEAD: f32 = 0.06;
/// A knee is never quite straight.
const STRAIGHTEST: f32 = 0.99;
/// A clip's steps are looked for in so many frames.
const FRAMES: usize = 60;

pub struct SkinnedLegs {
    legs: [Leg; 2],
    /// From the sole to the hip, and between the hips, in metres.
    length: f32,
    width: f32,
}

struct Leg {
    /// The hip, the knee and the ankle, each with the nodes that hang from it.
    joints: [Vec<usize>; 3],
    /// Where the ankle's node is from the middle of the sole.
    from_sole: Mat4,
}

/// The part of a clip that is one stride, from the landing of the left foot, as shares of the clip.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub start: f32,
    pub length: f32,
}

impl SkinnedLegs {
    /// There are none unless each side has a node that is named as a foot, under a knee and a hip.
    pub fn find(file: &CharacterFile, fit: &Fit) -> Option<Self> {
        let skeleton = &file.skeleton;
        let places: Vec<_> = skeleton.places(&skeleton.rest).into_iter().map(|place| fit.0 * place).collect();
        let point = |node: usize| places[node].w_axis.truncate();
        let is_foot =
            |node: usize| ["foot", "ankle"].iter().any(|word| skeleton.names[node].to_lowercase().contains(word));
        let chain_to = |ankle: usize| {
            let knee = skeleton.parent_of(ankle).filter(|knee| is_foot(ankle) && !is_foot(*knee))?;
            let nodes = [skeleton.parent_of(knee)?, knee, ankle];
            let [hip, knee, ankle] = nodes.map(point);
            let (thigh, shin) = (hip.y - knee.y, knee.y - ankle.y);
            (thigh > 0.4 * shin && shin > 0.4 * thigh).then_some(nodes)
        };
        let chain_on = |side: f32| (0..places.len()).filter_map(chain_to).find(|[hip, ..]| point(*hip).x * side > 0.0);
        let chains = [chain_on(SIDES[0])?, chain_on(SIDES[1])?];
        let [hip, knee, ankle] = chains[0].map(point);
        let length = hip.distance(knee) + knee.distance(ankle) + ankle.y.max(0.0);
        let legs = chains.map(|nodes| {
            let ankle = point(nodes[2]);
            let sole = ankle.with_y(ankle.y.min(0.0)) - Vec3::Z * (FOOT_AHEAD * length);
            Leg {
                joints: nodes.map(|node| skeleton.branch(node)),
                from_sole: Mat4::from_translation(-sole) * places[nodes[2]],
            }
        });
        (0.01..100.0).contains(&length).then(|| Self { legs, length, width: point(chains[1][0]).x - hip.x })
    }

    /// The lengths of a leg, between the hips, and of a foot.
    pub fn sizes(&self) -> [f32; 3] {
        [self.length, self.width, FOOT * self.length]
    }

    /// There is none if its feet do not pass each other.
    pub fn cycle_of(&self, file: &CharacterFile, clip: &Clip, fit: &Fit) -> Option<Cycle> {
        let left_lead = |frame: usize| {
            let mut pose = file.skeleton.rest.clone();
            clip.apply(frame as f32 / FRAMES as f32, &mut pose);
            let places = file.skeleton.places(&pose);
            let [left, right] = self.legs.each_ref().map(|leg| (fit.0 * places[leg.joints[2][0]]).w_axis.z);
            right - left
        };
        let leads: Vec<_> = (0..FRAMES).map(left_lead).collect();
        let passes: Vec<_> =
            (0..FRAMES).filter(|frame| leads[*frame] <= 0.0 && leads[(frame + 1) % FRAMES] > 0.0).collect();
        let length = (passes.len() as f32).recip();
        // The left foot lands a quarter of a stride after it has passed the right.
        Some(Cycle { start: (*passes.first()? as f32 + 0.5) / FRAMES as f32 + 0.25 * length, length })
    }

    /// Lowers and leans a figure whose nodes are at `places` in the walker's frame, and bends its legs to `pose`.
    pub fn plant(&self, places: &mut [Mat4], pose: &LegPose) {
        let point = |places: &[Mat4], nodes: &[usize]| places[nodes[0]].w_axis.truncate();
        let hips = point(places, &self.legs[0].joints[0]).midpoint(point(places, &self.legs[1].joints[0]));
        // A clip has bent its knees by some of the drop already.
        let rise = (STRAIGHTEST * self.length - pose.hip_drop - hips.y).min(-0.5 * pose.hip_drop) * pose.weight();
        let trunk =
            Mat4::from_translation(Vec3::Y * rise) * turn_about(hips, Quat::IDENTITY.lerp(pose.lean, pose.weight()));
        places.iter_mut().for_each(|place| *place = trunk * *place);

        for ((leg, sole), weight) in self.legs.iter().zip(pose.soles).zip(pose.weights) {
            let [hip, knee, ankle] = leg.joints.each_ref().map(|nodes| point(places, nodes));
            let (_, posed_turn, _) = places[leg.joints[2][0]].to_scale_rotation_translation();
            let (_, planted_turn, target) = (sole.to_mat4() * leg.from_sole).to_scale_rotation_translation();
            let posed = Limb::new(hip, knee, ankle);
            let own_way = (knee - hip.midpoint(ankle)).normalize_or(Vec3::NEG_Z);
            let way = own_way.lerp(knee_way(sole.rotation), weight);
            let Ok(bent) = posed.reaching(ankle.lerp(target, weight), way) else { continue };
            let [thigh, shin] = posed.turns_to(bent);
            let foot = posed_turn.slerp(planted_turn, weight) * posed_turn.inverse();
            let turns = [(hip, thigh), (bent.joint, shin * thigh.inverse()), (bent.end, foot * shin.inverse())];
            for (nodes, (pivot, turn)) in leg.joints.iter().zip(turns) {
                let turn = turn_about(pivot, turn.normalize());
                nodes.iter().for_each(|node| places[*node] = turn * places[*node]);
            }
        }
    }
}

fn turn_about(pivot: Vec3, turn: Quat) -> Mat4 {
    Mat4::from_rotation_translation(turn, pivot - turn * pivot)
}
