struct alignas(16) Arguments {
  alignas(16) u32 at0[3]; // Inline(2)
  u64 at16; // Address(3)
  u64 at24; // Image(0, Origin)
  i64 at32; // Image(0, Stride(1))
  i64 at40; // Image(0, Stride(2))
  u64 at48; // Image(0, Memory)
  u32 at56; // Length(3)
  i32 at60; // Image(0, Size(0))
  i32 at64; // Image(0, Size(1))
  i32 at68; // Image(0, Size(2))
};

extern "C" __global__ void __launch_bounds__(8) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at16);
  alignas(16) __shared__ char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 3; i += 8) ((u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0, v3 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } v3 = *(f32*)(((char*)m0 + 0) + 8); }
  { *(float2*)(((char*)m2 + 0) + 0) = make_float2(v1, v2); *(f32*)(((char*)m2 + 0) + 8) = v3; }
  const u32 v4 = arguments.at56;
  const bool v5 = v0 < v4;
  f32 v6 = 0, v7 = 0, v8 = 0;
  { { const float2 t = *(float2*)(((char*)m2 + 0) + 0); v6 = t.x; v7 = t.y; } v8 = *(f32*)(((char*)m2 + 0) + 8); }
  const i32 v9 = arguments.at60;
  const i32 v10 = arguments.at64;
  const i32 v11 = arguments.at68;
  const u64 v12 = arguments.at24;
  const i64 v13 = arguments.at32;
  const i64 v14 = arguments.at40;
  const u64 v15 = arguments.at48;
  const f32 v16 = (f32)v9;
  const f32 v17 = (f32)v10;
  const f32 v18 = (f32)v11;
  const f32 v19 = v6 * v16;
  const f32 v20 = v7 * v17;
  const f32 v21 = v8 * v18;
  const bool v22 = v19 == v19;
  const f32 v23 = v22 ? v19 : 0.0f;
  const f32 v24 = max_f32(v23, (-2147483500.0f));
  const f32 v25 = min_f32(v24, 2147483500.0f);
  const f32 v26 = v25 + 0.49999997f;
  const f32 v27 = floorf(v26);
  const bool v28 = v25 == (-0.5f);
  const f32 v29 = v28 ? 0.0f : v27;
  const f32 v30 = v25 - v29;
  const f32 v31 = v30 + 0.5f;
  const i32 v32 = f32_to_i32(v29);
  const i32 v33 = (i32)((u32)v32 - (u32)1);
  const bool v34 = v20 == v20;
  const f32 v35 = v34 ? v20 : 0.0f;
  const f32 v36 = max_f32(v35, (-2147483500.0f));
  const f32 v37 = min_f32(v36, 2147483500.0f);
  const f32 v38 = v37 + 0.49999997f;
  const f32 v39 = floorf(v38);
  const bool v40 = v37 == (-0.5f);
  const f32 v41 = v40 ? 0.0f : v39;
  const f32 v42 = v37 - v41;
  const f32 v43 = v42 + 0.5f;
  const i32 v44 = f32_to_i32(v41);
  const i32 v45 = (i32)((u32)v44 - (u32)1);
  const bool v46 = v21 == v21;
  const f32 v47 = v46 ? v21 : 0.0f;
  const f32 v48 = max_f32(v47, (-2147483500.0f));
  const f32 v49 = min_f32(v48, 2147483500.0f);
  const f32 v50 = v49 + 0.49999997f;
  const f32 v51 = floorf(v50);
  const bool v52 = v49 == (-0.5f);
  const f32 v53 = v52 ? 0.0f : v51;
  const f32 v54 = v49 - v53;
  const f32 v55 = v54 + 0.5f;
  const i32 v56 = f32_to_i32(v53);
  const i32 v57 = (i32)((u32)v56 - (u32)1);
  const u32 v58 = (u32)v10;
  const i32 v59 = v45 >> (31u & 31);
  const i32 v60 = v45 ^ v59;
  const u32 v61 = (u32)v60;
  const u32 v62 = v61 % (v58 == 0 ? 1 : v58);
  const u32 v63 = v58 - 1u;
  const u32 v64 = v63 - v62;
  const bool v65 = v45 < 0;
  const u32 v66 = v65 ? v64 : v62;
  const u32 v67 = v66 + 1u;
  const bool v68 = v58 == v67;
  const u32 v69 = v68 ? 0u : v67;
  const u32 v70 = (u32)v11;
  const i32 v71 = v57 >> (31u & 31);
  const i32 v72 = v57 ^ v71;
  const u32 v73 = (u32)v72;
  const u32 v74 = v73 % (v70 == 0 ? 1 : v70);
  const u32 v75 = v70 - 1u;
  const u32 v76 = v75 - v74;
  const bool v77 = v57 < 0;
  const u32 v78 = v77 ? v76 : v74;
  const u32 v79 = v78 + 1u;
  const bool v80 = v70 == v79;
  const u32 v81 = v80 ? 0u : v79;
  const u32 v82 = (u32)v9;
  const i32 v83 = v33 >> (31u & 31);
  const i32 v84 = v33 ^ v83;
  const u32 v85 = (u32)v84;
  const u32 v86 = v85 % (v82 == 0 ? 1 : v82);
  const u32 v87 = v82 - 1u;
  const u32 v88 = v87 - v86;
  const bool v89 = v33 < 0;
  const u32 v90 = v89 ? v88 : v86;
  const u32 v91 = v90 + 1u;
  const bool v92 = v82 == v91;
  const u32 v93 = v92 ? 0u : v91;
  const f32 v94 = 1.0f - v31;
  const f32 v95 = 1.0f - v43;
  const f32 v96 = 1.0f - v55;
  const u32 v97 = (u32)v13;
  const u32 v98 = (u32)v14;
  const u32 v99 = v90 * 4u;
  const u32 v100 = v66 * v97;
  const u32 v101 = v78 * v98;
  const u32 v102 = (u32)v12;
  const u32 v103 = v101 + v102;
  const u32 v104 = v100 + v103;
  const u32 v105 = v99 + v104;
  u32 v106 = 0;
  { v106 = load_only((u32*)((global_bytes(v15) + v105 + 0) + 0)); }
  const f32 v107 = __uint_as_float(v106);
  const f32 v108 = v94 * v107;
  const u32 v109 = v93 * 4u;
  const u32 v110 = v104 + v109;
  u32 v111 = 0;
  { v111 = load_only((u32*)((global_bytes(v15) + v110 + 0) + 0)); }
  const f32 v112 = __uint_as_float(v111);
  const f32 v113 = fmaf(v31, v112, v108);
  const f32 v114 = v95 * v113;
  const u32 v115 = v69 * v97;
  const u32 v116 = v103 + v115;
  const u32 v117 = v99 + v116;
  u32 v118 = 0;
  { v118 = load_only((u32*)((global_bytes(v15) + v117 + 0) + 0)); }
  const f32 v119 = __uint_as_float(v118);
  const f32 v120 = v94 * v119;
  const u32 v121 = v109 + v116;
  u32 v122 = 0;
  { v122 = load_only((u32*)((global_bytes(v15) + v121 + 0) + 0)); }
  const f32 v123 = __uint_as_float(v122);
  const f32 v124 = fmaf(v31, v123, v120);
  const f32 v125 = fmaf(v43, v124, v114);
  const f32 v126 = v96 * v125;
  const u32 v127 = v81 * v98;
  const u32 v128 = v102 + v127;
  const u32 v129 = v100 + v128;
  const u32 v130 = v99 + v129;
  u32 v131 = 0;
  { v131 = load_only((u32*)((global_bytes(v15) + v130 + 0) + 0)); }
  const f32 v132 = __uint_as_float(v131);
  const f32 v133 = v94 * v132;
  const u32 v134 = v109 + v129;
  u32 v135 = 0;
  { v135 = load_only((u32*)((global_bytes(v15) + v134 + 0) + 0)); }
  const f32 v136 = __uint_as_float(v135);
  const f32 v137 = fmaf(v31, v136, v133);
  const f32 v138 = v95 * v137;
  const u32 v139 = v115 + v128;
  const u32 v140 = v99 + v139;
  u32 v141 = 0;
  { v141 = load_only((u32*)((global_bytes(v15) + v140 + 0) + 0)); }
  const f32 v142 = __uint_as_float(v141);
  const f32 v143 = v94 * v142;
  const u32 v144 = v109 + v139;
  u32 v145 = 0;
  { v145 = load_only((u32*)((global_bytes(v15) + v144 + 0) + 0)); }
  const f32 v146 = __uint_as_float(v145);
  const f32 v147 = fmaf(v31, v146, v143);
  const f32 v148 = fmaf(v43, v147, v138);
  const f32 v149 = fmaf(v55, v148, v126);
  if (v5) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v149; }
}
