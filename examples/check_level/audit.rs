//! Drives walkers about a world at random, and reports what should never happen to them.

use footwork::{Controller, Walker, WalkerConfig, WalkerState, update_all};
use rapier3d::prelude::*;

/// Moving this much faster than its settings, its ground and gravity explain is being flung, in m/s.
const FLUNG: Real = 3.0;

#[derive(Debug, Default)]
pub struct Report {
    pub faults: Vec<String>,
    /// How far the walkers went on average, in metres.
    pub mean_distance: Real,
}

struct Subject {
    walker: Walker,
    start: Vector,
    /// Until the next change of input.
    time_left: Real,
    /// The highest that it has been, or that a jump could take it, since it last stood.
    summit: Real,
    /// The fastest that it has been asked to go since then.
    top_speed: Real,
    /// Where it last was, a metre from the time before, and how long ago.
    anchor: (Vector, Real),
}

/// Runs one walker from each of `starts` for `seconds`. Those that fall below `bottom` are put back.
pub fn audit(
    world: &mut PhysicsWorld,
    starts: &[Vector],
    bottom: Real,
    seconds: Real,
    rng: &mut fastrand::Rng,
) -> Report {
    let (dt, scenery) = (world.integration_parameters.dt, scenery_of(world));
    let mut subjects: Vec<_> = starts.iter().map(|start| Subject::new(world, *start)).collect();
    let mut report = Report::default();
    for tick in 0..(seconds / dt) as usize {
        let before: Vec<_> = subjects.iter().map(|subject| subject.feet(world)).collect();
        subjects.iter_mut().for_each(|subject| subject.fidget(dt, rng));
        let errors = update_all(world, subjects.iter_mut().map(|subject| &mut subject.walker));
        report.faults.extend(errors.into_iter().map(|(index, error)| format!("walker {index}: {error}")));
        world.step();
        for (index, (subject, from)) in subjects.iter_mut().zip(before).enumerate() {
            let feet = subject.feet(world);
            report.mean_distance += (feet - from).with_y(0.0).length() / starts.len() as Real;
            let fault = subject.check_move(world, from).or_else(|| subject.check_freedom(world, &scenery));
            if let Some(fault) = &fault {
                let state = subject.walker.state();
                report
                    .faults
                    .push(format!("walker {index} {fault} at tick {tick}, {state:?} from {from:.3} to {feet:.3}"));
            }
            if fault.is_some() || feet.y < bottom {
                subject.put_back(world);
            }
        }
    }
    report
}

impl Subject {
    fn new(world: &mut PhysicsWorld, start: Vector) -> Self {
        let walker = Walker::spawn(world, start, WalkerConfig::default()).expect("the start is finite");
        Self { walker, start, time_left: 0.0, summit: start.y, top_speed: 0.0, anchor: (start, 0.0) }
    }

    fn feet(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.walker.body()].translation()
    }

    fn put_back(&mut self, world: &mut PhysicsWorld) {
        self.walker.teleport(world, self.start).expect("the walker's body is still there");
        (self.summit, self.anchor) = (self.start.y, (self.start, 0.0));
    }

    fn fidget(&mut self, dt: Real, rng: &mut fastrand::Rng) {
        self.time_left -= dt;
        if self.time_left <= 0.0 {
            self.time_left = 0.2 + 1.5 * rng.f32();
            self.walker.walk(heading(rng.f32()) * [1.0, 1.0, 1.0, 1.0, 0.3, 0.0][rng.usize(..6)]);
            self.walker.set_jump(false);
            self.walker.set_jump(rng.u8(..3) == 0);
            self.walker.set_crouch(rng.u8(..12) == 0);
            if rng.u8(..12) == 0 {
                self.walker.dash();
            }
        }
    }

    fn check_move(&mut self, world: &PhysicsWorld, from: Vector) -> Option<String> {
        let (feet, dt, config) = (self.feet(world), world.integration_parameters.dt, self.walker.config());
        if !(feet.is_finite() && world.bodies[self.walker.body()].is_enabled()) {
            return Some("went non-finite".into());
        }
        let dashing = self.walker.state() == WalkerState::Dashing;
        self.top_speed =
            self.top_speed.max(if dashing { config.dash.distance / config.dash.duration } else { config.stride.speed });
        let jumped = self.walker.events().contains(&footwork::WalkerEvent::Jumped);
        self.summit = self.summit.max(from.y + if jumped { config.jump.height } else { 0.0 });
        let (speed, fall) = (feet.distance(from) / dt, self.summit - feet.y.min(from.y));
        let explained = (self.top_speed.powi(2) + 2.0 * world.gravity.length() * fall).sqrt();
        // Two walkers that meet may trade speeds.
        let bumped = world.narrow_phase.contact_pairs_with(self.walker.collider()).any(|pair| {
            let is_walker = |collider: ColliderHandle| {
                world.colliders[collider].parent().is_some_and(|body| world.bodies[body].is_dynamic())
            };
            is_walker(pair.collider1) && is_walker(pair.collider2)
        });
        self.top_speed =
            self.top_speed.max(if bumped { speed.min(config.dash.distance / config.dash.duration) } else { 0.0 });
        if speed > explained + FLUNG && !bumped {
            return Some(format!("was flung at {speed:.1} m/s"));
        }
        if self.walker.is_grounded() {
            if feet.y > self.summit + config.ground.step_height + (self.top_speed + FLUNG) * dt {
                return Some("gained height off the ground".into());
            }
            if speed <= config.stride.speed * 1.01 && !dashing {
                (self.summit, self.top_speed) = (feet.y, config.stride.speed);
            }
        } else if feet.y > self.summit + 0.5 && !bumped {
            return Some("gained height off the ground".into());
        }
        self.summit = self.summit.max(if self.walker.is_grounded() || bumped { feet.y } else { Real::MIN });

        let queries = world.query_pipeline_with_filter(QueryFilter::only_fixed());
        let crosses =
            |height: Real| queries.cast_ray(&Ray::new(from + Vector::Y * height, feet - from), 1.0, true).is_some();
        let knee = config.ground.step_height + config.body.radius;
        (feet != from && (crosses(knee) || crosses(self.walker.height() - config.body.radius)))
            .then(|| "passed through".into())
    }

    /// Tries to free a walker that has not got anywhere lately, in a copy of the level.
    fn check_freedom(&mut self, world: &PhysicsWorld, scenery: &[Collider]) -> Option<String> {
        let (feet, (anchor, waited)) = (self.feet(world), &mut self.anchor);
        *waited += world.integration_parameters.dt;
        let moved = feet.distance(*anchor) > 1.0;
        if !moved && (*waited < 3.0 || !self.walker.is_grounded() && *waited < 6.0) {
            return None;
        }
        self.anchor = (feet, 0.0);
        let styles = [(false, false), (true, false), (false, true), (true, true)].into_iter();
        let attempts = styles.flat_map(|style| (0..16).map(move |turn| (style, heading(turn as Real / 16.0))));
        let mut escapes =
            attempts.map(|((jump, crouch), direction)| escapes(world, scenery, feet, direction, jump, crouch));
        (!moved && !escapes.any(|escaped| escaped)).then(|| "is trapped".into())
    }
}

fn heading(turns: Real) -> Vector {
    Rotation::from_rotation_y(turns * std::f32::consts::TAU) * Vector::X
}

fn scenery_of(world: &PhysicsWorld) -> Vec<Collider> {
    let copy = |collider: &Collider| {
        ColliderBuilder::new(collider.shared_shape().clone()).position(*collider.position()).build()
    };
    world.colliders.iter().map(|(_, collider)| copy(collider)).collect()
}

fn escapes(
    original: &PhysicsWorld,
    scenery: &[Collider],
    feet: Vector,
    direction: Vector,
    jump: bool,
    crouch: bool,
) -> bool {
    let mut world = PhysicsWorld { integration_parameters: original.integration_parameters, ..PhysicsWorld::default() };
    for collider in scenery {
        world.insert_collider(collider.clone(), None);
    }
    let mut subject = Subject::new(&mut world, feet);
    subject.walker.walk(direction);
    subject.walker.set_crouch(crouch);
    (0..(3.0 / world.integration_parameters.dt) as usize).any(|_| {
        subject.walker.set_jump(jump && !subject.walker.is_grounded());
        subject.walker.set_jump(jump);
        let updated = subject.walker.update(&mut world).is_ok();
        world.step();
        updated && subject.feet(&world).distance(feet) > 1.0
    })
}

/// Up to `count` places, a metre apart, where a walker has level ground and room to stand.
pub fn standing_places(world: &mut PhysicsWorld, bounds: Aabb, count: usize, rng: &mut fastrand::Rng) -> Vec<Vector> {
    world.step();
    let queries = world.query_pipeline();
    let mut places: Vec<Vector> = Vec::new();
    for _ in 0..1000 * count {
        let origin = bounds.mins + (bounds.extents() + Vector::Y) * Vector::new(rng.f32(), rng.f32(), rng.f32());
        let ray = Ray::new(origin, -Vector::Y);
        let Some((_, hit)) = queries.cast_ray_and_get_normal(&ray, 2.0, true) else { continue };
        let feet = ray.point_at(hit.time_of_impact);
        let is_clear = |height: Real| {
            let centre = feet + Vector::Y * height;
            queries.project_point(centre, 0.4, true).is_none_or(|(_, nearest)| nearest.point.distance(centre) >= 0.4)
        };
        let has_room = || [0.5, 0.85, 1.2, 1.5].into_iter().all(is_clear);
        if places.len() < count
            && hit.normal.y > 0.9
            && places.iter().all(|other| other.distance(feet) > 1.0)
            && has_room()
        {
            places.push(feet);
        }
    }
    places
}
