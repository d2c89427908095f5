//! From a predicated program to the [vector IR](crate::vector).
//!
//! The kernel becomes a loop over the vectors of a block.

mod access;
mod arithmetic;
mod atomics;
mod barriers;
mod calls;
mod conditions;
mod float_range;
mod idle_vectors;
mod lane_tests;
mod memory;
mod rows;
mod stores;
mod versioning;
mod window;

use std::cell::{Cell, RefCell};

use arithmetic::Arithmetic;
use barriers::{Barriers, is_split_point};
use calls::Frame;
use rustc_hash::{FxHashMap, FxHashSet};
use versioning::Assumptions;

use crate::analysis::affine::{Shape, Span, shapes};
use crate::ir::Pure::{Add, Eq, Le, Lt, Ne};
use crate::ir::Scalar::{self, U32, U64};
use crate::ir::{self, Argument, Construct, Control, Id, Jump, Label, Op, Region, Space, Statement};
use crate::vector::{
    self, Access, BlockId, Builder, Features, SQUARE_SIDE, Transfer, Type, Unit, Value, Values, scratch,
};
use crate::{Error, Program, Result};

/// Every place in scratch memory then fits a 32-bit displacement.
const MAX_SCRATCH_BYTES: u32 = 1 << 30;

impl Program {
    /// It must have been compiled for [`Execution::Vectors`](crate::Execution::Vectors).
    pub fn to_vectors(&self, mut features: Features) -> Result<Unit> {
        features.shares_memory &= !self.tuning.has_disjoint_slices;
        let unit = crate::limits::on_large_stack(|| Ok(lower(self, features)))?;
        if unit.scratch_bytes == MAX_SCRATCH_BYTES {
            return Err(Error::unsupported("a workgroup's variables take 1 GiB or more"));
        }
        vector::verify(&unit).map_err(|problem| {
            Error::internal(format!("a fault in trilerp: the vector IR is invalid: {problem}"))
        })?;
        Ok(unit)
    }
}

/// Hands out scratch memory.
struct Allocator(Cell<u32>);

impl Allocator {
    fn take(&self, bytes: u32) -> u32 {
        self.0.replace(
            (self.0.get() + bytes.next_multiple_of(scratch::ALIGNMENT as u32)).min(MAX_SCRATCH_BYTES),
        )
    }
}

/// Where the jumps to a label go, and the values that they define.
#[derive(Clone, Copy)]
struct Target<'a> {
    block: BlockId,
    receivers: &'a [ir::Value],
}

struct Lowerer<'a> {
    program: &'a Program,
    function: &'a ir::Function,
    b: &'a Builder,
    arithmetic: &'a Arithmetic<'a>,
    allocator: &'a Allocator,
    /// One for each callee, and the function's own unless it is the kernel.
    frames: &'a [Frame],
    frame: Option<&'a Frame>,
    shapes: Vec<Shape>,
    /// In a square vector, how the lanes of each row are related.
    row_shapes: Option<Vec<Shape>>,
    is_used: Vec<bool>,
    origins: Vec<Option<&'a ir::Instruction>>,
    assumptions: RefCell<Assumptions>,
    /// The addresses ahead of which the cache has been asked for texels.
    prefetched: RefCell<FxHashSet<Value>>,
    versioning_budget: Cell<usize>,
    /// Whether a region around this code has been considered for a second version.
    is_in_candidate: Cell<bool>,
    /// Where each variable starts, in scratch memory or among the constants.
    variables: Vec<u32>,
    /// The vectors that are under way at once, and which of them this is, as a `u64`.
    vectors: u32,
    vector_number: Cell<Value>,
    /// The position in its block of the thread in lane 0.
    thread: [Cell<Value>; 3],
    barriers: Option<Barriers>,
    /// What each value has become: its lane 0 if it is an integer that is affine, and otherwise all its lanes.
    values: RefCell<Vec<Option<Value>>>,
    targets: RefCell<Vec<Option<Target<'a>>>>,
}

/// What the functions of a unit are lowered into.
struct Shared<'a> {
    allocator: Allocator,
    frames: Vec<Frame>,
    tables: Vec<Vec<u32>>,
    constants: Vec<u8>,
    /// Where each constant variable starts, by its bytes.
    constant_starts: FxHashMap<&'a [u8], u32>,
}

fn lower(program: &Program, features: Features) -> Unit {
    let allocator = Allocator(Cell::new(scratch::ARGUMENTS));
    let argument_bytes = program.argument_bytes as u32;
    allocator.take(argument_bytes);
    let frames = program.callees.iter().map(|callee| Frame::new(callee, &allocator)).collect();
    let mut shared = Shared {
        allocator,
        frames,
        tables: Vec::new(),
        constants: Vec::new(),
        constant_starts: FxHashMap::default(),
    };
    let functions =
        (0..=program.callees.len()).map(|index| lower_function(program, index, features, &mut shared));
    Unit {
        functions: functions.collect(),
        lanes: program.lanes(),
        features,
        tables: shared.tables,
        constants: shared.constants,
        argument_bytes,
        scratch_bytes: shared.allocator.take(0),
    }
}

/// Lowers the callee at this position or, past the last, the kernel.
fn lower_function<'a>(
    program: &'a Program,
    index: usize,
    features: Features,
    shared: &mut Shared<'a>,
) -> vector::Function {
    let Shared { allocator, frames, tables, constants, constant_starts } = shared;
    let function = program.callees.get(index).unwrap_or(&program.function);
    let lanes = program.lanes();
    let builder = Builder::new(lanes, std::mem::take(tables));
    let b = &builder;
    let has_barriers = function.body.count(is_split_point) > 0;
    let vectors = if has_barriers { program.threads().div_ceil(lanes) } else { 1 };

    let mut variables = vec![0; function.memories.len()];
    for (id, memory) in function.used_memories() {
        variables[id.index()] = match &memory.space {
            Space::Private => allocator.take(vectors * memory::private_bytes(memory, lanes)),
            Space::Workgroup => allocator.take(memory.ty.size as u32),
            Space::Constant(bytes) => *constant_starts.entry(bytes).or_insert_with(|| {
                let start = constants.len();
                constants.extend(bytes.iter());
                constants.resize(start + (memory.ty.size as usize).next_multiple_of(16), 0);
                start as u32
            }),
            Space::Inline(_) | Space::Buffer { .. } => 0,
        };
    }
    let is_square = program.tuning.has_square_vectors;
    let shapes = |span| shapes(function, &program.varying[index], span);
    let mut lowerer = Lowerer {
        program,
        function,
        b,
        arithmetic: &Arithmetic { b, features },
        allocator,
        frames,
        frame: frames.get(index),
        shapes: shapes(if is_square { Span::Square } else { Span::Line(lanes, program.regrouped_along()) }),
        row_shapes: is_square.then(|| shapes(Span::RowOfSquare(SQUARE_SIDE))),
        is_used: used_values(function),
        variables,
        vectors,
        vector_number: Cell::new(b.literal(U64, 0)),
        thread: [b.u32(0); 3].map(Cell::new),
        origins: origins(function),
        assumptions: RefCell::default(),
        prefetched: RefCell::default(),
        is_in_candidate: Cell::new(false),
        versioning_budget: Cell::new(versioning::BUDGET),
        barriers: None,
        values: RefCell::new(vec![None; function.definitions.len()]),
        targets: RefCell::new(vec![None; function.labels as usize]),
    };
    match (lowerer.frame, program.regrouped_along()) {
        (Some(frame), _) => lowerer.callee_body(frame),
        _ if has_barriers => lowerer.split_kernel(),
        (_, Some(along)) => {
            lowerer.each_vector(&Vec::from_iter((0..3).rev().filter(|&axis| axis != along).chain([along])))
        }
        (_, None) => lowerer.each_vector(&[0]),
    }
    let lowered;
    (lowered, *tables) = builder.finish();
    lowered
}

/// The instruction that gives each value, if one does.
fn origins(function: &ir::Function) -> Vec<Option<&ir::Instruction>> {
    let mut origins = vec![None; function.definitions.len()];
    function.body.for_each_instruction(|instruction| {
        instruction.results.iter().for_each(|result| origins[result.index()] = Some(instruction));
    });
    origins
}

fn used_values(function: &ir::Function) -> Vec<bool> {
    let mut is_used = vec![false; function.definitions.len()];
    function.body.walk(&mut |node| node.operands().iter().for_each(|value| is_used[value.index()] = true));
    is_used
}

impl<'a> Lowerer<'a> {
    /// Runs the kernel for each vector of a block with no barrier. The lanes lie along the last of `axes`.
    fn each_vector(&self, axes: &[usize]) {
        let b = self.b;
        let Some((&axis, inner)) = axes.split_first() else {
            let end = b.block();
            self.body(end);
            b.start(end, &[]);
            return;
        };
        let side = match self.program.regrouped_along() {
            Some(_) => self
                .argument_offset(Argument::BlockSize(axis as u8))
                .map_or(b.u32(1), |offset| b.load_invariant(Type::scalar(U32), b.scratch(), offset)),
            None => b.u32(self.program.threads()),
        };
        let step = match (&self.row_shapes, inner.len()) {
            (Some(_), ..2) => SQUARE_SIDE,
            (None, 0) => b.lanes,
            _ => 1,
        };
        b.count_to(side, step, |thread| {
            self.thread[axis].set(thread);
            self.each_vector(inner);
        });
    }

    fn body(&self, end: BlockId) {
        self.targets.borrow_mut()[Label::EXIT.index()] = Some(Target { block: end, receivers: &[] });
        self.region(&self.function.body);
    }

    /// What the lanes of a value step by, if they do so evenly.
    fn stride(&self, value: ir::Value) -> Option<u32> {
        self.shapes[value.index()].stride().or_else(|| self.assumptions.borrow().strides.get(&value).copied())
    }

    fn held_type(&self, value: ir::Value) -> Type {
        let ty = self.function.ty(value);
        let lane = if ty == Scalar::F16 { U32 } else { ty };
        Type { lane, is_vector: lane.is_float() || self.stride(value).is_none() }
    }

    /// A value as [`values`](Self::values) holds it.
    fn held(&self, value: ir::Value) -> Value {
        let assumed = || self.assumptions.borrow().truths.get(&value).map(|&truth| truth.into());
        if let Some(bits) = self.function.constant(value).or_else(assumed) {
            return self.b.constant(self.held_type(value), bits);
        }
        if let Some((op, operands)) = self.lane_comparison(value) {
            return self.b.pure(op, &operands.map(|operand| self.operand(operand)));
        }
        let held = self.values.borrow()[value.index()].expect("a value is defined before it is used");
        if self.barriers.is_some() && !self.b.is_visible(held) { self.reload(held) } else { held }
    }

    /// The comparison of affine integers that gives a mask. It is made where it is used, since scalars often settle it.
    fn lane_comparison(&self, mask: ir::Value) -> Option<(ir::Pure, [ir::Value; 2])> {
        let ir::Instruction { op: Op::Pure(op @ (Eq | Ne | Lt | Le)), operands, .. } =
            self.origins[mask.index()]?
        else {
            return None;
        };
        let strides = [0, 1].map(|index| self.shapes[operands[index].index()].stride());
        matches!(strides, [Some(1..), Some(_)] | [Some(_), Some(1..)])
            .then_some((*op, [operands[0], operands[1]]))
    }

    /// Whether a mask holds in any lane. Lane 0 settles that for lanes that count up from a multiple of their number.
    fn any_lane(&self, mask: ir::Value) -> Value {
        let is_assumed = self.assumptions.borrow().truths.contains_key(&mask);
        match self.lane_comparison(mask).filter(|_| !is_assumed) {
            Some((op @ (Lt | Le), [index, limit]))
                if self.shapes[index.index()].is_aligned(self.b.lanes) && self.stride(limit) == Some(0) =>
            {
                self.b.pure(op, &[self.held(index), self.held(limit)])
            }
            Some((Eq, [index, zero]))
                if self.shapes[index.index()].is_aligned(self.b.lanes)
                    && self.function.constant(zero) == Some(0) =>
            {
                self.b.with(Eq, self.held(index), 0)
            }
            _ => self.b.any(self.operand(mask)),
        }
    }

    /// All the lanes of a value, which are a scalar if they are equal integers.
    fn operand(&self, value: ir::Value) -> Value {
        let b = self.b;
        match self.stride(value) {
            None | Some(0) => self.held(value),
            Some(stride) => {
                b.pure(Add, &[b.bitcast(b.ramp(stride), self.function.ty(value)), self.held(value)])
            }
        }
    }

    fn vector(&self, value: ir::Value) -> Value {
        self.b.splat(self.operand(value))
    }

    fn define(&self, value: ir::Value, result: Value) {
        let held =
            if self.held_type(value).is_vector { self.b.splat(result) } else { self.b.unsplat(result) };
        self.values.borrow_mut()[value.index()] = Some(held);
    }

    /// `values`, as `receivers` hold them.
    fn passed(&self, values: &[ir::Value], receivers: &[ir::Value]) -> Values {
        let pass = |(&value, &receiver)| {
            if self.stride(receiver).is_some() { self.held(value) } else { self.vector(value) }
        };
        values.iter().zip(receivers).map(pass).collect()
    }

    fn plain_region(&self, region: &'a Region) {
        self.b.open_scope();
        for statement in &region.statements {
            match statement {
                Statement::Instruction(instruction) => self.instruction(instruction),
                Statement::Construct(construct) => self.construct(construct),
            }
        }
        if let Some(Jump { target, values }) = &region.jump {
            if let Some(frame) = self.frame.filter(|_| *target == Label::EXIT) {
                self.store_results(frame, values);
            }
            let Target { block, receivers } =
                self.targets.borrow()[target.index()].expect("a jump names an open construct");
            self.b
                .jump(block, &[&self.passed(values, receivers)[..], &self.passed_progress(*target)].concat());
        }
        self.b.close_scope();
    }

    fn construct(&self, construct: &'a Construct) {
        let b = self.b;
        let receivers = &construct.values[..];
        let types = Vec::from_iter(receivers.iter().map(|&value| self.held_type(value)));
        let set_target =
            |block| self.targets.borrow_mut()[construct.label.index()] = Some(Target { block, receivers });
        let receive = |values: Values| {
            receivers.iter().zip(values).for_each(|(&receiver, value)| self.define(receiver, value))
        };
        let is_split = self.barriers.is_some()
            && construct.regions.iter().any(|region| region.count(is_split_point) > 0);
        if is_split {
            self.expect_arrivals(construct);
        }
        let arrive = |block| {
            receive(if is_split {
                self.arrive(construct.label, block, &types)
            } else {
                b.start(block, &types)
            })
        };
        let regions = &construct.regions;
        match &construct.control {
            Control::Loop(initial, _) if !is_split => {
                let (header, parameters) = b.open_loop(&self.passed(initial, receivers));
                set_target(header);
                receive(parameters);
                self.iteration(construct);
                b.close_loop();
            }
            // Nothing is hoisted out of this loop, since a vector may resume inside it.
            Control::Loop(initial, _) => {
                let header = b.block();
                b.jump(
                    header,
                    &[&self.passed(initial, receivers)[..], &self.passed_progress(construct.label)].concat(),
                );
                set_target(header);
                arrive(header);
                self.iteration(construct);
            }
            Control::Block => {
                let join = b.block();
                set_target(join);
                self.region(&regions[0]);
                arrive(join);
            }
            Control::If(condition) => {
                let join = b.block();
                set_target(join);
                let shortcut = self.origins[condition.index()].filter(|each| each.op == Op::EveryLane);
                let condition = self.held(*condition);
                let progress = is_split.then(|| self.progress());
                match b.bits(condition).filter(|_| !is_split) {
                    Some(truth) => self.region(&regions[usize::from(truth == 0)]),
                    None => {
                        let [then, otherwise] = match shortcut {
                            Some(test) if !is_split => b.branch_on_every_lane(self.operand(test.operands[0])),
                            _ => b.branch(condition),
                        };
                        b.start(then, &[]);
                        self.region(&regions[0]);
                        b.rarely(shortcut.is_some(), || {
                            b.start(otherwise, &[]);
                            progress.into_iter().for_each(|progress| self.proceed(|| progress));
                            self.region(&regions[1]);
                        });
                    }
                }
                arrive(join);
            }
        }
    }

    fn iteration(&self, construct: &'a Construct) {
        // The library's rolled loops are short, so only a kernel's own need be cancelled.
        if !construct.stays_rolled() {
            self.return_if_cancelled();
        }
        self.region(&construct.regions[0]);
    }

    fn return_if_cancelled(&self) {
        let b = self.b;
        let flag = b.load_invariant(Type::scalar(U64), b.scratch(), scratch::CANCELLED);
        let byte = Transfer { access: Access::Uniform, offset: 0, bytes: 1 };
        let is_set = b.emit(vector::Op::Load(byte), &[flag], &[Type::scalar(U32)])[0];
        b.jump_if(b.with(Ne, is_set, 0), None, &[]);
    }

    fn instruction(&self, instruction: &ir::Instruction) {
        let b = self.b;
        let ir::Instruction { op, operands, results, .. } = instruction;
        let word = Type::scalar(U32);
        let result = match *op {
            Op::Pure(_) if self.lane_comparison(results[0]).is_some() => return,
            Op::Pure(_) if self.assumptions.borrow().unclamped.contains_key(&results[0]) => {
                self.held(self.assumptions.borrow().unclamped[&results[0]])
            }
            Op::Pure(op) => {
                // What is affine follows from its operands' lanes 0.
                let is_affine = self.stride(results[0]).is_some();
                let operand =
                    |&value: &ir::Value| if is_affine { self.held(value) } else { self.operand(value) };
                self.arithmetic.apply(
                    op,
                    self.function.ty(operands[0]),
                    &Values::from_iter(operands.iter().map(operand)),
                )
            }
            Op::Argument(argument) => {
                let offset = self.argument_offset(argument).expect("every argument that is read has a slot");
                let ty = self.held_type(results[0]);
                let transfer = Transfer { access: Access::Uniform, offset, bytes: ty.lane.bytes() as u8 };
                b.value(vector::Op::Load(transfer), &[b.scratch()], ty)
            }
            Op::Id(Id::Block(axis)) => {
                b.load_invariant(word, b.scratch(), scratch::BLOCK + 4 * u32::from(axis))
            }
            Op::Id(Id::Thread(axis) | Id::Vector(axis)) => self.thread[usize::from(axis)].get(),
            Op::Id(Id::Lane(_)) if self.row_shapes.is_none() => b.u32(0),
            Op::Id(Id::Lane(axis)) => {
                b.table(|lane| [lane % SQUARE_SIDE, lane / SQUARE_SIDE][usize::from(axis)])
            }
            Op::Barrier | Op::Any => match self.split(operands.first().map(|&vote| self.operand(vote))) {
                Some(outcome) => outcome,
                None => return,
            },
            Op::AnyLane => self.any_lane(operands[0]),
            Op::EveryLane => b.all(self.operand(operands[0])),
            Op::OfLane(lane) => b.permuted(self.operand(operands[0]), |_| lane.into()),
            Op::LeastOfLanes => (0..b.lanes.ilog2()).fold(self.vector(operands[0]), |least, bit| {
                b.pure(ir::Pure::Min, &[least, b.permuted(least, |lane| lane ^ 1 << bit)])
            }),
            Op::Texel(ir::Texel::Window { bytes, rows, tap }) => {
                self.window(bytes.into(), rows.into(), tap, &operands[1..])
            }
            Op::Ballot => {
                self.define(results[1], b.u32(0));
                b.mask_bits(self.operand(operands[0]))
            }
            Op::Shuffle if self.stride(operands[0]) != Some(0) => {
                let source = b.with(ir::Pure::And, self.vector(operands[1]), (b.lanes - 1).into());
                b.value(vector::Op::Shuffle, &[self.vector(operands[0]), source], Type::vector(U32))
            }
            Op::Uniform | Op::Shuffle => self.operand(operands[0]),
            Op::Call(call) => return self.call(&self.function.calls[call.index()], instruction),
            _ => return self.access(instruction),
        };
        self.define(results[0], result);
    }
}
