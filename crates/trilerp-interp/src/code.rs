//! Translates the IR's tree into a flat list of steps on registers and masks.
//!
//! Each open construct has a mask of the lanes that have jumped to it, and an `if` one more of those that wait
//! for its second region. When no lane is left in a region, the machine goes to that region's end.
//!
//! Nothing recurses, so a function's registers and masks have fixed places, above those of all that it calls.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use trilerp_compiler::ir::{
    Atomic, Check, Construct, Control, Function, Id, Instruction, Jump, Label, Memory, MemoryId, Op, Place,
    Region, Scalar, Span, Statement, Texel, Value,
};
use trilerp_compiler::{ArgumentSlot, Error, Program, Result};

use crate::lanes::{self, Computation, is_wide};
use crate::registers;

/// Values that are the same in every block are computed once, as long as there are no more than this.
/// Each holds a register for good.
const MAX_INVARIANTS: usize = 512;

pub enum Action {
    Compute(Computation),
    Constant {
        bits: u64,
        wide: bool,
    },
    Argument(ArgumentSlot),
    Thread(u8),
    Block(u8),
    Any,
    /// This and the next work in subgroups of so many lanes.
    Ballot(usize),
    Shuffle(usize),
    Load(Place),
    Store(Place),
    Atomic(Atomic, Place),
    Clear(MemoryId),
    Check(Check),
    /// The flag says that the offset has 64 bits.
    Texel(Texel, bool),
    /// Copies the active lanes of the first register that it reads into the second, or into the one that it writes.
    Move {
        wide: bool,
    },
    /// Runs this callee in the lanes where the guard holds.
    Call(usize),
    /// A callee's first step, which gives its parameters and then its results their registers.
    Enter,
    /// A callee's last step, up to which those of its results are in use.
    Leave,
    /// Starts the construct at this depth. It writes nothing, but its results get their registers here.
    Open {
        depth: usize,
    },
    /// Keeps the lanes where the condition holds. `end` is the step that ends the first region.
    Branch {
        depth: usize,
        end: usize,
    },
    /// Wakes the lanes that wait for the second region.
    Otherwise {
        depth: usize,
        end: usize,
    },
    /// The active lanes arrive at the construct at this depth.
    Arrive {
        depth: usize,
    },
    /// Wakes the lanes that arrived. `end` is the step that ends the enclosing region.
    Close {
        depth: usize,
        end: usize,
    },
    /// Starts the loop again at `head` with the lanes that arrived, if any did.
    Repeat {
        depth: usize,
        head: usize,
    },
}

pub type Registers = SmallVec<[usize; 4]>;

pub struct Step {
    pub action: Action,
    pub reads: Registers,
    pub writes: Registers,
    pub span: Span,
}

/// The kernel or a callee.
pub struct Routine {
    pub steps: Vec<Step>,
    pub memories: Vec<(MemoryId, Memory)>,
    /// Whether each parameter, and each result, has 64 bits.
    pub wide_parameters: Vec<bool>,
    pub wide_results: Vec<bool>,
    /// The most constructs that are open at once in it and its callees.
    pub depth: usize,
}

pub struct Code {
    /// Runs once in each thread.
    pub prologue: Vec<Step>,
    /// Runs for each block.
    pub kernel: Routine,
    pub callees: Vec<Routine>,
    pub registers: usize,
    pub slots: Vec<ArgumentSlot>,
}

/// Translates one function.
struct Translator<'a> {
    program: &'a Program,
    function: &'a Function,
    is_kernel: bool,
    prologue: &'a mut Vec<Step>,
    steps: Vec<Step>,
    depth: usize,
    /// Registers are first numbered as the values are, from this one on.
    first_register: usize,
    /// The next register that is no value's.
    next_register: usize,
    /// Where a jump to the exit leaves its values.
    results: Registers,
    is_invariant: Vec<bool>,
    labels: FxHashMap<Label, (usize, &'a Construct)>,
}

pub fn translate(program: &Program) -> Result<Code> {
    let mut prologue = Vec::new();
    let mut routines = Vec::<Routine>::new();
    let mut registers = 0;
    for function in program.functions() {
        let mut depth = 0;
        function.body.for_each_instruction(|instruction| {
            if let Some(call) = function.call_of(instruction.op) {
                depth = routines[call.callee.index()].depth.max(depth);
            }
        });
        let mut translator = Translator {
            program,
            function,
            is_kernel: routines.len() == program.callees.len(),
            prologue: &mut prologue,
            steps: Vec::new(),
            depth,
            first_register: registers,
            next_register: registers + function.definitions.len(),
            results: Registers::new(),
            is_invariant: vec![false; function.definitions.len()],
            labels: FxHashMap::default(),
        };
        routines.push(translator.routine()?);
        registers = translator.next_register;
    }
    let registers = registers::assign(&mut prologue, &mut routines, registers);
    let kernel = routines.pop().expect("a program has a kernel");
    Ok(Code { prologue, kernel, callees: routines, registers, slots: program.slots.clone() })
}

impl<'a> Translator<'a> {
    fn routine(&mut self) -> Result<Routine> {
        let function = self.function;
        if self.is_kernel {
            self.region(&function.body, self.depth)?;
        } else {
            let results: Registers = function.returns.iter().map(|_| self.spare_register()).collect();
            self.results.clone_from(&results);
            self.push(Action::Enter, &[], &[&self.registers(&function.parameters)[..], &results].concat());
            self.region(&function.body, self.depth)?;
            self.push(Action::Leave, &results, &[]);
        }
        Ok(Routine {
            steps: std::mem::take(&mut self.steps),
            memories: function.used_memories().map(|(id, memory)| (id, memory.clone())).collect(),
            wide_parameters: function.parameters.iter().map(|&value| is_wide(function.ty(value))).collect(),
            wide_results: function.returns.iter().copied().map(is_wide).collect(),
            depth: self.depth,
        })
    }

    fn register(&self, value: Value) -> usize {
        self.first_register + value.index()
    }

    fn registers(&self, values: &[Value]) -> Registers {
        values.iter().map(|&value| self.register(value)).collect()
    }

    fn push(&mut self, action: Action, reads: &[usize], writes: &[usize]) -> usize {
        self.steps.push(Step { action, reads: reads.into(), writes: writes.into(), span: Span::default() });
        self.steps.len() - 1
    }

    fn spare_register(&mut self) -> usize {
        self.next_register += 1;
        self.next_register - 1
    }

    fn can_hoist(&self) -> bool {
        self.prologue.len() < MAX_INVARIANTS
    }

    /// The register that holds a value. A constant is put in one first.
    fn read(&mut self, value: Value) -> usize {
        let Some(bits) = self.function.constant(value).filter(|_| !self.is_invariant[value.index()]) else {
            return self.register(value);
        };
        let action = Action::Constant { bits, wide: is_wide(self.function.ty(value)) };
        if self.can_hoist() {
            self.is_invariant[value.index()] = true;
            self.prologue.push(Step {
                action,
                reads: Registers::new(),
                writes: self.registers(&[value]),
                span: Span::default(),
            });
            return self.register(value);
        }
        let register = self.spare_register();
        self.push(action, &[], &[register]);
        register
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let Instruction { op, operands, results, .. } = instruction;
        let unknown = || Error::internal(format!("a fault in trilerp: the interpreter cannot run {op:?}"));
        let ty = |index: usize| operands.get(index).map_or(Scalar::Bool, |&value| self.function.ty(value));
        let action = match *op {
            Op::Pure(op) => Action::Compute(lanes::computation(op, ty(0)).ok_or_else(unknown)?),
            Op::Argument(argument) => Action::Argument(self.program.slot(argument).ok_or_else(unknown)?),
            Op::Id(Id::Thread(axis)) => Action::Thread(axis),
            Op::Id(Id::Block(axis)) => Action::Block(axis),
            Op::Load(place) => Action::Load(self.function.place(place).clone()),
            Op::Store(place) => Action::Store(self.function.place(place).clone()),
            Op::Atomic(atomic, place) => Action::Atomic(atomic, self.function.place(place).clone()),
            Op::Clear(memory) => Action::Clear(memory),
            Op::Texel(texel) => Action::Texel(texel, is_wide(ty(2))),
            Op::Any => Action::Any,
            Op::Active => Action::Constant { bits: 1, wide: false },
            Op::Ballot => Action::Ballot(self.program.subgroup_width() as usize),
            Op::Shuffle => Action::Shuffle(self.program.subgroup_width() as usize),
            Op::Uniform => Action::Move { wide: is_wide(ty(0)) },
            Op::Barrier => return Ok(()),
            Op::Check(check) => Action::Check(check),
            Op::Call(call) => Action::Call(self.function.calls[call.index()].callee.index()),
            Op::Id(_)
            | Op::Link(_)
            | Op::Maths(_)
            | Op::Texture(_)
            | Op::AnyLane
            | Op::EveryLane
            | Op::OfLane(_)
            | Op::LeastOfLanes => return Err(unknown()),
        };
        let reads = operands.iter().map(|&value| self.read(value)).collect();
        let step = Step { action, reads, writes: self.registers(results), span: instruction.span };
        let is_same_for_all_blocks = match *op {
            Op::Pure(_) | Op::Argument(_) | Op::Id(Id::Thread(_)) => true,
            // The prologue has only the kernel's variables.
            Op::Load(_) => self.is_kernel && op.may_speculate(self.function),
            _ => false,
        };
        if is_same_for_all_blocks
            && self.can_hoist()
            && operands.iter().all(|value| self.is_invariant[value.index()])
        {
            results.iter().for_each(|value| self.is_invariant[value.index()] = true);
            self.prologue.push(step);
        } else {
            self.steps.push(step);
        }
        Ok(())
    }

    /// Moves values to a label's own, all at once.
    fn pass(&mut self, values: &[Value], construct: &Construct) {
        let mut moves = Vec::new();
        for (&value, &receiver) in
            values.iter().zip(&construct.values).filter(|(value, receiver)| value != receiver)
        {
            let (wide, mut source) = (is_wide(self.function.ty(value)), self.read(value));
            if construct.is_loop() && construct.values.contains(&value) {
                let saved = self.spare_register();
                self.push(Action::Move { wide }, &[source], &[saved]);
                source = saved;
            }
            moves.push((wide, [source, self.register(receiver)]));
        }
        for (wide, registers) in moves {
            self.push(Action::Move { wide }, &registers, &[]);
        }
    }

    fn jump(&mut self, jump: &Jump) {
        if let Some(&(depth, construct)) = self.labels.get(&jump.target) {
            self.pass(&jump.values, construct);
            self.push(Action::Arrive { depth }, &[], &[]);
            return;
        }
        for (&value, result) in jump.values.iter().zip(self.results.clone()) {
            let source = self.read(value);
            self.push(Action::Move { wide: is_wide(self.function.ty(value)) }, &[source, result], &[]);
        }
    }

    /// Points a step at the one that will be pushed next.
    fn end_here(&mut self, step: usize) {
        let here = self.steps.len();
        if let Action::Branch { end, .. } | Action::Otherwise { end, .. } | Action::Close { end, .. } =
            &mut self.steps[step].action
        {
            *end = here;
        }
    }

    fn region(&mut self, region: &'a Region, depth: usize) -> Result<()> {
        let mut closes = Vec::new();
        for statement in &region.statements {
            match statement {
                Statement::Instruction(instruction) => self.instruction(instruction)?,
                Statement::Construct(construct) => closes.push(self.construct(construct, depth)?),
            }
        }
        region.jump.iter().for_each(|jump| self.jump(jump));
        closes.into_iter().for_each(|step| self.end_here(step));
        Ok(())
    }

    /// Returns its last step.
    fn construct(&mut self, construct: &'a Construct, depth: usize) -> Result<usize> {
        self.depth = self.depth.max(depth + 1);
        self.labels.insert(construct.label, (depth, construct));
        let values = self.registers(&construct.values);
        self.push(Action::Open { depth }, &[], &values);
        match &construct.control {
            Control::Block => self.region(&construct.regions[0], depth + 1)?,
            Control::If(condition) => {
                let condition = self.read(*condition);
                let branch = self.push(Action::Branch { depth, end: 0 }, &[condition], &[]);
                self.region(&construct.regions[0], depth + 1)?;
                self.end_here(branch);
                let otherwise = self.push(Action::Otherwise { depth, end: 0 }, &[], &[]);
                self.region(&construct.regions[1], depth + 1)?;
                self.end_here(otherwise);
            }
            Control::Loop(initial, _) => {
                self.pass(initial, construct);
                let head = self.steps.len();
                self.region(&construct.regions[0], depth + 1)?;
                // A loop never finishes, so its region ends here too.
                return Ok(self.push(Action::Repeat { depth, head }, &[], &[]));
            }
        }
        Ok(self.push(Action::Close { depth, end: 0 }, &[], &[]))
    }
}
