//! The adjoints of random warps, against the definition's weights and differences, and the interpreter's bits.

use std::collections::HashMap;

use fastrand::Rng;
use trilerp::ops::{Adjoint, DataType};
use trilerp::{Address, Device, Filter, Result};

use super::definition::{Definition, Interpolation, Points};
use super::property::{store_error, unless_lacking_f64, warp_of};
use super::shapes::{Shapes, Theme, choose};
use super::stored::{Freedom, Stored, indices};
use crate::{Case, Checked, Context};

pub(super) fn cases() -> impl Iterator<Item = Case> {
    let themes = [
        ("matrix", Theme::Matrix),
        ("field", Theme::Field),
        ("matrices", Theme::Matrices),
        ("spline", Theme::Spline),
        ("displacements", Theme::Displaced),
        ("neighbours", Theme::Neighbours),
        ("crowded", Theme::Crowded),
    ];
    themes.into_iter().map(|(name, theme)| {
        Case::new(format!("adjoint/property/{name}"), move |context| {
            (0..context.pick(1, 8, 150)).try_for_each(|seed| {
                let trial = Trial::draw(&mut Rng::with_seed(1000 * theme as u64 + seed), theme);
                trial.check(context).map_err(|failure| failure.about(format_args!("seed {seed}, {trial:?}")))
            })
        })
    })
}

const SOURCE: usize = 0;
const MAP: usize = 1;
const DISPLACEMENTS: usize = 2;

/// The definition's destination holds the result's gradient. It and the source lie within ±1.
#[derive(Debug)]
struct Trial {
    definition: Definition,
    /// Room for each gradient that is asked for.
    outputs: [Option<Stored>; 3],
    has_float_atomics: bool,
}

/// An element of a gradient, and the size of the numbers from which it is made.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    scale: f64,
}

/// The sums of each output, by the place of their first byte.
struct Expected<'a> {
    outputs: &'a [Option<Stored>; 3],
    sums: [HashMap<usize, Sum>; 3],
}

impl Expected<'_> {
    fn add(&mut self, output: usize, index: &[&[usize]], term: Sum, factor: f64) {
        if let Some(array) = &self.outputs[output] {
            let sum = self.sums[output].entry(array.place(&index.concat()).start).or_default();
            sum.value += term.value * factor;
            sum.scale += term.scale * factor.abs().max(1.0);
        }
    }
}

impl Trial {
    fn draw(rng: &mut Rng, theme: Theme) -> Self {
        let kind = match theme {
            Theme::Spline => choose(rng, &[Theme::Matrix, Theme::Field, Theme::Matrices]),
            _ => theme,
        };
        let shapes = Shapes::draw(rng, theme, false);
        let interpolation = match theme {
            Theme::Spline => Interpolation::Spline(rng.usize(2..=5)),
            Theme::Neighbours if rng.bool() => Interpolation::Filter(Filter::Linear),
            _ if rng.u8(..3) == 0 => Interpolation::Filter(Filter::Linear),
            _ => Interpolation::Filter(choose(rng, Filter::ALL)),
        };
        let floats =
            [DataType::F32, DataType::F32, DataType::F32, DataType::F64, DataType::F16, DataType::BF16];
        let ty = choose(rng, &floats);
        let [source, destination] = [&shapes.resampled, &shapes.mapped].map(|own| {
            let freedom = choose(rng, &[Freedom::Packed, Freedom::Strided, Freedom::Aliased]);
            let mut array = shapes.array(rng, ty, own, freedom);
            array.fill(|_| 2.0 * rng.f64() - 1.0);
            array
        });
        let points = match kind {
            Theme::Matrix => Points::Matrix(shapes.matrix(rng)),
            Theme::Field | Theme::Crowded => Points::Field(shapes.field(rng, theme, theme == Theme::Crowded)),
            Theme::Neighbours => {
                let (rows, mut field) = (shapes.near_identity(rng), shapes.field(rng, theme, true));
                let position = |index: &[usize]| {
                    Vec::from_iter(index[1..=rows.len()].iter().map(|&at| at as f64).chain([1.0]))
                };
                field.fill(|index| {
                    rows[index[0]].iter().zip(position(index)).map(|(weight, at)| weight * at).sum()
                });
                Points::Field(field)
            }
            _ if rng.u8(..3) == 0 => Points::Projections(shapes.matrices(rng, theme, false, true)),
            _ => Points::Matrices(shapes.matrices(rng, theme, false, false)),
        };
        let displacements = (theme == Theme::Displaced).then(|| shapes.displacements(rng, false));
        let map = match &points {
            Points::Field(array) | Points::Matrices(array) | Points::Projections(array) => Some(array),
            _ => None,
        };
        let inputs = [Some(&source), map, displacements.as_ref().map(|given| &given.vectors)];
        let certain = rng.usize(..inputs.iter().flatten().count());
        let outputs = [SOURCE, MAP, DISPLACEMENTS].map(|number| {
            let shape = &inputs[number].filter(|_| number == certain || rng.u8(..4) > 0)?.shape;
            let freedom = choose(rng, &[Freedom::Packed, Freedom::Strided]);
            Some(Stored::draw(rng, ty, shape, &Vec::from_iter(0..shape.len()), freedom))
        });
        let definition = Definition {
            source,
            destination,
            resampled: shapes.resampled.len(),
            mapped: shapes.mapped.len(),
            points,
            displacements,
            interpolation,
            address: [(); 3].map(|()| choose(rng, Address::ALL)),
            border: [0.5; 4],
            fill: rng.bool().then_some([0.25; 4]),
            has_alpha: false,
        };
        Self { definition, outputs, has_float_atomics: rng.u8(..6) == 0 }
    }

    /// The bytes of each output's allocation.
    fn run(&self, device: &Device) -> Result<Vec<Vec<u8>>> {
        let Definition { source, destination, .. } = &self.definition;
        let mut adjoint = warp_of(&self.definition, device)?
            .adjoint(&source.upload(device)?.1, &destination.upload(device)?.1);
        let mut allocations = Vec::new();
        for (output, ask) in
            self.outputs.iter().zip([Adjoint::of_source, Adjoint::of_map, Adjoint::of_displacements])
        {
            if let Some(output) = output {
                let (allocation, array) = output.upload(device)?;
                adjoint = ask(adjoint, &array);
                allocations.push(allocation);
            }
        }
        if self.has_float_atomics { adjoint.float_atomics() } else { adjoint }.run()?;
        allocations.iter().map(|allocation| allocation.read()).collect()
    }

    /// By differences to the right, which is the side that a kink takes.
    fn slope(&self, point: &[f64], item: &[usize], axis: usize) -> f64 {
        const STEP: f64 = 1.0 / (1 << 18) as f64;
        let [here, near, far] = [0.0, STEP, 2.0 * STEP].map(|step| {
            let mut moved = point.to_vec();
            moved[axis] += step;
            self.definition.blend(&moved, item)
        });
        (4.0 * near - 3.0 * here - far) / (2.0 * STEP)
    }

    fn add_element(&self, index: &[usize], expected: &mut Expected) {
        let definition = &self.definition;
        let (point, item) = (definition.point(index), &index[definition.mapped..]);
        if definition.fill_at(&point).is_some() {
            return;
        }
        let given = definition.destination.get(index);
        for (texel, weight) in definition.footprint(&point) {
            expected.add(SOURCE, &[&texel, item], Sum { value: given, scale: 1.0 }, weight);
        }
        // A slope's weights are up to twice the sample's.
        let slope = |axis: usize| Sum { value: given * self.slope(&point, item, axis), scale: 2.0 };
        let mut rows = Vec::from_iter((0..point.len()).map(slope));
        match &definition.points {
            Points::Field(_) => {
                rows.iter()
                    .enumerate()
                    .for_each(|(axis, &row)| expected.add(MAP, &[&[axis], index], row, 1.0));
            }
            Points::Matrices(matrices) => self.add_through(matrices, index, &rows, 1.0, expected),
            Points::Projections(matrices) => {
                let weighed = [1.0].into_iter().chain(definition.position(index)).enumerate();
                let divisor: f64 =
                    weighed.map(|(column, at)| at * matrices.get(&[&[column, 0], item].concat())).sum();
                let value = -rows.iter().zip(&point).map(|(row, x)| row.value * x).sum::<f64>();
                rows.insert(0, Sum { value, scale: 2.0 * point.iter().map(|x| 1.0 + x.abs()).sum::<f64>() });
                self.add_through(matrices, index, &rows, 1.0 / divisor, expected);
            }
            _ => {}
        }
    }

    /// `rows` times `factor` is the gradient of a matrix's product with the element's position.
    fn add_through(
        &self,
        matrices: &Stored,
        index: &[usize],
        rows: &[Sum],
        factor: f64,
        expected: &mut Expected,
    ) {
        let (own, item) = index.split_at(self.definition.mapped);
        let position = self.definition.position(index);
        let moves = self.definition.displacements.as_ref().map_or(Vec::new(), |given| given.weights(own));
        for (row, &gradient) in rows.iter().enumerate() {
            expected.add(MAP, &[&[0, row], item], gradient, factor);
            for (axis, at) in position.iter().enumerate() {
                expected.add(MAP, &[&[1 + axis, row], item], gradient, factor * at);
                let entry = matrices.get(&[&[1 + axis, row], item].concat());
                for (vector, weight) in &moves {
                    expected.add(DISPLACEMENTS, &[&[axis], vector, item], gradient, factor * entry * weight);
                }
            }
        }
    }

    fn check(&self, context: &Context) -> Checked {
        let allocations = unless_lacking_f64(self.run(&context.device))?;
        let mut expected = Expected { outputs: &self.outputs, sums: Default::default() };
        indices(&self.definition.destination.shape).for_each(|index| self.add_element(&index, &mut expected));

        let asked =
            self.outputs.iter().enumerate().filter_map(|(number, output)| Some((number, output.as_ref()?)));
        for ((number, before), bytes) in asked.zip(&allocations) {
            let rounding = match before.ty {
                DataType::F64 if number == SOURCE => 256.0 * f64::EPSILON,
                // That of the differences.
                DataType::F64 => 1e-9,
                _ => 16.0 * f64::from(f32::EPSILON),
            };
            let mut outside_elements = bytes.clone();
            for index in indices(&before.shape) {
                let place = before.place(&index);
                let found = before.ty.decode(&bytes[place.clone()]);
                let Sum { value, scale } =
                    expected.sums[number].get(&place.start).copied().unwrap_or_default();
                let tolerance =
                    rounding * self.definition.gain() * scale.max(1.0) + store_error(before.ty, value);
                ensure!(
                    (found - value).abs() <= tolerance,
                    "element {index:?} of gradient {number} is {found}, not {value}"
                );
                outside_elements[place.clone()].copy_from_slice(&before.bytes[place]);
            }
            ensure!(outside_elements == before.bytes, "it wrote outside gradient {number}");
        }
        if context.is_ieee() && !self.has_float_atomics {
            ensure!(allocations == self.run(&context.reference)?, "its bits are not the interpreter's");
        }
        Ok(())
    }
}
