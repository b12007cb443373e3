//! Kinematic bodies. Each is either moved by a motion, through its velocity, or placed by the game in every tick.

use super::*;

/// A position-based body that swings between two places and spins.
#[derive(Clone)]
pub struct Driven {
    body: RigidBodyHandle,
    start: Pose,
    travel: Vector,
    /// For one way.
    seconds: Real,
    spin: Real,
}

impl Driven {
    pub fn command(&self, bodies: &mut RigidBodySet, origin: Vector, time: Real) {
        let share = 0.5 - 0.5 * (PI * time / self.seconds).cos();
        let rotation = Rotation::from_rotation_y(self.spin * time) * self.start.rotation;
        let place = origin + self.start.translation + self.travel * share;
        bodies[self.body].set_next_kinematic_position(Pose::from_parts(place, rotation));
    }
}

impl Plot<'_> {
    pub(super) fn add_machine(
        &mut self,
        colliders: Vec<ColliderBuilder>,
        at: Vector,
        travel: Vector,
        seconds: Real,
        spin: Real,
    ) -> RigidBodyHandle {
        let (start, travel) = (self.pose.prepend_translation(at), self.pose.rotation * travel);
        if self.rng.bool() {
            let body = self.add_body(RigidBodyBuilder::kinematic_position_based(), at, colliders);
            self.level.driven.push(Driven { body, start, travel, seconds, spin });
            return body;
        }
        let body = self.add_body(RigidBodyBuilder::kinematic_velocity_based(), at, colliders);
        let easing = if self.rng.u8(..4) == 0 { Easing::default() } else { Easing::InOut(Curve::Sine) };
        let step = if spin == 0.0 {
            PathMove::line(body, start.translation + travel, seconds).unwrap().with_easing(easing).into()
        } else {
            // A circle move needs a radius, so a turntable's centre is a little off its body's origin.
            let centre = Target::Point(start.translation + travel / 2.0 + Vector::X * 0.1);
            let turning = CircleMoveConfig::default().with_turns_body(true).with_easing(easing);
            CircleMove::by(body, centre, 2.0 * spin * seconds, 2.0 * seconds)
                .unwrap()
                .with_config(turning)
                .unwrap()
                .into()
        };
        let motion = Sequence::new(body, [step, Step::wait(0.3)]).unwrap();
        self.motions.push(motion.with_ping_pong(true).with_repeat(Repeat::Forever));
        body
    }
}

/// A column that rises out of the floor, beside a landing.
pub fn lift(plot: &mut Plot<'_>) {
    let (height, seconds) = (plot.between(2.0, 5.0), plot.between(1.5, 4.0));
    let column = plot.any_make(&[block([-2.0, -height - 1.0, -2.0], [2.0, 0.0, 2.0])]);
    plot.add_machine(column, Vector::Y * 0.1, Vector::Y * height, seconds, 0.0);
    plot.add_blocks(&[block([-2.0, 0.0, 2.05], [2.0, height, 3.3])]);
}

/// A low deck with a cabin and a ladder, which sails to and fro and may turn.
pub fn ship(plot: &mut Plot<'_>) {
    let mut parts =
        plot.any_make(&[block([-1.5, 0.0, -2.0], [1.5, 0.3, 2.0]), block([-0.8, 0.3, -2.0], [0.8, 2.3, -1.0])]);
    parts.push(plot.made_of(cuboid_of(block([-0.5, 0.3, -1.0], [0.5, 2.3, -0.9])).sensor(true), Surface::ladder()));
    let spin = if plot.rng.bool() { plot.between(-0.6, 0.6) } else { 0.0 };
    let seconds = plot.between(0.9, 3.0);
    let ship = plot.add_machine(parts, v(-2.0, 0.02, 0.0), Vector::X * 4.0, seconds, spin);
    plot.level.decks.push(ship);
}

pub fn turntable(plot: &mut Plot<'_>) {
    let mut parts = vec![ColliderBuilder::cylinder(0.1, 3.0)];
    if plot.rng.bool() {
        parts.push(cuboid_of(block([1.0, 0.1, -0.2], [2.0, 1.6, 0.2])));
    }
    let spin = plot.between(0.3, 1.5) * if plot.rng.bool() { 1.0 } else { -1.0 };
    let turntable = plot.add_machine(parts, Vector::Y * 0.12, Vector::ZERO, 3.0, spin);
    plot.level.decks.push(turntable);
}

/// It comes down to leave less room than most walkers need, and goes back.
pub fn press(plot: &mut Plot<'_>) {
    let plate = plot.any_make(&[block([-1.5, 0.0, -1.5], [1.5, 0.5, 1.5])]);
    let (room, seconds) = (plot.between(0.8, 1.5), plot.between(1.5, 3.0));
    plot.add_machine(plate, Vector::Y * 2.8, Vector::Y * (room - 2.8), seconds, 0.0);
}
