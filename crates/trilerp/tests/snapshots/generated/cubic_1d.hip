struct alignas(16) Arguments {
  alignas(16) u32 at0[1]; // Inline(2)
  u64 at8; // Address(3)
  u64 at16; // Image(0, Origin)
  u64 at24; // Image(0, Memory)
  u32 at32; // Length(3)
  i32 at36; // Image(0, Size(0))
};

extern "C" __global__ void __launch_bounds__(8) trilerp_kernel(const struct Arguments arguments) {
  const char* const m0 = (const char*)arguments.at0;
  char* const m1 = global_bytes(arguments.at8);
  alignas(16) __shared__ char m2[16];
  const u32 v0 = (threadIdx).x;
  { for (u32 i = (threadIdx).x; i < 1; i += 8) ((u32*)m2)[i] = 0; }
  __syncthreads();
  f32 v1 = 0;
  { v1 = *(f32*)(((char*)m0 + 0) + 0); }
  { *(f32*)(((char*)m2 + 0) + 0) = v1; }
  const u32 v2 = arguments.at32;
  const bool v3 = v0 < v2;
  f32 v4 = 0;
  { v4 = *(f32*)(((char*)m2 + 0) + 0); }
  const i32 v5 = arguments.at36;
  const u64 v6 = arguments.at16;
  const u64 v7 = arguments.at24;
  const f32 v8 = (f32)v5;
  const f32 v9 = v4 * v8;
  const bool v10 = v9 == v9;
  const f32 v11 = v10 ? v9 : 0.0f;
  const f32 v12 = max_f32(v11, (-2147483500.0f));
  const f32 v13 = min_f32(v12, 2147483500.0f);
  const f32 v14 = v13 + 0.49999997f;
  const f32 v15 = floorf(v14);
  const bool v16 = v13 == (-0.5f);
  const f32 v17 = v16 ? 0.0f : v15;
  const f32 v18 = v13 - v17;
  const f32 v19 = v18 + 0.5f;
  const i32 v20 = f32_to_i32(v17);
  const i32 v21 = (i32)((u32)v20 - (u32)1);
  const i32 v22 = (i32)((u32)v21 - (u32)1);
  const u32 v23 = (u32)v5;
  const u32 v24 = v23 * 2u;
  const u32 v25 = v24 - 2u;
  const u32 v26 = max(v25, 1u);
  const i32 v27 = v22 >> (31u & 31);
  const i32 v28 = v22 ^ v27;
  const u32 v29 = (u32)v28;
  const u32 v30 = v29 % (v26 == 0 ? 1 : v26);
  const u32 v31 = v26 - 1u;
  const u32 v32 = v31 - v30;
  const bool v33 = v22 < 0;
  const u32 v34 = v33 ? v32 : v30;
  const u32 v35 = v34 + 1u;
  const bool v36 = v26 == v35;
  const u32 v37 = v36 ? 0u : v35;
  const u32 v38 = v37 + 1u;
  const bool v39 = v26 == v38;
  const u32 v40 = v39 ? 0u : v38;
  const u32 v41 = v40 + 1u;
  const bool v42 = v26 == v41;
  const u32 v43 = v42 ? 0u : v41;
  const u32 v44 = v26 - v34;
  const u32 v45 = v26 - v37;
  const u32 v46 = v26 - v40;
  const u32 v47 = v26 - v43;
  const bool v48 = v34 < v23;
  const bool v49 = v37 < v23;
  const bool v50 = v40 < v23;
  const bool v51 = v43 < v23;
  const u32 v52 = v48 ? v34 : v44;
  const u32 v53 = v49 ? v37 : v45;
  const u32 v54 = v50 ? v40 : v46;
  const u32 v55 = v51 ? v43 : v47;
  const f32 v56 = 1.0f - v19;
  const f32 v57 = v19 * v19;
  const f32 v58 = v56 * v56;
  const f32 v59 = fmaf(v19, 1.5f, (-2.5f));
  const f32 v60 = fmaf(v56, 1.5f, (-2.5f));
  const f32 v61 = fmaf(v57, v59, 1.0f);
  const f32 v62 = fmaf(v58, v60, 1.0f);
  const f32 v63 = v56 * (-0.5f);
  const f32 v64 = v19 * (-0.5f);
  const f32 v65 = v57 * v63;
  const f32 v66 = v58 * v64;
  const u32 v67 = v52 * 2u;
  const u32 v68 = (u32)v6;
  const u32 v69 = v67 + v68;
  u32 v70 = 0;
  { v70 = load_only((unsigned short*)((global_bytes(v7) + v69 + 0) + 0)); }
  const f16 v71 = (f16)v70;
  const f32 v72 = f16_to_f32(v71);
  const f32 v73 = v66 * v72;
  const u32 v74 = v53 * 2u;
  const u32 v75 = v68 + v74;
  u32 v76 = 0;
  { v76 = load_only((unsigned short*)((global_bytes(v7) + v75 + 0) + 0)); }
  const f16 v77 = (f16)v76;
  const f32 v78 = f16_to_f32(v77);
  const f32 v79 = fmaf(v61, v78, v73);
  const u32 v80 = v54 * 2u;
  const u32 v81 = v68 + v80;
  u32 v82 = 0;
  { v82 = load_only((unsigned short*)((global_bytes(v7) + v81 + 0) + 0)); }
  const f16 v83 = (f16)v82;
  const f32 v84 = f16_to_f32(v83);
  const f32 v85 = fmaf(v62, v84, v79);
  const u32 v86 = v55 * 2u;
  const u32 v87 = v68 + v86;
  u32 v88 = 0;
  { v88 = load_only((unsigned short*)((global_bytes(v7) + v87 + 0) + 0)); }
  const f16 v89 = (f16)v88;
  const f32 v90 = f16_to_f32(v89);
  const f32 v91 = fmaf(v65, v90, v85);
  if (v3) { *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0) = v91; }
}
