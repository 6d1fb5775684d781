//! The `whycert` command.

fn main() -> std::process::ExitCode {
    whycert::commands::main(std::env::args_os())
}
