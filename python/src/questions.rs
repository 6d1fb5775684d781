//! The questions about a theory. Their keywords are the fields of the command's own options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use whycert_check::command::Check;
use whycert_console::{Options, Supplied};
use whycert_engine::Settings;
use whycert_report::evidence::Unfolding;
use whycert_report::questions::{self, Classifying, Goals, RepairOptions, Repairing, Search};
use whycert_report::{Proving, Run, call};
use whycert_verdict::Result;

use crate::pool;
use crate::theory::Document;
use crate::values::{Keywords, to_python, wrong};

type Question<'a> = Box<dyn FnOnce(&mut Run) -> Result<()> + Send + 'a>;

/// Asks the question of this name. Returns the answers' fields, any text, and the certificate.
/// `claim` is the content of the file that is checked or audited, if it is in memory.
#[pyfunction]
pub fn ask<'py>(
    py: Python<'py>,
    name: &str,
    document: &Document,
    claim: Option<&[u8]>,
    keywords: Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyAny>, String, Option<Vec<u8>>)> {
    let (document, keywords) = (&document.0, Keywords(keywords));
    let timeout = keywords.get::<Option<f64>>("timeout")?.map(Duration::try_from_secs_f64);
    let options = Options {
        json: name != "show",
        timeout: timeout.transpose().map_err(|it| wrong("timeout", it))?,
        limit: keywords.get("limit")?,
        effort: keywords.get("effort")?,
        ignore_unsupported: keywords.get("ignore_unsupported")?,
        allow_choices: keywords.get("allow_choices")?,
        allow_assumptions: keywords.get("allow_assumptions")?,
        logic: Some(document.reading().logic),
        ..Options::default()
    };
    let max_facts = keywords.get_or("max_facts", Settings::default().budget.max_facts)?;
    let proving = Proving {
        cert: None,
        max_facts,
        no_runaway_check: keywords.get("no_runaway_check")?,
        library: keywords.get("libraries")?,
        library_dir: keywords.get("library_dirs")?,
    };
    let question = question(name, document, &keywords)?;
    let reply = pool::run(py, |control| {
        // The theory is supplied, so no path to it is needed.
        let supplied = Supplied { document: Some(document), claim };
        call(options, proving, supplied, control, |run| {
            run.load(Path::new(""))?;
            question(run)
        })
    })?;
    Ok((to_python(py, &reply.answers.into())?, reply.text, reply.certificate))
}

fn question<'a>(
    name: &str,
    document: &'a whycert::Document,
    keywords: &Keywords,
) -> PyResult<Question<'a>> {
    let goals = Goals { typed: keywords.get("goals")?, goals: None };
    let (theory, path) = (PathBuf::new(), keywords.get::<Option<PathBuf>>("path")?);
    let unfolding = Unfolding { depth: keywords.get("depth")?, unfold: keywords.get("unfold")? };
    let search = || -> PyResult<Search> {
        let method = keywords.choice("method")?.unwrap_or_default();
        Ok(Search { all: keywords.get("all")?, smallest: keywords.get("smallest")?, method })
    };
    let repairing = || -> PyResult<Repairing> {
        Ok(Repairing {
            keep_axiom: keywords.get("keep")?,
            apply: path.clone(),
            ..Repairing::default()
        })
    };
    Ok(match name {
        "prove" => Box::new(move |run| questions::prove(run, document, Some(&goals), unfolding)),
        "consistent" => Box::new(move |run| questions::prove(run, document, None, unfolding)),
        "model" => {
            let (is_whole, stats) = (keywords.get("whole")?, keywords.get("stats")?);
            Box::new(move |run| questions::model(run, document, path.as_deref(), is_whole, stats))
        }
        "classify" => {
            let classifying = Classifying {
                edges: keywords.get("edges")?,
                redundant: keywords.get("redundant")?,
            };
            Box::new(move |run| {
                run.showing.output = path;
                questions::classify(run, document, &classifying)
            })
        }
        "justify" => {
            let (search, laconic) = (search()?, keywords.get("laconic")?);
            Box::new(move |run| questions::justify(run, document, &goals, &search, laconic))
        }
        "repair" => {
            let (search, each, losses) =
                (search()?, keywords.get("each")?, keywords.get("losses")?);
            let options = RepairOptions { make: keywords.choice("make")?, each, losses };
            let repairing = repairing()?;
            Box::new(move |run| {
                questions::repair(run, document, &goals, &search, &repairing, &options)
            })
        }
        "debug" => {
            let (earlier, repairing) =
                (keywords.get::<Option<Py<Document>>>("since")?, repairing()?);
            Box::new(move |run| {
                questions::debug(run, document, earlier.as_ref().map(|it| &it.get().0), &repairing)
            })
        }
        "diff" => {
            let new = keywords.get::<Option<Py<Document>>>("new")?;
            let new = new.ok_or_else(|| wrong("new", "there is no theory to compare with"))?;
            Box::new(move |run| questions::diff(run, document, &new.get().0))
        }
        "check" => {
            let (certificate, not_entails) =
                (path.unwrap_or_default(), keywords.get("not_entails")?);
            let new_constant = keywords.get("new_constants")?;
            let check =
                Check { theory, certificate, entails: goals.typed, not_entails, new_constant };
            Box::new(move |run| check.run(&mut run.report))
        }
        "show" => {
            let format = keywords.choice("format")?;
            Box::new(move |run| {
                run.showing.format = format;
                questions::show(run, document, &path.unwrap_or_default(), unfolding)
            })
        }
        "audit" => {
            let audit = whycert_audit::Command {
                theory,
                file: path.unwrap_or_default(),
                from: keywords.choice("format")?,
                goal: goals.typed,
                allow_gaps: keywords.get("allow_gaps")?,
                allow_skipped: keywords.get("allow_skipped")?,
                allow_empty: keywords.get("allow_empty")?,
                new_constant: keywords.get("new_constants")?,
            };
            Box::new(|run| audit.run(run))
        }
        _ => return Err(wrong(name, "there is no such question")),
    })
}
