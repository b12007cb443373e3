//! One walker's tick, in words.

use super::changes::Change;
use super::orders::Order;
use crate::audit::observed::Observed;
use crate::audit::stepped::{is_on_taut_rope, is_walker, loads_of};
use crate::rig::*;

/// Other walkers are listed if they are within its height and this many metres.
const NEAR: Real = 1.0;

pub fn print(tick: usize, seen: &Observed<'_>, orders: &[Order], changes: &[&Change]) {
    let Observed { walker, feet, stepped, figure, nearby, .. } = seen;
    if !orders.is_empty() {
        println!("  told: {orders:.2?}");
    }
    for Change { way, is_after_update, .. } in changes {
        println!("  scenery changed by {way:?}, {} the update", if *is_after_update { "after" } else { "before" });
    }
    let name = |handle: ColliderHandle| {
        let shape = stepped.world.colliders.get(handle).map(|collider| collider.shape().shape_type());
        let body = stepped.body_of(handle).map_or(RigidBodyType::Fixed, RigidBody::body_type);
        shape.map_or("a removed collider".into(), |shape| format!("{body:?} {shape:?} #{}", handle.into_raw_parts().0))
    };
    let mut line = format!("{tick}: {feet:.3} at {:.2}, {:?}", seen.velocity(), walker.state());
    line += &format!(", {:.2} x {:.2} m", figure.head + figure.radius, figure.radius);
    line += &format!(", ground speed {:.2}", walker.ground_speed());
    if walker.ground_velocity() != Vector::ZERO {
        line += &format!(", carried at {:.2}", walker.ground_velocity());
    }
    if let Some(ground) = walker.ground() {
        line += &format!(", on {} {:.2} at {:.3}", name(ground.collider), ground.normal, ground.point.y);
        let gap_to = |it: &Collider| it.shape().distance_to_point(it.position(), ground.point, true);
        if let Some(gap) = stepped.world.colliders.get(ground.collider).map(gap_to).filter(|gap| *gap > 0.01) {
            line += &format!(" and {gap:.2} m off it");
        }
    }
    line.extend(walker.hits().iter().map(|hit| {
        format!(", hits {} {:.2} at {:.1} m/s, at {:.2}", name(hit.collider), hit.normal, hit.speed, hit.point - feet)
    }));
    line.extend(seen.touched(0.0).map(|other| format!(", solver contact with {}", name(other))));
    line.extend(walker.events().iter().map(|event| format!(", {event:.2?}")));
    let place = |load: ColliderHandle| stepped.world.colliders[load].translation() - feet;
    line.extend(loads_of(stepped.world, walker).map(|load| format!(", a load at {:.2}", place(load))));
    let others = stepped.world.bodies.iter().filter(|(handle, body)| is_walker(body) && *handle != walker.body());
    for (_, other) in others.filter(|(_, other)| other.translation().distance(*feet) < NEAR + figure.head) {
        let top = stepped.world.colliders[other.colliders()[0]].compute_aabb().maxs.y - other.translation().y;
        line += &format!(", a walker of {top:.2} m at {:.2} going {:.1}", other.translation() - feet, other.linvel());
    }
    let flags = [
        (walker.is_grounded(), ", grounded"),
        (walker.is_crushed(), ", crushed"),
        (walker.time_scale() != 1.0, ", in its own time"),
        (walker.config().air != AirConfig::default(), ", a preset"),
        (is_on_taut_rope(stepped.world, walker), ", on a taut rope"),
        (stepped.world.bodies[walker.body()].is_sleeping(), ", asleep"),
        (nearby.taller_walker, ", at a walker's legs"),
        (nearby.wind, ", by wind"),
        (nearby.water, ", by water"),
        (nearby.moving_obstacle, ", by something moving"),
    ];
    line.extend(flags.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words));
    println!("{line}");
}

pub fn print_navigator(navigator: &Navigator) {
    let corners: Vec<_> =
        navigator.path().take(3).map(|corner| format!("{:.2} {:?}", corner.point, corner.link)).collect();
    println!("  {:?}, bound for {:.2?} by {corners:?}", navigator.status(), navigator.target());
}
