//! The `lanner` command.

#![forbid(unsafe_code)]

/// The static build's own allocator maps each large buffer afresh, which makes ledgers, long files
/// and pools take 30 to 45% longer.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lanner_cli::run(std::env::args_os()).into()
}
