//! The things that a character can be shown doing, and the names that clips for them usually have.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Role {
    Idle,
    Walk,
    Run,
    Sprint,
    Crouch,
    CrouchWalk,
    Jump,
    Fall,
    Land,
    Slide,
    Dash,
    Stun,
    Climb,
    Hang,
    Mantle,
    WallSlide,
    Tread,
    Swim,
    Fly,
    WallRun,
    CrouchSlide,
    Vault,
    FreeClimb,
    Swing,
    Zip,
    Sit,
}

/// Words in a name that say nothing of what the clip is for.
const FILLER: [&str; 16] = [
    "loop",
    "fwd",
    "forward",
    "f",
    "cycle",
    "anim",
    "animation",
    "action",
    "armature",
    "mixamo",
    "com",
    "in",
    "place",
    "rm",
    "ip",
    "a",
];
/// Words that make a clip unfit for any role that does not ask for them.
const TELLING: [&str; 22] = [
    "crouch", "swim", "jump", "fall", "wall", "climb", "hang", "ledge", "ladder", "fly", "sit", "back", "backward",
    "bwd", "left", "right", "strafe", "turn", "stop", "death", "attack", "land",
];

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn name(self) -> String {
        self.to_possible_value().map_or_else(String::new, |value| value.get_name().to_owned())
    }

    /// The sets of words that its clip may be named with, the best first.
    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "breathe", "survey"],
            Self::Walk => &["walk"],
            Self::Run => &["run", "jog"],
            Self::Sprint => &["sprint", "fast run"],
            Self::Crouch => &["crouch idle", "crouch", "duck"],
            Self::CrouchWalk => &["crouch walk", "crouch fwd", "crouch forward", "crouch move", "sneak"],
            Self::Jump => &["jump start", "jump up", "jump", "leap"],
            Self::Fall => &["fall", "fall idle", "jump loop", "jump idle", "jump air", "air", "airborne"],
            Self::Land => &["land", "jump land", "fall land", "jump end"],
            Self::Slide => &["slide"],
            Self::Dash => &["dash", "dodge"],
            Self::Stun => &["stun", "knockback", "hit", "hurt", "damage"],
            Self::Climb => &["climb ladder", "ladder", "climb"],
            Self::Hang => &["ledge hang", "hang", "hang idle", "ledge grab", "ledge idle"],
            Self::Mantle => &["mantle", "ledge climb", "climb up", "vault"],
            Self::WallSlide => &["wall slide"],
            Self::Tread => &["tread", "swim idle", "float"],
            Self::Swim => &["swim"],
            Self::Fly => &["fly", "hover", "glide"],
            Self::WallRun => &["wall run", "wallrun"],
            Self::CrouchSlide => &["run slide", "crouch slide", "slide"],
            Self::Vault => &["vault", "jump over", "hurdle"],
            Self::FreeClimb => &["climb wall", "free climb", "rock climb"],
            Self::Swing => &["rope swing", "rope"],
            Self::Zip => &["zip line", "zipline", "zip"],
            Self::Sit => &["sit idle", "sit", "drive"],
        }
    }

    /// The role whose clip stands in for it. They all lead to `Idle`.
    pub fn nearest(self) -> Option<Self> {
        Some(match self {
            Self::Idle => return None,
            Self::Walk | Self::Crouch | Self::Fall | Self::Land | Self::Sit => Self::Idle,
            Self::Run | Self::CrouchWalk | Self::Climb => Self::Walk,
            Self::Sprint | Self::WallRun => Self::Run,
            Self::Dash => Self::Sprint,
            Self::Jump | Self::Slide | Self::Stun | Self::Hang | Self::Fly | Self::Tread => Self::Fall,
            Self::Mantle | Self::Vault => Self::Jump,
            Self::CrouchSlide => Self::Crouch,
            Self::FreeClimb => Self::Climb,
            Self::WallSlide | Self::Swing | Self::Zip => Self::Hang,
            Self::Swim => Self::Tread,
        })
    }

    /// A role that is nearer still, but that may in turn lean on this one.
    pub fn twin(self) -> Option<Self> {
        match self {
            Self::Walk => Some(Self::Run),
            Self::Run => Some(Self::Sprint),
            Self::Fall => Some(Self::Jump),
            Self::Tread => Some(Self::Swim),
            Self::Crouch => Some(Self::CrouchWalk),
            _ => None,
        }
    }

    /// The speed in m/s that a clip for it is taken to show, if its feet do not tell. Only clips that travel have one.
    pub fn usual_speed(self) -> Option<f32> {
        match self {
            Self::Walk | Self::CrouchWalk | Self::Climb | Self::FreeClimb => Some(1.4),
            Self::Swim => Some(2.0),
            Self::Run | Self::WallRun => Some(4.5),
            Self::Sprint => Some(7.0),
            _ => None,
        }
    }

    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::Walk | Self::Run | Self::Sprint | Self::CrouchWalk)
    }

    /// Whether its clip plays once and holds its last pose.
    pub fn plays_once(self) -> bool {
        matches!(self, Self::Jump | Self::Land | Self::Dash | Self::Stun | Self::Mantle | Self::Vault)
    }

    /// The place among `names` of the one that suits it best, with the fewest other words.
    pub fn best_of<'a>(self, names: impl Iterator<Item = &'a str>) -> Option<usize> {
        let misfit = |name: &str| {
            let words = words_of(name);
            let misfits = self
                .usual_names()
                .iter()
                .enumerate()
                .filter_map(|(rank, usual)| Some((spare_words(&words, usual)?, rank)));
            misfits.min()
        };
        names
            .enumerate()
            .filter_map(|(index, name)| Some((misfit(name)?, name.len(), index)))
            .min()
            .map(|(_, _, index)| index)
    }
}

/// How many of `words` say more than `usual` does, if they hold all of it and nothing that contradicts it.
fn spare_words(words: &[String], usual: &str) -> Option<usize> {
    let is_among = |word: &str, stems: &[&str]| stems.iter().any(|stem| is_form_of(word, stem));
    let stems: Vec<_> = usual.split(' ').collect();
    let has_all = stems.iter().all(|stem| words.iter().any(|word| is_form_of(word, stem)));
    let spare: Vec<_> =
        words.iter().filter(|word| !is_among(word, &stems) && !FILLER.contains(&word.as_str())).collect();
    (has_all && !spare.iter().any(|word| is_among(word, &TELLING))).then_some(spare.len())
}

/// As "running" is of "run", and "sliding" of "slide".
fn is_form_of(word: &str, stem: &str) -> bool {
    let root = stem.trim_end_matches('e');
    let Some(ending) = word.strip_prefix(root) else { return false };
    let undoubled = ending.strip_prefix(&root[root.len() - 1..]).unwrap_or(ending);
    word == stem || [ending, undoubled].iter().any(|ending| matches!(*ending, "ing" | "ed"))
}

/// In lower case. Between bars, Blender puts the armature's name first, and that of an FBX file's layer last.
fn words_of(name: &str) -> Vec<String> {
    let is_layer = |part: &str| part.replace(' ', "").eq_ignore_ascii_case("baselayer") || part.starts_with("Layer");
    crate::read::words_of(name.rsplit('|').find(|part| !is_layer(part)).unwrap_or(name))
}
