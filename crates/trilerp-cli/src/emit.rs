//! `trilerp emit`

use anyhow::{Result, bail};
use trilerp::{Emit, Language};

use crate::console;
use crate::flags::{KernelFlags, WrongUsage};

#[derive(clap::Args)]
pub struct Args {
    /// What to print: cuda, hip, opencl, c, wgsl or ir
    #[arg(long, required_unless_present = "function")]
    target: Option<Language>,
    /// The GPU to print for, as in sm_90 or gfx942
    #[arg(long)]
    arch: Option<String>,
    /// Print this function as a C++ header, which builds for CUDA, HIP, OptiX and the CPU alike. It may be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["entry", "json"])]
    function: Vec<String>,
    /// Reach textures as plain memory, with no texture object or image
    #[arg(long)]
    plain_memory: bool,
    /// Print only the description of the parameters and the launch
    #[arg(long)]
    json: bool,
    /// Print the IR after this step of the compiler, as in lower or expand, or after all of them
    #[arg(long, value_name = "STEP", conflicts_with = "json")]
    dump_after: Option<String>,
    /// A binding whose derivative the printed kernel takes
    #[arg(long = "seed", value_name = "NAME", requires = "found", conflicts_with = "function")]
    seeds: Vec<String>,
    /// Print the kernel that gives this input's gradient, from seeds on outputs
    #[arg(long = "gradient", value_name = "NAME", group = "found", requires = "seeds")]
    gradients: Vec<String>,
    /// Print the kernel that gives this output's tangent, from seeds on inputs
    #[arg(long = "tangent", value_name = "NAME", group = "found", requires = "seeds")]
    tangents: Vec<String>,
    #[command(flatten)]
    kernel: KernelFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let emits = match (&args.function[..], args.target.unwrap_or(Language::Cuda)) {
        ([], language) => vec![args.kernel.load()?.emit(language)],
        (names, Language::Cuda | Language::Hip) => {
            let sources = args.kernel.sources()?;
            names.iter().map(|name| Emit::function(&sources, name)).collect::<Result<_, _>>()?
        }
        _ => bail!(WrongUsage("--function prints C++, for the targets cuda and hip".into())),
    };
    // A setting goes to each function that has its name. If none has, all get it, and the first says so.
    let names = args.kernel.samplers.iter().map(|sampler| &*sampler.name);
    let names = names.chain(args.kernel.formats.iter().map(|format| &*format.name));
    let known = Vec::from_iter(names.filter(|name| emits.iter().any(|emit| emit.has_binding(name))));
    let texts = emits.into_iter().map(|emit| {
        let skipped = Vec::from_iter(known.iter().copied().filter(|name| !emit.has_binding(name)));
        print(args, emit, &skipped)
    });
    console::print(texts.collect::<Result<Vec<_>>>()?.join("\n").trim_end())
}

fn print(args: &Args, mut emit: Emit, skipped: &[&str]) -> Result<String> {
    if let Some(name) = &args.arch {
        emit = emit.architecture(name);
    }
    if args.plain_memory {
        emit = emit.plain_memory();
    }
    if args.kernel.fast_math {
        emit = emit.fast_math();
    }
    for sampler in args.kernel.samplers.iter().filter(|sampler| !skipped.contains(&&*sampler.name)) {
        emit = emit.sampler(&sampler.name, sampler.value);
    }
    for format in args.kernel.formats.iter().filter(|format| !skipped.contains(&&*format.name)) {
        emit = emit.format(&format.name, format.value);
    }
    let [seeds, gradients, tangents] = [&args.seeds, &args.gradients, &args.tangents]
        .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
    if !gradients.is_empty() {
        emit = emit.gradients(&seeds, &gradients);
    } else if !tangents.is_empty() {
        emit = emit.tangents(&seeds, &tangents);
    }
    for setting in &args.kernel.settings {
        emit = emit.set(&setting.name, &setting.value.0);
    }
    let text = match &args.dump_after {
        Some(step) => emit.dump_after(step),
        None if args.json => emit.describe(),
        None => emit.finish(),
    };
    Ok(text?)
}
