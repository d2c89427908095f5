struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Image(0, Memory)
  u64 at8; // Image(1, Memory)
  u64 at16; // Image(0, Origin)
  i64 at24; // Image(0, Stride(1))
  u64 at32; // Image(1, Origin)
  i64 at40; // Image(1, Stride(1))
  u32 at48; // Workgroups(0)
  u32 at52; // Workgroups(1)
  u32 at56; // Workgroups(2)
  u32 at60; // BlockSize(0)
  u32 at64; // BlockSize(1)
  u32 at68; // BlockSize(2)
  i32 at72; // Image(0, Size(0))
  i32 at76; // Image(0, Size(1))
  i32 at80; // Image(1, Size(0))
  i32 at84; // Image(1, Size(1))
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0, __global char* restrict r8) {
  const u32 v0 = arguments.at48;
  const u32 v1 = arguments.at52;
  const u32 v2 = arguments.at56;
  const u32 v3 = v0 * 8u;
  const u32 v4 = v1 * 8u;
  const u32 v5 = arguments.at60;
  const u32 v6 = arguments.at64;
  const u32 v7 = arguments.at68;
  const u32 v8 = (threadIdx).x;
  const u32 v9 = v5 - 1u;
  const u32 v10 = v8 & v9;
  const u32 v11 = (u32)__popc(v9);
  const u32 v12 = v8 >> (v11 & 31);
  const u32 v13 = v6 - 1u;
  const u32 v14 = v12 & v13;
  const u32 v15 = (u32)__popc(v13);
  const u32 v16 = v12 >> (v15 & 31);
  const u32 v17 = v7 - 1u;
  const u32 v18 = v16 & v17;
  const u32 v19 = v6 * 2u;
  const u32 v20 = v6 * 3u;
  const u32 v21 = v6 + v14;
  const u32 v22 = v14 + v19;
  const u32 v23 = v14 + v20;
  const u32 v24 = v6 * 4u;
  const u32 v25 = (blockIdx).x;
  const u32 v26 = (blockIdx).y;
  const u32 v27 = (blockIdx).z;
  const u32 v28 = v5 * v25;
  const u32 v29 = v24 * v26;
  const u32 v30 = v7 * v27;
  const u32 v31 = v10 + v28;
  const u32 v32 = v14 + v29;
  const u32 v33 = v21 + v29;
  const u32 v34 = v22 + v29;
  const u32 v35 = v23 + v29;
  const u32 v36 = v3 - v28;
  const u32 v37 = v4 - v29;
  const u32 v38 = v2 - v30;
  const bool v39 = v36 <= v10;
  const bool v40 = v37 <= v14;
  const bool v41 = v37 <= v21;
  const bool v42 = v37 <= v22;
  const bool v43 = v37 <= v23;
  const bool v44 = v38 <= v18;
  const bool v45 = v40 | v44;
  const bool v46 = v41 | v44;
  const bool v47 = v42 | v44;
  const bool v48 = v43 | v44;
  const bool v49 = v39 | v45;
  const bool v50 = v39 | v46;
  const bool v51 = v39 | v47;
  const bool v52 = v39 | v48;
  const bool v53 = !v49;
  const bool v54 = !v50;
  const bool v55 = !v51;
  const bool v56 = !v52;
  const i32 v57 = arguments.at72;
  const i32 v58 = arguments.at76;
  const u64 v59 = arguments.at16;
  const i64 v60 = arguments.at24;
  const u64 v61 = arguments.at0;
  const u32 v62 = (u32)v57;
  const u32 v63 = (u32)v58;
  const bool v64 = v31 < v62;
  const bool v65 = v32 < v63;
  const bool v66 = v33 < v63;
  const bool v67 = v34 < v63;
  const bool v68 = v35 < v63;
  const bool v69 = v64 & v65;
  const bool v70 = v64 & v66;
  const bool v71 = v64 & v67;
  const bool v72 = v64 & v68;
  const bool v73 = v53 & v69;
  const bool v74 = v54 & v70;
  const bool v75 = v55 & v71;
  const bool v76 = v56 & v72;
  const u32 v77 = (u32)v60;
  const u32 v78 = v31 * 2u;
  const u32 v79 = v32 * v77;
  const u32 v80 = v33 * v77;
  const u32 v81 = v34 * v77;
  const u32 v82 = v35 * v77;
  const u32 v83 = (u32)v59;
  const u32 v84 = v79 + v83;
  const u32 v85 = v80 + v83;
  const u32 v86 = v81 + v83;
  const u32 v87 = v82 + v83;
  const u32 v88 = v78 + v84;
  const u32 v89 = v78 + v85;
  const u32 v90 = v78 + v86;
  const u32 v91 = v78 + v87;
  u32 v92 = 0;
  if (v73) { v92 = load_only((__global unsigned short*)(((r0 + (v61 & 0xffffffffff)) + v88 + 0) + 0)); }
  u32 v93 = 0;
  if (v74) { v93 = load_only((__global unsigned short*)(((r0 + (v61 & 0xffffffffff)) + v89 + 0) + 0)); }
  u32 v94 = 0;
  if (v75) { v94 = load_only((__global unsigned short*)(((r0 + (v61 & 0xffffffffff)) + v90 + 0) + 0)); }
  u32 v95 = 0;
  if (v76) { v95 = load_only((__global unsigned short*)(((r0 + (v61 & 0xffffffffff)) + v91 + 0) + 0)); }
  const u32 v96 = v73 ? v92 : 0u;
  const u32 v97 = v74 ? v93 : 0u;
  const u32 v98 = v75 ? v94 : 0u;
  const u32 v99 = v76 ? v95 : 0u;
  const f32 v100 = (f32)v96;
  const f32 v101 = (f32)v97;
  const f32 v102 = (f32)v98;
  const f32 v103 = (f32)v99;
  const i32 v104 = arguments.at80;
  const i32 v105 = arguments.at84;
  const u64 v106 = arguments.at32;
  const i64 v107 = arguments.at40;
  const u64 v108 = arguments.at8;
  const u32 v109 = (u32)v104;
  const u32 v110 = (u32)v105;
  const bool v111 = v31 < v109;
  const bool v112 = v32 < v110;
  const bool v113 = v33 < v110;
  const bool v114 = v34 < v110;
  const bool v115 = v35 < v110;
  const bool v116 = v111 & v112;
  const bool v117 = v111 & v113;
  const bool v118 = v111 & v114;
  const bool v119 = v111 & v115;
  const bool v120 = v53 & v116;
  const bool v121 = v54 & v117;
  const bool v122 = v55 & v118;
  const bool v123 = v56 & v119;
  const f32 v124 = max_f32(v100, 0.0f);
  const f32 v125 = max_f32(v101, 0.0f);
  const f32 v126 = max_f32(v102, 0.0f);
  const f32 v127 = max_f32(v103, 0.0f);
  const f32 v128 = min_f32(v124, 1.0f);
  const f32 v129 = min_f32(v125, 1.0f);
  const f32 v130 = min_f32(v126, 1.0f);
  const f32 v131 = min_f32(v127, 1.0f);
  const f32 v132 = fmaf(v128, 255.0f, 12582912.0f);
  const f32 v133 = fmaf(v129, 255.0f, 12582912.0f);
  const f32 v134 = fmaf(v130, 255.0f, 12582912.0f);
  const f32 v135 = fmaf(v131, 255.0f, 12582912.0f);
  const u32 v136 = (u32)__float_as_uint(v132);
  const u32 v137 = (u32)__float_as_uint(v133);
  const u32 v138 = (u32)__float_as_uint(v134);
  const u32 v139 = (u32)__float_as_uint(v135);
  const u32 v140 = (u32)v107;
  const u32 v141 = v32 * v140;
  const u32 v142 = v33 * v140;
  const u32 v143 = v34 * v140;
  const u32 v144 = v35 * v140;
  const u32 v145 = (u32)v106;
  const u32 v146 = v141 + v145;
  const u32 v147 = v142 + v145;
  const u32 v148 = v143 + v145;
  const u32 v149 = v144 + v145;
  const u32 v150 = v31 + v146;
  const u32 v151 = v31 + v147;
  const u32 v152 = v31 + v148;
  const u32 v153 = v31 + v149;
  const u32 v154 = v136 & 255u;
  const u32 v155 = v137 & 255u;
  const u32 v156 = v138 & 255u;
  const u32 v157 = v139 & 255u;
  if (v120) { *(__global u8*)(((r8 + (v108 & 0xffffffffff)) + v150 + 0) + 0) = v154; }
  if (v121) { *(__global u8*)(((r8 + (v108 & 0xffffffffff)) + v151 + 0) + 0) = v155; }
  if (v122) { *(__global u8*)(((r8 + (v108 & 0xffffffffff)) + v152 + 0) + 0) = v156; }
  if (v123) { *(__global u8*)(((r8 + (v108 & 0xffffffffff)) + v153 + 0) + 0) = v157; }
}
