//! Each way to make a texture from another, and the size queries.

use trilerp::{Device, Dimension, Format, Kernel, Sampler, Texture, TextureOptions};

use crate::probe::{self, DIMENSIONS, Lookup, Probe, Storage};
use crate::reference::{Image, Level, Operation, positions};
use crate::{Case, Checked, Context};

const FORMAT: Format = Format::RGBA8_UNORM;

/// A way to make a view of a 9x5x4 volume, the view's size, and where each of its texels lies in the volume.
type Derivation =
    (&'static str, fn(&Texture) -> trilerp::Result<Texture>, &'static [usize], fn([usize; 3]) -> [usize; 3]);

const DERIVATIONS: [Derivation; 8] = [
    ("crop", |t| t.crop([2, 1, 1], [6, 3, 2]), &[6, 3, 2], |[x, y, z]| [x + 2, y + 1, z + 1]),
    ("crop-at-origin", |t| t.crop([0, 0, 0], [6, 3, 2]), &[6, 3, 2], |position| position),
    ("flip-x", |t| t.flip(0), &[9, 5, 4], |[x, y, z]| [8 - x, y, z]),
    ("flip-y-and-z", |t| t.flip(1)?.flip(2), &[9, 5, 4], |[x, y, z]| [x, 4 - y, 3 - z]),
    ("transpose", |t| t.transpose(0, 2), &[4, 5, 9], |[x, y, z]| [z, y, x]),
    ("slice", |t| t.layer(2), &[9, 5], |[x, y, _]| [x, y, 2]),
    ("row", |t| t.layer(3)?.layer(1), &[9], |[x, _, _]| [x, 1, 3]),
    (
        "chained",
        |t| t.transpose(1, 2)?.flip(1)?.layer(4)?.crop([1, 1], [7, 3]),
        &[7, 3],
        |[x, y, _]| [x + 1, 4, 2 - y],
    ),
];

/// Checks that a texture reads and samples as this image.
fn check_shows(device: &Device, view: &Texture, image: Image) -> Checked {
    ensure!(view.size() == image.size() && view.format() == image.format, "the view is {view:?}");
    ensure!(view.read::<u8>()? == image.levels[0].bytes, "{view:?} reads other bytes");
    let probe = Probe::new(&mut probe::seeded("view"), image, Sampler::linear(), Operation::Level);
    let answers = probe::look_up(device, &[Lookup::sample(view, probe.call.sampler, probe.points.clone())])?;
    probe.check_bounds(&answers[0].values)
}

/// The view shows its part of the parent, follows a write to the parent, and passes a write on to it.
fn check_derivation(device: &Device, (name, derive, size, source): Derivation) -> Checked {
    let rng = &mut probe::seeded(name);
    let [first, second] = [(); 2].map(|()| Image::distinct(rng, FORMAT, Dimension::D3, [9, 5, 4], 1));
    let (dimension, size) =
        (DIMENSIONS[size.len() - 1], [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1)));
    let spans = || positions(size).map(|position| first.levels[0].span(FORMAT, source(position)));
    let part_of = |parent: &Image| {
        let bytes = spans().flat_map(|span| parent.levels[0].bytes[span].to_vec()).collect();
        Image { format: FORMAT, dimension, levels: vec![Level { size, bytes }] }
    };
    let parent = Storage::Owned.upload(device, &first)?;
    let view = derive(&parent.texture)?;
    check_shows(device, &view, part_of(&first))?;
    parent.texture.write(&second.levels[0].bytes)?;
    check_shows(device, &view, part_of(&second))?;

    view.clear()?;
    let mut cleared = second.levels[0].clone();
    spans().for_each(|span| cleared.bytes[span].fill(0));
    parent.check_holds(&cleared)
}

fn channel_and_reinterpret(Context { device, .. }: &Context) -> Checked {
    let image = Image::small(&mut probe::seeded("channels"), Format::BGRA8_UNORM_SRGB, Dimension::D2, false);
    let texture = Storage::Owned.upload(device, &image)?.texture;
    for (index, format) in [(0, "r8unorm-srgb"), (2, "r8unorm-srgb"), (3, "r8unorm")] {
        let bytes = image.levels[0].bytes.iter().skip(index).step_by(4).copied().collect();
        let levels = vec![Level { size: image.levels[0].size, bytes }];
        check_shows(device, &texture.channel(index)?, Image { format: format.parse()?, levels, ..image })?;
    }
    let format = "rgba8snorm".parse()?;
    check_shows(device, &texture.reinterpret(format)?, Image { format, ..image })
}

fn each_mip_level(Context { device, .. }: &Context) -> Checked {
    let image = Image::small(&mut probe::seeded("levels"), FORMAT, Dimension::D2, true);
    let texture = Storage::Layer.upload(device, &image)?.texture;
    ensure!(texture.levels() == image.levels.len(), "the layer has {} levels", texture.levels());
    for (index, level) in image.levels.iter().enumerate() {
        check_shows(device, &texture.level(index)?, Image { levels: vec![level.clone()], ..image })?;
    }
    Ok(())
}

fn a_pitched_buffer_suits_the_texture_unit(Context { device, .. }: &Context) -> Checked {
    let (buffer, view) = device.pitched_buffer([5, 3], Format::R32_FLOAT)?;
    let last = 2 * view.stride(1) as usize + 4 * 4;
    buffer.slice(last..last + 4)?.write(&8f32.to_le_bytes())?;
    let points = vec![crate::reference::Point::at(&[4.5, 2.0])];
    let lookup = Lookup::sample(&buffer.view(&view)?, Sampler::linear().texels().fast(), points);
    let probe::Answer { path, values } = &probe::look_up(device, &[lookup])?[0];
    ensure!(values[0][0] == 4f32.to_bits(), "it samples as {}", f32::from_bits(values[0][0]));
    let can = trilerp::testing::texture_unit(device).is_some_and(|unit| unit.reads_linear_memory());
    ensure!((*path == trilerp::Path::Hardware) == can, "it takes the {path} path");
    Ok(())
}

/// The check of the PTX knows by the name `unread_row` that this kernel reads no texel.
fn size_queries(Context { device, .. }: &Context) -> Checked {
    let kernel = Kernel::from_wgsl(
        "var unread_row: texture_1d<f32>;
         var flat: texture_2d<f32>;
         var volume: texture_3d<f32>;
         var layers: texture_2d_array<f32>;
         var cube: texture_cube<f32>;
         var cubes: texture_cube_array<f32>;
         var written: texture_storage_2d_array<r32float, write>;
         var<storage, read_write> out: array<vec4u>;
         @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) level: u32) {
             out[level] = vec4(textureDimensions(flat, level), textureDimensions(layers, level));
             out[4 + level] = vec4(textureDimensions(volume, level), textureDimensions(unread_row, level));
             if level > 0 { return; }
             out[8] = vec4(textureNumLevels(flat), textureNumLevels(volume), textureNumLevels(layers), textureNumLevels(cube));
             out[9] = vec4(textureDimensions(cube), textureDimensions(cubes));
             out[10] = vec4(textureDimensions(written), textureNumLayers(written), textureNumLayers(layers));
             out[11] = vec4(textureDimensions(volume), textureNumLayers(cubes));
         }",
    )?;
    let options = |size: &[usize]| {
        Ok::<_, trilerp::Error>(TextureOptions::new(trilerp::Size::from_slice(size)?, FORMAT))
    };
    let textures = [
        ("unread_row", options(&[21])?.mipmapped()),
        ("flat", options(&[37, 6])?.mipmapped()),
        ("volume", options(&[3, 9, 20])?.levels(4)),
        ("layers", options(&[11, 18, 7])?.layered().mipmapped()),
        ("cube", options(&[5, 5, 6])?),
        ("cubes", options(&[4, 4, 18])?),
        ("written", options(&[8, 2, 13])?),
    ];
    let out = device.zeros::<[u32; 4]>(12)?;
    let mut launch = device.launch(&kernel, 4).bind("out", &out);
    for (name, options) in textures {
        launch = launch.bind(name, &device.new_texture(options)?);
    }
    launch.run()?;
    let expected = [
        [[37, 6, 11, 18], [18, 3, 5, 9], [9, 1, 2, 4], [4, 1, 1, 2]],
        [[3, 9, 20, 21], [1, 4, 10, 10], [1, 2, 5, 5], [1, 1, 2, 2]],
        [[6, 4, 5, 1], [5, 5, 4, 4], [8, 2, 13, 7], [3, 9, 20, 3]],
    ];
    let sizes = out.read()?;
    ensure!(sizes == expected.as_flattened(), "the queries give {sizes:?}, not {expected:?}");
    Ok(())
}

pub(super) fn cases() -> Vec<Case> {
    let mut cases = named_cases!("view": channel_and_reinterpret, each_mip_level, a_pitched_buffer_suits_the_texture_unit, size_queries);
    cases.extend(DERIVATIONS.map(|derivation| {
        Case::new(format!("view/{}", derivation.0), move |context| {
            check_derivation(&context.device, derivation)
        })
    }));
    cases
}
