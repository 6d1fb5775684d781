//! A formal proof as a model lays it out, put into lines of one sentence each.

use whycert_audit::{LATEX_SUBSUMPTIONS, has};

use crate::english::{Retraction, retraction};

/// After a full stop, one of these starts a new sentence.
const OPENERS: &str = "So Therefore Thus Hence Then Since Because We By From No That This But It \
    There To The Answer Rule Next Now Finally Wait Let Nothing";
const SPELLINGS: [(&str, &str); 8] = [
    ("\\item", ""),
    ("\\\\", "\n"),
    ("&⊑", "⊑"),
    // The label is read apart from the steps.
    ("<answer>", "\nAnswer: "),
    (" so the answer is", "\nthe answer is"),
    (" and the answer is", "\nthe answer is"),
    (", the answer is", "\nthe answer is"),
    (" so the statement is", "\nthe statement is"),
];

/// The sentences that stand, and how many were taken back.
pub(super) fn sentences_of(text: &str) -> (String, u32) {
    let spellings = LATEX_SUBSUMPTIONS.iter().chain(&SPELLINGS);
    let text = spellings.fold(text.to_owned(), |text, it| text.replace(it.0, it.1));
    let (mut kept, mut retracted) = (Vec::<String>::new(), 0);
    for line in text.lines() {
        // A blank line ends a list.
        if let (Some(last), "") = (kept.last_mut(), line.trim()) {
            *last += "\n";
        }
        for sentence in sentences(&unchain(&row(&without_environments(line)))) {
            let count = match retraction(sentence) {
                Some(Retraction::Everything) => 0,
                Some(_) => kept.len().saturating_sub(1),
                None => kept.len(),
            };
            retracted += kept.drain(count..).count() as u32;
            kept.extend((!sentence.trim().is_empty()).then(|| sentence.to_owned()));
        }
    }
    (kept.join("\n"), retracted)
}

/// The line without its `\begin{array}{ll}` and `\end{array}`.
fn without_environments(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some((before, command)) = rest.split_once('\\') {
        let name = command.strip_prefix("begin{").or(command.strip_prefix("end{"));
        let after = name.and_then(|it| {
            it.trim_start_matches(|it: char| it.is_alphabetic() || it == '*').strip_prefix('}')
        });
        let columns = after.and_then(|it| {
            it.strip_prefix('{')?.trim_start_matches(['l', 'c', 'r', '|', ' ']).strip_prefix('}')
        });
        text.extend([before, if after.is_some() { " " } else { "\\" }]);
        rest = columns.or(after).unwrap_or(command);
    }
    text + rest
}

/// `| 2 | wet(pip) | rule 1 |` as `2. wet(pip) (rule 1)`.
fn row(line: &str) -> String {
    let Some(inside) = line.trim().strip_prefix('|').and_then(|it| it.strip_suffix('|')) else {
        return line.into();
    };
    let mut cells = inside.split('|').map(str::trim).filter(|it| !it.is_empty()).peekable();
    let label = cells.next_if(|it| it.trim_end_matches('.').parse::<u32>().is_ok());
    let label = label.map(|it| format!("{}. ", it.trim_end_matches('.'))).unwrap_or_default();
    let statement = cells.next().unwrap_or_default();
    format!("{label}{statement} ({})", Vec::from_iter(cells).join(", "))
}

/// `A ⊑ B ⊑ C` as `A ⊑ B and B ⊑ C`.
fn unchain(line: &str) -> String {
    let parts: Vec<_> = line.split('⊑').collect();
    let part = |(at, text): (usize, &&str)| {
        let is_link = at > 0 && at + 1 < parts.len() && !text.trim().contains([' ', ',', ';']);
        if is_link { format!("{text} and {text}") } else { (*text).to_owned() }
    };
    parts.iter().enumerate().map(part).collect::<Vec<_>>().join("⊑")
}

fn sentences(line: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices(". ") {
        let next = line[at + 2..].split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let (own, after) = (&line[start..at], &line[at + 2 + next.len()..]);
        let is_label =
            own.trim_start_matches(|it: char| "Step -*".contains(it)).parse::<u32>().is_ok();
        let is_quoted = own.matches('"').count() % 2 == 1;
        if has(OPENERS, next) && !after.starts_with('(') && !is_label && !is_quoted {
            found.push(&line[start..=at]);
            start = at + 2;
        }
    }
    found.push(&line[start..]);
    found
}
