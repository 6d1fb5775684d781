//! What someone may have meant by a goal that they typed. A guess is only ever shown, never asked.

use std::path::Path;

use whycert_certs::datalog::{Constant, Value};
use whycert_syntax::{Asked, Document, Error};

/// What other notations call `SubClassOf`, in lower case.
const SUBCLASS_WORDS: [&str; 6] = ["subclassof", "rdfs:subclassof", "is_a", "is-a", "isa", "<"];

/// Nothing is guessed for longer goals.
const LONGEST_GUESSED: usize = 200;

/// Reads goals. An error shows the one at fault, and a form of it that can be read.
pub(super) fn ask<'a>(document: &'a Document, goals: &[&str]) -> Result<Asked<'a>, Error> {
    document.ask(goals).map_err(|mut error| {
        let reads = |goal: &str| document.ask(&[goal]).is_ok();
        let Some(goal) = goals.iter().find(|it| !reads(it)) else { return error };
        if *error.place.file != *Path::new("goal") {
            return error;
        }
        error = error.quoting(Path::new("goal"), goal);
        if goal.len() > LONGEST_GUESSED {
            return error;
        }
        let whole = goals.join(" ");
        if reads(&whole) {
            error.message += &format!("\nA goal is one argument, so it needs quotes: \"{whole}\"");
        } else if let Some(guess) = guesses(goal).into_iter().find(|it| reads(it)) {
            error.message += &format!("\nDid you mean \"{guess}\"?");
        }
        error
    })
}

/// A subsumption with the usual keyword and its labels quoted, or that a class is unsatisfiable.
fn guesses(goal: &str) -> Vec<String> {
    let words: Vec<_> = goal.split_whitespace().collect();
    let forms = |words: &[&str]| [words.join(" "), format!("'{}'", words.join(" "))];
    let (subs, sups) =
        match words.iter().position(|it| SUBCLASS_WORDS.contains(&&*it.to_lowercase())) {
            Some(at) => (forms(&words[..at]), forms(&words[at + 1..])),
            None => (forms(&words), forms(&["owl:Nothing"])),
        };
    subs.iter()
        .flat_map(|sub| sups.iter().map(move |sup| format!("{sub} SubClassOf {sup}")))
        .collect()
}

/// Datalog goals that can be read, but whose answer is likely to mislead.
pub(super) fn warnings(asked: &Asked) -> Vec<String> {
    let Asked::Datalog(_, goals) = asked else { return Vec::new() };
    let known = &goals.document().program().constants;
    let texts = || known.iter().enumerate().filter_map(|(at, it)| Some((at, text(it)?)));
    let printed = |at| Value::constant(at).map(|it| goals.printer(&[]).value(it));
    let mut warnings = Vec::new();

    let mut added = (known.len()..).zip(&goals.datalog().constants);
    if let Some((at, new)) = added.find(|it| text(it.1).is_some()) {
        let nearest = whycert_verdict::nearest_constant(goals.document().program(), new);
        let guess = nearest.map(|it| format!("; did you mean {}?", goals.printer(&[]).value(it)));
        let (new, guess) = (printed(at).unwrap_or_default(), guess.unwrap_or_default());
        warnings.push(format!("the program and its facts never name {new}{guess}"));
    }

    let mut variables = asked.goals().flat_map(|goal| goals.variable_names(goal));
    warnings.extend(variables.find_map(|name| {
        // `X` is the usual name of a variable, even in a program with a constant `x`.
        let is_alike =
            |it: &str| it == &**name || (name.len() > 1 && it.eq_ignore_ascii_case(name));
        let constant = printed(texts().find(|it| is_alike(it.1))?.0)?;
        Some(format!("{name} is a variable here; the constant is written {constant}"))
    }));
    warnings
}

fn text(constant: &Constant) -> Option<&str> {
    match constant {
        Constant::String(text) | Constant::Name(text) => Some(text),
        _ => None,
    }
}
