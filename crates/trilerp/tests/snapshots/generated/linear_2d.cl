struct __attribute__((aligned(16))) Arguments {
  __attribute__((aligned(16))) u32 at0[2]; // Inline(2)
  u64 at8; // Image(0, Raw)
  u64 at16; // Address(3)
  u32 at24; // Length(3)
  i32 at28; // Image(0, Size(0))
  i32 at32; // Image(0, Size(1))
};

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __read_only image2d_t r8, __global char* restrict r16) {
  const char* const m0 = (const char*)arguments.at0;
  __global char* const m1 = (r16 + (arguments.at16 & 0xffffffffff));
  __attribute__((aligned(16))) __local char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 2; i += 8) ((__local u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0, v2 = 0;
  { { const float2 t = *(float2*)(((char*)m0 + 0) + 0); v1 = t.x; v2 = t.y; } }
  { *(__local float2*)(((__local char*)m2 + 0) + 0) = (float2)(v1, v2); }
  const u32 v3 = arguments.at24;
  const bool v4 = v0 < v3;
  f32 v5 = 0, v6 = 0;
  { { const float2 t = *(__local float2*)(((__local char*)m2 + 0) + 0); v5 = t.x; v6 = t.y; } }
  const i32 v7 = arguments.at28;
  const i32 v8 = arguments.at32;
  const u64 v9 = arguments.at8;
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
  const i32 v22 = f32_to_i32(v19);
  const i32 v23 = (i32)((u32)v22 - (u32)1);
  const f32 v24 = max_f32(v13, 0.0f);
  const f32 v25 = fmaf(v11, 2.0f, 16.0f);
  const f32 v26 = min_f32(v25, 2147483500.0f);
  const f32 v27 = min_f32(v24, v26);
  const f32 v28 = v27 + 0.49999997f;
  const f32 v29 = floorf(v28);
  const f32 v30 = v27 - v29;
  const f32 v31 = v30 + 0.5f;
  const i32 v32 = f32_to_i32(v29);
  const i32 v33 = (i32)((u32)v32 - (u32)1);
  const i32 v34 = (i32)((u32)v7 - (u32)1);
  const i32 v35 = (i32)((u32)v33 + (u32)1);
  const i32 v36 = (i32)((u32)v8 - (u32)1);
  const i32 v37 = max(v33, 0);
  const i32 v38 = min(v36, v37);
  const i32 v39 = max(v35, 0);
  const i32 v40 = min(v36, v39);
  const i32 v41 = (i32)((u32)v23 + (u32)1);
  const i32 v42 = max(v23, 0);
  const i32 v43 = min(v34, v42);
  const i32 v44 = max(v41, 0);
  const i32 v45 = min(v34, v44);
  const f32 v46 = 1.0f - v21;
  const f32 v47 = 1.0f - v31;
  u32 v48 = 0, v49 = 0, v50 = 0, v51 = 0;
  { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v43, v38))); v48 = t.x; v49 = t.y; v50 = t.z; v51 = t.w; } }
  const f32 v52 = __uint_as_float(v48);
  const f32 v53 = v46 * v52;
  u32 v54 = 0, v55 = 0, v56 = 0, v57 = 0;
  { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v45, v38))); v54 = t.x; v55 = t.y; v56 = t.z; v57 = t.w; } }
  const f32 v58 = __uint_as_float(v54);
  const f32 v59 = fmaf(v21, v58, v53);
  const f32 v60 = v47 * v59;
  u32 v61 = 0, v62 = 0, v63 = 0, v64 = 0;
  { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v43, v40))); v61 = t.x; v62 = t.y; v63 = t.z; v64 = t.w; } }
  const f32 v65 = __uint_as_float(v61);
  const f32 v66 = v46 * v65;
  u32 v67 = 0, v68 = 0, v69 = 0, v70 = 0;
  { { const uint4 t = as_uint4(read_imagef(r8, fetching, (int2)(v45, v40))); v67 = t.x; v68 = t.y; v69 = t.z; v70 = t.w; } }
  const f32 v71 = __uint_as_float(v67);
  const f32 v72 = fmaf(v21, v71, v66);
  const f32 v73 = fmaf(v31, v72, v60);
  if (v4) { *(__global f32*)(((__global char*)m1 + (u64)v0 * 4 + 0) + 0) = v73; }
  goto L0_1;
  return;
  L0_1: { volatile u32 edge = 1; } return;
}
