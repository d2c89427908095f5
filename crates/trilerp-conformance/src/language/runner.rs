//! Running a case with and without the optimiser, and comparing what it wrote.

use std::fmt::{Debug, Display};

use trilerp::{Buffer, Device, Kernel, LaunchBuilder, Pod, Size, Source};

use crate::{Case, Checked};

/// A device, and whether its launches are optimised.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub device: &'a Device,
    optimize: bool,
}

impl<'a> Runner<'a> {
    pub fn optimized(device: &'a Device) -> Self {
        Self { device, optimize: true }
    }

    pub fn unoptimized(device: &'a Device) -> Self {
        Self { device, optimize: false }
    }

    pub fn launch(self, kernel: &Kernel, size: impl Into<Size>) -> LaunchBuilder {
        self.adjust(self.device.launch(kernel, size))
    }

    pub fn adjust(self, launch: LaunchBuilder) -> LaunchBuilder {
        if self.optimize { launch } else { launch.unoptimized() }
    }
}

/// The case that runs `check` with the optimiser, and then, unless the run is quick, without.
pub fn case(name: impl Display, check: impl Fn(Runner) -> Checked + Send + Sync + 'static) -> Case {
    Case::new(format!("language/{name}"), move |context| {
        check(Runner::optimized(&context.device))?;
        if context.effort == crate::Effort::Quick {
            return Ok(());
        }
        check(Runner::unoptimized(&context.device)).map_err(|failure| failure.about("unoptimised"))
    })
}

/// One entry point of a source that has several.
pub fn entry(source: &str, name: &str) -> trilerp::Result<Kernel> {
    Kernel::from_sources(&[Source::new("kernel.wgsl", source)], Some(name))
}

/// Fails at the first element that is not as expected.
pub fn holds<T: Pod + PartialEq + Debug>(
    name: impl Display,
    buffer: &Buffer<T>,
    expected: impl IntoIterator<Item = T>,
) -> Checked {
    let (actual, expected): (_, Vec<T>) = (buffer.read()?, expected.into_iter().collect());
    ensure!(actual.len() == expected.len(), "{name} has {} elements, not {}", actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
        ensure!(actual == expected, "{name}: element {index} is {actual:?}, not {expected:?}");
    }
    Ok(())
}

/// Seeded words, the same on every run.
pub fn random_words(count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(4);
    (0..count).map(|_| random.u32(..)).collect()
}
