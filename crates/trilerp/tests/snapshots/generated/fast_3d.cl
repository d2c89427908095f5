struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[3]; // Inline(2)
  u64 at16; // Image(0, Wrapping)
  u64 at24; // Address(3)
  u32 at32; // Length(3)
  i32 at36; // Image(0, Size(0))
  i32 at40; // Image(0, Size(1))
  i32 at44; // Image(0, Size(2))
};

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __read_only image3d_t r16, __global char* restrict r24) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r24 + (arguments.at24 & 0xffffffffff));
  __attribute__((aligned(16))) __local char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 3; i += 8) ((__local u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0, v3 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } v3 = *(f32*)(((char*)m0 + 0) + 8); }
  { *(__local float2*)(((__local char*)m2 + 0) + 0) = (float2)(v1, v2); *(__local f32*)(((__local char*)m2 + 0) + 8) = v3; }
  const u32 v4 = arguments.at32;
  const bool v5 = v0 < v4;
  f32 v6 = 0, v7 = 0, v8 = 0;
  { { const float2 t = *(__local float2*)(((__local char*)m2 + 0) + 0); v6 = t.x; v7 = t.y; } v8 = *(__local f32*)(((__local char*)m2 + 0) + 8); }
  const i32 v9 = arguments.at36;
  const i32 v10 = arguments.at40;
  const i32 v11 = arguments.at44;
  const u64 v12 = arguments.at16;
  const f32 v13 = (f32)v9;
  const f32 v14 = (f32)v10;
  const f32 v15 = (f32)v11;
  const f32 v16 = v6 * v13;
  const f32 v17 = v7 * v14;
  const f32 v18 = v8 * v15;
  const bool v19 = v16 == v16;
  const f32 v20 = v19 ? v16 : 0.0f;
  const f32 v21 = max_f32(v20, (-2147483500.0f));
  const f32 v22 = min_f32(v21, 2147483500.0f);
  const bool v23 = v17 == v17;
  const f32 v24 = v23 ? v17 : 0.0f;
  const f32 v25 = max_f32(v24, (-2147483500.0f));
  const f32 v26 = min_f32(v25, 2147483500.0f);
  const bool v27 = v18 == v18;
  const f32 v28 = v27 ? v18 : 0.0f;
  const f32 v29 = max_f32(v28, (-2147483500.0f));
  const f32 v30 = min_f32(v29, 2147483500.0f);
  const u32 v31 = (u32)v9;
  const f32 v32 = (f32)v31;
  const f32 v33 = -v32;
  const f32 v34 = 1.0f / v32;
  const f32 v35 = v22 * v34;
  const f32 v36 = floorf(v35);
  const f32 v37 = fmaf(v33, v36, v22);
  const u32 v38 = (u32)v10;
  const f32 v39 = (f32)v38;
  const f32 v40 = -v39;
  const f32 v41 = 1.0f / v39;
  const f32 v42 = v26 * v41;
  const f32 v43 = floorf(v42);
  const f32 v44 = fmaf(v40, v43, v26);
  const u32 v45 = (u32)v11;
  const f32 v46 = (f32)v45;
  const f32 v47 = -v46;
  const f32 v48 = 1.0f / v46;
  const f32 v49 = v30 * v48;
  const f32 v50 = floorf(v49);
  const f32 v51 = fmaf(v47, v50, v30);
  const f32 v52 = 1.0f / v13;
  const f32 v53 = 1.0f / v14;
  const f32 v54 = 1.0f / v15;
  const f32 v55 = v37 * v52;
  const f32 v56 = v44 * v53;
  const f32 v57 = v51 * v54;
  f32 v58 = 0, v59 = 0, v60 = 0, v61 = 0;
  { { const float4 t = read_imagef(r16, wrapping, (float4)(v55, v56, v57, 0)); v58 = t.x; v59 = t.y; v60 = t.z; v61 = t.w; } }
  if (v5) { *(__global f32*)(((__global char*)m1 + (u64)v0 * 4 + 0) + 0) = v58; }
  goto L0_1;
  return;
  L0_1: { volatile u32 edge = 1; } return;
}
