//! The operations.

use super::{Function, MemoryId, PlaceId, Scalar};
use crate::library::Routine;
use crate::record::ImageField;

/// An operation whose result depends on its operands alone. [`meaning`](super::meaning) defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Pure {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    Abs,
    Min,
    Max,
    Fma,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    /// This and the next three are the device's own, for `fast-math`. Their last bits are not defined.
    Sin,
    Cos,
    Exp2,
    Log2,
    And,
    Or,
    Xor,
    Not,
    Shl,
    Shr,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    Eq,
    Ne,
    Lt,
    Le,
    /// `(if true, if false, condition)`
    Select,
    Convert(Scalar),
    /// An `f16` goes to and from the low half of a `u32`.
    Bitcast(Scalar),
}

/// Which invocation or thread this is, as a `u32`. The `u8` is an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    /// `global_invocation_id`. The grid pass replaces it and the next three.
    Global(u8),
    /// `local_invocation_id`
    Local(u8),
    /// `workgroup_id`
    Workgroup(u8),
    /// `num_workgroups`
    Workgroups(u8),
    /// The block's position among those launched.
    Block(u8),
    /// The thread's position in its block.
    Thread(u8),
    /// The position of the first thread in this one's vector.
    Vector,
    /// Which of a thread's invocations this is. Coarsening replaces it.
    Copy,
}

/// A value that the host passes with each launch. A `u32` field is a binding, and a `u8` an axis or a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// [`Geometry::workgroups`](crate::Geometry::workgroups)
    Workgroups(u8),
    /// [`Geometry::block`](crate::Geometry::block)
    BlockSize(u8),
    /// A zero that the device's compiler cannot see. See [`Target::reorders_floats`](crate::Target::reorders_floats).
    Zero,
    /// The number of blocks that share a looped grid.
    Blocks,
    /// The address of the three workgroup counts of an indirect launch.
    GridAddress,
    /// The address of a buffer, or of a table's slots.
    Address(u32),
    /// The address of the one allocation that holds a table's texels, on a device with no pointers.
    Arena(u32),
    /// The length of a buffer's runtime-sized array, or the number of a table's slots.
    Length(u32),
    /// The texture object over a buffer, whose texels have the given number of 32-bit words.
    BufferObject(u32, u8),
    /// The bytes of a small uniform. Only memory instructions read them.
    Inline(u32),
    /// Part of a texture.
    Image(u32, ImageField),
    /// A channel of a sampler's border colour, as the given type.
    Border(u32, u8, Scalar),
}

impl Argument {
    /// Its type.
    pub fn ty(self) -> Scalar {
        match self {
            Self::Workgroups(_)
            | Self::BlockSize(_)
            | Self::Blocks
            | Self::Zero
            | Self::Length(_)
            | Self::Inline(_) => Scalar::U32,
            Self::Image(_, ImageField::Size(_) | ImageField::Levels | ImageField::RowsPerSlice) => {
                Scalar::I32
            }
            Self::Image(_, ImageField::Stride(_) | ImageField::ChannelStride) => Scalar::I64,
            Self::GridAddress
            | Self::Address(_)
            | Self::Arena(_)
            | Self::BufferObject(..)
            | Self::Image(..) => Scalar::U64,
            Self::Border(_, _, ty) => ty,
        }
    }
}

/// A relaxed atomic access. All but `Store` give the old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Atomic {
    Load,
    Store,
    Exchange,
    /// `(expected, new)`. It never fails spuriously.
    CompareExchange,
    /// Replaces the value with `op(old, operand)`: `Add`, `Min`, `Max`, `And`, `Or` or `Xor`.
    Update(Pure),
}

/// The primitives on which the sampler stands. Operands start with the guard and a `u64` handle.
/// Bits travel as `u32` words, the lowest bytes first. A `window` holds an address in the handle's allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Texel {
    /// Reads 1, 2, 4, 8 or 16 aligned bytes `skip` bytes past a `u32` or `u64` offset from the handle.
    /// `mutable` says that the launch may also write them.
    Load { bytes: u8, skip: u8, mutable: bool, window: Argument },
    /// `(offset, words)`: writes as `Load` reads.
    Store { bytes: u8, skip: u8, window: Argument },
    /// `(offset, word)`: updates an aligned `u32` or `i32` as [`Atomic::Update`] does, and gives nothing.
    Atomic { op: Pure, ty: Scalar, window: Argument },
    /// Gives four words of the texel at `i32` coordinates, clamped.
    Fetch { axes: u8 },
    /// Gives one word of the four clamped texels around an `f32` corner: (0, 1), (1, 1), (1, 0), (0, 0).
    Gather { word: u8 },
    /// Gives four `f32` channels, blended linearly at `f32` coordinates as the texture object says.
    Filter { axes: u8 },
    /// `(coordinates, words)`: writes a texel of tiled storage at `i32` coordinates, which are in range.
    StoreTile { axes: u8, bytes: u8 },
}

impl Texel {
    /// The number of words that hold so many bytes.
    pub const fn words(bytes: u8) -> usize {
        bytes.div_ceil(4) as usize
    }
}

/// What the `checked` device is told. The guard says which invocations it concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// `(index, length)`: an `i64` index is out of range.
    Index,
    /// `(coordinates, size)`: so many `i32` lie outside a texture with so many `u32` sides.
    Texel,
    /// `(coordinates)`: one of these `f32` is a NaN.
    Coordinate,
    /// They wait for the workgroup.
    Barrier,
    /// They wait for their subgroup.
    SubgroupBarrier,
    /// They enter a loop that lies in so many constructs.
    Loop(u16),
    /// They start a turn of that loop.
    Turn(u16),
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Arithmetic.
    Pure(Pure),
    /// Reads a launch argument.
    Argument(Argument),
    /// Reads an id.
    Id(Id),
    /// `(guard, indices)`: gives each scalar of the place.
    Load(PlaceId),
    /// `(guard, indices, scalars)`
    Store(PlaceId),
    /// `(guard, indices, operands)`
    Atomic(Atomic, PlaceId),
    /// `(guard)`: zeroes a private variable. A whole workgroup shares the zeroing of one of its own.
    Clear(MemoryId),
    /// Reads or writes a texture.
    Texel(Texel),
    /// Waits for the block, and orders its memory accesses.
    Barrier,
    /// Whether the operand is true in any invocation that a mask covers: a block's, or a thread's copies.
    Any,
    /// Whether the operand is true in any lane of a vector.
    AnyLane,
    /// `(value, indices)`: the value, which was loaded between two barriers. It is uniform if the indices are.
    Uniform,
    /// True, but for a lane that predication has switched off.
    Present,
    /// The lanes of the subgroup in which the operand is true, as two `u32`. All its lanes must run it together.
    Ballot,
    /// `(word, lane)`: the `u32` that a lane of the subgroup gives. All its lanes must run it together.
    Shuffle,
    /// `(guard, details)`
    Check(Check),
    /// Calls the library. Inlining replaces it.
    Call(Routine),
}

/// What the optimiser may do with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Equal operands give equal results: it can be shared, or dropped if unused.
    None,
    /// Its result depends on when it runs: it can only be dropped if unused.
    Reads,
    /// It stays.
    Writes,
}

impl Op {
    /// Its effect, in the function that holds it.
    pub fn effect(self, function: &Function) -> Effect {
        match self {
            Self::Load(place) if function.memories[function.place(place).memory.index()].is_mutable() => {
                Effect::Reads
            }
            Self::Texel(Texel::Load { mutable: true, .. }) | Self::Atomic(Atomic::Load, _) => Effect::Reads,
            Self::Any | Self::AnyLane | Self::Uniform | Self::Present | Self::Ballot | Self::Shuffle => {
                Effect::Reads
            }
            Self::Store(_)
            | Self::Atomic(..)
            | Self::Clear(_)
            | Self::Barrier
            | Self::Check(_)
            | Self::Call(_) => Effect::Writes,
            Self::Texel(Texel::Store { .. } | Texel::Atomic { .. } | Texel::StoreTile { .. }) => {
                Effect::Writes
            }
            Self::Pure(_) | Self::Argument(_) | Self::Id(_) | Self::Load(_) | Self::Texel(_) => Effect::None,
        }
    }

    /// Whether its first operand is a guard.
    pub fn is_guarded(self) -> bool {
        matches!(
            self,
            Self::Load(_)
                | Self::Store(_)
                | Self::Atomic(..)
                | Self::Clear(_)
                | Self::Texel(_)
                | Self::Check(_)
        )
    }
}
