//! A walker agrees with rapier about what collides.

use rapier3d::parry::shape::TriMeshFlags;

use crate::rig::*;

/// A square 20 m across, turned by `turn` from facing up.
fn sheet(flags: TriMeshFlags, place: Vector, turn: Vector) -> ColliderBuilder {
    let corners = vec![v(-10.0, 0.0, -10.0), v(-10.0, 0.0, 10.0), v(10.0, 0.0, 10.0), v(10.0, 0.0, -10.0)];
    ColliderBuilder::trimesh_with_flags(corners, vec![[0, 1, 2], [0, 2, 3]], flags)
        .unwrap()
        .position(Pose::new(place, turn))
}

#[test]
fn it_passes_through_the_back_of_a_one_sided_mesh() {
    let sides = [(TriMeshFlags::FIX_INTERNAL_EDGES, true), (TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED, false)];
    at_each_rate_for(pairs(&sides, &[false, true]), |rate, ((flags, is_one_sided), from_behind)| {
        let passes = is_one_sided && from_behind;
        let flip = if from_behind { PI } else { 0.0 };
        let wall = sheet(flags, Vector::Z * -2.0, Vector::X * (FRAC_PI_2 + flip));
        let mut rig = Rig::new(rate, [cuboid_of(floor()), wall], Vector::ZERO, WalkerConfig::default());
        rig.walker.walk(bearing(0.0));
        rig.run(1.5);
        assert_eq!(rig.feet().z < -3.0, passes);

        let mut rig =
            Rig::new(rate, [sheet(flags, Vector::ZERO, Vector::X * flip)], Vector::Y * 0.5, WalkerConfig::default());
        rig.run(1.5);
        assert_eq!(rig.feet().y < -3.0, passes);
    });
}

#[test]
fn it_ignores_what_neither_side_has_collision_types_for() {
    at_each_rate_for(pairs(&[false, true], &[false, true]), |rate, (ours_is_off, theirs_is_off)| {
        let types = |is_off: bool| {
            if is_off { ActiveCollisionTypes::DYNAMIC_KINEMATIC } else { ActiveCollisionTypes::default() }
        };
        let wall = cuboid_of(block([-5.0, 0.0, -3.0], [5.0, 3.0, -2.0])).active_collision_types(types(theirs_is_off));
        let mut rig = Rig::new(rate, [cuboid_of(floor()), wall], Vector::ZERO, WalkerConfig::default());
        rig.world.colliders[rig.walker.collider()].set_active_collision_types(types(ours_is_off));
        rig.walker.walk(bearing(0.0));
        rig.run(1.5);
        assert_eq!(rig.feet().z < -4.0, ours_is_off && theirs_is_off);
    });
}

#[test]
fn it_keeps_to_the_outside_of_a_contact_skin() {
    at_each_rate_for(pairs(&MAKES, &[(0.2, 0.0), (0.0, 0.2), (0.5, 0.05)]), |rate, (make, (theirs, ours))| {
        for height in [0.55, 3.0] {
            let scenery = colliders_of(make, &[floor(), block([-5.0, 0.0, -9.0], [5.0, height, -3.0])]);
            let scenery = scenery.into_iter().map(|collider| collider.contact_skin(theirs));
            let mut rig = Rig::new(rate, scenery, Vector::Y * theirs, WalkerConfig::default());
            rig.world.colliders[rig.walker.collider()].set_contact_skin(ours);
            rig.assert_stays(0.2, 0.005);
            rig.walker.walk(bearing(0.0));
            rig.watch(2.0, |rig| assert_near(rig.feet().y, theirs, 0.01));
            assert_near(rig.feet().z, -2.7 + theirs + ours, 0.02);
            assert!(!rig.walker.hits().is_empty() && !rig.walker.is_crushed());
        }
    });
}

#[test]
fn dominance_decides_who_moves_whom() {
    at_each_rate_for(pairs(&[0.45, 1.0], &[(1, 1.0), (-1, 2000.0)]), |rate, (height, (group, mass))| {
        let mut rig = Rig::flat(rate);
        let start = v(0.0, height / 2.0, -2.0);
        let body = RigidBodyBuilder::dynamic().translation(start).dominance_group(group).lock_rotations();
        let (cargo, _) = rig.world.insert(body, ColliderBuilder::cuboid(0.5, height / 2.0, 0.5).mass(mass));
        rig.walker.walk(bearing(0.0));
        assert_near(rig.peak(2.0), 0.0, 0.02);
        let moved = rig.world.bodies[cargo].translation().distance(start);
        assert!(
            if group > 0 { moved < 0.005 && rig.feet().z > -1.22 } else { moved > 7.0 },
            "the crate moved {moved} m"
        );
    });
}

#[test]
fn a_multibodys_root_is_refused_by_name() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let (root, tail) =
            (rig.walker.body(), rig.world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1)).0);
        rig.world.multibody_joints.insert(root, tail, SphericalJointBuilder::new(), true);
        let errors = [
            Walker::attach(&mut rig.world, root, WalkerConfig::default()).unwrap_err(),
            rig.walker.update(&mut rig.world).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains("multibody")));
    });
}

#[test]
fn it_carries_a_box_whose_joint_turns_contacts_off() {
    at_each_rate_for([v(0.0, 1.0, -0.45), v(0.0, 0.15, -0.3)], |rate, grip| {
        let mut rig = Rig::flat(rate);
        let (cargo, _) = rig
            .world
            .insert(RigidBodyBuilder::dynamic().translation(grip), ColliderBuilder::cuboid(0.3, 0.1, 0.3).mass(2.0));
        rig.world.insert_impulse_joint(
            rig.walker.body(),
            cargo,
            FixedJointBuilder::new().local_anchor1(grip).contacts_enabled(false),
        );
        rig.walker.walk(bearing(0.0));
        rig.run(1.0);
        rig.watch(1.0, |rig| assert_at(rig.velocity, bearing(0.0) * 5.0, 0.15));
        assert_near(rig.feet().y, 0.0, 0.01);
    });
}

#[test]
fn it_crosses_a_bridge_of_jointed_logs() {
    at_each_rate_for(pairs(&[0.3, 1.0], &[false, true]), |rate, (throttle, is_chained)| {
        const LOGS: usize = 12;
        const PITCH: Real = 0.32;
        let far_end = -PITCH * (LOGS + 1) as Real;
        let banks = [block([-3.0, -3.0, -0.1], [3.0, 0.0, 5.0]), block([-3.0, -3.0, far_end + 0.1], [3.0, 0.0, -30.0])];
        let mut rig = Rig::among(rate, Make::Cuboid, &banks, Vector::Z * 2.0);
        let place = |index: usize| v(0.0, -0.15, -PITCH * index as Real);
        let links: Vec<_> = (0..LOGS + 2)
            .map(|index| match (1..=LOGS).contains(&index) {
                true => {
                    rig.world
                        .insert(
                            RigidBodyBuilder::dynamic().translation(place(index)),
                            ColliderBuilder::capsule_x(0.9, 0.15).mass(30.0),
                        )
                        .0
                }
                false => rig.world.insert_body(RigidBodyBuilder::fixed().translation(place(index))),
            })
            .collect();
        for index in 1..links.len() {
            let hinge = RevoluteJointBuilder::new(Vector::X);
            if is_chained {
                let hinge = hinge.local_anchor1(Vector::Z * -PITCH / 2.0).local_anchor2(Vector::Z * PITCH / 2.0);
                rig.world.insert_impulse_joint(links[index - 1], links[index], hinge);
            } else if index <= LOGS {
                rig.world.insert_impulse_joint(
                    links[0],
                    links[index],
                    FixedJointBuilder::new().local_anchor1(place(index) - place(0)),
                );
            }
        }
        rig.run(1.0);
        rig.walker.walk(bearing(0.0) * throttle);
        rig.until(2.0 * (3.0 - far_end) / (5.0 * throttle), |rig| {
            rig.assert_grounded();
            rig.feet().z < far_end - 1.0
        });
    });
}

#[test]
fn it_does_not_stand_up_into_a_ceilings_contact_skin() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        rig.walker.set_crouch(true);
        rig.run(0.1);
        rig.world.insert_collider(cuboid_of(block([-5.0, 1.9, -5.0], [5.0, 3.0, 5.0])).contact_skin(0.2), None);
        rig.run(0.1);
        rig.walker.set_crouch(false);
        rig.watch(0.5, |rig| assert!(rig.walker.is_crouching()));
    });
}
