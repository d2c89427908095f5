//! Values, blocks and calls.
//!
//! | in the vector IR | in Cranelift's |
//! |---|---|
//! | a scalar `bool` | an `i8` that is 0 or 1 |
//! | a mask | an `i32x4` whose lanes are 0 or -1 |
//! | a vector of 32-bit numbers | one register |
//! | a vector of 64-bit numbers | two registers: lanes 0 and 1, and lanes 2 and 3 |

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F32X4, F64X2, I8, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{
    self as clif, AbiParam, BlockArg, ExtFuncData, ExternalName, InstBuilder, MemFlags, Signature,
    UserExternalName, UserFuncName,
};
use smallvec::{SmallVec, smallvec};
use trilerp_compiler::ir::Scalar;
use trilerp_compiler::vector::{Access, Exit, Function, Instruction, Op, Type, Unit, Value, scratch};

use super::CONVENTION;

/// The registers that hold a value.
pub(super) type Parts = SmallVec<[clif::Value; 2]>;

pub(super) struct Translator<'a> {
    pub unit: &'a Unit,
    pub function: &'a Function,
    pub cursor: FuncCursor<'a>,
    /// Whether the CPU has instructions that round floats to whole numbers.
    pub has_rounding: bool,
    /// For each vector that is a scalar in every lane, that scalar.
    pub splatted: Vec<Option<Value>>,
    scratch: clif::Value,
    parts: Vec<Parts>,
}

/// The type of each of a value's registers.
pub(super) fn part_type(ty: Type) -> clif::Type {
    match (ty.is_vector, ty.lane) {
        (false, Scalar::Bool) => I8,
        (false, lane) if lane.bytes() == 8 => I64,
        (false, _) => I32,
        (true, Scalar::F32) => F32X4,
        (true, Scalar::F64) => F64X2,
        (true, Scalar::I64 | Scalar::U64) => I64X2,
        (true, _) => I32X4,
    }
}

pub(super) fn part_count(ty: Type) -> usize {
    if ty.is_vector && ty.lane.bytes() == 8 { 2 } else { 1 }
}

fn signature(parameters: impl IntoIterator<Item = clif::Type>) -> Signature {
    let mut signature = Signature::new(CONVENTION);
    signature.params.extend(parameters.into_iter().map(AbiParam::new));
    signature
}

/// A function that takes the address of the scratch memory.
pub(super) fn translate(unit: &Unit, function: &Function, has_rounding: bool) -> clif::Function {
    let mut translated = clif::Function::with_name_signature(UserFuncName::default(), signature([I64]));
    let entry = translated.dfg.make_block();
    let scratch = translated.dfg.append_block_param(entry, I64);
    let labels = Vec::from_iter(function.blocks.iter().map(|_| translated.dfg.make_block()));
    let mut translator = Translator {
        unit,
        function,
        cursor: FuncCursor::new(&mut translated),
        has_rounding,
        splatted: vec![None; function.definitions.len()],
        scratch,
        parts: vec![Parts::new(); function.definitions.len()],
    };
    translator.cursor.insert_block(entry);
    translator.cursor.ins().jump(labels[0], &[]);
    for (block, &label) in function.blocks.iter().zip(&labels) {
        translator.start_block(label, &block.parameters, block.is_cold);
        block.instructions.iter().for_each(|instruction| translator.instruction(instruction));
        translator.exit(&block.exit, &labels);
    }
    translated
}

impl Translator<'_> {
    /// A constant is made anew for each use, so that it holds no register meanwhile.
    pub fn parts(&mut self, value: Value) -> Parts {
        let ty = self.function.ty(value);
        let Some(bits) = self.function.constant(value) else { return self.parts[value.index()].clone() };
        let part = match ty {
            Type::MASK => self.repeated(I32X4, if bits == 0 { 0 } else { u32::MAX.into() }),
            Type { is_vector: true, .. } => self.repeated(part_type(ty), bits),
            _ => self.cursor.ins().iconst(part_type(ty), bits as i64),
        };
        smallvec![part; part_count(ty)]
    }

    /// The register of a value that has only one.
    pub fn single(&mut self, value: Value) -> clif::Value {
        self.parts(value)[0]
    }

    pub fn type_of(&self, value: clif::Value) -> clif::Type {
        self.cursor.func.dfg.value_type(value)
    }

    fn start_block(&mut self, label: clif::Block, parameters: &[Value], is_cold: bool) {
        self.cursor.func.layout.append_block(label);
        self.cursor.goto_bottom(label);
        if is_cold {
            self.cursor.func.layout.set_cold(label);
        }
        for &parameter in parameters {
            let ty = self.function.ty(parameter);
            let append = |_| self.cursor.func.dfg.append_block_param(label, part_type(ty));
            self.parts[parameter.index()] = (0..part_count(ty)).map(append).collect();
        }
    }

    fn exit(&mut self, exit: &Exit, labels: &[clif::Block]) {
        match exit {
            Exit::Jump(target, values) => {
                let parts = values.iter().flat_map(|&value| self.parts(value));
                let arguments = Vec::from_iter(parts.map(BlockArg::Value));
                self.cursor.ins().jump(labels[target.index()], &arguments)
            }
            Exit::Branch(condition, [taken, other]) => {
                let condition = self.single(*condition);
                self.cursor.ins().brif(condition, labels[taken.index()], &[], labels[other.index()], &[])
            }
            Exit::Return => self.cursor.ins().return_(&[]),
        };
    }

    fn instruction(&mut self, Instruction { op, operands, results }: &Instruction) {
        let parts = match *op {
            Op::Store(transfer) => return self.store(transfer, operands[0], operands[1]),
            Op::Evaluate(operation) => return self.evaluate(operation),
            Op::Call(callee) => return self.call(callee),
            Op::Load(transfer) => match transfer.access {
                Access::Gathered { scale, .. } => {
                    let gathered = self.gather(transfer, scale, operands);
                    let each = gathered.chunks(gathered.len() / results.len());
                    results
                        .iter()
                        .zip(each)
                        .for_each(|(result, parts)| self.parts[result.index()] = parts.into());
                    return;
                }
                _ => self.load(transfer, operands[0], self.function.ty(results[0])),
            },
            Op::AtomicAdd | Op::CompareExchange => smallvec![self.atomic(operands)],
            Op::Scratch => smallvec![self.scratch],
            Op::Pure(op) => self.pure(op, operands, self.function.ty(results[0])),
            Op::Least | Op::Most => self.pairwise(operands, |this, a, b| this.extreme(*op, a, b)),
            Op::Truncate(_) => smallvec![self.truncate(operands[0])],
            Op::TrailingZeros => {
                let word = self.single(operands[0]);
                smallvec![self.cursor.ins().ctz(word)]
            }
            Op::Splat => {
                self.splatted[results[0].index()] = Some(operands[0]);
                let scalar = self.single(operands[0]);
                self.splat(scalar, self.function.ty(results[0]))
            }
            Op::FirstLane => smallvec![self.first_lane(operands[0])],
            Op::MaskBits => {
                let mask = self.single(operands[0]);
                smallvec![self.cursor.ins().vhigh_bits(I32, mask)]
            }
            Op::LowWords | Op::HighWords => {
                let pairs = self.parts(operands[0]);
                let picks = if *op == Op::LowWords { [0, 2, 4, 6] } else { [1, 3, 5, 7] };
                smallvec![self.permute(I32X4, [pairs[0], pairs[1]], picks)]
            }
            Op::JoinWords => {
                let words = [self.single(operands[0]), self.single(operands[1])];
                self.interleave(I64X2, words).into()
            }
            Op::Table(table) => smallvec![self.constant(I32X4, bytemuck::bytes_of(&self.table(table)))],
            Op::Permute(table) => {
                let sources = [self.single(operands[0]), self.single(operands[1])];
                smallvec![self.permute(I32X4, sources, self.table(table))]
            }
            Op::Shuffle => smallvec![self.shuffle(operands[0], operands[1])],
            Op::Prefetch => return,
            Op::PickWords | Op::PickBytes | Op::LoadPieces(_) | Op::StorePieces(_) => {
                unreachable!("vectors of 128 bits have no windows")
            }
        };
        self.parts[results[0].index()] = parts;
    }

    fn table(&self, table: u32) -> [u32; 4] {
        std::array::from_fn(|lane| self.unit.tables[table as usize][lane])
    }

    /// Applies `op` to each register of one operand and the same register of the next.
    pub fn pairwise(
        &mut self,
        operands: &[Value],
        op: impl Fn(&mut Self, clif::Value, clif::Value) -> clif::Value,
    ) -> Parts {
        let pairs = self.parts(operands[0]).into_iter().zip(self.parts(operands[1]));
        pairs.map(|(a, b)| op(self, a, b)).collect()
    }

    fn call(&mut self, callee: u32) {
        let function = &mut *self.cursor.func;
        let name =
            ExternalName::user(function.declare_imported_user_function(UserExternalName::new(0, callee)));
        let signature = function.import_signature(signature([I64]));
        let callee =
            function.import_function(ExtFuncData { name, signature, colocated: true, patchable: false });
        self.cursor.ins().call(callee, &[self.scratch]);
    }

    fn evaluate(&mut self, operation: u8) {
        let address =
            self.cursor.ins().load(I64, MemFlags::trusted(), self.scratch, scratch::EVALUATE as i32);
        let operation = self.cursor.ins().iconst(I32, i64::from(operation));
        let lanes = self.cursor.ins().iconst(I32, i64::from(self.unit.lanes));
        self.call_host(address, &[self.scratch, operation, lanes]);
    }

    pub fn call_host(&mut self, address: clif::Value, arguments: &[clif::Value]) {
        let signature = signature(arguments.iter().map(|&argument| self.type_of(argument)));
        let signature = self.cursor.func.import_signature(signature);
        self.cursor.ins().call_indirect(signature, address, arguments);
    }
}
