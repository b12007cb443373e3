//! glTF and GLB, through the gltf crate. That crate panics on some damage, so those cases are checked first.

use super::{Cause, LevelMesh, MAX_TRIANGLES, read_bytes, without_utf8_mark};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Data, Source, View};
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Gltf, Primitive};
use rapier3d::glamx::Mat4;
use rapier3d::math::Vector;
use std::path::Path;

/// Required extensions that change only how a level looks.
const COSMETIC_EXTENSIONS: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

/// Gathers the default scene's meshes, each where its node puts it. Buffer files are looked for in `folder`.
pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<LevelMesh, Cause> {
    let (document, blob) = open(without_utf8_mark(bytes))?;
    let buffers = load_buffers(&document, blob, folder, bytes.len())?;
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or(Cause::NoFaces)?;

    let mut level = LevelMesh::default();
    let mut visited = vec![false; document.nodes().len()];
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(damaged(format!("node {} is in the scene twice, or is its own ancestor", node.index())));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            append_primitive(&mut level, &primitive, transform, &buffers)?;
        }
        pending.extend(node.children().map(|child| (child, transform)));
    }
    Ok(level)
}

fn damaged(reason: impl ToString) -> Cause {
    Cause::Damaged(reason.to_string())
}

fn open(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), Cause> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return Err(damaged("its header gives a length shorter than the header"));
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(damaged)?;
    let mut root = document.into_json();
    let mut required = std::mem::take(&mut root.extensions_required).into_iter();
    if let Some(name) = required.find(|name| !COSMETIC_EXTENSIONS.iter().any(|prefix| name.starts_with(prefix))) {
        return Err(Cause::NeedsExtension(name));
    }
    // Materials go unused, and may lean on the extensions that were just waved through.
    root.materials.clear();
    root.textures.clear();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.material = None;
        if let Some(index) = primitive.attributes.values().find(|index| index.value() >= root.accessors.len()) {
            return Err(damaged(format!("a mesh uses accessor {index}, which the file does not have")));
        }
    }
    Ok((Document::from_json(root).map_err(damaged)?, blob))
}

fn load_buffers(
    document: &Document,
    mut blob: Option<Vec<u8>>,
    folder: &Path,
    mut bytes_read: usize,
) -> Result<Vec<Vec<u8>>, Cause> {
    let load = |buffer: gltf::Buffer| match buffer.source() {
        Source::Uri(uri) if !uri.starts_with("data:") => read_bytes(&folder.join(unescape(uri)), bytes_read)
            .inspect(|bytes| bytes_read += bytes.len())
            .map_err(|cause| Cause::Buffer(uri.to_owned(), Box::new(cause))),
        embedded => Data::from_source_and_blob(embedded, None, &mut blob).map(|data| data.0).map_err(damaged),
    };
    document.buffers().map(load).collect()
}

/// Turns a URI's `%20` and the like back into a file's name.
fn unescape(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut name = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => name.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => name.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&name).into_owned()
}

fn append_primitive(
    level: &mut LevelMesh,
    primitive: &Primitive,
    transform: Mat4,
    buffers: &[Vec<u8>],
) -> Result<(), Cause> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(());
    }
    if let Some(positions) = primitive.get(&Semantic::Positions) {
        check_accessor(&positions, Dimensions::Vec3, &[DataType::F32])?;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let cut_short = || damaged("a mesh runs past the end of its buffer");
    let positions = reader.read_positions().ok_or_else(cut_short)?;
    let vertices: Vec<_> = positions.map(|position| transform.transform_point3(Vector::from(position))).collect();
    let indices: Vec<u32> = match primitive.indices() {
        Some(indices) => {
            check_accessor(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
            reader.read_indices().ok_or_else(cut_short)?.into_u32().collect()
        }
        None => (0..vertices.len() as u32).collect(),
    };

    let mut triangles = triangles(primitive.mode(), &indices);
    // A mirroring node turns its faces inside out.
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    level.append(&vertices, &triangles)
}

fn check_accessor(accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> Result<(), Cause> {
    if accessor.count() > 3 * MAX_TRIANGLES {
        return Err(Cause::TooManyTriangles);
    }
    let fits = |view: View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let last = count.checked_sub(1).map(|last| last.saturating_mul(stride).saturating_add(offset));
        stride >= size
            && last.is_some_and(|last| last.saturating_add(size) <= view.length())
            && view.offset().checked_add(view.length()).is_some()
    };
    let sound = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && fits(values.view(), values.offset(), sparse.count(), accessor.size())
        });
    if sound { Ok(()) } else { Err(damaged(format!("accessor {} has the wrong type or size", accessor.index()))) }
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleFan => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        Mode::TriangleStrip => runs.enumerate().map(|(n, run)| [run[n % 2], run[1 - n % 2], run[2]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
