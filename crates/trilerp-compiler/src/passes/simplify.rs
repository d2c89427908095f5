//! Inlines the library, takes constant branches and unrolls short loops, while the builder folds.
//!
//! This is what specialises the sampler: its descriptors are constants, so only the code for them is copied.
//! Variables must have been promoted, or no constant gets through them.

use rustc_hash::FxHashMap;

use super::rewrite::{Pass, Renaming};
use crate::front::limits;
use crate::ir::{
    Builder, Construct, Control, Function, Instruction, Label, Node, Op, Statement, Value, Values, meaning,
};
use crate::library::{Body, Routine};
use crate::{Error, Result};

const MAX_TRIPS: usize = 16;
/// The most instructions to which a user's nest of loops is unrolled.
const UNROLL_BUDGET: usize = 512;
/// What a call of the library is taken to cost, in instructions.
const CALL_COST: usize = 48;

struct Simplifier {
    in_library: bool,
    unroll_budget: usize,
    error: Option<Error>,
}

/// Without `fold`, only the library is simplified.
pub(super) fn simplify(function: &Function, fold: bool) -> Result<Function> {
    let mut simplifier = Simplifier { in_library: false, unroll_budget: UNROLL_BUDGET, error: None };
    let simplified = simplifier.rewrite(function, fold);
    simplifier.error.map_or(Ok(simplified), Err)
}

/// Emits the body of a library routine, simplified for these operands, and returns its results.
pub(crate) fn inline(b: &mut Builder, routine: Routine, operands: &[Value]) -> Result<Values> {
    limits::check_instructions(b.emitted())?;
    let fold = std::mem::replace(&mut b.fold, true);
    let results = match routine.body()? {
        Body::Primitive(primitive) => primitive.emit(b, operands),
        Body::Function(function) => {
            let mut simplifier = Simplifier { in_library: true, unroll_budget: usize::MAX, error: None };
            let mut names = Renaming::new(function);
            names.bind(&function.parameters, operands);
            names.labels[Label::EXIT.index()] = b.open_block();
            simplifier.region(&mut names, b, &function.body);
            let results = b.close().unwrap_or_default();
            simplifier.error.map_or(Ok(results), Err)
        }
    };
    b.fold = fold;
    results
}

impl Pass for Simplifier {
    fn keeps_spans(&self) -> bool {
        !self.in_library
    }

    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let Op::Call(routine) = instruction.op else {
            return names.copy(b, instruction);
        };
        let operands = names.all(b, &instruction.operands);
        let results = inline(b, routine, &operands).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            routine.signature().1.iter().map(|&ty| b.constant(ty, 0)).collect()
        });
        names.bind(&instruction.results, &results);
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        match &construct.control {
            Control::If(condition) if b.fold && names.bits(b, *condition).is_some() => {
                let taken = usize::from(names.bits(b, *condition) == Some(0));
                names.labels[construct.label.index()] = b.open_block();
                self.region(names, b, &construct.regions[taken]);
                names.bind(&construct.values, &b.close().unwrap_or_default());
            }
            Control::Loop(initial) if b.fold => self.simplify_loop(names, b, construct, initial),
            _ => self.copy_construct(names, b, construct),
        }
    }
}

impl Simplifier {
    fn simplify_loop(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
        initial: &[Value],
    ) {
        let body = &construct.regions[0];
        let (mut cost, mut back_jumps, mut changes) = (1, 0, vec![false; initial.len()]);
        body.walk(&mut |node| match node {
            Node::Instruction(instruction) => {
                cost += match instruction.op {
                    Op::Call(_) => CALL_COST,
                    // Indexing a value by the counter makes a chain of these, which unrolling removes.
                    Op::Pure(crate::ir::Pure::Select | crate::ir::Pure::Eq) if !self.in_library => 0,
                    _ => 1,
                }
            }
            Node::Jump(jump) if jump.target == construct.label => {
                back_jumps += 1;
                let passed = jump.values.iter().zip(&construct.values);
                changes.iter_mut().zip(passed).for_each(|(changes, (new, old))| *changes |= new != old);
            }
            _ => {}
        });
        let initial = names.all(b, initial);
        if back_jumps == 0 {
            names.bind(&construct.values, &initial);
            return self.region(names, b, body);
        }

        let tail = body.jump.as_ref().filter(|jump| jump.target == construct.label && back_jumps == 1);
        let most = MAX_TRIPS.min(self.unroll_budget / cost);
        if let Some(tail) = tail
            && let Some(trips) = count_trips(names, b, construct, &initial, &tail.values, most)
        {
            let (budget, mut values) = (self.unroll_budget, initial);
            self.unroll_budget /= trips.max(1);
            // The last turn is the one that leaves.
            for _ in 0..=trips {
                names.bind(&construct.values, &values);
                self.statements(names, b, &body.statements);
                if !b.is_reachable() {
                    break;
                }
                values = names.all(b, &tail.values);
            }
            self.unroll_budget = budget;
            return;
        }

        // A parameter that every jump passes back unchanged is its initial value.
        let (label, parameters) = b.open(Control::Loop(initial.clone()));
        names.labels[construct.label.index()] = label;
        let values: Values =
            (0..initial.len()).map(|i| if changes[i] { parameters[i] } else { initial[i] }).collect();
        names.bind(&construct.values, &values);
        self.region(names, b, body);
        b.close();
    }
}

/// The number of whole turns before a loop leaves, if constants decide that and it is at most `most`.
fn count_trips(
    names: &Renaming,
    b: &Builder,
    construct: &Construct,
    initial: &[Value],
    next: &[Value],
    most: usize,
) -> Option<usize> {
    let mut parameters: Vec<_> = initial.iter().map(|&value| b.bits(value)).collect();
    // What this turn defines. The renaming may hold stale answers for those, from an earlier copy of the loop.
    let mut local: FxHashMap<Value, Option<u64>> = FxHashMap::default();
    let bits =
        |local: &FxHashMap<_, _>, value| local.get(&value).copied().unwrap_or_else(|| names.bits(b, value));
    for trip in 0..=most {
        local.extend(construct.values.iter().copied().zip(parameters));
        for statement in &construct.regions[0].statements {
            match statement {
                Statement::Instruction(Instruction { op: Op::Pure(op), operands, results, .. }) => {
                    let known: Option<smallvec::SmallVec<[u64; 4]>> =
                        operands.iter().map(|&v| bits(&local, v)).collect();
                    let ty = names.source.ty(operands[0]);
                    local.insert(results[0], known.and_then(|known| meaning::evaluate(*op, ty, &known)));
                }
                Statement::Instruction(instruction) => {
                    local.extend(instruction.results.iter().map(|&v| (v, None)))
                }
                Statement::Construct(inner) => {
                    if let Control::If(condition) = inner.control
                        && let Some(truth) = bits(&local, condition)
                        && let taken = &inner.regions[usize::from(truth == 0)]
                        && taken.statements.is_empty()
                        && taken.jump.as_ref().is_some_and(|jump| jump.target != inner.label)
                    {
                        return Some(trip);
                    }
                    local.extend(inner.values.iter().map(|&value| (value, None)));
                }
            }
        }
        parameters = next.iter().map(|&value| bits(&local, value)).collect();
    }
    None
}
