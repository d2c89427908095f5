//! The schedule. Each pixel has one path under way, and starts its next when that ends. So one invocation at a time
//! adds to a pixel, and the picture has the same bits however the work is ordered.

use anyhow::Result;
use trilerp::primitives::{self, Reduction};
use trilerp::{Buffer, Device, Kernel};

use super::Args;
use super::scene::{MATERIALS, Scene};
use crate::console;

/// `Path`, in paths.wgsl.
type Path = [u32; 12];
/// The sky, the medium, and each material of the ground.
const KINDS: usize = 2 + MATERIALS.len();
/// The host asks how many paths live only this often, and launches for that many meanwhile.
const BOUNCES_BETWEEN_READS: usize = 16;

/// The sum of each pixel's paths.
pub fn trace(args: &Args, device: &Device, kernels: &Kernel, scene: &Scene) -> Result<Buffer<[f32; 4]>> {
    let pixels = args.size.count();
    let (shaded, extended) = (device.zeros::<Path>(pixels)?, device.zeros::<Path>(pixels)?);
    let words = |len| device.zeros::<u32>(len);
    let (marks, indices, starts, live) = (words(pixels)?, words(pixels)?, words(KINDS + 1)?, words(1)?);
    let (film, ended, all_ended) = (device.zeros(pixels)?, device.zeros::<f32>(pixels)?, device.zeros(1)?);
    let stage = |entry| {
        let launch = scene.bind(device.launch(&kernels.with_entry(entry)?, pixels));
        let launch = launch
            .bind("shaded", &shaded)
            .bind("extended", &extended)
            .bind("film", &film)
            .bind("ended", &ended);
        launch.bind("marks", &marks).bind("indices", &indices).bind("live", &live).prepare()
    };
    stage("begin")?.run()?;
    let (mut extend, mut shade) = (stage("extend")?, stage("shade")?);

    let (progress, mut most) = (console::progress("rendering", pixels as u64), pixels);
    while most > 0 {
        let (marks, indices) = (marks.slice(..most)?, indices.slice(..most)?);
        extend.resize(most).bind("marks", &marks)?;
        shade.resize(most).bind("marks", &marks)?;
        for _ in 0..BOUNCES_BETWEEN_READS {
            primitives::compact(&marks, &indices, &live)?;
            extend.run()?;
            primitives::group_by_key(&marks, &indices, &starts)?;
            shade.run()?;
        }
        primitives::reduce(&ended, Reduction::Sum, &all_ended)?;
        progress.set_position(all_ended.read()?[0] as u64);
        most = live.read()?[0] as usize;
    }
    Ok(film)
}
