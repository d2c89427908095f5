@group(0) @binding(0) var<uniform> arguments: array<vec4u, 4>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;
var<workgroup> m0: array<u32, 2>;

@compute @workgroup_size(8)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_40000000_bits = 1073741824u; let f32_40000000 = bitcast<f32>(f32_40000000_bits);
  let f32_41800000_bits = 1098907648u; let f32_41800000 = bitcast<f32>(f32_41800000_bits);
  let f32_4effffff_bits = 1325400063u; let f32_4effffff = bitcast<f32>(f32_4effffff_bits);
  let i32_1_bits = 1u; let i32_1 = bitcast<i32>(i32_1_bits);
  let i32_0_bits = 0u; let i32_0 = bitcast<i32>(i32_0_bits);
  let u32_4 = 4u;
  let u32_10 = 16u;
  let u32_ff = 255u;
  let f32_3ba00000_bits = 1000341504u; let f32_3ba00000 = bitcast<f32>(f32_3ba00000_bits);
  let f32_3d8c4000_bits = 1032601600u; let f32_3d8c4000 = bitcast<f32>(f32_3d8c4000_bits);
  let f32_3f000000_bits = 1056964608u; let f32_3f000000 = bitcast<f32>(f32_3f000000_bits);
  let f32_3d3698f9_bits = 1026988281u; let f32_3d3698f9 = bitcast<f32>(f32_3d3698f9_bits);
  let f32_be064d2a_bits = 3188084010u; let f32_be064d2a = bitcast<f32>(f32_be064d2a_bits);
  let f32_3e32697f_bits = 1043491199u; let f32_3e32697f = bitcast<f32>(f32_3e32697f_bits);
  let f32_be19fb53_bits = 3189373779u; let f32_be19fb53 = bitcast<f32>(f32_be19fb53_bits);
  let f32_3de0fe2d_bits = 1038155309u; let f32_3de0fe2d = bitcast<f32>(f32_3de0fe2d_bits);
  let f32_bdacb01a_bits = 3182211098u; let f32_bdacb01a = bitcast<f32>(f32_bdacb01a_bits);
  let f32_3d9c6b78_bits = 1033661304u; let f32_3d9c6b78 = bitcast<f32>(f32_3d9c6b78_bits);
  let f32_bdc394f1_bits = 3183711473u; let f32_bdc394f1 = bitcast<f32>(f32_bdc394f1_bits);
  let f32_3ef47ca5_bits = 1056210085u; let f32_3ef47ca5 = bitcast<f32>(f32_3ef47ca5_bits);
  let f32_3e98cde5_bits = 1050201573u; let f32_3e98cde5 = bitcast<f32>(f32_3e98cde5_bits);
  let f32_399f22b4_bits = 966730420u; let f32_399f22b4 = bitcast<f32>(f32_399f22b4_bits);
  let f32_41200000_bits = 1092616192u; let f32_41200000 = bitcast<f32>(f32_41200000_bits);
  let v0 = thread;
  { for (var i = thread; i < 2u; i += 8u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  var v1 = f32();
  var v2 = f32();
  { let at = 0u + 0u; v1 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); v2 = bitcast<f32>(arguments[(at + 4u) / 16u][(at + 4u) / 4u % 4u]); }
  { let word = 0u / 4u + 0u; m0[word + 0u] = bitcast<u32>(v1); m0[word + 1u] = bitcast<u32>(v2); }
  let v3 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v4 = (v0) < v3;
  var v5 = f32();
  var v6 = f32();
  { let word = 0u / 4u + 0u; v5 = bitcast<f32>(m0[word + 0u]); v6 = bitcast<f32>(m0[word + 1u]); }
  let v7 = bitcast<i32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let v8 = bitcast<i32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let v9 = bitcast<u64>((u64(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]) | (u64(arguments[(24u + 4u) / 16u][(24u + 4u) / 4u % 4u]) << 32u)));
  let v10 = bitcast<i64>((u64(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]) | (u64(arguments[(32u + 4u) / 16u][(32u + 4u) / 4u % 4u]) << 32u)));
  let v11 = bitcast<u64>((u64(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]) | (u64(arguments[(8u + 4u) / 16u][(8u + 4u) / 4u % 4u]) << 32u)));
  let v12 = f32(v7);
  let v13 = f32(v8);
  let v14 = bitcast<f32>(bitcast<u32>(v5 * v12) ^ u32(zero));
  let v15 = bitcast<f32>(bitcast<u32>(v6 * v13) ^ u32(zero));
  let v16 = positive_part(v14);
  let v17 = fma_f32(v12, f32_40000000, f32_41800000);
  let v18 = select(min(v17, f32_4effffff), f32_4effffff, is_nan_f32(v17));
  let v19 = min_of_numbers(v16, v18);
  let v20 = floor(v19);
  let v21 = i32(v20);
  let v22 = positive_part(v15);
  let v23 = fma_f32(v13, f32_40000000, f32_41800000);
  let v24 = select(min(v23, f32_4effffff), f32_4effffff, is_nan_f32(v23));
  let v25 = min_of_numbers(v22, v24);
  let v26 = floor(v25);
  let v27 = i32(v26);
  let v28 = v7 - i32_1;
  let v29 = v8 - i32_1;
  let v30 = max(v27, i32_0);
  let v31 = min(v29, v30);
  let v32 = max(v21, i32_0);
  let v33 = min(v28, v32);
  let v34 = bitcast<u32>(v33);
  let v35 = bitcast<u32>(v31);
  let v36 = u32(v10);
  let v37 = v34 * u32_4;
  let v38 = v35 * v36;
  let v39 = u32(v9);
  let v40 = v38 + v39;
  let v41 = v37 + v40;
  var v42 = u32();
  { let at = u32(v11) + u32(v41) + 0u; v42 = bitcast<u32>(r8[at / 4u + 0u]); }
  let v43 = v42 >> (u32_10 & 31u);
  let v44 = v43 & u32_ff;
  let v45 = bitcast<i32>(v44);
  let v46 = f32(v45);
  let v47 = fma_f32(v46, f32_3ba00000, f32_3d8c4000);
  let v48 = root(v47, zero);
  let v49 = bitcast<f32>(bitcast<u32>(v48 - f32_3f000000) ^ u32(zero));
  let v50 = fma_f32(v49, f32_3d3698f9, f32_be064d2a);
  let v51 = fma_f32(v49, v50, f32_3e32697f);
  let v52 = fma_f32(v49, v51, f32_be19fb53);
  let v53 = fma_f32(v49, v52, f32_3de0fe2d);
  let v54 = fma_f32(v49, v53, f32_bdacb01a);
  let v55 = fma_f32(v49, v54, f32_3d9c6b78);
  let v56 = fma_f32(v49, v55, f32_bdc394f1);
  let v57 = fma_f32(v49, v56, f32_3ef47ca5);
  let v58 = fma_f32(v49, v57, f32_3e98cde5);
  let v59 = bitcast<f32>(bitcast<u32>(v47 * v47) ^ u32(zero));
  let v60 = bitcast<f32>(bitcast<u32>(v58 * v59) ^ u32(zero));
  let v61 = bitcast<f32>(bitcast<u32>(v46 * f32_399f22b4) ^ u32(zero));
  let v62 = v46 <= f32_41200000;
  let v63 = select(v60, v61, v62);
  if v4 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v63); }
}
