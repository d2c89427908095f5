struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u64 at16; // Address(2)
  u32 at24; // Length(1)
  u32 at28; // Length(2)
};

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r8, __global char* restrict r16) {
  __attribute__((aligned(16))) __local char m0[256];
  const char* const m1 = (const char*)arguments.at0;
  __global char* const m2 = (r8 + (arguments.at8 & 0xffffffffff));
  __global char* const m3 = (r16 + (arguments.at16 & 0xffffffffff));
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 64; i += 64) ((__local u32*)m0)[i] = 0; }
  __syncthreads();
  const u32 v1 = arguments.at24;
  const bool v2 = v0 < v1;
  f32 v3 = 0;
  if (v2) { v3 = load_only((__global f32*)(((__global char*)m2 + (u64)v0 * 4 + 0) + 0)); }
  { *(__local f32*)(((__local char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v3; }
  u32 v4 = 0;
  { v4 = *(u32*)(((char*)m1 + 0) + 0); }
  {
    u32 v5 = v4;
    for (;;) {
      
      {
        const bool v6 = 0u < v5;
        if (v6) {
        } else {
          goto L1_1;
        }
        __syncthreads();
        const bool v7 = v0 < v5;
        if (v7) {
          f32 v8 = 0;
          { v8 = *(__local f32*)(((__local char*)m0 + (i32)v0 * 4 + 0 + 0) + 0); }
          const u32 v9 = v0 + v5;
          const bool v10 = v9 < 64u;
          f32 v11 = 0;
          if (v10) { v11 = *(__local f32*)(((__local char*)m0 + (i32)v9 * 4 + 0 + 0) + 0); }
          const f32 v12 = v8 + v11;
          { *(__local f32*)(((__local char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v12; }
        }
        const u32 v13 = v5 >> (1u & 31);
        v5 = v13;
      }
    }
  }
  goto L1;
  L1_1: { volatile u32 edge = 1; } goto L1;
  L1:;
  const u32 v14 = arguments.at28;
  const bool v15 = v0 < v14;
  f32 v16 = 0;
  { v16 = *(__local f32*)(((__local char*)m0 + (i32)v0 * 4 + 0 + 0) + 0); }
  if (v15) { *(__global f32*)(((__global char*)m3 + (u64)v0 * 4 + 0) + 0) = v16; }
  goto L0_4;
  return;
  L0_4: { volatile u32 edge = 4; } return;
}
