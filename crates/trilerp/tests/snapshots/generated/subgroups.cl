struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Length(0)
};

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  __attribute__((aligned(16))) __local char m1[256];
  const u32 v0 = (threadIdx).x;
  const u32 v1 = arguments.at8;
  const bool v2 = v0 < v1;
  u32 v3 = 0;
  if (v2) { v3 = *(volatile __global u32*)(((__global char*)m0 + (u64)v0 * 4 + 0) + 0); }
  const bool v4 = 7u < v3;
  const bool v5 = true;
  const bool v6 = v4 & v5;
  const u32 v7 = v6 ? 1u : 0u;
  __syncthreads();
  { *(__local u32*)(((__local char*)m1 + (i32)v0 * 4 + 0 + 0) + 0) = v7; }
  __syncthreads();
  const u32 v8 = v0 & 4294967292u;
  u32 v9 = 0;
  { v9 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 0 + 0) + 0); }
  const u32 v10 = v8 + 1u;
  u32 v11 = 0;
  { v11 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 4 + 0) + 0); }
  const u32 v12 = v8 + 2u;
  u32 v13 = 0;
  { v13 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 8 + 0) + 0); }
  const u32 v14 = v8 + 3u;
  u32 v15 = 0;
  { v15 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 12 + 0) + 0); }
  const u32 v16 = (u32)((u32)v11 << (1u & 31));
  const u32 v17 = v9 | v16;
  const u32 v18 = (u32)((u32)v13 << (2u & 31));
  const u32 v19 = v17 | v18;
  const u32 v20 = (u32)((u32)v15 << (3u & 31));
  const u32 v21 = v19 | v20;
  u32 v22 = 0;
  if (v2) { v22 = *(volatile __global u32*)(((__global char*)m0 + (u64)v0 * 4 + 0) + 0); }
  const u32 v23 = v0 & 3u;
  const bool v24 = true;
  const u32 v25 = v24 ? 1u : 0u;
  __syncthreads();
  { *(__local u32*)(((__local char*)m1 + (i32)v0 * 4 + 0 + 0) + 0) = v25; }
  __syncthreads();
  u32 v26 = 0;
  { v26 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 0 + 0) + 0); }
  u32 v27 = 0;
  { v27 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 4 + 0) + 0); }
  u32 v28 = 0;
  { v28 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 8 + 0) + 0); }
  u32 v29 = 0;
  { v29 = *(volatile __local u32*)(((__local char*)m1 + (i32)v8 * 4 + 12 + 0) + 0); }
  const u32 v30 = (u32)((u32)v27 << (1u & 31));
  const u32 v31 = v26 | v30;
  const u32 v32 = (u32)((u32)v28 << (2u & 31));
  const u32 v33 = v31 | v32;
  const u32 v34 = (u32)((u32)v29 << (3u & 31));
  const u32 v35 = v33 | v34;
  const u32 v36 = v23 ^ 1u;
  const u32 v37 = v35 >> (v36 & 31);
  const u32 v38 = v37 & 1u;
  const bool v39 = v38 != 0u;
  __syncthreads();
  { *(__local u32*)(((__local char*)m1 + (i32)v0 * 4 + 0 + 0) + 0) = v22; }
  __syncthreads();
  const u32 v40 = v8 + v36;
  u32 v41 = 0;
  { v41 = *(volatile __local u32*)(((__local char*)m1 + (i32)v40 * 4 + 0 + 0) + 0); }
  const u32 v42 = v39 ? v41 : 0u;
  const u32 v43 = v21 + v42;
  if (v2) { *(__global u32*)(((__global char*)m0 + (u64)v0 * 4 + 0) + 0) = v43; }
  goto L0_6;
  return;
  L0_6: { volatile u32 edge = 6; } return;
}
