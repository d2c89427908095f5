//! Kernels, samplers, and launches.

use std::collections::HashMap;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use trilerp::ops::DataType;
use trilerp::{
    Access, BindingKind, DefaultFloatMode, Element, Format, LaunchBuilder, Number, Reading, SampleType, Size,
    Source, Texture, TextureType, View,
};

use crate::derivative::Request;
use crate::device::Device;
use crate::error::{Result, invalid};
use crate::grid::Grid;
use crate::tensor::{Dense, Tensor, reversed};

#[pyclass(frozen, from_py_object, module = "trilerp._native")]
#[derive(Clone)]
pub struct Sampler(trilerp::Sampler);

#[pymethods]
impl Sampler {
    #[new]
    fn new(words: &str) -> Result<Self> {
        let _float_mode = DefaultFloatMode::enter();
        Ok(Self(words.parse()?))
    }

    fn words(&self) -> String {
        let _float_mode = DefaultFloatMode::enter();
        self.0.to_string()
    }
}

#[derive(FromPyObject)]
pub enum Setting {
    Integer(i128),
    Float(f64),
}

impl Setting {
    pub fn number(&self) -> Number {
        match *self {
            Self::Integer(value) => Number::Integer(value),
            Self::Float(value) => Number::Float(value),
        }
    }
}

#[derive(FromPyObject)]
enum Argument {
    Sampler(Sampler),
    Buffer(Tensor),
    Grid(Py<Grid>),
    /// With how its integers read, and the axis of its channels.
    Texture(Tensor, Option<String>, Option<usize>),
    Numbers(Vec<Setting>),
}

#[pyclass(frozen, module = "trilerp._native")]
pub struct Kernel(pub trilerp::Kernel, HashMap<String, BindingKind>);

impl Kernel {
    pub fn kind_of(&self, name: &str) -> Option<&BindingKind> {
        self.1.get(name)
    }
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(py: Python<'_>, sources: Vec<(String, String)>, entry: Option<&str>) -> Result<Self> {
        let sources = Vec::from_iter(sources.into_iter().map(|(name, text)| Source::new(name, text)));
        let kernel = py.detach(|| trilerp::Kernel::from_sources(&sources, entry))?;
        let kinds = kernel.bindings().into_iter().map(|binding| (binding.name, binding.kind)).collect();
        Ok(Self(kernel, kinds))
    }

    fn entry(&self) -> &str {
        self.0.entry()
    }

    /// Each with its kind, and whether the kernel writes it.
    fn bindings(&self) -> Vec<(String, &'static str, bool)> {
        let describe = |binding: trilerp::Binding| match binding.kind {
            BindingKind::Storage { written, .. } => (binding.name, "buffer", written),
            BindingKind::Texture(ty) => {
                (binding.name, if ty.table { "table" } else { "texture" }, ty.access != Access::Read)
            }
            BindingKind::Sampler { .. } => (binding.name, "sampler", false),
            _ => (binding.name, "value", false),
        };
        self.0.bindings().into_iter().map(describe).collect()
    }

    /// Raises the error that lists the bindings, unless it has this one.
    fn check_name(&self, name: &str) -> PyResult<()> {
        self.0.binding(name).map(drop).map_err(|error| PyTypeError::new_err(error.to_string()))
    }

    fn launch(
        &self,
        py: Python<'_>,
        owner: &Device,
        waits: bool,
        size: Vec<usize>,
        fast_math: bool,
        arguments: Vec<(String, Argument)>,
    ) -> Result<()> {
        owner.run(py, waits, |device| {
            let (launch, written) = self.bind(owner, device, &size, fast_math, &arguments)?;
            launch.run()?;
            written.iter().try_for_each(Dense::finish)
        })
    }

    /// The type of a derivative, the bytes of a buffer for each of its numbers, and a uniform's count of them.
    fn derivative_layout(&self, path: &str) -> Result<(String, usize, Option<u64>)> {
        let layout = self.0.derivative_layout(path)?;
        Ok((layout.real.to_string(), layout.slot_bytes, layout.scalars.map(|range| range.end - range.start)))
    }

    /// With `explains`, it only gives the lines that say how it would be done.
    #[allow(clippy::too_many_arguments)]
    fn differentiate(
        &self,
        py: Python<'_>,
        owner: &Device,
        waits: bool,
        size: Vec<usize>,
        fast_math: bool,
        arguments: Vec<(String, Argument)>,
        request: Request,
    ) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        owner.run(py, waits, |device| {
            let launch = self.bind(owner, device, &size, fast_math, &arguments)?.0;
            request.carry_out(launch, device).map(|said| lines = said)
        })?;
        Ok(lines)
    }
}

impl Kernel {
    /// The launch, and the buffers that it writes.
    fn bind(
        &self,
        owner: &Device,
        device: &trilerp::Device,
        size: &[usize],
        fast_math: bool,
        arguments: &[(String, Argument)],
    ) -> Result<(LaunchBuilder, Vec<Dense>)> {
        let (mut launch, mut written) = (device.launch(&self.0, Size::from_slice(size)?), Vec::new());
        for (name, argument) in arguments {
            let kind = self.0.binding(name).map(|binding| binding.kind);
            launch = match (argument, kind) {
                (Argument::Sampler(sampler), _) => launch.bind(name, sampler.0),
                (Argument::Grid(grid), _) => launch.bind(name, &grid.get().texture(owner)?),
                (Argument::Texture(tensor, reading, channel), Ok(BindingKind::Texture(ty))) => {
                    let (buffer, offset) = tensor.span(device)?;
                    let texture = texture(&buffer, offset, tensor, ty, reading.as_deref(), *channel);
                    launch.bind(name, &texture.map_err(|error| error.about(format_args!("`{name}`")))?)
                }
                (Argument::Buffer(tensor), Ok(BindingKind::Storage { element, written: is_written, .. })) => {
                    let dense = buffer(name, tensor, element, is_written, device)?;
                    let launch = launch.bind(name, &dense.buffer);
                    written.extend(is_written.then_some(dense));
                    launch
                }
                (Argument::Numbers(numbers), _) => {
                    launch.set(name, Vec::from_iter(numbers.iter().map(Setting::number)))
                }
                _ => return invalid(format!("`{name}` cannot take that")),
            };
        }
        Ok((if fast_math { launch.fast_math() } else { launch }, written))
    }
}

/// Bytes bind to anything, as in Rust.
fn buffer(
    name: &str,
    tensor: &Tensor,
    element: Element,
    is_written: bool,
    device: &trilerp::Device,
) -> Result<Dense> {
    if let Some(expected) =
        element.scalar.filter(|&expected| tensor.is_bool || ![expected, DataType::U8].contains(&tensor.ty))
    {
        let given = if tensor.is_bool { "bool".into() } else { tensor.ty.to_string() };
        return Err(PyTypeError::new_err(format!(
            "`{name}` holds {expected}, but was given an array of {given}"
        ))
        .into());
    }
    if element.is_vector && element.scalars == 3 && tensor.shape.last() == Some(&3) {
        return invalid(format!(
            "`{name}` holds vec3, which WGSL pads to four numbers: give it an array [..., 4], or declare array<T, 3>"
        ));
    }
    if is_written && tensor.shape.iter().zip(&tensor.strides).any(|(&side, &stride)| side > 1 && stride == 0)
    {
        return invalid(format!("`{name}` is written, but it is broadcast, so its elements share memory"));
    }
    tensor.dense(device, 1 << (element.stride | element.offset | 16).trailing_zeros())
}

fn texture(
    buffer: &trilerp::Buffer<u8>,
    offset: usize,
    tensor: &Tensor,
    ty: TextureType,
    reading: Option<&str>,
    channel: Option<usize>,
) -> trilerp::Result<Texture> {
    let (axes, item, fail) =
        (ty.dimension.axes(), tensor.ty.bytes(), |message: String| trilerp::Error::invalid(message));
    let (mut shape, mut strides) = (
        tensor.shape.clone(),
        Vec::from_iter(tensor.strides.iter().map(|stride| stride.saturating_mul(item as isize))),
    );
    let channel =
        if tensor.is_complex { Some(0) } else { channel.or((shape.len() == axes + 1).then_some(axes)) };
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
    let reading = match reading {
        Some("normalized") => Reading::Normalized,
        Some("srgb") => Reading::Srgb,
        Some("plain") => Reading::Plain,
        Some(other) => {
            return Err(fail(format!("integers read as `normalized`, `srgb` or `plain`, not `{other}`")));
        }
        None if ty.sample_type != SampleType::Float => Reading::Integer,
        None if tensor.ty.is_float() || item > 2 || tensor.is_bool => Reading::Plain,
        None => Reading::Normalized,
    };
    let view = View::new(Size::from_slice(&reversed(&shape))?, Format::new(component, channels, reading)?);
    buffer.view(&view.offset(offset * item).strides(reversed(&strides)).channel_stride(channel_stride))
}
