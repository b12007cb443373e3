//! An on-screen stick.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

use crate::{Error, Stick, check};

/// Where the ring of a [`TouchStick`] sits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum TouchBase {
    /// It appears where the finger lands, and stays there.
    #[default]
    Floating,
    /// It appears where the finger lands, and is dragged along once the finger passes the rim.
    Following,
    /// It is always at this pixel. Only a press within one and a half radii of it takes hold.
    Fixed([Real; 2]),
}

/// A stick on the screen, worked by a finger or the mouse.
///
/// Positions are in pixels, with y growing down the screen. `pointer` is any number that tells fingers apart.
///
/// ```
/// use footwork::input::TouchStick;
///
/// let mut touch = TouchStick::new(100.0)?;
/// touch.press(0, [400.0, 300.0]);
/// touch.drag(0, [400.0, 250.0]);
/// assert_eq!(touch.stick().y(), 0.5);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TouchStick {
    radius: Real,
    mode: TouchBase,
    grip: Option<Grip>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Grip {
    pointer: u64,
    base: Vec2,
    finger: Vec2,
}

impl TouchStick {
    /// A stick with a [floating](TouchBase::Floating) base, at full tilt `radius` pixels from it.
    ///
    /// # Errors
    /// If `radius` is not positive and finite.
    pub fn new(radius: Real) -> Result<Self, Error> {
        check::positive("radius", radius)?;
        Ok(Self { radius, mode: TouchBase::Floating, grip: None })
    }

    /// Changes the ring's radius, as when the window is resized. A pointer keeps its hold.
    ///
    /// # Errors
    /// If `radius` is not positive and finite. The old one then stays.
    pub fn set_radius(&mut self, radius: Real) -> Result<(), Error> {
        check::positive("radius", radius)?;
        self.radius = radius;
        Ok(())
    }

    /// Chooses where the ring sits.
    #[must_use]
    pub fn with_base(self, mode: TouchBase) -> Self {
        Self { mode, grip: None, ..self }
    }

    /// A pointer went down. Returns whether it took hold of the stick, which only one pointer can at a time.
    pub fn press(&mut self, pointer: u64, position: impl Into<[Real; 2]>) -> bool {
        let finger = Vec2::from(position.into());
        let base = if let TouchBase::Fixed(base) = self.mode { base.into() } else { finger };
        let takes_hold =
            self.grip.is_none_or(|grip| grip.pointer == pointer) && finger.distance(base) <= 1.5 * self.radius;
        if takes_hold {
            self.grip = Some(Grip { pointer, base, finger });
        }
        takes_hold
    }

    /// A pointer moved.
    pub fn drag(&mut self, pointer: u64, position: impl Into<[Real; 2]>) {
        let finger = Vec2::from(position.into());
        let Some(grip) = self.grip.as_mut().filter(|grip| grip.pointer == pointer && finger.is_finite()) else {
            return;
        };
        grip.finger = finger;
        if self.mode == TouchBase::Following {
            grip.base = finger - (finger - grip.base).clamp_length_max(self.radius);
        }
    }

    /// A pointer was lifted, or its touch was cancelled.
    pub fn release(&mut self, pointer: u64) {
        self.grip.take_if(|grip| grip.pointer == pointer);
    }

    /// Lets go whichever pointer holds the stick, as when the window loses focus.
    pub fn cancel(&mut self) {
        self.grip = None;
    }

    /// The tilt. It has no dead zone.
    pub fn stick(&self) -> Stick {
        self.grip.map_or(Stick::ZERO, |grip| {
            Stick::new((grip.finger.x - grip.base.x) / self.radius, (grip.base.y - grip.finger.y) / self.radius)
        })
    }

    /// The ring's radius, in pixels.
    pub fn radius(&self) -> Real {
        self.radius
    }

    /// Where to draw the ring, or `None` while it is hidden.
    pub fn base(&self) -> Option<[Real; 2]> {
        match self.mode {
            TouchBase::Fixed(base) => Some(base),
            _ => self.grip.map(|grip| grip.base.into()),
        }
    }

    /// Where to draw the knob, which stays within the ring.
    pub fn knob(&self) -> Option<[Real; 2]> {
        let ([x, y], stick) = (self.base()?, self.stick());
        Some([x + stick.x() * self.radius, y - stick.y() * self.radius])
    }
}
