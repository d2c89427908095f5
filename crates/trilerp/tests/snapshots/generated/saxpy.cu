struct alignas(16) Arguments {
  alignas(16) u32 at0[1]; // Inline(0)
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

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at8);
  char* const m2 = global_bytes(arguments.at16);
  const u32 v0 = arguments.at24;
  const u32 v1 = arguments.at28;
  const u32 v2 = arguments.at32;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at36;
  const u32 v5 = arguments.at40;
  const u32 v6 = arguments.at44;
  const u32 v7 = (threadIdx).x;
  const u32 v8 = (threadIdx).y;
  const u32 v9 = (threadIdx).z;
  const u32 v10 = v4 * 2u;
  const u32 v11 = v4 * 3u;
  const u32 v12 = v4 + v7;
  const u32 v13 = v7 + v10;
  const u32 v14 = v7 + v11;
  const u32 v15 = v4 * 4u;
  const u32 v16 = (blockIdx).x;
  const u32 v17 = (blockIdx).y;
  const u32 v18 = (blockIdx).z;
  const u32 v19 = v15 * v16;
  const u32 v20 = v5 * v17;
  const u32 v21 = v6 * v18;
  const u32 v22 = v7 + v19;
  const u32 v23 = v12 + v19;
  const u32 v24 = v13 + v19;
  const u32 v25 = v14 + v19;
  const u32 v26 = v3 - v19;
  const u32 v27 = v1 - v20;
  const u32 v28 = v2 - v21;
  const bool v29 = v26 <= v7;
  const bool v30 = v26 <= v12;
  const bool v31 = v26 <= v13;
  const bool v32 = v26 <= v14;
  const bool v33 = v27 <= v8;
  const bool v34 = v28 <= v9;
  const bool v35 = v33 | v34;
  const bool v36 = v29 | v35;
  const bool v37 = v30 | v35;
  const bool v38 = v31 | v35;
  const bool v39 = v32 | v35;
  const bool v40 = !v36;
  const bool v41 = !v37;
  const bool v42 = !v38;
  const bool v43 = !v39;
  const u32 v44 = arguments.at48;
  const bool v45 = v22 < v44;
  const bool v46 = v23 < v44;
  const bool v47 = v24 < v44;
  const bool v48 = v25 < v44;
  f32 v49 = 0;
  { v49 = *(f32*)(((char*)m0 + 0) + 0); }
  const u32 v50 = arguments.at52;
  const bool v51 = v22 < v50;
  const bool v52 = v23 < v50;
  const bool v53 = v24 < v50;
  const bool v54 = v25 < v50;
  const bool v55 = v40 & v51;
  const bool v56 = v41 & v52;
  const bool v57 = v42 & v53;
  const bool v58 = v43 & v54;
  f32 v59 = 0;
  if (v55) { v59 = load_only((f32*)(((char*)m1 + (u64)v22 * 4 + 0) + 0)); }
  f32 v60 = 0;
  if (v56) { v60 = load_only((f32*)(((char*)m1 + (u64)v23 * 4 + 0) + 0)); }
  f32 v61 = 0;
  if (v57) { v61 = load_only((f32*)(((char*)m1 + (u64)v24 * 4 + 0) + 0)); }
  f32 v62 = 0;
  if (v58) { v62 = load_only((f32*)(((char*)m1 + (u64)v25 * 4 + 0) + 0)); }
  const bool v63 = v40 & v45;
  const bool v64 = v41 & v46;
  const bool v65 = v42 & v47;
  const bool v66 = v43 & v48;
  f32 v67 = 0;
  if (v63) { v67 = *(f32*)(((char*)m2 + (u64)v22 * 4 + 0) + 0); }
  f32 v68 = 0;
  if (v64) { v68 = *(f32*)(((char*)m2 + (u64)v23 * 4 + 0) + 0); }
  f32 v69 = 0;
  if (v65) { v69 = *(f32*)(((char*)m2 + (u64)v24 * 4 + 0) + 0); }
  f32 v70 = 0;
  if (v66) { v70 = *(f32*)(((char*)m2 + (u64)v25 * 4 + 0) + 0); }
  const f32 v71 = fmaf(v49, v59, v67);
  const f32 v72 = fmaf(v49, v60, v68);
  const f32 v73 = fmaf(v49, v61, v69);
  const f32 v74 = fmaf(v49, v62, v70);
  if (v63) { *(f32*)(((char*)m2 + (u64)v22 * 4 + 0) + 0) = v71; }
  if (v64) { *(f32*)(((char*)m2 + (u64)v23 * 4 + 0) + 0) = v72; }
  if (v65) { *(f32*)(((char*)m2 + (u64)v24 * 4 + 0) + 0) = v73; }
  if (v66) { *(f32*)(((char*)m2 + (u64)v25 * 4 + 0) + 0) = v74; }
}
