//! A test mode: the high IR with every float an `f64`, so that finite differences can judge a gradient.
//!
//! It shares nothing with differentiation, with the maths library or with the sampler. A float's bits survive a bitcast
//! only to be shuffled and cast back.

use std::mem::take;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use trilerp_compiler::ir::meaning::{Word, evaluate};
use trilerp_compiler::ir::{
    Argument, Atomic, Construct, Control, Function, Id, Instruction, Maths, MemoryId, Op, PlaceId, Pure,
    Region, Scalar, Space, Statement, TextureOp, Value,
};
use trilerp_compiler::{Error, Result};

/// What a buffer or a variable holds.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// By their offsets in bytes. Any other is zero.
    pub at: FxHashMap<u64, f64>,
    /// The length of a runtime-sized array.
    pub length: u32,
}

/// A kernel with its calls inlined.
#[allow(missing_docs)]
pub struct HighKernel {
    pub function: Function,
    pub workgroup_size: [u32; 3],
    pub subgroup_width: u32,
}

/// Gives the results of a texture operation on these operands.
pub type Textures<'a> = &'a mut dyn FnMut(TextureOp, &[f64]) -> Vec<f64>;

/// One workgroup. A register holds an integer's bits, or those of an `f64`.
struct Workgroup<'a, 'b> {
    kernel: &'a HighKernel,
    position: [u32; 3],
    workgroups: [u32; 3],
    bindings: &'a mut [Numbers],
    textures: Textures<'b>,
    /// A private variable has one for each lane.
    variables: FxHashMap<(MemoryId, usize), Numbers>,
    lanes: usize,
    registers: Vec<u64>,
    /// The lanes that have jumped to each label, and wait there.
    arrived: Vec<Vec<usize>>,
}

impl HighKernel {
    /// Runs so many workgroups, with one of `bindings` for each of the kernel's.
    pub fn run(&self, workgroups: [u32; 3], bindings: &mut [Numbers], textures: Textures) -> Result<()> {
        let (function, lanes) = (&self.function, self.workgroup_size.iter().product::<u32>() as usize);
        let constants =
            function.definitions.iter().map(|each| each.constant.map_or(0, |bits| widened(each.ty, bits)));
        let registers = Vec::from_iter(constants.flat_map(|bits| std::iter::repeat_n(bits, lanes)));
        (0..workgroups.iter().product()).try_for_each(|number| {
            let mut workgroup = Workgroup {
                kernel: self,
                position: position_of(number, workgroups),
                workgroups,
                bindings,
                textures,
                variables: FxHashMap::default(),
                lanes,
                registers: registers.clone(),
                arrived: vec![Vec::new(); function.labels as usize],
            };
            workgroup.region(&function.body, Vec::from_iter(0..lanes))
        })
    }
}

fn position_of(number: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [number % width, number / width % height, number / width / height]
}

fn widened(ty: Scalar, bits: u64) -> u64 {
    match ty {
        Scalar::F16 => half::f16::unpack(bits).to_f64().to_bits(),
        Scalar::F32 => f64::from(f32::unpack(bits)).to_bits(),
        _ => bits,
    }
}

fn wide(ty: Scalar) -> Scalar {
    if ty.is_float() { Scalar::F64 } else { ty }
}

fn number_of(ty: Scalar, register: u64) -> f64 {
    evaluate(Pure::Convert(Scalar::F64), wide(ty), &[register]).map_or(register as f64, f64::from_bits)
}

fn pure(op: Pure, ty: Scalar, operands: &[u64]) -> Option<u64> {
    match op {
        Pure::Select => Some(operands[usize::from(operands[2] == 0)]),
        Pure::Bitcast(to) if ty.is_float() || to.is_float() => Some(operands[0]),
        Pure::Convert(to) => evaluate(Pure::Convert(wide(to)), wide(ty), operands),
        _ => evaluate(op, wide(ty), operands),
    }
}

fn maths(function: Maths, x: f64, y: f64) -> f64 {
    match function {
        Maths::Sin => libm::sin(x),
        Maths::Cos => libm::cos(x),
        Maths::Tan => libm::tan(x),
        Maths::Asin => libm::asin(x),
        Maths::Acos => libm::acos(x),
        Maths::Atan => libm::atan(x),
        Maths::Atan2 => libm::atan2(x, y),
        Maths::Sinh => libm::sinh(x),
        Maths::Cosh => libm::cosh(x),
        Maths::Tanh => libm::tanh(x),
        Maths::Asinh => libm::asinh(x),
        Maths::Acosh => libm::acosh(x),
        Maths::Atanh => libm::atanh(x),
        Maths::Exp => libm::exp(x),
        Maths::Exp2 => libm::exp2(x),
        Maths::Log => libm::log(x),
        Maths::Log2 => libm::log2(x),
        Maths::InverseSqrt => x.sqrt().recip(),
        Maths::Pow => libm::pow(x, y),
        Maths::Ldexp => libm::ldexp(x, y as i32),
        Maths::FrexpFraction => libm::frexp(x).0,
        Maths::FrexpExponent => libm::frexp(x).1.into(),
    }
}

fn unsupported(op: Op) -> Error {
    Error::unsupported(format!("the test mode does not evaluate {op:?}"))
}

impl Workgroup<'_, '_> {
    fn get(&self, value: Value, lane: usize) -> u64 {
        self.registers[value.index() * self.lanes + lane]
    }

    fn all(&self, values: &[Value], lane: usize) -> SmallVec<[u64; 4]> {
        values.iter().map(|&value| self.get(value, lane)).collect()
    }

    fn numbers(&self, values: &[Value], lane: usize) -> Vec<f64> {
        values.iter().map(|&value| number_of(self.kernel.function.ty(value), self.get(value, lane))).collect()
    }

    fn set(&mut self, values: &[Value], lane: usize, registers: &[u64]) {
        values
            .iter()
            .zip(registers)
            .for_each(|(value, &bits)| self.registers[value.index() * self.lanes + lane] = bits);
    }

    fn set_numbers(&mut self, values: &[Value], lane: usize, numbers: &[f64]) {
        for (&value, &number) in values.iter().zip(numbers) {
            self.set(&[value], lane, &[wide(self.kernel.function.ty(value)).encode(number)]);
        }
    }

    fn region(&mut self, region: &Region, active: Vec<usize>) -> Result<()> {
        self.region_within(region, active, &mut Vec::new())
    }

    /// `open` has the constructs around it.
    fn region_within<'f>(
        &mut self,
        region: &'f Region,
        mut active: Vec<usize>,
        open: &mut Vec<&'f Construct>,
    ) -> Result<()> {
        for statement in &region.statements {
            match statement {
                _ if active.is_empty() => return Ok(()),
                Statement::Instruction(instruction) => self.instruction(instruction, &active)?,
                Statement::Construct(construct) => active = self.construct(construct, active, open)?,
            }
        }
        let target = region
            .jump
            .as_ref()
            .and_then(|jump| Some((jump, open.iter().find(|each| each.label == jump.target)?)));
        if let Some((jump, target)) = target {
            active.iter().for_each(|&lane| self.set(&target.values, lane, &self.all(&jump.values, lane)));
            self.arrived[jump.target.index()].extend(active);
        }
        Ok(())
    }

    /// Gives the lanes that go on after it.
    fn construct<'f>(
        &mut self,
        construct: &'f Construct,
        mut active: Vec<usize>,
        open: &mut Vec<&'f Construct>,
    ) -> Result<Vec<usize>> {
        open.push(construct);
        let label = construct.label.index();
        match &construct.control {
            Control::Block => self.region_within(&construct.regions[0], active, open)?,
            &Control::If(condition) => {
                let (taken, others) = active.iter().partition(|&&lane| self.get(condition, lane) != 0);
                self.region_within(&construct.regions[0], taken, open)?;
                self.region_within(&construct.regions[1], others, open)?;
            }
            Control::Loop(initial, _) => {
                active.iter().for_each(|&lane| self.set(&construct.values, lane, &self.all(initial, lane)));
                while !active.is_empty() {
                    self.region_within(&construct.regions[0], active, open)?;
                    active = take(&mut self.arrived[label]);
                }
            }
        }
        open.pop();
        Ok(take(&mut self.arrived[label]))
    }

    fn instruction(&mut self, instruction: &Instruction, active: &[usize]) -> Result<()> {
        let Instruction { op, operands, results, .. } = instruction;
        match *op {
            Op::Barrier => {}
            Op::Clear(memory) => active.iter().for_each(|&lane| self.memory(memory, lane).at.clear()),
            Op::Load(place) | Op::Store(place) | Op::Atomic(_, place) => {
                active.iter().try_for_each(|&lane| self.access(instruction, place, lane))?;
            }
            Op::Texture(op) => {
                for &lane in active {
                    let given = self.numbers(operands, lane);
                    let found = (self.textures)(op, &given);
                    self.set_numbers(results, lane, &found);
                }
            }
            Op::Maths(function) => {
                for &lane in active {
                    let given = self.numbers(operands, lane);
                    self.set_numbers(results, lane, &[maths(function, given[0], given[given.len() - 1])]);
                }
            }
            // A shuffle also reads lanes that are switched off.
            _ => {
                for lane in 0..self.lanes {
                    let bits = self.value(instruction, lane, active).ok_or_else(|| unsupported(*op))?;
                    self.set(
                        results,
                        lane,
                        &[if *op == Op::Ballot { bits & 0xffff_ffff } else { bits }, bits >> 32],
                    );
                }
            }
        }
        Ok(())
    }

    fn value(
        &self,
        Instruction { op, operands, .. }: &Instruction,
        lane: usize,
        active: &[usize],
    ) -> Option<u64> {
        let HighKernel { function, workgroup_size, subgroup_width } = self.kernel;
        let first = lane - lane % *subgroup_width as usize;
        let local = position_of(lane as u32, *workgroup_size);
        Some(match *op {
            Op::Pure(op) => pure(op, function.ty(operands[0]), &self.all(operands, lane))?,
            Op::Argument(Argument::Length(binding)) => self.bindings[binding as usize].length.into(),
            Op::Id(Id::Local(axis)) => local[usize::from(axis)].into(),
            Op::Id(Id::Workgroup(axis)) => self.position[usize::from(axis)].into(),
            Op::Id(Id::Workgroups(axis)) => self.workgroups[usize::from(axis)].into(),
            Op::Id(Id::Global(axis)) => {
                let axis = usize::from(axis);
                (self.position[axis] * workgroup_size[axis] + local[axis]).into()
            }
            Op::Uniform => self.get(operands[0], lane),
            Op::Active => active.contains(&lane).into(),
            Op::Shuffle => {
                self.get(operands[0], (first + self.get(operands[1], lane) as usize).min(self.lanes - 1))
            }
            Op::Ballot => {
                let subgroup = first..self.lanes.min(first + *subgroup_width as usize);
                subgroup.map(|other| self.get(operands[0], other) << (other - first)).sum()
            }
            _ => return None,
        })
    }

    fn memory(&mut self, memory: MemoryId, lane: usize) -> &mut Numbers {
        let declared = &self.kernel.function.memories[memory.index()];
        match &declared.space {
            Space::Inline(binding) | Space::Buffer { binding, .. } => &mut self.bindings[*binding as usize],
            Space::Private => self.variables.entry((memory, lane)).or_default(),
            Space::Workgroup => self.variables.entry((memory, 0)).or_default(),
            Space::Constant(bytes) => self.variables.entry((memory, 0)).or_insert_with(|| {
                let mut numbers = Numbers::default();
                declared.ty.for_each_scalar(0, &mut |ty, offset| {
                    let own = &bytes[offset as usize..][..ty.bytes() as usize];
                    let bits = own.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                    numbers.at.insert(offset, number_of(ty, widened(ty, bits)));
                });
                numbers
            }),
        }
    }

    fn access(
        &mut self,
        Instruction { op, operands, results, .. }: &Instruction,
        place: PlaceId,
        lane: usize,
    ) -> Result<()> {
        let (place, operands) = (self.kernel.function.place(place), self.numbers(operands, lane));
        let (guard, indices, given) = place.split(&operands);
        let steps =
            indices.iter().zip(place.strides()).map(|(&index, stride)| index as u64 * u64::from(stride));
        let first = place.offset() + steps.sum::<u64>();
        let mut found = vec![0.0; place.width as usize];
        let memory = &mut self.memory(place.memory, lane).at;
        for (part, old) in found.iter_mut().enumerate().filter(|_| guard != 0.0) {
            let number = memory.entry(first + part as u64 * u64::from(place.scalar.bytes())).or_default();
            *old = *number;
            *number = match op {
                Op::Load(_) | Op::Atomic(Atomic::Load, _) => *old,
                Op::Store(_) | Op::Atomic(Atomic::Store, _) => given[part],
                Op::Atomic(Atomic::Update(Pure::Add), _) => *old + given[part],
                _ => return Err(unsupported(*op)),
            };
        }
        self.set_numbers(results, lane, &found);
        Ok(())
    }
}
