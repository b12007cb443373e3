//! What a game can ask and tell a navigator about its way over a mesh.

use rapier3d::prelude::{Real, Vector};

use super::Navigator;
use crate::Error;
use crate::nav::area::{AreaCost, check_cost};

/// Its way over a mesh.
impl Navigator {
    /// The corners of its path that are still to come, for drawing. Of a long way, it has only the next stretch.
    pub fn path(&self) -> impl Iterator<Item = crate::PathCorner> + '_ {
        self.route.waypoints.iter().rev().map(|waypoint| waypoint.corner())
    }

    /// About how far it has still to go from `feet`, in metres, to its goal or to as near as it can get.
    /// It is zero once it has stopped, and `None` while it has no path.
    pub fn distance_left(&self, feet: impl Into<Vector>) -> Option<Real> {
        if self.rest.is_some() {
            return Some(0.0);
        }
        let request = self.route.request.as_ref().filter(|_| !self.route.waypoints.is_empty())?;
        Some(self.route.length_from(feet.into()) + request.rest.unwrap_or(0.0))
    }

    /// The link of the kind [`Game`](crate::LinkKind::Game) that it is [`Waiting`](crate::Status::Waiting) at. Until
    /// [`finish_link`](Self::finish_link), the game's own steering holds.
    pub fn awaited_link(&self) -> Option<crate::LinkId> {
        self.route.awaited_link()
    }

    /// Says that the game has taken it across the link that it waits at. It goes on from wherever it is.
    pub fn finish_link(&mut self) {
        if self.route.awaited_link().is_some() {
            self.route.crossing = None;
            self.route.forget_path();
        }
    }

    /// Makes each metre of an [area](crate::NavMesh::set_area) count as `cost` metres for this navigator. With `None` it keeps
    /// off that.
    ///
    /// # Errors
    /// If `cost` is not from 1 to 10,000.
    pub fn set_area_cost(&mut self, area: u8, cost: impl Into<Option<Real>>) -> Result<(), Error> {
        let new = AreaCost { area, cost: cost.into() };
        check_cost(new.cost.unwrap_or(1.0))?;
        if !self.area_costs.contains(&new) {
            self.area_costs.retain(|old| old.area != area);
            self.area_costs.push(new);
            self.route.ask_again();
        }
        Ok(())
    }
}
