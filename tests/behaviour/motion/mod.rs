mod arcs;
mod bad_input;
mod homing;
mod orbits;
mod sequences;
mod shortest_path;
