@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let u32_1 = 1u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let u32_4 = 4u;
  let u32_0 = 0u;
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
  var v47 = bool();
  var v48 = u32();
  switch 0u { default {
    let v49 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
    let v50 = (u32_1) < v49;
    var v51 = u32();
    if v50 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_1 * 1u + 0u; v51 = bitcast<u32>(r0[word + 0u]); }
    let v52 = v51 == u32_0;
    if v52 {
      v47 = false;
      v48 = u32_0;
      break;
    } else {
    }
    v47 = true;
    v48 = v51;
  } }
  var v53 = u32();
  var v54 = bool();
  if v47 {
    var v55 = bool();
    var v56 = u32();
    switch 0u { default {
      let v57 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
      let v58 = (v48) < v57;
      var v59 = u32();
      if v58 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v48 * 1u + 0u; v59 = bitcast<u32>(r0[word + 0u]); }
      let v60 = v59 == u32_0;
      if v60 {
        v55 = false;
        v56 = v48;
        break;
      } else {
      }
      let v61 = v48 + v59;
      v55 = true;
      v56 = v61;
    } }
    v53 = v56;
    v54 = v55;
  } else {
    v53 = v48;
    v54 = false;
  }
  if v54 {
    let v62 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
    let v63 = (u32_0) < v62;
    let v64 = v43 & v63;
    let v65 = v44 & v63;
    let v66 = v45 & v63;
    let v67 = v46 & v63;
    if v64 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_0 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v53); }
    if v65 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_0 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v53); }
    if v66 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_0 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v53); }
    if v67 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_0 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v53); }
  } else {
  }
}
