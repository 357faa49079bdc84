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

/// For the assertions, the end states and the claim. None if SPIN refuses the model or does not finish.
pub fn verdicts(model: &RandomModel) -> Result<Option<Vec<bool>>> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    std::fs::write(folder.join("model.pml"), &model.text)?;
    let (flag, cycles) = if model.claim == "progress" {
        ("-DNP", "-l")
    } else {
        ("", "-a")
    };
    let compile = "tcc -w -DNOREDUCE -DNFAIR=4 pan.c";
    let build = format!(
        "spin -o1 -o2 -o3 -a model.pml && {compile} -DNOCLAIM -o safety && {compile} {flag} -o cycles"
    );
    if run(folder, &build)?.is_none() {
        return Ok(None);
    }
    let fairness = if model.is_fair { "-f" } else { "" };
    // With `-A`, the assertions of a claim would not count either.
    let asserts = if model.has_assertions { "-A" } else { "" };
    let searches = [
        "safety -E".into(),
        "safety -A".into(),
        format!("cycles {cycles} {fairness} {asserts} -E"),
    ];
    let mut verdicts = Vec::new();
    for search in searches {
        match run(folder, &format!("./{search} -n -w14 -m30000"))? {
            Some(output) if output.contains("errors: ") && !output.contains("too small") => {
                verdicts.push(output.contains("errors: 0"));
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(verdicts))
}
