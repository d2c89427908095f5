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

__attribute__((aligned(16))) __constant u32 constant0[] = {
  0x2, 0x3, 0x5, 0x7, 0xb, 0xd, 0x11, 0x13,
  0x17, 0x1d, 0x1f, 0x25, 0x29, 0x2b, 0x2f, 0x35,
  0x3b,
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  __attribute__((aligned(16))) char m1[320];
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
    const u32 v25 = v24 & 63u;
    const u32 v26 = v3 - v21;
    const u32 v27 = v1 - v22;
    const u32 v28 = v2 - v23;
    const bool v29 = v26 <= v9;
    const bool v30 = v27 <= v13;
    const bool v31 = v28 <= v17;
    const bool v32 = v30 | v31;
    const bool v33 = v29 | v32;
    if (v33) {
      goto L1;
    }
    { for (u32 i = 0; i < 320; i++) m1[i] = 0; }
    const u32 v34 = arguments.at32;
    const bool v35 = v25 < v34;
    u32 v36 = 0;
    if (v35) { v36 = *(volatile __global u32*)(((__global char*)m0 + (u64)v25 * 4 + 0) + 0); }
    const bool v37 = v36 < 17u;
    u32 v38 = 0;
    if (v37) { v38 = *(__constant u32*)(((__constant char*)constant0 + v36 * 4 + 0) + 0); }
    const bool v39 = v38 < 80u;
    if (v39) { *(u32*)(((char*)m1 + v38 * 4 + 0) + 0) = v25; }
    u32 v40 = 0;
    { v40 = *(u32*)(((char*)m1 + v25 * 4 + 0) + 0); }
    if (v35) { *(__global u32*)(((__global char*)m0 + (u64)v25 * 4 + 0) + 0) = v40; }
  }
  L1:;
}
