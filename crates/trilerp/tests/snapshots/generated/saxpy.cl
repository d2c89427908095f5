struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u64 at16; // Address(2)
  u32 at24; // Workgroups(0)
  u32 at28; // Workgroups(1)
  u32 at32; // Workgroups(2)
  u32 at36; // BlockSize(0)
  u32 at40; // BlockSize(1)
  u32 at44; // BlockSize(2)
  u32 at48; // Length(2)
  u32 at52; // Length(1)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r8, __global char* restrict r16) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r8 + (arguments.at8 & 0xffffffffff));
  __global char* const m2 = (r16 + (arguments.at16 & 0xffffffffff));
  const u32 v0 = arguments.at24;
  const u32 v1 = arguments.at28;
  const u32 v2 = arguments.at32;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at36;
  const u32 v5 = arguments.at40;
  const u32 v6 = arguments.at44;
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
  const u32 v18 = v4 * 2u;
  const u32 v19 = v4 * 3u;
  const u32 v20 = v4 + v9;
  const u32 v21 = v9 + v18;
  const u32 v22 = v9 + v19;
  const u32 v23 = v4 * 4u;
  const u32 v24 = (blockIdx).x;
  const u32 v25 = (blockIdx).y;
  const u32 v26 = (blockIdx).z;
  const u32 v27 = v23 * v24;
  const u32 v28 = v5 * v25;
  const u32 v29 = v6 * v26;
  const u32 v30 = v9 + v27;
  const u32 v31 = v20 + v27;
  const u32 v32 = v21 + v27;
  const u32 v33 = v22 + v27;
  const u32 v34 = v3 - v27;
  const u32 v35 = v1 - v28;
  const u32 v36 = v2 - v29;
  const bool v37 = v34 <= v9;
  const bool v38 = v34 <= v20;
  const bool v39 = v34 <= v21;
  const bool v40 = v34 <= v22;
  const bool v41 = v35 <= v13;
  const bool v42 = v36 <= v17;
  const bool v43 = v41 | v42;
  const bool v44 = v37 | v43;
  const bool v45 = v38 | v43;
  const bool v46 = v39 | v43;
  const bool v47 = v40 | v43;
  const bool v48 = !v44;
  const bool v49 = !v45;
  const bool v50 = !v46;
  const bool v51 = !v47;
  const u32 v52 = arguments.at48;
  const bool v53 = v30 < v52;
  const bool v54 = v31 < v52;
  const bool v55 = v32 < v52;
  const bool v56 = v33 < v52;
  f32 v57 = 0;
  { v57 = *(f32*)(((char*)m0 + 0) + 0); }
  const u32 v58 = arguments.at52;
  const bool v59 = v30 < v58;
  const bool v60 = v31 < v58;
  const bool v61 = v32 < v58;
  const bool v62 = v33 < v58;
  const bool v63 = v48 & v59;
  const bool v64 = v49 & v60;
  const bool v65 = v50 & v61;
  const bool v66 = v51 & v62;
  f32 v67 = 0;
  if (v63) { v67 = load_only((__global f32*)(((__global char*)m1 + (u64)v30 * 4 + 0) + 0)); }
  f32 v68 = 0;
  if (v64) { v68 = load_only((__global f32*)(((__global char*)m1 + (u64)v31 * 4 + 0) + 0)); }
  f32 v69 = 0;
  if (v65) { v69 = load_only((__global f32*)(((__global char*)m1 + (u64)v32 * 4 + 0) + 0)); }
  f32 v70 = 0;
  if (v66) { v70 = load_only((__global f32*)(((__global char*)m1 + (u64)v33 * 4 + 0) + 0)); }
  const bool v71 = v48 & v53;
  const bool v72 = v49 & v54;
  const bool v73 = v50 & v55;
  const bool v74 = v51 & v56;
  f32 v75 = 0;
  if (v71) { v75 = *(__global f32*)(((__global char*)m2 + (u64)v30 * 4 + 0) + 0); }
  f32 v76 = 0;
  if (v72) { v76 = *(__global f32*)(((__global char*)m2 + (u64)v31 * 4 + 0) + 0); }
  f32 v77 = 0;
  if (v73) { v77 = *(__global f32*)(((__global char*)m2 + (u64)v32 * 4 + 0) + 0); }
  f32 v78 = 0;
  if (v74) { v78 = *(__global f32*)(((__global char*)m2 + (u64)v33 * 4 + 0) + 0); }
  const f32 v79 = fmaf(v57, v67, v75);
  const f32 v80 = fmaf(v57, v68, v76);
  const f32 v81 = fmaf(v57, v69, v77);
  const f32 v82 = fmaf(v57, v70, v78);
  if (v71) { *(__global f32*)(((__global char*)m2 + (u64)v30 * 4 + 0) + 0) = v79; }
  if (v72) { *(__global f32*)(((__global char*)m2 + (u64)v31 * 4 + 0) + 0) = v80; }
  if (v73) { *(__global f32*)(((__global char*)m2 + (u64)v32 * 4 + 0) + 0) = v81; }
  if (v74) { *(__global f32*)(((__global char*)m2 + (u64)v33 * 4 + 0) + 0) = v82; }
}
