//! Output files: written whole or not at all, and never over an input.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use whycert_certs::Certificate;
use whycert_syntax::Place;

use crate::{Error, Result};

/// The files of one run, by their real paths.
#[derive(Debug, Default)]
pub struct Files {
    uses: BTreeMap<PathBuf, Use>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    Input,
    Output,
}

impl Files {
    /// Notes a file that was read.
    pub fn protect(&mut self, input: &Path) {
        if let Ok(real) = fs::canonicalize(input) {
            self.uses.insert(real, Use::Input);
        }
    }

    /// Takes a path for one output, so that a clash shows before any work is done.
    pub fn reserve(&mut self, output: &Path) -> Result<()> {
        let Some(real) = self.target(output)? else { return Ok(()) };
        match self.uses.insert(real, Use::Output) {
            Some(_) => Err(failure(output, "two outputs would go to this file")),
            None => Ok(()),
        }
    }

    /// Writes to a new file beside `path`, and renames it once it is complete.
    pub fn write(
        &self,
        path: &Path,
        content: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            content(&mut out).and_then(|()| out.flush())
        };
        let written = match self.target(path)? {
            Some(real) => replace(&real, fill),
            None => File::options().append(true).open(path).and_then(|file| fill(&file)),
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(failure(path, error)),
            _ => Ok(()),
        }
    }

    /// Writes JSON if the name ends in `.json`, and the binary encoding otherwise.
    pub fn write_certificate(&self, path: &Path, certificate: &Certificate) -> Result<()> {
        if has_extension(path, "json") {
            self.write(path, |out| certificate.write_json(out))
        } else {
            self.write(path, |out| certificate.write_binary(out))
        }
    }

    /// The regular file that writing to `path` would make or replace; none for a device or a pipe.
    fn target(&self, path: &Path) -> Result<Option<PathBuf>> {
        let real = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(failure(path, "this is a folder")),
            Ok(found) if !found.is_file() => return Ok(None),
            Ok(_) => fs::canonicalize(path),
            Err(_) => {
                let name = path.file_name().ok_or_else(|| failure(path, "this names no file"))?;
                fs::canonicalize(Path::new(".").join(path).with_file_name("."))
                    .map(|it| it.join(name))
            }
        };
        let real = real.map_err(|error| failure(path, error))?;
        if self.uses.get(&real) == Some(&Use::Input) {
            return Err(failure(path, "this file is an input, and whycert never overwrites one"));
        }
        // Standard output may be redirected to a file, which must not be replaced under it.
        Ok((path != Path::new("/dev/stdout")).then_some(real))
    }
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Unlike a private temporary file, this one gets the permissions of any new file.
    let new =
        tempfile::Builder::new().prefix(".whycert").make_in(folder, |it| File::create_new(it))?;
    if let Ok(old) = fs::metadata(path) {
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file())?;
    new.persist(path)?;
    Ok(())
}

/// Whether the name ends in a dot and this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// An error about a whole file.
pub fn failure(path: &Path, cause: impl ToString) -> Error {
    Place::file(path).error(cause.to_string()).into()
}
