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
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = (threadIdx).y;
  const u32 v8 = (threadIdx).z;
  const u32 v9 = v3 * 2u;
  const u32 v10 = v3 * 3u;
  const u32 v11 = v3 + v6;
  const u32 v12 = v6 + v9;
  const u32 v13 = v6 + v10;
  const u32 v14 = v3 * 4u;
  const u32 v15 = (blockIdx).x;
  const u32 v16 = (blockIdx).y;
  const u32 v17 = (blockIdx).z;
  const u32 v18 = v14 * v15;
  const u32 v19 = v4 * v16;
  const u32 v20 = v5 * v17;
  const u32 v21 = v0 - v18;
  const u32 v22 = v1 - v19;
  const u32 v23 = v2 - v20;
  const bool v24 = v21 <= v6;
  const bool v25 = v21 <= v11;
  const bool v26 = v21 <= v12;
  const bool v27 = v21 <= v13;
  const bool v28 = v22 <= v7;
  const bool v29 = v23 <= v8;
  const bool v30 = v28 | v29;
  const bool v31 = v24 | v30;
  const bool v32 = v25 | v30;
  const bool v33 = v26 | v30;
  const bool v34 = v27 | v30;
  const bool v35 = !v31;
  const bool v36 = !v32;
  const bool v37 = !v33;
  const bool v38 = !v34;
  bool v39;
  u32 v40;
  {
    const u32 v41 = arguments.at32;
    const bool v42 = 1u < v41;
    u32 v43 = 0;
    if (v42) { v43 = *(u32*)(((char*)m0 + (u64)1u * 4 + 0) + 0); v43 = (u32)pinned((u32)v43); }
    const bool v44 = v43 == 0u;
    if (v44) {
      v39 = false;
      v40 = 0u;
      goto L1;
    }
    v39 = true;
    v40 = v43;
  }
  L1:;
  u32 v45;
  bool v46;
  if (v39) {
    bool v47;
    u32 v48;
    {
      const u32 v49 = arguments.at32;
      const bool v50 = v40 < v49;
      u32 v51 = 0;
      if (v50) { v51 = *(u32*)(((char*)m0 + (u64)v40 * 4 + 0) + 0); v51 = (u32)pinned((u32)v51); }
      const bool v52 = v51 == 0u;
      if (v52) {
        v47 = false;
        v48 = v40;
        goto L2;
      }
      const u32 v53 = v40 + v51;
      v47 = true;
      v48 = v53;
    }
    L2:;
    v45 = v48;
    v46 = v47;
  } else {
    v45 = v40;
    v46 = false;
  }
  if (v46) {
    const u32 v54 = arguments.at32;
    const bool v55 = 0u < v54;
    const bool v56 = v35 & v55;
    const bool v57 = v36 & v55;
    const bool v58 = v37 & v55;
    const bool v59 = v38 & v55;
    if (v56) { *(u32*)(((char*)m0 + (u64)0u * 4 + 0) + 0) = v45; }
    if (v57) { *(u32*)(((char*)m0 + (u64)0u * 4 + 0) + 0) = v45; }
    if (v58) { *(u32*)(((char*)m0 + (u64)0u * 4 + 0) + 0) = v45; }
    if (v59) { *(u32*)(((char*)m0 + (u64)0u * 4 + 0) + 0) = v45; }
  }
}
