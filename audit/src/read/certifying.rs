//! CertifyingDatalog's three formats. The program in the file is not read: the user's own counts.

use rustc_hash::FxHashSet;
use whycert_certs::GoalId;
use whycert_syntax::Document;
use whycert_syntax::datalog::Dialect;

use super::json::{Flaw, Value};
use super::quoted;
use crate::{Grounds, Premise, Step};
use crate::{Origin, Written};

pub(super) fn read(file: Value, written: &mut Written) -> Result<(), Flaw> {
    let (trees, graph) = (file.optional("trees")?, file.optional("graph")?);
    file.ignore("program")?;
    if trees.is_none() && graph.is_none() {
        return Err(file.flaw("expected the key \"trees\" or \"graph\""));
    }
    trees.map_or(Ok(()), |trees| trees.items()?.try_for_each(|it| tree(it, written)))?;
    let Some(graph) = graph else { return Ok(()) };
    let edges: Vec<_> = graph.get("edges")?.items()?.collect();
    match edges.first().map(|edge| edge.optional("vertex")).transpose()?.flatten() {
        Some(_) => unordered(&edges, written),
        None => ordered(&edges, written),
    }
}

fn tree(root: Value, written: &mut Written) -> Result<(), Flaw> {
    let open = |tree| {
        Value::get(tree, "node").and_then(|it| Ok((it, it.get("children")?.items()?, Vec::new())))
    };
    let mut path = vec![open(root)?];
    while let Some((node, mut children, premises)) = path.pop() {
        if let Some(child) = children.next() {
            path.extend([(node, children, premises), open(child)?]);
            continue;
        }
        let step = push(node.get("label")?, premises, written)?;
        match path.last_mut() {
            Some(parent) => parent.2.push(Premise::Step(step)),
            None => written.goals.extend(written.steps[step].conclusion),
        }
    }
    Ok(())
}

/// Predecessors are positions.
fn ordered(edges: &[Value], written: &mut Written) -> Result<(), Flaw> {
    let first = written.steps.len();
    for edge in edges {
        let cited = |it: Value| Ok(Premise::Step(first.saturating_add(it.index()?)));
        let premises = edge.get("predecessors")?.items()?.map(cited).collect::<Result<_, _>>()?;
        push(edge.get("label")?, premises, written)?;
    }
    Ok(())
}

/// Predecessors are facts. One that is no vertex is a leaf.
fn unordered(edges: &[Value], written: &mut Written) -> Result<(), Flaw> {
    let mut stated: FxHashSet<GoalId> = FxHashSet::default();
    for edge in edges {
        let vertex = atom(edge.get("vertex")?, written.document)?;
        stated.extend(written.state(&vertex));
    }
    for edge in edges {
        let mut premises = Vec::new();
        for predecessor in edge.get("predecessors")?.items()? {
            premises.push(match written.state(&atom(predecessor, written.document)?) {
                Ok(goal) if !stated.insert(goal) => Premise::Statement(goal),
                _ => Premise::Step(push(predecessor, Vec::new(), written)?),
            });
        }
        push(edge.get("vertex")?, premises, written)?;
    }
    Ok(())
}

fn push(label: Value, premises: Vec<Premise>, written: &mut Written) -> Result<usize, Flaw> {
    let text = atom(label, written.document)?;
    let conclusion = written.state(&text);
    let step = Step { grounds: Grounds::Stated, premises, ..Step::default() };
    Ok(written.push(conclusion, step, Origin { line: label.line(), text, ..Origin::default() }))
}

/// The atom in the program's dialect.
fn atom(atom: Value, document: &Document) -> Result<String, Flaw> {
    let Document::Datalog(program) = document else { unreachable!("traces are about programs") };
    let term = |term: Value| Ok(constant(&term.get("constant")?.string()?, program.dialect()));
    let terms: Vec<String> = atom.get("terms")?.items()?.map(term).collect::<Result<_, _>>()?;
    let symbol = atom.get("symbol")?.string()?;
    let relation = program.relation(symbol.trim_start_matches('<').trim_end_matches('>'));
    // Any other name must not be read as an atom and a comment.
    let is_name = symbol.chars().all(|it| it.is_alphanumeric() || "_:-".contains(it));
    let unknown = if is_name { symbol.into_owned() } else { quoted(&symbol) };
    let name = relation.map_or(unknown, |it| program.printer().relation(it));
    Ok(format!("{name}({})", terms.join(", ")))
}

/// Constants are written as in Nemo, but an IRI may lack its brackets.
fn constant(text: &str, dialect: Dialect) -> String {
    let is_string = text
        .strip_prefix('"')
        .and_then(|it| it.strip_suffix('"'))
        .is_some_and(|it| !it.replace("\\\\", "").replace("\\\"", "").contains('"'));
    let name = text.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(text);
    let is_word = name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    match dialect {
        _ if is_string || text.parse::<i64>().is_ok() => text.into(),
        Dialect::Souffle => quoted(name),
        _ if is_word => name.into(),
        Dialect::Nemo => format!("<{name}>"),
        Dialect::Classic => format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'")),
    }
}
