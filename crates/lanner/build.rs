//! Decides which back ends a build holds, as `cfg(backend = "...")`, and names kinds of build.

#![forbid(unsafe_code)]

use std::env::var;

fn main() {
    let cfg = |name: &str| var(format!("CARGO_CFG_{name}")).unwrap_or_default();
    let lists = |name: &str, item: &str| cfg(name).split(',').any(|listed| listed == item);
    let (arch, has_os) = (cfg("TARGET_ARCH"), cfg("TARGET_OS") != "none");

    // Elsewhere doubles may be a library's, whose time depends on the operands, or the x87's, which
    // rounds twice. Cortex-M7's doubles take variable time too.
    let has_doubles = match &*arch {
        "x86" | "x86_64" => lists("TARGET_FEATURE", "sse2"),
        "aarch64" => lists("TARGET_FEATURE", "neon"),
        "arm" => has_os && cfg("TARGET_ABI") == "eabihf",
        "loongarch64" | "powerpc64" | "riscv64" | "s390x" => has_os,
        "wasm32" => true,
        _ => false,
    };
    let vectors: &[&str] = match &*arch {
        "x86_64" => &["avx512", "avx2"],
        "aarch64" if cfg("TARGET_ENDIAN") == "little" => &["neon"],
        "wasm32" if lists("TARGET_FEATURE", "simd128") => &["simd128"],
        _ => &[],
    };
    // Only where `LANNER_BACKEND` can be read is there a use for more than the default.
    let has_choice = lists("FEATURE", "std") && arch != "wasm32";
    let emulates = !has_doubles || lists("FEATURE", "emulated");

    // Every algorithm is compiled once for each back end, so a build for one is far quicker.
    let only = var("LANNER_ONLY_BACKEND").ok().filter(|_| arch == "x86_64");
    println!("cargo::rerun-if-env-changed=LANNER_ONLY_BACKEND");
    let enable = |backend: &str| {
        // AVX-512 builds on AVX2.
        if only
            .as_deref()
            .is_none_or(|only| only == backend || (only, backend) == ("avx512", "avx2"))
        {
            println!("cargo::rustc-cfg=backend=\"{backend}\"");
        }
    };
    if emulates || has_choice {
        enable("emulated");
    }
    if has_doubles && (!emulates || has_choice) {
        vectors.iter().copied().for_each(enable);
        if has_choice || vectors.is_empty() || arch == "x86_64" {
            enable("portable");
        }
    }
    // There, small code and frames count for more than unrolling does.
    if !has_doubles && !has_os {
        println!("cargo::rustc-cfg=microcontroller");
    }
    // Cortex-M4 and M7: Thumb-2 with the DSP instructions.
    if var("TARGET").is_ok_and(|target| target.starts_with("thumbv7em-")) {
        println!("cargo::rustc-cfg=thumb_dsp");
    }
    if lists("SANITIZE", "memory") {
        println!("cargo::rustc-cfg=memory_sanitizer");
    }
    // Without the published vectors, the tests that need them are reported as ignored.
    let vectors = "../../../shared/vectors/falcon/SOURCES.md";
    if std::path::Path::new(vectors).exists() {
        println!("cargo::rustc-cfg=shared");
        println!("cargo::rerun-if-changed={vectors}");
    }
    println!("cargo::rustc-check-cfg=cfg(memory_sanitizer, microcontroller, shared, thumb_dsp)");
    println!(
        r#"cargo::rustc-check-cfg=cfg(backend, values("avx512", "avx2", "neon", "simd128", "portable", "emulated"))"#
    );
    println!("cargo::rerun-if-changed=build.rs");
}
