//! Reading and writing arrays, in the format that a file's extension names.

mod array;
mod data_type;
mod nifti;
mod npy;
mod nvdb;
mod output;
mod picture;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use array::{Array, Layout, with_axes, zeros};
pub use data_type::DataType;
pub use nvdb::{is_sparse, list_grids};
pub use output::{Encoding, Output};

/// The most that deflate, in a PNG or a gzip file, can shrink anything.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// Reads a whole file. The error names it.
pub fn read(path: &Path) -> Result<Array> {
    decode(path).with_context(|| format!("cannot read {}", path.display()))
}

fn decode(path: &Path) -> Result<Array> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() > 0, "it is empty");
    let (file, bytes) = (BufReader::new(File::open(path)?), metadata.len());
    match &*extension(path) {
        "png" | "jpg" | "jpeg" => picture::read(file, bytes),
        "npy" => npy::read(file, bytes),
        "nii" => nifti::read(file, bytes),
        "gz" if extension(&path.with_extension("")) == "nii" => nifti::read_gzipped(file, bytes),
        "nvdb" | "vdb" => bail!("a sparse grid can only be sampled, rendered, or bound to a `texture_3d`"),
        _ => bail!("trilerp reads .png, .jpg, .jpeg, .npy, .nii and .nii.gz files"),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
