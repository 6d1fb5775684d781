//! Finds the fact files that a program reads, and adds their rows.

use std::path::{Path, PathBuf};

use whycert_certs::datalog::RelationId;

use super::Dialect;
use super::accidents::Heading;
use super::assemble::{Assembly, add_origin, given_of};
use super::doubts::Word;
use super::facts::{FactFile, read_table};
use super::fault::{Fault, fault};
use super::parser::Transfer;
use super::records::{Format, Layout, Records};
use super::signature::Signature;
use crate::counted;
use crate::{Error, Place};

/// Where fact files are.
#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    /// The program may name none.
    Forbidden,
    BesideProgram,
    In(&'a Path),
}

impl Assembly<'_> {
    /// The file that a directive reads.
    pub(super) fn locate(&self, input: &Transfer, files: Files) -> Result<PathBuf, Fault> {
        let named = Path::new(&input.file);
        let mut places = match files {
            Files::Forbidden => {
                return fault(input.at, "a program given as text cannot read files");
            }
            Files::BesideProgram => vec![self.name.with_file_name(named)],
            Files::In(folder) => vec![folder.join(named)],
        };
        // Nemo's programs name the folder themselves; `-F` replaces it.
        if let (Files::In(folder), Dialect::Nemo) = (files, self.dialect) {
            places.extend(named.file_name().map(|name| folder.join(name)));
        }
        places.iter().find_map(|place| forms(place).find(|it| it.exists())).ok_or_else(|| {
            let path = places[0].display();
            let message =
                format!("the file `{path}` is missing; `-F` names the folder of fact files");
            Fault { at: input.at, message }
        })
    }

    pub(super) fn import(
        &mut self,
        input: &Transfer,
        files: Files,
        signature: &mut Signature,
    ) -> Result<(), Error> {
        let placed = |fault: Fault| self.text.error(fault);
        let path = self.locate(input, files).map_err(placed)?;
        if let Some(syntax) = input.layout.rdf {
            return self.import_rdf(input, syntax, &path, signature);
        }
        let text = read_table(&path, &input.layout)?;
        let relation = imported_relation(input, &text, signature).map_err(placed)?;
        self.add_rows(&path, &text, &input.layout, relation, signature)
    }

    /// Reads `NAME.facts` for each relation that has such a file.
    pub(super) fn import_by_name(
        &mut self,
        folder: &Path,
        signature: &Signature,
    ) -> Result<(), Error> {
        if !folder.is_dir() {
            return Err(Place::file(folder).error("the folder of fact files is missing"));
        }
        let layout = Layout::usual(Dialect::Classic);
        for (relation, shape) in RelationId::all().zip(&signature.shapes) {
            let named = folder.join(format!("{}.facts", shape.name));
            // A link to nothing is a file that cannot be read.
            if let Some(path) = forms(&named).find(|it| it.exists() || it.is_symlink()) {
                self.add_rows(&path, &read_table(&path, &layout)?, &layout, relation, signature)?;
            }
        }
        Ok(())
    }

    fn add_rows(
        &mut self,
        path: &Path,
        text: &str,
        layout: &Layout,
        relation: RelationId,
        signature: &Signature,
    ) -> Result<(), Error> {
        self.files.push((self.origins.len() as u32, path.into()));
        let given = given_of(&mut self.given, relation);
        given.has_file = true;
        let shape = signature.shape(relation);
        let file = FactFile { path, text, layout, signature, shape };
        let remarks = file.read(&mut self.constants, |row, line, bytes| {
            given.statements.push(add_origin(&mut self.origins, line, bytes)?);
            given.cells.extend(row.iter().copied());
            Ok(())
        })?;
        self.headings.extend(file.headings().into_iter().map(|(line, text)| Heading {
            relation: shape.name.clone(),
            place: Place::line(path, line),
            text,
        }));
        remarks.into_iter().try_for_each(|(weight, cause, line)| {
            self.doubts.raise(weight, (Word::Lenient, &shape.name), Place::line(path, line), cause)
        })
    }
}

/// The file, and then its gzipped form.
fn forms(path: &Path) -> impl Iterator<Item = PathBuf> {
    let mut gzipped = path.as_os_str().to_owned();
    gzipped.push(".gz");
    [path.into(), PathBuf::from(gzipped)].into_iter()
}

/// Nemo declares nothing, so an import may be the first to tell a relation's arity.
fn imported_relation(
    input: &Transfer,
    text: &str,
    signature: &mut Signature,
) -> Result<RelationId, Fault> {
    let Transfer { at, relation: name, layout, .. } = input;
    if let Some(formats) = &layout.formats {
        return signature.mention(
            name,
            formats.iter().filter(|it| **it != Format::Skip).count(),
            *at,
        );
    }
    if signature.dialect == Dialect::Nemo && signature.find(name).is_none() {
        let mut records = Records::new(text.trim_start_matches('\n'), layout);
        records
            .advance()
            .or_else(|cause| fault(*at, format!("in the file's first row, {cause}")))?;
        return signature.mention(name, records.fields.len(), *at);
    }
    let relation = signature.known(name, *at)?;
    let arity = signature.shape(relation).arity;
    if layout.fields.as_ref().is_some_and(|fields| fields.len() != arity) {
        return fault(*at, format!("`columns` must name {}", counted(arity, "column")));
    }
    Ok(relation)
}
