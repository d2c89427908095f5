//! NanoVDB files, which stay sparse.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilerp::Size;
use trilerp::nanovdb::{self, Dense, GridInfo};

use super::{Array, DataType, Layout, extension};

/// A `.vdb` counts, so that its reader can say how to convert it.
pub fn is_sparse(path: &Path) -> bool {
    matches!(&*extension(path), "nvdb" | "vdb")
}

pub fn list_grids(path: &Path) -> Result<Vec<GridInfo>> {
    let list = || anyhow::Ok(nanovdb::list(BufReader::new(File::open(path)?))?);
    list().with_context(|| format!("cannot read {}", path.display()))
}

pub fn size_to_write(layout: &Layout) -> Result<Size> {
    let (size, channels) = layout.size_and_channels(Some(3))?;
    ensure!(
        layout.ty == DataType::F32 && [1, 3].contains(&channels),
        "a .nvdb holds 1 or 3 channels of float32, not {channels} of {}: write .npy",
        layout.ty
    );
    Ok(size)
}

pub fn write(file: impl Write, array: &Array) -> Result<()> {
    Ok(Dense::new(size_to_write(&array.layout)?, &bytemuck::pod_collect_to_vec(&array.bytes))?.write(file)?)
}
