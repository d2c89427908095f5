//! Bindings that are missing, misnamed or mistyped.

use trilerp::{Device, Format, Kernel, LaunchBuilder, Sampler};

use crate::{device, refused};

const SOURCE: &str = "
    struct Params { scale: f32, size: vec2u }
    override gain: f32;
    var src: texture_2d<f32>;
    var smp: sampler;
    var<uniform> params: Params;
    var<storage, read_write> dst: array<vec4f>;
    @compute @workgroup_size(1)
    fn main() { dst[params.size.x] = textureSampleLevel(src, smp, vec2f(params.scale), 0) * gain; }";

const NAMES: [&str; 5] = ["`gain`", "`src`", "`smp`", "`params`", "`dst`"];

/// A launch that has all it needs, but for `omitted`.
fn launch_without(device: &Device, omitted: &str) -> LaunchBuilder {
    let (src, dst) =
        (device.zeros_texture([2, 2], Format::R32_FLOAT).unwrap(), device.zeros::<f32>(8).unwrap());
    let names = ["gain", "src", "smp", "params.scale", "params.size", "dst"];
    let launch = device.launch(&Kernel::from_wgsl(SOURCE).unwrap(), 1);
    names.into_iter().filter(|&name| name != omitted).fold(launch, |launch, name| match name {
        "src" => launch.bind(name, &src),
        "smp" => launch.bind(name, Sampler::linear()),
        "dst" => launch.bind(name, &dst),
        "params.size" => launch.set(name, [1, 1]),
        _ => launch.set(name, 1),
    })
}

fn launch(device: &Device) -> LaunchBuilder {
    launch_without(device, "")
}

#[track_caller]
fn refused_with_names(launch: LaunchBuilder, words: &[&str]) {
    refused(launch.run(), &[words, &NAMES].concat());
}

#[test]
fn a_missing_one_is_named_with_its_type() {
    let device = device();
    launch(&device).run().unwrap();
    refused_with_names(launch_without(&device, "src"), &["`src` (texture_2d<f32>) was given nothing"]);
    refused_with_names(launch_without(&device, "smp"), &["`smp` (sampler) was given nothing"]);
    refused_with_names(launch_without(&device, "gain"), &["`gain` (override f32) was given nothing"]);
    refused_with_names(launch_without(&device, "dst"), &["array<vec4<f32>>) was given nothing"]);
    refused_with_names(launch_without(&device, "params.size"), &["no value for `params.size`"]);
}

#[test]
fn a_wrong_name_gets_those_that_exist() {
    let device = device();
    refused_with_names(launch(&device).bind("sampler", Sampler::linear()), &["no binding `sampler`"]);
    refused_with_names(launch(&device).set("parms.scale", 1), &["no binding `parms`"]);
    refused(
        launch(&device).set("params.scal", 1).run(),
        &["`params.scal`", "`scale` (f32)", "`size` (vec2<u32>)"],
    );
    for path in ["params.size.z", "params.size[2]", "params.size[", "params..", "params[0]", "params.scale.é"]
    {
        refused(launch(&device).set(path, 1).run(), &[path]);
    }
}

#[test]
fn a_wrong_resource_gets_what_was_expected() {
    let device = device();
    let floats = |count| device.zeros::<f32>(count).unwrap();
    let texture = |size: &[usize], format| {
        device.zeros_texture(trilerp::Size::from_slice(size).unwrap(), format).unwrap()
    };
    let bind = |name, resource: trilerp::Resource, words: &[&str]| {
        refused_with_names(launch(&device).bind(name, resource), words);
    };
    bind("src", (&floats(4)).into(), &["`src` (texture_2d<f32>) was given a buffer", "as_texture"]);
    bind("src", (&texture(&[2, 2, 2], Format::R32_FLOAT)).into(), &["2 axes", "2x2x2"]);
    bind("src", (&texture(&[2, 2], Format::R32_UINT)).into(), &["cannot take r32uint"]);
    bind("smp", (&texture(&[2, 2], Format::R32_FLOAT)).into(), &["`smp` (sampler) was given a texture"]);
    bind("dst", Sampler::linear().into(), &["was given a sampler"]);
    bind("dst", (&device.zeros::<u32>(8).unwrap()).into(), &["holds f32", "a buffer of u32"]);
    bind("dst", (&floats(6)).into(), &["16 bytes apart", "24 bytes"]);
    bind("dst", (&floats(9).slice(1..).unwrap()).into(), &["a multiple of 16 bytes"]);
    bind("params", (&floats(3)).into(), &["at least 16 bytes", "has 12"]);
}

#[test]
fn a_wrong_value_gets_what_was_expected() {
    let device = device();
    refused(launch(&device).set("params.size", [1, 2, 3]).run(), &["`params.size`", "2 numbers, not 3"]);
    refused(launch(&device).set("params.size.x", -1).run(), &["`params.size.x`", "u32", "-1"]);
    refused(launch(&device).set("params.size.x", 0.5).run(), &["`params.size.x`", "u32", "0.5"]);
    refused(launch(&device).set("gain", 1e300).run(), &["`gain`", "f32"]);
    refused(launch(&device).set_bytes("params", &0u32).run(), &["`params`", "16 bytes, not 4"]);
    refused_with_names(launch(&device).set("dst", 1), &["cannot take a value"]);
}

#[test]
fn a_buffer_of_another_device_is_refused() {
    refused(
        launch(&device()).bind("dst", &device().zeros::<f32>(8).unwrap()).run(),
        &["`dst`", "another Device"],
    );
}

#[test]
fn writing_what_is_sampled_is_refused_with_both_names() {
    let device = device();
    let memory = device.zeros::<f32>(8).unwrap();
    let src = memory.as_texture([2, 2], Format::R32_FLOAT).unwrap();
    refused(launch(&device).bind("src", &src).bind("dst", &memory).run(), &["`src`", "`dst`"]);
    launch(&device).bind("src", &src).bind("dst", &memory.slice(4..).unwrap()).run().unwrap();
}
