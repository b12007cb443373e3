//! Shifting the world's origin under a walker.

use crate::rig::*;

#[test]
fn it_goes_on_as_it_would_have_when_the_origin_is_shifted() {
    let plays: [fn(&mut Walker); 4] = [
        |_| {},
        |walker| walker.walk(bearing(10.0)),
        |walker| walker.lock_on(Target::Point(v(2.0, 0.0, 3.0)), Stick::new(0.4, 0.0)),
        |walker| walker.launch(v(1.0, 7.0, 0.0)),
    ];
    at_each_rate_for(pairs(&[0, 1, 2, 3], &[0, 2000]), |rate, (play, scenery)| {
        let [mut still, mut shifted] = [(); 2].map(|()| {
            let mut rig = Rig::among(rate, Make::Mesh, &[&[floor()][..], &stairs(20, 0.18, 0.5)].concat(), Vector::Z);
            for index in 0..scenery {
                rig.world.insert_collider(ColliderBuilder::ball(0.1).translation(v(index as Real, -9.0, 0.0)), None);
            }
            plays[play](&mut rig.walker);
            rig.run(1.0);
            rig
        });
        let offset = v(-128.0, 16.0, 64.0);
        shift_world(&mut shifted.world, offset);
        shifted.walker.shift_origin(offset);
        shifted.walker.shift_origin(Vector::NAN);
        for _ in 0..still.ticks_in(1.0) {
            still.tick();
            shifted.tick();
            assert_at(shifted.feet() - offset, still.feet(), 0.03);
            assert_eq!(shifted.walker.is_grounded(), still.walker.is_grounded());
        }
    });
}

#[test]
fn one_that_touches_a_wall_is_not_jolted_by_a_shift() {
    at_each_rate_for(pairs(&MAKES, &[false, true]), |rate, (make, is_by_hand)| {
        let mut rig = Rig::among(rate, make, &[floor(), block([-3.0, 0.0, -2.0], [3.0, 3.0, -1.0])], Vector::ZERO);
        rig.walker.walk(Vector::NEG_Z);
        rig.run(1.0);
        for offset in [v(0.0, 0.0, 64.0), v(8.0, -16.0, -128.0)] {
            let expected = rig.feet() + offset;
            if is_by_hand {
                rig.body_mut().set_translation(expected, false);
                let scenery = rig.world.colliders.iter_mut().filter(|(_, collider)| collider.parent().is_none());
                scenery.for_each(|(_, collider)| collider.set_translation(collider.translation() + offset));
            } else {
                shift_world(&mut rig.world, offset);
            }
            rig.walker.shift_origin(offset);
            rig.watch(0.1, |rig| assert_at(rig.feet(), expected, 0.002));
        }
    });
}
