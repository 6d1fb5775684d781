//! Names the files that we do not read. This only words a refusal: nothing is read by it.

const UNPACK: &str = "unpack it first, as only gzip is read";
const CONVERT: &str = "convert it to Turtle or RDF/XML";
const DOWNLOAD: &str = "the download may have failed, so fetch the raw file again";

/// How binary files begin, what they are, and the way out.
const BINARY: [(&[u8], &str, &str); 10] = [
    (b"PK\x03\x04", "a ZIP archive or a spreadsheet", "unpack it, or export it as text"),
    (b"BZh", "a bzip2 file", UNPACK),
    (b"\xfd7zXZ\0", "an xz file", UNPACK),
    (b"\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"\x1f\x8b", "gzipped twice", "unpack it once"),
    (b"%PDF-", "a PDF document", DOWNLOAD),
    (b"SQLite format 3\0", "an SQLite database", "export it as text"),
    (b"PAR1", "a Parquet file", "export it as text"),
    (b"$HDT", "RDF in HDT", CONVERT),
];

/// What the file is and what to do about it, if it is of a known binary format.
pub fn binary(bytes: &[u8]) -> Option<String> {
    if bytes.get(257..262) == Some(b"ustar") {
        return Some(refusal("a tar archive", UNPACK));
    }
    BINARY.iter().find(|it| bytes.starts_with(it.0)).map(|it| refusal(it.1, it.2))
}

/// The same for a file that only stands in for another.
pub fn placeholder(bytes: &[u8]) -> Option<String> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Some("this is a Git LFS pointer, not the file; run `git lfs pull`".into());
    }
    let annexed = bytes.starts_with(b"/annex/objects/");
    annexed.then(|| "this is a git-annex pointer, not the file; run `git annex get`".into())
}

/// The same for a text that no reader took.
pub fn text(text: &str) -> Option<String> {
    let text = text.trim_start();
    let head = text.chars().take(2000).collect::<String>().to_ascii_lowercase();
    let has = |part: &str| head.contains(part);
    let first_line = head.lines().next()?;
    let json = head.trim_start_matches(|it: char| it == '[' || it.is_whitespace());
    let is_json = json.strip_prefix('{').is_some_and(|it| it.trim_start().starts_with(['"', '}']));
    let is_markup = head.starts_with('<');
    let (name, way_out) = match head.as_bytes() {
        _ if is_json && (has("\"@context\"") || has("\"@id\"") || has("\"@graph\"")) => {
            ("JSON-LD", CONVERT)
        }
        _ if is_json && has("\"graphs\"") => ("OBO Graphs JSON", "use the OBO or OWL release"),
        _ if is_json => ("JSON", "if it is a server's error message, fetch the file again"),
        _ if is_markup
            && ["<!doctype html", "<html", "<head>", "<body", "<h1>"].into_iter().any(has) =>
        {
            ("a web page in HTML", DOWNLOAD)
        }
        _ if is_markup && has("<error") => ("a server's error message in XML", DOWNLOAD),
        _ if is_markup && has("<trix") => ("RDF in TriX", CONVERT),
        _ if head.starts_with("http/") => ("an HTTP response with its headers", DOWNLOAD),
        [b'3'..=b'5', b'0'..=b'9', b'0'..=b'9', b':' | b' ', ..] => {
            ("a server's error message", DOWNLOAD)
        }
        _ if head.starts_with("{\\rtf") => ("rich text (RTF)", "save it as plain text"),
        _ if is_quad(first_line) => ("RDF in N-Quads", CONVERT),
        _ => return binary(text.as_bytes()),
    };
    Some(refusal(name, way_out))
}

/// The same for a text in which Turtle's grammar fails at the start of `rest`.
pub fn beyond_turtle(rest: &str) -> Option<String> {
    let is_graph =
        rest.starts_with('{') || rest.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("graph "));
    let name = match rest {
        _ if is_graph => "RDF in TriG or Notation3",
        _ if rest.starts_with("<<") && !rest.starts_with("<<<") => "RDF-star",
        _ => return None,
    };
    Some(refusal(name, "convert it to plain Turtle or RDF/XML"))
}

fn is_quad(line: &str) -> bool {
    let is_node =
        |word: &str| word.starts_with('<') && word.ends_with('>') || word.starts_with("_:");
    let words: Vec<_> = line.trim_end().trim_end_matches('.').split_whitespace().collect();
    matches!(words[..], [subject, predicate, .., object, graph]
        if is_node(subject) && is_node(predicate) && is_node(graph)
            && (object.contains('"') || words.len() == 4 && is_node(object)))
}

fn refusal(name: &str, way_out: &str) -> String {
    format!("this is {name}, which whycert does not read; {way_out}")
}
