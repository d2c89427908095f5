//! `trilerp run`.

use crate::files::gradient;
use crate::{Folder, assert_close};

/// A folder whose `k.wgsl` has these declarations, and this body for an invocation `id`.
pub fn with_kernel(declarations: &str, body: &str) -> Folder {
    let folder = Folder::new();
    let entry = "@compute @workgroup_size(4, 2) fn main(@builtin(global_invocation_id) id: vec3u)";
    folder.write("k.wgsl", format!("{declarations}\n{entry} {{\n{body}\n}}\n"));
    folder
}

pub fn with_shift_kernel() -> Folder {
    let folder = with_kernel(
        "var src: texture_2d<f32>; var smp: sampler; var<uniform> shift: vec2f;
         var dst: texture_storage_2d<rgba32float, write>;",
        "let at = (vec2f(id.xy) + 0.5 + shift) / vec2f(textureDimensions(src));
         textureStore(dst, id.xy, textureSampleLevel(src, smp, at, 0.0));",
    );
    folder.save("row.npy", &[1, 4], &[0u8, 51, 102, 255]);
    folder
}

#[test]
fn samplers_and_formats_are_chosen_at_launch() {
    let folder = with_shift_kernel();
    let shifted = |flags: &str| {
        folder.ok(&format!("run k.wgsl --in src=row.npy --out dst=out.npy --format dst=r32float {flags}"));
        folder.load::<f32>("out.npy", &[1, 4])
    };
    assert_close(&shifted("--set shift=-0.5,0"), &[0.0, 0.1, 0.3, 0.7]);
    assert_close(&shifted("--set shift=-0.5,0 --sampler smp=repeat"), &[0.5, 0.1, 0.3, 0.7]);
    assert_close(
        &shifted("--set shift.x=1 --set shift.y=0 --format src=r8uscaled"),
        &[51.0, 102.0, 255.0, 255.0],
    );
}

#[test]
fn an_output_texture_suits_its_file() {
    let folder = with_shift_kernel();
    gradient().save(folder.path("in.png")).unwrap();
    let run = |flags: &str| folder.ok(&format!("run k.wgsl --in src=in.png --set shift=0,0 {flags}"));
    let open = |name| image::open(folder.path(name)).unwrap();
    let original = image::DynamicImage::from(gradient());

    run("--out dst=out.png");
    assert_eq!(open("out.png"), original.to_rgba8().into());
    run("--out dst=out.png --format dst=rgb16unorm");
    assert_eq!(open("out.png"), original.to_rgb16().into());
    run("--out dst=out.jpg");
    assert_eq!(open("out.jpg").color(), image::ColorType::Rgb8);
    run("--out dst=out.npy:1x1");
    assert_close(&folder.load("out.npy", &[1, 1, 4]), &[0.0, 0.0, 90.0 / 255.0, 1.0]);
}

#[test]
fn an_output_beyond_the_default_launch_gets_a_note() {
    let folder = with_shift_kernel();
    let notes = |flags: &str| {
        let line = format!("run k.wgsl --in src=row.npy --set shift=0,0 {flags}");
        let output = folder.command(&line).output().unwrap();
        assert!(output.status.success(), "{line}");
        String::from_utf8(output.stderr).unwrap()
    };
    let note = notes("--out dst=out.png:2x9");
    assert!(["`dst`", "4x1", "--size"].iter().all(|phrase| note.contains(phrase)), "{note}");
    assert_eq!(notes("--out dst=out.png:4x1"), "");
    assert_eq!(notes("--out dst=out.png:2x9 --size 1x1"), "");
}

#[test]
fn buffers_keep_their_scalar_type_and_lose_their_padding() {
    let folder = with_kernel(
        "var<storage, read_write> points: array<vec3f>; var<storage, read_write> tags: array<u64>;
         var<storage, read_write> count: atomic<i32>; var<uniform> first: u64; override gain: f32;",
        "if id.y > 0 || id.x >= arrayLength(&points) { return; }
         points[id.x] = points[id.x].zyx * gain; tags[id.x] = first - u64(id.x); atomicSub(&count, 1);",
    );
    folder.save("in.npy", &[2, 3], &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    folder.ok("run k.wgsl --in points=in.npy --out points=in.npy --out tags=tags.npy --out count=count.npy \
               --set gain=-2 --set first=18446744073709551615");
    assert_eq!(folder.load::<f32>("in.npy", &[2, 3]), [-6.0, -4.0, -2.0, -12.0, -10.0, -8.0]);
    assert_eq!(folder.load::<u64>("tags.npy", &[2]), [u64::MAX, u64::MAX - 1]);
    assert_eq!(folder.load::<i32>("count.npy", &[1]), [-2]);
}

#[test]
fn structs_keep_their_layout() {
    let folder = with_kernel(
        "struct Padded { a: f32, b: vec2f } struct Mixed { a: u32, b: i32 } struct Counted { n: u32, items: array<u32> }
         var<storage, read_write> padded: array<Padded>; var<storage, read_write> mixed: array<Mixed>;
         var<storage, read_write> counted: Counted; var<uniform> given: vec2f;",
        "if any(id > vec3u()) { return; } padded[0] = Padded(1, given); mixed[0] = Mixed(1, -1);
         counted.n = arrayLength(&counted.items);",
    );
    folder.save("given.npy", &[2], &[2f32, 3.0]);
    folder.ok("run k.wgsl --in given=given.npy --out padded=p.npy:1 --out mixed=m.npy --out counted=c.npy:2");
    assert_eq!(folder.load::<f32>("p.npy", &[1, 4]), [1.0, 0.0, 2.0, 3.0]);
    assert_eq!(folder.load::<u8>("m.npy", &[1, 8]), [1, 0, 0, 0, 255, 255, 255, 255]);
    assert_eq!(folder.load::<u32>("c.npy", &[3]), [2, 0, 0]);
}

#[test]
fn dims_gives_a_buffer_its_axes() {
    let folder = with_kernel(
        "var<storage> src: array<u32>; var<storage, read_write> dst: array<u32>;",
        "dst[4 * id.y + id.x] = src[4 * id.y + id.x] + 10 * id.y;",
    );
    folder.save("in.npy", &[3, 4], &[1u32; 12]);
    folder.ok("run k.wgsl --in src=in.npy --out dst=out.npy --dims 2");
    assert_eq!(folder.load::<u32>("out.npy", &[3, 4]), [[1; 4], [11; 4], [21; 4]].concat());
}

#[test]
fn a_kernel_may_span_files_and_have_several_entry_points() {
    let folder = with_kernel("var<storage, read_write> dst: array<u32>;", "dst[0] = 1;");
    folder.write("more.wgsl", "\u{feff}@compute @workgroup_size(1)\r\nfn other() { dst[0] = 2; }\r\n");
    folder.ok("run k.wgsl --include more.wgsl --entry other --out dst=out.npy:1");
    assert_eq!(folder.load::<u32>("out.npy", &[1]), [2]);
}

#[test]
fn a_finding_of_the_checked_device_is_a_failure() {
    let folder = Folder::new();
    folder.write(
        "racy.wgsl",
        "var<storage, read_write> sum: u32;\n@compute @workgroup_size(2) fn main() { sum += 1; }",
    );
    folder.fails(1, "run racy.wgsl --device checked --size 2 --out sum=sum.npy", &["a race", "racy.wgsl:2"]);
}
