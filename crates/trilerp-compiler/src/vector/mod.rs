//! The vector IR: what a CPU runs. It is SSA over basic blocks, with explicit masks and addresses.
//!
//! A value is a scalar integer or `bool`, or a vector with one lane for each invocation. A vector of `bool` is a
//! *mask*. Every float is a vector, so a back end needs no scalar floating point. Branches are scalar.
//!
//! A call of the kernel runs one block of invocations. It is given only the address of its thread's [`scratch`]
//! memory, where it finds its arguments and keeps its variables. Barriers have been split, and every access has been
//! [classified](Access), so a back end only selects instructions.

mod build;
mod dominators;
mod finish;
pub mod scratch;
mod sink;
mod text;
mod verify;

use smallvec::SmallVec;

pub(crate) use build::Builder;
pub use verify::verify;

use crate::ir::{Pure, Scalar};

/// The lanes along each side of a square vector.
pub const SQUARE_SIDE: u32 = 4;
/// The texels along each side of a square [window](crate::ir::Texel::Window).
pub const WINDOW_SIDE: u32 = 8;

/// A scalar or a vector that is defined once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

/// The position of a [`Block`] in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);

impl Value {
    /// Its position in [`Function::definitions`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    /// Its position in [`Function::blocks`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// The type of a [`Value`]. There is no `f16`: its bits are held in a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Type {
    pub lane: Scalar,
    pub is_vector: bool,
}

impl Type {
    /// A vector of `bool`.
    pub const MASK: Self = Self::vector(Scalar::Bool);

    /// One number.
    pub const fn scalar(lane: Scalar) -> Self {
        Self { lane, is_vector: false }
    }

    /// A number for each lane.
    pub const fn vector(lane: Scalar) -> Self {
        Self { lane, is_vector: true }
    }
}

/// The type of a [`Value`], and the bits of every lane if it is a constant. Constants are visible everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Definition {
    pub ty: Type,
    pub constant: Option<u64>,
}

/// Which bytes an access reaches, with the operands that start it. An address is a scalar `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// `(address)`: one number. A load may give it in every lane of a vector.
    Uniform,
    /// `(address)`: a number for each lane, side by side. A mask takes four bytes a lane, in the back end's own form.
    Contiguous,
    /// `(address, mask)`: the same for the lanes of the mask. No other byte is touched, and other lanes load 0.
    Masked,
    /// `(address, mask, u32 indices)`: loads from `address + index * scale`. A lane outside the mask gives 0, but may
    /// read at index 0. Sixteen bytes give four vectors of words.
    Gathered {
        /// The bytes from one index to the next.
        scale: u32,
        /// Whether the index of each lane in the mask is below 2³¹.
        is_near: bool,
        /// Whether the next lanes are likely to go on in the same direction, as across a rotated image.
        prefetches: bool,
    },
}

/// A load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    /// Which bytes it reaches.
    pub access: Access,
    /// What is added to the address.
    pub offset: u32,
    /// The size of each number in memory. One or two bytes are the low ones of a `u32`.
    pub bytes: u8,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Arithmetic that [`is_primitive`], on scalars alone or on vectors alone. A shift's count is in range.
    Pure(Pure),
    /// `(a, b)`: the float `a` if it is less than `b`, and otherwise `b`.
    Least,
    /// `(a, b)`: the float `a` if it is greater than `b`, and otherwise `b`.
    Most,
    /// Rounds a float toward zero, to an integer type. Out of that type's range, the result is any number.
    Truncate(Scalar),
    /// The position of the lowest set bit of a scalar `u32`, which has one.
    TrailingZeros,
    /// A scalar in every lane.
    Splat,
    /// The integer or `bool` in lane 0.
    FirstLane,
    /// A mask as the low bits of a scalar `u32`.
    MaskBits,
    /// The low `u32` of each `u64`.
    LowWords,
    /// The high `u32` of each `u64`.
    HighWords,
    /// `(low, high)`: a `u64` from each pair of `u32`.
    JoinWords,
    /// The vector of `u32` at this position of [`Unit::tables`].
    Table(u32),
    /// `(a, b)`: each lane takes the `u32` that this table names, counting through `a` and then `b`.
    Permute(u32),
    /// `(words, lanes)`: each lane takes the `u32` of the lane that it names, which exists.
    Shuffle,
    /// `(indices, a, b)`: each lane takes the `u32` that its index names, modulo 32, counting through `a` and then `b`.
    /// This and the next four need [`Features::has_windows`].
    PickWords,
    /// `(indices, a)` or `(indices, a, b)`: the same for each byte, modulo the bytes that there are.
    PickBytes,
    /// `(addresses)`: each of 2, 4 or 8 equal parts of a vector starts with so many bytes from its own address.
    /// Its other bytes are any.
    LoadPieces(u8),
    /// `(four addresses, words)`: writes so many bytes from the start of each quarter of a vector.
    StorePieces(u8),
    /// `(address)`: says that this memory will soon be read. It need not exist.
    Prefetch,
    /// The address of the thread's [`scratch`] memory.
    Scratch,
    /// Reads memory, just once.
    Load(Transfer),
    /// Writes its last operand to memory. It is never [`Access::Gathered`].
    Store(Transfer),
    /// `(address, number)`: adds to a scalar that other threads share, and gives its old value.
    AtomicAdd,
    /// `(address, expected, new)`: replaces such a scalar if it is as expected, and gives its old value.
    CompareExchange,
    /// Has the host run this entry of [`scratch::HOST_OPERATIONS`], by [`scratch::evaluate`].
    Evaluate(u8),
    /// Calls the function at this position, which is before the caller's. Values pass through scratch memory.
    Call(u32),
}

impl Op {
    /// Whether it stays though nothing uses its results.
    pub fn has_effect(self) -> bool {
        use Op::*;
        matches!(
            self,
            Store(_) | StorePieces(_) | Prefetch | AtomicAdd | CompareExchange | Evaluate(_) | Call(_)
        )
    }
}

/// Whether every back end with these features has `op` for a first operand of type `ty`.
pub fn is_primitive(op: Pure, ty: Type, features: Features) -> bool {
    use Pure::*;
    use Scalar::{F32, F64, I32, I64, U32, U64};
    let Type { lane, is_vector } = ty;
    match op {
        _ if lane == Scalar::Bool => matches!(op, And | Or | Xor) || op == Select && !is_vector,
        Add | Sub | Mul | Eq | Ne | Lt | Le | Select => true,
        And | Or | Xor | Shl | Shr => lane.is_integer(),
        Min | Max => is_vector && matches!(lane, I32 | U32),
        Div | Neg | Fma | Sqrt | Floor | Ceil | Trunc | Round => lane.is_float(),
        Bitcast(to) => to != Scalar::F16 && (is_vector || to.is_integer()),
        Convert(to) if !is_vector => to.is_integer() && to.bytes() != lane.bytes(),
        Convert(to) => match (lane, to) {
            (I32, F32 | F64) | (I32 | U32, I64 | U64) | (F32, F64) | (F64, F32) => true,
            (U32, F32 | F64) | (I64 | U64, F64) => features.converts_all_integers,
            _ => false,
        },
        _ => false,
    }
}

/// `results = op(operands)`
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Instruction {
    pub op: Op,
    pub operands: Values,
    pub results: Values,
}

/// How a block ends.
#[derive(Clone, Debug, Default)]
pub enum Exit {
    /// Goes to a block, with values for its parameters.
    Jump(BlockId, Values),
    /// Goes to the first block if a scalar `bool` holds, and else to the second. Nothing else goes to either.
    Branch(Value, [BlockId; 2]),
    /// Leaves the function.
    #[default]
    Return,
}

impl Exit {
    /// The blocks to which it may go.
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Jump(target, _) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Return => &[],
        }
    }

    fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Jump(_, values) => values,
            Self::Branch(condition, _) => std::slice::from_mut(condition),
            Self::Return => &mut [],
        }
    }

    /// The values that it reads.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_, values) => values,
            Self::Branch(condition, _) => std::slice::from_ref(condition),
            Self::Return => &[],
        }
    }
}

/// Instructions that run in order.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    /// Whether it rarely runs.
    pub is_cold: bool,
    /// The loops around it, but for those that a barrier splits.
    pub loop_depth: usize,
}

/// A control-flow graph.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The first is the entry. Each can be reached, and comes after those that dominate it.
    pub blocks: Vec<Block>,
    /// One for each [`Value`].
    pub definitions: Vec<Definition>,
}

impl Function {
    /// The type of a value.
    pub fn ty(&self, value: Value) -> Type {
        self.definitions[value.index()].ty
    }

    /// The bits of each lane of a value, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<u64> {
        self.definitions[value.index()].constant
    }
}

/// Which [`Access::Masked`] a back end has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskedAccess {
    /// None.
    Absent,
    /// Those of four or eight bytes, which are slower than plain ones.
    Words,
    /// All, and they cost nothing.
    Free,
}

/// What a back end has beyond the operations that all have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// Its masked accesses.
    pub masked_access: MaskedAccess,
    /// Whether it converts between `u32` and floats, and between 64-bit integers and `f64`. All convert `i32`.
    pub converts_all_integers: bool,
    /// Whether its 16 lanes can [pick](Op::PickWords) their own words and bytes, and lie in memory in pieces.
    pub has_windows: bool,
    /// Whether other threads may run blocks of the launch at the same time.
    pub shares_memory: bool,
}

/// A kernel, with all that it needs.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The kernel is the last.
    pub functions: Vec<Function>,
    /// The lanes of a vector: 4, 8 or 16.
    pub lanes: u32,
    /// What it was made for.
    pub features: Features,
    /// Constant vectors whose lanes differ.
    pub tables: Vec<Vec<u32>>,
    /// The kernel's constant arrays. Their address goes in [`scratch::CONSTANTS`].
    pub constants: Vec<u8>,
    /// The size of its block of arguments.
    pub argument_bytes: u32,
    /// The size of its scratch memory: a multiple of [`scratch::ALIGNMENT`].
    pub scratch_bytes: u32,
}

impl Unit {
    /// Whether the kernel never changes this place in scratch memory.
    pub fn is_read_only(&self, place: u32) -> bool {
        let arguments = scratch::ARGUMENTS..scratch::ARGUMENTS + self.argument_bytes;
        arguments.contains(&place) || (scratch::BLOCK..scratch::VOTES).contains(&place)
    }
}
