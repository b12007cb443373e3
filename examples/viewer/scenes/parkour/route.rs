//! A scripted player who crosses the whole scene and then takes off. The camera looks along −Z.

use super::causeway::HEIGHTS;
use super::keep::{SUMMIT, TERRACE, TOWER};
use crate::input::{Command, Device, Input};
use crate::player::Player;
use footwork::WalkerState::{self, Climbing, Hanging, Swimming, Swinging, WallSliding, Zipping};
use footwork::{Stick, WalkerEvent};
use rapier3d::prelude::Vector;

/// Where the stick points, in x and z.
enum Aim {
    At(f32, f32),
    Along(f32, f32),
    /// At one wall of the shaft, and after each jump at the other.
    Walls,
    ShipsLadder,
}

/// It holds a button, if any, until a test of its feet and its state is met.
struct Leg(Aim, Option<Command>, fn(Vector, WalkerState) -> bool);

/// How long it slides down a wall before it jumps, as a person would.
const REACTION_TICKS: usize = 10;
const AHEAD: Aim = Aim::Along(0.0, -1.0);
const JUMP: Option<Command> = Some(Command::Jump);

const LEGS: [Leg; 34] = [
    Leg(Aim::At(-3.5, 10.0), None, |feet, _| feet.z < 10.6),
    Leg(Aim::At(-3.5, 6.0), JUMP, |feet, _| feet.z < 6.9),
    Leg(AHEAD, None, |feet, state| feet.y < 1.21 && state == WalkerState::Idle),
    Leg(AHEAD, JUMP, |_, state| state == Hanging),
    Leg(Aim::Along(1.0, 0.0), None, |feet, _| feet.x > 0.8),
    Leg(AHEAD, None, |feet, _| feet.y > TERRACE - 0.1 && feet.z < 3.0),
    Leg(Aim::At(0.0, -9.0), None, |_, state| state == Climbing),
    Leg(AHEAD, None, |feet, _| feet.y > TOWER - 0.1 && feet.z < -8.4),
    Leg(Aim::Walls, JUMP, |feet, state| feet.y > SUMMIT - 0.01 && state == WalkerState::Mantling && feet.x.abs() > 1.4),
    Leg(AHEAD, None, |feet, _| feet.z < -10.9),
    Leg(Aim::At(0.0, -12.6), None, |feet, _| feet.z < -12.2),
    Leg(Aim::At(0.0, -25.0), None, |_, state| state == Swimming),
    Leg(Aim::At(-1.0, -26.0), Some(Command::Crouch), |feet, _| feet.z < -25.0),
    Leg(Aim::ShipsLadder, None, |_, state| state == Climbing),
    Leg(AHEAD, None, |_, state| state == Swimming),
    Leg(Aim::At(0.0, -57.0), None, |feet, _| feet.z < -56.0),
    Leg(Aim::At(0.4, -70.0), None, |feet, _| feet.z < -66.8),
    Leg(AHEAD, Some(Command::Crouch), |feet, _| feet.z < -68.7),
    Leg(AHEAD, None, |feet, _| feet.z < -73.3),
    Leg(Aim::Along(0.3, -1.0), JUMP, |feet, _| feet.z < -82.0),
    Leg(Aim::At(0.0, -90.0), None, |feet, _| feet.z < -85.8),
    Leg(AHEAD, JUMP, |feet, _| feet.z < -87.0),
    Leg(AHEAD, None, |feet, _| feet.z < -90.8),
    Leg(AHEAD, JUMP, |feet, _| feet.z < -92.0),
    Leg(Aim::At(0.0, -110.0), None, |feet, _| feet.y > HEIGHTS - 0.1 && feet.z < -101.8),
    Leg(AHEAD, JUMP, |_, state| state == Swinging),
    Leg(AHEAD, None, |feet, _| feet.z < -107.8),
    Leg(AHEAD, JUMP, |feet, _| feet.z < -110.0),
    Leg(AHEAD, None, |feet, _| feet.z < -114.6),
    Leg(AHEAD, JUMP, |_, state| state == Zipping),
    Leg(AHEAD, None, |feet, _| feet.z < -146.0),
    Leg(Aim::Along(1.0, 0.0), Some(Command::ToggleFlying), |_, _| true),
    Leg(Aim::Along(1.0, 0.0), JUMP, |feet, _| feet.y > 3.0),
    Leg(Aim::Along(1.0, 0.5), None, |feet, _| feet.x > 12.0),
];

#[derive(Clone, Default)]
pub struct Route {
    leg: usize,
    wall_jumps: usize,
    ticks_sliding: usize,
}

impl Route {
    pub fn input(&mut self, player: &Player, ships_ladder: Vector) -> Input {
        let walker = &player.hero.walker;
        let (feet, state) = (player.feet(), walker.state());
        let mut input = Input { device: Device::Script, ..Input::default() };
        let Some(Leg(aim, button, is_done)) = LEGS.get(self.leg) else { return input };
        self.wall_jumps += usize::from(walker.events().contains(&WalkerEvent::JumpedOff));
        let way = match *aim {
            Aim::At(x, z) => Vector::new(x, 0.0, z) - feet,
            Aim::Along(x, z) => Vector::new(x, 0.0, z),
            Aim::Walls => [Vector::X, Vector::NEG_X][self.wall_jumps % 2],
            Aim::ShipsLadder => ships_ladder - feet,
        };
        let way = way.with_y(0.0).normalize_or_zero();
        input.stick = Stick::new(way.x, -way.z);
        input.held.extend(button);
        input.pressed.extend(button.filter(|button| *button == Command::ToggleFlying));
        self.ticks_sliding = if state == WallSliding { self.ticks_sliding + 1 } else { 0 };
        if matches!(aim, Aim::Walls) && self.ticks_sliding > REACTION_TICKS {
            input.pressed.push(Command::Jump);
        }
        self.leg += usize::from(is_done(feet, state));
        input
    }
}
