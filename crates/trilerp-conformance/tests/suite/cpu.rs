//! What only the devices on the CPU do: borrow slices, and cancel launches.

use trilerp::{Device, ErrorKind, Format, Kernel, Result, Sampler, testing};

const HALFWAY: &str = "
    var src: texture_1d<f32>;
    var smp: sampler;
    var<storage, read_write> dst: array<f32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        dst[id.x] = textureSampleLevel(src, smp, f32(id.x + 1), 0.0).x;
    }";

#[test]
fn borrowed_slices_are_textures_and_outputs() -> Result<()> {
    let kernel = Kernel::from_wgsl(HALFWAY)?;
    for device in [Device::open("cpu")?, Device::open("interp")?, testing::simulated_gpu("sm_90", |_, _| {})?]
    {
        let (texels, mut output) = ([1f32, 10.0, 20.0, 40.0], [-1f32; 5]);
        device.scope(|scope| {
            let (src, dst) = (
                scope.borrow(&texels[1..])?.as_texture(3, Format::R32_FLOAT)?,
                scope.borrow_mut(&mut output[1..4])?,
            );
            device
                .launch(&kernel, 3)
                .bind("src", &src)
                .bind("smp", Sampler::linear().texels())
                .bind("dst", &dst)
                .run()
        })?;
        assert_eq!(output, [-1.0, 15.0, 30.0, 40.0, -1.0]);
        assert_eq!(device.memory_usage().allocations, 0);
    }
    Ok(())
}

#[test]
fn a_borrowed_slice_is_out_of_reach_after_its_scope_and_a_shared_one_is_never_written() -> Result<()> {
    let (device, kernel) = (Device::open("cpu")?, Kernel::from_wgsl(HALFWAY)?);
    let src = device.zeros_texture(3, Format::R32_FLOAT)?;
    let launch = |dst: &trilerp::Buffer<f32>| {
        device.launch(&kernel, 3).bind("src", &src).bind("smp", Sampler::linear()).bind("dst", dst)
    };
    let (shared, mut own) = ([7f32; 3], [7f32; 3]);
    let (buffer, mut prepared) = device.scope(|scope| {
        let read_only = scope.borrow(&shared)?;
        assert!(launch(&read_only).run().unwrap_err().to_string().contains("read-only"));
        assert!(read_only.write(&[0.0; 3]).is_err() && read_only.clear().is_err());
        let buffer = scope.borrow_mut(&mut own)?;
        Ok((buffer.clone(), launch(&buffer).prepare()?))
    })?;
    for error in [prepared.run().unwrap_err(), buffer.read().unwrap_err(), buffer.clear().unwrap_err()] {
        assert!(error.to_string().contains("scope"), "{error}");
    }
    assert_eq!([shared, own], [[7.0; 3]; 2]);
    Ok(())
}

#[test]
fn an_endless_launch_can_be_cancelled_and_the_device_goes_on() -> Result<()> {
    let kernel = Kernel::from_wgsl(
        "var<uniform> step: u32;
         var<storage, read_write> out: u32;
         @compute @workgroup_size(1) fn main() { var n = 0u; while n < 10 { n += step; } out = n; }",
    )?;
    for name in ["cpu", "interp:threads=3"] {
        let device = Device::open(name)?;
        let out = device.zeros::<u32>(1)?;
        let endless = device.launch(&kernel, 1 << 30).bind("out", &out).set("step", 0).run()?;
        std::thread::sleep(std::time::Duration::from_millis(20));
        assert!(!endless.is_done()?);
        endless.cancel()?;
        assert_eq!(endless.wait().unwrap_err().kind(), ErrorKind::Cancelled);
        device.launch(&kernel, 1).bind("out", &out).set("step", 4).run()?;
        assert_eq!(out.read()?, [12]);
    }
    Ok(())
}
