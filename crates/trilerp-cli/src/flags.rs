//! Flags that several commands share.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use trilerp::{Device, Explanation, Format, Kernel, Sampler, Source};

use crate::console;
use crate::values::{List, Named, Setting};

/// A mistake in the arguments that clap cannot see. Like those that it can, it exits with status 2.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

/// Refuses a name that one flag is given twice.
pub fn check_distinct<T>(flag: &str, given: &[Named<T>]) -> Result<()> {
    let mut seen = HashSet::new();
    for Named { name, .. } in given {
        ensure!(seen.insert(name), WrongUsage(format!("{flag} names `{name}` twice")));
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct DeviceFlag {
    /// A name that `trilerp devices` lists [default: TRILERP_DEVICE, or else the fastest that can run the job]
    #[arg(long)]
    device: Option<String>,
}

impl DeviceFlag {
    pub fn open(&self) -> Result<Device> {
        Ok(self.device.as_deref().map_or_else(Device::best, Device::open)?)
    }

    /// Whether the user chose a device, with the flag or with `TRILERP_DEVICE`.
    pub fn is_named(&self) -> bool {
        self.device.is_some() || std::env::var_os("TRILERP_DEVICE").is_some_and(|name| !name.is_empty())
    }
}

#[derive(clap::Args)]
pub struct ExplainFlag {
    /// Say on standard error how each texture is reached, and why
    #[arg(long)]
    pub explain: bool,
}

impl ExplainFlag {
    pub fn report(&self, device: &Device, explanations: &[Explanation]) {
        if self.explain {
            console::message(format_args!("device: {} ({})", device.info().name, device.info().description));
            explanations.iter().for_each(console::message);
        }
    }
}

/// A kernel, and the choices for which it is compiled.
#[derive(clap::Args)]
pub struct KernelFlags {
    /// The WGSL or WESL file
    kernel: PathBuf,
    /// The entry point, if the file has several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Another WGSL file, whose declarations the kernel sees
    #[arg(long = "include", value_name = "FILE")]
    includes: Vec<PathBuf>,
    /// Set a flag for WESL's @if
    #[arg(long = "flag", value_name = "NAME")]
    flags: Vec<String>,
    /// The folder of a package that WESL imports from
    #[arg(long = "package", value_name = "NAME=FOLDER")]
    packages: Vec<Named<PathBuf>>,
    /// The file of one module that WESL imports, as in constants=sizes.wgsl
    #[arg(long = "module", value_name = "PATH=FILE")]
    modules: Vec<Named<PathBuf>>,
    /// A sampler's settings, as in smp=bspline,repeat,fast [default: linear,clamp,exact]
    #[arg(long = "sampler", value_name = "NAME=WORDS")]
    pub samplers: Vec<Named<Sampler>>,
    /// A texture's format, as in src=rgb8unorm-srgb
    #[arg(long = "format", value_name = "NAME=FORMAT")]
    pub formats: Vec<Named<Format>>,
    /// A uniform or an override, as in params.centre=0.5,-1
    #[arg(long = "set", value_name = "NAME[.FIELD]=VALUE")]
    pub settings: Vec<Named<List<Setting>>>,
    /// Use the device's own sin, exp, division and the like, and give up the same bits
    #[arg(long)]
    pub fast_math: bool,
}

impl KernelFlags {
    /// Those that it names, and those that they import now.
    pub fn files(&self) -> Vec<PathBuf> {
        let modules = self.modules.iter().map(|module| &module.value);
        let named = [&self.kernel].into_iter().chain(&self.includes).chain(modules).cloned();
        named.chain(self.sources().into_iter().flat_map(|sources| Source::link(&sources).1.files)).collect()
    }

    pub fn sources(&self) -> Result<Vec<Source>> {
        check_distinct("--sampler", &self.samplers)?;
        check_distinct("--format", &self.formats)?;
        check_distinct("--package", &self.packages)?;
        check_distinct("--module", &self.modules)?;
        let mut first =
            self.flags.iter().fold(Source::from_file(&self.kernel)?, |source, flag| source.flag(flag, true));
        for Named { name, value } in &self.packages {
            first = first.package(name, value);
        }
        for Named { name, value } in &self.modules {
            first = first.module(name, Source::from_file(value)?);
        }
        Ok([Ok(first)]
            .into_iter()
            .chain(self.includes.iter().map(Source::from_file))
            .collect::<Result<_, _>>()?)
    }

    pub fn load(&self) -> Result<Kernel> {
        Ok(Kernel::from_sources(&self.sources()?, self.entry.as_deref())?)
    }
}
