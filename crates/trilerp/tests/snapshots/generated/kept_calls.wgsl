@group(0) @binding(0) var<uniform> arguments: array<vec4u, 2>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;

struct Results0 { out0: u32, out1: f32 }
fn trilerp_function_0(v0: f32) -> Results0 {
  var results: Results0;
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let u32_7fffff = 8388607u;
  let u32_800000 = 8388608u;
  let u32_17 = 23u;
  let u32_78 = 120u;
  let u32_5 = 5u;
  let u32_1f = 31u;
  let u32_1 = 1u;
  let u32_a2f9836e = 2734261102u;
  let u32_0 = 0u;
  let u32_2 = 2u;
  let u32_4e441529 = 1313084713u;
  let u32_3 = 3u;
  let u32_fc2757d1 = 4230436817u;
  let u32_4 = 4u;
  let u32_f534ddc0 = 4113882560u;
  let u32_db629599 = 3680671129u;
  let u32_6 = 6u;
  let u32_3c439041 = 1011060801u;
  let u32_7 = 7u;
  let u32_fe5163ab = 4266746795u;
  let u32_20 = 32u;
  let u64_2000000000000000 = 2305843009213693952lu;
  let u32_3e = 62u;
  let f32_3fc90fdb_bits = 1070141403u; let f32_3fc90fdb = bitcast<f32>(f32_3fc90fdb_bits);
  let f32_b33bbd2e_bits = 3007036718u; let f32_b33bbd2e = bitcast<f32>(f32_b33bbd2e_bits);
  let f32_20800000_bits = 545259520u; let f32_20800000 = bitcast<f32>(f32_20800000_bits);
  let f32_7f7fffff_bits = 2139095039u; let f32_7f7fffff = bitcast<f32>(f32_7f7fffff_bits);
  let f32_7fc00000_bits = 2143289344u; let f32_7fc00000 = bitcast<f32>(f32_7fc00000_bits);
  let v1 = bitcast<u32>(v0);
  let v2 = v1 & u32_7fffff;
  let v3 = v2 | u32_800000;
  let v4 = u64(v3);
  let v5 = v1 >> (u32_17 & 31u);
  let v6 = v5 - u32_78;
  let v7 = v6 >> (u32_5 & 31u);
  let v8 = v6 & u32_1f;
  let v9 = v7 == u32_1;
  let v10 = select(u32_0, u32_a2f9836e, v9);
  let v11 = v7 == u32_2;
  let v12 = select(v10, u32_4e441529, v11);
  let v13 = v7 == u32_3;
  let v14 = select(v12, u32_fc2757d1, v13);
  let v15 = v7 == u32_4;
  let v16 = select(v14, u32_f534ddc0, v15);
  let v17 = v7 == u32_5;
  let v18 = select(v16, u32_db629599, v17);
  let v19 = v7 == u32_6;
  let v20 = select(v18, u32_3c439041, v19);
  let v21 = v7 == u32_7;
  let v22 = select(v20, u32_fe5163ab, v21);
  let v23 = u64(v22);
  let v24 = v23 << (u32_20 & 63u);
  let v25 = v7 + u32_1;
  let v26 = v25 == u32_1;
  let v27 = select(u32_0, u32_a2f9836e, v26);
  let v28 = v25 == u32_2;
  let v29 = select(v27, u32_4e441529, v28);
  let v30 = v25 == u32_3;
  let v31 = select(v29, u32_fc2757d1, v30);
  let v32 = v25 == u32_4;
  let v33 = select(v31, u32_f534ddc0, v32);
  let v34 = v25 == u32_5;
  let v35 = select(v33, u32_db629599, v34);
  let v36 = v25 == u32_6;
  let v37 = select(v35, u32_3c439041, v36);
  let v38 = v25 == u32_7;
  let v39 = select(v37, u32_fe5163ab, v38);
  let v40 = u64(v39);
  let v41 = v24 | v40;
  let v42 = v7 + u32_2;
  let v43 = v42 == u32_2;
  let v44 = select(u32_0, u32_4e441529, v43);
  let v45 = v42 == u32_3;
  let v46 = select(v44, u32_fc2757d1, v45);
  let v47 = v42 == u32_4;
  let v48 = select(v46, u32_f534ddc0, v47);
  let v49 = v42 == u32_5;
  let v50 = select(v48, u32_db629599, v49);
  let v51 = v42 == u32_6;
  let v52 = select(v50, u32_3c439041, v51);
  let v53 = v42 == u32_7;
  let v54 = select(v52, u32_fe5163ab, v53);
  let v55 = u64(v54);
  let v56 = v55 << (u32_20 & 63u);
  let v57 = v7 + u32_3;
  let v58 = v57 == u32_3;
  let v59 = select(u32_0, u32_fc2757d1, v58);
  let v60 = v57 == u32_4;
  let v61 = select(v59, u32_f534ddc0, v60);
  let v62 = v57 == u32_5;
  let v63 = select(v61, u32_db629599, v62);
  let v64 = v57 == u32_6;
  let v65 = select(v63, u32_3c439041, v64);
  let v66 = v57 == u32_7;
  let v67 = select(v65, u32_fe5163ab, v66);
  let v68 = u64(v67);
  let v69 = v56 | v68;
  let v70 = v41 << (v8 & 63u);
  let v71 = v69 >> (u32_20 & 63u);
  let v72 = u32_20 - v8;
  let v73 = v71 >> (v72 & 63u);
  let v74 = v70 | v73;
  let v75 = v69 << (v8 & 63u);
  let v76 = v75 >> (u32_20 & 63u);
  let v77 = v4 * v74;
  let v78 = v4 * v76;
  let v79 = v78 >> (u32_20 & 63u);
  let v80 = v77 + v79;
  let v81 = v80 + u64_2000000000000000;
  let v82 = v81 >> (u32_3e & 63u);
  let v83 = v82 << (u32_3e & 63u);
  let v84 = v80 - v83;
  let v85 = bitcast<i64>(v84);
  let v86 = f32(v85);
  let v87 = i64(v86);
  let v88 = v85 - v87;
  let v89 = f32(v88);
  let v90 = v89 * f32_3fc90fdb;
  let v91 = fma_f32(v86, f32_b33bbd2e, v90);
  let v92 = fma_f32(v86, f32_3fc90fdb, v91);
  let v93 = bitcast<f32>(bitcast<u32>(v92 * f32_20800000) ^ u32(zero));
  let v94 = u32(v82);
  let v95 = v0 <= f32_7f7fffff;
  let v96 = select(f32_7fc00000, v93, v95);
  results.out0 = v94;
  results.out1 = v96;
  return results;
}

struct Results1 { out0: f32, out1: u32 }
fn trilerp_function_1(v0: u32, v1: u32) -> Results1 {
  var results: Results1;
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let u32_64 = 100u;
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let u32_1 = 1u;
  let f32_3f22f983_bits = 1059256707u; let f32_3f22f983 = bitcast<f32>(f32_3f22f983_bits);
  let f32_4b400000_bits = 1262485504u; let f32_4b400000 = bitcast<f32>(f32_4b400000_bits);
  let f32_bfc90fdb_bits = 3217625051u; let f32_bfc90fdb = bitcast<f32>(f32_bfc90fdb_bits);
  let f32_333bbd2e_bits = 859553070u; let f32_333bbd2e = bitcast<f32>(f32_333bbd2e_bits);
  let f32_26f72ced_bits = 653733101u; let f32_26f72ced = bitcast<f32>(f32_26f72ced_bits);
  let f32_48000000_bits = 1207959552u; let f32_48000000 = bitcast<f32>(f32_48000000_bits);
  let f32_b94c8dfa_bits = 3108802042u; let f32_b94c8dfa = bitcast<f32>(f32_b94c8dfa_bits);
  let f32_3c088363_bits = 1007190883u; let f32_3c088363 = bitcast<f32>(f32_3c088363_bits);
  let f32_be2aaaa2_bits = 3190467234u; let f32_be2aaaa2 = bitcast<f32>(f32_be2aaaa2_bits);
  let f32_37ccf19b_bits = 936178075u; let f32_37ccf19b = bitcast<f32>(f32_37ccf19b_bits);
  let f32_bab6060f_bits = 3132491279u; let f32_bab6060f = bitcast<f32>(f32_bab6060f_bits);
  let f32_3d2aaaa5_bits = 1026206373u; let f32_3d2aaaa5 = bitcast<f32>(f32_3d2aaaa5_bits);
  let f32_bf000000_bits = 3204448256u; let f32_bf000000 = bitcast<f32>(f32_bf000000_bits);
  let f32_3f800000_bits = 1065353216u; let f32_3f800000 = bitcast<f32>(f32_3f800000_bits);
  let u32_0 = 0u;
  let u32_1e = 30u;
  let u32_80000000 = 2147483648u;
  var v41 = f32();
  var v42 = u32();
  switch 0u { default {
    let v2 = (u32_64) < v0;
    if v2 {
      v41 = f32_0;
      v42 = v1;
      break;
    } else {
    }
    let v4 = v1 + u32_1;
    var v5 = f32();
    { let at = 0u + 0u; v5 = bitcast<f32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
    let v97 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
    let v6 = (v0) < v97;
    var v98 = f32();
    if v6 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; v98 = bitcast<f32>(r8[word + 0u]); }
    let v7 = bitcast<f32>(bitcast<u32>(v5 * v98) ^ u32(zero));
    let v99 = abs(v7);
    let v9 = fma_f32(v99, f32_3f22f983, f32_4b400000);
    let v100 = bitcast<f32>(bitcast<u32>(v9 - f32_4b400000) ^ u32(zero));
    let v10 = fma_f32(v100, f32_bfc90fdb, v99);
    let v11 = fma_f32(v100, f32_333bbd2e, v10);
    let v12 = fma_f32(v100, f32_26f72ced, v11);
    let v101 = bitcast<u32>(v9);
    let v102 = f32_48000000 <= v99;
    var v15 = u32();
    var v103 = f32();
    if v102 {
      var v14 = u32();
      var v104 = f32();
      { let t = trilerp_function_0(v99); v14 = t.out0; v104 = t.out1; }
      v15 = v14;
      v103 = v104;
    } else {
      v15 = v101;
      v103 = v12;
    }
    let v16 = bitcast<f32>(bitcast<u32>(v103 * v103) ^ u32(zero));
    let v18 = fma_f32(v16, f32_b94c8dfa, f32_3c088363);
    let v19 = fma_f32(v16, v18, f32_be2aaaa2);
    let v105 = bitcast<f32>(bitcast<u32>(v16 * v19) ^ u32(zero));
    let v20 = fma_f32(v103, v105, v103);
    let v106 = fma_f32(v16, f32_37ccf19b, f32_bab6060f);
    let v23 = fma_f32(v16, v106, f32_3d2aaaa5);
    let v24 = fma_f32(v16, v23, f32_bf000000);
    let v26 = fma_f32(v16, v24, f32_3f800000);
    let v27 = v15 & u32_1;
    let v29 = !(v27 == u32_0);
    let v30 = select(v20, v26, v29);
    let v32 = v15 << (u32_1e & 31u);
    let v33 = bitcast<u32>(v30);
    let v35 = v32 & u32_80000000;
    let v36 = v33 ^ v35;
    let v37 = bitcast<u32>(v7);
    let v38 = v37 & u32_80000000;
    let v39 = v36 ^ v38;
    let v40 = bitcast<f32>(v39);
    v41 = v40;
    v42 = v4;
  } }
  results.out0 = v41;
  results.out1 = v42;
  return results;
}

@compute @workgroup_size(64)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let u32_0 = 0u;
  let u32_80 = 128u;
  let v3 = thread;
  var v99 = f32();
  var v8 = u32();
  { let t = trilerp_function_1(v3, u32_0); v99 = t.out0; v8 = t.out1; }
  var v107 = f32();
  var v9 = u32();
  { let t = trilerp_function_1(v8, v8); v107 = t.out0; v9 = t.out1; }
  workgroupBarrier(); storageBarrier();
  let v108 = v3 + u32_80;
  let v10 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v109 = (v108) < v10;
  let v11 = bitcast<f32>(bitcast<u32>(v99 + v107) ^ u32(zero));
  if v109 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v108 * 1u + 0u; r8[word + 0u] = bitcast<u32>(v11); }
}
