//! The words that gave no step, and may still claim something.
//!
//! "Here is my proof." can be skipped. "Therefore erin is an admin." cannot, whether it has a line
//! of its own or follows a step: the derivation must not pass for the rest of it.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::Text;
use whycert_certs::datalog::Constant;
use whycert_syntax::Document;
use whycert_syntax::owl::Notation;

use super::arithmetic::{has_doubtful_comparison, is_comparing};
use super::informal::{is_loose_operand, misstates_rule, misstates_subsumption};
use super::text::{Line, is_word};
use super::{LONGEST_LINE, Mention, Said, is_comment, prose, quoted_mentions};
use crate::Written;

/// These may change what the statement beside them says, or be the verb of one that was not read.
const ALTERING: &str = "versa conversely neither nor unless subclassof equivalentto disjointwith";
/// These turn a statement down.
const REFUSING: &str = "nope false wrong incorrect untrue fail failed undefined unknown invalid \
    refuted rejected disproved impossible unprovable underivable unproven unproved contradiction \
    wrongly incorrectly falsely mistakenly erroneously hardly unlikely dubious doubtful";
/// These may turn one down, or only stress it, as "no doubt" does.
const NEGATING: &str = "no not cannot never";
/// What a statement may be said to be, besides the usual words of a proof.
const AFFIRMING: &str = "true correct valid derived derivable proved proven provable established \
    shown known entailed implied inferred deduced concluded obtained confirmed verified satisfied \
    met supported provided listed present available used direct immediate consequence result part our what \
    among declared defined included contained found explicit added new produced justified \
    guaranteed demonstrated sufficient enough starting first second next last final head body \
    reached generated deducible theorem answer case";
/// A heading that starts with one of these only asks about its statement.
const ASKING: &str = "check checking test testing try trying evaluate evaluating verify verifying";
/// After the last statement of a line, these lead to a conclusion that was not read.
const LEADING: &str =
    "so therefore thus hence consequently conclude then implies gives yields mean";
/// Any other sign may negate a statement or add an operand to it, as `⊭` and `∩` do.
const HARMLESS_SIGNS: &str = ".,;:()[]{}'\"*_/#|?-–—…•·‘’“”✓✔✅∎□■=<>≠≤≥→←↦⇒⟹⟶⊢⊣⊨∴∵\u{fe0f}";
/// All that may stand beside the entries of a set.
const IN_SETS: &str = "a and are axiom clause delete drop fact following here is justification minimal of remove repair rule set the these";
/// These make a claim of a line that has no statement.
const CONCLUDING: &str = "therefore thus hence consequently conclude";
const CONCLUDING_SIGNS: [char; 6] = ['→', '←', '⇒', '⊢', '⊨', '∴'];

/// What is left of a line without its statements and quoted rules.
#[derive(Clone, Debug)]
pub(crate) struct Remainder {
    line: usize,
    text: String,
    /// Those statements and rules.
    read: String,
    /// It changes or denies those statements, or has atoms that are no rule of the program.
    is_partly_read: bool,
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
        for mention @ Mention { span, said } in all {
            let own = &line.text[span.clone()];
            if let (Said::Aside, Document::Datalog(program)) = (said, document) {
                atoms.extend(program.relation(super::atoms::unsigned(own).0).map(|_| mention));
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
        let (text, comment) = (gaps.join(" "), comment(line, all));
        let is_judged = |it: &Mention| {
            matches!(it.said, Said::Statement(_) | Said::Denial(_))
                && is_not_affirmed(&line.text[it.span.end..])
        };
        let changes_them = is_negated
            || is_cut
            || gaps[1..].iter().any(|it| equates(it))
            || has_unread_sign(&text)
            || has_doubtful_comparison(&text);
        let is_refused =
            has_any(&comment, REFUSING) || has_any(&text, ALTERING) || all.iter().any(is_judged);
        let is_partly_read = !read.is_empty() && (changes_them || is_refused)
            || misstates_rule(document, line, &atoms, !read.is_empty())
            || is_loose_operand(document, gaps[0], !read.is_empty());
        let is_altered = !read.is_empty()
            && (says_no(&comment)
                || atoms.is_empty() && leads_on(&line.text[start..])
                || matches!(document, Document::Owl(_)) && relates_classes(&gaps));
        let is_suspect = is_partly_read || changes_them || is_altered;
        Remainder { line: number, text, read, is_partly_read, is_suspect }
    }

    /// The number of its line, if that says more in the theory's terms than was read.
    pub(crate) fn partly_read(&self, written: &Written) -> Option<usize> {
        (self.is_partly_read || misstates_subsumption(written, &self.text)).then_some(self.line)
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

/// The words of a line that may deny a statement: not its atoms, and not those that a negation or
/// an empty class accounts for, as in `not p(a), since no rule gives it`.
fn comment(line: &Line, all: &[Mention]) -> String {
    let (mut text, mut start) = (String::new(), 0);
    for Mention { span, .. } in all {
        text.extend([&line.text[start..span.start], " "]);
        start = span.end;
    }
    let mut end = &line.text[start..];
    if let Some(Said::Denial(_)) = all.last().map(|it| &it.said) {
        let reasons = [" since ", " because ", " as ", "(no ", "— no ", "- no ", ": no "]
            .map(|it| end.find(it));
        end = &end[..reasons.into_iter().flatten().min().unwrap_or(end.len())];
    }
    text += end;
    let is_empty = |it: &Mention| matches!(&it.said, Said::Statement(it) if it.text().contains("owl#Nothing>"));
    if all.iter().any(is_empty) { text.to_lowercase().replace("contradiction", "") } else { text }
}

/// Whether the words after a statement say that it is something, and not that it is true.
fn is_not_affirmed(after: &str) -> bool {
    let after = after.trim_start_matches([' ', ',', '"', '”', '*']);
    let mut all = words(after).skip_while(|it| it == "which");
    if !after.starts_with(char::is_alphabetic)
        || !all.next().is_some_and(|it| has_any("is are was were seems remains appears", &it))
    {
        return false;
    }
    let is_link = |it: &String| {
        it.ends_with("ly") || has_any("one both all also now already indeed just still to be", it)
    };
    let mut all = all.filter(|it| !is_link(it)).peekable();
    // An adjective may come before a noun, as in "a base fact".
    let count = 1 + usize::from(all.next_if(|it| has_any("a an the", it)).is_some());
    let affirms = |it: String| {
        has_any(AFFIRMING, &it) || prose::is_connective(&it) || prose::is_connective(&(it + "s"))
    };
    !all.take(count).any(affirms)
}

pub(super) fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| words(list).any(|it| it == word))
}

/// Whether the end of a line draws a conclusion, in more than the usual words of a proof.
fn leads_on(end: &str) -> bool {
    let end = end.replace(['→', '⇒', '⟹', '⊢', '⊨', '∴'], " so ").to_lowercase();
    let all = end.split(|it| !is_word(it)).filter(|it| !it.is_empty());
    all.skip_while(|it| !has_any(it, LEADING)).any(|it| {
        let is_usual =
            prose::is_connective(it) || has_any(it, "are done qed") || has_any(it, AFFIRMING);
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
    // A heading that draws a conclusion is held to the same as any other line.
    let concludes = |it: &Remainder| {
        has_any(&it.text, CONCLUDING) || has_any(&it.text, "answer verdict result conclusion")
    };
    let all = headings(written, text).filter_map(|it| it.1.map(|it| it.0));
    let mut concluding = Vec::from_iter(all.filter(concludes));
    // The signs of a bare title, as in `🎯 Final answer`, have nothing to change.
    for title in concluding.iter_mut().filter(|it| it.read.is_empty() && !it.text.contains(':')) {
        title.is_suspect = title.is_partly_read;
    }
    let remainders = || written.remainders.iter().chain(&concluding);
    let used: FxHashSet<_> = remainders().flat_map(|it| words(&it.text)).collect();
    let names = names_among(written.document, used);
    let mut cited = FxHashMap::<usize, Vec<&str>>::default();
    for (step, origin) in written.steps.iter().zip(&written.origins).filter(|_| !names.is_empty()) {
        let texts = step.cited_steps().filter_map(|it| Some(&*written.origins.get(it)?.text));
        cited.entry(origin.line).or_default().extend(texts);
    }
    let claims = |Remainder { line, text, read, is_suspect, .. }: &Remainder| {
        // Words that say a step again, or one that it cites, bring in no other name.
        let is_new = |name: &String| {
            let mut known = cited.get(line).into_iter().flatten().copied().chain([&**read]);
            names.contains(name) && !known.any(|it| words(it).any(|it| it == *name))
        };
        let is_skipped = written.skipped.binary_search(line).is_ok();
        *is_suspect
            || words(text).any(|it| is_new(&it))
            || match read.is_empty() {
                true => {
                    has_any(text, CONCLUDING) || text.contains(CONCLUDING_SIGNS) || says_no(text)
                }
                false => is_skipped,
            }
    };
    let mut found = Vec::from_iter(remainders().filter(|it| claims(it)).map(|it| it.line));
    found.extend(claiming_headings(written, text, &[]));
    found.sort_unstable();
    found.dedup();
    found
}

fn says_no(text: &str) -> bool {
    has_any(text, REFUSING)
        || has_any(text, NEGATING)
        || ["n't", "n’t"].iter().any(|it| text.to_lowercase().contains(it))
}

type Heading = (usize, Option<(Remainder, Vec<Mention>)>);

/// Markdown's headings and code fences, last first. One that is too long is not read.
fn headings(written: &Written, text: &str) -> impl Iterator<Item = Heading> {
    let is_heading = |line: &str| is_comment(line) && line.trim_start().starts_with(['#', '`']);
    let all = Vec::from_iter((1..).zip(text.lines()).filter(|it| is_heading(it.1)));
    all.into_iter().rev().map(|(number, raw)| {
        let read = || {
            let raw = raw.trim_start().trim_start_matches('#');
            let mut line = Line::new(raw);
            line.take_label();
            let mut all = quoted_mentions(written.document, &mut line);
            all.retain(|it| !is_topic(written.document, &line, it) && !is_asked(&line, it));
            (Remainder::of(written.document, number, (raw, &line), &all), all)
        };
        (number, (raw.len() <= LONGEST_LINE).then(read))
    })
}

/// Whether a heading ends by asking about a statement, as in "Checking blocked(bob)".
fn is_asked(line: &Line, Mention { span, .. }: &Mention) -> bool {
    let lead = &line.text[..span.start];
    words(lead).next().is_some_and(|it| has_any(&it, ASKING))
        && !lead.contains([',', ';', ':', '('])
        && !line.text[span.end..].contains(is_word)
}

/// Whether a heading only speaks of a kind of axiom, as in "Transitivity of ⊑".
fn is_topic(document: &Document, line: &Line, Mention { span, said }: &Mention) -> bool {
    let (Document::Owl(ontology), Said::Unreadable(_)) = (document, said) else { return false };
    let tokens = line.tokens(0..line.mask.len());
    let own = &line.text[span.clone()];
    tokens.into_iter().all(|it| ontology.kind_of(&line.text[it]).is_none())
        && !own.ends_with(')')
        && own.rsplit_once(' ').is_none_or(|it| it.1.starts_with(char::is_lowercase))
}

/// The headings that say more than the steps, the later headings and the `known` statements do.
pub(super) fn claiming_headings(written: &Written, text: &str, known: &[Text]) -> Vec<usize> {
    let texts = written.texts();
    let steps =
        written.steps.iter().filter_map(|it| Some((&texts[it.conclusion? as usize], it.is_denial)));
    let all = steps.chain(known.iter().map(|it| (it, false)));
    let mut said: FxHashSet<_> = all.map(|it| (it.0.to_string(), it.1)).collect();
    let mut is_new = |mention: &&Mention| match &mention.said {
        Said::Statement(it) => said.insert((it.text().into(), false)),
        Said::Denial(it) => said.insert((it.text().into(), true)),
        Said::Rule(Err(_)) | Said::Unreadable(_) => true,
        Said::Rule(Ok(_)) | Said::Aside => false,
    };
    let claims = |(_, read): &Heading| {
        read.as_ref().is_none_or(|(rest, all)| {
            all.iter().filter(&mut is_new).count() > 0
                || rest.is_suspect && !all.is_empty()
                || rest.partly_read(written).is_some()
        })
    };
    headings(written, text).filter(claims).map(|it| it.0).collect()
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
