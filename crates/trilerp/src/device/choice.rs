//! Which device a job goes to when the user names none.

use crate::DeviceInfo;

/// What a job is known to need before it is compiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// It computes in `f64`.
    pub f64: bool,
    /// It has atomics of 64 bits.
    pub wide_atomics: bool,
    /// The size of its largest buffer that cannot be split.
    pub buffer_bytes: u64,
}

impl Needs {
    /// For a job of which nothing is known: every type and operation of the language.
    pub const ANY_KERNEL: Self = Self { f64: true, wide_atomics: true, buffer_bytes: 0 };

    fn are_met_by(&self, device: &DeviceInfo) -> bool {
        let has = &device.capabilities;
        (has.f64 || !self.f64)
            && (has.wide_atomics || !self.wide_atomics)
            && self.buffer_bytes <= has.max_buffer_bytes
    }
}

/// The names of the devices that meet `needs`, the best first. The last is always `cpu`.
///
/// `os` is as in [`std::env::consts::OS`]. `list` gives a family's devices. It loads their driver, so it is called
/// only once the families before have been passed over.
pub(super) fn candidates(
    needs: Needs,
    os: &str,
    has_precompiled_kernels: bool,
    list: impl Fn(&str) -> Vec<DeviceInfo>,
) -> impl Iterator<Item = String> {
    // Apple has deprecated OpenCL in favour of Metal. `hip` has run on no AMD GPU, so it is used only by name.
    let families: &[&str] = if os == "macos" { &["wgpu", "opencl"] } else { &["cuda", "opencl", "wgpu"] };
    // The one problem that a GPU under `cuda` is listed with is a missing compiler.
    let opens = move |device: &DeviceInfo| {
        device.problem.is_none() || has_precompiled_kernels && device.name.starts_with("cuda:")
    };
    let devices = families.iter().flat_map(move |family| list(family));
    let gpus = devices.filter(move |device| device.is_gpu && opens(device) && needs.are_met_by(device));
    gpus.map(|device| device.name).chain(["cpu".to_owned()])
}

#[cfg(test)]
mod tests {
    use trilerp_compiler::Target;

    use super::*;
    use crate::device::info::Capabilities;

    const GIB: u64 = 1 << 30;

    fn gpu(name: &str, f64: bool, wide_atomics: bool, max_buffer_bytes: u64) -> DeviceInfo {
        let info = DeviceInfo::new(name.into(), String::new(), max_buffer_bytes, &Target::INTERPRETER);
        DeviceInfo {
            is_gpu: true,
            capabilities: Capabilities { f64, wide_atomics, max_buffer_bytes },
            ..info
        }
    }

    fn best(needs: Needs, os: &str, has_precompiled_kernels: bool, devices: &[DeviceInfo]) -> String {
        let list = |family: &str| devices.iter().filter(|it| it.name.starts_with(family)).cloned().collect();
        candidates(needs, os, has_precompiled_kernels, list).next().unwrap()
    }

    #[test]
    fn each_job_goes_to_the_best_device_that_can_run_it() {
        let cuda = gpu("cuda:0", true, true, 24 * GIB);
        let no_nvrtc = DeviceInfo { problem: Some("NVRTC was not found".into()), ..cuda.clone() };
        let opencl = gpu("opencl:0", true, true, 6 * GIB);
        let intel = [gpu("opencl:0", false, true, 4 * GIB), gpu("wgpu:0", false, false, 2 * GIB)];
        let apple = [gpu("opencl:0", false, false, 2 * GIB), gpu("wgpu:0", false, false, 2 * GIB)];
        let radeon = [gpu("hip:0", true, true, 16 * GIB), gpu("wgpu:0", true, false, 2 * GIB)];
        let laptop = [intel[0].clone(), gpu("opencl:1", true, true, 2 * GIB)];
        let pocl = DeviceInfo { is_gpu: false, ..opencl.clone() };

        let plain = Needs::default();
        let jobs = [
            plain,
            Needs { f64: true, ..plain },
            Needs { buffer_bytes: 3 * GIB, ..plain },
            Needs::ANY_KERNEL,
        ];
        let machines: [(&str, &[DeviceInfo], [&str; 4]); 8] = [
            ("linux", &[cuda, opencl.clone()], ["cuda:0"; 4]),
            ("linux", &[no_nvrtc.clone(), opencl], ["opencl:0"; 4]),
            ("linux", &[pocl], ["cpu"; 4]),
            ("linux", &[], ["cpu"; 4]),
            ("linux", &radeon, ["wgpu:0", "wgpu:0", "cpu", "cpu"]),
            ("windows", &intel, ["opencl:0", "cpu", "opencl:0", "cpu"]),
            ("windows", &laptop, ["opencl:0", "opencl:1", "opencl:0", "opencl:1"]),
            ("macos", &apple, ["wgpu:0", "cpu", "cpu", "cpu"]),
        ];
        for (os, devices, expected) in machines {
            assert_eq!(jobs.map(|needs| best(needs, os, false, devices)), expected, "{devices:?}");
        }
        assert_eq!(best(plain, "linux", true, &[no_nvrtc]), "cuda:0");
    }

    #[test]
    fn no_other_driver_loads_where_cuda_serves() {
        let list = |family: &str| {
            assert_eq!(family, "cuda");
            vec![gpu("cuda:0", true, true, GIB)]
        };
        assert_eq!(candidates(Needs::ANY_KERNEL, "linux", false, list).next().unwrap(), "cuda:0");
    }
}
