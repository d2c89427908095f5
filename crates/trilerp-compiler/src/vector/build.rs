//! Writes a function in order. It folds constants, numbers values, and places each pure instruction outside every
//! loop that does not change its operands.
//!
//! Its methods take `&self`, so that calls nest as expressions do.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::finish::finish;
use super::{
    Access, Block, BlockId, Definition, Exit, Function, Instruction, Op, Transfer, Type, Value, Values,
};
use crate::ir::{Pure, Scalar, meaning};

/// A stretch of code whose values dominate all that follows within it.
#[derive(Clone, Copy)]
struct Scope(usize);

/// Where an instruction goes, or where a value was defined.
#[derive(Clone, Copy)]
struct Position {
    block: BlockId,
    scope: Scope,
    /// The loops around it out of which code may be hoisted.
    depth: usize,
}

#[derive(Clone)]
struct Facts {
    position: Position,
    origin: Option<(Op, Values)>,
}

#[derive(Default)]
struct State {
    function: Function,
    /// The blocks in the order in which they were started. The last is the current one.
    order: Vec<BlockId>,
    facts: Vec<Facts>,
    constants: FxHashMap<Definition, Value>,
    numbered: FxHashMap<(Op, Values), Values>,
    /// For each scope that there has been, whether its values can still be used.
    is_open: Vec<bool>,
    scopes: Vec<Scope>,
    /// The end of the block before each open loop.
    preheaders: Vec<Position>,
    /// How many of the open regions rarely run.
    cold_regions: usize,
}

impl State {
    fn here(&self) -> Position {
        let (Some(&block), Some(&scope)) = (self.order.last(), self.scopes.last()) else {
            unreachable!("the entry block stays open")
        };
        Position { block, scope, depth: self.preheaders.len() }
    }

    fn new_scope(&mut self) -> Scope {
        self.is_open.push(true);
        Scope(self.is_open.len() - 1)
    }

    fn define(&mut self, definition: Definition, facts: Facts) -> Value {
        self.function.definitions.push(definition);
        self.facts.push(facts);
        Value(self.facts.len() as u32 - 1)
    }

    fn append(&mut self, position: Position, op: Op, operands: &[Value], types: &[Type]) -> Values {
        let facts = Facts { position, origin: Some((op, operands.into())) };
        let results: Values =
            types.iter().map(|&ty| self.define(Definition { ty, constant: None }, facts.clone())).collect();
        let instruction = Instruction { op, operands: operands.into(), results: results.clone() };
        self.function.blocks[position.block.index()].instructions.push(instruction);
        results
    }
}

pub(crate) struct Builder {
    pub lanes: u32,
    state: RefCell<State>,
    tables: RefCell<Vec<Vec<u32>>>,
}

impl Builder {
    /// `tables` are those of the unit's earlier functions.
    pub fn new(lanes: u32, tables: Vec<Vec<u32>>) -> Self {
        let builder = Self { lanes, state: RefCell::default(), tables: RefCell::new(tables) };
        builder.open_scope();
        builder.start(builder.block(), &[]);
        builder
    }

    /// The function, without the code that nothing needs, and the unit's tables.
    pub fn finish(self) -> (Function, Vec<Vec<u32>>) {
        let state = self.state.into_inner();
        (finish(state.function, &state.order), self.tables.into_inner())
    }

    pub fn ty(&self, value: Value) -> Type {
        self.state.borrow().function.ty(value)
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        self.state.borrow().function.constant(value)
    }

    /// The instruction that gave a value.
    pub fn origin(&self, value: Value) -> Option<(Op, Values)> {
        self.state.borrow().facts[value.index()].origin.clone()
    }

    /// Whether its definition still dominates the current block.
    pub fn is_visible(&self, value: Value) -> bool {
        let state = self.state.borrow();
        state.is_open[state.facts[value.index()].position.scope.0]
    }

    /// Whether the innermost open loop leaves it as it is.
    pub fn is_invariant(&self, value: Value) -> bool {
        let state = self.state.borrow();
        state.facts[value.index()].position.depth < state.preheaders.len()
    }

    /// The value that will be defined next. Later ones are greater.
    pub fn next_value(&self) -> Value {
        Value(self.state.borrow().facts.len() as u32)
    }

    pub fn constant(&self, ty: Type, bits: u64) -> Value {
        let definition = Definition { ty, constant: Some(bits & ty.lane.ones()) };
        let mut state = self.state.borrow_mut();
        if let Some(&value) = state.constants.get(&definition) {
            return value;
        }
        let position = Position { block: BlockId(0), scope: Scope(0), depth: 0 };
        let value = state.define(definition, Facts { position, origin: None });
        state.constants.insert(definition, value);
        value
    }

    /// A constant that is a scalar if its type can be.
    pub fn literal(&self, lane: Scalar, bits: u64) -> Value {
        self.constant(Type { lane, is_vector: lane.is_float() }, bits)
    }

    pub fn u32(&self, number: u32) -> Value {
        self.literal(Scalar::U32, number.into())
    }

    /// The position among the unit's tables of a vector that has `lane(k)` in lane `k`.
    pub fn table_of(&self, lane: impl Fn(u32) -> u32) -> u32 {
        let table = Vec::from_iter((0..self.lanes).map(lane));
        let mut tables = self.tables.borrow_mut();
        let position = tables.iter().position(|known| *known == table).unwrap_or_else(|| {
            tables.push(table);
            tables.len() - 1
        });
        position as u32
    }

    /// That vector.
    pub fn table(&self, lane: impl Fn(u32) -> u32) -> Value {
        self.value(Op::Table(self.table_of(lane)), &[], Type::vector(Scalar::U32))
    }

    /// One lane of the table at this position.
    pub fn entry(&self, table: u32, lane: u32) -> u32 {
        self.tables.borrow()[table as usize][lane as usize]
    }

    /// A vector that has `k * step` in lane `k`.
    pub fn ramp(&self, step: u32) -> Value {
        self.table(|lane| lane.wrapping_mul(step))
    }

    /// An instruction that must run here.
    pub fn emit(&self, op: Op, operands: &[Value], types: &[Type]) -> Values {
        let mut state = self.state.borrow_mut();
        let here = state.here();
        state.append(here, op, operands, types)
    }

    /// An instruction whose results depend on its operands alone, and which is safe to run anywhere.
    pub fn emit_invariant(&self, op: Op, operands: &[Value], types: &[Type]) -> Values {
        let key = (op, Values::from_slice(operands));
        let known = self.state.borrow().numbered.get(&key).cloned();
        if let Some(known) = known.filter(|known| self.is_visible(known[0]) && self.ty(known[0]) == types[0])
        {
            return known;
        }
        let mut state = self.state.borrow_mut();
        let depth = operands.iter().map(|value| state.facts[value.index()].position.depth).max().unwrap_or(0);
        let position = state.preheaders.get(depth).copied().unwrap_or_else(|| state.here());
        let results = state.append(position, op, operands, types);
        state.numbered.insert(key, results.clone());
        results
    }

    /// Whether an [`emit_shared`](Self::emit_shared) would find its instruction.
    pub fn has_shared(&self, op: Op, operands: &[Value]) -> bool {
        let known = self.state.borrow().numbered.get(&(op, operands.into())).cloned();
        known.is_some_and(|known| self.is_visible(known[0]))
    }

    /// A load of memory that does not change. It must run here, unless the same one has run already.
    pub fn emit_shared(&self, op: Op, operands: &[Value], ty: Type) -> Value {
        let key = (op, Values::from_slice(operands));
        if !self.has_shared(op, operands) {
            let results = self.emit(op, operands, &[ty]);
            self.state.borrow_mut().numbered.insert(key.clone(), results);
        }
        self.state.borrow().numbered[&key][0]
    }

    /// An [`emit_invariant`](Self::emit_invariant) with one result.
    pub fn value(&self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.emit_invariant(op, operands, &[ty])[0]
    }

    /// Stores a value at the end of the block that defines it, which must see `address`.
    pub fn save(&self, value: Value, address: Value, transfer: Transfer) {
        let mut state = self.state.borrow_mut();
        let position = state.facts[value.index()].position;
        state.append(position, Op::Store(transfer), &[address, value], &[]);
    }

    /// A value in every lane, unless it is a vector already.
    pub fn splat(&self, value: Value) -> Value {
        let ty = Type::vector(self.ty(value).lane);
        match self.bits(value) {
            _ if self.ty(value).is_vector => value,
            Some(bits) => self.constant(ty, bits),
            None => self.value(Op::Splat, &[value], ty),
        }
    }

    /// The integer or `bool` in lane 0, unless it is a scalar already.
    pub fn first_lane(&self, value: Value) -> Value {
        let ty = Type::scalar(self.ty(value).lane);
        match (self.bits(value), self.origin(value)) {
            _ if !self.ty(value).is_vector => value,
            (Some(bits), _) => self.constant(ty, bits),
            (_, Some((Op::Splat, operands))) => operands[0],
            _ => self.value(Op::FirstLane, &[value], ty),
        }
    }

    /// A vector of 32-bit integers whose lane `k` is its lane `source(k)`.
    pub fn permuted(&self, value: Value, source: impl Fn(u32) -> u32) -> Value {
        let words = self.bitcast(self.splat(value), Scalar::U32);
        let moved = self.value(Op::Permute(self.table_of(source)), &[words, words], self.ty(words));
        self.bitcast(moved, self.ty(value).lane)
    }

    /// The 32-bit integer in one lane. Where it is a short sum of scalars and tables, no vector is needed for it.
    pub fn lane_of(&self, value: Value, lane: u32) -> Value {
        const DEPTH: u32 = 8;
        self.scalar_form(value, lane, DEPTH)
            .unwrap_or_else(|| self.first_lane(self.permuted(value, |_| lane)))
    }

    fn scalar_form(&self, value: Value, lane: u32, depth: u32) -> Option<Value> {
        use Pure::*;
        if !matches!(self.ty(value).lane, Scalar::I32 | Scalar::U32) {
            return None;
        }
        if !self.ty(value).is_vector || self.bits(value).is_some() {
            return Some(self.first_lane(value));
        }
        match self.origin(value).filter(|_| depth > 0)? {
            (Op::Splat, scalar) => Some(scalar[0]),
            (Op::Table(table), _) => Some(self.u32(self.entry(table, lane))),
            (Op::Pure(op @ (Add | Sub | Mul | Shl | Bitcast(_))), operands) => {
                let scalars = operands.iter().map(|&operand| self.scalar_form(operand, lane, depth - 1));
                Some(self.pure(op, &scalars.collect::<Option<Values>>()?))
            }
            _ => None,
        }
    }

    /// The [first lane](Self::first_lane) of a value whose lanes are all equal.
    pub fn unsplat(&self, value: Value) -> Value {
        let scalar = self.first_lane(value);
        if scalar != value {
            self.state.borrow_mut().numbered.insert((Op::Splat, [scalar][..].into()), [value][..].into());
        }
        scalar
    }

    /// A primitive operation. Scalars among vectors are splatted.
    pub fn pure(&self, op: Pure, operands: &[Value]) -> Value {
        let lanes = Vec::from_iter(operands.iter().map(|&value| self.ty(value).lane));
        let lane = meaning::result_type(op, &lanes).unwrap_or_else(|| panic!("{op:?} cannot take {lanes:?}"));
        let is_vector = lane.is_float() || operands.iter().any(|&value| self.ty(value).is_vector);
        let ty = Type { lane, is_vector };
        let shaped = |value| if is_vector { self.splat(value) } else { value };
        let bits: Option<Vec<_>> = operands.iter().map(|&value| self.bits(value)).collect();
        if let Some(bits) = bits.and_then(|bits| meaning::evaluate(op, lanes[0], &bits)) {
            return self.constant(ty, bits);
        }
        let mut operands = Values::from_slice(operands);
        use Pure::*;
        if matches!(op, Add | Mul | Fma | Min | Max | And | Or | Xor | Eq | Ne)
            && self.bits(operands[0]).is_some()
        {
            operands.swap(0, 1);
        }
        let simpler = self.simplify(op, &operands);
        simpler.map_or_else(
            || self.value(Op::Pure(op), &Values::from_iter(operands.into_iter().map(shaped)), ty),
            shaped,
        )
    }

    fn simplify(&self, op: Pure, operands: &[Value]) -> Option<Value> {
        use Pure::*;
        let a = operands[0];
        let lane = self.ty(a).lane;
        let last = operands[operands.len() - 1];
        // With its constant outermost, an address has that as its displacement.
        if op == Add
            && !self.ty(last).is_vector
            && let Some((base, constant)) = self.displaced(a)
        {
            return Some(match self.bits(last) {
                Some(_) => self.pure(Add, &[base, self.pure(Add, &[constant, last])]),
                None => self.pure(Add, &[self.pure(Add, &[base, last]), constant]),
            });
        }
        match (op, self.bits(last)) {
            (Bitcast(to), _) if to == lane => Some(a),
            (Bitcast(_), _) => match self.origin(a)? {
                (Op::Pure(Bitcast(_)), inner) => Some(self.pure(op, &inner)),
                _ => None,
            },
            (Select, Some(truth)) => Some(operands[usize::from(truth == 0)]),
            (Select, None) if self.bits(operands[1]) == Some(0) && self.is_zero_outside(a, last) => Some(a),
            (_, None) => None,
            _ if lane.is_float() => None,
            (Add | Sub | Or | Xor | Shl | Shr, Some(0)) | (Mul, Some(1)) => Some(a),
            (Mul | And, Some(0)) => Some(last),
            (And, Some(bits)) if bits == lane.ones() => Some(a),
            (Or, Some(bits)) if bits == lane.ones() => Some(last),
            (Mul, Some(bits)) if bits.is_power_of_two() => Some(self.pure(Shl, &[a, self.u32(bits.ilog2())])),
            _ => None,
        }
    }

    /// Whether a value was loaded under this mask, which leaves zeros in the other lanes.
    fn is_zero_outside(&self, value: Value, mask: Value) -> bool {
        match self.origin(value) {
            Some((Op::Pure(Pure::Bitcast(_)) | Op::LowWords | Op::HighWords, bits)) => {
                self.is_zero_outside(bits[0], mask)
            }
            Some((Op::Load(_), operands)) => operands.get(1) == Some(&mask),
            _ => false,
        }
    }

    /// The address and the constant whose sum this is.
    fn displaced(&self, address: Value) -> Option<(Value, Value)> {
        let (op, terms) = self.origin(address).filter(|_| self.ty(address) == Type::scalar(Scalar::U64))?;
        (op == Op::Pure(Pure::Add) && self.bits(terms[1]).is_some()).then(|| (terms[0], terms[1]))
    }

    /// `op(value, constant)`, where the constant has these bits.
    pub fn with(&self, op: Pure, value: Value, bits: u64) -> Value {
        let lane = if matches!(op, Pure::Shl | Pure::Shr) { Scalar::U32 } else { self.ty(value).lane };
        self.pure(op, &[value, self.literal(lane, bits)])
    }

    pub fn bitcast(&self, value: Value, to: Scalar) -> Value {
        self.pure(Pure::Bitcast(to), &[value])
    }

    pub fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.pure(Pure::Select, &[if_true, if_false, condition])
    }

    pub fn mask_bits(&self, mask: Value) -> Value {
        let all = u32::MAX >> (32 - self.lanes);
        match self.bits(mask) {
            Some(truth) => self.u32(all * truth as u32),
            None if !self.ty(mask).is_vector => self.select(mask, self.u32(all), self.u32(0)),
            None => self.value(Op::MaskBits, &[mask], Type::scalar(Scalar::U32)),
        }
    }

    /// Whether a `bool` or a mask holds in any lane.
    pub fn any(&self, mask: Value) -> Value {
        if self.ty(mask).is_vector { self.with(Pure::Ne, self.mask_bits(mask), 0) } else { mask }
    }

    /// Whether it holds in every lane.
    pub fn all(&self, mask: Value) -> Value {
        let all = u64::from(u32::MAX >> (32 - self.lanes));
        if self.ty(mask).is_vector { self.with(Pure::Eq, self.mask_bits(mask), all) } else { mask }
    }

    pub fn scratch(&self) -> Value {
        self.value(Op::Scratch, &[], Type::scalar(Scalar::U64))
    }

    /// How a whole value of this type goes to or from memory.
    pub fn whole(ty: Type, offset: u32) -> Transfer {
        let access = if ty.is_vector { Access::Contiguous } else { Access::Uniform };
        Transfer { access, offset, bytes: ty.lane.bytes().max(4) as u8 }
    }

    pub fn load(&self, ty: Type, address: Value, offset: u32) -> Value {
        self.emit(Op::Load(Self::whole(ty, offset)), &[address], &[ty])[0]
    }

    /// Loads what does not change while the result is visible.
    pub fn load_invariant(&self, ty: Type, address: Value, offset: u32) -> Value {
        self.value(Op::Load(Self::whole(ty, offset)), &[address], ty)
    }

    pub fn store(&self, value: Value, address: Value, offset: u32) {
        self.emit(Op::Store(Self::whole(self.ty(value), offset)), &[address, value], &[]);
    }

    /// A block that is yet to be started.
    pub fn block(&self) -> BlockId {
        let blocks = &mut self.state.borrow_mut().function.blocks;
        blocks.push(Block::default());
        BlockId(blocks.len() as u32 - 1)
    }

    /// How a block ends, if none of its instructions has an effect.
    pub fn exit_without_effects(&self, block: BlockId) -> Option<Exit> {
        let block = &self.state.borrow().function.blocks[block.index()];
        block.instructions.iter().all(|instruction| !instruction.op.has_effect()).then(|| block.exit.clone())
    }

    pub fn replace_exit(&self, block: BlockId, exit: Exit) {
        self.state.borrow_mut().function.blocks[block.index()].exit = exit;
    }

    /// Makes a block the current one, and returns its parameters.
    pub fn start(&self, block: BlockId, types: &[Type]) -> Values {
        let mut state = self.state.borrow_mut();
        state.order.push(block);
        let facts = Facts { position: state.here(), origin: None };
        let parameters: Values =
            types.iter().map(|&ty| state.define(Definition { ty, constant: None }, facts.clone())).collect();
        state.function.blocks[block.index()].is_cold = state.cold_regions > 0;
        state.function.blocks[block.index()].loop_depth = state.preheaders.len();
        state.function.blocks[block.index()].parameters = parameters.to_vec();
        parameters
    }

    fn end(&self, exit: Exit) {
        let block = self.state.borrow().here().block;
        self.replace_exit(block, exit);
    }

    pub fn jump(&self, target: BlockId, values: &[Value]) {
        self.end(Exit::Jump(target, values.into()));
    }

    /// Ends the current block, and returns those to which it goes if `condition` holds and if not.
    pub fn branch(&self, condition: Value) -> [BlockId; 2] {
        let targets = [self.block(), self.block()];
        self.end(Exit::Branch(condition, targets));
        targets
    }

    /// Jumps if `condition` holds, and goes on in a new block if not. With no target, it returns.
    pub fn jump_if(&self, condition: Value, target: Option<BlockId>, values: &[Value]) {
        let [taken, otherwise] = self.branch(condition);
        self.rarely(target.is_none(), || self.start(taken, &[]));
        self.end(target.map_or(Exit::Return, |target| Exit::Jump(target, values.into())));
        self.start(otherwise, &[]);
    }

    /// Marks the blocks that `code` starts as cold, if `is_rare`.
    pub fn rarely<T>(&self, is_rare: bool, code: impl FnOnce() -> T) -> T {
        self.state.borrow_mut().cold_regions += usize::from(is_rare);
        let result = code();
        self.state.borrow_mut().cold_regions -= usize::from(is_rare);
        result
    }

    pub fn open_scope(&self) {
        let mut state = self.state.borrow_mut();
        let scope = state.new_scope();
        state.scopes.push(scope);
    }

    pub fn close_scope(&self) {
        let mut state = self.state.borrow_mut();
        let scope = state.scopes.pop().expect("a scope is open");
        state.is_open[scope.0] = false;
    }

    pub fn open_scopes(&self) -> usize {
        self.state.borrow().scopes.len()
    }

    /// Hides the values of all but the `kept` outermost scopes, since control may come here without passing them.
    pub fn forget(&self, kept: usize) {
        let open = self.open_scopes();
        (kept..open).for_each(|_| self.close_scope());
        (kept..open).for_each(|_| self.open_scope());
    }

    /// Starts a loop with these first values, and returns its header and its parameters.
    pub fn open_loop(&self, initial: &[Value]) -> (BlockId, Values) {
        let header = self.block();
        self.jump(header, initial);
        let preheader = self.state.borrow().here();
        self.state.borrow_mut().preheaders.push(preheader);
        self.open_scope();
        (header, self.start(header, &Vec::from_iter(initial.iter().map(|&value| self.ty(value)))))
    }

    pub fn close_loop(&self) {
        self.close_scope();
        self.state.borrow_mut().preheaders.pop();
    }

    /// Ends a loop, which runs again with the values `next` if `repeats` holds.
    pub fn repeat_if(&self, repeats: Value, header: BlockId, next: &[Value]) {
        let [again, done] = self.branch(repeats);
        self.start(again, &[]);
        self.jump(header, next);
        self.close_loop();
        self.start(done, &[]);
    }

    /// Runs `body` with a scalar `u32` that goes from 0 up to `end` by `step`, and at least once.
    pub fn count_to(&self, end: Value, step: u32, body: impl FnOnce(Value)) {
        let (header, counter) = self.open_loop(&[self.u32(0)]);
        body(counter[0]);
        let next = self.with(Pure::Add, counter[0], step.into());
        self.repeat_if(self.pure(Pure::Lt, &[next, end]), header, &[next]);
    }

    /// The results of `then` if `condition` holds, and else those of `otherwise`, which may be known to be rare.
    pub fn choose(
        &self,
        condition: Value,
        then: impl FnOnce() -> Values,
        otherwise_is_rare: bool,
        otherwise: impl FnOnce() -> Values,
    ) -> Values {
        if let Some(truth) = self.bits(condition) {
            return if truth != 0 { then() } else { otherwise() };
        }
        self.join_arms(self.branch(condition), then, otherwise_is_rare, otherwise)
    }

    /// The same, for two blocks to which the code so far goes.
    pub fn join_arms(
        &self,
        [first, second]: [BlockId; 2],
        then: impl FnOnce() -> Values,
        otherwise_is_rare: bool,
        otherwise: impl FnOnce() -> Values,
    ) -> Values {
        let join = self.block();
        let arm = |block, code: Box<dyn FnOnce() -> Values + '_>| {
            self.open_scope();
            self.start(block, &[]);
            let results = code();
            self.jump(join, &results);
            self.close_scope();
            Vec::from_iter(results.iter().map(|&value| self.ty(value)))
        };
        let types = arm(first, Box::new(then));
        self.rarely(otherwise_is_rare, || arm(second, Box::new(otherwise)));
        self.start(join, &types)
    }

    /// Runs `then` if `condition` holds.
    pub fn when(&self, condition: Value, then: impl FnOnce()) {
        let then = || {
            then();
            Values::new()
        };
        self.choose(condition, then, false, Values::new);
    }
}
