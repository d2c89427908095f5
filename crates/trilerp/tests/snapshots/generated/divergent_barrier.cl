struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u64 at8; // Address(1)
  u32 at16; // Length(0)
  u32 at20; // Length(1)
};

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0, __global char* restrict r8) {
  __attribute__((aligned(16))) __local char m0[256];
  __global char* const m1 = (r0 + (arguments.at0 & 0xffffffffff));
  __global char* const m2 = (r8 + (arguments.at8 & 0xffffffffff));
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 64; i += 64) ((__local u32*)m0)[i] = 0; }
  __syncthreads();
  const u32 v1 = arguments.at16;
  const bool v2 = v0 < v1;
  f32 v3 = 0;
  if (v2) { v3 = load_only((__global f32*)(((__global char*)m1 + (u64)v0 * 4 + 0) + 0)); }
  const bool v4 = v3 < 0.0f;
  const bool v5 = !v4;
  if (v5) { *(__local f32*)(((__local char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v3; }
  __syncthreads();
  const u32 v6 = arguments.at20;
  const bool v7 = v0 < v6;
  const u32 v8 = 63u - v0;
  f32 v9 = 0;
  if (v5) { v9 = *(__local f32*)(((__local char*)m0 + (i32)v8 * 4 + 0 + 0) + 0); }
  const bool v10 = v5 & v7;
  if (v10) { *(__global f32*)(((__global char*)m2 + (u64)v0 * 4 + 0) + 0) = v9; }
  goto L0_2;
  return;
  L0_2: { volatile u32 edge = 2; } return;
}
