//! Output files: written whole or not at all, and never over an input.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;
use whycert_certs::Certificate;
use whycert_syntax::Place;
use whycert_verdict::{Error, Result};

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

/// What an output holds: its name, and the endings that say so.
#[derive(Clone, Copy, Debug)]
pub struct Content<'a>(pub &'a str, pub &'a [&'a str]);

impl Content<'static> {
    /// The binary encoding, or JSON if the name asks for it.
    pub const CERTIFICATE: Self = Content("a certificate", &["cert", "json"]);
    /// One JSON value a line.
    pub const JSON_LINES: Self = Content("lines of JSON", &["jsonl", "ndjson", "txt"]);
    /// A web page.
    pub const HTML: Self = Content("HTML", &["html", "htm", "txt"]);
    /// As GitHub reads it.
    pub const MARKDOWN: Self = Content("Markdown", &["md", "markdown", "txt"]);
}

/// The endings by which people and programs tell a file's format. Any other promises nothing.
const ENDINGS: &str = "cert txt json jsonl ndjson jsonld sarif csv tsv facts xls xlsx parquet \
    toml yaml yml html htm md markdown dot gv mmd svg png jpg jpeg pdf docx tex \
    dl datalog rls pl lp owl ofn omn owx obo ttl nt nq n3 trig rdf rdfs xml gz bz2 xz zst zip";

impl Content<'_> {
    /// Fails if the ending of `name` promises another format.
    pub fn fits(self, name: &Path) -> Result<(), String> {
        let Content(content, endings) = self;
        match ENDINGS.split(' ').find(|it| has_extension(name, it)) {
            Some(ending) if !endings.contains(&ending) => Err(format!(
                "this file would hold {content}, which is not what .{ending} promises; give it a \
                 name that ends in .{}",
                endings[0]
            )),
            _ => Ok(()),
        }
    }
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

    /// As [`Files::reserve`], for a name that the user chose. Its ending must fit the content.
    pub fn reserve_for(&mut self, output: &Path, content: Content) -> Result<()> {
        self.reserve(output)?;
        content.fits(output).map_err(|cause| failure(output, cause))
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
        let target = self.target(path)?;
        let written =
            crate::watchdog::transfer(
                format_args!("writing {}", path.display()),
                || match target {
                    Some(real) => replace(&real, fill),
                    None => File::options().append(true).open(path).and_then(|file| fill(&file)),
                },
            );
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
    let new = Unfinished::new(path.parent().unwrap_or(path), "")?;
    if let Ok(old) = fs::metadata(path) {
        new.file().set_permissions(old.permissions())?;
    }
    fill(new.file())?;
    new.file.persist(path)?;
    Ok(())
}

/// The passing names that this process has taken, and perhaps still holds.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file under a passing name. It goes when it is dropped, or at [`abandon`].
pub struct Unfinished {
    file: NamedTempFile,
}

impl Unfinished {
    /// An empty, hidden file in the folder, whose name has this ending.
    pub fn new(folder: &Path, ending: impl AsRef<OsStr>) -> io::Result<Unfinished> {
        let mut names = unfinished();
        names.retain(|it| it.exists());
        // Unlike a private temporary file, this one gets the permissions of any new file.
        let file = (tempfile::Builder::new().prefix(".whycert").suffix(&ending))
            .make_in(folder, |it| File::create_new(it))?;
        names.push(file.path().into());
        Ok(Unfinished { file })
    }

    /// The file, open for writing.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Its passing name.
    pub fn path(&self) -> &Path {
        self.file.path()
    }
}

/// Removes every unfinished file, for a process that is about to quit. No other is begun while the
/// result is held.
#[must_use]
pub fn abandon() -> impl Sized {
    let names = unfinished();
    names.iter().for_each(|it| _ = fs::remove_file(it));
    names
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the name ends in a dot and this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// An error about a whole file.
pub fn failure(path: &Path, cause: impl ToString) -> Error {
    Place::file(path).error(cause.to_string()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quitting_in_mid_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let (path, count) = (folder.path().join("out"), || fs::read_dir(&folder).unwrap().count());
        fs::write(&path, "old").unwrap();
        let result = Files::default().write(&path, |out| {
            assert_eq!(count(), 2);
            drop(abandon());
            assert_eq!(count(), 1);
            out.write_all(b"new")
        });
        assert!(result.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
