//! The intermediate representation: scalar SSA with structured control flow.
//!
//! A [`Function`] is a tree of [`Region`]s. A region runs its statements in order and ends in a [`Jump`]
//! to the [`Label`] of an enclosing [`Construct`], with values for that label:
//!
//! - A jump to a block or an `if` leaves it, and the values become its results.
//! - A jump to a loop starts it again, and the values become its parameters. Only a jump to an outer label
//!   leaves a loop.
//! - A jump to [`Label::EXIT`] returns.
//!
//! A region has no jump only when its last statement never finishes. A value is visible from its definition
//! to the end of its region, so whatever leaves a loop does so through a jump. Constants are visible everywhere.
//!
//! The first operand of every instruction that touches memory is its *guard*. Where that is false, a read
//! gives zeros and a write does nothing. A call has one too: where it is false, the callee does not run and the
//! results are zeros. Lowering puts bounds checks there, and predication adds the mask.
//! A guard alone keeps a load in range, except in a variable that is [unchecked](Function::unchecked).
//!
//! It has two [`Level`]s. In the high IR a [`Maths`] function and a [`TextureOp`] are single instructions, and
//! functions share variables. Inlining and expansion leave the low IR, which reaches textures by [`Texel`] primitives,
//! and whose calls pass only values.
//!
//! A [`Unit`] prints as text, and parses from it. This module imports no other.

mod argument;
mod build;
mod call;
mod flat;
mod fold;
mod interval;
pub mod meaning;
mod op;
mod scalar;
mod text;
mod texture;
mod types;
mod verify;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use argument::{Argument, ImageField};
pub(crate) use build::Builder;
pub use call::{Call, Unit};
pub(crate) use flat::{FlatArray, Variable};
pub(crate) use interval::Interval;
pub use op::{Atomic, Check, Effect, Id, Lanes, Link, Maths, Op, Pure, Texel};
pub use scalar::{Scalar, Stored};
pub(crate) use text::constant_text;
pub use texture::{Dimension, ITEM_AXES, LISTED_TAPS, Lookup, Staging, TextureKind, TextureOp};
pub use types::{Member, Type, TypeKind};
pub use verify::{Level, verify, verify_unit};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position in the function's table.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A scalar that is defined once.
    Value
    /// The name of a [`Construct`].
    Label
    /// A [`Memory`].
    MemoryId
    /// A [`Place`].
    PlaceId
    /// A [`Call`].
    CallId
    /// One of a [`Unit`]'s callees.
    FunctionId
}

impl Label {
    /// The end of the function.
    pub const EXIT: Self = Self(0);
}

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// The type of a [`Value`], and its bits if it is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Definition {
    pub ty: Scalar,
    pub constant: Option<u64>,
}

/// A range of bytes in the module's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Where a variable lives.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    /// One for each invocation.
    Private,
    /// One for each workgroup.
    Workgroup,
    /// These bytes, which never change.
    Constant(Arc<[u8]>),
    /// Among the launch's arguments, at [`Argument::Inline`] of this binding.
    Inline(u32),
    /// In device memory, at [`Argument::Address`] of the binding.
    #[allow(missing_docs)]
    Buffer { binding: u32, written: bool },
}

/// Which functions share a variable, until they are inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// None: each call has its own.
    Local,
    /// It is the caller's, at this position of [`Call::memories`].
    Parameter(u32),
    /// All that declare a variable with this number.
    Global(u32),
}

/// A variable.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Memory {
    pub space: Space,
    pub ty: Arc<Type>,
    pub linkage: Linkage,
}

impl Memory {
    /// Whether its contents can change during a launch.
    pub fn is_mutable(&self) -> bool {
        matches!(self.space, Space::Private | Space::Workgroup | Space::Buffer { written: true, .. })
    }
}

/// One step from a type to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Step {
    /// The member or element `index`, which lies `offset` bytes in.
    Fixed { index: u32, offset: u64 },
    /// The element that the instruction's next operand, a `u32`, names.
    Indexed { stride: u32 },
}

/// A typed path to a scalar or a vector in a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Place {
    pub memory: MemoryId,
    pub steps: Vec<Step>,
    pub scalar: Scalar,
    /// 1 for a scalar, else the length of the vector.
    pub width: u32,
}

impl Place {
    /// The byte offset when every index is zero.
    pub fn offset(&self) -> u64 {
        self.steps.iter().map(|step| if let Step::Fixed { offset, .. } = step { *offset } else { 0 }).sum()
    }

    /// The stride of each index.
    pub fn strides(&self) -> impl Iterator<Item = u32> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Indexed { stride } = step { Some(*stride) } else { None })
    }

    /// Splits the operands of a memory instruction into its guard, its indices and the rest.
    pub fn split<'a, T: Copy>(&self, operands: &'a [T]) -> (T, &'a [T], &'a [T]) {
        let (indices, rest) = operands[1..].split_at(self.strides().count());
        (operands[0], indices, rest)
    }
}

/// `results = op(operands)`
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Instruction {
    pub op: Op,
    pub operands: Values,
    pub results: Values,
    pub span: Span,
}

/// How a region ends.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Jump {
    pub target: Label,
    pub values: Values,
}

/// Statements, then a jump.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Region {
    pub statements: Vec<Statement>,
    pub jump: Option<Jump>,
}

/// The three forms of control flow.
#[derive(Clone, Debug)]
pub enum Control {
    /// Runs its region once.
    Block,
    /// Runs its first region if the condition holds, and its second if not.
    If(Value),
    /// Runs its region, at first with these values for its parameters.
    Loop(Values, Unroll),
}

/// Whether a loop may be unrolled, by trilerp or by a device's compiler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    /// Where that seems to pay.
    #[default]
    Freely,
    /// Never, since its body is large or rarely runs.
    Never,
}

/// A block, an `if` or a loop.
#[derive(Clone, Debug)]
pub struct Construct {
    /// Which of them it is.
    pub control: Control,
    /// Its name, for jumps.
    pub label: Label,
    /// The values that jumps to its label define: a loop's parameters, or the results of the others.
    pub values: Values,
    /// Two for an `if`, else one.
    pub regions: Vec<Region>,
}

impl Construct {
    /// Whether it is a loop.
    pub fn is_loop(&self) -> bool {
        matches!(self.control, Control::Loop(..))
    }

    /// Whether it is a loop that must not be unrolled.
    pub fn stays_rolled(&self) -> bool {
        matches!(self.control, Control::Loop(_, Unroll::Never))
    }

    /// The values that it reads on entry.
    pub fn operands(&self) -> &[Value] {
        match &self.control {
            Control::Block => &[],
            Control::If(condition) => std::slice::from_ref(condition),
            Control::Loop(initial, _) => initial,
        }
    }
}

/// A step of a region.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Statement {
    Instruction(Instruction),
    Construct(Construct),
}

/// What [`Region::walk`] meets.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Instruction(&'a Instruction),
    Construct(&'a Construct),
    Jump(&'a Jump),
}

impl<'a> Node<'a> {
    /// The values that it uses.
    pub fn operands(&self) -> &'a [Value] {
        match *self {
            Self::Instruction(instruction) => &instruction.operands,
            Self::Construct(construct) => construct.operands(),
            Self::Jump(jump) => &jump.values,
        }
    }
}

impl Region {
    /// Visits everything in this region and those within it, in source order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        for statement in &self.statements {
            match statement {
                Statement::Instruction(instruction) => visit(Node::Instruction(instruction)),
                Statement::Construct(construct) => {
                    visit(Node::Construct(construct));
                    construct.regions.iter().for_each(|region| region.walk(visit));
                }
            }
        }
        if let Some(jump) = &self.jump {
            visit(Node::Jump(jump));
        }
    }

    /// Visits every instruction in this region and those within it.
    pub fn for_each_instruction<'a>(&'a self, mut visit: impl FnMut(&'a Instruction)) {
        self.walk(&mut |node| {
            if let Node::Instruction(instruction) = node {
                visit(instruction);
            }
        });
    }

    /// The number of instructions here and within for which `test` holds.
    pub fn count(&self, test: impl Fn(&Instruction) -> bool) -> usize {
        let mut count = 0;
        self.for_each_instruction(|instruction| count += usize::from(test(instruction)));
        count
    }
}

/// A kernel or a function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// What it takes. An entry point takes nothing.
    pub parameters: Vec<Value>,
    /// What it returns.
    pub returns: Vec<Scalar>,
    /// The code.
    pub body: Region,
    /// One for each [`Value`].
    pub definitions: Vec<Definition>,
    /// One for each [`MemoryId`]. Some may be unused.
    pub memories: Vec<Memory>,
    /// One for each [`PlaceId`].
    pub places: Vec<Place>,
    /// One for each [`CallId`].
    pub calls: Vec<Call>,
    /// The variables whose indices may be in range only because of the branches around a load.
    pub unchecked: Vec<MemoryId>,
    /// One more than the highest [`Label`].
    pub labels: u32,
}

impl Function {
    /// The type of a value.
    pub fn ty(&self, value: Value) -> Scalar {
        self.definitions[value.index()].ty
    }

    /// The bits of a value, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<u64> {
        self.definitions[value.index()].constant
    }

    /// A place.
    pub fn place(&self, id: PlaceId) -> &Place {
        &self.places[id.index()]
    }

    /// The variable that an operation touches.
    pub fn memory_of(&self, op: Op) -> Option<MemoryId> {
        match op {
            Op::Load(place) | Op::Store(place) | Op::Atomic(_, place) => Some(self.place(place).memory),
            Op::Clear(memory) => Some(memory),
            _ => None,
        }
    }

    /// Whether a load from this place is safe only where it stands.
    pub fn is_unchecked(&self, id: PlaceId) -> bool {
        let place = self.place(id);
        self.unchecked.contains(&place.memory) && place.strides().next().is_some()
    }

    /// The variables that the code touches, in order.
    pub fn used_memories(&self) -> impl Iterator<Item = (MemoryId, &Memory)> {
        let mut used = vec![false; self.memories.len()];
        self.body.for_each_instruction(|instruction| {
            if let Some(memory) = self.memory_of(instruction.op) {
                used[memory.index()] = true;
            }
            if let Op::Call(call) = instruction.op {
                self.calls[call.index()].memories.iter().for_each(|memory| used[memory.index()] = true);
            }
        });
        (0..).map(MemoryId).zip(&self.memories).filter(move |(id, _)| used[id.index()])
    }

    /// The bytes that the used variables in `space` need, each aligned to 16.
    pub fn bytes_in(&self, space: &Space) -> u64 {
        let in_space = self.used_memories().filter(|(_, memory)| memory.space == *space);
        in_space.map(|(_, memory)| memory.ty.size.next_multiple_of(16)).sum()
    }
}
