//! A level: the surface to walk on, and how it looks.

use super::error::{Cause, FileError, Warnings};
use super::features::{Feature, FeatureKind, things_among};
use super::folder::Folder;
use super::names::Purpose;
use super::{Look, MAX_COORDINATE, MAX_TRIANGLES, Material, Part, Placing, Source, gltf, obj};
use rapier3d::glamx::{Mat4, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// A triangle has no area if twice that is less than this, in m².
const NO_AREA: f32 = 1e-9;
/// A level is more likely in centimetres if it is wider and taller than this, in metres, and so are a tenth of its walls.
const GIANT_WIDTH: f32 = 250.0;
const GIANT_HEIGHT: f32 = 100.0;
const GIANT_WALL: f32 = 50.0;
/// A triangle is a wall if its normal rises by less than this.
const WALL_LEAN: f32 = 0.02;
/// So many of the names that have one purpose are told to the user.
const MOST_NAMES: usize = 6;

/// In metres with +Y up. It has at least one solid triangle, and every triangle has an area.
#[derive(Default)]
pub struct LevelFile {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub features: Vec<Feature>,
    pub look: Look,
    /// Lines that say which parts were taken for what, by their names.
    pub taken: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    #[allow(dead_code, reason = "it is for the programs that draw nothing")]
    Surface,
    SurfaceAndLook,
}

/// Reads a level, choosing the format by its extension.
pub fn read_level(source: &Source, placing: Placing, wanted: Wanted) -> Result<LevelFile, FileError> {
    let read = || {
        let parse = match source.extension().as_str() {
            "obj" => obj::parse,
            "gltf" | "glb" => gltf::parse_level,
            _ => return Err(Cause::UnknownFormat(".obj, .gltf or .glb")),
        };
        let mut folder = Folder::of(source);
        let mut level = LevelBuilder::new(placing, wanted);
        parse(&folder.read(&source.path)?, folder, &mut level)?;
        level.finish()
    };
    read().map_err(|cause| cause.in_file("level", &source.path))
}

/// Gathers what a format's reader finds, within the limits.
pub(super) struct LevelBuilder {
    pub wanted: Wanted,
    pub materials: Vec<Material>,
    pub warnings: Warnings,
    placing: Placing,
    level: LevelFile,
    /// Those that are drawn, joined by kind so that a level takes few draw calls.
    parts: BTreeMap<(Option<usize>, [bool; 3]), Part>,
    /// Water that has no material of its own.
    plain_water: Part,
    /// The names that have each purpose, and the triangles of those that may be features.
    named: BTreeMap<Purpose, (BTreeSet<String>, Vec<[Vec3; 3]>)>,
    triangles: usize,
}

impl LevelBuilder {
    pub fn new(placing: Placing, wanted: Wanted) -> Self {
        Self {
            wanted,
            materials: Vec::new(),
            warnings: Warnings::default(),
            placing,
            level: LevelFile::default(),
            parts: BTreeMap::new(),
            plain_water: Part::default(),
            named: BTreeMap::new(),
            triangles: 0,
        }
    }

    /// Refuses at once if so many more would be too many.
    pub fn expect(&self, triangles: usize) -> Result<(), Cause> {
        if self.triangles.saturating_add(triangles) > MAX_TRIANGLES { Err(Cause::TooManyTriangles) } else { Ok(()) }
    }

    /// Adds a copy of `part`, which `transform` puts into the file's frame. The first of its `names` to tell a purpose counts.
    pub fn add(&mut self, part: &Part, transform: Mat4, names: &[&str]) -> Result<(), Cause> {
        self.expect(part.triangles.len())?;
        self.triangles += part.triangles.len();
        let part = part.transformed(self.placing.transform() * transform);
        for &position in &part.positions {
            if !position.is_finite() {
                return Err(Cause::NotFinite(position));
            }
            if position.abs().max_element() > MAX_COORDINATE {
                return Err(Cause::TooFar(position));
            }
        }
        let named = names.iter().filter(|_| !self.placing.all_solid).find_map(|name| Some((Purpose::of(name)?, name)));
        if let Some((purpose, name)) = named {
            let (names, triangles) = self.named.entry(purpose).or_default();
            names.insert((*name).to_owned());
            if matches!(purpose, Purpose::Feature(_)) {
                triangles.extend(part.triangles.iter().map(|it| it.map(|index| part.positions[index as usize])));
            }
        }
        let purpose = named.map(|(purpose, _)| purpose);
        if matches!(purpose, None | Some(Purpose::CollisionOnly)) {
            self.level.add_surface(&part);
        }
        match purpose {
            Some(Purpose::CollisionOnly) => {}
            Some(Purpose::Feature(FeatureKind::Water)) if part.material.is_none() => {
                self.plain_water.join(Part { positions: part.positions, triangles: part.triangles, ..Part::default() });
            }
            _ => self.parts.entry(part.kind()).or_default().join(part),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<LevelFile, Cause> {
        let Self { mut level, materials, parts, plain_water, named, warnings, .. } = self;
        let cause_if_empty = if named.is_empty() { Cause::NoFaces } else { Cause::NothingSolid };
        for (purpose, (names, triangles)) in named {
            if let Purpose::Feature(kind) = purpose
                && !level.add_features(kind, triangles)
            {
                continue;
            }
            let more = names.len().saturating_sub(MOST_NAMES);
            let mut names = Vec::from_iter(names.into_iter().take(MOST_NAMES));
            names.extend((more > 0).then(|| format!("and {more} more")));
            level.taken.push(format!("Taken as {}: {}", purpose.in_words(), names.join(", ")));
        }
        if level.triangles.is_empty() {
            return Err(cause_if_empty);
        }
        level.warnings = warnings.into_list();
        level.warnings.extend(level.hint_at_scale());
        level.look = Look::new(parts.into_values().collect(), materials).with_water(plain_water);
        Ok(level)
    }
}

impl LevelFile {
    /// What has not the shape of such a feature is solid. Returns whether any has.
    fn add_features(&mut self, kind: FeatureKind, triangles: Vec<[Vec3; 3]>) -> bool {
        let (features, solid) = match things_among(kind, &triangles) {
            Some(things) => {
                let (features, others): (Vec<_>, Vec<_>) = things.into_iter().partition(Feature::has_right_shape);
                (features, others.into_iter().flat_map(|thing| thing.triangles).collect())
            }
            None => (Vec::new(), triangles),
        };
        let corners = (0..solid.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        self.add_surface(&Part { positions: solid.into_flattened(), triangles: corners, ..Part::default() });
        let has_any = !features.is_empty();
        self.features.extend(features);
        has_any
    }

    fn add_surface(&mut self, part: &Part) {
        let first = self.vertices.len() as u32;
        let has_area = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|index| part.positions[index as usize]);
            (b - a).cross(c - a).length() > NO_AREA
        };
        self.triangles
            .extend(part.triangles.iter().filter(has_area).map(|triangle| triangle.map(|index| first + index)));
        self.vertices.extend(&part.positions);
    }

    pub fn size(&self) -> Vec3 {
        let vertices = || self.vertices.iter().copied();
        vertices().fold(Vec3::MIN, Vec3::max) - vertices().fold(Vec3::MAX, Vec3::min)
    }

    fn hint_at_scale(&self) -> Option<String> {
        let Vec3 { x, y, z } = self.size();
        let is_giant = x.max(z) > GIANT_WIDTH && y > GIANT_HEIGHT && self.has_giant_walls();
        is_giant.then(|| format!("it measures {x:.0} × {y:.0} × {z:.0} m; if it is in centimetres, add --scale 0.01"))
    }

    /// Hills, or a box of sky round a town, make a level in metres large too.
    fn has_giant_walls(&self) -> bool {
        let height_of_wall = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            ((b - a).cross(c - a).normalize_or_zero().y.abs() < WALL_LEAN)
                .then(|| a.max(b).max(c).y - a.min(b).min(c).y)
        };
        let walls = || self.triangles.iter().filter_map(height_of_wall);
        10 * walls().filter(|height| *height > GIANT_WALL).count() > walls().count()
    }
}
