struct alignas(16) Arguments {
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

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  char* const m1 = global_bytes(arguments.at8);
  char* const m2 = global_bytes(arguments.at16);
  const u32 v0 = arguments.at24;
  const u32 v1 = arguments.at28;
  const u32 v2 = arguments.at32;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at36;
  const u32 v5 = arguments.at40;
  const u32 v6 = arguments.at44;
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
  const u32 v26 = v3 - v19;
  const u32 v27 = v1 - v20;
  const u32 v28 = v2 - v21;
  const bool v29 = v26 <= v7;
  const bool v30 = v26 <= v12;
  const bool v31 = v26 <= v13;
  const bool v32 = v26 <= v14;
  const bool v33 = v27 <= v8;
  const bool v34 = v28 <= v9;
  const bool v35 = v33 | v34;
  const bool v36 = v29 | v35;
  const bool v37 = v30 | v35;
  const bool v38 = v31 | v35;
  const bool v39 = v32 | v35;
  const bool v40 = !v36;
  const bool v41 = !v37;
  const bool v42 = !v38;
  const bool v43 = !v39;
  const u32 v44 = arguments.at48;
  const bool v45 = v22 < v44;
  const bool v46 = v23 < v44;
  const bool v47 = v24 < v44;
  const bool v48 = v25 < v44;
  const u32 v49 = arguments.at52;
  const bool v50 = v22 < v49;
  const bool v51 = v23 < v49;
  const bool v52 = v24 < v49;
  const bool v53 = v25 < v49;
  const bool v54 = v40 & v50;
  const bool v55 = v41 & v51;
  const bool v56 = v42 & v52;
  const bool v57 = v43 & v53;
  f32 v58 = 0;
  if (v54) { v58 = load_only((f32*)(((char*)m0 + (u64)v22 * 4 + 0) + 0)); }
  f32 v59 = 0;
  if (v55) { v59 = load_only((f32*)(((char*)m0 + (u64)v23 * 4 + 0) + 0)); }
  f32 v60 = 0;
  if (v56) { v60 = load_only((f32*)(((char*)m0 + (u64)v24 * 4 + 0) + 0)); }
  f32 v61 = 0;
  if (v57) { v61 = load_only((f32*)(((char*)m0 + (u64)v25 * 4 + 0) + 0)); }
  const u32 v62 = v22 + 1u;
  const u32 v63 = v23 + 1u;
  const u32 v64 = v24 + 1u;
  const u32 v65 = v25 + 1u;
  const bool v66 = v62 < v49;
  const bool v67 = v63 < v49;
  const bool v68 = v64 < v49;
  const bool v69 = v65 < v49;
  const bool v70 = v40 & v66;
  const bool v71 = v41 & v67;
  const bool v72 = v42 & v68;
  const bool v73 = v43 & v69;
  f32 v74 = 0;
  if (v70) { v74 = load_only((f32*)(((char*)m0 + (u64)v62 * 4 + 0) + 0)); }
  f32 v75 = 0;
  if (v71) { v75 = load_only((f32*)(((char*)m0 + (u64)v63 * 4 + 0) + 0)); }
  f32 v76 = 0;
  if (v72) { v76 = load_only((f32*)(((char*)m0 + (u64)v64 * 4 + 0) + 0)); }
  f32 v77 = 0;
  if (v73) { v77 = load_only((f32*)(((char*)m0 + (u64)v65 * 4 + 0) + 0)); }
  const u32 v78 = arguments.at56;
  const bool v79 = v22 < v78;
  const bool v80 = v23 < v78;
  const bool v81 = v24 < v78;
  const bool v82 = v25 < v78;
  const bool v83 = v45 & v79;
  const bool v84 = v46 & v80;
  const bool v85 = v47 & v81;
  const bool v86 = v48 & v82;
  const bool v87 = v40 & v83;
  const bool v88 = v41 & v84;
  const bool v89 = v42 & v85;
  const bool v90 = v43 & v86;
  u32 v91 = 0;
  if (v87) { v91 = (u32)atomicExch((u32*)((char*)m1 + (u64)v22 * 4 + 0), (u32)0u); }
  u32 v92 = 0;
  if (v88) { v92 = (u32)atomicExch((u32*)((char*)m1 + (u64)v23 * 4 + 0), (u32)0u); }
  u32 v93 = 0;
  if (v89) { v93 = (u32)atomicExch((u32*)((char*)m1 + (u64)v24 * 4 + 0), (u32)0u); }
  u32 v94 = 0;
  if (v90) { v94 = (u32)atomicExch((u32*)((char*)m1 + (u64)v25 * 4 + 0), (u32)0u); }
  const f32 v95 = __uint_as_float(v91);
  const f32 v96 = __uint_as_float(v92);
  const f32 v97 = __uint_as_float(v93);
  const f32 v98 = __uint_as_float(v94);
  const f32 v99 = v74 * v95;
  const f32 v100 = v75 * v96;
  const f32 v101 = v76 * v97;
  const f32 v102 = v77 * v98;
  const bool v103 = v95 == 0.0f;
  const bool v104 = v96 == 0.0f;
  const bool v105 = v97 == 0.0f;
  const bool v106 = v98 == 0.0f;
  const f32 v107 = v103 ? (-0.0f) : v99;
  const f32 v108 = v104 ? (-0.0f) : v100;
  const f32 v109 = v105 ? (-0.0f) : v101;
  const f32 v110 = v106 ? (-0.0f) : v102;
  const f32 v111 = v58 * v95;
  const f32 v112 = v59 * v96;
  const f32 v113 = v60 * v97;
  const f32 v114 = v61 * v98;
  const f32 v115 = v103 ? (-0.0f) : v111;
  const f32 v116 = v104 ? (-0.0f) : v112;
  const f32 v117 = v105 ? (-0.0f) : v113;
  const f32 v118 = v106 ? (-0.0f) : v114;
  const bool v119 = v115 != 0.0f;
  const bool v120 = v116 != 0.0f;
  const bool v121 = v117 != 0.0f;
  const bool v122 = v118 != 0.0f;
  const bool v123 = v66 & v119;
  const bool v124 = v67 & v120;
  const bool v125 = v68 & v121;
  const bool v126 = v69 & v122;
  const bool v127 = v40 & v123;
  const bool v128 = v41 & v124;
  const bool v129 = v42 & v125;
  const bool v130 = v43 & v126;
  const bool v131 = v115 == 0.0f;
  const bool v132 = v116 == 0.0f;
  const bool v133 = v117 == 0.0f;
  const bool v134 = v118 == 0.0f;
  const bool v135 = !v131;
  const bool v136 = !v132;
  const bool v137 = !v133;
  const bool v138 = !v134;
  const bool v139 = v127 & v135;
  const bool v140 = v128 & v136;
  const bool v141 = v129 & v137;
  const bool v142 = v130 & v138;
  const u32 v143 = arguments.at60;
  const bool v144 = v62 < v143;
  const bool v145 = v63 < v143;
  const bool v146 = v64 < v143;
  const bool v147 = v65 < v143;
  const bool v148 = v139 & v144;
  const bool v149 = v140 & v145;
  const bool v150 = v141 & v146;
  const bool v151 = v142 & v147;
  f32 v152 = 0;
  if (v148) { v152 = atomic_add_f32((f32*)((char*)m2 + (u64)v62 * 4 + 0), v115); }
  f32 v153 = 0;
  if (v149) { v153 = atomic_add_f32((f32*)((char*)m2 + (u64)v63 * 4 + 0), v116); }
  f32 v154 = 0;
  if (v150) { v154 = atomic_add_f32((f32*)((char*)m2 + (u64)v64 * 4 + 0), v117); }
  f32 v155 = 0;
  if (v151) { v155 = atomic_add_f32((f32*)((char*)m2 + (u64)v65 * 4 + 0), v118); }
  const bool v156 = v107 != 0.0f;
  const bool v157 = v108 != 0.0f;
  const bool v158 = v109 != 0.0f;
  const bool v159 = v110 != 0.0f;
  const bool v160 = v50 & v156;
  const bool v161 = v51 & v157;
  const bool v162 = v52 & v158;
  const bool v163 = v53 & v159;
  const bool v164 = v40 & v160;
  const bool v165 = v41 & v161;
  const bool v166 = v42 & v162;
  const bool v167 = v43 & v163;
  const bool v168 = v107 == 0.0f;
  const bool v169 = v108 == 0.0f;
  const bool v170 = v109 == 0.0f;
  const bool v171 = v110 == 0.0f;
  const bool v172 = !v168;
  const bool v173 = !v169;
  const bool v174 = !v170;
  const bool v175 = !v171;
  const bool v176 = v164 & v172;
  const bool v177 = v165 & v173;
  const bool v178 = v166 & v174;
  const bool v179 = v167 & v175;
  const bool v180 = v22 < v143;
  const bool v181 = v23 < v143;
  const bool v182 = v24 < v143;
  const bool v183 = v25 < v143;
  const bool v184 = v176 & v180;
  const bool v185 = v177 & v181;
  const bool v186 = v178 & v182;
  const bool v187 = v179 & v183;
  f32 v188 = 0;
  if (v184) { v188 = atomic_add_f32((f32*)((char*)m2 + (u64)v22 * 4 + 0), v107); }
  f32 v189 = 0;
  if (v185) { v189 = atomic_add_f32((f32*)((char*)m2 + (u64)v23 * 4 + 0), v108); }
  f32 v190 = 0;
  if (v186) { v190 = atomic_add_f32((f32*)((char*)m2 + (u64)v24 * 4 + 0), v109); }
  f32 v191 = 0;
  if (v187) { v191 = atomic_add_f32((f32*)((char*)m2 + (u64)v25 * 4 + 0), v110); }
}
