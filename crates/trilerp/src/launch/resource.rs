//! What can be bound, and whether it suits its binding.

use trilerp_compiler::{BindingKind, Builtins, Dimension, Type, TypeKind};

use super::values::Uniform;
use crate::buffer::Bytes;
use crate::{Buffer, Device, Kernel, Pod, Result, Sampler, Scalar, Table, Texture};

/// Something to bind. It converts from `&Buffer`, `&Texture`, `Sampler` and `&Table`.
#[derive(Clone)]
pub struct Resource(Supplied);

/// What a binding has been given.
#[derive(Clone)]
pub(crate) enum Supplied {
    Nothing,
    Buffer(Bytes, Option<Scalar>),
    Texture(Texture),
    Sampler(Sampler),
    Table(Table),
    Uniform(Uniform),
    Override(u64),
}

impl<T: Pod> From<&Buffer<T>> for Resource {
    fn from(buffer: &Buffer<T>) -> Self {
        Self(Supplied::Buffer(buffer.bytes.clone(), Buffer::<T>::scalar()))
    }
}

impl From<&Texture> for Resource {
    fn from(texture: &Texture) -> Self {
        Self(Supplied::Texture(texture.clone()))
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self(Supplied::Sampler(sampler))
    }
}

impl From<&Table> for Resource {
    fn from(table: &Table) -> Self {
        Self(Supplied::Table(table.clone()))
    }
}

impl std::fmt::Debug for Resource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.0 {
            Supplied::Buffer(..) => "a buffer",
            Supplied::Texture(_) => "a texture",
            Supplied::Sampler(_) => "a sampler",
            Supplied::Table(_) => "a table",
            _ => "a value",
        })
    }
}

impl Resource {
    /// Its content, if that suits binding `index`.
    pub(crate) fn checked(self, device: &Device, kernel: &Kernel, index: usize) -> Result<Supplied> {
        let binding = &kernel.0.bindings()[index];
        let (owner, problem) = match (&binding.kind, &self.0) {
            (BindingKind::Uniform(ty) | BindingKind::Storage { ty, .. }, Supplied::Buffer(bytes, scalar)) => {
                (&bytes.device, buffer_mismatch(ty, bytes, *scalar))
            }
            (BindingKind::Texture(ty), Supplied::Texture(texture)) if !ty.table => {
                let dimension = match kernel.0.module().builtins() {
                    Builtins::Engine => Dimension::of_axes(texture.size().len()),
                    _ => ty.dimension,
                };
                let mut ty = *ty;
                ty.dimension = dimension;
                (texture.device(), texture.mismatch(&ty))
            }
            (BindingKind::Sampler { comparison, table: false }, Supplied::Sampler(sampler)) => {
                (device, sampler_mismatch(*comparison, sampler))
            }
            (BindingKind::Texture(ty), Supplied::Table(table)) if ty.table => (table.device(), None),
            (
                BindingKind::Sampler { table: true, .. } | BindingKind::BufferTable { .. },
                Supplied::Table(table),
            ) => (table.device(), None),
            (BindingKind::Texture(ty), Supplied::Buffer(..)) if !ty.table => {
                (device, Some("was given a buffer: `as_texture` makes it a texture, with no copy".into()))
            }
            _ => (device, Some(format!("was given {self:?}"))),
        };
        device.check_owns(owner).map_err(|error| error.about(format_args!("`{}`", binding.name)))?;
        problem.map_or(Ok(self.0), |problem| Err(kernel.misbound(index, problem)))
    }
}

pub(crate) fn sampler_mismatch(comparison: bool, sampler: &Sampler) -> Option<String> {
    match (comparison, sampler.state().compare) {
        (true, None) => Some("needs a sampler with a comparison, such as compare=less".into()),
        (false, Some(_)) => Some("cannot take a sampler with a comparison".into()),
        _ => None,
    }
}

pub(super) fn buffer_mismatch(ty: &Type, bytes: &Bytes, scalar: Option<Scalar>) -> Option<String> {
    let alignment = u64::from(ty.align.min(16));
    let least = ty.runtime_array().map_or(ty.size, |(offset, _)| offset);
    if let (Some(expected), Some(given)) = (ty.scalar, scalar)
        && expected != given
    {
        Some(format!("holds {expected}, but was given a buffer of {given}; in Rust, `cast` keeps the bits"))
    } else if bytes.len < least {
        Some(format!("needs at least {least} bytes, but the buffer has {}", bytes.len))
    } else if !bytes.address.is_multiple_of(alignment) {
        Some(format!("needs a slice that starts at a multiple of {alignment} bytes"))
    } else if let TypeKind::Array { count: None, stride, .. } = ty.kind
        && !bytes.len.is_multiple_of(stride.into())
    {
        Some(format!(
            "has elements {stride} bytes apart, and the buffer's {} bytes are no multiple of that",
            bytes.len
        ))
    } else {
        None
    }
}
