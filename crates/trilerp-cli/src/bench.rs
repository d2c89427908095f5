//! `trilerp bench`: times plain WGSL kernels through the public API, each after a check of its result.

mod compute;
mod mapping;
mod overhead;
mod primitives;
mod reference;
mod resize;
mod sampling;
mod shoc;
mod sparse;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use trilerp::{Device, Event, Explanation, Launch, Size};

/// The options of `trilerp bench`.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The device to time [default: TRILERP_DEVICE, or else the fastest]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Run only the rows whose name holds this text, or ends with it if a `$` follows
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

/// How much work a device is given, so that every device ends in seconds.
struct Effort {
    image_side: usize,
    volume_side: usize,
    /// Rays along x and y, and steps along each.
    march: [usize; 3],
    /// Of the texture of SHOC's `readTexels`. Its other workloads grow with it.
    shoc_side: usize,
    /// For the primitives.
    items: usize,
    calls_in_a_batch: u32,
    /// Under Vulkan, an idle GPU takes this long to raise its clock.
    spin_up: Duration,
    warm_up_runs: usize,
    timed_runs: usize,
}

impl Effort {
    const GPU: Self = Self {
        image_side: 8192,
        volume_side: 512,
        march: [2048, 2048, 512],
        shoc_side: 2048,
        items: 1 << 26,
        calls_in_a_batch: 20,
        spin_up: Duration::from_millis(400),
        warm_up_runs: 5,
        timed_runs: 31,
    };
    const CPU: Self = Self {
        image_side: 3840,
        volume_side: 256,
        march: [256, 256, 256],
        shoc_side: 256,
        items: 1 << 22,
        calls_in_a_batch: 1,
        spin_up: Duration::ZERO,
        warm_up_runs: 1,
        timed_runs: 5,
    };

    fn runs(&self) -> usize {
        self.warm_up_runs + self.timed_runs
    }

    /// The median of the times that follow the warm-up.
    fn median(&self, times: impl Iterator<Item = Result<Duration>>) -> Result<Duration> {
        let mut times = times.collect::<Result<Vec<_>>>()?.split_off(self.warm_up_runs);
        times.sort();
        Ok(times[times.len() / 2])
    }

    fn time(&self, launch: &mut Launch) -> Result<Duration> {
        let start = Instant::now();
        while start.elapsed() < self.spin_up {
            (0..self.warm_up_runs).try_for_each(|_| launch.run().map(drop))?;
            launch.run()?.wait()?;
        }
        // All are queued before any is awaited, so that the device never waits for the host inside a timing.
        let events = (0..self.runs()).map(|_| launch.run()).collect::<trilerp::Result<Vec<_>>>()?;
        self.median(events.iter().map(|event| Ok(event.elapsed()?)))
    }

    /// For a call of several launches, the host's clock times a batch of calls.
    fn time_calls(
        &self,
        call: impl Fn() -> trilerp::Result<Event>,
        is_right: impl FnOnce() -> Result<bool>,
    ) -> Result<Measurement> {
        call()?;
        ensure!(is_right()?, "the result is wrong");
        let batch = |_| {
            let start = Instant::now();
            (1..self.calls_in_a_batch).try_for_each(|_| call().map(drop))?;
            call()?.wait()?;
            Ok(start.elapsed() / self.calls_in_a_batch)
        };
        Ok(Measurement { time: self.median((0..self.runs()).map(batch))?, sampling: None })
    }
}

/// What was measured for one row.
struct Measurement {
    time: Duration,
    sampling: Option<Sampling>,
}

/// What a row that samples has to say beside its time.
struct Sampling {
    input: Size,
    /// The points sampled along each axis.
    grid: Size,
    /// The time of a copy, where the output is as large as the input.
    floor: Option<Duration>,
    plan: Explanation,
    /// The largest difference from the reference, where texels span 0 to 1.
    error: f64,
}

type Measure = Box<dyn Fn(&Device, &Effort) -> Result<Measurement>>;

/// Runs the rows that `args` selects, and prints their times.
pub fn run(args: &Args) -> Result<()> {
    let rows: Vec<_> = sampling::rows()
        .chain(resize::rows())
        .chain(sparse::rows())
        .chain(shoc::rows())
        .chain(compute::rows())
        .chain(primitives::rows())
        .chain(overhead::rows())
        .collect();
    let names = rows.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let filter = args.filter.as_deref().unwrap_or("");
    let rows: Vec<_> = rows.into_iter().filter(|(name, _)| format!("{name}$").contains(filter)).collect();
    ensure!(!rows.is_empty(), "no row's name holds `{filter}`. The rows are {names}");

    let device = args.device.as_deref().map_or_else(Device::best, Device::open)?;
    let info = device.info();
    let effort = if info.is_gpu { Effort::GPU } else { Effort::CPU };
    let measured = rows.iter().map(|&(name, ref measure)| {
        let measurement = measure(&device, &effort).context(name)?;
        device.trim();
        anyhow::Ok((name, measurement))
    });

    let mut out = std::io::stdout().lock();
    if args.json {
        let rows =
            measured.map(|row| row.map(|(name, row)| row.to_json(name))).collect::<Result<Vec<_>>>()?;
        writeln!(out, "{:#}", json!({ "device": info.name, "description": info.description, "rows": rows }))?;
        return Ok(());
    }
    writeln!(out, "{} ({}), the median of {} runs", info.name, info.description, effort.timed_runs)?;
    writeln!(out, "{}", table_line(["row", "ms", "floor", "input", "samples", "path"].map(String::from)))?;
    for row in measured {
        let (name, row) = row?;
        writeln!(out, "{}", table_line(row.to_cells(name)))?;
    }
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn table_line([name, time, floor, input, grid, path]: [String; 6]) -> String {
    format!("{name:23} {time:>9} {floor:>8}  {input:12} {grid:14} {path}").trim_end().into()
}

impl Measurement {
    fn to_cells(&self, name: &str) -> [String; 6] {
        let cell = |time| format!("{:.4}", milliseconds(time));
        let [floor, input, grid, path] = self.sampling.as_ref().map_or_else(Default::default, |row| {
            let floor = row.floor.map(cell).unwrap_or_default();
            [floor, row.input.to_string(), row.grid.to_string(), row.plan.path.to_string()]
        });
        [name.into(), cell(self.time), floor, input, grid, path]
    }

    fn to_json(&self, name: &str) -> serde_json::Value {
        let time = milliseconds(self.time);
        let Some(row) = &self.sampling else { return json!({ "name": name, "ms": time }) };
        json!({
            "name": name,
            "ms": time,
            "floor_ms": row.floor.map(milliseconds),
            "input": *row.input,
            "grid": *row.grid,
            "path": row.plan.path.to_string(),
            "reason": row.plan.reason,
            "error": row.error,
        })
    }
}
