// What Rust hands to both peers. src/foreign.rs has the same layouts.
#pragma once

namespace peers {

struct Mesh {
    const float *vertices;
    int vertex_count;
    const int *triangles;
    int triangle_count;
};

// In metres, seconds and radians.
struct Agent {
    float radius, height, step, slope, speed, acceleration;
};

}  // namespace peers
