//! `trilerp selftest`

use anyhow::{Result, ensure};
use trilerp_conformance::{Effort, Options};

use crate::console;
use crate::flags::DeviceFlag;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the cases whose name contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run every combination of format and sampler, which takes longer
    #[arg(long)]
    full: bool,
    /// Compile fewer kernels, for a device whose compiler is slow
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    #[command(flatten)]
    device: DeviceFlag,
}

pub fn run(args: &Args) -> Result<()> {
    let device = args.device.open()?;
    console::print(format_args!("{}: {}", device.info().name, device.info().description))?;
    let effort = match (args.quick, args.full) {
        (true, _) => Effort::Quick,
        (_, true) => Effort::Full,
        _ => Effort::Usual,
    };
    let options = Options { filter: args.filter.clone(), effort };
    // If standard output fails, printing the summary reports it.
    let summary = trilerp_conformance::run(&device, &options, &|outcome| drop(console::print(outcome)));
    ensure!(
        summary != Default::default(),
        "no case has `{}` in its name",
        args.filter.as_deref().unwrap_or_default()
    );
    console::print(summary)?;
    ensure!(summary.is_success(), "{} did not pass the self-test", device.info().name);
    Ok(())
}
