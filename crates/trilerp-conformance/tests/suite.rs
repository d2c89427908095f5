//! The suite on the devices that need no GPU, and what only a device of one's own can show.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use trilerp::testing::{cuda_to_ptx, simulated_gpu};
use trilerp::{Device, Explanation, Format, Kernel, Path, Result, Sampler};
use trilerp_conformance::{Options, Verdict, run};

fn assert_passes(device: &Device) {
    let summary = run(device, &Options::default(), &|outcome| {
        if outcome.verdict != Verdict::Passed {
            eprintln!("{outcome}");
        }
    });
    assert!(summary.is_success(), "{summary}");
}

#[test]
fn the_suite_passes_on_the_interpreter() -> Result<()> {
    assert_passes(&Device::open("interp")?);
    Ok(())
}

#[test]
fn the_suite_passes_on_a_simulated_gpu() -> Result<()> {
    assert_passes(&simulated_gpu(|_, _| {})?);
    Ok(())
}

/// Says what is wrong, if the texture instructions in the PTX contradict the plan.
fn contradiction(source: &str, plan: &[Explanation]) -> Option<String> {
    let ptx = match cuda_to_ptx(source) {
        Ok(ptx) => ptx,
        Err(error) => return Some(error.to_string()),
    };
    let is_texture = |word: &str| ["tex.", "tld4.", "sust."].iter().any(|prefix| word.starts_with(prefix));
    let uses_unit = ptx.split(|c: char| c.is_whitespace() || c == '{').any(is_texture);
    let plans_unit = plan.iter().any(|explanation| explanation.path != Path::Software);
    // A table's kernel holds every path, whichever its slots take today. A size query reads no texel.
    let either_is_right = if uses_unit {
        plan.iter().any(|explanation| explanation.reason.contains("table"))
    } else {
        plan.iter().any(|explanation| explanation.texture.starts_with("measured_"))
    };
    (uses_unit != plans_unit && !either_is_right)
        .then(|| format!("texture instructions: {uses_unit}, plan: {plan:?}"))
}

#[test]
#[ignore = "needs NVRTC: install nvidia-cuda-nvrtc-cu12 with pip, or set TRILERP_NVRTC"]
fn nvrtc_compiles_every_kernel_as_planned() -> Result<()> {
    cuda_to_ptx("")?;
    let programs = Arc::new(Mutex::new(BTreeMap::new()));
    let collected = programs.clone();
    assert_passes(&simulated_gpu(move |source, plan| {
        collected.lock().unwrap().insert(source.to_owned(), plan.to_vec());
    })?);
    let programs = std::mem::take(&mut *programs.lock().unwrap());
    println!("{} distinct kernels", programs.len());
    for path in [Path::Hardware, Path::Assisted, Path::Software] {
        assert!(
            programs.values().flatten().any(|explanation| explanation.path == path),
            "no kernel takes {path}"
        );
    }
    let problems: Vec<_> =
        programs.par_iter().filter_map(|(source, plan)| contradiction(source, plan)).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

#[test]
fn a_filter_that_matches_nothing_is_no_success() -> Result<()> {
    let options = Options { filter: Some("no case has this name".into()), full: false };
    let summary = run(&Device::open("interp")?, &options, &|outcome| panic!("{outcome} ran"));
    assert_eq!(summary.to_string(), "0 passed, 0 failed, 0 skipped");
    assert!(!summary.is_success());
    Ok(())
}

#[test]
fn new_slots_sizes_and_border_colours_compile_nothing() -> Result<()> {
    let compiled = Arc::new(AtomicUsize::new(0));
    let counter = compiled.clone();
    let device = simulated_gpu(move |_, _| _ = counter.fetch_add(1, Ordering::Relaxed))?;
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
    for device in [Device::open("interp")?, simulated_gpu(|_, _| {})?] {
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
