//! The words that gave no step, and may still claim something.
//!
//! "Here is my proof." can be skipped. "Therefore erin is an admin." cannot, whether it has a line
//! of its own or follows a step: the derivation must not pass for the rest of it.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::Constant;
use whycert_syntax::Document;
use whycert_syntax::owl::Notation;

use super::arithmetic::{has_doubtful_comparison, is_comparing};
use super::text::{Line, is_word};
use super::{LONGEST_LINE, Mention, Said, is_comment, mentions, prose};
use crate::Written;

/// These may change what the statement beside them says, or be the verb of one that was not read.
const ALTERING: [&str; 11] = [
    "versa",
    "conversely",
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
/// These answer "no", beside a statement that is not negated or on a line of their own.
const REFUSING: &str = "no nope fail failed undefined unknown invalid refuted rejected disproved \
    impossible unproven unproved contradiction";
/// On a line of their own these do too. Beside a statement they may be part of its reason.
const DENYING: &str = "not false cannot never t unprovable underivable wrong incorrect untrue";
/// After the last statement of a line, these lead to a conclusion that was not read.
const LEADING: &str =
    "so therefore thus hence consequently conclude then implies gives yields mean";
/// Any other sign may negate a statement or add an operand to it, as `⊭` and `∩` do.
const HARMLESS_SIGNS: &str = ".,;:()[]{}'\"*_/#|?-–—…•·‘’“”✓✔✅∎□■=<>≠≤≥→←↦⇒⟹⟶⊢⊣⊨∴∵\u{fe0f}";
/// All that may stand beside the entries of a set.
const IN_SETS: &str = "a and are axiom clause delete drop fact following here is justification minimal of remove repair rule set the these";
/// These make a claim of a line that has no statement.
const CONCLUDING: [&str; 5] = ["therefore", "thus", "hence", "consequently", "conclude"];
const CONCLUDING_SIGNS: [char; 6] = ['→', '←', '⇒', '⊢', '⊨', '∴'];

/// What is left of a line without its statements and quoted rules.
#[derive(Clone, Debug)]
pub(crate) struct Remainder {
    line: usize,
    text: String,
    /// Those statements and rules.
    read: String,
    /// A sign, an operand or a comparison in it would change or add to those statements.
    changes_them: bool,
    /// That, or its form shows that something else was not read.
    is_suspect: bool,
}

impl Remainder {
    /// `line` is what `raw` has become, without its bullet and label.
    pub(super) fn of(
        document: &Document,
        number: usize,
        (raw, line): (&str, &Line),
        all: &[Mention],
    ) -> Remainder {
        let (mut gaps, mut read, mut start, mut atoms) = (Vec::new(), String::new(), 0, Vec::new());
        for Mention { span, said } in all {
            let own = &line.text[span.clone()];
            if let (Said::Aside, Document::Datalog(program)) = (said, document) {
                let atom = own.split_once('(').filter(|it| program.relation(it.0.trim()).is_some());
                atoms.extend(atom.map(|it| it.1));
            } else {
                gaps.push(&line.text[start..span.start]);
                read.extend([own, " "]);
                start = span.end;
            }
        }
        // A minus is a bullet only if a space follows.
        let is_negated = |gap: &&str| {
            gap.ends_with(['-', '–']) && !gap.ends_with("--")
                || gap.trim_end_matches('(').ends_with('!')
        };
        let is_constraint = gaps.first().is_some_and(|it| it.trim() == ":-");
        let is_negated = gaps.iter().any(is_negated)
            || is_constraint
            || !read.is_empty()
                && raw
                    .trim_start()
                    .strip_prefix('-')
                    .is_some_and(|it| it.starts_with(char::is_alphabetic));
        gaps.push(&line.text[start..]);
        let is_cut =
            matches!(document, Document::Owl(_)) && gaps[1..].iter().any(|it| adds_operand(it));
        // The atoms of a rule in words share variables. One that shares none is a fact gone wrong.
        let shares = |at: usize| {
            let others = atoms.iter().enumerate().filter(|it| it.0 != at);
            others.flat_map(|it| words(it.1)).any(|word| words(atoms[at]).any(|it| it == word))
        };
        let text = gaps.join(" ");
        let is_denial = all.iter().any(|it| matches!(it.said, Said::Denial(_)));
        let is_altered = !read.is_empty()
            && (!is_denial && has_any(&text, REFUSING)
                || atoms.is_empty() && leads_on(&line.text[start..])
                || matches!(document, Document::Owl(_)) && relates_classes(&gaps));
        let changes_them = is_negated
            || is_cut
            || gaps[1..].iter().any(|it| equates(it))
            || has_unread_sign(&text)
            || has_doubtful_comparison(&text);
        let is_suspect = changes_them || is_altered || !(0..atoms.len()).all(shares);
        Remainder { line: number, text, read, changes_them, is_suspect }
    }

    /// The number of its line, if that has statements which do not say all that it does.
    pub(crate) fn partly_read(&self) -> Option<usize> {
        let is_altered =
            || words(&self.text).any(|it| ALTERING.iter().any(|all| has_any(all, &it)));
        (!self.read.is_empty() && (self.changes_them || is_altered())).then_some(self.line)
    }

    /// What stands around the entries of a line in a set of axioms.
    pub(super) fn frame(&self) -> &str {
        // whycert itself ends an entry with its place: `(file:line)`.
        let (text, is_place) = (self.text.trim(), |it: &str| {
            it.rsplit_once(':').is_some_and(|it| it.1.parse::<usize>().is_ok())
        });
        let placed =
            text.strip_suffix(')').and_then(|it| it.rsplit_once('(')).filter(|it| is_place(it.1));
        placed.map_or(text, |it| it.0)
    }

    /// The part of a line in a set of axioms that is neither an entry nor a word that lists them.
    pub(super) fn excess(&self) -> Option<&str> {
        let text = self.frame();
        let all = Vec::from_iter(words(text));
        let is_usual = |at: usize| {
            let is_title = at > 0 && ["justification", "repair"].contains(&&*all[at - 1]);
            words(IN_SETS).any(|it| it == all[at]) || is_title && all[at].parse::<usize>().is_ok()
        };
        (self.is_suspect || !(0..all.len()).all(is_usual)).then_some(text)
    }
}

fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| words(list).any(|it| it == word))
}

/// Whether the end of a line draws a conclusion, in more than the usual words of a proof.
fn leads_on(end: &str) -> bool {
    let end = end.replace(['→', '⇒', '⟹', '⊢', '⊨', '∴'], " so ").to_lowercase();
    let all = end.split(|it| !is_word(it)).filter(|it| !it.is_empty());
    all.skip_while(|it| !has_any(it, LEADING)).any(|it| {
        let is_usual = prose::is_connective(it) || has_any(it, "are done proved qed");
        !is_usual && it.parse::<usize>().is_err()
    })
}

/// Whether the words after a statement give it a value, as in `adult(bob) = 0`.
fn equates(gap: &str) -> bool {
    gap.trim_start().starts_with(|it| it != '!' && is_comparing(it))
        || gap.trim_start().starts_with("!=")
}

/// Whether the words around axioms compare classes, or put an operand before an axiom.
fn relates_classes(gaps: &[&str]) -> bool {
    let compares = |gap: &&str| {
        gap.replace("|=", "").contains(|it| it != '!' && is_comparing(it))
            || ["subclass of", "superclass of"].iter().any(|it| gap.to_lowercase().contains(it))
    };
    let joins = |gap: &&str| match gap.split_whitespace().collect::<Vec<_>>()[..] {
        [.., "OR" | "or"] => true,
        [.., name, "AND"] => name.ends_with(is_word),
        _ => false,
    };
    gaps.iter().any(compares) || gaps[..gaps.len() - 1].iter().any(joins)
}

fn has_unread_sign(text: &str) -> bool {
    let is_struck = ["|/", "/=", "/-", "/→", "|≠"].iter().any(|it| text.contains(it));
    is_struck
        || text.char_indices().any(|(at, sign)| {
            let after = &text[at + sign.len_utf8()..];
            match sign {
                // As in `from 1 & 2`.
                '&' | '+' => {
                    let next = words(after).next().unwrap_or_default();
                    !next.starts_with(char::is_numeric)
                        && !has_any("step line rule fact axiom", &next)
                }
                '%' => text[..at].ends_with(is_word),
                '!' => !after.is_empty() && !after.starts_with(['=', ' ']),
                _ => {
                    !(sign.is_alphanumeric()
                        || sign.is_whitespace()
                        || HARMLESS_SIGNS.contains(sign))
                }
            }
        })
}

/// Whether the words after an axiom go on with a name, as `, Fish` and `AND Fish` do.
fn adds_operand(gap: &str) -> bool {
    let rest = [",", "|", "AND ", "OR "].iter().find_map(|it| gap.trim_start().strip_prefix(it));
    let name = rest.and_then(|it| it.split_whitespace().next()).unwrap_or_default();
    let name = name.trim_end_matches(|it| !is_word(it));
    // `CR1` is a rule, and `GO:0001` a class.
    name.contains(':')
        || name.starts_with(char::is_uppercase)
            && !name.ends_with(|it: char| it.is_ascii_digit())
            && !prose::is_connective(&name.to_lowercase())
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
    let claims = |Remainder { line, text, read, is_suspect, .. }: &Remainder| {
        let has = |list: &[&str]| {
            words(text).any(|word| list.iter().flat_map(|it| words(it)).any(|it| it == word))
        };
        // Words that say a step again, or one that it cites, bring in no other name.
        let is_new = |name: &String| {
            let mut known = cited.get(line).into_iter().flatten().copied().chain([&**read]);
            names.contains(name) && !known.any(|it| words(it).any(|it| it == *name))
        };
        let is_skipped = written.skipped.binary_search(line).is_ok();
        *is_suspect
            || words(text).any(|it| is_new(&it))
            || match (read.is_empty(), is_skipped) {
                (true, _) => has(&CONCLUDING) || text.contains(CONCLUDING_SIGNS) || says_no(text),
                (false, true) => true,
                (false, false) => has(&ALTERING),
            }
    };
    let mut found =
        Vec::from_iter(written.remainders.iter().filter(|it| claims(it)).map(|it| it.line));
    found.extend(claiming_headings(written, text));
    found.sort_unstable();
    found
}

fn says_no(text: &str) -> bool {
    has_any(text, REFUSING) || has_any(text, DENYING)
}

/// Markdown's headings and code fences, where they have a statement that no step concludes, or
/// answer "no".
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
            && (line.len() > LONGEST_LINE
                || states()
                || has_any(line, "answer verdict result conclusion") && says_no(line))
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
