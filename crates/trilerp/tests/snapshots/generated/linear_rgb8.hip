struct alignas(16) Arguments {
  alignas(16) u32 at0[2]; // Inline(2)
  u64 at8; // Address(3)
  u64 at16; // Image(0, Origin)
  i64 at24; // Image(0, Stride(1))
  u64 at32; // Image(0, Memory)
  u32 at40; // Length(3)
  i32 at44; // Image(0, Size(0))
  i32 at48; // Image(0, Size(1))
  f32 at52; // Border(1, 0, F32)
  f32 at56; // Border(1, 1, F32)
  f32 at60; // Border(1, 2, F32)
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
  const f32 v12 = arguments.at52;
  const f32 v13 = arguments.at56;
  const f32 v14 = arguments.at60;
  const f32 v15 = (f32)v7;
  const f32 v16 = (f32)v8;
  const bool v17 = v5 == v5;
  const f32 v18 = v17 ? v5 : 0.0f;
  const f32 v19 = max_f32(v18, (-16.0f));
  const f32 v20 = fmaf(v15, 2.0f, 16.0f);
  const f32 v21 = min_f32(v20, 2147483500.0f);
  const f32 v22 = min_f32(v19, v21);
  const f32 v23 = v22 + 0.49999997f;
  const f32 v24 = floorf(v23);
  const bool v25 = v22 == (-0.5f);
  const f32 v26 = v25 ? 0.0f : v24;
  const f32 v27 = v22 - v26;
  const f32 v28 = v27 + 0.5f;
  const i32 v29 = f32_to_i32(v26);
  const i32 v30 = (i32)((u32)v29 - (u32)1);
  const bool v31 = v6 == v6;
  const f32 v32 = v31 ? v6 : 0.0f;
  const f32 v33 = max_f32(v32, (-16.0f));
  const f32 v34 = fmaf(v16, 2.0f, 16.0f);
  const f32 v35 = min_f32(v34, 2147483500.0f);
  const f32 v36 = min_f32(v33, v35);
  const f32 v37 = v36 + 0.49999997f;
  const f32 v38 = floorf(v37);
  const bool v39 = v36 == (-0.5f);
  const f32 v40 = v39 ? 0.0f : v38;
  const f32 v41 = v36 - v40;
  const f32 v42 = v41 + 0.5f;
  const i32 v43 = f32_to_i32(v40);
  const i32 v44 = (i32)((u32)v43 - (u32)1);
  const i32 v45 = (i32)((u32)v7 - (u32)1);
  const i32 v46 = (i32)((u32)v44 + (u32)1);
  const i32 v47 = (i32)((u32)v8 - (u32)1);
  const i32 v48 = max(v44, 0);
  const i32 v49 = min(v47, v48);
  const i32 v50 = max(v46, 0);
  const i32 v51 = min(v47, v50);
  const i32 v52 = (i32)((u32)v30 + (u32)1);
  const i32 v53 = max(v30, 0);
  const i32 v54 = min(v45, v53);
  const i32 v55 = max(v52, 0);
  const i32 v56 = min(v45, v55);
  const f32 v57 = 1.0f - v28;
  const f32 v58 = 1.0f - v42;
  const u32 v59 = (u32)v54;
  const u32 v60 = (u32)v49;
  const u32 v61 = (u32)v10;
  const u32 v62 = v59 * 3u;
  const u32 v63 = v60 * v61;
  const u32 v64 = (u32)v9;
  const u32 v65 = v63 + v64;
  const u32 v66 = v62 + v65;
  u32 v67 = 0;
  { v67 = load_only((u8*)((global_bytes(v11) + v66 + 0) + 0)); }
  u32 v68 = 0;
  { v68 = load_only((u8*)((global_bytes(v11) + v66 + 1) + 0)); }
  u32 v69 = 0;
  { v69 = load_only((u8*)((global_bytes(v11) + v66 + 2) + 0)); }
  const i32 v70 = (i32)v67;
  const i32 v71 = (i32)v68;
  const i32 v72 = (i32)v69;
  const f32 v73 = (f32)v70;
  const f32 v74 = (f32)v71;
  const f32 v75 = (f32)v72;
  const u32 v76 = (u32)v30;
  const u32 v77 = (u32)v44;
  const u32 v78 = (u32)v7;
  const u32 v79 = (u32)v8;
  const bool v80 = v78 <= v76;
  const bool v81 = v79 <= v77;
  const bool v82 = v80 | v81;
  const f32 v83 = v12 * 255.0f;
  const f32 v84 = v13 * 255.0f;
  const f32 v85 = v14 * 255.0f;
  const f32 v86 = v82 ? v83 : v73;
  const f32 v87 = v82 ? v84 : v74;
  const f32 v88 = v82 ? v85 : v75;
  const f32 v89 = v57 * v86;
  const f32 v90 = v57 * v87;
  const f32 v91 = v57 * v88;
  const u32 v92 = (u32)v56;
  const u32 v93 = v92 * 3u;
  const u32 v94 = v65 + v93;
  u32 v95 = 0;
  { v95 = load_only((u8*)((global_bytes(v11) + v94 + 0) + 0)); }
  u32 v96 = 0;
  { v96 = load_only((u8*)((global_bytes(v11) + v94 + 1) + 0)); }
  u32 v97 = 0;
  { v97 = load_only((u8*)((global_bytes(v11) + v94 + 2) + 0)); }
  const i32 v98 = (i32)v95;
  const i32 v99 = (i32)v96;
  const i32 v100 = (i32)v97;
  const f32 v101 = (f32)v98;
  const f32 v102 = (f32)v99;
  const f32 v103 = (f32)v100;
  const u32 v104 = (u32)v52;
  const bool v105 = v78 <= v104;
  const bool v106 = v81 | v105;
  const f32 v107 = v106 ? v83 : v101;
  const f32 v108 = v106 ? v84 : v102;
  const f32 v109 = v106 ? v85 : v103;
  const f32 v110 = fmaf(v28, v107, v89);
  const f32 v111 = fmaf(v28, v108, v90);
  const f32 v112 = fmaf(v28, v109, v91);
  const f32 v113 = v58 * v110;
  const f32 v114 = v58 * v111;
  const f32 v115 = v58 * v112;
  const u32 v116 = (u32)v51;
  const u32 v117 = v61 * v116;
  const u32 v118 = v64 + v117;
  const u32 v119 = v62 + v118;
  u32 v120 = 0;
  { v120 = load_only((u8*)((global_bytes(v11) + v119 + 0) + 0)); }
  u32 v121 = 0;
  { v121 = load_only((u8*)((global_bytes(v11) + v119 + 1) + 0)); }
  u32 v122 = 0;
  { v122 = load_only((u8*)((global_bytes(v11) + v119 + 2) + 0)); }
  const i32 v123 = (i32)v120;
  const i32 v124 = (i32)v121;
  const i32 v125 = (i32)v122;
  const f32 v126 = (f32)v123;
  const f32 v127 = (f32)v124;
  const f32 v128 = (f32)v125;
  const u32 v129 = (u32)v46;
  const bool v130 = v79 <= v129;
  const bool v131 = v80 | v130;
  const f32 v132 = v131 ? v83 : v126;
  const f32 v133 = v131 ? v84 : v127;
  const f32 v134 = v131 ? v85 : v128;
  const f32 v135 = v57 * v132;
  const f32 v136 = v57 * v133;
  const f32 v137 = v57 * v134;
  const u32 v138 = v93 + v118;
  u32 v139 = 0;
  { v139 = load_only((u8*)((global_bytes(v11) + v138 + 0) + 0)); }
  u32 v140 = 0;
  { v140 = load_only((u8*)((global_bytes(v11) + v138 + 1) + 0)); }
  u32 v141 = 0;
  { v141 = load_only((u8*)((global_bytes(v11) + v138 + 2) + 0)); }
  const i32 v142 = (i32)v139;
  const i32 v143 = (i32)v140;
  const i32 v144 = (i32)v141;
  const f32 v145 = (f32)v142;
  const f32 v146 = (f32)v143;
  const f32 v147 = (f32)v144;
  const bool v148 = v105 | v130;
  const f32 v149 = v148 ? v83 : v145;
  const f32 v150 = v148 ? v84 : v146;
  const f32 v151 = v148 ? v85 : v147;
  const f32 v152 = fmaf(v28, v149, v135);
  const f32 v153 = fmaf(v28, v150, v136);
  const f32 v154 = fmaf(v28, v151, v137);
  const f32 v155 = fmaf(v42, v152, v113);
  const f32 v156 = fmaf(v42, v153, v114);
  const f32 v157 = fmaf(v42, v154, v115);
  const i32 v158 = (i32)((u32)v7 + (u32)1);
  const i32 v159 = (i32)((u32)v8 + (u32)1);
  const u32 v160 = (u32)v158;
  const u32 v161 = (u32)v159;
  const bool v162 = v160 <= v104;
  const bool v163 = v161 <= v129;
  const bool v164 = v162 | v163;
  const f32 v165 = v155 * (-2.3191758e-10f);
  const f32 v166 = v156 * (-2.3191758e-10f);
  const f32 v167 = v157 * (-2.3191758e-10f);
  const f32 v168 = fmaf(v155, 0.003921569f, v165);
  const f32 v169 = fmaf(v156, 0.003921569f, v166);
  const f32 v170 = fmaf(v157, 0.003921569f, v167);
  const f32 v171 = v164 ? v12 : v168;
  const f32 v172 = v164 ? v13 : v169;
  const f32 v173 = v164 ? v14 : v170;
  if (v4) { *(float2*)(((char*)m1 + (u64)v0 * 16 + 0) + 0) = make_float2(v171, v172); *(f32*)(((char*)m1 + (u64)v0 * 16 + 0) + 8) = v173; }
}
