//! The sets of vector instructions for which native code is built.

use std::str::FromStr;

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Isa {
    pub name: &'static str,
    pub lanes: u32,
    /// They name each feature, so that a cache shared by different CPUs stays right.
    pub options: &'static [&'static str],
    is_present: fn() -> bool,
}

#[cfg(target_arch = "x86_64")]
macro_rules! x86 {
    ($name:literal, $lanes:literal: $($feature:tt)*) => {
        Isa {
            name: $name,
            lanes: $lanes,
            options: &[$(concat!("-m", $feature)),*],
            is_present: || $(std::arch::is_x86_feature_detected!($feature))&&*,
        }
    };
}

/// The widest first. The last is SSE2 on x86-64, and NEON on AArch64.
const ALL: &[Isa] = &[
    #[cfg(target_arch = "x86_64")]
    x86!("avx512", 16: "avx512f" "avx512dq" "avx512vl" "avx512bw" "fma" "bmi2"),
    #[cfg(target_arch = "x86_64")]
    x86!("avx2", 8: "avx2" "fma" "bmi2"),
    Isa { name: "baseline", lanes: 4, options: &[], is_present: || true },
];

impl Isa {
    fn present() -> impl Iterator<Item = Self> {
        ALL.iter().copied().filter(|isa| (isa.is_present)())
    }

    pub fn best() -> Self {
        Self::present().next().expect("every CPU has the baseline")
    }
}

impl FromStr for Isa {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::present().find(|isa| isa.name == name).ok_or_else(|| {
            let names = Vec::from_iter(Self::present().map(|isa| isa.name)).join(", ");
            Error::unsupported(format!("this CPU has no instruction set `{name}`: it has {names}"))
        })
    }
}
