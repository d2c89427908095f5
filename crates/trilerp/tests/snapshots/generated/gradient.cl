struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u64 at8; // Address(11)
  u64 at16; // Address(6)
  u32 at24; // Workgroups(0)
  u32 at28; // Workgroups(1)
  u32 at32; // Workgroups(2)
  u32 at36; // BlockSize(0)
  u32 at40; // BlockSize(1)
  u32 at44; // BlockSize(2)
  u32 at48; // Length(1)
  u32 at52; // Length(0)
  u32 at56; // Length(11)
  u32 at60; // Length(6)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0, __global char* restrict r8, __global char* restrict r16) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  __global char* const m1 = (r8 + (arguments.at8 & 0xffffffffff));
  __global char* const m2 = (r16 + (arguments.at16 & 0xffffffffff));
  const u32 v0 = arguments.at24;
  const u32 v1 = arguments.at28;
  const u32 v2 = arguments.at32;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at36;
  const u32 v5 = arguments.at40;
  const u32 v6 = arguments.at44;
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
  const u32 v34 = v3 - v27;
  const u32 v35 = v1 - v28;
  const u32 v36 = v2 - v29;
  const bool v37 = v34 <= v9;
  const bool v38 = v34 <= v20;
  const bool v39 = v34 <= v21;
  const bool v40 = v34 <= v22;
  const bool v41 = v35 <= v13;
  const bool v42 = v36 <= v17;
  const bool v43 = v41 | v42;
  const bool v44 = v37 | v43;
  const bool v45 = v38 | v43;
  const bool v46 = v39 | v43;
  const bool v47 = v40 | v43;
  const bool v48 = !v44;
  const bool v49 = !v45;
  const bool v50 = !v46;
  const bool v51 = !v47;
  const u32 v52 = arguments.at48;
  const bool v53 = v30 < v52;
  const bool v54 = v31 < v52;
  const bool v55 = v32 < v52;
  const bool v56 = v33 < v52;
  const u32 v57 = arguments.at52;
  const bool v58 = v30 < v57;
  const bool v59 = v31 < v57;
  const bool v60 = v32 < v57;
  const bool v61 = v33 < v57;
  const bool v62 = v48 & v58;
  const bool v63 = v49 & v59;
  const bool v64 = v50 & v60;
  const bool v65 = v51 & v61;
  f32 v66 = 0;
  if (v62) { v66 = load_only((__global f32*)(((__global char*)m0 + (u64)v30 * 4 + 0) + 0)); }
  f32 v67 = 0;
  if (v63) { v67 = load_only((__global f32*)(((__global char*)m0 + (u64)v31 * 4 + 0) + 0)); }
  f32 v68 = 0;
  if (v64) { v68 = load_only((__global f32*)(((__global char*)m0 + (u64)v32 * 4 + 0) + 0)); }
  f32 v69 = 0;
  if (v65) { v69 = load_only((__global f32*)(((__global char*)m0 + (u64)v33 * 4 + 0) + 0)); }
  const u32 v70 = v30 + 1u;
  const u32 v71 = v31 + 1u;
  const u32 v72 = v32 + 1u;
  const u32 v73 = v33 + 1u;
  const bool v74 = v70 < v57;
  const bool v75 = v71 < v57;
  const bool v76 = v72 < v57;
  const bool v77 = v73 < v57;
  const bool v78 = v48 & v74;
  const bool v79 = v49 & v75;
  const bool v80 = v50 & v76;
  const bool v81 = v51 & v77;
  f32 v82 = 0;
  if (v78) { v82 = load_only((__global f32*)(((__global char*)m0 + (u64)v70 * 4 + 0) + 0)); }
  f32 v83 = 0;
  if (v79) { v83 = load_only((__global f32*)(((__global char*)m0 + (u64)v71 * 4 + 0) + 0)); }
  f32 v84 = 0;
  if (v80) { v84 = load_only((__global f32*)(((__global char*)m0 + (u64)v72 * 4 + 0) + 0)); }
  f32 v85 = 0;
  if (v81) { v85 = load_only((__global f32*)(((__global char*)m0 + (u64)v73 * 4 + 0) + 0)); }
  const u32 v86 = arguments.at56;
  const bool v87 = v30 < v86;
  const bool v88 = v31 < v86;
  const bool v89 = v32 < v86;
  const bool v90 = v33 < v86;
  const bool v91 = v53 & v87;
  const bool v92 = v54 & v88;
  const bool v93 = v55 & v89;
  const bool v94 = v56 & v90;
  const bool v95 = v48 & v91;
  const bool v96 = v49 & v92;
  const bool v97 = v50 & v93;
  const bool v98 = v51 & v94;
  u32 v99 = 0;
  if (v95) { v99 = (u32)atomicExch((__global u32*)((__global char*)m1 + (u64)v30 * 4 + 0), (u32)0u); }
  u32 v100 = 0;
  if (v96) { v100 = (u32)atomicExch((__global u32*)((__global char*)m1 + (u64)v31 * 4 + 0), (u32)0u); }
  u32 v101 = 0;
  if (v97) { v101 = (u32)atomicExch((__global u32*)((__global char*)m1 + (u64)v32 * 4 + 0), (u32)0u); }
  u32 v102 = 0;
  if (v98) { v102 = (u32)atomicExch((__global u32*)((__global char*)m1 + (u64)v33 * 4 + 0), (u32)0u); }
  const f32 v103 = __uint_as_float(v99);
  const f32 v104 = __uint_as_float(v100);
  const f32 v105 = __uint_as_float(v101);
  const f32 v106 = __uint_as_float(v102);
  const f32 v107 = v82 * v103;
  const f32 v108 = v83 * v104;
  const f32 v109 = v84 * v105;
  const f32 v110 = v85 * v106;
  const bool v111 = v103 == 0.0f;
  const bool v112 = v104 == 0.0f;
  const bool v113 = v105 == 0.0f;
  const bool v114 = v106 == 0.0f;
  const f32 v115 = v111 ? (-0.0f) : v107;
  const f32 v116 = v112 ? (-0.0f) : v108;
  const f32 v117 = v113 ? (-0.0f) : v109;
  const f32 v118 = v114 ? (-0.0f) : v110;
  const f32 v119 = v66 * v103;
  const f32 v120 = v67 * v104;
  const f32 v121 = v68 * v105;
  const f32 v122 = v69 * v106;
  const f32 v123 = v111 ? (-0.0f) : v119;
  const f32 v124 = v112 ? (-0.0f) : v120;
  const f32 v125 = v113 ? (-0.0f) : v121;
  const f32 v126 = v114 ? (-0.0f) : v122;
  const bool v127 = v123 != 0.0f;
  const bool v128 = v124 != 0.0f;
  const bool v129 = v125 != 0.0f;
  const bool v130 = v126 != 0.0f;
  const bool v131 = v74 & v127;
  const bool v132 = v75 & v128;
  const bool v133 = v76 & v129;
  const bool v134 = v77 & v130;
  const bool v135 = v48 & v131;
  const bool v136 = v49 & v132;
  const bool v137 = v50 & v133;
  const bool v138 = v51 & v134;
  const bool v139 = v123 == 0.0f;
  const bool v140 = v124 == 0.0f;
  const bool v141 = v125 == 0.0f;
  const bool v142 = v126 == 0.0f;
  const bool v143 = !v139;
  const bool v144 = !v140;
  const bool v145 = !v141;
  const bool v146 = !v142;
  const bool v147 = v135 & v143;
  const bool v148 = v136 & v144;
  const bool v149 = v137 & v145;
  const bool v150 = v138 & v146;
  const u32 v151 = arguments.at60;
  const bool v152 = v70 < v151;
  const bool v153 = v71 < v151;
  const bool v154 = v72 < v151;
  const bool v155 = v73 < v151;
  const bool v156 = v147 & v152;
  const bool v157 = v148 & v153;
  const bool v158 = v149 & v154;
  const bool v159 = v150 & v155;
  f32 v160 = 0;
  if (v156) { v160 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v70 * 4 + 0), v123); }
  f32 v161 = 0;
  if (v157) { v161 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v71 * 4 + 0), v124); }
  f32 v162 = 0;
  if (v158) { v162 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v72 * 4 + 0), v125); }
  f32 v163 = 0;
  if (v159) { v163 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v73 * 4 + 0), v126); }
  const bool v164 = v115 != 0.0f;
  const bool v165 = v116 != 0.0f;
  const bool v166 = v117 != 0.0f;
  const bool v167 = v118 != 0.0f;
  const bool v168 = v58 & v164;
  const bool v169 = v59 & v165;
  const bool v170 = v60 & v166;
  const bool v171 = v61 & v167;
  const bool v172 = v48 & v168;
  const bool v173 = v49 & v169;
  const bool v174 = v50 & v170;
  const bool v175 = v51 & v171;
  const bool v176 = v115 == 0.0f;
  const bool v177 = v116 == 0.0f;
  const bool v178 = v117 == 0.0f;
  const bool v179 = v118 == 0.0f;
  const bool v180 = !v176;
  const bool v181 = !v177;
  const bool v182 = !v178;
  const bool v183 = !v179;
  const bool v184 = v172 & v180;
  const bool v185 = v173 & v181;
  const bool v186 = v174 & v182;
  const bool v187 = v175 & v183;
  const bool v188 = v30 < v151;
  const bool v189 = v31 < v151;
  const bool v190 = v32 < v151;
  const bool v191 = v33 < v151;
  const bool v192 = v184 & v188;
  const bool v193 = v185 & v189;
  const bool v194 = v186 & v190;
  const bool v195 = v187 & v191;
  f32 v196 = 0;
  if (v192) { v196 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v30 * 4 + 0), v115); }
  f32 v197 = 0;
  if (v193) { v197 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v31 * 4 + 0), v116); }
  f32 v198 = 0;
  if (v194) { v198 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v32 * 4 + 0), v117); }
  f32 v199 = 0;
  if (v195) { v199 = atomic_add_f32((__global f32*)((__global char*)m2 + (u64)v33 * 4 + 0), v118); }
}
