struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[2]; // Inline(2)
  u64 at8; // Image(0, Memory)
  u64 at16; // Address(3)
  u64 at24; // Image(0, Origin)
  i64 at32; // Image(0, Stride(1))
  u32 at40; // Length(3)
  i32 at44; // Image(0, Size(0))
  i32 at48; // Image(0, Size(1))
};

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r8, __global char* restrict r16) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r16 + (arguments.at16 & 0xffffffffff));
  __attribute__((aligned(16))) __local char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 2; i += 8) ((__local u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } }
  { *(__local float2*)(((__local char*)m2 + 0) + 0) = (float2)(v1, v2); }
  const u32 v3 = arguments.at40;
  const bool v4 = v0 < v3;
  f32 v5 = 0, v6 = 0;
  { { const float2 t = *(__local float2*)(((__local char*)m2 + 0) + 0); v5 = t.x; v6 = t.y; } }
  const i32 v7 = arguments.at44;
  const i32 v8 = arguments.at48;
  const u64 v9 = arguments.at24;
  const i64 v10 = arguments.at32;
  const u64 v11 = arguments.at8;
  const f32 v12 = (f32)v7;
  const f32 v13 = (f32)v8;
  const f32 v14 = v5 * v12;
  const f32 v15 = v6 * v13;
  const f32 v16 = max_f32(v14, 0.0f);
  const f32 v17 = fmaf(v12, 2.0f, 16.0f);
  const f32 v18 = min_f32(v17, 2147483500.0f);
  const f32 v19 = min_f32(v16, v18);
  const f32 v20 = floorf(v19);
  const i32 v21 = f32_to_i32(v20);
  const f32 v22 = max_f32(v15, 0.0f);
  const f32 v23 = fmaf(v13, 2.0f, 16.0f);
  const f32 v24 = min_f32(v23, 2147483500.0f);
  const f32 v25 = min_f32(v22, v24);
  const f32 v26 = floorf(v25);
  const i32 v27 = f32_to_i32(v26);
  const i32 v28 = (i32)((u32)v7 - (u32)1);
  const i32 v29 = (i32)((u32)v8 - (u32)1);
  const i32 v30 = max(v27, 0);
  const i32 v31 = min(v29, v30);
  const i32 v32 = max(v21, 0);
  const i32 v33 = min(v28, v32);
  const u32 v34 = (u32)v33;
  const u32 v35 = (u32)v31;
  const u32 v36 = (u32)v10;
  const u32 v37 = v34 * 4u;
  const u32 v38 = v35 * v36;
  const u32 v39 = (u32)v9;
  const u32 v40 = v38 + v39;
  const u32 v41 = v37 + v40;
  u32 v42 = 0;
  { v42 = load_only((__global u32*)(((r8 + (v11 & 0xffffffffff)) + v41 + 0) + 0)); }
  const u32 v43 = v42 >> (16u & 31);
  const u32 v44 = v43 & 255u;
  const i32 v45 = (i32)v44;
  const f32 v46 = (f32)v45;
  const f32 v47 = fmaf(v46, 0.0048828125f, 0.068481445f);
  const f32 v48 = sqrtf(v47);
  const f32 v49 = v48 - 0.5f;
  const f32 v50 = fmaf(v49, 0.04457948f, (-0.13115373f));
  const f32 v51 = fmaf(v49, v50, 0.17423056f);
  const f32 v52 = fmaf(v49, v51, (-0.15037279f));
  const f32 v53 = fmaf(v49, v52, 0.1098598f);
  const f32 v54 = fmaf(v49, v53, (-0.08432026f));
  const f32 v55 = fmaf(v49, v54, 0.076376855f);
  const f32 v56 = fmaf(v49, v55, (-0.09549893f));
  const f32 v57 = fmaf(v49, v56, 0.47751346f);
  const f32 v58 = fmaf(v49, v57, 0.29844585f);
  const f32 v59 = v47 * v47;
  const f32 v60 = v58 * v59;
  const f32 v61 = v46 * 0.000303527f;
  const bool v62 = v46 <= 10.0f;
  const f32 v63 = v62 ? v61 : v60;
  if (v4) { *(__global f32*)(((__global char*)m1 + (u64)v0 * 4 + 0) + 0) = v63; }
  goto L0_1;
  return;
  L0_1: { volatile u32 edge = 1; } return;
}
