//! Finding a trace in a file of certificates.

use crate::check::Certificates;
use mep::input::{InputError, InputErrorKind};
use mep::verdicts::{Step, System};
use std::path::Path;

/// The steps of the first trace in the file, or of the one for the `wanted` property.
pub fn steps<S: System>(
    mut system: S,
    path: &Path,
    wanted: Option<&str>,
) -> Result<Vec<Step>, InputError> {
    let refuse = |why: String| {
        InputErrorKind::InputError.plain(format_args!("cannot follow {}: {why}", path.display()))
    };
    let json =
        std::fs::read_to_string(path).map_err(|error| InputError::unreadable(path, &error))?;
    if !Certificates::is_format_of(&json) {
        return Err(refuse("`mep check --certificate` did not write it".into()));
    }
    let entries = Certificates::parse(&json).map_err(refuse)?.into_entries();
    let (names, entries): (Vec<String>, Vec<_>) = entries.unzip();
    let selected = names.iter().cloned().chain(wanted.map(Into::into));
    system
        .select(&selected.collect::<Vec<_>>())
        .map_err(|error| refuse(error.cause))?;
    let properties = system.properties();
    let identity = |at: usize| properties.get(at).map(|one| (&one.name, &one.text));
    for (property, evidence) in entries.into_iter().enumerate() {
        if wanted.is_some() && identity(property) != identity(names.len()) {
            continue;
        }
        let evidence = serde_json::from_value(evidence)
            .map_err(|error| refuse(format!("it is not for such a model: {error}")))?;
        if !system.verify(property, &evidence).map_err(refuse)? {
            return system.replay(property, &evidence).map_err(refuse);
        }
    }
    Err(refuse("it holds no such trace".into()))
}
