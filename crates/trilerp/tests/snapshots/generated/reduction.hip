struct alignas(16) Arguments {
  alignas(16) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u64 at16; // Address(2)
  u32 at24; // Length(1)
  u32 at28; // Length(2)
};

extern "C" __global__ void __launch_bounds__(64) trilerp_kernel(const struct Arguments arguments) {
  alignas(16) __shared__ char m0[256];
  const char* const m1 = (const char*)arguments.at0;
  char* const m2 = global_bytes(arguments.at8);
  char* const m3 = global_bytes(arguments.at16);
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 64; i += 64) ((u32*)m0)[i] = 0; }
  __syncthreads();
  const u32 v1 = arguments.at24;
  const bool v2 = v0 < v1;
  f32 v3 = 0;
  if (v2) { v3 = load_only((f32*)(((char*)m2 + (u64)v0 * 4 + 0) + 0)); }
  { *(f32*)(((char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v3; }
  u32 v4 = 0;
  { v4 = *(u32*)(((char*)m1 + 0) + 0); }
  {
    u32 v5 = v4;
    for (;;) {
      asm volatile("");
      {
        const bool v6 = 0u < v5;
        if (v6) {
        } else {
          goto L1;
        }
        __syncthreads();
        const bool v7 = v0 < v5;
        if (v7) {
          f32 v8 = 0;
          { v8 = *(f32*)(((char*)m0 + (i32)v0 * 4 + 0 + 0) + 0); }
          const u32 v9 = v0 + v5;
          const bool v10 = v9 < 64u;
          f32 v11 = 0;
          if (v10) { v11 = *(f32*)(((char*)m0 + (i32)v9 * 4 + 0 + 0) + 0); }
          const f32 v12 = v8 + v11;
          { *(f32*)(((char*)m0 + (i32)v0 * 4 + 0 + 0) + 0) = v12; }
        }
        const u32 v13 = v5 >> (1u & 31);
        v5 = v13;
      }
    }
  }
  L1:;
  const u32 v14 = arguments.at28;
  const bool v15 = v0 < v14;
  f32 v16 = 0;
  { v16 = *(f32*)(((char*)m0 + (i32)v0 * 4 + 0 + 0) + 0); }
  if (v15) { *(f32*)(((char*)m3 + (u64)v0 * 4 + 0) + 0) = v16; }
}
