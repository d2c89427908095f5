@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let f32_3fb8aa3b_bits = 1069066811u; let f32_3fb8aa3b = bitcast<f32>(f32_3fb8aa3b_bits);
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
  let v29 = v0 - v26;
  let v30 = v1 - v27;
  let v31 = v2 - v28;
  let v32 = v29 <= v8;
  let v33 = v29 <= v19;
  let v34 = v29 <= v20;
  let v35 = v29 <= v21;
  let v36 = v30 <= v12;
  let v37 = v31 <= v16;
  let v38 = v36 | v37;
  let v39 = v32 | v38;
  let v40 = v33 | v38;
  let v41 = v34 | v38;
  let v42 = v35 | v38;
  let v43 = !v39;
  let v44 = !v40;
  let v45 = !v41;
  let v46 = !v42;
  var v47 = f32();
  { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v47 = bitcast<f32>(r0[word + 0u]); }
  let v48 = v47 * f32_3fb8aa3b;
  let v49 = exp2(v48);
  if v43 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v49); }
  if v44 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v49); }
  if v45 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v49); }
  if v46 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v49); }
}
