//! Registers, and arithmetic over their lanes.
//!
//! `unsafe` here only enters code that is compiled for instructions which the CPU was seen to have.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use trilerp_compiler::ir::meaning::{self, Consumer, Word};
use trilerp_compiler::ir::{Pure, Scalar};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// One value in every lane: as `u64` for the 64-bit types, and as `u32` for the others.
#[derive(Default)]
pub struct Register(Box<[Line]>);

pub const fn is_wide(ty: Scalar) -> bool {
    ty.bytes() == 8
}

impl Register {
    pub fn new(lanes: usize) -> Self {
        Self(vec![Line::zeroed(); lanes.div_ceil(8)].into())
    }

    #[inline(always)]
    pub fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn get(&self, wide: bool, lane: usize) -> u64 {
        if wide { self.lanes::<u64>()[lane] } else { self.lanes::<u32>()[lane].into() }
    }

    #[inline(always)]
    pub fn set(&mut self, wide: bool, lane: usize, bits: u64) {
        if wide { self.lanes_mut()[lane] = bits } else { self.lanes_mut()[lane] = bits as u32 }
    }

    pub fn fill(&mut self, wide: bool, lanes: Range<usize>, bits: u64) {
        if wide { self.lanes_mut()[lanes].fill(bits) } else { self.lanes_mut()[lanes].fill(bits as u32) }
    }
}

/// Computes some lanes of a result from up to three operands.
pub type Computation = Box<dyn Fn(&mut Register, [&Register; 3], Range<usize>) + Send + Sync>;

/// The loop for `op`, whose first operand has the type `ty`.
pub fn computation(op: Pure, ty: Scalar) -> Option<Computation> {
    meaning::apply(op, ty, Vectorize)
}

struct Vectorize;

impl Consumer for Vectorize {
    type Output = Computation;

    fn unary<A: Word, R: Word>(self, f: impl Fn(A) -> R + Copy + Send + Sync + 'static) -> Computation {
        for_this_cpu(move |a: A, _: A, _: A| f(a))
    }

    fn binary<A: Word, B: Word, R: Word>(
        self,
        f: impl Fn(A, B) -> R + Copy + Send + Sync + 'static,
    ) -> Computation {
        for_this_cpu(move |a: A, b: B, _: A| f(a, b))
    }

    fn ternary<A: Word, C: Word>(
        self,
        f: impl Fn(A, A, C) -> A + Copy + Send + Sync + 'static,
    ) -> Computation {
        for_this_cpu(f)
    }
}

/// The lanes of one operand, cut to the range so that the loop needs no bounds check.
struct Operand<'a>(&'a [u32], &'a [u64]);

impl<'a> Operand<'a> {
    #[inline(always)]
    fn new<T: Word>(register: &'a Register, lanes: &Range<usize>) -> Self {
        match is_wide(T::TYPE) {
            true => Self(&[], &register.lanes()[lanes.start..][..lanes.len()]),
            false => Self(&register.lanes()[lanes.start..][..lanes.len()], &[]),
        }
    }

    #[inline(always)]
    fn at<T: Word>(&self, index: usize) -> T {
        T::unpack(if is_wide(T::TYPE) { self.1[index] } else { self.0[index].into() })
    }
}

#[inline(always)]
fn map<A: Word, B: Word, C: Word, R: Word>(
    f: impl Fn(A, B, C) -> R,
    result: &mut Register,
    [a, b, c]: [&Register; 3],
    lanes: Range<usize>,
) {
    let (a, b, c) =
        (Operand::new::<A>(a, &lanes), Operand::new::<B>(b, &lanes), Operand::new::<C>(c, &lanes));
    // Indexing by a plain counter is the form in which the compiler sees that all four lengths agree.
    #[allow(clippy::needless_range_loop)]
    if is_wide(R::TYPE) {
        let out = &mut result.lanes_mut::<u64>()[lanes.start..][..lanes.len()];
        for i in 0..lanes.len() {
            out[i] = f(a.at(i), b.at(i), c.at(i)).pack();
        }
    } else {
        let out = &mut result.lanes_mut::<u32>()[lanes.start..][..lanes.len()];
        for i in 0..lanes.len() {
            out[i] = f(a.at(i), b.at(i), c.at(i)).pack() as u32;
        }
    }
}

fn for_this_cpu<A: Word, B: Word, C: Word, R: Word>(
    f: impl Fn(A, B, C) -> R + Copy + Send + Sync + 'static,
) -> Computation {
    Box::new(move |result, operands, lanes| {
        vectorized(
            #[inline(always)]
            || map(f, result, operands, lanes),
        )
    })
}

/// Runs `work`, which must be inlined, with the widest vectors that the CPU has.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! try_features {
            ($($feature:tt)*) => {
                if $(std::arch::is_x86_feature_detected!($feature))&* {
                    $(#[target_feature(enable = $feature)])*
                    fn run<T>(work: impl FnOnce() -> T) -> T {
                        work()
                    }
                    // SAFETY: the CPU has every feature that `run` enables.
                    return unsafe { run(work) };
                }
            };
        }
        try_features!("avx512f" "avx512dq" "avx512vl" "avx512bw" "avx512cd");
        try_features!("avx2" "fma");
    }
    work()
}
