//! `trilerp info`

use std::path::PathBuf;

use anyhow::Result;
use trilerp::nanovdb::GridInfo;

use crate::{console, files};

#[derive(clap::Args)]
pub struct Args {
    /// Images, volumes or .nvdb files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    for path in &args.files {
        if files::is_sparse(path) {
            for grid in files::list_grids(path)? {
                console::print(format_args!("{}: {}", path.display(), describe(&grid)))?;
            }
            continue;
        }
        let layout = files::read(path)?.layout;
        let shape = match layout.size_and_channels(None) {
            Ok((size, 1)) => size.to_string(),
            Ok((size, channels)) => format!("{size}, {channels} channels"),
            Err(_) => format!("shape {:?}", layout.shape),
        };
        console::print(format_args!("{}: {}, {shape}", path.display(), layout.ty))?;
    }
    Ok(())
}

fn describe(
    GridInfo { name, value_type, is_level_set, active_voxels, bounds, voxel_size, .. }: &GridInfo,
) -> String {
    let kind = if *is_level_set { "level set" } else { "grid" };
    let place = match active_voxels {
        0 => String::new(),
        _ => format!(" in {}, from {:?} to {:?}", bounds.size(), bounds.first, bounds.last),
    };
    format!(
        "{kind} `{name}` of {value_type}, {active_voxels} active voxels{place}, voxel size {voxel_size:?}"
    )
}
