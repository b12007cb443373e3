//! Drawing each painted collider, and showing the score.

use bevy::prelude::*;
use bevy::render::view::Tonemapping;
use bevy_footwork::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::level::Paint;
use crate::rules::Score;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(PostStartup, (add_meshes, add_camera_and_sun))
        .add_systems(Update, show_score.run_if(resource_changed::<Score>));
}

fn add_meshes(
    painted: Query<(Entity, &Paint, &Collider, Option<&WalkerSettings>)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for (entity, Paint(paint), collider, walker) in &painted {
        let colour = Color::from(Srgba::from_u8_array(paint.to_be_bytes()));
        let mut add_part = |mesh: Mesh, colour: Color, place: Vec3| {
            let part =
                (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)), Transform::from_translation(place));
            commands.entity(entity).insert(Visibility::default()).with_child(part);
        };
        if let Some(BodyConfig { height, radius, .. }) = walker.map(|settings| settings.body) {
            // A walker's origin is at its feet, and it faces −Z.
            add_part(Capsule3d::new(radius, height - 2.0 * radius).into(), colour, Vec3::Y * height / 2.0);
            add_part(Cuboid::new(0.4, 0.15, 0.2).into(), Color::BLACK, Vec3::new(0.0, height - radius, -0.8 * radius));
        } else if let Some(cuboid) = collider.as_cuboid() {
            add_part(Cuboid::from_size(2.0 * cuboid.half_extents()).into(), colour, Vec3::ZERO);
        } else if let Some(ball) = collider.as_ball() {
            add_part(Sphere::new(ball.radius()).into(), colour, Vec3::ZERO);
        }
    }
}

fn add_camera_and_sun(camera: Single<Entity, With<WalkerCamera>>, mut commands: Commands) {
    commands.entity(*camera).insert((Camera3d::default(), Tonemapping::None));
    let sun = DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(4.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("Prizes: {}. W A S D move, Space jumps, and a drag turns the camera", score.0);
}
