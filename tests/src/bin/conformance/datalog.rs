//! Soufflé's test programs and the benchmark workloads.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Result, Tally, Tool, expect, expect_items, files, read, table};

/// Each case writes the expected `.csv` files.
pub fn souffle(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for row in table(&folder.join("INDEX.tsv"))? {
        tally.record(&row[0], souffle_case(tool, &folder.join(&row[0])));
    }
    Ok(())
}

fn souffle_case(tool: &Tool, case: &Path) -> Result<()> {
    // The others are included.
    let is_main = |file: &(String, _)| case.to_string_lossy().ends_with(&format!("-{}", file.0));
    let (_, program) =
        files(case, "dl")?.into_iter().max_by_key(is_main).ok_or("it has no program")?;
    let output = TempDir::new()?;
    // The expected files are Soufflé's, whose integers wrap.
    let input: [&dyn AsRef<std::ffi::OsStr>; 5] =
        [&program, &"-F", &case.join("facts"), &"--overflow=wrap", &"--lenient"];
    let mut run = tool.run("model", &input[..4], &[&"-D", &output.path()])?;
    // Soufflé writes a symbol with a line end as it is.
    if run.summary().contains("would not read back") {
        run = tool.run("model", &input, &[&"-D", &output.path()])?;
    }
    run.expect_status(&[0])?;
    for (relation, expected) in files(case, "csv")? {
        let (found, expected) =
            (read(&output.path().join(format!("{relation}.csv")))?, read(&expected)?);
        expect_items(&relation, found.lines().collect(), expected.lines().collect())?;
    }
    Ok(())
}

/// Both dialects of each workload give the sizes of `SIZES.tsv`.
pub fn workloads(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    let mut sizes = BTreeMap::<String, Vec<(String, u64)>>::new();
    for row in table(&folder.join("SIZES.tsv"))? {
        sizes.entry(row[0].clone()).or_default().push((row[1].clone(), row[2].parse()?));
    }
    for (workload, sizes) in sizes {
        let (source, scratch) = (folder.join(&workload), TempDir::new()?);
        let mut tar = Command::new("tar");
        tar.arg("-xf").arg(source.join("facts.tar.xz")).arg("-C").arg(scratch.path());
        expect("tar's success", tar.status()?.success(), true)?;
        for name in ["prog.dl", "prog.rls"] {
            let program = scratch.path().join(name);
            std::fs::copy(source.join(name), &program)?;
            tally.record(&format!("{workload}/{name}"), workload_case(tool, &program, &sizes));
        }
    }
    Ok(())
}

fn workload_case(tool: &Tool, program: &Path, sizes: &[(String, u64)]) -> Result<()> {
    let run = if program.ends_with("prog.dl") {
        tool.run("model", &[&program, &"-F", &program.with_file_name("facts")], &[])?
    } else {
        tool.run("model", &[&program], &[])?
    };
    run.expect_status(&[0])?;
    for (relation, size) in sizes {
        expect(relation, run.field("relations")[relation].as_u64(), Some(*size))?;
    }
    Ok(())
}
