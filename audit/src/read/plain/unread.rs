//! The words that gave no step, and may still claim something.
//!
//! "Here is my proof." can be skipped. "Therefore erin is an admin." cannot, whether it has a line
//! of its own or follows a step: the derivation must not pass for the rest of it.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::Constant;
use whycert_syntax::Document;
use whycert_syntax::owl::Notation;

use super::text::{Line, is_word};
use super::{LONGEST_LINE, Mention, Said, is_comment, mentions, prose};
use crate::Written;

/// These may change what the statement beside them says, or be the verb of one that was not read.
const ALTERING: [&str; 9] = [
    "wrong",
    "incorrect",
    "untrue",
    "neither",
    "nor",
    "unless",
    "subclassof",
    "equivalentto",
    "disjointwith",
];
const ALTERING_SIGNS: [char; 8] = ['¬', '⋢', '⊒', '⊇', '⊂', '⊃', '∪', '∩'];
/// These make a claim of a line that has no statement.
const CONCLUDING: [&str; 5] = ["therefore", "thus", "hence", "consequently", "conclude"];
const CONCLUDING_SIGNS: [char; 8] = ['→', '←', '⇒', '⊢', '⊨', '∴', '⊑', '≡'];

/// What is left of a line without its statements and quoted rules.
#[derive(Clone, Debug)]
pub(crate) struct Remainder {
    line: usize,
    text: String,
    /// Those statements and rules.
    read: String,
    /// It has one atom with variables. Two are a rule in words, but one is a fact gone wrong.
    has_lone_atom: bool,
}

impl Remainder {
    pub(super) fn of(
        document: &Document,
        number: usize,
        line: &Line,
        all: &[Mention],
    ) -> Remainder {
        let (mut text, mut read, mut start, mut atoms) = (String::new(), String::new(), 0, 0);
        for Mention { span, said } in all {
            let own = &line.text[span.clone()];
            if let (Said::Aside, Document::Datalog(program)) = (said, document) {
                atoms += own
                    .split_once('(')
                    .and_then(|it| program.relation(it.0.trim()))
                    .map_or(0, |_| 1);
            } else {
                text.extend([&line.text[start..span.start], " "]);
                read.extend([own, " "]);
                start = span.end;
            }
        }
        text += &line.text[start..];
        Remainder { line: number, text, read, has_lone_atom: atoms == 1 }
    }
}

/// The lines of `text` that may claim more than their steps do.
pub(crate) fn unread_claims(written: &Written, text: &str) -> Vec<usize> {
    let used: FxHashSet<_> = written.remainders.iter().flat_map(|it| words(&it.text)).collect();
    let names = names_among(written.document, used);
    let mut cited = FxHashMap::<usize, Vec<&str>>::default();
    for (step, origin) in written.steps.iter().zip(&written.origins).filter(|_| !names.is_empty()) {
        let texts = step.cited_steps().filter_map(|it| Some(&*written.origins.get(it)?.text));
        cited.entry(origin.line).or_default().extend(texts);
    }
    let claims = |Remainder { line, text, read, has_lone_atom }: &Remainder| {
        let has = |list: &[&str]| {
            words(text).any(|word| list.iter().flat_map(|it| words(it)).any(|it| it == word))
        };
        // Words that say a step again, or one that it cites, bring in no other name.
        let is_new = |name: &String| {
            let mut known = cited.get(line).into_iter().flatten().copied().chain([&**read]);
            names.contains(name) && !known.any(|it| words(it).any(|it| it == *name))
        };
        let is_skipped = written.skipped.binary_search(line).is_ok();
        *has_lone_atom
            || words(text).any(|it| is_new(&it))
            || match (read.is_empty(), is_skipped) {
                (true, _) => {
                    has(&CONCLUDING)
                        || text.contains(CONCLUDING_SIGNS)
                        || text.contains(ALTERING_SIGNS)
                }
                (false, true) => true,
                (false, false) => has(&ALTERING) || text.contains(ALTERING_SIGNS),
            }
    };
    let mut found =
        Vec::from_iter(written.remainders.iter().filter(|it| claims(it)).map(|it| it.line));
    found.extend(claiming_headings(written, text));
    found.sort_unstable();
    found
}

/// Markdown's headings and code fences, where they have a statement that no step concludes.
fn claiming_headings(written: &Written, text: &str) -> Vec<usize> {
    let concluded: FxHashSet<_> = written.steps.iter().filter_map(|it| it.assertion()).collect();
    let is_new = |mention: Mention| match mention.said {
        Said::Statement(it) => written.id(&it).is_none_or(|goal| !concluded.contains(&goal)),
        Said::Denial(_) | Said::Rule(Err(_)) => true,
        Said::Rule(Ok(_)) | Said::Aside | Said::Unreadable(_) => false,
    };
    let claims = |line: &str| {
        let states = || mentions(written.document, &Line::new(line)).into_iter().any(is_new);
        is_comment(line)
            && line.trim_start().starts_with(['#', '`'])
            && (line.len() > LONGEST_LINE || states())
    };
    (1..).zip(text.lines()).filter(|it| claims(it.1)).map(|it| it.0).collect()
}

/// In lower case, and without the ending of a plural.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it| !is_word(it)).filter(|it| !it.is_empty());
    words.map(|it| it.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(it).to_lowercase())
}

/// Those of the words that are in a name of the theory, and are not the usual words of a proof.
fn names_among(document: &Document, mut used: FxHashSet<String>) -> FxHashSet<String> {
    used.retain(|it| {
        let is_usual = ["a", "an", "i", "s"].contains(&&**it) || prose::is_connective(it);
        !is_usual && it.parse::<usize>().is_err()
    });
    let mut found = FxHashSet::default();
    let mut visit = |name: &str| {
        let own = words(name.rsplit(['/', '#']).next().unwrap_or(name));
        found.extend(own.filter(|it| used.contains(it)));
    };
    match document {
        _ if used.is_empty() => {}
        Document::Datalog(it) => {
            it.program().relations.iter().for_each(|relation| visit(&relation.name));
            for constant in &it.program().constants {
                if let Constant::String(name) | Constant::Name(name) = constant {
                    visit(name);
                }
            }
        }
        Document::Owl(it) => {
            let subjects = it.ontology().subjects();
            subjects.for_each(|subject| visit(&it.concept_text(subject, Notation::Manchester)));
            it.properties().for_each(|property| visit(&property.name));
        }
    }
    found
}
