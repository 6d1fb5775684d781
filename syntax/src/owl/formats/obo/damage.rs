//! The signs that an OBO file is damaged. Any line could pass for an annotation, so without these
//! checks an error page would be an ontology, and a misplaced import would be lost.

use super::clause::{Clause, clauses};
use crate::Error;
use crate::owl::formats::input::Input;

/// By their letters alone.
const LOGICAL_TAGS: [&str; 21] = [
    "isa",
    "relationship",
    "intersectionof",
    "unionof",
    "equivalentto",
    "disjointfrom",
    "instanceof",
    "inverseof",
    "domain",
    "range",
    "transitiveover",
    "holdsoverchain",
    "equivalenttochain",
    "istransitive",
    "isreflexive",
    "issymmetric",
    "isasymmetric",
    "isfunctional",
    "isinversefunctional",
    "isclasslevel",
    "ismetadatatag",
];
const LOGICAL_QUALIFIERS: [&str; 7] = [
    "cardinality",
    "minCardinality",
    "maxCardinality",
    "all_only",
    "all_some",
    "gci_relation",
    "gci_filler",
];
/// The header's tags that bear on logic.
const HEADER_ONLY: [&str; 3] = ["import", "idspace", "owl-axioms"];

/// Whether a line has a logical tag, be it misspelt, split by a space or after a list's dash.
pub fn seems_logical(clause: &Clause) -> bool {
    is_like_logical(clause.tag) || loose_tag(clause).is_some_and(|it| is_like_logical(&it))
}

/// Whether a qualifier is within one slip of one that changes what a line means.
pub fn has_misspelt_qualifier(clause: &Clause) -> bool {
    let is_misspelt = |key| {
        !LOGICAL_QUALIFIERS.contains(&key) && LOGICAL_QUALIFIERS.iter().any(|it| is_like(key, it))
    };
    clause.qualifiers().is_some_and(|(pairs, _)| pairs.iter().any(|it| is_misspelt(it.0)))
}

/// What comes before the colon, if that is more than a word.
fn loose_tag(clause: &Clause) -> Option<String> {
    let (rest, _) = clause.value.split_once(':').filter(|_| !clause.is_tagged)?;
    Some([clause.tag, rest].concat())
}

/// Whether a tag is a logical one, or within one slip of it.
fn is_like_logical(tag: &str) -> bool {
    let flags = ["is_class_level", "is_metadata_tag", "is_obsolete"];
    !flags.contains(&tag) && LOGICAL_TAGS.iter().any(|it| is_like(tag, it))
}

fn is_like(tag: &str, right: &str) -> bool {
    if tag.len() + 1 < right.len() - right.matches('-').count() {
        return false;
    }
    let letters = |text: &str| -> String {
        text.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect()
    };
    let (tag, right) = (letters(tag), letters(right));
    tag == right
        || tag.len() > 3
            && tag.len().abs_diff(right.len()) <= 1
            && strsim::osa_distance(&tag, &right) == 1
}

pub fn check_in_header(clause: &Clause) -> Result<(), String> {
    let tag = clause.tag;
    if let Some(loose) = loose_tag(clause)
        && let Some(right) = HEADER_ONLY.iter().find(|&&it| it != tag && is_like(&loose, it))
    {
        return Err(format!("this line has no tag; start it with {right}:"));
    }
    if let Some(right) = HEADER_ONLY.iter().find(|&&it| it != tag && is_like(tag, it)) {
        return Err(format!("{tag:?} is no tag; write {right}"));
    }
    if tag == "id"
        || clause.is_tagged && is_like_logical(tag)
        || matches!(tag, "is_a" | "relationship")
    {
        return Err(format!("{tag} belongs in a stanza such as [Term]"));
    }
    check_line(clause)
}

pub fn check_in_stanza(clause: &Clause) -> Result<(), String> {
    let tag = clause.tag;
    if matches!(
        tag,
        "id" | "name"
            | "is_a"
            | "xref"
            | "relationship"
            | "intersection_of"
            | "property_value"
            | "alt_id"
            | "is_obsolete"
    ) {
        return Ok(());
    }
    if clause.is_tagged
        && (tag == "format-version" || HEADER_ONLY.iter().any(|it| is_like(tag, it)))
    {
        return Err(format!("{tag} belongs in the header, before the first stanza"));
    }
    check_line(clause)
}

/// Refuses markup, the marks of a merge conflict, and the zeros of a file that was never written.
fn check_line(clause: &Clause) -> Result<(), String> {
    if clause.is_damaged_head() {
        return Err("a stanza starts with a line that is [Term] or the like, and no more".into());
    }
    let is_markup = clause.tag.starts_with('<') || clause.tag.starts_with("{\"");
    if is_markup || clause.tag.starts_with(">>>>>>>") || clause.tag.contains('\0') {
        return Err("this line is not OBO, which has the form tag: value".into());
    }
    Ok(())
}

/// Refuses a file that ends within a line, if that line shows it.
pub fn check_end(input: &Input) -> Result<(), Error> {
    let start = input.text.rfind(['\n', '\x0c']).map_or(0, |end| end + 1);
    let line = input.text[start..].trim();
    let is_whole = match line.split_once(':') {
        _ if line.is_empty() || line.starts_with('!') => true,
        Some((_, value)) => {
            let is_open = value.trim_start().starts_with('"') && value.matches('"').count() == 1;
            !is_open && !value.is_empty() && !value.ends_with(':')
        }
        None => clauses(line, 0).next().is_some_and(|it| it.stanza().is_some()),
    };
    if is_whole {
        Ok(())
    } else {
        Err(input.error(start, "the file ends within this line; it may be cut short"))
    }
}
