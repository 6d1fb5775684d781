//! Facets that bound a number, a time or a length.

use std::cmp::Ordering;

use super::regions::Region;
use crate::owl::literal::{Line, Position, Value};
use crate::owl::vocabulary::standard_name;
use crate::owl::{TermId, Terms};

/// A time with no zone may be this many seconds before or after the same time in UTC.
const FURTHEST_ZONE: i128 = 14 * 3600;

pub(super) struct Facet {
    line: Line,
    bound: Position,
    text: String,
    /// How a value may lie to the bound.
    fits: fn(Ordering) -> bool,
}

impl Facet {
    /// None for any other facet.
    pub fn of(terms: &Terms, facet: TermId) -> Option<Facet> {
        let &[iri, bound] = terms.args(facet) else { return None };
        let ("xsd", name) = standard_name(terms.text(iri))? else { return None };
        let fits: fn(Ordering) -> bool = match name {
            "minInclusive" | "minLength" => Ordering::is_ge,
            "minExclusive" => Ordering::is_gt,
            "maxInclusive" | "maxLength" => Ordering::is_le,
            "maxExclusive" => Ordering::is_lt,
            "length" => Ordering::is_eq,
            _ => return None,
        };
        let bound = Value::of(terms, bound)?;
        let line = match name {
            "length" | "minLength" | "maxLength" => {
                bound.is_in("nonNegativeInteger").then_some(Line::Length)?
            }
            _ => bound.line().filter(|&it| it != Line::Length)?,
        };
        Some(Facet { line, bound: bound.position()?, text: bound.text().to_owned(), fits })
    }

    /// Whether a datatype whose values lie on this line can have the facet.
    pub fn suits(&self, line: Line) -> bool {
        line == self.line || Some(line) == self.other_line()
    }

    /// The places at which it begins or ends to hold, each with its text.
    pub fn cuts(&self) -> Vec<((Line, Position), String)> {
        let mut cuts = vec![((self.line, self.bound.clone()), self.text.clone())];
        if let Some(line) = self.other_line() {
            let ends = self.doubtful_times().into_iter().zip(["less", "plus"]);
            cuts.extend(
                ends.map(|(it, word)| ((line, it), format!("{} {word} 14 hours", self.text))),
            );
        }
        cuts
    }

    pub fn holds_of(&self, region: &Region) -> bool {
        if region.line() == Some(self.line) {
            return region.compare(&self.bound).is_some_and(self.fits);
        }
        // A time with a zone and one without are in order only if no choice of zone could change it.
        let [first, last] = self.doubtful_times().map(|it| region.compare(&it));
        let order = first.filter(|it| it.is_lt()).or(last.filter(|it| it.is_gt()));
        region.line() == self.other_line() && order.is_some_and(self.fits)
    }

    fn other_line(&self) -> Option<Line> {
        match self.line {
            Line::Zoned => Some(Line::Local),
            Line::Local => Some(Line::Zoned),
            _ => None,
        }
    }

    fn doubtful_times(&self) -> [Position; 2] {
        [-FURTHEST_ZONE, FURTHEST_ZONE].map(|seconds| self.bound.plus(seconds))
    }
}
