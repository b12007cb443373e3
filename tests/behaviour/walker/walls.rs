//! Walls, corners, wedges and ceilings.

use crate::rig::*;

fn wall() -> Block {
    block([-1.5, 0.0, -90.0], [-0.5, 3.0, 90.0])
}

#[test]
fn it_slides_along_a_wall_with_the_part_of_its_speed_that_is_along_it() {
    let panels: Vec<_> =
        (0..70).map(|i| block([-1.5, 0.0, -i as Real], [-0.5, 3.0, 1.0 - i as Real])).chain([floor()]).collect();
    for blocks in [vec![floor(), wall()], panels] {
        at_each_rate_for(MAKES, |rate, make| {
            let mut rig = Rig::among(rate, make, &blocks, Vector::ZERO);
            rig.set_off(bearing(30.0));
            rig.run(0.5);
            rig.watch(10.0, |rig| assert_at(rig.velocity, v(0.0, 0.0, -4.33), 0.13));
        });
    }
}

#[test]
fn it_does_not_snag_on_a_row_of_pillars() {
    at_each_rate_for(pairs(&[0.2, 0.3, 0.4], &[false, true]), |rate, (pitch, round)| {
        let pillar = if round { ColliderBuilder::cylinder(1.5, 0.1) } else { ColliderBuilder::cuboid(0.1, 1.5, 0.1) };
        let pillars = (-3..(25.0 / pitch) as i32).map(|i| pillar.clone().translation(v(-0.5, 1.5, -pitch * i as Real)));
        let mut rig = Rig::new(
            rate,
            pillars.chain(colliders_of(Make::Cuboid, &[floor()])),
            Vector::ZERO,
            WalkerConfig::default(),
        );
        rig.set_off(bearing(30.0));
        rig.run(5.0);
        assert!(rig.feet().z < -2.8 * 5.0 && rig.feet().x > -0.25, "at {}", rig.feet());
    });
}

#[test]
fn running_into_a_wall_reads_as_standing_and_fires_a_collision_event() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), wall()], Vector::X);
        rig.world.colliders[rig.walker.collider()].set_active_events(ActiveEvents::COLLISION_EVENTS);
        rig.set_off(-Vector::X);
        rig.run(1.0);
        assert_eq!(rig.walker.state(), WalkerState::Idle);
        assert_near(rig.walker.ground_speed(), 0.0, 0.01);
        assert!(
            rig.world.narrow_phase.contact_pairs_with(rig.walker.collider()).any(ContactPair::has_any_active_contact)
        );
    });
}

#[test]
fn pressed_into_a_tight_place_it_holds_still_and_can_back_out() {
    let side = |x: Real| block([x, 0.0, -6.0], [x * 2.0, 3.0, 6.0]);
    let corner = |half: Real| vec![turned(side(0.01), half), turned(side(-0.01), -half)];
    let gap = vec![block([-5.0, 0.0, -1.0], [-0.27, 3.0, 0.0]), block([0.27, 0.0, -1.0], [5.0, 3.0, 0.0])];
    let roof = |height: Real| block([-5.0, height, -9.0], [5.0, 4.0, 1.0]);
    let low_step = vec![block([-5.0, 0.0, -9.0], [5.0, 0.3, 0.0]), roof(1.95)];
    let closing_ramp = vec![ramp(Vector::ZERO, 20.0, 9.0), roof(2.2)];
    let sloping_roof = vec![ramp(v(0.0, 4.5, 3.0), -35.0, 9.0)];
    let places = [corner(8.0), corner(20.0), corner(45.0), gap, low_step, closing_ramp, sloping_roof];
    for (index, mut blocks) in places.into_iter().enumerate() {
        blocks.push(floor());
        at_each_rate_for(pairs(&MAKES, &[0.0, 4.0]), |rate, (make, heading)| {
            println!("in place {index}");
            let mut rig = Rig::among(rate, make, &blocks, v(0.05, 0.0, 4.0));
            rig.set_off(bearing(0.0));
            rig.run(1.0);
            rig.walker.walk(bearing(if index < 4 { heading } else { 0.0 }));
            rig.run(1.5);
            rig.assert_stays(1.5, 0.01);
            rig.assert_grounded();
            let (feet, ramp_height) = (rig.feet(), (-rig.feet().z * Real::to_radians(20.0).tan()).max(0.0));
            assert_near(feet.y, if index == 5 { ramp_height } else { 0.0 }, 0.01);
            assert!(feet.z > if index < 5 { 0.0 } else { -1.3 }, "at {feet}");
            rig.walker.walk(Vector::Z);
            rig.until(3.0, |rig| rig.feet().distance(feet) > 1.0);
        });
    }
}

#[test]
fn fallen_into_a_funnel_it_comes_to_rest_and_can_jump_out() {
    let funnel = |degrees: Real, sides: usize| -> Vec<Block> {
        (0..sides).map(|side| turned(ramp(Vector::ZERO, degrees, 12.0), 360.0 * side as Real / sides as Real)).collect()
    };
    let slot = vec![block([-5.0, -9.0, -5.0], [-0.25, 0.0, 5.0]), block([0.25, -9.0, -5.0], [5.0, 0.0, 5.0])];
    for (index, blocks) in
        [funnel(55.0, 2), funnel(75.0, 2), funnel(60.0, 3), funnel(70.0, 4), slot].into_iter().enumerate()
    {
        at_each_rate_for(MAKES, |rate, make| {
            println!("in funnel {index}");
            let mut rig = Rig::among(rate, make, &blocks, if index < 4 { v(0.1, 3.0, 0.2) } else { Vector::Y });
            rig.run(2.5);
            rig.assert_stays(1.5, 0.01);
            rig.assert_grounded();
            let bottom = rig.feet().y;
            rig.walker.set_jump(true);
            assert!(rig.peak(1.0) > bottom + 1.0);
        });
    }
}

#[test]
fn it_lands_on_a_thin_mesh_from_a_great_height() {
    at_each_rate_for([false, true], |rate, as_mesh| {
        let mut rig =
            Rig::new(rate, [terrain(as_mesh, 4, 5.0, |_, _| 0.0)], v(0.0, 200.0, 0.0), WalkerConfig::default());
        rig.until(7.0, |rig| rig.walker.is_grounded());
        assert_near(rig.feet().y, 0.0, 0.005);
        rig.assert_stays(1.0, 0.005);
    });
}

#[test]
fn spawned_half_inside_a_box_it_comes_out_gently() {
    let boxes = [
        block([-2.0, 0.0, -2.0], [0.0, 3.0, 2.0]),
        block([-2.0, 0.0, -2.0], [2.0, 0.9, 2.0]),
        block([-2.0, 0.0, -2.0], [2.0, 0.5, 2.0]),
    ];
    for (index, solid) in boxes.into_iter().enumerate() {
        at_each_rate_for([Make::Cuboid, Make::Hull, Make::Compound], |rate, make| {
            println!("in box {index}");
            let mut rig = Rig::among(rate, make, &[floor(), solid], v(0.001, 0.0, 0.0));
            // Rapier itself separates bodies at up to 3 m/s.
            rig.watch(2.0, |rig| assert!(rig.velocity.length() < 3.05, "moving at {}", rig.velocity));
            rig.assert_grounded();
            let (feet, top) = (rig.feet(), 2.0 * solid.0.y);
            assert!(if index == 0 { feet.x > 0.29 && feet.x < 0.5 } else { (feet.y - top).abs() < 0.01 }, "at {feet}");
        });
    }
}
