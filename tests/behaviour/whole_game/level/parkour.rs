//! Things to vault, run along, climb and swing from.

use super::Plot;
use crate::rig::*;

pub const FEATURES: [fn(&mut Plot<'_>); 6] = [hurdles, alley, crag, ropes, zip_lines, super::props::parcels];

fn hurdles(plot: &mut Plot<'_>) {
    let mut hurdle = |z: Real| block([-3.3, 0.0, z], [3.3, plot.between(0.4, 1.4), z + plot.between(0.03, 1.1)]);
    let blocks = [hurdle(-3.0), hurdle(0.0), hurdle(2.2), block([-3.3, 2.3, 0.0], [0.0, 3.0, 0.3])];
    plot.add_blocks(&blocks);
}

fn alley(plot: &mut Plot<'_>) {
    let (width, jut) = (plot.between(1.5, 4.0), plot.between(-0.1, 0.1));
    plot.add_blocks(&[
        block([-2.5, 0.0, -3.3], [-2.2, 5.0, 3.3]),
        block([width - 2.2, 0.0, -3.3], [width - 1.5, 2.8, 0.0]),
        block([width - 2.2 + jut, 0.0, 0.0], [width - 1.5, 2.8, 3.3]),
    ]);
}

fn crag(plot: &mut Plot<'_>) {
    let (height, lean) = (plot.between(2.5, 6.0), plot.between(-0.35, 0.35));
    let leaning = (v(1.2, 0.5 * height + 0.5, 1.0), Pose::new(v(1.0, 0.5 * height - 0.5, 1.0), Vector::X * lean));
    for face in plot.any_make(&[block([-2.5, 0.0, -2.5], [0.0, height, 1.0]), leaning]) {
        plot.lay(face, Surface::climbing_face());
    }
}

fn ropes(plot: &mut Plot<'_>) {
    for (x, z) in [(-2.0, -2.0), (0.0, 0.0), (2.0, -2.0), (0.0, 2.5), (-2.5, 1.5)] {
        let rope = block([x - 0.02, plot.between(0.5, 2.2), z - 0.02], [x + 0.02, plot.between(4.0, 8.0), z + 0.02]);
        plot.lay(cuboid_of(rope).sensor(true), Surface::rope());
    }
    plot.add_blocks(&[block([1.5, 0.0, 0.5], [3.0, 3.0, 3.0])]);
}

fn zip_lines(plot: &mut Plot<'_>) {
    plot.add_blocks(&[block([-3.0, 0.0, 2.0], [3.0, 1.1, 3.3])]);
    for x in [-2.0, 0.0, 2.0] {
        let pose = Pose::new(v(x, plot.between(2.4, 3.2), 0.0), Vector::X * -plot.between(0.0, 0.35));
        plot.lay(cuboid_of((v(0.02, 0.02, 5.0), pose)).sensor(true), Surface::zip_line());
    }
}
