//! Draws the manual's pictures of real paths, seen from above: `cargo run --example draw_paths -- docs/images`.

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::path::PathBuf;

use footwork::{
    CircleMove, Controller, Curve, Easing, Homing, HomingConfig, Orbit, OrbitConfig, PathMove, PathMoveConfig, Target,
    update_all,
};
use rapier3d::prelude::*;

const COLOURS: [&str; 3] = ["#00798c", "#d1495b", "#e09f1f"];
const PIXELS_PER_METRE: Real = 40.0;

#[derive(Default)]
struct Picture {
    world: PhysicsWorld,
    motions: Vec<Box<dyn Controller>>,
    labels: Vec<&'static str>,
    marks: Vec<Vector>,
}

impl Picture {
    fn body_at(&mut self, x: Real, z: Real) -> RigidBodyHandle {
        self.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(x, 0.0, z)))
    }

    fn mark(&mut self, x: Real, z: Real) -> Target {
        self.marks.push(Vector::new(x, 0.0, z));
        Target::Point(Vector::new(x, 0.0, z))
    }

    fn add(&mut self, label: &'static str, motion: impl Controller + 'static) {
        self.labels.push(label);
        self.motions.push(Box::new(motion));
    }

    /// A dot marks each `stride` ticks, so that their spacing shows the speed.
    fn draw(mut self, ticks: usize, stride: usize) -> Result<String, footwork::Error> {
        let pixel = |point: Vector| format!("{:.1},{:.1}", point.x * PIXELS_PER_METRE, point.z * PIXELS_PER_METRE);
        let mut paths = vec![Vec::new(); self.motions.len()];
        for _ in 0..=ticks {
            for (path, motion) in paths.iter_mut().zip(&self.motions) {
                path.push(pixel(self.world.bodies[motion.body()].translation()));
            }
            update_all(&mut self.world, &mut self.motions).pop().map_or(Ok(()), |(_, error)| Err(error))?;
            self.world.step();
        }
        let mut svg = vec![
            "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='360' viewBox='-360 -180 720 360' fill='none' \
             stroke-linecap='round' font-family='sans-serif' font-size='13'>"
                .to_owned(),
            "<rect x='-360' y='-180' width='720' height='360' fill='white'/>".to_owned(),
        ];
        svg.extend(
            self.marks.iter().map(|mark| format!("<path d='M{}m-5,0h10m-5,-5v10' stroke='black'/>", pixel(*mark))),
        );
        for (index, (mut path, (label, colour))) in paths.into_iter().zip(self.labels.iter().zip(COLOURS)).enumerate() {
            path.dedup();
            let dots: String = path.iter().step_by(stride).map(|point| format!("M{point}h0")).collect();
            svg.push(format!("<path d='M{}' stroke='{colour}'/>", path.join(" ")));
            svg.push(format!("<path d='{dots}' stroke='{colour}' stroke-width='5'/>"));
            svg.push(format!("<text x='-350' y='{}' fill='{colour}'>{label}</text>", 18 * index as i32 - 160));
        }
        Ok(svg.join("\n") + "\n</svg>\n")
    }
}

fn homing() -> Result<String, footwork::Error> {
    let (mut picture, plain) = (Picture::default(), HomingConfig::default());
    let flights = [
        ("behind it: the short way round", -7.5, (2.8, 3.0), plain),
        ("inside its turning circle: away first", -2.2, (0.9, 0.2), plain),
        ("with a flourish of one turn", 3.0, (5.0, -3.5), plain.with_flourish(TAU)),
    ];
    for (label, x, (right, back), config) in flights {
        let (body, target) = (picture.body_at(x, 0.5), picture.mark(x + right, 0.5 + back));
        picture.add(label, Homing::new(body, target, config)?);
    }
    picture.draw(200, 4)
}

fn circle_moves() -> Result<String, footwork::Error> {
    let mut picture = Picture::default();
    let moves = [
        ("Linear", -5.8, Easing::Linear),
        ("InOut(Cubic)", 0.0, Easing::InOut(Curve::Cubic)),
        ("In(Quad)", 5.8, Easing::In(Curve::Quad)),
    ];
    for (label, x, easing) in moves {
        let (body, centre) = (picture.body_at(x + 2.4, 0.8), picture.mark(x, 0.8));
        picture.add(label, CircleMove::by(body, centre, 1.5 * PI, 2.0)?.with_easing(easing));
    }
    picture.draw(120, 4)
}

fn paths() -> Result<String, footwork::Error> {
    let mut picture = Picture::default();
    let lift = picture.body_at(-8.0, 3.8);
    picture.mark(-8.0, -1.8);
    let line = PathMove::line(lift, Vector::new(-8.0, 0.0, -1.8), 3.0)?;
    picture.add("an eased line", line.with_easing(Easing::InOut(Curve::Sine)));
    let curves = [
        (
            "a curve through uneven points",
            (-6.2, 3.5),
            vec![(-5.4, -1.5), (-4.6, -1.7), (-3.8, 2.5), (0.5, -3.0)],
            false,
        ),
        ("a loop", (2.0, 2.5), vec![(3.0, -2.5), (5.0, -0.5), (8.0, -3.0), (7.5, 3.0)], true),
    ];
    for (label, (x, z), stops, is_loop) in curves {
        let body = picture.body_at(x, z);
        let points: Vec<_> = stops.into_iter().map(|(x, z)| Vector::new(x, 0.0, z)).collect();
        picture.marks.extend(&points);
        picture.add(
            label,
            PathMove::through(body, points, 3.0)?.with_config(PathMoveConfig::default().with_loop(is_loop))?,
        );
    }
    picture.draw(180, 5)
}

fn orbits() -> Result<String, footwork::Error> {
    let (mut picture, plain) = (Picture::default(), OrbitConfig::default());
    let (planet, moon, sun) = (picture.body_at(6.5, 0.0), picture.body_at(7.4, 0.0), picture.mark(3.5, 0.0));
    picture.add("a planet", Orbit::new(planet, sun, plain)?);
    picture.add("its moon", Orbit::new(moon, Target::Body(planet), plain.with_period(1.25))?);
    let (latecomer, star) = (picture.body_at(-4.2, 0.8), picture.mark(-5.0, 0.8));
    let mut joining = plain.with_period(4.0).with_radius(2.8);
    joining.join_time = 3.0;
    picture.add("joining a set radius", Orbit::new(latecomer, star, joining)?);
    picture.draw(600, 15)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to draw into")?);
    for (name, picture) in
        [("homing", homing()?), ("circle-moves", circle_moves()?), ("paths", paths()?), ("orbits", orbits()?)]
    {
        std::fs::write(folder.join(format!("{name}.svg")), picture)?;
    }
    Ok(())
}
