//! Vello's compute shaders, unchanged: a 2D renderer of a dozen stages, full of barriers, scans and atomics.

mod agreement;
mod memory;
mod picture;
mod pipeline;
mod scene;

use trilerp::{Device, Kernel, Language, Result, Source};
use vello_shaders::{ComputeShader, SHADERS, Shaders};

use pipeline::Pipeline;

const LANGUAGES: &[Language] =
    &[Language::Cuda, Language::Hip, Language::OpenCl, Language::Wgsl, Language::Ir];

fn kernel(shader: &ComputeShader) -> Result<Kernel> {
    Kernel::from_sources(&[Source::new(format!("{}.wgsl", shader.name), &*shader.wgsl.code)], None)
}

/// The pattern has no `..`, so a shader that is left out fails the build.
macro_rules! every_shader {
    ($($name:ident),*) => {{
        let Shaders { $($name),* } = SHADERS;
        [$($name),*]
    }};
}

#[test]
fn every_shader_compiles_for_every_language() -> Result<()> {
    let shaders = every_shader!(
        backdrop,
        backdrop_dyn,
        bbox_clear,
        binning,
        clip_leaf,
        clip_reduce,
        coarse,
        draw_leaf,
        draw_reduce,
        fine_area,
        fine_msaa8,
        fine_msaa16,
        flatten,
        path_count,
        path_count_setup,
        path_tiling,
        path_tiling_setup,
        pathtag_reduce,
        pathtag_reduce2,
        pathtag_scan1,
        pathtag_scan_large,
        pathtag_scan_small,
        tile_alloc
    );
    for shader in shaders {
        let kernel = kernel(&shader)?;
        for &language in LANGUAGES {
            let printed = kernel.emit(language).finish();
            assert!(
                printed.as_ref().is_ok_and(|text| !text.is_empty()),
                "{} as {language:?}: {printed:?}",
                shader.name
            );
        }
    }
    Ok(())
}

/// Renders a scene on `device`. Each stage must agree with Vello's CPU version of it, and the picture with ours.
pub fn check(device: &Device) -> Result<()> {
    let items = scene::items();
    let pipeline = Pipeline::new(device, &scene::encode(&items))?;
    pipeline.check_stages()?;
    let reference = picture::Reference::new(&items, &pipeline.lines()?);
    reference.check_area(&pipeline.fine(&SHADERS.fine_area, None)?);
    reference.check_sampled(&pipeline.fine(&SHADERS.fine_msaa8, Some(&vello_encoding::make_mask_lut()))?, 8);
    reference
        .check_sampled(&pipeline.fine(&SHADERS.fine_msaa16, Some(&vello_encoding::make_mask_lut_16()))?, 16);
    Ok(())
}

#[test]
fn a_scene_renders_on_the_default_device() -> Result<()> {
    check(&Device::best()?)
}
