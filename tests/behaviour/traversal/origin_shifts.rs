//! A shift of the world's origin while a walker holds on to something.

use WalkerState::*;

use super::course::*;
use crate::rig::*;

const SHIFT: Vector = Vector::new(-300.0, 20.0, 500.0);

/// A walker that has just begun `mode`, at a tower that stands in `water` if that is deeper than zero.
fn holding(rate: Real, mode: WalkerState, height: Real, water: Real) -> Course {
    let mut course = Course::among(rate, Frame::Still, &[floor(), tower(height)], Vector::ZERO);
    if mode == Climbing {
        course.lay(cuboid_of(ladder(0.0, height)).sensor(true), Surface::ladder());
    }
    if water > 0.0 {
        course.lay(cuboid_of(block([-5.0, 0.0, -1.0], [5.0, water, 5.0])).sensor(true), Surface::water());
    }
    course.stick = AHEAD;
    course.walker().set_jump(mode != Climbing);
    course.until_it_is(mode, 5.0);
    course.run(0.1);
    course
}

/// Puts in a twin for each piece of scenery, so that a hold must find its collider by where that is.
fn reload_scenery(course: &mut Course) {
    let Rig { world, walker, .. } = &mut *course.hero;
    let scenery = world.colliders.iter().filter(|(_, collider)| collider.parent() != Some(walker.body()));
    for (handle, twin) in scenery.map(|(handle, collider)| (handle, collider.clone())).collect::<Vec<_>>() {
        let parent = twin.parent();
        let twin = ColliderBuilder::new(twin.shared_shape().clone())
            .position(*twin.position_wrt_parent().unwrap())
            .sensor(twin.is_sensor())
            .user_data(twin.user_data);
        world.remove_collider(handle);
        world.insert_collider(twin, parent);
    }
}

#[test]
fn it_keeps_its_hold_even_on_scenery_that_is_loaded_afresh_at_the_new_origin() {
    let cases = [
        (Climbing, 4.0, 0.0),
        (Hanging, 2.9, 0.0),
        (Mantling, 2.9, 0.0),
        (Mantling, 3.3, 3.0),
        (WallSliding, 9.0, 0.0),
    ];
    at_each_rate_for(cases, |rate, (mode, height, water)| {
        let [still, shifted] = [Vector::ZERO, SHIFT].map(|offset| {
            let mut course = holding(rate, mode, height, water);
            reload_scenery(&mut course);
            shift_world(&mut course.hero.world, offset);
            course.walker().shift_origin(offset);
            course.hero.abilities.shift_origin(Vector::NAN);
            course.hero.abilities.shift_origin(offset);
            course.watch(0.1, |course| assert_eq!(course.state(), mode));
            course.feet()
        });
        assert_at(shifted, still, 0.01);
    });
}
