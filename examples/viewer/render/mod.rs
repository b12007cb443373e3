//! Draws a game with kiss3d.

mod folk_legs;
mod lens;
mod level;
mod looks;
mod models;
mod puppet;
mod sky;

pub use lens::Lens;
pub use models::add_model;

use crate::art::palette::Colour;
use crate::figure::Figure;
use crate::game::Game;
use crate::hud::{Painter, pixels_per_unit};
use crate::stage::Member;
use folk_legs::FolkLegs;
use kiss3d::prelude::*;
use level::LevelNodes;
use puppet::PuppetNodes;

/// kiss3d's nodes for one stage.
pub struct Renderer {
    root: SceneNode3d,
    fill_light: SceneNode3d,
    figure: Figure,
    /// It takes the place of the figure.
    puppet: Option<PuppetNodes>,
    level: Option<LevelNodes>,
    /// For each of the stage's troupes, a node for each part of its model.
    troupes: Vec<Vec<SceneNode3d>>,
    folk_legs: FolkLegs,
    overlay: SceneNode2d,
}

impl Renderer {
    pub fn new(window: &mut Window, game: &Game) -> Self {
        let stage = &game.stage;
        let mut root = SceneNode3d::empty();
        let fill_light = sky::install(&stage.sky, window, &mut root);
        add_model(&mut root, &stage.scenery);
        let overlay = SceneNode2d::convex_polygon(Painter::UNIT_TRIANGLE.to_vec(), Vec2::ONE);
        let puppet = game.player.puppet.as_ref().map(|puppet| PuppetNodes::new(&mut root, puppet));
        let level = stage.level.as_ref().map(|art| LevelNodes::new(&mut root, art));
        let (figure, folk_legs) = (Figure::new(&mut root), FolkLegs::new(&mut root));
        Self { figure, folk_legs, puppet, level, root, fill_light, troupes: Vec::new(), overlay }
    }

    /// Draws one frame, with what `paint_hud` paints on top. Returns false once the window has been closed.
    pub async fn draw(
        &mut self,
        window: &mut Window,
        game: &Game,
        paint_hud: impl FnOnce(&mut Painter, &Lens),
    ) -> bool {
        let pixels = window.size().as_vec2();
        let mut lens = Lens::new(game.camera.pose(), pixels);
        self.pose_bodies(game);
        self.level.iter_mut().for_each(|level| level.show(game.shows_slopes));
        self.fill_light.set_pose(lens.view_transform().inverse());

        let scale = pixels_per_unit(window);
        for line in game.sketch().lines {
            window.draw_line(line.ends[0], line.ends[1], lit_colour(line.colour), line.width * scale, false);
        }
        if game.stage.sky.has_stars {
            sky::draw_stars(window, lens.eye(), scale);
        }

        let mut painter = Painter::new(window);
        paint_hud(&mut painter, &lens);
        self.overlay.set_instances(&painter.into_triangles());

        let mut flat_view = FixedView2d::new(CoordinateSystem2d::TopLeftDown, false);
        let (scene, overlay) = (Some(&mut self.root), Some(&mut self.overlay));
        window.render(scene, overlay, Some(&mut lens), Some(&mut flat_view), None, None).await
    }

    fn pose_bodies(&mut self, game: &Game) {
        let feet = game.player.pose_at(game.tick_fraction);
        let is_seen =
            !(game.player.is_first_person || game.player.is_hidden || game.camera.is_too_near_to_see_player());
        self.figure.set_scale(game.player.figure_scale());
        self.figure.show(
            feet,
            &game.player.poser,
            &game.player.legs.at(game.tick_fraction),
            is_seen && self.puppet.is_none(),
        );
        if let Some((nodes, puppet)) = self.puppet.as_mut().zip(game.player.puppet.as_ref()) {
            nodes.show(feet, puppet, is_seen);
        }

        self.folk_legs.show(game.stage.troupes.iter().flat_map(|troupe| &troupe.members), game.tick_fraction);
        let newcomers = &game.stage.troupes[self.troupes.len()..];
        self.troupes.extend(newcomers.iter().map(|troupe| add_model(&mut self.root, &troupe.model)));
        for (troupe, nodes) in game.stage.troupes.iter().zip(&mut self.troupes) {
            let in_play = troupe.members.iter().filter(|member| game.stage.world.bodies[member.body].is_enabled());
            let instances: Vec<_> = in_play.map(|member| instance(member, game.tick_fraction)).collect();
            for node in nodes {
                node.set_visible(!instances.is_empty()).set_instances(&instances);
            }
        }
    }
}

fn instance(member: &Member, tick_fraction: f32) -> InstanceData3d {
    let trunk = member.legs.as_ref().map_or(Pose3::IDENTITY, |legs| folk_legs::trunk(&legs.at(tick_fraction)));
    instance_at(member.history.at(tick_fraction) * trunk, member.tint)
}

fn instance_at(pose: Pose3, tint: Colour) -> InstanceData3d {
    let (deformation, color) = (Mat3::from_quat(pose.rotation), lit_colour(tint));
    InstanceData3d { position: pose.translation, deformation, color, ..Default::default() }
}

fn lit_colour(colour: Colour) -> Color {
    opaque(colour.linear())
}

pub fn opaque(rgb: Vec3) -> Color {
    Color::new(rgb.x, rgb.y, rgb.z, 1.0)
}
