//! The viewpoint as kiss3d sees it.

use kiss3d::glamx::glam::camera::rh::proj::opengl;
use kiss3d::glamx::{Mat4, Pose3, Vec2, Vec3};
use kiss3d::prelude::{Camera3d, Canvas, WindowEvent};

const FIELD_OF_VIEW_DEGREES: f32 = 52.0;
/// Wgpu clips half-way through OpenGL's range of depths, which is at twice this. That is within the camera's clearance.
const NEAR: f32 = 0.06;
const FAR: f32 = 2000.0;

#[derive(Clone, Copy)]
pub struct Lens {
    pose: Pose3,
    projection: Mat4,
    pixels: Vec2,
}

impl Lens {
    pub fn new(pose: Pose3, pixels: Vec2) -> Self {
        // A minimised window has no size.
        let pixels = pixels.max(Vec2::ONE);
        let projection = opengl::perspective(FIELD_OF_VIEW_DEGREES.to_radians(), pixels.x / pixels.y, NEAR, FAR);
        Self { pose, projection, pixels }
    }

    /// Where a point shows, in pixels from the top left, unless it is behind the camera.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let from_bottom_left = self.project(point, self.pixels);
        ((self.view_transform() * point).z < -NEAR).then(|| from_bottom_left.with_y(self.pixels.y - from_bottom_left.y))
    }

    /// The direction from the eye through a pixel.
    pub fn direction_through(&self, pixel: Vec2) -> Vec3 {
        let across = (2.0 * pixel / self.pixels - 1.0) / Vec2::new(self.projection.x_axis.x, -self.projection.y_axis.y);
        self.pose.rotation * across.extend(-1.0).normalize()
    }
}

impl Camera3d for Lens {
    // Input reaches the camera through the viewer's controls, not from kiss3d.
    fn handle_event(&mut self, _: &Canvas, _: &WindowEvent) {}

    fn update(&mut self, _: &Canvas) {}

    fn eye(&self) -> Vec3 {
        self.pose.translation
    }

    fn view_transform(&self) -> Pose3 {
        self.pose.inverse()
    }

    fn transformation(&self) -> Mat4 {
        self.projection * self.view_transform().to_mat4()
    }

    fn inverse_transformation(&self) -> Mat4 {
        self.pose.to_mat4() * self.projection.inverse()
    }

    fn clip_planes(&self) -> (f32, f32) {
        (NEAR, FAR)
    }

    fn view_transform_pair(&self, _pass: usize) -> (Pose3, Mat4) {
        (self.view_transform(), self.projection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_leads_back_to_the_point_that_it_shows() {
        let pose = Pose3::new(Vec3::Y, Vec3::Y * -1.5);
        let lens = Lens::new(pose, Vec2::new(640.0, 360.0));
        let point = Vec3::new(9.0, -1.0, 2.0);
        let direction = lens.direction_through(lens.pixel_of(point).unwrap());
        assert!(direction.abs_diff_eq((point - pose.translation).normalize(), 1e-4));
        assert_eq!(lens.pixel_of(-point), None);
    }
}
