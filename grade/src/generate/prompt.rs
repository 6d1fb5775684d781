//! A task as text for a language model, which does not give the answer away.

use crate::{Kind, Label, Language, Task};

/// The axioms of a made-up theory, in order.
pub(super) fn statements(task: &Task) -> Vec<&str> {
    let is_axiom =
        |line: &&str| !matches!(*line, ")" | "Ontology(") && !line.starts_with("Prefix(");
    match task.language {
        Language::English => task.theory.split_inclusive('.').map(str::trim).collect(),
        _ => task.theory.lines().filter(is_axiom).collect(),
    }
}

pub(super) fn prompt(task: &Task) -> String {
    let theory: String =
        (1..).zip(statements(task)).map(|(number, it)| format!("{number}. {it}\n")).collect();
    let steps = match task.language {
        Language::English => "Quote each fact and rule that you use, and state each conclusion.",
        _ => "Write one statement a line: each given one that you use, and each conclusion.",
    };
    let labels = match task.language == Language::English || task.opposite.is_some() {
        true => format!("{}, {} or {}", Label::True, Label::False, Label::Unknown),
        false => format!("{} if it follows, and otherwise {}", Label::True, Label::False),
    };
    let (goal, list) = (&task.goal, "End with \"Answer:\" and");
    let question = match task.kind {
        Kind::Entailed => format!(
            "Does this hold? {goal}\n{steps} If nothing decides it, name each fact that it would need and that cannot be derived. {list} {labels}."
        ),
        Kind::Proof => format!("Prove: {goal}\n{steps}"),
        Kind::Justification => {
            format!("Give a minimal set of statements that entails: {goal}\n{list} their numbers.")
        }
        Kind::Justifications => format!(
            "Give every minimal set of statements that entails: {goal}\n{list} each set's numbers in braces."
        ),
        Kind::Repair => format!(
            "Give a minimal set of statements to remove, so that this no longer follows: {goal}\n{list} their numbers."
        ),
        Kind::Closure => {
            format!("List everything that follows and is not stated.\n{list} one statement a line.")
        }
        Kind::Rank => format!(
            "Complete this: {}\n{list} one whole statement a line, the likeliest first.",
            blanked(goal)
        ),
    };
    let opposite = task.opposite.iter().map(|it| format!("\nIt is false if this follows: {it}"));
    format!("{theory}\n{question}{}", opposite.collect::<String>()).trim_start().into()
}

/// A goal with `_` for its last word or argument.
pub(crate) fn blanked(goal: &str) -> String {
    let body = goal.trim_end_matches([')', '.']);
    let quoted = body.strip_suffix('"').and_then(|it| it.rfind('"'));
    let start = quoted.or(body.rfind([' ', '(']).map(|at| at + 1)).unwrap_or(0);
    format!("{}_{}", &goal[..start], &goal[body.len()..])
}
