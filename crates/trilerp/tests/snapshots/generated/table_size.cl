struct __attribute__((aligned(16))) Arguments {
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

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0, __global char* restrict r8) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  const u32 v0 = arguments.at16;
  const u32 v1 = arguments.at20;
  const u32 v2 = arguments.at24;
  const u32 v3 = arguments.at28;
  const u32 v4 = arguments.at32;
  const u32 v5 = arguments.at36;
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
  u32 v47 = 0;
  { v47 = *(volatile __global u32*)(((__global char*)m0 + 0) + 0); }
  const u64 v48 = arguments.at8;
  const u32 v49 = arguments.at40;
  const bool v50 = v47 < v49;
  i32 v51;
  i32 v52;
  i32 v53;
  u32 v54;
  if (v50) {
    const u32 v55 = v47 * 176u;
    const bool v56 = v43 | v44;
    const bool v57 = v45 | v56;
    const bool v58 = v46 | v57;
    u32 v59 = 0, v60 = 0, v61 = 0, v62 = 0;
    if (v58) { { const uint4 t = load_only((__global uint4*)(((r8 + (v48 & 0xffffffffff)) + v55 + 0) + 0)); v59 = t.x; v60 = t.y; v61 = t.z; v62 = t.w; } }
    const i32 v63 = (i32)v59;
    const i32 v64 = (i32)v60;
    const i32 v65 = (i32)v62;
    u32 v66 = 0, v67 = 0, v68 = 0, v69 = 0;
    if (v58) { { const uint4 t = load_only((__global uint4*)(((r8 + (v48 & 0xffffffffff)) + v55 + 16) + 0)); v66 = t.x; v67 = t.y; v68 = t.z; v69 = t.w; } }
    v51 = v63;
    v52 = v64;
    v53 = v65;
    v54 = v67;
  } else {
    v51 = 0;
    v52 = 0;
    v53 = 0;
    v54 = 0u;
  }
  const u32 v70 = v54 & 1u;
  const bool v71 = v70 != 0u;
  const u32 v72 = v54 & 16777216u;
  const bool v73 = v72 != 0u;
  u32 v74;
  u32 v75;
  {
    const u32 v76 = (u32)v53;
    const u32 v77 = v73 ? v76 : 1u;
    const bool v78 = 0u < v77;
    const bool v79 = v71 & v78;
    const bool v80 = !v79;
    if (v80) {
      v74 = 0u;
      v75 = 0u;
      goto L1;
    }
    const u32 v81 = (u32)v51;
    const u32 v82 = (u32)v52;
    const u32 v83 = max(v81, 1u);
    const u32 v84 = max(v82, 1u);
    v74 = v83;
    v75 = v84;
  }
  L1:;
  if (v43) { *(__global uint2*)(((__global char*)m0 + 0) + 0) = (uint2)(v74, v75); }
  if (v44) { *(__global uint2*)(((__global char*)m0 + 0) + 0) = (uint2)(v74, v75); }
  if (v45) { *(__global uint2*)(((__global char*)m0 + 0) + 0) = (uint2)(v74, v75); }
  if (v46) { *(__global uint2*)(((__global char*)m0 + 0) + 0) = (uint2)(v74, v75); }
}
