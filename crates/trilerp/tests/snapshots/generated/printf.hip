struct alignas(16) Arguments {
  u64 at0; // Address(4294967295)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = (threadIdx).y;
  const u32 v8 = (threadIdx).z;
  const u32 v9 = v3 * 2u;
  const u32 v10 = v3 * 3u;
  const u32 v11 = v3 + v6;
  const u32 v12 = v6 + v9;
  const u32 v13 = v6 + v10;
  const u32 v14 = v3 * 4u;
  const u32 v15 = (blockIdx).x;
  const u32 v16 = (blockIdx).y;
  const u32 v17 = (blockIdx).z;
  const u32 v18 = v14 * v15;
  const u32 v19 = v4 * v16;
  const u32 v20 = v5 * v17;
  const u32 v21 = v6 + v18;
  const u32 v22 = v11 + v18;
  const u32 v23 = v12 + v18;
  const u32 v24 = v13 + v18;
  const u32 v25 = v7 + v19;
  const u32 v26 = v8 + v20;
  const u32 v27 = v0 - v18;
  const u32 v28 = v1 - v19;
  const u32 v29 = v2 - v20;
  const bool v30 = v27 <= v6;
  const bool v31 = v27 <= v11;
  const bool v32 = v27 <= v12;
  const bool v33 = v27 <= v13;
  const bool v34 = v28 <= v7;
  const bool v35 = v29 <= v8;
  const bool v36 = v34 | v35;
  const bool v37 = v30 | v36;
  const bool v38 = v31 | v36;
  const bool v39 = v32 | v36;
  const bool v40 = v33 | v36;
  const bool v41 = !v37;
  const bool v42 = !v38;
  const bool v43 = !v39;
  const bool v44 = !v40;
  u32 v45 = 0;
  if (v41) { v45 = *(volatile u32*)((char*)m0 + 0); }
  u32 v46 = 0;
  if (v42) { v46 = *(volatile u32*)((char*)m0 + 0); }
  u32 v47 = 0;
  if (v43) { v47 = *(volatile u32*)((char*)m0 + 0); }
  u32 v48 = 0;
  if (v44) { v48 = *(volatile u32*)((char*)m0 + 0); }
  const bool v49 = v45 < 1048576u;
  const bool v50 = v46 < 1048576u;
  const bool v51 = v47 < 1048576u;
  const bool v52 = v48 < 1048576u;
  const bool v53 = v41 & v49;
  const bool v54 = v42 & v50;
  const bool v55 = v43 & v51;
  const bool v56 = v44 & v52;
  u32 v57 = 0;
  if (v53) { v57 = (u32)atomicAdd((u32*)((char*)m0 + 0), (u32)5u); }
  u32 v58 = 0;
  if (v54) { v58 = (u32)atomicAdd((u32*)((char*)m0 + 0), (u32)5u); }
  u32 v59 = 0;
  if (v55) { v59 = (u32)atomicAdd((u32*)((char*)m0 + 0), (u32)5u); }
  u32 v60 = 0;
  if (v56) { v60 = (u32)atomicAdd((u32*)((char*)m0 + 0), (u32)5u); }
  const u32 v61 = v57 + 1u;
  const u32 v62 = v58 + 1u;
  const u32 v63 = v59 + 1u;
  const u32 v64 = v60 + 1u;
  const bool v65 = v61 < 1048576u;
  const bool v66 = v62 < 1048576u;
  const bool v67 = v63 < 1048576u;
  const bool v68 = v64 < 1048576u;
  const bool v69 = v53 & v65;
  const bool v70 = v54 & v66;
  const bool v71 = v55 & v67;
  const bool v72 = v56 & v68;
  if (v69) { *(volatile u32*)((char*)m0 + (u64)v61 * 4 + 0) = 0u; }
  if (v70) { *(volatile u32*)((char*)m0 + (u64)v62 * 4 + 0) = 0u; }
  if (v71) { *(volatile u32*)((char*)m0 + (u64)v63 * 4 + 0) = 0u; }
  if (v72) { *(volatile u32*)((char*)m0 + (u64)v64 * 4 + 0) = 0u; }
  const u32 v73 = v57 + 2u;
  const u32 v74 = v58 + 2u;
  const u32 v75 = v59 + 2u;
  const u32 v76 = v60 + 2u;
  const bool v77 = v73 < 1048576u;
  const bool v78 = v74 < 1048576u;
  const bool v79 = v75 < 1048576u;
  const bool v80 = v76 < 1048576u;
  const bool v81 = v53 & v77;
  const bool v82 = v54 & v78;
  const bool v83 = v55 & v79;
  const bool v84 = v56 & v80;
  if (v81) { *(volatile u32*)((char*)m0 + (u64)v73 * 4 + 0) = v21; }
  if (v82) { *(volatile u32*)((char*)m0 + (u64)v74 * 4 + 0) = v22; }
  if (v83) { *(volatile u32*)((char*)m0 + (u64)v75 * 4 + 0) = v23; }
  if (v84) { *(volatile u32*)((char*)m0 + (u64)v76 * 4 + 0) = v24; }
  const u32 v85 = v57 + 3u;
  const u32 v86 = v58 + 3u;
  const u32 v87 = v59 + 3u;
  const u32 v88 = v60 + 3u;
  const bool v89 = v85 < 1048576u;
  const bool v90 = v86 < 1048576u;
  const bool v91 = v87 < 1048576u;
  const bool v92 = v88 < 1048576u;
  const bool v93 = v53 & v89;
  const bool v94 = v54 & v90;
  const bool v95 = v55 & v91;
  const bool v96 = v56 & v92;
  if (v93) { *(volatile u32*)((char*)m0 + (u64)v85 * 4 + 0) = v25; }
  if (v94) { *(volatile u32*)((char*)m0 + (u64)v86 * 4 + 0) = v25; }
  if (v95) { *(volatile u32*)((char*)m0 + (u64)v87 * 4 + 0) = v25; }
  if (v96) { *(volatile u32*)((char*)m0 + (u64)v88 * 4 + 0) = v25; }
  const u32 v97 = v57 + 4u;
  const u32 v98 = v58 + 4u;
  const u32 v99 = v59 + 4u;
  const u32 v100 = v60 + 4u;
  const bool v101 = v97 < 1048576u;
  const bool v102 = v98 < 1048576u;
  const bool v103 = v99 < 1048576u;
  const bool v104 = v100 < 1048576u;
  const bool v105 = v53 & v101;
  const bool v106 = v54 & v102;
  const bool v107 = v55 & v103;
  const bool v108 = v56 & v104;
  if (v105) { *(volatile u32*)((char*)m0 + (u64)v97 * 4 + 0) = v26; }
  if (v106) { *(volatile u32*)((char*)m0 + (u64)v98 * 4 + 0) = v26; }
  if (v107) { *(volatile u32*)((char*)m0 + (u64)v99 * 4 + 0) = v26; }
  if (v108) { *(volatile u32*)((char*)m0 + (u64)v100 * 4 + 0) = v26; }
  const u32 v109 = v57 + 5u;
  const u32 v110 = v58 + 5u;
  const u32 v111 = v59 + 5u;
  const u32 v112 = v60 + 5u;
  const bool v113 = v109 < 1048576u;
  const bool v114 = v110 < 1048576u;
  const bool v115 = v111 < 1048576u;
  const bool v116 = v112 < 1048576u;
  const bool v117 = v53 & v113;
  const bool v118 = v54 & v114;
  const bool v119 = v55 & v115;
  const bool v120 = v56 & v116;
  if (v117) { *(volatile u32*)((char*)m0 + (u64)v109 * 4 + 0) = 1056964608u; }
  if (v118) { *(volatile u32*)((char*)m0 + (u64)v110 * 4 + 0) = 1056964608u; }
  if (v119) { *(volatile u32*)((char*)m0 + (u64)v111 * 4 + 0) = 1056964608u; }
  if (v120) { *(volatile u32*)((char*)m0 + (u64)v112 * 4 + 0) = 1056964608u; }
}
