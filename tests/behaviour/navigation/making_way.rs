//! Letting others by.

use super::party::Party;
use crate::rig::*;

/// Two rooms, and a corridor between them from z = −6 to 6.
fn corridor(rate: Real, width: Real) -> Party {
    let side = |sign: Real| (v(4.0, 4.0, 6.0), Pose::from_translation(Vector::X * sign * (4.0 + width / 2.0)));
    Party::among(rate, &[block([-8.0, -1.0, -16.0], [8.0, 0.0, 16.0]), side(-1.0), side(1.0)]).baked()
}

#[test]
fn an_idle_companion_steps_aside_or_backs_out_for_a_player_and_then_returns() {
    at_each_rate_for(pairs(&pairs(&[1.0, 2.0], &[0.3, 0.8]), &[false, true]), |rate, ((width, stick), has_post)| {
        let mut party = corridor(rate, width);
        party.add(Vector::Z * 5.0);
        party.add(Vector::ZERO);
        if has_post {
            party.navigator(1).go_to(Vector::ZERO);
        }
        party.run(3.0);
        let mut furthest: Real = 0.0;
        // The player has 1.5 s to spare, and keeps to the middle.
        party.watch(16.0 / (5.0 * stick) + 1.5, |party| {
            let way =
                (v(0.0, 0.0, party.feet(0).z - 1.0) - party.feet(0)).normalize() * Real::from(party.feet(0).z > -11.0);
            party.npcs[0].walker.walk(way * stick);
            furthest = furthest.max(party.feet(1).length());
        });
        assert!(party.feet(0).z < -10.9, "the player got to {}", party.feet(0));
        assert!(
            party.touching[1] < 0.6 && furthest < if width > 1.5 { 1.5 } else { 8.0 },
            "{} s, {furthest} m",
            party.touching[1]
        );
        party.run(5.0);
        assert_at(party.feet(1), Vector::ZERO, 0.2);
        assert_eq!(party.arrivals[1], usize::from(has_post));
    });
}

#[test]
fn one_that_stands_in_a_corridor_lets_a_navigator_by_unless_it_is_told_not_to() {
    at_each_rate_for([true, false], |rate, makes_way| {
        let mut party = corridor(rate, 1.0);
        let mut config = NavigatorConfig::default();
        config.makes_way = makes_way;
        party.config.push.is_firm = true;
        party.add(Vector::ZERO).set_config(config).unwrap();
        party.navigator(0).go_to(Vector::ZERO);
        party.add(Vector::Z * 9.0).go_to(Vector::Z * -9.0);
        if makes_way {
            party.until_all(Status::Done, 15.0);
        } else {
            party.run(6.0);
            assert_eq!([party.status(0), party.status(1)], [Status::Done, Status::Blocked]);
        }
    });
}

#[test]
fn where_two_cannot_pass_the_one_of_lower_priority_backs_out() {
    at_each_rate_for([[0, 1], [1, 0], [3, 2], [2, 3]], |rate, priorities| {
        let mut party = corridor(rate, 1.0);
        for (priority, side) in priorities.into_iter().zip([1.0, -1.0]) {
            let mut config = NavigatorConfig::default();
            config.priority = priority;
            let navigator = party.add(Vector::Z * side * 5.0);
            navigator.set_config(config).unwrap();
            navigator.go_to(Vector::Z * side * -9.0);
        }
        let higher = usize::from(priorities[1] > priorities[0]);
        let (mut best, mut lost): (Real, Real) = (Real::MIN, 0.0);
        party.watch_until_all(Status::Done, 20.0, |party| {
            let along = party.feet(higher).z * [-1.0, 1.0][higher];
            best = best.max(along);
            lost = lost.max(best - along);
        });
        assert!(lost < 0.5, "the higher one went back {lost} m");
    });
}

#[test]
fn it_gets_past_one_that_has_stopped_facing_it_on_a_narrow_bridge() {
    at_each_rate_for([0.5, 0.75], |rate, half_width| {
        let bank = |from: Real, to: Real| block([-6.0, -1.0, from], [6.0, 0.0, to]);
        let bridge = block([-half_width, -1.0, -2.0], [half_width, 0.0, 2.0]);
        let mut party = Party::among(rate, &[bank(-9.0, -2.0), bridge, bank(2.0, 9.0)]).baked();
        party.add(Vector::Z * -1.0).go_to(Vector::Z * 1.0);
        party.add(Vector::Z * 3.0).go_to(Vector::Z * -7.0);
        party.until_done_above(-0.1, 20.0);
    });
}

#[test]
fn one_that_has_stopped_at_either_end_of_a_ladder_lets_another_use_it() {
    let presets = [WalkerConfig::default(), WalkerConfig::platformer(), WalkerConfig::shooter()];
    let posts = [v(0.0, 0.0, 0.6), v(0.0, 5.0, -0.6)];
    at_each_rate_for(pairs(&pairs(&posts, &[0, 1]), &[0, 1, 2]), |rate, ((post, start), preset)| {
        let blocks = [block([-9.0, -1.0, -14.0], [9.0, 0.0, 9.0]), block([-5.0, 0.0, -14.0], [5.0, 5.0, 0.0])];
        let mut colliders = colliders_of(Make::Cuboid, &blocks);
        colliders.push(cuboid_of(block([-0.4, 0.0, 0.0], [0.4, 5.0, 0.1])).sensor(true));
        let mut party = Party { config: presets[preset], ..Party::with_colliders(rate, colliders) }.baked();
        let ends = [v(0.0, 0.0, 4.0), v(0.0, 5.0, -6.0)];
        party.add(post).go_to(post);
        party.add(ends[start]).go_to(ends[1 - start]);
        // Alone it takes under 5 s.
        party.until_all(Status::Done, 10.0);
    });
}
