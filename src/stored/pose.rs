//! For `#[serde(with)]` on a pose, in a form that does not depend on rapier's version. It is checked on loading.

use rapier3d::prelude::{Pose, Real, Rotation, Vector};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::check::is_sane;

pub(crate) fn serialize<S: Serializer>(pose: &Pose, serializer: S) -> Result<S::Ok, S::Error> {
    (pose.translation.to_array(), pose.rotation.to_array()).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pose, D::Error> {
    let (translation, rotation) = <([Real; 3], [Real; 4])>::deserialize(deserializer)?;
    let pose = Pose::from_parts(Vector::from(translation), Rotation::from_array(rotation));
    let is_sound = is_sane(pose.translation) && pose.rotation.is_normalized();
    is_sound.then_some(pose).ok_or_else(|| D::Error::custom("a stored pose is out of range"))
}
