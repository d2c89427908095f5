@group(0) @binding(0) var<uniform> arguments: array<vec4u, 5>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;
@group(0) @binding(6) var<storage, read_write> r24: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(68u + 0u) / 16u][(68u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_1 = 1u;
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let v0 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(40u + 0u) / 16u][(40u + 0u) / 4u % 4u]);
  let v3 = v0 * u32_40;
  let v4 = bitcast<u32>(arguments[(44u + 0u) / 16u][(44u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(48u + 0u) / 16u][(48u + 0u) / 4u % 4u]);
  let v6 = bitcast<u32>(arguments[(52u + 0u) / 16u][(52u + 0u) / 4u % 4u]);
  let v7 = thread;
  let v8 = v4 - u32_1;
  let v9 = v7 & v8;
  let v10 = u32(countOneBits(u32(v8)));
  let v11 = v7 >> (v10 & 31u);
  let v12 = v5 - u32_1;
  let v13 = v11 & v12;
  let v14 = u32(countOneBits(u32(v12)));
  let v15 = v11 >> (v14 & 31u);
  let v16 = v6 - u32_1;
  let v17 = v15 & v16;
  let v18 = block[0];
  let v19 = block[1];
  let v20 = block[2];
  let v21 = v4 * v18;
  let v22 = v5 * v19;
  let v23 = v6 * v20;
  let v24 = v9 + v21;
  switch 0u { default {
    let v25 = v3 - v21;
    let v26 = v1 - v22;
    let v27 = v2 - v23;
    let v28 = v25 <= v9;
    let v29 = v26 <= v13;
    let v30 = v27 <= v17;
    let v31 = v29 | v30;
    let v32 = v28 | v31;
    if v32 {
      break;
    } else {
    }
    var v33 = f32();
    switch 0u { default {
      let v34 = bitcast<u32>(arguments[(56u + 0u) / 16u][(56u + 0u) / 4u % 4u]);
      var v35 = u32();
      { let at = 0u + 0u; v35 = bitcast<u32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
      let v36 = v35 <= v34;
      if v36 {
        var v37 = f32_0;
        var v38 = v24;
        loop {
          let v39 = (v38) < v35;
          if v39 {
          } else {
            v33 = v37;
            pending = 3u; break;
          }
          var v40 = u32();
          { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v38 * 1u + 0u; v40 = bitcast<u32>(r8[word + 0u]); }
          let v41 = bitcast<u32>(arguments[(60u + 0u) / 16u][(60u + 0u) / 4u % 4u]);
          let v42 = (v40) < v41;
          var v43 = f32();
          if v42 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v40 * 1u + 0u; v43 = bitcast<f32>(r16[word + 0u]); }
          let v44 = bitcast<f32>(bitcast<u32>(v37 + v43) ^ u32(zero));
          let v45 = v38 + u32_1;
          v37 = v44;
          v38 = v45;
        }
        if pending == 3u { pending = 0u; break; }
      } else {
      }
      var v46 = f32_0;
      var v47 = v24;
      loop {
        let v48 = (v47) < v35;
        if v48 {
        } else {
          v33 = v46;
          break;
        }
        let v49 = (v47) < v34;
        var v50 = u32();
        if v49 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v47 * 1u + 0u; v50 = bitcast<u32>(r8[word + 0u]); }
        let v51 = bitcast<u32>(arguments[(60u + 0u) / 16u][(60u + 0u) / 4u % 4u]);
        let v52 = (v50) < v51;
        var v53 = f32();
        if v52 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v50 * 1u + 0u; v53 = bitcast<f32>(r16[word + 0u]); }
        let v54 = bitcast<f32>(bitcast<u32>(v46 + v53) ^ u32(zero));
        let v55 = v47 + u32_1;
        v46 = v54;
        v47 = v55;
      }
    } }
    let v56 = bitcast<u32>(arguments[(64u + 0u) / 16u][(64u + 0u) / 4u % 4u]);
    let v57 = (v24) < v56;
    if v57 { let word = arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u] / 4u + v24 * 1u + 0u; r24[word + 0u] = bitcast<u32>(v33); }
  } }
}
