// Jolt's CharacterVirtual, with stairs, sticking to the floor and an inner body, in a level that is one mesh.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>
#include <vector>

#include "shared.h"

namespace peers {
using namespace JPH;

constexpr ObjectLayer LEVEL = 0, INNER_BODIES = 1;
// Jolt's own sample makes the inner body this share of the character's size.
constexpr float INNER_SHARE = 0.9f;

struct Walker {
    Ref<CharacterVirtual> character;
    // Jolt 5.0 has no inner body of its own. This is what later versions keep: a kinematic body that is put where the
    // character is, and never woken.
    BodyID inner;
};

struct JoltWorld {
    BroadPhaseLayerInterfaceTable layers{2, 2};
    ObjectLayerPairFilterTable pairs{2};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter;
    PhysicsSystem system;
    TempAllocatorImpl scratch{16 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    CharacterVirtual::ExtendedUpdateSettings stairs;
    std::vector<Walker> walkers;
};

static RefConst<Shape> capsule(const Agent &agent, float share) {
    RefConst<Shape> shape = new CapsuleShape(share * (0.5f * agent.height - agent.radius), share * agent.radius);
    return new RotatedTranslatedShape(Vec3(0, 0.5f * agent.height, 0), Quat::sIdentity(), shape);
}

static void add_level(JoltWorld &world, const Mesh &mesh) {
    MeshShapeSettings settings;
    for (int index = 0; index < mesh.vertex_count; ++index) {
        const float *vertex = mesh.vertices + 3 * index;
        settings.mTriangleVertices.emplace_back(vertex[0], vertex[1], vertex[2]);
    }
    for (int index = 0; index < mesh.triangle_count; ++index) {
        const int *corners = mesh.triangles + 3 * index;
        settings.mIndexedTriangles.emplace_back(corners[0], corners[1], corners[2]);
    }
    settings.Sanitize();
    BodyCreationSettings body(settings.Create().Get(), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, LEVEL);
    world.system.GetBodyInterfaceNoLock().CreateAndAddBody(body, EActivation::DontActivate);
}

extern "C" JoltWorld *jolt_new(const Mesh *mesh, const Agent *agent, const float *feet, int count) {
    RegisterDefaultAllocator();
    if (Factory::sInstance == nullptr) {
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    auto *world = new JoltWorld();
    world->layers.MapObjectToBroadPhaseLayer(LEVEL, BroadPhaseLayer(0));
    world->layers.MapObjectToBroadPhaseLayer(INNER_BODIES, BroadPhaseLayer(1));
    world->pairs.EnableCollision(INNER_BODIES, LEVEL);
    world->pairs.EnableCollision(INNER_BODIES, INNER_BODIES);
    world->filter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(world->layers, 2, world->pairs, 2);
    world->system.Init(count + 1, 0, 1024, 1024, world->layers, *world->filter, world->pairs);
    world->stairs.mWalkStairsStepUp = Vec3(0, agent->step, 0);
    add_level(*world, *mesh);

    CharacterVirtualSettings settings;
    settings.mShape = capsule(*agent, 1.0f);
    settings.mMaxSlopeAngle = agent->slope;
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -agent->radius);
    RefConst<Shape> inner = capsule(*agent, INNER_SHARE);
    for (int index = 0; index < count; ++index) {
        RVec3 place(feet[3 * index], feet[3 * index + 1], feet[3 * index + 2]);
        BodyCreationSettings body(inner, place, Quat::sIdentity(), EMotionType::Kinematic, INNER_BODIES);
        world->walkers.push_back({
            new CharacterVirtual(&settings, place, Quat::sIdentity(), &world->system),
            world->system.GetBodyInterfaceNoLock().CreateAndAddBody(body, EActivation::DontActivate),
        });
    }
    world->system.OptimizeBroadPhase();
    return world;
}

// Moves each character at its level velocity, steps the world, and writes where their feet are.
extern "C" void jolt_tick(JoltWorld *world, const float *velocities, float dt, float *feet) {
    PhysicsSystem &system = world->system;
    for (Walker &walker : world->walkers) {
        CharacterVirtual &character = *walker.character;
        bool is_standing = character.GetGroundState() == CharacterVirtual::EGroundState::OnGround;
        float rise = is_standing ? 0.0f : character.GetLinearVelocity().GetY();
        character.SetLinearVelocity(Vec3(velocities[0], rise, velocities[2]) + system.GetGravity() * dt);
        character.ExtendedUpdate(dt, system.GetGravity(), world->stairs, {}, {}, IgnoreSingleBodyFilter(walker.inner), {},
                                 world->scratch);
        system.GetBodyInterfaceNoLock().SetPosition(walker.inner, character.GetPosition(), EActivation::DontActivate);
        character.GetPosition().StoreFloat3(reinterpret_cast<Float3 *>(feet));
        velocities += 3;
        feet += 3;
    }
    system.Update(dt, 1, &world->scratch, &world->jobs);
}

extern "C" void jolt_free(JoltWorld *world) { delete world; }

}  // namespace peers
