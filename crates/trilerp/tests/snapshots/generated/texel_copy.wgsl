@group(0) @binding(0) var<uniform> arguments: array<vec4u, 6>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
@group(0) @binding(5) var<storage, read_write> r8: array<atomic<u32>>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(88u + 0u) / 16u][(88u + 0u) / 4u % 4u]);
  let u32_8 = 8u;
  let u32_1 = 1u;
  let u32_4 = 4u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_0 = 0u;
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let f32_437f0000_bits = 1132396544u; let f32_437f0000 = bitcast<f32>(f32_437f0000_bits);
  let f32_4b400000_bits = 1262485504u; let f32_4b400000 = bitcast<f32>(f32_4b400000_bits);
  let u32_ff = 255u;
  let u32_10 = 16u;
  let u32_18 = 24u;
  let v0 = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(56u + 0u) / 16u][(56u + 0u) / 4u % 4u]);
  let v3 = v0 * u32_8;
  let v4 = v1 * u32_8;
  let v5 = bitcast<u32>(arguments[(60u + 0u) / 16u][(60u + 0u) / 4u % 4u]);
  let v6 = bitcast<u32>(arguments[(64u + 0u) / 16u][(64u + 0u) / 4u % 4u]);
  let v7 = bitcast<u32>(arguments[(68u + 0u) / 16u][(68u + 0u) / 4u % 4u]);
  let v8 = thread;
  let v9 = v5 - u32_1;
  let v10 = v8 & v9;
  let v11 = u32(countOneBits(u32(v9)));
  let v12 = v8 >> (v11 & 31u);
  let v13 = v6 - u32_1;
  let v14 = v12 & v13;
  let v15 = u32(countOneBits(u32(v13)));
  let v16 = v12 >> (v15 & 31u);
  let v17 = v7 - u32_1;
  let v18 = v16 & v17;
  let v19 = v10 * u32_4;
  let v20 = v19 + u32_1;
  let v21 = v19 + u32_2;
  let v22 = v19 + u32_3;
  let v23 = v5 * u32_4;
  let v24 = block[0];
  let v25 = block[1];
  let v26 = block[2];
  let v27 = v23 * v24;
  let v28 = v6 * v25;
  let v29 = v7 * v26;
  let v30 = v19 + v27;
  let v31 = v20 + v27;
  let v32 = v21 + v27;
  let v33 = v22 + v27;
  let v34 = v14 + v28;
  let v35 = v3 - v27;
  let v36 = v4 - v28;
  let v37 = v2 - v29;
  let v38 = v35 <= v19;
  let v39 = v35 <= v20;
  let v40 = v35 <= v21;
  let v41 = v35 <= v22;
  let v42 = v36 <= v14;
  let v43 = v37 <= v18;
  let v44 = v42 | v43;
  let v45 = v38 | v44;
  let v46 = v39 | v44;
  let v47 = v40 | v44;
  let v48 = v41 | v44;
  let v49 = !v45;
  let v50 = !v46;
  let v51 = !v47;
  let v52 = !v48;
  let v53 = bitcast<i32>(arguments[(72u + 0u) / 16u][(72u + 0u) / 4u % 4u]);
  let v54 = bitcast<i32>(arguments[(76u + 0u) / 16u][(76u + 0u) / 4u % 4u]);
  let v55 = bitcast<u64>((u64(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]) | (u64(arguments[(16u + 4u) / 16u][(16u + 4u) / 4u % 4u]) << 32u)));
  let v56 = bitcast<i64>((u64(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]) | (u64(arguments[(24u + 4u) / 16u][(24u + 4u) / 4u % 4u]) << 32u)));
  let v57 = bitcast<u64>((u64(arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u]) | (u64(arguments[(0u + 4u) / 16u][(0u + 4u) / 4u % 4u]) << 32u)));
  let v58 = bitcast<u32>(v53);
  let v59 = bitcast<u32>(v54);
  let v60 = (v30) < v58;
  let v61 = (v31) < v58;
  let v62 = (v32) < v58;
  let v63 = (v33) < v58;
  let v64 = (v34) < v59;
  let v65 = v60 & v64;
  let v66 = v61 & v64;
  let v67 = v62 & v64;
  let v68 = v63 & v64;
  let v69 = v49 & v65;
  let v70 = v50 & v66;
  let v71 = v51 & v67;
  let v72 = v52 & v68;
  let v73 = u32(v56);
  let v74 = v30 * u32_2;
  let v75 = v31 * u32_2;
  let v76 = v32 * u32_2;
  let v77 = v33 * u32_2;
  let v78 = v34 * v73;
  let v79 = u32(v55);
  let v80 = v78 + v79;
  let v81 = v74 + v80;
  let v82 = v75 + v80;
  let v83 = v76 + v80;
  let v84 = v77 + v80;
  var v85 = u32();
  if v69 { let at = u32(v57) + u32(v81) + 0u; v85 = bitcast<u32>(u32((r0[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  var v86 = u32();
  if v70 { let at = u32(v57) + u32(v82) + 0u; v86 = bitcast<u32>(u32((r0[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  var v87 = u32();
  if v71 { let at = u32(v57) + u32(v83) + 0u; v87 = bitcast<u32>(u32((r0[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  var v88 = u32();
  if v72 { let at = u32(v57) + u32(v84) + 0u; v88 = bitcast<u32>(u32((r0[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v89 = select(u32_0, v85, v69);
  let v90 = select(u32_0, v86, v70);
  let v91 = select(u32_0, v87, v71);
  let v92 = select(u32_0, v88, v72);
  let v93 = f32(v89);
  let v94 = f32(v90);
  let v95 = f32(v91);
  let v96 = f32(v92);
  let v97 = bitcast<i32>(arguments[(80u + 0u) / 16u][(80u + 0u) / 4u % 4u]);
  let v98 = bitcast<i32>(arguments[(84u + 0u) / 16u][(84u + 0u) / 4u % 4u]);
  let v99 = bitcast<u64>((u64(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]) | (u64(arguments[(32u + 4u) / 16u][(32u + 4u) / 4u % 4u]) << 32u)));
  let v100 = bitcast<i64>((u64(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]) | (u64(arguments[(40u + 4u) / 16u][(40u + 4u) / 4u % 4u]) << 32u)));
  let v101 = bitcast<u64>((u64(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]) | (u64(arguments[(8u + 4u) / 16u][(8u + 4u) / 4u % 4u]) << 32u)));
  let v102 = bitcast<u32>(v97);
  let v103 = bitcast<u32>(v98);
  let v104 = (v30) < v102;
  let v105 = (v31) < v102;
  let v106 = (v32) < v102;
  let v107 = (v33) < v102;
  let v108 = (v34) < v103;
  let v109 = v104 & v108;
  let v110 = v105 & v108;
  let v111 = v106 & v108;
  let v112 = v107 & v108;
  let v113 = v49 & v109;
  let v114 = v50 & v110;
  let v115 = v51 & v111;
  let v116 = v52 & v112;
  let v117 = positive_part(v93);
  let v118 = positive_part(v94);
  let v119 = positive_part(v95);
  let v120 = positive_part(v96);
  let v121 = min(v117, f32_3f800000);
  let v122 = min(v118, f32_3f800000);
  let v123 = min(v119, f32_3f800000);
  let v124 = min(v120, f32_3f800000);
  let v125 = fma_f32(v121, f32_437f0000, f32_4b400000);
  let v126 = fma_f32(v122, f32_437f0000, f32_4b400000);
  let v127 = fma_f32(v123, f32_437f0000, f32_4b400000);
  let v128 = fma_f32(v124, f32_437f0000, f32_4b400000);
  let v129 = bitcast<u32>(v125);
  let v130 = bitcast<u32>(v126);
  let v131 = bitcast<u32>(v127);
  let v132 = bitcast<u32>(v128);
  let v133 = u32(v100);
  let v134 = v34 * v133;
  let v135 = u32(v99);
  let v136 = v134 + v135;
  let v137 = v30 + v136;
  let v138 = v31 + v136;
  let v139 = v32 + v136;
  let v140 = v33 + v136;
  let v141 = v129 & u32_ff;
  let v142 = v130 & u32_ff;
  let v143 = v131 & u32_ff;
  let v144 = v132 & u32_ff;
  let v145 = v137 + u32_1;
  let v146 = v138 == v145;
  let v147 = v101 == v101;
  let v148 = v113 & v114;
  let v149 = v146 & v148;
  let v150 = v147 & v149;
  let v151 = v137 + u32_2;
  let v152 = v139 == v151;
  let v153 = v115 & v150;
  let v154 = v152 & v153;
  let v155 = v147 & v154;
  let v156 = v137 + u32_3;
  let v157 = v140 == v156;
  let v158 = v116 & v155;
  let v159 = v157 & v158;
  let v160 = v147 & v159;
  if v160 {
    let v161 = v142 << (u32_8 & 31u);
    let v162 = v141 | v161;
    let v163 = v143 << (u32_10 & 31u);
    let v164 = v162 | v163;
    let v165 = v144 << (u32_18 & 31u);
    let v166 = v164 | v165;
    let v167 = u32(v101);
    let v168 = v137 + v167;
    let v169 = u32_0 - v168;
    let v170 = v169 & u32_3;
    let v171 = v170 == u32_0;
    if v171 {
      { let at = u32(v101) + u32(v137) + 0u; atomicStore(&r8[at / 4u + 0u], bitcast<u32>(v166)); }
    } else {
      let v172 = v169 & u32_1;
      let v173 = !(v172 == u32_0);
      let v174 = v169 & u32_2;
      let v175 = !(v174 == u32_0);
      if v173 { let at = u32(v101) + u32(v137) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v166)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
      let v176 = v172 * u32_8;
      let v177 = v166 >> (v176 & 31u);
      let v178 = v137 + v172;
      if v175 { let at = u32(v101) + u32(v178) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v177)) & u32(0xffffu)) << ((at + 0u) % 4u * 8u))); }
      let v179 = v137 + v170;
      let v180 = v170 * u32_8;
      let v181 = v166 >> (v180 & 31u);
      let v182 = v168 & u32_1;
      let v183 = !(v182 == u32_0);
      let v184 = v168 & u32_2;
      let v185 = !(v184 == u32_0);
      if v185 { let at = u32(v101) + u32(v179) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v181)) & u32(0xffffu)) << ((at + 0u) % 4u * 8u))); }
      let v186 = v184 * u32_8;
      let v187 = v181 >> (v186 & 31u);
      let v188 = v179 + v184;
      if v183 { let at = u32(v101) + u32(v188) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v187)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
    }
  } else {
    if v113 { let at = u32(v101) + u32(v137) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v141)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
    if v114 { let at = u32(v101) + u32(v138) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v142)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
    if v115 { let at = u32(v101) + u32(v139) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v143)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
    if v116 { let at = u32(v101) + u32(v140) + 0u; atomicAnd(&r8[(at + 0u) / 4u], ~(u32(0xffu) << ((at + 0u) % 4u * 8u))); atomicOr(&r8[(at + 0u) / 4u], ((u32(bitcast<u32>(v144)) & u32(0xffu)) << ((at + 0u) % 4u * 8u))); }
  }
}
