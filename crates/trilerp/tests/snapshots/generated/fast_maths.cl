struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = arguments.at20;
  const u32 v4 = arguments.at24;
  const u32 v5 = arguments.at28;
  const u32 v6 = (threadIdx).x;
  const u32 v7 = v3 - 1u;
  const u32 v8 = v6 & v7;
  const u32 v9 = (u32)__popc(v7);
  const u32 v10 = v6 >> (v9 & 31);
  const u32 v11 = v4 - 1u;
  const u32 v12 = v10 & v11;
  const u32 v13 = (u32)__popc(v11);
  const u32 v14 = v10 >> (v13 & 31);
  const u32 v15 = v5 - 1u;
  const u32 v16 = v14 & v15;
  const u32 v17 = v3 * 2u;
  const u32 v18 = v3 * 3u;
  const u32 v19 = v3 + v8;
  const u32 v20 = v8 + v17;
  const u32 v21 = v8 + v18;
  const u32 v22 = v3 * 4u;
  const u32 v23 = (blockIdx).x;
  const u32 v24 = (blockIdx).y;
  const u32 v25 = (blockIdx).z;
  const u32 v26 = v22 * v23;
  const u32 v27 = v4 * v24;
  const u32 v28 = v5 * v25;
  const u32 v29 = v0 - v26;
  const u32 v30 = v1 - v27;
  const u32 v31 = v2 - v28;
  const bool v32 = v29 <= v8;
  const bool v33 = v29 <= v19;
  const bool v34 = v29 <= v20;
  const bool v35 = v29 <= v21;
  const bool v36 = v30 <= v12;
  const bool v37 = v31 <= v16;
  const bool v38 = v36 | v37;
  const bool v39 = v32 | v38;
  const bool v40 = v33 | v38;
  const bool v41 = v34 | v38;
  const bool v42 = v35 | v38;
  const bool v43 = !v39;
  const bool v44 = !v40;
  const bool v45 = !v41;
  const bool v46 = !v42;
  f32 v47 = 0;
  { v47 = *(__global f32*)(((__global char*)m0 + 0) + 0); }
  const f32 v48 = v47 * 1.442695f;
  const f32 v49 = exp2f(v48);
  if (v43) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v49; }
  if (v44) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v49; }
  if (v45) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v49; }
  if (v46) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v49; }
}
