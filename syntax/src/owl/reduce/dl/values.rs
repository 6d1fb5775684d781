//! The data values, divided into regions that no datatype, facet or literal of the ontology splits.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use whycert_certs::dl::{Concept, Part};

use super::{LITERAL, Reduced, Reducer, THING};
use crate::owl::literal::{self, Line, Position, Value};
use crate::owl::vocabulary::standard_name;
use crate::owl::{Op, TermId, Terms};

/// The most times that a region is compared with a datatype or a facet. Later ranges are opaque.
const MAX_COMPARISONS: usize = 1 << 22;

/// RDF's name for the tagged strings. OWL 2 is older, but ontologies use it.
const LANG_STRING: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";

/// The infinite regions that are not numbers: a sample of each, its datatype, and its description.
const UNORDERED: [(&str, &str, &str); 14] = [
    ("a", "string", "other language tag"),
    ("_", "string", "other NCName"),
    (":", "string", "other Name"),
    ("1", "string", "other NMTOKEN"),
    ("a b", "string", "other token"),
    (" ", "string", "other normalizedString"),
    ("\n", "string", "other string"),
    ("a@a", "PlainLiteral", "other tagged string"),
    ("", "anyURI", "other anyURI"),
    ("", "hexBinary", "other hexBinary"),
    ("", "base64Binary", "other base64Binary"),
    ("", "XMLLiteral", "other XMLLiteral"),
    ("2000-01-01T00:00:00Z", "dateTime", "other dateTimeStamp"),
    ("2000-01-01T00:00:00", "dateTime", "other dateTime"),
];

/// The values that are always regions of their own, so that all others have a place.
const SINGLED_OUT: [(&str, &[&str]); 3] = [
    ("boolean", &["true", "false"]),
    ("float", &["-INF", "-0", "0", "INF", "NaN"]),
    ("double", &["-INF", "-0", "0", "INF", "NaN"]),
];

/// Some data values, which each datatype and facet holds all or none of.
pub(super) struct Region {
    /// A value that is in the same datatypes, bounds apart. There is none for the irrational
    /// numbers, nor for what is in no datatype.
    sample: Option<Value>,
    /// For numbers: a position, and whether they lie after it, short of the next that is named.
    place: Option<(Line, Position, bool)>,
}

impl Region {
    fn is_in(&self, datatype: &str) -> bool {
        if datatype == LANG_STRING {
            return matches!(self.sample, Some(Value::Tagged(..)));
        }
        let Some((least, greatest)) = literal::bounds(datatype) else {
            let is_real = matches!(self.place, Some((Line::Real, ..)));
            return self
                .sample
                .as_ref()
                .map_or(is_real && datatype == "real", |it| it.is_in(datatype));
        };
        let compared = |bound: i128| self.compare(Line::Real, &Position::whole(bound));
        self.sample.as_ref().is_some_and(|it| it.is_in("integer"))
            && least.is_none_or(|it| compared(it).is_some_and(Ordering::is_ge))
            && greatest.is_none_or(|it| compared(it).is_some_and(Ordering::is_le))
    }

    /// How the region lies to a number that is a region itself.
    fn compare(&self, line: Line, bound: &Position) -> Option<Ordering> {
        let (_, position, is_after) = self.place.as_ref().filter(|it| it.0 == line)?;
        // On the lines of floats, -0 is next below 0, and equal to it in comparisons.
        let (negative_zero, zero) = (Position::whole(-1), Position::whole(0));
        let [position, bound] = [position, bound]
            .map(|it| if line != Line::Real && *it == negative_zero { &zero } else { it });
        Some((position, *is_after).cmp(&(bound, false)))
    }
}

impl Reducer {
    /// Makes the regions, and the background that says that they divide the data values.
    pub(super) fn divide_values(&mut self) {
        self.add(Part::Disjoint(vec![THING, LITERAL]), None);
        let terms = &self.tables.terms;
        if !terms.ids().any(|it| matches!(terms.op(it), Op::DataProperty | Op::DatatypeDefinition))
        {
            return;
        }
        self.region(None, None, None, "value of no datatype");
        for (text, datatype, description) in UNORDERED {
            self.region(Value::parse(text, datatype), None, None, description);
        }
        let (mut numbers, mut others) = (BTreeMap::new(), BTreeMap::new());
        for value in named_values(&self.tables.terms) {
            let term = value.literal(self.terms());
            match (value.line(), value.position()) {
                (Some(line), Some(position)) => _ = numbers.insert((line, position), (value, term)),
                // A number that is too long has no known place.
                (Some(_), None) => {}
                (None, _) => _ = others.insert(term, value),
            }
        }
        self.between(Line::Real, None, numbers.iter().next().filter(|it| it.0.0 == Line::Real));
        let mut numbers = numbers.iter().peekable();
        while let Some(number @ ((line, position), (value, term))) = numbers.next() {
            self.single(value.clone(), Some((*line, position.clone(), false)), *term);
            self.between(*line, Some(number), numbers.peek().copied().filter(|it| it.0.0 == *line));
        }
        // The ids of terms depend on the order of the goals, but so does all numbering.
        others.into_iter().for_each(|(term, value)| self.single(value, None, term));
        let regions = Vec::from_iter(self.regions.iter().map(|it| it.1));
        self.add(
            Part::Cover([!LITERAL].into_iter().chain(regions.iter().copied()).collect()),
            None,
        );
        self.add(Part::Disjoint(regions), None);
    }

    /// The regions of the numbers between two neighbours, or past the first or the last.
    fn between(&mut self, line: Line, low: Option<Number>, high: Option<Number>) {
        let text = |end: Option<Number>, word: &str| match end {
            Some((_, (Value::Typed(text, _), _))) => format!(" {word} {text}"),
            _ => String::new(),
        };
        let range = text(low, "above") + &text(high, "below");
        let (low, high) = (low.map(|it| &it.0.1), high.map(|it| &it.0.1));
        let place = (line, low.cloned().unwrap_or(Position::whole(i128::MIN)), true);
        let whole = low.zip(high).map(|(low, high)| low.integers_before(high));
        let kinds: &[_] = match line {
            Line::Real => {
                &[("0", "integer"), ("0.5", "decimal"), ("1/3", "rational"), ("", "real")]
            }
            _ if high.is_none() => &[],
            Line::Float => &[("0", "float")],
            Line::Double => &[("0", "double")],
        };
        for &(text, kind) in kinds {
            let size = if text == "0" { whole } else { None };
            if size != Some(0) {
                self.region(
                    Value::parse(text, kind),
                    Some(place.clone()),
                    size,
                    &format!("{kind}{range}"),
                );
            }
        }
    }

    fn region(
        &mut self,
        sample: Option<Value>,
        place: Option<(Line, Position, bool)>,
        size: Option<u64>,
        description: &str,
    ) {
        let term = self.terms().leaf(Op::Text, description);
        let name = self.name(Concept::Values(size), term);
        self.regions.push((Region { sample, place }, name));
    }

    fn single(&mut self, value: Value, place: Option<(Line, Position, bool)>, literal: TermId) {
        let name = self.name(Concept::Values(Some(1)), literal);
        self.reduced.insert(literal, Reduced::exact(name));
        self.regions.push((Region { sample: Some(value), place }, name));
    }

    /// The union of the regions in a datatype of OWL 2, or in a restriction of one by bounds.
    pub(super) fn values_in(&mut self, range: TermId) -> Option<Reduced> {
        let facets = self.tables.terms.args(range).len();
        self.comparisons =
            self.comparisons.saturating_add(self.regions.len().saturating_mul(facets.max(1)));
        if self.comparisons > MAX_COMPARISONS {
            return None;
        }
        let terms = &self.tables.terms;
        let (&datatype, facets) = terms.args(range).split_first().unwrap_or((&range, &[]));
        let iri = terms.text(datatype);
        let name = if iri == LANG_STRING { iri } else { literal::local_name(iri)? };
        let mut held = Vec::from_iter(self.regions.iter().filter(|it| it.0.is_in(name)));
        let (first, _) = held.first()?;
        let line = first.place.as_ref().map(|it| it.0);
        for &facet in facets {
            let &[iri, bound] = terms.args(facet) else { return None };
            let bound = Value::of(terms, bound).filter(|it| it.line() == line)?.position()?;
            let fits: fn(Ordering) -> bool = match standard_name(terms.text(iri))? {
                ("xsd", "minInclusive") => Ordering::is_ge,
                ("xsd", "minExclusive") => Ordering::is_gt,
                ("xsd", "maxInclusive") => Ordering::is_le,
                ("xsd", "maxExclusive") => Ordering::is_lt,
                _ => return None,
            };
            let line = line?;
            held.retain(|it| it.0.compare(line, &bound).is_some_and(fits));
        }
        let held = Vec::from_iter(held.into_iter().map(|it| Reduced::exact(it.1)));
        Some(self.or(held))
    }
}

/// A number that is a region of its own: its place, its value and its literal.
type Number<'a> = (&'a (Line, Position), &'a (Value, TermId));

/// The values of the literals, and the bounds of the datatypes, that the terms name.
fn named_values(terms: &Terms) -> Vec<Value> {
    let fixed =
        SINGLED_OUT.iter().flat_map(|(name, all)| all.iter().map(|it| Value::parse(it, name)));
    let mut values: Vec<Value> = fixed.flatten().collect();
    for term in terms.ids() {
        match terms.op(term) {
            Op::TypedLiteral | Op::TaggedLiteral => values.extend(Value::of(terms, term)),
            Op::Datatype => {
                let bounds = literal::local_name(terms.text(term)).and_then(literal::bounds);
                let bounds = bounds.into_iter().flat_map(<[_; 2]>::from).flatten();
                values.extend(bounds.map(|it| Value::Typed(it.to_string(), "integer")));
            }
            _ => {}
        }
    }
    values
}
