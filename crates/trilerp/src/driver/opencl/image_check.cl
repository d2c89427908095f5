__constant sampler_t fetching = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// `kind` counts in `SampleType`.
__kernel void trilerp_kernel(uint kind, __read_only image2d_t from, __write_only image2d_t to) {
  for (int i = 0; i < 8; i++) {
    const int2 at = (int2)(i % 4, i / 4);
    if (kind == 0) write_imagef(to, at, read_imagef(from, fetching, at));
    if (kind == 1) write_imagei(to, at, read_imagei(from, fetching, at));
    if (kind == 2) write_imageui(to, at, read_imageui(from, fetching, at));
  }
}
