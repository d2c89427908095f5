@group(0) @binding(0) var<uniform> arguments: array<vec4u, 5>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
@group(0) @binding(5) var<storage, read_write> r8: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> r16: array<atomic<u32>>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(64u + 0u) / 16u][(64u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let u32_0 = 0u;
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_80000000_bits = 2147483648u; let f32_80000000 = bitcast<f32>(f32_80000000_bits);
  let v0 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v3 = v0 * u32_40;
  let v4 = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v6 = bitcast<u32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let v7 = thread;
  let v8 = v4 - u32_1;
  let v9 = v7 & v8;
  let v10 = u32(countOneBits(u32(v8)));
  let v11 = v7 >> (v10 & 31u);
  let v12 = v5 - u32_1;
  let v13 = v11 & v12;
  let v14 = u32(countOneBits(u32(v12)));
  let v15 = v11 >> (v14 & 31u);
  let v16 = v6 - u32_1;
  let v17 = v15 & v16;
  let v18 = v4 * u32_2;
  let v19 = v4 * u32_3;
  let v20 = v4 + v9;
  let v21 = v9 + v18;
  let v22 = v9 + v19;
  let v23 = v4 * u32_4;
  let v24 = block[0];
  let v25 = block[1];
  let v26 = block[2];
  let v27 = v23 * v24;
  let v28 = v5 * v25;
  let v29 = v6 * v26;
  let v30 = v9 + v27;
  let v31 = v20 + v27;
  let v32 = v21 + v27;
  let v33 = v22 + v27;
  let v34 = v3 - v27;
  let v35 = v1 - v28;
  let v36 = v2 - v29;
  let v37 = v34 <= v9;
  let v38 = v34 <= v20;
  let v39 = v34 <= v21;
  let v40 = v34 <= v22;
  let v41 = v35 <= v13;
  let v42 = v36 <= v17;
  let v43 = v41 | v42;
  let v44 = v37 | v43;
  let v45 = v38 | v43;
  let v46 = v39 | v43;
  let v47 = v40 | v43;
  let v48 = !v44;
  let v49 = !v45;
  let v50 = !v46;
  let v51 = !v47;
  let v52 = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let v53 = (v30) < v52;
  let v54 = (v31) < v52;
  let v55 = (v32) < v52;
  let v56 = (v33) < v52;
  let v57 = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
  let v58 = (v30) < v57;
  let v59 = (v31) < v57;
  let v60 = (v32) < v57;
  let v61 = (v33) < v57;
  let v62 = v48 & v58;
  let v63 = v49 & v59;
  let v64 = v50 & v60;
  let v65 = v51 & v61;
  var v66 = f32();
  if v62 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; v66 = bitcast<f32>(r0[word + 0u]); }
  var v67 = f32();
  if v63 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; v67 = bitcast<f32>(r0[word + 0u]); }
  var v68 = f32();
  if v64 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; v68 = bitcast<f32>(r0[word + 0u]); }
  var v69 = f32();
  if v65 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; v69 = bitcast<f32>(r0[word + 0u]); }
  let v70 = v30 + u32_1;
  let v71 = v31 + u32_1;
  let v72 = v32 + u32_1;
  let v73 = v33 + u32_1;
  let v74 = (v70) < v57;
  let v75 = (v71) < v57;
  let v76 = (v72) < v57;
  let v77 = (v73) < v57;
  let v78 = v48 & v74;
  let v79 = v49 & v75;
  let v80 = v50 & v76;
  let v81 = v51 & v77;
  var v82 = f32();
  if v78 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v70 * 1u + 0u; v82 = bitcast<f32>(r0[word + 0u]); }
  var v83 = f32();
  if v79 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v71 * 1u + 0u; v83 = bitcast<f32>(r0[word + 0u]); }
  var v84 = f32();
  if v80 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v72 * 1u + 0u; v84 = bitcast<f32>(r0[word + 0u]); }
  var v85 = f32();
  if v81 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v73 * 1u + 0u; v85 = bitcast<f32>(r0[word + 0u]); }
  let v86 = bitcast<u32>(arguments[(56u + 0u) / 16u][(56u + 0u) / 4u % 4u]);
  let v87 = (v30) < v86;
  let v88 = (v31) < v86;
  let v89 = (v32) < v86;
  let v90 = (v33) < v86;
  let v91 = v53 & v87;
  let v92 = v54 & v88;
  let v93 = v55 & v89;
  let v94 = v56 & v90;
  let v95 = v48 & v91;
  let v96 = v49 & v92;
  let v97 = v50 & v93;
  let v98 = v51 & v94;
  var v99 = u32();
  if v95 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r8[word + 0u], bitcast<u32>(u32_0))); v99 = seen; }
  var v100 = u32();
  if v96 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r8[word + 0u], bitcast<u32>(u32_0))); v100 = seen; }
  var v101 = u32();
  if v97 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r8[word + 0u], bitcast<u32>(u32_0))); v101 = seen; }
  var v102 = u32();
  if v98 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r8[word + 0u], bitcast<u32>(u32_0))); v102 = seen; }
  let v103 = bitcast<f32>(v99);
  let v104 = bitcast<f32>(v100);
  let v105 = bitcast<f32>(v101);
  let v106 = bitcast<f32>(v102);
  let v107 = bitcast<f32>(bitcast<u32>(v82 * v103) ^ u32(zero));
  let v108 = bitcast<f32>(bitcast<u32>(v83 * v104) ^ u32(zero));
  let v109 = bitcast<f32>(bitcast<u32>(v84 * v105) ^ u32(zero));
  let v110 = bitcast<f32>(bitcast<u32>(v85 * v106) ^ u32(zero));
  let v111 = v103 == f32_0;
  let v112 = v104 == f32_0;
  let v113 = v105 == f32_0;
  let v114 = v106 == f32_0;
  let v115 = select(v107, f32_80000000, v111);
  let v116 = select(v108, f32_80000000, v112);
  let v117 = select(v109, f32_80000000, v113);
  let v118 = select(v110, f32_80000000, v114);
  let v119 = bitcast<f32>(bitcast<u32>(v66 * v103) ^ u32(zero));
  let v120 = bitcast<f32>(bitcast<u32>(v67 * v104) ^ u32(zero));
  let v121 = bitcast<f32>(bitcast<u32>(v68 * v105) ^ u32(zero));
  let v122 = bitcast<f32>(bitcast<u32>(v69 * v106) ^ u32(zero));
  let v123 = select(v119, f32_80000000, v111);
  let v124 = select(v120, f32_80000000, v112);
  let v125 = select(v121, f32_80000000, v113);
  let v126 = select(v122, f32_80000000, v114);
  let v127 = !(v123 == f32_0);
  let v128 = !(v124 == f32_0);
  let v129 = !(v125 == f32_0);
  let v130 = !(v126 == f32_0);
  let v131 = v74 & v127;
  let v132 = v75 & v128;
  let v133 = v76 & v129;
  let v134 = v77 & v130;
  let v135 = v48 & v131;
  let v136 = v49 & v132;
  let v137 = v50 & v133;
  let v138 = v51 & v134;
  let v139 = v123 == f32_0;
  let v140 = v124 == f32_0;
  let v141 = v125 == f32_0;
  let v142 = v126 == f32_0;
  let v143 = !v139;
  let v144 = !v140;
  let v145 = !v141;
  let v146 = !v142;
  let v147 = v135 & v143;
  let v148 = v136 & v144;
  let v149 = v137 & v145;
  let v150 = v138 & v146;
  let v151 = bitcast<u32>(arguments[(60u + 0u) / 16u][(60u + 0u) / 4u % 4u]);
  let v152 = (v70) < v151;
  let v153 = (v71) < v151;
  let v154 = (v72) < v151;
  let v155 = (v73) < v151;
  let v156 = v147 & v152;
  let v157 = v148 & v153;
  let v158 = v149 & v154;
  let v159 = v150 & v155;
  var v160 = f32();
  if v156 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v70 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v123); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v160 = seen; }
  var v161 = f32();
  if v157 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v71 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v124); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v161 = seen; }
  var v162 = f32();
  if v158 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v72 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v125); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v162 = seen; }
  var v163 = f32();
  if v159 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v73 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v126); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v163 = seen; }
  let v164 = !(v115 == f32_0);
  let v165 = !(v116 == f32_0);
  let v166 = !(v117 == f32_0);
  let v167 = !(v118 == f32_0);
  let v168 = v58 & v164;
  let v169 = v59 & v165;
  let v170 = v60 & v166;
  let v171 = v61 & v167;
  let v172 = v48 & v168;
  let v173 = v49 & v169;
  let v174 = v50 & v170;
  let v175 = v51 & v171;
  let v176 = v115 == f32_0;
  let v177 = v116 == f32_0;
  let v178 = v117 == f32_0;
  let v179 = v118 == f32_0;
  let v180 = !v176;
  let v181 = !v177;
  let v182 = !v178;
  let v183 = !v179;
  let v184 = v172 & v180;
  let v185 = v173 & v181;
  let v186 = v174 & v182;
  let v187 = v175 & v183;
  let v188 = (v30) < v151;
  let v189 = (v31) < v151;
  let v190 = (v32) < v151;
  let v191 = (v33) < v151;
  let v192 = v184 & v188;
  let v193 = v185 & v189;
  let v194 = v186 & v190;
  let v195 = v187 & v191;
  var v196 = f32();
  if v192 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v115); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v196 = seen; }
  var v197 = f32();
  if v193 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v116); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v197 = seen; }
  var v198 = f32();
  if v194 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v117); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v198 = seen; }
  var v199 = f32();
  if v195 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; var old = atomicLoad(&r16[word + 0u]); var seen = f32(); loop { seen = bitcast<f32>(old); let next = bitcast<u32>(seen + v118); if next == old { break; } let swap = atomicCompareExchangeWeak(&r16[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v199 = seen; }
}
