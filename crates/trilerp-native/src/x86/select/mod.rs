//! Chooses x86 instructions for the vector IR.
//!
//! Each instruction is translated where it stands. A user may also fold it in, and what is then unused is removed.
//! Constants and arguments stay in memory, so they hold no register between their uses.

mod arithmetic;
mod convert;
mod gather;
mod invariants;
mod mask;
mod memory;
mod pieces;
mod scalar;

use std::cell::{Cell, RefCell};

use iced_x86::Mnemonic::{self, Vbroadcastsd, Vbroadcastss, Vmovups, Vxorps};
use regalloc2::VReg;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use trilerp_compiler::ir::{Pure, Scalar};
use trilerp_compiler::vector::{self, Exit, Op, Type, Unit, Value};

pub(super) use gather::gather_indices;

use super::machine::{Address, Arg, BasicBlock, Function, Instruction, Kind, Masking, Reach, Reg, Width};
use super::pool::Pool;
use crate::{Cpu, InstructionSet};

/// Where a register's worth of a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Register(Reg),
    /// A number of so many bytes, in every lane.
    Constant(u64, u32),
    /// The same, in memory that does not change.
    Number(Address, u32),
    /// A whole vector in such memory.
    Vector(Address),
}

/// A vector of 64-bit numbers takes two registers, and any other value one.
type Parts = SmallVec<[Input; 2]>;

/// What a function's text says of one of its values.
#[derive(Clone, Copy, Default)]
struct Usage<'a> {
    origin: Option<&'a vector::Instruction>,
    block: usize,
    users: u32,
    /// Whether it is a term of a sum with anything but a constant.
    is_computed_with: bool,
    /// Whether it becomes the low word of a 64-bit number.
    is_joined: bool,
    /// The position among all instructions of the last of them.
    last_user: usize,
}

struct Selector<'a> {
    unit: &'a Unit,
    function: &'a vector::Function,
    cpu: Cpu,
    has_avx512: bool,
    vector: Width,
    pool: &'a Pool,
    usage: Vec<Usage<'a>>,
    is_kept_in_memory: Vec<bool>,
    /// The end of the scratch memory that is in use.
    scratch_bytes: &'a Cell<u32>,
    /// The scalar that was last loaded from memory which does not change, and the block's length then.
    last_loaded: Cell<Option<(Input, Reg, usize)>>,
    /// The indices and the mask that this block last stored for a gather.
    stored_indices: Cell<Option<[Value; 2]>>,
    block: usize,
    position: usize,
    values: RefCell<Vec<Parts>>,
    /// The masks that this block has in the form that 64-bit lanes need.
    mask_halves: RefCell<FxHashMap<Value, [Reg; 2]>>,
    /// The 64-bit numbers that a gather has loaded whole, by their low and high words.
    joined: RefCell<FxHashMap<[Value; 2], Parts>>,
    instructions: RefCell<Vec<Instruction>>,
    registers: Cell<usize>,
}

fn find_usage(function: &vector::Function) -> Vec<Usage<'_>> {
    let mut usage = vec![Usage::default(); function.definitions.len()];
    let mut position = 0;
    for (index, block) in function.blocks.iter().enumerate() {
        block.parameters.iter().for_each(|parameter| usage[parameter.index()].block = index);
        for instruction in &block.instructions {
            if let (Op::Pure(Pure::Add), &[first, second]) = (instruction.op, &instruction.operands[..]) {
                usage[first.index()].is_computed_with |= function.constant(second).is_none();
            }
            if instruction.op == Op::JoinWords {
                usage[instruction.operands[0].index()].is_joined = true;
            }
            for result in &instruction.results {
                usage[result.index()] = Usage { origin: Some(instruction), block: index, ..Usage::default() };
            }
        }
        for operands in block
            .instructions
            .iter()
            .map(|instruction| &instruction.operands[..])
            .chain([block.exit.operands()])
        {
            for operand in operands {
                usage[operand.index()].users += 1;
                usage[operand.index()].last_user = position;
            }
            position += 1;
        }
    }
    usage
}

pub(super) fn select(
    unit: &Unit,
    function: &vector::Function,
    cpu: Cpu,
    pool: &Pool,
    scratch_bytes: &Cell<u32>,
) -> Function {
    let (usage, has_avx512) = (find_usage(function), cpu.instruction_set == InstructionSet::Avx512);
    let mut selector = Selector {
        unit,
        function,
        cpu,
        has_avx512,
        vector: Width::of_vector(4 * unit.lanes),
        pool,
        is_kept_in_memory: invariants::choose(function, &usage, if has_avx512 { 32 } else { 16 }),
        usage,
        scratch_bytes,
        last_loaded: Cell::new(None),
        stored_indices: Cell::new(None),
        block: 0,
        position: 0,
        values: RefCell::new(vec![Parts::new(); function.definitions.len()]),
        mask_halves: RefCell::default(),
        joined: RefCell::default(),
        instructions: RefCell::default(),
        registers: Cell::new(0),
    };
    let blocks = function.blocks.iter().map(|block| selector.basic_block(block)).collect();
    let mut function = Function { blocks, registers: selector.registers.get() };
    function.remove_dead_code();
    function
}

fn part_count(ty: Type) -> usize {
    1 + usize::from(ty.is_vector && ty.lane.bytes() == 8)
}

fn one(register: Reg) -> Parts {
    [Input::Register(register)].into_iter().collect()
}

impl<'a> Selector<'a> {
    fn basic_block(&mut self, block: &vector::Block) -> BasicBlock {
        self.mask_halves.get_mut().clear();
        self.last_loaded.set(None);
        self.stored_indices.set(None);
        let mut parameters = Vec::new();
        for &parameter in &block.parameters {
            let ty = self.ty(parameter);
            let registers = Vec::from_iter((0..part_count(ty)).map(|_| self.new_register(self.width_of(ty))));
            parameters.extend(registers.iter().map(|register| register.id));
            self.define(parameter, registers.into_iter().map(Input::Register).collect());
        }
        for instruction in &block.instructions {
            self.instruction(instruction);
            self.position += 1;
        }
        let (end, arguments) = match &block.exit {
            Exit::Jump(_, values) => {
                (Kind::Jump, values.iter().flat_map(|&value| self.registers_of(value)).collect())
            }
            Exit::Branch(condition, _) => (Kind::Branch(self.test(*condition)), Vec::new()),
            Exit::Return => (Kind::Return, Vec::new()),
        };
        self.push(end, &[], None);
        self.position += 1;
        self.block += 1;
        let successors =
            block.exit.targets().iter().map(|target| regalloc2::Block::new(target.index())).collect();
        BasicBlock {
            parameters,
            instructions: self.instructions.take(),
            successors,
            arguments,
            is_cold: block.is_cold,
        }
    }

    fn instruction(&self, vector::Instruction { op, operands, results }: &vector::Instruction) {
        let parts = match *op {
            Op::Pure(Pure::Bitcast(_)) => self.parts(operands[0]),
            Op::Pure(op) if !self.ty(results[0]).is_vector => {
                one(self.scalar_operation(op, operands, results[0]))
            }
            Op::Pure(op) if self.ty(results[0]) == Type::MASK => {
                one(self.mask_operation(op, operands, results[0]))
            }
            Op::Pure(Pure::Select) => self.blend(operands),
            Op::Pure(Pure::Convert(to)) | Op::Truncate(to) => self.convert(operands[0], to),
            Op::Pure(_) | Op::Least | Op::Most => {
                self.each_part(results[0], |part| self.arithmetic(*op, operands, part))
            }
            Op::TrailingZeros => {
                one(self.compute(Mnemonic::Tzcnt, Width::Dword, &[Arg::Use(self.scalar(operands[0]))]))
            }
            Op::Splat => self.splat(operands[0]),
            Op::FirstLane => one(self.first_lane(operands[0])),
            Op::MaskBits => one(self.mask_bits(operands[0])),
            Op::LowWords | Op::HighWords => one(self.words_of(operands[0], *op == Op::HighWords)),
            Op::JoinWords => match self.joined.borrow().get(&[operands[0], operands[1]]) {
                Some(parts) => parts.clone(),
                None => self.join_words(operands[0], operands[1]),
            },
            Op::Table(table) => {
                [Input::Vector(self.pool.words(self.unit.tables[table as usize].iter().copied()))]
                    .into_iter()
                    .collect()
            }
            Op::Permute(table) => one(self.permute(
                self.part(operands[0], 0),
                self.part(operands[1], 0),
                &self.unit.tables[table as usize],
            )),
            Op::Shuffle => {
                one(self.binary(Mnemonic::Vpermd, self.part(operands[1], 0), self.part(operands[0], 0)))
            }
            Op::PickWords | Op::PickBytes => one(self.pick(*op == Op::PickBytes, operands)),
            Op::LoadPieces(bytes) => one(self.load_pieces(bytes.into(), operands)),
            Op::StorePieces(bytes) => return self.store_pieces(bytes.into(), &operands[..4], operands[4]),
            Op::Prefetch => {
                let address = Arg::Memory(self.address(operands[0], 0), Reach::Bytes(1));
                return self.push(Kind::Effect(Mnemonic::Prefetcht0), &[address], None);
            }
            Op::Scratch => one(self.load_address(Address::scratch(0), Width::Qword)),
            Op::Load(transfer) => return self.load(transfer, operands, results),
            Op::Store(transfer) => return self.store(transfer, operands),
            Op::AtomicAdd | Op::CompareExchange => one(self.atomic(operands)),
            Op::Evaluate(operation) => return self.push(Kind::Evaluate(operation), &[], None),
            Op::Call(callee) => {
                self.stored_indices.set(None);
                return self.push(Kind::Call(callee), &[], None);
            }
        };
        let is_kept_in_memory = self.is_kept_in_memory[results[0].index()];
        self.define(results[0], if is_kept_in_memory { self.in_memory(results[0], parts) } else { parts });
    }

    fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    fn width_of(&self, ty: Type) -> Width {
        match ty {
            Type::MASK if self.has_avx512 => Width::Mask,
            Type { is_vector: true, .. } => self.vector,
            _ => Width::of_integer(ty.lane.bytes().max(4)),
        }
    }

    fn define(&self, value: Value, parts: Parts) {
        self.values.borrow_mut()[value.index()] = parts;
    }

    fn each_part(&self, like: Value, part: impl Fn(usize) -> Reg) -> Parts {
        (0..part_count(self.ty(like))).map(|index| Input::Register(part(index))).collect()
    }

    fn parts(&self, value: Value) -> Parts {
        (0..part_count(self.ty(value))).map(|part| self.part(value, part)).collect()
    }

    fn part(&self, value: Value, part: usize) -> Input {
        let ty = self.ty(value);
        match self.function.constant(value) {
            Some(truth) if ty == Type::MASK => Input::Constant(truth * Scalar::U32.ones(), 4),
            Some(bits) => Input::Constant(bits, ty.lane.bytes().max(4)),
            None => self.values.borrow()[value.index()][part],
        }
    }

    fn registers_of(&self, value: Value) -> Vec<VReg> {
        match self.ty(value) {
            Type::MASK => vec![self.mask(value).id],
            Type { is_vector: true, .. } => {
                self.parts(value).into_iter().map(|part| self.in_register(part).id).collect()
            }
            _ => vec![self.scalar(value).id],
        }
    }

    /// The operation that gave a value, and its operands.
    fn origin(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.usage[value.index()].origin.map(|instruction| (instruction.op, &instruction.operands[..]))
    }

    /// The same if that was in this block, where its operands are likely still in registers.
    fn local_origin(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.origin(value).filter(|_| self.usage[value.index()].block == self.block)
    }

    /// Whether the current instruction may overwrite a value's register with no need to copy it first.
    fn dies_here(&self, value: Value) -> bool {
        let usage = self.usage[value.index()];
        usage.block == self.block
            && usage.last_user == self.position
            && matches!(self.part(value, 0), Input::Register(_))
    }

    fn new_register(&self, width: Width) -> Reg {
        let number = self.registers.replace(self.registers.get() + 1);
        Reg { id: VReg::new(number.min(VReg::MAX), width.class()), width }
    }

    fn push(&self, kind: Kind, args: &[Arg], masking: Option<Masking>) {
        self.instructions.borrow_mut().push(Instruction { kind, args: args.into(), masking });
    }

    fn push_defining(&self, kind: Kind, first: Arg, rest: &[Arg], masking: Option<Masking>) {
        let args = [first].into_iter().chain(rest.iter().copied()).collect();
        self.instructions.borrow_mut().push(Instruction { kind, args, masking });
    }

    /// An instruction whose first operand is a new register.
    fn compute(&self, mnemonic: Mnemonic, width: Width, args: &[Arg]) -> Reg {
        self.compute_masked(mnemonic, width, args, None)
    }

    fn compute_masked(
        &self,
        mnemonic: Mnemonic,
        width: Width,
        args: &[Arg],
        masking: Option<Masking>,
    ) -> Reg {
        let result = self.new_register(width);
        self.push_defining(Kind::Pure(mnemonic), Arg::Def(result), args, masking);
        result
    }

    /// An instruction that reads its first operand, and overwrites it.
    fn modify(&self, mnemonic: Mnemonic, old: Reg, args: &[Arg]) -> Reg {
        let result = self.new_register(old.width);
        self.push_defining(Kind::Pure(mnemonic), Arg::Modify(result, old.id), args, None);
        result
    }

    /// The first for AVX2, or the second for AVX-512.
    fn either<T>(&self, avx2: T, avx512: T) -> T {
        if self.has_avx512 { avx512 } else { avx2 }
    }

    fn zeros(&self) -> Reg {
        self.compute(Vxorps, Width::Xmm, &[Arg::Again, Arg::Again]).at(self.vector)
    }

    /// A part of a vector, in a register.
    fn in_register(&self, input: Input) -> Reg {
        let broadcast = |address, bytes| {
            let mnemonic = if bytes == 4 { Vbroadcastss } else { Vbroadcastsd };
            self.compute(mnemonic, self.vector, &[Arg::Memory(address, Reach::Bytes(bytes))])
        };
        match input {
            Input::Register(register) => register,
            Input::Constant(0, _) => self.zeros(),
            Input::Constant(bits, bytes) => {
                broadcast(self.pool.address(bits.to_le_bytes()[..bytes as usize].to_vec()), bytes)
            }
            Input::Number(address, bytes) => broadcast(address, bytes),
            Input::Vector(address) => {
                self.compute(Vmovups, self.vector, &[Arg::Memory(address, Reach::Implied)])
            }
        }
    }

    /// The same, as the operand that may be in memory. The instruction's lanes must have the input's size.
    fn operand(&self, input: Input) -> Arg {
        match input {
            Input::Constant(bits, bytes) => {
                let number = &bits.to_le_bytes()[..bytes as usize];
                let (copies, reach) =
                    self.either((self.vector.bytes() / bytes, Reach::Implied), (1, Reach::Broadcast(bytes)));
                Arg::Memory(self.pool.address(number.repeat(copies as usize)), reach)
            }
            Input::Number(address, bytes) if self.has_avx512 => Arg::Memory(address, Reach::Broadcast(bytes)),
            Input::Vector(address) => Arg::Memory(address, Reach::Bytes(self.vector.bytes())),
            _ => Arg::Any(self.in_register(input)),
        }
    }

    /// `mnemonic(a, b)` on whole vectors.
    fn binary(&self, mnemonic: Mnemonic, a: impl Into<Input>, b: impl Into<Input>) -> Reg {
        self.compute(mnemonic, self.vector, &[Arg::Use(self.in_register(a.into())), self.operand(b.into())])
    }

    /// `mnemonic(a, immediate)` on a whole vector.
    fn with_immediate(&self, mnemonic: Mnemonic, a: impl Into<Input>, immediate: i64) -> Reg {
        self.compute(
            mnemonic,
            self.vector,
            &[Arg::Use(self.in_register(a.into())), Arg::Immediate(immediate)],
        )
    }
}

impl From<Reg> for Input {
    fn from(register: Reg) -> Self {
        Self::Register(register)
    }
}
