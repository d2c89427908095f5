//! The texture operations of the high IR. Each is whole: no filter, format or address mode shows in it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Effect, Pure, Scalar};

/// The item axes of a batched view.
pub const ITEM_AXES: usize = 8;

/// The colours that [`TextureKind::Slide`] keeps from one sample to the next. The last is the sample.
pub const SLICE_COLORS: usize = 14;

/// The taps along each axis that [`TextureKind::Taps`] gives: those of the widest filter.
pub const LISTED_TAPS: usize = 6;

/// How a kernel sees a texture's axes.
///
/// ```
/// # use trilerp_compiler as trilerp;
/// let cube = trilerp::Dimension::Cube;
/// assert_eq!((cube.axes(), cube.is_cube(), cube.is_layered()), (3, true, true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// `texture_1d`
    D1,
    /// `texture_2d`
    D2,
    /// `texture_3d`
    D3,
    /// `texture_2d_array`: the third axis counts layers.
    D2Array,
    /// `texture_cube`: six square layers, in the order +x, -x, +y, -y, +z, -z.
    Cube,
    /// `texture_cube_array`: six layers for each cube.
    CubeArray,
}

impl Dimension {
    /// That of a plain texture with one, two or three axes.
    #[doc(hidden)]
    pub const fn of_axes(axes: usize) -> Self {
        [Self::D1, Self::D2, Self::D3][axes - 1]
    }

    /// The number of axes of a texture that binds here.
    pub const fn axes(self) -> usize {
        match self {
            Self::D1 => 1,
            Self::D2 => 2,
            _ => 3,
        }
    }

    /// The number of axes along which texels are blended.
    #[doc(hidden)]
    pub const fn filtered_axes(self) -> usize {
        if self.is_layered() { 2 } else { self.axes() }
    }

    /// Whether the third axis counts layers.
    pub const fn is_layered(self) -> bool {
        matches!(self, Self::D2Array | Self::Cube | Self::CubeArray)
    }

    /// Whether the layers are faces of cubes.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::D1 => "1d",
            Self::D2 => "2d",
            Self::D3 => "3d",
            Self::D2Array => "2d_array",
            Self::Cube => "cube",
            Self::CubeArray => "cube_array",
        })
    }
}

/// A [`Dimension`] in the text form. Deriving these on the type itself would add them to its public traits.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Dimension", rename_all = "snake_case")]
enum DimensionName {
    D1,
    D2,
    D3,
    D2Array,
    Cube,
    CubeArray,
}

/// An operation on a texture. It is defined for any operands, so it has no guard.
///
/// Its first operand is the texture's `u32` slot, and its second the sampler's, if it has one. Outside a table a slot
/// is 0. A point has three `f32` and a texel three `i32`, with zeros for the axes that the texture lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextureOp {
    /// What it does.
    pub kind: TextureKind,
    /// The texture's binding.
    pub texture: u32,
    /// The texture's axes.
    #[serde(with = "DimensionName")]
    pub dimension: Dimension,
    /// The type of a channel's value.
    pub channel: Scalar,
    /// Whether the launch may write the texture.
    pub mutable: bool,
    /// Its part in a staged sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staging: Option<Staging>,
}

/// The parts of a sample whose texels a block copies to a tile. See tile.wgsl.
///
/// Each takes the sample's operands, then the tile's three `i32` sides, and then its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Staging {
    /// `(corner)`: notes where the taps of one of the block's corners lie.
    NoteCorner,
    /// `(margin, thread, threads)`: the whole block copies. It gives the tile's origin and limits.
    Fill,
    /// `(origin, limits)`: gives the sample.
    Sample,
}

impl Staging {
    /// The types of the operands that follow the sample's.
    pub fn takes(self) -> &'static [Scalar] {
        use Scalar::{I32, U32};
        match self {
            Self::NoteCorner => &[I32, I32, I32, U32],
            Self::Fill => &[I32, I32, I32, U32, U32, U32],
            Self::Sample => &[I32, I32, I32, I32, I32, I32, U32, U32, U32],
        }
    }
}

/// A sample or a gather of which a derivative is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Lookup {
    pub sampler: u32,
    pub compares: bool,
    pub has_gradients: bool,
    pub clamps_to_edge: bool,
    /// The component, if it is a gather.
    pub gathers: Option<u8>,
    /// The axis, if it is itself a sample's slope.
    pub along: Option<u8>,
}

/// What a [`TextureOp`] does, with the operands that follow its slots. `sampler` is a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum TextureKind {
    /// `(point, layer, offset, reference, level or two gradients)`: gives four filtered channels.
    Sample { sampler: u32, compares: bool, has_gradients: bool, clamps_to_edge: bool },
    /// `(point, layer, offset, reference)`: gives one channel of the four texels around the point.
    Gather { sampler: u32, compares: bool, component: u8 },
    /// `(a sample's operands)`: gives nine columns of four channels. See jacobians.wgsl, for this and the next two.
    Jacobian(Lookup),
    /// `(the lookup's operands, four channels, sums)`: adds those channels' terms to the texels' gradient, or else
    /// gives the lookup's tangent.
    Texels { lookup: Lookup, adds: bool },
    /// `(texel, level)`: gives the texel's `u32` place in a derivative.
    Number,
    /// `(texel, level)`: gives four channels.
    Load,
    /// `(texel, four channels)`
    Store,
    /// `(texel, u32)`: updates a texel as [`Atomic::Update`](super::Atomic::Update) does.
    Atomic(Pure),
    /// `(level)`: gives its width and height, its depth or layers, and the number of levels.
    Measure,
    /// `(texel, three fractions, item)`: samples one item of a batched view, where texel `i` sits at `i`.
    /// An item is [`ITEM_AXES`] indices, each of which is clamped to the view.
    SampleItem { sampler: u32 },
    /// `(texel, three fractions, slices, item)`: the same sample, as the last colour of new slices. Those are two
    /// `i32` and `SLICE_COLORS` colours. See sliding.wgsl.
    Slide { sampler: u32 },
    /// `(texel, three fractions, item)`: gives the same sample's derivative along each of three axes.
    Slopes { sampler: u32 },
    /// `(texel, three fractions, item)`: gives three texels for each of its [`LISTED_TAPS`], and then three weights.
    /// See adjoint.wgsl.
    Taps { sampler: u32 },
    /// `(texel, four channels, item)`
    StoreItem,
}

impl TextureOp {
    /// The sample or the gather that it is, or that it differentiates.
    pub fn lookup(self) -> Option<Lookup> {
        match self.kind {
            TextureKind::Sample { sampler, compares, has_gradients, clamps_to_edge } => {
                Some(Lookup { sampler, compares, has_gradients, clamps_to_edge, ..Lookup::default() })
            }
            TextureKind::Gather { sampler, compares, component } => {
                Some(Lookup { sampler, compares, gathers: Some(component), ..Lookup::default() })
            }
            TextureKind::Jacobian(lookup) | TextureKind::Texels { lookup, .. } => Some(lookup),
            _ => None,
        }
    }

    /// The sampler's binding, if it has one.
    pub fn sampler(self) -> Option<u32> {
        match self.kind {
            TextureKind::SampleItem { sampler }
            | TextureKind::Slide { sampler }
            | TextureKind::Slopes { sampler }
            | TextureKind::Taps { sampler } => Some(sampler),
            _ => self.lookup().map(|lookup| lookup.sampler),
        }
    }

    /// The number of slots with which its operands start.
    pub fn slots(self) -> usize {
        1 + usize::from(self.sampler().is_some())
    }

    /// The types of its operands.
    pub fn takes(self) -> Vec<Scalar> {
        use Scalar::{F32, I32, U32};
        let request = [F32, F32, F32, I32, I32, I32, I32, F32];
        let (texel, item) = ([I32; 3], [U32; ITEM_AXES]);
        let detail: &[Scalar] = match self.lookup() {
            Some(Lookup { has_gradients: true, .. }) => &[F32; 6],
            Some(Lookup { gathers: None, .. }) => &[F32],
            _ => &[],
        };
        let parts: &[&[Scalar]] = match self.kind {
            TextureKind::Sample { .. } | TextureKind::Gather { .. } | TextureKind::Jacobian(_) => {
                &[&request, detail]
            }
            TextureKind::Texels { .. } => &[&request, detail, &[F32; 4], &[U32, U32, I32, I32]],
            TextureKind::Load | TextureKind::Number => &[&texel, &[I32]],
            TextureKind::Store => &[&texel, &[self.channel; 4]],
            TextureKind::Atomic(_) => &[&texel, &[U32]],
            TextureKind::Measure => &[&[I32]],
            TextureKind::SampleItem { .. } | TextureKind::Slopes { .. } | TextureKind::Taps { .. } => {
                &[&texel, &[self.channel; 3], &item]
            }
            TextureKind::Slide { .. } => &[&texel, &[self.channel; 3], &self.gives(), &item],
            TextureKind::StoreItem => &[&texel, &[self.channel; 4], &item],
        };
        [&[U32; 2][..self.slots()], &parts.concat(), self.staging.map_or(&[][..], Staging::takes)].concat()
    }

    /// The number of indices of its item, which end its own operands.
    pub fn item_axes(self) -> usize {
        match self.kind {
            TextureKind::SampleItem { .. }
            | TextureKind::Slide { .. }
            | TextureKind::Slopes { .. }
            | TextureKind::Taps { .. }
            | TextureKind::StoreItem => ITEM_AXES,
            _ => 0,
        }
    }

    /// The types of its results.
    pub fn gives(self) -> Vec<Scalar> {
        match self.kind {
            _ if self.staging == Some(Staging::Fill) => Staging::Sample.takes()[3..].to_vec(),
            _ if self.effect() == Effect::Writes => Vec::new(),
            TextureKind::Measure => vec![Scalar::U32; 4],
            TextureKind::Number => vec![Scalar::U32],
            TextureKind::Jacobian(_) => vec![self.channel; 9 * 4],
            TextureKind::Slide { .. } => [&[Scalar::I32; 2][..], &[self.channel; 4 * SLICE_COLORS]].concat(),
            TextureKind::Slopes { .. } => vec![self.channel; 3 * 4],
            TextureKind::Taps { .. } => [Scalar::I32, self.channel].map(|ty| [ty; 3 * LISTED_TAPS]).concat(),
            _ => vec![self.channel; 4],
        }
    }

    pub(super) fn effect(self) -> Effect {
        match self.kind {
            TextureKind::Store | TextureKind::Atomic(_) | TextureKind::StoreItem => Effect::Writes,
            TextureKind::Texels { adds: true, .. } => Effect::Writes,
            _ if self.staging == Some(Staging::Sample) => Effect::Reads,
            _ if self.staging.is_some() => Effect::Writes,
            TextureKind::Load if self.mutable => Effect::Reads,
            _ => Effect::None,
        }
    }
}
