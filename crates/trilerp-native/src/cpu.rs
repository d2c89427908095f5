//! The CPUs for which code is generated.

use trilerp_compiler::vector::{Features, MaskedAccess};

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// With its DQ, VL and BW parts, and all of [`Avx2`](Self::Avx2).
    Avx512,
    /// With FMA and BMI2.
    Avx2,
    /// Vectors of 128 bits: SSE on x86-64, and NEON on AArch64.
    Baseline,
}

#[cfg(target_arch = "x86_64")]
macro_rules! has_x86_features {
    ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! has_x86_features {
    ($($feature:tt)*) => {
        false
    };
}

pub(crate) fn has_sse41() -> bool {
    has_x86_features!("sse3" "ssse3" "sse4.1")
}

impl InstructionSet {
    /// Those that this CPU has, the widest first.
    pub fn present() -> impl Iterator<Item = Self> {
        let has_avx2 = has_x86_features!("avx2" "fma" "bmi1" "bmi2");
        let has_avx512 = has_avx2 && has_x86_features!("avx512f" "avx512dq" "avx512vl" "avx512bw");
        let sets = [(Self::Avx512, has_avx512), (Self::Avx2, has_avx2), (Self::Baseline, true)];
        sets.into_iter().filter_map(|(set, is_present)| is_present.then_some(set))
    }

    /// The word by which a device's options name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Baseline => "baseline",
        }
    }

    /// The 32-bit lanes of a register.
    pub fn lanes(self) -> u32 {
        match self {
            Self::Avx512 => 16,
            Self::Avx2 => 8,
            Self::Baseline => 4,
        }
    }

    /// Whether this CPU has AVX-512's permutations of bytes too, as all have from Ice Lake and Zen 4 on.
    pub fn has_windows(self) -> bool {
        self == Self::Avx512 && has_x86_features!("avx512vbmi")
    }

    /// What the vector IR may use. `shares_memory` says whether a launch may have several threads.
    pub fn features(self, shares_memory: bool) -> Features {
        let masked_access = match self {
            Self::Avx512 => MaskedAccess::Free,
            Self::Avx2 => MaskedAccess::Words,
            Self::Baseline => MaskedAccess::Absent,
        };
        let converts_all_integers = self == Self::Avx512;
        Features { masked_access, converts_all_integers, has_windows: self.has_windows(), shares_memory }
    }
}

/// How lanes load from scattered addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathers {
    /// By a plain load for each lane.
    Loads,
    /// By AVX-512's gather instructions, where one fits.
    Instructions,
}

impl Gathers {
    /// The quicker on this CPU. AMD's gathers are microcoded, and Intel's were slowed by its fix for Downfall. Those
    /// with AVX512-FP16, from Sapphire Rapids on, need no such fix.
    pub fn quickest() -> Self {
        if has_x86_features!("avx512fp16") { Self::Instructions } else { Self::Loads }
    }
}

/// What code is generated for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Cpu {
    pub instruction_set: InstructionSet,
    pub gathers: Gathers,
    /// Whether x86-64's [`Baseline`](InstructionSet::Baseline) does without SSE4.1, though this CPU may have it.
    pub is_limited_to_sse2: bool,
}
