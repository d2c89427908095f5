@group(0) @binding(0) var<uniform> arguments: array<vec4u, 3>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r8: array<u32>;
@group(0) @binding(5) var<storage, read_write> r16: array<u32>;
var<workgroup> m0: array<u32, 64>;

@compute @workgroup_size(64)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(32u + 0u) / 16u][(32u + 0u) / 4u % 4u]);
  let u32_40 = 64u;
  let u32_0 = 0u;
  let u32_1 = 1u;
  let v0 = thread;
  { for (var i = thread; i < 64u; i += 64u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  let v1 = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let v2 = (v0) < v1;
  var v3 = f32();
  if v2 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; v3 = bitcast<f32>(r8[word + 0u]); }
  { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v3); }
  var v4 = u32();
  { let at = 0u + 0u; v4 = bitcast<u32>(arguments[(at + 0u) / 16u][(at + 0u) / 4u % 4u]); }
  var v5 = v4;
  loop {
    let v6 = (u32_0) < v5;
    if v6 {
    } else {
      break;
    }
    workgroupBarrier();
    let v7 = (v0) < v5;
    if v7 {
      var v8 = f32();
      { let word = 0u / 4u + v0 * 1u + 0u; v8 = bitcast<f32>(m0[word + 0u]); }
      let v9 = v0 + v5;
      let v10 = (v9) < u32_40;
      var v11 = f32();
      if v10 { let word = 0u / 4u + v9 * 1u + 0u; v11 = bitcast<f32>(m0[word + 0u]); }
      let v12 = bitcast<f32>(bitcast<u32>(v8 + v11) ^ u32(zero));
      { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v12); }
    } else {
    }
    let v13 = v5 >> (u32_1 & 31u);
    v5 = v13;
  }
  let v14 = bitcast<u32>(arguments[(28u + 0u) / 16u][(28u + 0u) / 4u % 4u]);
  let v15 = (v0) < v14;
  var v16 = f32();
  { let word = 0u / 4u + v0 * 1u + 0u; v16 = bitcast<f32>(m0[word + 0u]); }
  if v15 { let word = arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r16[word + 0u] = bitcast<u32>(v16); }
}
