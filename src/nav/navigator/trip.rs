//! What following a path goes by in one tick.

use rapier3d::prelude::Real;

use super::NavigatorConfig;
use super::chosen_mesh::ChosenMesh;
use super::goal::Goal;
use super::route::Route;
use super::terrain::Terrain;
use crate::nav::mesh::Traveller;
use crate::nav::query::PlacedMesh;

#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub terrain: &'a Terrain<'a>,
    pub chosen: &'a ChosenMesh<'a>,
    pub placed: PlacedMesh<'a>,
    pub goal: &'a Goal,
    pub config: &'a NavigatorConfig,
    /// How long it has got nowhere, in seconds, and whether that makes it blocked.
    pub stalled_for: Real,
    pub is_blocked: bool,
    /// Whether walkers, props or fast ground may be the cause.
    pub is_among_others: bool,
    /// Whether it has lately met others who were going the other way.
    pub is_in_traffic: bool,
}

impl<'a> Trip<'a> {
    /// The walker, with what it has found in its way.
    pub fn traveller(&self, route: &'a Route) -> Traveller<'a> {
        Traveller { failures: &route.failures, barriers: &route.barriers, ..self.chosen.traveller }
    }
}
