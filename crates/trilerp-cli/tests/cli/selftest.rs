//! `trilerp selftest`, and through it the suite beside guard pages, as vector IR, and under each C compiler,
//! the sanitizers and Oclgrind.

use std::process::Command;

use crate::Folder;

fn rotation() -> usize {
    trilerp_conformance::rotation().unwrap() as usize
}

/// The option for one of so many parts: the one that lies `offset` past the rotation's.
fn part(offset: usize, parts: usize) -> String {
    format!("--part {}/{parts}", (rotation() + offset) % parts + 1)
}

/// The instruction sets of `cpu` that this machine has, the widest first.
fn instruction_sets() -> Vec<&'static str> {
    let opens = |isa: &&str| trilerp::Device::open(&format!("cpu:isa={isa}")).is_ok();
    ["avx512", "avx2"].into_iter().filter(opens).chain(["baseline"]).collect()
}

fn assert_passes_on_cpu(folder: &Folder, options: &str, selection: &str, variables: &[(&str, &str)]) {
    assert_passes(folder, &format!("cpu:isa={options}"), selection, variables);
}

/// Runs some of the quick suite. A notice would mean that the interpreter stood in, unless the machine is just busy.
fn assert_passes(folder: &Folder, device: &str, selection: &str, variables: &[(&str, &str)]) {
    let line = format!("selftest --quick {selection} --device {device}");
    let output = folder.command(&line).envs(variables.iter().copied()).output().unwrap();
    let [report, notices] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let is_native = notices.lines().all(|notice| notice.contains("still compiling"));
    assert!(output.status.success() && is_native, "{variables:?} {line}: {notices}{report}");
}

#[test]
fn it_runs_the_cases_that_match() {
    let report = Folder::new().ok("selftest --device interp --filter frame-loop");
    assert!(report.contains("frame-loop") && report.contains("passed"), "{report}");
}

#[test]
fn a_run_that_checks_nothing_fails() {
    // This case needs wgpu.
    for (filter, cause) in [("original-source", "every case was skipped"), ("no-such-case", "no case has")] {
        let output = Folder::new().command(&format!("selftest --filter {filter}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_part_of_the_suite_passes_on_cpu() {
    let (folder, widest) = (Folder::new(), instruction_sets()[0]);
    for selection in ["--filter signed-zeros/f32", "--filter compare-exchange/u32", &part(0, 23)] {
        assert_passes_on_cpu(&folder, widest, selection, &[]);
    }
}

/// The operators include those that are built from others where the CPU lacks them.
#[test]
fn a_part_of_the_suite_passes_with_vectors_of_128_bits() {
    let folder = Folder::new();
    for (offset, options) in ["baseline", "baseline,only-sse2"].into_iter().enumerate() {
        for selection in ["--filter operators/f", &part(offset, 47)] {
            assert_passes_on_cpu(&folder, options, selection, &[]);
        }
    }
}

/// A few cases from each of the groups that have small data and many kinds of access.
fn small_selections(offset: usize) -> [String; 4] {
    ["random-programs/", "load/", "store/", "property/seed"]
        .map(|group| format!("--filter {group} {}", part(offset, 11)))
}

#[test]
fn the_vector_ir_stays_in_bounds_at_each_width() {
    let folder = Folder::new();
    for (offset, lanes) in [4, 8, 16].into_iter().enumerate() {
        let masks = ["absent", "words", "free"][(rotation() + offset) % 3];
        let threads = 1 + (rotation() + offset) % 2;
        for selection in small_selections(offset) {
            assert_passes(
                &folder,
                &format!("interp:vector-ir={lanes}-{masks},threads={threads}"),
                &selection,
                &[],
            );
        }
    }
}

/// The interpreter has windows whatever the CPU.
#[test]
fn windows_stay_in_bounds() {
    let folder = Folder::new();
    for selection in ["--filter mapped/2d", "--filter warp/paths"] {
        assert_passes(&folder, "interp:vector-ir=16-free", selection, &[]);
    }
}

#[test]
#[cfg(unix)]
fn native_code_touches_no_guard_page() {
    let folder = Folder::new();
    let modes = instruction_sets().into_iter().flat_map(|isa| ["before", "after"].map(|side| (isa, side)));
    for (offset, (isa, side)) in modes.enumerate() {
        for selection in small_selections(3 + offset) {
            assert_passes_on_cpu(&folder, &format!("{isa},guard-pages={side}"), &selection, &[]);
        }
    }
}

/// The suite's largest kernels take a C compiler minutes, so these are small ones.
fn assert_passes_through_cc(folder: &Folder, isa: &str, offset: usize, variables: &[(&str, &str)]) {
    for selection in small_selections(offset).iter().map(String::as_str).chain(["--filter signed-zeros/f32"])
    {
        assert_passes_on_cpu(folder, &format!("{isa},compiler=cc"), selection, variables);
    }
}

#[test]
#[ignore = "needs gcc and clang-19"]
fn each_compiler_passes_a_part_of_the_suite_at_each_width() {
    let builds =
        instruction_sets().into_iter().flat_map(|isa| ["gcc", "clang-19"].map(|compiler| (compiler, isa)));
    for (offset, (compiler, isa)) in builds.enumerate() {
        assert_passes_through_cc(&Folder::new(), isa, offset, &[("CC", compiler)]);
    }
}

#[test]
#[ignore = "needs gcc, with its sanitizers"]
fn the_sanitizers_find_nothing() {
    let runtime = Command::new("gcc").arg("-print-file-name=libasan.so").output().unwrap().stdout;
    let variables = [
        ("CC", "gcc -fsanitize=address,undefined -fno-sanitize-recover=all"),
        ("LD_PRELOAD", str::from_utf8(&runtime).unwrap().trim()),
        ("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1"),
    ];
    let choices = instruction_sets();
    let isa = choices[rotation() % choices.len()];
    assert_passes_through_cc(&Folder::new(), isa, 0, &variables);
}

#[test]
#[ignore = "needs clang-19"]
fn the_code_compiles_for_aarch64() {
    let folder = Folder::new();
    folder.write("both", r#"clang-19 --target=aarch64-linux-gnu -c "$@" 2>/dev/null && clang-19 "$@""#);
    assert_passes_through_cc(&folder, "baseline", 1, &[("CC", "sh both")]);
}

#[test]
#[ignore = "needs Oclgrind"]
fn oclgrind_finds_nothing_in_a_sample_of_the_suite() {
    let always =
        ["workgroup/uneven", "bounds", "atomics/", "language/subgroups", "printf/lines", "table/with"];
    // It runs kernels too slowly for the cases with large data.
    let in_rotation = ["matrix/", "store/", "transfer/", "random-programs/"];
    let selections = always.map(|filter| format!("--filter {filter}")).into_iter();
    let selections = selections.chain(in_rotation.map(|filter| format!("--filter {filter} {}", part(0, 4))));
    for selection in selections {
        let folder = Folder::new();
        let output = folder
            .command(&format!("selftest --device opencl --quick {selection}"))
            .env("OPENCL_DYLIB_PATH", "/usr/lib/oclgrind/liboclgrind-rt.so")
            // Its optimiser merges loads of different widths under the widest alignment, and then blames the kernel.
            .env("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")
            .envs([("OCLGRIND_DATA_RACES", "1"), ("OCLGRIND_CHECK_API", "1"), ("RAYON_NUM_THREADS", "1")])
            .env("OCLGRIND_LOG", folder.path("log"))
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.contains("Oclgrind"), "{selection}: {printed}");
        assert_eq!(String::from_utf8_lossy(&folder.read("log")), "", "{selection}");
    }
}
