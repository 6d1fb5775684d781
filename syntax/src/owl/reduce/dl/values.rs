//! Datatypes and literals as concepts.

use std::collections::BTreeMap;

use whycert_certs::dl::{Concept, Expression, Part};

use super::facet::Facet;
use super::regions::{self, LANG_STRING, Region};
use super::{LITERAL, Reduced, Reducer, THING};
use crate::owl::literal;
use crate::owl::vocabulary::{is_built_in, standard_name};
use crate::owl::{Op, TermId};

/// The most times that a region is compared with a datatype or a facet. Later ranges are opaque.
const MAX_COMPARISONS: usize = 1 << 24;

/// The datatypes of RDF and XML Schema whose values OWL 2 has no way to compare with its own.
const UNINTERPRETED: [(&str, &[&str]); 2] = [
    ("rdf", &["JSON", "HTML", "dirLangString"]),
    ("xsd", &["anyType", "anySimpleType", "anyAtomicType", "QName", "NOTATION"]),
];

impl Reducer {
    /// Makes the regions, and the background that says that they divide the data values.
    pub(super) fn divide_values(&mut self) {
        self.add(Part::Disjoint(vec![THING, LITERAL]), None);
        let terms = &self.tables.terms;
        let definitions = terms.ids().filter(|&it| terms.op(it) == Op::DatatypeDefinition);
        self.defined = definitions.map(|it| terms.args(it)[0]).collect();
        if self.defined.is_empty() && !terms.ids().any(|it| terms.op(it) == Op::DataProperty) {
            return;
        }
        let (regions, literals) = regions::divide(self.terms());
        for region in regions {
            let name = self.name(Concept::Values(region.size), region.term);
            self.regions.push((region, name));
        }
        for (literal, region) in literals {
            self.reduced.insert(literal, Reduced::exact(self.regions[region].1));
        }
        let names = Vec::from_iter(self.regions.iter().map(|it| it.1));
        self.name_cells();
        let cells = self.by_cells(self.regions.iter());
        self.add(Part::Cover([&[!LITERAL], &cells[..]].concat()), None);
        self.add(Part::Disjoint(names), None);
        if !self.cells.is_empty() {
            self.add(Part::Disjoint(cells), None);
        }
    }

    /// Names the union of each cell's regions, if it has several. A datatype is then a short union
    /// however many literals there are, and a proof about it need not go through them.
    fn name_cells(&mut self) {
        for (cell, regions) in grouped(self.regions.iter()) {
            let Some(cell) = cell.filter(|_| regions.len() > 1) else { continue };
            let name = self.name(Concept::StandIn, cell);
            self.add(Part::Cover([&[!name], &regions[..]].concat()), None);
            regions.iter().for_each(|&region| self.add(Part::Cover(vec![!region, name]), None));
            self.cells.insert(cell, (name, regions.len()));
        }
    }

    /// The regions, ascending, with a cell in place of its own wherever all of those are there.
    fn by_cells<'r>(
        &self,
        regions: impl Iterator<Item = &'r (Region, Expression)>,
    ) -> Vec<Expression> {
        let mut names = Vec::new();
        for (cell, regions) in grouped(regions) {
            match cell.and_then(|it| self.cells.get(&it)) {
                Some(&(name, count)) if count == regions.len() => names.push(name),
                _ => names.extend(regions),
            }
        }
        names.sort_unstable();
        names
    }

    /// Whether a datatype may be any set of values that the axioms allow.
    pub(super) fn is_custom(&self, datatype: TermId) -> bool {
        let iri = self.tables.terms.text(datatype);
        let is_listed =
            |(prefix, name)| UNINTERPRETED.iter().any(|it| it.0 == prefix && it.1.contains(&name));
        !is_built_in(Op::Datatype, iri) || standard_name(iri).is_some_and(is_listed)
    }

    /// A literal of a custom datatype is one value of it, in any region. A defined one has no literals.
    pub(super) fn custom_value(&mut self, literal: TermId, datatype: TermId) -> Option<Reduced> {
        if !self.is_custom(datatype) || self.defined.contains(&datatype) || self.regions.is_empty()
        {
            return None;
        }
        let datatype = self.expression(datatype).expression;
        let value = self.name(Concept::Values(Some(1)), literal);
        self.add(Part::Cover(vec![!value, LITERAL]), None);
        self.add(Part::Cover(vec![!value, datatype]), None);
        Some(Reduced::exact(value))
    }

    /// The union of the regions in a datatype, or in a restriction of one.
    pub(super) fn values_in(&mut self, range: TermId) -> Option<Reduced> {
        let terms = &self.tables.terms;
        let (&datatype, facets) = terms.args(range).split_first().unwrap_or((&range, &[]));
        let comparisons = self.regions.len().saturating_mul(1 + facets.len());
        self.comparisons = self.comparisons.saturating_add(comparisons);
        if self.comparisons > MAX_COMPARISONS {
            return None;
        }
        let iri = terms.text(datatype);
        let name = if iri == LANG_STRING { iri } else { literal::local_name(iri)? };
        let mut held = Vec::from_iter(self.regions.iter().filter(|it| it.0.is_in(name)));
        let line = held.first()?.0.line();
        for &facet in facets {
            let facet =
                Facet::of(terms, facet).filter(|it| line.is_some_and(|own| it.suits(own)))?;
            held.retain(|it| facet.holds_of(&it.0));
        }
        let held = self.by_cells(held.into_iter());
        Some(self.or(held.into_iter().map(Reduced::exact)))
    }
}

/// The names of the regions, by their cells.
fn grouped<'r>(
    regions: impl Iterator<Item = &'r (Region, Expression)>,
) -> BTreeMap<Option<TermId>, Vec<Expression>> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    regions.for_each(|(region, name)| cells.entry(region.cell).or_default().push(*name));
    cells
}
