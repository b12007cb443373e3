//! Walkers, homing flight, paths and orbits for [rapier3d], all driven through rigid-body velocities.
//!
//! The game keeps its own world and calls its own `step`. A controller reads the world and sets one body's
//! velocities, and rapier's solver does the colliding, pushing and being pushed.
//!
//! ```
//! use footwork::{Controller, Stick, Walker, WalkerConfig};
//! use rapier3d::prelude::*;
//!
//! let mut world = PhysicsWorld::default();
//! world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
//! let mut hero = Walker::spawn(&mut world, Vector::new(0.0, 0.5, 0.0), WalkerConfig::default())?;
//!
//! // each fixed tick
//! # let (camera_forward, jump_button_is_down) = (-Vector::Z, false);
//! hero.walk(Stick::new(0.0, 1.0).direction(camera_forward, Vector::Y));
//! hero.set_jump(jump_button_is_down);
//! hero.update(&mut world)?;
//! world.step();
//! # Ok::<(), footwork::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Move a character | [`Walker`], set up by [`WalkerConfig`] |
//! | Make ice, mud, belts and wind | [`Surface`] |
//! | Climb, swim and fly | [`Traversal`] and [`Fly`], in a [`Character`] |
//! | Run along walls, slide, vault and swing | [`Parkour`] |
//! | Pick things up and throw them | [`Carry`] |
//! | Hand it to a seat or a ragdoll | [`Walker::suspend`] |
//! | See through its eyes | [`Walker::first_person`] and [`Eye`] |
//! | Animate it, and plant its feet | [`Gait`] and [`Limb`] |
//! | Watch it from behind | [`FollowCamera`] |
//! | Send it somewhere | [`Navigator`], and `NavMesh` for finding paths |
//! | Give it a new way of moving | [`Ability`], in a [`Character`] |
//! | Fly a body at a [`Target`] | [`Homing`] |
//! | Swing a body round a centre, or keep it circling | [`CircleMove`], [`Orbit`] |
//! | Move a body along a line or a curve | [`PathMove`] |
//! | Chain those | [`Sequence`] |
//! | Read a gamepad or a touch screen, and run fixed ticks | [`input`] |
//! | Predict a player in a networked game | [`Predictor`], [`InputBuffer`] and [`RemotePlayer`] |
//! | Update a crowd | [`update_all`] |
//! | Make rapier's step quicker on meshes | [`CapsuleDispatcher`] |
//! | Use loose sets or a ground filter | [`Physics`] |
//! | Write a controller, or schedule planning yourself | [`Controller`], [`View`], [`Plan`] |
//!
//! # Conventions
//!
//! - Units are metres, seconds and radians. The time step and gravity come from the world.
//! - Axes are right-handed. Up is +Y and forward is a body's −Z, unless the settings say otherwise. A positive angle
//!   is counter-clockwise, seen from the tip of its axis.
//! - Results are rapier's types. Arguments that take `impl Into<Vector>` accept nalgebra's vectors and points too.
//! - Controllers are plain values that hold a body's handle. Keep them wherever you like.
//! - Bad input gives an [`Error`] that names the cause. Nothing that is not finite reaches rapier.
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `gamepad` | `input::Gamepads`, through gilrs. On Linux it needs `libudev-dev` to build |
//! | `navigation` | `NavMesh`, baked with rerecast |
//! | `parallel` | Planning on rayon's threads, and rapier's `parallel` |
//! | `serde` | Storing settings and controllers, and rapier's `serde-serialize` |
//! | `enhanced-determinism` | Rapier's feature of that name, which takes footwork's trigonometry with it |
//! | `viewer` | What the viewer example needs. A game has no use for it |

#![deny(missing_docs, missing_debug_implementations)]
#![forbid(unsafe_code)]

mod abilities;
mod check;
mod dispatcher;
mod display;
mod error;
mod geometry;
pub mod input;
mod math;
mod motion;
mod nav;
mod net;
mod packed;
mod stored;
mod walker;
mod world;

pub use abilities::{
    Carry, CarryConfig, CarryRefusal, ClimbConfig, CrouchSlide, Fly, FlyConfig, FreeClimb, HeldPlace, Hold,
    LadderClimb, LadderConfig, LedgeConfig, LedgeGrab, Parkour, RopeConfig, RopeSwing, SlideConfig, Swim, SwimConfig,
    Traversal, Vault, VaultConfig, WallConfig, WallRun, WallRunConfig, WallSlide, ZipLine, ZipLineConfig,
};
pub use dispatcher::CapsuleDispatcher;
pub use display::{
    Eye, EyeConfig, FollowCamera, FollowCameraConfig, Foot, Footstep, Gait, GaitConfig, GaitMotion, Limb,
};
pub use error::Error;
#[doc(no_inline)]
pub use input::Stick;
pub use math::signed_angle;
pub use motion::{
    CircleMove, CircleMoveConfig, Curve, Easing, FlourishConfig, Homing, HomingConfig, MotionEvent, Orbit, OrbitConfig,
    OrbitDirection, PathMove, PathMoveConfig, Repeat, Sequence, Status, Step,
};
pub use nav::{DropGuard, Navigator, NavigatorConfig};
#[cfg(feature = "navigation")]
pub use nav::{LinkId, LinkKind, NavBake, NavLink, NavMesh, NavPath, PathCorner};
pub use net::{
    BodySnapshot, CharacterSnapshot, Correction, GiveInput, InputBuffer, Nearby, PlayerInput, Predictable, Predictor,
    PredictorConfig, RemoteConfig, RemotePlayer, WalkerInput, WalkerSnapshot,
};
pub use packed::{Pack as StateValue, Reader as StateReader, Writer as StateWriter};
pub use walker::{
    Ability, AirConfig, BodyConfig, CancelReason, Character, CrouchConfig, DashConfig, Ground, GroundConfig,
    JumpConfig, Movable, Movement, Neighbour, PaceConfig, PushConfig, SensedPoint, SensedVolume, Senses, Skills,
    StrideConfig, TurnConfig, Walker, WalkerConfig, WalkerEvent, WalkerHit, WalkerState,
};
pub use world::{
    AsPhysics, Controller, GroundFilter, Load, Physics, Plan, Surface, SurfaceMap, Target, View, passes_one_way,
    shift_world, update_all,
};
pub use {nalgebra, rapier3d};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeIsCompiled;
