//! What the name of a level's object or material says that it is for.

use super::features::FeatureKind;

/// Words that may follow "water" in the name of water. Any other makes it a water tower or the like.
const AFTER_WATER: [&str; 18] = [
    "surface", "plane", "volume", "body", "mesh", "geo", "mat", "material", "shader", "shape", "area", "zone", "top",
    "deep", "shallow", "blue", "pool", "level",
];
/// The last five are the marks of Godot and Unreal.
const COLLISION: [&str; 8] = ["collision", "collider", "colonly", "convcolonly", "ucx", "ubx", "ucp", "usp"];
const NO_COLLISION: [&str; 6] = ["nocollision", "nocollide", "nocol", "noclip", "nonsolid", "decal"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// It is solid after all, if it has not the shape of one.
    Feature(FeatureKind),
    /// Solid, and not drawn.
    CollisionOnly,
    /// Drawn, and not solid.
    NoCollision,
}

impl Purpose {
    /// There is none for plain scenery.
    pub fn of(name: &str) -> Option<Self> {
        let words = words_of(name);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let has_pair = |wanted: &[&str]| words.windows(2).any(|pair| wanted.contains(&pair.concat().as_str()));
        let noun = words.iter().rfind(|word| word.len() > 1 && !AFTER_WATER.contains(&word.as_str()));
        if has(&NO_COLLISION) || has_pair(&NO_COLLISION) {
            Some(Self::NoCollision)
        } else if noun.is_some_and(|noun| matches!(noun.as_str(), "water" | "ocean")) {
            Some(Self::Feature(FeatureKind::Water))
        } else if has(&COLLISION) {
            Some(Self::CollisionOnly)
        } else if has(&["ladder", "ladders"]) {
            Some(Self::Feature(FeatureKind::Ladder))
        } else {
            has(&["rope", "ropes", "vine", "vines"]).then_some(Self::Feature(FeatureKind::Rope))
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Feature(FeatureKind::Water) => "water",
            Self::Feature(FeatureKind::Ladder) => "a ladder",
            Self::Feature(FeatureKind::Rope) => "a rope",
            Self::CollisionOnly => "solid but unseen",
            Self::NoCollision => "seen but not solid",
        }
    }
}

/// In lower case. Anything but a letter parts two words, and so does a capital after a small letter.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if last.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
