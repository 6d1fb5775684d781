//! Calls the stateless functors of a Soufflé program, in the shared libraries that the user names.
//!
//! Nothing here is trusted, and `whycert-check` does not link it. What a functor returns goes into
//! the certificate as an assumption.

mod call;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use libloading::Library;
use whycert_certs::datalog::{Constant, Functor};
use whycert_prover::datalog::Functors;

/// Shared libraries, which are loaded when a functor is first needed.
#[derive(Debug)]
pub struct Libraries {
    folders: Vec<PathBuf>,
    names: Vec<String>,
    loaded: OnceLock<Result<Vec<Library>, String>>,
}

impl Libraries {
    /// As Soufflé's `-L` and `-l`: `NAME` is `libNAME.so` in the first of the folders that has it.
    /// With no folder, that is the current one. The system's own are never searched.
    pub fn new(folders: &[PathBuf], names: &[String]) -> Libraries {
        let folders = if folders.is_empty() { vec![".".into()] } else { folders.to_vec() };
        Libraries { folders, names: names.to_vec(), loaded: OnceLock::new() }
    }

    fn load(&self, name: &str) -> Result<Library, String> {
        let file = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
        let mut paths = self.folders.iter().map(|folder| Path::new(".").join(folder).join(&file));
        let missing = || format!("`{file}` is missing; -L names its folder");
        let path = paths.find(|path| path.is_file()).ok_or_else(missing)?;
        // SAFETY: this runs the library's own code, which the user has asked for by name.
        unsafe { Library::new(path) }.map_err(|error| error.to_string())
    }

    fn find(&self, functor: &Functor) -> Result<call::Address, String> {
        call::check(functor)?;
        let all = self.loaded.get_or_init(|| self.names.iter().map(|it| self.load(it)).collect());
        // SAFETY: the symbol is only read as an address, and the libraries stay loaded.
        let address =
            |library: &Library| unsafe { library.get(functor.name.as_bytes()).ok().map(|it| *it) };
        let missing = || "no library has it; in C++ it needs `extern \"C\"`".into();
        all.as_ref()?.iter().find_map(address).ok_or_else(missing)
    }
}

impl Functors for Libraries {
    fn obstacle(&self, functor: &Functor) -> Option<String> {
        self.find(functor).err()
    }

    fn call(
        &self,
        functor: &Functor,
        arguments: &[Constant],
        bits: u32,
    ) -> Result<Constant, String> {
        // SAFETY: that the function is as the program declares it is the user's word, as in Soufflé.
        unsafe { call::call(self.find(functor)?, functor, arguments, bits) }
    }
}
