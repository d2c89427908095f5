// Has the official NanoVDB library, version 32.4, write grids of each type, and records what it reads in them.
//
//     g++ -O1 -ffp-contract=off -DNANOVDB_USE_BLOSC tools/record_nanovdb.cpp -lblosc -o record
//     ./record crates/trilerp-conformance/recordings/grids.nvdb > crates/trilerp-conformance/recordings/grids.jsonl

#include <nanovdb/util/GridBuilder.h>
#include <nanovdb/util/IO.h>
#include <nanovdb/util/SampleFromVoxels.h>

#include <cstdio>
#include <random>

using namespace nanovdb;

// Leaves far from the centre are flat, so that FpN gives them narrower codes.
float ripple(Coord at) { return 2 + std::sin(at[0] + 2.0f * at[1] - 0.7f * at[2]) / (1 << std::abs(at[0] + 8) / 8 * 6); }
void assign(float& to, float value) { to = value; }
void assign(Vec3f& to, float value) { to = Vec3f(value, -value, 1 / value); }
void print(const char* name, float value) { std::printf(", \"%s\": [%.9g]", name, value); }
template <typename Vector> void print(const char* name, Vector v) {
  std::printf(", \"%s\": [%.12g, %.12g, %.12g]", name, double(v[0]), double(v[1]), double(v[2]));
}

template <typename Value, typename Stored> GridHandle<> record(const char* name) {
  Value value;
  assign(value, 1.5f);
  GridBuilder<Value, Stored> builder(value);
  auto writer = builder.getAccessor();
  const CoordBBox box(Coord(-8, -8, 0), Coord(11, -2, 4));
  for (auto at = box.begin(); at; ++at) {
    assign(value, ripple(*at));
    writer.setValue(*at, value);
  }
  auto handle = builder.template getHandle<AbsDiff>(0.25, Vec3d(1, -2, 0.5), name, AbsDiff(0.002f));

  const auto* grid = handle.template grid<Stored>();
  const auto reader = grid->getAccessor();
  std::mt19937 random(1);
  for (int row = 0; row < 40; row++) {
    const Coord voxel{int(random() % 22) - 9, int(random() % 9) - 9, int(random() % 7) - 1};
    const Vec3f point = voxel.asVec3s() + Vec3f{random() % 16 / 16.0f, random() % 16 / 16.0f, random() % 16 / 16.0f};
    std::printf("{\"grid\": \"%s\", \"voxel\": [%d, %d, %d]", name, voxel[0], voxel[1], voxel[2]);
    print("value", reader.getValue(voxel));
    print("point", point);
    print("trilinear", createSampler<1>(reader)(point));
    print("world", grid->indexToWorld(Vec3d(point)));
    std::puts("}");
  }
  return handle;
}

int main(int, char** arguments) {
  std::vector<GridHandle<>> grids;
  grids.push_back(record<float, float>("float"));
  grids.push_back(record<Vec3f, Vec3f>("Vec3f"));
  grids.push_back(record<float, Fp4>("Fp4"));
  grids.push_back(record<float, Fp8>("Fp8"));
  grids.push_back(record<float, Fp16>("Fp16"));
  grids.push_back(record<float, FpN>("FpN"));
  GridBuilder<int32_t> integers(0);
  integers.getAccessor().setValue(Coord(0), 1);
  grids.push_back(integers.getHandle(1, Vec3d(0), "labels"));
  io::writeGrids(arguments[1], grids, io::Codec::BLOSC);
}
