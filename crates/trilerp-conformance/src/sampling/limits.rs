//! Textures at and past what a texture unit, or a 32-bit offset, can reach.

use fastrand::Rng;
use trilerp::{Address, Dimension, ErrorKind, Format, Kernel, Sampler, View};

use crate::probe::{Lookup, Probe, Storage, look_up_floats, probing};
use crate::reference::{Image, Operation, Point};
use crate::{Case, Checked, Context, Failure};

/// NVIDIA's limits on repeating, gathering, linear memory and tiles, and one texel past each.
const SIZES: [(Dimension, [usize; 3]); 14] = [
    (Dimension::D1, [131_072, 1, 1]),
    (Dimension::D1, [131_073, 1, 1]),
    (Dimension::D2, [16_384, 3, 1]),
    (Dimension::D2, [16_385, 3, 1]),
    (Dimension::D2, [32_768, 2, 1]),
    (Dimension::D2, [32_769, 2, 1]),
    (Dimension::D2, [131_072, 2, 1]),
    (Dimension::D2, [131_073, 2, 1]),
    (Dimension::D2, [2, 65_001, 1]),
    (Dimension::D2, [2, 65_537, 1]),
    (Dimension::D3, [3, 2, 16_384]),
    (Dimension::D3, [3, 2, 16_385]),
    (Dimension::D3, [2, 255, 256]),
    (Dimension::D2Array, [3, 2, 2_049]),
];

fn long_texture(rng: &mut Rng, dimension: Dimension, size: [usize; 3]) -> Vec<Probe> {
    let image = Image::distinct(rng, Format::R32_FLOAT, dimension, size, 1);
    let (exact, fast) = (Sampler::linear(), Sampler::linear().fast());
    let reads = [
        (exact, Storage::Owned),
        (fast.texels(), Storage::Owned),
        (fast.address(Address::Repeat), Storage::Owned),
        (fast, Storage::Linear),
    ];
    reads
        .map(|(sampler, storage)| Probe::new(rng, image.clone(), sampler, Operation::Level).stored(storage))
        .into()
}

/// A column of three texels, 2 GiB apart. Only they are touched, so the host never backs the rest.
fn view_past_4_gib(context: &Context) -> Checked {
    const PITCH: usize = 1 << 31;
    let device = &context.device;
    let buffer = match device.zeros::<f32>(PITCH / 2 + 1) {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => return Err(Failure::skip(error.to_string())),
        buffer => buffer?,
    };
    let cell = |row: usize| buffer.slice(row * PITCH / 4..=row * PITCH / 4);
    for (row, value) in [10.0, 20.0, 40.0].into_iter().enumerate() {
        cell(row)?.write(&[value])?;
    }
    let column = buffer.view(&View::new([1, 3], Format::R32_FLOAT).strides([4, PITCH as isize]))?;
    let points = || [0.5, 2.0, 2.5].map(|y| Point::at(&[0.5, y])).into();
    let lookups =
        [&column, &column.flip(1)?].map(|view| Lookup::sample(view, Sampler::linear().texels(), points()));
    let values: Vec<_> = look_up_floats(device, &lookups)?.concat().iter().map(|value| value[0]).collect();
    ensure!(values == [10.0, 30.0, 40.0, 40.0, 15.0, 10.0], "the column and its flip read {values:?}");

    let store = Kernel::from_wgsl(
        "var column: texture_storage_2d<r32float, write>;
         @compute @workgroup_size(1) fn main() { textureStore(column, vec2(0, 2), vec4f(7.0)); }",
    )?;
    device.launch(&store, 1).bind("column", &column).run()?;
    let (last, all) = (cell(2)?.read()?, column.read::<f32>()?);
    ensure!(last == [7.0] && all == [10.0, 20.0, 7.0], "after a store the last row is {last:?}, of {all:?}");
    Ok(())
}

pub(super) fn cases() -> Vec<Case> {
    let long = SIZES.map(|(dimension, size @ [x, y, z])| {
        probing(format!("limits/{dimension}/{x}x{y}x{z}"), move |rng| long_texture(rng, dimension, size))
    });
    long.into_iter().chain([Case::new("limits/view-past-4-gib", view_past_4_gib)]).collect()
}
