//! `mep completions` and `mep man`.

use crate::{Command, after_writing};
use clap::CommandFactory;
use std::io::Write;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> i32 {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "mep", &mut script);
        after_writing(0, std::io::stdout().write_all(&script))
    }
}

/// Write the man pages, one for mep and one for each command
#[derive(clap::Args)]
pub struct Man {
    /// Where they go, such as ~/.local/share/man/man1
    folder: std::path::PathBuf,
}

impl Man {
    pub fn run(self) -> i32 {
        after_writing(
            0,
            std::fs::create_dir_all(&self.folder)
                .and_then(|()| clap_mangen::generate_to(Command::command(), &self.folder)),
        )
    }
}
