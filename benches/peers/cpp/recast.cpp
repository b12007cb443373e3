// Recast's tiled bake with footwork's cell and tile sizes, Detour's paths, and DetourCrowd with its demo's settings.

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "shared.h"

namespace peers {

constexpr int CELLS_IN_RADIUS = 3, CELLS_IN_TILE = 96;
constexpr int MOST_POLYGONS_IN_PATH = 512, MOST_SEARCH_NODES = 4096;

struct Navigation {
    Mesh level;
    Agent agent;
    rcConfig config{};
    int columns = 0, rows = 0;
    // Each tile's triangles, as three indices each.
    std::vector<std::vector<int>> triangles;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtCrowd crowd;

    float tile_size() const { return config.tileSize * config.cs; }

    dtPolyRef nearest(const float *point, float *on_mesh) const {
        const float reach[3] = {2 * agent.radius, agent.height, 2 * agent.radius};
        dtPolyRef polygon = 0;
        query.findNearestPoly(point, reach, &filter, &polygon, on_mesh);
        return polygon;
    }
};

static rcConfig config_for(const Mesh &level, const Agent &agent) {
    rcConfig config{};
    config.cs = agent.radius / CELLS_IN_RADIUS;
    config.ch = config.cs / 2;
    config.walkableHeight = (int)std::ceil(agent.height / config.ch);
    config.walkableClimb = (int)std::round(agent.step / config.ch);
    config.walkableRadius = CELLS_IN_RADIUS;
    config.maxSimplificationError = 1.3f;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = 6;
    config.tileSize = CELLS_IN_TILE;
    config.borderSize = CELLS_IN_RADIUS + 3;
    config.width = config.height = config.tileSize + 2 * config.borderSize;
    config.detailSampleDist = 8 * config.cs;
    config.detailSampleMaxError = 0.09f * agent.height;
    rcCalcBounds(level.vertices, level.vertex_count, config.bmin, config.bmax);
    return config;
}

static void sort_into_tiles(Navigation &nav) {
    nav.triangles.resize(nav.columns * nav.rows);
    const float border = nav.config.borderSize * nav.config.cs;
    for (int index = 0; index < nav.level.triangle_count; ++index) {
        const int *corners = nav.level.triangles + 3 * index;
        auto tiles_along = [&](int axis, int count) {
            auto at = [&](int corner) { return nav.level.vertices[3 * corners[corner] + axis] - nav.config.bmin[axis]; };
            auto tile = [&](float place) { return std::clamp((int)(place / nav.tile_size()), 0, count - 1); };
            auto [low, high] = std::minmax({at(0), at(1), at(2)});
            return std::pair(tile(low - border), tile(high + border));
        };
        auto [first_x, last_x] = tiles_along(0, nav.columns);
        auto [first_z, last_z] = tiles_along(2, nav.rows);
        for (int z = first_z; z <= last_z; ++z) {
            for (int x = first_x; x <= last_x; ++x) {
                std::vector<int> &list = nav.triangles[x + z * nav.columns];
                list.insert(list.end(), corners, corners + 3);
            }
        }
    }
}

// A rapier mesh is solid from both sides, so footwork bakes a floor whichever way it is wound. This gives Recast the same.
static std::vector<unsigned char> areas_of(const Navigation &nav, const std::vector<int> &triangles) {
    std::vector<unsigned char> areas;
    const float least_level = std::cos(nav.agent.slope);
    for (size_t first = 0; first < triangles.size(); first += 3) {
        auto corner = [&](int which) { return nav.level.vertices + 3 * triangles[first + which]; };
        float along[3], across[3], normal[3];
        dtVsub(along, corner(1), corner(0));
        dtVsub(across, corner(2), corner(0));
        dtVcross(normal, along, across);
        areas.push_back(std::abs(normal[1]) > least_level * dtVlen(normal) ? RC_WALKABLE_AREA : RC_NULL_AREA);
    }
    return areas;
}

static void add_tile(Navigation &nav, int x, int z, rcPolyMesh &polygons, const rcPolyMeshDetail &detail) {
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = polygons.verts, params.vertCount = polygons.nverts;
    params.polys = polygons.polys, params.polyCount = polygons.npolys, params.nvp = polygons.nvp;
    params.polyAreas = polygons.areas, params.polyFlags = polygons.flags;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts, params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris, params.detailTriCount = detail.ntris;
    params.walkableHeight = nav.agent.height, params.walkableRadius = nav.agent.radius;
    params.walkableClimb = nav.agent.step;
    params.tileX = x, params.tileY = z;
    params.cs = nav.config.cs, params.ch = nav.config.ch;
    dtVcopy(params.bmin, polygons.bmin);
    dtVcopy(params.bmax, polygons.bmax);
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (dtCreateNavMeshData(&params, &data, &size)) nav.mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);
}

// The stages of the demo's tiled sample.
static void bake_tile(Navigation &nav, int x, int z) {
    nav.mesh.removeTile(nav.mesh.getTileRefAt(x, z, 0), nullptr, nullptr);
    const std::vector<int> &triangles = nav.triangles[x + z * nav.columns];
    if (triangles.empty()) return;
    rcConfig config = nav.config;
    for (auto [axis, tile] : {std::pair(0, x), std::pair(2, z)}) {
        config.bmin[axis] += tile * nav.tile_size() - config.borderSize * config.cs;
        config.bmax[axis] = config.bmin[axis] + config.width * config.cs;
    }
    rcContext context(false);
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet outlines;
    rcPolyMesh polygons;
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    std::vector<unsigned char> areas = areas_of(nav, triangles);
    rcCreateHeightfield(&context, solid, config.width, config.height, config.bmin, config.bmax, config.cs, config.ch);
    rcRasterizeTriangles(&context, nav.level.vertices, nav.level.vertex_count, triangles.data(), areas.data(),
                         (int)areas.size(), solid, config.walkableClimb);
    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, solid);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, solid);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, solid);
    bool has_polygons =
        rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, solid, open) &&
        rcErodeWalkableArea(&context, config.walkableRadius, open) && rcBuildDistanceField(&context, open) &&
        rcBuildRegions(&context, open, config.borderSize, config.minRegionArea, config.mergeRegionArea) &&
        rcBuildContours(&context, open, config.maxSimplificationError, config.maxEdgeLen, outlines) &&
        outlines.nconts > 0 && rcBuildPolyMesh(&context, outlines, config.maxVertsPerPoly, polygons) &&
        rcBuildPolyMeshDetail(&context, polygons, open, config.detailSampleDist, config.detailSampleMaxError, *detail);
    if (has_polygons) add_tile(nav, x, z, polygons, *detail);
    rcFreePolyMeshDetail(detail);
}

// The level must outlive what this returns.
extern "C" Navigation *recast_bake(const Mesh *level, const Agent *agent) {
    auto *nav = new Navigation();
    nav->level = *level, nav->agent = *agent, nav->config = config_for(*level, *agent);
    nav->columns = (int)((nav->config.bmax[0] - nav->config.bmin[0]) / nav->tile_size()) + 1;
    nav->rows = (int)((nav->config.bmax[2] - nav->config.bmin[2]) / nav->tile_size()) + 1;
    dtNavMeshParams params{};
    dtVcopy(params.orig, nav->config.bmin);
    params.tileWidth = params.tileHeight = nav->tile_size();
    params.maxTiles = dtNextPow2(nav->columns * nav->rows);
    params.maxPolys = (1 << 22) / params.maxTiles;
    nav->mesh.init(&params);
    nav->query.init(&nav->mesh, MOST_SEARCH_NODES);
    sort_into_tiles(*nav);
    for (int z = 0; z < nav->rows; ++z) {
        for (int x = 0; x < nav->columns; ++x) bake_tile(*nav, x, z);
    }
    return nav;
}

extern "C" void recast_rebake_at(Navigation *nav, const float *point) {
    int x, z;
    nav->mesh.calcTileLoc(point, &x, &z);
    bake_tile(*nav, std::clamp(x, 0, nav->columns - 1), std::clamp(z, 0, nav->rows - 1));
}

// The length of the straightened path, or a negative number if there is none.
extern "C" float detour_path(const Navigation *nav, const float *from, const float *to) {
    float start[3], end[3], corners[3 * MOST_POLYGONS_IN_PATH];
    dtPolyRef first = nav->nearest(from, start), last = nav->nearest(to, end), polygons[MOST_POLYGONS_IN_PATH];
    int count = 0, corner_count = 0;
    nav->query.findPath(first, last, start, end, &nav->filter, polygons, &count, MOST_POLYGONS_IN_PATH);
    if (count == 0 || polygons[count - 1] != last) return -1;
    nav->query.findStraightPath(start, end, polygons, count, corners, nullptr, nullptr, &corner_count,
                                MOST_POLYGONS_IN_PATH);
    float length = 0;
    for (int index = 1; index < corner_count; ++index) length += dtVdist(corners + 3 * index - 3, corners + 3 * index);
    return length;
}

extern "C" void crowd_start(Navigation *nav, const float *feet, int count, bool is_cheapest) {
    nav->crowd.init(count, nav->agent.radius, &nav->mesh);
    // The demo has four kinds of avoidance. Its agents use the dearest, of 66 samples, and the cheapest takes 11.
    dtObstacleAvoidanceParams avoidance = *nav->crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f, avoidance.adaptiveDivs = 7, avoidance.adaptiveRings = 3, avoidance.adaptiveDepth = 3;
    if (is_cheapest) avoidance.adaptiveDivs = 5, avoidance.adaptiveRings = 2, avoidance.adaptiveDepth = 1;
    nav->crowd.setObstacleAvoidanceParams(0, &avoidance);
    dtCrowdAgentParams params{};
    params.radius = nav->agent.radius, params.height = nav->agent.height;
    params.maxSpeed = nav->agent.speed, params.maxAcceleration = nav->agent.acceleration;
    params.collisionQueryRange = 12 * params.radius, params.pathOptimizationRange = 30 * params.radius;
    params.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
    for (int index = 0; index < count; ++index) nav->crowd.addAgent(feet + 3 * index, &params);
}

extern "C" void crowd_go_to(Navigation *nav, int index, const float *goal) {
    float on_mesh[3];
    dtPolyRef polygon = nav->nearest(goal, on_mesh);
    nav->crowd.requestMoveTarget(index, polygon, on_mesh);
}

// Moves the crowd, and writes where its agents' feet are.
extern "C" void crowd_tick(Navigation *nav, float dt, float *feet) {
    nav->crowd.update(dt, nullptr);
    for (int index = 0; index < nav->crowd.getAgentCount(); ++index) {
        dtVcopy(feet + 3 * index, nav->crowd.getAgent(index)->npos);
    }
}

extern "C" void recast_free(Navigation *nav) { delete nav; }

}  // namespace peers
