//! Dynamic bodies, loose and jointed.

use super::*;

/// A raft, which the game holds up.
#[derive(Clone)]
pub struct Float {
    pub body: RigidBodyHandle,
    waterline: Real,
}

impl Float {
    /// The force and the torque of a damped spring that keeps it level at its waterline.
    pub fn buoyancy(&self, bodies: &RigidBodySet, origin: Vector) -> (Vector, Vector) {
        let body = &bodies[self.body];
        let depth = origin.y + self.waterline - body.translation().y;
        let lean = (*body.rotation() * Vector::Y).cross(Vector::Y);
        let force = Vector::Y * (GRAVITY + 30.0 * depth) - 4.0 * body.linvel();
        (force * body.mass(), (40.0 * lean - 6.0 * body.angvel()) * body.mass())
    }
}

impl Plot<'_> {
    fn add_prop(&mut self, at: Vector, collider: ColliderBuilder) -> RigidBodyHandle {
        let body = self.add_body(RigidBodyBuilder::dynamic().angular_damping(0.3), at, vec![collider]);
        self.level.props.push(body);
        body
    }

    fn add_post(&mut self, at: Vector) -> RigidBodyHandle {
        self.add_body(RigidBodyBuilder::fixed(), at, Vec::new())
    }

    /// Each body is given with the hinge's place in its own frame.
    fn hinge(&mut self, axis: Vector, first: (RigidBodyHandle, Vector), second: (RigidBodyHandle, Vector)) {
        let joint = RevoluteJointBuilder::new(axis).local_anchor1(first.1).local_anchor2(second.1);
        self.world.insert_impulse_joint(first.0, second.0, joint.contacts_enabled(false));
    }
}

pub fn crates(plot: &mut Plot<'_>) {
    for (x, z) in pairs(&[-1.5, 1.5], &[-1.5, 1.5]) {
        let half = plot.between(0.15, 0.8);
        let shape =
            if plot.rng.u8(..4) == 0 { ColliderBuilder::ball(half) } else { ColliderBuilder::cuboid(half, half, half) };
        let density = plot.between(50.0, 400.0);
        plot.add_prop(v(x, half, z), shape.density(density));
    }
}

/// Things that are light enough to pick up, round a table.
pub fn parcels(plot: &mut Plot<'_>) {
    plot.add_blocks(&[block([-0.6, 0.7, -0.6], [0.6, 0.8, 0.6]), block([-0.1, 0.0, -0.1], [0.1, 0.7, 0.1])]);
    for (x, z) in pairs(&[-3.0, 0.0, 3.0], &[-3.0, 0.0, 3.0]) {
        let half = v(plot.between(0.08, 0.3), plot.between(0.08, 0.3), plot.between(0.08, 0.4));
        let shape = match plot.rng.u8(..4) {
            0 => ColliderBuilder::ball(half.x),
            _ => ColliderBuilder::cuboid(half.x, half.y, half.z),
        };
        let mass = plot.between(1.0, 30.0);
        plot.add_prop(v(x, 1.2, z), shape.mass(mass));
    }
}

pub fn seesaw(plot: &mut Plot<'_>) {
    let (pivot, mass) = (Vector::Y * plot.between(0.3, 0.8), plot.between(40.0, 300.0));
    let (post, plank) =
        (plot.add_post(pivot), plot.add_prop(pivot, ColliderBuilder::cuboid(3.0, 0.08, 1.0).mass(mass)));
    plot.hinge(Vector::Z, (post, Vector::ZERO), (plank, Vector::ZERO));
}

pub fn raft(plot: &mut Plot<'_>) {
    let (waterline, mass) = (0.6, plot.between(400.0, 2000.0));
    plot.lay(cuboid_of(block([-3.3, -0.5, -3.3], [3.3, waterline, 3.3])).sensor(true), Surface::water());
    let body = plot.add_prop(Vector::Y * waterline, ColliderBuilder::cuboid(2.0, 0.15, 2.0).mass(mass));
    plot.level.floats.push(Float { body, waterline });
}

pub fn door(plot: &mut Plot<'_>) {
    plot.add_blocks(&[block([-3.0, 0.0, -0.1], [-0.9, 2.5, 0.1]), block([0.9, 0.0, -0.1], [3.0, 2.5, 0.1])]);
    let post = plot.add_post(v(-0.75, 1.1, 0.0));
    let leaf = plot.add_prop(Vector::Y * 1.1, ColliderBuilder::cuboid(0.75, 1.05, 0.04).mass(20.0));
    plot.hinge(Vector::Y, (post, Vector::ZERO), (leaf, Vector::X * -0.75));
}

pub fn plank_bridge(plot: &mut Plot<'_>) {
    const PLANKS: usize = 5;
    const HALF_PLANK: Real = 0.4;
    let (end, height, mass) = (PLANKS as Real * HALF_PLANK, plot.between(0.7, 1.2), plot.between(15.0, 60.0));
    plot.add_blocks(&[0.0, 180.0].map(|degrees| turned(block([end, 0.0, -1.0], [end + 1.2, height, 1.0]), degrees)));
    plot.level.bridges.push([-1.0, 1.0].map(|side| plot.pose * v(side * (end + 0.6), height, 0.0)));
    let mut last = (plot.add_post(v(-end, height, 0.0)), Vector::ZERO);
    for index in 0..PLANKS {
        let centre = v((2 * index + 1) as Real * HALF_PLANK - end, height, 0.0);
        let plank = plot.add_prop(centre, ColliderBuilder::cuboid(HALF_PLANK - 0.03, 0.05, 1.0).mass(mass));
        plot.hinge(Vector::Z, last, (plank, Vector::X * -HALF_PLANK));
        last = (plank, Vector::X * HALF_PLANK);
    }
    let post = plot.add_post(v(end, height, 0.0));
    plot.hinge(Vector::Z, last, (post, Vector::ZERO));
}
