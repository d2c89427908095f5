//! Expands a whole unit, and decides which of the library's code becomes functions that all its users call.
//!
//! A rare path of the maths library always does. A maths function or a texture operation does once its copies
//! would pass the growth budget, those that add most going first.

use std::cell::RefCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::expand::expand_operation;
use super::library::{CallRarePath, Library};
use crate::ir::{Builder, Call, Definition, Function, Instruction, Label, Op, Scalar, Unit, Value, Values};
use crate::transform::rewrite::{Pass, Renaming};
use crate::transform::{self, SMALL};
use crate::{Error, Execution, Result, Specialization, Target};

/// A high operation, with the type of its first operand.
type Key = (Op, Scalar);

/// All the uses of one.
struct Uses {
    key: Key,
    count: usize,
    /// An operand is a constant here if it is that same constant in every use. The others become parameters.
    operands: Vec<Definition>,
}

struct Expander<'a> {
    specialization: &'a Specialization,
    target: &'a Target,
    may_call: bool,
    expanded: RefCell<Unit>,
    /// What each callee of the source has become.
    callees: Vec<Call>,
    rare_paths: RefCell<FxHashMap<&'static str, Call>>,
    shared: FxHashMap<Key, (Call, Vec<Definition>)>,
    error: Option<Error>,
}

pub(crate) fn expand(unit: &Unit, specialization: &Specialization, target: &Target) -> Result<Unit> {
    let mut expander = Expander {
        specialization,
        target,
        may_call: specialization.optimize && target.has_calls,
        expanded: RefCell::default(),
        callees: Vec::new(),
        rare_paths: RefCell::default(),
        shared: FxHashMap::default(),
        error: None,
    };
    if expander.may_call {
        expander.share_largest(repeated_operations(unit))?;
    }
    for callee in &unit.callees {
        let function = expander.function(callee)?;
        expander.callees.push(expander.expanded.get_mut().add_callee(function));
    }
    let kernel = expander.function(&unit.kernel)?;
    Ok(Unit { kernel, ..expander.expanded.into_inner() })
}

/// `None` for what belongs to the low IR, or folds to a constant.
fn key_of(function: &Function, op: Op, operands: &[Value]) -> Option<Key> {
    let folds =
        matches!(op, Op::Maths(_)) && operands.iter().all(|&value| function.constant(value).is_some());
    (op.is_high() && !folds).then(|| (op, function.ty(operands[0])))
}

fn repeated_operations(unit: &Unit) -> Vec<Uses> {
    let mut all = Vec::<Uses>::new();
    let mut positions = FxHashMap::default();
    for function in unit.functions() {
        function.body.for_each_instruction(|Instruction { op, operands, .. }| {
            let Some(key) = key_of(function, *op, operands) else { return };
            let definitions = || operands.iter().map(|value| function.definitions[value.index()]);
            let position = *positions.entry(key).or_insert_with(|| {
                all.push(Uses { key, count: 0, operands: definitions().collect() });
                all.len() - 1
            });
            let uses = &mut all[position];
            uses.count += 1;
            for (common, own) in uses.operands.iter_mut().zip(definitions()) {
                common.constant = common.constant.filter(|_| *common == own);
            }
        });
    }
    all.retain(|uses| uses.count > 1);
    all
}

/// A function of those operands that are no constants, whose body `emit` writes.
pub(super) fn function_of(
    operands: &[Definition],
    emit: impl FnOnce(&mut Builder, &[Value]) -> Result<Values>,
) -> Result<Function> {
    let mut b = Builder::new(true);
    let operand = |&Definition { ty, constant }: &Definition| match constant {
        Some(bits) => b.constant(ty, bits),
        None => b.parameter(ty),
    };
    let operands: Values = operands.iter().map(operand).collect();
    let results = emit(&mut b, &operands)?;
    b.function.returns = results.iter().map(|&value| b.ty(value)).collect();
    b.jump(Label::EXIT, &results);
    Ok(transform::remove_dead_code(b.finish()))
}

impl Expander<'_> {
    /// Whether several invocations run side by side, in a CPU's vector or in a thread of the engine's.
    fn has_shortcuts(&self) -> bool {
        let Specialization { optimize, tuning, .. } = self.specialization;
        match self.target.execution {
            Execution::Vectors(_) => true,
            Execution::Threads => *optimize && tuning.copies.is_some(),
            Execution::Lockstep => false,
        }
    }

    fn share_largest(&mut self, repeated: Vec<Uses>) -> Result<()> {
        let mut candidates = Vec::new();
        for uses in repeated {
            let function = function_of(&uses.operands, |b, operands| self.inline(b, uses.key.0, operands))?;
            let size = function.body.count(|_| true);
            if size > SMALL {
                candidates.push(((uses.count - 1) * size, uses, function));
            }
        }
        candidates.sort_by_key(|&(growth, ..)| Reverse(growth));
        let mut total: usize = candidates.iter().map(|&(growth, ..)| growth).sum();
        for (growth, uses, function) in candidates {
            if total <= self.specialization.tuning.growth_budget() {
                break;
            }
            total -= growth;
            self.shared.insert(uses.key, (self.expanded.get_mut().add_callee(function), uses.operands));
        }
        Ok(())
    }

    fn function(&mut self, source: &Function) -> Result<Function> {
        let (mut names, mut b) = Renaming::start(source, self.specialization.optimize);
        // The library's functions come between the callees, so every call is made anew.
        b.function.calls.clear();
        self.region(&mut names, &mut b, &source.body);
        self.error.take().map_or(Ok(b.finish()), Err)
    }

    fn call(&self, b: &mut Builder, call: &Call, guard: Value, operands: &[Value]) -> Values {
        let expanded = self.expanded.borrow();
        b.guarded_call(call.clone(), guard, operands, &expanded.callees[call.callee.index()].returns)
    }

    fn call_rare_path(&self, b: &mut Builder, name: &'static str, operands: &[Value]) -> Result<Values> {
        let mut rare_paths = self.rare_paths.borrow_mut();
        if !rare_paths.contains_key(name) {
            let parameter = |&value: &Value| Definition { ty: b.ty(value), constant: None };
            let parameters = Vec::from_iter(operands.iter().map(parameter));
            let function = function_of(&parameters, |b, operands| Library::Maths.call(b, name, operands))?;
            rare_paths.insert(name, self.expanded.borrow_mut().add_callee(function));
        }
        let always = b.bool(true);
        Ok(self.call(b, &rare_paths[name], always, operands))
    }

    fn inline(&self, b: &mut Builder, op: Op, operands: &[Value]) -> Result<Values> {
        let call_rare_path: CallRarePath = &|b, name, operands| self.call_rare_path(b, name, operands);
        let call_rare_path = self.may_call.then_some(call_rare_path);
        expand_operation(b, op, operands, self.specialization, self.target, call_rare_path)
    }
}

impl Pass for Expander<'_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let op = instruction.op;
        let operands = names.all(b, &instruction.operands);
        let results = if let Some(call) = names.source.call_of(op) {
            Ok(self.call(b, &self.callees[call.callee.index()], operands[0], &operands[1..]))
        } else if op == Op::EveryLane && !self.has_shortcuts() {
            Ok(b.zeros(&[Scalar::Bool]))
        } else if !op.is_high() {
            return names.emit(b, instruction, &operands);
        } else if let Some((call, common)) =
            key_of(&b.function, op, &operands).and_then(|key| self.shared.get(&key))
        {
            let passed = operands.iter().zip(common).filter(|(_, common)| common.constant.is_none());
            let passed: Values = passed.map(|(&value, _)| value).collect();
            let always = b.bool(true);
            Ok(self.call(b, call, always, &passed))
        } else {
            // The library is specialised even where the kernel is not optimised.
            let fold = std::mem::replace(&mut b.fold, true);
            let results = self.inline(b, op, &operands);
            b.fold = fold;
            results
        };
        names.bind_or_note(b, instruction, results, &mut self.error);
    }
}
