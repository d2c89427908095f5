//! The range analysis: the interval of each integer, and which are below which, at one point of a function.
//!
//! A pass moves that point through the code in order, once. What holds there rests on the branches that led to it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::conditions::{Inequality, Origins, condition_after};
use super::loops::{Induction, InductionStep, Loop};
use crate::ir::{Construct, Function, Id, Instruction, Interval, Jump, Op, Pure, Scalar, Texel, Value};

/// A proof chains at most so many inequalities, and tries at most so many of each value's latest upper bounds.
const PROOF_DEPTH: u32 = 3;
const BOUNDS_TRIED: usize = 3;
/// The most sums and casts that are looked through.
const MAX_OFFSETS: usize = 3;

pub(crate) struct Ranges<'a> {
    origins: Origins<'a>,
    /// The threads in a block, if that is fixed.
    threads: Option<u32>,
    intervals: Vec<Interval>,
    /// The inequalities that branches have shown, by their lower side.
    upper_bounds: FxHashMap<Value, Vec<Inequality>>,
    /// For each label, the union of what has jumped to it.
    arrivals: Vec<Vec<Interval>>,
    assumptions: Vec<Assumption>,
}

/// What the end of a branch takes back.
enum Assumption {
    Interval { value: Value, before: Interval },
    UpperBound(Value),
}

/// A point to which [`Ranges::forget_since`] goes back.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(usize);

impl<'a> Ranges<'a> {
    pub fn new(function: &'a Function, threads: Option<u32>) -> Self {
        Self {
            origins: Origins::new(function),
            threads,
            intervals: function
                .definitions
                .iter()
                .map(|each| Interval::of_bits(each.ty, each.constant))
                .collect(),
            upper_bounds: FxHashMap::default(),
            arrivals: vec![Vec::new(); function.labels as usize],
            assumptions: Vec::new(),
        }
    }

    fn ty(&self, value: Value) -> Scalar {
        self.origins.function.ty(value)
    }

    fn interval(&self, value: Value) -> Interval {
        self.intervals[value.index()]
    }

    fn operand_intervals(&self, instruction: &Instruction) -> SmallVec<[Interval; 3]> {
        instruction.operands.iter().map(|&value| self.interval(value)).collect()
    }

    /// The bits of a value that can have no others here.
    pub fn bits(&self, value: Value) -> Option<u64> {
        self.interval(value).bits(self.ty(value)).or_else(|| {
            let is_proved =
                |truth| self.origins.inequality(value, truth).is_some_and(|claim| self.proves(claim));
            [true, false].into_iter().find(|&truth| is_proved(truth)).map(u64::from)
        })
    }

    /// An operand that the instruction gives back unchanged here.
    pub fn passed_operand(&self, instruction: &Instruction) -> Option<Value> {
        let Op::Pure(op) = instruction.op else { return None };
        let ty = self.ty(instruction.operands[0]);
        let ordered = |lower, gap, upper| self.proves(Inequality { lower, gap, upper });
        match (op, &instruction.operands[..]) {
            _ if !ty.is_integer() => None,
            (Pure::Min, &[a, b]) if ordered(a, 0, b) => Some(a),
            (Pure::Min, &[a, b]) if ordered(b, 0, a) => Some(b),
            (Pure::Max, &[a, b]) if ordered(a, 0, b) => Some(b),
            (Pure::Max, &[a, b]) if ordered(b, 0, a) => Some(a),
            (Pure::Rem, &[a, b]) if self.interval(a).min >= 0 && ordered(a, 1, b) => Some(a),
            (_, operands) => {
                Some(operands[Interval::passed_operand(op, ty, &self.operand_intervals(instruction))?])
            }
        }
    }

    /// Moves past an instruction.
    pub fn define(&mut self, instruction: &Instruction) {
        let Some(&result) = instruction.results.first() else { return };
        let ty = self.ty(result);
        self.intervals[result.index()] = match (instruction.op, self.threads) {
            (Op::Pure(op), _) => {
                let from = self.ty(instruction.operands[0]);
                Interval::of_result(op, from, ty, &self.operand_intervals(instruction))
            }
            (Op::Id(Id::Thread(_) | Id::Vector(_)), Some(threads)) => {
                Interval::new(0, i128::from(threads) - 1)
            }
            (Op::Texel(Texel::Load { bytes: bytes @ (1 | 2), .. }), _) => {
                Interval::new(0, (1 << (8 * bytes)) - 1)
            }
            _ => return,
        };
        if let Some(bits) = self.bits(result) {
            self.intervals[result.index()] = Interval::of_bits(ty, Some(bits));
        }
    }

    /// Moves into a construct.
    pub fn enter(&mut self, construct: &Construct) {
        for induction in Loop::of(construct).map(|found| found.inductions(&self.origins)).unwrap_or_default()
        {
            if let Some(interval) = self.induction_interval(&induction) {
                self.intervals[induction.parameter.index()] = interval;
            }
        }
    }

    /// Notes what a jump passes.
    pub fn arrive(&mut self, jump: &Jump) {
        let arrivals = &mut self.arrivals[jump.target.index()];
        for (position, value) in jump.values.iter().enumerate() {
            let interval = self.intervals[value.index()];
            match arrivals.get_mut(position) {
                Some(so_far) => *so_far = so_far.union(interval),
                None => arrivals.push(interval),
            }
        }
    }

    /// Moves past a construct, once what was assumed in it is forgotten.
    pub fn leave(&mut self, construct: &Construct) {
        if !construct.is_loop() {
            let results = construct.values.iter().zip(&self.arrivals[construct.label.index()]);
            results.for_each(|(result, &interval)| self.intervals[result.index()] = interval);
        }
        if let Some((condition, truth)) = condition_after(construct) {
            self.assume(condition, truth);
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.assumptions.len())
    }

    pub fn forget_since(&mut self, checkpoint: Checkpoint) {
        for assumption in self.assumptions.drain(checkpoint.0..).rev() {
            match assumption {
                Assumption::Interval { value, before } => self.intervals[value.index()] = before,
                Assumption::UpperBound(value) => _ = self.upper_bounds.entry(value).or_default().pop(),
            }
        }
    }

    /// Moves into code that runs only where a condition has this truth.
    pub fn assume(&mut self, condition: Value, truth: bool) {
        for (condition, truth) in self.origins.implications(condition, truth) {
            self.restrict(condition, Interval::new(truth.into(), truth.into()));
            if let Some(inequality) = self.origins.inequality(condition, truth) {
                self.assume_inequality(inequality);
            } else if let Some((op @ (Pure::Eq | Pure::Ne), &[a, b])) = self.origins.pure(condition)
                && self.ty(a).is_integer()
            {
                for (lower, upper) in [(a, b), (b, a)] {
                    if (op == Pure::Eq) == truth {
                        self.restrict(lower, self.interval(upper));
                    } else if self.proves(Inequality { lower, gap: 0, upper }) {
                        self.assume_inequality(Inequality { lower, gap: 1, upper });
                    }
                }
            }
        }
    }

    fn assume_inequality(&mut self, inequality: Inequality) {
        let Inequality { lower, gap, upper } = inequality;
        let (below, above) = (self.interval(lower), self.interval(upper));
        self.restrict(lower, Interval::new(below.min, above.max - gap));
        self.restrict(upper, Interval::new(below.min + gap, above.max));
        let inequality = self.without_offsets(inequality);
        self.upper_bounds.entry(inequality.lower).or_default().push(inequality);
        self.assumptions.push(Assumption::UpperBound(inequality.lower));
    }

    fn restrict(&mut self, value: Value, interval: Interval) {
        let before = self.interval(value);
        // An empty intersection means that this code never runs.
        let Some(after) = before.intersection(interval).filter(|&after| after != before) else { return };
        self.intervals[value.index()] = after;
        self.assumptions.push(Assumption::Interval { value, before });
        if let Some((Pure::Bitcast(_), &[source])) = self.origins.pure(value)
            && self.ty(source).is_integer()
        {
            self.restrict(source, after.wrapped(self.ty(source)));
        }
    }

    /// `None` if the variable may wrap around.
    fn induction_interval(&self, induction: &Induction) -> Option<Interval> {
        let start = self.interval(induction.start);
        let InductionStep::Add(step) = induction.step else {
            return Some(start.union(Interval::new(0, 0)));
        };
        let bound = induction.bound?;
        let limit = self.interval(bound.limit);
        // The furthest value that passes the loop's test.
        let furthest = if step >= 0 { limit.max - bound.gap } else { limit.min + bound.gap };
        let reaching = |end: i128| match step >= 0 {
            true => Interval::new(start.min, start.max.max(end)),
            false => Interval::new(start.min.min(end), start.max),
        };
        let full = Interval::full(self.ty(induction.parameter));
        match bound.tests_next {
            true => Some(reaching(furthest)).filter(|all| full.contains(all.plus(step))),
            false => Some(reaching(furthest + step)).filter(|&all| full.contains(all)),
        }
    }

    /// A value as another plus a constant, where nothing wraps around.
    fn base_and_offset(&self, mut value: Value) -> (Value, i128) {
        let mut total = 0;
        for _ in 0..MAX_OFFSETS {
            let (base, offset) = match (self.origins.sum(value), self.origins.pure(value)) {
                (Some(sum), _) => sum,
                (_, Some((Pure::Bitcast(_) | Pure::Convert(_), &[base]))) if self.ty(base).is_integer() => {
                    (base, 0)
                }
                _ => break,
            };
            if !Interval::full(self.ty(value)).contains(self.interval(base).plus(offset)) {
                break;
            }
            value = base;
            total += offset;
        }
        (value, total)
    }

    fn without_offsets(&self, inequality: Inequality) -> Inequality {
        let (lower, lower_offset) = self.base_and_offset(inequality.lower);
        let (upper, upper_offset) = self.base_and_offset(inequality.upper);
        Inequality { lower, gap: inequality.gap + lower_offset - upper_offset, upper }
    }

    fn proves(&self, claim: Inequality) -> bool {
        self.proves_within(claim, PROOF_DEPTH)
    }

    fn proves_within(&self, claim: Inequality, depth: u32) -> bool {
        if self.interval(claim.lower).max + claim.gap <= self.interval(claim.upper).min {
            return true;
        }
        let Inequality { lower, gap, upper } = self.without_offsets(claim);
        if lower == upper || depth == 0 {
            return lower == upper && gap <= 0;
        }
        let follows = |lower, gap, upper| self.proves_within(Inequality { lower, gap, upper }, depth - 1);
        let mut assumed = self.upper_bounds.get(&lower).into_iter().flatten().rev().take(BOUNDS_TRIED);
        let by_branch = assumed.any(|known| follows(known.upper, gap - known.gap, upper));
        let by_lower_origin = || match self.origins.pure(lower) {
            Some((Pure::Min, &[a, b])) => follows(a, gap, upper) || follows(b, gap, upper),
            Some((Pure::Max, &[a, b])) => follows(a, gap, upper) && follows(b, gap, upper),
            Some((Pure::Rem, &[_, b])) => self.interval(b).min > 0 && follows(b, gap - 1, upper),
            Some((Pure::Shr | Pure::And, &[a, _])) => self.interval(a).min >= 0 && follows(a, gap, upper),
            _ => false,
        };
        let by_upper_origin = || match self.origins.pure(upper) {
            Some((Pure::Min, &[a, b])) => follows(lower, gap, a) && follows(lower, gap, b),
            _ => false,
        };
        by_branch || by_lower_origin() || by_upper_origin()
    }
}
