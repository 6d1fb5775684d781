//! Reads the files of an import closure in two rounds. The first finds imports and declarations.
//! The second reads the axioms of the formats in which a name's kind depends on those.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::detect::by_extension;
use super::input::Input;
use super::rdf::Graph;
use super::{Format, ambiguities, iri, manchester, obo, owl_xml, xml};
use crate::input::with_plain_line_ends;
use crate::owl::{Builder, FileId, functional};
use crate::{Error, Place, decode_text, read_bytes, unsupported_formats};

/// An import closure as it is being read.
pub struct Loader<'a> {
    pub builder: Builder,
    /// Each imported file, with the import that first led to it.
    pub imported_at: Vec<(PathBuf, Place)>,
    manchester: Vec<(FileId, Cow<'a, str>, manchester::Header)>,
    obo: Vec<(FileId, Cow<'a, str>, obo::Header)>,
    graph: Option<Graph>,
    /// The files in which a line end within a literal may have been a carriage return.
    with_returns: Vec<FileId>,
}

/// The content of an ontology file.
pub struct File<'a> {
    /// With `\n` for every line end.
    pub text: Cow<'a, str>,
    pub format: Format,
    /// Whether some line ends were carriage returns.
    pub had_returns: bool,
}

/// The text of an ontology file, and its format.
pub fn read(path: &Path) -> Result<(String, Format), Error> {
    read_file(path).map(|file| (file.text.into(), file.format))
}

pub fn read_file(path: &Path) -> Result<File<'static>, Error> {
    decode(read_bytes(path)?, path)
}

pub fn decode(bytes: Vec<u8>, path: &Path) -> Result<File<'static>, Error> {
    let had_returns = memchr::memchr(b'\r', &bytes).is_some();
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let text = match Format::detect(&head) {
        // Old OBO files have stray bytes in comments.
        Some(Format::Obo) if !head.starts_with('\u{feff}') => {
            let lossy = |fault: std::string::FromUtf8Error| {
                String::from_utf8_lossy(fault.as_bytes()).into()
            };
            with_plain_line_ends(String::from_utf8(bytes).unwrap_or_else(lossy))
        }
        _ if bytes.starts_with(b"<?xml") => xml::decode(bytes, path)?,
        _ => decode_text(bytes, path)?,
    };
    if text.trim().is_empty() {
        return Err(Place::file(path).error("this file is empty"));
    }
    let format = match (Format::detect(&text), unsupported_formats::text(&text)) {
        (None | Some(Format::Turtle), Some(refusal)) => {
            return Err(Place::file(path).error(refusal));
        }
        (Some(format), _) => format,
        // Its reader can say where a damaged file goes wrong. XML of any kind may parse as RDF.
        (None, None) => match by_extension(path).flatten() {
            Some(Format::RdfXml | Format::OwlXml) | None => return Err(no_ontology(path)),
            Some(format) => format,
        },
    };
    Ok(File { text: text.into(), format, had_returns })
}

/// The error for a file that holds no ontology.
pub fn no_ontology(path: &Path) -> Error {
    Place::file(path).error(
        "this is not an ontology in functional syntax, RDF/XML, Turtle, N-Triples, OWL/XML, \
         Manchester syntax or OBO",
    )
}

impl<'a> Loader<'a> {
    pub fn new(builder: Builder) -> Loader<'a> {
        let (manchester, obo, graph, with_returns) = Default::default();
        Loader { builder, imported_at: Vec::new(), manchester, obo, graph, with_returns }
    }

    /// The first round on one file, whose relative IRIs are resolved against `base`.
    pub fn begin(&mut self, content: File<'a>, path: &Path, base: &str) -> Result<(), Error> {
        let File { text, format, had_returns } = content;
        let builder = &mut self.builder;
        let file = builder.file(path);
        let input = &Input::new(&text, path, file);
        if had_returns && matches!(format, Format::Functional | Format::Turtle | Format::Manchester)
        {
            self.with_returns.push(file);
        }
        match format {
            Format::Functional => functional::read(&text, file, builder)?,
            Format::OwlXml => owl_xml::read(input, &iri::portable(base), builder)?,
            Format::RdfXml => self.graph.get_or_insert_default().read_xml(input, base, builder)?,
            Format::Turtle => {
                self.graph.get_or_insert_default().read_turtle(input, base, builder)?
            }
            Format::Manchester => {
                let header = manchester::Header::read(input, &iri::portable(base), builder)?;
                self.manchester.push((file, text, header));
            }
            Format::Obo => {
                let header = obo::Header::read(input, builder)?;
                self.obo.push((file, text, header));
            }
        }
        Ok(())
    }

    /// The second round on all files.
    pub fn finish(self) -> Result<Builder, Error> {
        let mut builder = self.builder;
        let files = builder.files.clone();
        let (mut relations, mut rivals) = (obo::Header::default(), Vec::new());
        self.obo.iter().for_each(|(.., header)| relations.merge(header));
        let has_obo = !self.obo.is_empty();
        for (file, text, mut header) in self.obo {
            header.inherit(&relations);
            obo::read(&Input::new(&text, &files[file as usize], file), &header, &mut builder)?;
            rivals.append(&mut header.rivals);
        }
        for (file, text, header) in self.manchester {
            manchester::read(
                &Input::new(&text, &files[file as usize], file),
                &header,
                &mut builder,
            )?;
        }
        // RDF needs neither: there a triple has the meaning of each kind that its property has.
        ambiguities::leave_out_annotations(&mut builder);
        ambiguities::leave_out_property_puns(&mut builder);
        if let Some(graph) = self.graph {
            graph.into_axioms(&mut builder)?;
            ambiguities::leave_out_class_puns(&mut builder);
        }
        ambiguities::leave_out_datatype_puns(&mut builder);
        ambiguities::leave_out_lone_disjoints(&mut builder);
        ambiguities::leave_out_prefixed_names(&mut builder);
        builder.axioms.sort_by_key(|(_, source)| (source.file, source.line));
        ambiguities::check_names(&builder, has_obo)?;
        ambiguities::check_undeclared(&builder)?;
        ambiguities::check_rivals(&builder, rivals)?;
        ambiguities::check_line_ends(&builder, &self.with_returns)?;
        Ok(builder)
    }
}
