//! Soufflé's proof trees.
//!
//! Its rules and their numbers are those left after rewriting, and its comparisons show internal
//! ids, so neither is read. The kernel evaluates the comparisons of the user's own rule.

use rustc_hash::FxHashMap;
use whycert_certs::GoalId;
use whycert_syntax::Document;

use super::json::{Flaw, Value};
use super::{has, printed_fact, quoted};
use crate::derivation::written::{Statement, Unread};
use crate::{Grounds, Premise, Step};
use crate::{Origin, Written};

/// What Soufflé prints in place of a proof.
const NO_PROOF: [&str; 3] = ["Relation not found", "Tuple not found", "Subproof not found"];
/// Tests of two symbols, which are printed like atoms.
const TESTS: &str = "match not_match contains not_contains = !=";
/// How the names of Soufflé's own relations start.
const HELPERS: [&str; 3] = ["+disconnected", "+?exists_", "__agg_"];
/// The most ways of splitting one atom's arguments that are tried.
const MOST_SPLITS: usize = 256;

/// What the children of a node come to.
#[derive(Default)]
struct Support {
    premises: Vec<Premise>,
    /// Why the premises are not all there.
    gap: Option<&'static str>,
}

struct Reader<'a, 'b> {
    written: &'a mut Written<'b>,
    /// A tree repeats a subproof wherever it is used.
    seen: FxHashMap<(GoalId, Vec<Premise>, bool), usize>,
}

pub(super) fn read(answer: Value, written: &mut Written) -> Result<(), Flaw> {
    let root = answer.get("proof")?;
    answer.ignore("rules")?;
    if NO_PROOF.contains(&&*label(root)?) {
        written.skipped.push(root.line());
        return Ok(());
    }
    let mut reader = Reader { written, seen: FxHashMap::default() };
    let (mut path, mut top) =
        (vec![(root, children(root)?, Support::default())], Support::default());
    while let Some((node, mut rest, own)) = path.pop() {
        match rest.next() {
            Some(child) => {
                path.extend([(node, rest, own), (child, children(child)?, Support::default())])
            }
            None => reader.close(node, own, path.last_mut().map_or(&mut top, |it| &mut it.2))?,
        }
    }
    match top.premises[..] {
        [Premise::Step(step)] => written.goals.extend(written.steps[step].conclusion),
        _ => {
            written.skipped.push(root.line());
            let words = vec![label(root)?];
            written.unread.push(Unread { line: root.line(), words, is_formal: true });
        }
    }
    Ok(())
}

fn label(node: Value) -> Result<String, Flaw> {
    let label = node.optional("axiom")?.map_or_else(|| node.get("premises"), Ok)?;
    Ok(label.string()?.into_owned())
}

fn children(node: Value<'_>) -> Result<impl Iterator<Item = Value<'_>>, Flaw> {
    Ok(node.optional("children")?.map(Value::items).transpose()?.into_iter().flatten())
}

impl Reader<'_, '_> {
    /// Adds what a node stands for to its parent's support.
    fn close(&mut self, node: Value, own: Support, parent: &mut Support) -> Result<(), Flaw> {
        let (text, document) = (as_written(label(node)?), self.written.document);
        let is_number = |it: &str| it.trim_matches(['(', 'R', ')']).parse::<u32>().is_ok();
        if let Some(number) = node.optional("rule-number")?
            && !is_number(&number.string()?)
        {
            return Err(number.flaw("expected the number of a rule, as in (R1)"));
        }
        let is_leaf = node.optional("children")?.is_none();
        let negated = text.strip_prefix('!').filter(|_| is_leaf);
        if is_leaf && is_test(&text) {
            return Ok(());
        } else if is_leaf && text.strip_prefix("subproof ").is_some_and(|it| is_of(it, &[""])) {
            parent.gap = Some("Soufflé cut the proof off here; `setdepth` shows more");
        } else if is_of(&text, &["@magic."]) {
            // It says only that the fact was asked for.
        } else if is_of(negated.unwrap_or(&text), &HELPERS) {
            // Its premises are those that the rewriting took out of the parent's rule.
            parent.premises.extend(own.premises);
            parent.gap = parent.gap.or(own.gap);
        } else if let Some(negated) = negated {
            let absent = fact(document, negated).map(|it| self.written.goal(it));
            parent.premises.push(absent.map_or(Premise::Unknown, Premise::Absent));
        } else {
            let conclusion = fact(document, &text).map(|it| self.written.goal(it));
            if let (Ok(goal), &[Premise::Step(copied)]) = (&conclusion, &own.premises[..])
                && self.written.steps[copied].conclusion == Some(*goal)
            {
                parent.premises.push(Premise::Step(copied));
                return Ok(());
            }
            let key =
                conclusion.as_ref().ok().map(|&it| (it, own.premises.clone(), own.gap.is_some()));
            let step =
                key.as_ref().and_then(|key| self.seen.get(key)).copied().unwrap_or_else(|| {
                    let grounds =
                        if own.gap.is_some() { Grounds::Partial } else { Grounds::Stated };
                    let step = Step { grounds, premises: own.premises, ..Step::default() };
                    let origin = Origin {
                        number: 0,
                        line: node.line(),
                        text,
                        remark: own.gap.map(Into::into),
                    };
                    self.written.push(conclusion, step, origin)
                });
            self.seen.extend(key.map(|key| (key, step)));
            parent.premises.push(Premise::Step(step));
        }
        Ok(())
    }
}

fn is_test(text: &str) -> bool {
    let is_number = |it: &str| it.parse::<i64>().is_ok();
    let words: Vec<_> = text.splitn(4, ' ').collect();
    matches!(words[..], [a, sign, b] if is_number(a) && has("= != < <= > >=", sign) && is_number(b))
        || parts(text)
            .is_some_and(|(name, inside)| has(TESTS, name) && !splits(inside, 2).is_empty())
}

/// The name of an atom, and what stands between its brackets.
fn parts(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('(')?;
    let is_name = name.chars().all(|it| it.is_alphanumeric() || "_?.@+{}!=".contains(it));
    Some((name, rest.strip_suffix(')').filter(|_| is_name)?))
}

/// Whether the text is one atom, of a relation whose name starts in one of these ways.
fn is_of(text: &str, starts: &[&str]) -> bool {
    let is_values = |inside: &str| {
        let is_value = |it: &str| has(" nil", it) || it.parse::<f64>().is_ok();
        inside.split('"').step_by(2).flat_map(|it| it.split([',', ' ', '[', ']'])).all(is_value)
    };
    starts.iter().any(|it| text.starts_with(it)) && parts(text).is_some_and(|it| is_values(it.1))
}

/// The magic transform renames a relation, as in `@interm_out.path.{bf}`, and copies it back.
fn as_written(label: String) -> String {
    const COPIES: [&str; 4] = ["@interm_", "@split_in", "@neglabel", "@poscopy_"];
    let (sign, atom) = label.split_at(usize::from(label.starts_with('!')));
    let Some((mut name, arguments)) = parts(atom) else { return label };
    while COPIES.iter().any(|it| name.starts_with(it))
        && let Some((_, rest)) = name.split_once('.')
    {
        name = rest;
    }
    let adorned = name.split_once(".{").filter(|it| it.1.trim_start_matches(['b', 'f']) == "}");
    format!("{sign}{}({arguments})", adorned.map_or(name, |it| it.0))
}

/// Symbols are printed between quotes with nothing escaped, so `a", "b` looks like two. Of the
/// readings with the right arity, one whose symbols the program knows is preferred.
fn fact(document: &Document, text: &str) -> Result<Statement, String> {
    let (Some((name, inside)), Document::Datalog(program)) = (parts(text), document) else {
        return printed_fact(document, text);
    };
    let arity = program.relation(name).map(|it| program.program().relations[it].arity);
    let mut first = None;
    for fields in splits(inside, arity.unwrap_or(0) as usize) {
        match Statement::ground(document, &format!("{name}({})", fields.join(", "))) {
            Ok(statement) if !statement.has_new_constants => return Ok(statement),
            other => first = first.or(other.ok()),
        }
    }
    first.map_or_else(|| printed_fact(document, text), Ok)
}

/// Ways to cut the text into so many numbers and symbols, each written as in a program.
fn splits(text: &str, arity: usize) -> Vec<Vec<String>> {
    let field = |text: &str| match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(symbol) => Some(quoted(symbol)),
        None => text.parse::<i64>().is_ok().then(|| text.to_owned()),
    };
    let (mut open, mut found) = (vec![(Vec::new(), text)], Vec::new());
    for _ in 0..MOST_SPLITS + arity {
        let Some((fields, rest)) = open.pop() else { break };
        let longer = |text| Some([&fields[..], &[field(text)?]].concat());
        if fields.len() + 1 >= arity {
            found.extend(longer(rest));
            continue;
        }
        let cuts = rest
            .match_indices(", ")
            .filter_map(|(at, _)| Some((longer(&rest[..at])?, &rest[at + 2..])));
        let start = open.len();
        open.extend(cuts.take(MOST_SPLITS));
        open[start..].reverse();
    }
    found
}
