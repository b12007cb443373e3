//! The material files that an OBJ names.

use super::statements::{Statement, decode, statements};
use crate::read::error::Warnings;
use crate::read::folder::Folder;
use crate::read::pictures::Pictures;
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
    statements: Vec<Statement>,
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
                Ok(bytes) => self.define(&decode(&bytes), place.parent().unwrap_or(&place)),
                Err(cause) => {
                    warnings.add(format!("the material file {name} is left out: {cause}"));
                    self.lacks_a_file = true;
                }
            }
        }
    }

    fn define(&mut self, text: &str, within: &Path) {
        let mut current = None;
        for statement in statements(text) {
            if statement.keyword() == "newmtl" {
                let definition = Definition { within: within.to_owned(), statements: Vec::new() };
                current = Some(self.definitions.entry(statement.rest().to_owned()).insert_entry(definition).into_mut());
            } else if let Some(definition) = &mut current {
                definition.statements.push(statement);
            }
        }
    }

    pub fn material(&mut self, name: &str, warnings: &mut Warnings) -> Option<Material> {
        let Some(Definition { within, statements }) = self.definitions.remove(name) else {
            if !self.lacks_a_file {
                warnings.add(format!("the material {name} is not defined"));
            }
            return None;
        };
        let mut material = Material::default();
        let mut colour = None;
        let has = |keyword: &str| statements.iter().any(|statement| statement.keyword().eq_ignore_ascii_case(keyword));
        for statement in &statements {
            let numbers = statement.numbers();
            let light = numbers
                .first_chunk()
                .map(|light| Vec3::from(*light))
                .or(numbers.first().map(|grey| Vec3::splat(*grey)));
            match (statement.keyword().to_ascii_lowercase().as_str(), light) {
                ("kd", Some(light)) => colour = Some(light),
                ("ke", Some(light)) => material.glow = light,
                ("d", Some(opacity)) => material.colour.w = opacity.x,
                // Some exporters mean opacity by it, and would hide the whole level.
                ("tr", Some(clearness)) if clearness.x < 1.0 && !has("d") => material.colour.w = 1.0 - clearness.x,
                ("kd" | "ke" | "d", None) => warnings
                    .add(format!("{} of a material file is left out: it should hold numbers", statement.place())),
                ("map_kd", _) => material.colour_map = self.map_of(statement, &within, warnings),
                (keyword, _) if keyword.starts_with("map_") || matches!(keyword, "bump" | "norm" | "disp") => {
                    warnings.add("of its materials' maps, only those of colour (map_Kd) are drawn");
                }
                _ => {}
            }
        }
        // Exporters often leave black beside a texture, and mean the texture alone.
        let colour = match material.colour_map {
            Some(_) => colour.filter(|colour| *colour != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => colour.unwrap_or(material.colour.truncate()),
        };
        material.colour = colour.extend(material.colour.w);
        material.alpha = if material.colour.w < 1.0 { Alpha::Blended } else { Alpha::Cut(CUTOFF) };
        Some(material.without_lost_glow(has("map_ke")))
    }

    fn map_of(&mut self, statement: &Statement, within: &Path, warnings: &mut Warnings) -> Option<Map> {
        let (options, name) = split_options(statement.rest());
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
