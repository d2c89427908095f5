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
  const i32 v58 = (i32)((u32)v9 - (u32)2);
  const i32 v59 = (i32)((u32)v10 - (u32)2);
  const i32 v60 = (i32)((u32)v11 - (u32)2);
  const i32 v61 = max(v58, (-1));
  const i32 v62 = max(v59, (-1));
  const i32 v63 = max(v60, (-1));
  const i32 v64 = (i32)((u32)v61 - (u32)v33);
  const i32 v65 = (i32)((u32)v62 - (u32)v45);
  const i32 v66 = (i32)((u32)v63 - (u32)v57);
  const i32 v67 = v33 | v64;
  const i32 v68 = v45 | v65;
  const i32 v69 = v57 | v66;
  const i32 v70 = v67 | v68;
  const i32 v71 = v69 | v70;
  const bool v72 = 0 <= v71;
  f32 v73;
  if (v72) {
    const i32 v74 = (i32)((u32)v45 + (u32)1);
    const i32 v75 = (i32)((u32)v57 + (u32)1);
    const f32 v76 = 1.0f - v31;
    const f32 v77 = 1.0f - v43;
    const f32 v78 = 1.0f - v55;
    const u32 v79 = (u32)v33;
    const u32 v80 = (u32)v45;
    const u32 v81 = (u32)v57;
    const u32 v82 = (u32)v13;
    const u32 v83 = (u32)v14;
    const u32 v84 = v79 * 4u;
    const u32 v85 = v80 * v82;
    const u32 v86 = v81 * v83;
    const u32 v87 = (u32)v12;
    const u32 v88 = v86 + v87;
    const u32 v89 = v85 + v88;
    const u32 v90 = v84 + v89;
    u32 v91 = 0;
    { v91 = load_only((u32*)((global_bytes(v15) + v90 + 0) + 0)); }
    const f32 v92 = __uint_as_float(v91);
    const f32 v93 = v76 * v92;
    u32 v94 = 0;
    { v94 = load_only((u32*)((global_bytes(v15) + v90 + 4) + 0)); }
    const f32 v95 = __uint_as_float(v94);
    const f32 v96 = fmaf(v31, v95, v93);
    const f32 v97 = v77 * v96;
    const u32 v98 = (u32)v74;
    const u32 v99 = v82 * v98;
    const u32 v100 = v88 + v99;
    const u32 v101 = v84 + v100;
    u32 v102 = 0;
    { v102 = load_only((u32*)((global_bytes(v15) + v101 + 0) + 0)); }
    const f32 v103 = __uint_as_float(v102);
    const f32 v104 = v76 * v103;
    u32 v105 = 0;
    { v105 = load_only((u32*)((global_bytes(v15) + v101 + 4) + 0)); }
    const f32 v106 = __uint_as_float(v105);
    const f32 v107 = fmaf(v31, v106, v104);
    const f32 v108 = fmaf(v43, v107, v97);
    const f32 v109 = v78 * v108;
    const u32 v110 = (u32)v75;
    const u32 v111 = v83 * v110;
    const u32 v112 = v87 + v111;
    const u32 v113 = v85 + v112;
    const u32 v114 = v84 + v113;
    u32 v115 = 0;
    { v115 = load_only((u32*)((global_bytes(v15) + v114 + 0) + 0)); }
    const f32 v116 = __uint_as_float(v115);
    const f32 v117 = v76 * v116;
    u32 v118 = 0;
    { v118 = load_only((u32*)((global_bytes(v15) + v114 + 4) + 0)); }
    const f32 v119 = __uint_as_float(v118);
    const f32 v120 = fmaf(v31, v119, v117);
    const f32 v121 = v77 * v120;
    const u32 v122 = v99 + v112;
    const u32 v123 = v84 + v122;
    u32 v124 = 0;
    { v124 = load_only((u32*)((global_bytes(v15) + v123 + 0) + 0)); }
    const f32 v125 = __uint_as_float(v124);
    const f32 v126 = v76 * v125;
    u32 v127 = 0;
    { v127 = load_only((u32*)((global_bytes(v15) + v123 + 4) + 0)); }
    const f32 v128 = __uint_as_float(v127);
    const f32 v129 = fmaf(v31, v128, v126);
    const f32 v130 = fmaf(v43, v129, v121);
    const f32 v131 = fmaf(v55, v130, v109);
    v73 = v131;
  } else {
    const u32 v132 = (u32)v10;
    const i32 v133 = v45 >> (31u & 31);
    const i32 v134 = v45 ^ v133;
    const u32 v135 = (u32)v134;
    const u32 v136 = v135 % (v132 == 0 ? 1 : v132);
    const u32 v137 = v132 - 1u;
    const u32 v138 = v137 - v136;
    const bool v139 = v45 < 0;
    const u32 v140 = v139 ? v138 : v136;
    const u32 v141 = v140 + 1u;
    const bool v142 = v132 == v141;
    const u32 v143 = v142 ? 0u : v141;
    const u32 v144 = (u32)v11;
    const i32 v145 = v57 >> (31u & 31);
    const i32 v146 = v57 ^ v145;
    const u32 v147 = (u32)v146;
    const u32 v148 = v147 % (v144 == 0 ? 1 : v144);
    const u32 v149 = v144 - 1u;
    const u32 v150 = v149 - v148;
    const bool v151 = v57 < 0;
    const u32 v152 = v151 ? v150 : v148;
    const u32 v153 = v152 + 1u;
    const bool v154 = v144 == v153;
    const u32 v155 = v154 ? 0u : v153;
    const u32 v156 = (u32)v9;
    const i32 v157 = v33 >> (31u & 31);
    const i32 v158 = v33 ^ v157;
    const u32 v159 = (u32)v158;
    const u32 v160 = v159 % (v156 == 0 ? 1 : v156);
    const u32 v161 = v156 - 1u;
    const u32 v162 = v161 - v160;
    const bool v163 = v33 < 0;
    const u32 v164 = v163 ? v162 : v160;
    const u32 v165 = v164 + 1u;
    const bool v166 = v156 == v165;
    const u32 v167 = v166 ? 0u : v165;
    const f32 v168 = 1.0f - v31;
    const f32 v169 = 1.0f - v43;
    const f32 v170 = 1.0f - v55;
    const u32 v171 = (u32)v13;
    const u32 v172 = (u32)v14;
    const u32 v173 = v164 * 4u;
    const u32 v174 = v140 * v171;
    const u32 v175 = v152 * v172;
    const u32 v176 = (u32)v12;
    const u32 v177 = v175 + v176;
    const u32 v178 = v174 + v177;
    const u32 v179 = v173 + v178;
    u32 v180 = 0;
    { v180 = load_only((u32*)((global_bytes(v15) + v179 + 0) + 0)); }
    const f32 v181 = __uint_as_float(v180);
    const f32 v182 = v168 * v181;
    const u32 v183 = v167 * 4u;
    const u32 v184 = v178 + v183;
    u32 v185 = 0;
    { v185 = load_only((u32*)((global_bytes(v15) + v184 + 0) + 0)); }
    const f32 v186 = __uint_as_float(v185);
    const f32 v187 = fmaf(v31, v186, v182);
    const f32 v188 = v169 * v187;
    const u32 v189 = v143 * v171;
    const u32 v190 = v177 + v189;
    const u32 v191 = v173 + v190;
    u32 v192 = 0;
    { v192 = load_only((u32*)((global_bytes(v15) + v191 + 0) + 0)); }
    const f32 v193 = __uint_as_float(v192);
    const f32 v194 = v168 * v193;
    const u32 v195 = v183 + v190;
    u32 v196 = 0;
    { v196 = load_only((u32*)((global_bytes(v15) + v195 + 0) + 0)); }
    const f32 v197 = __uint_as_float(v196);
    const f32 v198 = fmaf(v31, v197, v194);
    const f32 v199 = fmaf(v43, v198, v188);
    const f32 v200 = v170 * v199;
    const u32 v201 = v155 * v172;
    const u32 v202 = v176 + v201;
    const u32 v203 = v174 + v202;
    const u32 v204 = v173 + v203;
    u32 v205 = 0;
    { v205 = load_only((u32*)((global_bytes(v15) + v204 + 0) + 0)); }
    const f32 v206 = __uint_as_float(v205);
    const f32 v207 = v168 * v206;
    const u32 v208 = v183 + v203;
    u32 v209 = 0;
    { v209 = load_only((u32*)((global_bytes(v15) + v208 + 0) + 0)); }
    const f32 v210 = __uint_as_float(v209);
    const f32 v211 = fmaf(v31, v210, v207);
    const f32 v212 = v169 * v211;
    const u32 v213 = v189 + v202;
    const u32 v214 = v173 + v213;
    u32 v215 = 0;
    { v215 = load_only((u32*)((global_bytes(v15) + v214 + 0) + 0)); }
    const f32 v216 = __uint_as_float(v215);
    const f32 v217 = v168 * v216;
    const u32 v218 = v183 + v213;
    u32 v219 = 0;
    { v219 = load_only((u32*)((global_bytes(v15) + v218 + 0) + 0)); }
    const f32 v220 = __uint_as_float(v219);
    const f32 v221 = fmaf(v31, v220, v217);
    const f32 v222 = fmaf(v43, v221, v212);
    const f32 v223 = fmaf(v55, v222, v200);
    v73 = v223;
  }
  if (v5) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v73; }
}
