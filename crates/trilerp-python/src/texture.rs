//! Arrays as textures, textures in a device's own storage, and tables of those.

use pyo3::prelude::*;
use trilerp::{Format, Reading, Size, TextureOptions, View};

use crate::device::Device;
use crate::error::Result;
use crate::kernel::Sampler;
use crate::tensor::{Tensor, reversed};

/// How a tensor holds texels.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub axes: usize,
    /// How its integers read, if not by their type.
    pub reading: Option<&'a str>,
    pub channel_axis: Option<usize>,
}

impl Layout<'_> {
    /// The tensor as a texture, in place.
    pub fn view(
        self,
        tensor: &Tensor,
        device: &trilerp::Device,
    ) -> Result<trilerp::Result<trilerp::Texture>> {
        let (buffer, offset) = tensor.span(device)?;
        Ok(self.describe(tensor).and_then(|view| buffer.view(&view.offset(offset * tensor.ty.bytes()))))
    }

    fn describe(self, tensor: &Tensor) -> trilerp::Result<View> {
        let (axes, item, fail) =
            (self.axes, tensor.ty.bytes(), |message: String| trilerp::Error::invalid(message));
        let mut shape = tensor.shape.clone();
        let mut strides =
            Vec::from_iter(tensor.strides.iter().map(|stride| stride.saturating_mul(item as isize)));
        let channel = if tensor.is_complex {
            Some(0)
        } else {
            self.channel_axis.or((shape.len() == axes + 1).then_some(axes))
        };
        let (channels, channel_stride) = channel
            .filter(|&axis| axis < shape.len())
            .map_or((1, 0), |axis| (shape.remove(axis), strides.remove(axis)));
        if shape.len() != axes || channels > 4 {
            return Err(fail(format!(
                "a texture of {axes} axes, and up to 4 channels on one more, cannot have the shape {:?}",
                tensor.shape
            )));
        }
        let component =
            tensor.ty.component().ok_or_else(|| fail(format!("a texture cannot hold {}", tensor.ty)))?;
        let reading = match self.reading {
            Some("normalized") => Reading::Normalized,
            Some("srgb") => Reading::Srgb,
            Some("plain") => Reading::Plain,
            Some("integer") => Reading::Integer,
            Some(other) => {
                return Err(fail(format!(
                    "integers read as `normalized`, `srgb`, `plain` or `integer`, not `{other}`"
                )));
            }
            None if tensor.ty.is_float() || item > 2 || tensor.is_bool => Reading::Plain,
            None => Reading::Normalized,
        };
        let view =
            View::new(Size::from_slice(&reversed(&shape))?, Format::new(component, channels, reading)?);
        Ok(view.strides(reversed(&strides)).channel_stride(channel_stride))
    }
}

#[pyclass(frozen, from_py_object, module = "trilerp._native")]
#[derive(Clone)]
pub struct Texture(pub trilerp::Texture);

#[pymethods]
impl Texture {
    /// One of zeros, with the size and the format of a tensor whose last axis holds channels.
    /// With no number of `levels`, it has all.
    #[new]
    fn new(
        py: Python<'_>,
        device: &Device,
        like: &Tensor,
        reading: Option<&str>,
        levels: Option<usize>,
        layered: bool,
    ) -> Result<Self> {
        let device = device.get()?;
        py.detach(|| {
            let view =
                Layout { axes: like.shape.len() - 1, reading, channel_axis: None }.view(like, device)??;
            let options = TextureOptions::new(view.size(), view.format());
            let options = levels.map_or(options.mipmapped(), |levels| options.levels(levels));
            Ok(Self(device.new_texture(if layered { options.layered() } else { options })?))
        })
    }

    /// Without the channels.
    fn shape(&self) -> Vec<usize> {
        reversed(&self.0.size())
    }

    fn levels(&self) -> usize {
        self.0.levels()
    }

    fn level(&self, py: Python<'_>, index: usize) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.level(index))?))
    }

    /// Copies from a tensor of its shape and type, with channels last, or with `reads` to it.
    fn transfer(
        &self,
        py: Python<'_>,
        owner: &Device,
        waits: bool,
        tensor: &Tensor,
        reads: bool,
    ) -> Result<()> {
        owner.run(py, waits, |device| {
            let dense = tensor.dense(device, 16)?;
            let view = dense.buffer.as_texture(self.0.size(), self.0.format())?;
            if reads { view.copy_from(&self.0) } else { self.0.copy_from(&view) }?;
            if reads { dense.finish() } else { Ok(()) }
        })
    }

    fn generate_mipmaps(&self, py: Python<'_>, owner: &Device) -> Result<()> {
        owner.run(py, false, |_| Ok(self.0.generate_mipmaps()?))
    }
}

#[pyclass(frozen, from_py_object, module = "trilerp._native")]
#[derive(Clone)]
pub struct Table(pub trilerp::Table);

#[pymethods]
impl Table {
    #[new]
    fn new(device: &Device) -> Result<Self> {
        Ok(Self(device.get()?.table()))
    }

    fn count(&self, py: Python<'_>) -> usize {
        py.detach(|| self.0.len())
    }

    fn push(&self, py: Python<'_>, texture: &Texture, sampler: &Sampler) -> Result<usize> {
        Ok(py.detach(|| self.0.push(&texture.0, sampler.0))?)
    }

    fn set(&self, py: Python<'_>, index: usize, texture: &Texture, sampler: &Sampler) -> Result<()> {
        Ok(py.detach(|| self.0.set(index, &texture.0, sampler.0))?)
    }

    fn remove(&self, py: Python<'_>, index: usize) -> Result<()> {
        Ok(py.detach(|| self.0.remove(index))?)
    }
}
