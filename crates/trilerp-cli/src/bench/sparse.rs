//! The rows that sample a NanoVDB grid. Each is checked against the same kernel on a dense copy.

use anyhow::{Result, ensure};
use trilerp::nanovdb::{Bounds, Dense};
use trilerp::{Device, Format, Kernel, Sampler, Texture};

use super::{Effort, Measure, Measurement};

const POINTS: usize = 1 << 24;

pub fn rows() -> impl Iterator<Item = (&'static str, Measure)> {
    [("nanovdb-coherent", false), ("nanovdb-random", true)].into_iter().map(|(name, is_random)| {
        (
            name,
            Box::new(move |device: &Device, effort: &Effort| measure(device, effort, is_random)) as Measure,
        )
    })
}

fn measure(device: &Device, effort: &Effort, is_random: bool) -> Result<Measurement> {
    let side = effort.volume_side;
    let dense = device.zeros_texture([side; 3], Format::R32_FLOAT)?;
    device
        .launch(&Kernel::from_wgsl(include_str!("shell.wgsl"))?, [side; 3])
        .bind("density", &dense)
        .run()?;
    let grid = Dense::new([side; 3], &dense.read()?)?.to_grid()?;
    let sparse = device.sparse_texture_of(&grid, Bounds { first: [0; 3], last: [side as i32 - 1; 3] })?;

    let (kernel, dst) = (Kernel::from_wgsl(include_str!("sparse.wgsl"))?, device.zeros::<f32>(POINTS)?);
    let sample = |src: &Texture| {
        let launch = device.launch(&kernel, POINTS).set("is_random", is_random).set("side", side).timed();
        let mut launch =
            launch.bind("src", src).bind("smp", Sampler::linear().texels()).bind("dst", &dst).prepare()?;
        launch.run()?;
        anyhow::Ok((dst.read()?, launch))
    };
    let ((expected, _), (actual, mut launch)) = (sample(&dense)?, sample(&sparse)?);
    ensure!(
        actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
        "the grid and its dense copy differ"
    );
    Ok(Measurement { time: effort.time(&mut launch)?, sampling: None })
}
