//! Chooses where in a level to start.

use super::pacing::{KNEE, Region, pace};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;
use std::cmp::Reverse;
use std::f32::consts::TAU;

/// How many spots are tried, spread over the floors by area.
const CANDIDATES: usize = 300;
const HEADINGS: usize = 12;
/// Room is measured as far as this many paces along each heading.
const MAX_PACES: usize = 16;
/// So many separate regions are compared.
const MOST_REGIONS: usize = 24;
const BESIDE: Vector = Vector::new(0.003, 0.0, 0.001);
const STOREY: f32 = 2.5;
/// The cosine of the steepest slope to start on.
const MIN_FLATNESS: f32 = 0.8;

/// A place to stand and a level direction to face.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub feet: Vector,
    pub facing: Vector,
}

/// In the best region, the spot with the most room round it, facing along its longest clear run. Of equals it takes the
/// lowest, and then the most central. It is under `waters` only if all the rest is too.
pub fn find(mesh: &TriMesh, waters: &[SharedShape]) -> Option<Start> {
    let is_dry = |feet: Vector| !waters.iter().any(|water| water.contains_local_point(feet + KNEE));
    find_where(mesh, &is_dry).or_else(|| find_where(mesh, &|_| true))
}

fn find_where(mesh: &TriMesh, is_allowed: &dyn Fn(Vector) -> bool) -> Option<Start> {
    let centre = mesh.local_aabb().center();
    // Trust the winding first, since the underside of a slab is no floor. Some exporters wind the other way.
    [1.0, -1.0].into_iter().find_map(|winding| {
        let surveys = floor_points(mesh, winding, is_allowed).into_iter().map(|feet| (feet, runs(mesh, feet)));
        let mut spots: Vec<_> = surveys.filter(|(_, runs)| !runs.contains(&0)).collect();
        spots.sort_by_key(|(feet, runs)| {
            let room: usize = runs.iter().map(|paces| paces.isqrt()).sum();
            (Reverse(room), (feet.y / STOREY).round() as i32, feet.distance(centre) as i32)
        });
        let mut regions: Vec<(Region, _)> = Vec::new();
        for spot @ (feet, _) in spots {
            if regions.len() < MOST_REGIONS && !regions.iter().any(|(region, _)| region.has(feet)) {
                regions.push((Region::round(mesh, feet), spot));
            }
        }
        let (_, (feet, runs)) = regions.into_iter().rev().max_by(|a, b| a.0.worth.total_cmp(&b.0.worth))?;
        Some(facing_outwards(mesh, feet, runs))
    })
}

/// Where `sight_line` meets a floor, facing on along it.
pub fn along(mesh: &TriMesh, sight_line: Ray) -> Option<Start> {
    let hit = mesh.cast_local_ray_and_get_normal(&sight_line, f32::MAX, false)?;
    let facing = sight_line.dir.with_y(0.0).normalize_or(Vector::NEG_Z);
    (hit.normal.y.abs() > MIN_FLATNESS && sight_line.dir.y < 0.0)
        .then(|| Start { feet: sight_line.point_at(hit.time_of_impact), facing })
}

/// On the floor that is under `place`, or that `place` is a little way into.
pub fn under(mesh: &TriMesh, place: Vector) -> Option<Start> {
    // Rapier's rays can slip between triangles, and round numbers are often on their edges.
    let drop = |aside: Vector| mesh.cast_local_ray(&Ray::new(place + KNEE + aside, Vector::NEG_Y), f32::MAX, false);
    let depth = [Vector::ZERO, BESIDE, -BESIDE].into_iter().filter_map(drop).min_by(f32::total_cmp)?;
    let feet = place + KNEE - Vector::Y * depth;
    Some(facing_outwards(mesh, feet, runs(mesh, feet + BESIDE)))
}

fn facing_outwards(mesh: &TriMesh, feet: Vector, runs: [usize; HEADINGS]) -> Start {
    let best = (0..HEADINGS).max_by_key(|&index| {
        // The camera needs room behind too. Of equal views, the one towards the centre has most to show.
        let behind = runs[(index + HEADINGS / 2) % HEADINGS];
        (2 * runs[index] + behind, (100.0 * heading(index).dot(mesh.local_aabb().center() - feet)) as i32)
    });
    Start { feet, facing: heading(best.unwrap_or(0)) }
}

fn heading(index: usize) -> Vector {
    Rotation::from_rotation_y(TAU * index as f32 / HEADINGS as f32) * Vector::NEG_Z
}

fn floor_points(mesh: &TriMesh, winding: f32, is_allowed: &dyn Fn(Vector) -> bool) -> Vec<Vector> {
    let is_floor = |triangle: &Triangle| triangle.normal().is_some_and(|normal| normal.y * winding > MIN_FLATNESS);
    let is_partly_allowed = |floor: &Triangle| [floor.center(), floor.a, floor.b, floor.c].into_iter().any(is_allowed);
    let floors = Vec::from_iter(mesh.triangles().filter(is_floor).filter(is_partly_allowed));
    let area_each = floors.iter().map(|floor| floor.area()).sum::<f32>() / CANDIDATES as f32;
    let mut random = fastrand::Rng::with_seed(0);
    let mut points = Vec::new();
    let mut owed = 0.0;
    for floor in floors {
        owed += floor.area() / area_each;
        while owed >= 1.0 {
            owed -= 1.0;
            points.push(floor.a.lerp(floor.b.lerp(floor.c, random.f32()), random.f32().sqrt()));
        }
    }
    points.retain(|point| is_allowed(*point));
    points
}

/// How many paces can be walked from `feet` along each heading, before a wall, a drop or a low roof.
fn runs(mesh: &TriMesh, feet: Vector) -> [usize; HEADINGS] {
    std::array::from_fn(|index| {
        std::iter::successors(Some(feet), |from| pace(mesh, *from, heading(index))).skip(1).take(MAX_PACES).count()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(mesh: &TriMesh) -> Option<Start> {
        super::find(mesh, &[])
    }

    /// Square floors that face up, each given by its centre and half its width.
    fn floors(squares: &[([f32; 3], f32)]) -> TriMesh {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
        let vertices = squares
            .iter()
            .flat_map(|&(centre, half)| corners.map(|(x, z)| Vector::from(centre) + Vector::new(x, 0.0, z) * half));
        let triangles = (0..squares.len() as u32).flat_map(|n| [[0, 1, 2], [0, 2, 3]].map(|t| t.map(|i| 4 * n + i)));
        TriMesh::new(vertices.collect(), triangles.collect()).unwrap()
    }

    #[test]
    fn starts_well_inside_the_roomiest_floor() {
        let start = find(&floors(&[([0.0, 0.0, 0.0], 1.5), ([30.0, 4.0, 0.0], 6.0)])).unwrap();
        assert!(start.feet.distance(Vector::new(30.0, 4.0, 0.0)) < 3.0, "{start:?}");
    }

    #[test]
    fn starts_under_a_high_roof_but_on_top_of_a_low_one() {
        for (roof, expected) in [(3.0, 0.0), (1.2, 1.2)] {
            let start = find(&floors(&[([0.0; 3], 20.0), ([0.0, roof, 0.0], 20.0)])).unwrap();
            assert!((start.feet.y - expected).abs() < 1e-3, "{start:?}");
        }
    }

    #[test]
    fn starts_on_the_open_ground_round_a_closed_building_however_little_that_is() {
        for (half_yard, half_building) in [(12.0, 8.0), (20.0, 17.0)] {
            let mut level = floors(&[([0.0; 3], half_yard)]);
            let (corners, faces) = Cuboid::new(Vector::new(half_building, 4.0, half_building)).to_trimesh();
            let raised = corners.into_iter().map(|corner| corner + Vector::Y * 3.0).collect();
            level.append(&TriMesh::new(raised, faces).unwrap());
            let Start { feet, .. } = find(&level).unwrap();
            assert!(feet.y.abs() < 1e-3 && feet.abs().max_element() > half_building, "{feet}");
        }
    }

    #[test]
    fn a_given_start_is_put_on_the_floor_below_it() {
        let storeys = floors(&[([0.0; 3], 20.0), ([0.0, 3.0, 0.0], 5.0)]);
        for (height, floor) in [(9.0, 3.0), (3.0, 3.0), (2.0, 0.0), (-0.2, 0.0)] {
            let start = under(&storeys, Vector::new(1.0, height, 1.0)).unwrap();
            assert!(start.feet.abs_diff_eq(Vector::new(1.0, floor, 1.0), 1e-4), "{start:?}");
        }
        assert!(under(&storeys, Vector::X * 30.0).is_none());
    }

    #[test]
    fn a_floor_wound_the_other_way_will_do() {
        let mut mesh = floors(&[([0.0; 3], 5.0)]);
        mesh.reverse();
        assert!(find(&mesh).is_some());
    }

    #[test]
    fn a_wall_or_a_tiny_floor_has_no_start() {
        let mut wall = floors(&[([0.0; 3], 5.0)]);
        wall.transform_vertices(&Pose::rotation(Vector::X * 1.5));
        assert!(find(&wall).is_none());
        assert!(find(&floors(&[([0.0; 3], 0.1)])).is_none());
    }
}
