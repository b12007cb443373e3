//! The first stored form of wandering, fleeing, surrounding, areas and links that the game carries out.

use super::party::{Npc, Party};
use crate::rig::*;
use crate::storage::{load_both, write_fixture};

const ISLAND: Vector = Vector::new(0.0, 0.0, 20.0);
const CENTRE: Vector = Vector::new(6.0, 0.0, 6.0);
const PAST_THE_LAWN: Vector = Vector::new(-7.0, 0.0, -8.0);
const LAWN: u8 = 3;

/// The mesh, its link, and the navigators after their first tick.
type Stored = (NavMesh, LinkId, Vec<Npc>);

fn set_out() -> (Party, LinkId) {
    let blocks = [block([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]), block([-2.0, -1.0, 18.0], [2.0, 0.0, 22.0])];
    let mut party = Party::among(60.0, &blocks).baked();
    let lawn = Aabb::new(v(-10.0, -1.0, -6.0), v(-5.0, 1.0, -4.0));
    party.meshes[0].set_area(&View::from(&party.world), lawn, LAWN).unwrap();
    let ferry = party.meshes[0].add_link(Vector::Z * 9.0, ISLAND, LinkKind::Game).unwrap();
    party.add(v(-7.0, 0.0, 6.0)).wander(v(-7.0, 0.0, 6.0), 2.0, u64::MAX);
    party.add(v(6.0, 0.0, -5.0)).flee(v(7.0, 0.0, -6.0), 5.0);
    party.add(v(9.0, 0.0, 1.0)).surround(CENTRE, 2.0);
    party.add(Vector::Z * 5.0).go_to(ISLAND);
    let careful = party.add(v(-7.0, 0.0, -2.0));
    careful.set_area_cost(LAWN, None).unwrap();
    careful.aim_at(Some(Target::Point(PAST_THE_LAWN + Vector::X * 100.0)));
    careful.go_to(PAST_THE_LAWN);
    party.tick();
    (party, ferry)
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_tasks() {
    let (party, ferry) = set_out();
    let stored: Stored = (party.mesh().clone(), ferry, party.npcs);
    write_fixture("format-9/tasks", &stored);
}

#[test]
fn each_task_area_and_link_loads_whole_and_carries_on() {
    for (mesh, ferry, npcs) in load_both::<Stored>("format-9/tasks") {
        let mut party = Party { meshes: vec![mesh], npcs, done_within: 9.0, ..set_out().0 };
        let mut wandered: Real = 0.0;
        for _ in 0..360 {
            let before = party.feet(0);
            party.tick();
            wandered += party.feet(0).distance(before);
            assert!(party.feet(4).x > -5.1 || !(-6.0..-4.0).contains(&party.feet(4).z), "on the lawn");
        }
        assert!(wandered > 1.0 && party.feet(0).distance(v(-7.0, 0.0, 6.0)) < 2.3);
        assert!(party.feet(1).distance(v(7.0, 0.0, -6.0)) > 4.8);
        assert_near(party.feet(2).distance(CENTRE), 2.0, 0.3);
        assert_eq!(party.navigator(3).awaited_link(), Some(ferry));
        assert_at(party.feet(4), PAST_THE_LAWN, 0.2);
        assert_at(party.npcs[4].walker.facing(&party.world.bodies).unwrap(), Vector::X, 0.05);
    }
}
