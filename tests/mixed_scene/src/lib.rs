//! One scene with every kind of controller in it, and a hash of all that happens there.

mod level;
mod scene;

pub use scene::Scene;

pub const TICK_RATES: [u16; 4] = [30, 60, 144, 240];

/// A hash of every body after every tick, at each rate.
///
/// # Panics
/// If the scene does not play out as it should, since a hash of less would prove less.
#[unsafe(no_mangle)]
pub extern "C" fn scene_hash() -> u64 {
    // FNV-1a. The standard hasher is not promised to be the same on every target.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for rate in TICK_RATES {
        Scene::new(rate).play(|world| {
            for (_, body) in world.bodies.iter() {
                let vectors = [body.translation(), body.linvel(), body.angvel()].map(|vector| vector.to_array());
                let numbers = vectors.into_iter().flatten().chain(body.rotation().to_array());
                for byte in numbers.flat_map(f32::to_le_bytes) {
                    hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                }
            }
        });
    }
    hash
}
