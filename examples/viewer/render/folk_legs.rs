//! The legs of the people in a crowd, drawn as instances.

use super::{add_model, instance_at};
use crate::art::palette::WHITE;
use crate::art::person::{self, ANKLE, BONE, HIP_WIDTH, LEG};
use crate::legs::{LegPose, SIDES, turns_to_reach};
use crate::stage::Member;
use kiss3d::prelude::*;

pub struct FolkLegs {
    /// The nodes of a bone, which is a thigh or a shin, and of a shoe.
    parts: [Vec<SceneNode3d>; 2],
}

impl FolkLegs {
    pub fn new(parent: &mut SceneNode3d) -> Self {
        Self { parts: [person::bone(), person::shoe()].map(|model| add_model(parent, &model)) }
    }

    pub fn show<'a>(&mut self, members: impl Iterator<Item = &'a Member>, tick_fraction: f32) {
        let (mut bones, mut shoes) = (Vec::new(), Vec::new());
        for (member, legs) in members.filter_map(|member| Some((member, member.legs.as_ref()?.at(tick_fraction)))) {
            let (body, trunk) = (member.history.at(tick_fraction), trunk(&legs));
            for (index, side) in SIDES.into_iter().enumerate() {
                let hanging = Pose3::from_translation(Vec3::X * (side * 0.5 * HIP_WIDTH));
                let (hip, sole) =
                    (trunk * hanging * (Vec3::Y * LEG), hanging.lerp(&legs.soles[index], legs.weights[index]));
                let [thigh, shin] = turns_to_reach(hip, BONE, sole * ANKLE, sole.rotation);
                let knee = hip - thigh * Vec3::Y * BONE;
                let posed = [Pose3::from_parts(hip, thigh), Pose3::from_parts(knee, shin)];
                bones.extend(posed.map(|bone| instance_at(body * bone, WHITE)));
                shoes.push(instance_at(body * sole, member.tint));
            }
        }
        for (nodes, instances) in self.parts.iter_mut().zip([bones, shoes]) {
            nodes.iter_mut().for_each(|node| _ = node.set_visible(!instances.is_empty()).set_instances(&instances));
        }
    }
}

/// Takes the rest of a person down with the hips, and leans it about those.
pub fn trunk(legs: &LegPose) -> Pose3 {
    let hips = Vec3::Y * LEG;
    Pose3::from_parts(hips - Vec3::Y * legs.hip_drop, legs.lean).prepend_translation(-hips)
}
