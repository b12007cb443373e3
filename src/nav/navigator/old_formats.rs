//! A navigator as older formats stored it, where fields have no names. What it can find out again is dropped.

#![allow(dead_code, reason = "what is dropped must still be read")]

use std::collections::BTreeMap;

use rapier3d::prelude::{Real, Vector};
use serde::Deserialize;

use super::progress::Progress;
use super::route::{Crossing, PathRequest, Route};
use super::task::Task;
use super::{Navigator, NavigatorConfig, Rest};
use crate::nav::area::AreaCost;
use crate::nav::link::{LadderSides, Link, LinkId, LinkKind, Waypoint};

/// Formats 1 and 2.
#[derive(Deserialize)]
pub(super) struct Format2(Fields<Route2>);

#[derive(Deserialize)]
pub(super) struct Format3(Fields<Route3>, Vec<AreaCost>);

#[derive(Deserialize)]
struct Fields<R>(NavigatorConfig, Task, Option<Vector>, bool, Option<OldRest>, R, Avoidance, Progress);

type OldRest = (bool, Vector, Real, Option<Real>);
type Avoidance = (Option<Vector>, Real, Real, Manner, Real);

#[derive(Deserialize)]
enum Manner {
    Polite,
    Pressing,
    GivingWay(Vector),
}

#[derive(Deserialize)]
struct Route2 {
    corners: Vec<(Vector, Option<LinkKind>)>,
    request: Option<(Vector, Version, bool)>,
    segment_start: Vector,
    search: Option<Search>,
    crossing: Option<(LinkKind, Vector, Vector, Real, bool)>,
    failures: Vec<Vector>,
    next_check_in: Real,
}

#[derive(Deserialize)]
struct Version(#[serde(with = "crate::stored::exact")] u64);

type Visit = (Vector, Real, Option<(u32, u32)>, bool);
type Search = (Version, Vector, Option<(u32, Vector)>, BTreeMap<u32, Visit>, Vec<(u32, u32)>, (u32, Vector));

#[derive(Deserialize)]
struct Route3 {
    waypoints: Vec<Waypoint>,
    request: Option<PathRequest>,
    segment_start: Vector,
    search_in: Option<Real>,
    crossing: Option<Crossing3>,
    failures: Vec<Vector>,
    next_check_in: Real,
}

type Crossing3 = (LinkKind, Vector, Vector, Real, bool, Option<LinkId>, Option<LadderSides>);

fn crossing_of((kind, from, to, seconds, has_left_ground, id, ladder): Crossing3) -> Crossing {
    Crossing { seconds, has_left_ground, id, ladder, ..Crossing::new(Link::new(from, to, kind)) }
}

impl<R> Fields<R> {
    fn upgraded(self, upgrade: impl FnOnce(R) -> Route) -> Navigator {
        let Self(config, task, last_seen, is_target_lost, rest, route, _, progress) = self;
        let rest = rest.map(|(is_at_goal, goal, gap, next_look_in)| Rest {
            is_at_goal,
            goal,
            gap,
            next_look_in,
            to_crowd: None,
        });
        Navigator {
            has_announced: rest.is_some(),
            config,
            task,
            last_seen,
            is_target_lost,
            rest,
            route: upgrade(route),
            progress,
            ..Navigator::default()
        }
    }
}

impl From<Format2> for Navigator {
    fn from(Format2(fields): Format2) -> Self {
        fields.upgraded(|old| {
            let crossing = old.crossing.map(|(kind, from, to, seconds, has_left)| {
                crossing_of((kind, from, to, seconds, has_left, None, None))
            });
            Route { crossing, failures: old.failures, ..Route::default() }
        })
    }
}

impl From<Format3> for Navigator {
    fn from(Format3(fields, area_costs): Format3) -> Self {
        let navigator = fields.upgraded(
            |Route3 { waypoints, request, segment_start, search_in, crossing, failures, next_check_in }| {
                let crossing = crossing.map(crossing_of);
                Route {
                    waypoints,
                    request,
                    segment_start,
                    search_in,
                    crossing,
                    failures,
                    next_check_in,
                    ..Route::default()
                }
            },
        );
        Self { area_costs, ..navigator }
    }
}
