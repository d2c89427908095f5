//! The types of values.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The type of a value. Its bits are kept zero-extended in a `u64`, and `true` is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Its size in memory.
    #[inline]
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Whether it is `f16`, `f32` or `f64`.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is a signed or an unsigned integer.
    #[inline]
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32 | Self::I64 | Self::U64)
    }

    /// Whether it is a signed integer.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I32 | Self::I64)
    }

    /// The unsigned integer that holds its bits.
    #[inline]
    pub const fn unsigned(self) -> Self {
        if self.bytes() == 8 { Self::U64 } else { Self::U32 }
    }

    /// The type of a float's derivatives.
    pub const fn real(self) -> Self {
        if matches!(self, Self::F64) { self } else { Self::F32 }
    }

    /// Its value with every bit set.
    #[inline]
    pub const fn ones(self) -> u64 {
        if matches!(self, Self::Bool) { 1 } else { u64::MAX >> (64 - 8 * self.bytes()) }
    }

    /// The bits of `number`, rounded or saturated to this type.
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Self::Bool => (number != 0.0).into(),
            Self::I32 => (number as i32 as u32).into(),
            Self::U32 => (number as u32).into(),
            Self::I64 => number as i64 as u64,
            Self::U64 => number as u64,
            Self::F16 => half::f16::from_f32(number as f32).to_bits().into(),
            Self::F32 => (number as f32).to_bits().into(),
            Self::F64 => number.to_bits(),
        }
    }
}

/// A scalar as it lies in memory. A texel's `u32` may be stored in its low one or two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Stored {
    pub ty: Scalar,
    pub bytes: u32,
}

impl From<Scalar> for Stored {
    fn from(ty: Scalar) -> Self {
        Self { ty, bytes: ty.bytes() }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
