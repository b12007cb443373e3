//! TOML, RON and JSON. They have no null, no `u64` or no exact `f64` between them, and must still keep every bit.

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::respell_as_format_1;
use crate::rig::*;

#[derive(Clone, Copy, Debug)]
enum Text {
    Toml,
    Ron,
    /// With the names of structs, and with `Some` left out.
    NamedRon,
    Json,
}

const TEXTS: [Text; 4] = [Text::Toml, Text::Ron, Text::NamedRon, Text::Json];

/// A TOML file must be a table.
#[derive(Serialize, Deserialize)]
struct Save<T> {
    value: T,
}

impl Text {
    fn write(self, value: &impl Serialize) -> String {
        let named = PrettyConfig::new().struct_names(true).depth_limit(0).extensions(Extensions::IMPLICIT_SOME);
        match self {
            Self::Toml => toml::to_string(value).unwrap(),
            Self::Ron => ron::to_string(value).unwrap(),
            Self::NamedRon => ron::ser::to_string_pretty(value, named).unwrap(),
            Self::Json => serde_json::to_string(value).unwrap(),
        }
    }

    fn read<T: DeserializeOwned>(self, text: &str) -> Result<T, String> {
        match self {
            Self::Toml => toml::from_str(text).map_err(|error| error.to_string()),
            Self::Ron | Self::NamedRon => ron::from_str(text).map_err(|error| error.to_string()),
            Self::Json => serde_json::from_str(text).map_err(|error| error.to_string()),
        }
    }
}

fn bits(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

#[track_caller]
fn assert_keeps_its_bits<T: Serialize + DeserializeOwned>(value: &T) {
    for format in TEXTS {
        let text = format.write(&Save { value });
        let Save::<T> { value: loaded } = format.read(&text).unwrap_or_else(|error| panic!("{format:?}: {error}"));
        assert!(bits(&loaded) == bits(value), "{format:?} has changed {text:.2000}");
    }
}

/// Calls `check` with each type of settings that has an optional one, and the path to that.
macro_rules! each_optional_setting {
    ($check:ident) => {
        $check::<WalkerConfig>("stride.acceleration", json!(12.5));
        $check::<WalkerConfig>("stride.braking", json!(12.5));
        $check::<WalkerConfig>("stride.air_acceleration", json!(12.5));
        $check::<WalkerConfig>("turn.max_rate", json!(12.5));
        $check::<WalkerConfig>("ground.snap_distance", json!(0.25));
        $check::<WallConfig>("jump_off_speed", json!(12.5));
        $check::<NavigatorConfig>("max_drop", json!(12.5));
        $check::<NavigatorConfig>("clearance", json!(0.25));
        $check::<HomingConfig>("acceleration", json!(12.5));
        $check::<HomingConfig>("flourish.angle", json!(12.5));
        $check::<OrbitConfig>("radius", json!(12.5));
        $check::<OrbitConfig>("facing", json!([1.0, 0.0, 0.5]));
        $check::<CircleMoveConfig>("bearing_zero", json!([1.0, 0.0, 0.5]));
        $check::<PathMoveConfig>("facing", json!([1.0, 0.0, 0.5]));
    };
}

/// The settings from a JSON file that gives only `value`, at a dotted `path`.
fn from_json<T: DeserializeOwned>(path: &str, value: Value) -> T {
    serde_json::from_value(path.rsplit('.').fold(value, |inner, name| json!({ name: inner }))).unwrap()
}

#[test]
fn an_optional_setting_keeps_its_bits_whether_it_is_set_or_not() {
    fn check<T: Serialize + DeserializeOwned>(path: &str, value: Value) {
        println!("{path}");
        assert_keeps_its_bits(&from_json::<T>(path, value));
        assert_keeps_its_bits(&from_json::<T>(path, Value::Null));
    }
    each_optional_setting!(check);
}

#[test]
fn a_file_can_turn_any_optional_setting_off() {
    fn check<T: DeserializeOwned + PartialEq + std::fmt::Debug>(path: &str, value: Value) {
        let off: T = from_json(path, Value::Null);
        assert_ne!(from_json::<T>(path, value), off);
        assert_eq!(from_json::<T>(path, json!("off")), off);
        assert_eq!(Text::Toml.read::<T>(&format!("{path} = \"off\"")).unwrap(), off);
        for word in ["\"off\"", "None"] {
            let text = path.rsplit('.').fold(word.to_owned(), |inner, name| format!("({name}: {inner})"));
            assert_eq!(Text::Ron.read::<T>(&text).unwrap(), off);
        }
    }
    each_optional_setting!(check);
}

#[test]
fn a_setting_that_is_left_out_keeps_its_default_and_any_other_word_is_refused() {
    let load = |text| Text::Toml.read::<WalkerConfig>(text);
    assert_eq!(load("[stride]\nacceleration = 7\nbraking = 7.0"), Ok(WalkerConfig::default().with_acceleration(7.0)));
    for text in ["stride.braking = \"of\"", "stride.braking = false"] {
        assert!(load(text).unwrap_err().contains("\"off\""), "{text}");
    }
    assert!(load("stride.braking = -1").unwrap_err().contains("`stride.braking`"));
    assert!(load("stride.speed = \"off\"").is_err());
}

#[test]
fn settings_keep_their_bits_whatever_their_digits() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..20 {
        let (factor, axis) = (between(&mut rng, 0.1, 10.0), any_direction(&mut rng));
        assert_keeps_its_bits(&WalkerConfig::default().scaled(factor).with_up(axis));
        assert_keeps_its_bits(&Parkour::default().scaled(factor).unwrap());
        assert_keeps_its_bits(&FlyConfig::default().scaled(factor));
        assert_keeps_its_bits(&NavigatorConfig::default().scaled(factor));
        assert_keeps_its_bits(&HomingConfig::default().with_speed(factor).with_flourish(factor));
        assert_keeps_its_bits(&OrbitConfig::default().with_radius(factor).with_facing(axis));
        assert_keeps_its_bits(&CircleMoveConfig::default().with_axis(axis).with_easing(Easing::In(Curve::Back)));
        assert_keeps_its_bits(&PathMoveConfig::default().with_facing(axis));
        assert_keeps_its_bits(&Stick::new(axis.x, axis.y));
    }
}

type Motions = (Homing, Orbit, CircleMove, PathMove, Sequence);

/// One motion of each kind, and a sequence of them all, whose times have many digits.
fn motions(body: RigidBodyHandle, post: RigidBodyHandle, seconds: Real) -> Motions {
    let flight =
        Homing::new(body, Target::OnBody(post, Vector::Y), HomingConfig::default().with_flourish(1.0)).unwrap();
    let orbit = Orbit::new(body, Target::Body(post), OrbitConfig::default().with_period(seconds)).unwrap();
    let arc = CircleMove::to(body, Target::Point(Vector::Z), 1.0, seconds).unwrap();
    let path = PathMove::through(body, [v(3.0, 1.0, 0.0), v(3.0, 0.0, 2.0)], seconds).unwrap();
    let steps = [
        path.clone().into(),
        Step::wait(0.13),
        arc.clone().into(),
        Step::orbit(orbit.clone(), 0.21),
        flight.clone().into(),
    ];
    (flight, orbit, arc, path, Sequence::new(body, steps).unwrap().with_ping_pong(true))
}

#[test]
fn a_motion_keeps_its_bits_from_start_to_end() {
    fn check<C: Controller + Serialize + DeserializeOwned>(rate: Real, seconds: usize, pick: fn(Motions) -> C) {
        let mut sky = Sky::new(rate, Vector::X * 2.0);
        let post = sky.add_mover(Vector::ZERO, Vector::Z * 0.1);
        let mut motion = pick(motions(sky.body, post, 0.737));
        for _ in 0..10 * seconds {
            assert_keeps_its_bits(&motion);
            sky.run(&mut motion, 0.1);
        }
    }
    at_each_rate(|rate| {
        check(rate, 2, |motions| motions.0);
        check(rate, 2, |motions| motions.1);
        check(rate, 1, |motions| motions.2);
        check(rate, 1, |motions| motions.3);
        check(rate, 6, |motions| motions.4);
    });
}

#[test]
fn walkers_characters_and_snapshots_keep_their_bits_in_every_mode() {
    let (mut expedition, mut fair) = (Expedition::new(), Fair::new(60.0, 1));
    for _ in 0..30 {
        for climber in &expedition.crew.climbers {
            assert_keeps_its_bits(&climber.abilities);
            assert_keeps_its_bits(&climber.walker.snapshot(&View::from(&expedition.world)).unwrap());
            assert_keeps_its_bits(climber);
        }
        assert_keeps_its_bits(&expedition.crew.navigators);
        assert_keeps_its_bits(&fair.agents);
        expedition.run(7);
        fair.run(7);
    }
}

#[test]
fn a_mesh_and_a_navigator_on_it_keep_their_bits() {
    let mut world = world_at(60.0);
    for block in [block([-4.0, -1.0, 0.0], [4.0, 0.0, 6.0]), block([-4.0, -1.0, -24.0], [4.0, 0.0, -2.0])] {
        world.insert_collider(cuboid_of(block), None);
    }
    let mut mesh = NavMesh::bake(&View::from(&world), &WalkerConfig::default()).unwrap();
    mesh.set_cost(&View::from(&world), Aabb::new(v(-1.0, -1.0, -9.0), v(1.0, 1.0, -7.0)), 3.3).unwrap();
    mesh.add_link(v(3.0, 0.0, -20.0), v(3.0, 0.0, 5.0), LinkKind::Walk).unwrap();
    assert_keeps_its_bits(&mesh);

    let mut config = NavigatorConfig::default();
    config.search_steps = 1;
    let walker = Walker::spawn(&mut world, Vector::Z * 3.0, WalkerConfig::default()).unwrap();
    let mut npc = Character::new(walker, Navigator::new(config).unwrap());
    npc.abilities.go_to(Vector::Z * -20.0);
    for _ in 0..400 {
        assert_keeps_its_bits(&npc.abilities);
        npc.update(&mut Physics::from(&mut world).with_nav_mesh(&mesh)).unwrap();
        world.step();
    }
    assert_at(world.bodies[npc.body()].translation(), Vector::Z * -20.0, 0.1);

    // TOML promises integers only up to `i64`, and readers of JSON often keep fewer digits still.
    fn fits_a_double(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().all(fits_a_double),
            Value::Object(fields) => fields.values().all(fits_a_double),
            _ => value.as_u64().is_none_or(|number| number < 1 << 53),
        }
    }
    assert!(fits_a_double(&json!([mesh, npc.abilities])));
}

#[test]
fn a_move_in_format_1_loads_though_json_misreads_the_last_digit_of_its_time() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let (mut sky, seconds) = (Sky::new(30.0, Vector::X * 2.0), between(&mut rng, 0.2, 2.0));
        let post = sky.add_mover(Vector::ZERO, Vector::ZERO);
        let (_, _, arc, mut path, _) = motions(sky.body, post, seconds);
        sky.run(&mut path, 0.1);
        let mut stored = json!([arc, path]);
        respell_as_format_1(&mut stored);
        let (_, mut path): (CircleMove, PathMove) = Text::Json.read(&stored.to_string()).unwrap();
        sky.until(&mut path, 2.1, |_, path| path.status() == Status::Done);
        assert_at(sky.position(), v(3.0, 0.0, 2.0), 0.005);
        assert_keeps_its_bits(&path.reversed().unwrap());
    }
}
