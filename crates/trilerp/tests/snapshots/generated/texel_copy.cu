struct alignas(16) Arguments {
  u64 at0; // Image(0, Raw)
  u64 at8; // Image(1, Surface)
  u32 at16; // Workgroups(0)
  u32 at20; // Workgroups(1)
  u32 at24; // Workgroups(2)
  u32 at28; // BlockSize(0)
  u32 at32; // BlockSize(1)
  u32 at36; // BlockSize(2)
  i32 at40; // Image(0, Size(0))
  i32 at44; // Image(0, Size(1))
  i32 at48; // Image(1, Size(0))
  i32 at52; // Image(1, Size(1))
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  const u32 v0 = arguments.at16;
  const u32 v1 = arguments.at20;
  const u32 v2 = arguments.at24;
  const u32 v3 = v0 * 8u;
  const u32 v4 = v1 * 8u;
  const u32 v5 = arguments.at28;
  const u32 v6 = arguments.at32;
  const u32 v7 = arguments.at36;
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
  const i32 v49 = (i32)v23;
  const i32 v50 = (i32)v24;
  const i32 v51 = (i32)v25;
  const i32 v52 = (i32)v26;
  const i32 v53 = (i32)v27;
  const i32 v54 = arguments.at40;
  const i32 v55 = arguments.at44;
  const u64 v56 = arguments.at0;
  const u32 v57 = (u32)v54;
  const u32 v58 = (u32)v55;
  const bool v59 = v23 < v57;
  const bool v60 = v24 < v58;
  const bool v61 = v25 < v58;
  const bool v62 = v26 < v58;
  const bool v63 = v27 < v58;
  const bool v64 = v59 & v60;
  const bool v65 = v59 & v61;
  const bool v66 = v59 & v62;
  const bool v67 = v59 & v63;
  const bool v68 = v45 & v64;
  const bool v69 = v46 & v65;
  const bool v70 = v47 & v66;
  const bool v71 = v48 & v67;
  u32 v72 = 0, v73 = 0, v74 = 0, v75 = 0;
  { { const uint4 t = fetch_2d(v56, v49, v50); v72 = t.x; v73 = t.y; v74 = t.z; v75 = t.w; } }
  u32 v76 = 0, v77 = 0, v78 = 0, v79 = 0;
  { { const uint4 t = fetch_2d(v56, v49, v51); v76 = t.x; v77 = t.y; v78 = t.z; v79 = t.w; } }
  u32 v80 = 0, v81 = 0, v82 = 0, v83 = 0;
  { { const uint4 t = fetch_2d(v56, v49, v52); v80 = t.x; v81 = t.y; v82 = t.z; v83 = t.w; } }
  u32 v84 = 0, v85 = 0, v86 = 0, v87 = 0;
  { { const uint4 t = fetch_2d(v56, v49, v53); v84 = t.x; v85 = t.y; v86 = t.z; v87 = t.w; } }
  const u32 v88 = v72 & 65535u;
  const u32 v89 = v76 & 65535u;
  const u32 v90 = v80 & 65535u;
  const u32 v91 = v84 & 65535u;
  const u32 v92 = v68 ? v88 : 0u;
  const u32 v93 = v69 ? v89 : 0u;
  const u32 v94 = v70 ? v90 : 0u;
  const u32 v95 = v71 ? v91 : 0u;
  const f32 v96 = (f32)v92;
  const f32 v97 = (f32)v93;
  const f32 v98 = (f32)v94;
  const f32 v99 = (f32)v95;
  const i32 v100 = arguments.at48;
  const i32 v101 = arguments.at52;
  const u64 v102 = arguments.at8;
  const u32 v103 = (u32)v100;
  const u32 v104 = (u32)v101;
  const bool v105 = v23 < v103;
  const bool v106 = v24 < v104;
  const bool v107 = v25 < v104;
  const bool v108 = v26 < v104;
  const bool v109 = v27 < v104;
  const bool v110 = v105 & v106;
  const bool v111 = v105 & v107;
  const bool v112 = v105 & v108;
  const bool v113 = v105 & v109;
  const bool v114 = v45 & v110;
  const bool v115 = v46 & v111;
  const bool v116 = v47 & v112;
  const bool v117 = v48 & v113;
  const f32 v118 = max_f32(v96, 0.0f);
  const f32 v119 = max_f32(v97, 0.0f);
  const f32 v120 = max_f32(v98, 0.0f);
  const f32 v121 = max_f32(v99, 0.0f);
  const f32 v122 = min_f32(v118, 1.0f);
  const f32 v123 = min_f32(v119, 1.0f);
  const f32 v124 = min_f32(v120, 1.0f);
  const f32 v125 = min_f32(v121, 1.0f);
  const f32 v126 = fmaf(v122, 255.0f, 12582912.0f);
  const f32 v127 = fmaf(v123, 255.0f, 12582912.0f);
  const f32 v128 = fmaf(v124, 255.0f, 12582912.0f);
  const f32 v129 = fmaf(v125, 255.0f, 12582912.0f);
  const u32 v130 = (u32)__float_as_uint(v126);
  const u32 v131 = (u32)__float_as_uint(v127);
  const u32 v132 = (u32)__float_as_uint(v128);
  const u32 v133 = (u32)__float_as_uint(v129);
  const u32 v134 = v130 & 255u;
  const u32 v135 = v131 & 255u;
  const u32 v136 = v132 & 255u;
  const u32 v137 = v133 & 255u;
  if (v114) { asm volatile("sust.b.2d.b8.zero [%0, {%1, %2}], {%3};" :: "l"(v102), "r"(v49 * 1), "r"(v50), "h"((unsigned short)v134)); }
  if (v115) { asm volatile("sust.b.2d.b8.zero [%0, {%1, %2}], {%3};" :: "l"(v102), "r"(v49 * 1), "r"(v51), "h"((unsigned short)v135)); }
  if (v116) { asm volatile("sust.b.2d.b8.zero [%0, {%1, %2}], {%3};" :: "l"(v102), "r"(v49 * 1), "r"(v52), "h"((unsigned short)v136)); }
  if (v117) { asm volatile("sust.b.2d.b8.zero [%0, {%1, %2}], {%3};" :: "l"(v102), "r"(v49 * 1), "r"(v53), "h"((unsigned short)v137)); }
}
