//! How the robot holds itself when it is not on its feet.

use super::stance::{Limb, Stance};

#[derive(Clone, Copy, PartialEq)]
pub enum Posture {
    Climbing,
    Hanging,
    Mantling,
    WallSliding,
    Swimming,
    Flying,
    CrouchSliding,
    Vaulting,
    FreeClimbing,
    Swinging,
    Zipping,
    Sitting,
}

pub const POSTURES: [Posture; 12] = {
    use Posture::*;
    [
        Climbing,
        Hanging,
        Mantling,
        WallSliding,
        Swimming,
        Flying,
        CrouchSliding,
        Vaulting,
        FreeClimbing,
        Swinging,
        Zipping,
        Sitting,
    ]
};

impl Posture {
    /// `phase` goes round with each stroke, and `effort` is from 0 at rest to 1 at full speed.
    pub fn stance(self, phase: f32, effort: f32, scarf: [f32; 4]) -> Stance {
        let beat = phase.sin();
        let stroke = beat * effort;
        // The left limb takes `swing` and `bend` plus their offsets, and the right one minus them.
        let pair = |swing: f32, bend: f32, [more_swing, more_bend]: [f32; 2]| {
            [1.0, -1.0].map(|side| Limb { swing: swing + side * more_swing, bend: bend + side * more_bend })
        };
        let upright = |hip_height: f32, legs, arms, arm_spread: f32| Stance {
            hip_height,
            pitch: 0.0,
            lean: 0.0,
            bank: 0.0,
            twist: 0.0,
            legs,
            arms,
            arm_spread,
            scarf,
        };
        match self {
            Self::Climbing => upright(
                0.7,
                pair(0.9, 1.2, [0.6 * stroke, 0.7 * stroke]),
                pair(2.0, 0.5, [-0.7 * stroke, 0.4 * stroke]),
                0.2,
            ),
            Self::Hanging => {
                let dangling = upright(0.95, pair(0.2, 0.4, [0.1 + 0.2 * stroke, 0.2]), pair(2.5, 0.1, [0.0; 2]), 0.3);
                Stance { bank: 0.12 * stroke, ..dangling }
            }
            Self::Mantling => {
                Stance { lean: 0.6, ..upright(0.7, pair(0.8, 1.2, [0.8, 0.8]), pair(0.9, 0.4, [0.0; 2]), 0.4) }
            }
            Self::WallSliding => Stance {
                lean: -0.2,
                twist: 0.35,
                ..upright(0.65, pair(0.8, 1.1, [0.4, 0.4]), pair(1.4, 0.4, [1.0, 0.0]), 0.5)
            },
            Self::CrouchSliding => Stance {
                pitch: -0.85,
                lean: 0.15,
                ..upright(0.27, pair(0.75, 0.9, [-0.15, -0.8]), pair(0.1, 0.3, [0.9, 0.0]), 0.6)
            },
            Self::Vaulting => Stance {
                lean: 0.6,
                bank: 0.45,
                ..upright(0.4, pair(1.6, 1.3, [0.2, -0.5]), pair(0.9, 0.2, [-0.3, 0.0]), 0.55)
            },
            Self::FreeClimbing => upright(
                0.7,
                pair(0.7, 1.2, [0.3 + 0.5 * stroke, 0.4 + 0.5 * stroke]),
                pair(2.1, 0.5, [-0.25 - 0.5 * stroke, 0.3 * stroke]),
                0.6,
            ),
            Self::Swinging => upright(0.9, pair(0.4 + 0.7 * effort, 0.8, [0.1, 0.1]), pair(2.6, 0.4, [0.1, 0.0]), 0.0),
            Self::Zipping => upright(0.85, pair(1.3, 1.4, [0.1, 0.2]), pair(2.9, 0.1, [0.0; 2]), 0.25),
            Self::Sitting => upright(0.5, pair(1.5, 1.5, [0.0; 2]), pair(0.3, 0.9, [0.0; 2]), 0.15),
            Self::Swimming => {
                let kick = (2.0 * phase).sin() * 0.35;
                let arms = pair(1.1 + 1.1 * effort, 0.4, [0.2 * beat + 1.1 * stroke, 0.0]);
                Stance {
                    pitch: 0.2 + 1.2 * effort,
                    ..upright(0.65 + 0.55 * effort, pair(0.1, 0.4, [kick, 0.0]), arms, 0.7 - 0.4 * effort)
                }
            }
            Self::Flying => {
                let arms = pair(0.2 + 1.1 * effort, 0.2, [1.5 * effort, 0.0]);
                Stance {
                    pitch: 1.15 * effort,
                    ..upright(0.8 + 0.03 * beat, pair(0.1, 0.5, [0.2, 0.4]), arms, 0.6 - 0.4 * effort)
                }
            }
        }
    }
}
