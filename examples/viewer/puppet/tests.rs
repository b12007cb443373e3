use super::casting::{Wish, cast};
use super::measure::Facing;
use super::*;
use crate::read::Source;
use crate::read::tests::Scratch;
use crate::read::tests::model::Model;
use serde_json::json;

const DT: f32 = 1.0 / 60.0;
/// The test figure is half of this, so its speeds and heights are doubled.
const HEIGHT: f32 = 1.8;

fn load(model: &Model, wishes: &[&str]) -> Result<Costume, String> {
    load_with(
        model,
        &Wishes { clip: wishes.iter().map(|wish| Wish::parse(wish).unwrap()).collect(), ..Wishes::default() },
    )
}

fn load_with(model: &Model, wishes: &Wishes) -> Result<Costume, String> {
    let folder = Scratch::new();
    Costume::load(Source::on_disk(&folder.write("a.glb", model.glb())), wishes, HEIGHT)
        .map_err(|error| error.to_string())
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
fn a_file_with_no_clips_is_refused_with_the_cause() {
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

/// The velocity of a corner of its sole while that is planted, at a walk of 1 m/s.
fn planted_velocity(costume: Costume) -> Vec3 {
    let frames = play(&mut Puppet::new(Rc::new(costume)), cue(WalkerState::Walking, 1.0), 20);
    (frames[19][0] - frames[18][0]) / DT
}

#[test]
fn it_walks_forwards_whichever_way_its_file_faces_unless_a_flag_says_otherwise() {
    for quarters in 0..4 {
        let turn = rapier3d::glamx::Quat::from_rotation_y(std::f32::consts::FRAC_PI_2 * quarters as f32);
        let model = figure().with("/nodes/0/rotation", json!(turn.to_array()));
        assert!(planted_velocity(load(&model, &[]).unwrap()).abs_diff_eq(Vec3::Z, 0.01), "{quarters}");
    }
    let wishes = Wishes { facing: Some(Facing::MinusZ), ..Wishes::default() };
    assert!(planted_velocity(load_with(&figure(), &wishes).unwrap()).z < 0.0);
}

#[test]
fn a_tail_that_drags_below_the_feet_does_not_set_the_pace() {
    let mut model = figure();
    let positions = model.add_floats(&[[0.0, -0.02, -0.4], [0.1, -0.02, -0.4], [0.0, 0.4, 0.0]]);
    let primitives = json!([model.json["meshes"][0], { "primitives": [{ "attributes": { "POSITION": positions } }] }]);
    let model = model.with("/meshes", primitives).with("/nodes/1", json!({ "mesh": 1 }));
    let speed = load(&model, &[]).unwrap().performance(Role::Run).speed.unwrap();
    assert!((speed - 2.0 * HEIGHT / 0.92).abs() < 0.02, "{speed}");
}

#[test]
fn a_foot_that_swings_like_a_pendulum_goes_at_the_pace_of_its_stride() {
    let mut model = Model::figure(&[("Run", 1.0, 0.9)]);
    // It sweeps a metre each way in two seconds, and is quickest where it is lowest.
    let times = model.add_floats(&[0.0, 0.45, 0.55, 1.0, 1.45, 1.55, 2.0].map(|time| [time]));
    let sole = [(0.3, 0.5), (0.0, 0.2), (0.0, -0.2), (0.3, -0.5), (0.0, -0.2), (0.0, 0.2), (0.3, 0.5)];
    let sole = model.add_floats(&sole.map(|(y, z)| [0.0, y, z]));
    let model = model.with("/animations/0/samplers/1", json!({ "input": times, "output": sole }));
    let speed = load(&model, &[]).unwrap().performance(Role::Run).speed.unwrap();
    assert!((speed - HEIGHT / 0.9).abs() < 0.02, "{speed}");
}

/// A trunk and a foot that are meshes of their own, with no skin, and a hat.
fn rigid_figure() -> Model {
    let mut model = figure();
    let foot = model.add_floats(&[[-0.1, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]]);
    let trunk = model.add_floats(&[[-0.1, 0.5, 0.0], [0.1, 0.5, 0.0], [0.0, 0.9, 0.0]]);
    let meshes = [foot, trunk].map(|positions| json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    let nodes = json!([
        { "children": [2, 1] },
        { "name": "Trunk", "mesh": 1, "children": [3] },
        { "name": "Foot", "mesh": 0 },
        { "name": "Hat", "mesh": 0, "translation": [0, 0.8, 0] },
    ]);
    model.with("/meshes", json!(meshes)).with("/nodes", nodes).with("/skins", json!([]))
}

#[test]
fn a_character_of_rigid_parts_plays_and_can_hide_some() {
    let hiding = |name: &str| load_with(&rigid_figure(), &Wishes { hide: vec![name.to_owned()], ..Wishes::default() });
    let costume = hiding("hat").unwrap();
    assert_eq!(costume.file.look.parts.len(), 2);
    assert!((costume.performance(Role::Run).speed.unwrap() - 4.0).abs() < 0.02);
    assert!(hiding("Sword").err().unwrap().contains("its parts are Trunk, Foot, Hat"));
}

#[test]
fn clips_from_another_file_move_the_joints_of_the_same_names() {
    let folder = Scratch::new();
    let other = Model::figure(&[("mixamo.com", 3.0, 0.9)]);
    let with_clips_of = |model: Model| {
        let wishes = Wishes { clips: vec![folder.write("Sprinting.glb", model.glb())], ..Wishes::default() };
        load_with(&rigid_figure(), &wishes)
    };
    let costume = with_clips_of(other.clone().with("/nodes/2/name", json!("mixamorig1:Foot"))).unwrap();
    assert!((costume.performance(Role::Sprint).speed.unwrap() - 6.0).abs() < 0.02);
    assert!(with_clips_of(other).err().unwrap().contains("Sprinting.glb: its clips are for another skeleton"));

    let mut stranger = Model::figure(&[("Run", 3.0, 0.9)])
        .with("/nodes", json!([{ "name": "Foot" }, { "name": "Hip" }, { "name": "Knee" }]));
    stranger.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } }));
    assert!(with_clips_of(stranger).err().unwrap().contains("has 1 of the 3 joints"));
}
