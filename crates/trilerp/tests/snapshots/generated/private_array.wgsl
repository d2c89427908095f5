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
  let u32_3f = 63u;
  let u32_11 = 17u;
  let u32_50 = 80u;
  var m0: array<u32, 80>;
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
    let v25 = v24 & u32_3f;
    let v26 = v3 - v21;
    let v27 = v1 - v22;
    let v28 = v2 - v23;
    let v29 = v26 <= v9;
    let v30 = v27 <= v13;
    let v31 = v28 <= v17;
    let v32 = v30 | v31;
    let v33 = v29 | v32;
    if v33 {
      break;
    } else {
    }
    { m0 = array<u32, 80>(); }
    let v34 = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
    let v35 = (v25) < v34;
    var v36 = u32();
    if v35 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v25 * 1u + 0u; v36 = bitcast<u32>(r0[word + 0u]); }
    let v37 = (v36) < u32_11;
    var v38 = u32();
    if v37 { let word = 0u / 4u + v36 * 1u + 0u; v38 = bitcast<u32>(constants[word + 0u]); }
    let v39 = (v38) < u32_50;
    if v39 { let word = 0u / 4u + v38 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v25); }
    var v40 = u32();
    { let word = 0u / 4u + v25 * 1u + 0u; v40 = bitcast<u32>(m0[word + 0u]); }
    if v35 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v25 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v40); }
  } }
}
