//! The player's robot: jointed nodes that a gait poses.

mod gait;
mod parts;
mod postures;
mod stance;

pub use gait::{Activity, Gait, Movement};
pub use postures::Posture;

use crate::art::Model;
use crate::render::add_model;
use kiss3d::prelude::{Pose3, Quat, SceneNode3d, Vec3};

/// Left, then right, as signs along X.
const SIDES: [f32; 2] = [-1.0, 1.0];

pub struct Figure {
    root: SceneNode3d,
    hips: SceneNode3d,
    chest: SceneNode3d,
    head: SceneNode3d,
    /// Each is a chain of nodes, from the body outwards.
    legs: [Vec<SceneNode3d>; 2],
    arms: [Vec<SceneNode3d>; 2],
    scarf: Vec<SceneNode3d>,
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
            legs: SIDES.map(|side| chain(&hips, Vec3::X * side * 0.125, &leg)),
            arms: SIDES.map(|side| chain(&chest, Vec3::new(side * 0.28, 0.44, 0.0), &arm)),
            scarf: chain(&chest, parts::NECK + Vec3::new(0.1, 0.02, 0.19), &scarf),
            root,
            hips,
            chest,
        }
    }

    /// `feet` is the walker's body, whose origin is on the ground.
    pub fn show(&mut self, feet: Pose3, gait: &Gait, visible: bool) {
        let stance = gait.stance();
        self.root.set_pose(feet).set_visible(visible);
        let tilt = Quat::from_rotation_z(stance.bank) * Quat::from_rotation_x(-stance.pitch);
        self.hips.set_position(Vec3::Y * stance.hip_height).set_rotation(tilt);
        self.chest.set_rotation(Quat::from_rotation_x(-stance.lean) * Quat::from_rotation_y(stance.twist));
        // The head undoes most of the chest's movement, to keep looking ahead.
        self.head.set_rotation(
            Quat::from_rotation_y(-stance.twist) * Quat::from_rotation_x(0.75 * (stance.lean + stance.pitch)),
        );
        for (index, side) in SIDES.into_iter().enumerate() {
            let (leg, arm) = (stance.legs[index], stance.arms[index]);
            bend(&mut self.legs[index], [leg.swing, -leg.bend, 0.7 * (leg.bend - leg.swing)]);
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
