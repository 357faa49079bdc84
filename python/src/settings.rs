//! The settings that proving and checking share.

use mep::Limits;
use pyo3::prelude::*;
use std::num::NonZero;
use std::time::Duration;

/// `mep._settings.Settings`, which has checked the ranges.
#[derive(FromPyObject)]
pub struct Settings {
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub work_limit: Option<u64>,
    pub threads: Option<NonZero<usize>>,
    pub engines: Vec<String>,
}

const BYTES_PER_MEGABYTE: f64 = (1 << 20) as f64;

impl Settings {
    /// A limit that is too large to hold, such as infinity, is none.
    pub fn limits(&self) -> Limits {
        let duration = |seconds| Duration::try_from_secs_f64(seconds).ok();
        let bytes = |megabytes| (megabytes * BYTES_PER_MEGABYTE) as u64;
        Limits {
            time: self.time_limit.and_then(duration),
            memory: self.memory_limit.map(bytes),
            ..Limits::default()
        }
    }
}
