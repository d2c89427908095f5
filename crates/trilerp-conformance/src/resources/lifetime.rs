//! Resources outlive what happens around them.

use trilerp::{Buffer, Device, ErrorKind, Format, Kernel, Launch, Sampler, Texture};

use crate::{Case, Checked, Context, Failure};

const SIDE: usize = 64;

/// A launch that samples the centre of a texture many times over, and its output.
fn sampling(device: &Device, texture: &Texture, sampler: Sampler) -> Result<(Launch, Buffer<f32>), Failure> {
    let kernel = Kernel::from_wgsl(
        "var src: texture_2d<f32>;
         var smp: sampler;
         var<storage, read_write> out: array<f32>;
         @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
             out[id.x] = textureSampleLevel(src, smp, vec2(f32(id.x % 64u) / 64.0, 0.5), 0.0).x;
         }",
    )?;
    let out = device.zeros(1 << 14)?;
    let launch =
        device.launch(&kernel, out.len()).bind("src", texture).bind("smp", sampler).bind("out", &out);
    Ok((launch.prepare()?, out))
}

fn filled(device: &Device, value: f32) -> trilerp::Result<Texture> {
    device.texture([SIDE, SIDE], Format::R32_FLOAT, &[value; SIDE * SIDE])
}

fn check_filled(out: &Buffer<f32>, value: f32) -> Checked {
    let wrong = out.read()?.into_iter().find(|&found| found != value);
    ensure!(wrong.is_none(), "a texture of {value} sampled as {wrong:?}");
    Ok(())
}

/// Each texture's storage is free for the next while its launch may still be queued.
fn a_texture_may_be_dropped_in_flight(Context { device, .. }: &Context) -> Checked {
    let (mut launch, _) = sampling(device, &filled(device, 0.0)?, Sampler::linear())?;
    let mut outputs = Vec::new();
    for value in 1..=12u8 {
        let out = device.zeros::<f32>(1 << 14)?;
        launch.bind("src", &filled(device, value.into())?)?.bind("out", &out)?.run()?;
        outputs.push((out, value));
    }
    drop(launch);
    device.trim();
    outputs.iter().try_for_each(|(out, value)| check_filled(out, (*value).into()))
}

fn reused_storage_starts_as_zeros(Context { device, .. }: &Context) -> Checked {
    let options = trilerp::TextureOptions::new([SIDE, SIDE], Format::R32_FLOAT);
    for options in [options, options.linear(), options.mipmapped()].repeat(3) {
        let texture = device.new_texture(options)?;
        ensure!(texture.read::<u32>()?.iter().all(|&bits| bits == 0), "{options:?} holds old texels");
        texture.write(&[1f32; SIDE * SIDE])?;
    }
    Ok(())
}

/// Nor does a first view, which moves a tiled texture under the prepared launch.
fn other_kernels_invalidate_nothing(Context { device, .. }: &Context) -> Checked {
    let texture = filled(device, 3.0)?;
    let (mut launch, out) = sampling(device, &texture, Sampler::linear())?;
    launch.run()?;
    for sampler in [Sampler::nearest(), Sampler::linear().fast()] {
        let (mut other, other_out) = sampling(device, &texture, sampler)?;
        other.run()?;
        check_filled(&other_out, 3.0)?;
    }
    check_filled(&out, 3.0)?;
    texture.flip(1)?.write(&[5f32; SIDE * SIDE])?;
    launch.run()?;
    check_filled(&out, 5.0)
}

fn the_device_works_after_running_out_of_memory(Context { device, .. }: &Context) -> Checked {
    let texture = filled(device, 2.0)?;
    let memory = device.info().memory_bytes as usize;
    let refusals = [
        device.zeros::<u8>(memory + 1).err(),
        device.zeros::<f32>(usize::MAX).err(),
        device.zeros_texture([16_000; 3], Format::RGBA32_FLOAT).err(),
        device.zeros_texture([1 << 30; 3], Format::RGB32_FLOAT).err(),
    ];
    for error in refusals {
        ensure!(
            error.as_ref().is_some_and(|error| error.kind() == ErrorKind::OutOfMemory),
            "it gave {error:?}"
        );
    }
    // Only the driver can refuse this much, and a host that overcommits may grant it.
    if let Err(error) = device.zeros::<u8>(memory - (1 << 20)) {
        ensure!(error.kind() == ErrorKind::OutOfMemory, "nearly all the memory gave {error:?}");
    }
    let (mut launch, out) = sampling(device, &texture, Sampler::linear())?;
    launch.run()?;
    check_filled(&out, 2.0)
}

pub(super) fn cases() -> Vec<Case> {
    named_cases!(
        "lifetime":
        a_texture_may_be_dropped_in_flight,
        reused_storage_starts_as_zeros,
        other_kernels_invalidate_nothing,
        the_device_works_after_running_out_of_memory,
    )
}
