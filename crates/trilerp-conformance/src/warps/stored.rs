//! Arrays in random strided layouts, with the host's own account of where each element lies.

use std::ops::Range;

use fastrand::Rng;
use trilerp::ops::{Array, DataType};
use trilerp::{Buffer, Device, Result, f16};

/// Devices round allocations up to this, so an array that ends at a multiple has nothing after it.
const ALLOCATION_GRANULE: usize = 512;

/// Every index of a shape, the first axis fastest.
pub(super) fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut digit = |side: usize| {
            let index = rest % side;
            rest /= side;
            index
        };
        shape.iter().map(|&side| digit(side)).collect()
    })
}

/// One axis of an array: a slice of its parent's axis, perhaps backwards.
#[derive(Clone, Debug)]
struct Axis {
    parent_side: usize,
    parent_stride: usize,
    slice: Range<usize>,
    is_flipped: bool,
}

/// How far a layout strays from packed elements.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freedom {
    /// No gaps, though an axis may run backwards.
    Packed,
    /// Any order of axes, with gaps and slices.
    Strided,
    /// Strides of zero too.
    Aliased,
}

/// An array and the bytes of its buffer.
#[derive(Clone)]
pub(super) struct Stored {
    pub ty: DataType,
    pub shape: Vec<usize>,
    axes: Vec<Axis>,
    /// The parent's first element, in elements from the start of the buffer.
    offset: usize,
    /// Bytes of the allocation before the buffer, which misalign it.
    skipped: usize,
    pub bytes: Vec<u8>,
}

impl Stored {
    /// Noise in a random layout. `order` is the usual order of the axes in memory, the fastest first.
    pub fn draw(rng: &mut Rng, ty: DataType, shape: &[usize], order: &[usize], freedom: Freedom) -> Self {
        let is_strided = freedom != Freedom::Packed;
        let mut order = order.to_vec();
        if is_strided && rng.bool() {
            rng.shuffle(&mut order);
        }
        let mut axes = Vec::from_iter(shape.iter().map(|&side| {
            let is_sliced = is_strided && rng.usize(..shape.len() + 2) < 2;
            let start = usize::from(is_sliced) * rng.usize(0..3);
            let parent_side = start + side + usize::from(is_sliced && rng.bool());
            Axis { parent_side, parent_stride: 0, slice: start..start + side, is_flipped: false }
        }));
        let mut elements = 1;
        for (position, &axis) in order.iter().enumerate() {
            axes[axis].is_flipped = (is_strided || position > 1) && rng.u8(..4) == 0;
            if freedom == Freedom::Aliased && rng.u8(..8) == 0 {
                continue;
            }
            let gap = if is_strided && rng.u8(..3) == 0 { rng.usize(1..4) } else { 0 };
            axes[axis].parent_stride = elements + gap;
            elements += (axes[axis].parent_side - 1) * axes[axis].parent_stride;
        }
        let granule = ALLOCATION_GRANULE / ty.bytes();
        let offset = [0, rng.usize(1..8), elements.next_multiple_of(granule) - elements][rng.usize(..3)];
        let skipped = if is_strided && rng.u8(..8) == 0 { rng.usize(1..4) } else { 0 };
        let mut bytes = vec![0; skipped + (offset + elements) * ty.bytes()];
        rng.fill(&mut bytes);
        Self { ty, shape: shape.into(), axes, offset, skipped, bytes }
    }

    /// Only the last item along an axis.
    pub fn keep_last(&mut self, axis: usize) {
        let slice = &mut self.axes[axis].slice;
        slice.start = slice.end - 1;
        self.shape[axis] = 1;
    }

    /// The bytes of one element. Indices past the last axis, or along an axis of one element, do not count.
    pub fn place(&self, index: &[usize]) -> Range<usize> {
        let step = |(axis, &index): (&Axis, &usize)| {
            let index = if axis.slice.len() == 1 { 0 } else { index };
            let in_parent =
                if axis.is_flipped { axis.slice.end - 1 - index } else { axis.slice.start + index };
            in_parent * axis.parent_stride
        };
        let element = self.offset + self.axes.iter().zip(index).map(step).sum::<usize>();
        let start = self.skipped + element * self.ty.bytes();
        start..start + self.ty.bytes()
    }

    pub fn get(&self, index: &[usize]) -> f64 {
        self.ty.decode(&self.bytes[self.place(index)])
    }

    /// Sets each element to the value for its index, as near as the type holds it.
    pub fn fill(&mut self, mut value_at: impl FnMut(&[usize]) -> f64) {
        for index in indices(&self.shape) {
            let value = value_at(&index);
            let bits = match self.ty {
                DataType::F16 => f16::from_f64(value).to_bits().into(),
                DataType::BF16 => half::bf16::from_f64(value).to_bits().into(),
                DataType::F32 => (value as f32).to_bits().into(),
                DataType::F64 => value.to_bits(),
                _ => value as i64 as u64,
            };
            let place = self.place(&index);
            self.bytes[place].copy_from_slice(&bits.to_le_bytes()[..self.ty.bytes()]);
        }
    }

    /// Its whole allocation on a device, and the array in it, made as a user would: by slicing and flipping.
    pub fn upload(&self, device: &Device) -> Result<(Buffer<u8>, Array)> {
        let allocation = device.buffer(&self.bytes)?;
        let shape = Vec::from_iter(self.axes.iter().map(|axis| axis.parent_side));
        let strides = Vec::from_iter(self.axes.iter().map(|axis| axis.parent_stride as isize));
        let mut array =
            Array::strided(&allocation.slice(self.skipped..)?, self.ty, &shape, &strides, self.offset)?;
        for (number, axis) in self.axes.iter().enumerate() {
            array = array.slice(number, axis.slice.clone())?;
            if axis.is_flipped {
                array = array.flip(number)?;
            }
        }
        Ok((allocation, array))
    }
}

impl std::fmt::Debug for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let stride = |axis: &Axis| axis.parent_stride as isize * if axis.is_flipped { -1 } else { 1 };
        let strides = Vec::from_iter(self.axes.iter().map(stride));
        let first = self.place(&vec![0; self.shape.len()]).start;
        write!(f, "{} {:?} with strides {strides:?} from byte {first}", self.ty, self.shape)
    }
}
