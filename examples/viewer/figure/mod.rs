//! The player's robot: jointed nodes that a poser poses, and whose feet go where its gait says.

mod parts;
mod poser;
mod postures;
mod stance;

pub use poser::{Activity, Movement, Poser};
pub use postures::Posture;

use crate::art::Model;
use crate::legs::{LegPose, SIDES, turns_to_reach};
use crate::render::add_model;
use kiss3d::prelude::{Pose3, Quat, SceneNode3d, Vec3};

/// Of the walker that it is built for.
pub const HEIGHT: f32 = 1.8;
const LEG: f32 = 2.0 * parts::THIGH + parts::ANKLE_HEIGHT;
const HIP_WIDTH: f32 = 0.25;
/// The lengths of a leg, between the hips, and of a foot.
pub const LEG_SIZES: [f32; 3] = [LEG, HIP_WIDTH, 0.28];
/// From the middle of a sole to its ankle.
const ANKLE: Vec3 = Vec3::new(0.0, parts::ANKLE_HEIGHT, 0.05);

pub struct Figure {
    root: SceneNode3d,
    hips: SceneNode3d,
    chest: SceneNode3d,
    head: SceneNode3d,
    /// Each is a chain of nodes, from the body outwards.
    legs: [Vec<SceneNode3d>; 2],
    arms: [Vec<SceneNode3d>; 2],
    scarf: Vec<SceneNode3d>,
    scale: f32,
}

impl Figure {
    pub fn new(parent: &mut SceneNode3d) -> Self {
        let mut root = parent.add_group();
        let mut hips = root.add_group();
        let mut chest = joint(&mut hips, Vec3::ZERO, &parts::chest());
        let leg = [(parts::thigh(), parts::THIGH), (parts::shin(), parts::SHIN), (parts::foot(), 0.0)];
        let arm = [(parts::upper_arm(), parts::UPPER_ARM), (parts::forearm(), 0.0)];
        let scarf = [(); 4].map(|()| (parts::scarf_link(), parts::SCARF_LINK));
        Self {
            head: joint(&mut chest, parts::NECK, &parts::head()),
            legs: SIDES.map(|side| chain(&hips, Vec3::X * side * 0.5 * HIP_WIDTH, &leg)),
            arms: SIDES.map(|side| chain(&chest, Vec3::new(side * 0.28, 0.44, 0.0), &arm)),
            scarf: chain(&chest, parts::NECK + Vec3::new(0.1, 0.02, 0.19), &scarf),
            root,
            hips,
            chest,
            scale: 1.0,
        }
    }

    /// Kiss3d hands a scale down to meshes, but not to the offsets between them.
    pub fn set_scale(&mut self, scale: f32) {
        let factor = scale / std::mem::replace(&mut self.scale, scale);
        let limbs = self.legs.iter_mut().chain(&mut self.arms).chain([&mut self.scarf]).flatten();
        for joint in limbs.chain([&mut self.head]) {
            joint.set_position(joint.position() * factor);
        }
        self.root.set_local_scale(scale, scale, scale);
    }

    /// `feet` is the walker's body, whose origin is on the ground.
    pub fn show(&mut self, feet: Pose3, poser: &Poser, legs: &LegPose, visible: bool) {
        let (stance, hip_drop) = (poser.stance(), legs.hip_drop / self.scale);
        self.root.set_pose(feet).set_visible(visible);
        let lean = Quat::IDENTITY.lerp(legs.lean, legs.weight());
        let tilt = lean * Quat::from_rotation_z(stance.bank) * Quat::from_rotation_x(-stance.pitch);
        let on_feet = (0.98 * LEG - hip_drop).min(LEG * (1.0 - 0.42 * poser.crouching()) - 0.5 * hip_drop);
        let hips = Vec3::Y * (stance.hip_height + (on_feet - stance.hip_height) * legs.weight());
        self.hips.set_position(hips * self.scale).set_rotation(tilt);
        self.chest.set_rotation(Quat::from_rotation_x(-stance.lean) * Quat::from_rotation_y(stance.twist));
        // The head undoes most of the chest's movement, to keep looking ahead.
        self.head.set_rotation(
            Quat::from_rotation_y(-stance.twist) * Quat::from_rotation_x(0.75 * (stance.lean + stance.pitch)),
        );
        for (index, side) in SIDES.into_iter().enumerate() {
            let (leg, arm) = (stance.legs[index], stance.arms[index]);
            let (hip, sole) = (hips + tilt * Vec3::X * (side * 0.5 * HIP_WIDTH), legs.soles[index]);
            let sole = Pose3 { translation: sole.translation / self.scale, ..sole };
            let [thigh, shin] = turns_to_reach(hip, parts::THIGH, sole * ANKLE, sole.rotation);
            let planted = [tilt.inverse() * thigh, thigh.inverse() * shin, shin.inverse() * sole.rotation];
            let posed = [leg.swing, -leg.bend, 0.7 * (leg.bend - leg.swing)].map(Quat::from_rotation_x);
            for (link, (posed, planted)) in self.legs[index].iter_mut().zip(posed.into_iter().zip(planted)) {
                link.set_rotation(posed.slerp(planted, legs.weights[index]));
            }
            bend(&mut self.arms[index], [arm.swing, arm.bend]);
            self.arms[index][0].prepend_rotation(Quat::from_rotation_z(side * stance.arm_spread));
        }
        bend(&mut self.scarf, stance.scarf);
    }
}

fn joint(parent: &mut SceneNode3d, offset: Vec3, model: &Model) -> SceneNode3d {
    let mut joint = parent.add_group().set_position(offset);
    add_model(&mut joint, model);
    joint
}

/// Hangs links of given lengths one below another.
fn chain(parent: &SceneNode3d, offset: Vec3, links: &[(Model, f32)]) -> Vec<SceneNode3d> {
    let hang = |(parent, offset): &mut (SceneNode3d, Vec3), (model, length): &(Model, f32)| {
        *parent = joint(parent, *offset, model);
        *offset = Vec3::NEG_Y * *length;
        Some(parent.clone())
    };
    links.iter().scan((parent.clone(), offset), hang).collect()
}

/// A positive angle swings a hanging link forwards.
fn bend(chain: &mut [SceneNode3d], angles: impl IntoIterator<Item = f32>) {
    for (link, angle) in chain.iter_mut().zip(angles) {
        link.set_rotation(Quat::from_rotation_x(angle));
    }
}
