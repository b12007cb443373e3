//! Cost against agents, as an SVG with a panel for each ground.

use std::fmt::Write;

use crate::measure::{Cost, Row};
use crate::options::COUNTS;
use crate::scenes::Scene;

const PANEL: f64 = 270.0;
/// A name, a colour, and where to find its cost.
type Series = (&'static str, &'static str, fn(&Row) -> Option<Cost>);
const SERIES: [Series; 3] = [
    ("rapier's controller", "#d1495b", |row| row.rapier),
    ("footwork", "#00798c", |row| Some(row.ours)),
    ("floor", "#8d99ae", |row| row.floor),
];

pub fn draw(rows: &[Row]) -> String {
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='870' height='330' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='20'>µs an agent a tick, on one thread, against the number of agents</text>\n",
    );
    let mut put = |element: String| writeln!(svg, "{element}").expect("a string has room");
    let y = |micros: f64| 290.0 - (micros / 0.3).log10() * 80.0;
    for (index, (name, colour, _)) in SERIES.iter().enumerate() {
        put(format!("<text x='{}' y='20' fill='{colour}' font-weight='bold'>{name}</text>", [560, 700, 780][index]));
    }
    for (panel, scene) in [Scene::Cuboid, Scene::Heightfield, Scene::Mesh].into_iter().enumerate() {
        let left = 50.0 + PANEL * panel as f64;
        let x = |agents: usize| left + 15.0 + ((agents as f64).log10() - 2.0) * 65.0;
        put(format!("<text x='{left}' y='45' font-weight='bold'>{scene:?}</text>"));
        for micros in [0.3, 1.0, 3.0, 10.0, 30.0, 100.0] {
            put(format!("<path d='M{left} {:.1}h225' stroke='#e4e4e4'/>", y(micros)));
            put(format!("<text x='{}' y='{:.1}' text-anchor='end'>{micros}</text>", left - 5.0, y(micros) + 4.0));
        }
        for agents in COUNTS {
            put(format!("<text x='{:.1}' y='310' text-anchor='middle'>{agents}</text>", x(agents)));
        }
        for (_, colour, cost) in SERIES {
            let rows = rows.iter().filter(|row| row.scene == scene && row.threads == 1);
            let points: Vec<_> =
                rows.filter_map(|row| Some(format!("{:.1},{:.1}", x(row.agents), y(cost(row)?.whole())))).collect();
            put(format!("<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2.5'/>", points.join(" ")));
        }
    }
    svg + "</svg>\n"
}
