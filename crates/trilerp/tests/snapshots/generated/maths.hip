struct alignas(16) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

struct Results0 { f32 out0; };
static __device__ __attribute__((noinline)) struct Results0 trilerp_function_0(const f32 v0, const i32 v1) {
  const i32 v2 = (i32)((u32)v1 - (u32)1262485504);
  const i32 v3 = v2 >> (1u & 31);
  const i32 v4 = (i32)((u32)v3 + (u32)127);
  const i32 v5 = (i32)((u32)v4 << (23u & 31));
  const f32 v6 = __uint_as_float(v5);
  const f32 v7 = v0 * v6;
  const i32 v8 = (i32)((u32)v2 - (u32)v3);
  const i32 v9 = (i32)((u32)v8 + (u32)127);
  const i32 v10 = (i32)((u32)v9 << (23u & 31));
  const f32 v11 = __uint_as_float(v10);
  const f32 v12 = v7 * v11;
  { const struct Results0 results = {v12}; return results; }
}

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v13 = arguments.at16;
  const u32 v2 = arguments.at20;
  const u32 v14 = arguments.at24;
  const u32 v3 = arguments.at28;
  const u32 v15 = (threadIdx).x;
  const u32 v4 = (threadIdx).y;
  const u32 v16 = (threadIdx).z;
  const u32 v6 = v2 * 2u;
  const u32 v8 = v2 * 3u;
  const u32 v9 = v2 + v15;
  const u32 v10 = v15 + v6;
  const u32 v11 = v15 + v8;
  const u32 v17 = v2 * 4u;
  const u32 v18 = (blockIdx).x;
  const u32 v19 = (blockIdx).y;
  const u32 v20 = (blockIdx).z;
  const u32 v21 = v17 * v18;
  const u32 v22 = v14 * v19;
  const u32 v23 = v3 * v20;
  const u32 v24 = v0 - v21;
  const u32 v25 = v1 - v22;
  const u32 v26 = v13 - v23;
  const bool v27 = v24 <= v15;
  const bool v28 = v24 <= v9;
  const bool v29 = v24 <= v10;
  const bool v30 = v24 <= v11;
  const bool v31 = v25 <= v4;
  const bool v32 = v26 <= v16;
  const bool v33 = v31 | v32;
  const bool v34 = v27 | v33;
  const bool v35 = v28 | v33;
  const bool v36 = v29 | v33;
  const bool v37 = v30 | v33;
  const bool v38 = !v34;
  const bool v39 = !v35;
  const bool v40 = !v36;
  const bool v41 = !v37;
  f32 v42 = 0;
  { v42 = *(f32*)(((char*)m0 + 0) + 0); }
  const f32 v43 = v42 + 12582912.0f;
  const f32 v44 = v43 - 12582912.0f;
  const f32 v45 = v42 - v44;
  const f32 v46 = fmaf(v45, 0.00015326461f, 0.0013390806f);
  const f32 v47 = fmaf(v45, v46, 0.009618506f);
  const f32 v48 = fmaf(v45, v47, 0.0555036f);
  const f32 v49 = fmaf(v45, v48, 0.24022648f);
  const f32 v50 = fmaf(v45, v49, 0.6931472f);
  const f32 v51 = fmaf(v45, v50, 1.0f);
  const i32 v52 = (i32)__float_as_uint(v43);
  const i32 v53 = (i32)__float_as_uint(v51);
  const i32 v54 = (i32)((u32)v52 << (23u & 31));
  const i32 v55 = (i32)((u32)v53 + (u32)v54);
  const f32 v56 = __uint_as_float(v55);
  const f32 v57 = fabsf(v42);
  const bool v58 = v57 <= 125.0f;
  const bool v59 = !v58;
  f32 v60;
  if (v59) {
    const bool v61 = 0.0f < v42;
    const u32 v62 = v61 ? 2139095040u : 0u;
    const f32 v63 = __uint_as_float(v62);
    const bool v64 = 152.0f < v57;
    const bool v65 = !v64;
    f32 v66;
    if (v65) {
      const bool v67 = v38 | v39;
      const bool v68 = v40 | v67;
      const bool v69 = v41 | v68;
      f32 v70 = 0;
      if (v69) { const struct Results0 t = trilerp_function_0(v51, v52); v70 = t.out0; }
      v66 = v70;
    } else {
      v66 = v63;
    }
    v60 = v66;
  } else {
    v60 = v56;
  }
  if (v38) { *(f32*)(((char*)m0 + 0) + 0) = v60; }
  if (v39) { *(f32*)(((char*)m0 + 0) + 0) = v60; }
  if (v40) { *(f32*)(((char*)m0 + 0) + 0) = v60; }
  if (v41) { *(f32*)(((char*)m0 + 0) + 0) = v60; }
}
