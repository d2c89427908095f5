//! Writes a function in order. It folds and numbers values as they arrive, and drops needless constructs.

use rustc_hash::FxHashMap;

use super::fold::Facts;
use super::{
    Argument, Call, CallId, Construct, Control, Definition, Effect, Function, Instruction, Interval, Jump,
    Label, Memory, MemoryId, Op, Place, PlaceId, Pure, Region, Scalar, Span, Statement, Unroll, Value,
    Values, meaning,
};

/// An `if` of at most this many cheap instructions becomes selects.
const MAX_SPECULATED: usize = 8;

pub(crate) struct Builder {
    pub function: Function,
    /// Whether to simplify and share instructions.
    pub fold: bool,
    /// The source of the instructions that come next.
    pub span: Span,
    /// What the library has asked for its next loop.
    pub next_loop: Unroll,
    pub(super) facts: Vec<Facts>,
    /// The statements of every open region, the outermost first.
    statements: Vec<Statement>,
    open: Vec<OpenConstruct>,
    /// How the current region ended. Nothing can follow that.
    ended: Option<Option<Jump>>,
    arrivals: Vec<Arrivals>,
    constants: FxHashMap<Definition, Value>,
    places: FxHashMap<Place, PlaceId>,
    calls: FxHashMap<Call, CallId>,
    visible: FxHashMap<(Op, Values), Values>,
    /// The keys of `visible` in order, so that the end of a region can forget its own.
    numbered: Vec<(Op, Values)>,
    emitted: usize,
}

/// An open construct.
struct OpenConstruct {
    control: Control,
    label: Label,
    parameters: Values,
    first_statement: usize,
    first_value: u32,
    first_numbered: usize,
    /// Where an `if`'s second region starts, and how its first ended.
    second_region: Option<(usize, Option<Jump>)>,
}

/// The jumps to a label so far.
#[derive(Default)]
struct Arrivals {
    count: u32,
    /// The first jump's values, and whether all others agree.
    values: Vec<(Value, bool)>,
}

impl Builder {
    pub fn new(fold: bool) -> Self {
        Self {
            function: Function::default(),
            fold,
            span: Span::default(),
            next_loop: Unroll::Freely,
            facts: Vec::new(),
            statements: Vec::new(),
            open: Vec::new(),
            ended: None,
            arrivals: vec![Arrivals::default()],
            constants: FxHashMap::default(),
            places: FxHashMap::default(),
            calls: FxHashMap::default(),
            visible: FxHashMap::default(),
            numbered: Vec::new(),
            emitted: 0,
        }
    }

    /// A builder for a new version of `source`, in which its variables and places keep their ids.
    pub fn rewriting(source: &Function, fold: bool) -> Self {
        let mut builder = Self::new(fold);
        builder.function.memories = source.memories.clone();
        builder.function.places = source.places.clone();
        builder.function.calls = source.calls.clone();
        builder.function.unchecked = source.unchecked.clone();
        builder.function.returns = source.returns.clone();
        builder
    }

    pub fn finish(mut self) -> Function {
        self.function.body = Region { statements: self.statements, jump: self.ended.flatten() };
        self.function.labels = self.arrivals.len() as u32;
        self.function
    }

    /// The number of instructions and constructs so far.
    pub fn emitted(&self) -> usize {
        self.emitted
    }

    /// The number of open constructs.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_reachable(&self) -> bool {
        self.ended.is_none()
    }

    pub fn ty(&self, value: Value) -> Scalar {
        self.function.ty(value)
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        self.function.constant(value)
    }

    fn define(&mut self, definition: Definition) -> Value {
        self.function.definitions.push(definition);
        self.facts.push(Facts::of(definition));
        Value(self.facts.len() as u32 - 1)
    }

    fn variable(&mut self, ty: Scalar) -> Value {
        self.define(Definition { ty, constant: None })
    }

    pub fn parameter(&mut self, ty: Scalar) -> Value {
        let value = self.variable(ty);
        self.function.parameters.push(value);
        value
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Value {
        let definition = Definition { ty, constant: Some(bits & ty.ones()) };
        if let Some(&value) = self.constants.get(&definition) {
            return value;
        }
        let value = self.define(definition);
        self.constants.insert(definition, value);
        value
    }

    pub fn number(&mut self, ty: Scalar, number: f64) -> Value {
        self.constant(ty, ty.encode(number))
    }

    pub fn u32(&mut self, number: u32) -> Value {
        self.constant(Scalar::U32, number.into())
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(Scalar::Bool, truth.into())
    }

    pub fn zeros(&mut self, types: &[Scalar]) -> Values {
        types.iter().map(|&ty| self.constant(ty, 0)).collect()
    }

    /// Records that an unsigned `value` is never above `max`.
    pub fn assume_at_most(&mut self, value: Value, max: u64) {
        let known = &mut self.facts[value.index()].interval.max;
        *known = i128::from(max).min(*known);
    }

    pub fn memory(&mut self, memory: Memory) -> MemoryId {
        self.function.memories.push(memory);
        MemoryId(self.function.memories.len() as u32 - 1)
    }

    pub fn place(&mut self, place: Place) -> PlaceId {
        let places = &mut self.function.places;
        *self.places.entry(place).or_insert_with_key(|place| {
            places.push(place.clone());
            PlaceId(places.len() as u32 - 1)
        })
    }

    pub fn call(&mut self, call: Call, operands: &[Value], returns: &[Scalar]) -> Values {
        let always = self.bool(true);
        self.guarded_call(call, always, operands, returns)
    }

    pub fn guarded_call(
        &mut self,
        call: Call,
        guard: Value,
        operands: &[Value],
        returns: &[Scalar],
    ) -> Values {
        // Equal calls get one id, so that those with no effect can be shared.
        let calls = &mut self.function.calls;
        let id = *self.calls.entry(call).or_insert_with_key(|call| {
            calls.push(call.clone());
            CallId(calls.len() as u32 - 1)
        });
        self.emit(Op::Call(id), &[&[guard], operands].concat(), returns)
    }

    pub fn argument(&mut self, argument: Argument) -> Value {
        self.emit(Op::Argument(argument), &[], &[argument.ty()])[0]
    }

    pub fn pure(&mut self, op: Pure, operands: &[Value]) -> Value {
        let mut operands = Values::from_slice(operands);
        if self.fold
            && let Some(simpler) = self.simplify(op, &mut operands)
        {
            return simpler;
        }
        let types: smallvec::SmallVec<[Scalar; 4]> = operands.iter().map(|&value| self.ty(value)).collect();
        // The verifier reports an operation that has no meaning.
        let Some(ty) = meaning::result_type(op, &types) else {
            return self.append(Op::Pure(op), &operands, &types[..1])[0];
        };
        if !self.fold {
            return self.append(Op::Pure(op), &operands, &[ty])[0];
        }
        let intervals: smallvec::SmallVec<[_; 3]> =
            operands.iter().map(|&value| self.interval(value)).collect();
        let interval = Interval::of_result(op, types[0], ty, &intervals);
        if let Some(bits) = interval.bits(ty) {
            return self.constant(ty, bits);
        }
        if let Some(position) = Interval::passed_operand(op, types[0], &intervals) {
            return operands[position];
        }
        let result = self.append(Op::Pure(op), &operands, &[ty])[0];
        let origin = Some((op, operands[0], operands[operands.len() - 1]));
        self.facts[result.index()] = Facts { origin, interval, least: self.least_result(op, &operands) };
        result
    }

    /// Adds an instruction whose results have these types.
    pub fn emit(&mut self, op: Op, operands: &[Value], types: &[Scalar]) -> Values {
        match op {
            Op::Pure(op) => Values::from_slice(&[self.pure(op, operands)]),
            Op::Any | Op::AnyLane | Op::Uniform if self.fold && self.bits(operands[0]).is_some() => {
                operands[..1].into()
            }
            _ if self.fold && op.is_guarded() && self.bits(operands[0]) == Some(0) => self.zeros(types),
            Op::Load(place) if self.fold => {
                self.load_constant(place, operands).unwrap_or_else(|| self.append(op, operands, types))
            }
            _ => self.append(op, operands, types),
        }
    }

    fn append(&mut self, op: Op, operands: &[Value], types: &[Scalar]) -> Values {
        // Every pass comes through here, and `clone` would go value by value.
        let copy = Values::from_slice;
        let shared = self.fold && op.effect(&self.function) == Effect::None;
        if shared && let Some(results) = self.visible.get(&(op, copy(operands))) {
            return copy(results);
        }
        let results: Values = types.iter().map(|&ty| self.variable(ty)).collect();
        if shared {
            self.numbered.push((op, copy(operands)));
            self.visible.insert((op, copy(operands)), copy(&results));
        }
        let instruction =
            Instruction { op, operands: copy(operands), results: copy(&results), span: self.span };
        self.statements.push(Statement::Instruction(instruction));
        self.emitted += 1;
        results
    }

    /// Opens a construct, and returns its label and a loop's parameters.
    pub fn open(&mut self, control: Control) -> (Label, Values) {
        let label = Label(self.arrivals.len() as u32);
        self.arrivals.push(Arrivals::default());
        let first_value = self.facts.len() as u32;
        let parameters: Values = match &control {
            Control::Loop(initial, _) => initial.iter().map(|&value| self.variable(self.ty(value))).collect(),
            _ => Values::new(),
        };
        self.open.push(OpenConstruct {
            control,
            label,
            parameters: parameters.clone(),
            first_statement: self.statements.len(),
            first_value,
            first_numbered: self.numbered.len(),
            second_region: None,
        });
        (label, parameters)
    }

    pub fn open_block(&mut self) -> Label {
        self.open(Control::Block).0
    }

    pub fn open_if(&mut self, condition: Value) -> Label {
        self.open(Control::If(condition)).0
    }

    /// Ends the current region with a jump, unless it has ended already.
    pub fn jump(&mut self, target: Label, values: &[Value]) {
        if !self.is_reachable() {
            return;
        }
        let arrivals = &mut self.arrivals[target.index()];
        if arrivals.count == 0 {
            arrivals.values = values.iter().map(|&value| (value, true)).collect();
        }
        arrivals.count += 1;
        arrivals.values.iter_mut().zip(values).for_each(|((first, agreed), value)| *agreed &= first == value);
        self.ended = Some(Some(Jump { target, values: values.into() }));
    }

    /// Starts the second region of the open `if`.
    pub fn otherwise(&mut self) {
        let open = self.open.last_mut().expect("an `if` is open");
        open.second_region = Some((self.statements.len(), self.ended.take().flatten()));
        let first_numbered = open.first_numbered;
        self.forget_from(first_numbered);
    }

    /// Ends an `if` that has no results and nothing in its second region.
    pub fn close_if(&mut self, label: Label) {
        self.jump(label, &[]);
        self.otherwise();
        self.jump(label, &[]);
        self.close();
    }

    /// Adds `if condition { jump }`.
    pub fn jump_if(&mut self, condition: Value, target: Label, values: &[Value]) {
        let label = self.open_if(condition);
        self.jump(target, values);
        self.close_if(label);
    }

    fn forget_from(&mut self, first_numbered: usize) {
        for key in self.numbered.drain(first_numbered..) {
            self.visible.remove(&key);
        }
    }

    /// Closes the open construct, and returns its results. If nothing leaves it, the current region ends.
    pub fn close(&mut self) -> Option<Values> {
        let open = self.open.pop().expect("a construct is open");
        let arrivals = std::mem::take(&mut self.arrivals[open.label.index()]);
        let last_jump = self.ended.take().flatten();
        let falls_out = |jump: &Option<Jump>| jump.as_ref().filter(|jump| jump.target == open.label).cloned();

        // A block that nothing leaves early is just its statements.
        if matches!(open.control, Control::Block)
            && arrivals.count == u32::from(falls_out(&last_jump).is_some())
        {
            let results = falls_out(&last_jump).map(|jump| jump.values);
            self.ended = results.is_none().then_some(last_jump);
            return results;
        }
        self.forget_from(open.first_numbered);
        if let (Control::If(condition), Some((_, first_jump))) = (&open.control, &open.second_region)
            && let Some((taken, other)) = falls_out(first_jump).zip(falls_out(&last_jump))
            && self.fold
            && self.are_worth_speculating(&self.statements[open.first_statement..])
        {
            let pairs = taken.values.iter().zip(&other.values);
            return Some(pairs.map(|(&a, &b)| self.pure(Pure::Select, &[a, b, *condition])).collect());
        }

        let regions = match open.second_region {
            Some((start, first_jump)) => {
                let second = Region { statements: self.statements.split_off(start), jump: last_jump };
                vec![
                    Region { statements: self.statements.split_off(open.first_statement), jump: first_jump },
                    second,
                ]
            }
            None => {
                vec![Region { statements: self.statements.split_off(open.first_statement), jump: last_jump }]
            }
        };
        let mut construct =
            Construct { control: open.control, label: open.label, values: open.parameters, regions };
        let finishes = !construct.is_loop() && arrivals.count > 0;
        let mut results = Values::new();
        for (value, agreed) in arrivals.values.into_iter().filter(|_| finishes) {
            let result = self.variable(self.ty(value));
            construct.values.push(result);
            let visible_after = value.0 < open.first_value || self.bits(value).is_some();
            results.push(if agreed && visible_after { value } else { result });
        }
        self.emitted += 1;
        self.statements.push(Statement::Construct(construct));
        self.ended = (!finishes).then_some(None);
        finishes.then_some(results)
    }

    fn are_worth_speculating(&self, statements: &[Statement]) -> bool {
        let is_cheap = |op| match op {
            Op::Pure(op) => !matches!(op, Pure::Div | Pure::Rem | Pure::Sqrt),
            _ => matches!(op, Op::Argument(_) | Op::Id(_)),
        };
        statements.len() <= MAX_SPECULATED
            && statements.iter().all(|statement| match statement {
                Statement::Instruction(Instruction { op, .. }) => {
                    is_cheap(*op) && op.may_speculate(&self.function)
                }
                Statement::Construct(_) => false,
            })
    }
}
