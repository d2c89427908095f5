//! A trial's kernel in `f64`: the interpreter's test mode, with the reference for its textures.

use trilerp::testing::{HighKernel, Numbers, TextureKind, TextureOp, high_kernel};
use trilerp::{Component, Device, Format, Kernel, Reading, Result};

use super::trial::{Arrays, OUTPUTS, SIZE, Trial, moved};
use crate::reference::{Call, Image, Level, Operation, Place, Point, positions, texel};

/// The step of a central difference, and that of one which gives a sample's slopes, within it.
const STEP: f64 = 1e-6;
const INNER_STEP: f64 = 1e-5;

const PARAMS_OFFSETS: [u64; 9] = [0, 4, 16, 20, 24, 32, 36, 40, 44];
const WORKGROUPS: [u32; 3] = [2, 1, 1];

pub(super) struct Truth<'a> {
    trial: &'a Trial,
    kernel: HighKernel,
    names: Vec<String>,
}

/// The values of an image's texels, with the channels as they are stored.
pub(super) fn numbers_in(image: &Image) -> Vec<f64> {
    let format = image.format;
    let texels =
        image.levels.iter().flat_map(|level| positions(level.size).map(move |at| level.texel(format, at)));
    texels
        .flat_map(|color| (0..format.channels()).map(move |place| color[texel::channel_at(format, place)]))
        .collect()
}

/// The inverse, in `f64`.
fn image_of(like: &Image, numbers: &[f64]) -> Result<Image> {
    let (stored, channels) = (like.format, like.format.channels());
    let mut texels = numbers.chunks(channels);
    let level = |&Level { size, .. }: &Level| {
        let texels = texels.by_ref().take(size.iter().product());
        let numbers = texels
            .flat_map(|texel| (0..channels).map(move |channel| texel[texel::channel_at(stored, channel)]));
        Level { size, bytes: numbers.flat_map(f64::to_le_bytes).collect() }
    };
    let format = Format::new(Component::F64, channels, Reading::Plain)?;
    Ok(Image { format, dimension: like.dimension, levels: like.levels.iter().map(level).collect() })
}

impl<'a> Truth<'a> {
    pub fn new(trial: &'a Trial, device: &Device, kernel: &Kernel, inputs: &Arrays) -> Result<Self> {
        let names = kernel.bindings().into_iter().map(|binding| binding.name).collect();
        Ok(Self { trial, kernel: high_kernel(trial.launch(device, kernel, inputs)?.0)?, names })
    }

    pub fn values(&self, inputs: &Arrays) -> Result<Arrays> {
        let offset = |name: &str, index: usize| {
            if name == "params" { PARAMS_OFFSETS[index] } else { 4 * index as u64 }
        };
        let numbers_of = |name: &String| {
            let numbers =
                inputs.get(name.as_str()).filter(|_| name != "image").map_or(&[][..], Vec::as_slice);
            Numbers {
                at: (0..)
                    .map(|index| offset(name, index))
                    .zip(numbers.iter().copied())
                    .take(numbers.len())
                    .collect(),
                length: numbers.len() as u32,
            }
        };
        let mut bindings = Vec::from_iter(self.names.iter().map(numbers_of));
        let (image, mut picture) =
            (image_of(&self.trial.image, &inputs["image"])?, inputs["picture"].clone());
        self.kernel.run(WORKGROUPS, &mut bindings, &mut |op, operands| match op.mutable {
            true => access_picture(&mut picture, op, &operands[1..]),
            false => self.read(&image, op, &operands[op.slots()..]),
        })?;
        let output = |name: &'static str| {
            let position = self.names.iter().position(|other| other == name).filter(|_| name != "picture");
            let read = |position: usize| {
                (0..inputs[name].len()).map(|index| bindings[position].at[&offset(name, index)]).collect()
            };
            (name, position.map_or_else(|| picture.clone(), read))
        };
        Ok(OUTPUTS.map(output).into())
    }

    /// How the outputs change along a direction of the inputs.
    pub fn slopes(&self, inputs: &Arrays, direction: &Arrays) -> Result<Arrays> {
        let (after, before) =
            (self.values(&moved(inputs, direction, STEP))?, self.values(&moved(inputs, direction, -STEP))?);
        let slopes =
            |name: &str| after[name].iter().zip(&before[name]).map(|(a, b)| (a - b) / (2.0 * STEP)).collect();
        Ok(OUTPUTS.map(|name| (name, slopes(name))).into())
    }

    fn read(&self, image: &Image, op: TextureOp, operands: &[f64]) -> Vec<f64> {
        let triple =
            |first: usize| std::array::from_fn(|axis| operands.get(first + axis).copied().unwrap_or(0.0));
        let mut call = Call::new(image.dimension, self.trial.sampler, Operation::Level);
        let Some(lookup) = op.lookup() else {
            if op.kind == TextureKind::Measure {
                let size = image.levels.get(operands[0] as usize).map_or([0; 3], |level| level.size);
                return size.into_iter().chain([image.levels.len()]).map(|side| side as f64).collect();
            }
            let point = Point {
                at: triple(0).map(|index| index as f32),
                layer: operands[2] as i32,
                lod: operands[3] as f32,
                ..Point::default()
            };
            return call.load(image, &point).into();
        };
        call.offset = triple(4).map(|offset| offset as i32);
        let (at, layer, ddx, ddy) = (triple(0), operands[3] as i32, triple(8), triple(11));
        let mut place =
            Place { at, layer, ddx, ddy, lod: ddx[0], depth: operands[7] as f32, is_rounded: false };
        if let Some(channel) = lookup.gathers {
            return call.gather(image, place, channel.into()).value.into();
        }
        if lookup.has_gradients {
            call.operation = Operation::Gradient;
        }
        for (at, &side) in place.at.iter_mut().zip(&image.levels[0].size).filter(|_| lookup.clamps_to_edge) {
            let whole = if call.sampler.state().texels { side as f64 } else { 1.0 };
            *at = at.clamp(0.5 * whole / side as f64, whole - 0.5 * whole / side as f64);
        }
        let sample = |place: Place| call.sample(image, place, call.lod(image, place)).value;
        let slopes = |axis: usize| {
            let [after, before] = [INNER_STEP, -INNER_STEP].map(|step| {
                let mut nudged = place;
                nudged.at[axis] += step;
                sample(nudged)
            });
            (0..4).map(move |channel| (after[channel] - before[channel]) / (2.0 * INNER_STEP))
        };
        if let TextureKind::Jacobian(_) = op.kind {
            (0..3).flat_map(slopes).collect()
        } else {
            sample(place).into()
        }
    }
}

fn access_picture(picture: &mut [f64], op: TextureOp, operands: &[f64]) -> Vec<f64> {
    let texel = &mut picture[2 * (operands[1] as usize * SIZE[0] + operands[0] as usize)..][..2];
    if op.kind == TextureKind::Store {
        texel.copy_from_slice(&operands[3..5]);
    }
    vec![texel[0], texel[1], 0.0, 1.0]
}
