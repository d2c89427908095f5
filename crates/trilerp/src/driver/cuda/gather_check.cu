struct Arguments {
  unsigned long long texture;
  uint4* result;
};

extern "C" __global__ void trilerp_kernel(const Arguments arguments) {
  uint4 t;
  asm("tld4.r.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %5}];"
      : "=r"(t.x), "=r"(t.y), "=r"(t.z), "=r"(t.w)
      : "l"(arguments.texture), "f"(1.0f));
  *arguments.result = t;
}
