@group(0) @binding(0) var<uniform> arguments: array<vec4u, 2>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<u32>;
@group(0) @binding(5) var<storage, read_write> r8: array<u32>;
var<workgroup> m0: array<u32, 64>;

@compute @workgroup_size(64)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(24u + 0u) / 16u][(24u + 0u) / 4u % 4u]);
  let f32_0_bits = 0u; let f32_0 = bitcast<f32>(f32_0_bits);
  let u32_3f = 63u;
  let v0 = thread;
  { for (var i = thread; i < 64u; i += 64u) { let at = i * 4u; m0[at / 4u + 0u] = u32(); } }
  workgroupBarrier();
  let v1 = bitcast<u32>(arguments[(16u + 0u) / 16u][(16u + 0u) / 4u % 4u]);
  let v2 = (v0) < v1;
  var v3 = f32();
  if v2 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; v3 = bitcast<f32>(r0[word + 0u]); }
  let v4 = (v3) < f32_0;
  let v5 = !v4;
  if v5 { let word = 0u / 4u + v0 * 1u + 0u; m0[word + 0u] = bitcast<u32>(v3); }
  workgroupBarrier();
  let v6 = bitcast<u32>(arguments[(20u + 0u) / 16u][(20u + 0u) / 4u % 4u]);
  let v7 = (v0) < v6;
  let v8 = u32_3f - v0;
  var v9 = f32();
  if v5 { let word = 0u / 4u + v8 * 1u + 0u; v9 = bitcast<f32>(m0[word + 0u]); }
  let v10 = v5 & v7;
  if v10 { let word = arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; r8[word + 0u] = bitcast<u32>(v9); }
}
