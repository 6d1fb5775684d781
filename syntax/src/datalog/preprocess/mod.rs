//! The C preprocessor that Soufflé runs on a program, and Soufflé's own `.include` and `.once`.
//!
//! Text is copied as it stands, comments and all, up to each directive or use of a macro.

mod condition;
mod macros;
mod tokens;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};

use super::quoting::unescape;
use super::text::{Piece, ProgramFile, ProgramText, error_in};
use crate::misspelling::is_typo;
use crate::{Error, Place, Reading, escape_invisible, read_text};
use macros::{Budget, Expansion, Macros};
use tokens::{Class, Scanner, Token, is_word_char, spelled};

/// The deepest that includes nest.
const MAX_INCLUDE_DEPTH: usize = 64;
/// The bytes that macros and repeated includes may add to a program.
const MAX_GROWTH: usize = 32 << 20;
/// What an include costs besides its text.
const INCLUDE_COST: usize = 1024;

/// A text with none of these is the same after preprocessing.
const TRIGGERS: [&str; 6] = ["#", "\\\n", ".include", ".once", "RAM_DOMAIN_SIZE", "__LINE__"];

/// How the macros begin that mcpp or gcc may define by themselves.
const PREDEFINED: [&str; 25] = [
    "_LP64",
    "_MSC_",
    "_WIN",
    "__APPLE",
    "__CYGWIN",
    "__DATE__",
    "__ELF",
    "__FILE__",
    "__FreeBSD",
    "__GNU",
    "__LINE__",
    "__LP64",
    "__MACH",
    "__MCPP",
    "__SIZE",
    "__STDC",
    "__TIME__",
    "__VERSION__",
    "__aarch",
    "__amd64",
    "__gnu",
    "__i386",
    "__linux",
    "__unix",
    "__x86",
];

/// Expands the main file of a Soufflé program.
pub(super) fn preprocess(
    main: ProgramFile,
    reading: &Reading,
    may_include: bool,
) -> Result<ProgramText, Error> {
    if let Some(folder) = reading.include.iter().find(|it| !Path::new(".").join(it).is_dir()) {
        return Err(Place::file(folder).error("this folder to include from is missing"));
    }
    let has =
        |trigger| memchr::memmem::find(main.text.as_bytes(), str::as_bytes(trigger)).is_some();
    if reading.macros.is_empty() && !TRIGGERS.into_iter().any(has) {
        return Ok(ProgramText::plain(main));
    }
    let mut it = Preprocessor {
        folders: &reading.include,
        may_include,
        known: fs::canonicalize(&main.path).into_iter().map(|real| (real, 0)).collect(),
        budget: Budget(MAX_GROWTH + main.text.len()),
        files: vec![main],
        read_once: HashSet::new(),
        line_shift: 0,
        macros: Macros::new(),
        expanded: String::new(),
        pieces: Vec::new(),
        directives: String::new(),
    };
    let given = reading.macros.iter().flat_map(|it| it.split_whitespace());
    let word_size = format!("RAM_DOMAIN_SIZE={}", reading.word_size as u32);
    for (position, definition) in [&*word_size].into_iter().chain(given).enumerate() {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let line = Scanner::new(&format!("{name} {value}")).line();
        let refuse = |cause| {
            Place::file(Path::new("-M")).error(escape_invisible(&format!("{definition}: {cause}")))
        };
        macros::define(&mut it.macros, &line, position > 0).map_err(refuse)?;
    }
    it.file(0, Mode::Preprocessed, 0)?;
    Ok(ProgramText {
        files: it.files,
        expanded: it.expanded.into(),
        pieces: it.pieces,
        directives: it.directives,
    })
}

/// The given macros that look like slips, each with the cause.
pub(super) fn macro_slips<'a>(
    files: &[ProgramFile],
    reading: &'a Reading,
) -> Vec<(&'a str, String)> {
    let (mut written, mut tested) = (HashSet::new(), Vec::new());
    for file in files.iter().filter(|_| !reading.macros.is_empty()) {
        let (mut scanner, mut last, mut is_test) = (Scanner::new(&file.text), "", false);
        while let Some((class, text)) = scanner.advance() {
            if class == Class::Word {
                written.insert(text);
                tested.extend(is_test.then_some(text));
            }
            is_test |= last == "#" && matches!(text, "if" | "ifdef" | "ifndef" | "elif");
            is_test &= class != Class::LineEnd;
            last = if class == Class::Blank { last } else { text };
        }
    }
    let name = |text: &'a str| text.split(|c| !is_word_char(c)).next().unwrap_or_default();
    let given = Vec::from_iter(reading.macros.iter().flat_map(|it| it.split_whitespace()));
    tested.retain(|word| given.iter().all(|it| name(it) != *word));
    let slip = |definition: &'a str| {
        let own = name(definition);
        let is_another =
            |it: &'a str| tested.contains(&it) || it[name(it).len()..].starts_with('=');
        if definition.split([',', ';']).skip(1).any(is_another) {
            return Some((own, format!("`{definition}` defines one macro; a space separates two")));
        }
        let is_near = |it: &&&str| it.eq_ignore_ascii_case(own) || is_typo(it, own);
        let near = tested.iter().filter(|_| !written.contains(own)).find(is_near)?;
        Some((own, format!("the program never uses the macro `{own}`, but it tests `{near}`")))
    };
    given.into_iter().filter_map(slip).collect()
}

/// Soufflé reads the file of an `.include` after the preprocessor has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Preprocessed,
    Raw,
}

struct Preprocessor<'a> {
    folders: &'a [PathBuf],
    may_include: bool,
    files: Vec<ProgramFile>,
    /// The position in `files` of each real path.
    known: HashMap<PathBuf, usize>,
    /// Each file and offset at which a `#pragma once` or `.once` has been passed.
    read_once: HashSet<(usize, usize)>,
    /// What a `#line` of the current file adds to `__LINE__`.
    line_shift: isize,
    macros: Macros,
    budget: Budget,
    expanded: String,
    pieces: Vec<Piece>,
    directives: String,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    at: usize,
    is_taken: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
    has_else: bool,
}

/// What a directive leaves to do.
enum Next {
    Continue,
    Include(usize, Mode),
    /// The rest of the file is read only once.
    Once,
}

impl Preprocessor<'_> {
    fn file(&mut self, file: usize, mode: Mode, depth: usize) -> Result<(), Error> {
        let text = self.files[file].text.clone();
        let (mut scanner, mut open) = (Scanner::new(&text), Vec::<Conditional>::new());
        let (mut copied_to, mut starts_line) = (0, true);
        while let Some((class, written)) = scanner.advance() {
            let start = scanner.at - written.len();
            let is_taken = open.last().is_none_or(|it| it.is_taken);
            let is_directive = starts_line && written == "#";
            starts_line = class == Class::LineEnd || (starts_line && class == Class::Blank);
            let is_macro = || self.macros.contains_key(written) || written == "__LINE__";
            let next = match (class, written) {
                _ if is_directive && mode == Mode::Raw => {
                    Err("Soufflé ignores this in a file that `.include` reads; use `#include`".into())
                }
                _ if is_directive => self.directive(file, start, &mut scanner, &mut open),
                (Class::Blank, _) if is_unclosed(written) => Err("this comment is never closed".into()),
                _ if !is_taken => continue,
                (Class::Blank, _) if written.starts_with("//") && written.lines().any(is_code) => {
 Err("Soufflé's preprocessor would make the next line part of this comment; remove the `\\` at its end".into()) }
                (Class::Word, _) if mode == Mode::Preprocessed && is_macro() => {
                    self.copy(file, copied_to..start);
                    copied_to = start;
                    self.use_macro(file, written, &mut scanner)
                }
                (Class::Mark, ".") => match self.own_directive(file, &mut scanner).transpose() {
                    Some(next) => next,
                    None => continue,
                },
                _ => continue,
            };
            let refuse = |it: &Self, cause: &str| error_in(&it.files, file, start, cause);
            let next = next.map_err(|cause| refuse(self, &cause))?;
            if is_taken {
                self.copy(file, copied_to..start);
            }
            if is_directive && open.last().is_none_or(|it| it.is_taken) {
                self.directives.extend([&text[start..scanner.at], "\n"]);
            }
            copied_to = scanner.at;
            match next {
                Next::Once if !self.read_once.insert((file, start)) => {
                    if written == "." && mode == Mode::Preprocessed {
                        return Err(refuse(
                            self,
                            "after `#include`, Soufflé would drop the rest of the program here; use `#pragma once`",
                        ));
                    }
                    return Ok(());
                }
                Next::Continue | Next::Once => {}
                Next::Include(..) if depth == MAX_INCLUDE_DEPTH => {
                    let limit = format!("the limit of {MAX_INCLUDE_DEPTH}");
                    return Err(refuse(self, &format!("includes nest deeper than {limit}")));
                }
                Next::Include(included, mode) => {
                    if included > file {
                        self.files[included].included_at.get_or_insert((file, start));
                    }
                    let own_shift = std::mem::take(&mut self.line_shift);
                    self.file(included, mode, depth + 1)?;
                    self.line_shift = own_shift;
                }
            }
        }
        if let Some(conditional) = open.last() {
            return Err(error_in(&self.files, file, conditional.at, "this has no `#endif`"));
        }
        self.copy(file, copied_to..text.len());
        // A last comment must not run on into what follows the include.
        self.push(file, text.len()..text.len(), "\n", false);
        Ok(())
    }

    fn push(&mut self, file: usize, source: Range<usize>, text: &str, is_copy: bool) {
        if !text.is_empty() {
            self.pieces.push(Piece { start: self.expanded.len(), file, source, is_copy });
            self.expanded += text;
        }
    }

    /// Copies all but each backslash that ends a line, and that line end.
    fn copy(&mut self, file: usize, bytes: Range<usize>) {
        let (text, mut start) = (self.files[file].text.clone(), bytes.start);
        for part in text[bytes].split("\\\n") {
            self.push(file, start..start + part.len(), part, true);
            start += part.len() + 2;
        }
    }

    fn expand(
        &mut self,
        file: usize,
        tokens: Vec<Token>,
        at: usize,
        after: &mut Scanner,
    ) -> Result<Vec<Token>, String> {
        let line = self.files[file].line(at).0.saturating_add_signed(self.line_shift);
        Expansion::new(&self.macros, &mut self.budget, line).run(tokens, after)
    }

    fn use_macro(&mut self, file: usize, name: &str, after: &mut Scanner) -> Result<Next, String> {
        let start = after.at - name.len();
        let mut text =
            spelled(&self.expand(file, vec![Token::new(Class::Word, name)], start, after)?);
        if text.is_empty() || after.rest().starts_with(|c| is_word_char(c) || c == '/' || c == '*')
        {
            text.push(' ');
        }
        self.push(file, start..after.at, &text, false);
        Ok(Next::Continue)
    }

    /// Takes `include "file"` or `once`, if that follows a dot.
    fn own_directive(
        &mut self,
        file: usize,
        scanner: &mut Scanner,
    ) -> Result<Option<Next>, String> {
        let mut ahead = scanner.clone();
        let Some((_, word @ ("include" | "once"))) = ahead.advance() else { return Ok(None) };
        let mut after = ahead.clone();
        match (word, after.token(true)) {
            ("include", Some(name)) if name.class == Class::String => {
                *scanner = after;
                let included =
                    self.find(&unescape(&name.text[1..name.text.len() - 1])?, Some(file))?;
                Ok(Some(Next::Include(included, Mode::Raw)))
            }
            ("once", next) if next.as_ref().is_none_or(|it| !it.is("(")) => {
                *scanner = ahead;
                Ok(Some(Next::Once))
            }
            _ => Ok(None),
        }
    }

    /// Takes the line after the `#` that is `at`.
    fn directive(
        &mut self,
        file: usize,
        at: usize,
        scanner: &mut Scanner,
        open: &mut Vec<Conditional>,
    ) -> Result<Next, String> {
        let line = scanner.line();
        let Some((word, rest)) = line.split_first() else { return Ok(Next::Continue) };
        let name = || match rest.first() {
            Some(name) if name.class == Class::Word => Ok(name.text.clone()),
            _ => Err("expected the name of a macro"),
        };
        let is_taken = open.last().is_none_or(|it| it.is_taken);
        let holds = |it: &mut Self| match &*word.text {
            _ if rest.iter().any(|token| {
                is_predefined(&token.text) && !it.macros.contains_key(&token.text)
            }) =>
            {
                Err("this tests a macro that depends on Soufflé's machine; define it with `-M`"
                    .into())
            }
            "ifdef" | "ifndef" => Ok(it.macros.contains_key(&name()?) == word.is("ifdef")),
            "else" => Ok(true),
            _ => {
                let tokens = condition::with_defined(rest, &it.macros)?;
                let expanded = it.expand(file, tokens.clone(), at, &mut Scanner::new(""))?;
                condition::check_words(&tokens, &expanded, &it.macros)?;
                condition::holds(&expanded)
            }
        };
        match &*word.text {
            "ifdef" | "ifndef" if is_taken && rest.len() > 1 => {
                return Err(
                    "this tests only its first name; write `#if defined(A) || defined(B)`".into()
                );
            }
            // gcc and mcpp differ on `#elifdef`, and both skip the others within a branch not taken.
            other
                if other.starts_with("el")
                    && other != "elif"
                    && (other != "else" || !rest.is_empty()) =>
            {
                return Err(
                    "a further branch starts with `#elif CONDITION`, or with `#else` alone".into(),
                );
            }
            "if" | "ifdef" | "ifndef" => {
                let (is_outer_taken, is_taken) = (is_taken, is_taken && holds(self)?);
                let is_settled = is_taken || !is_outer_taken;
                open.push(Conditional { at, is_taken, is_settled, has_else: false });
            }
            "elif" | "else" => {
                let last = open.last_mut().filter(|it| !it.has_else);
                let last = last.ok_or("this follows no `#if`, or follows its `#else`")?;
                last.is_taken = !last.is_settled && holds(self)?;
                last.is_settled |= last.is_taken;
                last.has_else = word.is("else");
            }
            "endif" => _ = open.pop().ok_or("this follows no `#if`")?,
            _ if !is_taken => {}
            "define" => macros::define(&mut self.macros, rest, false)?,
            "undef" => drop(self.macros.remove(&name()?)),
            "include" => return self.include(file, at, rest),
            "error" => return Err(format!("#error {}", spelled(rest))),
            "pragma" if rest.first().is_some_and(|it| it.is("once")) => return Ok(Next::Once),
            // Places are always those of the files that were read, so only `__LINE__` changes.
            _ if word.is("line") || word.class == Class::Number => {
                let tokens = if word.is("line") { rest.to_vec() } else { line.clone() };
                let tokens = self.expand(file, tokens, at, &mut Scanner::new(""))?;
                let next = tokens.first().and_then(|it| it.text.parse::<i32>().ok());
                let own = self.files[file].line(scanner.at - 1).0;
                self.line_shift =
                    next.ok_or("expected the number of a line")? as isize - own as isize - 1;
            }
            "pragma" | "warning" => {}
            other => {
                return Err(format!("unknown directive `#{other}`; a comment starts with `//`"));
            }
        }
        Ok(Next::Continue)
    }

    fn include(&mut self, file: usize, at: usize, line: &[Token]) -> Result<Next, String> {
        let name = match line.first() {
            Some(first) if first.is("<") => spelled(line),
            _ => spelled(&self.expand(file, line.to_vec(), at, &mut Scanner::new(""))?),
        };
        let between = |open, close| name.strip_prefix(open)?.strip_suffix(close);
        let included = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => self.find(name, Some(file))?,
            (_, Some(name)) => self.find(name, None)?,
            _ => return Err("expected the name of a file, in quotation marks".into()),
        };
        Ok(Next::Include(included, Mode::Preprocessed))
    }

    /// Reads a file that is beside another or in one of the folders.
    fn find(&mut self, name: &str, beside: Option<usize>) -> Result<usize, String> {
        if !self.may_include {
            return Err("a program given as text cannot read files".into());
        }
        let beside = beside.map(|file| self.files[file].path.with_file_name(name));
        let mut places = beside.into_iter().chain(self.folders.iter().map(|it| it.join(name)));
        let Some(path) = places.find(|path| path.is_file()) else {
            return Err(format!("the file `{name}` is missing; `-I` names a folder to look in"));
        };
        let real = fs::canonicalize(&path).map_err(|cause| cause.to_string())?;
        let file = *self.known.entry(real).or_insert(self.files.len());
        if file == self.files.len() {
            let text = read_text(&path).map_err(|error| error.to_string())?;
            self.budget.0 += text.len();
            self.files.push(ProgramFile::new(&path, text));
        }
        self.budget.spend(INCLUDE_COST + self.files[file].text.len()).map(|()| file)
    }
}

fn is_predefined(name: &str) -> bool {
    matches!(name, "linux" | "unix") || PREDEFINED.iter().any(|start| name.starts_with(start))
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with("//")
}

fn is_unclosed(blank: &str) -> bool {
    blank.strip_prefix("/*").is_some_and(|inside| !inside.ends_with("*/"))
}
