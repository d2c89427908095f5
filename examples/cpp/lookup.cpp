// Samples packed RGB bytes with trilerp's B-spline, from hand-written C++ or CUDA. Both print the same digits.
//
//   trilerp emit lookup.wgsl --function lookup --format image=rgb8unorm --sampler smp=bspline,repeat > lookup.h
//   c++ -O2 -ffp-contract=off -fno-strict-aliasing lookup.cpp -o lookup
//   nvcc --fmad=false -x cu lookup.cpp -o lookup

#include <cstdio>

#include "lookup.h"

const int WIDTH = 5, HEIGHT = 3, POINTS = 16;

struct Scene {
  unsigned char texels[HEIGHT][WIDTH][3];
  trilerp_array_v1<float, 4> colours[POINTS];
};

TRILERP_DEVICE void shade(Scene* scene, int point) {
  const trilerp_texture_v1 image = {scene->texels, {WIDTH, HEIGHT, 1}, {3, 3 * WIDTH, 0}, 0, 0};
  const wgsl_Placement placement = {{{2.0f, 3.0f}}, 0.5f};
  scene->colours[point] = wgsl_lookup(image, trilerp_sampler_v1(), placement, {{point / 8.0f, 0.25f}});
}

#ifdef __CUDACC__
__managed__ Scene scene;
__global__ void shade_all() { shade(&scene, threadIdx.x); }
#else
Scene scene;
#endif

int main() {
  for (int i = 0; i < HEIGHT * WIDTH * 3; i++) scene.texels[i / 3 / WIDTH][i / 3 % WIDTH][i % 3] = i * 37;
#ifdef __CUDACC__
  shade_all<<<1, POINTS>>>();
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
#else
  for (int point = 0; point < POINTS; point++) shade(&scene, point);
#endif
  for (const auto& colour : scene.colours) std::printf("%.9g %.9g %.9g\n", colour.v[0], colour.v[1], colour.v[2]);
}
