@group(0) @binding(0) var<uniform> arguments: array<vec4u, 4>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(56u + 0u) / 16u][(56u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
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
  var v57 = f32();
  { let at = 0u + 0u; v57 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
  let v58 = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
  let v59 = (v30) < v58;
  let v60 = (v31) < v58;
  let v61 = (v32) < v58;
  let v62 = (v33) < v58;
  let v63 = v48 & v59;
  let v64 = v49 & v60;
  let v65 = v50 & v61;
  let v66 = v51 & v62;
  var v67 = f32();
  if v63 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; v67 = bitcast<f32>(r8[word + 0u]); }
  var v68 = f32();
  if v64 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; v68 = bitcast<f32>(r8[word + 0u]); }
  var v69 = f32();
  if v65 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; v69 = bitcast<f32>(r8[word + 0u]); }
  var v70 = f32();
  if v66 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; v70 = bitcast<f32>(r8[word + 0u]); }
  let v71 = v48 & v53;
  let v72 = v49 & v54;
  let v73 = v50 & v55;
  let v74 = v51 & v56;
  var v75 = f32();
  if v71 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; v75 = bitcast<f32>(r16[word + 0u]); }
  var v76 = f32();
  if v72 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; v76 = bitcast<f32>(r16[word + 0u]); }
  var v77 = f32();
  if v73 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; v77 = bitcast<f32>(r16[word + 0u]); }
  var v78 = f32();
  if v74 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; v78 = bitcast<f32>(r16[word + 0u]); }
  let v79 = fma_f32(v57, v67, v75);
  let v80 = fma_f32(v57, v68, v76);
  let v81 = fma_f32(v57, v69, v77);
  let v82 = fma_f32(v57, v70, v78);
  if v71 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v30 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v79); }
  if v72 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v31 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v80); }
  if v73 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v32 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v81); }
  if v74 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v33 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v82); }
}
