//! The suite on the devices that need no GPU, and what only a device of one's own can show.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use trilerp::testing::{simulated_gpu, simulated_gpu_without_pointers};
use trilerp::{Device, Format, Kernel, Result, Sampler};
use trilerp_conformance::{Effort, Options, Summary, Verdict, check_random_derivatives, rotation, run};

use crate::assert_passes;

#[test]
fn the_suite_passes_on_the_interpreter() -> Result<()> {
    assert_passes(&Device::open("interp")?, Effort::Usual, "");
    Ok(())
}

#[test]
fn the_suite_passes_on_a_simulated_gpu() -> Result<()> {
    assert_passes(&simulated_gpu("sm_90", |_, _| {})?, Effort::Usual, "");
    Ok(())
}

#[test]
fn subgroups_work_at_every_width() -> Result<()> {
    for width in [1, 4, 8, 16, 64] {
        assert_passes(&Device::open(&format!("interp:subgroup={width}"))?, Effort::Usual, "subgroups");
    }
    Ok(())
}

#[test]
fn emulated_subgroups_agree_with_real_ones() -> Result<()> {
    let device = simulated_gpu_without_pointers()?;
    assert_eq!(device.info().subgroup_width, 4);
    assert_passes(&device, Effort::Usual, "subgroups");
    assert_passes(&device, Effort::Usual, "random-programs/barriers");
    Ok(())
}

#[test]
fn a_filter_that_matches_nothing_is_no_success() -> Result<()> {
    let options = Options { filter: Some("no case has this name".into()), ..Options::default() };
    let summary = run(&Device::open("interp")?, &options, &|outcome| panic!("{outcome} ran"));
    assert_eq!(summary.to_string(), "0 passed, 0 failed, 0 skipped");
    assert!(!summary.is_success());
    Ok(())
}

#[test]
fn a_run_that_skips_every_case_is_no_success() {
    let skipped = Verdict::Skipped("it needs a GPU".into());
    assert!(!Summary::from_iter([&skipped, &skipped]).is_success());
    assert!(Summary::from_iter([&skipped, &Verdict::Passed]).is_success());
}

#[test]
fn new_slots_sizes_and_border_colours_compile_nothing() -> Result<()> {
    let compiled = Arc::new(AtomicUsize::new(0));
    let counter = compiled.clone();
    let device = simulated_gpu("sm_90", move |_, _| _ = counter.fetch_add(1, Ordering::Relaxed))?;
    let kernel = Kernel::from_wgsl(
        "enable wgpu_binding_array;
         var images: binding_array<texture_2d<f32>>;
         var samplers: binding_array<sampler>;
         var plain: texture_2d<f32>;
         var outside: sampler;
         var<uniform> slot: u32;
         var<storage, read_write> out: vec2f;
         @compute @workgroup_size(1) fn main() {
             out.x = textureSampleLevel(images[slot], samplers[slot], vec2(0.5), 0.0).x;
             out.y = textureSampleLevel(plain, outside, vec2(9.0), 0.0).x;
         }",
    )?;
    let (table, out) = (device.table(), device.zeros::<f32>(2)?);
    let slots =
        [(0, "r8uscaled", "linear"), (70, "rgb8sscaled", "nearest,repeat"), (0, "rg8uscaled", "linear,fast")];
    for (value, (slot, format, sampler)) in (1u8..).zip(slots) {
        let (format, side) = (format.parse::<Format>()?, usize::from(value) + 1);
        let texels = vec![value; side * side * format.texel_bytes()];
        table.set(slot, &device.texture([side, side], format, &texels)?, sampler.parse()?)?;
        device
            .launch(&kernel, 1)
            .bind("images", &table)
            .bind("samplers", &table)
            .bind("plain", &device.zeros_texture([side, 2 * side], Format::R32_FLOAT)?)
            .bind("outside", format!("border={value}").parse::<Sampler>()?)
            .bind("out", &out)
            .set("slot", slot)
            .run()?;
        assert_eq!(out.read()?, [f32::from(value); 2]);
    }
    assert_eq!(compiled.load(Ordering::Relaxed), 1);
    Ok(())
}

#[test]
fn a_loop_of_temporaries_reuses_their_storage() -> Result<()> {
    for device in [Device::open("interp")?, simulated_gpu("sm_90", |_, _| {})?] {
        let frame = || -> Result<_> {
            let texture = device.zeros_texture([100, 60], Format::RGBA8_UNORM)?;
            device.buffer(&texture.read::<u32>()?)?;
            Ok(device.memory_usage().allocations)
        };
        let after_one_frame = frame()?;
        for _ in 0..20 {
            assert_eq!(frame()?, after_one_frame);
        }
        assert_eq!(device.memory_usage().live_bytes, 0);
        assert!(device.memory_usage().idle_bytes > 0);
        device.trim();
        assert_eq!(device.memory_usage().idle_bytes, 0);
    }
    Ok(())
}

/// `TRILERP_FUZZ_ITERATIONS` sets their number.
#[test]
fn nearly_all_random_programs_have_a_gradient_and_it_is_right() -> Result<()> {
    let count: u64 = std::env::var("TRILERP_FUZZ_ITERATIONS").map_or(100, |count| count.parse().unwrap());
    let first = u64::from(rotation()?) << 20;
    let right = check_random_derivatives(&Device::open("interp")?, first..first + count)
        .unwrap_or_else(|failure| panic!("{failure}"));
    println!("{right} of {count} are smooth at their input and have a gradient");
    // Three standard deviations allow for the draw.
    let least = 0.95 * count as f64 - 3.0 * (0.05 * 0.95 * count as f64).sqrt();
    assert!(right as f64 >= least);
    Ok(())
}
