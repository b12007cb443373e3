//! The user's own level, in its own look or coloured by slope.

use super::add_model;
use super::looks::add_look;
use crate::stage::LevelArt;
use kiss3d::prelude::SceneNode3d;

pub struct LevelNodes {
    own_look: Option<SceneNode3d>,
    slopes: SceneNode3d,
}

impl LevelNodes {
    pub fn new(parent: &mut SceneNode3d, art: &LevelArt) -> Self {
        let own_look = art.own_look.as_ref().map(|look| {
            let mut group = parent.add_group();
            for (_, mut node) in add_look(&mut group, look, false) {
                node.set_casts_shadows(art.casts_shadows);
            }
            group
        });
        let mut slopes = parent.add_group();
        add_model(&mut slopes, &art.slopes);
        Self { own_look, slopes }
    }

    pub fn show(&mut self, wants_slopes: bool) {
        self.slopes.set_visible(wants_slopes || self.own_look.is_none());
        self.own_look.iter_mut().for_each(|group| _ = group.set_visible(!wants_slopes));
    }
}
