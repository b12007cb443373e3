//! What one walker's body did in one tick, and what was round it.

use footwork::{Controller, Walker};
use rapier3d::prelude::*;

use super::stepped::{SteppedWorld, is_on_taut_rope, is_walker, loads_of, overlaps};

/// Rapier reuses a contact as it was measured, so one that is nudging a walker can still show a gap this wide,
/// in metres.
pub const TOUCHING: Real = 0.005;
/// Things this near to a walker, in metres, may carry or push it.
const REACH: Real = 0.15;

/// It draws its feet up in this many seconds.
pub const TUCK_TIME: Real = 0.2;

/// What the game did to a walker in a tick, beyond pressing its buttons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Asked {
    pub is_stick_released: bool,
    /// Whether a navigator steers it, which jumps and stands as it sees fit.
    pub is_navigating: bool,
    /// The velocity of a launch, a blow or root motion.
    pub throw: Option<Vector>,
    /// The velocity that it was set down with, which it then steers relative to.
    pub carried: Vector,
    /// Root motion is covered in full, and any climb comes on top of it.
    pub is_root_motion: bool,
    /// Whether the game changed its size, or a collider beside it.
    pub is_disturbed: bool,
    /// Flight holds it up even while its state says that it is stunned.
    pub is_flying: bool,
}

/// The heights above the feet of the centres of a capsule's ends, and its radius.
#[derive(Clone, Copy)]
pub struct Figure {
    pub knee: Real,
    pub head: Real,
    pub radius: Real,
}

impl Figure {
    /// It is read from the collider, which can lag behind the settings.
    pub fn of(world: &PhysicsWorld, walker: &Walker) -> Self {
        Self::of_collider(&world.colliders[walker.collider()])
    }

    fn of_collider(collider: &Collider) -> Self {
        let capsule = collider.shape().as_capsule().expect("a walker is a capsule");
        Self { knee: capsule.segment.a.y, head: capsule.segment.b.y, radius: capsule.radius }
    }
}

/// What is within reach of a walker, other than plain, still ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nearby {
    /// The fastest that a platform, a prop, a belt, a wind or a current goes, and the fastest that one rises.
    pub speed: Real,
    pub rise: Real,
    /// Whether something other than its own ground moves.
    pub moving_obstacle: bool,
    pub prop: bool,
    /// A walker shoves one that is below its knee with an impulse, which leaves no contact.
    pub taller_walker: bool,
    pub wind: bool,
    pub water: bool,
    pub ladder: bool,
}

pub struct Observed<'a> {
    pub stepped: SteppedWorld<'a>,
    pub walker: &'a Walker,
    pub asked: Asked,
    /// Its feet before the update, and after the step.
    pub from: Vector,
    pub feet: Vector,
    pub figure: Figure,
    pub nearby: Nearby,
    /// Whether another walker, a loose thing or a rope pushed it.
    pub is_jostled: bool,
}

impl<'a> Observed<'a> {
    pub fn new(stepped: SteppedWorld<'a>, walker: &'a Walker, from: Vector, asked: Asked) -> Self {
        let feet = stepped.world.bodies[walker.body()].translation();
        let figure = Figure::of(stepped.world, walker);
        let mut observed =
            Self { stepped, walker, asked, from, feet, figure, nearby: Nearby::default(), is_jostled: false };
        observed.is_jostled = observed.touches_loose_thing(0.0) || is_on_taut_rope(stepped.world, walker);
        if !stepped.is_still_level() && feet.is_finite() {
            observed.nearby = observed.look_round();
            observed.is_jostled |= observed.nearby.taller_walker;
        }
        observed
    }

    pub fn velocity(&self) -> Vector {
        (self.feet - self.from) / self.stepped.dt()
    }

    /// Whether the solver pushed it apart from another walker or a loose thing, or has it within `gap` of one.
    pub fn touches_loose_thing(&self, gap: Real) -> bool {
        self.touched(gap).any(|other| self.stepped.is_dynamic(other))
    }

    /// The colliders that the solver pushed it or its loads apart from, or has them within `gap` of.
    pub fn touched(&self, gap: Real) -> impl Iterator<Item = ColliderHandle> {
        let overlaps =
            move |pair: &ContactPair| pair.find_deepest_contact().is_some_and(|(_, contact)| contact.dist < gap);
        loads_of(self.stepped.world, self.walker).chain([self.walker.collider()]).flat_map(move |own| {
            (self.stepped.world.narrow_phase.contact_pairs_with(own))
                .filter(move |pair| pair.total_impulse_magnitude() > 0.0 || overlaps(pair))
                .map(move |pair| if pair.collider1 == own { pair.collider2 } else { pair.collider1 })
        })
    }

    /// Whether another walker's capsule is within `gap` of its own, or of as far as its loads reach.
    #[allow(dead_code, reason = "only the whole-game audit asks")]
    pub fn is_near_walker(&self, gap: Real) -> bool {
        let Figure { knee, head, radius } = self.figure;
        let capsule =
            Capsule::new(Vector::Y * knee, Vector::Y * head, self.reach_of_loads().unwrap_or(0.0).max(radius) + gap);
        let others = QueryFilter::only_dynamic().exclude_sensors().exclude_rigid_body(self.walker.body());
        let queries = self.stepped.world.query_pipeline_with_filter(others);
        (queries.intersect_shape(Pose::from_translation(self.feet), &capsule))
            .any(|(handle, _)| self.stepped.body_of(handle).is_some_and(is_walker))
    }

    /// How fast it can draw its feet up or let them down, which is no part of its flight.
    pub fn tuck_speed(&self) -> Real {
        let config = self.walker.config();
        Real::from(config.air.tucks_feet) * config.body.height * (1.0 - config.crouch.height_factor) / TUCK_TIME
    }

    /// How far from its axis its loads reach, if it has any.
    pub fn reach_of_loads(&self) -> Option<Real> {
        let reach = |load: ColliderHandle| {
            let ball = self.stepped.world.colliders[load]
                .shape()
                .compute_bounding_sphere(self.stepped.world.colliders[load].position());
            (ball.center - self.feet).with_y(0.0).length() + ball.radius
        };
        loads_of(self.stepped.world, self.walker).map(reach).reduce(Real::max)
    }

    fn is_at_a_walkers_legs(&self) -> bool {
        let (world, own) = (self.stepped.world, self.figure);
        let lowest_top = if self.reach_of_loads().is_some() { own.knee } else { own.head };
        let mut others = world.bodies.iter().filter(|(handle, body)| is_walker(body) && *handle != self.walker.body());
        others.any(|(_, body)| {
            let (other, offset) =
                (Figure::of_collider(&world.colliders[body.colliders()[0]]), body.translation() - self.feet);
            let travel = body.linvel().length() * self.stepped.dt() + self.feet.distance(self.from);
            offset.with_y(0.0).length()
                < self.reach_of_loads().unwrap_or(0.0).max(own.radius) + other.radius + REACH + travel
                && (lowest_top - other.knee - REACH..own.head + own.radius + REACH + travel).contains(&offset.y)
        })
    }

    fn look_round(&self) -> Nearby {
        let Self { stepped, figure, .. } = self;
        let reach = self.reach_of_loads().unwrap_or(0.0).max(figure.radius) + REACH + self.feet.distance(self.from);
        let space = Capsule::new(Vector::ZERO, Vector::Y * figure.head, reach);
        let pose = Pose::from_translation(self.feet);
        let underfoot = self.walker.ground().map(|ground| ground.collider);
        let mut nearby = Nearby { taller_walker: self.is_at_a_walkers_legs(), ..Nearby::default() };
        for (handle, collider) in stepped.world.query_pipeline().intersect_aabb_conservative(space.aabb(&pose)) {
            let (surface, body) = (stepped.surface(handle), stepped.body_of(handle));
            let is_plain = body.is_none_or(RigidBody::is_fixed) && !collider.is_sensor();
            if (is_plain && surface.velocity() == Vector::ZERO)
                || body.is_some_and(is_walker)
                || loads_of(stepped.world, self.walker).any(|load| load == handle)
                || !overlaps(&pose, &space, collider.position(), collider.shape())
            {
                continue;
            }
            let own = (stepped.moved_with(handle, self.from) - self.from) / stepped.dt();
            let velocity = own + surface.velocity();
            nearby.speed = nearby.speed.max(velocity.length());
            nearby.rise = nearby.rise.max(velocity.y);
            nearby.moving_obstacle |= own != Vector::ZERO && underfoot != Some(handle) && !collider.is_sensor();
            nearby.prop |= stepped.is_dynamic(handle);
            nearby.water |= surface.is_water();
            nearby.ladder |= surface.is_ladder();
            nearby.wind |= collider.is_sensor() && !surface.is_water() && surface.velocity() != Vector::ZERO;
        }
        nearby
    }
}
