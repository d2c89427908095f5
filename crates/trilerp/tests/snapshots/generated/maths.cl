struct __attribute__((aligned(16))) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
};

struct Results0 { f32 out0; };
static __attribute__((noinline)) struct Results0 trilerp_function_0(const f32 v0, const i32 v1) {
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

__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void trilerp_kernel(const struct Arguments arguments, __global char* restrict r0) {
  __global char* const m0 = (r0 + (arguments.at0 & 0xffffffffff));
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v13 = arguments.at16;
  const u32 v2 = arguments.at20;
  const u32 v14 = arguments.at24;
  const u32 v3 = arguments.at28;
  const u32 v15 = (threadIdx).x;
  const u32 v16 = v2 - 1u;
  const u32 v5 = v15 & v16;
  const u32 v6 = (u32)__popc(v16);
  const u32 v7 = v15 >> (v6 & 31);
  const u32 v8 = v14 - 1u;
  const u32 v9 = v7 & v8;
  const u32 v10 = (u32)__popc(v8);
  const u32 v11 = v7 >> (v10 & 31);
  const u32 v12 = v3 - 1u;
  const u32 v17 = v11 & v12;
  const u32 v18 = v2 * 2u;
  const u32 v19 = v2 * 3u;
  const u32 v20 = v2 + v5;
  const u32 v21 = v5 + v18;
  const u32 v22 = v5 + v19;
  const u32 v23 = v2 * 4u;
  const u32 v24 = (blockIdx).x;
  const u32 v25 = (blockIdx).y;
  const u32 v26 = (blockIdx).z;
  const u32 v27 = v23 * v24;
  const u32 v28 = v14 * v25;
  const u32 v29 = v3 * v26;
  const u32 v30 = v0 - v27;
  const u32 v31 = v1 - v28;
  const u32 v32 = v13 - v29;
  const bool v33 = v30 <= v5;
  const bool v34 = v30 <= v20;
  const bool v35 = v30 <= v21;
  const bool v36 = v30 <= v22;
  const bool v37 = v31 <= v9;
  const bool v38 = v32 <= v17;
  const bool v39 = v37 | v38;
  const bool v40 = v33 | v39;
  const bool v41 = v34 | v39;
  const bool v42 = v35 | v39;
  const bool v43 = v36 | v39;
  const bool v44 = !v40;
  const bool v45 = !v41;
  const bool v46 = !v42;
  const bool v47 = !v43;
  f32 v48 = 0;
  { v48 = *(__global f32*)(((__global char*)m0 + 0) + 0); }
  const f32 v49 = v48 + 12582912.0f;
  const f32 v50 = v49 - 12582912.0f;
  const f32 v51 = v48 - v50;
  const f32 v52 = fmaf(v51, 0.00015326461f, 0.0013390806f);
  const f32 v53 = fmaf(v51, v52, 0.009618506f);
  const f32 v54 = fmaf(v51, v53, 0.0555036f);
  const f32 v55 = fmaf(v51, v54, 0.24022648f);
  const f32 v56 = fmaf(v51, v55, 0.6931472f);
  const f32 v57 = fmaf(v51, v56, 1.0f);
  const i32 v58 = (i32)__float_as_uint(v49);
  const i32 v59 = (i32)__float_as_uint(v57);
  const i32 v60 = (i32)((u32)v58 << (23u & 31));
  const i32 v61 = (i32)((u32)v59 + (u32)v60);
  const f32 v62 = __uint_as_float(v61);
  const f32 v63 = fabsf(v48);
  const bool v64 = v63 <= 125.0f;
  const bool v65 = !v64;
  f32 v66;
  if (v65) {
    const bool v67 = 0.0f < v48;
    const u32 v68 = v67 ? 2139095040u : 0u;
    const f32 v69 = __uint_as_float(v68);
    const bool v70 = 152.0f < v63;
    const bool v71 = !v70;
    f32 v72;
    if (v71) {
      const bool v73 = v44 | v45;
      const bool v74 = v46 | v73;
      const bool v75 = v47 | v74;
      f32 v76 = 0;
      if (v75) { const struct Results0 t = trilerp_function_0(v57, v58); v76 = t.out0; }
      v72 = v76;
    } else {
      v72 = v69;
    }
    v66 = v72;
  } else {
    v66 = v62;
  }
  if (v44) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v66; }
  if (v45) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v66; }
  if (v46) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v66; }
  if (v47) { *(__global f32*)(((__global char*)m0 + 0) + 0) = v66; }
}
