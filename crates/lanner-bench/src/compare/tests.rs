use std::time::Duration;

use lanner::{Form, Scheme, SigningKey, forms};

use super::{
    contender,
    lengths::unpadded_len,
    phases, rivals,
    scaling::thread_counts,
    session::{Operation, Session, Subject, Timing, fastest},
};
use crate::measure::{Case, Times};

#[test]
fn every_library_really_verifies() {
    for contender in contender::ours().chain(rivals::all()) {
        let [(message, signature), (other, _), ..] = &contender.signed[..] else { panic!() };
        assert!(contender.key.verify(message, signature), "{}", contender.library);
        assert!(!contender.key.verify(other, signature), "{}", contender.library);
    }
}

#[test]
fn library_versions_are_the_pinned_ones() {
    for rival in rivals::all() {
        let (name, version) = rival.library.split_once(' ').unwrap();
        let pin = format!("\n{name} = {{ version = \"={version}\"");
        assert!(include_str!("../../Cargo.toml").contains(&pin), "{pin}");
    }
}

fn timing(library: &'static str, operation: Operation, rounds: &[&[f64]]) -> Timing {
    let times = Times { rounds: rounds.iter().map(|round| round.to_vec()).collect() };
    Timing::new(Subject { scheme: "scheme", operation, library }, &times)
}

#[test]
fn a_disturbed_round_moves_neither_median_nor_mean() {
    let timing = timing("a", Operation::Sign, &[&[1., 2., 6.], &[1., 2., 900.], &[1., 2., 3.]]);
    assert_eq!((timing.calls, timing.median, timing.mean), (9, 2.0, 3.0));
    assert_eq!(
        [timing.lower_quartile, timing.upper_quartile, timing.percentile_99],
        [1., 3., 900.]
    );
}

#[test]
fn each_operation_keeps_its_own_fastest_library() {
    use Operation::{Sign, Verify};
    let all = [("a", Sign, 2.0), ("a", Verify, 1.0), ("b", Sign, 1.0), ("b", Verify, 2.0)];
    let all = all.map(|(library, operation, time)| timing(library, operation, &[&[time]]));
    let best = fastest(all.into()).into_iter().map(|it| (it.subject.operation, it.subject.library));
    assert_eq!(best.collect::<Vec<_>>(), [(Sign, "b"), (Verify, "a")]);
}

#[test]
fn the_warm_up_is_left_out() {
    let mut rounds = [9.0, 1.0, 2.0].into_iter();
    let case = Case(Box::new(|| vec![rounds.next().unwrap()]));
    let times = Session { rounds: 2, turn: Duration::ZERO }.race("", vec![case]);
    assert_eq!(times[0].rounds, [[1.0], [2.0]]);
}

#[test]
fn thread_counts_run_from_one_to_all() {
    assert_eq!(thread_counts(1), [1]);
    assert_eq!(thread_counts(4), [1, 2, 3, 4]);
    assert_eq!(thread_counts(24), [1, 2, 3, 4, 8, 16, 24]);
}

#[test]
fn a_padded_signature_without_its_zeros_is_the_compressed_one() {
    let key = SigningKey::generate(Scheme::Falcon512).unwrap();
    for i in 0..=255 {
        let padded = key.sign_as(Form::Padded, &[i]).unwrap();
        let compressed = forms::convert(key.scheme(), &padded, Form::Compressed).unwrap();
        assert_eq!(unpadded_len(&padded), compressed.len());
    }
}

#[test]
fn the_latency_table_has_a_full_row_for_each_scheme() {
    let table = phases::latency_table(&Session { rounds: 1, turn: Duration::ZERO });
    assert_eq!(table.lines().count(), 2 + crate::SCHEMES.len() + 2, "{table}");
    assert!(table.lines().all(|line| line.matches('|').count() == 10), "{table}");
}
