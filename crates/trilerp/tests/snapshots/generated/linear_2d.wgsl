@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var r8: texture_2d<f32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;
var<workgroup> m0: array<u32, 2>;

@compute @workgroup_size(8)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_40000000_bits = 1073741824u; let f32_40000000 = bitcast<f32>(f32_40000000_bits);
  let f32_41800000_bits = 1098907648u; let f32_41800000 = bitcast<f32>(f32_41800000_bits);
  let f32_4effffff_bits = 1325400063u; let f32_4effffff = bitcast<f32>(f32_4effffff_bits);
  let f32_3effffff_bits = 1056964607u; let f32_3effffff = bitcast<f32>(f32_3effffff_bits);
  let f32_3f000000_bits = 1056964608u; let f32_3f000000 = bitcast<f32>(f32_3f000000_bits);
  let i32_1_bits = 1u; let i32_1 = bitcast<i32>(i32_1_bits);
  let i32_0_bits = 0u; let i32_0 = bitcast<i32>(i32_0_bits);
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let v0 = thread;
  { for (var i = thread; i < 2u; i += 8u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  var v1 = f32();
  var v2 = f32();
  { let at = 0u + 0u; v1 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); v2 = bitcast<f32>(arguments[(at + 4u) / 16u][(at + 4u) / 4u % 4u]); }
  { let word = 0u / 4u + 0u; m0[word + 0u] = bitcast<u32>(v1); m0[word + 1u] = bitcast<u32>(v2); }
  let v3 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v4 = (v0) < v3;
  var v5 = f32();
  var v6 = f32();
  { let word = 0u / 4u + 0u; v5 = bitcast<f32>(m0[word + 0u]); v6 = bitcast<f32>(m0[word + 1u]); }
  let v7 = bitcast<i32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v8 = bitcast<i32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v9 = bitcast<u64>((u64(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]) | (u64(arguments[(8u + 4u) / 16u][(8u + 4u) / 4u % 4u]) << 32u)));
  let v10 = f32(v7);
  let v11 = f32(v8);
  let v12 = bitcast<f32>(bitcast<u32>(v5 * v10) ^ u32(zero));
  let v13 = bitcast<f32>(bitcast<u32>(v6 * v11) ^ u32(zero));
  let v14 = positive_part(v12);
  let v15 = fma_f32(v10, f32_40000000, f32_41800000);
  let v16 = select(min(v15, f32_4effffff), f32_4effffff, is_nan_f32(v15));
  let v17 = min_of_numbers(v14, v16);
  let v18 = bitcast<f32>(bitcast<u32>(v17 + f32_3effffff) ^ u32(zero));
  let v19 = floor(v18);
  let v20 = bitcast<f32>(bitcast<u32>(v17 - v19) ^ u32(zero));
  let v21 = bitcast<f32>(bitcast<u32>(v20 + f32_3f000000) ^ u32(zero));
  let v22 = i32(v19);
  let v23 = v22 - i32_1;
  let v24 = positive_part(v13);
  let v25 = fma_f32(v11, f32_40000000, f32_41800000);
  let v26 = select(min(v25, f32_4effffff), f32_4effffff, is_nan_f32(v25));
  let v27 = min_of_numbers(v24, v26);
  let v28 = bitcast<f32>(bitcast<u32>(v27 + f32_3effffff) ^ u32(zero));
  let v29 = floor(v28);
  let v30 = bitcast<f32>(bitcast<u32>(v27 - v29) ^ u32(zero));
  let v31 = bitcast<f32>(bitcast<u32>(v30 + f32_3f000000) ^ u32(zero));
  let v32 = i32(v29);
  let v33 = v32 - i32_1;
  let v34 = v7 - i32_1;
  let v35 = v33 + i32_1;
  let v36 = v8 - i32_1;
  let v37 = max(v33, i32_0);
  let v38 = min(v36, v37);
  let v39 = max(v35, i32_0);
  let v40 = min(v36, v39);
  let v41 = v23 + i32_1;
  let v42 = max(v23, i32_0);
  let v43 = min(v34, v42);
  let v44 = max(v41, i32_0);
  let v45 = min(v34, v44);
  let v46 = bitcast<f32>(bitcast<u32>(f32_3f800000 - v21) ^ u32(zero));
  let v47 = bitcast<f32>(bitcast<u32>(f32_3f800000 - v31) ^ u32(zero));
  var v48 = u32();
  var v49 = u32();
  var v50 = u32();
  var v51 = u32();
  { let t = bitcast<vec4u>(textureLoad(r8, vec2(v43, v38), 0)); v48 = t[0]; v49 = t[1]; v50 = t[2]; v51 = t[3]; }
  let v52 = bitcast<f32>(v48);
  let v53 = v46 * v52;
  var v54 = u32();
  var v55 = u32();
  var v56 = u32();
  var v57 = u32();
  { let t = bitcast<vec4u>(textureLoad(r8, vec2(v45, v38), 0)); v54 = t[0]; v55 = t[1]; v56 = t[2]; v57 = t[3]; }
  let v58 = bitcast<f32>(v54);
  let v59 = fma_f32(v21, v58, v53);
  let v60 = v47 * v59;
  var v61 = u32();
  var v62 = u32();
  var v63 = u32();
  var v64 = u32();
  { let t = bitcast<vec4u>(textureLoad(r8, vec2(v43, v40), 0)); v61 = t[0]; v62 = t[1]; v63 = t[2]; v64 = t[3]; }
  let v65 = bitcast<f32>(v61);
  let v66 = v46 * v65;
  var v67 = u32();
  var v68 = u32();
  var v69 = u32();
  var v70 = u32();
  { let t = bitcast<vec4u>(textureLoad(r8, vec2(v45, v40), 0)); v67 = t[0]; v68 = t[1]; v69 = t[2]; v70 = t[3]; }
  let v71 = bitcast<f32>(v67);
  let v72 = fma_f32(v21, v71, v66);
  let v73 = fma_f32(v31, v72, v60);
  if v4 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v73); }
}
