//! `trilerp run --watch`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::console;

/// Polling sees a file that an editor replaces, and one on a network, where a watcher of its inode would not.
const INTERVAL: Duration = Duration::from_millis(50);

/// `files` is asked before each run, since a kernel's imports may change.
pub fn forever(files: impl Fn() -> Vec<PathBuf>, mut run: impl FnMut() -> Result<()>) -> ! {
    loop {
        let files = files();
        let look = || {
            Vec::from_iter(
                files
                    .iter()
                    .map(|file| file.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()))),
            )
        };
        let (seen, start) = (look(), Instant::now());
        match run() {
            Ok(()) => console::message(format_args!("done in {:.0?}", start.elapsed())),
            Err(error) => console::error(&error),
        }
        console::message("watching for changes; Ctrl-C stops");
        // A change counts once it has settled, so that half a file is not run.
        let mut last = seen.clone();
        loop {
            std::thread::sleep(INTERVAL);
            if std::mem::replace(&mut last, look()) == last && last != seen {
                break;
            }
        }
    }
}
