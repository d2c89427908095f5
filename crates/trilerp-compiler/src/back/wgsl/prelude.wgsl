// Drivers may assume that no float is NaN, so these look at bits.
fn is_nan_f32(a: f32) -> bool { return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u; }
// The signs settle which of two zeros it is.
fn min_of_numbers(a: f32, b: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(min(a, b)) | ((bitcast<u32>(a) | bitcast<u32>(b)) & 0x80000000u));
}
fn max_of_numbers(a: f32, b: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(max(a, b)) & ((bitcast<u32>(a) & bitcast<u32>(b)) | 0x7fffffffu));
}
fn min_f32(a: f32, b: f32) -> f32 { return select(select(min_of_numbers(a, b), b, is_nan_f32(a)), a, is_nan_f32(b)); }
fn max_f32(a: f32, b: f32) -> f32 { return select(select(max_of_numbers(a, b), b, is_nan_f32(a)), a, is_nan_f32(b)); }
fn positive_part(a: f32) -> f32 { return bitcast<f32>(select(0u, bitcast<u32>(a), bitcast<u32>(a) <= 0x7f800000u)); }

// WGSL lets these be off by a few ULP, and lets a quotient by a huge number be zero. One Newton step corrects both.
fn refined(guess: f32, slope: f32, divisor: f32, dividend: f32, zero: u32) -> f32 {
  let held = bitcast<f32>(bitcast<u32>(guess) ^ zero);
  let better = fma_f32(fma_f32(-held, divisor, dividend), slope, held);
  let is_normal = (bitcast<u32>(better) & 0x7fffffffu) - 0x800000u < 0x7f000000u;
  return select(held, better, is_normal);
}
fn quotient(a: f32, b: f32, zero: u32) -> f32 {
  let scale = select(select(1.0f, 0x1p32f, abs(b) < 0x1p-90f && abs(a) < 0x1p90f), 0x1p-32f, abs(b) > 0x1p90f);
  let scaled = bitcast<vec2f>(bitcast<vec2u>(vec2(a, b) * scale) ^ vec2(zero));
  return refined(scaled.x / scaled.y, 1.0 / scaled.y, scaled.y, scaled.x, zero);
}
fn root(a: f32, zero: u32) -> f32 {
  let guess = sqrt(a);
  return refined(guess, 0.5 / guess, guess, a, zero);
}

// An f16 is its bits. WGSL leaves open how its own conversions round.
fn f16_to_f32(a: u32) -> f32 {
  let size = a & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  return bitcast<f32>(select(normal, bitcast<u32>(f32(size) * 0x1p-24f), size < 0x400u) | ((a & 0x8000u) << 16u));
}
fn f32_to_f16(a: f32) -> u32 {
  let size = bitcast<u32>(a) & 0x7fffffffu;
  let normal = min((size - 0x38000000u + 0xfffu + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  let finite = select(normal, u32(round(abs(a) * 0x1p24f)), size < 0x38800000u);
  return select(finite, 0x7e00u, size > 0x7f800000u) | ((bitcast<u32>(a) >> 16u) & 0x8000u);
}

fn countOneBits_u64(a: u64) -> u64 { return u64(countOneBits(u32(a)) + countOneBits(u32(a >> 32u))); }
fn reverseBits_u64(a: u64) -> u64 { return (u64(reverseBits(u32(a))) << 32u) | u64(reverseBits(u32(a >> 32u))); }
fn countLeadingZeros_u64(a: u64) -> u64 {
  let high = u32(a >> 32u);
  return u64(select(countLeadingZeros(high), 32u + countLeadingZeros(u32(a)), high == 0u));
}
