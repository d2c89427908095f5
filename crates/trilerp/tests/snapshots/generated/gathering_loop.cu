struct alignas(16) Arguments {
  alignas(16) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u64 at16; // Address(2)
  u64 at24; // Address(3)
  u32 at32; // Workgroups(0)
  u32 at36; // Workgroups(1)
  u32 at40; // Workgroups(2)
  u32 at44; // BlockSize(0)
  u32 at48; // BlockSize(1)
  u32 at52; // BlockSize(2)
  u32 at56; // Length(1)
  u32 at60; // Length(2)
  u32 at64; // Length(3)
};

extern "C" __global__ void __launch_bounds__(256, 2) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at8);
  char* const m2 = global_bytes(arguments.at16);
  char* const m3 = global_bytes(arguments.at24);
  const u32 v0 = arguments.at32;
  const u32 v1 = arguments.at36;
  const u32 v2 = arguments.at40;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at44;
  const u32 v5 = arguments.at48;
  const u32 v6 = arguments.at52;
  const u32 v7 = (threadIdx).x;
  const u32 v8 = (threadIdx).y;
  const u32 v9 = (threadIdx).z;
  const u32 v10 = (blockIdx).x;
  const u32 v11 = (blockIdx).y;
  const u32 v12 = (blockIdx).z;
  const u32 v13 = v4 * v10;
  const u32 v14 = v5 * v11;
  const u32 v15 = v6 * v12;
  const u32 v16 = v7 + v13;
  {
    const u32 v17 = v3 - v13;
    const u32 v18 = v1 - v14;
    const u32 v19 = v2 - v15;
    const bool v20 = v17 <= v7;
    const bool v21 = v18 <= v8;
    const bool v22 = v19 <= v9;
    const bool v23 = v21 | v22;
    const bool v24 = v20 | v23;
    if (v24) {
      goto L1;
    }
    f32 v25;
    {
      f32 v26 = 0.0f;
      u32 v27 = v16;
      for (;;) {
        asm volatile("");
        {
          u32 v28 = 0;
          { v28 = *(u32*)(((char*)m0 + 0) + 0); }
          const bool v29 = v27 < v28;
          const u32 v30 = arguments.at56;
          const bool v31 = v27 < v30;
          const u32 v32 = arguments.at60;
          const u32 v33 = v27 + 1u;
          const bool v34 = v33 < v28;
          const bool v35 = v33 < v30;
          const u32 v36 = v27 + 2u;
          const bool v37 = v36 < v28;
          const bool v38 = v36 < v30;
          const u32 v39 = v27 + 3u;
          const bool v40 = v39 < v28;
          const bool v41 = v39 < v30;
          const u32 v42 = v27 + 4u;
          const bool v43 = v42 < v28;
          const bool v44 = v42 < v30;
          const u32 v45 = v27 + 5u;
          const bool v46 = v45 < v28;
          const bool v47 = v45 < v30;
          const u32 v48 = v27 + 6u;
          const bool v49 = v48 < v28;
          const bool v50 = v48 < v30;
          const u32 v51 = v27 + 7u;
          const bool v52 = v51 < v28;
          const bool v53 = v51 < v30;
          const u32 v54 = v27 + 8u;
          const bool v55 = v54 < v28;
          const bool v56 = v54 < v30;
          const u32 v57 = v27 + 9u;
          if (v55) {
            const bool v58 = v57 < v28;
            const bool v59 = v57 < v30;
            const u32 v60 = v27 + 10u;
            const bool v61 = v60 < v28;
            const bool v62 = v60 < v30;
            const u32 v63 = v27 + 11u;
            const bool v64 = v63 < v28;
            const bool v65 = v63 < v30;
            const u32 v66 = v27 + 12u;
            const bool v67 = v66 < v28;
            const bool v68 = v66 < v30;
            const u32 v69 = v27 + 13u;
            const bool v70 = v69 < v28;
            const bool v71 = v69 < v30;
            const u32 v72 = v27 + 14u;
            const bool v73 = v72 < v28;
            const bool v74 = v72 < v30;
            const u32 v75 = v27 + 15u;
            const bool v76 = v75 < v28;
            const bool v77 = v75 < v30;
            const u32 v78 = v27 + 16u;
            u32 v79 = 0;
            if (v31) { v79 = load_only((u32*)(((char*)m1 + (u64)v27 * 4 + 0) + 0)); }
            u32 v80 = 0;
            if (v35) { v80 = load_only((u32*)(((char*)m1 + (u64)v33 * 4 + 0) + 0)); }
            u32 v81 = 0;
            if (v38) { v81 = load_only((u32*)(((char*)m1 + (u64)v36 * 4 + 0) + 0)); }
            u32 v82 = 0;
            if (v41) { v82 = load_only((u32*)(((char*)m1 + (u64)v39 * 4 + 0) + 0)); }
            u32 v83 = 0;
            if (v44) { v83 = load_only((u32*)(((char*)m1 + (u64)v42 * 4 + 0) + 0)); }
            u32 v84 = 0;
            if (v47) { v84 = load_only((u32*)(((char*)m1 + (u64)v45 * 4 + 0) + 0)); }
            u32 v85 = 0;
            if (v50) { v85 = load_only((u32*)(((char*)m1 + (u64)v48 * 4 + 0) + 0)); }
            u32 v86 = 0;
            if (v53) { v86 = load_only((u32*)(((char*)m1 + (u64)v51 * 4 + 0) + 0)); }
            u32 v87 = 0;
            if (v56) { v87 = load_only((u32*)(((char*)m1 + (u64)v54 * 4 + 0) + 0)); }
            u32 v88 = 0;
            if (v59) { v88 = load_only((u32*)(((char*)m1 + (u64)v57 * 4 + 0) + 0)); }
            u32 v89 = 0;
            if (v62) { v89 = load_only((u32*)(((char*)m1 + (u64)v60 * 4 + 0) + 0)); }
            u32 v90 = 0;
            if (v65) { v90 = load_only((u32*)(((char*)m1 + (u64)v63 * 4 + 0) + 0)); }
            u32 v91 = 0;
            if (v68) { v91 = load_only((u32*)(((char*)m1 + (u64)v66 * 4 + 0) + 0)); }
            u32 v92 = 0;
            if (v71) { v92 = load_only((u32*)(((char*)m1 + (u64)v69 * 4 + 0) + 0)); }
            u32 v93 = 0;
            if (v74) { v93 = load_only((u32*)(((char*)m1 + (u64)v72 * 4 + 0) + 0)); }
            u32 v94 = 0;
            if (v77) { v94 = load_only((u32*)(((char*)m1 + (u64)v75 * 4 + 0) + 0)); }
            const bool v95 = v79 < v32;
            const bool v96 = v80 < v32;
            const bool v97 = v81 < v32;
            const bool v98 = v82 < v32;
            const bool v99 = v83 < v32;
            const bool v100 = v84 < v32;
            const bool v101 = v85 < v32;
            const bool v102 = v86 < v32;
            const bool v103 = v87 < v32;
            const bool v104 = v88 < v32;
            const bool v105 = v89 < v32;
            const bool v106 = v90 < v32;
            const bool v107 = v91 < v32;
            const bool v108 = v92 < v32;
            const bool v109 = v93 < v32;
            const bool v110 = v94 < v32;
            f32 v111 = 0;
            if (v95) { v111 = load_only((f32*)(((char*)m2 + (u64)v79 * 4 + 0) + 0)); }
            f32 v112 = 0;
            if (v96) { v112 = load_only((f32*)(((char*)m2 + (u64)v80 * 4 + 0) + 0)); }
            f32 v113 = 0;
            if (v97) { v113 = load_only((f32*)(((char*)m2 + (u64)v81 * 4 + 0) + 0)); }
            f32 v114 = 0;
            if (v98) { v114 = load_only((f32*)(((char*)m2 + (u64)v82 * 4 + 0) + 0)); }
            f32 v115 = 0;
            if (v99) { v115 = load_only((f32*)(((char*)m2 + (u64)v83 * 4 + 0) + 0)); }
            f32 v116 = 0;
            if (v100) { v116 = load_only((f32*)(((char*)m2 + (u64)v84 * 4 + 0) + 0)); }
            f32 v117 = 0;
            if (v101) { v117 = load_only((f32*)(((char*)m2 + (u64)v85 * 4 + 0) + 0)); }
            f32 v118 = 0;
            if (v102) { v118 = load_only((f32*)(((char*)m2 + (u64)v86 * 4 + 0) + 0)); }
            f32 v119 = 0;
            if (v103) { v119 = load_only((f32*)(((char*)m2 + (u64)v87 * 4 + 0) + 0)); }
            f32 v120 = 0;
            if (v104) { v120 = load_only((f32*)(((char*)m2 + (u64)v88 * 4 + 0) + 0)); }
            f32 v121 = 0;
            if (v105) { v121 = load_only((f32*)(((char*)m2 + (u64)v89 * 4 + 0) + 0)); }
            f32 v122 = 0;
            if (v106) { v122 = load_only((f32*)(((char*)m2 + (u64)v90 * 4 + 0) + 0)); }
            f32 v123 = 0;
            if (v107) { v123 = load_only((f32*)(((char*)m2 + (u64)v91 * 4 + 0) + 0)); }
            f32 v124 = 0;
            if (v108) { v124 = load_only((f32*)(((char*)m2 + (u64)v92 * 4 + 0) + 0)); }
            f32 v125 = 0;
            if (v109) { v125 = load_only((f32*)(((char*)m2 + (u64)v93 * 4 + 0) + 0)); }
            f32 v126 = 0;
            if (v110) { v126 = load_only((f32*)(((char*)m2 + (u64)v94 * 4 + 0) + 0)); }
            if (v29) {
            } else {
              v25 = v26;
              goto L2;
            }
            const f32 v127 = v26 + v111;
            if (v34) {
            } else {
              v25 = v127;
              goto L2;
            }
            const f32 v128 = v112 + v127;
            if (v37) {
            } else {
              v25 = v128;
              goto L2;
            }
            const f32 v129 = v113 + v128;
            if (v40) {
            } else {
              v25 = v129;
              goto L2;
            }
            const f32 v130 = v114 + v129;
            if (v43) {
            } else {
              v25 = v130;
              goto L2;
            }
            const f32 v131 = v115 + v130;
            if (v46) {
            } else {
              v25 = v131;
              goto L2;
            }
            const f32 v132 = v116 + v131;
            if (v49) {
            } else {
              v25 = v132;
              goto L2;
            }
            const f32 v133 = v117 + v132;
            if (v52) {
            } else {
              v25 = v133;
              goto L2;
            }
            const f32 v134 = v118 + v133;
            const f32 v135 = v119 + v134;
            if (v58) {
            } else {
              v25 = v135;
              goto L2;
            }
            const f32 v136 = v120 + v135;
            if (v61) {
            } else {
              v25 = v136;
              goto L2;
            }
            const f32 v137 = v121 + v136;
            if (v64) {
            } else {
              v25 = v137;
              goto L2;
            }
            const f32 v138 = v122 + v137;
            if (v67) {
            } else {
              v25 = v138;
              goto L2;
            }
            const f32 v139 = v123 + v138;
            if (v70) {
            } else {
              v25 = v139;
              goto L2;
            }
            const f32 v140 = v124 + v139;
            if (v73) {
            } else {
              v25 = v140;
              goto L2;
            }
            const f32 v141 = v125 + v140;
            if (v76) {
            } else {
              v25 = v141;
              goto L2;
            }
            const f32 v142 = v126 + v141;
            v26 = v142;
            v27 = v78;
            goto L3;
          }
          u32 v143 = 0;
          if (v31) { v143 = load_only((u32*)(((char*)m1 + (u64)v27 * 4 + 0) + 0)); }
          u32 v144 = 0;
          if (v35) { v144 = load_only((u32*)(((char*)m1 + (u64)v33 * 4 + 0) + 0)); }
          u32 v145 = 0;
          if (v38) { v145 = load_only((u32*)(((char*)m1 + (u64)v36 * 4 + 0) + 0)); }
          u32 v146 = 0;
          if (v41) { v146 = load_only((u32*)(((char*)m1 + (u64)v39 * 4 + 0) + 0)); }
          const bool v147 = v143 < v32;
          const bool v148 = v144 < v32;
          const bool v149 = v145 < v32;
          const bool v150 = v146 < v32;
          f32 v151 = 0;
          if (v147) { v151 = load_only((f32*)(((char*)m2 + (u64)v143 * 4 + 0) + 0)); }
          f32 v152 = 0;
          if (v148) { v152 = load_only((f32*)(((char*)m2 + (u64)v144 * 4 + 0) + 0)); }
          f32 v153 = 0;
          if (v149) { v153 = load_only((f32*)(((char*)m2 + (u64)v145 * 4 + 0) + 0)); }
          f32 v154 = 0;
          if (v150) { v154 = load_only((f32*)(((char*)m2 + (u64)v146 * 4 + 0) + 0)); }
          if (v29) {
          } else {
            v25 = v26;
            goto L2;
          }
          const f32 v155 = v26 + v151;
          if (v34) {
          } else {
            v25 = v155;
            goto L2;
          }
          const f32 v156 = v152 + v155;
          if (v37) {
          } else {
            v25 = v156;
            goto L2;
          }
          const f32 v157 = v153 + v156;
          if (v40) {
          } else {
            v25 = v157;
            goto L2;
          }
          const f32 v158 = v154 + v157;
          v26 = v158;
          v27 = v42;
        }
        L3:;
      }
    }
    L2:;
    const u32 v159 = arguments.at64;
    const bool v160 = v16 < v159;
    if (v160) { *(f32*)(((char*)m3 + (u64)v16 * 4 + 0) + 0) = v25; }
  }
  L1:;
}
