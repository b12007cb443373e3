//! Prints the scene's hash on this machine, as `hash.mjs` does for wasm32.

fn main() {
    println!("{:016x}", mixed_scene::scene_hash());
}
