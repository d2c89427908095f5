//! Packs tensors into RGBA texels as TVM's texture scope does, and runs a convolution layer on them.
//!
//!     cargo run --example tensor_convolution
//!
//! One axis of a tensor is cut into groups of four, and each group is a texel. Of the axes that then remain, those
//! before a separator make up the texture's height, and the others its width.

use trilerp::{Device, Format, Kernel, Result, Texture};

/// Numbers in C order: the last axis is the fastest.
#[derive(Debug, PartialEq)]
struct Tensor<const RANK: usize> {
    shape: [usize; RANK],
    values: Vec<f32>,
}

/// Every index of a shape, in C order.
fn indices<const RANK: usize>(shape: [usize; RANK]) -> impl Iterator<Item = [usize; RANK]> {
    (0..shape.iter().product()).map(move |flat: usize| {
        std::array::from_fn(|axis| flat / shape[axis + 1..].iter().product::<usize>() % shape[axis])
    })
}

/// Where an index comes in C order.
fn position<const RANK: usize>(shape: [usize; RANK], index: [usize; RANK]) -> usize {
    shape.iter().zip(index).fold(0, |flat, (side, at)| flat * side + at)
}

impl<const RANK: usize> Tensor<RANK> {
    fn from_fn(shape: [usize; RANK], value: impl FnMut([usize; RANK]) -> f32) -> Self {
        Self { shape, values: indices(shape).map(value).collect() }
    }

    fn get(&self, index: [usize; RANK]) -> f32 {
        self.values[position(self.shape, index)]
    }
}

/// How a tensor lies in a 2D texture.
#[derive(Clone, Copy)]
struct Packing {
    /// The axis whose neighbours share a texel. Zeros fill its last group.
    grouped_axis: usize,
    /// The first axis that runs across.
    separator: usize,
}

/// `[image, channel, y, x]`, in TVM's scope `global.texture`.
const ACTIVATIONS: Packing = Packing { grouped_axis: 1, separator: 3 };
/// `[output channel, input channel, y, x]`, in TVM's scope `global.texture-weight`.
const WEIGHTS: Packing = Packing { grouped_axis: 0, separator: 1 };

impl Packing {
    /// The shape in texels.
    fn grouped<const RANK: usize>(self, mut shape: [usize; RANK]) -> [usize; RANK] {
        shape[self.grouped_axis] = shape[self.grouped_axis].div_ceil(4);
        shape
    }

    fn texture_size<const RANK: usize>(self, shape: [usize; RANK]) -> [usize; 2] {
        let grouped = self.grouped(shape);
        [&grouped[self.separator..], &grouped[..self.separator]].map(|axes| axes.iter().product())
    }

    /// Which of the texture's floats holds an element.
    fn place<const RANK: usize>(self, shape: [usize; RANK], mut index: [usize; RANK]) -> usize {
        let channel = index[self.grouped_axis] % 4;
        index[self.grouped_axis] /= 4;
        4 * position(self.grouped(shape), index) + channel
    }

    fn upload<const RANK: usize>(self, device: &Device, tensor: &Tensor<RANK>) -> Result<Texture> {
        let [width, height] = self.texture_size(tensor.shape);
        let mut floats = vec![0.0; 4 * width * height];
        for (index, &value) in indices(tensor.shape).zip(&tensor.values) {
            floats[self.place(tensor.shape, index)] = value;
        }
        device.texture([width, height], Format::RGBA32_FLOAT, &floats)
    }

    fn download<const RANK: usize>(self, texture: &Texture, shape: [usize; RANK]) -> Result<Tensor<RANK>> {
        let floats = texture.read::<f32>()?;
        Ok(Tensor::from_fn(shape, |index| floats[self.place(shape, index)]))
    }
}

/// Slides the window over each image, which is padded with zeros so that it keeps its size.
fn convolve(device: &Device, activations: &Tensor<4>, weights: &Tensor<4>) -> Result<Tensor<4>> {
    let [images, input_channels, height, width] = activations.shape;
    let [output_channels, _, window_height, window_width] = weights.shape;
    let shape = [images, output_channels, height, width];
    let result = device.zeros_texture(ACTIVATIONS.texture_size(shape), Format::RGBA32_FLOAT)?;
    device
        .launch(&Kernel::from_wgsl(include_str!("tensor_convolution.wgsl"))?, result.size())
        .bind("activations", &ACTIVATIONS.upload(device, activations)?)
        .bind("weights", &WEIGHTS.upload(device, weights)?)
        .bind("result", &result)
        .set("layer.size", [width, height])
        .set("layer.window", [window_width, window_height])
        .set("layer.input_channels", input_channels)
        .run()?;
    ACTIVATIONS.download(&result, shape)
}

/// The same, from the definition.
fn convolve_plainly(activations: &Tensor<4>, weights: &Tensor<4>) -> Tensor<4> {
    let [images, input_channels, height, width] = activations.shape;
    let [output_channels, _, window_height, window_width] = weights.shape;
    Tensor::from_fn([images, output_channels, height, width], |[image, output, y, x]| {
        let product = |[input, dy, dx]: [usize; 3]| {
            let y = (y + dy).checked_sub(window_height / 2).filter(|&y| y < height)?;
            let x = (x + dx).checked_sub(window_width / 2).filter(|&x| x < width)?;
            Some(activations.get([image, input, y, x]) * weights.get([output, input, dy, dx]))
        };
        indices([input_channels, window_height, window_width]).filter_map(product).sum()
    })
}

fn main() -> Result<()> {
    // Small whole numbers make every sum exact, in any order.
    let mut random = fastrand::Rng::with_seed(1);
    let activations = Tensor::from_fn([2, 6, 11, 13], |_| random.i8(..).into());
    let weights = Tensor::from_fn([9, 6, 3, 5], |_| random.i8(..).into());

    let device = Device::best()?;
    let result = convolve(&device, &activations, &weights)?;
    assert_eq!(result, convolve_plainly(&activations, &weights));
    println!("{} and plain Rust agree on the {:?} result", device.info().name, result.shape);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_agrees_with_plain_rust() -> Result<()> {
        main()
    }

    #[test]
    fn a_texel_holds_four_channels_and_their_groups_are_stacked() -> Result<()> {
        let tensor = Tensor::from_fn([1, 5, 1, 2], |[_, channel, _, x]| (10 * channel + x + 1) as f32);
        let texture = ACTIVATIONS.upload(&Device::best()?, &tensor)?;
        assert_eq!(*texture.size(), [2, 2]);
        let texels = [[1, 11, 21, 31], [2, 12, 22, 32], [41, 0, 0, 0], [42, 0, 0, 0u8]];
        assert_eq!(texture.read::<[f32; 4]>()?, texels.map(|texel| texel.map(f32::from)));
        Ok(())
    }
}
