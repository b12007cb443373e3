use super::casting::cast;
use super::*;
use crate::read::tests::Scratch;
use crate::read::tests::model::Model;
use serde_json::json;

const DT: f32 = 1.0 / 60.0;
/// The test figure is half of this, so its speeds and heights are doubled.
const HEIGHT: f32 = 1.8;

fn load(model: &Model, wishes: &[&str]) -> Result<Costume, String> {
    let wishes: Vec<_> = wishes.iter().map(|wish| Wish::parse(wish).unwrap()).collect();
    Costume::load(&Scratch::new().write("a.glb", model.glb()), &wishes, HEIGHT).map_err(|error| error.to_string())
}

fn figure() -> Model {
    Model::figure(&[("Idle", 0.0, 0.9), ("Walk", 0.5, 0.9), ("Run", 2.0, 0.9), ("Crouch", 0.0, 0.5)])
}

/// Where a corner of its sole and its top are, after each of so many frames.
fn play(puppet: &mut Puppet, cue: Cue, frames: usize) -> Vec<[Vec3; 2]> {
    let frame = |_| {
        puppet.advance(cue, DT);
        let positions = puppet.look().parts[0].skinned(&puppet.bones()).positions;
        [positions[0], positions[2]]
    };
    (0..frames).map(frame).collect()
}

fn cue(state: WalkerState, speed: f32) -> Cue {
    Cue { state, is_crouching: false, speed }
}

#[test]
fn clips_are_matched_by_their_usual_names() {
    let packs: [&[(&str, Option<Role>)]; 4] = [
        &[
            ("Crouch_Fwd_Loop", Some(Role::CrouchWalk)),
            ("Crouch_Idle_Loop", Some(Role::Crouch)),
            ("Pistol_Idle_Loop", None),
            ("Idle_Loop", Some(Role::Idle)),
            ("Jog_Fwd_Loop", Some(Role::Run)),
            ("Jump_Land", Some(Role::Land)),
            ("Jump_Loop", Some(Role::Fall)),
            ("Jump_Start", Some(Role::Jump)),
            ("Swim_Idle_Loop", Some(Role::Tread)),
            ("Swim_Fwd_Loop", Some(Role::Swim)),
            ("Walk_Formal_Loop", None),
            ("Walk_Loop", Some(Role::Walk)),
        ],
        &[
            ("Falling Idle", Some(Role::Fall)),
            ("Breathing Idle", Some(Role::Idle)),
            ("Running Backward", None),
            ("Running", Some(Role::Run)),
            ("Fast Run", Some(Role::Sprint)),
            ("Treading Water", Some(Role::Tread)),
            ("Swimming", Some(Role::Swim)),
            ("Climbing Ladder", Some(Role::Climb)),
        ],
        &[
            ("Runner|wallSlide", Some(Role::WallSlide)),
            ("Runner|WALK01", Some(Role::Walk)),
            ("Runner|sliding", Some(Role::Slide)),
            ("Jog_Loop|Base Layer", Some(Role::Run)),
            ("Armature|Idle|BaseLayer", Some(Role::Idle)),
        ],
        &[
            ("Idle", Some(Role::Idle)),
            ("Running", Some(Role::Run)),
            ("Wall Run", Some(Role::WallRun)),
            ("Running Slide", Some(Role::CrouchSlide)),
            ("Sliding", Some(Role::Slide)),
            ("Vault Over Box", Some(Role::Vault)),
            ("Ledge_Climb", Some(Role::Mantle)),
            ("Climbing Ladder", Some(Role::Climb)),
            ("Climbing Up Wall", Some(Role::FreeClimb)),
            ("Rope Swinging", Some(Role::Swing)),
            ("ZipLine_Loop", Some(Role::Zip)),
            ("Sitting_Idle_Loop", Some(Role::Sit)),
        ],
    ];
    for pack in packs {
        let choices = cast(&pack.iter().map(|(name, _)| *name).collect::<Vec<_>>(), &[]).unwrap();
        for (index, (name, role)) in pack.iter().enumerate() {
            assert_eq!(
                choices.iter().find(|choice| choice.clip == index).map(|choice| choice.made_for),
                *role,
                "{name}"
            );
        }
    }
}

#[test]
fn a_state_with_no_clip_takes_the_nearest_unless_a_flag_says_otherwise() {
    let clips = |wishes: &[&str], roles: [Role; 3]| {
        let costume = load(&figure(), wishes).unwrap();
        roles.map(|role| costume.file.clips[costume.performance(role).choice.clip].name.clone())
    };
    assert_eq!(clips(&[], [Role::Dash, Role::Climb, Role::Swim]), ["Run", "Walk", "Idle"]);
    assert_eq!(clips(&["fall=crouch", "Run=Walk"], [Role::Fall, Role::Jump, Role::Run]), ["Crouch", "Crouch", "Walk"]);
    assert!(load(&figure(), &["run=Gallop"]).err().unwrap().contains("its clips are Idle, Walk, Run, Crouch"));
}

#[test]
fn a_file_with_no_skin_or_no_clips_is_refused_with_the_cause() {
    assert!(load(&Model::square(), &[]).err().unwrap().contains("no skin"));
    assert!(load(&Model::figure(&[]), &[]).err().unwrap().contains("no animation clips"));
    let aimless =
        Model::figure(&[("Idle", 0.0, 0.9)]).with("/animations/0/channels/0/target", json!({ "path": "pointer" }));
    assert_eq!(load(&aimless, &[]).unwrap().file.warnings.len(), 1);
}

#[test]
fn a_planted_foot_keeps_still_on_the_ground_at_any_speed() {
    let costume = Rc::new(load(&figure(), &[]).unwrap());
    for (state, speed, role) in [
        (WalkerState::Walking, 0.4, Role::Walk),
        (WalkerState::Walking, 2.8, Role::Run),
        (WalkerState::Running, 5.0, Role::Run),
    ] {
        let mut puppet = Puppet::new(costume.clone());
        let frames = play(&mut puppet, cue(state, speed), 35);
        assert_eq!(costume.performance(puppet.role()).choice.made_for, role);
        // The walker faces −Z, so the ground goes by along +Z.
        for pair in frames[15..].windows(2) {
            assert!(((pair[1][0] - pair[0][0]) / DT).abs_diff_eq(Vec3::Z * speed, 0.01), "{pair:?}");
        }
    }
}

#[test]
fn it_is_as_tall_as_the_walker_and_fades_between_clips() {
    let mut puppet = Puppet::new(Rc::new(load(&figure(), &[]).unwrap()));
    let mut frames = play(&mut puppet, cue(WalkerState::Idle, 0.0), 1);
    frames.extend(play(&mut puppet, Cue { is_crouching: true, ..cue(WalkerState::Idle, 0.0) }, 5));
    frames.extend(play(&mut puppet, cue(WalkerState::Idle, 0.0), 2));
    frames.extend(play(&mut puppet, Cue { is_crouching: true, ..cue(WalkerState::Idle, 0.0) }, 20));
    let tops: Vec<_> = frames.iter().map(|[_, top]| top.y).collect();
    assert!((tops[0] - HEIGHT).abs() < 1e-4 && (tops[tops.len() - 1] - 1.0).abs() < 1e-4, "{tops:?}");
    assert!(tops.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.15), "{tops:?}");
}

#[test]
fn a_clip_that_travels_is_played_in_place() {
    let mut model = Model::figure(&[("Idle", 0.0, 0.9), ("Walk", 0.0, 0.9)]);
    let path = model.add_floats(&[0.0, 1.0, 1.5, 2.0].map(|time| [0.0, 0.0, 0.6 * time]));
    let model = model
        .with("/animations/1/samplers/0/output", json!(path))
        .with("/animations/1/channels/0/target/node", json!(0));
    let mut puppet = Puppet::new(Rc::new(load(&model, &[]).unwrap()));
    assert!(play(&mut puppet, cue(WalkerState::Walking, 1.2), 200)[15..].iter().all(|[_, top]| top.z.abs() < 1e-3));
}

#[test]
fn clips_that_share_a_name_are_told_apart_and_a_guess_is_owned_up_to() {
    let model = Model::figure(&[("mixamo.com", 0.0, 0.9), ("mixamo.com", 2.0, 0.9)]);
    assert_eq!(load(&model, &["run = mixamo.com#2"]).unwrap().performance(Role::Run).choice.clip, 1);
    assert!(load(&model, &[]).unwrap().file.warnings[0].contains("--clip"));
}

#[test]
fn a_mirrored_character_is_not_inside_out() {
    for scale in [1.0, -1.0] {
        let file = load(&figure().with("/nodes/0/scale", json!([scale, 1, 1])), &[]).unwrap().file;
        let part = &file.look.parts[0];
        let positions = part.skinned(&file.bones_in(&file.skeleton.rest)).positions;
        let [a, b, c] = part.triangles[0].map(|corner| positions[corner as usize]);
        assert!((b - a).cross(c - a).z > 0.0, "at a scale of {scale}");
    }
}
