//! Settings for pushing and being pushed.

use rapier3d::prelude::Real;

use crate::{Error, check};

/// How a walker pushes and is pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PushConfig {
    /// The hardest that it pushes, in newtons. With `None` it is its mass times its acceleration. Default: `None`.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::or_off"))]
    pub force: Option<Real>,
    /// Whether other walkers stop at it as at a wall. Props, blows and impulses still move it. Default: off.
    pub is_firm: bool,
}

impl PushConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::not_negative("push.force", self.force.unwrap_or(0.0))
    }
}
