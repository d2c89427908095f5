struct alignas(16) Arguments {
  u64 at0; // Address(1)
  u64 at8; // Address(0)
  u32 at16; // Workgroups(0)
  u32 at20; // Workgroups(1)
  u32 at24; // Workgroups(2)
  u32 at28; // BlockSize(0)
  u32 at32; // BlockSize(1)
  u32 at36; // BlockSize(2)
  u32 at40; // Length(0)
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  const u32 v0 = arguments.at16;
  const u32 v1 = arguments.at20;
  const u32 v2 = arguments.at24;
  const u32 v3 = arguments.at28;
  const u32 v4 = arguments.at32;
  const u32 v5 = arguments.at36;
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
  u32 v39 = 0;
  { v39 = *(u32*)(((char*)m0 + 0) + 0); v39 = (u32)pinned((u32)v39); }
  const u64 v40 = arguments.at8;
  const u32 v41 = arguments.at40;
  const bool v42 = v39 < v41;
  i32 v43;
  i32 v44;
  i32 v45;
  u32 v46;
  if (v42) {
    const u32 v47 = v39 * 176u;
    const bool v48 = v35 | v36;
    const bool v49 = v37 | v48;
    const bool v50 = v38 | v49;
    u32 v51 = 0, v52 = 0, v53 = 0, v54 = 0;
    if (v50) { { const uint4 t = load_only((uint4*)((global_bytes(v40) + v47 + 0) + 0)); v51 = t.x; v52 = t.y; v53 = t.z; v54 = t.w; } }
    const i32 v55 = (i32)v51;
    const i32 v56 = (i32)v52;
    const i32 v57 = (i32)v54;
    u32 v58 = 0, v59 = 0, v60 = 0, v61 = 0;
    if (v50) { { const uint4 t = load_only((uint4*)((global_bytes(v40) + v47 + 16) + 0)); v58 = t.x; v59 = t.y; v60 = t.z; v61 = t.w; } }
    v43 = v55;
    v44 = v56;
    v45 = v57;
    v46 = v59;
  } else {
    v43 = 0;
    v44 = 0;
    v45 = 0;
    v46 = 0u;
  }
  const u32 v62 = v46 & 1u;
  const bool v63 = v62 != 0u;
  const u32 v64 = v46 & 16777216u;
  const bool v65 = v64 != 0u;
  u32 v66;
  u32 v67;
  {
    const u32 v68 = (u32)v45;
    const u32 v69 = v65 ? v68 : 1u;
    const bool v70 = 0u < v69;
    const bool v71 = v63 & v70;
    const bool v72 = !v71;
    if (v72) {
      v66 = 0u;
      v67 = 0u;
      goto L1;
    }
    const u32 v73 = (u32)v43;
    const u32 v74 = (u32)v44;
    const u32 v75 = max(v73, 1u);
    const u32 v76 = max(v74, 1u);
    v66 = v75;
    v67 = v76;
  }
  L1:;
  if (v35) { *(uint2*)(((char*)m0 + 0) + 0) = make_uint2(v66, v67); }
  if (v36) { *(uint2*)(((char*)m0 + 0) + 0) = make_uint2(v66, v67); }
  if (v37) { *(uint2*)(((char*)m0 + 0) + 0) = make_uint2(v66, v67); }
  if (v38) { *(uint2*)(((char*)m0 + 0) + 0) = make_uint2(v66, v67); }
}
