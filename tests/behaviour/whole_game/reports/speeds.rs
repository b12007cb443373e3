//! `velocity`, `ground_velocity` and `ground_speed`.

use rapier3d::parry::query::sweep_toi::{Sweep, SweepCompositeFastShape, ToiProxy, sweep_time_of_impact_composite};

use super::*;
use crate::audit::observed::{Figure, Nearby, TOUCHING};
use crate::audit::stepped::SteppedWorld;

/// Speeds may be out by this many m/s, and by this share.
const MARGIN: Real = 0.1;
const SHARE: Real = 0.03;
/// A report that is of the last step can take this many ticks to catch up with a change of ground.
const TICKS_TO_CATCH_UP: u32 = 2;

#[derive(Default)]
pub struct SpeedReportCheck {
    wrong_ground_velocity: Spell,
    wrong_ground_speed: Spell,
}

impl SpeedReportCheck {
    pub fn check(&mut self, tick: &Tick<'_>) -> Option<String> {
        let lasting = |spell: &mut Spell, fault: Option<String>| {
            let ticks = spell.count(fault.is_some());
            fault.filter(|_| ticks > TICKS_TO_CATCH_UP)
        };
        let of_ground = lasting(&mut self.wrong_ground_velocity, ground_velocity(tick));
        let over_ground = lasting(&mut self.wrong_ground_speed, ground_speed(tick));
        velocity(tick).or(of_ground).or(over_ground)
    }
}

fn margin_at(speed: Real) -> Real {
    MARGIN + SHARE * speed
}

/// With no impulse, rapier can still move a capsule out of a solid.
fn is_near_solid(seen: &Observed<'_>, reach: Real) -> bool {
    let Figure { knee, head, radius } = seen.figure;
    let capsule =
        Capsule::new(Vector::Y * knee, Vector::Y * head, seen.reach_of_loads().unwrap_or(0.0).max(radius) + reach);
    // It may have been over a one-way platform as the step began.
    let stepped = SteppedWorld { walker: None, ..seen.stepped };
    [seen.from, seen.feet].into_iter().any(|feet| stepped.touches_solid(&Pose::from_translation(feet), &capsule))
        || seen.is_near_walker(reach)
}

/// Whether rapier's sweep ended its step early, at something solid that it would only have passed.
fn is_stopped_by_sweep(seen: &Observed<'_>) -> bool {
    let (said, real) = (seen.walker.velocity(&seen.stepped.world.bodies).unwrap_or_default(), seen.velocity());
    let is_cut_short = real.length() < said.length() - MARGIN && degrees_between(real, said) < 0.5;
    // Within the bounds of a mesh or a compound, it now and then stops at a part that is well out of reach.
    let is_repeated = || (share_swept(seen, said) * said.length() - real.length()).abs() < MARGIN;
    is_cut_short && (is_near_solid(seen, 2.0 * TOUCHING + said.length() * seen.stepped.dt()) || is_repeated())
}

/// How much of the last step, at `velocity`, rapier's sweep allows among meshes and compounds.
fn share_swept(seen: &Observed<'_>, velocity: Vector) -> Real {
    let (world, own) = (seen.stepped.world, seen.walker.collider());
    let (shape, start) = (world.colliders[own].shape(), world.colliders[own].position());
    let start = start.append_translation(seen.from - seen.feet);
    let fast = SweepCompositeFastShape {
        proxy: &ToiProxy::from_shape(shape).unwrap(),
        sweep: &Sweep::from_poses(&start, &start.append_translation(velocity * seen.stepped.dt()), Vector::ZERO),
        local_centroid: shape.mass_properties(1.0).local_com,
        min_extent: shape.ccd_thickness(),
    };
    let slop = world.integration_parameters.allowed_linear_error();
    let others = world.contact_pairs_with(own).flat_map(|pair| [pair.collider1, pair.collider2]);
    (others.filter_map(|handle| world.colliders.get(handle)))
        .filter_map(|it| sweep_time_of_impact_composite(it.shape(), it.position(), fast, false, false, 1.0, slop))
        .fold(1.0, |share, hit| hit.fraction.min(share))
}

/// The solver changes a velocity part-way through a step, so only ticks without it are judged.
pub fn velocity(tick: &Tick<'_>) -> Option<String> {
    let Tick { seen, now, .. } = *tick;
    let said = seen.walker.velocity(&seen.stepped.world.bodies)?;
    // A sleeper that the step itself wakes has had no update to cancel that step's gravity.
    let unplanned = if tick.last.is_none_or(|last| last.is_asleep) { GRAVITY * seen.stepped.dt() / 2.0 } else { 0.0 };
    // A contact that ends in a step leaves no record of its last impulse.
    let may_be_touched = now.is_touched
        || tick.last.is_some_and(|last| last.is_touched)
        || seen.touched(TOUCHING).next().is_some()
        || seen.walker.hits().iter().any(|hit| seen.stepped.is_dynamic(hit.collider));
    let place = match seen.nearby {
        Nearby { taller_walker: true, .. } => " at a walker's legs",
        Nearby { prop: true, .. } => " on a prop",
        _ => "",
    };
    (said.distance(now.velocity) > margin_at(said.length()) + unplanned
        && !may_be_touched
        && !is_near_solid(seen, 2.0 * TOUCHING)
        && !is_stopped_by_sweep(seen))
    .then(|| format!("gave the wrong `velocity`{place}: {said:.2}, not {:.2}", now.velocity))
}

/// A dynamic body's coming move is the solver's to decide, so only other ground is judged.
fn ground_velocity(tick: &Tick<'_>) -> Option<String> {
    let Tick { seen, now, .. } = *tick;
    let ground = now.ground.filter(|ground| ground.walkable && !seen.stepped.is_dynamic(ground.collider))?;
    // In the tick that it steps onto new ground, the old ground has carried it.
    let ground = Some(ground)
        .filter(|ground| tick.last.and_then(|last| last.ground).is_some_and(|last| last.collider == ground.collider))?;
    let real = seen.stepped.carrying_velocity(ground.collider, seen.from);
    (now.ground_velocity.distance(real) > margin_at(real.length()))
        .then(|| format!("gave the wrong `ground_velocity`: {:.2}, not {real:.2}", now.ground_velocity))
}

/// An update knows only the step before it, but may report the one that it plans.
fn ground_speed(tick: &Tick<'_>) -> Option<String> {
    let (now, last, said) = (tick.now, tick.last?, tick.seen.walker.ground_speed());
    let agrees = |moment: Moment| {
        let level_speed = level(moment.own_velocity()).length();
        let steepness = moment.ground.filter(|ground| ground.walkable).map_or(1.0, |ground| ground.normal.y);
        moment.is_touched || (level_speed - margin_at(said)..=level_speed / steepness + margin_at(said)).contains(&said)
    };
    // A shove that comes just before an update is counted with the last step.
    (!agrees(last) && !agrees(now) && !tick.seen.nearby.taller_walker)
        .then(|| format!("gave the wrong `ground_speed`: {said:.2}, not {:.2}", level(last.own_velocity()).length()))
}
