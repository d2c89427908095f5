@group(0) @binding(0) var<uniform> arguments: array<vec4u, 1>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
var<workgroup> m0: array<u32, 64>;

@compute @workgroup_size(64)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(12u + 0u) / 16u][(12u + 0u) / 4u % 4u]);
  let u32_7 = 7u;
  let u32_1 = 1u;
  let u32_0 = 0u;
  let u32_fffffffc = 4294967292u;
  let u32_2 = 2u;
  let u32_3 = 3u;
  let v0 = thread;
  let v1 = bitcast<u32>(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]);
  let v2 = (v0) < v1;
  var v3 = u32();
  if v2 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; v3 = bitcast<u32>(r0[word + 0u]); }
  let v4 = (u32_7) < v3;
  let v5 = true;
  let v6 = v4 & v5;
  let v7 = select(u32_0, u32_1, v6);
  workgroupBarrier(); storageBarrier();
  { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v7); }
  workgroupBarrier(); storageBarrier();
  let v8 = v0 & u32_fffffffc;
  var v9 = u32();
  { let word = 0u / 4u + v8 * 1u + 0u; v9 = bitcast<u32>(m0[word + 0u]); }
  let v10 = v8 + u32_1;
  var v11 = u32();
  { let word = 0u / 4u + v10 * 1u + 0u; v11 = bitcast<u32>(m0[word + 0u]); }
  let v12 = v8 + u32_2;
  var v13 = u32();
  { let word = 0u / 4u + v12 * 1u + 0u; v13 = bitcast<u32>(m0[word + 0u]); }
  let v14 = v8 + u32_3;
  var v15 = u32();
  { let word = 0u / 4u + v14 * 1u + 0u; v15 = bitcast<u32>(m0[word + 0u]); }
  let v16 = v11 << (u32_1 & 31u);
  let v17 = v9 | v16;
  let v18 = v13 << (u32_2 & 31u);
  let v19 = v17 | v18;
  let v20 = v15 << (u32_3 & 31u);
  let v21 = v19 | v20;
  var v22 = u32();
  if v2 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; v22 = bitcast<u32>(r0[word + 0u]); }
  let v23 = v0 & u32_3;
  let v24 = true;
  let v25 = select(u32_0, u32_1, v24);
  workgroupBarrier(); storageBarrier();
  { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v25); }
  workgroupBarrier(); storageBarrier();
  var v26 = u32();
  { let word = 0u / 4u + v8 * 1u + 0u; v26 = bitcast<u32>(m0[word + 0u]); }
  var v27 = u32();
  { let word = 0u / 4u + v10 * 1u + 0u; v27 = bitcast<u32>(m0[word + 0u]); }
  var v28 = u32();
  { let word = 0u / 4u + v12 * 1u + 0u; v28 = bitcast<u32>(m0[word + 0u]); }
  var v29 = u32();
  { let word = 0u / 4u + v14 * 1u + 0u; v29 = bitcast<u32>(m0[word + 0u]); }
  let v30 = v27 << (u32_1 & 31u);
  let v31 = v26 | v30;
  let v32 = v28 << (u32_2 & 31u);
  let v33 = v31 | v32;
  let v34 = v29 << (u32_3 & 31u);
  let v35 = v33 | v34;
  let v36 = v23 ^ u32_1;
  let v37 = v35 >> (v36 & 31u);
  let v38 = v37 & u32_1;
  let v39 = !(v38 == u32_0);
  workgroupBarrier(); storageBarrier();
  { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v22); }
  workgroupBarrier(); storageBarrier();
  let v40 = v8 + v36;
  var v41 = u32();
  { let word = 0u / 4u + v40 * 1u + 0u; v41 = bitcast<u32>(m0[word + 0u]); }
  let v42 = select(u32_0, v41, v39);
  let v43 = v21 + v42;
  if v2 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r0[word + 0u] = bitcast<u32>(v43); }
}
