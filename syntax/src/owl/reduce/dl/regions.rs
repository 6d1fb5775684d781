//! The data values, divided into regions that no datatype, facet or literal of the ontology splits.
//!
//! 1. Each value is of one *kind*: the least datatype that holds it, integers of bounded size apart.
//! 2. Bounds on numbers, times and lengths *cut* a kind's line into cells: at a cut, or between two.
//! 3. Each value that a literal names is taken out of its cell, and is a region of its own.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::facet::Facet;
use crate::owl::literal::{self, Line, Position, Value};
use crate::owl::{Op, TermId, Terms};

/// RDF's name for the tagged strings. OWL 2 is older, but ontologies use it.
pub(super) const LANG_STRING: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";

/// The time zones: one for each minute from -14:00 to +14:00.
const ZONES: u64 = 2 * 14 * 60 + 1;

/// Each kind before those that hold it, with a sample and the line that its values lie on.
const KINDS: [(&str, &str, Option<Line>); 30] = [
    ("language", "a", Some(Line::Length)),
    ("NCName", "_", Some(Line::Length)),
    ("Name", ":", Some(Line::Length)),
    ("NMTOKEN", "1", Some(Line::Length)),
    ("token", "a b", Some(Line::Length)),
    ("normalizedString", " ", Some(Line::Length)),
    ("string", "\n", Some(Line::Length)),
    ("PlainLiteral", "a@a", Some(Line::Length)),
    ("anyURI", "", Some(Line::Length)),
    ("hexBinary", "", Some(Line::Length)),
    ("base64Binary", "", Some(Line::Length)),
    ("XMLLiteral", "", None),
    ("dateTimeStamp", "2000-01-01T00:00:00Z", Some(Line::Zoned)),
    ("dateTime", "2000-01-01T00:00:00", Some(Line::Local)),
    ("integer", "0", Some(Line::Real)),
    ("decimal", "0.5", Some(Line::Real)),
    ("rational", "1/3", Some(Line::Real)),
    ("real", "", Some(Line::Real)),
    ("float", "0", Some(Line::Float)),
    ("double", "0", Some(Line::Double)),
    ("date", "2000-01-01", None),
    ("time", "00:00:00", None),
    ("gYearMonth", "2000-01", None),
    ("gYear", "2000", None),
    ("gMonthDay", "--01-01", None),
    ("gDay", "---01", None),
    ("gMonth", "--01", None),
    ("yearMonthDuration", "P1M", None),
    ("dayTimeDuration", "P1D", None),
    ("duration", "P1M1D", None),
];

/// The values that are always regions of their own, so that all others have a kind and a place.
const SINGLED_OUT: [(&str, &[&str]); 4] = [
    ("boolean", &["true", "false"]),
    ("float", &["-INF", "-0", "0", "INF", "NaN"]),
    ("double", &["-INF", "-0", "0", "INF", "NaN"]),
    ("duration", &["P0D"]),
];

/// At a position of a line; or, if so marked, after it and short of the next cut.
type Place = (Line, Position, bool);

/// Some data values, which each datatype and facet holds all or none of.
pub(super) struct Region {
    /// A value that is in the same datatypes, bounds apart. There is none for the irrational
    /// numbers, nor for what is in no datatype.
    sample: Option<Value>,
    place: Option<Place>,
    /// None, if it is infinite.
    pub size: Option<u64>,
    /// The literal of a single value, or else a description.
    pub term: TermId,
    /// A description of its cell, if it has one.
    pub cell: Option<TermId>,
}

impl Region {
    pub fn is_in(&self, datatype: &str) -> bool {
        if datatype == LANG_STRING {
            return matches!(self.sample, Some(Value::Tagged(..)));
        }
        let Some((least, greatest)) = literal::bounds(datatype) else {
            let is_irrational = self.line() == Some(Line::Real) && datatype == "real";
            return self.sample.as_ref().map_or(is_irrational, |it| it.is_in(datatype));
        };
        let compared = |bound: i128| self.compare(&Position::whole(bound));
        self.sample.as_ref().is_some_and(|it| it.is_in("integer"))
            && least.is_none_or(|it| compared(it).is_some_and(Ordering::is_ge))
            && greatest.is_none_or(|it| compared(it).is_some_and(Ordering::is_le))
    }

    pub fn line(&self) -> Option<Line> {
        self.place.as_ref().map(|it| it.0)
    }

    /// How the region lies to a cut of its line.
    pub fn compare(&self, cut: &Position) -> Option<Ordering> {
        let (line, position, is_after) = self.place.as_ref()?;
        // On the lines of floats, -0 is next below 0, and equal to it in comparisons.
        let (negative_zero, zero) = (Position::whole(-1), Position::whole(0));
        let is_float = matches!(line, Line::Float | Line::Double);
        let [position, cut] =
            [position, cut].map(|it| if is_float && *it == negative_zero { &zero } else { it });
        Some((position, *is_after).cmp(&(cut, false)))
    }
}

/// All the regions; and for each literal whose value is one, its position among them.
pub(super) fn divide(terms: &mut Terms) -> (Vec<Region>, Vec<(TermId, usize)>) {
    let (mut values, mut literals, mut cuts) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    // The bounds of the datatypes must be regions of their own, as those of the facets are.
    let mut ends = Vec::from_iter(
        SINGLED_OUT.iter().flat_map(|(name, all)| all.iter().flat_map(|it| Value::parse(it, name))),
    );
    for term in terms.ids() {
        match terms.op(term) {
            Op::TypedLiteral | Op::TaggedLiteral => {
                // A number that is too long has no known place.
                let is_placed = |it: &Value| it.line().is_none() || it.position().is_some();
                if let Some(value) = Value::of_any_datatype(terms, term).filter(is_placed) {
                    let canonical = value.literal(terms);
                    literals.push((term, canonical));
                    values.insert(canonical, value);
                }
            }
            Op::Datatype => {
                let bounds = literal::local_name(terms.text(term)).and_then(literal::bounds);
                let bounds = bounds.into_iter().flat_map(<[_; 2]>::from).flatten();
                ends.extend(bounds.map(|it| Value::Typed(it.to_string(), "integer")));
            }
            Op::Facet => cuts.extend(Facet::of(terms, term).iter().flat_map(Facet::cuts)),
            _ => {}
        }
    }
    for value in ends {
        cuts.extend(value.line().zip(value.position()).map(|it| (it, value.text().to_owned())));
        values.insert(value.literal(terms), value);
    }

    // For each cell, the positions of the single values that are taken out of it.
    let mut taken: BTreeMap<(&str, Option<Place>), Vec<usize>> = BTreeMap::new();
    let mut singles = Vec::new();
    for (&term, value) in &values {
        let place = value.line().zip(value.position());
        let cell = place.as_ref().map(|own| match cuts.range(..=own).next_back() {
            Some((cut, _)) if cut.0 == own.0 => (own.0, cut.1.clone(), cut != own),
            _ => (own.0, Position::FIRST, true),
        });
        if let Some(kind) = KINDS.iter().find(|kind| value.is_in(kind.0)) {
            taken.entry((kind.0, cell)).or_default().push(singles.len());
        }
        let place = place.map(|(line, position)| (line, position, false));
        singles.push(Region {
            sample: Some(value.clone()),
            place,
            size: Some(1),
            term,
            cell: None,
        });
    }

    let term = terms.leaf(Op::Text, "value of no datatype");
    let mut regions = vec![Region { sample: None, place: None, size: None, term, cell: None }];
    for (kind, sample, line) in KINDS {
        for (place, size, words) in cells(kind, line, &cuts) {
            let taken = taken.remove(&(kind, place.clone())).unwrap_or_default();
            let name = if kind == "PlainLiteral" { "tagged string" } else { kind };
            let cell = Some(terms.leaf(Op::Text, &format!("any {name}{words}")));
            taken.iter().for_each(|&it| singles[it].cell = cell);
            let size = size.map(|it| it.saturating_sub(taken.len() as u64));
            if size != Some(0) {
                let term = terms.leaf(Op::Text, &format!("other {name}{words}"));
                regions.push(Region {
                    sample: Value::parse(sample, kind),
                    place,
                    size,
                    term,
                    cell,
                });
            }
        }
    }
    let positions = BTreeMap::from_iter(values.into_keys().zip(regions.len()..));
    regions.append(&mut singles);
    (regions, literals.into_iter().map(|(term, value)| (term, positions[&value])).collect())
}

/// The cuts of all lines, each with its text.
type Cuts = BTreeMap<(Line, Position), String>;

/// The cells of one kind in order, each with its size and some words that tell it from the others.
fn cells(kind: &str, line: Option<Line>, cuts: &Cuts) -> Vec<(Option<Place>, Option<u64>, String)> {
    let Some(line) = line else {
        let days = [("gMonthDay", 366), ("gDay", 31), ("gMonth", 12)];
        let size = days.iter().find(|it| it.0 == kind).map(|it| it.1 * (ZONES + 1));
        return vec![(None, size, String::new())];
    };
    let own = cuts.iter().filter(|it| it.0.0 == line).map(|((_, position), text)| (position, text));
    let (mut cells, mut low) = (Vec::new(), None);
    let of = if line == Line::Length { " of length" } else { "" };
    for high in own.map(Some).chain([None]) {
        let ends = [(low, "above"), (high, "below")].into_iter();
        let words = ends.filter_map(|(end, word)| Some(format!("{of} {word} {}", end?.1)));
        let [after, before] = [low, high].map(|end| end.map(|it| it.0));
        let place = (line, after.cloned().unwrap_or(Position::FIRST), true);
        cells.push((Some(place), size_between(kind, line, after, before), words.collect()));
        if let Some((position, text)) = high {
            let size = match line {
                Line::Length => size_of_lengths(kind, position.floor()..position.floor() + 1),
                Line::Zoned => Some(ZONES),
                Line::Local => Some(1),
                // A number that cuts its line is named.
                Line::Real | Line::Float | Line::Double => Some(0),
            };
            cells.push((Some((line, position.clone(), false)), size, format!("{of} at {text}")));
        }
        low = high;
    }
    cells
}

/// How many values of a kind lie strictly between two cuts, or past the first or the last.
fn size_between(
    kind: &str,
    line: Line,
    low: Option<&Position>,
    high: Option<&Position>,
) -> Option<u64> {
    let integers = low.zip(high).map(|(low, high)| low.integers_before(high));
    match line {
        Line::Length => size_of_lengths(kind, low.map_or(0, |it| it.floor() + 1)..high?.floor()),
        Line::Float | Line::Double => integers.or(Some(0)),
        _ => integers.filter(|_| kind == "integer"),
    }
}

fn size_of_lengths(kind: &str, lengths: std::ops::Range<i128>) -> Option<u64> {
    // A string of any length has infinitely many tags.
    if kind == "PlainLiteral" {
        return lengths.is_empty().then_some(0);
    }
    let mut sum = 0;
    for length in lengths {
        sum += literal::of_length(kind, u64::try_from(length).unwrap_or(u64::MAX));
        if sum >= literal::MANY {
            return Some(literal::MANY);
        }
    }
    Some(sum)
}
