struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(4294967295)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = v3 - 1u;
  const u32 v8 = v6 & v7;
  const u32 v9 = (u32)__popc(v7);
  const u32 v10 = v6 >> (v9 & 31);
  const u32 v11 = v4 - 1u;
  const u32 v12 = v10 & v11;
  const u32 v13 = (u32)__popc(v11);
  const u32 v14 = v10 >> (v13 & 31);
  const u32 v15 = v5 - 1u;
  const u32 v16 = v14 & v15;
  const u32 v17 = v3 * 2u;
  const u32 v18 = v3 * 3u;
  const u32 v19 = v3 + v8;
  const u32 v20 = v8 + v17;
  const u32 v21 = v8 + v18;
  const u32 v22 = v3 * 4u;
  const u32 v23 = (blockIdx).x;
  const u32 v24 = (blockIdx).y;
  const u32 v25 = (blockIdx).z;
  const u32 v26 = v22 * v23;
  const u32 v27 = v4 * v24;
  const u32 v28 = v5 * v25;
  const u32 v29 = v8 + v26;
  const u32 v30 = v19 + v26;
  const u32 v31 = v20 + v26;
  const u32 v32 = v21 + v26;
  const u32 v33 = v12 + v27;
  const u32 v34 = v16 + v28;
  const u32 v35 = v0 - v26;
  const u32 v36 = v1 - v27;
  const u32 v37 = v2 - v28;
  const bool v38 = v35 <= v8;
  const bool v39 = v35 <= v19;
  const bool v40 = v35 <= v20;
  const bool v41 = v35 <= v21;
  const bool v42 = v36 <= v12;
  const bool v43 = v37 <= v16;
  const bool v44 = v42 | v43;
  const bool v45 = v38 | v44;
  const bool v46 = v39 | v44;
  const bool v47 = v40 | v44;
  const bool v48 = v41 | v44;
  const bool v49 = !v45;
  const bool v50 = !v46;
  const bool v51 = !v47;
  const bool v52 = !v48;
  u32 v53 = 0;
  if (v49) { v53 = (u32)atomicOr((__global u32*)((__global char*)m0 + 0), (u32)0); }
  u32 v54 = 0;
  if (v50) { v54 = (u32)atomicOr((__global u32*)((__global char*)m0 + 0), (u32)0); }
  u32 v55 = 0;
  if (v51) { v55 = (u32)atomicOr((__global u32*)((__global char*)m0 + 0), (u32)0); }
  u32 v56 = 0;
  if (v52) { v56 = (u32)atomicOr((__global u32*)((__global char*)m0 + 0), (u32)0); }
  const bool v57 = v53 < 1048576u;
  const bool v58 = v54 < 1048576u;
  const bool v59 = v55 < 1048576u;
  const bool v60 = v56 < 1048576u;
  const bool v61 = v49 & v57;
  const bool v62 = v50 & v58;
  const bool v63 = v51 & v59;
  const bool v64 = v52 & v60;
  u32 v65 = 0;
  if (v61) { v65 = (u32)atomicAdd((__global u32*)((__global char*)m0 + 0), (u32)5u); }
  u32 v66 = 0;
  if (v62) { v66 = (u32)atomicAdd((__global u32*)((__global char*)m0 + 0), (u32)5u); }
  u32 v67 = 0;
  if (v63) { v67 = (u32)atomicAdd((__global u32*)((__global char*)m0 + 0), (u32)5u); }
  u32 v68 = 0;
  if (v64) { v68 = (u32)atomicAdd((__global u32*)((__global char*)m0 + 0), (u32)5u); }
  const u32 v69 = v65 + 1u;
  const u32 v70 = v66 + 1u;
  const u32 v71 = v67 + 1u;
  const u32 v72 = v68 + 1u;
  const bool v73 = v69 < 1048576u;
  const bool v74 = v70 < 1048576u;
  const bool v75 = v71 < 1048576u;
  const bool v76 = v72 < 1048576u;
  const bool v77 = v61 & v73;
  const bool v78 = v62 & v74;
  const bool v79 = v63 & v75;
  const bool v80 = v64 & v76;
  if (v77) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v69 * 4 + 0), (u32)0u); }
  if (v78) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v70 * 4 + 0), (u32)0u); }
  if (v79) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v71 * 4 + 0), (u32)0u); }
  if (v80) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v72 * 4 + 0), (u32)0u); }
  const u32 v81 = v65 + 2u;
  const u32 v82 = v66 + 2u;
  const u32 v83 = v67 + 2u;
  const u32 v84 = v68 + 2u;
  const bool v85 = v81 < 1048576u;
  const bool v86 = v82 < 1048576u;
  const bool v87 = v83 < 1048576u;
  const bool v88 = v84 < 1048576u;
  const bool v89 = v61 & v85;
  const bool v90 = v62 & v86;
  const bool v91 = v63 & v87;
  const bool v92 = v64 & v88;
  if (v89) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v81 * 4 + 0), (u32)v29); }
  if (v90) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v82 * 4 + 0), (u32)v30); }
  if (v91) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v83 * 4 + 0), (u32)v31); }
  if (v92) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v84 * 4 + 0), (u32)v32); }
  const u32 v93 = v65 + 3u;
  const u32 v94 = v66 + 3u;
  const u32 v95 = v67 + 3u;
  const u32 v96 = v68 + 3u;
  const bool v97 = v93 < 1048576u;
  const bool v98 = v94 < 1048576u;
  const bool v99 = v95 < 1048576u;
  const bool v100 = v96 < 1048576u;
  const bool v101 = v61 & v97;
  const bool v102 = v62 & v98;
  const bool v103 = v63 & v99;
  const bool v104 = v64 & v100;
  if (v101) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v93 * 4 + 0), (u32)v33); }
  if (v102) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v94 * 4 + 0), (u32)v33); }
  if (v103) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v95 * 4 + 0), (u32)v33); }
  if (v104) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v96 * 4 + 0), (u32)v33); }
  const u32 v105 = v65 + 4u;
  const u32 v106 = v66 + 4u;
  const u32 v107 = v67 + 4u;
  const u32 v108 = v68 + 4u;
  const bool v109 = v105 < 1048576u;
  const bool v110 = v106 < 1048576u;
  const bool v111 = v107 < 1048576u;
  const bool v112 = v108 < 1048576u;
  const bool v113 = v61 & v109;
  const bool v114 = v62 & v110;
  const bool v115 = v63 & v111;
  const bool v116 = v64 & v112;
  if (v113) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v105 * 4 + 0), (u32)v34); }
  if (v114) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v106 * 4 + 0), (u32)v34); }
  if (v115) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v107 * 4 + 0), (u32)v34); }
  if (v116) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v108 * 4 + 0), (u32)v34); }
  const u32 v117 = v65 + 5u;
  const u32 v118 = v66 + 5u;
  const u32 v119 = v67 + 5u;
  const u32 v120 = v68 + 5u;
  const bool v121 = v117 < 1048576u;
  const bool v122 = v118 < 1048576u;
  const bool v123 = v119 < 1048576u;
  const bool v124 = v120 < 1048576u;
  const bool v125 = v61 & v121;
  const bool v126 = v62 & v122;
  const bool v127 = v63 & v123;
  const bool v128 = v64 & v124;
  if (v125) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v117 * 4 + 0), (u32)1056964608u); }
  if (v126) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v118 * 4 + 0), (u32)1056964608u); }
  if (v127) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v119 * 4 + 0), (u32)1056964608u); }
  if (v128) { (u32)atomicExch((__global u32*)((__global char*)m0 + (u64)v120 * 4 + 0), (u32)1056964608u); }
}
