//! What the command line says for itself: which options `--help` lists, and tips on a wrong word.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, CommandFactory, FromArgMatches};

use super::Arguments;

/// Words that other tools have taught people, and what to use here.
const TIPS: [(&[&str], &str); 8] = [
    (&["explain", "why"], "`justify` finds the axioms behind a goal, and `prove` its proof"),
    (&["query", "ask"], "`prove` decides a goal, or lists its answers"),
    (&["reason", "infer"], "`classify` is for an ontology, and `model` for a program"),
    (&["run", "eval", "materialize"], "`model` evaluates a program"),
    (&["verify", "validate"], "`check` is for a certificate, and `debug` for an ontology"),
    (&["score", "evaluate"], "`grade` scores a learned reasoner"),
    (&["json"], "`--json` answers in JSON"),
    (&["svg", "png", "pdf"], "Graphviz draws the output of `--format dot`: pipe it to `dot -Tsvg`"),
];

/// Every command accepts the shared options, but its help omits those that cannot affect it.
fn is_idle(command: &str, option: &Arg) -> bool {
    let idle: &[&str] = match command {
        "completions" | "man" | "convert" => return true,
        "model" => &["logic", "ignore_unsupported", "list_unsupported"],
        "classify" | "debug" => &["facts"],
        "check" => &["cert", "max_facts", "no_runaway_check", "limit"],
        "show" => &["cert", "max_facts", "no_runaway_check"],
        "diff" => &["cert"],
        "gate" => &["cert", "facts", "logic"],
        "grade" => &["cert", "facts", "list_unsupported", "limit"],
        "tasks" => &["cert", "list_unsupported"],
        _ => &[],
    };
    let id = option.get_id().as_str();
    let reads_a_program = !matches!(command, "classify" | "debug" | "gate" | "grade" | "tasks");
    idle.contains(&id)
        || (matches!(id, "catalog" | "language")
            && matches!(command, "model" | "gate" | "grade" | "tasks"))
        || (!reads_a_program
            && ["include", "macros", "overflow", "word_size", "lenient"].contains(&id))
}

/// The whole command line.
pub(super) fn definition() -> clap::Command {
    let program = Arguments::command();
    let shared: Vec<Arg> = program.get_arguments().cloned().collect();
    program.mut_subcommands(|command| {
        let idle = shared.iter().filter(|it| is_idle(command.get_name(), it));
        let hidden: Vec<_> = idle.map(|it| it.clone().hide(true)).collect();
        command.args(hidden)
    })
}

/// Reads the arguments, or ends the process with help or an error.
pub(super) fn parse(arguments: impl IntoIterator<Item = OsString>) -> Arguments {
    let matches = definition().try_get_matches_from(arguments);
    matches.and_then(|it| Arguments::from_arg_matches(&it)).unwrap_or_else(|mut error| {
        if let Some(tip) = tip(&error) {
            error.remove(ContextKind::SuggestedSubcommand);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn tip(error: &clap::Error) -> Option<&'static str> {
    let command = error.get(ContextKind::InvalidSubcommand);
    let is_format = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    let is_format = is_format.is_some_and(|it| it.starts_with("--format"));
    let word = command.or(error.get(ContextKind::InvalidValue).filter(|_| is_format))?.to_string();
    if command.is_some() && Path::new(&word).is_file() {
        return Some("a command comes before the file, such as `model`, `classify` or `debug`");
    }
    TIPS.iter().find(|it| it.0.contains(&&*word)).map(|it| it.1)
}
