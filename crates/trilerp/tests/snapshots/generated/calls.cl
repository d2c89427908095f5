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
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = v3 - 1u;
  const u32 v8 = v6 & v7;
  const u32 v9 = (u32)__popc(v7);
  const u32 v10 = v6 >> (v9 & 31);
  const u32 v11 = v4 - 1u;
  const u32 v12 = v10 & v11;
  const u32 v13 = (u32)__popc(v11);
  const u32 v14 = v10 >> (v13 & 31);
  const u32 v15 = v5 - 1u;
  const u32 v16 = v14 & v15;
  const u32 v17 = v3 * 2u;
  const u32 v18 = v3 * 3u;
  const u32 v19 = v3 + v8;
  const u32 v20 = v8 + v17;
  const u32 v21 = v8 + v18;
  const u32 v22 = v3 * 4u;
  const u32 v23 = (blockIdx).x;
  const u32 v24 = (blockIdx).y;
  const u32 v25 = (blockIdx).z;
  const u32 v26 = v22 * v23;
  const u32 v27 = v4 * v24;
  const u32 v28 = v5 * v25;
  const u32 v29 = v0 - v26;
  const u32 v30 = v1 - v27;
  const u32 v31 = v2 - v28;
  const bool v32 = v29 <= v8;
  const bool v33 = v29 <= v19;
  const bool v34 = v29 <= v20;
  const bool v35 = v29 <= v21;
  const bool v36 = v30 <= v12;
  const bool v37 = v31 <= v16;
  const bool v38 = v36 | v37;
  const bool v39 = v32 | v38;
  const bool v40 = v33 | v38;
  const bool v41 = v34 | v38;
  const bool v42 = v35 | v38;
  const bool v43 = !v39;
  const bool v44 = !v40;
  const bool v45 = !v41;
  const bool v46 = !v42;
  bool v47;
  u32 v48;
  {
    const u32 v49 = arguments.at32;
    const bool v50 = 1u < v49;
    u32 v51 = 0;
    if (v50) { v51 = *(volatile __global u32*)(((__global char*)m0 + (u64)1u * 4 + 0) + 0); }
    const bool v52 = v51 == 0u;
    if (v52) {
      v47 = false;
      v48 = 0u;
      goto L1;
    }
    v47 = true;
    v48 = v51;
  }
  L1:;
  u32 v53;
  bool v54;
  if (v47) {
    bool v55;
    u32 v56;
    {
      const u32 v57 = arguments.at32;
      const bool v58 = v48 < v57;
      u32 v59 = 0;
      if (v58) { v59 = *(volatile __global u32*)(((__global char*)m0 + (u64)v48 * 4 + 0) + 0); }
      const bool v60 = v59 == 0u;
      if (v60) {
        v55 = false;
        v56 = v48;
        goto L2;
      }
      const u32 v61 = v48 + v59;
      v55 = true;
      v56 = v61;
    }
    L2:;
    v53 = v56;
    v54 = v55;
  } else {
    v53 = v48;
    v54 = false;
  }
  if (v54) {
    const u32 v62 = arguments.at32;
    const bool v63 = 0u < v62;
    const bool v64 = v43 & v63;
    const bool v65 = v44 & v63;
    const bool v66 = v45 & v63;
    const bool v67 = v46 & v63;
    if (v64) { *(__global u32*)(((__global char*)m0 + (u64)0u * 4 + 0) + 0) = v53; }
    if (v65) { *(__global u32*)(((__global char*)m0 + (u64)0u * 4 + 0) + 0) = v53; }
    if (v66) { *(__global u32*)(((__global char*)m0 + (u64)0u * 4 + 0) + 0) = v53; }
    if (v67) { *(__global u32*)(((__global char*)m0 + (u64)0u * 4 + 0) + 0) = v53; }
  }
}
