//! A busy world with every kind of controller in it.

use super::*;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(clippy::large_enum_variant, reason = "a fair has a handful")]
pub enum Agent {
    Walker(Walker),
    Plane(Homing),
    Orbit(Orbit),
    Arc(CircleMove),
    Sequence(Sequence),
}

impl Agent {
    pub fn controller(&mut self) -> &mut dyn Controller {
        match self {
            Self::Walker(walker) => walker,
            Self::Plane(plane) => plane,
            Self::Orbit(orbit) => orbit,
            Self::Arc(arc) => arc,
            Self::Sequence(sequence) => sequence,
        }
    }
}

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fair {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "load_world"))]
    pub world: PhysicsWorld,
    pub agents: Vec<Agent>,
    pub ticks: u32,
}

impl Fair {
    /// There are two more agents than the groups hold.
    /// Each group has a walker by some stairs and a crate, a plane and a moon that follow it, an arc and a sequence.
    pub fn new(rate: Real, groups: usize) -> Self {
        let (mut world, mut agents) = (world_at(rate), Vec::new());
        let side = (groups as Real).sqrt().ceil() as usize;
        world.insert_collider(terrain(true, 6 * side + 20, 2.0, |x, z| 0.1 * x.sin() * z.sin() - 0.1), None);
        for group in 0..groups {
            let home =
                (v((group % side) as Real, 0.0, (group / side) as Real) - v(0.5, 0.0, 0.5) * (side - 1) as Real) * 12.0;
            for (half, top) in [(1.0, 0.25), (0.6, 0.5)] {
                world.insert_collider(
                    ColliderBuilder::cuboid(half, top, half).translation(home + v(0.0, 0.0, -3.0)),
                    None,
                );
            }
            let mut add = |at: Vector, collider: ColliderBuilder| {
                world.insert(RigidBodyBuilder::dynamic().translation(home + at), collider).0
            };
            add(v(2.0, 0.2, 0.0), ColliderBuilder::cuboid(0.6, 0.15, 0.6).mass(30.0));
            let [plane, moon, swing, patrol] =
                [3.0, 4.0, 6.0, 7.0].map(|y| add(v(2.0, y, 1.0), ColliderBuilder::cuboid(0.2, 0.05, 0.3)));
            let walker = Walker::spawn(&mut world, home, WalkerConfig::default()).unwrap();
            let (hat, post) = (Target::OnBody(walker.body(), Vector::Y * 2.5), Target::Point(home));
            let arc = CircleMove::by(patrol, post, 1.5, 0.77).unwrap().with_easing(Easing::InOut(Curve::Elastic));
            let sortie = Homing::new(patrol, Target::Point(home + v(-3.0, 8.0, 0.0)), HomingConfig::default()).unwrap();
            let steps = [arc.into(), Step::wait(0.11), sortie.into()];
            agents.extend([
                Agent::Walker(walker),
                Agent::Plane(
                    Homing::new(plane, hat, HomingConfig::default().with_flourish(TAU).with_bank_angle(0.5)).unwrap(),
                ),
                Agent::Orbit(
                    Orbit::new(moon, hat, OrbitConfig::default().with_period(3.0).with_facing(Vector::X)).unwrap(),
                ),
                Agent::Arc(CircleMove::to(swing, post, 1.0, 2.3).unwrap().with_easing(Easing::Out(Curve::Bounce))),
                Agent::Sequence(
                    Sequence::new(patrol, steps).unwrap().with_ping_pong(true).with_repeat(Repeat::Forever),
                ),
            ]);
        }
        // Out in the open, these two take their quick paths.
        let open = v(0.0, 0.0, 6.0 * side as Real + 9.0);
        let (plane, _) =
            world.insert(RigidBodyBuilder::dynamic().translation(open + Vector::Y * 12.0), ColliderBuilder::ball(0.1));
        agents.push(Agent::Walker(Walker::spawn(&mut world, open, WalkerConfig::default()).unwrap()));
        agents.push(Agent::Plane(
            Homing::new(plane, Target::Point(v(900.0, 12.0, 0.0)), HomingConfig::default()).unwrap(),
        ));
        Self { world, agents, ticks: 0 }
    }

    /// Sets every agent's intent. The bits of `buttons` jump, crouch and dash.
    pub fn play(&mut self, buttons: u8) {
        let time = self.ticks as Real * self.world.integration_parameters.dt;
        for agent in &mut self.agents {
            match agent {
                Agent::Walker(walker) => {
                    walker.walk(bearing(time * -120.0));
                    walker.set_jump(buttons & 1 != 0);
                    walker.set_crouch(buttons & 2 != 0);
                    (buttons & 4 != 0).then(|| walker.dash());
                }
                Agent::Plane(plane) if plane.status() == Status::Done => plane.restart(),
                Agent::Arc(arc) if arc.status() == Status::Done => *arc = arc.reversed().unwrap(),
                _ => {}
            }
        }
    }

    /// The buttons for a run with no player.
    pub fn scripted_buttons(&self) -> u8 {
        [0, 1, 0, 0, 2, 0, 1, 4, 0][self.ticks as usize / 25 % 9]
    }

    pub fn tick(&mut self, buttons: u8) -> Vec<(usize, Error)> {
        self.play(buttons);
        let errors = update_all(&mut self.world, self.agents.iter_mut().map(Agent::controller));
        self.world.step();
        self.ticks += 1;
        errors
    }

    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            let errors = self.tick(self.scripted_buttons());
            assert!(errors.is_empty(), "{errors:?}");
        }
    }

    /// The bits of every body's pose and velocity.
    pub fn fingerprint(&self) -> Vec<u32> {
        let numbers = self.world.bodies.iter().flat_map(|(_, body)| {
            let vectors = [body.translation(), body.linvel(), body.angvel()].map(|vector| vector.to_array());
            vectors.into_iter().flatten().chain(body.rotation().to_array())
        });
        numbers.map(Real::to_bits).collect()
    }

    #[track_caller]
    pub fn assert_finite(&self) {
        assert!(self.fingerprint().into_iter().all(|bits| Real::from_bits(bits).is_finite()));
        assert!(self.world.quarantine().is_empty());
    }
}
