struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[2]; // Inline(2)
  u64 at8; // Image(0, Raw)
  u64 at16; // Address(3)
  u32 at24; // Length(3)
  i32 at28; // Image(0, Size(0))
  i32 at32; // Image(0, Size(1))
};

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __read_only image2d_t r8, __global char* restrict r16) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r16 + (arguments.at16 & 0xffffffffff));
  __attribute__((aligned(16))) __local char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 2; i += 8) ((__local u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } }
  { *(__local float2*)(((__local char*)m2 + 0) + 0) = (float2)(v1, v2); }
  const u32 v3 = arguments.at24;
  const bool v4 = v0 < v3;
  f32 v5 = 0, v6 = 0;
  { { const float2 t = *(__local float2*)(((__local char*)m2 + 0) + 0); v5 = t.x; v6 = t.y; } }
  const i32 v7 = arguments.at28;
  const i32 v8 = arguments.at32;
  const u64 v9 = arguments.at8;
  const f32 v10 = (f32)v7;
  const f32 v11 = (f32)v8;
  const f32 v12 = v5 * v10;
  const f32 v13 = v6 * v11;
  const bool v14 = v12 == v12;
  const f32 v15 = v14 ? v12 : 0.0f;
  const f32 v16 = max_f32(v15, (-2147483500.0f));
  const f32 v17 = min_f32(v16, 2147483500.0f);
  const f32 v18 = v17 + 0.49999997f;
  const f32 v19 = floorf(v18);
  const bool v20 = v17 == (-0.5f);
  const f32 v21 = v20 ? 0.0f : v19;
  const f32 v22 = v17 - v21;
  const f32 v23 = v22 + 0.5f;
  const i32 v24 = f32_to_i32(v21);
  const i32 v25 = (i32)((u32)v24 - (u32)1);
  const bool v26 = v13 == v13;
  const f32 v27 = v26 ? v13 : 0.0f;
  const f32 v28 = max_f32(v27, (-2147483500.0f));
  const f32 v29 = min_f32(v28, 2147483500.0f);
  const f32 v30 = v29 + 0.49999997f;
  const f32 v31 = floorf(v30);
  const bool v32 = v29 == (-0.5f);
  const f32 v33 = v32 ? 0.0f : v31;
  const f32 v34 = v29 - v33;
  const f32 v35 = v34 + 0.5f;
  const i32 v36 = f32_to_i32(v33);
  const i32 v37 = (i32)((u32)v36 - (u32)1);
  const i32 v38 = (i32)((u32)v25 - (u32)2);
  const i32 v39 = (i32)((u32)v37 - (u32)2);
  const u32 v40 = (u32)v8;
  const u32 v41 = v40 * 2u;
  const i32 v42 = v39 >> (31u & 31);
  const i32 v43 = v39 ^ v42;
  const u32 v44 = (u32)v43;
  const u32 v45 = v44 % (v41 == 0 ? 1 : v41);
  const u32 v46 = v41 - 1u;
  const u32 v47 = v46 - v45;
  const bool v48 = v39 < 0;
  const u32 v49 = v48 ? v47 : v45;
  const u32 v50 = v49 + 1u;
  const bool v51 = v41 == v50;
  const u32 v52 = v51 ? 0u : v50;
  const u32 v53 = v52 + 1u;
  const bool v54 = v41 == v53;
  const u32 v55 = v54 ? 0u : v53;
  const u32 v56 = v55 + 1u;
  const bool v57 = v41 == v56;
  const u32 v58 = v57 ? 0u : v56;
  const u32 v59 = v46 - v49;
  const u32 v60 = v46 - v52;
  const u32 v61 = v46 - v55;
  const u32 v62 = v46 - v58;
  const bool v63 = v49 < v40;
  const bool v64 = v52 < v40;
  const bool v65 = v55 < v40;
  const bool v66 = v58 < v40;
  const u32 v67 = v63 ? v49 : v59;
  const u32 v68 = v64 ? v52 : v60;
  const u32 v69 = v65 ? v55 : v61;
  const u32 v70 = v66 ? v58 : v62;
  const i32 v71 = (i32)v67;
  const i32 v72 = (i32)v68;
  const i32 v73 = (i32)v69;
  const i32 v74 = (i32)v70;
  const u32 v75 = v58 + 1u;
  const bool v76 = v41 == v75;
  const u32 v77 = v76 ? 0u : v75;
  const u32 v78 = v77 + 1u;
  const bool v79 = v41 == v78;
  const u32 v80 = v79 ? 0u : v78;
  const u32 v81 = v46 - v77;
  const u32 v82 = v46 - v80;
  const bool v83 = v77 < v40;
  const bool v84 = v80 < v40;
  const u32 v85 = v83 ? v77 : v81;
  const u32 v86 = v84 ? v80 : v82;
  const i32 v87 = (i32)v85;
  const i32 v88 = (i32)v86;
  const u32 v89 = (u32)v7;
  const u32 v90 = v89 * 2u;
  const i32 v91 = v38 >> (31u & 31);
  const i32 v92 = v38 ^ v91;
  const u32 v93 = (u32)v92;
  const u32 v94 = v93 % (v90 == 0 ? 1 : v90);
  const u32 v95 = v90 - 1u;
  const u32 v96 = v95 - v94;
  const bool v97 = v38 < 0;
  const u32 v98 = v97 ? v96 : v94;
  const u32 v99 = v98 + 1u;
  const bool v100 = v90 == v99;
  const u32 v101 = v100 ? 0u : v99;
  const u32 v102 = v101 + 1u;
  const bool v103 = v90 == v102;
  const u32 v104 = v103 ? 0u : v102;
  const u32 v105 = v104 + 1u;
  const bool v106 = v90 == v105;
  const u32 v107 = v106 ? 0u : v105;
  const u32 v108 = v95 - v98;
  const u32 v109 = v95 - v101;
  const u32 v110 = v95 - v104;
  const u32 v111 = v95 - v107;
  const bool v112 = v98 < v89;
  const bool v113 = v101 < v89;
  const bool v114 = v104 < v89;
  const bool v115 = v107 < v89;
  const u32 v116 = v112 ? v98 : v108;
  const u32 v117 = v113 ? v101 : v109;
  const u32 v118 = v114 ? v104 : v110;
  const u32 v119 = v115 ? v107 : v111;
  const i32 v120 = (i32)v116;
  const i32 v121 = (i32)v117;
  const i32 v122 = (i32)v118;
  const i32 v123 = (i32)v119;
  const u32 v124 = v107 + 1u;
  const bool v125 = v90 == v124;
  const u32 v126 = v125 ? 0u : v124;
  const u32 v127 = v126 + 1u;
  const bool v128 = v90 == v127;
  const u32 v129 = v128 ? 0u : v127;
  const u32 v130 = v95 - v126;
  const u32 v131 = v95 - v129;
  const bool v132 = v126 < v89;
  const bool v133 = v129 < v89;
  const u32 v134 = v132 ? v126 : v130;
  const u32 v135 = v133 ? v129 : v131;
  const i32 v136 = (i32)v134;
  const i32 v137 = (i32)v135;
  const f32 v138 = 1.0f - v23;
  const f32 v139 = v23 * v23;
  const f32 v140 = v138 * v138;
  const f32 v141 = fmaf(v23, (-0.083333336f), 0.25f);
  const f32 v142 = fmaf(v138, (-0.083333336f), 0.25f);
  const f32 v143 = fmaf(v139, v141, (-0.5f));
  const f32 v144 = fmaf(v140, v142, (-0.5f));
  const f32 v145 = fmaf(v139, v143, 0.55f);
  const f32 v146 = fmaf(v140, v144, 0.55f);
  const f32 v147 = fmaf(v23, (-0.041666668f), 0.041666668f);
  const f32 v148 = fmaf(v138, (-0.041666668f), 0.041666668f);
  const f32 v149 = fmaf(v23, v147, 0.083333336f);
  const f32 v150 = fmaf(v138, v148, 0.083333336f);
  const f32 v151 = fmaf(v23, v149, 0.083333336f);
  const f32 v152 = fmaf(v138, v150, 0.083333336f);
  const f32 v153 = fmaf(v23, v151, 0.041666668f);
  const f32 v154 = fmaf(v138, v152, 0.041666668f);
  const f32 v155 = fmaf(v23, v153, 0.008333334f);
  const f32 v156 = fmaf(v138, v154, 0.008333334f);
  const f32 v157 = v139 * v139;
  const f32 v158 = v140 * v140;
  const f32 v159 = v23 * 0.008333334f;
  const f32 v160 = v138 * 0.008333334f;
  const f32 v161 = v157 * v159;
  const f32 v162 = v158 * v160;
  const f32 v163 = 1.0f - v35;
  const f32 v164 = v35 * v35;
  const f32 v165 = v163 * v163;
  const f32 v166 = fmaf(v35, (-0.083333336f), 0.25f);
  const f32 v167 = fmaf(v163, (-0.083333336f), 0.25f);
  const f32 v168 = fmaf(v164, v166, (-0.5f));
  const f32 v169 = fmaf(v165, v167, (-0.5f));
  const f32 v170 = fmaf(v164, v168, 0.55f);
  const f32 v171 = fmaf(v165, v169, 0.55f);
  const f32 v172 = fmaf(v35, (-0.041666668f), 0.041666668f);
  const f32 v173 = fmaf(v163, (-0.041666668f), 0.041666668f);
  const f32 v174 = fmaf(v35, v172, 0.083333336f);
  const f32 v175 = fmaf(v163, v173, 0.083333336f);
  const f32 v176 = fmaf(v35, v174, 0.083333336f);
  const f32 v177 = fmaf(v163, v175, 0.083333336f);
  const f32 v178 = fmaf(v35, v176, 0.041666668f);
  const f32 v179 = fmaf(v163, v177, 0.041666668f);
  const f32 v180 = fmaf(v35, v178, 0.008333334f);
  const f32 v181 = fmaf(v163, v179, 0.008333334f);
  const f32 v182 = v164 * v164;
  const f32 v183 = v165 * v165;
  const f32 v184 = v35 * 0.008333334f;
  const f32 v185 = v163 * 0.008333334f;
  const f32 v186 = v182 * v184;
  const f32 v187 = v183 * v185;
  f32 v188;
  {
    f32 v189 = (-0.0f);
    i32 v190 = 0;
    #pragma unroll 1
    for (;;) {
      
      {
        const bool v191 = v190 < 6;
        if (v191) {
        } else {
          v188 = v189;
          goto L1;
        }
        const u32 v192 = (u32)v190;
        const bool v193 = v192 == 0u;
        const i32 v194 = v193 ? v71 : 0;
        const bool v195 = v192 == 1u;
        const i32 v196 = v195 ? v72 : v194;
        const bool v197 = v192 == 2u;
        const i32 v198 = v197 ? v73 : v196;
        const bool v199 = v192 == 3u;
        const i32 v200 = v199 ? v74 : v198;
        const bool v201 = v192 == 4u;
        const i32 v202 = v201 ? v87 : v200;
        const bool v203 = v192 == 5u;
        const i32 v204 = v203 ? v88 : v202;
        u32 v205 = 0, v206 = 0, v207 = 0, v208 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v120, v204))); v205 = t.x; v206 = t.y; v207 = t.z; v208 = t.w; } }
        const f32 v209 = __uint_as_float(v205);
        const f32 v210 = v162 * v209;
        u32 v211 = 0, v212 = 0, v213 = 0, v214 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v121, v204))); v211 = t.x; v212 = t.y; v213 = t.z; v214 = t.w; } }
        const f32 v215 = __uint_as_float(v211);
        const f32 v216 = fmaf(v156, v215, v210);
        u32 v217 = 0, v218 = 0, v219 = 0, v220 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v122, v204))); v217 = t.x; v218 = t.y; v219 = t.z; v220 = t.w; } }
        const f32 v221 = __uint_as_float(v217);
        const f32 v222 = fmaf(v145, v221, v216);
        u32 v223 = 0, v224 = 0, v225 = 0, v226 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v123, v204))); v223 = t.x; v224 = t.y; v225 = t.z; v226 = t.w; } }
        const f32 v227 = __uint_as_float(v223);
        const f32 v228 = fmaf(v146, v227, v222);
        u32 v229 = 0, v230 = 0, v231 = 0, v232 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v136, v204))); v229 = t.x; v230 = t.y; v231 = t.z; v232 = t.w; } }
        const f32 v233 = __uint_as_float(v229);
        const f32 v234 = fmaf(v155, v233, v228);
        u32 v235 = 0, v236 = 0, v237 = 0, v238 = 0;
        { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v137, v204))); v235 = t.x; v236 = t.y; v237 = t.z; v238 = t.w; } }
        const f32 v239 = __uint_as_float(v235);
        const f32 v240 = fmaf(v161, v239, v234);
        const f32 v241 = v193 ? v187 : 0.0f;
        const f32 v242 = v195 ? v181 : v241;
        const f32 v243 = v197 ? v170 : v242;
        const f32 v244 = v199 ? v171 : v243;
        const f32 v245 = v201 ? v180 : v244;
        const f32 v246 = v203 ? v186 : v245;
        const f32 v247 = fmaf(v240, v246, v189);
        const i32 v248 = (i32)((u32)v190 + (u32)1);
        v189 = v247;
        v190 = v248;
      }
    }
  }
  L1:;
  if (v4) { *(__global f32*)(((__global char*)m1 + (u64)v0 * 4 + 0) + 0) = v188; }
  goto L0_1;
  return;
  L0_1: { volatile u32 edge = 1; } return;
}
