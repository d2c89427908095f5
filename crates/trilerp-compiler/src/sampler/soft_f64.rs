//! Replaces each `f64` with its bits, and each operation on one with the library's, in `soft_f64.wgsl`.

use rustc_hash::FxHashMap;

use super::library::Library;
use super::share::function_of;
use crate::ir::Scalar::{self, F64, U64};
use crate::ir::{Argument, Builder, Call, Definition, Function, Instruction, Op, Pure, Unit, Value, Values};
use crate::transform::SMALL;
use crate::transform::rewrite::{Pass, Renaming};
use crate::{Error, Result};

struct Emulator<'a> {
    /// The function that is being rewritten, with the types that it had.
    original: &'a Function,
    emulated: Unit,
    /// What each callee of the source has become.
    callees: Vec<Call>,
    /// The library's functions, by name. Those that are short are inlined, and have no call.
    routines: FxHashMap<String, Option<Call>>,
    error: Option<Error>,
}

/// The unit must be in the low IR.
pub(crate) fn emulate_f64(unit: &Unit) -> Result<Unit> {
    let mut emulator = Emulator {
        original: &unit.kernel,
        emulated: Unit::default(),
        callees: Vec::new(),
        routines: FxHashMap::default(),
        error: None,
    };
    for callee in &unit.callees {
        let function = emulator.function(callee)?;
        emulator.callees.push(emulator.emulated.add_callee(function));
    }
    let kernel = emulator.function(&unit.kernel)?;
    Ok(Unit { kernel, ..emulator.emulated })
}

fn as_bits(ty: Scalar) -> Scalar {
    if ty == F64 { U64 } else { ty }
}

/// The library's name for an operation whose first operand is `ty`, unless it needs no arithmetic in `f64`.
fn routine_name(op: Pure, ty: Scalar) -> Option<String> {
    match (op, ty) {
        (Pure::Select | Pure::Bitcast(_), _) | (Pure::Convert(F64), F64) => None,
        (Pure::Convert(F64), _) => Some(format!("f64_from_{ty}")),
        (Pure::Convert(to), F64) => Some(format!("f64_to_{to}")),
        (_, F64) => Some(format!("f64_{op:?}").to_lowercase()),
        _ => None,
    }
}

impl<'a> Emulator<'a> {
    fn function(&mut self, original: &'a Function) -> Result<Function> {
        self.original = original;
        let mut retyped = original.clone();
        let types = retyped.definitions.iter_mut().map(|definition| &mut definition.ty);
        let types = types.chain(retyped.places.iter_mut().map(|place| &mut place.scalar));
        types.chain(&mut retyped.returns).for_each(|ty| *ty = as_bits(*ty));

        let (mut names, mut b) = Renaming::start(&retyped, true);
        // The library's functions come between the callees, so every call is made anew.
        b.function.calls.clear();
        self.region(&mut names, &mut b, &retyped.body);
        self.error.take().map_or(Ok(b.finish()), Err)
    }

    fn call(&self, b: &mut Builder, call: &Call, guard: Value, operands: &[Value]) -> Values {
        b.guarded_call(call.clone(), guard, operands, &self.emulated.callees[call.callee.index()].returns)
    }

    fn routine(&mut self, b: &mut Builder, name: &str, operands: &[Value]) -> Result<Values> {
        let emit = |b: &mut Builder, operands: &[Value]| Library::SoftF64.call(b, name, operands);
        if !self.routines.contains_key(name) {
            let parameter = |&value: &Value| Definition { ty: b.ty(value), constant: None };
            let function = function_of(&Vec::from_iter(operands.iter().map(parameter)), emit)?;
            let call = (function.body.count(|_| true) > SMALL).then(|| self.emulated.add_callee(function));
            self.routines.insert(name.to_owned(), call);
        }
        let always = b.bool(true);
        match &self.routines[name] {
            Some(call) => Ok(self.call(b, call, always, operands)),
            None => emit(b, operands),
        }
    }
}

impl Pass for Emulator<'_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let operands = names.all(b, &instruction.operands);
        let results = match instruction.op {
            Op::Call(call) => {
                let callee = self.original.calls[call.index()].callee;
                Ok(self.call(b, &self.callees[callee.index()], operands[0], &operands[1..]))
            }
            Op::Argument(Argument::Border(binding, channel, F64)) => {
                Ok([b.argument(Argument::Border(binding, channel, U64))][..].into())
            }
            Op::Pure(op) => match (routine_name(op, self.original.ty(instruction.operands[0])), op) {
                (Some(name), _) => self.routine(b, &name, &operands),
                (None, Pure::Bitcast(F64) | Pure::Convert(F64)) => {
                    Ok([b.pure(Pure::Bitcast(U64), &operands)][..].into())
                }
                (None, _) => return names.emit(b, instruction, &operands),
            },
            _ => return names.emit(b, instruction, &operands),
        };
        names.bind_or_note(b, instruction, results, &mut self.error);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Scalar::{F32, I32, I64, U32};
    use crate::ir::meaning;

    /// Often special, near a tie, or of a size at which whole numbers end.
    fn draw(random: &mut fastrand::Rng, ty: Scalar) -> u64 {
        let fraction = match random.u8(..4) {
            0 => random.u64(..) << random.u32(..64),
            1 => u64::MAX >> random.u32(..64),
            _ => random.u64(..) * u64::from(random.u8(..8) > 0),
        };
        let exponents =
            [0..3, 490..560, 860..900, 1019..1027, 1019..1027, 1019..1090, 1145..1155, 2045..2048];
        let exponent = exponents[random.usize(..exponents.len())].clone();
        match ty {
            F64 => u64::from(random.bool()) << 63 | random.u64(exponent) << 52 | fraction >> 12,
            _ => (fraction >> (32 * random.u32(..2))) & ty.ones(),
        }
    }

    /// On constants, the builder folds the library's code to its result.
    fn emulate(op: Pure, ty: Scalar, operands: &[u64]) -> Result<Option<u64>> {
        let mut b = Builder::new(true);
        let operands = Values::from_iter(operands.iter().map(|&bits| b.constant(as_bits(ty), bits)));
        let name = routine_name(op, ty).unwrap_or_default();
        let result = Library::SoftF64.call(&mut b, &name, &operands)?[0];
        Ok(b.bits(result))
    }

    #[test]
    fn each_operation_gives_the_bits_of_the_hardware() -> Result<()> {
        use Pure::*;
        let mut random = fastrand::Rng::with_seed(1);
        let plain = [Add, Sub, Mul, Fma, Div, Neg, Abs, Min, Max, Floor, Ceil, Trunc, Round, Eq, Ne, Lt, Le];
        let conversions = [F32, I32, U32, I64, U64].map(|ty| [(Convert(ty), F64), (Convert(F64), ty)]);
        for (op, ty) in plain.map(|op| (op, F64)).into_iter().chain(conversions.concat()) {
            let signature = |count| Some((count, meaning::result_type(op, &[ty; 3][..count])?));
            let (count, result) = (1..=3).find_map(signature).unwrap();
            for round in 0..400 {
                let mut operands = [(); 3].map(|()| draw(&mut random, ty));
                if op == Fma && round % 4 == 0 {
                    operands[2] = (-f64::from_bits(operands[0]) * f64::from_bits(operands[1])).to_bits();
                }
                let number = |bits: u64| match result {
                    F64 if f64::from_bits(bits).is_nan() => u64::MAX,
                    F32 if f32::from_bits(bits as u32).is_nan() => u64::MAX,
                    _ => bits,
                };
                let expected = meaning::evaluate(op, ty, &operands).map(number);
                let found = emulate(op, ty, &operands[..count])?.map(number);
                assert_eq!(found, expected, "{op:?} of {ty} {operands:x?}");
            }
        }
        Ok(())
    }
}
