struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
  u32 at32; // Length(0)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at20;
  const u32 v5 = arguments.at24;
  const u32 v6 = arguments.at28;
  const u32 v7 = (threadIdx).x;
  const u32 v8 = v4 - 1u;
  const u32 v9 = v7 & v8;
  const u32 v10 = (u32)__popc(v8);
  const u32 v11 = v7 >> (v10 & 31);
  const u32 v12 = v5 - 1u;
  const u32 v13 = v11 & v12;
  const u32 v14 = (u32)__popc(v12);
  const u32 v15 = v11 >> (v14 & 31);
  const u32 v16 = v6 - 1u;
  const u32 v17 = v15 & v16;
  const u32 v18 = (blockIdx).x;
  const u32 v19 = (blockIdx).y;
  const u32 v20 = (blockIdx).z;
  const u32 v21 = v4 * v18;
  const u32 v22 = v5 * v19;
  const u32 v23 = v6 * v20;
  const u32 v24 = v9 + v21;
  {
    const u32 v25 = v3 - v21;
    const u32 v26 = v1 - v22;
    const u32 v27 = v2 - v23;
    const bool v28 = v25 <= v9;
    const bool v29 = v26 <= v13;
    const bool v30 = v27 <= v17;
    const bool v31 = v29 | v30;
    const bool v32 = v28 | v31;
    if (v32) {
      goto L1;
    }
    const f32 v33 = (f32)v24;
    const f32 v34 = v33 * 0.015625f;
    u32 v35;
    {
      f32 v36 = v34;
      u32 v37 = 0u;
      for (;;) {
        
        {
          const f32 v38 = fabsf(v36);
          const bool v39 = v38 < 2.0f;
          const bool v40 = v37 < 99u;
          const bool v41 = v39 & v40;
          if (v41) {
          } else {
            v35 = v37;
            goto L2;
          }
          const f32 v42 = fmaf(v36, v36, (-1.5f));
          const u32 v43 = v37 + 1u;
          v36 = v42;
          v37 = v43;
        }
      }
    }
    L2:;
    const u32 v44 = arguments.at32;
    const bool v45 = v24 < v44;
    if (v45) { *(__global u32*)(((__global char*)m0 + (u64)v24 * 4 + 0) + 0) = v35; }
  }
  L1:;
}
