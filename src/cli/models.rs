//! `mep models`.

use crate::settings::{LimitOptions, catch_signals};
use crate::source::Source;
use crate::watchdog::{Watchdog, cut_short};
use crate::{REFUSED, UNDECIDED, after_writing, complain};
use clap::ValueEnum;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use mep::input::Purpose;
use mep::kernel::CheckedModel;
use mep::models::{self, ModelsError, usual_sizes};
use mep::output::{Form, Notation, write_models};
use mep::{Limits, Problem};
use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Instant;

/// List a problem's finite models or counterexamples, one of each isomorphism class
#[derive(clap::Args)]
#[command(mut_arg("lemmas", |lemmas| lemmas.hide(true)))]
pub struct Models {
    #[command(flatten)]
    source: Source,
    /// The number of elements, or a range such as 2..6 [default: as a file for Mace4 assigns]
    #[arg(long, value_name = "N", value_parser = size_range)]
    size: Option<RangeInclusive<u32>>,
    /// Give one sort a size of its own; may repeat
    #[arg(long, value_name = "NAME=N", value_parser = sort_size)]
    sort: Vec<(String, u32)>,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
    /// Stop after this many models
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    first: Option<u64>,
    /// How the models are written
    #[arg(long, default_value = "text", value_parser = PossibleValuesParser::new(["text", "latex", "tstp"]).try_map(|name| Form::from_str(&name, false)))]
    form: Form,
    /// How text and LaTeX write your symbols, as for `mep prove`
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(crate::source::read_notation))]
    notation: Option<(PathBuf, Notation)>,
    #[command(flatten)]
    limits: LimitOptions,
}

fn size(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&size| size > 0)
}

fn size_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (size(first), size(last)) {
        (Some(first), Some(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a size such as 5, or a range such as 2..6"),
    }
}

fn sort_size(text: &str) -> Result<(String, u32), &'static str> {
    let parts = text.rsplit_once('=');
    let parts = parts.and_then(|(name, number)| Some((name.into(), size(number)?)));
    parts.ok_or("expected a sort and its size, such as point=7")
}

/// The models of each size in turn, and their numbers.
struct Census<'a> {
    problem: &'a Problem,
    limits: &'a Limits,
    started: Instant,
    sizes: RangeInclusive<u32>,
    /// Sorts with sizes of their own, by index.
    exceptions: Vec<(usize, u32)>,
    current: Option<models::Models<'a>>,
    /// The last is not final while `current` is there.
    counts: Vec<(u32, u64)>,
    error: Option<ModelsError>,
}

impl Census<'_> {
    fn open(&mut self, size: u32) -> Result<(), ModelsError> {
        let mut sizes = usual_sizes(self.problem, size);
        for &(sort, own) in &self.exceptions {
            sizes[sort] = own;
        }
        let models = models::Models::with_sizes(self.problem, &sizes)?;
        self.current = Some(models.within(self.limits, self.started));
        self.counts.push((size, 0));
        Ok(())
    }

    fn next_model(&mut self) -> Result<Option<CheckedModel>, ModelsError> {
        loop {
            if let Some(model) = self.current.as_mut().and_then(Iterator::next).transpose()? {
                self.counts.last_mut().expect("a size is open").1 += 1;
                return Ok(Some(model));
            }
            self.current = None;
            match self.sizes.next() {
                Some(size) => self.open(size)?,
                None => return Ok(None),
            }
        }
    }

    fn write_counts(&self, out: &mut dyn Write, by_size: bool) -> std::io::Result<()> {
        let at_least = |is_partial| if is_partial { "at least " } else { "" };
        for (place, (size, count)) in (1..).zip(&self.counts).filter(|_| by_size) {
            let at_least = at_least(place == self.counts.len() && self.current.is_some());
            writeln!(out, "% size {size}: {at_least}{count}")?;
        }
        let total: u64 = self.counts.iter().map(|(_, count)| count).sum();
        let at_least = at_least(self.current.is_some() || self.error.is_some());
        writeln!(out, "% models: {at_least}{total}")
    }
}

impl Iterator for Census<'_> {
    type Item = CheckedModel;

    fn next(&mut self) -> Option<CheckedModel> {
        self.next_model()
            .map_err(|error| self.error = Some(error))
            .ok()?
    }
}

impl Models {
    pub fn run(self) -> i32 {
        let limits = self.limits.limits(catch_signals());
        let started = Instant::now();
        let watchdog = Watchdog::start(&limits, started, cut_short);
        let reading = self.source.open();
        let reading = match reading.and_then(|text| self.source.parse_for(Purpose::Models, text)) {
            Ok(reading) => reading,
            Err(error) => {
                complain(error);
                return REFUSED;
            }
        };
        watchdog.enter(cut_short);
        match self.census(&reading.problem, reading.sizes, &limits, started) {
            Ok(census) => self.report(census),
            Err(cause) => {
                complain(format_args!("error: {cause}"));
                REFUSED
            }
        }
    }

    fn census<'a>(
        &self,
        problem: &'a Problem,
        assigned: Option<RangeInclusive<u32>>,
        limits: &'a Limits,
        started: Instant,
    ) -> Result<Census<'a>, String> {
        let signature = &problem.signature;
        let mut exceptions = Vec::new();
        for (name, size) in &self.sort {
            let sort = signature
                .sorts()
                .find(|&sort| signature.sort_name(sort) == name);
            let sort = sort.ok_or_else(|| format!("the problem has no sort `{name}`"))?;
            exceptions.push((sort.index(), *size));
        }
        let sizes = self.size.clone().or(assigned);
        let mut sizes =
            sizes.ok_or("say how large the models are, as in `--size 4` or `--size 2..6`")?;
        let follows_size = |(sort, (one, two)): (usize, (u32, u32))| {
            one != two && exceptions.iter().all(|own| own.0 != sort)
        };
        let pairs = usual_sizes(problem, 1)
            .into_iter()
            .zip(usual_sizes(problem, 2));
        if sizes.start() != sizes.end() && !pairs.enumerate().any(follows_size) {
            return Err(
                "each sort has a size of its own, so a range would repeat the models".into(),
            );
        }
        let first = sizes.next().expect("a range is not empty");
        let mut census = Census {
            problem,
            limits,
            started,
            sizes,
            exceptions,
            current: None,
            counts: Vec::new(),
            error: None,
        };
        census.open(first).map_err(|error| error.to_string())?;
        Ok(census)
    }

    fn report(&self, mut census: Census) -> i32 {
        let mut out = BufWriter::new(std::io::stdout().lock());
        let is_range = !census.sizes.is_empty();
        let problem = census.problem;
        let wanted = census
            .by_ref()
            .take(self.first.map_or(usize::MAX, |first| first as usize));
        let written = if self.count {
            wanted.for_each(drop);
            Ok(())
        } else {
            let (_, notation) = self.notation.clone().unwrap_or_default();
            write_models(&mut out, problem, wanted, self.form, &notation)
        };
        let written = written
            .and_then(|()| census.write_counts(&mut out, is_range))
            .and_then(|()| out.flush());
        if let Some(error) = &census.error {
            complain(format_args!("error: {error}; the list is incomplete"));
        }
        after_writing(if census.error.is_some() { UNDECIDED } else { 0 }, written)
    }
}
