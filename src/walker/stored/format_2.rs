//! Format 2, the newest: each part stores itself.
//!
//! So changing a part's fields changes the format. Freeze a copy of them here first, and add the next format beside it.

use serde::{Deserialize, Serialize};

use crate::walker::build::Build;
use crate::walker::intent::Intent;
use crate::walker::motor::Motor;
use crate::walker::moves::{Crouch, Dash, Jump, RootMotion, Stun};
use crate::walker::parts::Walker;
use crate::walker::report::Report;
use crate::walker::sense::OpenGroundCache;
use crate::walker::support::Support;
use crate::walker::weight::Weight;
use crate::{Error, check};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parts {
    pub build: [bool; 3],
    pub intent: Intent,
    pub motor: Motor,
    pub support: Support,
    pub weight: Weight,
    pub jump: Jump,
    pub dash: Dash,
    pub crouch: Crouch,
    pub stun: Stun,
    pub root_motion: RootMotion,
    pub report: Report,
    pub cache: OpenGroundCache,
}

impl Parts {
    pub fn of(walker: &Walker) -> Self {
        let Walker { build, intent, motor, support, cache, weight, jump, dash, crouch, stun, root_motion, report } =
            walker.clone();
        Self {
            build: build.flags(),
            intent,
            motor,
            support,
            weight,
            jump,
            dash,
            crouch,
            stun,
            root_motion,
            report,
            cache,
        }
    }

    pub fn assemble(self, build: Build) -> Result<Walker, Error> {
        let Self { build: flags, intent, motor, support, weight, jump, dash, crouch, stun, root_motion, report, cache } =
            self;
        let checks = [
            ("intent", intent.is_sane()),
            ("motor", motor.is_sane()),
            ("support", support.is_sane()),
            ("weight", weight.is_sane()),
            ("jump", jump.is_sane()),
            ("dash", dash.is_sane()),
            ("stun", stun.is_sane()),
            ("root_motion", root_motion.is_sane()),
            ("report", report.is_sane()),
        ];
        for (part, is_sane) in checks {
            check::require(is_sane, part, "out of range", "as a walker stored it")?;
        }
        let build = build.with_flags(flags);
        Ok(Walker { build, intent, motor, support, cache, weight, jump, dash, crouch, stun, root_motion, report })
    }
}
