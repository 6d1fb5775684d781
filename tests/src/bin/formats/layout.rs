//! Where the files of a closure lie, and the wrong files that lie beside them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::generate::Closure;

/// Writes a catalog and decoys, and gives each module a path at which it should be found.
pub fn lay_out(
    closure: &Closure,
    formats: &[&str],
    folder: &Path,
    rng: &mut Rng,
) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(folder.join("my mirror"))?;
    let (mut paths, mut entries) = (Vec::new(), String::new());
    for (number, (module, format)) in closure.modules.iter().zip(formats).enumerate() {
        let (iri, ending) = (&module.imported_as, if rng.bool() { "owl" } else { format });
        let name = iri.trim_end_matches('/').rsplit('/').next().unwrap_or(iri);
        let way = if number == 0 { 0 } else { rng.u8(..3) };
        let path = match way {
            0 => format!("file{number}.{ending}"),
            1 if name.ends_with(".owl") => name.to_owned(),
            1 => format!("{name}.{ending}"),
            _ => {
                entries += &format!("<uri name='{iri}' uri='my%20mirror/copy{number}.{ending}'/>");
                format!("my mirror/copy{number}.{ending}")
            }
        };
        // A later release, which describes this one, and may have the name that the IRI suggests.
        if rng.bool() {
            let decoy = if way == 1 { format!("a{number}.ttl") } else { name.to_owned() };
            fs::write(folder.join(decoy), later_release(iri, name))?;
        }
        paths.push(folder.join(path));
    }
    if !entries.is_empty() {
        fs::write(folder.join("catalog-v001.xml"), format!("<catalog>{entries}</catalog>"))?;
    }
    Ok(paths)
}

fn later_release(iri: &str, name: &str) -> String {
    format!(
        "@prefix owl: <http://www.w3.org/2002/07/owl#> .
        <{iri}> a owl:Ontology .
        <http://example.org/3.0/{name}> a owl:Ontology; owl:priorVersion <{iri}> .
        <urn:decoy> owl:equivalentClass owl:Nothing ."
    )
}
