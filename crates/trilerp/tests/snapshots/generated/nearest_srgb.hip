struct alignas(16) Arguments {
  alignas(16) u32 at0[2]; // Inline(2)
  u64 at8; // Address(3)
  u64 at16; // Image(0, Raw)
  u32 at24; // Length(3)
  i32 at28; // Image(0, Size(0))
  i32 at32; // Image(0, Size(1))
};

extern "C" __global__ void __launch_bounds__(8) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at8);
  alignas(16) __shared__ char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 2; i += 8) ((u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } }
  { *(float2*)(((char*)m2 + 0) + 0) = make_float2(v1, v2); }
  const u32 v3 = arguments.at24;
  const bool v4 = v0 < v3;
  f32 v5 = 0, v6 = 0;
  { { const float2 t = *(float2*)(((char*)m2 + 0) + 0); v5 = t.x; v6 = t.y; } }
  const i32 v7 = arguments.at28;
  const i32 v8 = arguments.at32;
  const u64 v9 = arguments.at16;
  const f32 v10 = (f32)v7;
  const f32 v11 = (f32)v8;
  const f32 v12 = v5 * v10;
  const f32 v13 = v6 * v11;
  const f32 v14 = max_f32(v12, 0.0f);
  const f32 v15 = fmaf(v10, 2.0f, 16.0f);
  const f32 v16 = min_f32(v15, 2147483500.0f);
  const f32 v17 = min_f32(v14, v16);
  const f32 v18 = floorf(v17);
  const i32 v19 = f32_to_i32(v18);
  const f32 v20 = max_f32(v13, 0.0f);
  const f32 v21 = fmaf(v11, 2.0f, 16.0f);
  const f32 v22 = min_f32(v21, 2147483500.0f);
  const f32 v23 = min_f32(v20, v22);
  const f32 v24 = floorf(v23);
  const i32 v25 = f32_to_i32(v24);
  const i32 v26 = (i32)((u32)v7 - (u32)1);
  const i32 v27 = (i32)((u32)v8 - (u32)1);
  const i32 v28 = max(v25, 0);
  const i32 v29 = min(v27, v28);
  const i32 v30 = max(v19, 0);
  const i32 v31 = min(v26, v30);
  u32 v32 = 0, v33 = 0, v34 = 0, v35 = 0;
  { { const uint4 t = fetch_2d(v9, v31, v29); v32 = t.x; v33 = t.y; v34 = t.z; v35 = t.w; } }
  const u32 v36 = v32 >> (16u & 31);
  const u32 v37 = v36 & 255u;
  const i32 v38 = (i32)v37;
  const f32 v39 = (f32)v38;
  const f32 v40 = fmaf(v39, 0.0048828125f, 0.068481445f);
  const f32 v41 = sqrtf(v40);
  const f32 v42 = v41 - 0.5f;
  const f32 v43 = fmaf(v42, 0.04457948f, (-0.13115373f));
  const f32 v44 = fmaf(v42, v43, 0.17423056f);
  const f32 v45 = fmaf(v42, v44, (-0.15037279f));
  const f32 v46 = fmaf(v42, v45, 0.1098598f);
  const f32 v47 = fmaf(v42, v46, (-0.08432026f));
  const f32 v48 = fmaf(v42, v47, 0.076376855f);
  const f32 v49 = fmaf(v42, v48, (-0.09549893f));
  const f32 v50 = fmaf(v42, v49, 0.47751346f);
  const f32 v51 = fmaf(v42, v50, 0.29844585f);
  const f32 v52 = v40 * v40;
  const f32 v53 = v51 * v52;
  const f32 v54 = v39 * 0.000303527f;
  const bool v55 = v39 <= 10.0f;
  const f32 v56 = v55 ? v54 : v53;
  if (v4) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v56; }
}
