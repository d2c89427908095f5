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
  const u32 v70 = v67 ^ 1262485504u;
  const u32 v71 = v68 ^ 1262485504u;
  const u32 v72 = v69 ^ 1262485504u;
  const f32 v73 = __uint_as_float(v70);
  const f32 v74 = __uint_as_float(v71);
  const f32 v75 = __uint_as_float(v72);
  const f32 v76 = v73 - 12582912.0f;
  const f32 v77 = v74 - 12582912.0f;
  const f32 v78 = v75 - 12582912.0f;
  const u32 v79 = (u32)v30;
  const u32 v80 = (u32)v44;
  const u32 v81 = (u32)v7;
  const u32 v82 = (u32)v8;
  const bool v83 = v81 <= v79;
  const bool v84 = v82 <= v80;
  const bool v85 = v83 | v84;
  const f32 v86 = v12 * 255.0f;
  const f32 v87 = v13 * 255.0f;
  const f32 v88 = v14 * 255.0f;
  const f32 v89 = v85 ? v86 : v76;
  const f32 v90 = v85 ? v87 : v77;
  const f32 v91 = v85 ? v88 : v78;
  const f32 v92 = v57 * v89;
  const f32 v93 = v57 * v90;
  const f32 v94 = v57 * v91;
  const u32 v95 = (u32)v56;
  const u32 v96 = v95 * 3u;
  const u32 v97 = v65 + v96;
  u32 v98 = 0;
  { v98 = load_only((u8*)((global_bytes(v11) + v97 + 0) + 0)); }
  u32 v99 = 0;
  { v99 = load_only((u8*)((global_bytes(v11) + v97 + 1) + 0)); }
  u32 v100 = 0;
  { v100 = load_only((u8*)((global_bytes(v11) + v97 + 2) + 0)); }
  const u32 v101 = v98 ^ 1262485504u;
  const u32 v102 = v99 ^ 1262485504u;
  const u32 v103 = v100 ^ 1262485504u;
  const f32 v104 = __uint_as_float(v101);
  const f32 v105 = __uint_as_float(v102);
  const f32 v106 = __uint_as_float(v103);
  const f32 v107 = v104 - 12582912.0f;
  const f32 v108 = v105 - 12582912.0f;
  const f32 v109 = v106 - 12582912.0f;
  const u32 v110 = (u32)v52;
  const bool v111 = v81 <= v110;
  const bool v112 = v84 | v111;
  const f32 v113 = v112 ? v86 : v107;
  const f32 v114 = v112 ? v87 : v108;
  const f32 v115 = v112 ? v88 : v109;
  const f32 v116 = fmaf(v28, v113, v92);
  const f32 v117 = fmaf(v28, v114, v93);
  const f32 v118 = fmaf(v28, v115, v94);
  const f32 v119 = v58 * v116;
  const f32 v120 = v58 * v117;
  const f32 v121 = v58 * v118;
  const u32 v122 = (u32)v51;
  const u32 v123 = v61 * v122;
  const u32 v124 = v64 + v123;
  const u32 v125 = v62 + v124;
  u32 v126 = 0;
  { v126 = load_only((u8*)((global_bytes(v11) + v125 + 0) + 0)); }
  u32 v127 = 0;
  { v127 = load_only((u8*)((global_bytes(v11) + v125 + 1) + 0)); }
  u32 v128 = 0;
  { v128 = load_only((u8*)((global_bytes(v11) + v125 + 2) + 0)); }
  const u32 v129 = v126 ^ 1262485504u;
  const u32 v130 = v127 ^ 1262485504u;
  const u32 v131 = v128 ^ 1262485504u;
  const f32 v132 = __uint_as_float(v129);
  const f32 v133 = __uint_as_float(v130);
  const f32 v134 = __uint_as_float(v131);
  const f32 v135 = v132 - 12582912.0f;
  const f32 v136 = v133 - 12582912.0f;
  const f32 v137 = v134 - 12582912.0f;
  const u32 v138 = (u32)v46;
  const bool v139 = v82 <= v138;
  const bool v140 = v83 | v139;
  const f32 v141 = v140 ? v86 : v135;
  const f32 v142 = v140 ? v87 : v136;
  const f32 v143 = v140 ? v88 : v137;
  const f32 v144 = v57 * v141;
  const f32 v145 = v57 * v142;
  const f32 v146 = v57 * v143;
  const u32 v147 = v96 + v124;
  u32 v148 = 0;
  { v148 = load_only((u8*)((global_bytes(v11) + v147 + 0) + 0)); }
  u32 v149 = 0;
  { v149 = load_only((u8*)((global_bytes(v11) + v147 + 1) + 0)); }
  u32 v150 = 0;
  { v150 = load_only((u8*)((global_bytes(v11) + v147 + 2) + 0)); }
  const u32 v151 = v148 ^ 1262485504u;
  const u32 v152 = v149 ^ 1262485504u;
  const u32 v153 = v150 ^ 1262485504u;
  const f32 v154 = __uint_as_float(v151);
  const f32 v155 = __uint_as_float(v152);
  const f32 v156 = __uint_as_float(v153);
  const f32 v157 = v154 - 12582912.0f;
  const f32 v158 = v155 - 12582912.0f;
  const f32 v159 = v156 - 12582912.0f;
  const bool v160 = v111 | v139;
  const f32 v161 = v160 ? v86 : v157;
  const f32 v162 = v160 ? v87 : v158;
  const f32 v163 = v160 ? v88 : v159;
  const f32 v164 = fmaf(v28, v161, v144);
  const f32 v165 = fmaf(v28, v162, v145);
  const f32 v166 = fmaf(v28, v163, v146);
  const f32 v167 = fmaf(v42, v164, v119);
  const f32 v168 = fmaf(v42, v165, v120);
  const f32 v169 = fmaf(v42, v166, v121);
  const i32 v170 = (i32)((u32)v7 + (u32)1);
  const i32 v171 = (i32)((u32)v8 + (u32)1);
  const u32 v172 = (u32)v170;
  const u32 v173 = (u32)v171;
  const bool v174 = v172 <= v110;
  const bool v175 = v173 <= v138;
  const bool v176 = v174 | v175;
  const f32 v177 = v167 * (-2.3191758e-10f);
  const f32 v178 = v168 * (-2.3191758e-10f);
  const f32 v179 = v169 * (-2.3191758e-10f);
  const f32 v180 = fmaf(v167, 0.003921569f, v177);
  const f32 v181 = fmaf(v168, 0.003921569f, v178);
  const f32 v182 = fmaf(v169, 0.003921569f, v179);
  const f32 v183 = v176 ? v12 : v180;
  const f32 v184 = v176 ? v13 : v181;
  const f32 v185 = v176 ? v14 : v182;
  if (v4) { *(float2*)(((char*)m1 + (u64)v0 * 16 + 0) + 0) = make_float2(v183, v184); *(f32*)(((char*)m1 + (u64)v0 * 16 + 0) + 8) = v185; }
}
