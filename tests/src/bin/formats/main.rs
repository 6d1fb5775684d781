//! Has the OWL API write ontologies with imports in every format, and compares what whycert reads
//! with what was meant.

mod generate;
mod layout;
mod meaning;
mod peer;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use fastrand::Rng;
use whycert_syntax::owl::{Document, Format};
use whycert_tests::Tally;

use generate::{Closure, pick};
use meaning::Meaning;
use peer::OwlApi;

const FORMATS: [&str; 6] = ["ofn", "owx", "rdf", "ttl", "omn", "obo"];

/// Compares the ontology readers with the OWL API. Fails on any difference that goes unreported.
#[derive(Parser)]
struct Options {
    /// How many import closures.
    count: u64,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Prints every difference, and keeps the files of each case that is refused or fails in this folder.
    #[arg(long)]
    keep: Option<PathBuf>,
    /// The command that runs Formats.java.
    #[arg(last = true, required = true)]
    driver: Vec<String>,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Case<'a> {
    seed: u64,
    rng: Rng,
    closure: Closure,
    meant: Meaning,
    /// The formats that have been read as meant, which are then mixed in one closure.
    faithful: Vec<&'static str>,
    is_verbose: bool,
    owl_api: &'a mut OwlApi,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let (mut owl_api, mut tally) = (OwlApi::start(&options.driver)?, Tally::default());
    for seed in options.from..options.from + options.count {
        let mut case = Case::new(seed, &mut owl_api, options.keep.is_some())?;
        let formats = &FORMATS[..FORMATS.len() - usize::from(!case.closure.is_obo)];
        for &format in formats.iter().chain(&["mixed"]) {
            let mut folder = match &options.keep {
                Some(keep) => tempfile::Builder::new()
                    .prefix(&format!("{seed}.{format}."))
                    .tempdir_in(keep)?,
                None => tempfile::tempdir()?,
            };
            let outcome = case.compare(format, folder.path())?;
            let is_notable = outcome == "FAULT" || outcome.ends_with("refused");
            folder.disable_cleanup(options.keep.is_some() && is_notable);
            tally.count(format!("{outcome}: {format}"));
        }
    }
    print!("{tally}");
    Ok(if tally.total("FAULT") == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl<'a> Case<'a> {
    fn new(seed: u64, owl_api: &'a mut OwlApi, is_verbose: bool) -> Result<Case<'a>> {
        let mut rng = Rng::with_seed(seed);
        let closure = Closure::random(&mut rng);
        let meant =
            meaning::of(&Document::parse(&closure.merged(), Format::Functional, "meant".as_ref())?);
        owl_api.ask(&["new"])??;
        for module in &closure.modules {
            let text = closure.text(module);
            let imports = module.imports.iter().map(|&it| &*closure.modules[it].imported_as);
            let request: Vec<_> = ["add", &text].into_iter().chain(imports).collect();
            owl_api.ask(&request)?.map_err(|failure| format!("seed {seed}: {failure}"))?;
        }
        Ok(Case { seed, rng, closure, meant, faithful: Vec::new(), is_verbose, owl_api })
    }

    /// Writes the closure in one format, and tells how it was read.
    fn compare(&mut self, format: &'static str, folder: &Path) -> Result<&'static str> {
        if format == "mixed" && self.faithful.is_empty() {
            return Ok("FAULT");
        }
        let modules = 0..self.closure.modules.len();
        let of_module =
            |_| if format == "mixed" { pick(&mut self.rng, &self.faithful) } else { format };
        let formats: Vec<_> = modules.clone().map(of_module).collect();
        let paths = layout::lay_out(&self.closure, &formats, folder, &mut self.rng)?;
        for number in modules {
            let request =
                ["write", &number.to_string(), formats[number], &paths[number].to_string_lossy()];
            if self.owl_api.ask(&request)?.is_err() {
                return Ok("the OWL API cannot write it");
            }
        }
        let read = Document::load(&paths[0]);
        let found = read.as_ref().map(meaning::of);
        if found.as_ref() == Ok(&self.meant) {
            // These two lose or keep an axiom by what else its file holds.
            self.faithful.extend(Some(format).filter(|it| !["omn", "obo"].contains(it)));
            return self.without_a_file(format, &paths);
        }
        // What the OWL API's writer lost or changed, its reader must also miss.
        let theirs = if format == "mixed" { None } else { self.read_back(format, &paths, folder)? };
        let is_unmapped = |ours: &Meaning| ours.iter().any(|it| it.starts_with("Unmapped"));
        let outcome = match (&found, theirs.as_ref()) {
            // These two mirror the OWL API's own data, so no writer can be to blame.
            _ if matches!(format, "ofn" | "owx" | "mixed") => "FAULT",
            // A blank node in an annotated assertion is written as two. The OWL API can rejoin them.
            (Ok(ours), _) if ours.iter().filter(|it| !it.ends_with(" []\")")).eq(&self.meant) => {
                "written wrongly, and left out in part"
            }
            (_, Some(theirs)) if *theirs == self.meant => "FAULT",
            (Ok(ours), Some(theirs)) if ours == theirs => {
                "written wrongly, and read as the OWL API reads it"
            }
            (Ok(ours), _) if is_unmapped(ours) => "written wrongly, and left out in part",
            (Ok(ours), _) if meaning::lacks_only_dropped(ours, &self.meant, format) => {
                "written with known losses, and not read back by the OWL API"
            }
            (Err(_), _) => "written wrongly, and refused",
            _ => "FAULT",
        };
        if outcome != "FAULT" && !self.is_verbose {
            return Ok(outcome);
        }
        eprintln!("seed {}, {format}: {outcome}", self.seed);
        match found {
            Ok(ours) => {
                self.meant.difference(&ours).for_each(|it| eprintln!("  lost {it}"));
                ours.difference(&self.meant).for_each(|it| eprintln!("  gained {it}"));
            }
            Err(error) => eprintln!("  {error}"),
        }
        if let Some(theirs) = theirs.filter(|_| outcome == "FAULT") {
            self.meant.difference(&theirs).for_each(|it| eprintln!("  the OWL API lost {it}"));
            theirs.difference(&self.meant).for_each(|it| eprintln!("  the OWL API gained {it}"));
        }
        Ok(outcome)
    }

    /// With an import's file gone, or overwritten by an error page, the closure must be refused.
    fn without_a_file(&mut self, format: &str, paths: &[PathBuf]) -> Result<&'static str> {
        if paths.len() > 1 && self.rng.u8(..4) == 0 {
            let path = &paths[self.rng.usize(1..paths.len())];
            if self.rng.bool() {
                fs::remove_file(path)?
            } else {
                fs::write(path, "error: not found\n")?
            }
            if Document::load(&paths[0]).is_ok() {
                eprintln!("seed {}, {format}: it is read without {path:?}", self.seed);
                return Ok("FAULT");
            }
        }
        Ok("as meant")
    }

    /// What the OWL API itself reads from the files, if it can.
    fn read_back(
        &mut self,
        format: &str,
        paths: &[PathBuf],
        folder: &Path,
    ) -> Result<Option<Meaning>> {
        let merged = folder.join("read-back.txt");
        let name = |path: &PathBuf| path.to_string_lossy().into_owned();
        let mut request = vec!["read".into(), format.into(), name(&merged), name(&paths[0])];
        for (module, path) in self.closure.modules.iter().zip(paths) {
            request.extend([module.imported_as.clone(), name(path)]);
        }
        let answer = self.owl_api.ask(&request.iter().map(String::as_str).collect::<Vec<_>>())?;
        if let Some(failure) = answer.as_ref().err().filter(|_| self.is_verbose) {
            eprintln!(
                "seed {}, {format}: the OWL API cannot read it back: {failure:.600}",
                self.seed
            );
        }
        Ok(answer.ok().and_then(|()| Document::load(&merged).ok()).as_ref().map(meaning::of))
    }
}
