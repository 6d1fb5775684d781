//! Refuses an import closure in which two names or literals may or may not be the same. Where
//! published ontologies do that too, a left-out statement keeps a "no" undecided instead.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::iri::{self, DEFAULT_BASE, UNDECLARED_PREFIX};
use super::rdf::{is_prefixed_name, is_reserved, is_unknown_to_owl, logical_word};
use crate::invisible::is_invisible;
use crate::misspelling::{is_inner_typo, is_typo};
use crate::owl::functional::write;
use crate::owl::vocabulary::{OBO, XSD, is_built_in, standard_name};
use crate::owl::{Builder, FileId, Op, Source, TermId, literal};
use crate::{Error, Place};

/// With more undeclared names of one kind than this, an ontology does not declare all that it uses.
const MAX_SLIPS: usize = 16;
/// In RDF a triple by one of these is an axiom, even if it was written as an annotation.
const AXIOM_WORDS: &str = "type subClassOf equivalentClass disjointWith complementOf subPropertyOf \
    equivalentProperty propertyDisjointWith inverseOf domain range sameAs differentFrom imports";
const COMMON_DATATYPES: [&str; 7] =
    ["string", "decimal", "float", "double", "date", "dateTime", "anyURI"];

/// Refuses a name that is likely to be meant as another.
pub fn check_names(builder: &Builder, has_obo: bool) -> Result<(), Error> {
    let terms = &builder.terms;
    let main = builder.files[0].file_name().unwrap_or_default().to_string_lossy();
    let through_main = format!("{DEFAULT_BASE}{main}#");
    let entities = || terms.ids().filter(|&it| terms.op(it).is_entity());
    let by_local_name = LazyCell::new(|| {
        let others =
            entities().map(|it| terms.text(it)).filter(|it| !it.starts_with(UNDECLARED_PREFIX));
        others
            .filter_map(|it| Some((it.rsplit(['#', '/', ':']).next()?, it)))
            .collect::<HashMap<_, _>>()
    });
    let doubt = |op: Op, name: &str| {
        let also =
            |other: String| terms.find_leaf(op, &other).filter(|_| other != name).and(Some(other));
        // With no early exit, this is vectorised.
        let is_plain = name.bytes().fold(true, |so_far, it| so_far & it.is_ascii_graphic());
        if !is_plain && has_stray_space(name) {
            Some(format!("the IRI {name:?} has stray white space; remove it"))
        } else if is_reserved(name) && is_misspelt(op, name) {
            Some(format!("{name:?} is nearly a built-in name; check its spelling and its prefix"))
        } else if let Some(fragment) = name.strip_prefix(&through_main) {
            let other = also(format!("{DEFAULT_BASE}#{fragment}"))?;
            Some(format!("{name:?} may be meant as {other:?}; give the main file a base"))
        } else if let Some(local) = name.strip_prefix(UNDECLARED_PREFIX) {
            let other = by_local_name.get(local)?;
            Some(format!(":{local} may be meant as {other:?}; declare the prefix : with @prefix"))
        } else if !is_plain && name.contains(' ') {
            let other = also(name.replace(' ', "%20"))?;
            Some(format!("to the OWL API {name:?} is {other:?}; write both alike"))
        } else if has_obo && name.starts_with(OBO) && name.contains('%') {
            let other = also(iri::unescaped(name))?;
            Some(format!("tools differ on whether {name:?} is {other:?}; write both alike"))
        } else {
            None
        }
    };
    for entity in entities() {
        let Some(message) = doubt(terms.op(entity), terms.text(entity)) else { continue };
        if let Some((_, source)) = builder.axioms.iter().find(|it| has_leaf(builder, it.0, entity))
        {
            return Err(place(builder, source).error(message));
        }
    }
    Ok(())
}

/// Whether a reserved name is not a built-in one, and seems to be meant as one.
fn is_misspelt(op: Op, iri: &str) -> bool {
    let is_like_built_in = |name| ["Thing", "Nothing"].iter().any(|it| is_typo(name, it));
    let is_like = match op {
        Op::Class if standard_name(iri).is_some_and(|it| is_like_built_in(it.1)) => true,
        // Old editors wrote this for `rdfs:Datatype`, and published ontologies still have it.
        Op::Class if standard_name(iri) == Some(("owl", "Datatype")) => false,
        Op::Class | Op::ObjectProperty | Op::DataProperty => is_unknown_to_owl(iri),
        _ => op == Op::Datatype,
    };
    is_like && ![op, Op::ObjectProperty, Op::DataProperty].iter().any(|&it| is_built_in(it, iri))
}

/// An IRI that began with white space has been resolved, so the space follows part of the base.
fn has_stray_space(iri: &str) -> bool {
    iri.trim() != iri
        || iri.contains(['\t', '\n', '\r'])
        || iri.contains("/ ")
        || iri.split_once(':').is_some_and(|it| it.1.starts_with(' '))
}

/// Refuses an undeclared name of the main file that is nearly a declared one, or a built-in name.
pub fn check_undeclared(builder: &Builder) -> Result<(), Error> {
    // In a file of goals, names may be new.
    if builder.inherited > 0 {
        return Ok(());
    }
    let (terms, is_declared) = (&builder.terms, builder.declarations());
    // Of each kind: the declared names that one might be meant as, and its undeclared names.
    let of_kind = |op: Op| {
        let is_property = |op| matches!(op, Op::ObjectProperty | Op::DataProperty);
        let is_like =
            |it: TermId| terms.op(it) == op || is_property(op) && is_property(terms.op(it));
        let is_new = |it: TermId| !is_declared[it as usize] && !is_reserved(terms.text(it));
        let declared =
            Vec::from_iter(terms.ids().filter(|&it| is_like(it) && is_declared[it as usize]));
        (declared, Vec::from_iter(terms.ids().filter(|&it| terms.op(it) == op && is_new(it))))
    };
    let mut kinds =
        Vec::from([Op::Class, Op::ObjectProperty, Op::DataProperty, Op::Datatype].map(of_kind));
    kinds.retain(|(declared, undeclared)| undeclared.len() <= MAX_SLIPS && !declared.is_empty());
    let declares_most = kinds.iter().any(|it| terms.op(it.0[0]) == Op::Class);
    let nearly = |name: TermId| {
        let (declared, _) = kinds.iter().find(|it| it.1.contains(&name))?;
        let mut others = declared.iter().filter(|&&it| terms.text(it) != terms.text(name));
        let &meant = others.find(|&&it| is_slip_for(terms.text(name), terms.text(it)))?;
        // Whoever relates the two in an axiom knows that they differ.
        let has_both = |axiom| [name, meant].iter().all(|&it| has_leaf(builder, axiom, it));
        (!builder.axioms.iter().any(|it| has_both(it.0))).then(|| terms.text(meant).to_owned())
    };
    let meant_by = |entity: TermId| match (terms.op(entity), builder.own_name(terms.text(entity))) {
        (Op::Class, Some("Thing")) if declares_most => Some("owl:Thing".into()),
        (Op::Class, name) => {
            name.filter(|it| it.starts_with(char::is_uppercase)).and_then(logical_word)
        }
        (Op::Datatype, name) => {
            let is_xsd =
                |it: &&str| COMMON_DATATYPES.contains(it) || literal::beyond_el(it).is_some();
            name.filter(is_xsd).map(|it| [XSD, it].concat())
        }
        (op, name) => logical_word(name?).filter(|it| is_built_in(op, it)),
    };
    let entities = terms.ids().filter(|&it| terms.op(it).is_entity() && !is_declared[it as usize]);
    for (entity, meant) in
        entities.filter_map(|it| Some((it, meant_by(it).or_else(|| nearly(it))?)))
    {
        let mut own = builder.axioms.iter().filter(|it| it.1.file == 0);
        if let Some((_, source)) = own.find(|it| has_leaf(builder, it.0, entity)) {
            return Err(place(builder, source).error(format!(
                "{:?} is not declared, and may be a slip for {meant:?}; if it is meant, declare it",
                terms.text(entity)
            )));
        }
    }
    Ok(())
}

/// Whether two IRIs differ by letter case, what follows a comma, stray marks, a typo within a word, `https` or a `#`;
/// or are one OBO id but for its separator, its namespace or its leading zeros.
fn is_slip_for(typed: &str, meant: &str) -> bool {
    if meant.starts_with(OBO)
        && let Some(((prefix, digits), (meant_prefix, meant_digits))) =
            obo_id(typed).zip(obo_id(meant))
        && prefix == meant_prefix
    {
        let is_padded = typed.starts_with(OBO)
            && digits.trim_start_matches('0') == meant_digits.trim_start_matches('0');
        return digits == meant_digits || is_padded;
    }
    let [(space, local), (meant_space, meant_local)] = [typed, meant].map(|iri| {
        let iri = iri.strip_prefix("https:").or(iri.strip_prefix("http:")).unwrap_or(iri);
        iri.rsplit_once(['#', '/']).unwrap_or(("", iri))
    });
    if space == meant_space {
        let is_stray = |it| matches!(it, ';' | '.' | '"') || is_invisible(it);
        let local = local.split(',').next().unwrap_or(local).trim_matches(is_stray);
        return local.eq_ignore_ascii_case(meant_local) || is_inner_typo(local, meant_local);
    }
    // A relative IRI that has lost its `#` replaces the last part of the base.
    local == meant_local
        && meant.contains('#')
        && meant_space.rsplit_once('/').is_some_and(|it| it.0 == space)
}

/// If the IRI ends in something like `GO_0005634`: its letters, made small, and its last digits.
fn obo_id(iri: &str) -> Option<(String, &str)> {
    let local = iri.rsplit(['#', '/']).next()?;
    let (prefix, digits) =
        local.split_at(local.trim_end_matches(|it: char| it.is_ascii_digit()).len());
    let letters = prefix.replace(['_', ':', '-', ';', '.'], "").to_ascii_lowercase();
    (!digits.is_empty()).then_some((letters, digits))
}

/// The OWL API makes logical axioms of the annotation axioms of a declared object or data property.
pub fn leave_out_annotations(builder: &mut Builder) {
    let mut annotating = std::mem::take(&mut builder.annotating);
    let is_logical = |iri: &String, _: &mut Source| {
        standard_name(iri).is_some_and(|it| AXIOM_WORDS.split(' ').any(|word| word == it.1))
    };
    for (iri, source) in BTreeMap::from_iter(annotating.extract_if(is_logical)) {
        builder.left_out(
            Op::Unmapped,
            &format!("<{iri}> is used as an annotation property"),
            source,
        );
    }
    let is_in_axioms = |iri: &str| {
        let leaves =
            [Op::ObjectProperty, Op::DataProperty].map(|op| builder.terms.find_leaf(op, iri));
        leaves
            .into_iter()
            .flatten()
            .any(|leaf| builder.axioms.iter().any(|it| has_leaf(builder, it.0, leaf)))
    };
    annotating.retain(|iri, _| {
        !builder.annotation_properties.contains(iri) && (!is_reserved(iri) || is_in_axioms(iri))
    });
    for entity in if annotating.is_empty() { Vec::new() } else { builder.declared.clone() } {
        if matches!(builder.terms.op(entity), Op::ObjectProperty | Op::DataProperty)
            && let Some((iri, source)) = annotating.remove_entry(builder.terms.text(entity))
        {
            let text = format!(
                "<{iri}> is in annotation axioms, but is declared as an object or data property"
            );
            builder.left_out(Op::Unmapped, &text, source);
        }
    }
}

/// OWL 2 DL forbids that one IRI is an object and a data property, and reasoners differ on it.
pub fn leave_out_property_puns(builder: &mut Builder) {
    let kinds = [Op::DataProperty, Op::ObjectProperty];
    leave_out_puns(builder, kinds, "is both an object and a data property");
}

/// A class may be a property too. But RDF leaves the kind to be guessed, and there that is mostly a
/// slip, as in `:A rdfs:subPropertyOf :B`.
pub fn leave_out_class_puns(builder: &mut Builder) {
    for property in [Op::ObjectProperty, Op::DataProperty] {
        leave_out_puns(builder, [property, Op::Class], "is both a class and a property");
    }
}

/// OWL 2 DL forbids that one IRI is a class and a datatype.
pub fn leave_out_datatype_puns(builder: &mut Builder) {
    leave_out_puns(builder, [Op::Datatype, Op::Class], "is both a class and a datatype");
}

/// Whoever declares an IRI as both kinds means two things.
fn leave_out_puns(builder: &mut Builder, [kind, other]: [Op; 2], fault: &str) {
    let (terms, is_declared) = (&builder.terms, builder.declarations());
    let own = terms.ids().filter(|&it| terms.op(it) == kind);
    let puns = own.filter_map(|it| Some([it, terms.find_leaf(other, terms.text(it))?]));
    let puns = puns.filter(|pair| !pair.iter().all(|&it| is_declared[it as usize]));
    leave_out_uses(builder, puns.flatten().collect(), fault);
}

/// OWL has no disjointness of one class. To the OWL API it makes the class empty.
pub fn leave_out_lone_disjoints(builder: &mut Builder) {
    let terms = &builder.terms;
    let lone = builder
        .axioms
        .iter()
        .filter(|it| terms.op(it.0) == Op::DisjointClasses && terms.args(it.0).len() == 1);
    for (axiom, source) in Vec::from_iter(lone.cloned()) {
        let text = format!("{} has only one class", write(&builder.terms, axiom));
        builder.left_out(Op::Unmapped, &text, Source { span: 0..0, ..source });
    }
}

/// `<owl:Nothing>` is an IRI of its own. So is `<ex:A>`, which matters if `ex:A` is used too.
pub fn leave_out_prefixed_names(builder: &mut Builder) {
    let terms = &builder.terms;
    let prefixes: BTreeMap<_, _> = builder.prefixes.iter().map(|it| (&*it.0, &*it.1)).collect();
    let has_twin = |entity| {
        let (prefix, local) =
            terms.text(entity).split_once(':').filter(|it| !it.1.starts_with('/'))?;
        terms
            .find_leaf(terms.op(entity), &[prefixes.get(prefix)?, local].concat())
            .filter(|&it| it != entity)
    };
    let entities = terms.ids().filter(|&it| terms.op(it).is_entity());
    let names = entities.filter(|&it| is_prefixed_name(terms.text(it)) || has_twin(it).is_some());
    let names = names.collect();
    leave_out_uses(builder, names, "is a prefixed name that is written as a full IRI");
}

/// Adds a left-out statement at the first axiom that has each of these names.
fn leave_out_uses(builder: &mut Builder, mut names: HashSet<TermId>, fault: &str) {
    let (terms, mut found) = (&builder.terms, Vec::new());
    for (axiom, source) in builder.axioms.iter().take(if names.is_empty() { 0 } else { usize::MAX })
    {
        terms.for_each_leaf(*axiom, &mut |leaf| {
            if names.remove(&leaf) {
                found.push((
                    format!("<{}> {fault}", terms.text(leaf)),
                    Source { span: 0..0, ..*source },
                ));
            }
        });
    }
    found.into_iter().for_each(|(text, source)| builder.left_out(Op::Unmapped, &text, source));
}

/// Refuses an OBO relation whose IRI was one choice of several, if the closure uses another.
pub fn check_rivals(builder: &Builder, rivals: Vec<(String, Error)>) -> Result<(), Error> {
    let used = |iri: &str| builder.terms.find_leaf(Op::ObjectProperty, iri).is_some();
    rivals.into_iter().find(|it| used(&it.0)).map_or(Ok(()), |it| Err(it.1))
}

/// By the W3C's grammars a carriage return in a literal is part of it, while to the user it is how
/// the file was saved. That matters if another axiom has the same text but for line ends, or if a
/// facet looks at the length or the pattern of strings.
pub fn check_line_ends(builder: &Builder, with_returns: &[FileId]) -> Result<(), Error> {
    let terms = &builder.terms;
    let has_lines = |term| terms.op(term) == Op::Text && terms.text(term).contains(['\n', '\r']);
    if with_returns.is_empty() || !terms.ids().any(has_lines) {
        return Ok(());
    }
    let facets = ["length", "minLength", "maxLength", "pattern"];
    let has_facet =
        facets.iter().any(|it| terms.find_leaf(Op::Text, &[XSD, it].concat()).is_some());
    let mut first: HashMap<String, (TermId, &Source)> = HashMap::new();
    for (axiom, source) in &builder.axioms {
        let mut texts = Vec::new();
        terms.for_each_leaf(*axiom, &mut |it| texts.extend(has_lines(it).then(|| terms.text(it))));
        for text in texts {
            let plain = crate::input::with_plain_line_ends(text.into());
            let (other, earlier) = *first.entry(plain).or_insert((*axiom, source));
            let doubtful = [source, earlier].into_iter().find(|it| with_returns.contains(&it.file));
            if let Some(source) = doubtful.filter(|_| has_facet || other != *axiom) {
                return Err(place(builder, source).error(
                    "what follows from this literal depends on the carriage returns in the \
                     file's line ends; save the file with line feeds alone",
                ));
            }
        }
    }
    Ok(())
}

fn has_leaf(builder: &Builder, axiom: TermId, leaf: TermId) -> bool {
    let mut found = false;
    builder.terms.for_each_leaf(axiom, &mut |it| found |= it == leaf);
    found
}

fn place(builder: &Builder, source: &Source) -> Place {
    Place::line(&builder.files[source.file as usize], source.line)
}
