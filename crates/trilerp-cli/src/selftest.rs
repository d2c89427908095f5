//! `trilerp selftest`

use anyhow::{Result, ensure};
use trilerp_conformance::Options;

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
    #[command(flatten)]
    device: DeviceFlag,
}

pub fn run(args: &Args) -> Result<()> {
    let device = args.device.open()?;
    console::print(format_args!("{}: {}", device.info().name, device.info().description))?;
    let options = Options { filter: args.filter.clone(), full: args.full };
    // If standard output fails, printing the summary reports it.
    let summary = trilerp_conformance::run(&device, &options, &|outcome| drop(console::print(outcome)));
    console::print(summary)?;
    ensure!(summary.is_success(), "{} did not pass the self-test", device.info().name);
    Ok(())
}
