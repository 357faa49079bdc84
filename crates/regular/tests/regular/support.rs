use mep_base::diagnostics::InputError;
use mep_base::limits::Limits;
use mep_regular::{Certificate, Model, Trace};
use mep_verdicts::{CheckError, Event, Request, System, Verdict};

/// Enough for every model in the tests that can be decided.
pub const WORK: u64 = 100_000_000;

#[derive(Debug, Default)]
pub struct Report {
    pub truth: Option<bool>,
    pub trace: Option<Trace>,
    pub certificate: Option<Certificate>,
    pub remarks: Vec<String>,
    pub coverage: Option<String>,
    pub document: Option<String>,
    pub refusal: Option<InputError>,
}

impl Report {
    /// The size and the number of states of the counterexample.
    pub fn extent(&self) -> Option<(usize, usize)> {
        let trace = self.trace.as_ref()?;
        Some((trace.size(), trace.states.len()))
    }
}

/// For a longer test, set `MEP_SEEDS`.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("MEP_SEEDS").map_or(default, |count| count.parse().unwrap())
}

pub fn problem(name: &str) -> String {
    std::fs::read_to_string(format!("../../problems/{name}")).unwrap()
}

/// Property `1` is the file's own.
pub fn model(text: &str, property: &str) -> Model {
    let mut model = Model::read("test", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    model.select(&[property.into()]).unwrap();
    model
}

pub fn request(engines: &[&str], work: u64) -> Request {
    Request {
        limits: Limits {
            time: None,
            memory: Some(1 << 30),
            ..Limits::default()
        },
        threads: 1.try_into().ok(),
        work_limit: Some(work),
        engines: engines.iter().map(|&name| name.into()).collect(),
        wants_certificates: true,
        ..Request::default()
    }
}

pub fn check(text: &str, property: &str) -> Report {
    check_with(text, property, &request(&[], WORK))
}

/// No engine may meet a bug, and each verdict's certificate must be accepted.
pub fn check_with(text: &str, property: &str, request: &Request) -> Report {
    let mut report = Report::default();
    let end = model(text, property).check_with(request, |event| match event {
        Event::Verdict(_, Verdict::False(trace)) => {
            report.truth = Some(false);
            report.trace = Some(trace);
        }
        Event::Verdict(..) => report.truth = Some(true),
        Event::Certificate(_, certificate) => report.certificate = Some(certificate),
        Event::Explanation(_, remark) => report.remarks.push(remark),
        Event::Coverage(_, remark) => report.coverage = Some(remark),
        Event::Document(_, document) => report.document = Some(document),
        Event::Warning(warning) => assert!(!warning.message.contains("bug"), "{warning:?}\n{text}"),
        _ => (),
    });
    match end {
        Ok(()) => {
            let shown = model(text, property).verify(0, report.certificate.as_ref().unwrap());
            assert_eq!(shown, Ok(report.truth.unwrap()), "{text}");
        }
        Err(CheckError::Input(error)) => report.refusal = Some(error),
        Err(CheckError::Stopped(_)) => assert_eq!(report.truth, None),
        Err(bug) => panic!("{bug}\n{text}"),
    }
    report
}
