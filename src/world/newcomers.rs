//! Colliders that rapier has yet to index, found once for a whole batch of controllers.

use std::sync::OnceLock;

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::View;

/// With more than this, testing each would cost a walker as much as looking round for itself.
const MOST: usize = 32;
/// Likewise, finding them pays only if the world has no more than this many colliders for each controller.
const COLLIDERS_PER_CONTROLLER: usize = 8;

/// Their boxes, or `None` if there are too many. They are found when first asked for.
#[derive(Default)]
pub(crate) struct Newcomers(OnceLock<Option<ArrayVec<Aabb, MOST>>>);

impl Newcomers {
    pub fn are_worth_finding(view: &View<'_>, controllers: usize) -> bool {
        view.colliders.len() <= controllers.saturating_mul(COLLIDERS_PER_CONTROLLER)
    }

    /// If there are fewer than `at_least`, some came after the last update and are indexed already.
    /// Those may be anywhere.
    pub fn may_be_in(&self, view: &View<'_>, region: &Aabb, at_least: usize) -> bool {
        let boxes = self.0.get_or_init(|| find(view));
        boxes
            .as_ref()
            .is_none_or(|boxes| boxes.len() < at_least || boxes.iter().any(|bounds| bounds.intersects(region)))
    }
}

fn find(view: &View<'_>) -> Option<ArrayVec<Aabb, MOST>> {
    let tree = view.tree();
    let mut boxes = ArrayVec::new();
    for (handle, collider) in view.colliders.iter_enabled() {
        let (index, _) = handle.into_raw_parts();
        let bounds = collider.compute_collision_aabb(0.0);
        // A leaf that is elsewhere is that of a collider which was removed, and whose place this one took.
        if !tree.leaf_node(index).is_some_and(|leaf| leaf.aabb().contains(&bounds)) {
            boxes.try_push(bounds).ok()?;
        }
    }
    Some(boxes)
}
