//! Features that the crate cannot yet combine. To take one in, remove it from `LEFT_OUT`, and then remove its name.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    /// A replay of ticks spent on or beside a lift, a ship or a turntable.
    ReplayOnMovingGround,
    /// A replay of ticks spent touching another walker or a prop.
    ReplayAmongBodies,
    /// A replay of a navigator, which sees further than it touches.
    NavigatorInReplay,
}

const LEFT_OUT: &[Crossing] =
    &[Crossing::ReplayOnMovingGround, Crossing::ReplayAmongBodies, Crossing::NavigatorInReplay];

impl Crossing {
    pub fn is_audited(self) -> bool {
        !LEFT_OUT.contains(&self)
    }
}
