//! What follows the colon in the name of a device on the CPU, as in `cpu:threads=2`.
//!
//! Two options serve trilerp's own tests, and are neither listed nor stable:
//!
//! | Option | Meaning |
//! |---|---|
//! | `cpu:guard-pages=before`, `after` | An inaccessible page touches that side of each allocation. |
//! | `interp:vector-ir=LANES-MASKS` | Interprets the vector IR, for `absent`, `words` or `free` masked accesses. |

use std::str::FromStr;

use trilerp_compiler::vector::{Features, MaskedAccess};
use trilerp_compiler::{Fault, Target};
use trilerp_interp::Checks;
use trilerp_native::{Cpu, Gathers, InstructionSet};

use super::guard_pages::Side;
use super::native::Generator;
use crate::{Error, Result};

const MAX_THREADS: usize = 4096;
const DEFAULT_BUDGET: u64 = 1_000_000;
/// Those that `find` must ask for. Many a sound kernel has one.
const OPTIONAL_FAULTS: [(&str, Fault); 4] = [
    ("nonfinite", Fault::NonFinite),
    ("lane", Fault::InactiveLane),
    ("wait", Fault::Wait),
    ("webgpu", Fault::NotWebGpu),
];
const FAULTS: [(&str, Fault); 5] = [
    ("index", Fault::Index),
    ("race", Fault::Race),
    ("barrier", Fault::Barrier),
    ("nan", Fault::NanCoordinate),
    ("loop", Fault::Loop),
];

/// The order in which `checked` runs workgroups.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Forward,
    Reverse,
    Shuffled(u64),
}

pub(crate) struct Options {
    pub(super) target: Target,
    pub threads: usize,
    /// For native code.
    pub(super) generator: Option<Generator>,
    /// Whether the system's C compiler builds that code instead.
    pub(super) uses_cc: bool,
    pub(super) checks: Option<Checks>,
    pub(super) order: Order,
    pub(super) guard_pages: Option<Side>,
    /// For the interpreter of the vector IR.
    pub(super) vector_features: Option<Features>,
}

fn fault_named(name: &str, faults: &[(&str, Fault)]) -> Result<Fault> {
    let names = Vec::from_iter(faults.iter().map(|&(name, _)| name)).join(", ");
    let found = faults.iter().find(|&&(known, _)| known == name);
    found
        .map(|&(_, fault)| fault)
        .ok_or_else(|| Error::invalid(format!("`{name}` is none of the faults {names}")))
}

fn number<T: FromStr>(text: &str, what: &str, suits: impl Fn(&T) -> bool) -> Result<T> {
    text.parse().ok().filter(suits).ok_or_else(|| Error::invalid(format!("`{text}` is not {what}")))
}

fn thread_count(text: &str) -> Result<usize> {
    number(text, "a number of threads from 1 to 4096", |count| (1..=MAX_THREADS).contains(count))
}

fn instruction_set(name: &str) -> Result<InstructionSet> {
    InstructionSet::present().find(|set| set.name() == name).ok_or_else(|| {
        let names = Vec::from_iter(InstructionSet::present().map(InstructionSet::name)).join(", ");
        Error::unsupported(format!("this CPU has no instruction set `{name}`: it has {names}"))
    })
}

/// Reads the likes of `8-words`. As on real CPUs, free masks come with all conversions, and at 16 lanes with windows.
fn lanes_and_features(text: &str) -> Result<(u32, Features)> {
    let (lanes, masks) = text.split_once('-').unwrap_or((text, ""));
    let lanes = number(lanes, "4, 8 or 16 lanes", |lanes| matches!(lanes, 4 | 8 | 16))?;
    let masked_access = match masks {
        "absent" => MaskedAccess::Absent,
        "words" => MaskedAccess::Words,
        "free" => MaskedAccess::Free,
        _ => return Err(Error::invalid(format!("`{masks}` is not `absent`, `words` or `free`"))),
    };
    let converts_all_integers = masked_access == MaskedAccess::Free;
    let has_windows = converts_all_integers && lanes == 16;
    Ok((lanes, Features { masked_access, converts_all_integers, has_windows, shares_memory: true }))
}

impl Generator {
    /// Applies an option, if it is one of the generator's.
    fn take(&mut self, word: &str) -> Result<bool> {
        match (word, word.split_once('=')) {
            (_, Some(("isa", name))) => self.cpu.instruction_set = instruction_set(name)?,
            ("gathers=loads", _) => self.cpu.gathers = Gathers::Loads,
            ("gathers=instructions", _) => self.cpu.gathers = Gathers::Instructions,
            // For tests: the code that the oldest x86-64 CPUs get.
            ("only-sse2", _) => self.cpu.is_limited_to_sse2 = true,
            ("disassemble", _) => self.disassembles = true,
            ("perf", _) => self.names_for_perf = true,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl Options {
    /// The interpreter with this target, on as many threads as `TRILERP_THREADS` says, or on all cores.
    pub fn interpreting(target: Target) -> Result<Self> {
        let threads = match std::env::var_os("TRILERP_THREADS").filter(|text| !text.is_empty()) {
            Some(text) => {
                thread_count(&text.to_string_lossy()).map_err(|error| error.about("TRILERP_THREADS"))?
            }
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        Ok(Self {
            target,
            threads,
            generator: None,
            uses_cc: false,
            checks: None,
            order: Order::Forward,
            guard_pages: None,
            vector_features: None,
        })
    }

    /// `family` is `cpu`, `interp` or `checked`, and `words` are separated by commas.
    pub fn parse(family: &str, words: &str) -> Result<Self> {
        let mut options = Self::interpreting(Target::INTERPRETER)?;
        let known = match family {
            "cpu" => {
                let instruction_set = InstructionSet::present().next().unwrap_or(InstructionSet::Baseline);
                let cpu = Cpu { instruction_set, gathers: Gathers::quickest(), is_limited_to_sse2: false };
                options.generator = Some(Generator { cpu, disassembles: false, names_for_perf: false });
                "threads=N, isa=NAME, compiler=cc, gathers=loads|instructions, disassemble, perf and nvidia-filter"
            }
            "interp" => "threads=N, subgroup=N and nvidia-filter",
            _ => {
                options.target.checks = true;
                options.threads = 1;
                options.checks = Some(Checks {
                    allowed: OPTIONAL_FAULTS.map(|(_, fault)| fault).into(),
                    budget: DEFAULT_BUDGET,
                });
                "subgroup=N, order=forward|reverse|SEED, budget=N, allow=FAULT, find=FAULT and nvidia-filter"
            }
        };
        for word in words.split(',').map(str::trim).filter(|&word| word != "0") {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            if let Some(generator) = &mut options.generator
                && generator.take(word)?
            {
                continue;
            }
            match (key, family, &mut options.checks) {
                ("nvidia-filter", ..) if key == word => options.target.imitates_nvidia = true,
                ("threads", _, None) => options.threads = thread_count(value)?,
                ("compiler", "cpu", _) if value == "cc" => options.uses_cc = true,
                ("guard-pages", "cpu", _) if cfg!(unix) && matches!(value, "before" | "after") => {
                    options.guard_pages = Some(if value == "before" { Side::Before } else { Side::After });
                }
                ("vector-ir", "interp", _) => {
                    let (lanes, features) = lanes_and_features(value)?;
                    options.target = Target::vectors(lanes, features.has_windows);
                    options.vector_features = Some(features);
                }
                ("subgroup", "interp" | "checked", _) => {
                    let what = "a subgroup width: WGSL's are powers of two, and trilerp's 1 to 64";
                    options.target.subgroup_width =
                        number(value, what, |width: &u32| width.is_power_of_two() && *width <= 64)?;
                }
                ("order", _, Some(_)) => {
                    options.order = match value {
                        "forward" => Order::Forward,
                        "reverse" => Order::Reverse,
                        _ => Order::Shuffled(number(
                            value,
                            "`forward`, `reverse` or the seed of a random order",
                            |_| true,
                        )?),
                    };
                }
                ("budget", _, Some(checks)) => {
                    checks.budget = number(value, "a number of iterations", |&count| count > 0)?
                }
                ("allow", _, Some(checks)) => checks.allowed.push(fault_named(value, &FAULTS)?),
                ("find", _, Some(checks)) => {
                    let wanted = fault_named(value, &OPTIONAL_FAULTS)?;
                    checks.allowed.retain(|&fault| fault != wanted);
                }
                _ => {
                    return Err(Error::invalid(format!(
                        "`{family}` has no option `{word}`: it takes {known}"
                    )));
                }
            }
        }
        if options.uses_cc && options.generator.is_some_and(|each| each.disassembles || each.names_for_perf) {
            return Err(Error::invalid(
                "`disassemble` and `perf` show trilerp's own code, not that of `compiler=cc`",
            ));
        }
        if let Some(features) = &mut options.vector_features {
            features.shares_memory = options.threads > 1;
        }
        Ok(options)
    }
}
