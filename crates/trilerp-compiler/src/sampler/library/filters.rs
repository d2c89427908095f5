//! What follows from [`Filter`] and `weights.wgsl`: the library's dispatch over filters, and the host's weights.

use std::fmt::Write;
use std::sync::OnceLock;

use super::Library;
use crate::ir::{Builder, Control, Function, Jump, Label, Op, Region, Scalar, Statement, meaning};
use crate::{Error, Filter, Result, transform};

/// The length of the library's arrays of taps. It is also the side of a sparse grid's leaf, so taps span two at most.
const MAX_WIDTH: usize = 8;

// A sampler's code has four bits for its filter, and `width_of` four for each width.
const _: () = assert!(Filter::WIDEST <= MAX_WIDTH && Filter::ALL.len() <= 16);
const _: () = assert!(Filter::WIDEST == crate::ir::LISTED_TAPS);

fn identifier(filter: Filter) -> String {
    filter.to_string().replace(['-', '.'], "_")
}

/// The library's constant for each filter, `width_of` and `weights_of`.
pub(super) fn dispatch_source() -> String {
    let mut constants = String::new();
    let mut branches = String::new();
    let mut widths = 0u64;
    for &filter in Filter::ALL {
        let (name, code, width) = (identifier(filter), filter as u32, filter.width());
        let taps = Vec::from_iter((0..width).map(|tap| format!("w[{tap}]")));
        let (sum, divided) = match filter.is_normalized() {
            true => (format!("let sum = {};", taps.join(" + ")), " / sum"),
            false => (String::new(), ""),
        };
        let weights = taps.iter().map(|tap| format!("{tap}{divided}, ")).collect::<String>();
        let padding = "0, ".repeat(MAX_WIDTH - width);
        _ = writeln!(constants, "const {} = {code}u;", name.to_uppercase());
        _ = writeln!(
            branches,
            "if kind == {code}u {{
                let w: array<Real, {width}> = {name}_weights(f); {sum}
                return Weights({weights}{padding});
            }}"
        );
        widths |= (width as u64) << (4 * code);
    }
    format!(
        "{constants}
        const MAX_WIDTH = {MAX_WIDTH};
        const WIDEST_FILTER = {};
        alias Weights = array<Real, MAX_WIDTH>;
        fn width_of(kind: u32) -> i32 {{ return i32({widths:#x}lu >> (4u * kind)) & 15; }}
        fn weights_of(kind: u32, f: Real) -> Weights {{ {branches} return Weights(); }}",
        Filter::WIDEST
    )
}

/// A filter as a function of distance, on the host. It evaluates the library's own function in `f64`.
#[derive(Debug)]
pub struct FilterCurve {
    /// For each tap, its weight from the fraction.
    taps: Vec<Function>,
}

impl FilterCurve {
    /// The curve of a filter. It is compiled on first use.
    pub fn of(filter: Filter) -> Result<&'static Self> {
        static CURVES: [OnceLock<Result<FilterCurve>>; Filter::ALL.len()] =
            [const { OnceLock::new() }; Filter::ALL.len()];
        CURVES[filter as usize].get_or_init(|| Self::compile(filter)).as_ref().map_err(Error::clone)
    }

    fn compile(filter: Filter) -> Result<Self> {
        let name = format!("{}_weights", identifier(filter));
        let tap = |tap: usize| {
            let mut b = Builder::new(true);
            let fraction = b.parameter(Scalar::F64);
            let weights = Library::Weights.call(&mut b, &name, &[fraction])?;
            b.function.returns = vec![Scalar::F64];
            b.jump(Label::EXIT, &weights[tap..=tap]);
            let function = transform::remove_dead_code(b.finish());
            match function.body.count(|instruction| !matches!(instruction.op, Op::Pure(_))) {
                0 => Ok(function),
                _ => Err(Error::internal(format!("`{name}` does more than arithmetic"))),
            }
        };
        Ok(Self { taps: (0..filter.width()).map(tap).collect::<Result<_>>()? })
    }

    /// A function from the distance between a point and a texel's centre to its weight, which is not normalised.
    pub fn evaluator(&self) -> impl FnMut(f64) -> f64 {
        let registers = |function: &Function| {
            Vec::from_iter(function.definitions.iter().map(|definition| definition.constant.unwrap_or(0)))
        };
        let mut registers = Vec::from_iter(self.taps.iter().map(registers));
        let width = self.taps.len();
        move |distance: f64| {
            // Filters are symmetric, so take the texel to lie before the point.
            let position = distance.abs() + if width % 2 == 1 { 0.5 } else { 0.0 };
            let whole = position as usize;
            let Some(tap) = ((width - 1) / 2).checked_sub(whole) else { return 0.0 };
            let (function, registers) = (&self.taps[tap], &mut registers[tap]);
            registers[function.parameters[0].index()] = (position - whole as f64).to_bits();
            let exit = run(function, &function.body, registers);
            f64::from_bits(registers[exit.values[0].index()])
        }
    }

    /// Whether the value at a texel's centre is that texel.
    pub fn interpolates(&self) -> bool {
        let mut weight = self.evaluator();
        (1..=self.taps.len() / 2).all(|texels| weight(texels as f64) == 0.0)
    }
}

/// Runs a verified region of pure instructions, and returns the jump that leaves it.
fn run<'a>(function: &Function, region: &'a Region, registers: &mut [u64]) -> &'a Jump {
    let copy = |registers: &mut [u64], to: &[crate::ir::Value], from: &[crate::ir::Value]| {
        let bits = Vec::from_iter(from.iter().map(|value| registers[value.index()]));
        to.iter().zip(bits).for_each(|(value, bits)| registers[value.index()] = bits);
    };
    for statement in &region.statements {
        match statement {
            Statement::Instruction(instruction) => {
                let Op::Pure(op) = instruction.op else { unreachable!("a curve has only pure instructions") };
                let mut operands = [0; 3];
                for (bits, value) in operands.iter_mut().zip(&instruction.operands) {
                    *bits = registers[value.index()];
                }
                let result = meaning::evaluate(op, function.ty(instruction.operands[0]), &operands);
                registers[instruction.results[0].index()] = result.expect("the function is verified");
            }
            Statement::Construct(construct) => {
                let mut taken = &construct.regions[0];
                match &construct.control {
                    Control::If(condition) if registers[condition.index()] == 0 => {
                        taken = &construct.regions[1]
                    }
                    Control::Loop(initial, _) => copy(registers, &construct.values, initial),
                    _ => {}
                }
                loop {
                    let jump = run(function, taken, registers);
                    if jump.target != construct.label {
                        return jump;
                    }
                    copy(registers, &construct.values, &jump.values);
                    if !construct.is_loop() {
                        break;
                    }
                }
            }
        }
    }
    region.jump.as_ref().expect("a region whose statements all finish has a jump")
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    /// The centred B-spline, by the recursion of Cox and de Boor.
    fn spline(order: i32, x: f64) -> f64 {
        if order == 0 {
            return f64::from((-0.5..0.5).contains(&x));
        }
        let half = f64::from(order + 1) / 2.0;
        ((half + x) * spline(order - 1, x + 0.5) + (half - x) * spline(order - 1, x - 0.5)) / f64::from(order)
    }

    fn assert_curve(filter: Filter, expected: impl Fn(f64) -> f64) -> Result<()> {
        let distances = (-450..=450).map(|step| f64::from(step) / 100.0);
        for (distance, weight) in distances.clone().zip(distances.map(FilterCurve::of(filter)?.evaluator())) {
            assert!((weight - expected(distance)).abs() < 2e-15, "{filter} is {weight} at {distance}");
        }
        Ok(())
    }

    #[test]
    fn the_host_has_each_spline_to_the_last_bits() -> Result<()> {
        let filters = [Filter::Linear, Filter::BSpline2, Filter::BSpline, Filter::BSpline4, Filter::BSpline5];
        (1..).zip(filters).try_for_each(|(order, filter)| assert_curve(filter, |x| spline(order, x)))
    }

    #[test]
    fn the_host_has_lanczos_to_the_last_bits() -> Result<()> {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { libm::sin(PI * x) / (PI * x) };
        assert_curve(Filter::Lanczos3, |x| if x.abs() < 3.0 { sinc(x) * sinc(x / 3.0) } else { 0.0 })
    }

    #[test]
    fn only_splines_above_order_one_smooth() -> Result<()> {
        for &filter in Filter::ALL {
            assert_eq!(
                FilterCurve::of(filter)?.interpolates(),
                !filter.to_string().contains("spline"),
                "{filter}"
            );
        }
        Ok(())
    }

    #[test]
    fn released_filters_keep_their_numbers() {
        let released =
            [Filter::Nearest, Filter::Linear, Filter::BSpline, Filter::CatmullRom, Filter::Keys075];
        assert_eq!(released.map(|filter| filter as u32), [0, 1, 2, 3, 4]);
        assert!(Filter::ALL.starts_with(&released));
    }
}
