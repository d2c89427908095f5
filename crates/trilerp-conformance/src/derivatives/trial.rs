//! A kernel over a fixed set of bindings, with its inputs, and the check of its derivatives.

use std::collections::BTreeMap;

use fastrand::Rng;
use trilerp::{BindingKind, Buffer, Derivative, Device, Dimension, Format, Kernel, LaunchBuilder, Sampler};

use super::truth::Truth;
use crate::probe::Storage;
use crate::reference::{Image, texel};
use crate::{Context, Failure};

pub(super) const SIZE: [usize; 2] = [8, 3];
pub(super) const INVOCATIONS: usize = SIZE[0] * SIZE[1];

pub(super) const INPUTS: [&str; 5] = ["params", "x", "data", "image", "picture"];
pub(super) const OUTPUTS: [&str; 4] = ["data", "y", "totals", "picture"];

/// Where `params.count` lies among its scalars, and its value. It is no float, and so has no derivative.
pub(super) const COUNT: (usize, f64) = (1, 3.0);

/// The numbers of some bindings, in the order of their derivatives.
pub(super) type Arrays = BTreeMap<&'static str, Vec<f64>>;

#[derive(Clone)]
pub(super) struct Trial {
    pub source: String,
    pub image: Image,
    pub sampler: Sampler,
    pub seed: u64,
    /// The error that is allowed, as a share of the sum of the magnitudes of a product's terms.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Judged {
    Right,
    /// A kink, a step or a huge curvature lies at the input, or no gradient reaches it.
    Unfit,
}

/// What a device finds.
#[derive(PartialEq)]
struct Found {
    values: Arrays,
    gradients: Arrays,
    tangents: Arrays,
}

/// Each invocation has two elements of `data` and `y` of its own, from `2 * i` on, and one texel of `picture`.
fn source_of(dimension: Dimension, functions: &str, body: &str) -> String {
    format!(
        "struct Params {{ scale: f32, count: u32, shift: vec3f, turn: mat2x2f }}
var<uniform> params: Params;
var<storage> x: array<f32, 32>;
var<storage, read_write> data: array<f32>;
var<storage, read_write> y: array<f32>;
var<storage, read_write> totals: array<atomic<f32>>;
var image: texture_{dimension}<f32>;
var smp: sampler;
var picture: texture_storage_2d<rg32float, read_write>;
var<workgroup> tile: array<f32, 12>;
{functions}
@compute @workgroup_size(4, 3)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {{
let i = 8u * id.y + id.x;
{body}
}}"
    )
}

fn random_numbers(random: &mut Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| (2.0 * random.f32() - 1.0).into()).collect()
}

/// The sum of the products, and that of their magnitudes.
fn dot<'a>(pairs: impl IntoIterator<Item = (&'a Vec<f64>, &'a Vec<f64>)>) -> [f64; 2] {
    let products = pairs.into_iter().flat_map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b));
    products.fold([0.0; 2], |[sum, size], product| [sum + product, size + product.abs()])
}

fn narrowed(numbers: &[f64]) -> Vec<f32> {
    numbers.iter().map(|&number| number as f32).collect()
}

fn widened(numbers: Vec<f32>) -> Vec<f64> {
    numbers.into_iter().map(f64::from).collect()
}

impl Trial {
    pub fn new(
        seed: u64,
        functions: &str,
        body: &str,
        (format, dimension, is_mipmapped): (Format, Dimension, bool),
        sampler: Sampler,
    ) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut image = Image::small(random, format, dimension, is_mipmapped);
        for level in image.levels.iter_mut().filter(|_| format.component().is_float()) {
            let numbers = random_numbers(random, level.bytes.len() / format.component().bytes());
            level.bytes =
                numbers.into_iter().flat_map(|number| texel::stored(format.component(), number)).collect();
        }
        Self { source: source_of(dimension, functions, body), image, sampler, seed, tolerance: 2e-4 }
    }

    fn inputs(&self, random: &mut Rng) -> Arrays {
        let counts = [("params", 9), ("x", 32), ("totals", 4)]
            .into_iter()
            .chain(["data", "y", "picture"].map(|name| (name, 2 * INVOCATIONS)));
        let mut inputs = Arrays::from_iter(counts.map(|(name, count)| (name, random_numbers(random, count))));
        inputs.entry("params").or_default()[COUNT.0] = COUNT.1;
        inputs.insert("image", super::truth::numbers_in(&self.image));
        inputs
    }

    /// A launch, and what reads its outputs.
    pub fn launch(
        &self,
        device: &Device,
        kernel: &Kernel,
        inputs: &Arrays,
    ) -> trilerp::Result<(LaunchBuilder, impl Fn() -> trilerp::Result<Arrays> + use<>)> {
        let buffer = |name: &'static str| Ok((name, device.buffer(&narrowed(&inputs[name]))?));
        let written = ["data", "y", "totals"].into_iter().map(buffer).collect::<trilerp::Result<Vec<_>>>()?;
        let picture = device.texture(SIZE, Format::RG32_FLOAT, &narrowed(&inputs["picture"]))?;
        let launch = written
            .iter()
            .fold(device.launch(kernel, SIZE), |launch, (name, buffer)| launch.bind(name, buffer));
        let launch = launch
            .set("params", &inputs["params"])
            .bind("x", &buffer("x")?.1)
            .bind("image", &Storage::Owned.upload(device, &self.image)?.texture)
            .bind("smp", self.sampler)
            .bind("picture", &picture);
        let read = move || {
            let buffers = written.iter().map(|(name, buffer)| Ok((*name, widened(buffer.read()?))));
            buffers.chain([picture.read().map(|texels| ("picture", widened(texels)))]).collect()
        };
        Ok((launch, read))
    }

    fn run(
        &self,
        device: &Device,
        kernel: &Kernel,
        [inputs, seeds, direction]: [&Arrays; 3],
    ) -> Result<Found, Failure> {
        let (launch, read) = self.launch(device, kernel, inputs)?;
        let mut launch = launch.prepare()?;
        let find = |mut derivative: Derivative, given: &Arrays, names: &[&'static str]| {
            for (name, numbers) in given {
                derivative = derivative.given(name, &device.buffer(&narrowed(numbers))?);
            }
            let room = |&name: &&'static str| Ok((name, device.buffer(&vec![f32::NAN; inputs[name].len()])?));
            let results = names.iter().map(room).collect::<trilerp::Result<Vec<(_, Buffer<f32>)>>>()?;
            results
                .iter()
                .fold(derivative, |derivative, (name, buffer)| derivative.find(name, buffer))
                .run()?;
            results
                .iter()
                .map(|(name, buffer)| Ok((*name, widened(buffer.read()?))))
                .collect::<trilerp::Result<Arrays>>()
        };
        let (gradients, tangents) = (
            find(launch.gradients(), seeds, &INPUTS)?,
            find(launch.tangents(), direction, &Vec::from_iter(seeds.keys().copied()))?,
        );
        ensure!(
            read()?.iter().all(|(name, numbers)| *numbers == inputs[name]),
            "a derivative has changed a binding"
        );
        launch.run()?;
        Ok(Found { values: read()?, gradients, tangents })
    }

    pub fn judge(&self, context: &Context) -> Result<Judged, Failure> {
        if context.is_pocl() && ["Barrier", "subgroup", "quad"].iter().any(|word| self.source.contains(word))
        {
            return Err(Failure::skip(
                "PoCL takes minutes to compile the gradients of invocations that cooperate",
            ));
        }
        self.check(context).map_err(|failure| {
            let Self { seed, source, image, sampler, .. } = self;
            let levels = image.levels.len();
            failure.about(format_args!(
                "seed {seed}, {levels} levels of {}, {sampler}\n{source}\n",
                image.format
            ))
        })
    }

    fn check(&self, context: &Context) -> Result<Judged, Failure> {
        let (kernel, random) = (Kernel::from_wgsl(&self.source)?, &mut Rng::with_seed(!self.seed));
        let inputs = self.inputs(random);
        let mut draw = |names: &[&'static str]| {
            Arrays::from_iter(names.iter().map(|&name| (name, random_numbers(random, inputs[name].len()))))
        };
        let is_written = |name: &&str| {
            !matches!(
                kernel.binding(name).map(|binding| binding.kind),
                Ok(BindingKind::Storage { written: false, .. })
            )
        };
        let (seeds, mut direction) =
            (draw(&Vec::from_iter(OUTPUTS.into_iter().filter(is_written))), draw(&INPUTS));
        direction.entry("params").or_default()[COUNT.0] = 0.0;
        let given = [&inputs, &seeds, &direction];

        let found = self.run(&context.device, &kernel, given)?;
        let reference = Device::open(&format!("interp:subgroup={}", context.device.info().subgroup_width))?;
        if context.is_ieee() && !context.device.info().name.starts_with("interp") {
            let expected = self.run(&reference, &kernel, given)?;
            let bits = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|number| number.to_bits()));
            // Float atomics add in any order.
            let tangents =
                found.tangents.iter().zip(&expected.tangents).filter(|((name, _), _)| **name != "totals");
            for ((name, actual), (_, expected)) in
                found.gradients.iter().zip(&expected.gradients).chain(tangents)
            {
                ensure!(
                    bits(actual) == bits(expected),
                    "a derivative of `{name}` lacks the interpreter's bits: {actual:?}, not {expected:?}"
                );
            }
        }
        let truth = Truth::new(self, &reference, &kernel, &inputs)?;
        let tolerance = self.tolerance * if context.is_ieee() { 1.0 } else { 10.0 };
        compare(&truth, &found, given, tolerance)
    }
}

fn compare(
    truth: &Truth,
    found: &Found,
    [inputs, seeds, direction]: [&Arrays; 3],
    tolerance: f64,
) -> Result<Judged, Failure> {
    let differs = |a: &Arrays, b: &Arrays, share: f64| {
        let scale = b.values().flatten().fold(1e-2, |most: f64, number| most.max(number.abs()));
        let mut pairs = a.iter().flat_map(|(name, numbers)| {
            numbers.iter().zip(&b[name]).enumerate().map(move |(at, pair)| (name, at, pair))
        });
        let is_near = |a: f64, b: f64| (a - b).abs() <= share * scale;
        pairs
            .find(|&(_, _, (a, b))| !is_near(*a, *b))
            .map(|(name, at, (a, b))| format!("`{name}[{at}]` is {a}, not {b}"))
    };
    // The slopes must hold as far around the input as rounding to `f32` may take the kernel.
    let slopes = truth.slopes(inputs, direction)?;
    let mut nearby = [-ROUNDING_REACH, ROUNDING_REACH]
        .into_iter()
        .map(|step| truth.slopes(&moved(inputs, direction, step), direction));
    if differs(&found.values, &truth.values(inputs)?, tolerance).is_some()
        || nearby.try_fold(false, |any, other| {
            other.map(|other| any || differs(&other, &slopes, 10.0 * tolerance).is_some())
        })?
    {
        return Ok(Judged::Unfit);
    }
    if let Some(difference) = differs(&found.tangents, &slopes, tolerance) {
        return Err(format!("the tangent {difference}").into());
    }
    let by_seeds = |tangents: &Arrays| dot(seeds.iter().map(|(name, seed)| (seed, &tangents[name])));
    let mut claims = vec![("all inputs, against forward mode", INPUTS.to_vec(), by_seeds(&found.tangents))];
    for name in INPUTS {
        let alone = Arrays::from([(name, direction[name].clone())]);
        claims.push((name, vec![name], by_seeds(&truth.slopes(inputs, &alone)?)));
    }
    let mut has_gradient = false;
    for (what, names, [expected, size]) in claims {
        let [actual, own_size] = dot(names.iter().map(|name| (&found.gradients[name], &direction[name])));
        ensure!(
            (actual - expected).abs() <= tolerance * (size + own_size + 1e-2),
            "the gradient of {what} gives {actual} along a direction, not {expected}"
        );
        // These pass their seeds on even if the kernel does nothing.
        has_gradient |= !names.iter().any(|name| OUTPUTS.contains(name)) && own_size > 1e-3;
    }
    Ok(if has_gradient { Judged::Right } else { Judged::Unfit })
}

const ROUNDING_REACH: f64 = 3e-6;

pub(super) fn moved(inputs: &Arrays, direction: &Arrays, step: f64) -> Arrays {
    let mut moved = inputs.clone();
    for (name, changes) in direction {
        moved
            .entry(name)
            .or_default()
            .iter_mut()
            .zip(changes)
            .for_each(|(number, change)| *number += step * change);
    }
    moved
}
