//! The toolbox.

fn main() -> std::process::ExitCode {
    ainthu::run_toolbox()
}
