struct alignas(16) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
  u32 at32; // Length(0)
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at20;
  const u32 v5 = arguments.at24;
  const u32 v6 = arguments.at28;
  const u32 v7 = (threadIdx).x;
  const u32 v8 = (threadIdx).y;
  const u32 v9 = (threadIdx).z;
  const u32 v10 = (blockIdx).x;
  const u32 v11 = (blockIdx).y;
  const u32 v12 = (blockIdx).z;
  const u32 v13 = v4 * v10;
  const u32 v14 = v5 * v11;
  const u32 v15 = v6 * v12;
  const u32 v16 = v7 + v13;
  {
    const u32 v17 = v3 - v13;
    const u32 v18 = v1 - v14;
    const u32 v19 = v2 - v15;
    const bool v20 = v17 <= v7;
    const bool v21 = v18 <= v8;
    const bool v22 = v19 <= v9;
    const bool v23 = v21 | v22;
    const bool v24 = v20 | v23;
    if (v24) {
      goto L1;
    }
    const f32 v25 = (f32)v16;
    const f32 v26 = v25 * 0.015625f;
    u32 v27;
    {
      f32 v28 = v26;
      u32 v29 = 0u;
      for (;;) {
        asm volatile("");
        {
          const f32 v30 = fabsf(v28);
          const bool v31 = v30 < 2.0f;
          const bool v32 = v29 < 99u;
          const bool v33 = v31 & v32;
          if (v33) {
          } else {
            v27 = v29;
            goto L2;
          }
          const f32 v34 = fmaf(v28, v28, (-1.5f));
          const u32 v35 = v29 + 1u;
          v28 = v34;
          v29 = v35;
        }
      }
    }
    L2:;
    const u32 v36 = arguments.at32;
    const bool v37 = v16 < v36;
    if (v37) { *(u32*)(((char*)m0 + (u64)v16 * 4 + 0) + 0) = v27; }
  }
  L1:;
}
