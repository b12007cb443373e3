//! A report as a snapshot holds it. Events and hits are news of one tick, and are left out.

use rapier3d::prelude::Real;

use super::Report;
use crate::WalkerState;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::walker) struct ReportMemory {
    state: WalkerState,
    left_states: u8,
    settling_for: Real,
    scrambling_for: Real,
    unsteady_for: Real,
    landed_hard: bool,
    ground_speed: Real,
}

impl Report {
    pub fn remember(&self) -> ReportMemory {
        let Self { state, left_states, settling_for, scrambling_for, unsteady_for, landed_hard, ground_speed, .. } =
            *self;
        ReportMemory { state, left_states, settling_for, scrambling_for, unsteady_for, landed_hard, ground_speed }
    }

    pub fn recall(&mut self, memory: &ReportMemory) {
        self.begin_tick();
        self.set_clear();
        self.state = memory.state;
        self.left_states = memory.left_states;
        self.settling_for = memory.settling_for;
        self.scrambling_for = memory.scrambling_for;
        self.unsteady_for = memory.unsteady_for;
        self.landed_hard = memory.landed_hard;
        self.ground_speed = memory.ground_speed;
    }
}

impl ReportMemory {
    pub fn state(&self) -> WalkerState {
        self.state
    }

    #[cfg(feature = "serde")]
    pub fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        use WalkerState::*;
        let states = [
            Idle,
            Walking,
            Running,
            Jumping,
            Falling,
            Landing,
            Sliding,
            Dashing,
            Stunned,
            Climbing,
            Hanging,
            Mantling,
            WallSliding,
            Swimming,
            Flying,
            Custom,
        ];
        packer.choice(&mut self.state, &states);
        packer.count(&mut self.left_states, u8::BITS);
        packer.flag(&mut self.landed_hard);
        let numbers =
            [&mut self.settling_for, &mut self.scrambling_for, &mut self.unsteady_for, &mut self.ground_speed];
        numbers.into_iter().for_each(|number| packer.number(number));
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        self.scrambling_for <= super::SCRAMBLE_TIME
    }
}
