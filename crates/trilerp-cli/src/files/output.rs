//! Output files, which appear whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::picture::{self, Header};
use super::{Array, Layout, extension, npy, nvdb};

/// A format that can be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Png,
    Jpeg,
    Npy,
    Nvdb,
}

/// A place where a file can be written. Nothing is left there until the work is done.
pub struct Output {
    /// As the user wrote it.
    name: PathBuf,
    /// With links followed, so that a link is written through and not replaced.
    target: PathBuf,
    encoding: Encoding,
}

/// A whole file under a temporary name, which is deleted if this is dropped.
pub struct Staged<'a> {
    output: &'a Output,
    file: NamedTempFile,
}

impl Output {
    /// Checks the extension, and that the folder takes a new file.
    pub fn new(name: &Path) -> Result<Self> {
        cannot_write(name, || {
            let encoding = match &*extension(name) {
                "png" => Encoding::Png,
                "jpg" | "jpeg" => Encoding::Jpeg,
                "npy" => Encoding::Npy,
                "nvdb" => Encoding::Nvdb,
                _ => bail!("trilerp writes .png, .jpg, .jpeg, .npy and .nvdb files"),
            };
            let output = Self { name: name.into(), target: resolve(name)?, encoding };
            output.temporary()?;
            Ok(output)
        })
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.target == other.target
    }

    /// Refuses data that the format cannot hold, and names a format that can.
    pub fn check_holds(&self, layout: &Layout) -> Result<()> {
        cannot_write(&self.name, || match self.encoding {
            Encoding::Png => Header::png(layout).map(drop),
            Encoding::Jpeg => Header::jpeg(layout).map(drop),
            Encoding::Npy => Ok(()),
            Encoding::Nvdb => nvdb::size_to_write(layout).map(drop),
        })
    }

    pub fn write(&self, array: &Array) -> Result<()> {
        self.stage(array)?.publish()
    }

    pub fn stage(&self, array: &Array) -> Result<Staged<'_>> {
        cannot_write(&self.name, || {
            let file = self.temporary()?;
            let mut writer = BufWriter::new(file.as_file());
            match self.encoding {
                Encoding::Png => picture::write_png(&mut writer, array)?,
                Encoding::Jpeg => picture::write_jpeg(&mut writer, array)?,
                Encoding::Npy => npy::write(&mut writer, array)?,
                Encoding::Nvdb => nvdb::write(&mut writer, array)?,
            }
            writer.flush()?;
            drop(writer);
            if let Ok(old) = self.target.metadata() {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(Staged { output: self, file })
        })
    }

    /// A new file beside the target. `tempfile`'s own would be private to the user, and its errors name itself.
    fn temporary(&self) -> Result<NamedTempFile> {
        let folder = self.target.parent().context("it is not in a folder")?;
        Ok(tempfile::Builder::new()
            .prefix(".trilerp-")
            .make_in(folder, |path| std::fs::File::create_new(path))?)
    }
}

impl Staged<'_> {
    /// Gives the file its name.
    pub fn publish(self) -> Result<()> {
        let Output { name, target, .. } = self.output;
        cannot_write(name, || Ok(self.file.persist(target).map(drop).map_err(|failure| failure.error)?))
    }
}

fn resolve(name: &Path) -> Result<PathBuf> {
    if name.try_exists()? {
        ensure!(name.is_file(), "it is not a regular file");
        return Ok(name.canonicalize()?);
    }
    let path = std::path::absolute(name)?;
    let (folder, file) = path.parent().zip(path.file_name()).context("it does not name a file")?;
    Ok(folder.canonicalize().with_context(|| format!("the folder {}", folder.display()))?.join(file))
}

fn cannot_write<T>(name: &Path, attempt: impl FnOnce() -> Result<T>) -> Result<T> {
    attempt().with_context(|| format!("cannot write {}", name.display()))
}
