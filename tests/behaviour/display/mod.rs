mod camera;
mod feet;
mod limbs;
mod motion;
#[cfg(feature = "serde")]
mod storing;

use crate::rig::*;
use crate::traversal::course::*;

/// A walker that a gait follows.
struct Strider {
    course: Course,
    gait: Gait,
    footsteps: Vec<Footstep>,
}

impl Strider {
    fn among(rate: Real, frame: Frame, make: Make, blocks: &[Block], feet: Vector) -> Self {
        Self::on(Course::new(rate, frame, colliders_of(make, blocks), feet))
    }

    /// It has stood for a moment.
    fn on(course: Course) -> Self {
        let mut strider = Self { course, gait: Gait::default(), footsteps: Vec::new() };
        strider.run(0.3);
        strider.footsteps.clear();
        strider
    }

    fn tick(&mut self) {
        self.course.tick();
        self.gait.follow(&self.course.hero.walker, &View::from(&self.course.hero.world)).unwrap();
        self.footsteps.extend(self.gait.footsteps());
    }

    fn run(&mut self, seconds: Real) {
        self.watch(seconds, |_| ());
    }

    fn watch(&mut self, seconds: Real, mut each: impl FnMut(&mut Self)) {
        for _ in 0..self.course.hero.ticks_in(seconds) {
            self.tick();
            each(self);
        }
    }

    /// In the scenery's own frame.
    fn soles(&self) -> [Vector; 2] {
        self.gait.feet().map(|foot| self.course.pose().inverse_transform_point(foot.position))
    }
}

fn flight(riser: Real, tread: Real) -> Vec<Block> {
    [vec![floor()], stairs(40, riser, tread)].concat()
}
