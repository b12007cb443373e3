//! A lift or a locked door: a pair of links that the game carries out, for one walker at a time.

use super::super::folk::Folk;
use crate::stage::Stage;
use footwork::{Controller, Error, LinkId, LinkKind};
use rapier3d::prelude::*;

/// How fast the lift or the door moves, in m/s.
const SPEED: f32 = 2.5;
/// The way in is this far to the right and the way out as far to the left, so that a queue does not block that, in metres.
const LANE: f32 = 0.6;
/// A walker is where it was led within this many metres.
const NEAR: f32 = 0.4;
/// A walker that has been held up for this many seconds is let go.
const PATIENCE: f32 = 15.0;

#[derive(Clone, Copy)]
pub struct Layout {
    /// The lift or the door.
    pub body: RigidBodyHandle,
    /// Where walkers wait, on each side.
    pub ends: [Vector; 2],
    /// Where the body must be for a walker to come or go on each side.
    pub stations: [Vector; 2],
    /// Where the body is with nobody to serve.
    pub rest: Vector,
    /// Where a walker stands between the sides. Its height is not used.
    pub middle: Vector,
}

#[derive(Clone, Copy)]
struct Passenger {
    index: usize,
    side: usize,
    has_reached_middle: bool,
    seconds: f32,
}

#[derive(Clone)]
pub struct Passage {
    layout: Layout,
    /// The link from each side, and where that ends.
    links: [(LinkId, Vector); 2],
    passenger: Option<Passenger>,
}

impl Passage {
    pub fn new(folk: &mut Folk, layout: Layout) -> Result<Self, Error> {
        let mut link_from = |side: usize| {
            let (from, to) = (layout.ends[side], layout.ends[1 - side]);
            let right = (to - from).cross(Vector::Y).normalize() * LANE;
            Ok::<_, Error>((folk.mesh.add_link(from + right, to + right, LinkKind::Game)?, to + right))
        };
        Ok(Self { layout, links: [link_from(0)?, link_from(1)?], passenger: None })
    }

    pub fn update(&mut self, stage: &mut Stage, folk: &mut Folk) {
        let dt = stage.world.integration_parameters.dt;
        self.passenger = self.passenger.or_else(|| self.next_passenger(folk));
        let station = self.passenger.map_or(self.layout.rest, |passenger| {
            self.layout.stations[passenger.side ^ usize::from(passenger.has_reached_middle)]
        });
        let body = &mut stage.world.bodies[self.layout.body];
        let to_station = station - body.translation();
        body.set_linvel((to_station / dt).clamp_length_max(SPEED), true);

        let Some(passenger) = &mut self.passenger else { return };
        let (link, exit) = self.links[passenger.side];
        let npc = &mut folk.npcs[passenger.index];
        let goal = if passenger.has_reached_middle { exit } else { self.layout.middle };
        let way = (goal - stage.world.bodies[npc.body()].translation()).with_y(0.0);
        let (is_at_station, is_there) = (to_station.length() < 0.01, way.length() < NEAR);
        npc.walker.walk(if is_at_station && !is_there { way.clamp_length_max(1.0) } else { Vector::ZERO });
        passenger.seconds += dt;
        let has_left = npc.abilities.0.awaited_link() != Some(link);
        if has_left || passenger.seconds > PATIENCE || (is_there && passenger.has_reached_middle) {
            npc.abilities.0.finish_link();
            self.passenger = None;
        } else {
            passenger.has_reached_middle |= is_there;
        }
    }

    fn next_passenger(&self, folk: &Folk) -> Option<Passenger> {
        folk.npcs.iter().enumerate().find_map(|(index, npc)| {
            let side = self.links.iter().position(|(link, _)| npc.abilities.0.awaited_link() == Some(*link))?;
            Some(Passenger { index, side, has_reached_middle: false, seconds: 0.0 })
        })
    }
}
