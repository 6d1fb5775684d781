//! `ascent-peer PROGRAM serial|parallel FACTS` prints the output relation's name and size, as Soufflé's
//! `.printsize` does. Each rule is as in the corpus's `prog.dl`.

use std::{env, error::Error, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Defines one program twice, as `Serial` and `Parallel`.
macro_rules! program {
    ($name:ident: $($body:tt)*) => {
        mod $name {
            ascent::ascent! { pub struct Serial; $($body)* }
            ascent::ascent_par! { pub struct Parallel; $($body)* }
        }
    };
}

program! { tc:
    relation edge(i32, i32);
    relation path(i32, i32);
    path(x, y) <-- edge(x, y);
    path(x, z) <-- path(x, y), edge(y, z);
}

program! { sg:
    relation edge(i32, i32);
    relation sg(i32, i32);
    sg(x, y) <-- edge(p, x), edge(p, y), if x != y;
    sg(x, y) <-- edge(a, x), sg(a, b), edge(b, y);
}

program! { andersen:
    relation addr(i32, i32);
    relation assign(i32, i32);
    relation load(i32, i32);
    relation store(i32, i32);
    relation pt(i32, i32);
    pt(y, x) <-- addr(y, x);
    pt(y, x) <-- assign(y, z), pt(z, x);
    pt(y, w) <-- load(y, x), pt(x, z), pt(z, w);
    pt(z, w) <-- store(y, x), pt(y, z), pt(x, w);
}

fn pairs<Rows: FromIterator<(i32, i32)>>(folder: &str, relation: &str) -> Result<Rows> {
    let text = fs::read_to_string(Path::new(folder).join(relation).with_extension("facts"))?;
    text.lines()
        .map(|line| {
            let (left, right) = line.split_once('\t').ok_or("a row needs two columns")?;
            Ok((left.parse()?, right.parse()?))
        })
        .collect()
}

macro_rules! solve {
    ($program:ty, $folder:expr, $($input:ident)* => $output:ident) => {{
        let mut program = <$program>::default();
        $(program.$input = pairs($folder, stringify!($input))?;)*
        program.run();
        println!("{}\t{}", stringify!($output), program.$output.len());
        // Freeing the indices is no part of the work.
        std::mem::forget(program);
    }};
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["tc", "serial", facts] => solve!(tc::Serial, facts, edge => path),
        ["tc", "parallel", facts] => solve!(tc::Parallel, facts, edge => path),
        ["sg", "serial", facts] => solve!(sg::Serial, facts, edge => sg),
        ["sg", "parallel", facts] => solve!(sg::Parallel, facts, edge => sg),
        ["andersen", "serial", facts] => {
            solve!(andersen::Serial, facts, addr assign load store => pt)
        }
        ["andersen", "parallel", facts] => {
            solve!(andersen::Parallel, facts, addr assign load store => pt)
        }
        _ => return Err("usage: ascent-peer tc|sg|andersen serial|parallel FACTS".into()),
    }
    Ok(())
}
