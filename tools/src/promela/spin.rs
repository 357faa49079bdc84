//! The verdicts of the `spin` on the path, with none of its reductions. `tcc` compiles its verifiers in milliseconds.

use super::RandomModel;
use std::io::Result;
use std::path::Path;
use std::process::Command;

/// Gives what the command prints, if it succeeds.
fn run(folder: &Path, line: &str) -> Result<Option<String>> {
    let output = Command::new("sh")
        .args(["-c", line])
        .current_dir(folder)
        .output()?;
    if output.status.code() == Some(127) {
        return Err(std::io::Error::other(String::from_utf8_lossy(
            &output.stderr,
        )));
    }
    Ok(output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}

/// The verdicts of a verifier with each of these options. None if SPIN refuses the model or does not finish.
fn search(text: &str, flags: &str, options: &[&str]) -> Result<Option<Vec<bool>>> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    std::fs::write(folder.join("model.pml"), text)?;
    let build = format!("spin -o1 -o2 -o3 -a model.pml && tcc -w -DNOREDUCE {flags} -o pan pan.c");
    if run(folder, &build)?.is_none() {
        return Ok(None);
    }
    let verdict = |option| {
        let output = run(folder, &format!("./pan {option} -n -w14 -m30000"))?;
        let output = output.filter(|text| text.contains("errors: ") && !text.contains("too small"));
        Ok(output.map(|text| text.contains("errors: 0")))
    };
    options.iter().map(verdict).collect()
}

/// For the assertions, the end states and the claim.
pub fn verdicts(model: &RandomModel) -> Result<Option<Vec<bool>>> {
    let Some(safety) = search(&model.text, "-DNOCLAIM", &["-E", "-A"])? else {
        return Ok(None);
    };
    let (flags, cycles) = match model.claim {
        "progress" => ("-DNFAIR=4 -DNP", "-l"),
        _ => ("-DNFAIR=4", "-a"),
    };
    let options = format!("-E {cycles} {}", if model.is_fair { "-f" } else { "" });
    // SPIN cannot ignore the assertions of the processes, and heed those of a claim.
    let mut text = model.without_assertions.clone();
    // Its verifier counts a claim as a process, though its simulator does not.
    if model.claim != "acceptance" {
        text = text.replace("_nr_pr", "(_nr_pr - 1)");
    }
    let claim = search(&text, flags, &[&options])?;
    Ok(claim.map(|claim| [safety, claim].concat()))
}
