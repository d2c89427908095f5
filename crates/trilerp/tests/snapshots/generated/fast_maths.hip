struct alignas(16) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = (threadIdx).y;
  const u32 v8 = (threadIdx).z;
  const u32 v9 = v3 * 2u;
  const u32 v10 = v3 * 3u;
  const u32 v11 = v3 + v6;
  const u32 v12 = v6 + v9;
  const u32 v13 = v6 + v10;
  const u32 v14 = v3 * 4u;
  const u32 v15 = (blockIdx).x;
  const u32 v16 = (blockIdx).y;
  const u32 v17 = (blockIdx).z;
  const u32 v18 = v14 * v15;
  const u32 v19 = v4 * v16;
  const u32 v20 = v5 * v17;
  const u32 v21 = v0 - v18;
  const u32 v22 = v1 - v19;
  const u32 v23 = v2 - v20;
  const bool v24 = v21 <= v6;
  const bool v25 = v21 <= v11;
  const bool v26 = v21 <= v12;
  const bool v27 = v21 <= v13;
  const bool v28 = v22 <= v7;
  const bool v29 = v23 <= v8;
  const bool v30 = v28 | v29;
  const bool v31 = v24 | v30;
  const bool v32 = v25 | v30;
  const bool v33 = v26 | v30;
  const bool v34 = v27 | v30;
  const bool v35 = !v31;
  const bool v36 = !v32;
  const bool v37 = !v33;
  const bool v38 = !v34;
  f32 v39 = 0;
  { v39 = *(f32*)(((char*)m0 + 0) + 0); }
  const f32 v40 = v39 * 1.442695f;
  const f32 v41 = exp2f(v40);
  if (v35) { *(f32*)(((char*)m0 + 0) + 0) = v41; }
  if (v36) { *(f32*)(((char*)m0 + 0) + 0) = v41; }
  if (v37) { *(f32*)(((char*)m0 + 0) + 0) = v41; }
  if (v38) { *(f32*)(((char*)m0 + 0) + 0) = v41; }
}
