//! Platforms that are solid only from above.

use super::*;

pub const FEATURES: [fn(&mut Plot<'_>); 6] = [rack, rack, rack, hoist, hoist, shuttle];

impl Plot<'_> {
    /// Its top is at its origin.
    fn one_way_plate(&mut self, half_width: Real) -> ColliderBuilder {
        let thickness = self.between(0.05, 0.4);
        let plate = block([-half_width, -thickness, -half_width], [half_width, 0.0, half_width]);
        let plate = self.any_make(&[plate]).remove(0).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        self.made_of(plate, Surface::default().with_one_way(true))
    }
}

/// Three, one over another. Some are tilted.
fn rack(plot: &mut Plot<'_>) {
    let (gap, tilt) = (plot.between(0.7, 1.6), if plot.rng.bool() { plot.between(0.0, 0.15) } else { 0.0 });
    for storey in 1..=3 {
        let plate = plot.one_way_plate(3.0 - 0.4 * storey as Real);
        let pose = Pose::new(Vector::Y * gap * storey as Real, Vector::X * tilt) * plate.position;
        plot.add(plate.position(pose));
    }
}

/// One that picks walkers up from the floor, and comes down over them.
fn hoist(plot: &mut Plot<'_>) {
    let (plate, height, seconds) = (plot.one_way_plate(2.5), plot.between(2.0, 4.0), plot.between(1.5, 4.0));
    plot.add_machine(vec![plate], Vector::Y * 0.1, Vector::Y * height, seconds, 0.0);
}

/// One that sails through walkers at their chests.
fn shuttle(plot: &mut Plot<'_>) {
    let (plate, height, seconds) = (plot.one_way_plate(1.8), plot.between(0.8, 1.4), plot.between(0.9, 3.0));
    plot.add_machine(vec![plate], v(-2.0, height, 0.0), Vector::X * 4.0, seconds, 0.0);
}
