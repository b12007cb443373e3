//! A shift of the world's origin, which the game announces, and a long teleport, which must not be taken for one.

use crate::rig::*;

const START: Vector = Vector::new(2.0, 0.0, 0.0);
const SHIFT: Vector = Vector::new(1000.0, -20.0, 300.0);
const ASIDE: Vector = Vector::new(0.0, 0.0, 150.0);

/// What all the motions share, beyond being controllers.
trait Motion: Controller {
    fn status(&self) -> Status;
    fn set_paused(&mut self, is_paused: bool);
}

macro_rules! motions {
    ($($name:ident),*) => {$(
        impl Motion for $name {
            fn status(&self) -> Status {
                self.status()
            }

            fn set_paused(&mut self, is_paused: bool) {
                if is_paused { self.pause() } else { self.resume() }
            }
        }
    )*};
}

motions!(Homing, CircleMove, Orbit, PathMove, Sequence);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Flight,
    PlanarFlight,
    Chase,
    Arc,
    ArcRoundBody,
    Orbit,
    OrbitRoundBody,
    Path,
    Sequence,
}

const KINDS: [Kind; 9] = {
    use Kind::*;
    [Flight, PlanarFlight, Chase, Arc, ArcRoundBody, Orbit, OrbitRoundBody, Path, Sequence]
};

/// A body at `START` with a motion, and a post that drifts, for those that need a body to go by.
struct Stage {
    sky: Sky,
    post: RigidBodyHandle,
    motion: Box<dyn Motion>,
    /// How far the origin has been shifted.
    shifted_by: Vector,
}

impl Stage {
    fn new(rate: Real, kind: Kind) -> Self {
        let mut sky = Sky::new(rate, START);
        // It drifts along the axis that is shifted least, where rounding does not change its speed.
        let post = sky.add_mover(Vector::Z * -6.0, Vector::Y * 0.25);
        let (body, centre, ahead) = (sky.body, Target::Point(Vector::Z), Target::Point(v(3.0, 1.0, -9.0)));
        let flight = |target, config| Homing::new(body, target, config).unwrap();
        let arc = |centre| CircleMove::by(body, centre, 1.0, 1.5).unwrap();
        let orbit = |centre| Orbit::new(body, centre, OrbitConfig::default().with_period(4.0)).unwrap();
        let path = PathMove::through(body, [v(3.0, 1.0, 0.0), v(3.0, 0.0, 2.0)], 1.5).unwrap();
        let motion: Box<dyn Motion> = match kind {
            Kind::Flight => Box::new(flight(ahead, HomingConfig::default())),
            Kind::PlanarFlight => Box::new(flight(ahead, HomingConfig::default().with_planar(true))),
            Kind::Chase => Box::new(flight(Target::Body(post), HomingConfig::default())),
            Kind::Arc => Box::new(arc(centre)),
            Kind::ArcRoundBody => Box::new(arc(Target::Body(post))),
            Kind::Orbit => Box::new(orbit(centre)),
            Kind::OrbitRoundBody => Box::new(orbit(Target::Body(post))),
            Kind::Path => Box::new(path),
            Kind::Sequence => {
                let steps = [path.into(), Step::wait(0.502), arc(centre).into(), Step::orbit(orbit(centre), 0.5)];
                Box::new(Sequence::new(body, steps).unwrap().with_ping_pong(true))
            }
        };
        Self { sky, post, motion, shifted_by: Vector::ZERO }
    }

    fn shift(&mut self, offset: Vector) {
        shift_world(&mut self.sky.world, offset);
        self.motion.shift_origin(offset);
        self.shifted_by += offset;
    }

    /// Runs for `seconds`, and returns each tick's place as it would be had the origin never been shifted.
    fn run(&mut self, seconds: Real) -> Vec<Vector> {
        let mut places = Vec::new();
        self.sky.watch(&mut self.motion, seconds, |sky, _| places.push(sky.position() - self.shifted_by));
        places
    }
}

/// Checks that what `play` returns is the same whether the offset that it is given is `SHIFT` or zero.
#[track_caller]
fn assert_shift_changes_nothing(rate: Real, kind: Kind, play: impl Fn(&mut Stage, Vector) -> Vec<Vector>) {
    let [(still, status), (shifted, shifted_status)] = [Vector::ZERO, SHIFT].map(|offset| {
        let mut stage = Stage::new(rate, kind);
        (play(&mut stage, offset), stage.motion.status())
    });
    // Rounding can make a flight arrive a tick sooner or later.
    let is_flight = matches!(kind, Kind::Flight | Kind::PlanarFlight | Kind::Chase);
    let compared = if is_flight {
        still.iter().take_while(|place| place.distance(still[still.len() - 1]) > 0.3).count()
    } else {
        still.len()
    };
    still.iter().zip(&shifted).take(compared).for_each(|(still, shifted)| assert_at(*shifted, *still, 0.02));
    assert_at(shifted[shifted.len() - 1], still[still.len() - 1], 0.3);
    assert_eq!(shifted_status, status);
}

#[test]
fn a_motion_carries_on_in_place_whether_it_is_yet_to_start_under_way_or_done() {
    at_each_rate_for(pairs(&KINDS, &[0.0, 0.4, 1.5, 1.8, 3.0, 3.8, 5.0, 7.0]), |rate, (kind, shift_at)| {
        assert_shift_changes_nothing(rate, kind, |stage, offset| {
            stage.run(shift_at);
            stage.shift(offset);
            stage.run(8.5 - shift_at)
        });
    });
}

#[test]
fn a_sequence_carries_on_in_place_when_every_body_is_shifted() {
    at_each_rate_for([0.25, 0.8, 1.45, 1.5, 1.55, 1.8], |rate, shift_at| {
        let shift = v(1000.0, -20.0, 0.0);
        let [still, shifted] = [Vector::ZERO, shift].map(|shift| {
            let mut sky = Sky::new(rate, Vector::X * 2.0);
            let post = sky.add_mover(Vector::ZERO, Vector::ZERO);
            let steps = [
                PathMove::line(sky.body, Vector::X * 3.0, 0.5).unwrap().into(),
                Step::wait(1.002),
                CircleMove::by(sky.body, Target::Body(post), 1.0, 0.5).unwrap().into(),
                CircleMove::by(sky.body, Target::Point(Vector::Z), 1.0, 0.5).unwrap().into(),
                PathMove::line(sky.body, Vector::Y, 0.5).unwrap().into(),
            ];
            let mut sequence = Sequence::new(sky.body, steps).unwrap().with_ping_pong(true);
            sky.run(&mut sequence, shift_at);
            shift_world(&mut sky.world, shift);
            sequence.shift_origin(shift);
            let mut places = Vec::new();
            sky.watch(&mut sequence, 6.0, |sky, _| places.push(sky.position() - shift));
            places
        });
        still.into_iter().zip(shifted).for_each(|(still, shifted)| assert_at(shifted, still, 0.005));
    });
}

#[test]
fn a_paused_motion_is_shifted_too() {
    at_each_rate_for(KINDS, |rate, kind| {
        assert_shift_changes_nothing(rate, kind, |stage, offset| {
            stage.run(0.4);
            stage.motion.set_paused(true);
            stage.run(0.1);
            stage.shift(offset);
            stage.run(0.1);
            stage.motion.set_paused(false);
            stage.run(8.0)
        });
    });
}

#[test]
fn the_last_known_place_of_a_lost_target_is_shifted_too() {
    at_each_rate_for([Kind::Chase, Kind::ArcRoundBody, Kind::OrbitRoundBody], |rate, kind| {
        assert_shift_changes_nothing(rate, kind, |stage, offset| {
            stage.run(0.2);
            stage.sky.world.remove_body(stage.post);
            stage.run(0.1);
            stage.shift(offset);
            stage.run(2.0)
        });
    });
}

#[test]
fn an_offset_that_is_not_finite_is_ignored() {
    at_each_rate_for(pairs(&KINDS, &[Vector::NAN, Vector::INFINITY, Vector::MAX]), |rate, (kind, offset)| {
        let [mut plain, mut told] = [(); 2].map(|()| Stage::new(rate, kind));
        assert_eq!(plain.run(0.4), told.run(0.4));
        told.motion.shift_origin(offset);
        assert_eq!(plain.run(2.0), told.run(2.0));
    });
}

#[test]
fn a_move_that_is_done_can_be_reversed_before_or_after_a_shift() {
    at_each_rate_for([false, true], |rate, shifts_first| {
        let mut sky = Sky::new(rate, START);
        let mut path = PathMove::line(sky.body, v(4.0, 1.0, 0.0), 0.5).unwrap();
        let mut arc = CircleMove::by(sky.body, Target::Point(Vector::Z), 1.0, 0.5).unwrap();
        sky.run(&mut path, 0.7);
        sky.run(&mut arc, 0.7);
        if !shifts_first {
            (path, arc) = (path.reversed().unwrap(), arc.reversed().unwrap());
        }
        shift_world(&mut sky.world, SHIFT);
        path.shift_origin(SHIFT);
        arc.shift_origin(SHIFT);
        if shifts_first {
            (path, arc) = (path.reversed().unwrap(), arc.reversed().unwrap());
        }
        sky.run(&mut arc, 0.7);
        assert_at(sky.position(), v(4.0, 1.0, 0.0) + SHIFT, 0.005);
        sky.run(&mut path, 0.7);
        assert_at(sky.position(), START + SHIFT, 0.005);
    });
}

#[test]
fn a_flight_in_a_sequence_returns_to_its_shifted_start() {
    at_each_rate_for([0.5, 2.0], |rate, shift_at| {
        let mut sky = Sky::new(rate, START);
        let flight = Homing::new(sky.body, Target::Point(Vector::Z * -9.0), HomingConfig::default()).unwrap();
        let mut sortie = Sequence::new(sky.body, [flight.into()]).unwrap().with_ping_pong(true);
        sky.run(&mut sortie, shift_at);
        shift_world(&mut sky.world, SHIFT);
        sortie.shift_origin(SHIFT);
        sky.until(&mut sortie, 5.0, |_, sortie| sortie.status() == Status::Done);
        assert_at(sky.position(), START + SHIFT, 0.15);
    });
}

#[test]
fn a_path_from_far_out_is_smooth_once_the_origin_is_brought_to_it() {
    at_each_rate(|rate| {
        let far = Vector::X * 65_536.0;
        let mut sky = Sky::new(rate, far);
        let mut path = PathMove::line(sky.body, far + Vector::X * 2.0, 2.0).unwrap();
        shift_world(&mut sky.world, -far);
        path.shift_origin(-far);
        sky.watch(&mut path, 1.9, |sky, _| assert_at(sky.velocity, Vector::X, 0.01));
    });
}

fn teleport(sky: &mut Sky, by: Vector) {
    let place = sky.position() + by;
    sky.world.bodies[sky.body].set_translation(place, true);
}

/// Runs until the motion is done, and returns where.
fn finish(sky: &mut Sky, mut motion: &mut dyn Motion) -> Vector {
    sky.until(&mut motion, 40.0, |_, motion| motion.status() == Status::Done);
    sky.position()
}

#[test]
fn a_body_that_is_teleported_far_aside_is_done_only_at_its_goal() {
    let kinds = [Kind::Path, Kind::Arc, Kind::Flight, Kind::Sequence];
    at_each_rate_for(pairs(&kinds, &[0.4, 1.2]), |rate, (kind, teleport_at)| {
        let [undisturbed, teleported] = [Vector::ZERO, ASIDE].map(|by| {
            let mut stage = Stage::new(rate, kind);
            stage.run(teleport_at);
            teleport(&mut stage.sky, by);
            finish(&mut stage.sky, &mut *stage.motion)
        });
        assert_at(teleported, undisturbed, if matches!(kind, Kind::Flight) { 0.3 } else { 0.02 });
    });
}

#[test]
fn a_body_that_is_teleported_just_as_its_path_ends_goes_back_to_the_end() {
    at_each_rate_for(pairs(&[false, true], &[false, true]), |rate, (follows_a_wait, is_paused)| {
        let (mut sky, end) = (Sky::new(rate, START), v(4.0, 1.0, 0.0));
        let path = PathMove::line(sky.body, end, 0.5).unwrap();
        let mut motion: Box<dyn Motion> = match follows_a_wait {
            true => Box::new(Sequence::new(sky.body, [Step::wait(0.1), path.into()]).unwrap()),
            false => Box::new(path),
        };
        sky.until(&mut motion, 1.0, |sky, _| sky.position().distance(end) < 1.0e-3);
        motion.set_paused(is_paused);
        teleport(&mut sky, ASIDE);
        sky.run(&mut motion, 0.1);
        motion.set_paused(false);
        assert_at(finish(&mut sky, &mut *motion), end, 0.02);
    });
}

#[test]
fn a_plane_that_is_teleported_past_its_target_has_not_arrived() {
    at_each_rate(|rate| {
        let (mut sky, goal) = (Sky::new(rate, Vector::ZERO), Vector::Z * -20.0);
        let mut flight = Homing::new(sky.body, Target::Point(goal), HomingConfig::default()).unwrap();
        sky.run(&mut flight, 0.5);
        teleport(&mut sky, -ASIDE);
        assert_at(finish(&mut sky, &mut flight), goal, 0.15);
    });
}

#[test]
fn an_orbiter_that_is_teleported_far_aside_comes_back_to_its_circle() {
    at_each_rate(|rate| {
        let mut stage = Stage::new(rate, Kind::Orbit);
        stage.run(0.4);
        teleport(&mut stage.sky, ASIDE);
        stage.run(18.0);
        assert_near(stage.sky.position().distance(Vector::Z), START.distance(Vector::Z), 0.005);
    });
}

#[test]
fn a_wait_goes_on_where_the_body_is_put_and_the_next_path_still_ends_at_its_own_point() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, START);
        let path = PathMove::line(sky.body, Vector::Y, 5.0).unwrap();
        let mut sequence = Sequence::new(sky.body, [Step::wait(1.0), path.into()]).unwrap();
        sky.run(&mut sequence, 0.3);
        teleport(&mut sky, ASIDE);
        sky.watch(&mut sequence, 0.5, |sky, _| assert_at(sky.position(), START + ASIDE, 0.005));
        assert_at(finish(&mut sky, &mut sequence), Vector::Y, 0.005);
    });
}
