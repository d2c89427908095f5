@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;

struct Results0 { out0: f32 }
fn trilerp_function_0(v0: f32, v1: i32) -> Results0 {
  var results: Results0;
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let i32_4b400000_bits = 1262485504u; let i32_4b400000 = bitcast<i32>(i32_4b400000_bits);
  let u32_1 = 1u;
  let i32_7f_bits = 127u; let i32_7f = bitcast<i32>(i32_7f_bits);
  let u32_17 = 23u;
  let v2 = v1 - i32_4b400000;
  let v3 = v2 >> (u32_1 & 31u);
  let v4 = v3 + i32_7f;
  let v5 = v4 << (u32_17 & 31u);
  let v6 = bitcast<f32>(v5);
  let v7 = bitcast<f32>(bitcast<u32>(v0 * v6) ^ u32(zero));
  let v8 = v2 - v3;
  let v9 = v8 + i32_7f;
  let v10 = v9 << (u32_17 & 31u);
  let v11 = bitcast<f32>(v10);
  let v12 = bitcast<f32>(bitcast<u32>(v7 * v11) ^ u32(zero));
  results.out0 = v12;
  return results;
}

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let f32_4b400000_bits = 1262485504u; let f32_4b400000 = bitcast<f32>(f32_4b400000_bits);
  let f32_3920b5a8_bits = 958444968u; let f32_3920b5a8 = bitcast<f32>(f32_3920b5a8_bits);
  let f32_3aaf8417_bits = 984581143u; let f32_3aaf8417 = bitcast<f32>(f32_3aaf8417_bits);
  let f32_3c1d96f0_bits = 1008572144u; let f32_3c1d96f0 = bitcast<f32>(f32_3c1d96f0_bits);
  let f32_3d6357be_bits = 1029920702u; let f32_3d6357be = bitcast<f32>(f32_3d6357be_bits);
  let f32_3e75fdee_bits = 1047920110u; let f32_3e75fdee = bitcast<f32>(f32_3e75fdee_bits);
  let f32_3f317218_bits = 1060205080u; let f32_3f317218 = bitcast<f32>(f32_3f317218_bits);
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let u32_17 = 23u;
  let f32_42fa0000_bits = 1123680256u; let f32_42fa0000 = bitcast<f32>(f32_42fa0000_bits);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let u32_7f800000 = 2139095040u;
  let u32_0 = 0u;
  let f32_43180000_bits = 1125646336u; let f32_43180000 = bitcast<f32>(f32_43180000_bits);
  let v0 = bitcast<u32>(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(12u + 0u) / 16u][(12u + 0u) / 4u % 4u]);
  let v13 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let v14 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v3 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v15 = thread;
  let v16 = v2 - u32_1;
  let v5 = v15 & v16;
  let v6 = u32(countOneBits(u32(v16)));
  let v7 = v15 >> (v6 & 31u);
  let v8 = v14 - u32_1;
  let v9 = v7 & v8;
  let v10 = u32(countOneBits(u32(v8)));
  let v11 = v7 >> (v10 & 31u);
  let v12 = v3 - u32_1;
  let v17 = v11 & v12;
  let v18 = v2 * u32_2;
  let v19 = v2 * u32_3;
  let v20 = v2 + v5;
  let v21 = v5 + v18;
  let v22 = v5 + v19;
  let v23 = v2 * u32_4;
  let v24 = block[0];
  let v25 = block[1];
  let v26 = block[2];
  let v27 = v23 * v24;
  let v28 = v14 * v25;
  let v29 = v3 * v26;
  let v30 = v0 - v27;
  let v31 = v1 - v28;
  let v32 = v13 - v29;
  let v33 = v30 <= v5;
  let v34 = v30 <= v20;
  let v35 = v30 <= v21;
  let v36 = v30 <= v22;
  let v37 = v31 <= v9;
  let v38 = v32 <= v17;
  let v39 = v37 | v38;
  let v40 = v33 | v39;
  let v41 = v34 | v39;
  let v42 = v35 | v39;
  let v43 = v36 | v39;
  let v44 = !v40;
  let v45 = !v41;
  let v46 = !v42;
  let v47 = !v43;
  var v48 = f32();
  { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v48 = bitcast<f32>(r0[word + 0u]); }
  let v49 = bitcast<f32>(bitcast<u32>(v48 + f32_4b400000) ^ u32(zero));
  let v50 = bitcast<f32>(bitcast<u32>(v49 - f32_4b400000) ^ u32(zero));
  let v51 = bitcast<f32>(bitcast<u32>(v48 - v50) ^ u32(zero));
  let v52 = fma_f32(v51, f32_3920b5a8, f32_3aaf8417);
  let v53 = fma_f32(v51, v52, f32_3c1d96f0);
  let v54 = fma_f32(v51, v53, f32_3d6357be);
  let v55 = fma_f32(v51, v54, f32_3e75fdee);
  let v56 = fma_f32(v51, v55, f32_3f317218);
  let v57 = fma_f32(v51, v56, f32_3f800000);
  let v58 = bitcast<i32>(v49);
  let v59 = bitcast<i32>(v57);
  let v60 = v58 << (u32_17 & 31u);
  let v61 = v59 + v60;
  let v62 = bitcast<f32>(v61);
  let v63 = abs(v48);
  let v64 = v63 <= f32_42fa0000;
  let v65 = !v64;
  var v66 = f32();
  if v65 {
    let v67 = (f32_0) < v48;
    let v68 = select(u32_0, u32_7f800000, v67);
    let v69 = bitcast<f32>(v68);
    let v70 = (f32_43180000) < v63;
    let v71 = !v70;
    var v72 = f32();
    if v71 {
      let v73 = v44 | v45;
      let v74 = v46 | v73;
      let v75 = v47 | v74;
      var v76 = f32();
      if v75 { let t = trilerp_function_0(v57, v58); v76 = t.out0; }
      v72 = v76;
    } else {
      v72 = v69;
    }
    v66 = v72;
  } else {
    v66 = v62;
  }
  if v44 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v66); }
  if v45 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v66); }
  if v46 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v66); }
  if v47 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v66); }
}
