//! Scenery that the game changes as it runs.

use super::*;
use crate::whole_game::changes::{Form, Way};

impl Plot<'_> {
    fn form(&self, collider: ColliderBuilder) -> Form {
        Form { pose: self.pose * collider.position, shape: collider.shape }
    }

    /// A form of `None` is its absence.
    fn add_changer(&mut self, forms: Vec<Option<Form>>, ways: &[Way], catches_fallers: bool) {
        let way = ways[self.rng.usize(..ways.len())];
        self.level.changers.push(Changer::new(self.world, forms, way, catches_fallers));
    }
}

const ANY_WAY: &[Way] = &[Way::Enabling, Way::EnablingBodies, Way::Moving, Way::MovingItsBody, Way::Replacing];

/// A slab that is a kerb, a table, a roof or nothing.
pub fn shelf(plot: &mut Plot<'_>) {
    let at = |top: Real| Some(plot.form(cuboid_of(block([-2.0, top - 0.3, -2.0], [2.0, top, 2.0]))));
    let forms = vec![at(0.3), at(0.9), at(1.6), at(2.4), None];
    plot.add_changer(forms, ANY_WAY, false);
}

/// A floor that gives way to one just like it.
pub fn twin_floors(plot: &mut Plot<'_>) {
    let floor = Some(plot.form(cuboid_of(block([-3.0, 0.0, -3.0], [3.0, 0.6, 3.0]))));
    plot.add_changer(vec![floor.clone(), floor], &[Way::Enabling, Way::EnablingBodies, Way::Replacing], false);
}

/// Ground that gains and loses holes and slabs within the same bounds.
pub fn dug_ground(plot: &mut Plot<'_>) {
    let is_voxels = plot.rng.bool();
    let form = |pattern: i32| {
        let is_solid = |cell: IVector| cell.y == 0 && (cell.x + 2 * cell.z + pattern).rem_euclid(4) != 0;
        let cells = pairs(&[-2, -1, 0, 1], &[-2, -1, 0, 1]).into_iter().map(|(x, z)| IVector::new(x, 0, z));
        let (cells, size): (Vec<_>, _) = (cells.filter(|cell| is_solid(*cell)).collect(), v(1.5, 0.35, 1.5));
        let blocks: Vec<_> =
            cells.iter().map(|cell| (size / 2.0, Pose::from_translation((cell.as_vec3() + 0.5) * size))).collect();
        let shape = if is_voxels {
            ColliderBuilder::voxels(size, &cells)
        } else {
            colliders_of(Make::Compound, &blocks).remove(0)
        };
        Some(plot.form(shape))
    };
    let forms = (0..4).map(form).collect();
    plot.add_changer(forms, &[Way::Reshaping, Way::EditingInPlace], false);
}

/// A platform that turns up just under whoever falls there.
pub fn safety_net(plot: &mut Plot<'_>) {
    let platform = Some(plot.form(cuboid_of(block([-3.0, 1.9, -3.0], [3.0, 2.2, 3.0]))));
    plot.add_changer(vec![None, platform], ANY_WAY, true);
}
