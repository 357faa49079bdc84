//! `mep strategies`.

use mep::portfolio::{EngineKind, named_strategies, stable_strategies};
use std::io::{Result, Write};

/// List the strategies that `--strategy` takes
#[derive(clap::Args)]
pub struct Strategies {
    /// List the schedule's numbered strategies too, which change between releases
    #[arg(long, conflicts_with = "options")]
    all: bool,
    /// List each engine's options instead, for strategies of your own
    #[arg(long)]
    options: bool,
}

impl Strategies {
    pub fn run(self) -> i32 {
        let out = &mut std::io::stdout().lock();
        crate::after_writing(
            0,
            if self.options {
                write_options(out)
            } else if self.all {
                write_names(out, named_strategies())
            } else {
                write_names(out, stable_strategies())
            },
        )
    }
}

fn write_names<'a>(
    out: &mut impl Write,
    mut strategies: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<()> {
    strategies.try_for_each(|(name, text)| writeln!(out, "{name:21} {text}"))
}

fn write_options(out: &mut impl Write) -> Result<()> {
    writeln!(
        out,
        "A strategy is written ENGINE:OPTION=VALUE,OPTION=VALUE. Each option's first value is its default."
    )?;
    for engine in EngineKind::ALL {
        writeln!(out, "\n{}:", engine.name())?;
        for option in engine.options() {
            writeln!(
                out,
                "  {}={}\n      {}",
                option.name,
                option.values.join("|"),
                option.help
            )?;
        }
    }
    Ok(())
}
