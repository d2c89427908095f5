//! Random programs must give the same bits optimised on the device as unoptimised on the interpreter.
//!
//! The unoptimised run keeps the kernel's own workgroups and branches. So this checks folding, unrolling,
//! regrouping, predication, coarsening, calls and the printer against plain execution under masks.
//! Both run at the device's subgroup width. Where its floats are not IEEE's, the programs have only integers.

mod bounds;
mod expressions;
mod generate;
#[cfg(feature = "wgpu")]
mod original;

use std::convert::identity;

use trilerp::testing::launch_with_calls;
use trilerp::{Component, Device, ErrorKind, Format, Kernel, LaunchBuilder, Sampler, Texture, f16};

use crate::{Case, Checked, Context, Failure};
use generate::{Rules, SIZE, Style, WORDS_EACH};

const BATCHES: u64 = 4;
/// Programs of each style in a batch.
const USUAL: u64 = 4;
const FULL: u64 = 150;

const FORMATS: [&str; 9] = [
    "r32float",
    "rgba32float",
    "rg16float",
    "r8unorm",
    "rgb8unorm",
    "rgba8unorm",
    "bgra8unorm-srgb",
    "rg16snorm",
    "r16uscaled",
];

pub(crate) fn cases() -> Vec<Case> {
    let batch = |style: Style, batch: u64| {
        Case::new(format!("random-programs/{style:?}-{batch}").to_lowercase(), move |context| {
            let count = context.pick(1, USUAL, FULL);
            let first = if has_erratic_compile_time(context, style) { 0 } else { first_seed()? };
            (0..count).try_for_each(|index| check(context, style, first + index * BATCHES + batch))
        })
    };
    let styles =
        [Style::Straight, Style::Loops, Style::Barriers, Style::LongLoops, Style::Subgroups, Style::Calls];
    let cases = styles.into_iter().flat_map(|style| (0..BATCHES).map(move |number| batch(style, number)));
    #[cfg(feature = "wgpu")]
    let cases = cases.chain([Case::new("random-programs/original-source", original::check)]);
    cases.collect()
}

/// Each rotation has programs of its own.
fn first_seed() -> trilerp::Result<u64> {
    Ok(u64::from(crate::rotation()?) * BATCHES * FULL)
}

/// Some programs take PoCL minutes, so it keeps the same seeds.
fn has_erratic_compile_time(context: &Context, style: Style) -> bool {
    matches!(style, Style::Barriers | Style::Subgroups) && context.is_pocl()
}

fn check(context: &Context, style: Style, seed: u64) -> Checked {
    let source =
        generate::program(style, if context.is_ieee() { Rules::SameBits } else { Rules::Integers }, seed);
    let about = |error: trilerp::Error| match error.kind() {
        ErrorKind::Unsupported if error.to_string().contains("needs f64") => Failure::skip(error.to_string()),
        _ => format!("seed {seed}: {error}\n{source}").into(),
    };
    let kernel = Kernel::from_wgsl(&source).map_err(about)?;
    let reference = Device::open(&format!("interp:subgroup={}", context.device.info().subgroup_width))?;
    let expected = run(&reference, &kernel, seed, LaunchBuilder::unoptimized).map_err(about)?;
    let adjust = if style == Style::Calls { launch_with_calls } else { identity };
    for device in [&reference, &context.device] {
        compare(&run(device, &kernel, seed, adjust).map_err(about)?, &expected, seed, &source)
            .map_err(|failure| failure.about(&device.info().name))?;
    }
    Ok(())
}

fn compare(actual: &[u32], expected: &[u32], seed: u64, source: &str) -> Checked {
    if let Some(at) = (0..expected.len()).find(|&at| expected[at] != actual[at]) {
        let (invocation, word) = (at / WORDS_EACH, at % WORDS_EACH);
        let (expected, actual) = (expected[at], actual[at]);
        return Err(format!(
            "seed {seed}: word {word} of invocation {invocation} is {actual:#x}, not {expected:#x}\n{source}"
        )
        .into());
    }
    ensure!(expected.iter().any(|&word| word != 0), "seed {seed}: the program wrote nothing\n{source}");
    Ok(())
}

/// `input` and `settings`.
fn inputs(random: &mut fastrand::Rng) -> (Vec<u32>, [u32; 4]) {
    ((0..200).map(|_| random.u32(..) >> random.u32(0..32)).collect(), [0; 4].map(|_| random.u32(..8)))
}

/// A small texture of any of the formats, with finite texels.
fn image(device: &Device, random: &mut fastrand::Rng) -> trilerp::Result<Texture> {
    let format: Format = FORMATS[random.usize(..FORMATS.len())].parse()?;
    let number = || match format.component() {
        Component::F32 => (random.f32() * 100.0).to_le_bytes().to_vec(),
        Component::F16 => f16::from_f32(random.f32() * 100.0).to_le_bytes().to_vec(),
        _ => vec![random.u8(..)],
    };
    let bytes = std::iter::repeat_with(number).flatten().take(7 * 5 * format.texel_bytes());
    device.texture([7, 5], format, &Vec::from_iter(bytes))
}

/// Each invocation's words, and then the shared counters.
fn run(
    device: &Device,
    kernel: &Kernel,
    seed: u64,
    adjust: fn(LaunchBuilder) -> LaunchBuilder,
) -> trilerp::Result<Vec<u32>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (words, settings) = inputs(&mut random);
    let image = image(device, &mut random)?;
    let sampler: Sampler =
        ["linear", "nearest,repeat", "linear,border=3", "linear,mirror101"][random.usize(..4)].parse()?;
    let output = device.zeros::<u32>((SIZE[0] * SIZE[1]) as usize * WORDS_EACH)?;
    let counters = device.zeros::<u32>(4)?;
    let launch = device
        .launch(kernel, SIZE)
        .bind("input", &device.buffer(&words)?)
        .bind("image", &image)
        .bind("smp", sampler)
        .bind("output", &output)
        .bind("counters", &counters)
        .set("settings", settings);
    adjust(launch).run()?;
    Ok([output.read()?, counters.read()?].concat())
}

#[cfg(test)]
mod tests {
    use trilerp::testing::emit_with_calls;
    use trilerp::{Kernel, Language};

    use super::generate::{Rules, Style, program};

    #[test]
    fn most_programs_with_many_calls_keep_some() {
        let keeps_calls = |&seed: &u64| {
            let kernel = Kernel::from_wgsl(&program(Style::Calls, Rules::Integers, seed)).unwrap();
            emit_with_calls(kernel.emit(Language::Ir)).finish().unwrap().contains("function f0")
        };
        assert!((0..20).filter(keeps_calls).count() >= 15);
    }
}
