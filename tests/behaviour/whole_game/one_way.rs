//! The game's hook for one-way platforms, and what those promise: to hold a walker up until it asks to drop.

use super::orders::Order;
use crate::audit::observed::{Figure, Observed};
use crate::audit::stepped::is_walker;
use crate::rig::*;

/// A drop excuses going through the platforms within this many steps of the feet, for this many seconds of its own time.
const DROP_DEPTH: Real = 1.5;
const DROP_TIME: Real = 1.5;

pub struct Hooks {
    /// Each load, and the walker that it is fixed to.
    carriers: Vec<(RigidBodyHandle, RigidBodyHandle)>,
}

impl Hooks {
    pub fn for_step_of(world: &PhysicsWorld) -> Self {
        let fixed = world.impulse_joints.iter().filter(|(_, joint)| joint.data.as_fixed().is_some());
        let pairs = fixed.map(|(_, joint)| (joint.body2(), joint.body1()));
        Self { carriers: pairs.filter(|(_, carrier)| is_walker(&world.bodies[*carrier])).collect() }
    }
}

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let passes = |body: Option<RigidBodyHandle>, platform: ColliderHandle| {
            let carrier = self.carriers.iter().find(|(load, _)| Some(*load) == body).map(|(_, carrier)| *carrier);
            let platform = &pair.colliders[platform];
            !platform.active_hooks().is_empty()
                && carrier.or(body).is_some_and(|body| passes_one_way(body, platform, pair.bodies, pair.colliders))
        };
        let is_passing = passes(pair.rigid_body1, pair.collider2) || passes(pair.rigid_body2, pair.collider1);
        (!is_passing).then(SolverFlags::default)
    }
}

#[derive(Default)]
pub struct OneWayCheck {
    /// The platform whose middle part it was last wholly over, and whether it stood on that.
    over: Option<(ColliderHandle, bool)>,
    may_pass: Vec<ColliderHandle>,
    may_pass_for: Real,
    pub drops: usize,
}

impl OneWayCheck {
    pub fn check(&mut self, seen: &Observed<'_>, orders: &[Order]) -> Option<String> {
        let (world, walker) = (seen.stepped.world, seen.walker);
        let asks_to_drop = orders.iter().any(|order| matches!(order, Order::DropThrough));
        let platforms =
            || world.colliders.iter().map(|(handle, _)| handle).filter(|it| seen.stepped.surface(*it).is_one_way());
        self.may_pass_for -= seen.stepped.dt() * walker.time_scale();
        if asks_to_drop {
            let reach = DROP_DEPTH * walker.config().ground.step_height + seen.feet.distance(seen.from);
            let is_near = |platform: &ColliderHandle| feet_over(seen, *platform).y.abs() < reach;
            (self.may_pass, self.may_pass_for) = (platforms().filter(is_near).collect(), DROP_TIME);
        }
        let Figure { knee, radius, .. } = seen.figure;
        // How far the feet are over a platform's top, unless they are by its edge.
        let height_over = |platform: ColliderHandle| {
            let (half_width, feet) =
                (world.colliders[platform].shape().compute_local_aabb().half_extents().x, feet_over(seen, platform));
            (level(feet).abs().max_element() < half_width - 2.0 * radius).then_some(feet.y)
        };
        let is_moved_by_game = orders.iter().any(|order| order.is_arrival()) || seen.asked.is_disturbed;
        let before = self.over.take().filter(|_| !is_moved_by_game && walker.state() != WalkerState::Suspended);
        let ground = walker.ground().map(|ground| ground.collider);
        let below = platforms()
            .filter_map(|platform| Some((platform, height_over(platform).filter(|height| *height > -0.01)?)));
        let nearest = below.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(platform, _)| platform);
        let may_pass = |platform: &ColliderHandle| self.may_pass_for > 0.0 && self.may_pass.contains(platform);
        let held = before
            .map(|(platform, _)| platform)
            .filter(|platform| !may_pass(platform))
            .filter(|it| height_over(*it).is_some_and(|height| (-knee..0.0).contains(&height)));
        self.over = held.or(nearest).map(|platform| (platform, ground == Some(platform)));

        let (platform, stood_on_it) = before?;
        let height = height_over(platform)?;
        let is_on_foot = matches!(walker.state(), WalkerState::Idle | WalkerState::Walking | WalkerState::Running);
        if asks_to_drop && stood_on_it {
            self.drops += 1;
            if is_on_foot && walker.time_scale() > 0.0 && ground == Some(platform) {
                return Some("did not drop through its platform".into());
            }
        }
        (height <= -knee && !may_pass(&platform)).then(|| format!("sank through a one-way platform: {:.2} m", -height))
    }
}

/// From the middle of its top, in its own frame.
fn feet_over(seen: &Observed<'_>, platform: ColliderHandle) -> Vector {
    let platform = &seen.stepped.world.colliders[platform];
    let bounds = platform.shape().compute_local_aabb();
    platform.position().inverse_transform_point(seen.feet) - bounds.center().with_y(bounds.maxs.y)
}
