//! Ground that moves, vanishes or lets the walker through.

use RigidBodyType::{Dynamic, KinematicPositionBased, KinematicVelocityBased};

use crate::rig::*;

pub const KINDS: [RigidBodyType; 3] = [KinematicVelocityBased, KinematicPositionBased, Dynamic];

/// A walker at `feet` on a wide platform, whose top and origin are at zero.
pub fn on_platform(rate: Real, kind: RigidBodyType, feet: Vector) -> (Rig, RigidBodyHandle) {
    let mut world = world_at(rate);
    let slab = ColliderBuilder::cuboid(5.0, 0.2, 5.0).translation(Vector::Y * -0.2).mass(5000.0);
    let (platform, _) = world.insert(RigidBodyBuilder::new(kind).gravity_scale(0.0), slab);
    (Rig::in_world(world, feet, WalkerConfig::default()), platform)
}

pub fn command(world: &mut PhysicsWorld, platform: RigidBodyHandle, velocity: Vector, spin: Real) {
    let (dt, body) = (world.integration_parameters.dt, &mut world.bodies[platform]);
    if body.body_type() == KinematicPositionBased {
        let rotation = (Rotation::from_rotation_y(spin * dt) * *body.rotation()).normalize();
        body.set_next_kinematic_position(Pose::from_parts(body.translation() + velocity * dt, rotation));
    } else {
        body.set_vels(RigidBodyVelocity::new(velocity, Vector::Y * spin), true);
    }
}

#[test]
fn it_stays_on_a_lift_that_reverses_or_stops_at_once() {
    at_each_rate_for(pairs(&KINDS, &[true, false]), |rate, (kind, early)| {
        let (mut rig, lift) = on_platform(rate, kind, Vector::X);
        for speed in [0.0, 2.0, -2.0, 2.0, 0.0, -2.0] {
            for _ in 0..rig.ticks_in(1.0) {
                rig.tick_with(|walker, world| {
                    early.then(|| command(world, lift, Vector::Y * speed, 0.0));
                    walker.update(world).unwrap();
                    (!early).then(|| command(world, lift, Vector::Y * speed, 0.0));
                    world.step();
                });
                rig.assert_grounded();
                let tolerance = if early { 0.01 } else { 0.01 + 4.0 * rig.dt };
                assert_near(rig.feet().y, rig.world.bodies[lift].translation().y, tolerance);
            }
        }
    });
}

#[test]
fn it_rides_a_turntable_without_drifting_and_turns_with_it() {
    at_each_rate_for(KINDS, |rate, kind| {
        let (mut rig, table) = on_platform(rate, kind, Vector::X * 3.0);
        for _ in 0..rig.ticks_in(60.0) {
            command(&mut rig.world, table, Vector::ZERO, 1.0);
            rig.tick();
        }
        let pose = rig.world.bodies[table].position();
        assert_at(rig.feet(), pose * (Vector::X * 3.0), 0.03);
        assert!(degrees_between(rig.facing(), pose.rotation * Vector::NEG_Z) < 0.5);
        assert_eq!(rig.walker.state(), WalkerState::Idle);
    });
}

#[test]
fn a_jump_on_a_moving_platform_lands_on_the_same_spot() {
    at_each_rate_for(
        pairs(&KINDS, &[v(5.0, 0.0, 0.0), v(3.0, 2.0, 0.0), v(0.0, -2.0, 0.0)]),
        |rate, (kind, velocity)| {
            let (mut rig, platform) = on_platform(rate, kind, Vector::ZERO);
            let mut peak: Real = 0.0;
            for tick in 0..rig.ticks_in(2.0) {
                command(&mut rig.world, platform, velocity, 0.0);
                rig.walker.set_jump(tick > rig.ticks_in(0.5));
                rig.tick();
                peak = peak.max(rig.feet().y - rig.world.bodies[platform].translation().y);
            }
            assert_near(peak, 1.2, 0.036);
            assert_at(rig.feet(), rig.world.bodies[platform].translation(), 0.02);
        },
    );
}

#[test]
fn asleep_it_follows_a_floor_that_starts_to_move() {
    at_each_rate_for(
        pairs(&KINDS[..2], &[v(1.0, 0.0, 0.0), v(0.0, -1.0, 0.0), v(0.0, 0.02, 0.0)]),
        |rate, (kind, velocity)| {
            let (mut rig, platform) = on_platform(rate, kind, Vector::ZERO);
            rig.run(2.0);
            assert!(rig.body().is_sleeping());
            for _ in 0..rig.ticks_in(2.0) {
                command(&mut rig.world, platform, velocity, 0.0);
                rig.tick();
                assert_at(rig.feet(), rig.world.bodies[platform].translation(), 0.01);
            }
        },
    );
}

#[test]
fn asleep_it_falls_when_its_floor_goes() {
    let removals: [fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle); 5] = [
        |world, body, _| drop(world.remove_body(body)),
        |world, body, _| world.bodies[body].set_enabled(false),
        |world, body, _| world.bodies[body].set_translation(Vector::X * 50.0, true),
        |world, _, collider| world.colliders[collider].set_collision_groups(InteractionGroups::none()),
        |world, _, collider| world.colliders[collider].set_shape(SharedShape::ball(0.01)),
    ];
    at_each_rate_for(0..removals.len(), |rate, index| {
        let (mut rig, platform) = on_platform(rate, RigidBodyType::Fixed, Vector::X);
        rig.run(2.0);
        assert!(rig.body().is_sleeping());
        let collider = rig.walker.ground().unwrap().collider;
        removals[index](&mut rig.world, platform, collider);
        rig.until(if index < 4 { 2.0 * rig.dt } else { 0.55 }, |rig| !rig.walker.is_grounded());
        rig.until(1.05, |rig| rig.feet().y < -GRAVITY / 2.0);
    });
}

#[test]
fn it_steps_onto_a_slab_that_slides_underfoot() {
    at_each_rate_for([0.0, 0.2], |rate, throttle| {
        let mut rig = Rig::flat(rate);
        let slab =
            RigidBodyBuilder::kinematic_velocity_based().translation(v(12.0, 0.05, 0.0)).linvel(Vector::X * -4.0);
        rig.world.insert(slab, ColliderBuilder::cuboid(2.0, 0.05, 20.0));
        rig.walker.walk(bearing(0.0) * throttle);
        rig.run(2.56);
        assert_near(rig.feet().y, 0.1, 0.005);
    });
}

struct OneWay {
    platform: ColliderHandle,
    dropping: bool,
}

impl OneWay {
    fn is_solid(&self, feet: Real) -> bool {
        !self.dropping && feet > 0.95
    }

    fn tick(&self, rig: &mut Rig) {
        let feet = rig.feet().y;
        let filter = |_, collider: ColliderHandle, _: &Collider| collider != self.platform || self.is_solid(feet);
        rig.tick_with(|walker, world| {
            walker.update(&mut Physics::from(&mut *world).with_ground_filter(&filter)).unwrap();
            world.step_with_events(self, &());
        });
    }
}

impl PhysicsHooks for OneWay {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let walker = &context.bodies[context.rigid_body1.or(context.rigid_body2)?];
        self.is_solid(walker.translation().y).then(SolverFlags::default)
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_stands_on_it_and_drops_through() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let shelf = ColliderBuilder::cuboid(3.0, 0.05, 3.0)
            .translation(Vector::Y * 0.95)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        let mut one_way = OneWay { platform: rig.world.insert_collider(shelf, None), dropping: false };
        for (jump, dropping, height) in [(false, false, 0.0), (true, false, 1.0), (false, true, 0.0)] {
            rig.walker.set_jump(jump);
            one_way.dropping = dropping;
            (0..rig.ticks_in(2.5)).for_each(|_| one_way.tick(&mut rig));
            assert_at(rig.feet(), Vector::Y * height, 0.005);
            assert!(rig.body().is_sleeping());
        }
    });
}
