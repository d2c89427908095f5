__constant sampler_t fetching = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void trilerp_kernel(__read_only image2d_t from, __write_only image2d_t to) {
  write_imagef(to, (int2)(0), read_imagef(from, fetching, (int2)(0)));
}
