struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[6]; // Inline(0)
  u64 at24; // Address(1)
  u32 at32; // Workgroups(0)
  u32 at36; // Workgroups(1)
  u32 at40; // Workgroups(2)
  u32 at44; // BlockSize(0)
  u32 at48; // BlockSize(1)
  u32 at52; // BlockSize(2)
  u32 at56; // Length(1)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r24) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r24 + (arguments.at24 & 0xffffffffff));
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
  const u32 v34 = v30 & 63u;
  const u32 v35 = v31 & 63u;
  const u32 v36 = v32 & 63u;
  const u32 v37 = v33 & 63u;
  const u32 v38 = v3 - v27;
  const u32 v39 = v1 - v28;
  const u32 v40 = v2 - v29;
  const bool v41 = v38 <= v9;
  const bool v42 = v38 <= v20;
  const bool v43 = v38 <= v21;
  const bool v44 = v38 <= v22;
  const bool v45 = v39 <= v13;
  const bool v46 = v40 <= v17;
  const bool v47 = v45 | v46;
  const bool v48 = v41 | v47;
  const bool v49 = v42 | v47;
  const bool v50 = v43 | v47;
  const bool v51 = v44 | v47;
  const bool v52 = !v48;
  const bool v53 = !v49;
  const bool v54 = !v50;
  const bool v55 = !v51;
  const u32 v56 = arguments.at56;
  const bool v57 = v34 < v56;
  const bool v58 = v35 < v56;
  const bool v59 = v36 < v56;
  const bool v60 = v37 < v56;
  const bool v61 = v52 & v57;
  const bool v62 = v53 & v58;
  const bool v63 = v54 & v59;
  const bool v64 = v55 & v60;
  f32 v65 = 0;
  if (v61) { v65 = *(__global f32*)(((__global char*)m1 + (u64)v34 * 16 + 8) + 0); }
  f32 v66 = 0;
  if (v62) { v66 = *(__global f32*)(((__global char*)m1 + (u64)v35 * 16 + 8) + 0); }
  f32 v67 = 0;
  if (v63) { v67 = *(__global f32*)(((__global char*)m1 + (u64)v36 * 16 + 8) + 0); }
  f32 v68 = 0;
  if (v64) { v68 = *(__global f32*)(((__global char*)m1 + (u64)v37 * 16 + 8) + 0); }
  f32 v69 = 0, v70 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v69 = t.x; v70 = t.y; } }
  f32 v71 = 0, v72 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 8) + 0); v71 = t.x; v72 = t.y; } }
  f32 v73 = 0, v74 = 0, v75 = 0;
  if (v61) { { const float2 t = *(__global float2*)(((__global char*)m1 + (u64)v34 * 16 + 0) + 0); v73 = t.x; v74 = t.y; } v75 = *(__global f32*)(((__global char*)m1 + (u64)v34 * 16 + 0) + 8); }
  f32 v76 = 0, v77 = 0, v78 = 0;
  if (v62) { { const float2 t = *(__global float2*)(((__global char*)m1 + (u64)v35 * 16 + 0) + 0); v76 = t.x; v77 = t.y; } v78 = *(__global f32*)(((__global char*)m1 + (u64)v35 * 16 + 0) + 8); }
  f32 v79 = 0, v80 = 0, v81 = 0;
  if (v63) { { const float2 t = *(__global float2*)(((__global char*)m1 + (u64)v36 * 16 + 0) + 0); v79 = t.x; v80 = t.y; } v81 = *(__global f32*)(((__global char*)m1 + (u64)v36 * 16 + 0) + 8); }
  f32 v82 = 0, v83 = 0, v84 = 0;
  if (v64) { { const float2 t = *(__global float2*)(((__global char*)m1 + (u64)v37 * 16 + 0) + 0); v82 = t.x; v83 = t.y; } v84 = *(__global f32*)(((__global char*)m1 + (u64)v37 * 16 + 0) + 8); }
  const f32 v85 = v69 * v73;
  const f32 v86 = v69 * v76;
  const f32 v87 = v69 * v79;
  const f32 v88 = v69 * v82;
  const f32 v89 = fmaf(v71, v74, v85);
  const f32 v90 = fmaf(v71, v77, v86);
  const f32 v91 = fmaf(v71, v80, v87);
  const f32 v92 = fmaf(v71, v83, v88);
  f32 v93 = 0;
  { v93 = *(f32*)(((char*)m0 + 16) + 0); }
  const f32 v94 = fmaf(v89, v93, v65);
  const f32 v95 = fmaf(v90, v93, v66);
  const f32 v96 = fmaf(v91, v93, v67);
  const f32 v97 = fmaf(v92, v93, v68);
  if (v61) { *(__global f32*)(((__global char*)m1 + (u64)v34 * 16 + 8) + 0) = v94; }
  if (v62) { *(__global f32*)(((__global char*)m1 + (u64)v35 * 16 + 8) + 0) = v95; }
  if (v63) { *(__global f32*)(((__global char*)m1 + (u64)v36 * 16 + 8) + 0) = v96; }
  if (v64) { *(__global f32*)(((__global char*)m1 + (u64)v37 * 16 + 8) + 0) = v97; }
  u32 v98 = 0;
  if (v61) { v98 = *(volatile __global u32*)(((__global char*)m1 + (u64)v34 * 16 + 12) + 0); }
  u32 v99 = 0;
  if (v62) { v99 = *(volatile __global u32*)(((__global char*)m1 + (u64)v35 * 16 + 12) + 0); }
  u32 v100 = 0;
  if (v63) { v100 = *(volatile __global u32*)(((__global char*)m1 + (u64)v36 * 16 + 12) + 0); }
  u32 v101 = 0;
  if (v64) { v101 = *(volatile __global u32*)(((__global char*)m1 + (u64)v37 * 16 + 12) + 0); }
  const u32 v102 = v98 + 1u;
  const u32 v103 = v99 + 1u;
  const u32 v104 = v100 + 1u;
  const u32 v105 = v101 + 1u;
  if (v61) { *(__global u32*)(((__global char*)m1 + (u64)v34 * 16 + 12) + 0) = v102; }
  if (v62) { *(__global u32*)(((__global char*)m1 + (u64)v35 * 16 + 12) + 0) = v103; }
  if (v63) { *(__global u32*)(((__global char*)m1 + (u64)v36 * 16 + 12) + 0) = v104; }
  if (v64) { *(__global u32*)(((__global char*)m1 + (u64)v37 * 16 + 12) + 0) = v105; }
}
