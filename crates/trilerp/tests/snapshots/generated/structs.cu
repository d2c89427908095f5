struct alignas(16) Arguments {
  alignas(16) u32 at0[6]; // Inline(0)
  u64 at24; // Address(1)
  u32 at32; // Workgroups(0)
  u32 at36; // Workgroups(1)
  u32 at40; // Workgroups(2)
  u32 at44; // BlockSize(0)
  u32 at48; // BlockSize(1)
  u32 at52; // BlockSize(2)
  u32 at56; // Length(1)
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at24);
  const u32 v0 = arguments.at32;
  const u32 v1 = arguments.at36;
  const u32 v2 = arguments.at40;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at44;
  const u32 v5 = arguments.at48;
  const u32 v6 = arguments.at52;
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
  const u32 v26 = v22 & 63u;
  const u32 v27 = v23 & 63u;
  const u32 v28 = v24 & 63u;
  const u32 v29 = v25 & 63u;
  const u32 v30 = v3 - v19;
  const u32 v31 = v1 - v20;
  const u32 v32 = v2 - v21;
  const bool v33 = v30 <= v7;
  const bool v34 = v30 <= v12;
  const bool v35 = v30 <= v13;
  const bool v36 = v30 <= v14;
  const bool v37 = v31 <= v8;
  const bool v38 = v32 <= v9;
  const bool v39 = v37 | v38;
  const bool v40 = v33 | v39;
  const bool v41 = v34 | v39;
  const bool v42 = v35 | v39;
  const bool v43 = v36 | v39;
  const bool v44 = !v40;
  const bool v45 = !v41;
  const bool v46 = !v42;
  const bool v47 = !v43;
  const u32 v48 = arguments.at56;
  const bool v49 = v26 < v48;
  const bool v50 = v27 < v48;
  const bool v51 = v28 < v48;
  const bool v52 = v29 < v48;
  const bool v53 = v44 & v49;
  const bool v54 = v45 & v50;
  const bool v55 = v46 & v51;
  const bool v56 = v47 & v52;
  f32 v57 = 0;
  if (v53) { v57 = *(f32*)(((char*)m1 + (u64)v26 * 16 + 8) + 0); }
  f32 v58 = 0;
  if (v54) { v58 = *(f32*)(((char*)m1 + (u64)v27 * 16 + 8) + 0); }
  f32 v59 = 0;
  if (v55) { v59 = *(f32*)(((char*)m1 + (u64)v28 * 16 + 8) + 0); }
  f32 v60 = 0;
  if (v56) { v60 = *(f32*)(((char*)m1 + (u64)v29 * 16 + 8) + 0); }
  f32 v61 = 0, v62 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v61 = t.x; v62 = t.y; } }
  f32 v63 = 0, v64 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 8) + 0); v63 = t.x; v64 = t.y; } }
  f32 v65 = 0, v66 = 0, v67 = 0;
  if (v53) { { const float2 t = *(float2*)(((char*)m1 + (u64)v26 * 16 + 0) + 0); v65 = t.x; v66 = t.y; } v67 = *(f32*)(((char*)m1 + (u64)v26 * 16 + 0) + 8); }
  f32 v68 = 0, v69 = 0, v70 = 0;
  if (v54) { { const float2 t = *(float2*)(((char*)m1 + (u64)v27 * 16 + 0) + 0); v68 = t.x; v69 = t.y; } v70 = *(f32*)(((char*)m1 + (u64)v27 * 16 + 0) + 8); }
  f32 v71 = 0, v72 = 0, v73 = 0;
  if (v55) { { const float2 t = *(float2*)(((char*)m1 + (u64)v28 * 16 + 0) + 0); v71 = t.x; v72 = t.y; } v73 = *(f32*)(((char*)m1 + (u64)v28 * 16 + 0) + 8); }
  f32 v74 = 0, v75 = 0, v76 = 0;
  if (v56) { { const float2 t = *(float2*)(((char*)m1 + (u64)v29 * 16 + 0) + 0); v74 = t.x; v75 = t.y; } v76 = *(f32*)(((char*)m1 + (u64)v29 * 16 + 0) + 8); }
  const f32 v77 = v61 * v65;
  const f32 v78 = v61 * v68;
  const f32 v79 = v61 * v71;
  const f32 v80 = v61 * v74;
  const f32 v81 = fmaf(v63, v66, v77);
  const f32 v82 = fmaf(v63, v69, v78);
  const f32 v83 = fmaf(v63, v72, v79);
  const f32 v84 = fmaf(v63, v75, v80);
  f32 v85 = 0;
  { v85 = *(f32*)(((char*)m0 + 16) + 0); }
  const f32 v86 = fmaf(v81, v85, v57);
  const f32 v87 = fmaf(v82, v85, v58);
  const f32 v88 = fmaf(v83, v85, v59);
  const f32 v89 = fmaf(v84, v85, v60);
  if (v53) { *(f32*)(((char*)m1 + (u64)v26 * 16 + 8) + 0) = v86; }
  if (v54) { *(f32*)(((char*)m1 + (u64)v27 * 16 + 8) + 0) = v87; }
  if (v55) { *(f32*)(((char*)m1 + (u64)v28 * 16 + 8) + 0) = v88; }
  if (v56) { *(f32*)(((char*)m1 + (u64)v29 * 16 + 8) + 0) = v89; }
  u32 v90 = 0;
  if (v53) { v90 = *(u32*)(((char*)m1 + (u64)v26 * 16 + 12) + 0); v90 = (u32)pinned((u32)v90); }
  u32 v91 = 0;
  if (v54) { v91 = *(u32*)(((char*)m1 + (u64)v27 * 16 + 12) + 0); v91 = (u32)pinned((u32)v91); }
  u32 v92 = 0;
  if (v55) { v92 = *(u32*)(((char*)m1 + (u64)v28 * 16 + 12) + 0); v92 = (u32)pinned((u32)v92); }
  u32 v93 = 0;
  if (v56) { v93 = *(u32*)(((char*)m1 + (u64)v29 * 16 + 12) + 0); v93 = (u32)pinned((u32)v93); }
  const u32 v94 = v90 + 1u;
  const u32 v95 = v91 + 1u;
  const u32 v96 = v92 + 1u;
  const u32 v97 = v93 + 1u;
  if (v53) { *(u32*)(((char*)m1 + (u64)v26 * 16 + 12) + 0) = v94; }
  if (v54) { *(u32*)(((char*)m1 + (u64)v27 * 16 + 12) + 0) = v95; }
  if (v55) { *(u32*)(((char*)m1 + (u64)v28 * 16 + 12) + 0) = v96; }
  if (v56) { *(u32*)(((char*)m1 + (u64)v29 * 16 + 12) + 0) = v97; }
}
