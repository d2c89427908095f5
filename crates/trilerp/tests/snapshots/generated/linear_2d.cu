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
  const f32 v18 = v17 + 0.49999997f;
  const f32 v19 = floorf(v18);
  const f32 v20 = v17 - v19;
  const f32 v21 = v20 + 0.5f;
  const f32 v22 = max_f32(v13, 0.0f);
  const f32 v23 = fmaf(v11, 2.0f, 16.0f);
  const f32 v24 = min_f32(v23, 2147483500.0f);
  const f32 v25 = min_f32(v22, v24);
  const f32 v26 = v25 + 0.49999997f;
  const f32 v27 = floorf(v26);
  const f32 v28 = v25 - v27;
  const f32 v29 = v28 + 0.5f;
  const f32 v30 = 1.0f - v21;
  const f32 v31 = 1.0f - v29;
  u32 v32 = 0, v33 = 0, v34 = 0, v35 = 0;
  { { const uint4 t = gather_0(v9, v19, v27); v32 = t.x; v33 = t.y; v34 = t.z; v35 = t.w; } }
  const f32 v36 = __uint_as_float(v35);
  const f32 v37 = v30 * v36;
  const f32 v38 = __uint_as_float(v34);
  const f32 v39 = fmaf(v21, v38, v37);
  const f32 v40 = v31 * v39;
  const f32 v41 = __uint_as_float(v32);
  const f32 v42 = v30 * v41;
  const f32 v43 = __uint_as_float(v33);
  const f32 v44 = fmaf(v21, v43, v42);
  const f32 v45 = fmaf(v29, v44, v40);
  if (v4) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v45; }
}
