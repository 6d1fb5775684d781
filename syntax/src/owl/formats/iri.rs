//! Relative IRIs, and the files that IRIs name.

use std::borrow::Cow;

use oxiri::Iri;

use super::detect::EXTENSIONS;

/// What stands for the main file's folder in the names of a file that has no base. It is not the
/// real location, so that moving a file does not change its digest.
pub const DEFAULT_BASE: &str = "file:///";

/// What the OWL API takes `:` for in Turtle that does not declare it.
pub const UNDECLARED_PREFIX: &str = "http://www.semanticweb.org/owl/owlapi/turtle#";

/// While IRIs are resolved, that folder lies under so many folders of this name, which no real one
/// has. That keeps `../` from getting lost, and tells relative IRIs from `file:` IRIs.
const UNNAMED_FOLDER: &str = "%00/";
const DEPTH: usize = 12;

/// The base of the main file.
pub fn local_base() -> String {
    DEFAULT_BASE.to_owned() + &UNNAMED_FOLDER.repeat(DEPTH)
}

/// The path from the main file's folder, if the IRI was resolved against [`local_base`].
pub fn local_path(iri: &str) -> Option<String> {
    let path = iri.strip_prefix(DEFAULT_BASE).filter(|it| it.starts_with(UNNAMED_FOLDER))?;
    let rest = path.trim_start_matches(UNNAMED_FOLDER);
    let depth = (path.len() - rest.len()) / UNNAMED_FOLDER.len();
    Some("../".repeat(DEPTH.saturating_sub(depth)) + rest)
}

/// The IRI as a name of the ontology: under [`DEFAULT_BASE`], if it has a [`local_path`].
pub fn portable(iri: &str) -> Cow<'_, str> {
    local_path(iri).map_or(iri.into(), |path| [DEFAULT_BASE, &path].concat().into())
}

/// The IRI that a reference stands for, by RFC 3986.
pub fn resolve(base: &str, reference: &str) -> String {
    if is_absolute(reference) {
        return reference.into();
    }
    Iri::parse_unchecked(base).resolve_unchecked(reference).into_inner()
}

/// Whether it starts with a scheme.
pub fn is_absolute(iri: &str) -> bool {
    iri.find([':', '/', '#', '?']).is_some_and(|at| iri.as_bytes()[at] == b':')
}

/// Whether it names a local file: it is relative, or starts with `file:` or a drive letter.
pub fn is_path(iri: &str) -> bool {
    !is_absolute(iri) || iri.starts_with("file:") || iri.find(':') == Some(1)
}

/// Whether two IRIs differ at most by a `#` or `/` at the end.
pub fn same_but_for_end(one: &str, other: &str) -> bool {
    one.trim_end_matches(['#', '/']) == other.trim_end_matches(['#', '/'])
}

/// Whether they differ at most by that, by `http` and `https`, and by the ending of a format.
pub fn same_but_for_form(one: &str, other: &str) -> bool {
    fn stem(iri: &str) -> &str {
        let rest = iri.strip_prefix("http:").or(iri.strip_prefix("https:")).unwrap_or(iri);
        let mut stem = rest.trim_end_matches(['#', '/']).trim_end_matches(".gz");
        while let Some((start, ending)) = stem.rsplit_once('.')
            && EXTENSIONS.iter().any(|it| it.0 == ending)
        {
            stem = start;
        }
        stem
    }
    stem(one) == stem(other)
}

/// A location without `file:`, and with escapes such as `%20` undone.
pub fn file_path(location: &str) -> String {
    let starts = ["file://localhost", "file://", "file:"];
    let path = starts.iter().find_map(|it| location.strip_prefix(it)).unwrap_or(location);
    // Two leading slashes would name a network share on Windows.
    let path = unescaped(path).replace('\\', "/");
    if path.starts_with("//") { format!("/{}", path.trim_start_matches('/')) } else { path }
}

/// The text with escapes such as `%20` undone.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or(""));
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
