//! An OBJ file in the one spelling and order that tobj takes. Limits are checked here, before it is parsed.

use super::lines::{numbers_of, place_of, words_of};
use crate::read::MAX_POLYGON_CORNERS;
use crate::read::error::{Cause, damaged};
use crate::read::level::LevelBuilder;
use std::collections::BTreeSet;
use std::iter::repeat;

const VERTEX_KEYWORDS: [&str; 3] = ["v", "vt", "vn"];
/// It parts an object's name from its group's, as tobj keeps one name for both.
pub const BETWEEN_NAMES: char = '\t';

pub struct Strict<'a> {
    /// The vertices, each on the line that it had, and then the faces.
    pub text: String,
    pub material_names: Vec<&'a str>,
    /// What follows each `mtllib`.
    pub libraries: Vec<&'a str>,
}

impl<'a> Strict<'a> {
    pub fn of(statements: &'a [(&str, String)], level: &mut LevelBuilder) -> Result<Self, Cause> {
        let is_coloured = |rest: &str| numbers_of(rest).nth(5).is_some();
        let has_colours = statements.iter().any(|(keyword, rest)| *keyword == "v" && is_coloured(rest));
        let totals = VERTEX_KEYWORDS.map(|wanted| statements.iter().filter(|it| it.0 == wanted).count() as isize);
        let (mut vertices, mut uses, mut names, mut libraries) =
            (String::new(), String::new(), BTreeSet::new(), Vec::new());
        let (mut triangles, mut seen, mut object) = (0, [0; 3], "");
        for (index, statement @ (keyword, rest)) in statements.iter().enumerate() {
            if let Some(kind) = VERTEX_KEYWORDS.iter().position(|it| it == keyword) {
                seen[kind] += 1;
                let words: Vec<_> = match *keyword {
                    "v" if is_coloured(rest) => words_of(rest).take(6).collect(),
                    "v" if has_colours && numbers_of(rest).nth(2).is_some() => {
                        words_of(rest).take(3).chain(["1"; 3]).collect()
                    }
                    "v" => words_of(rest).take(3).collect(),
                    _ => numbers_of(rest).chain(repeat("0")).take(1 + kind).collect(),
                };
                vertices.extend([keyword, " ", &words.join(" ")]);
            }
            match *keyword {
                "f" => match words_of(rest).count() {
                    corners if corners > MAX_POLYGON_CORNERS => return Err(Cause::TooManyCorners(corners)),
                    ..3 => level.warnings.add("faces with fewer than three corners are left out"),
                    corners => {
                        triangles += corners - 2;
                        level.expect(triangles)?;
                        let face: Result<String, _> = words_of(rest).map(|it| corner_of(it, seen, totals)).collect();
                        let face = face.map_err(|fault| damaged(format!("{} {fault}", place_of(index, statement))))?;
                        uses.extend(["f", &face, "\n"]);
                    }
                },
                "usemtl" if !rest.is_empty() => {
                    names.insert(rest.as_str());
                    uses.extend(["usemtl ", rest, "\n"]);
                }
                "o" => {
                    object = rest;
                    uses.extend(["o ", object, "\n"]);
                }
                "g" => uses += &format!("g {object}{BETWEEN_NAMES}{rest}\n"),
                "mtllib" => libraries.push(rest.as_str()),
                "p" | "l" | "curv" | "surf" => level.warnings.add("its points, lines and curves are left out"),
                _ => {}
            }
            vertices.push('\n');
        }
        let text = vertices + "vt NaN NaN\n" + &uses;
        Ok(Self { text, material_names: names.into_iter().collect(), libraries })
    }
}

/// A face's corner, counted from the file's start. With no texture coordinates it gets the blank that follows the last.
fn corner_of(corner: &str, seen: [isize; 3], totals: [isize; 3]) -> Result<String, &'static str> {
    let mut words = corner.split('/');
    let numbers: [Option<isize>; 3] = std::array::from_fn(|_| words.next()?.parse().ok());
    numbers[0].ok_or("should hold vertex numbers, such as \"f 1 2 3\"")?;
    let [position, uv, normal] = [0, 1, 2].map(|kind| {
        let number = numbers[kind].map(|number| if number < 0 { seen[kind] + 1 + number } else { number });
        number.filter(|number| (1..=totals[kind]).contains(number))
    });
    let (position, uv) = (position.ok_or("uses a vertex that the file does not have")?, uv.unwrap_or(totals[1] + 1));
    Ok(normal.map_or_else(|| format!(" {position}/{uv}"), |normal| format!(" {position}/{uv}/{normal}")))
}
