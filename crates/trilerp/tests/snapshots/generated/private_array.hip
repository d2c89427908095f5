struct alignas(16) Arguments {
  u64 at0; // Address(0)
  u32 at8; // Workgroups(0)
  u32 at12; // Workgroups(1)
  u32 at16; // Workgroups(2)
  u32 at20; // BlockSize(0)
  u32 at24; // BlockSize(1)
  u32 at28; // BlockSize(2)
  u32 at32; // Length(0)
};

alignas(16) static __device__ const u32 constant0[] = {
  0x2, 0x3, 0x5, 0x7, 0xb, 0xd, 0x11, 0x13,
  0x17, 0x1d, 0x1f, 0x25, 0x29, 0x2b, 0x2f, 0x35,
  0x3b,
};

extern "C" __global__ void __launch_bounds__(256) trilerp_kernel(const struct Arguments arguments) {
  char* const m0 = global_bytes(arguments.at0);
  alignas(16) char m1[320];
  const u32 v0 = arguments.at8;
  const u32 v1 = arguments.at12;
  const u32 v2 = arguments.at16;
  const u32 v3 = v0 * 64u;
  const u32 v4 = arguments.at20;
  const u32 v5 = arguments.at24;
  const u32 v6 = arguments.at28;
  const u32 v7 = (threadIdx).x;
  const u32 v8 = (threadIdx).y;
  const u32 v9 = (threadIdx).z;
  const u32 v10 = (blockIdx).x;
  const u32 v11 = (blockIdx).y;
  const u32 v12 = (blockIdx).z;
  const u32 v13 = v4 * v10;
  const u32 v14 = v5 * v11;
  const u32 v15 = v6 * v12;
  const u32 v16 = v7 + v13;
  {
    const u32 v17 = v16 & 63u;
    const u32 v18 = v3 - v13;
    const u32 v19 = v1 - v14;
    const u32 v20 = v2 - v15;
    const bool v21 = v18 <= v7;
    const bool v22 = v19 <= v8;
    const bool v23 = v20 <= v9;
    const bool v24 = v22 | v23;
    const bool v25 = v21 | v24;
    if (v25) {
      goto L1;
    }
    { for (u32 i = 0; i < 320; i++) m1[i] = 0; }
    const u32 v26 = arguments.at32;
    const bool v27 = v17 < v26;
    u32 v28 = 0;
    if (v27) { v28 = *(u32*)(((char*)m0 + (u64)v17 * 4 + 0) + 0); v28 = (u32)pinned((u32)v28); }
    const bool v29 = v28 < 17u;
    u32 v30 = 0;
    if (v29) { v30 = *(u32*)(((char*)constant0 + v28 * 4 + 0) + 0); }
    const bool v31 = v30 < 80u;
    if (v31) { *(u32*)(((char*)m1 + v30 * 4 + 0) + 0) = v17; }
    u32 v32 = 0;
    { v32 = *(u32*)(((char*)m1 + v17 * 4 + 0) + 0); }
    if (v27) { *(u32*)(((char*)m0 + (u64)v17 * 4 + 0) + 0) = v32; }
  }
  L1:;
}
