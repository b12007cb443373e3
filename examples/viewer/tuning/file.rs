//! Settings as a TOML file.

use crate::read::{Source, read_text};
use crate::settings::Settings;
use std::error::Error;
use toml::de::{DeTable, DeValue};

pub fn text_of(settings: &Settings) -> String {
    toml::to_string(settings).expect("all of footwork's settings can be written as TOML")
}

/// What the file leaves out has its default.
pub fn read(source: &Source) -> Result<Settings, Box<dyn Error>> {
    let text = read_text(source, "settings")?;
    Ok(parse(&text).map_err(|cause| format!("cannot load the settings {}: {cause}", source.path.display()))?)
}

/// Whether a file holds settings and nothing that a person has added, such as a comment, so that it may be written over.
pub fn is_as_saved(source: &Source) -> bool {
    read_text(source, "settings").is_ok_and(|text| parse(&text).is_ok_and(|it| text_of(&it).lines().eq(text.lines())))
}

/// An error names the line and the field.
fn parse(text: &str) -> Result<Settings, String> {
    toml::from_str(text).map_err(|error| {
        let line_of = |offset: usize| text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() + 1;
        let (keys, line) = (keys_of(text), line_of(error.span().map_or(0, |span| span.start)));
        let on_line = keys.iter().rfind(|(_, offset)| line_of(*offset) == line);
        // A value that is out of range is found only at the end of its table, and the message names it.
        let named = error.message().strip_prefix('`').and_then(|rest| rest.split_once('`')).and_then(|(name, _)| {
            let table = &on_line?.0;
            let shared = |path: &str| path.split('.').zip(table.split('.')).take_while(|(a, b)| a == b).count();
            keys.iter()
                .filter(|(path, _)| format!(".{path}").ends_with(&format!(".{name}")))
                .max_by_key(|(path, _)| shared(path))
        });
        match named.or(on_line) {
            Some((path, offset)) => format!("line {}, {path}: {}", line_of(*offset), error.message()),
            None => format!("line {line} ({:?}): {}", text.lines().nth(line - 1).unwrap_or_default(), error.message()),
        }
    })
}

/// The path of each key, such as `walker.jump.height`, and where in `text` it is, in order. There are none if that is not TOML.
pub fn keys_of(text: &str) -> Vec<(String, usize)> {
    fn add(table: &DeTable, prefix: &str, keys: &mut Vec<(String, usize)>) {
        for (key, value) in table {
            let path = format!("{prefix}{}", key.get_ref());
            keys.push((path.clone(), key.span().start));
            if let DeValue::Table(inner) = value.get_ref() {
                add(inner, &format!("{path}."), keys);
            }
        }
    }
    let mut keys = Vec::new();
    DeTable::parse(text).iter().for_each(|table| add(table.get_ref(), "", &mut keys));
    keys.sort_by_key(|(_, offset)| *offset);
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::tests::Scratch;
    use footwork::WalkerConfig;

    #[test]
    fn a_saved_file_reads_back_the_same_in_the_viewer_and_in_a_game() {
        #[derive(serde::Deserialize)]
        struct Tuned {
            walker: WalkerConfig,
        }
        let settings = Settings { walker: WalkerConfig::platformer(), ..Settings::default() };
        let (text, folder) = (text_of(&settings), Scratch::new());
        assert_eq!(toml::from_str::<Tuned>(&text).unwrap().walker, settings.walker);
        let from_notepad = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = from_notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), from_notepad.into_bytes(), utf16] {
            assert_eq!(read(&Source::on_disk(&folder.write("a.toml", bytes))).unwrap(), settings);
        }
    }

    #[test]
    fn only_a_file_that_is_as_it_was_saved_may_be_written_over() {
        let (saved, folder) =
            (text_of(&Settings { walker: WalkerConfig::shooter(), ..Settings::default() }), Scratch::new());
        for (text, may) in [(saved.clone(), true), (format!("# Mine\n{saved}"), false), ("# Notes".to_owned(), false)] {
            assert_eq!(is_as_saved(&Source::on_disk(&folder.write("a.toml", text))), may);
        }
    }

    #[test]
    fn a_bad_file_names_its_line_and_field() {
        for (text, place) in [
            ("[walker.stride]\nspeed = 4\n\n[walker.jump]\nheight = -1", "line 5, walker.jump.height: "),
            ("[walker]\nformat = 1\n[walker.stride]\nspeed = \"fast\"", "line 4, walker.stride.speed: "),
            ("[camera]\n\ndistance = -4", "line 3, camera.distance: "),
            ("[camera]\n\ndistanse = 4", "line 3, camera.distanse: "),
            ("[abilities.flying]\nspeed = 1\n[abilities.ladders]\n#\nspeed = nan", "line 5, abilities.ladders.speed: "),
            ("[walker.stride]\nspeed = 4,5", "line 2 (\"speed = 4,5\")"),
        ] {
            let message = parse(text).unwrap_err();
            assert!(message.starts_with(place), "{message}");
        }
    }
}
