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
  const bool v16 = v14 == v14;
  const f32 v17 = v16 ? v14 : 0.0f;
  const f32 v18 = max_f32(v17, (-2147483500.0f));
  const f32 v19 = min_f32(v18, 2147483500.0f);
  const f32 v20 = v19 + 0.49999997f;
  const f32 v21 = floorf(v20);
  const bool v22 = v19 == (-0.5f);
  const f32 v23 = v22 ? 0.0f : v21;
  const f32 v24 = v19 - v23;
  const f32 v25 = v24 + 0.5f;
  const i32 v26 = f32_to_i32(v23);
  const i32 v27 = (i32)((u32)v26 - (u32)1);
  const bool v28 = v15 == v15;
  const f32 v29 = v28 ? v15 : 0.0f;
  const f32 v30 = max_f32(v29, (-2147483500.0f));
  const f32 v31 = min_f32(v30, 2147483500.0f);
  const f32 v32 = v31 + 0.49999997f;
  const f32 v33 = floorf(v32);
  const bool v34 = v31 == (-0.5f);
  const f32 v35 = v34 ? 0.0f : v33;
  const f32 v36 = v31 - v35;
  const f32 v37 = v36 + 0.5f;
  const i32 v38 = f32_to_i32(v35);
  const i32 v39 = (i32)((u32)v38 - (u32)1);
  const i32 v40 = (i32)((u32)v27 - (u32)2);
  const i32 v41 = (i32)((u32)v39 - (u32)2);
  const u32 v42 = (u32)v8;
  const u32 v43 = v42 * 2u;
  const i32 v44 = v41 >> (31u & 31);
  const i32 v45 = v41 ^ v44;
  const u32 v46 = (u32)v45;
  const u32 v47 = v46 % (v43 == 0 ? 1 : v43);
  const u32 v48 = v43 - 1u;
  const u32 v49 = v48 - v47;
  const bool v50 = v41 < 0;
  const u32 v51 = v50 ? v49 : v47;
  const u32 v52 = v51 + 1u;
  const bool v53 = v43 == v52;
  const u32 v54 = v53 ? 0u : v52;
  const u32 v55 = v54 + 1u;
  const bool v56 = v43 == v55;
  const u32 v57 = v56 ? 0u : v55;
  const u32 v58 = v57 + 1u;
  const bool v59 = v43 == v58;
  const u32 v60 = v59 ? 0u : v58;
  const u32 v61 = v48 - v51;
  const u32 v62 = v48 - v54;
  const u32 v63 = v48 - v57;
  const u32 v64 = v48 - v60;
  const bool v65 = v51 < v42;
  const bool v66 = v54 < v42;
  const bool v67 = v57 < v42;
  const bool v68 = v60 < v42;
  const u32 v69 = v65 ? v51 : v61;
  const u32 v70 = v66 ? v54 : v62;
  const u32 v71 = v67 ? v57 : v63;
  const u32 v72 = v68 ? v60 : v64;
  const i32 v73 = (i32)v69;
  const i32 v74 = (i32)v70;
  const i32 v75 = (i32)v71;
  const i32 v76 = (i32)v72;
  const u32 v77 = v60 + 1u;
  const bool v78 = v43 == v77;
  const u32 v79 = v78 ? 0u : v77;
  const u32 v80 = v79 + 1u;
  const bool v81 = v43 == v80;
  const u32 v82 = v81 ? 0u : v80;
  const u32 v83 = v48 - v79;
  const u32 v84 = v48 - v82;
  const bool v85 = v79 < v42;
  const bool v86 = v82 < v42;
  const u32 v87 = v85 ? v79 : v83;
  const u32 v88 = v86 ? v82 : v84;
  const i32 v89 = (i32)v87;
  const i32 v90 = (i32)v88;
  const u32 v91 = (u32)v7;
  const u32 v92 = v91 * 2u;
  const i32 v93 = v40 >> (31u & 31);
  const i32 v94 = v40 ^ v93;
  const u32 v95 = (u32)v94;
  const u32 v96 = v95 % (v92 == 0 ? 1 : v92);
  const u32 v97 = v92 - 1u;
  const u32 v98 = v97 - v96;
  const bool v99 = v40 < 0;
  const u32 v100 = v99 ? v98 : v96;
  const u32 v101 = v100 + 1u;
  const bool v102 = v92 == v101;
  const u32 v103 = v102 ? 0u : v101;
  const u32 v104 = v103 + 1u;
  const bool v105 = v92 == v104;
  const u32 v106 = v105 ? 0u : v104;
  const u32 v107 = v106 + 1u;
  const bool v108 = v92 == v107;
  const u32 v109 = v108 ? 0u : v107;
  const u32 v110 = v97 - v100;
  const u32 v111 = v97 - v103;
  const u32 v112 = v97 - v106;
  const u32 v113 = v97 - v109;
  const bool v114 = v100 < v91;
  const bool v115 = v103 < v91;
  const bool v116 = v106 < v91;
  const bool v117 = v109 < v91;
  const u32 v118 = v114 ? v100 : v110;
  const u32 v119 = v115 ? v103 : v111;
  const u32 v120 = v116 ? v106 : v112;
  const u32 v121 = v117 ? v109 : v113;
  const u32 v122 = v109 + 1u;
  const bool v123 = v92 == v122;
  const u32 v124 = v123 ? 0u : v122;
  const u32 v125 = v124 + 1u;
  const bool v126 = v92 == v125;
  const u32 v127 = v126 ? 0u : v125;
  const u32 v128 = v97 - v124;
  const u32 v129 = v97 - v127;
  const bool v130 = v124 < v91;
  const bool v131 = v127 < v91;
  const u32 v132 = v130 ? v124 : v128;
  const u32 v133 = v131 ? v127 : v129;
  const f32 v134 = 1.0f - v25;
  const f32 v135 = v25 * v25;
  const f32 v136 = v134 * v134;
  const f32 v137 = fmaf(v25, (-0.083333336f), 0.25f);
  const f32 v138 = fmaf(v134, (-0.083333336f), 0.25f);
  const f32 v139 = fmaf(v135, v137, (-0.5f));
  const f32 v140 = fmaf(v136, v138, (-0.5f));
  const f32 v141 = fmaf(v135, v139, 0.55f);
  const f32 v142 = fmaf(v136, v140, 0.55f);
  const f32 v143 = fmaf(v25, (-0.041666668f), 0.041666668f);
  const f32 v144 = fmaf(v134, (-0.041666668f), 0.041666668f);
  const f32 v145 = fmaf(v25, v143, 0.083333336f);
  const f32 v146 = fmaf(v134, v144, 0.083333336f);
  const f32 v147 = fmaf(v25, v145, 0.083333336f);
  const f32 v148 = fmaf(v134, v146, 0.083333336f);
  const f32 v149 = fmaf(v25, v147, 0.041666668f);
  const f32 v150 = fmaf(v134, v148, 0.041666668f);
  const f32 v151 = fmaf(v25, v149, 0.008333334f);
  const f32 v152 = fmaf(v134, v150, 0.008333334f);
  const f32 v153 = v135 * v135;
  const f32 v154 = v136 * v136;
  const f32 v155 = v25 * 0.008333334f;
  const f32 v156 = v134 * 0.008333334f;
  const f32 v157 = v153 * v155;
  const f32 v158 = v154 * v156;
  const f32 v159 = 1.0f - v37;
  const f32 v160 = v37 * v37;
  const f32 v161 = v159 * v159;
  const f32 v162 = fmaf(v37, (-0.083333336f), 0.25f);
  const f32 v163 = fmaf(v159, (-0.083333336f), 0.25f);
  const f32 v164 = fmaf(v160, v162, (-0.5f));
  const f32 v165 = fmaf(v161, v163, (-0.5f));
  const f32 v166 = fmaf(v160, v164, 0.55f);
  const f32 v167 = fmaf(v161, v165, 0.55f);
  const f32 v168 = fmaf(v37, (-0.041666668f), 0.041666668f);
  const f32 v169 = fmaf(v159, (-0.041666668f), 0.041666668f);
  const f32 v170 = fmaf(v37, v168, 0.083333336f);
  const f32 v171 = fmaf(v159, v169, 0.083333336f);
  const f32 v172 = fmaf(v37, v170, 0.083333336f);
  const f32 v173 = fmaf(v159, v171, 0.083333336f);
  const f32 v174 = fmaf(v37, v172, 0.041666668f);
  const f32 v175 = fmaf(v159, v173, 0.041666668f);
  const f32 v176 = fmaf(v37, v174, 0.008333334f);
  const f32 v177 = fmaf(v159, v175, 0.008333334f);
  const f32 v178 = v160 * v160;
  const f32 v179 = v161 * v161;
  const f32 v180 = v37 * 0.008333334f;
  const f32 v181 = v159 * 0.008333334f;
  const f32 v182 = v178 * v180;
  const f32 v183 = v179 * v181;
  f32 v184;
  {
    f32 v185 = (-0.0f);
    i32 v186 = 0;
    #pragma unroll 1
    for (;;) {
      asm volatile("");
      {
        const bool v187 = v186 < 6;
        if (v187) {
        } else {
          v184 = v185;
          goto L1;
        }
        const u32 v188 = (u32)v186;
        const bool v189 = v188 == 0u;
        const i32 v190 = v189 ? v73 : 0;
        const bool v191 = v188 == 1u;
        const i32 v192 = v191 ? v74 : v190;
        const bool v193 = v188 == 2u;
        const i32 v194 = v193 ? v75 : v192;
        const bool v195 = v188 == 3u;
        const i32 v196 = v195 ? v76 : v194;
        const bool v197 = v188 == 4u;
        const i32 v198 = v197 ? v89 : v196;
        const bool v199 = v188 == 5u;
        const i32 v200 = v199 ? v90 : v198;
        const u32 v201 = (u32)v200;
        const u32 v202 = (u32)v10;
        const u32 v203 = v118 * 4u;
        const u32 v204 = v201 * v202;
        const u32 v205 = (u32)v9;
        const u32 v206 = v204 + v205;
        const u32 v207 = v203 + v206;
        u32 v208 = 0;
        { v208 = load_only((u32*)((global_bytes(v11) + v207 + 0) + 0)); }
        const f32 v209 = __uint_as_float(v208);
        const f32 v210 = v158 * v209;
        const u32 v211 = v119 * 4u;
        const u32 v212 = v206 + v211;
        u32 v213 = 0;
        { v213 = load_only((u32*)((global_bytes(v11) + v212 + 0) + 0)); }
        const f32 v214 = __uint_as_float(v213);
        const f32 v215 = fmaf(v152, v214, v210);
        const u32 v216 = v120 * 4u;
        const u32 v217 = v206 + v216;
        u32 v218 = 0;
        { v218 = load_only((u32*)((global_bytes(v11) + v217 + 0) + 0)); }
        const f32 v219 = __uint_as_float(v218);
        const f32 v220 = fmaf(v141, v219, v215);
        const u32 v221 = v121 * 4u;
        const u32 v222 = v206 + v221;
        u32 v223 = 0;
        { v223 = load_only((u32*)((global_bytes(v11) + v222 + 0) + 0)); }
        const f32 v224 = __uint_as_float(v223);
        const f32 v225 = fmaf(v142, v224, v220);
        const u32 v226 = v132 * 4u;
        const u32 v227 = v206 + v226;
        u32 v228 = 0;
        { v228 = load_only((u32*)((global_bytes(v11) + v227 + 0) + 0)); }
        const f32 v229 = __uint_as_float(v228);
        const f32 v230 = fmaf(v151, v229, v225);
        const u32 v231 = v133 * 4u;
        const u32 v232 = v206 + v231;
        u32 v233 = 0;
        { v233 = load_only((u32*)((global_bytes(v11) + v232 + 0) + 0)); }
        const f32 v234 = __uint_as_float(v233);
        const f32 v235 = fmaf(v157, v234, v230);
        const f32 v236 = v189 ? v183 : 0.0f;
        const f32 v237 = v191 ? v177 : v236;
        const f32 v238 = v193 ? v166 : v237;
        const f32 v239 = v195 ? v167 : v238;
        const f32 v240 = v197 ? v176 : v239;
        const f32 v241 = v199 ? v182 : v240;
        const f32 v242 = fmaf(v235, v241, v185);
        const i32 v243 = (i32)((u32)v186 + (u32)1);
        v185 = v242;
        v186 = v243;
      }
    }
  }
  L1:;
  if (v4) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v184; }
}
