//! `trilerp devices`

use anyhow::Result;
use serde_json::json;
use trilerp::{Device, DeviceInfo};

use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let devices = Device::list();
    if args.json {
        return console::print(serde_json::to_string_pretty(&Vec::from_iter(devices.iter().map(to_json)))?);
    }
    devices
        .iter()
        .try_for_each(|device| console::print(format_args!("{:10}{}", device.name, summary(device))))
}

fn summary(device: &DeviceInfo) -> String {
    if let Some(problem) = &device.problem {
        return format!("unavailable: {problem}");
    }
    let gibibytes = device.memory_bytes as f64 / f64::from(1 << 30);
    let sampling = if device.has_texture_unit { "texture units" } else { "software sampling" };
    let bits = if device.same_bits { "the same bits" } else { "its own rounding" };
    format!(
        "{}; {gibibytes:.1} GiB; {sampling}; subgroups of {}; {bits}",
        device.description, device.subgroup_width
    )
}

fn to_json(device: &DeviceInfo) -> serde_json::Value {
    json!({
        "name": device.name,
        "description": device.description,
        "available": device.problem.is_none(),
        "problem": device.problem,
        "memory_bytes": device.memory_bytes,
        "has_texture_unit": device.has_texture_unit,
        "is_gpu": device.is_gpu,
        "same_bits": device.same_bits,
        "subgroup_width": device.subgroup_width,
    })
}
