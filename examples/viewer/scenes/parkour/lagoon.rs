//! The water, with its banks, its current and its beach.

use super::{CURRENT, STILL_WATER, block};
use crate::art::Finish::{Liquid, Matt, Tiled};
use crate::art::palette::*;
use crate::art::{Mesh, Sketch};
use crate::player::Player;
use crate::scenes::island;
use crate::stage::{Solid, Stage};
use fastrand::Rng;
use footwork::WalkerEvent;
use rapier3d::prelude::*;

pub const LEVEL: f32 = -0.4;
pub const BED: f32 = -5.5;
pub const BEACH: f32 = 0.6;
pub const NEAR: f32 = 20.0;
pub const FLOW: Vector = Vector::new(2.0, 0.0, 0.0);
const FAR: f32 = -54.0;
const HALF_WIDTH: f32 = 18.0;
const BANK_WIDTH: f32 = 4.0;
/// The current runs between these values of z.
const STREAM: [f32; 2] = [-28.0, -22.0];
const BEACH_SLOPE: f32 = 0.3;
/// How long a ripple lasts and how often a swimmer makes one, in seconds, and how fast it spreads, in m/s.
const RIPPLE_TIME: f32 = 1.2;
const RIPPLE_INTERVAL: f32 = 0.35;
const RIPPLE_SPEED: f32 = 1.1;

#[derive(Clone)]
struct Ripple {
    centre: Vector,
    age: f32,
    size: f32,
}

#[derive(Clone)]
pub struct Lagoon {
    seconds: f32,
    ripples: Vec<Ripple>,
}

impl Lagoon {
    pub fn build(stage: &mut Stage) -> Self {
        let outside = HALF_WIDTH + BANK_WIDTH;
        block(stage, [-outside, BED - 1.0, FAR - 10.0], [outside, BED, NEAR + BANK_WIDTH], Matt.of(MIST));
        block(stage, [-outside, BED, FAR], [-HALF_WIDTH, 0.0, NEAR], Tiled.of(GRASS));
        block(stage, [HALF_WIDTH, BED, FAR], [outside, 0.0, NEAR], Tiled.of(GRASS));
        block(stage, [-outside, BED, NEAR], [outside, 0.0, NEAR + BANK_WIDTH], Tiled.of(GRASS));
        beach(stage);
        for (far, near, kind) in
            [(FAR, STREAM[0], STILL_WATER), (STREAM[0], STREAM[1], CURRENT), (STREAM[1], NEAR, STILL_WATER)]
        {
            let volume = ColliderBuilder::cuboid(HALF_WIDTH, (LEVEL - BED) / 2.0, (near - far) / 2.0).sensor(true);
            let centre = Vector::new(0.0, LEVEL.midpoint(BED), near.midpoint(far));
            stage.world.insert_collider(volume.user_data(kind).translation(centre), None);
        }
        let [a, b, c, d] = [(-1.0, NEAR), (1.0, NEAR), (1.0, FAR), (-1.0, FAR)]
            .map(|(side, z)| Vector::new(side * HALF_WIDTH, LEVEL, z));
        stage.scenery.add(Mesh::sheet([[a, b, c], [a, c, d]]), Liquid.of(SEA));
        stage.label("Current", [-4.0, LEVEL + 0.6, STREAM[0].midpoint(STREAM[1])]);
        Self { seconds: 0.0, ripples: Vec::new() }
    }

    pub fn update(&mut self, world: &PhysicsWorld, player: &Player) {
        let dt = world.integration_parameters.dt;
        self.seconds += dt;
        self.ripples.iter_mut().for_each(|ripple| ripple.age += dt);
        self.ripples.retain(|ripple| ripple.age < RIPPLE_TIME);

        let walker = &player.hero.walker;
        let breaks_surface = (f32::EPSILON..walker.height()).contains(&player.parkour().traversal.swimming.depth());
        let centre = player.feet().with_y(LEVEL + 0.02);
        if walker.events().iter().any(|event| matches!(event, WalkerEvent::Splashed { .. })) {
            self.ripples.extend([1.5, 2.5, 3.5].map(|size| Ripple { centre, age: 0.0, size }));
        } else if breaks_surface && self.ripples.last().is_none_or(|last| last.age > RIPPLE_INTERVAL) {
            self.ripples.push(Ripple { centre, age: 0.0, size: 1.0 });
        }
    }

    pub fn sketch(&self, sketch: &mut Sketch) {
        for Ripple { centre, age, size } in &self.ripples {
            let rim = centre + Vector::X * (0.35 + RIPPLE_SPEED * age * size);
            sketch.circle(*centre, Vector::Y, rim, WHITE, 3.0 * (1.0 - age / RIPPLE_TIME));
        }
        // Wavelets swell and fade all over the water, and those in the current run with it.
        let random = &mut Rng::with_seed(1);
        for _ in 0..420 {
            let z = FAR + (NEAR - FAR) * random.f32();
            let swell = (1.3 * self.seconds + 7.0 * random.f32()).sin().max(0.0);
            let is_in_stream = (STREAM[0]..STREAM[1]).contains(&z);
            let (drift, length) = if is_in_stream { (FLOW.x * self.seconds, 0.9) } else { (0.0, 0.35 * swell) };
            let span = HALF_WIDTH - 1.0;
            let middle = Vector::new((2.0 * span * random.f32() + drift) % (2.0 * span) - span, LEVEL + 0.06, z);
            for side in [-length, length].into_iter().filter(|side| *side != 0.0) {
                sketch.line(middle, middle + Vector::new(side, -0.05, 0.0), ICE, 2.0);
            }
        }
    }
}

fn beach(stage: &mut Stage) {
    const THICKNESS: f32 = 1.0;
    let length = (BEACH - BED) / BEACH_SLOPE.sin();
    let crest = Pose::new(Vector::new(0.0, BEACH, FAR), Vector::X * BEACH_SLOPE);
    let slope = Solid::block([2.0 * HALF_WIDTH, THICKNESS, length], Matt.of(SAND));
    stage.fix_posed(slope, crest.prepend_translation(Vector::new(0.0, -THICKNESS / 2.0, length / 2.0)));
    let outside = HALF_WIDTH + BANK_WIDTH;
    block(stage, [-outside, BED, FAR - 10.0], [outside, BEACH, FAR], Tiled.of(SAND));
    let random = &mut Rng::with_seed(4);
    for x in [-15.0, -9.0, -4.0, 5.0, 11.0, 17.0] {
        stage.fix(island::tree(random, 1.2), [x, BEACH, FAR - 4.0 - 4.0 * random.f32()]);
    }
}
