//! Within the prover, imports go one way, as `docs/architecture.md` says. Cargo holds the order of the crates.

use std::path::Path;

const ALLOWED: [(&str, &[&str]); 9] = [
    ("input", &[]),
    ("terms", &[]),
    ("prepare", &["neural", "terms"]),
    ("engines", &["neural", "terms", "prepare"]),
    ("induction", &["terms", "prepare", "engines", "portfolio"]),
    ("saved", &[]),
    ("session", &["input", "portfolio", "output"]),
    ("output", &["input", "saved"]),
    ("portfolio", &["input", "terms", "prepare", "engines"]),
];

/// Without the files of tests, which may read their problems.
fn source(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_module_imports_only_those_below_it() {
    for (module, allowed) in ALLOWED {
        for path in source(&Path::new("crates/prover/src").join(module))
            .split("crate::")
            .skip(1)
        {
            let imported = path
                .split(|next: char| !next.is_alphanumeric())
                .next()
                .unwrap();
            assert!(
                imported == module || allowed.contains(&imported),
                "{module} imports `{imported}`"
            );
        }
    }
}

#[test]
fn the_regular_checkers_and_the_translation_import_no_engine() {
    for part in ["certify", "translate", "loops.rs"] {
        let text = source(&Path::new("crates/regular/src").join(part));
        assert!(!text.contains("engines::"), "{part}");
    }
}
