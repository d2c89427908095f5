// An address space cast would say the same, but then NVRTC hangs on some kernels with dependent loads.
TRILERP_HELPER char* global_bytes(u64 address) { __builtin_assume(__isGlobal((char*)address)); return (char*)address; }
template <class T> TRILERP_HELPER T load_only(const T* place) { return __ldg(place); }
TRILERP_HELPER u32 pinned(u32 a) { asm("" : "+r"(a)); return a; }
TRILERP_HELPER u64 pinned(u64 a) { asm("" : "+l"(a)); return a; }
TRILERP_HELPER u32 permute_bytes(u32 a, u32 b, u32 s) { asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(s)); return a; }
TRILERP_HELPER u64 votes_of_lanes(bool vote) { return __ballot_sync(~0u, vote); }
TRILERP_HELPER u32 word_of_lane(u32 word, u32 lane) { return __shfl_sync(~0u, word, lane); }

// These instructions order -0 below +0. fminf need not.
TRILERP_HELPER f32 min_f32(f32 a, f32 b) { asm("min.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
TRILERP_HELPER f32 max_f32(f32 a, f32 b) { asm("max.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
TRILERP_HELPER f64 min_f64(f64 a, f64 b) { asm("min.f64 %0, %0, %1;" : "+d"(a) : "d"(b)); return a; }
TRILERP_HELPER f64 max_f64(f64 a, f64 b) { asm("max.f64 %0, %0, %1;" : "+d"(a) : "d"(b)); return a; }

TRILERP_HELPER f32 f16_to_f32(f16 a) { f32 r; asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(a)); return r; }
TRILERP_HELPER f16 f32_to_f16(f32 a) { f16 r; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(r) : "f"(a)); return r; }

// These saturate at the largest integer that the float holds, and turn a NaN into 0.
TRILERP_HELPER i32 f32_to_i32(f32 a) { i32 r; asm("cvt.rzi.s32.f32 %0, %1;" : "=r"(r) : "f"(a)); return min(r, 0x7fffff80); }
TRILERP_HELPER u32 f32_to_u32(f32 a) { u32 r; asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(r) : "f"(a)); return min(r, 0xffffff00u); }
TRILERP_HELPER i64 f32_to_i64(f32 a) { return a == a ? (i64)min_f32(max_f32(a, -9223372036854775808.0f), 9223371487098961920.0f) : 0; }
TRILERP_HELPER u64 f32_to_u64(f32 a) { return (u64)min_f32(max_f32(a, 0.0f), 18446742974197923840.0f); }
TRILERP_HELPER i32 f64_to_i32(f64 a) { i32 r; asm("cvt.rzi.s32.f64 %0, %1;" : "=r"(r) : "d"(a)); return a == a ? r : 0; }
TRILERP_HELPER u32 f64_to_u32(f64 a) { u32 r; asm("cvt.rzi.u32.f64 %0, %1;" : "=r"(r) : "d"(a)); return a == a ? r : 0; }
TRILERP_HELPER i64 f64_to_i64(f64 a) { return a == a ? (i64)min_f64(max_f64(a, -9223372036854775808.0), 9223372036854774784.0) : 0; }
TRILERP_HELPER u64 f64_to_u64(f64 a) { return (u64)min_f64(max_f64(a, 0.0), 18446744073709549568.0); }

// The hardware's add flushes denormals. With an addend this large that changes nothing, and the sum is normal or zero.
TRILERP_HELPER f32 atomic_add_f32(f32* place, f32 addend) {
  if (fabsf(addend) >= 1e-29f) return atomicAdd(place, addend);
  u32 seen = *(volatile u32*)place, expected;
  do {
    expected = seen;
    seen = atomicCAS((u32*)place, expected, __float_as_uint(__uint_as_float(expected) + addend));
  } while (seen != expected);
  return __uint_as_float(seen);
}

// These are volatile so that none is hoisted above the branch that checks its handle.
#define TRILERP_FOUR(kind) "=" kind(r.x), "=" kind(r.y), "=" kind(r.z), "=" kind(r.w)
TRILERP_HELPER uint4 fetch_1d(u64 t, i32 x) { uint4 r; asm volatile("tex.1d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5}];" : TRILERP_FOUR("r") : "l"(t), "r"(x)); return r; }
TRILERP_HELPER uint4 fetch_2d(u64 t, i32 x, i32 y) { uint4 r; asm volatile("tex.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];" : TRILERP_FOUR("r") : "l"(t), "r"(x), "r"(y)); return r; }
TRILERP_HELPER uint4 fetch_3d(u64 t, i32 x, i32 y, i32 z) { uint4 r; asm volatile("tex.3d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];" : TRILERP_FOUR("r") : "l"(t), "r"(x), "r"(y), "r"(z)); return r; }
TRILERP_HELPER uint4 gather_0(u64 t, f32 x, f32 y) { uint4 r; asm volatile("tld4.r.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];" : TRILERP_FOUR("r") : "l"(t), "f"(x), "f"(y)); return r; }
TRILERP_HELPER uint4 gather_1(u64 t, f32 x, f32 y) { uint4 r; asm volatile("tld4.g.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];" : TRILERP_FOUR("r") : "l"(t), "f"(x), "f"(y)); return r; }
TRILERP_HELPER float4 filter_2d(u64 t, f32 x, f32 y) { float4 r; asm volatile("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];" : TRILERP_FOUR("f") : "l"(t), "f"(x), "f"(y)); return r; }
TRILERP_HELPER float4 filter_3d(u64 t, f32 x, f32 y, f32 z) { float4 r; asm volatile("tex.3d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];" : TRILERP_FOUR("f") : "l"(t), "f"(x), "f"(y), "f"(z)); return r; }
