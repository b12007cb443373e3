//! A ferry on the canal, whose crew walk round its cabin on a mesh that rides it.

use super::super::folk::sketch_mesh;
use super::canal::{BRIDGES, LEVEL, MIDDLE};
use crate::art::Finish::{Matt, Tiled};
use crate::art::palette::{CORAL, WHITE, WOOD};
use crate::art::{Mesh, Sketch};
use crate::stage::{Solid, Stage};
use footwork::{
    Character, Controller, Error, NavMesh, Navigator, Physics, Target, View, Walker, WalkerConfig, update_all,
};
use rapier3d::prelude::*;

const HULL: Vector = Vector::new(9.0, 1.2, 4.2);
const CABIN: Vector = Vector::new(2.4, 2.4, 1.2);
/// How far it goes to each side of the middle of its reach, in metres, and its pace in radians a second.
const TRAVEL: f32 = 8.0;
const PACE: f32 = 0.2;

#[derive(Clone)]
pub struct Ferry {
    body: RigidBodyHandle,
    mesh: NavMesh,
    pub crew: Vec<Character<Navigator>>,
    seconds: f32,
}

impl Ferry {
    pub fn build(stage: &mut Stage) -> Result<Self, Error> {
        let centre = Vector::new(BRIDGES[1].midpoint(BRIDGES[2]), LEVEL + 0.3, MIDDLE);
        let cabin_centre = Vector::Y * (HULL.y + CABIN.y) / 2.0;
        let hull = Solid::block(HULL, Tiled.of(WOOD))
            .with_trim(Mesh::rounded_box(CABIN, 0.05).at(cabin_centre), Matt.of(CORAL));
        let body = stage.spawn(hull, RigidBodyBuilder::kinematic_velocity_based(), centre);
        let cabin = ColliderBuilder::new(SharedShape::new(Cuboid::new(CABIN / 2.0))).translation(cabin_centre);
        stage.world.insert_collider(cabin, Some(body));

        let mut config = WalkerConfig::default();
        config.stride.speed = 1.4;
        let mesh = NavMesh::bake_on_body(&View::from(&stage.world), &config, body)?;
        let mut crew = Vec::new();
        for end in [-1.0, 1.0] {
            let stops = [end, -end].map(|x| Vector::new(3.3 * x, HULL.y / 2.0, 0.4 * end));
            let mut hand =
                Character::new(Walker::spawn(&mut stage.world, centre + stops[0], config)?, Navigator::default());
            hand.abilities.patrol(stops.map(|stop| Target::OnBody(body, stop)));
            crew.push(hand);
        }
        stage.show_people(crew.iter().map(|hand| (hand.body(), WHITE)));
        Ok(Self { body, mesh, crew, seconds: 0.0 })
    }

    pub fn update(&mut self, stage: &mut Stage) {
        self.seconds += stage.world.integration_parameters.dt;
        stage.world.bodies[self.body].set_linvel(Vector::X * (TRAVEL * PACE * (PACE * self.seconds).cos()), true);
        let errors = update_all(&mut Physics::from(&mut stage.world).with_nav_mesh(&self.mesh), &mut self.crew);
        stage.note_faults(errors.into_iter().map(|(_, error)| error));
        // Only drawing the mesh needs this.
        let followed = self.mesh.follow_body(&View::from(&stage.world));
        stage.note_faults(followed.err());
    }

    pub fn sketch_debug_lines(&self, sketch: &mut Sketch) {
        sketch_mesh(&self.mesh, sketch);
    }
}
