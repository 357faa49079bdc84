//! The claims about a model.

use mep_base::diagnostics::{InputError, InputErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PropertyKind {
    Ctl,
    /// Any claim about infinite runs, such as a never claim or a justice property.
    Ltl,
    Invariant,
    Compute,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Property {
    pub kind: PropertyKind,
    /// As written, on one line.
    pub text: String,
    pub name: Option<String>,
}

impl Property {
    /// As its line starts.
    pub fn heading(&self) -> String {
        let kind = match self.kind {
            PropertyKind::Compute => "the result of",
            PropertyKind::Invariant => "invariant",
            PropertyKind::Ctl | PropertyKind::Ltl => "specification",
        };
        match &self.name {
            Some(name) if *name != self.text => format!("{kind} {name}: {}", self.text),
            _ => format!("{kind} {}", self.text),
        }
    }
}

/// The index of the property with this number from 1, or else with this name.
/// Certificates hold numbers, so a name that is a number must not hide one.
pub fn find_property(properties: &[Property], wanted: &str) -> Result<usize, InputError> {
    let by_name = properties
        .iter()
        .position(|property| property.name.as_deref() == Some(wanted));
    let by_number = wanted
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=properties.len()).contains(number))
        .map(|number| number - 1);
    by_number.or(by_name).ok_or_else(|| {
        let names = properties.iter().flat_map(|property| &property.name);
        let names: Vec<&str> = names.take(20).map(String::as_str).collect();
        let mut cause = format!(
            "the model has no property `{wanted}`; it has {}",
            properties.len()
        );
        if !names.is_empty() {
            cause += &format!(", among them {}", names.join(", "));
        }
        InputErrorKind::InputError.plain(cause)
    })
}
