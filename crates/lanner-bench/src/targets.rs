//! Each operation beside the yardstick, with the ratio that it should reach.

use lanner::{Backend, Scheme, SigningKey, batch::Threads};

use crate::{
    Options,
    measure::{Case, Times, race},
    ours::{self, Corpus},
    peers::{self, Operation},
};

#[derive(Clone, Copy)]
enum Row {
    SignPrepared,
    SignEncoded,
    SignPresigned,
    SignBatch,
    VerifyPrepared,
    VerifyEncoded,
    VerifyBatch,
    Generate,
    GenerateSolmae,
    SignSolmae,
    VerifySolmae,
    SignToken,
}

/// A row's name, the yardstick's operation, and the targets for AVX-512 and AVX2.
const ROWS: [(Row, &str, Operation, [f64; 2]); 12] = [
    (Row::SignPrepared, "Falcon sign, prepared key", Operation::SignPrepared, [11.5, 7.0]),
    (Row::SignEncoded, "Falcon sign, encoded key", Operation::SignEncoded, [7.5, 4.8]),
    (
        Row::SignPresigned,
        "Falcon sign, presignature, no_snapshots",
        Operation::SignPrepared,
        [16.0, 12.0],
    ),
    (Row::SignBatch, "Falcon batch sign, each", Operation::SignPrepared, [19.0, 9.0]),
    (Row::VerifyPrepared, "Falcon verify, prepared key", Operation::VerifyPrepared, [3.6, 2.8]),
    (Row::VerifyEncoded, "Falcon verify, encoded key", Operation::VerifyEncoded, [4.6, 3.6]),
    (Row::VerifyBatch, "Falcon batch verify, each", Operation::VerifyEncoded, [19.0, 8.0]),
    (Row::Generate, "Falcon keygen (mean)", Operation::Generate, [34.0, 20.0]),
    (Row::GenerateSolmae, "SOLMAE keygen (mean)", Operation::Generate, [26.0, 14.0]),
    (Row::SignSolmae, "SOLMAE sign, prepared key", Operation::SignPrepared, [16.0, 8.5]),
    (Row::VerifySolmae, "SOLMAE verify, prepared key", Operation::VerifyPrepared, [3.6, 2.8]),
    (Row::SignToken, "Token sign, no_snapshots", Operation::SignPrepared, [39.0, 27.0]),
];

/// Different keys in a batch of verifications, and different signatures in a cycle.
const BATCH: usize = 1024;

pub fn run(options: &Options) {
    let backend = lanner::backend().unwrap();
    println!(
        "| Operation | n | Lanner µs | 99% µs | fn-dsa µs | Ratio | Target | PQClean µs | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (row, name, operation, [avx512, avx2]) in ROWS {
        for degree in
            [512, 1024].into_iter().filter(|degree| options.wants(&format!("{name} {degree}")))
        {
            let target = match backend {
                Backend::Avx512 => Some(avx512),
                Backend::Avx2 => Some(avx2),
                Backend::Portable if cfg!(feature = "portable-yardstick") => Some(1.0),
                _ => None,
            };
            let times = time(row, operation, degree, options.rounds);
            let statistic =
                if operation == Operation::Generate { Times::mean } else { Times::median };
            let [ours, yardstick, pqclean] = [0, 1, 2].map(|i| statistic(&times[i]));
            let target = target.map_or("none".into(), |target| {
                format!("{target}x{}", if yardstick / ours < target { " (missed)" } else { "" })
            });
            println!(
                "| {name} | {degree} | {ours:.2} | {:.2} | {yardstick:.1} | {:.2}x | {target} | {pqclean:.1} | {:.1}x |",
                times[0].quantile(0.99),
                yardstick / ours,
                pqclean / ours,
            );
        }
    }
}

fn time(row: Row, operation: Operation, degree: usize, rounds: usize) -> Vec<Times> {
    let [falcon, solmae, online] = match degree {
        512 => [Scheme::Falcon512, Scheme::Solmae512, Scheme::OnlineFalcon512],
        1024 => [Scheme::Falcon1024, Scheme::Solmae1024, Scheme::OnlineFalcon1024],
        _ => unreachable!("no row has degree {degree}"),
    };
    let scheme = match row {
        Row::GenerateSolmae | Row::SignSolmae | Row::VerifySolmae => solmae,
        Row::SignToken => online,
        _ => falcon,
    };
    let calls = match operation {
        Operation::Generate => 500usize.div_ceil(rounds),
        Operation::SignPrepared | Operation::SignEncoded => 64,
        Operation::VerifyPrepared | Operation::VerifyEncoded => BATCH,
    };
    let key = SigningKey::generate(scheme).unwrap();
    let corpus = std::cell::LazyCell::new(|| {
        Corpus::new(scheme, if matches!(row, Row::VerifyBatch) { BATCH } else { 1 }, BATCH, |_| 32)
    });
    let ours: Case = match row {
        Row::SignPrepared | Row::SignSolmae => ours::sign_prepared(&key, 4 * calls, 32),
        Row::SignEncoded => ours::sign_encoded(&key, 4 * calls),
        Row::SignPresigned | Row::SignToken => {
            ours::sign_presigned(&key, SigningKey::presign_no_snapshots, 2 * calls)
        }
        Row::SignBatch => ours::sign_batch(std::slice::from_ref(&key), 4, 128, Threads::ONE),
        Row::VerifyPrepared | Row::VerifySolmae => corpus.verify(calls, true, true),
        Row::VerifyEncoded => corpus.verify(calls, false, true),
        Row::VerifyBatch => corpus.verify_batch(8, BATCH, Threads::ONE),
        Row::Generate | Row::GenerateSolmae => ours::generate(scheme, calls),
    };
    let pqclean = peers::pqclean(degree, operation, calls.div_ceil(8));
    race([ours, peers::yardstick(degree, operation, calls), pqclean], rounds)
}
