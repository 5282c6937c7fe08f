//! Records the compilers, for the comparison's results.

#![forbid(unsafe_code)]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "compare")]
    {
        use std::{env::var, process::Command};

        let rustc = Command::new(var("RUSTC").unwrap());
        let cc = Command::new(cc::Build::new().get_compiler().path());
        for (name, mut compiler) in [("RUST_COMPILER", rustc), ("C_COMPILER", cc)] {
            let output = compiler.arg("--version").output().unwrap().stdout;
            let output = String::from_utf8_lossy(&output);
            println!("cargo::rustc-env={name}={}", output.lines().next().unwrap_or("unknown"));
        }
        let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap().replace('\x1f', " ");
        println!("cargo::rustc-env=RUST_FLAGS={flags}");
        println!("cargo::rustc-env=RUST_TARGET={}", var("TARGET").unwrap());
    }
}
