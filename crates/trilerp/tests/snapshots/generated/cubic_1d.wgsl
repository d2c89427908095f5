@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;
var<workgroup> m0: array<u32, 1>;

@compute @workgroup_size(8)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let f32_ceffffff_bits = 3472883711u; let f32_ceffffff = bitcast<f32>(f32_ceffffff_bits);
  let f32_4effffff_bits = 1325400063u; let f32_4effffff = bitcast<f32>(f32_4effffff_bits);
  let f32_3effffff_bits = 1056964607u; let f32_3effffff = bitcast<f32>(f32_3effffff_bits);
  let f32_bf000000_bits = 3204448256u; let f32_bf000000 = bitcast<f32>(f32_bf000000_bits);
  let f32_3f000000_bits = 1056964608u; let f32_3f000000 = bitcast<f32>(f32_3f000000_bits);
  let i32_1_bits = 1u; let i32_1 = bitcast<i32>(i32_1_bits);
  let u32_2 = 2u;
  let u32_1 = 1u;
  let u32_1f = 31u;
  let i32_0_bits = 0u; let i32_0 = bitcast<i32>(i32_0_bits);
  let u32_0 = 0u;
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let f32_3fc00000_bits = 1069547520u; let f32_3fc00000 = bitcast<f32>(f32_3fc00000_bits);
  let f32_c0200000_bits = 3223322624u; let f32_c0200000 = bitcast<f32>(f32_c0200000_bits);
  let v0 = thread;
  { for (var i = thread; i < 1u; i += 8u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  var v1 = f32();
  { let at = 0u + 0u; v1 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
  { let word = 0u / 4u + 0u; m0[word + 0u] = bitcast<u32>(v1); }
  let v2 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v3 = (v0) < v2;
  var v4 = f32();
  { let word = 0u / 4u + 0u; v4 = bitcast<f32>(m0[word + 0u]); }
  let v5 = bitcast<i32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v6 = bitcast<u64>((u64(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]) | (u64(arguments[(24u + 4u) / 16u][(24u + 4u) / 4u % 4u]) << 32u)));
  let v7 = bitcast<u64>((u64(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]) | (u64(arguments[(8u + 4u) / 16u][(8u + 4u) / 4u % 4u]) << 32u)));
  let v8 = f32(v5);
  let v9 = bitcast<f32>(bitcast<u32>(v4 * v8) ^ u32(zero));
  let v10 = !is_nan_f32(v9);
  let v11 = select(f32_0, v9, v10);
  let v12 = select(max(v11, f32_ceffffff), f32_ceffffff, is_nan_f32(v11));
  let v13 = min(v12, f32_4effffff);
  let v14 = bitcast<f32>(bitcast<u32>(v13 + f32_3effffff) ^ u32(zero));
  let v15 = floor(v14);
  let v16 = v13 == f32_bf000000;
  let v17 = select(v15, f32_0, v16);
  let v18 = bitcast<f32>(bitcast<u32>(v13 - v17) ^ u32(zero));
  let v19 = bitcast<f32>(bitcast<u32>(v18 + f32_3f000000) ^ u32(zero));
  let v20 = i32(v17);
  let v21 = v20 - i32_1;
  let v22 = v21 - i32_1;
  let v23 = bitcast<u32>(v5);
  let v24 = v23 * u32_2;
  let v25 = v24 - u32_2;
  let v26 = max(v25, u32_1);
  let v27 = v22 >> (u32_1f & 31u);
  let v28 = v22 ^ v27;
  let v29 = bitcast<u32>(v28);
  let v30 = v29 % v26;
  let v31 = v26 - u32_1;
  let v32 = v31 - v30;
  let v33 = (v22) < i32_0;
  let v34 = select(v30, v32, v33);
  let v35 = v34 + u32_1;
  let v36 = v26 == v35;
  let v37 = select(v35, u32_0, v36);
  let v38 = v37 + u32_1;
  let v39 = v26 == v38;
  let v40 = select(v38, u32_0, v39);
  let v41 = v40 + u32_1;
  let v42 = v26 == v41;
  let v43 = select(v41, u32_0, v42);
  let v44 = v26 - v34;
  let v45 = v26 - v37;
  let v46 = v26 - v40;
  let v47 = v26 - v43;
  let v48 = (v34) < v23;
  let v49 = (v37) < v23;
  let v50 = (v40) < v23;
  let v51 = (v43) < v23;
  let v52 = select(v44, v34, v48);
  let v53 = select(v45, v37, v49);
  let v54 = select(v46, v40, v50);
  let v55 = select(v47, v43, v51);
  let v56 = bitcast<f32>(bitcast<u32>(f32_3f800000 - v19) ^ u32(zero));
  let v57 = bitcast<f32>(bitcast<u32>(v19 * v19) ^ u32(zero));
  let v58 = bitcast<f32>(bitcast<u32>(v56 * v56) ^ u32(zero));
  let v59 = fma_f32(v19, f32_3fc00000, f32_c0200000);
  let v60 = fma_f32(v56, f32_3fc00000, f32_c0200000);
  let v61 = fma_f32(v57, v59, f32_3f800000);
  let v62 = fma_f32(v58, v60, f32_3f800000);
  let v63 = bitcast<f32>(bitcast<u32>(v56 * f32_bf000000) ^ u32(zero));
  let v64 = bitcast<f32>(bitcast<u32>(v19 * f32_bf000000) ^ u32(zero));
  let v65 = bitcast<f32>(bitcast<u32>(v57 * v63) ^ u32(zero));
  let v66 = bitcast<f32>(bitcast<u32>(v58 * v64) ^ u32(zero));
  let v67 = v52 * u32_2;
  let v68 = u32(v6);
  let v69 = v67 + v68;
  var v70 = u32();
  { let at = u32(v7) + u32(v69) + 0u; v70 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v71 = v70 & 0xffffu;
  let v72 = f16_to_f32(v71);
  let v73 = v66 * v72;
  let v74 = v53 * u32_2;
  let v75 = v68 + v74;
  var v76 = u32();
  { let at = u32(v7) + u32(v75) + 0u; v76 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v77 = v76 & 0xffffu;
  let v78 = f16_to_f32(v77);
  let v79 = fma_f32(v61, v78, v73);
  let v80 = v54 * u32_2;
  let v81 = v68 + v80;
  var v82 = u32();
  { let at = u32(v7) + u32(v81) + 0u; v82 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v83 = v82 & 0xffffu;
  let v84 = f16_to_f32(v83);
  let v85 = fma_f32(v62, v84, v79);
  let v86 = v55 * u32_2;
  let v87 = v68 + v86;
  var v88 = u32();
  { let at = u32(v7) + u32(v87) + 0u; v88 = bitcast<u32>(u32((r8[(at + 0u) / 4u] >> ((at + 0u) % 4u * 8u)) & u32(0xffffu))); }
  let v89 = v88 & 0xffffu;
  let v90 = f16_to_f32(v89);
  let v91 = fma_f32(v65, v90, v85);
  if v3 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v91); }
}
