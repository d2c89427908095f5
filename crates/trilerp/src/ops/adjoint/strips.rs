//! Sums along axes, as a tree whose shape depends on the array's alone. See strips.wgsl.

use crate::ops::elementwise::{Elementwise, Grid, GridAxis, Operand, ROWS, VECTOR_LANES, grid_order};
use crate::ops::{Array, DataType, Started};
use crate::{Kernel, LaunchBuilder, Result, built_in};

/// The most elements that one invocation takes.
const STRIP_LENGTH: usize = 64;

/// A launch over an array that is cut into strips along one axis.
pub(super) struct Strips {
    /// The array's axes in the order of the grid.
    pub order: Vec<usize>,
    /// Which of the first two that axis is.
    position: usize,
    side: usize,
    pub count: usize,
}

impl Strips {
    /// With the grid's axes in the order that suits the array. `axis` may be one past the last.
    pub fn new(array: &Array, axis: usize) -> Self {
        let mut order = grid_order(array, 0..array.shape.len());
        let position = usize::from(order[0] != axis);
        order.retain(|&other| other != axis);
        order.insert(position, axis);
        Self::in_order(order, position, array.side(axis))
    }

    /// Along the grid's axis at `position`, which has `side` elements.
    pub fn in_order(mut order: Vec<usize>, position: usize, side: usize) -> Self {
        order.resize(order.len().max(2), usize::MAX);
        Self { order, position, side, count: side.div_ceil(STRIP_LENGTH) }
    }

    /// With enough strips to fill a CPU's lanes or a workgroup's rows, for a result that does not depend on their number.
    pub fn in_whole_vectors(self) -> Self {
        let lanes = if self.position == 0 { VECTOR_LANES } else { ROWS };
        Self { count: self.count.next_multiple_of(lanes).min(self.side), ..self }
    }

    /// An array whose items are images along the grid's first two axes.
    pub fn operand(&self, array: &Array) -> Result<Operand> {
        Operand::new(array, &self.order[..2], None)
    }

    pub fn launch(&self, pass: &Elementwise, kernel: &Kernel, number: usize) -> Result<LaunchBuilder> {
        let mut size = pass.grid.size();
        size[self.position] = self.count;
        Ok(pass
            .launch(kernel, number, size)?
            .in_wide_blocks()
            .iterating(STRIP_LENGTH as u32)
            .set("HAS_IMAGES", true)
            .set("STRIP_AXIS", self.position)
            .set("strips", self.count)
            .set("strip_length", self.side.div_ceil(self.count)))
    }
}

/// Sums `array` in `real` along each axis on which `destination` has one element, the first axis first.
pub(super) fn sum_into(array: &Array, destination: &Array, real: DataType) -> Result<Started> {
    let Some(axis) = (0..array.shape.len()).find(|&axis| array.shape[axis] != destination.shape[axis]) else {
        return destination.copy_from(array);
    };
    let strips = Strips::new(array, axis);
    let mut shape = array.shape.clone();
    shape[axis] = strips.count;
    let is_last = shape == destination.shape;
    let sums = match is_last {
        true => destination.clone(),
        false => Array::scratch(array.device(), real, shape, &array.memory_order())?,
    };
    let (from, to) = (strips.operand(array)?, strips.operand(&sums)?);
    let grid = Grid::new(strips.order.iter().map(|&axis| GridAxis {
        count: array.side(axis),
        source: from.item_stride(axis),
        destination: to.item_stride(axis),
        ..GridAxis::default()
    }));
    let (pass, kernel) =
        (Elementwise::plain(grid, from, to), built_in::SUMS.blending_in(real).kernel("sum_strips")?);
    let started = pass.run_each(|number| strips.launch(&pass, &kernel, number))?;
    if is_last { Ok(started) } else { sum_into(&sums, destination, real) }
}
