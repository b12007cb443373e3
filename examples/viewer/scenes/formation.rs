//! The group that a click sends to stand in rows.

use footwork::{Character, Controller, Error, NavMesh, Navigator, Swim};
use rapier3d::prelude::*;

const COLUMNS: usize = 6;
const ROWS: usize = 4;
/// In metres. A slot that is further than `LEEWAY` from the mesh stays empty.
const SPACING: f32 = 1.2;
const LEEWAY: f32 = 0.25;

pub type Npc = Character<(Navigator, Option<Swim>)>;

#[derive(Clone)]
pub struct Formation {
    pub slots: Vec<Vector>,
    /// In order.
    members: Vec<usize>,
}

impl Formation {
    /// Sends those of `npcs` who are nearest to `middle`, to face along the level unit vector `facing`.
    pub fn send(
        npcs: &mut [Npc],
        world: &PhysicsWorld,
        mesh: &NavMesh,
        middle: Vector,
        facing: Vector,
    ) -> Result<Self, Error> {
        let slot = |index: usize| {
            let along = |place: usize, count: usize| (place as f32 - (count - 1) as f32 / 2.0) * SPACING;
            let place = middle + facing.cross(Vector::Y) * along(index % COLUMNS, COLUMNS)
                - facing * along(index / COLUMNS, ROWS);
            mesh.nearest_point(place).filter(|slot| (slot - place).with_y(0.0).length() < LEEWAY)
        };
        let slots: Vec<_> = (0..COLUMNS * ROWS).filter_map(slot).collect();
        let feet: Vec<_> = npcs.iter().map(|npc| world.bodies[npc.body()].translation()).collect();
        let mut members: Vec<_> =
            (0..npcs.len()).filter(|index| npcs[*index].abilities.0.awaited_link().is_none()).collect();
        members.sort_by(|a, b| feet[*a].distance(middle).total_cmp(&feet[*b].distance(middle)));
        members.truncate(slots.len());
        members.sort_unstable();
        let formation = Self { slots, members };
        let sent = npcs.iter_mut().zip(feet).enumerate().filter(|(index, _)| formation.has(*index));
        let sent = sent.map(|(_, (npc, feet))| {
            npc.abilities.0.face_on_arrival(Some(facing));
            (&mut npc.abilities.0, feet)
        });
        Navigator::form_up(sent, &formation.slots)?;
        Ok(formation)
    }

    pub fn has(&self, index: usize) -> bool {
        self.members.binary_search(&index).is_ok()
    }

    pub fn dismiss(self, npcs: &mut [Npc]) {
        self.members.into_iter().for_each(|index| npcs[index].abilities.0.stop());
    }
}
