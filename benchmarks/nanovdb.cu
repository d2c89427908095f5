// NanoVDB's own trilinear sampler, at the points of `sparse.wgsl`.

#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/SampleFromVoxels.h>

extern "C" __global__ void sample(const nanovdb::FloatGrid* grid, float* dst, unsigned side, int is_random) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x, factors[] = {0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};
  nanovdb::Vec3f point;
  for (int axis = 0; axis < 3; axis++) {
    const unsigned mixed = id * factors[axis];
    const float share = is_random ? ((mixed ^ mixed >> 15) * 0x2c1b3c6d >> 20) / 4096.0f : ((id >> 8 * axis & 255) + 0.25f) / 256;
    point[axis] = share * (side - 1);
  }
  const auto accessor = grid->getAccessor();
  dst[id] = nanovdb::SampleFromVoxels<nanovdb::FloatGrid::AccessorType, 1, false>(accessor)(point);
}
