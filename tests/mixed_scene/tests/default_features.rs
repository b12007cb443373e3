//! The library as a game gets it by default. In footwork's own tests, `navigation` and `serde` are always on.

use mixed_scene::{Scene, TICK_RATES};

#[test]
fn every_kind_of_controller_gets_where_it_is_going() {
    for rate in TICK_RATES {
        println!("at {rate} Hz");
        Scene::new(rate).play(|_| ());
    }
}
