@group(0) @binding(0) var<uniform> arguments: array<vec4u, 4>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
@group(0) @binding(5) var<storage, read_write> r8: array<u32>;
@group(0) @binding(6) var<storage, read_write> r16: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let i64_7_bits = 7lu; let i64_7 = bitcast<i64>(i64_7_bits);
  let v0 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v3 = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v4 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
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
  var v47 = f64();
  { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v47 = bitcast<f64>((u64(r0[word + 0u]) | (u64(r0[word + 1u]) << 32u))); }
  let v48 = sqrt(v47);
  var v49 = u32();
  { let at = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] + 0u; v49 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  var v50 = u32();
  { let at = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] + 2u; v50 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v51 = f16_to_f32(v49);
  let v52 = f16_to_f32(v50);
  let v53 = bitcast<f32>(bitcast<u32>(v51 * v52) ^ u32(zero));
  let v54 = f32_to_f16(v53);
  let v55 = f16_to_f32(v54);
  let v56 = f64(v55);
  let v57 = bitcast<f64>(bitcast<u64>(v48 * v56) ^ u64(zero));
  if v43 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = u32(bitcast<u64>(v57));r0[word + 1u] = u32(bitcast<u64>(v57) >> 32u); }
  if v44 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = u32(bitcast<u64>(v57));r0[word + 1u] = u32(bitcast<u64>(v57) >> 32u); }
  if v45 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = u32(bitcast<u64>(v57));r0[word + 1u] = u32(bitcast<u64>(v57) >> 32u); }
  if v46 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = u32(bitcast<u64>(v57));r0[word + 1u] = u32(bitcast<u64>(v57) >> 32u); }
  var v58 = i64();
  { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + 0u; v58 = bitcast<i64>((u64(r16[word + 0u]) | (u64(r16[word + 1u]) << 32u))); }
  let v59 = v58 / i64_7;
  let v60 = v59 << (u32_3 & 63u);
  if v43 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + 0u; r16[word + 0u] = u32(bitcast<u64>(v60));r16[word + 1u] = u32(bitcast<u64>(v60) >> 32u); }
  if v44 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + 0u; r16[word + 0u] = u32(bitcast<u64>(v60));r16[word + 1u] = u32(bitcast<u64>(v60) >> 32u); }
  if v45 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + 0u; r16[word + 0u] = u32(bitcast<u64>(v60));r16[word + 1u] = u32(bitcast<u64>(v60) >> 32u); }
  if v46 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + 0u; r16[word + 0u] = u32(bitcast<u64>(v60));r16[word + 1u] = u32(bitcast<u64>(v60) >> 32u); }
}
