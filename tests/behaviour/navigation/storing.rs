//! Saving meshes, and navigators part of the way there.

use super::party::Party;
use crate::rig::*;

/// Two groups swap sides of a wall and a gap, with searches that take many ticks.
fn tasks() -> Party {
    let blocks = [
        block([-12.0, -1.0, -12.0], [12.0, 0.0, 4.0]),
        block([-12.0, -1.0, 5.5], [12.0, 0.0, 14.0]),
        block([-6.0, 0.0, -0.2], [12.0, 3.0, 0.2]),
    ];
    let mut party = Party::among(60.0, &blocks).baked();
    let mut config = NavigatorConfig::default();
    config.search_steps = 1;
    for index in 0..16 {
        let start = v(index as Real - 8.0, 0.0, [-9.0, 9.0][index % 2]);
        let navigator = party.add(start);
        navigator.set_config(config).unwrap();
        navigator.patrol([-start, start]);
    }
    party
}

fn bits(party: &Party) -> Vec<[u32; 3]> {
    (0..party.npcs.len()).map(|index| party.feet(index).to_array().map(Real::to_bits)).collect()
}

#[test]
fn a_save_from_any_moment_carries_on_to_the_same_bits() {
    let mut party = tasks();
    for seconds in [0.05, 0.3, 0.1, 1.0, 2.0] {
        party.run(seconds);
        let mut copy: Party = postcard::from_bytes(&postcard::to_stdvec(&party).unwrap()).unwrap();
        copy.npcs = serde_json::from_str(&serde_json::to_string(&copy.npcs).unwrap()).unwrap();
        party.run(0.7);
        copy.run(0.7);
        assert_eq!(bits(&party), bits(&copy));
    }
}

#[test]
fn the_order_in_which_they_are_planned_changes_nothing() {
    let (mut party, mut reversed) = (tasks(), tasks());
    reversed.npcs.reverse();
    party.run(6.0);
    reversed.run(6.0);
    reversed.npcs.reverse();
    assert_eq!(bits(&party), bits(&reversed));
}

#[test]
fn a_damaged_mesh_is_refused_or_is_safe_to_use() {
    let bytes = postcard::to_stdvec(tasks().mesh()).unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for round in 0..1500 {
        let mut damaged = bytes.clone();
        // The settings come first, and a change to those reaches furthest.
        damaged[rng.usize(..if round % 2 == 0 { 200 } else { bytes.len() })] = rng.u8(..);
        match postcard::from_bytes::<NavMesh>(&damaged) {
            Ok(mesh) => {
                let path = mesh.path(Vector::Z * -9.0, Vector::Z * 9.0);
                assert!(path.is_none_or(|path| path.length().is_finite()));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_mesh_with_a_corner_outside_its_tile_is_refused() {
    let mut stored = serde_json::to_value(tasks().mesh()).unwrap();
    let mut tiles = stored["tiles"].as_array_mut().unwrap().iter_mut();
    *tiles.find_map(|tile| tile.pointer_mut("/polygons/0/corners/0/0")).unwrap() = 5.0e8.into();
    assert!(serde_json::from_value::<NavMesh>(stored).unwrap_err().to_string().contains("tiles"));
}

#[test]
fn a_mesh_with_a_link_or_a_collider_far_from_its_tile_is_refused_or_can_be_baked_again() {
    let party = tasks();
    for (far, is_refused) in [(500.0, false), (5.0e8, true)] {
        let mut stored = serde_json::to_value(party.mesh()).unwrap();
        let mut tiles = stored["tiles"].as_array_mut().unwrap().iter_mut();
        *tiles.find_map(|tile| tile.pointer_mut("/links/0/to/0")).unwrap() = far.into();
        *stored.pointer_mut("/sources/0/seen_from/high/0").unwrap() = far.into();
        let loaded = serde_json::from_value::<NavMesh>(stored);
        assert_eq!(loaded.is_err(), is_refused);
        let Ok(mut mesh) = loaded else { continue };
        assert!(mesh.links().all(|link| link.to.length() < 50.0));
        mesh.rebake(&View::from(&party.world)).unwrap();
        assert!(mesh.path(Vector::Z * -9.0, Vector::Z * 9.0).unwrap().reaches_goal);
    }
}
