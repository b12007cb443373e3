//! What the player asks of their character in one tick, as a value that a server can be sent.

use crate::input::{Command, Input};
use footwork::{AsPhysics, Carry, Character, Error, Fly, GiveInput, Parkour, PlayerInput, Stick, Target, WalkerInput};

const SPRINT_SCALE: f32 = 1.6;

pub type Hero = Character<(Carry, Fly, Parkour)>;

#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub walker: WalkerInput,
    /// It takes the place of the walker's steering.
    pub lock: Option<(Target, Stick)>,
    /// Whether jump has gone down since the last tick. A release and a new press can share a frame.
    has_pressed_jump: bool,
    sprints: bool,
    flies: bool,
}

impl Controls {
    /// Takes in a frame's buttons. A press is kept until a tick has had it.
    pub fn press_buttons(&mut self, input: &Input) {
        self.has_pressed_jump |= input.pressed.contains(&Command::Jump);
        self.walker = (self.walker.with_jump(input.held.contains(&Command::Jump)))
            .with_crouch(input.held.contains(&Command::Crouch));
        if input.pressed.contains(&Command::Dash) {
            self.walker = self.walker.with_dash(true);
        }
        self.sprints = input.held.contains(&Command::Sprint);
        self.flies ^= input.pressed.contains(&Command::ToggleFlying);
    }

    /// Those for this tick.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, self.repeated())
    }
}

impl PlayerInput for Controls {
    fn repeated(&self) -> Self {
        Self { walker: self.walker.repeated(), has_pressed_jump: false, ..*self }
    }

    fn with_presses_of(self, missed: &Self) -> Self {
        let has_pressed_jump = self.has_pressed_jump || missed.has_pressed_jump;
        Self { walker: self.walker.with_presses_of(&missed.walker), has_pressed_jump, ..self }
    }
}

impl GiveInput<Hero> for Controls {
    fn give_to(&self, hero: &mut Hero, _: &mut dyn AsPhysics) -> Result<(), Error> {
        if self.has_pressed_jump {
            hero.walker.set_jump(false);
            hero.walker.set_jump(true);
        }
        match self.lock {
            Some((target, stick)) => {
                hero.walker.set_buttons(self.walker);
                hero.walker.lock_on(target, stick);
            }
            None => hero.walker.set_input(self.walker),
        }
        hero.walker.set_speed_scale(if self.sprints { SPRINT_SCALE } else { 1.0 });
        hero.abilities.1.set_flying(self.flies);
        Ok(())
    }
}
