//! Finding the ways up and down ladders, between every two floors that a climber can get on and off at.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Real, Vector};

use super::links::LinkFinder;
use super::scenery::{FixedShape, Role};
use crate::nav::link::{LadderSides, Link, LinkKind};
use crate::nav::mesh::grid::{Grid, TileKey, keys_near};

/// How far from a ladder's middle its links may end, in radii, best first. The further ones are across a hatch.
const STANDS: [Real; 3] = [2.2, 3.7, 5.2];
/// A climber is this many radii from it.
const CLIMBING_AT: Real = 1.5;
/// Sensors whose faces are within this cosine can be parts of one ladder.
const IN_LINE: Real = 0.9;

#[derive(Clone, Copy)]
struct Ladder {
    foot: Vector,
    head: Vector,
    /// A level unit vector out of either side.
    normal: Vector,
}

impl Ladder {
    fn of(sensor: &FixedShape) -> Option<Self> {
        let bounds = sensor.shape.compute_local_aabb();
        let mut axes = [0, 1, 2].map(|axis| sensor.pose.rotation * (Vector::AXES[axis] * bounds.half_extents()[axis]));
        axes.sort_by(|a, b| a.normalize_or_zero().y.abs().total_cmp(&b.normalize_or_zero().y.abs()));
        let thin = if axes[0].length() < axes[1].length() { axes[0] } else { axes[1] };
        let (centre, upwards) = (sensor.pose * bounds.center(), axes[2] * axes[2].y.signum());
        let normal = thin.with_y(0.0).try_normalize().filter(|_| upwards.y > 0.0)?;
        Some(Self { foot: centre - upwards, head: centre + upwards, normal })
    }

    /// The point of its line that is at `height`, or else its nearer end.
    fn at(&self, height: Real) -> Vector {
        self.foot.lerp(self.head, ((height - self.foot.y) / (self.head.y - self.foot.y)).clamp(0.0, 1.0)).with_y(height)
    }

    fn is_carried_on_by(&self, higher: &Self, grid: &Grid) -> bool {
        higher.foot.y <= self.head.y + grid.step()
            && higher.normal.dot(self.normal).abs() > IN_LINE
            && higher.foot.distance(self.at(higher.foot.y)) < grid.radius()
    }
}

/// A place on the mesh by a ladder.
#[derive(Clone, Copy)]
struct Landing {
    point: Vector,
    is_in_front: bool,
    can_get_off: bool,
}

impl LinkFinder<'_> {
    /// The climbs that start in a tile.
    pub(super) fn climbs_in(&self, key: TileKey) -> Vec<Link> {
        let grid = &self.graph.grid;
        let sensors = keys_near(key).flat_map(|key| self.scenery.with_role(key, Role::Ladder));
        let mut parts: Vec<_> = sensors.filter_map(Ladder::of).collect();
        parts.sort_by(|a, b| a.foot.y.total_cmp(&b.foot.y));
        let mut ladders: Vec<Ladder> = Vec::new();
        for part in parts {
            match ladders.iter_mut().find(|ladder| ladder.is_carried_on_by(&part, grid)) {
                Some(ladder) if part.head.y > ladder.head.y => ladder.head = part.head,
                Some(_) => {}
                None => ladders.push(part),
            }
        }
        let sides = ladders.iter().flat_map(|ladder| [1.0, -1.0].map(|side| (ladder, ladder.normal * side)));
        sides
            .flat_map(|(ladder, front)| self.climbs_on(ladder, front))
            .filter(|link| grid.key_at(link.from) == key)
            .collect()
    }

    fn climbs_on(&self, ladder: &Ladder, front: Vector) -> Vec<Link> {
        let grid = &self.graph.grid;
        let landings = self.landings(ladder, front);
        let has_room = |low: Real, high: Real| {
            let top = high.min(ladder.head.y - grid.step()).max(low);
            let steps = ((top - low) / (0.5 * grid.height())).ceil().max(1.0);
            let place =
                |step: u32| ladder.at(low + (top - low) * step as Real / steps) + front * (CLIMBING_AT * grid.radius());
            (0..=steps as u32).all(|step| self.scenery.has_room(grid, place(step)))
        };
        let mut links = Vec::new();
        for (start, end) in landings.iter().flat_map(|start| landings.iter().map(move |end| (start, end))) {
            let (low, high) = (start.point.y.min(end.point.y), start.point.y.max(end.point.y));
            if end.can_get_off && high - low > 0.5 * grid.height() && has_room(low.max(ladder.foot.y), high) {
                let sides = LadderSides { front, starts_in_front: start.is_in_front, ends_in_front: end.is_in_front };
                links.push(Link { ladder: Some(sides), ..Link::new(start.point, end.point, LinkKind::Ladder) });
            }
        }
        links
    }

    /// A climber steps or jumps off backwards at any floor. It goes over the rungs only at the highest one behind them.
    fn landings(&self, ladder: &Ladder, front: Vector) -> Vec<Landing> {
        let grid = &self.graph.grid;
        let mut landings: Vec<Landing> = Vec::new();
        for (is_in_front, stand) in STANDS.map(|stand| (true, stand)).into_iter().chain([(false, STANDS[0])]) {
            let (out, heights) = match is_in_front {
                true => (front * stand, ladder.foot.y - grid.height()..ladder.head.y - grid.step()),
                false => (-front * stand, ladder.foot.y + grid.height()..ladder.head.y + 0.5 * grid.height()),
            };
            let slices = ((heights.end - heights.start) / grid.height()).ceil().max(1.0);
            let height_at = |slice: u32| heights.start + (heights.end - heights.start) * slice as Real / slices;
            let floor_in = |slice: u32| {
                let floor_beside = |height: Real| {
                    let place = (ladder.at(height) + out * grid.radius()).xz();
                    Some(self.highest_floor(place, height_at(slice)..height_at(slice + 1))?.1)
                };
                // On a ladder that leans, where to look depends on the height that is found.
                let first = floor_beside(height_at(slice)).or_else(|| floor_beside(height_at(slice + 1)))?;
                floor_beside(first.y)
            };
            for (rank, point) in (0..slices as u32).rev().filter_map(floor_in).enumerate() {
                let is_known = |known: &Landing| {
                    known.is_in_front == is_in_front && (known.point.y - point.y).abs() < 0.5 * grid.height()
                };
                let rung = ladder.at(point.y) + front * (CLIMBING_AT * grid.radius());
                if !landings.iter().any(is_known) && self.has_room_between(point, rung) {
                    landings.push(Landing { point, is_in_front, can_get_off: is_in_front || rank == 0 });
                }
            }
        }
        landings
    }
}
