//! Keeps a command from writing over what it reads.

use std::path::Path;

use anyhow::{Result, bail};
use same_file::Handle;

/// Whether writing to `output` would replace `other`, under whatever name. `-` is stdin.
pub fn would_replace(output: &Path, other: &Path) -> bool {
    // Opening a pipe to look at it could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let other_handle = match other.to_str() {
        Some("-") => Handle::stdin().ok(),
        _ => handle(other),
    };
    handle(output).is_some_and(|own| Some(own) == other_handle)
}

/// Refuses to write any of `outputs` over one of `inputs`, or two of them to one place.
pub fn check_outputs(inputs: &[Option<&Path>], outputs: &[Option<&Path>]) -> Result<()> {
    let outputs: Vec<&Path> = outputs.iter().flatten().copied().collect();
    let absolute = |path| std::path::absolute(path).ok();
    for (count, &output) in outputs.iter().enumerate() {
        if inputs
            .iter()
            .flatten()
            .any(|input| would_replace(output, input))
        {
            bail!(
                "{} is this command's input, and would be overwritten: name another file",
                output.display()
            );
        }
        let is_same = |&other| would_replace(output, other) || absolute(output) == absolute(other);
        if outputs[..count].iter().any(is_same) {
            bail!("{} is named for two outputs", output.display());
        }
    }
    Ok(())
}
