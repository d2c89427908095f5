//! Elementwise launches: one invocation for each element of an array, over batched views. See elementwise.wgsl.

use trilerp_compiler::{ITEM_AXES, SampleFlags};

use super::array::product;
use super::{Array, DataType, Started};
use crate::buffer::Bytes;
use crate::footprint::Axis;
use crate::{
    Component, Error, Format, Kernel, LaunchBuilder, Path, Precision, Reading, Result, Sampler, Size,
    Texture, View,
};

/// A kernel's grid has all item axes but the last, which is the filter axis.
pub(super) const GRID_AXES: usize = ITEM_AXES - 1;
/// The most columns of a matrix whose axes are sure to fit the grid, whichever its first two are.
pub(super) const MAX_COLUMNS: usize = GRID_AXES - 2;
/// A shorter axis leaves lanes of a CPU's widest vector idle, and a GPU's loads much less than a cache line.
pub(super) const VECTOR_LANES: usize = 16;
const LEAST_GPU_LANES: usize = 8;
/// The height of a workgroup, unless the grid is one row.
pub(super) const ROWS: usize = 8;

/// These axes of `array`, those that suit neighbouring invocations first.
pub(super) fn grid_order(array: &Array, axes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut order = Vec::from_iter(axes);
    let least = if array.device().has_vectors() { VECTOR_LANES } else { LEAST_GPU_LANES };
    order.sort_by_key(|&axis| (least.saturating_sub(array.shape[axis]), array.strides[axis].unsigned_abs()));
    order
}

/// One axis of a grid, and the bytes from each operand's item to its next along it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct GridAxis {
    pub count: usize,
    pub source: i64,
    pub destination: i64,
    pub map: i64,
    pub displacements: i64,
    pub gradient: i64,
    /// These two count the sums and the scales of sums.wgsl.
    pub sums: i64,
    pub scales: i64,
    /// The column of a matrix that weighs its index, if one does.
    pub column: Option<usize>,
}

impl GridAxis {
    /// Whether each operand steps along `next` as if this axis went on.
    fn is_continued_by(&self, next: &Self) -> bool {
        let strides = |&Self { source, destination, map, displacements, gradient, sums, scales, .. }| {
            [source, destination, map, displacements, gradient, sums, scales].map(i128::from)
        };
        self.column.is_none()
            && next.column.is_none()
            && strides(self).map(|stride| stride * self.count as i128) == strides(next)
    }
}

/// The axes of an elementwise launch.
#[derive(Debug, PartialEq)]
pub(super) struct Grid {
    /// The kernel's. The first lies along the lanes, and the second along a workgroup's rows.
    axes: Vec<GridAxis>,
    /// Those past the kernel's limit. Each of their indices takes a launch.
    host_axes: Vec<GridAxis>,
    /// The first of the kernel's axes that share z.
    z_axis: usize,
}

impl Grid {
    /// The first two axes keep their places. The others are merged where they can be.
    pub fn new(given: impl IntoIterator<Item = GridAxis>) -> Self {
        let mut given = given.into_iter();
        let mut axes = Vec::from_iter(given.by_ref().take(2));
        axes.resize(2, GridAxis { count: 1, ..GridAxis::default() });
        for axis in given.filter(|axis| axis.count > 1 || axis.column.is_some()) {
            match axes[2..].last_mut().filter(|last| last.is_continued_by(&axis)) {
                Some(last) => last.count *= axis.count,
                None => axes.push(axis),
            }
        }
        let mut host_axes = Vec::new();
        while axes.len() > GRID_AXES
            && let Some(last) = axes.iter().rposition(|axis| axis.column.is_none())
        {
            host_axes.push(axes.remove(last));
        }
        Self { axes, host_axes, z_axis: 2 }
    }

    /// Leaves z to the axes that no matrix weighs, which must come last.
    pub fn with_items_in_z(self) -> Self {
        Self {
            z_axis: self
                .axes
                .iter()
                .rposition(|axis| axis.column.is_some())
                .map_or(2, |last| 2.max(last + 1)),
            ..self
        }
    }

    /// The strides of something that the kernel indexes itself. The host's axes could not move it.
    pub fn strides(&self, stride: Stride) -> Result<[i64; GRID_AXES]> {
        match self.host_axes.is_empty() {
            true => Ok(std::array::from_fn(|position| self.axes.get(position).map_or(0, stride))),
            false => Err(Error::unsupported(format!(
                "a gradient takes arrays of up to {GRID_AXES} axes, unless they lie evenly in memory: copy them first"
            ))),
        }
    }

    /// `COLUMN_AXES`, in columns.wgsl.
    pub fn column_axes(&self) -> usize {
        let field = |(position, axis): (usize, &GridAxis)| Some(position << (4 * axis.column?));
        self.axes.iter().enumerate().filter_map(field).sum()
    }

    /// The invocations along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        let (rows, slices) = self.axes[1..].split_at(self.z_axis - 1);
        [&self.axes[..1], rows, slices].map(|axes| product(axes.iter().map(|axis| axis.count)))
    }

    /// How many items of a map's array one launch reaches.
    pub fn map_items(&self) -> usize {
        product(self.axes.iter().filter(|axis| axis.map != 0).map(|axis| axis.count))
    }

    /// A bit for each of the kernel's axes along which an operand's items differ.
    pub fn mask(&self, stride: Stride) -> u32 {
        self.axes.iter().enumerate().map(|(position, axis)| u32::from(stride(axis) != 0) << position).sum()
    }

    /// The bytes by which the host's axes move an operand in the launch of this number.
    fn host_offset(&self, mut launch: usize, stride: Stride) -> i64 {
        let mut offset = 0;
        for axis in &self.host_axes {
            offset += (launch % axis.count) as i64 * stride(axis);
            launch /= axis.count;
        }
        offset
    }
}

/// Picks one operand's stride.
pub(super) type Stride = fn(&GridAxis) -> i64;

/// An array as a kernel sees it: a batch of textures.
#[derive(Clone)]
pub(super) struct Operand {
    bytes: Bytes,
    /// One item, wherever it starts.
    view: View,
    texel_bytes: usize,
    /// Where the first item starts, in bytes.
    offset: usize,
    /// For each of the array's axes, the bytes from each item to the next.
    item_strides: Vec<i64>,
    /// The item axis that the kernel indexes itself.
    pub filter_axis: Axis,
    pub flags: SampleFlags,
    /// Whether an item has more than one axis.
    pub has_images: bool,
}

impl Operand {
    /// Each item is a texture along `texel_axes`. An axis past the last has one element.
    pub fn new(array: &Array, texel_axes: &[usize], channel_axis: Option<usize>) -> Result<Self> {
        let channels = channel_axis.map_or(1, |axis| array.side(axis));
        let format = Format::new(array.ty.component().unwrap_or(Component::F64), channels, Reading::Plain)?;
        let size = Size::from_slice(&Vec::from_iter(texel_axes.iter().map(|&axis| array.side(axis))))?;
        let view = View::new(size, format)
            .strides(Vec::from_iter(texel_axes.iter().map(|&axis| array.byte_stride(axis) as isize)))
            .channel_stride(channel_axis.map_or(0, |axis| array.byte_stride(axis) as isize));
        let item_stride = |axis: usize| if texel_axes.contains(&axis) { 0 } else { array.byte_stride(axis) };
        Ok(Self {
            bytes: array.bytes.clone(),
            view,
            texel_bytes: format.texel_bytes(),
            offset: array.offset * array.ty.bytes(),
            item_strides: (0..array.shape.len()).map(item_stride).collect(),
            filter_axis: Axis::SINGLE,
            has_images: texel_axes.len() > 1,
            flags: match array.ty {
                DataType::I64 => SampleFlags::SIGNED_64,
                DataType::U64 => SampleFlags::UNSIGNED_64,
                _ => SampleFlags::empty(),
            },
        })
    }

    pub fn texel_bytes(&self) -> usize {
        self.texel_bytes
    }

    /// The bytes from each item to the next along an axis of the array. It is 0 along a texel or filter axis.
    pub fn item_stride(&self, axis: usize) -> i64 {
        self.item_strides.get(axis).copied().unwrap_or(0)
    }

    /// Takes an axis of the array, which has `count` elements, from the grid and makes it the filter axis.
    pub fn filter_along(&mut self, axis: usize, count: usize) {
        let stride = self.item_strides.get_mut(axis).map_or(0, std::mem::take);
        self.filter_axis = Axis { stride, count: count as u64 };
    }

    /// Binds it as the texture `name`, which the kernel only reads, by plain loads. `axes` is its mask's override.
    pub fn bind_to(
        &self,
        launch: LaunchBuilder,
        [name, axes]: [&str; 2],
        (grid, number): (&Grid, usize),
        stride: Stride,
    ) -> Result<LaunchBuilder> {
        Ok(launch
            .set(axes, grid.mask(stride))
            .bind(name, &self.batch(grid, number, stride)?)
            .sample_flags(name, self.flags | SampleFlags::STAYS_INSIDE)
            .force_path(name, Path::Software))
    }

    /// It as a plain texture, where the array has no other axes.
    pub fn only_item(&self) -> Result<Texture> {
        self.view.clone().offset(self.offset).over(&self.bytes)
    }

    /// The batch that one launch reaches. Making its view proves that every item lies in the buffer.
    fn batch(&self, grid: &Grid, launch: usize, stride: Stride) -> Result<Texture> {
        let mut items = vec![Axis::SINGLE; ITEM_AXES];
        for (item, axis) in items.iter_mut().zip(&grid.axes).filter(|(_, axis)| stride(axis) != 0) {
            *item = Axis { stride: stride(axis), count: axis.count as u64 };
        }
        items[GRID_AXES] = self.filter_axis;
        let offset = self.offset.wrapping_add_signed(grid.host_offset(launch, stride) as isize);
        self.view.clone().offset(offset).items(items).over(&self.bytes)
    }
}

/// What a kernel over elementwise.wgsl works on.
pub(super) struct Elementwise {
    pub grid: Grid,
    pub source: Operand,
    pub sampler: Sampler,
    /// Its texels lie along the grid's first axis, or its first two.
    pub destination: Operand,
    /// The array of a field or of matrices.
    pub map: Option<Operand>,
    /// Those that go with matrices.
    pub displacements: Option<Operand>,
}

impl Elementwise {
    /// One with no map, which reads single texels.
    pub fn plain(grid: Grid, source: Operand, destination: Operand) -> Self {
        Self { grid, source, sampler: Sampler::nearest(), destination, map: None, displacements: None }
    }

    /// Starts it. `configure` supplies what the kernel declares beyond elementwise.wgsl.
    pub fn run(
        &self,
        kernel: &Kernel,
        configure: impl Fn(LaunchBuilder) -> LaunchBuilder,
    ) -> Result<Started> {
        self.run_each(|number| Ok(configure(self.launch(kernel, number, self.grid.size())?)))
    }

    /// Starts the launch that `make` gives for each index of the host's axes.
    pub fn run_each(&self, make: impl Fn(usize) -> Result<LaunchBuilder>) -> Result<Started> {
        for number in 1..product(self.grid.host_axes.iter().map(|axis| axis.count)) {
            make(number)?.run()?;
        }
        Started::new(make(0)?)
    }

    pub fn launch(&self, kernel: &Kernel, number: usize, size: [usize; 3]) -> Result<LaunchBuilder> {
        let grid = &self.grid;
        let mut counts = [1; GRID_AXES];
        counts.iter_mut().zip(&grid.axes).for_each(|(count, axis)| *count = axis.count);
        let destination = self.destination.batch(grid, number, |axis| axis.destination)?;
        let mut launch = destination
            .device()
            .launch(kernel, size)
            .set("RANK", grid.axes.len())
            .set("Z_AXIS", grid.z_axis)
            .set("ROWS", if grid.size()[1] > 1 { ROWS } else { 1 })
            .set("counts", counts)
            .set("SOURCE_AXES", grid.mask(|axis| axis.source))
            .bind("source", &self.source.batch(grid, number, |axis| axis.source)?)
            .sample_flags("source", self.source.flags)
            .bind("its_sampler", self.sampler)
            .bind("fetch", Sampler::nearest())
            .set("DESTINATION_AXES", grid.mask(|axis| axis.destination))
            .bind("destination", &destination)
            .sample_flags("destination", self.destination.flags);
        // A texture object lives for one launch here, so it pays for itself only where it blends.
        if self.sampler.state().precision != Precision::Fast {
            launch = launch.force_path("source", Path::Software);
        }
        if let Some(map) = &self.map {
            launch = map.bind_to(launch, ["map", "MAP_AXES"], (grid, number), |axis| axis.map)?;
        }
        if let Some(displacements) = &self.displacements {
            let names = ["displacements", "DISPLACEMENT_AXES"];
            launch = displacements.bind_to(launch, names, (grid, number), |axis| axis.displacements)?;
        }
        Ok(launch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(count: usize, stride: i64) -> GridAxis {
        GridAxis { count, source: -stride, destination: stride, ..GridAxis::default() }
    }

    #[test]
    fn packed_axes_merge_unless_a_matrix_weighs_one() {
        let column = GridAxis { column: Some(0), ..axis(2, 120) };
        let grid = Grid::new([axis(2, 1), axis(3, 2), axis(4, 6), axis(1, 0), axis(5, 24), column]);
        assert_eq!(
            grid,
            Grid { axes: vec![axis(2, 1), axis(3, 2), axis(20, 6), column], host_axes: vec![], z_axis: 2 }
        );
        assert_eq!(grid.column_axes(), 3);
    }

    #[test]
    fn the_host_loops_over_the_axes_that_do_not_fit() {
        let column = GridAxis { column: Some(0), ..axis(2, 1 << 20) };
        let grid = Grid::new((0..8).map(|power| axis(2, 3i64.pow(power))).chain([column]));
        assert_eq!(grid.axes.last(), Some(&column));
        let offsets = [0, 1, 2, 3].map(|launch| grid.host_offset(launch, |axis| axis.destination));
        assert_eq!(offsets, [0, 2187, 729, 2187 + 729]);
    }
}
