@group(0) @binding(0) var<uniform> arguments: array<vec4u, 4>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var r16: texture_3d<f32>;
@group(0) @binding(5) var<storage, read_write> r24: array<u32>;
var<workgroup> m0: array<u32, 3>;

@compute @workgroup_size(8)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_ceffffff_bits = 3472883711u; let f32_ceffffff = bitcast<f32>(f32_ceffffff_bits);
  let f32_4effffff_bits = 1325400063u; let f32_4effffff = bitcast<f32>(f32_4effffff_bits);
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let v0 = thread;
  { for (var i = thread; i < 3u; i += 8u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  var v1 = f32();
  var v2 = f32();
  var v3 = f32();
  { let at = 0u + 0u; v1 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); v2 = bitcast<f32>(arguments[(at + 4u) / 16u][(at + 4u) / 4u % 4u]); v3 = bitcast<f32>(arguments[(at + 8u) / 16u][(at + 8u) / 4u % 4u]); }
  { let word = 0u / 4u + 0u; m0[word + 0u] = bitcast<u32>(v1); m0[word + 1u] = bitcast<u32>(v2); m0[word + 2u] = bitcast<u32>(v3); }
  let v4 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v5 = (v0) < v4;
  var v6 = f32();
  var v7 = f32();
  var v8 = f32();
  { let word = 0u / 4u + 0u; v6 = bitcast<f32>(m0[word + 0u]); v7 = bitcast<f32>(m0[word + 1u]); v8 = bitcast<f32>(m0[word + 2u]); }
  let v9 = bitcast<i32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v10 = bitcast<i32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v11 = bitcast<i32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let v12 = bitcast<u64>((u64(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]) | (u64(arguments[(16u + 4u) / 16u][(16u + 4u) / 4u % 4u]) << 32u)));
  let v13 = f32(v9);
  let v14 = f32(v10);
  let v15 = f32(v11);
  let v16 = bitcast<f32>(bitcast<u32>(v6 * v13) ^ u32(zero));
  let v17 = bitcast<f32>(bitcast<u32>(v7 * v14) ^ u32(zero));
  let v18 = bitcast<f32>(bitcast<u32>(v8 * v15) ^ u32(zero));
  let v19 = !is_nan_f32(v16);
  let v20 = select(f32_0, v16, v19);
  let v21 = select(max(v20, f32_ceffffff), f32_ceffffff, is_nan_f32(v20));
  let v22 = min(v21, f32_4effffff);
  let v23 = !is_nan_f32(v17);
  let v24 = select(f32_0, v17, v23);
  let v25 = select(max(v24, f32_ceffffff), f32_ceffffff, is_nan_f32(v24));
  let v26 = min(v25, f32_4effffff);
  let v27 = !is_nan_f32(v18);
  let v28 = select(f32_0, v18, v27);
  let v29 = select(max(v28, f32_ceffffff), f32_ceffffff, is_nan_f32(v28));
  let v30 = min(v29, f32_4effffff);
  let v31 = bitcast<u32>(v9);
  let v32 = f32(v31);
  let v33 = -v32;
  let v34 = quotient(f32_3f800000, v32, zero);
  let v35 = bitcast<f32>(bitcast<u32>(v22 * v34) ^ u32(zero));
  let v36 = floor(v35);
  let v37 = fma_f32(v33, v36, v22);
  let v38 = bitcast<u32>(v10);
  let v39 = f32(v38);
  let v40 = -v39;
  let v41 = quotient(f32_3f800000, v39, zero);
  let v42 = bitcast<f32>(bitcast<u32>(v26 * v41) ^ u32(zero));
  let v43 = floor(v42);
  let v44 = fma_f32(v40, v43, v26);
  let v45 = bitcast<u32>(v11);
  let v46 = f32(v45);
  let v47 = -v46;
  let v48 = quotient(f32_3f800000, v46, zero);
  let v49 = bitcast<f32>(bitcast<u32>(v30 * v48) ^ u32(zero));
  let v50 = floor(v49);
  let v51 = fma_f32(v47, v50, v30);
  let v52 = quotient(f32_3f800000, v13, zero);
  let v53 = quotient(f32_3f800000, v14, zero);
  let v54 = quotient(f32_3f800000, v15, zero);
  let v55 = bitcast<f32>(bitcast<u32>(v37 * v52) ^ u32(zero));
  let v56 = bitcast<f32>(bitcast<u32>(v44 * v53) ^ u32(zero));
  let v57 = bitcast<f32>(bitcast<u32>(v51 * v54) ^ u32(zero));
  var v58 = f32();
  var v59 = f32();
  var v60 = f32();
  var v61 = f32();
  { let t = textureSampleLevel(r16, wrapping, vec3(v55, v56, v57), 0.0); v58 = t[0]; v59 = t[1]; v60 = t[2]; v61 = t[3]; }
  if v5 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r24[word + 0u] = bitcast<u32>(v58); }
}
