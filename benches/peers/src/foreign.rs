//! The peers' wrappers in `cpp`, made safe. `Vector` is three floats, so a slice of them is passed as it is.

use std::ffi::c_void;
use std::marker::PhantomData;

use footwork::WalkerConfig;
use rapier3d::prelude::{Real, Vector};

use crate::level::Level;
use crate::timing::DT;

#[repr(C)]
struct Mesh {
    vertices: *const Vector,
    vertex_count: i32,
    triangles: *const [u32; 3],
    triangle_count: i32,
}

impl Mesh {
    fn of(level: &Level) -> Self {
        let (vertices, triangles) = (level.mesh().vertices(), level.mesh().indices());
        Self {
            vertices: vertices.as_ptr(),
            vertex_count: vertices.len() as i32,
            triangles: triangles.as_ptr(),
            triangle_count: triangles.len() as i32,
        }
    }
}

#[repr(C)]
struct Agent {
    radius: Real,
    height: Real,
    step: Real,
    slope: Real,
    speed: Real,
    acceleration: Real,
}

impl Agent {
    fn like_default_walker() -> Self {
        let WalkerConfig { body, ground, stride, .. } = WalkerConfig::default();
        Self {
            radius: body.radius,
            height: body.height,
            step: ground.step_height,
            slope: ground.slope_limit,
            speed: stride.speed,
            acceleration: stride.acceleration.unwrap_or(Real::MAX),
        }
    }
}

unsafe extern "C" {
    fn jolt_new(level: &Mesh, agent: &Agent, feet: *const Vector, count: i32) -> *mut c_void;
    fn jolt_tick(world: *mut c_void, velocities: *const Vector, dt: Real, feet: *mut Vector);
    fn jolt_free(world: *mut c_void);
    fn recast_bake(level: &Mesh, agent: &Agent) -> *mut c_void;
    fn recast_rebake_at(navigation: *mut c_void, point: &Vector);
    fn recast_free(navigation: *mut c_void);
    fn detour_path(navigation: *const c_void, from: &Vector, to: &Vector) -> Real;
    fn crowd_start(navigation: *mut c_void, feet: *const Vector, count: i32, is_cheapest: bool);
    fn crowd_go_to(navigation: *mut c_void, index: i32, goal: &Vector);
    fn crowd_tick(navigation: *mut c_void, dt: Real, feet: *mut Vector);
}

/// Jolt's characters in a level.
pub struct Jolt {
    world: *mut c_void,
    feet: Vec<Vector>,
}

impl Jolt {
    pub fn new(level: &Level, starts: &[Vector]) -> Self {
        // SAFETY: each pointer comes with its own count, and Jolt copies what they point to.
        let world =
            unsafe { jolt_new(&Mesh::of(level), &Agent::like_default_walker(), starts.as_ptr(), starts.len() as i32) };
        Self { world, feet: starts.to_vec() }
    }

    pub fn tick(&mut self, velocities: &[Vector]) {
        assert_eq!(velocities.len(), self.feet.len());
        // SAFETY: both lists have one vector for each character.
        unsafe { jolt_tick(self.world, velocities.as_ptr(), DT, self.feet.as_mut_ptr()) }
    }

    pub fn feet(&self) -> &[Vector] {
        &self.feet
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: nothing else has the pointer.
        unsafe { jolt_free(self.world) }
    }
}

/// A level's mesh, baked by Recast and searched by Detour.
pub struct Recast<'a> {
    navigation: *mut c_void,
    level: PhantomData<&'a Level>,
}

impl<'a> Recast<'a> {
    pub fn bake(level: &'a Level) -> Self {
        // SAFETY: it keeps pointers into the level, which it borrows.
        Self { navigation: unsafe { recast_bake(&Mesh::of(level), &Agent::like_default_walker()) }, level: PhantomData }
    }

    pub fn rebake_tile_at(&mut self, point: Vector) {
        // SAFETY: the pointer is live until the drop.
        unsafe { recast_rebake_at(self.navigation, &point) }
    }

    pub fn path_length(&self, from: Vector, to: Vector) -> Option<Real> {
        // SAFETY: the pointer is live until the drop, and no other thread has it.
        Some(unsafe { detour_path(self.navigation, &from, &to) }).filter(|length| *length >= 0.0)
    }
}

impl Drop for Recast<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing else has the pointer.
        unsafe { recast_free(self.navigation) }
    }
}

pub struct DetourCrowd<'a> {
    mesh: Recast<'a>,
    feet: Vec<Vector>,
}

impl<'a> DetourCrowd<'a> {
    /// It has its demo's own avoidance, or else the cheapest that the demo offers.
    pub fn new(mesh: Recast<'a>, starts: &[Vector], is_cheapest: bool) -> Self {
        // SAFETY: the pointer comes with its own count.
        unsafe { crowd_start(mesh.navigation, starts.as_ptr(), starts.len() as i32, is_cheapest) };
        Self { mesh, feet: starts.to_vec() }
    }

    pub fn go_to(&mut self, agent: usize, goal: Vector) {
        // SAFETY: the crowd checks the index.
        unsafe { crowd_go_to(self.mesh.navigation, agent as i32, &goal) }
    }

    pub fn tick(&mut self) {
        // SAFETY: the list has one vector for each agent.
        unsafe { crowd_tick(self.mesh.navigation, DT, self.feet.as_mut_ptr()) }
    }

    pub fn feet(&self) -> &[Vector] {
        &self.feet
    }
}
