@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<atomic<u32>>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let u32_100000 = 1048576u;
  let u32_5 = 5u;
  let u32_0 = 0u;
  let u32_3f000000 = 1056964608u;
  let v0 = bitcast<u32>(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(12u + 0u) / 16u][(12u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v3 = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let v4 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v6 = thread;
  let v7 = v3 - u32_1;
  let v8 = v6 & v7;
  let v9 = u32(countOneBits(u32(v7)));
  let v10 = v6 >> (v9 & 31u);
  let v11 = v4 - u32_1;
  let v12 = v10 & v11;
  let v13 = u32(countOneBits(u32(v11)));
  let v14 = v10 >> (v13 & 31u);
  let v15 = v5 - u32_1;
  let v16 = v14 & v15;
  let v17 = v3 * u32_2;
  let v18 = v3 * u32_3;
  let v19 = v3 + v8;
  let v20 = v8 + v17;
  let v21 = v8 + v18;
  let v22 = v3 * u32_4;
  let v23 = block[0];
  let v24 = block[1];
  let v25 = block[2];
  let v26 = v22 * v23;
  let v27 = v4 * v24;
  let v28 = v5 * v25;
  let v29 = v8 + v26;
  let v30 = v19 + v26;
  let v31 = v20 + v26;
  let v32 = v21 + v26;
  let v33 = v12 + v27;
  let v34 = v16 + v28;
  let v35 = v0 - v26;
  let v36 = v1 - v27;
  let v37 = v2 - v28;
  let v38 = v35 <= v8;
  let v39 = v35 <= v19;
  let v40 = v35 <= v20;
  let v41 = v35 <= v21;
  let v42 = v36 <= v12;
  let v43 = v37 <= v16;
  let v44 = v42 | v43;
  let v45 = v38 | v44;
  let v46 = v39 | v44;
  let v47 = v40 | v44;
  let v48 = v41 | v44;
  let v49 = !v45;
  let v50 = !v46;
  let v51 = !v47;
  let v52 = !v48;
  var v53 = u32();
  if v49 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v53 = bitcast<u32>(atomicLoad(&r0[word + 0u])); }
  var v54 = u32();
  if v50 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v54 = bitcast<u32>(atomicLoad(&r0[word + 0u])); }
  var v55 = u32();
  if v51 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v55 = bitcast<u32>(atomicLoad(&r0[word + 0u])); }
  var v56 = u32();
  if v52 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v56 = bitcast<u32>(atomicLoad(&r0[word + 0u])); }
  let v57 = (v53) < u32_100000;
  let v58 = (v54) < u32_100000;
  let v59 = (v55) < u32_100000;
  let v60 = (v56) < u32_100000;
  let v61 = v49 & v57;
  let v62 = v50 & v58;
  let v63 = v51 & v59;
  let v64 = v52 & v60;
  var v65 = u32();
  if v61 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; let seen = bitcast<u32>(atomicAdd(&r0[word + 0u], bitcast<u32>(u32_5))); v65 = seen; }
  var v66 = u32();
  if v62 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; let seen = bitcast<u32>(atomicAdd(&r0[word + 0u], bitcast<u32>(u32_5))); v66 = seen; }
  var v67 = u32();
  if v63 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; let seen = bitcast<u32>(atomicAdd(&r0[word + 0u], bitcast<u32>(u32_5))); v67 = seen; }
  var v68 = u32();
  if v64 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; let seen = bitcast<u32>(atomicAdd(&r0[word + 0u], bitcast<u32>(u32_5))); v68 = seen; }
  let v69 = v65 + u32_1;
  let v70 = v66 + u32_1;
  let v71 = v67 + u32_1;
  let v72 = v68 + u32_1;
  let v73 = (v69) < u32_100000;
  let v74 = (v70) < u32_100000;
  let v75 = (v71) < u32_100000;
  let v76 = (v72) < u32_100000;
  let v77 = v61 & v73;
  let v78 = v62 & v74;
  let v79 = v63 & v75;
  let v80 = v64 & v76;
  if v77 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v69 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_0))); }
  if v78 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v70 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_0))); }
  if v79 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v71 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_0))); }
  if v80 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v72 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_0))); }
  let v81 = v65 + u32_2;
  let v82 = v66 + u32_2;
  let v83 = v67 + u32_2;
  let v84 = v68 + u32_2;
  let v85 = (v81) < u32_100000;
  let v86 = (v82) < u32_100000;
  let v87 = (v83) < u32_100000;
  let v88 = (v84) < u32_100000;
  let v89 = v61 & v85;
  let v90 = v62 & v86;
  let v91 = v63 & v87;
  let v92 = v64 & v88;
  if v89 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v81 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v29))); }
  if v90 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v82 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v30))); }
  if v91 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v83 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v31))); }
  if v92 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v84 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v32))); }
  let v93 = v65 + u32_3;
  let v94 = v66 + u32_3;
  let v95 = v67 + u32_3;
  let v96 = v68 + u32_3;
  let v97 = (v93) < u32_100000;
  let v98 = (v94) < u32_100000;
  let v99 = (v95) < u32_100000;
  let v100 = (v96) < u32_100000;
  let v101 = v61 & v97;
  let v102 = v62 & v98;
  let v103 = v63 & v99;
  let v104 = v64 & v100;
  if v101 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v93 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v33))); }
  if v102 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v94 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v33))); }
  if v103 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v95 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v33))); }
  if v104 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v96 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v33))); }
  let v105 = v65 + u32_4;
  let v106 = v66 + u32_4;
  let v107 = v67 + u32_4;
  let v108 = v68 + u32_4;
  let v109 = (v105) < u32_100000;
  let v110 = (v106) < u32_100000;
  let v111 = (v107) < u32_100000;
  let v112 = (v108) < u32_100000;
  let v113 = v61 & v109;
  let v114 = v62 & v110;
  let v115 = v63 & v111;
  let v116 = v64 & v112;
  if v113 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v105 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v34))); }
  if v114 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v106 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v34))); }
  if v115 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v107 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v34))); }
  if v116 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v108 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(v34))); }
  let v117 = v65 + u32_5;
  let v118 = v66 + u32_5;
  let v119 = v67 + u32_5;
  let v120 = v68 + u32_5;
  let v121 = (v117) < u32_100000;
  let v122 = (v118) < u32_100000;
  let v123 = (v119) < u32_100000;
  let v124 = (v120) < u32_100000;
  let v125 = v61 & v121;
  let v126 = v62 & v122;
  let v127 = v63 & v123;
  let v128 = v64 & v124;
  if v125 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v117 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_3f000000))); }
  if v126 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v118 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_3f000000))); }
  if v127 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v119 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_3f000000))); }
  if v128 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v120 * 1u + 0u; let seen = bitcast<u32>(atomicExchange(&r0[word + 0u], bitcast<u32>(u32_3f000000))); }
}
