//! x86 instructions over virtual registers.

use iced_x86::{Code, Mnemonic, Register};
use regalloc2::{Block, RegClass, VReg};
use smallvec::SmallVec;

/// The part of a register that an instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Byte,
    Word,
    Dword,
    Qword,
    Xmm,
    Ymm,
    Zmm,
    /// One of AVX-512's mask registers.
    Mask,
}

/// regalloc2 has three classes, and does not mind what they hold.
pub(super) const GENERAL: RegClass = RegClass::Int;
pub(super) const VECTOR: RegClass = RegClass::Float;
pub(super) const MASK: RegClass = RegClass::Vector;

impl Width {
    pub fn of_integer(bytes: u32) -> Self {
        [Self::Byte, Self::Word, Self::Dword, Self::Qword][bytes.ilog2() as usize]
    }

    pub fn of_vector(bytes: u32) -> Self {
        [Self::Xmm, Self::Ymm, Self::Zmm][bytes.ilog2() as usize - 4]
    }

    pub fn bytes(self) -> u32 {
        if self == Self::Mask { 8 } else { 1 << self as u32 }
    }

    pub fn class(self) -> RegClass {
        match self {
            Self::Byte | Self::Word | Self::Dword | Self::Qword => GENERAL,
            Self::Xmm | Self::Ymm | Self::Zmm => VECTOR,
            Self::Mask => MASK,
        }
    }

    /// This part of the register that has this number in its class.
    pub fn register(self, number: usize) -> Register {
        let first = match self {
            // AH, CH, DH and BH come between.
            Self::Byte if number >= 4 => Register::AH,
            Self::Byte => Register::AL,
            Self::Word => Register::AX,
            Self::Dword => Register::EAX,
            Self::Qword => Register::RAX,
            Self::Xmm => Register::XMM0,
            Self::Ymm => Register::YMM0,
            Self::Zmm => Register::ZMM0,
            Self::Mask => Register::K0,
        };
        first + number as u32
    }
}

/// A virtual register. One that holds a 32-bit integer has zeros above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reg {
    pub id: VReg,
    pub width: Width,
}

impl Reg {
    pub fn at(self, width: Width) -> Self {
        Self { width, ..self }
    }
}

/// Holds the address of the thread's scratch memory throughout.
pub(super) const SCRATCH: Register = Register::RBX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Scratch,
    /// The constants before the code.
    Pool,
    Register(VReg),
}

/// `base + index * scale + displacement`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub base: Base,
    pub index: Option<(Reg, u32)>,
    pub displacement: i32,
}

impl Address {
    pub fn scratch(offset: u32) -> Self {
        Self { base: Base::Scratch, index: None, displacement: offset as i32 }
    }

    pub fn at(register: Reg) -> Self {
        Self { base: Base::Register(register.id), index: None, displacement: 0 }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self { displacement: self.displacement + bytes as i32, ..self }
    }
}

/// How much an instruction reads or writes at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    Bytes(u32),
    /// A number of so many bytes, for every lane.
    Broadcast(u32),
    /// What the instruction's other operands imply.
    Implied,
}

/// An operand, in Intel's order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Arg {
    Def(Reg),
    /// Defines the first register in the place of the second.
    Modify(Reg, VReg),
    Use(Reg),
    /// A register, or its spill slot.
    Any(Reg),
    /// The first operand again, where its old value does not matter.
    Again,
    Memory(Address, Reach),
    Immediate(i64),
    /// Defines the first register in RAX, which holds the second before. It is not encoded.
    Accumulator(VReg, VReg),
}

/// The lanes that an AVX-512 instruction writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Masking {
    pub mask: VReg,
    /// Whether the others become zero.
    pub zeroes: bool,
}

/// A test of the flags. Each is next to its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Equal,
    NotEqual,
    Below,
    AboveOrEqual,
    BelowOrEqual,
    Above,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
}

const CONDITIONS: [(Condition, Code, Mnemonic, Mnemonic); 10] = {
    use {Condition::*, Mnemonic::*};
    [
        (Equal, Code::Je_rel32_64, Cmove, Sete),
        (NotEqual, Code::Jne_rel32_64, Cmovne, Setne),
        (Below, Code::Jb_rel32_64, Cmovb, Setb),
        (AboveOrEqual, Code::Jae_rel32_64, Cmovae, Setae),
        (BelowOrEqual, Code::Jbe_rel32_64, Cmovbe, Setbe),
        (Above, Code::Ja_rel32_64, Cmova, Seta),
        (Less, Code::Jl_rel32_64, Cmovl, Setl),
        (GreaterOrEqual, Code::Jge_rel32_64, Cmovge, Setge),
        (LessOrEqual, Code::Jle_rel32_64, Cmovle, Setle),
        (Greater, Code::Jg_rel32_64, Cmovg, Setg),
    ]
};

impl Condition {
    pub fn negated(self) -> Self {
        CONDITIONS[self as usize ^ 1].0
    }

    pub fn jump(self) -> Code {
        CONDITIONS[self as usize].1
    }

    pub fn conditional_move(self) -> Mnemonic {
        CONDITIONS[self as usize].2
    }

    pub fn set(self) -> Mnemonic {
        CONDITIONS[self as usize].3
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Needed only for what it defines.
    Pure(Mnemonic),
    /// Needed only for the flags that the next instruction reads.
    Test(Mnemonic),
    Effect(Mnemonic),
    Locked(Mnemonic),
    /// Calls a function, which preserves every register.
    Call(u32),
    /// Has the host run an operation, and preserves every register.
    Evaluate(u8),
    Jump,
    /// Goes to its block's first successor if the condition holds.
    Branch(Condition),
    Return,
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub kind: Kind,
    pub args: SmallVec<[Arg; 4]>,
    pub masking: Option<Masking>,
}

impl Instruction {
    /// The registers that it reads.
    fn uses(&self) -> impl Iterator<Item = VReg> {
        let of_arg = |arg: &Arg| match *arg {
            Arg::Modify(_, id)
            | Arg::Use(Reg { id, .. })
            | Arg::Any(Reg { id, .. })
            | Arg::Accumulator(_, id) => [Some(id), None],
            Arg::Memory(Address { base, index, .. }, _) => [
                if let Base::Register(id) = base { Some(id) } else { None },
                index.map(|(index, _)| index.id),
            ],
            Arg::Def(_) | Arg::Again | Arg::Immediate(_) => [None; 2],
        };
        self.args.iter().flat_map(of_arg).flatten().chain(self.masking.map(|masking| masking.mask))
    }
}

#[derive(Default)]
pub(super) struct BasicBlock {
    pub parameters: Vec<VReg>,
    /// The last is a jump, a branch or a return.
    pub instructions: Vec<Instruction>,
    pub successors: Vec<Block>,
    /// What its jump passes.
    pub arguments: Vec<VReg>,
    pub is_cold: bool,
}

/// Each block comes after those that dominate it.
pub(super) struct Function {
    pub blocks: Vec<BasicBlock>,
    pub registers: usize,
}

impl Function {
    /// Removes the instructions whose work was folded into all their users.
    pub fn remove_dead_code(&mut self) {
        let mut is_used = vec![false; self.registers];
        for block in self.blocks.iter_mut().rev() {
            block.arguments.iter().for_each(|argument| is_used[argument.vreg()] = true);
            let mut is_next_kept = true;
            block.instructions.reverse();
            block.instructions.retain(|instruction| {
                is_next_kept = match (instruction.kind, instruction.args.first()) {
                    (Kind::Pure(_), Some(Arg::Def(result) | Arg::Modify(result, _))) => {
                        is_used[result.id.vreg()]
                    }
                    (Kind::Test(_), _) => is_next_kept,
                    _ => true,
                };
                if is_next_kept {
                    instruction.uses().for_each(|id| is_used[id.vreg()] = true);
                }
                is_next_kept
            });
            block.instructions.reverse();
        }
    }
}
