//! The material files that an OBJ names.

use super::lines::{numbers_of, place_of, statements};
use crate::read::error::Warnings;
use crate::read::folder::Folder;
use crate::read::pictures::Pictures;
use crate::read::text::decode;
use crate::read::{Alpha, Map, Material, Wrap};
use rapier3d::glamx::Vec3;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A texel that is less opaque than this is a hole, as in a leaf or a fence.
const CUTOFF: f32 = 0.5;

pub struct Library {
    folder: Folder,
    definitions: HashMap<String, Definition>,
    pictures: Pictures,
    /// A missing file has been warned of already, and its materials need not be.
    lacks_a_file: bool,
}

struct Definition {
    /// The folder of its file, which its textures are named from.
    within: PathBuf,
    material: tobj::Material,
}

impl Library {
    pub fn new(folder: &Folder) -> Self {
        Self {
            folder: folder.with_fresh_limit(),
            definitions: HashMap::new(),
            pictures: Pictures::default(),
            lacks_a_file: false,
        }
    }

    /// `names` is one name, which may hold spaces, or else several.
    pub fn read(&mut self, names: &str, warnings: &mut Warnings) {
        let are_several = names.split_whitespace().all(|name| name.to_ascii_lowercase().ends_with(".mtl"));
        for name in if are_several { names.split_whitespace().collect() } else { vec![names.trim_matches('"')] } {
            let place = self.folder.locate(Path::new(""), name);
            match self.folder.read_located(&place) {
                Ok(bytes) => self.define(&decode(&bytes), place.parent().unwrap_or(&place), warnings),
                Err(cause) => {
                    warnings.add(format!("the material file {name} is left out: {cause}"));
                    self.lacks_a_file = true;
                }
            }
        }
    }

    fn define(&mut self, text: &str, within: &Path, warnings: &mut Warnings) {
        let (materials, _) = tobj::load_mtl_buf(&mut strictly(text, warnings).as_bytes()).unwrap_or_default();
        for material in materials {
            if material.name.contains(char::REPLACEMENT_CHARACTER) && self.definitions.contains_key(&material.name) {
                warnings.add("some materials' names are not UTF-8 and cannot be told apart; save the files as UTF-8");
            }
            self.definitions.insert(material.name.clone(), Definition { within: within.to_owned(), material });
        }
    }

    pub fn material(&mut self, name: &str, warnings: &mut Warnings) -> Option<Material> {
        let Some(Definition { within, material }) = self.definitions.remove(name) else {
            if !self.lacks_a_file {
                warnings.add(format!("the material {name} is not defined"));
            }
            return None;
        };
        let tobj::Material { diffuse, emissive, dissolve, diffuse_texture, unknown_param, .. } = material;
        if unknown_param.keys().any(|keyword| keyword != "tr") {
            warnings.add("of its materials' maps, only those of colour (map_Kd) are drawn");
        }
        // Some exporters mean opacity by `Tr`, and would hide the whole level.
        let clearness = unknown_param.get("tr").and_then(|it| it.parse::<f32>().ok()).filter(|it| *it < 1.0);
        let opacity = dissolve.unwrap_or(1.0 - clearness.unwrap_or(0.0));
        // Exporters often leave black beside a texture, and mean the texture alone.
        let colour = match diffuse_texture {
            Some(_) => diffuse.map(Vec3::from).filter(|colour| *colour != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => diffuse.map_or(Material::default().colour.truncate(), Vec3::from),
        };
        let material = Material {
            colour: colour.extend(opacity),
            glow: emissive.map_or(Vec3::ZERO, Vec3::from),
            colour_map: diffuse_texture.as_ref().and_then(|map| self.map_of(map, &within, warnings)),
            alpha: if opacity < 1.0 { Alpha::Blended } else { Alpha::Cut(CUTOFF) },
            ..Material::default()
        };
        Some(material.with_maps_named(diffuse_texture.is_some(), unknown_param.contains_key("map_ke")))
    }

    fn map_of(&mut self, map: &str, within: &Path, warnings: &mut Warnings) -> Option<Map> {
        let (options, name) = split_options(map);
        if options.iter().any(|word| matches!(*word, "-s" | "-o")) {
            warnings.add("the scales and offsets of its textures (-s and -o) are left out");
        }
        let place = self.folder.locate(within, name.trim_matches('"'));
        let name = place.display().to_string();
        let picture = self
            .pictures
            .known(&name)
            .unwrap_or_else(|| self.pictures.add(&name, self.folder.read_located(&place), warnings))?;
        let is_clamped = options.windows(2).any(|pair| pair == ["-clamp", "on"]);
        Some(Map { picture, wrap: if is_clamped { Wrap::Clamp } else { Wrap::Repeat }, is_pixelated: false })
    }
}

/// What is used of a material file, in the one spelling that tobj takes. It would refuse all of a file for one odd line,
/// and it panics on a grey that is given as one number.
fn strictly(text: &str, warnings: &mut Warnings) -> String {
    let mut strict = String::new();
    for (index, statement @ (keyword, rest)) in statements(text).iter().enumerate().filter(|(_, it)| !it.1.is_empty()) {
        let numbers: Vec<_> = numbers_of(rest).collect();
        let light =
            if numbers.len() < 3 { numbers.first().map(|grey| [*grey; 3].join(" ")) } else { Some(numbers.join(" ")) };
        strict += &match (keyword.to_ascii_lowercase().as_str(), light) {
            ("newmtl", _) => format!("newmtl {rest}\n"),
            ("kd", Some(light)) => format!("Kd {light}\n"),
            ("ke", Some(light)) => format!("Ke {light}\n"),
            (keyword @ ("d" | "tr"), Some(_)) => format!("{keyword} {}\n", numbers[0]),
            ("kd" | "ke" | "d", None) => {
                let place = place_of(index, statement);
                warnings.add(format!("{place} of a material file is left out: it should hold numbers"));
                continue;
            }
            ("map_kd", _) => format!("map_Kd {rest}\n"),
            ("map_ke", _) => "map_ke\n".to_owned(),
            (map, _) if map.starts_with("map_") || matches!(map, "bump" | "norm" | "disp") => "map_other\n".to_owned(),
            _ => continue,
        };
    }
    strict
}

/// The words of a map's options, and then its file's name.
fn split_options(mut text: &str) -> (Vec<&str>, &str) {
    let mut options: Vec<&str> = Vec::new();
    while let Some((word, rest)) = text.split_once(char::is_whitespace) {
        let is_flag = |word: &str| word.starts_with('-') && word.parse::<f32>().is_err();
        let flag = options.iter().rposition(|word| is_flag(word));
        let is_value = flag.is_some_and(|flag| match options.len() - flag {
            1 => true,
            place => place <= most_values(options[flag]) && word.parse::<f32>().is_ok(),
        });
        if !is_flag(word) && !is_value {
            break;
        }
        options.push(word);
        text = rest.trim_start();
    }
    (options, text)
}

fn most_values(flag: &str) -> usize {
    match flag {
        "-o" | "-s" | "-t" => 3,
        "-mm" => 2,
        _ => 1,
    }
}
