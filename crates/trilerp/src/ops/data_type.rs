//! The number types of arrays.

use std::fmt;

use bytemuck::pod_read_unaligned as read;

use crate::{Component, Scalar, f16};

/// The type of an array's numbers: any that a texel or a buffer can hold.
///
/// ```
/// let ty = trilerp::ops::DataType::I64;
/// assert_eq!((ty.bytes(), ty.is_float(), ty.is_signed_integer(), ty.component()), (8, false, true, None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
    /// bfloat16: the upper half of an `f32`.
    BF16,
}

use DataType::*;

impl DataType {
    /// Every type.
    pub const ALL: &[Self] = &[U8, I8, U16, I16, U32, I32, U64, I64, F16, F32, F64, BF16];

    /// NumPy's word for its kind, its size in bytes, and what it is in a texel.
    fn facts(self) -> (&'static str, usize, Option<Component>) {
        match self {
            U8 => ("uint", 1, Some(Component::U8)),
            I8 => ("int", 1, Some(Component::I8)),
            U16 => ("uint", 2, Some(Component::U16)),
            I16 => ("int", 2, Some(Component::I16)),
            U32 => ("uint", 4, Some(Component::U32)),
            I32 => ("int", 4, Some(Component::I32)),
            U64 => ("uint", 8, None),
            I64 => ("int", 8, None),
            F16 => ("float", 2, Some(Component::F16)),
            BF16 => ("bfloat", 2, Some(Component::BF16)),
            F32 => ("float", 4, Some(Component::F32)),
            F64 => ("float", 8, Some(Component::F64)),
        }
    }

    /// Its size in bytes.
    pub fn bytes(self) -> usize {
        self.facts().1
    }

    /// What it is in a texel. Textures hold no 64-bit integers.
    pub fn component(self) -> Option<Component> {
        self.facts().2
    }

    /// The type of a texel's channels.
    #[doc(hidden)]
    pub fn of_component(component: Component) -> Option<Self> {
        Self::ALL.iter().copied().find(|ty| ty.component() == Some(component))
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64)
    }

    /// Whether it is a signed integer type.
    pub fn is_signed_integer(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// Whether it holds numbers that `f32` cannot. The operations blend those in `f64`.
    #[doc(hidden)]
    pub fn needs_f64(self) -> bool {
        self.bytes() >= 4 && self != F32
    }

    /// The type of a buffer's scalars.
    pub(crate) fn of_scalar(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => U8,
            Scalar::U32 => U32,
            Scalar::I32 => I32,
            Scalar::U64 => U64,
            Scalar::I64 => I64,
            Scalar::F16 => F16,
            Scalar::F32 => F32,
            Scalar::F64 => F64,
        }
    }

    /// The number in `bytes`.
    ///
    /// # Panics
    /// If they are not as many as its size.
    #[doc(hidden)]
    pub fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            U8 => read::<u8>(bytes).into(),
            I8 => read::<i8>(bytes).into(),
            U16 => read::<u16>(bytes).into(),
            I16 => read::<i16>(bytes).into(),
            U32 => read::<u32>(bytes).into(),
            I32 => read::<i32>(bytes).into(),
            U64 => read::<u64>(bytes) as f64,
            I64 => read::<i64>(bytes) as f64,
            F16 => read::<f16>(bytes).into(),
            BF16 => read::<half::bf16>(bytes).into(),
            F32 => read::<f32>(bytes).into(),
            F64 => read::<f64>(bytes),
        }
    }
}

/// It prints as NumPy names it: `uint8`, `float32`.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.facts().0, 8 * self.bytes())
    }
}
