//! The lines that gave no step, and may still claim something.
//!
//! "Here is my proof." can be skipped. "Therefore erin is an admin." cannot: a derivation that
//! ends so must not pass for its other lines.

use rustc_hash::FxHashSet;
use whycert_certs::datalog::Constant;
use whycert_syntax::Document;
use whycert_syntax::owl::Notation;

use super::text::{Line, is_word};
use super::{LONGEST_LINE, Said, mentions, prose};
use crate::Written;

const CONCLUDING: [&str; 5] = ["therefore", "thus", "hence", "consequently", "conclude"];
const SIGNS: [char; 9] = ['→', '←', '⇒', '⊢', '⊨', '∴', '⊑', '⋢', '≡'];

/// The skipped lines of `text` that draw a conclusion or use a name of the theory, and the headings
/// and code fences with a statement that is not a step elsewhere.
pub(crate) fn unread_claims(written: &Written, text: &str) -> Vec<usize> {
    let lines = || (1..).zip(text.lines());
    let skipped = lines().filter(|it| written.skipped.binary_search(&it.0).is_ok());
    let mut claiming: FxHashSet<String> = skipped.clone().flat_map(|it| words(it.1)).collect();
    if !claiming.is_empty() {
        let mut named: FxHashSet<_> = CONCLUDING.into_iter().flat_map(words).collect();
        each_name(written.document, |name| {
            let own = words(name.rsplit(['/', '#']).next().unwrap_or(name));
            named.extend(own.filter(|it| claiming.contains(it) && !is_common(it)));
        });
        claiming = named;
    }
    let claims = |line: &str| {
        words(line).any(|it| claiming.contains(&it)) || Line::new(line).mask.contains(SIGNS)
    };

    let concluded: FxHashSet<_> = written.steps.iter().filter_map(|it| it.assertion()).collect();
    let is_new = |said: Said| match said {
        Said::Statement(it) => written.id(&it).is_none_or(|goal| !concluded.contains(&goal)),
        Said::Denial(_) | Said::Rule(Err(_)) => true,
        Said::Rule(Ok(_)) | Said::Aside | Said::Unreadable(_) => false,
    };
    let states = |line: &str| {
        line.len() > LONGEST_LINE
            || mentions(written.document, &Line::new(line)).into_iter().any(|it| is_new(it.said))
    };
    let markdown = lines().filter(|it| it.1.trim_start().starts_with(['#', '`']));
    let markdown = markdown.filter(|it| super::is_comment(it.1) && states(it.1));
    let mut found =
        Vec::from_iter(skipped.filter(|it| claims(it.1)).chain(markdown).map(|it| it.0));
    found.sort_unstable();
    found
}

/// In lower case, and without the ending of a plural.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it| !is_word(it)).filter(|it| !it.is_empty());
    words.map(|it| it.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(it).to_lowercase())
}

fn is_common(word: &str) -> bool {
    ["a", "an", "i", "s"].contains(&word) || prose::is_connective(word)
}

fn each_name(document: &Document, mut visit: impl FnMut(&str)) {
    match document {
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
}
