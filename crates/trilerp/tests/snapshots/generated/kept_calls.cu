struct alignas(16) Arguments {
  alignas(16) u32 at0[1]; // Inline(0)
  u64 at8; // Address(1)
  u32 at16; // Length(1)
};

struct Results0 { u32 out0; f32 out1; };
TRILERP_CALLEE struct Results0 trilerp_function_0(const f32 v0) {
  const u32 v1 = (u32)__float_as_uint(v0);
  const u32 v2 = v1 & 8388607u;
  const u32 v3 = v2 | 8388608u;
  const u64 v4 = (u64)v3;
  const u32 v5 = v1 >> (23u & 31);
  const u32 v6 = v5 - 120u;
  const u32 v7 = v6 >> (5u & 31);
  const u32 v8 = v6 & 31u;
  const bool v9 = v7 == 1u;
  const u32 v10 = v9 ? 2734261102u : 0u;
  const bool v11 = v7 == 2u;
  const u32 v12 = v11 ? 1313084713u : v10;
  const bool v13 = v7 == 3u;
  const u32 v14 = v13 ? 4230436817u : v12;
  const bool v15 = v7 == 4u;
  const u32 v16 = v15 ? 4113882560u : v14;
  const bool v17 = v7 == 5u;
  const u32 v18 = v17 ? 3680671129u : v16;
  const bool v19 = v7 == 6u;
  const u32 v20 = v19 ? 1011060801u : v18;
  const bool v21 = v7 == 7u;
  const u32 v22 = v21 ? 4266746795u : v20;
  const u64 v23 = (u64)v22;
  const u64 v24 = (u64)((u64)v23 << (32u & 63));
  const u32 v25 = v7 + 1u;
  const bool v26 = v25 == 1u;
  const u32 v27 = v26 ? 2734261102u : 0u;
  const bool v28 = v25 == 2u;
  const u32 v29 = v28 ? 1313084713u : v27;
  const bool v30 = v25 == 3u;
  const u32 v31 = v30 ? 4230436817u : v29;
  const bool v32 = v25 == 4u;
  const u32 v33 = v32 ? 4113882560u : v31;
  const bool v34 = v25 == 5u;
  const u32 v35 = v34 ? 3680671129u : v33;
  const bool v36 = v25 == 6u;
  const u32 v37 = v36 ? 1011060801u : v35;
  const bool v38 = v25 == 7u;
  const u32 v39 = v38 ? 4266746795u : v37;
  const u64 v40 = (u64)v39;
  const u64 v41 = v24 | v40;
  const u32 v42 = v7 + 2u;
  const bool v43 = v42 == 2u;
  const u32 v44 = v43 ? 1313084713u : 0u;
  const bool v45 = v42 == 3u;
  const u32 v46 = v45 ? 4230436817u : v44;
  const bool v47 = v42 == 4u;
  const u32 v48 = v47 ? 4113882560u : v46;
  const bool v49 = v42 == 5u;
  const u32 v50 = v49 ? 3680671129u : v48;
  const bool v51 = v42 == 6u;
  const u32 v52 = v51 ? 1011060801u : v50;
  const bool v53 = v42 == 7u;
  const u32 v54 = v53 ? 4266746795u : v52;
  const u64 v55 = (u64)v54;
  const u64 v56 = (u64)((u64)v55 << (32u & 63));
  const u32 v57 = v7 + 3u;
  const bool v58 = v57 == 3u;
  const u32 v59 = v58 ? 4230436817u : 0u;
  const bool v60 = v57 == 4u;
  const u32 v61 = v60 ? 4113882560u : v59;
  const bool v62 = v57 == 5u;
  const u32 v63 = v62 ? 3680671129u : v61;
  const bool v64 = v57 == 6u;
  const u32 v65 = v64 ? 1011060801u : v63;
  const bool v66 = v57 == 7u;
  const u32 v67 = v66 ? 4266746795u : v65;
  const u64 v68 = (u64)v67;
  const u64 v69 = v56 | v68;
  const u64 v70 = (u64)((u64)v41 << (v8 & 63));
  const u64 v71 = v69 >> (32u & 63);
  const u32 v72 = 32u - v8;
  const u64 v73 = v71 >> (v72 & 63);
  const u64 v74 = v70 | v73;
  const u64 v75 = (u64)((u64)v69 << (v8 & 63));
  const u64 v76 = v75 >> (32u & 63);
  const u64 v77 = v4 * v74;
  const u64 v78 = v4 * v76;
  const u64 v79 = v78 >> (32u & 63);
  const u64 v80 = v77 + v79;
  const u64 v81 = v80 + ((u64)0x2000000000000000);
  const u64 v82 = v81 >> (62u & 63);
  const u64 v83 = (u64)((u64)v82 << (62u & 63));
  const u64 v84 = v80 - v83;
  const i64 v85 = (i64)v84;
  const f32 v86 = (f32)v85;
  const i64 v87 = f32_to_i64(v86);
  const i64 v88 = (i64)((u64)v85 - (u64)v87);
  const f32 v89 = (f32)v88;
  const f32 v90 = v89 * 1.5707964f;
  const f32 v91 = fmaf(v86, (-4.371139e-8f), v90);
  const f32 v92 = fmaf(v86, 1.5707964f, v91);
  const f32 v93 = v92 * 2.1684043e-19f;
  const u32 v94 = (u32)v82;
  const bool v95 = v0 <= 3.4028235e38f;
  const f32 v96 = v95 ? v93 : __uint_as_float((u32)0x7fc00000);
  { const struct Results0 results = {v94, v96}; return results; }
}

struct Results1 { f32 out0; u32 out1; };
TRILERP_CALLEE struct Results1 trilerp_function_1(const char* const at0, const u64 at8, const u32 at16, const u32 v0, const u32 v1) {
  const char* const m0 = (const char*)at0;
  char* const m1 = global_bytes(at8);
  f32 v41;
  u32 v42;
  {
    const bool v2 = 100u < v0;
    if (v2) {
      v41 = 0.0f;
      v42 = v1;
      goto L1;
    }
    const u32 v4 = v1 + 1u;
    f32 v5 = 0;
    { v5 = *(f32*)(((char*)m0 + 0) + 0); }
    const u32 v97 = at16;
    const bool v6 = v0 < v97;
    f32 v98 = 0;
    if (v6) { v98 = *(f32*)(((char*)m1 + (u64)v0 * 4 + 0) + 0); }
    const f32 v7 = v5 * v98;
    const f32 v99 = fabsf(v7);
    const f32 v9 = fmaf(v99, 0.63661975f, 12582912.0f);
    const f32 v100 = v9 - 12582912.0f;
    const f32 v10 = fmaf(v100, (-1.5707964f), v99);
    const f32 v11 = fmaf(v100, 4.371139e-8f, v10);
    const f32 v12 = fmaf(v100, 1.7151245e-15f, v11);
    const u32 v101 = (u32)__float_as_uint(v9);
    const bool v102 = 131072.0f <= v99;
    u32 v15;
    f32 v103;
    if (v102) {
      u32 v14 = 0;
      f32 v104 = 0;
      { const struct Results0 t = trilerp_function_0(v99); v14 = t.out0; v104 = t.out1; }
      v15 = v14;
      v103 = v104;
    } else {
      v15 = v101;
      v103 = v12;
    }
    const f32 v16 = v103 * v103;
    const f32 v18 = fmaf(v16, (-0.00019507846f), 0.008332106f);
    const f32 v19 = fmaf(v16, v18, (-0.16666654f));
    const f32 v105 = v16 * v19;
    const f32 v20 = fmaf(v103, v105, v103);
    const f32 v106 = fmaf(v16, 2.4431201e-5f, (-0.0013887304f));
    const f32 v23 = fmaf(v16, v106, 0.041666646f);
    const f32 v24 = fmaf(v16, v23, (-0.5f));
    const f32 v26 = fmaf(v16, v24, 1.0f);
    const u32 v27 = v15 & 1u;
    const bool v29 = v27 != 0u;
    const f32 v30 = v29 ? v26 : v20;
    const u32 v32 = (u32)((u32)v15 << (30u & 31));
    const u32 v33 = (u32)__float_as_uint(v30);
    const u32 v35 = v32 & 2147483648u;
    const u32 v36 = v33 ^ v35;
    const u32 v37 = (u32)__float_as_uint(v7);
    const u32 v38 = v37 & 2147483648u;
    const u32 v39 = v36 ^ v38;
    const f32 v40 = __uint_as_float(v39);
    v41 = v40;
    v42 = v4;
  }
  L1:;
  { const struct Results1 results = {v41, v42}; return results; }
}

extern "C" __global__ void __launch_bounds__(64) trilerp_kernel(const TRILERP_GRID_CONSTANT struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at8);
  const u32 v3 = (threadIdx).x;
  f32 v99 = 0;
  u32 v8 = 0;
  { const struct Results1 t = trilerp_function_1((const char*)arguments.at0, arguments.at8, arguments.at16, v3, 0u); v99 = t.out0; v8 = t.out1; }
  f32 v107 = 0;
  u32 v9 = 0;
  { const struct Results1 t = trilerp_function_1((const char*)arguments.at0, arguments.at8, arguments.at16, v8, v8); v107 = t.out0; v9 = t.out1; }
  __syncthreads();
  const u32 v108 = v3 + 128u;
  const u32 v10 = arguments.at16;
  const bool v109 = v108 < v10;
  const f32 v11 = v99 + v107;
  if (v109) { *(f32*)(((char*)m0 + (u64)v108 * 4 + 0) + 0) = v11; }
}
