//! The vendors' compilers on every kernel of the quick suite and of Vello.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use trilerp::testing::{compile, simulated_gpu};
use trilerp::{DeviceOptions, Explanation, Path, Result};
use trilerp_conformance::Effort;

use crate::{assert_passes, output_of, vello};

/// Starting a compiler costs more than most kernels do, so they go through in batches.
const BATCH: usize = 40;

struct Batch {
    /// Its kernels are `kernel_0` and so on.
    source: String,
    plans: Vec<Option<Vec<Explanation>>>,
}

/// Runs the suite as this GPU would, and gives the kernels that it would compile.
fn batches(architecture: &str) -> Result<Vec<Batch>> {
    let programs = Arc::new(Mutex::new(BTreeMap::new()));
    let collected = programs.clone();
    let device = simulated_gpu(architecture, move |source, plan| {
        _ = collected.lock().unwrap().entry(source.to_owned()).or_insert(Some(plan.to_vec()))
    })?;
    // A derivative drops the reads that it does not need, so its plan does not say what its code must hold.
    assert_passes(&device, Effort::Quick, "derivatives/");
    programs.lock().unwrap().values_mut().for_each(|plan| *plan = None);
    assert_passes(&device, Effort::Quick, "");
    vello::check(&device)?;
    let programs = Vec::from_iter(std::mem::take(&mut *programs.lock().unwrap()));
    println!("{architecture}: {} kernels", programs.len());
    let batch = |programs: &[(String, Option<Vec<Explanation>>)]| {
        let split = |source: &str| source.find("\nstruct alignas(16) Arguments").unwrap();
        let mut source = programs[0].0[..split(&programs[0].0)].to_owned();
        for (index, (text, _)) in programs.iter().enumerate() {
            let kernel = text[split(text)..]
                .replace("trilerp_kernel", &format!("kernel_{index}"))
                .replace("trilerp_function", &format!("kernel_{index}_function"));
            source += &format!("namespace n{index} {{{kernel}}}\n");
        }
        Batch { source, plans: programs.iter().map(|(_, plan)| plan.clone()).collect() }
    };
    Ok(programs.chunks(BATCH).map(batch).collect())
}

impl Batch {
    /// `listing` must hold texture `instructions` in just the kernels whose plan says so, or in their callees.
    /// One of `heads` starts each line that names a kernel or a callee.
    fn check(&self, listing: &str, heads: &[&str], instructions: &[&str]) {
        let mut uses = BTreeMap::<usize, bool>::new();
        let mut kernel = None;
        for line in listing.lines() {
            if heads.iter().any(|head| line.starts_with(head))
                && let Some((_, name)) = line.rsplit_once("kernel_")
            {
                kernel = name.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().ok();
            }
            if let Some(kernel) = kernel {
                *uses.entry(kernel).or_default() |= instructions.iter().any(|each| line.contains(each));
            }
        }
        assert_eq!(uses.len(), self.plans.len());
        for (plan, uses_unit) in self.plans.iter().zip(uses.into_values()) {
            let Some(plan) = plan else { continue };
            let plans_unit = plan.iter().any(|explanation| explanation.path != Path::Software);
            // A table's kernel holds every path, whichever its slots take today. Some reads need no texel.
            let either_is_right = match uses_unit {
                true => plan.iter().any(|explanation| explanation.reason.contains("table")),
                false => plan.iter().any(|explanation| explanation.texture.starts_with("unread_")),
            };
            assert!(
                uses_unit == plans_unit || either_is_right,
                "texture instructions: {uses_unit}, plan: {plan:?}"
            );
        }
    }
}

fn assert_takes(batches: &[Batch], paths: &[Path]) {
    let taken = |path: &Path| {
        batches
            .iter()
            .flat_map(|batch| batch.plans.iter().flatten().flatten())
            .any(|explanation| explanation.path == *path)
    };
    assert_eq!(
        Vec::from_iter([Path::Hardware, Path::Assisted, Path::Software].into_iter().filter(taken)),
        paths
    );
}

/// What a program prints for a file with these bytes.
fn on_file(program: &str, options: &str, bytes: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    output_of(Command::new(program).args(options.split(' ')).arg(file.path()))
}

#[test]
#[ignore = "needs clang-19, and NVRTC from pip's nvidia-cuda-nvrtc-cu12"]
fn nvrtc_and_clang_compile_every_kernel_as_planned() -> Result<()> {
    const TEXTURE: &[&str] = &["tex.1d", "tex.2d", "tex.3d", "tld4.", "sust."];
    let batches = batches("sm_90")?;
    assert_takes(&batches, &[Path::Hardware, Path::Assisted, Path::Software]);
    // Only machine code shows that the assembler takes the source's inline PTX.
    let with_surfaces = batches.iter().find(|batch| batch.source.contains("sust.b.3d")).unwrap();
    compile(&with_surfaces.source, "sm_90", &[])?;
    batches.par_iter().try_for_each(|batch| {
        batch.check(&String::from_utf8_lossy(&compile(&batch.source, "compute_90", &[])?), &[".visible .entry ", ".func "], TEXTURE);
        let options = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib -Xclang -target-feature -Xclang +ptx70 -O0 -w -S -o -";
        let ptx = on_file("clang-19", options, batch.source.as_bytes());
        assert_eq!(ptx.matches(".entry kernel_").count(), batch.plans.len());
        Ok(())
    })
}

fn disassembly(batch: &Batch, architecture: &str) -> Result<String> {
    Ok(on_file("llvm-objdump-19", "-d --no-leading-addr", &compile(&batch.source, architecture, &["-O1"])?))
}

#[test]
#[ignore = "needs llvm-19, and hipRTC from ROCm"]
fn hiprtc_samples_in_hardware_on_rdna_as_planned() -> Result<()> {
    let batches = batches("gfx1100")?;
    assert_takes(&batches, &[Path::Hardware, Path::Assisted, Path::Software]);
    batches.iter().try_for_each(|batch| {
        disassembly(batch, "gfx1100").map(|listing| batch.check(&listing, &["<"], &["image_sample"]))
    })
}

#[test]
#[ignore = "needs llvm-19, and hipRTC from ROCm"]
fn hiprtc_samples_in_software_on_cdna() -> Result<()> {
    let batches = batches("gfx942")?;
    assert_takes(&batches, &[Path::Software]);
    for batch in &batches {
        let listing = disassembly(batch, "gfx942")?;
        assert!(listing.contains("global_load") && !listing.contains("image_"));
        compile(&batch.source, "gfx90a", &["-O1"])?;
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn precompiling_fills_a_folder_for_each_architecture() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let options = DeviceOptions::default().precompiled(folder.path());
    for (names, entries) in [("sm_80,compute_75", 2), ("sm_80", 2), ("gfx1100", 3)] {
        assert_passes(&options.open(&format!("precompile:{names}"))?, Effort::Quick, "foreign-names");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), entries);
    }
    assert!(options.open("precompile:sm_80,gfx942").unwrap_err().to_string().contains("two runs"));
    Ok(())
}
