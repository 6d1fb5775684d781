//! Whether English speaks of a theory's own names, or of a proof.

use rustc_hash::FxHashSet;
use whycert_audit::{has, is_neutral};
use whycert_certs::datalog::Constant;
use whycert_syntax::Document;
use whycert_syntax::owl::Notation;

use crate::answer::commends_answer;
use crate::denial::{has_any, words};

/// The most words that are taken together for one name, as "grand advisor" is.
const MOST_WORDS: usize = 4;
const LABELS: &str = "true false unknown yes no correct option boxed text b c";
const WHOLES: &str = "proof derivation reasoning argument step steps above conclusion answer \
    ontology program theory";

pub(super) struct Names(FxHashSet<String>);

/// The letters and digits of a name, in lower case and without an ending.
fn key(name: &str) -> String {
    let mut key = name.to_lowercase();
    key.retain(char::is_alphanumeric);
    let stem = |key: &str, end| key.strip_suffix(end).filter(|it| it.len() > 2).map(str::len);
    for end in ["s", "ing", "ed", "e", "i", "y"] {
        key.truncate(stem(&key, end).unwrap_or(key.len()));
    }
    key
}

/// Whether a sentence says something of the proof or the theory as a whole, besides its label.
pub(super) fn passes_judgement(sentence: &str) -> bool {
    let all = words(sentence);
    has_any(WHOLES, &all)
        && !all.iter().all(|it| is_neutral(it) || has(LABELS, it))
        && !commends_answer(sentence)
}

impl Names {
    pub fn of(document: &Document) -> Names {
        let mut keys = FxHashSet::default();
        let mut add = |name: &str| {
            let local = name.rsplit(['/', '#', ':']).next().unwrap_or(name);
            keys.extend([key(local), key(name.split(" (").next().unwrap_or(name))]);
        };
        match document {
            Document::Datalog(it) => {
                it.program().relations.iter().for_each(|relation| add(&relation.name));
                for constant in &it.program().constants {
                    if let Constant::String(name) | Constant::Name(name) = constant {
                        add(name);
                    }
                }
            }
            Document::Owl(it) => {
                let subjects = it.ontology().subjects();
                subjects.for_each(|subject| add(&it.concept_text(subject, Notation::Manchester)));
                it.properties().for_each(|property| add(&property.name));
            }
        }
        Names(keys)
    }

    pub fn are_in(&self, sentence: &str) -> bool {
        let words = sentence.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let (words, lower) = (Vec::from_iter(words), sentence.to_lowercase());
        // In an answer, a letter is an option.
        let is_answer = ["answer", "option", "boxed"].iter().any(|it| lower.contains(it));
        let is_usual = |word: &&str| match word.to_lowercase() {
            own if own.len() == 1 && (is_answer || *word == "A") => is_answer,
            own => {
                is_neutral(&own) || own.len() > 1 && has(LABELS, &own) || own.parse::<u64>().is_ok()
            }
        };
        let mut runs = (1..=MOST_WORDS).flat_map(|count| words.windows(count));
        sentence.contains(['⊥', '⊤'])
            || runs.any(|run| !run.iter().all(is_usual) && self.0.contains(&key(&run.concat())))
    }
}
