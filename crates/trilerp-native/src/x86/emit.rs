//! Lays out and encodes functions once they have registers.
//!
//! Nothing recurses, so each function has a fixed frame in scratch memory. The stack holds only return addresses.

use iced_x86::Mnemonic::{And, Call, Kmovq, Lea, Mov, Pop, Push, Vmovaps, Vzeroupper};
use iced_x86::{Code, MemoryOperand, Register};
use regalloc2::{Allocation, Block, Edit, Inst, InstOrEdit, Output, PReg, PRegSet, RegClass};
use smallvec::SmallVec;
use trilerp_compiler::Result;
use trilerp_compiler::vector::scratch;

use super::allocate::{Numbered, SLOT_BYTES, registers};
use super::assemble::{Assembler, Label, Operand, Prefixes};
use super::machine::{Arg, Base, Function, GENERAL, Instruction, Kind, Reach, SCRATCH, VECTOR, Width};

/// Those that System V has a function preserve.
const CALLEE_SAVED: [Register; 6] =
    [SCRATCH, Register::RBP, Register::R12, Register::R13, Register::R14, Register::R15];

pub(super) struct Emitter {
    pub assembler: Assembler,
    vector: Width,
    /// The end of the scratch memory that is in use.
    pub scratch_bytes: u32,
    functions: Vec<Label>,
    /// The stub of each operation for which the host is called.
    host_stubs: Vec<(u8, Label)>,
}

impl Emitter {
    pub fn new(pool: Vec<u8>, vector: Width, scratch_bytes: u32) -> Self {
        Self {
            assembler: Assembler::new(pool),
            vector,
            scratch_bytes,
            functions: Vec::new(),
            host_stubs: Vec::new(),
        }
    }

    fn reserve(&mut self, bytes: u32) -> u32 {
        let start = self.scratch_bytes;
        self.scratch_bytes += bytes.next_multiple_of(scratch::ALIGNMENT as u32);
        start
    }

    fn whole(&self, class: RegClass) -> (iced_x86::Mnemonic, Width) {
        match class {
            GENERAL => (Mov, Width::Qword),
            VECTOR => (Vmovaps, self.vector),
            _ => (Kmovq, Width::Mask),
        }
    }

    /// A place in scratch memory for each register.
    fn save_area(&mut self, saved: PRegSet) -> Vec<(PReg, u32)> {
        saved
            .into_iter()
            .map(|register| (register, self.reserve(self.whole(register.class()).1.bytes())))
            .collect()
    }

    fn copy_saved(&mut self, area: &[(PReg, u32)], restores: bool) {
        for &(register, place) in area {
            let (mnemonic, width) = self.whole(register.class());
            let mut operands =
                [Operand::at(SCRATCH, place), Operand::Register(width.register(register.hw_enc()))];
            operands.rotate_left(restores.into());
            self.assembler.write(mnemonic, &operands);
        }
    }

    /// Writes the next function of the unit. All but the kernel preserve the registers that they use.
    pub fn function(&mut self, function: &Function, is_kernel: bool) -> Result<()> {
        let numbered = Numbered::new(function, self.vector);
        let output = numbered.allocate()?;
        let moved = output.edits.iter().map(|(_, Edit::Move { to, .. })| to);
        let used = output.allocs.iter().chain(moved).filter_map(|allocation| allocation.as_reg());
        let saved = self.save_area(used.filter(|_| !is_kernel).collect());
        let frame = self.reserve(output.num_spillslots as u32 * SLOT_BYTES);
        let start = self.assembler.label();
        self.assembler.place(start);
        self.functions.push(start);
        self.copy_saved(&saved, false);

        let blocks = &function.blocks;
        let code = |block: usize| output.block_insts_and_edits(&numbered, Block::new(block));
        // A block that only jumps on is passed over. No loop is empty, since each tests something.
        let is_empty =
            |block: usize| block > 0 && blocks[block].successors.len() == 1 && code(block).nth(1).is_none();
        let destination = |mut block: Block| {
            while is_empty(block.index()) {
                block = blocks[block.index()].successors[0];
            }
            block.index()
        };
        let labels = Vec::from_iter(blocks.iter().map(|_| self.assembler.label()));
        let mut order = Vec::from_iter((0..blocks.len()).filter(|&block| !is_empty(block)));
        order.sort_by_key(|&block| blocks[block].is_cold);
        for (position, &block) in order.iter().enumerate() {
            self.assembler.place(labels[block]);
            let next = order.get(position + 1).map(|&next| labels[next]);
            let target = |successor: usize| labels[destination(blocks[block].successors[successor])];
            for step in code(block) {
                let inst = match step {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        self.copy(from, to, frame);
                        continue;
                    }
                    InstOrEdit::Inst(inst) => inst,
                };
                match numbered.instructions[inst.index()].kind {
                    Kind::Jump => self.go_to(target(0), next),
                    Kind::Branch(condition) if Some(target(0)) == next => {
                        self.assembler.jump(condition.negated().jump(), target(1))
                    }
                    Kind::Branch(condition) => {
                        self.assembler.jump(condition.jump(), target(0));
                        self.go_to(target(1), next);
                    }
                    Kind::Return => {
                        self.copy_saved(&saved, true);
                        self.assembler.ret();
                    }
                    _ => self.instruction(numbered.instructions[inst.index()], inst, &output, frame),
                }
            }
        }
        Ok(())
    }

    fn go_to(&mut self, target: Label, next: Option<Label>) {
        if Some(target) != next {
            self.assembler.jump(Code::Jmp_rel32_64, target);
        }
    }

    fn copy(&mut self, from: Allocation, to: Allocation, frame: u32) {
        let register = from.as_reg().or(to.as_reg()).expect("no move is between spill slots");
        let (mnemonic, width) = self.whole(register.class());
        self.assembler.write(mnemonic, &[to, from].map(|allocation| allocated(allocation, width, frame)));
    }

    fn instruction(&mut self, instruction: &Instruction, inst: Inst, output: &Output, frame: u32) {
        let mnemonic = match instruction.kind {
            Kind::Pure(mnemonic) | Kind::Test(mnemonic) | Kind::Effect(mnemonic) | Kind::Locked(mnemonic) => {
                mnemonic
            }
            Kind::Call(callee) => {
                return self.assembler.jump(Code::Call_rel32_64, self.functions[callee as usize]);
            }
            Kind::Evaluate(operation) => {
                let stub = self.host_stub(operation);
                return self.assembler.jump(Code::Call_rel32_64, stub);
            }
            Kind::Jump | Kind::Branch(_) | Kind::Return => {
                unreachable!("the end of a block is written with its layout")
            }
        };
        let mut allocations = output.inst_allocs(inst).iter().copied();
        let mut next = || allocations.next().expect("each operand has an allocation");
        let register = |allocation: Allocation, width: Width| {
            width.register(allocation.as_reg().expect("it was asked for").hw_enc())
        };
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for arg in &instruction.args {
            let operand = match *arg {
                Arg::Def(value) | Arg::Use(value) | Arg::Any(value) => allocated(next(), value.width, frame),
                Arg::Modify(value, _) => allocated([next(), next()][0], value.width, frame),
                Arg::Again => operands[0],
                Arg::Immediate(number) => Operand::Immediate(number),
                Arg::Memory(address, reach) => {
                    let base = match address.base {
                        Base::Scratch => SCRATCH,
                        Base::Pool => Register::RIP,
                        Base::Register(_) => register(next(), Width::Qword),
                    };
                    let (index, scale) = address
                        .index
                        .map_or((Register::None, 1), |(index, scale)| (register(next(), index.width), scale));
                    let displacement = address.displacement.into();
                    Operand::Memory(
                        MemoryOperand::with_base_index_scale_displ_size(base, index, scale, displacement, 0),
                        reach,
                    )
                }
                Arg::Accumulator(..) => break,
            };
            operands.push(operand);
        }
        let prefixes = Prefixes {
            mask: instruction.masking.map_or(Register::None, |_| register(next(), Width::Mask)),
            zeroes: instruction.masking.is_some_and(|masking| masking.zeroes),
            locks: matches!(instruction.kind, Kind::Locked(_)),
        };
        self.assembler.write_with(prefixes, mnemonic, &operands);
    }

    fn host_stub(&mut self, operation: u8) -> Label {
        let known = self.host_stubs.iter().find(|stub| stub.0 == operation).map(|stub| stub.1);
        known.unwrap_or_else(|| {
            self.host_stubs.push((operation, self.assembler.label()));
            self.host_stubs[self.host_stubs.len() - 1].1
        })
    }

    /// Writes the code through which functions call the host.
    pub fn host_stubs(&mut self) {
        use Operand::{Immediate, Register as Plain};
        for (operation, label) in std::mem::take(&mut self.host_stubs) {
            let [general, vectors, masks] = registers(self.vector);
            let saved = self.save_area(general | vectors | masks);
            self.assembler.place(label);
            self.copy_saved(&saved, false);
            let assembler = &mut self.assembler;
            assembler.write(Mov, &[Plain(Register::RBP), Plain(Register::RSP)]);
            assembler.write(And, &[Plain(Register::RSP), Immediate(-16)]);
            assembler.write(Lea, &[Plain(Register::RDI), Operand::at(SCRATCH, 0)]);
            assembler.write(Mov, &[Plain(Register::ESI), Immediate(operation.into())]);
            assembler.write(Mov, &[Plain(Register::EDX), Immediate((self.vector.bytes() / 4).into())]);
            assembler.write(Mov, &[Plain(Register::RAX), Operand::at(SCRATCH, scratch::EVALUATE)]);
            assembler.write(Vzeroupper, &[]);
            assembler.write(Call, &[Plain(Register::RAX)]);
            assembler.write(Mov, &[Plain(Register::RSP), Plain(Register::RBP)]);
            self.copy_saved(&saved, true);
            self.assembler.ret();
        }
    }

    /// Writes the function that the host calls, which calls the last one.
    pub fn entry(&mut self) {
        let assembler = &mut self.assembler;
        CALLEE_SAVED.iter().for_each(|&register| assembler.write(Push, &[Operand::Register(register)]));
        assembler.write(Mov, &[SCRATCH, Register::RDI].map(Operand::Register));
        assembler.jump(Code::Call_rel32_64, self.functions[self.functions.len() - 1]);
        CALLEE_SAVED.iter().rev().for_each(|&register| assembler.write(Pop, &[Operand::Register(register)]));
        assembler.write(Vzeroupper, &[]);
        assembler.ret();
    }
}

/// A part of a register, or of a spill slot in the frame that starts there.
fn allocated(allocation: Allocation, width: Width, frame: u32) -> Operand {
    match allocation.as_reg() {
        Some(register) => Operand::Register(width.register(register.hw_enc())),
        None => {
            let place = frame + allocation.index() as u32 * SLOT_BYTES;
            Operand::Memory(
                MemoryOperand::with_base_displ(SCRATCH, place.into()),
                Reach::Bytes(width.bytes()),
            )
        }
    }
}
