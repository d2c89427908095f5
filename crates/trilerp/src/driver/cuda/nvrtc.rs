//! Finding NVRTC, and compiling with it.
//!
//! cudarc would load it from the system's search path alone, under the names of one CUDA version.
//! So the library is opened here, with cudarc's types for its functions.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CStr, CString, c_char, c_int};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cudarc::nvrtc::sys::nvrtcProgram;
use libloading::Library;

use crate::{Error, Result};

/// The options that keep the bits. Division, roots and denormals are IEEE's unless asked otherwise.
pub(super) const OPTIONS: [&str; 3] = ["--fmad=false", "--std=c++14", "-w"];
/// Older versions lack built-in functions that printed source uses.
const OLDEST_MAJOR: c_int = 12;

const ADVICE: &str = "NVRTC 12 or later was not found. Install the CUDA toolkit, or run `pip install \
                      nvidia-cuda-nvrtc-cu12`, or set TRILERP_NVRTC to the folder that holds the library";

pub(super) struct Nvrtc {
    library: Library,
    /// NVRTC opens this by name, which works outside the search path only if it is open already.
    _builtins: Option<Library>,
    pub version: (c_int, c_int),
}

/// Every installation that loads, in order of preference. Each is opened only when those before it will not do.
static INSTALLATIONS: LazyLock<Vec<(PathBuf, std::sync::OnceLock<Option<Nvrtc>>)>> =
    LazyLock::new(|| candidates().into_iter().map(|path| (path, Default::default())).collect());

/// The first NVRTC that `suits`.
pub(super) fn find(suits: impl Fn(&Nvrtc) -> bool) -> Result<&'static Nvrtc> {
    let mut loaded = INSTALLATIONS
        .iter()
        .filter_map(|(path, cell)| cell.get_or_init(|| Nvrtc::open(path)).as_ref())
        .peekable();
    let Some(&first) = loaded.peek() else { return Err(Error::unsupported(ADVICE)) };
    loaded.find(|nvrtc| suits(nvrtc)).ok_or_else(|| {
        let (major, minor) = first.version;
        Error::unsupported(format!(
            "NVRTC {major}.{minor} cannot compile for this GPU and driver. Install the version that `nvidia-smi` \
             names, and set TRILERP_NVRTC to its folder"
        ))
    })
}

fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    let mut paths: Vec<_> = glob::glob(&pattern).into_iter().flatten().flatten().collect();
    paths.reverse();
    paths
}

fn candidates() -> Vec<PathBuf> {
    let names: &[&str] = if cfg!(windows) {
        &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"]
    } else {
        &["libnvrtc.so.13", "libnvrtc.so.12"]
    };
    let libraries_in =
        |folder: PathBuf| names.iter().map(move |name| folder.join(name)).filter(|path| path.exists());
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("TRILERP_NVRTC") {
        return if chosen.is_dir() { libraries_in(chosen).collect() } else { vec![chosen] };
    }

    let toolkits = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"].into_iter().filter_map(variable);
    let toolkits = toolkits.chain(matching(Path::new("/usr/local"), "cuda*")).chain(["/opt/cuda".into()]);
    let in_toolkits =
        toolkits.flat_map(|root| ["lib64", "lib", "bin", "bin/x64"].map(|folder| root.join(folder)));

    // Where pip installs for each Python on the PATH, and for the user. Asking Python itself would run a program.
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let prefixes = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    let prefixes = prefixes.filter_map(|folder| folder.parent().map(Path::to_owned));
    let prefixes = variable("VIRTUAL_ENV")
        .into_iter()
        .chain(prefixes)
        .chain(dirs::home_dir().map(|home| home.join(".local")));
    let layouts = ["lib/python3*/*-packages", "Lib/site-packages", "versions/*/lib/python3*/site-packages"];
    let sites =
        prefixes.flat_map(|prefix| layouts.into_iter().flat_map(move |layout| matching(&prefix, layout)));
    let in_packages = sites.flat_map(|site| {
        ["cu13/lib", "cu13/bin/x86_64", "cuda_nvrtc/lib", "cuda_nvrtc/bin"]
            .map(|folder| site.join("nvidia").join(folder))
    });
    names.iter().map(PathBuf::from).chain(in_toolkits.chain(in_packages).flat_map(libraries_in)).collect()
}

/// Calls one of NVRTC's functions, and gives an error unless it succeeds.
macro_rules! call {
    ($nvrtc:expr, $name:ident($($argument:expr => $ty:ty),*)) => {
        $nvrtc.library.get::<unsafe extern "C" fn($($ty),*) -> c_int>(stringify!($name))
            .map_err(|error| Error::internal(format!("NVRTC lacks {}: {error}", stringify!($name))))
            .and_then(|function| match function($($argument),*) {
                0 => Ok(()),
                status => Err(Error::internal(format!("{} failed with status {status}", stringify!($name)))),
            })
    };
}

/// Fetches one of a program's outputs, by the functions that give its size and its bytes.
macro_rules! output {
    ($nvrtc:expr, $program:expr, $size:ident, $bytes:ident) => {{
        let mut size = 0;
        call!($nvrtc, $size($program => nvrtcProgram, &mut size => *mut usize)).and_then(|()| {
            let mut bytes = vec![0_u8; size];
            call!($nvrtc, $bytes($program => nvrtcProgram, bytes.as_mut_ptr() => *mut u8)).map(|()| bytes)
        })
    }};
}

impl Nvrtc {
    fn open(path: &Path) -> Option<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let pattern =
            format!("{DLL_PREFIX}nvrtc-builtins{}*", if cfg!(windows) { "64_" } else { DLL_SUFFIX });
        let builtins = folder.and_then(|folder| matching(folder, &pattern).into_iter().next());
        // SAFETY: these are NVIDIA's libraries, whose initialisers have no preconditions, and `nvrtcVersion`
        // is called as its header declares it.
        unsafe {
            let _builtins = builtins.and_then(|path| Library::new(&path).ok());
            let mut nvrtc = Self { library: Library::new(path).ok()?, _builtins, version: (0, 0) };
            let (major, minor) = (&raw mut nvrtc.version.0, &raw mut nvrtc.version.1);
            call!(nvrtc, nvrtcVersion(major => *mut c_int, minor => *mut c_int)).ok()?;
            (nvrtc.version.0 >= OLDEST_MAJOR).then_some(nvrtc)
        }
    }

    /// The compute capabilities that it compiles for, each as ten times the major plus the minor.
    pub fn architectures(&self) -> Vec<c_int> {
        let mut count = 0;
        // SAFETY: the functions are called as their header declares them, with room for `count` numbers.
        unsafe {
            _ = call!(self, nvrtcGetNumSupportedArchs(&mut count => *mut c_int));
            let mut architectures = vec![0; count as usize];
            _ = call!(self, nvrtcGetSupportedArchs(architectures.as_mut_ptr() => *mut c_int));
            architectures
        }
    }

    /// Machine code for an `sm_NN`, or PTX with a final NUL for a `compute_NN`.
    pub fn compile(&self, source: &str, architecture: &str) -> Result<Vec<u8>> {
        let text = |text: &str| CString::new(text).map_err(|_| Error::internal("printed source holds a NUL"));
        let target = format!("--gpu-architecture={architecture}");
        let options = OPTIONS.into_iter().chain([&*target]).map(text).collect::<Result<Vec<_>>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let (code, mut program, none) = (text(source)?, std::ptr::null_mut(), std::ptr::null());
        // SAFETY: the functions are called as their header declares them. Every string outlives its call, each
        // output has the size that NVRTC gave, and the program is destroyed once, last.
        unsafe {
            call!(self, nvrtcCreateProgram(
                &mut program => *mut nvrtcProgram, code.as_ptr() => *const c_char, c"kernel.cu".as_ptr() => *const c_char,
                0 => c_int, none => *const *const c_char, none => *const *const c_char
            ))?;
            let compiled = call!(self, nvrtcCompileProgram(
                program => nvrtcProgram, options.len() as c_int => c_int, options.as_ptr() => *const *const c_char
            ));
            let result = match compiled {
                Ok(()) if architecture.starts_with("sm_") => {
                    output!(self, program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                }
                Ok(()) => output!(self, program, nvrtcGetPTXSize, nvrtcGetPTX),
                Err(error) => {
                    let log = output!(self, program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)
                        .unwrap_or_default();
                    Err(report(
                        &error,
                        &CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy(),
                        source,
                    ))
                }
            };
            _ = call!(self, nvrtcDestroyProgram(&mut program => *mut nvrtcProgram));
            result
        }
    }
}

fn report(error: &Error, log: &str, source: &str) -> Error {
    let saved = tempfile::Builder::new().prefix("trilerp-").suffix(".cu").tempfile().and_then(|mut file| {
        file.write_all(source.as_bytes())?;
        Ok(file.keep()?.1)
    });
    let place = saved.map_or(String::new(), |path| format!(" The source is saved as {}.", path.display()));
    Error::internal(format!(
        "NVRTC refused the code that trilerp printed: {error}.{place}\n{}",
        log.trim_end()
    ))
}
