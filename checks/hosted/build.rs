//! Turns Algorand's vectors into Rust, as some targets cannot read a file. Without `../shared` the
//! lists are empty.

#![forbid(unsafe_code)]

use std::{env, fs, path::Path};

use serde_json::Value;

fn main() {
    let folder = Path::new("../../../shared/vectors/algorand");
    println!("cargo::rerun-if-changed=build.rs");
    if folder.exists() {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    let [keygen, sign, verify] = ["keygen", "sign", "verify"].map(|name| {
        let file = fs::read(folder.join(format!("algorand-{name}.json")));
        file.map_or(Value::Null, |file| serde_json::from_slice(&file).unwrap())
    });
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let rows = |file: &Value, row: &dyn Fn(&Value) -> String| {
        list(&file["cases"]).iter().map(|case| format!("({}),\n", row(case))).collect::<String>()
    };
    let keys = rows(&keygen, &|case| {
        ["logn", "seed", "sk_sha256", "quotients_sha256"].map(|it| case[it].to_string()).join(",")
    });
    let signatures = rows(&sign, &|case| {
        let key = list(&sign["keys"]).into_iter().find(|key| key["key"] == case["key"]).unwrap();
        format!("{},{},{},{}", key["sk"], case["msg"], case["sig"], case["centres_sha256"])
    });
    let verdicts = rows(&verify, &|case| {
        let key = &verify["keys"][case["key"].as_u64().unwrap() as usize];
        format!("{key},{},{},{},{}", case["form"], case["msg"], case["sig"], case["valid"])
    });
    let source = format!(
        "const KEYS: &[(u32, &str, &str, &str)] = &[{keys}];
         const SIGNATURES: &[(&str, &str, &str, &str)] = &[{signatures}];
         const VERDICTS: &[(&str, &str, &str, &str, bool)] = &[{verdicts}];"
    );
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("algorand.rs"), source).unwrap();
}
