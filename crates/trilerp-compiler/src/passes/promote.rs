//! Promotion of locals: a private variable whose indices are all constant becomes SSA values.
//!
//! Each scalar of a variable must be stored before any loop carries it, as lowering's initialisation does.

use rustc_hash::FxHashMap;

use super::rewrite::{Pass, Renaming};
use crate::ir::{
    Builder, Construct, Control, Function, Instruction, Jump, MemoryId, Op, Pure, Region, Scalar, Space,
    Statement, Value, Values,
};

/// One scalar of a variable.
struct Slot {
    ty: Scalar,
    /// The positions of its first and last accesses.
    first: usize,
    last: usize,
    /// The last loop that carries it from one turn to the next.
    carried_by: Option<usize>,
}

#[derive(Clone, Default)]
struct Extent {
    start: usize,
    end: usize,
    /// The slots that are stored inside, and that matter outside.
    stored: Vec<usize>,
    /// Those of them that jumps to the label pass on.
    passed: Vec<usize>,
}

struct Promoter<'a> {
    function: &'a Function,
    promotable: Vec<bool>,
    numbers: FxHashMap<(MemoryId, u64, Scalar), usize>,
    slots: Vec<Slot>,
    /// One for each label.
    extents: Vec<Extent>,
    current: Vec<Option<Value>>,
}

pub(super) fn promote(function: &Function, fold: bool) -> Function {
    let mut promotable: Vec<_> =
        function.memories.iter().map(|memory| memory.space == Space::Private).collect();
    function.body.for_each_instruction(|instruction| {
        if let Some(memory) = function.memory_of(instruction.op) {
            promotable[memory.index()] &= constant_offset(function, instruction).is_some();
        }
    });
    let extents = vec![Extent::default(); function.labels as usize];
    let mut promoter = Promoter {
        function,
        promotable,
        numbers: FxHashMap::default(),
        slots: vec![],
        extents,
        current: vec![],
    };
    promoter.measure(&function.body, &mut 0, &mut Vec::new());
    for slot in &mut promoter.slots {
        slot.last = slot.last.max(slot.carried_by.map_or(0, |label| promoter.extents[label].end));
    }
    promoter.collect_stores(&function.body);
    promoter.current = vec![None; promoter.slots.len()];
    promoter.rewrite(function, fold)
}

/// The byte offset of a load or store, if it has one.
fn constant_offset(function: &Function, instruction: &Instruction) -> Option<u64> {
    let (Op::Load(place) | Op::Store(place)) = instruction.op else { return None };
    let place = function.place(place);
    let mut steps = place.split(&instruction.operands).1.iter().zip(place.strides());
    steps.try_fold(place.offset(), |offset, (&index, stride)| {
        Some(offset.wrapping_add(function.constant(index)? * u64::from(stride)))
    })
}

impl Promoter<'_> {
    /// The slots that an instruction touches, if its variable is promoted.
    fn touched(&mut self, instruction: &Instruction) -> Option<smallvec::SmallVec<[usize; 4]>> {
        let (Op::Load(place) | Op::Store(place)) = instruction.op else { return None };
        let place = self.function.place(place);
        let offset =
            constant_offset(self.function, instruction).filter(|_| self.promotable[place.memory.index()])?;
        let slot = |component: u32| {
            let key =
                (place.memory, offset.wrapping_add((component * place.scalar.bytes()).into()), place.scalar);
            *self.numbers.entry(key).or_insert_with(|| {
                self.slots.push(Slot { ty: place.scalar, first: usize::MAX, last: 0, carried_by: None });
                self.slots.len() - 1
            })
        };
        Some((0..place.width).map(slot).collect())
    }

    /// Finds where each slot and construct starts and ends. `loops` holds the labels of the open loops.
    fn measure(&mut self, region: &Region, position: &mut usize, loops: &mut Vec<usize>) {
        for statement in &region.statements {
            *position += 1;
            match statement {
                Statement::Instruction(instruction) => {
                    for slot in self.touched(instruction).unwrap_or_default() {
                        let slot = &mut self.slots[slot];
                        (slot.first, slot.last) = (slot.first.min(*position), *position);
                        let outermost = loops.iter().find(|&&label| self.extents[label].start > slot.first);
                        slot.carried_by = outermost.copied().or(slot.carried_by);
                    }
                }
                Statement::Construct(construct) => {
                    let (label, outer) = (construct.label.index(), loops.len());
                    self.extents[label].start = *position;
                    loops.extend(construct.is_loop().then_some(label));
                    construct.regions.iter().for_each(|region| self.measure(region, position, loops));
                    loops.truncate(outer);
                    *position += 1;
                    self.extents[label].end = *position;
                }
            }
        }
    }

    /// Fills in each construct's slots, and returns those that this region stores.
    fn collect_stores(&mut self, region: &Region) -> Vec<usize> {
        let mut all = Vec::new();
        for statement in &region.statements {
            match statement {
                Statement::Instruction(instruction @ Instruction { op: Op::Store(_), .. }) => {
                    all.extend(self.touched(instruction).unwrap_or_default());
                }
                Statement::Instruction(_) => {}
                Statement::Construct(construct) => {
                    let mut stored: Vec<_> =
                        construct.regions.iter().flat_map(|inner| self.collect_stores(inner)).collect();
                    stored.sort_unstable();
                    stored.dedup();
                    let extent = &mut self.extents[construct.label.index()];
                    let from_before = |&slot: &usize| self.slots[slot].first < extent.start;
                    let needed_after = |&slot: &usize| self.slots[slot].last > extent.end;
                    stored.retain(|slot| from_before(slot) || needed_after(slot));
                    let passed = |slot: &usize| {
                        if construct.is_loop() { from_before(slot) } else { needed_after(slot) }
                    };
                    extent.passed = stored.iter().copied().filter(passed).collect();
                    all.extend(&stored);
                    extent.stored = stored;
                }
            }
        }
        all
    }

    fn read(&self, b: &mut Builder, slot: usize) -> Value {
        self.current[slot].unwrap_or_else(|| b.constant(self.slots[slot].ty, 0))
    }

    /// Appends what the slots that go to `label` now hold.
    fn with_passed(&self, b: &mut Builder, mut values: Values, label: usize) -> Values {
        values.extend(self.extents[label].passed.iter().map(|&slot| self.read(b, slot)));
        values
    }

    /// Takes the values that arrive at a label: the construct's own, then the slots'.
    fn receive(&mut self, names: &mut Renaming, construct: &Construct, values: &[Value]) {
        names.bind(&construct.values, values);
        let slots = self.extents[construct.label.index()].passed.iter();
        slots
            .zip(values.iter().skip(construct.values.len()))
            .for_each(|(&slot, &value)| self.current[slot] = Some(value));
    }
}

impl Pass for Promoter<'_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let Some(slots) = self.touched(instruction) else {
            return names.copy(b, instruction);
        };
        let operands = names.all(b, &instruction.operands);
        let guarded = |b: &mut Builder, value, otherwise| match b.bits(operands[0]) {
            Some(1) => value,
            _ => b.pure(Pure::Select, &[value, otherwise, operands[0]]),
        };
        for (component, &slot) in slots.iter().enumerate() {
            let old = self.read(b, slot);
            if let Op::Store(_) = instruction.op {
                self.current[slot] =
                    Some(guarded(b, operands[operands.len() - slots.len() + component], old));
            } else {
                let zero = b.constant(self.slots[slot].ty, 0);
                names.bind(&instruction.results[component..], &[guarded(b, old, zero)]);
            }
        }
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        let label = construct.label.index();
        let control = match names.control(b, &construct.control) {
            Control::Loop(initial) => Control::Loop(self.with_passed(b, initial, label)),
            other => other,
        };
        let before: Vec<_> =
            self.extents[label].stored.iter().map(|&slot| (slot, self.current[slot])).collect();
        let (new_label, parameters) = b.open(control);
        names.labels[label] = new_label;
        self.receive(names, construct, &parameters);
        for (index, region) in construct.regions.iter().enumerate() {
            if index > 0 {
                b.otherwise();
            }
            self.region(names, b, region);
            before.iter().for_each(|&(slot, value)| self.current[slot] = value);
        }
        self.receive(names, construct, &b.close().unwrap_or_default());
    }

    fn jump(&mut self, names: &mut Renaming, b: &mut Builder, jump: &Jump) {
        let values = names.all(b, &jump.values);
        let values = self.with_passed(b, values, jump.target.index());
        b.jump(names.labels[jump.target.index()], &values);
    }
}
