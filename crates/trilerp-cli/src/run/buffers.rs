//! Files as a kernel's buffers.

use anyhow::{Result, ensure};
use trilerp::{Buffer, Device, Element, Resource, Size, f16};

use super::{Bound, Memory};
use crate::files::{self, Array, DataType, Layout};

/// The bytes of one element in a file and in a buffer. They differ for a `vec3`, which WGSL pads.
#[derive(Clone, Copy)]
pub struct Packing {
    in_file: usize,
    in_buffer: usize,
}

impl Packing {
    pub const NONE: Self = Self { in_file: 1, in_buffer: 1 };

    /// Structs and matrices keep WGSL's layout in a file, padding included.
    fn of(element: Element) -> Self {
        let in_file = match element.scalar {
            Some(scalar) if element.is_vector && element.offset == 0 => element.scalars * scalar.bytes(),
            _ => element.stride,
        };
        Self { in_file, in_buffer: element.stride }
    }

    /// That of a derivative, which has `bytes` for each `slot_bytes`.
    pub fn scaled(self, bytes: usize, slot_bytes: usize) -> Self {
        Self { in_file: self.in_file * bytes / slot_bytes, in_buffer: self.in_buffer * bytes / slot_bytes }
    }

    pub fn with_padding(self, packed: Vec<u8>) -> Result<Vec<u8>> {
        if self.in_file == self.in_buffer {
            return Ok(packed);
        }
        let mut padded = files::zeros(packed.len() / self.in_file * self.in_buffer)?;
        for (place, element) in padded.chunks_exact_mut(self.in_buffer).zip(packed.chunks_exact(self.in_file))
        {
            place[..self.in_file].copy_from_slice(element);
        }
        Ok(padded)
    }

    pub fn without_padding(self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.in_file != self.in_buffer {
            let count = bytes.len() / self.in_buffer;
            for index in 0..count {
                let start = index * self.in_buffer;
                bytes.copy_within(start..start + self.in_file, index * self.in_file);
            }
            bytes.truncate(count * self.in_file);
        }
        bytes
    }
}

/// Its size counts its elements, along one axis unless `axes` asks for the file's own.
pub fn input(device: &Device, element: Element, axes: Option<usize>, array: Array) -> Result<Bound> {
    let Array { layout, bytes } = array;
    let packing = Packing::of(element);
    if let Some(expected) = element.scalar {
        let ty = layout.ty;
        ensure!(
            ty == expected,
            "the buffer holds {expected}, and the file {ty}: convert it with `.astype('{expected}')`"
        );
    }
    let elements = bytes.len().saturating_sub(element.offset);
    ensure!(
        elements.is_multiple_of(packing.in_file),
        "{} of shape {:?} is not a whole number of elements of {} bytes",
        layout.ty,
        layout.shape,
        packing.in_file
    );
    let count = elements / packing.in_file;
    if let Some(fixed) = element.count {
        ensure!(
            count == fixed,
            "the kernel fixes the number of its elements at {fixed}, and the file has {count}"
        );
    }
    let size = if axes.is_some() { layout.size_and_channels(axes)?.0 } else { count.into() };
    let memory = Memory::Buffer(device.buffer(&packing.with_padding(bytes)?)?, packing);
    Ok(Bound { memory, size: Some(size), layout })
}

/// The file has WGSL's layout, padding included.
pub fn uniform(device: &Device, array: Array) -> Result<Bound> {
    let memory = Memory::Buffer(device.buffer(&array.bytes)?, Packing::NONE);
    Ok(Bound { memory, size: None, layout: array.layout })
}

/// Elements whose scalars differ in type are saved as bytes, and an array with fields before it is saved flat.
pub fn output(device: &Device, element: Element, given: Option<Size>, launch: Size) -> Result<Bound> {
    let size = given.or(element.count.map(Size::from)).unwrap_or(launch);
    if let Some(fixed) = element.count {
        ensure!(size.count() == fixed, "the kernel fixes the number of its elements at {fixed}, not {size}");
    }
    let (packing, ty) = (Packing::of(element), element.scalar.unwrap_or(DataType::U8));
    let buffer = device.zeros(size.count().saturating_mul(element.stride).saturating_add(element.offset))?;
    let layout = match element.offset {
        0 => Layout::grid(ty, size, packing.in_file / ty.bytes()),
        _ => Layout::grid(ty, (buffer.len() / ty.bytes()).into(), 1),
    };
    Ok(Bound { memory: Memory::Buffer(buffer, packing), size: Some(size), layout })
}

/// The buffer under its file's type, so that the launch can hold that against the kernel's.
pub fn typed(buffer: &Buffer<u8>, ty: DataType) -> Result<Resource> {
    Ok(match ty {
        DataType::U32 => (&buffer.cast::<u32>()?).into(),
        DataType::I32 => (&buffer.cast::<i32>()?).into(),
        DataType::U64 => (&buffer.cast::<u64>()?).into(),
        DataType::I64 => (&buffer.cast::<i64>()?).into(),
        DataType::F16 => (&buffer.cast::<f16>()?).into(),
        DataType::F32 => (&buffer.cast::<f32>()?).into(),
        DataType::F64 => (&buffer.cast::<f64>()?).into(),
        _ => buffer.into(),
    })
}
