@group(0) @binding(0) var<uniform> arguments: array<vec4u, 4>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r24: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(60u + 0u) / 16u][(60u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let u32_3f = 63u;
  let v0 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v3 = v0 * u32_40;
  let v4 = bitcast<u32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let v6 = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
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
  let v34 = v30 & u32_3f;
  let v35 = v31 & u32_3f;
  let v36 = v32 & u32_3f;
  let v37 = v33 & u32_3f;
  let v38 = v3 - v27;
  let v39 = v1 - v28;
  let v40 = v2 - v29;
  let v41 = v38 <= v9;
  let v42 = v38 <= v20;
  let v43 = v38 <= v21;
  let v44 = v38 <= v22;
  let v45 = v39 <= v13;
  let v46 = v40 <= v17;
  let v47 = v45 | v46;
  let v48 = v41 | v47;
  let v49 = v42 | v47;
  let v50 = v43 | v47;
  let v51 = v44 | v47;
  let v52 = !v48;
  let v53 = !v49;
  let v54 = !v50;
  let v55 = !v51;
  let v56 = bitcast<u32>(arguments[(56u + 0u) / 16u][(56u + 0u) / 4u % 4u]);
  let v57 = (v34) < v56;
  let v58 = (v35) < v56;
  let v59 = (v36) < v56;
  let v60 = (v37) < v56;
  let v61 = v52 & v57;
  let v62 = v53 & v58;
  let v63 = v54 & v59;
  let v64 = v55 & v60;
  var v65 = f32();
  if v61 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v34 * 4u + 2u; v65 = bitcast<f32>(r24[word + 0u]); }
  var v66 = f32();
  if v62 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v35 * 4u + 2u; v66 = bitcast<f32>(r24[word + 0u]); }
  var v67 = f32();
  if v63 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v36 * 4u + 2u; v67 = bitcast<f32>(r24[word + 0u]); }
  var v68 = f32();
  if v64 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v37 * 4u + 2u; v68 = bitcast<f32>(r24[word + 0u]); }
  var v69 = f32();
  var v70 = f32();
  { let at = 0u + 0u; v69 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); v70 = bitcast<f32>(arguments[(at + 4u) / 16u][(at + 4u) / 4u % 4u]); }
  var v71 = f32();
  var v72 = f32();
  { let at = 0u + 8u; v71 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); v72 = bitcast<f32>(arguments[(at + 4u) / 16u][(at + 4u) / 4u % 4u]); }
  var v73 = f32();
  var v74 = f32();
  var v75 = f32();
  if v61 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v34 * 4u + 0u; v73 = bitcast<f32>(r24[word + 0u]); v74 = bitcast<f32>(r24[word + 1u]); v75 = bitcast<f32>(r24[word + 2u]); }
  var v76 = f32();
  var v77 = f32();
  var v78 = f32();
  if v62 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v35 * 4u + 0u; v76 = bitcast<f32>(r24[word + 0u]); v77 = bitcast<f32>(r24[word + 1u]); v78 = bitcast<f32>(r24[word + 2u]); }
  var v79 = f32();
  var v80 = f32();
  var v81 = f32();
  if v63 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v36 * 4u + 0u; v79 = bitcast<f32>(r24[word + 0u]); v80 = bitcast<f32>(r24[word + 1u]); v81 = bitcast<f32>(r24[word + 2u]); }
  var v82 = f32();
  var v83 = f32();
  var v84 = f32();
  if v64 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v37 * 4u + 0u; v82 = bitcast<f32>(r24[word + 0u]); v83 = bitcast<f32>(r24[word + 1u]); v84 = bitcast<f32>(r24[word + 2u]); }
  let v85 = v69 * v73;
  let v86 = v69 * v76;
  let v87 = v69 * v79;
  let v88 = v69 * v82;
  let v89 = fma_f32(v71, v74, v85);
  let v90 = fma_f32(v71, v77, v86);
  let v91 = fma_f32(v71, v80, v87);
  let v92 = fma_f32(v71, v83, v88);
  var v93 = f32();
  { let at = 0u + 16u; v93 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
  let v94 = fma_f32(v89, v93, v65);
  let v95 = fma_f32(v90, v93, v66);
  let v96 = fma_f32(v91, v93, v67);
  let v97 = fma_f32(v92, v93, v68);
  if v61 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v34 * 4u + 2u; r24[word + 0u] = bitcast<u32>(v94); }
  if v62 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v35 * 4u + 2u; r24[word + 0u] = bitcast<u32>(v95); }
  if v63 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v36 * 4u + 2u; r24[word + 0u] = bitcast<u32>(v96); }
  if v64 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v37 * 4u + 2u; r24[word + 0u] = bitcast<u32>(v97); }
  var v98 = u32();
  if v61 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v34 * 4u + 3u; v98 = bitcast<u32>(r24[word + 0u]); }
  var v99 = u32();
  if v62 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v35 * 4u + 3u; v99 = bitcast<u32>(r24[word + 0u]); }
  var v100 = u32();
  if v63 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v36 * 4u + 3u; v100 = bitcast<u32>(r24[word + 0u]); }
  var v101 = u32();
  if v64 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v37 * 4u + 3u; v101 = bitcast<u32>(r24[word + 0u]); }
  let v102 = v98 + u32_1;
  let v103 = v99 + u32_1;
  let v104 = v100 + u32_1;
  let v105 = v101 + u32_1;
  if v61 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v34 * 4u + 3u; r24[word + 0u] = bitcast<u32>(v102); }
  if v62 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v35 * 4u + 3u; r24[word + 0u] = bitcast<u32>(v103); }
  if v63 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v36 * 4u + 3u; r24[word + 0u] = bitcast<u32>(v104); }
  if v64 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v37 * 4u + 3u; r24[word + 0u] = bitcast<u32>(v105); }
}
