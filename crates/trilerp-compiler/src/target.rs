//! What a device can do, as data.

use crate::{Component, Format, Reading};

/// The limits of a device's texture unit.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureUnit {
    /// Linear memory must start at a multiple of this many bytes.
    pub base_alignment: u64,
    /// Rows in linear memory must be a multiple of this many bytes apart.
    pub pitch_alignment: u64,
    /// The largest distance between rows, in bytes.
    pub max_pitch: u64,
    /// The largest 2D texture over linear memory.
    pub max_pitched: [u64; 2],
    /// The largest tiled 2D texture.
    pub max_tiled_2d: [u64; 2],
    /// The largest tiled 3D texture.
    pub max_tiled_3d: [u64; 3],
    /// The largest texture that can be gathered from.
    pub max_gather: [u64; 2],
    /// Whether gathering works on linear memory as well as on tiles.
    pub gathers_pitched: bool,
    /// The most texels in a buffer that is read through the unit.
    pub max_buffer_texels: u64,
}

impl TextureUnit {
    /// NVIDIA's, as an H200 reports it.
    pub const NVIDIA: Self = Self {
        base_alignment: 512,
        pitch_alignment: 32,
        max_pitch: 2_097_120,
        max_pitched: [131_072, 65_000],
        max_tiled_2d: [131_072, 65_536],
        max_tiled_3d: [16_384; 3],
        max_gather: [32_768; 2],
        gathers_pitched: true,
        max_buffer_texels: 1 << 28,
    };

    /// Whether it can fetch the bits of texels of this format.
    pub fn fetches(&self, format: Format) -> bool {
        format.channels() != 3 && format.component() != Component::F64
    }

    /// Whether it can blend texels of this format.
    pub fn filters(&self, format: Format) -> bool {
        let blends_component = format.component().is_float() || format.component().bytes() <= 2;
        // Narrow sRGB formats are optional in graphics APIs, so only the four-channel one is relied on.
        let decodes = format.reading() != Reading::Srgb || format.channels() == 4;
        self.fetches(format) && blends_component && decodes && format.reading() != Reading::Integer
    }
}

/// How a device likes invocations to be grouped, where a kernel leaves that free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocking {
    /// Threads in a block: a power of two.
    pub threads: u32,
    /// The most invocations that one thread should run side by side: a power of two.
    pub max_coarsening: u32,
}

/// A device, as far as the compiler cares.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Its texture unit, if it has one.
    pub texture_unit: Option<TextureUnit>,
    /// How to regroup invocations. `None` keeps the kernel's own workgroups.
    pub blocking: Option<Blocking>,
    /// Whether a block's threads run in lockstep, so that any barrier is already met.
    pub lockstep: bool,
    /// The most blocks along each axis of a launch.
    pub max_blocks: [u32; 3],
    /// How many blocks fill the device, for a grid that loops.
    pub resident_blocks: u32,
    /// The most workgroup memory, in bytes.
    pub max_workgroup_bytes: u64,
    /// The most bytes of launch arguments.
    pub max_argument_bytes: usize,
}

impl Target {
    /// The interpreter.
    pub const INTERPRETER: Self = Self {
        texture_unit: None,
        blocking: Some(Blocking { threads: 512, max_coarsening: 1 }),
        lockstep: true,
        max_blocks: [u32::MAX; 3],
        resident_blocks: 256,
        max_workgroup_bytes: 1 << 20,
        max_argument_bytes: 1 << 20,
    };

    /// An NVIDIA GPU, with an H200's limits.
    pub const CUDA: Self = Self {
        texture_unit: Some(TextureUnit::NVIDIA),
        blocking: Some(Blocking { threads: 256, max_coarsening: 4 }),
        lockstep: false,
        max_blocks: [i32::MAX as u32, 65_535, 65_535],
        resident_blocks: 132 * 8,
        max_workgroup_bytes: 48 << 10,
        max_argument_bytes: 4096,
    };
}
