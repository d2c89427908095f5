//! The `trilerp` command. It parses arguments and reads and writes files; the `trilerp` crate does the work.

mod bench;
mod console;
mod devices;
mod emit;
mod files;
mod flags;
mod info;
mod render;
mod resample;
mod run;
mod sample;
mod selftest;
mod values;
mod warp;

use std::process::ExitCode;

use clap::Parser;

/// Run WGSL compute kernels on any device, and resample images and volumes.
#[derive(Parser)]
#[command(name = "trilerp", version)]
enum Command {
    /// List the devices, and say why any cannot be used
    Devices(devices::Args),
    /// Run a WGSL kernel on files
    Run(run::Args),
    /// Print what a WGSL kernel compiles to
    Emit(emit::Args),
    /// Rotate, resize or transform an image or a volume
    Warp(warp::Args),
    /// Interpolate an image or a volume at points
    Sample(sample::Args),
    /// Describe images, volumes and NanoVDB grids
    Info(info::Args),
    /// Path-trace a volume
    Render(render::Args),
    /// Check a device against independent references
    Selftest(selftest::Args),
    /// Measure how fast a device samples
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse_from(sample::spread_points(std::env::args_os())) {
        Command::Devices(args) => devices::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Emit(args) => emit::run(&args),
        Command::Warp(args) => warp::run(&args),
        Command::Sample(args) => sample::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Selftest(args) => selftest::run(&args),
        Command::Bench(args) => bench::run(&args),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let message = format!("{error:#}");
    // The compiler's diagnostics bring their own prefix.
    console::message(format_args!("error: {}", message.trim_start_matches("error: ").trim_end()));
    ExitCode::from(if error.is::<flags::WrongUsage>() { 2 } else { 1 })
}
