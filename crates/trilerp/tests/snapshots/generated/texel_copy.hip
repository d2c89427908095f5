struct alignas(16) Arguments {
  u64 at0; // Image(0, Origin)
  i64 at8; // Image(0, Stride(1))
  u64 at16; // Image(0, Memory)
  u64 at24; // Image(1, Origin)
  i64 at32; // Image(1, Stride(1))
  u64 at40; // Image(1, Memory)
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

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  const u32 v0 = arguments.at48;
  const u32 v1 = arguments.at52;
  const u32 v2 = arguments.at56;
  const u32 v3 = v0 * 8u;
  const u32 v4 = v1 * 8u;
  const u32 v5 = arguments.at60;
  const u32 v6 = arguments.at64;
  const u32 v7 = arguments.at68;
  const u32 v8 = (threadIdx).x;
  const u32 v9 = (threadIdx).y;
  const u32 v10 = (threadIdx).z;
  const u32 v11 = v6 * 2u;
  const u32 v12 = v6 * 3u;
  const u32 v13 = v6 + v9;
  const u32 v14 = v9 + v11;
  const u32 v15 = v9 + v12;
  const u32 v16 = v6 * 4u;
  const u32 v17 = (blockIdx).x;
  const u32 v18 = (blockIdx).y;
  const u32 v19 = (blockIdx).z;
  const u32 v20 = v5 * v17;
  const u32 v21 = v16 * v18;
  const u32 v22 = v7 * v19;
  const u32 v23 = v8 + v20;
  const u32 v24 = v9 + v21;
  const u32 v25 = v13 + v21;
  const u32 v26 = v14 + v21;
  const u32 v27 = v15 + v21;
  const u32 v28 = v3 - v20;
  const u32 v29 = v4 - v21;
  const u32 v30 = v2 - v22;
  const bool v31 = v28 <= v8;
  const bool v32 = v29 <= v9;
  const bool v33 = v29 <= v13;
  const bool v34 = v29 <= v14;
  const bool v35 = v29 <= v15;
  const bool v36 = v30 <= v10;
  const bool v37 = v32 | v36;
  const bool v38 = v33 | v36;
  const bool v39 = v34 | v36;
  const bool v40 = v35 | v36;
  const bool v41 = v31 | v37;
  const bool v42 = v31 | v38;
  const bool v43 = v31 | v39;
  const bool v44 = v31 | v40;
  const bool v45 = !v41;
  const bool v46 = !v42;
  const bool v47 = !v43;
  const bool v48 = !v44;
  const i32 v49 = arguments.at72;
  const i32 v50 = arguments.at76;
  const u64 v51 = arguments.at0;
  const i64 v52 = arguments.at8;
  const u64 v53 = arguments.at16;
  const u32 v54 = (u32)v49;
  const u32 v55 = (u32)v50;
  const bool v56 = v23 < v54;
  const bool v57 = v24 < v55;
  const bool v58 = v25 < v55;
  const bool v59 = v26 < v55;
  const bool v60 = v27 < v55;
  const bool v61 = v56 & v57;
  const bool v62 = v56 & v58;
  const bool v63 = v56 & v59;
  const bool v64 = v56 & v60;
  const bool v65 = v45 & v61;
  const bool v66 = v46 & v62;
  const bool v67 = v47 & v63;
  const bool v68 = v48 & v64;
  const u32 v69 = (u32)v52;
  const u32 v70 = v23 * 2u;
  const u32 v71 = v24 * v69;
  const u32 v72 = v25 * v69;
  const u32 v73 = v26 * v69;
  const u32 v74 = v27 * v69;
  const u32 v75 = (u32)v51;
  const u32 v76 = v71 + v75;
  const u32 v77 = v72 + v75;
  const u32 v78 = v73 + v75;
  const u32 v79 = v74 + v75;
  const u32 v80 = v70 + v76;
  const u32 v81 = v70 + v77;
  const u32 v82 = v70 + v78;
  const u32 v83 = v70 + v79;
  u32 v84 = 0;
  if (v65) { v84 = load_only((unsigned short*)((global_bytes(v53) + v80 + 0) + 0)); }
  u32 v85 = 0;
  if (v66) { v85 = load_only((unsigned short*)((global_bytes(v53) + v81 + 0) + 0)); }
  u32 v86 = 0;
  if (v67) { v86 = load_only((unsigned short*)((global_bytes(v53) + v82 + 0) + 0)); }
  u32 v87 = 0;
  if (v68) { v87 = load_only((unsigned short*)((global_bytes(v53) + v83 + 0) + 0)); }
  const u32 v88 = v65 ? v84 : 0u;
  const u32 v89 = v66 ? v85 : 0u;
  const u32 v90 = v67 ? v86 : 0u;
  const u32 v91 = v68 ? v87 : 0u;
  const f32 v92 = (f32)v88;
  const f32 v93 = (f32)v89;
  const f32 v94 = (f32)v90;
  const f32 v95 = (f32)v91;
  const i32 v96 = arguments.at80;
  const i32 v97 = arguments.at84;
  const u64 v98 = arguments.at24;
  const i64 v99 = arguments.at32;
  const u64 v100 = arguments.at40;
  const u32 v101 = (u32)v96;
  const u32 v102 = (u32)v97;
  const bool v103 = v23 < v101;
  const bool v104 = v24 < v102;
  const bool v105 = v25 < v102;
  const bool v106 = v26 < v102;
  const bool v107 = v27 < v102;
  const bool v108 = v103 & v104;
  const bool v109 = v103 & v105;
  const bool v110 = v103 & v106;
  const bool v111 = v103 & v107;
  const bool v112 = v45 & v108;
  const bool v113 = v46 & v109;
  const bool v114 = v47 & v110;
  const bool v115 = v48 & v111;
  const f32 v116 = max_f32(v92, 0.0f);
  const f32 v117 = max_f32(v93, 0.0f);
  const f32 v118 = max_f32(v94, 0.0f);
  const f32 v119 = max_f32(v95, 0.0f);
  const f32 v120 = min_f32(v116, 1.0f);
  const f32 v121 = min_f32(v117, 1.0f);
  const f32 v122 = min_f32(v118, 1.0f);
  const f32 v123 = min_f32(v119, 1.0f);
  const f32 v124 = fmaf(v120, 255.0f, 12582912.0f);
  const f32 v125 = fmaf(v121, 255.0f, 12582912.0f);
  const f32 v126 = fmaf(v122, 255.0f, 12582912.0f);
  const f32 v127 = fmaf(v123, 255.0f, 12582912.0f);
  const u32 v128 = (u32)__float_as_uint(v124);
  const u32 v129 = (u32)__float_as_uint(v125);
  const u32 v130 = (u32)__float_as_uint(v126);
  const u32 v131 = (u32)__float_as_uint(v127);
  const u32 v132 = (u32)v99;
  const u32 v133 = v24 * v132;
  const u32 v134 = v25 * v132;
  const u32 v135 = v26 * v132;
  const u32 v136 = v27 * v132;
  const u32 v137 = (u32)v98;
  const u32 v138 = v133 + v137;
  const u32 v139 = v134 + v137;
  const u32 v140 = v135 + v137;
  const u32 v141 = v136 + v137;
  const u32 v142 = v23 + v138;
  const u32 v143 = v23 + v139;
  const u32 v144 = v23 + v140;
  const u32 v145 = v23 + v141;
  const u32 v146 = v128 & 255u;
  const u32 v147 = v129 & 255u;
  const u32 v148 = v130 & 255u;
  const u32 v149 = v131 & 255u;
  if (v112) { *(u8*)((global_bytes(v100) + v142 + 0) + 0) = v146; }
  if (v113) { *(u8*)((global_bytes(v100) + v143 + 0) + 0) = v147; }
  if (v114) { *(u8*)((global_bytes(v100) + v144 + 0) + 0) = v148; }
  if (v115) { *(u8*)((global_bytes(v100) + v145 + 0) + 0) = v149; }
}
