//! The rows that time the host: starting a launch, and compiling a kernel.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use trilerp::{Device, Kernel, Language};

use super::{Effort, Measure, Measurement};

/// Few enough that a driver's queue never fills and makes the host wait.
const LAUNCHES_IN_A_RUN: u32 = 200;

/// One workgroup of count.wgsl.
const INVOCATIONS: usize = 64;

#[derive(Clone, Copy)]
enum Style {
    Prepared,
    Builder,
}

pub fn rows() -> impl Iterator<Item = (&'static str, Measure)> {
    let rows: [(_, Measure); 4] = [
        ("launch-prepared", Box::new(|device, effort| time_launching(device, effort, Style::Prepared))),
        ("launch-builder", Box::new(|device, effort| time_launching(device, effort, Style::Builder))),
        ("compile-100-lines", Box::new(|_, effort| time_compiling(effort, 100))),
        ("compile-1000-lines", Box::new(|_, effort| time_compiling(effort, 1000))),
    ];
    rows.into_iter()
}

/// The host's time to start a kernel that is already compiled.
fn time_launching(device: &Device, effort: &Effort, style: Style) -> Result<Measurement> {
    let kernel = Kernel::from_wgsl(include_str!("count.wgsl"))?;
    let counts = device.zeros::<u32>(INVOCATIONS)?;
    let build = || device.launch(&kernel, INVOCATIONS).bind("counts", &counts).set("step", 1);
    let mut prepared = build().prepare()?;
    let time = effort.median((0..effort.runs()).map(|_| {
        let start = Instant::now();
        for _ in 0..LAUNCHES_IN_A_RUN {
            match style {
                Style::Prepared => prepared.run()?,
                Style::Builder => build().run()?,
            };
        }
        let elapsed = start.elapsed();
        device.wait()?;
        Ok(elapsed / LAUNCHES_IN_A_RUN)
    }))?;
    let launches = effort.runs() as u32 * LAUNCHES_IN_A_RUN;
    ensure!(counts.read()? == [launches; INVOCATIONS], "some launches did not run");
    Ok(Measurement { time, sampling: None })
}

/// The time from WGSL to CUDA source. It leaves out NVRTC, and needs no GPU.
fn time_compiling(effort: &Effort, lines: usize) -> Result<Measurement> {
    let source = image_filter(lines);
    let time = effort.median((0..effort.runs()).map(|_| {
        let start = Instant::now();
        black_box(Kernel::from_wgsl(&source)?.emit(Language::Cuda).finish()?);
        Ok(start.elapsed())
    }))?;
    Ok(Measurement { time, sampling: None })
}

/// A kernel of at least so many lines: a chain of stages, each of which loops, branches and samples.
fn image_filter(lines: usize) -> String {
    const CALLS: &str = "    // The stages are called here.\n";
    let mut source = include_str!("stages.wgsl").to_owned();
    let mut stages = 0;
    while source.lines().count() < lines {
        stages += 1;
        source = source.replace(CALLS, &format!("    color = stage_{stages}(uv, color);\n{CALLS}"));
        source += &include_str!("stage.wgsl").replace("NUMBER", &stages.to_string());
    }
    source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_of_the_timed_kernel_is_called() {
        let source = image_filter(1000);
        assert!((1000..1030).contains(&source.lines().count()));
        assert_eq!(source.matches("fn stage_").count(), source.matches("= stage_").count());
    }
}
