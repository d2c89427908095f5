//! Runs the stages on a device. Each also runs on the CPU, from the same input.

use std::cell::RefCell;
use std::collections::BTreeMap;

use trilerp::{Buffer, Device, Format, LaunchBuilder, Result, Texture};
use vello_encoding::{
    Encoding, LineSoup, PathMonoid, RenderConfig, Resolver, WorkgroupCounts, WorkgroupSize,
};
use vello_shaders::cpu::{self, CpuBinding};
use vello_shaders::{ComputeShader, SHADERS};

use super::memory::Memory;
use super::memory::Slot::{self, *};
use super::scene::{BACKGROUND, SIZE};
use super::{agreement, kernel};

/// The elements in each buffer that a stage allocates from. Vello's own sizes suit far larger scenes.
const CAPACITY: u32 = 1 << 16;

/// How many workgroups a stage takes.
#[derive(Clone, Copy)]
enum Grid {
    Direct(WorkgroupSize),
    /// As many as the stage before wrote to [`Slot::Workgroups`].
    Indirect,
}

type OnCpu = fn(u32, &[CpuBinding]);

/// Compares the CPU's result with the device's, and returns the slots that it has thereby dealt with.
type Agreement = fn(&Memory, &Memory) -> &'static [Slot];

pub struct Pipeline {
    device: Device,
    counts: WorkgroupCounts,
    buffers: BTreeMap<Slot, Buffer<u32>>,
    gradients: Texture,
}

impl Pipeline {
    pub fn new(device: &Device, encoding: &Encoding) -> Result<Self> {
        let (mut resolver, mut scene) = (Resolver::new(), Vec::new());
        let (layout, ramps, _) = resolver.resolve(encoding, &mut scene);
        let RenderConfig { gpu: mut config, workgroup_counts: counts, buffer_sizes: sizes } =
            RenderConfig::new(&layout, SIZE[0] as u32, SIZE[1] as u32, &BACKGROUND);
        for groups in [counts.path_scan, counts.draw_leaf, counts.clip_leaf, counts.coarse] {
            assert!(groups.0 > 1, "the scene is too small to test a stage across workgroups: {counts:?}");
        }
        [config.lines_size, config.binning_size, config.tiles_size, config.seg_counts_size] = [CAPACITY; 4];
        [config.segments_size, config.blend_size, config.ptcl_size] = [CAPACITY; 3];

        let one_workgroup_of_sums = 256 * size_of::<PathMonoid>() as u32;
        let bytes = [
            (TagSums, one_workgroup_of_sums),
            (TagSumsOfSums, one_workgroup_of_sums),
            (TagSumPrefixes, one_workgroup_of_sums),
            (TagPrefixes, sizes.path_monoids.size_in_bytes()),
            (PathBoxes, sizes.path_bboxes.size_in_bytes()),
            (Bump, sizes.bump_alloc.size_in_bytes()),
            (DrawSums, sizes.draw_reduced.size_in_bytes()),
            (DrawPrefixes, sizes.draw_monoids.size_in_bytes()),
            (Clips, sizes.clip_inps.size_in_bytes()),
            (ClipSums, sizes.clip_bics.size_in_bytes()),
            (OpenClips, sizes.clip_els.size_in_bytes()),
            (ClipBoxes, sizes.clip_bboxes.size_in_bytes()),
            (DrawBoxes, sizes.draw_bboxes.size_in_bytes()),
            (BinHeaders, sizes.bin_headers.size_in_bytes()),
            (Paths, sizes.paths.size_in_bytes()),
            (Workgroups, sizes.indirect_count.size_in_bytes()),
            (InfoAndBins, 4 * (layout.bin_data_start + CAPACITY)),
            (Lines, 24 * CAPACITY),
            (Crossings, 8 * CAPACITY),
            (Segments, 24 * CAPACITY),
            (Commands, 4 * (agreement::first_spare_command(&config) + CAPACITY)),
            (BlendSpill, 4 * CAPACITY),
        ];
        let mut buffers = BTreeMap::from([
            (Config, device.buffer(&[config])?.cast()?),
            (Scene, device.buffer(&scene)?.cast()?),
            // Not zeros, which a stage must write.
            (Tiles, device.buffer(&vec![u32::MAX; 2 * CAPACITY as usize])?),
        ]);
        for (slot, bytes) in bytes {
            buffers.insert(slot, device.zeros(bytes as usize / 4)?);
        }
        let ramps_size = [ramps.width as usize, ramps.height as usize];
        let gradients = device.texture(ramps_size, Format::RGBA8_UNORM, ramps.data)?;
        Ok(Self { device: device.clone(), counts, buffers, gradients })
    }

    /// Runs every stage before `fine`.
    #[rustfmt::skip]
    pub fn check_stages(&self) -> Result<()> {
        use Grid::{Direct, Indirect};
        use agreement::exact;

        let (s, n) = (&SHADERS, &self.counts);
        let stages: [(_, OnCpu, _, &[Slot], Agreement); 16] = [
            (&s.pathtag_reduce, cpu::pathtag_reduce, Direct(n.path_reduce), &[Config, Scene, TagSums], exact),
            (&s.pathtag_scan_small, cpu::pathtag_scan, Direct(n.path_scan), &[Config, Scene, TagSums, TagPrefixes], exact),
            (&s.bbox_clear, cpu::bbox_clear, Direct(n.bbox_clear), &[Config, PathBoxes], exact),
            (&s.flatten, cpu::flatten, Direct(n.flatten),
                &[Config, Scene, TagPrefixes, PathBoxes, Bump, Lines], agreement::lines),
            (&s.draw_reduce, cpu::draw_reduce, Direct(n.draw_reduce), &[Config, Scene, DrawSums], exact),
            (&s.draw_leaf, cpu::draw_leaf, Direct(n.draw_leaf),
                &[Config, Scene, DrawSums, PathBoxes, DrawPrefixes, InfoAndBins, Clips], agreement::info),
            (&s.clip_reduce, cpu::clip_reduce, Direct(n.clip_reduce), &[Clips, PathBoxes, ClipSums, OpenClips], exact),
            (&s.clip_leaf, cpu::clip_leaf, Direct(n.clip_leaf),
                &[Config, Clips, PathBoxes, ClipSums, OpenClips, DrawPrefixes, ClipBoxes], exact),
            (&s.binning, cpu::binning, Direct(n.binning),
                &[Config, DrawPrefixes, PathBoxes, ClipBoxes, DrawBoxes, Bump, InfoAndBins, BinHeaders], agreement::bins),
            (&s.tile_alloc, cpu::tile_alloc, Direct(n.tile_alloc),
                &[Config, Scene, DrawBoxes, Bump, Paths, Tiles], agreement::paths),
            (&s.path_count_setup, cpu::path_count_setup, Direct(n.path_count_setup), &[Bump, Workgroups], exact),
            (&s.path_count, cpu::path_count, Indirect, &[Config, Bump, Lines, Paths, Tiles, Crossings], agreement::crossings),
            (&s.backdrop_dyn, cpu::backdrop, Direct(n.backdrop), &[Config, Bump, Paths, Tiles], exact),
            (&s.coarse, cpu::coarse, Direct(n.coarse),
                &[Config, Scene, DrawPrefixes, BinHeaders, InfoAndBins, Paths, Tiles, Bump, Commands], agreement::commands),
            (&s.path_tiling_setup, cpu::path_tiling_setup, Direct(n.path_tiling_setup), &[Bump, Workgroups, Commands], exact),
            (&s.path_tiling, cpu::path_tiling, Indirect, &[Bump, Crossings, Lines, Paths, Tiles, Segments], agreement::segments),
        ];
        for (shader, on_cpu, grid, slots, agree) in stages {
            self.check_stage(shader, on_cpu, grid, slots, agree)?;
        }
        self.check_scan_of_three_levels()
    }

    fn check_stage(
        &self,
        shader: &ComputeShader,
        on_cpu: OnCpu,
        grid: Grid,
        slots: &[Slot],
        agree: Agreement,
    ) -> Result<()> {
        let groups = match grid {
            Grid::Direct((x, ..)) => x,
            Grid::Indirect => self.buffers[&Workgroups].read()?[0],
        };
        let read = |slot| Ok(RefCell::new(self.buffers[slot].cast::<u8>()?.read()?));
        let copies = slots.iter().map(read).collect::<Result<Vec<_>>>()?;
        on_cpu(groups, &copies.iter().map(CpuBinding::BufferRW).collect::<Vec<_>>());
        let words = copies.iter().map(|bytes| bytemuck::pod_collect_to_vec(&bytes.borrow()));
        let expected = Memory(slots.iter().copied().zip(words).collect());

        self.launch(shader, grid, slots)?.run()?;
        let actual = self.read(slots)?;
        let compared = agree(&expected, &actual);
        for &slot in slots.iter().filter(|slot| !compared.contains(slot)) {
            agreement::assert_same(format_args!("{slot:?}"), expected.words(slot), actual.words(slot));
        }
        Ok(())
    }

    /// Vello scans a huge scene's tags by other shaders, which must give what the scan of two levels gave.
    fn check_scan_of_three_levels(&self) -> Result<()> {
        let (prefixes, one) = (&self.buffers[&TagPrefixes], Grid::Direct((1, 1, 1)));
        let expected = prefixes.read()?;
        prefixes.clear()?;
        self.launch(&SHADERS.pathtag_reduce2, one, &[TagSums, TagSumsOfSums])?.run()?;
        self.launch(&SHADERS.pathtag_scan1, one, &[TagSums, TagSumsOfSums, TagSumPrefixes])?.run()?;
        let slots = [Config, Scene, TagSumPrefixes, TagPrefixes];
        self.launch(&SHADERS.pathtag_scan_large, Grid::Direct(self.counts.path_scan), &slots)?.run()?;
        agreement::assert_same("the scan of three levels", &expected, &prefixes.read()?);
        Ok(())
    }

    /// The outlines of all paths.
    pub fn lines(&self) -> Result<Vec<LineSoup>> {
        let memory = self.read(&[Bump, Lines])?;
        Ok(memory.items(Lines)[..memory.bump().lines as usize].to_vec())
    }

    /// Runs a variant of the last stage, and returns the picture. Those that take samples need `masks`.
    pub fn fine(&self, shader: &ComputeShader, masks: Option<&[u8]>) -> Result<Vec<[u8; 4]>> {
        let picture = self.device.zeros_texture(SIZE, Format::RGBA8_UNORM)?;
        let slots = [Config, Segments, Commands, InfoAndBins, BlendSpill];
        let mut launch = self
            .launch(shader, Grid::Direct(self.counts.fine), &slots)?
            .bind("output", &picture)
            .bind("gradients", &self.gradients)
            .bind("image_atlas", &self.device.zeros_texture([1, 1], Format::RGBA8_UNORM)?);
        if let Some(masks) = masks {
            launch = launch.bind("mask_lut", &self.device.buffer(masks)?);
        }
        launch.run()?;
        picture.read()
    }

    /// A launch with `slots` as its first bindings.
    fn launch(&self, shader: &ComputeShader, grid: Grid, slots: &[Slot]) -> Result<LaunchBuilder> {
        let kernel = kernel(shader)?;
        let launch = match grid {
            Grid::Direct((x, y, z)) => {
                let size: [_; 3] =
                    std::array::from_fn(|axis| ([x, y, z][axis] * shader.workgroup_size[axis]) as usize);
                self.device.launch(&kernel, size)
            }
            Grid::Indirect => self.device.launch_indirect(&kernel, &self.buffers[&Workgroups].slice(..3)?),
        };
        let declarations = shader.wgsl.code.split("@binding(").skip(1);
        let names =
            declarations.map(|text| text.split(':').next().unwrap().split_whitespace().last().unwrap());
        Ok(names.zip(slots).fold(launch, |launch, (name, slot)| {
            launch.bind(name, &self.buffers[slot].cast::<u8>().unwrap())
        }))
    }

    fn read(&self, slots: &[Slot]) -> Result<Memory> {
        slots.iter().map(|&slot| Ok((slot, self.buffers[&slot].read()?))).collect::<Result<_>>().map(Memory)
    }
}
