struct alignas(16) Arguments {
  u64 at0; // Address(0)
  u64 at8; // Address(1)
  u32 at16; // Length(0)
  u32 at20; // Length(1)
};

extern "C" __global__ void __launch_bounds__(64) trilerp_kernel(const struct Arguments arguments) {
  alignas(16) __shared__ char m0[256];
  char* const m1 = global_bytes(arguments.at0);
  char* const m2 = global_bytes(arguments.at8);
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 64; i += 64) ((u32*)m0)[i] = 0; }
  __syncthreads();
  const u32 v1 = arguments.at16;
  const bool v2 = v0 < v1;
  f32 v3 = 0;
  if (v2) { v3 = load_only((f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0)); }
  const bool v4 = v3 < 0.0f;
  const bool v5 = !v4;
  if (v5) { *(f32*)(((char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v3; }
  __syncthreads();
  const u32 v6 = arguments.at20;
  const bool v7 = v0 < v6;
  const u32 v8 = 63u - v0;
  f32 v9 = 0;
  if (v5) { v9 = *(f32*)(((char*)m0 + (i32)v8 * 4 + 0 + 0) + 0); }
  const bool v10 = v5 & v7;
  if (v10) { *(f32*)(((char*)m2 + (u64)v0 * 4 + 0) + 0) = v9; }
}
