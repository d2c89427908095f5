@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
@group(0) @binding(5) var<storage, read_write> r8: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let u32_b0 = 176u;
  let i32_0_bits = 0u; let i32_0 = bitcast<i32>(i32_0_bits);
  let u32_0 = 0u;
  let u32_1000000 = 16777216u;
  let v0 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v3 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v4 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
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
  var v47 = u32();
  { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; v47 = bitcast<u32>(r0[word + 0u]); }
  let v48 = bitcast<u64>((u64(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]) | (u64(arguments[(8u + 4u) / 16u][(8u + 4u) / 4u % 4u]) << 32u)));
  let v49 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v50 = (v47) < v49;
  var v51 = i32();
  var v52 = i32();
  var v53 = i32();
  var v54 = u32();
  if v50 {
    let v55 = v47 * u32_b0;
    let v56 = v43 | v44;
    let v57 = v45 | v56;
    let v58 = v46 | v57;
    var v59 = u32();
    var v60 = u32();
    var v61 = u32();
    var v62 = u32();
    if v58 { let at = u32(v48) + u32(v55) + 0u; v59 = bitcast<u32>(r8[at / 4u + 0u]); v60 = bitcast<u32>(r8[at / 4u + 1u]); v61 = bitcast<u32>(r8[at / 4u + 2u]); v62 = bitcast<u32>(r8[at / 4u + 3u]); }
    let v63 = bitcast<i32>(v59);
    let v64 = bitcast<i32>(v60);
    let v65 = bitcast<i32>(v62);
    var v66 = u32();
    var v67 = u32();
    var v68 = u32();
    var v69 = u32();
    if v58 { let at = u32(v48) + u32(v55) + 16u; v66 = bitcast<u32>(r8[at / 4u + 0u]); v67 = bitcast<u32>(r8[at / 4u + 1u]); v68 = bitcast<u32>(r8[at / 4u + 2u]); v69 = bitcast<u32>(r8[at / 4u + 3u]); }
    v51 = v63;
    v52 = v64;
    v53 = v65;
    v54 = v67;
  } else {
    v51 = i32_0;
    v52 = i32_0;
    v53 = i32_0;
    v54 = u32_0;
  }
  let v70 = v54 & u32_1;
  let v71 = !(v70 == u32_0);
  let v72 = v54 & u32_1000000;
  let v73 = !(v72 == u32_0);
  var v74 = u32();
  var v75 = u32();
  switch 0u { default {
    let v76 = bitcast<u32>(v53);
    let v77 = select(u32_1, v76, v73);
    let v78 = (u32_0) < v77;
    let v79 = v71 & v78;
    let v80 = !v79;
    if v80 {
      v74 = u32_0;
      v75 = u32_0;
      break;
    } else {
    }
    let v81 = bitcast<u32>(v51);
    let v82 = bitcast<u32>(v52);
    let v83 = max(v81, u32_1);
    let v84 = max(v82, u32_1);
    v74 = v83;
    v75 = v84;
  } }
  if v43 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v74); r0[word + 1u] = bitcast<u32>(v75); }
  if v44 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v74); r0[word + 1u] = bitcast<u32>(v75); }
  if v45 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v74); r0[word + 1u] = bitcast<u32>(v75); }
  if v46 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + 0u; r0[word + 0u] = bitcast<u32>(v74); r0[word + 1u] = bitcast<u32>(v75); }
}
