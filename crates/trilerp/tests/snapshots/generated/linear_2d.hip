struct alignas(16) Arguments {
  alignas(16) u32 at0[2]; // Inline(2)
  u64 at8; // Address(3)
  u64 at16; // Image(0, Origin)
  i64 at24; // Image(0, Stride(1))
  u64 at32; // Image(0, Memory)
  u32 at40; // Length(3)
  i32 at44; // Image(0, Size(0))
  i32 at48; // Image(0, Size(1))
};

extern "C" __global__ void __launch_bounds__(8) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at8);
  alignas(16) __shared__ char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 2; i += 8) ((u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } }
  { *(float2*)(((char*)m2 + 0) + 0) = make_float2(v1, v2); }
  const u32 v3 = arguments.at40;
  const bool v4 = v0 < v3;
  f32 v5 = 0, v6 = 0;
  { { const float2 t = *(float2*)(((char*)m2 + 0) + 0); v5 = t.x; v6 = t.y; } }
  const i32 v7 = arguments.at44;
  const i32 v8 = arguments.at48;
  const u64 v9 = arguments.at16;
  const i64 v10 = arguments.at24;
  const u64 v11 = arguments.at32;
  const f32 v12 = (f32)v7;
  const f32 v13 = (f32)v8;
  const f32 v14 = v5 * v12;
  const f32 v15 = v6 * v13;
  const f32 v16 = max_f32(v14, 0.0f);
  const f32 v17 = fmaf(v12, 2.0f, 16.0f);
  const f32 v18 = min_f32(v17, 2147483500.0f);
  const f32 v19 = min_f32(v16, v18);
  const f32 v20 = v19 + 0.49999997f;
  const f32 v21 = floorf(v20);
  const f32 v22 = v19 - v21;
  const f32 v23 = v22 + 0.5f;
  const i32 v24 = f32_to_i32(v21);
  const i32 v25 = (i32)((u32)v24 - (u32)1);
  const f32 v26 = max_f32(v15, 0.0f);
  const f32 v27 = fmaf(v13, 2.0f, 16.0f);
  const f32 v28 = min_f32(v27, 2147483500.0f);
  const f32 v29 = min_f32(v26, v28);
  const f32 v30 = v29 + 0.49999997f;
  const f32 v31 = floorf(v30);
  const f32 v32 = v29 - v31;
  const f32 v33 = v32 + 0.5f;
  const i32 v34 = f32_to_i32(v31);
  const i32 v35 = (i32)((u32)v34 - (u32)1);
  const i32 v36 = (i32)((u32)v7 - (u32)1);
  const i32 v37 = (i32)((u32)v7 - (u32)2);
  const i32 v38 = (i32)((u32)v8 - (u32)2);
  const i32 v39 = max(v37, (-1));
  const i32 v40 = max(v38, (-1));
  const i32 v41 = (i32)((u32)v39 - (u32)v25);
  const i32 v42 = (i32)((u32)v40 - (u32)v35);
  const i32 v43 = v25 | v41;
  const i32 v44 = v35 | v42;
  const i32 v45 = v43 | v44;
  const bool v46 = 0 <= v45;
  f32 v47;
  if (v46) {
    const i32 v48 = (i32)((u32)v35 + (u32)1);
    const f32 v49 = 1.0f - v23;
    const f32 v50 = 1.0f - v33;
    const u32 v51 = (u32)v25;
    const u32 v52 = (u32)v35;
    const u32 v53 = (u32)v10;
    const u32 v54 = v51 * 4u;
    const u32 v55 = v52 * v53;
    const u32 v56 = (u32)v9;
    const u32 v57 = v55 + v56;
    const u32 v58 = v54 + v57;
    u32 v59 = 0;
    { v59 = load_only((u32*)((global_bytes(v11) + v58 + 0) + 0)); }
    const f32 v60 = __uint_as_float(v59);
    const f32 v61 = v49 * v60;
    u32 v62 = 0;
    { v62 = load_only((u32*)((global_bytes(v11) + v58 + 4) + 0)); }
    const f32 v63 = __uint_as_float(v62);
    const f32 v64 = fmaf(v23, v63, v61);
    const f32 v65 = v50 * v64;
    const u32 v66 = (u32)v48;
    const u32 v67 = v53 * v66;
    const u32 v68 = v56 + v67;
    const u32 v69 = v54 + v68;
    u32 v70 = 0;
    { v70 = load_only((u32*)((global_bytes(v11) + v69 + 0) + 0)); }
    const f32 v71 = __uint_as_float(v70);
    const f32 v72 = v49 * v71;
    u32 v73 = 0;
    { v73 = load_only((u32*)((global_bytes(v11) + v69 + 4) + 0)); }
    const f32 v74 = __uint_as_float(v73);
    const f32 v75 = fmaf(v23, v74, v72);
    const f32 v76 = fmaf(v33, v75, v65);
    v47 = v76;
  } else {
    const i32 v77 = (i32)((u32)v35 + (u32)1);
    const i32 v78 = (i32)((u32)v8 - (u32)1);
    const i32 v79 = max(v35, 0);
    const i32 v80 = min(v78, v79);
    const i32 v81 = max(v77, 0);
    const i32 v82 = min(v78, v81);
    const i32 v83 = (i32)((u32)v25 + (u32)1);
    const i32 v84 = max(v25, 0);
    const i32 v85 = min(v36, v84);
    const i32 v86 = max(v83, 0);
    const i32 v87 = min(v36, v86);
    const f32 v88 = 1.0f - v23;
    const f32 v89 = 1.0f - v33;
    const u32 v90 = (u32)v85;
    const u32 v91 = (u32)v80;
    const u32 v92 = (u32)v10;
    const u32 v93 = v90 * 4u;
    const u32 v94 = v91 * v92;
    const u32 v95 = (u32)v9;
    const u32 v96 = v94 + v95;
    const u32 v97 = v93 + v96;
    u32 v98 = 0;
    { v98 = load_only((u32*)((global_bytes(v11) + v97 + 0) + 0)); }
    const f32 v99 = __uint_as_float(v98);
    const f32 v100 = v88 * v99;
    const u32 v101 = (u32)v87;
    const u32 v102 = v101 * 4u;
    const u32 v103 = v96 + v102;
    u32 v104 = 0;
    { v104 = load_only((u32*)((global_bytes(v11) + v103 + 0) + 0)); }
    const f32 v105 = __uint_as_float(v104);
    const f32 v106 = fmaf(v23, v105, v100);
    const f32 v107 = v89 * v106;
    const u32 v108 = (u32)v82;
    const u32 v109 = v92 * v108;
    const u32 v110 = v95 + v109;
    const u32 v111 = v93 + v110;
    u32 v112 = 0;
    { v112 = load_only((u32*)((global_bytes(v11) + v111 + 0) + 0)); }
    const f32 v113 = __uint_as_float(v112);
    const f32 v114 = v88 * v113;
    const u32 v115 = v102 + v110;
    u32 v116 = 0;
    { v116 = load_only((u32*)((global_bytes(v11) + v115 + 0) + 0)); }
    const f32 v117 = __uint_as_float(v116);
    const f32 v118 = fmaf(v23, v117, v114);
    const f32 v119 = fmaf(v33, v118, v107);
    v47 = v119;
  }
  if (v4) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v47; }
}
