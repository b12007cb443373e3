//! Which of a file's clips plays each role.

use super::Role;
use clap::ValueEnum;

/// A `--clip` flag.
#[derive(Clone, Debug)]
pub struct Wish {
    role: Role,
    clip: String,
}

impl Wish {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (role, clip) = text.split_once('=').ok_or("give a state and a clip, such as run=Jog_Loop")?;
        let states = || Role::all().map(Role::name).collect::<Vec<_>>().join(", ");
        let role = Role::from_str(role.trim(), true).map_err(|_| format!("the states are {}", states()))?;
        Ok(Self { role, clip: clip.trim().to_owned() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub clip: usize,
    /// The role that the clip was named for, which says how it is played.
    pub made_for: Role,
}

/// A choice for each role, in their order, out of the clips that have these `names`.
pub fn cast(names: &[&str], wishes: &[Wish]) -> Result<Vec<Choice>, String> {
    let mut own: Vec<_> = Role::all().map(|role| role.best_of(names.iter().copied())).collect();
    // A lone "Crouch_Fwd" or "Swim_Idle" fits the looser name of its twin too.
    for (loose, exact) in [
        (Role::Crouch, Role::CrouchWalk),
        (Role::Swim, Role::Tread),
        (Role::Jump, Role::Fall),
        (Role::Run, Role::Sprint),
    ] {
        let taken = own[exact as usize];
        own[loose as usize].take_if(|clip| Some(*clip) == taken);
    }
    for Wish { role, clip } in wishes {
        let found = names
            .iter()
            .position(|name| name == clip)
            .or(names.iter().position(|name| name.eq_ignore_ascii_case(clip)));
        own[*role as usize] =
            Some(found.ok_or_else(|| format!("it has no clip {clip:?}; its clips are {}", names.join(", ")))?);
    }

    let own_choice = |role: Role| Some(Choice { clip: own[role as usize]?, made_for: role });
    let last_resort = Role::all().find_map(own_choice).unwrap_or(Choice { clip: 0, made_for: Role::Idle });
    let choose = |role: Role| {
        let mut nearest_first = std::iter::successors(Some(role), |role| role.nearest());
        nearest_first.find_map(|role| own_choice(role).or_else(|| own_choice(role.twin()?))).unwrap_or(last_resort)
    };
    Ok(Role::all().map(choose).collect())
}
