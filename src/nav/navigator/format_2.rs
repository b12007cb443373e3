//! A navigator as formats 1 and 2 stored it, where fields have no names. Its path and its search are found again.

use std::collections::BTreeMap;

use rapier3d::prelude::{Real, Vector};
use serde::Deserialize;

use super::avoidance::Avoidance;
use super::progress::Progress;
use super::route::{self, Crossing};
use super::task::Task;
use super::{NavigatorConfig, Rest};
use crate::nav::link::{Link, LinkKind};

#[derive(Deserialize)]
pub(super) struct Navigator(NavigatorConfig, Task, Option<Vector>, bool, Option<Rest>, Route, Avoidance, Progress);

#[derive(Deserialize)]
#[allow(dead_code, reason = "what is dropped must still be read")]
struct Route {
    corners: Vec<(Vector, Option<LinkKind>)>,
    request: Option<(Vector, Version, bool)>,
    segment_start: Vector,
    search: Option<Search>,
    crossing: Option<(LinkKind, Vector, Vector, Real, bool)>,
    failures: Vec<Vector>,
    next_check_in: Real,
}

#[derive(Deserialize)]
#[allow(dead_code, reason = "what is dropped must still be read")]
struct Version(#[serde(with = "crate::stored::exact")] u64);

type Visit = (Vector, Real, Option<(u32, u32)>, bool);
type Search = (Version, Vector, Option<(u32, Vector)>, BTreeMap<u32, Visit>, Vec<(u32, u32)>, (u32, Vector));

impl From<Navigator> for super::Navigator {
    fn from(Navigator(config, task, last_seen, is_target_lost, rest, old, avoidance, progress): Navigator) -> Self {
        let crossing = old.crossing.map(|(kind, from, to, seconds, has_left_ground)| Crossing {
            seconds,
            has_left_ground,
            ..Crossing::new(Link::new(from, to, kind))
        });
        let route = route::Route { crossing, failures: old.failures, ..Default::default() };
        Self { config, task, last_seen, is_target_lost, rest, route, avoidance, progress, area_costs: Vec::new() }
    }
}
