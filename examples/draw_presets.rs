//! Plots how each preset moves: `cargo run --example draw_presets -- docs/images/presets.svg`.

use std::error::Error;
use std::ops::Range;

use footwork::{Controller, Walker, WalkerConfig};
use rapier3d::prelude::*;

const COLOURS: [&str; 4] = ["#777777", "#00798c", "#d1495b", "#e09f1f"];
/// Of a plot, and of the cell that it is in, in pixels.
const PLOT: [Real; 2] = [220.0, 130.0];
const CELL: [Real; 2] = [270.0, 190.0];
const COLUMNS: usize = 3;
/// The walker runs along +X for this many seconds, and is at the origin at time zero.
const RUN_UP: Real = 1.0;

/// How a walker is after one tick.
struct Sample {
    time: Real,
    feet: Vector,
    speed: Real,
}

struct Plot {
    title: &'static str,
    across: (&'static str, Range<Real>),
    up: (&'static str, Range<Real>),
    has_stairs: bool,
    press: fn(&mut Walker, Real),
    point: fn(&Sample) -> [Real; 2],
}

fn plots() -> [Plot; 6] {
    let speed = |title, seconds, press| Plot {
        title,
        across: ("s", -0.1..seconds),
        up: ("m/s", 0.0..9.0),
        has_stairs: false,
        press,
        point: |it| [it.time, it.speed],
    };
    let jump = |walker: &mut Walker, time| walker.set_jump(time >= 0.0);
    [
        speed("A start, and a stop at 0.5 s", 0.8, |walker, time| {
            walker.walk(Vector::X * Real::from((0.0..0.5).contains(&time)))
        }),
        speed("A reversal", 0.8, |walker, time| walker.walk(Vector::X * if time < 0.0 { 1.0 } else { -1.0 })),
        Plot {
            across: ("m ahead", -2.0..1.0),
            up: ("m aside", -0.5..1.5),
            point: |it| [it.feet.x, -it.feet.z],
            ..speed("Its path, from above", 0.0, |walker, time| {
                walker.walk(Vector::X * if time < 0.0 { 1.0 } else { -1.0 })
            })
        },
        Plot { up: ("m high", 0.0..2.5), point: |it| [it.time, it.feet.y], ..speed("A running jump", 1.2, jump) },
        speed("The stick let go at take-off", 1.2, |walker, time| {
            walker.set_jump(time >= 0.0);
            walker.walk(Vector::X * Real::from(time < 0.0));
        }),
        Plot { has_stairs: true, ..speed("Level speed up stairs", 0.8, |_, _| {}) },
    ]
}

fn record(plot: &Plot, config: WalkerConfig) -> Result<Vec<Sample>, footwork::Error> {
    let mut world = PhysicsWorld::default();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
    let mut walker = Walker::spawn(&mut world, Vector::ZERO, config.with_local_forward(Vector::X))?;
    let dt = world.integration_parameters.dt;
    let run_up = (RUN_UP / dt).round() as i32;
    let mut samples = Vec::new();
    for tick in -run_up..2 * run_up {
        let before = world.bodies[walker.body()].translation();
        for step in (1..30).filter(|_| plot.has_stairs && tick == 0) {
            let corner = before + Vector::new(0.3 + 0.28 * step as Real, 0.18 * step as Real, 0.0);
            world.insert_collider(
                ColliderBuilder::cuboid(1.0, 1.0, 1.0).translation(corner + Vector::X - Vector::Y),
                None,
            );
        }
        walker.walk(Vector::X);
        (plot.press)(&mut walker, tick as Real * dt);
        walker.update(&mut world)?;
        world.step();
        let feet = world.bodies[walker.body()].translation();
        samples.push(Sample { time: (tick + 1) as Real * dt, feet, speed: (feet - before).with_y(0.0).length() / dt });
    }
    let origin = samples[run_up as usize - 1].feet;
    Ok(samples.into_iter().map(|it| Sample { feet: it.feet - origin, ..it }).collect())
}

fn draw(plot: &Plot, presets: &[(&str, WalkerConfig)]) -> Result<String, footwork::Error> {
    let ([width, height], (across, xs), (up, ys)) = (PLOT, &plot.across, &plot.up);
    let share = |value: Real, range: &Range<Real>| (value - range.start) / (range.end - range.start);
    let mut svg = format!(
        "<rect width='{width}' height='{height}' stroke='#cccccc'/><g fill='black'><text y='-8'>{}</text>\
         <text x='-4' y='10' text-anchor='end'>{}</text><text x='-4' y='{height}' text-anchor='end'>{}</text>\
         <text x='6' y='14'>{up}</text><text y='{below}'>{}</text>\
         <text x='{width}' y='{below}' text-anchor='end'>{} {across}</text></g>",
        plot.title,
        ys.end,
        ys.start,
        xs.start,
        xs.end,
        below = height + 15.0,
    );
    for ((_, config), colour) in presets.iter().zip(COLOURS) {
        let shown = record(plot, *config)?.into_iter().map(|it| (plot.point)(&it)).filter(|[x, _]| xs.contains(x));
        let points: Vec<_> =
            shown.map(|[x, y]| format!("{:.1},{:.1}", width * share(x, xs), height * (1.0 - share(y, ys)))).collect();
        svg += &format!("<path d='M{}' stroke='{colour}' stroke-width='1.5'/>", points.join(" "));
    }
    Ok(svg)
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("give the file to draw into")?;
    let presets = [
        ("default", WalkerConfig::default()),
        ("adventure", WalkerConfig::adventure()),
        ("platformer", WalkerConfig::platformer()),
        ("shooter", WalkerConfig::shooter()),
    ];
    let (width, height) = (CELL[0] * COLUMNS as Real, 2.0 * CELL[1] + 20.0);
    let mut svg = vec![format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' fill='none' font-family='sans-serif' \
         font-size='12'><rect width='{width}' height='{height}' fill='white'/>"
    )];
    for (index, ((name, _), colour)) in presets.iter().zip(COLOURS).enumerate() {
        svg.push(format!("<text x='{}' y='18' fill='{colour}'>{name}</text>", 35 + 90 * index));
    }
    for (index, plot) in plots().iter().enumerate() {
        let (x, y) = ((index % COLUMNS) as Real * CELL[0] + 35.0, (index / COLUMNS) as Real * CELL[1] + 55.0);
        svg.push(format!("<g transform='translate({x},{y})'>{}</g>", draw(plot, &presets)?));
    }
    Ok(std::fs::write(file, svg.join("\n") + "\n</svg>\n")?)
}
