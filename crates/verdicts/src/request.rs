//! The settings of one check.

use mep_base::limits::Limits;
use mep_base::race::Settings;
use std::num::NonZero;
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct Request {
    pub limits: Limits,
    /// The time limit counts from here.
    pub started: Instant,
    /// None is the cores that the process may use.
    pub threads: Option<NonZero<usize>>,
    /// The race gives up after this much work. On one thread the check is then repeatable.
    pub work_limit: Option<u64>,
    /// Only these engines. Empty is all.
    pub engines: Vec<String>,
    /// Whether to send [`Event::Certificate`](crate::Event::Certificate).
    pub wants_certificates: bool,
    /// The form in which to send [`Event::Document`](crate::Event::Document).
    pub form: Option<String>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            started: Instant::now(),
            threads: None,
            work_limit: None,
            engines: Vec::new(),
            wants_certificates: false,
            form: None,
        }
    }
}

impl Request {
    pub fn new(limits: &Limits, started: Instant) -> Self {
        Self {
            limits: limits.clone(),
            started,
            ..Self::default()
        }
    }

    pub fn allows(&self, engine: &str) -> bool {
        self.engines.is_empty() || self.engines.iter().any(|allowed| allowed == engine)
    }

    pub fn race_settings(&self) -> Settings<'_> {
        Settings {
            limits: &self.limits,
            started: self.started,
            threads: self.threads,
            work_limit: self.work_limit,
        }
    }
}
