//! NanoVDB grids.

use std::path::PathBuf;

use parking_lot::Mutex;
use pyo3::prelude::*;
use trilerp::nanovdb::{self, Dense};
use trilerp::ops::Affine;
use trilerp::{Size, Texture};

use crate::device::Device;
use crate::error::Result;
use crate::tensor::Tensor;

#[pyclass(frozen, module = "trilerp._native")]
pub struct Grid {
    grid: nanovdb::Grid,
    /// Its copy on the device that used it last, with that device's address.
    texture: Mutex<Option<(usize, Texture)>>,
}

#[pymethods]
impl Grid {
    #[new]
    fn new(py: Python<'_>, file: &[u8], name: Option<&str>) -> Result<Self> {
        Ok(Self {
            grid: py.detach(|| nanovdb::Grid::read(std::io::Cursor::new(file), name))?,
            texture: Mutex::default(),
        })
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, name: Option<&str>) -> Result<Self> {
        Ok(Self { grid: py.detach(|| nanovdb::Grid::open(path, name))?, texture: Mutex::default() })
    }

    /// The bytes of a file.
    #[staticmethod]
    fn encode(
        py: Python<'_>,
        host: &Device,
        values: Tensor,
        name: String,
        origin: [i32; 3],
        background: [f32; 3],
        rows: [f64; 12],
    ) -> Result<Vec<u8>> {
        let host = host.get()?;
        py.detach(|| {
            let size = Size::from_slice(&Vec::from_iter(values.shape.iter().take(3).rev().copied()))?;
            let (numbers, mut file) = (values.dense(host, 1)?.buffer.cast::<f32>()?.read()?, Vec::new());
            let dense = Dense::new(size, &numbers)?.name(name).origin(origin).background(background);
            dense.index_to_world(Affine::from_rows(3, &rows)?).write(&mut file)?;
            Ok(file)
        })
    }

    fn name(&self) -> &str {
        &self.grid.info().name
    }

    fn bounds(&self) -> [[i32; 3]; 2] {
        [self.grid.bounds().first, self.grid.bounds().last]
    }

    fn background(&self) -> Vec<f32> {
        self.grid.background().into()
    }

    fn index_to_world(&self) -> [[f64; 4]; 3] {
        self.grid.index_to_world().rows()
    }

    fn world_to_texture(&self) -> Result<[[f64; 4]; 3]> {
        Ok(self.grid.world_to_texture()?.rows())
    }
}

impl Grid {
    pub fn texture(&self, device: &Device) -> Result<Texture> {
        // The package keeps each device for good, so its address names it.
        let (mut last, address) = (self.texture.lock(), std::ptr::from_ref(device.get()?.info()).addr());
        let texture = match last.take().filter(|(owner, _)| *owner == address) {
            Some((_, texture)) => texture,
            None => device.get()?.sparse_texture(&self.grid)?,
        };
        Ok(last.insert((address, texture)).1.clone())
    }
}
