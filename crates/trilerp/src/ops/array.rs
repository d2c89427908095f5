//! Strided arrays of any number of axes.

use std::fmt;
use std::ops::Range;

use super::{DataType, Map, Started, Warp};
use crate::buffer::Bytes;
use crate::footprint::{self, Axis, Footprint, Verdict};
use crate::{Buffer, Device, Error, Pod, Result};

/// Numbers in a buffer, along any number of axes with any strides. It is a view, so nothing is copied.
///
/// An image with its channels side by side is `[channels, width, height]` in memory, and a [`Warp`] takes x first:
///
/// ```
/// # use trilerp::{Device, ops::{Array, DataType}};
/// let pixels = Device::best()?.zeros::<u8>(640 * 480 * 3)?;
/// let image = Array::new(&pixels, DataType::U8, &[3, 640, 480])?.permute(&[1, 2, 0])?;
/// assert_eq!(image.slice(0, 0..100)?.flip(1)?.strides(), [3, -1920, 1]);
/// # Ok::<(), trilerp::Error>(())
/// ```
///
/// ```
/// use trilerp::ops::{Array, DataType};
///
/// let floats = trilerp::Device::best()?.buffer(&[0.6f32, 0.0, 300.0])?;
/// let ends = Array::strided(&floats, DataType::F32, &[2], &[-2], 2)?;
/// let bytes = ends.device().zeros::<u8>(2)?;
/// Array::new(&bytes, DataType::U8, ends.shape())?.copy_from(&ends)?.event().wait()?;
/// assert_eq!((ends.data_type(), bytes.read()?), (DataType::F32, vec![255, 1]));
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone)]
pub struct Array {
    pub(super) bytes: Bytes,
    pub(super) ty: DataType,
    pub(super) shape: Vec<usize>,
    pub(super) strides: Vec<isize>,
    /// In numbers, as the strides are.
    pub(super) offset: usize,
}

/// The strides of numbers with no gaps, whose axes lie in `order`, the fastest first.
pub(super) fn packed_strides(shape: &[usize], order: &[usize]) -> Vec<isize> {
    let mut strides = vec![0; shape.len()];
    let packed = footprint::packed_strides(1, order.iter().map(|&axis| shape[axis] as u64));
    order.iter().zip(packed).for_each(|(&axis, stride)| strides[axis] = stride as isize);
    strides
}

pub(super) fn product(shape: impl IntoIterator<Item = usize>) -> usize {
    shape.into_iter().fold(1, usize::saturating_mul)
}

impl Array {
    /// Packed numbers from the start of `buffer`, the first axis fastest.
    pub fn new<T: Pod>(buffer: &Buffer<T>, ty: DataType, shape: &[usize]) -> Result<Self> {
        Self::strided(buffer, ty, shape, &packed_strides(shape, &Vec::from_iter(0..shape.len())), 0)
    }

    /// `strides` and `offset` count numbers of `ty`. A stride may be negative or zero.
    pub fn strided<T: Pod>(
        buffer: &Buffer<T>,
        ty: DataType,
        shape: &[usize],
        strides: &[isize],
        offset: usize,
    ) -> Result<Self> {
        if strides.len() != shape.len() {
            return Err(Error::invalid(format!(
                "the shape {shape:?} needs as many strides, not {strides:?}"
            )));
        }
        let axis = |(&side, &stride): (&usize, &isize)| Axis { stride: stride as i64, count: side as u64 };
        let numbers = Footprint::new(offset as u64, 1, shape.iter().zip(strides).map(axis));
        let room = buffer.bytes.len / ty.bytes() as u64;
        if !shape.contains(&0) && !numbers.fits_in(room) {
            let Range { start, end } = numbers.bounds();
            return Err(Error::invalid(format!(
                "an array of shape {shape:?} reaches outside its buffer: it spans numbers {start}..={} of 0..{room}",
                end - 1
            )));
        }
        // A stride that is never taken may be anything.
        let strides =
            shape.iter().zip(strides).map(|(&side, &stride)| if side > 1 { stride } else { 0 }).collect();
        Ok(Self { bytes: buffer.bytes.clone(), ty, shape: shape.into(), strides, offset })
    }

    /// New memory whose contents are left from earlier use.
    pub(super) fn scratch(device: &Device, ty: DataType, shape: Vec<usize>, order: &[usize]) -> Result<Self> {
        let bytes = Bytes::scratch(device, product(shape.iter().copied()).saturating_mul(ty.bytes()) as u64)?;
        Ok(Self { bytes, ty, strides: packed_strides(&shape, order), shape, offset: 0 })
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.bytes.device
    }

    /// The type of its numbers.
    pub fn data_type(&self) -> DataType {
        self.ty
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The numbers from each to the next, along each axis.
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// The array whose axis `i` is this one's axis `order[i]`.
    pub fn permute(&self, order: &[usize]) -> Result<Self> {
        let rank = self.shape.len();
        match order.len() == rank && (0..rank).all(|axis| order.contains(&axis)) {
            true => Ok(self.with_axes(order)),
            false => Err(Error::invalid(format!("{order:?} does not name each of {rank} axes once"))),
        }
    }

    /// A part along one axis.
    pub fn slice(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        if range.start > range.end || range.end > self.checked_side(axis)? {
            return Err(Error::invalid(format!(
                "{range:?} is outside axis {axis} of the shape {:?}",
                self.shape
            )));
        }
        let mut part = self.clone();
        part.offset = self.offset.wrapping_add_signed(self.strides[axis] * range.start as isize);
        part.shape[axis] = range.len();
        Ok(part)
    }

    /// The array backwards along one axis.
    pub fn flip(&self, axis: usize) -> Result<Self> {
        let last = self.checked_side(axis)?.saturating_sub(1);
        let mut flipped = self.clone();
        flipped.offset = self.offset.wrapping_add_signed(self.strides[axis] * last as isize);
        flipped.strides[axis] *= -1;
        Ok(flipped)
    }

    /// Copies an array of the same shape on the same device. Numbers of another type are rounded, and saturate.
    pub fn copy_from(&self, source: &Self) -> Result<Started> {
        Warp::new(Map::identity()).run(source, self)
    }

    fn checked_side(&self, axis: usize) -> Result<usize> {
        let missing = || Error::invalid(format!("the shape {:?} has no axis {axis}", self.shape));
        self.shape.get(axis).copied().ok_or_else(missing)
    }

    /// The length of an axis. One past the last has a length of 1.
    pub(super) fn side(&self, axis: usize) -> usize {
        self.shape.get(axis).copied().unwrap_or(1)
    }

    /// The array with `count` elements along an axis that has so many, or has one, which they then share.
    pub(super) fn broadcast(&self, axis: usize, count: usize) -> Self {
        let mut array = self.with_axes(&Vec::from_iter(0..self.shape.len().max(axis + 1)));
        if array.shape[axis] == 1 {
            array.shape[axis] = count;
            array.strides[axis] = 0;
        }
        array
    }

    /// These axes, in this order. One past the last stands for a new axis of length 1.
    pub(super) fn with_axes(&self, axes: &[usize]) -> Self {
        Self {
            bytes: self.bytes.clone(),
            shape: axes.iter().map(|&axis| self.side(axis)).collect(),
            strides: axes.iter().map(|&axis| self.strides.get(axis).copied().unwrap_or(0)).collect(),
            ..*self
        }
    }

    /// The array with a new axis of one element before `axis`, and with as many at its end as make `rank`.
    pub(super) fn with_new_axis(&self, axis: usize, rank: usize) -> Self {
        self.with_axes(&Vec::from_iter((0..axis).chain([usize::MAX]).chain(axis..rank - 1)))
    }

    /// The array with axes of one element at its end, as many as make `rank`.
    pub(super) fn with_rank(&self, rank: usize) -> Self {
        self.with_axes(&Vec::from_iter(0..rank))
    }

    /// Its axes as they lie in memory, the fastest first.
    pub(super) fn memory_order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.shape.len());
        order.sort_by_key(|&axis| (self.shape[axis] == 1, self.strides[axis].unsigned_abs()));
        order
    }

    /// It is 0 along an axis that is missing or has one element, which every index then shares.
    pub(super) fn byte_stride(&self, axis: usize) -> i64 {
        match self.shape.get(axis) {
            Some(2..) => self.strides[axis] as i64 * self.ty.bytes() as i64,
            _ => 0,
        }
    }

    /// It must not be empty.
    pub(super) fn footprint(&self) -> Footprint {
        let axis =
            |(axis, &side): (usize, &usize)| Axis { stride: self.byte_stride(axis), count: side as u64 };
        let first = self.bytes.address + (self.offset * self.ty.bytes()) as u64;
        Footprint::new(first, self.ty.bytes() as u64, self.shape.iter().enumerate().map(axis))
    }

    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        self.bytes.allocation.overlaps(&other.bytes.allocation)
            && self.footprint().overlaps(&other.footprint()) != Verdict::Apart
    }
}

impl Array {
    /// An axis as two: the places in a group of `size`, which divides it, and then the groups.
    pub(super) fn grouped(mut self, axis: usize, size: usize) -> Self {
        self.shape.insert(axis + 1, self.shape[axis] / size);
        self.strides.insert(axis + 1, self.strides[axis] * size as isize);
        self.shape[axis] = size;
        self
    }

    /// `outer` takes in `inner`, which it must continue in memory, and which is left with one element.
    pub(super) fn merged(mut self, inner: usize, outer: usize) -> Self {
        self.shape[outer] *= std::mem::replace(&mut self.shape[inner], 1);
        self.strides[outer] = self.strides[inner];
        self
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({:?} {} on {})", self.shape, self.ty, self.device().info().name)
    }
}
