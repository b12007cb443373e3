//! What one replayed tick leaves for the next. A save has no use for it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use rapier3d::prelude::*;

#[derive(Clone, Default)]
pub struct ReplayedStep {
    /// They explain what the solver did, and rapier's own narrow phase knows nothing of them.
    pub contacts: Vec<ContactPair>,
    /// Each load that has been held since the replay began. One that is thrown must fly on.
    pub loads: Vec<RigidBodyHandle>,
}

/// The last step of a replay, with where that left the walker.
#[derive(Clone, Default)]
pub struct Replay(Option<Box<(ReplayedStep, Pose)>>);

impl Replay {
    pub fn keep(&mut self, step: ReplayedStep, walker: &RigidBody) {
        self.0 = Some(Box::new((step, *walker.position())));
    }

    pub fn loads(&self) -> &[RigidBodyHandle] {
        self.0.as_ref().map_or(&[], |kept| &kept.0.loads)
    }

    /// If `walker` has moved since, that replay is over.
    pub fn take(&mut self, walker: &RigidBody) -> ReplayedStep {
        self.0.take().filter(|kept| kept.1 == *walker.position()).map(|kept| kept.0).unwrap_or_default()
    }
}

impl crate::packed::Pack for Replay {
    fn write(&self, _: &mut crate::packed::Writer<'_>) {}

    fn read(_: &mut crate::packed::Reader<'_>) -> Option<Self> {
        Some(Self::default())
    }
}

// Rapier's contacts hold a `dyn` workspace, which would cost a walker these. They are only ever read.
impl UnwindSafe for Replay {}
impl RefUnwindSafe for Replay {}

/// It is no part of what makes two walkers equal, so that one equals its own save.
impl PartialEq for Replay {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Replay").field(&self.0.as_ref().map(|kept| &kept.0.loads)).finish()
    }
}
