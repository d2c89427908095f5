@group(0) @binding(0) var<uniform> arguments: array<vec4u, 1>;
@group(0) @binding(1) var<storage> constants: array<u32>;
@group(0) @binding(2) var clamping: sampler;
@group(0) @binding(3) var wrapping: sampler;
@group(0) @binding(4) var<storage, read_write> r0: array<atomic<u32>>;
var<workgroup> m0: array<atomic<u32>, 1>;

@compute @workgroup_size(64)
fn trilerp_kernel(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) block: vec3u) {
  var pending = 0u;
  let zero = bitcast<u32>(arguments[(12u + 0u) / 16u][(12u + 0u) / 4u % 4u]);
  let u32_0 = 0u;
  let u32_1 = 1u;
  let v0 = thread;
  { for (var i = thread; i < 1u; i += 64u) { let at = i * 4u; atomicStore(&m0[at / 4u + 0u], u32()); } }
  workgroupBarrier();
  let v1 = bitcast<i32>(v0);
  var v2 = i32();
  { let word = 0u / 4u + 0u; var old = atomicLoad(&m0[word + 0u]); var seen = i32(); loop { seen = bitcast<i32>(old); let next = bitcast<u32>(max(seen, v1)); if next == old { break; } let swap = atomicCompareExchangeWeak(&m0[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v2 = seen; }
  let v3 = bitcast<u32>(arguments[(8u + 0u) / 16u][(8u + 0u) / 4u % 4u]);
  let v4 = (v0) < v3;
  let v5 = bitcast<u32>(v2);
  var v6 = u32();
  if v4 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + v0 * 1u + 0u; var old = atomicLoad(&r0[word + 0u]); var seen = u32(); loop { seen = bitcast<u32>(old); let next = bitcast<u32>(select(seen, v5, seen == u32_0)); if next == old { break; } let swap = atomicCompareExchangeWeak(&r0[word + 0u], old, next); if swap.exchanged { break; } old = swap.old_value; } v6 = seen; }
  let v7 = select(u32_0, v6, v4);
  let v8 = v7 == u32_0;
  let v9 = (u32_0) < v3;
  let v10 = select(u32_0, u32_1, v8);
  var v11 = u32();
  if v9 { let word = arguments[(0u + 0u) / 16u][(0u + 0u) / 4u % 4u] / 4u + u32_0 * 1u + 0u; let seen = bitcast<u32>(atomicAdd(&r0[word + 0u], bitcast<u32>(v10))); v11 = seen; }
}
