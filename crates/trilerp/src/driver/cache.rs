//! Compiled code on disk. It is disposable: any failure here costs a compilation and nothing else.
//!
//! An entry is a checksum and then the code, under the hash of all that decided the code.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::Result;

/// Past this, the entries that were used longest ago are removed until half is left.
const MAX_BYTES: u64 = 512 << 20;
const EXTENSION: &str = "trilerp";

pub(super) struct Cache {
    folder: Option<PathBuf>,
    max_bytes: u64,
}

impl Cache {
    /// The folder that `TRILERP_CACHE_DIR` names, or else `trilerp` in the user's cache folder.
    pub fn new() -> Self {
        let chosen = std::env::var_os("TRILERP_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self { folder: chosen.or_else(|| Some(dirs::cache_dir()?.join("trilerp"))), max_bytes: MAX_BYTES }
    }

    /// The code for `key`: the source, the target, the options and the compiler's version.
    pub fn get_or_compile(&self, key: &[&str], compile: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let mut hasher = blake3::Hasher::new();
        for part in key {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        let name = hasher.finalize();
        // The name is part of the checksum, so that an entry under the wrong name counts as damaged.
        let checksum = |code: &[u8]| blake3::keyed_hash(name.as_bytes(), code);
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(format!("{name}.{EXTENSION}"))) else {
            return compile();
        };
        if let Ok(entry) = fs::read(&path)
            && let Some((stored, code)) = entry.split_first_chunk::<{ blake3::OUT_LEN }>()
            && checksum(code) == *stored
        {
            _ = fs::File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()));
            return Ok(code.to_vec());
        }
        let code = compile()?;
        _ = self.store(&path, &[checksum(&code).as_bytes(), &code[..]].concat());
        Ok(code)
    }

    fn store(&self, path: &std::path::Path, entry: &[u8]) -> io::Result<()> {
        let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder)?;
        file.write_all(entry)?;
        file.persist(path)?;

        let is_ours =
            |entry: &fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == EXTENSION);
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> =
            fs::read_dir(folder)?.flatten().filter(is_ours).filter_map(describe).collect();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        if total > self.max_bytes {
            entries.sort_unstable_by(|a, b| b.cmp(a));
            while total > self.max_bytes / 2
                && let Some((_, bytes, path)) = entries.pop()
            {
                _ = fs::remove_file(path);
                total -= bytes;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The code for `key`, where compiling would give `fresh`.
    fn get(cache: &Cache, key: &[&str], fresh: &[u8]) -> Vec<u8> {
        cache.get_or_compile(key, || Ok(fresh.to_vec())).unwrap()
    }

    #[test]
    fn an_entry_is_used_only_while_it_is_whole_and_its_key_is_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().join("cache")), max_bytes: MAX_BYTES };
        assert_eq!(get(&cache, &["ab", "c"], b"first"), b"first");
        assert_eq!(get(&cache, &["ab", "c"], b"second"), b"first");
        let entry = fs::read_dir(folder.path().join("cache")).unwrap().next().unwrap().unwrap().path();
        fs::write(&entry, &fs::read(&entry).unwrap()[..35]).unwrap();
        assert_eq!(get(&cache, &["ab", "c"], b"third"), b"third");
        assert_eq!(get(&cache, &["ab", "c"], b"fourth"), b"third");
        assert_eq!(get(&cache, &["a", "bc"], b"other"), b"other");
    }

    #[test]
    fn a_folder_that_cannot_be_made_costs_a_compilation() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache = Cache { folder: Some(file.path().join("cache")), max_bytes: MAX_BYTES };
        assert_eq!(get(&cache, &["key"], b"first"), b"first");
        assert_eq!(get(&cache, &["key"], b"second"), b"second");
    }

    #[test]
    fn the_cap_removes_entries_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 5000]).unwrap();
        let cache = Cache { folder: Some(folder.path().to_owned()), max_bytes: 1000 };
        (0..30).for_each(|key| drop(get(&cache, &[&key.to_string()], &[0; 100])));
        let total: u64 =
            fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
        assert!((5001..=6000).contains(&total), "{total}");
    }
}
