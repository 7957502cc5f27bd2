//! `bind-wasm IN.wasm FOLDER` writes the module's JavaScript bindings, for `scripts/package-web`.
//!
//! It does the one job that is wanted of wasm-bindgen's own program, which is slow to build.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: bind-wasm IN.wasm FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .generate(folder)
}
