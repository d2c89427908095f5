struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u64 at16; // Address(2)
  u64 at24; // Address(3)
  u32 at32; // Workgroups(0)
  u32 at36; // Workgroups(1)
  u32 at40; // Workgroups(2)
  u32 at44; // BlockSize(0)
  u32 at48; // BlockSize(1)
  u32 at52; // BlockSize(2)
  u32 at56; // Length(1)
  u32 at60; // Length(2)
  u32 at64; // Length(3)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r8, __global char* restrict r16, __global char* restrict r24) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r8 + (arguments.at8 & 0xffffffffff));
  __global char* const m2 = (r16 + (arguments.at16 & 0xffffffffff));
  __global char* const m3 = (r24 + (arguments.at24 & 0xffffffffff));
  const u32 v0 = arguments.at32;
  const u32 v1 = arguments.at36;
  const u32 v2 = arguments.at40;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at44;
  const u32 v5 = arguments.at48;
  const u32 v6 = arguments.at52;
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
    f32 v33;
    {
      const u32 v34 = arguments.at56;
      u32 v35 = 0;
      { v35 = *(u32*)(((char*)m0 + 0) + 0); }
      const bool v36 = v35 <= v34;
      if (v36) {
        f32 v37 = 0.0f;
        u32 v38 = v24;
        for (;;) {
          
          {
            const bool v39 = v38 < v35;
            if (v39) {
            } else {
              v33 = v37;
              goto L2;
            }
            u32 v40 = 0;
            { v40 = load_only((__global u32*)(((__global char*)m1 + (u64)v38 * 4 + 0) + 0)); }
            const u32 v41 = arguments.at60;
            const bool v42 = v40 < v41;
            f32 v43 = 0;
            if (v42) { v43 = load_only((__global f32*)(((__global char*)m2 + (u64)v40 * 4 + 0) + 0)); }
            const f32 v44 = v37 + v43;
            const u32 v45 = v38 + 1u;
            v37 = v44;
            v38 = v45;
          }
        }
      }
      f32 v46 = 0.0f;
      u32 v47 = v24;
      for (;;) {
        
        {
          const bool v48 = v47 < v35;
          if (v48) {
          } else {
            v33 = v46;
            goto L2;
          }
          const bool v49 = v47 < v34;
          u32 v50 = 0;
          if (v49) { v50 = load_only((__global u32*)(((__global char*)m1 + (u64)v47 * 4 + 0) + 0)); }
          const u32 v51 = arguments.at60;
          const bool v52 = v50 < v51;
          f32 v53 = 0;
          if (v52) { v53 = load_only((__global f32*)(((__global char*)m2 + (u64)v50 * 4 + 0) + 0)); }
          const f32 v54 = v46 + v53;
          const u32 v55 = v47 + 1u;
          v46 = v54;
          v47 = v55;
        }
      }
    }
    L2:;
    const u32 v56 = arguments.at64;
    const bool v57 = v24 < v56;
    if (v57) { *(__global f32*)(((__global char*)m3 + (u64)v24 * 4 + 0) + 0) = v33; }
  }
  L1:;
}
