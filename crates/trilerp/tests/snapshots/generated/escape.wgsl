@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;

@compute @workgroup_size(256)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(36u + 0u) / 16u][(36u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_1 = 1u;
  let f32_3c800000_bits = 1015021568u; let f32_3c800000 = bitcast<f32>(f32_3c800000_bits);
  let u32_0 = 0u;
  let f32_40000000_bits = 1073741824u; let f32_40000000 = bitcast<f32>(f32_40000000_bits);
  let u32_63 = 99u;
  let f32_bfc00000_bits = 3217031168u; let f32_bfc00000 = bitcast<f32>(f32_bfc00000_bits);
  let v0 = bitcast<u32>(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]);
  let v1 = bitcast<u32>(arguments[(12u + 0u) / 16u][(12u + 0u) / 4u % 4u]);
  let v2 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v3 = v0 * u32_40;
  let v4 = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let v5 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v6 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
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
    let v33 = f32(v24);
    let v34 = bitcast<f32>(bitcast<u32>(v33 * f32_3c800000) ^ u32(zero));
    var v35 = u32();
    var v36 = v34;
    var v37 = u32_0;
    loop {
      let v38 = abs(v36);
      let v39 = (v38) < f32_40000000;
      let v40 = (v37) < u32_63;
      let v41 = v39 & v40;
      if v41 {
      } else {
        v35 = v37;
        break;
      }
      let v42 = fma_f32(v36, v36, f32_bfc00000);
      let v43 = v37 + u32_1;
      v36 = v42;
      v37 = v43;
    }
    let v44 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
    let v45 = (v24) < v44;
    if v45 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v24 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v35); }
  } }
}
