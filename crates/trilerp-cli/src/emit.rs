//! `trilerp emit`

use anyhow::Result;
use trilerp::Language;

use crate::console;
use crate::flags::KernelFlags;

#[derive(clap::Args)]
pub struct Args {
    /// What to print: cuda or ir
    #[arg(long)]
    target: Language,
    #[command(flatten)]
    kernel: KernelFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let mut emit = args.kernel.load()?.emit(args.target);
    for sampler in &args.kernel.samplers {
        emit = emit.sampler(&sampler.name, sampler.value);
    }
    for format in &args.kernel.formats {
        emit = emit.format(&format.name, format.value);
    }
    for setting in &args.kernel.settings {
        emit = emit.set(&setting.name, &setting.value.0);
    }
    console::print(emit.finish()?.trim_end())
}
