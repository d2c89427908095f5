//! The rows that sample: rotations of images and volumes, and a ray march.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use trilerp::{
    Component, Device, Filter, Format, Kernel, Launch, LaunchBuilder, Precision, Sampler, Size,
    TextureOptions,
};

use super::mapping::Mapping;
use super::reference::Texels;
use super::{Effort, Measure, Measurement, Sampling};

const CHECKED_POINTS: usize = 2000;

/// The share of the volume's side that the rays span, which keeps them inside it.
const MARCH_EXTENT: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Plane { workgroup_side: u32 },
    Color(Format),
    Volume,
    March,
}

/// Where the input lies. Each row has the storage that its peer in `benchmarks/nvidia.py` has.
#[derive(Clone, Copy)]
enum Storage {
    Owned,
    View,
}

#[derive(Clone, Copy)]
struct Case {
    job: Job,
    sampler: Sampler,
    storage: Storage,
}

pub fn rows() -> impl Iterator<Item = (&'static str, Measure)> {
    use Storage::{Owned, View};

    let (linear, bspline, cubic) = (Sampler::linear(), Sampler::bspline(), Sampler::new(Filter::CatmullRom));
    let plane = Job::Plane { workgroup_side: 16 };
    [
        ("2d-f32-linear-exact", plane, linear, View),
        ("2d-f32-linear-fast", plane, linear.fast(), Owned),
        ("2d-f32-linear-fast-8x8", Job::Plane { workgroup_side: 8 }, linear.fast(), Owned),
        ("2d-rgba8-linear-fast", Job::Color(Format::RGBA8_UNORM), linear.fast(), View),
        ("2d-rgba8-linear-exact", Job::Color(Format::RGBA8_UNORM), linear, View),
        ("2d-rgb8-linear-exact", Job::Color(Format::RGB8_UNORM), linear, View),
        ("2d-f32-cubic-exact", plane, cubic, View),
        ("2d-f32-bspline-fast", plane, bspline.fast(), Owned),
        ("3d-f32-linear-fast", Job::Volume, linear.fast(), Owned),
        ("3d-f32-linear-exact", Job::Volume, linear, View),
        ("3d-f32-bspline-fast", Job::Volume, bspline.fast(), Owned),
        ("3d-f32-bspline-exact", Job::Volume, bspline, View),
        ("3d-f32-march-fast", Job::March, linear.fast(), Owned),
    ]
    .into_iter()
    .map(|(name, job, sampler, storage)| {
        let case = Case { job, sampler, storage };
        (name, Box::new(move |device: &Device, effort: &Effort| case.measure(device, effort)) as Measure)
    })
}

impl Job {
    fn source(self) -> &'static str {
        match self {
            Self::Plane { .. } => include_str!("plane.wgsl"),
            Self::Color(_) => include_str!("color.wgsl"),
            Self::Volume => include_str!("volume.wgsl"),
            Self::March => include_str!("march.wgsl"),
        }
    }

    fn input(self, effort: &Effort) -> Texels {
        match self {
            Self::Plane { .. } => Texels::random([effort.image_side; 2].into(), Format::R32_FLOAT),
            Self::Color(format) => Texels::random([effort.image_side; 2].into(), format),
            Self::Volume | Self::March => Texels::random([effort.volume_side; 3].into(), Format::R32_FLOAT),
        }
    }

    /// Gives `launch` somewhere to write, and runs it once.
    fn first_run(self, device: &Device, launch: LaunchBuilder, size: Size) -> Result<(Launch, Texels)> {
        let run = |launch: LaunchBuilder| {
            let mut launch = launch.timed().prepare()?;
            launch.run().map(|_| launch)
        };
        if let Self::Color(format) = self {
            let dst = device.new_texture(TextureOptions::new(size, format).linear())?;
            return Ok((run(launch.bind("dst", &dst))?, Texels { size, format, bytes: dst.read()? }));
        }
        let (dst, format) = (device.zeros::<f32>(size.count())?, Format::R32_FLOAT);
        Ok((run(launch.bind("dst", &dst))?, Texels { size, format, bytes: dst.cast()?.read()? }))
    }
}

impl Case {
    fn measure(self, device: &Device, effort: &Effort) -> Result<Measurement> {
        let input = self.job.input(effort);
        let src = match self.storage {
            Storage::Owned => device.texture(input.size, input.format, &input.bytes)?,
            Storage::View => device.buffer(&input.bytes)?.as_texture(input.size, input.format)?,
        };
        let (mapping, size) = match self.job {
            Job::March => {
                (Mapping::rotation(effort.march.into(), MARCH_EXTENT), Size::from_slice(&effort.march[..2])?)
            }
            _ => (Mapping::rotation(input.size, 1.0), input.size),
        };
        let kernel = Kernel::from_wgsl(self.job.source())?;
        let mut launch =
            mapping.set_on(device.launch(&kernel, size)).bind("src", &src).bind("smp", self.sampler);
        if let Job::Plane { workgroup_side } = self.job {
            launch = launch.set("side", workgroup_side);
        }

        let (mut launch, output) = self.job.first_run(device, launch, size)?;
        let error = self.check(&input, &mapping, &output)?;
        let time = effort.time(&mut launch)?;
        let floor = (self.job != Job::March).then(|| time_copy(device, effort, &input.bytes)).transpose()?;
        let plan =
            launch.explain()?.into_iter().find(|plan| plan.texture == "src").context("`src` has no plan")?;
        Ok(Measurement {
            time,
            sampling: Some(Sampling { input: input.size, grid: mapping.grid, floor, plan, error }),
        })
    }

    /// Compares the first and last outputs and seeded others with the reference, and gives the worst error.
    fn check(self, input: &Texels, mapping: &Mapping, output: &Texels) -> Result<f64> {
        let mut random = fastrand::Rng::with_seed(2);
        let mut points = vec![vec![0; output.size.len()], output.size.iter().map(|side| side - 1).collect()];
        points.resize_with(CHECKED_POINTS, || output.size.iter().map(|&side| random.usize(..side)).collect());

        let mut worst = 0f64;
        for point in points {
            for channel in 0..input.format.channels() {
                let (actual, expected) =
                    (output.get(&point, channel), self.expected(input, mapping, &point, channel)?);
                let error = (actual - expected).abs();
                ensure!(
                    error <= self.tolerance(input.format),
                    "the output at {point:?} is {actual}, not {expected}"
                );
                worst = worst.max(error);
            }
        }
        Ok(worst)
    }

    fn expected(self, input: &Texels, mapping: &Mapping, point: &[usize], channel: usize) -> Result<f64> {
        let sample =
            |point: &[usize]| input.sample(self.sampler.state().filter, mapping.coordinate(point), channel);
        if self.job != Job::March {
            return sample(point);
        }
        let steps = mapping.grid[2];
        Ok((0..steps).map(|step| sample(&[point[0], point[1], step])).sum::<Result<f64>>()? / steps as f64)
    }

    fn tolerance(self, format: Format) -> f64 {
        let filtering = match (self.sampler.state().precision, self.job) {
            (Precision::Exact, _) => 8.0 * f64::from(f32::EPSILON),
            // The errors of a ray's samples average out, and so does the noise, which would hide a wrong ray.
            (_, Job::March) => 1.0 / 1024.0,
            _ => 1.0 / 64.0,
        };
        filtering + if format.component() == Component::U8 { 0.5 / 255.0 } else { 0.0 }
    }
}

fn time_copy(device: &Device, effort: &Effort, bytes: &[u8]) -> Result<Duration> {
    let kernel = Kernel::from_wgsl(include_str!("copy.wgsl"))?;
    let src = device.buffer(bytes)?.cast::<[u32; 4]>()?;
    let dst = device.zeros::<[u32; 4]>(src.len())?;
    let mut launch =
        device.launch(&kernel, src.len()).bind("src", &src).bind("dst", &dst).timed().prepare()?;
    launch.run()?;
    ensure!(dst.cast::<u8>()?.read()? == bytes, "the copy differs from its input");
    effort.time(&mut launch)
}
