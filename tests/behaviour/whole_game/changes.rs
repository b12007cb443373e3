//! The ways in which a game changes a collider by hand.

use fastrand::Rng;

use super::player::Hero;
use crate::audit::observed::Figure;
use crate::audit::stepped::{loads_of, overlaps};
use crate::rig::*;

/// Where a collider is put when it is moved out of the way.
const STORE: Vector = Vector::new(0.0, -30.0, 0.0);
/// Nothing turns up nearer than this to a capsule, in metres.
const CLEARANCE: Real = 0.03;
const CHANGES_A_SECOND: Real = 1.0;

#[derive(Clone)]
pub struct Form {
    pub shape: SharedShape,
    pub pose: Pose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// Each form has a collider, and one is enabled.
    Enabling,
    EnablingBodies,
    /// The forms share a shape.
    Moving,
    MovingItsBody,
    /// One collider is removed as the next is inserted.
    Replacing,
    /// By `set_shape`.
    Reshaping,
    /// By `shape_mut`.
    EditingInPlace,
}

/// A change that has been made.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub way: Way,
    pub bounds: Aabb,
    pub is_after_update: bool,
}

impl Change {
    /// Whether it is near enough to a walker whose feet are at `feet` to matter to it.
    pub fn is_near(&self, walker: &Walker, feet: Vector) -> bool {
        const REACH: Real = 1.0;
        let BodyConfig { radius, height, .. } = walker.config().body;
        self.bounds.add_half_extents(v(radius, height, radius) + REACH).contains_local_point(feet)
    }
}

/// A piece of scenery that takes one of several forms, or is absent.
#[derive(Clone)]
pub struct Changer {
    forms: Vec<Option<Form>>,
    now: usize,
    way: Way,
    colliders: Vec<ColliderHandle>,
    /// Whether it waits to turn up until a walker is about to fall past.
    catches_fallers: bool,
}

impl Changer {
    pub fn new(world: &mut PhysicsWorld, forms: Vec<Option<Form>>, way: Way, catches_fallers: bool) -> Self {
        let any_form = forms.iter().flatten().next().expect("it has a form");
        let count = if matches!(way, Way::Enabling | Way::EnablingBodies) { forms.len() } else { 1 };
        let insert = |form: &Option<Form>| {
            let Form { shape, pose } = form.as_ref().unwrap_or(any_form).clone();
            match way {
                Way::EnablingBodies | Way::MovingItsBody => {
                    world.insert(RigidBodyBuilder::fixed().pose(pose), ColliderBuilder::new(shape)).1
                }
                _ => world.insert_collider(ColliderBuilder::new(shape).position(pose), None),
            }
        };
        let colliders = forms.iter().take(count).map(insert).collect();
        let mut changer = Self { forms, now: 0, way, colliders, catches_fallers };
        changer.take_form(world, 0, Vector::ZERO);
        changer
    }

    /// It is called both before the update and after it.
    pub fn maybe_change(
        &mut self,
        world: &mut PhysicsWorld,
        heroes: &[Hero],
        origin: Vector,
        is_after_update: bool,
        rng: &mut Rng,
    ) -> Option<Change> {
        let dt = world.integration_parameters.dt;
        let next = (self.now + rng.usize(1..self.forms.len())) % self.forms.len();
        let bounds_of = |form: &Form| form.shape.compute_aabb(&form.pose.append_translation(origin));
        let is_due = match &self.forms[next] {
            Some(form) if self.catches_fallers => {
                heroes.iter().any(|hero| is_about_to_fall_onto(world, hero, bounds_of(form))) && rng.bool()
            }
            _ => rng.f32() < 0.5 * CHANGES_A_SECOND * dt,
        };
        let is_in_the_way = |hero| self.forms[next].as_ref().is_some_and(|form| cuts(world, hero, form, origin));
        if !is_due || heroes.iter().any(is_in_the_way) {
            return None;
        }
        let bounds = [self.now, next].into_iter().filter_map(|index| self.forms[index].as_ref()).map(bounds_of);
        let bounds = Aabb::from_points(bounds.flat_map(|bounds| [bounds.mins, bounds.maxs]));
        self.take_form(world, next, origin);
        Some(Change { way: self.way, bounds, is_after_update })
    }

    fn take_form(&mut self, world: &mut PhysicsWorld, next: usize, origin: Vector) {
        self.now = next;
        let (form, first) = (self.forms[next].as_ref(), self.colliders[0]);
        let pose = form.map_or(Pose::from_translation(STORE), |form| form.pose).append_translation(origin);
        let shape = || form.expect("what is reshaped is never absent").shape.clone();
        match self.way {
            Way::Enabling | Way::EnablingBodies => {
                for (index, &collider) in self.colliders.iter().enumerate() {
                    let is_enabled = index == next && form.is_some();
                    match world.colliders[collider].parent() {
                        Some(body) => world.bodies[body].set_enabled(is_enabled),
                        None => world.colliders[collider].set_enabled(is_enabled),
                    }
                }
            }
            Way::Moving | Way::MovingItsBody => match world.colliders[first].parent() {
                Some(body) => world.bodies[body].set_position(pose, true),
                None => world.colliders[first].set_position(pose),
            },
            Way::Replacing => {
                world.remove_collider(first);
                let shape = form.map_or(SharedShape::ball(0.1), |form| form.shape.clone());
                self.colliders[0] = world.insert_collider(ColliderBuilder::new(shape).position(pose), None);
            }
            Way::Reshaping => world.colliders[first].set_shape(shape()),
            Way::EditingInPlace => edit_into(world.colliders[first].shape_mut(), &*shape()),
        }
    }
}

fn edit_into(shape: &mut dyn Shape, wanted: &dyn Shape) {
    if let Some(compound) = shape.as_compound_mut() {
        *compound = wanted.as_compound().unwrap().clone();
    } else if let Some(voxels) = shape.as_voxels_mut() {
        let filled = |voxels: &Voxels| {
            voxels.voxels().filter(|voxel| !voxel.state.is_empty()).map(|voxel| voxel.grid_coords).collect::<Vec<_>>()
        };
        let (old, new) = (filled(voxels), filled(wanted.as_voxels().unwrap()));
        new.iter().for_each(|cell| _ = voxels.set_voxel(*cell, true));
        old.iter().filter(|cell| !new.contains(cell)).for_each(|cell| _ = voxels.set_voxel(*cell, false));
    }
}

/// Whether the feet will be within 0.3 m of the top of `bounds` after one more tick, and still above it.
fn is_about_to_fall_onto(world: &PhysicsWorld, hero: &Hero, bounds: Aabb) -> bool {
    let body = &world.bodies[hero.body()];
    let next = body.translation() + body.linvel() * world.integration_parameters.dt;
    let over = Aabb::new(bounds.mins.with_y(bounds.maxs.y + 0.05), bounds.maxs + Vector::Y * 0.3);
    body.linvel().y < -1.0 && over.contains_local_point(next)
}

/// Whether `form` would be in a walker's capsule or its load, now or after the coming step.
fn cuts(world: &PhysicsWorld, hero: &Hero, form: &Form, origin: Vector) -> bool {
    let (body, Figure { knee, head, radius }) = (&world.bodies[hero.body()], Figure::of(world, &hero.walker));
    let capsule = Capsule::new(Vector::Y * knee, Vector::Y * head, radius + CLEARANCE);
    [0.0, 0.5, 1.0].into_iter().any(|share| {
        let feet = body.translation() + body.linvel() * (share * world.integration_parameters.dt);
        let cuts_load = |load: ColliderHandle| {
            let pose = world.colliders[load].position().append_translation(feet - body.translation() - origin);
            overlaps(&pose, world.colliders[load].shape(), &form.pose, &*form.shape)
        };
        overlaps(&Pose::from_translation(feet - origin), &capsule, &form.pose, &*form.shape)
            || loads_of(world, &hero.walker).any(cuts_load)
    })
}
