//! Works out the robot's joint angles from what the walker is doing.

use super::parts::{ANKLE_HEIGHT, SHIN, THIGH};
use super::postures::{POSTURES, Posture};
use super::stance::{Limb, Stance};
use crate::legs::LegPose;
use std::f32::consts::{PI, TAU};

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    OnFoot,
    Rising,
    Falling,
    Dashing,
    In(Posture),
}

#[derive(Clone, Copy)]
pub struct Movement {
    pub activity: Activity,
    pub crouched: bool,
    /// Over the ground, in m/s.
    pub speed: f32,
    pub legs: LegPose,
    /// 1 if it runs along a wall on its right, and −1 on its left.
    pub wall: f32,
    pub is_carrying: bool,
}

/// How far the robot is into each of its postures, from 0 to 1. They change gradually, so that nothing snaps.
#[derive(Clone, Default)]
pub struct Poser {
    seconds: f32,
    stride_phase: f32,
    running: f32,
    rising: f32,
    falling: f32,
    dashing: f32,
    crouching: f32,
    carrying: f32,
    bank: f32,
    postures: [f32; POSTURES.len()],
}

impl Poser {
    pub fn advance(&mut self, movement: Movement, dt: f32) {
        let doing = |activity| f32::from(movement.activity == activity);
        let strides_per_second = (0.9 + 0.28 * movement.speed).min(3.5);
        self.seconds = (self.seconds + dt) % TAU;
        // On its feet, the left leg is furthest forward as it lands.
        self.stride_phase = match movement.legs.weight() > 0.5 {
            true => TAU * (movement.legs.phase + 0.25),
            false => (self.stride_phase + TAU * strides_per_second * dt) % TAU,
        };
        let postures = self.postures.iter_mut().zip(POSTURES.map(|posture| doing(Activity::In(posture))));
        for (value, target) in postures.chain([
            (&mut self.running, (movement.speed / 5.0).sqrt().min(1.1)),
            (&mut self.rising, doing(Activity::Rising)),
            (&mut self.falling, doing(Activity::Falling)),
            (&mut self.dashing, doing(Activity::Dashing)),
            (&mut self.crouching, f32::from(movement.crouched)),
            (&mut self.carrying, f32::from(movement.is_carrying)),
            (&mut self.bank, 0.4 * movement.wall),
        ]) {
            *value += (target - *value) * (1.0 - (-14.0 * dt).exp());
        }
    }

    /// Gives at the knees, for a landing at `impact_speed` m/s.
    pub fn absorb(&mut self, impact_speed: f32) {
        self.crouching = self.crouching.max((impact_speed / 8.0).min(1.0));
    }

    /// From 0 standing to 1 crouched, by choice or from a landing.
    pub fn crouching(&self) -> f32 {
        self.crouching
    }

    pub fn stance(&self) -> Stance {
        let mut stance = self.on_foot();
        for (posture, share) in POSTURES.into_iter().zip(self.postures) {
            let target = posture.stance(self.stride_phase, self.running.min(1.0), stance.scarf);
            stance = stance.towards(&target, share);
        }
        let under_load = Stance { arms: [Limb { swing: 0.9, bend: 0.6 }; 2], arm_spread: 0.1, twist: 0.0, ..stance };
        stance.towards(&under_load, self.carrying)
    }

    fn on_foot(&self) -> Stance {
        let Self { running, rising, falling, dashing, crouching, .. } = *self;
        let airborne = (rising + falling).min(1.0);
        let stride = running * (1.0 - airborne) * (1.0 - dashing) * (1.0 - 0.5 * crouching);
        let breath = (2.0 * self.seconds).sin();
        let phases = [(self.stride_phase, 1.0), (self.stride_phase + PI, -1.0)];

        // A leap and a dash lead with the left leg.
        let legs = phases.map(|(phase, lead)| Limb {
            swing: stride * (0.2 + 0.8 * phase.sin())
                + rising * (0.35 + 0.75 * lead)
                + falling * (0.3 + 0.25 * lead)
                + dashing * (0.9 * lead - 0.1)
                + crouching * 1.15,
            bend: stride * (0.25 + 1.3 * (phase + 0.5).cos().max(0.0))
                + rising * (1.0 + 0.4 * lead)
                + falling * 0.55
                + dashing * 0.7
                + crouching * 2.0,
        });
        let arms = phases.map(|(phase, lead)| Limb {
            swing: -0.95 * stride * phase.sin() + rising * (0.5 - 1.3 * lead) - 1.2 * dashing + 0.5 * crouching,
            bend: 0.2 + 0.04 * breath + 1.1 * stride + 0.6 * airborne + 0.5 * crouching,
        });
        let reach = |leg: Limb| THIGH * leg.swing.cos() + SHIN * (leg.swing - leg.bend).cos();
        let planted = reach(legs[0]).max(reach(legs[1]));
        let bound = 0.12 * stride * stride * self.stride_phase.sin().powi(2);
        let flutter = |link: f32| (0.05 + 0.3 * running) * (14.0 * self.seconds - 1.4 * link).sin();
        Stance {
            hip_height: ANKLE_HEIGHT + planted + (THIGH + SHIN - planted) * airborne + bound,
            lean: 0.02 * breath + 0.22 * stride + 0.7 * dashing + 0.8 * crouching - 0.12 * falling,
            pitch: 0.0,
            bank: self.bank,
            twist: -0.18 * stride * self.stride_phase.sin(),
            legs,
            arms,
            arm_spread: 0.14 + 0.25 * rising + 1.2 * falling,
            scarf: [
                -0.6 - 0.7 * running - 0.6 * falling,
                0.45 * (1.0 - running) + flutter(1.0),
                flutter(2.0),
                flutter(3.0),
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The widest swing of a leg and the highest hips over a second, once settled.
    fn extremes(speed: f32, crouched: bool) -> (f32, f32) {
        let mut poser = Poser::default();
        let stances = (0..120).map(|_| {
            poser.advance(
                Movement {
                    activity: Activity::OnFoot,
                    crouched,
                    speed,
                    legs: LegPose::default(),
                    wall: 0.0,
                    is_carrying: false,
                },
                1.0 / 60.0,
            );
            poser.stance()
        });
        stances.skip(60).fold((0.0, 0.0), |(swing, hips), now| (now.legs[0].swing.max(swing), now.hip_height.max(hips)))
    }

    #[test]
    fn legs_rest_when_standing_and_swing_wider_with_speed() {
        let [standing, walking, running] = [0.0, 1.0, 5.0].map(|speed| extremes(speed, false).0);
        assert!(standing == 0.0 && walking > 0.2 && running > 1.5 * walking, "{standing} {walking} {running}");
    }

    #[test]
    fn crouching_lowers_the_hips() {
        assert!(extremes(0.0, true).1 < 0.7 * extremes(0.0, false).1);
    }
}
