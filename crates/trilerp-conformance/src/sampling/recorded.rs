//! The reference and the device against what the texture unit of an NVIDIA H200 answered.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use trilerp::{Component, Device, Dimension, Filter, Format, Sampler};

use crate::probe::{self, DIMENSIONS, Lookup, Storage};
use crate::reference::{Blend, Call, Image, Level, Operation, Point, texel};
use crate::{Case, Checked, Context, Failure};

const FILTERS: &str = include_str!("../../recordings/nvidia-filters.jsonl");
/// `tools/record_texture_unit.cu` makes this one.
const LEVELS_AND_CUBES: &str = include_str!("../../recordings/nvidia-levels-and-cubes.jsonl");

/// The hardware's weights, between texels and between levels, are multiples of this.
const WEIGHT_STEP: f64 = 1.0 / 256.0;
/// Its length of a gradient that lies along no axis is good to this, in levels of detail.
const LENGTH_ERROR: f64 = 0.1;
/// Where a direction's two longest components differ by less than this share, it measures on either face.
const FACE_TIE: f32 = 1.0 / 1024.0;

#[derive(Deserialize)]
struct FilterLine {
    size: Vec<usize>,
    format: String,
    address: String,
    filter: String,
    normalized: bool,
    texels: Vec<f64>,
    coords: Vec<f32>,
    values: Vec<f64>,
}

#[derive(Deserialize)]
struct LevelsLine {
    name: String,
    dimension: String,
    size: [usize; 3],
    operation: String,
    sampler: String,
    levels: Vec<Vec<f32>>,
    samples: Vec<Sample>,
}

#[derive(Deserialize)]
struct Sample {
    at: [f32; 3],
    ddx: [f32; 3],
    ddy: [f32; 3],
    lod: f32,
    layer: i32,
    value: [f64; 4],
}

/// One texture and sampler, and the hardware's values.
struct Recording {
    name: String,
    image: Image,
    call: Call,
    points: Vec<Point>,
    values: Vec<Vec<f64>>,
    /// How far the hardware's level of detail may be from the reference's.
    lod_error: RangeInclusive<f64>,
}

fn parse<Line: DeserializeOwned>(
    text: &str,
    convert: fn(Line) -> Result<Recording, Failure>,
) -> Result<Vec<Recording>, Failure> {
    text.lines().map(|line| convert(serde_json::from_str(line).map_err(|error| error.to_string())?)).collect()
}

impl Recording {
    fn of_filter(line: FilterLine) -> Result<Self, Failure> {
        let (format, axes) = (line.format.parse::<Format>()?, line.size.len());
        let size = std::array::from_fn(|axis| line.size.get(axis).copied().unwrap_or(1));
        let coordinates = if line.normalized { "normalized" } else { "texels" };
        let sampler: Sampler = format!("{},{},{coordinates}", line.filter, line.address).parse()?;
        let dimension = DIMENSIONS[axes - 1];
        Ok(Self {
            name: format!("{dimension} {format} with {sampler}"),
            image: Image::holding(format, dimension, size, &line.texels),
            call: Call::new(dimension, sampler, Operation::Level),
            points: line.coords.chunks(axes).map(Point::at).collect(),
            values: line.values.chunks(format.channels()).map(Vec::from).collect(),
            lod_error: 0.0..=0.0,
        })
    }

    fn of_levels(line: LevelsLine) -> Result<Self, Failure> {
        let dimension = DIMENSIONS.into_iter().find(|dimension| dimension.to_string() == line.dimension);
        let dimension = dimension.ok_or_else(|| format!("there is no dimension {}", line.dimension))?;
        let level = |(index, texels): (usize, &Vec<f32>)| {
            let shift = |axis| if axis < dimension.filtered_axes() { index } else { 0 };
            let size = [0, 1, 2].map(|axis| (line.size[axis] >> shift(axis)).max(1));
            let repeats = size.iter().product::<usize>() / texels.len();
            Level { size, bytes: bytemuck::cast_slice::<_, u8>(texels).repeat(repeats) }
        };
        let (operation, channels) = match &line.operation[..] {
            "level" => (Operation::Level, 1),
            "gradient" => (Operation::Gradient, 1),
            _ => (Operation::Gather { channel: 0 }, 4),
        };
        let lod_error = match line.name.rsplit(", ").next() {
            _ if operation != Operation::Gradient => -WEIGHT_STEP..=WEIGHT_STEP,
            Some("single") => -LENGTH_ERROR..=LENGTH_ERROR,
            // It follows the long axis of the footprint's ellipse, at most sqrt(2) times the longer gradient.
            Some("oblique") => -LENGTH_ERROR..=0.5 + LENGTH_ERROR,
            _ => -2.0 * WEIGHT_STEP..=2.0 * WEIGHT_STEP,
        };
        let point = |&Sample { at, ddx, ddy, lod, layer, .. }: &Sample| Point {
            at,
            layer,
            ddx,
            lod,
            ddy,
            depth: 0.0,
        };
        let levels = line.levels.iter().enumerate().map(level).collect();
        Ok(Self {
            image: Image { format: Format::R32_FLOAT, dimension, levels },
            call: Call::new(dimension, line.sampler.parse()?, operation),
            points: line.samples.iter().map(point).collect(),
            values: line.samples.iter().map(|sample| sample.value[..channels].into()).collect(),
            lod_error,
            name: line.name,
        })
    }

    /// The reference's value, and how far below and above it the hardware's may lie.
    fn allowance(&self, point: &Point, channel: usize) -> (f64, RangeInclusive<f64>) {
        let Self { image, call, .. } = self;
        let lod = call.lod(image, point);
        let blend = |error: f64| match call.operation {
            Operation::Gather { channel } => call.gather(image, point, channel),
            _ => call.sample(image, point, lod + error),
        };
        let on_each_face = [0, 1, 2].map(|axis| {
            let mut nudged = *point;
            nudged.at[axis] *= 1.0 + FACE_TIE;
            call.lod(image, &nudged) - lod
        });
        let [least, most] = [f64::min, f64::max].map(|extreme| match call.dimension.is_cube() {
            true => on_each_face.into_iter().filter(|shift| shift.abs() > LENGTH_ERROR).fold(0.0, extreme),
            false => 0.0,
        });
        let blends = [0.0, least + self.lod_error.start(), most + self.lod_error.end()].map(blend);
        let shifts = blends.map(|blend| blend.value[channel] - blends[0].value[channel]);
        let slack = self.slack(&blends[0], channel);
        let [low, high] = [f64::min, f64::max].map(|extreme| shifts.into_iter().fold(0.0, extreme));
        (blends[0].value[channel], low - slack..=high + slack)
    }

    /// Each axis rounds its weights once, and the product of the axes' weights is rounded again.
    fn slack(&self, blend: &Blend, channel: usize) -> f64 {
        // The recordings have six digits at least.
        let printing = 1e-5 * blend.largest(channel);
        let weights = WEIGHT_STEP * (self.call.dimension.filtered_axes() + 1) as f64 * blend.range(channel);
        let step = texel::step(self.image.format, channel, blend.largest(channel));
        printing + weights + if self.call.sampler.state().filter == Filter::Linear { step } else { 0.0 }
    }

    /// Holds the hardware's values against the device's, or against the reference's if there are none.
    fn check(&self, results: Option<&[[f32; 4]]>) -> Checked {
        for (index, (point, recorded)) in self.points.iter().zip(&self.values).enumerate() {
            for (channel, recorded) in recorded.iter().enumerate() {
                let (reference, allowed) = self.allowance(point, channel);
                let value = results.map_or(reference, |results| results[index][channel].into());
                ensure!(
                    allowed.contains(&(recorded - value)),
                    "{}: channel {channel} is {value} where the hardware gave {recorded}, which is not within \
                     {allowed:?} of it, at {point:?}",
                    self.name
                );
            }
        }
        Ok(())
    }
}

fn check_reference(recordings: &[Recording]) -> Checked {
    ensure!(!recordings.is_empty(), "the recording is empty");
    recordings.iter().try_for_each(|recording| recording.check(None))
}

fn check_device<'a>(context: &Context, recordings: impl Iterator<Item = &'a Recording>) -> Checked {
    let recordings: Vec<_> = recordings.collect();
    ensure!(!recordings.is_empty(), "the recording has no such texture");
    for batch in recordings.chunks(12) {
        let lookup = |recording: &&Recording| {
            let texture = Storage::Owned.upload(&context.device, &recording.image)?.texture;
            Ok(Lookup { texture, call: recording.call, path: None, points: recording.points.clone() })
        };
        let lookups = batch.iter().map(lookup).collect::<trilerp::Result<Vec<_>>>()?;
        for (recording, results) in batch.iter().zip(probe::look_up_floats(&context.device, &lookups)?) {
            recording.check(Some(&results))?;
        }
    }
    Ok(())
}

/// The share of the recorded linear `f32` samples that `fast` reproduces to a millionth, with NVIDIA's rounding.
fn reproduced_share(device: &Device) -> Result<f64, Failure> {
    let mut recordings = parse(FILTERS, Recording::of_filter)?;
    recordings.retain(|Recording { image, call, .. }| {
        image.format.component() == Component::F32 && call.sampler.state().filter == Filter::Linear
    });
    let mut agreements = Vec::new();
    for batch in recordings.chunks(12) {
        let lookup = |Recording { image, call, points, .. }: &Recording| {
            let (texture, sampler) = (Storage::Owned.upload(device, image)?.texture, call.sampler.fast());
            Ok(Lookup { texture, call: Call { sampler, ..*call }, path: None, points: points.clone() })
        };
        let results =
            probe::look_up_floats(device, &batch.iter().map(lookup).collect::<trilerp::Result<Vec<_>>>()?)?;
        let pairs = batch.iter().flat_map(|recording| &recording.values).zip(results.iter().flatten());
        agreements.extend(pairs.map(|(recorded, result)| {
            recorded
                .iter()
                .zip(result)
                .all(|(recorded, &result)| (recorded - f64::from(result)).abs() <= 1e-6)
        }));
    }
    Ok(agreements.iter().filter(|&&agrees| agrees).count() as f64 / agreements.len() as f64)
}

fn check_imitation(context: &Context) -> Checked {
    if !["cpu", "interp"].iter().any(|family| context.device.info().name.starts_with(family)) {
        return Err(Failure::skip("only the CPU imitates NVIDIA's filter"));
    }
    let name = &context.device.info().name;
    let share = reproduced_share(&Device::open(&format!(
        "{name}{}nvidia-filter",
        if name.contains(':') { ',' } else { ':' }
    ))?)?;
    ensure!(share >= 0.998, "only {:.2}% of the samples are reproduced", 100.0 * share);
    Ok(())
}

pub(super) fn cases() -> Vec<Case> {
    let filters = || parse(FILTERS, Recording::of_filter);
    let levels = || parse(LEVELS_AND_CUBES, Recording::of_levels);
    let mut cases = vec![
        Case::new("recorded/reference/filters", move |_| check_reference(&filters()?)),
        Case::new("recorded/reference/levels-and-cubes", move |_| check_reference(&levels()?)),
        Case::new("recorded/nvidia-filter", check_imitation),
        Case::new("recorded/device/levels-and-cubes", move |context| check_device(context, levels()?.iter())),
    ];
    for dimension in [Dimension::D1, Dimension::D2, Dimension::D3] {
        cases.push(Case::new(format!("recorded/device/filters-{dimension}"), move |context| {
            check_device(context, filters()?.iter().filter(|recording| recording.call.dimension == dimension))
        }));
    }
    cases
}
