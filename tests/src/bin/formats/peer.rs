//! The OWL API, in one process for all cases. `tests/peers/Formats.java` lists the requests.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct OwlApi {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl OwlApi {
    pub fn start(command: &[String]) -> io::Result<OwlApi> {
        let mut process = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(OwlApi { process, answers })
    }

    /// The inner error is the OWL API's own failure.
    pub fn ask(&mut self, fields: &[&str]) -> io::Result<Result<(), String>> {
        let line = fields.join("\t").replace('\n', "\x0c") + "\n";
        self.process.stdin.as_mut().expect("it is piped").write_all(line.as_bytes())?;
        let mut answer = String::new();
        if self.answers.read_line(&mut answer)? == 0 {
            return Err(io::Error::other("the OWL API's process has ended"));
        }
        Ok(if answer.trim() == "ok" { Ok(()) } else { Err(answer.trim().into()) })
    }
}

impl Drop for OwlApi {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.process.wait().ok();
    }
}
