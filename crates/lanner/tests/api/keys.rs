//! Making keys, and refusing bad ones by name.

use std::collections::HashSet;

use lanner::{Backend, Error, Form, KeyFault, Scheme, SigningKey, VerifyingKey, forms};

use crate::{
    model::{self, Dice, flipped, resized},
    support::{is_online, key_of, keys, on_every_backend, plain_keys},
};

fn private_fault(scheme: Scheme, bytes: &[u8]) -> Option<KeyFault> {
    SigningKey::from_bytes(scheme, bytes).err().map(|error| match error {
        Error::InvalidPrivateKey(fault) => fault,
        _ => panic!("{error}"),
    })
}

fn public_fault(scheme: Scheme, bytes: &[u8]) -> Option<KeyFault> {
    VerifyingKey::from_bytes(scheme, bytes).err().map(|error| match error {
        Error::InvalidPublicKey(fault) => fault,
        _ => panic!("{error}"),
    })
}

/// f, g, F and G.
fn basis(key: &SigningKey) -> [Vec<i16>; 4] {
    forms::private_coefficients(key).unwrap().map(|values| values.to_vec())
}

/// The fault of a key of the same scheme and prefix with these polynomials.
fn fault_with(key: &SigningKey, f: &[i16], g: &[i16], big_f: &[i16]) -> Option<KeyFault> {
    let prefix = &key.as_bytes()[..if is_online(key.scheme()) { 2 } else { 0 }];
    private_fault(key.scheme(), &[prefix, &model::private_key(f, g, big_f)].concat())
}

/// a + b x^k.
fn add_shifted(a: &[i16], b: &[i16], k: usize) -> Vec<i16> {
    (0..a.len()).map(|i| if i < k { a[i] - b[a.len() + i - k] } else { a[i] + b[i - k] }).collect()
}

fn fits(values: &[i16], limit: i16) -> bool {
    values.iter().all(|value| value.abs() <= limit)
}

#[test]
fn seeded_keys_load_and_sign_and_no_two_are_related() {
    let mut seen = HashSet::new();
    for scheme in crate::support::RANDOMISED {
        for (uses, seed) in (1..=8).flat_map(|uses| (0..3).map(move |seed| (uses, seed))) {
            let Ok(spec) = scheme.with_uses(uses) else { continue };
            let key = SigningKey::from_seed(spec, &[seed; 32]).unwrap();
            let loaded = SigningKey::from_bytes(scheme, key.as_bytes()).unwrap();
            assert_eq!((loaded.scheme(), loaded.uses()), (scheme, uses));
            assert_eq!(loaded.as_bytes().len(), scheme.private_key_len());
            assert_eq!(loaded.verifying_key(), key.verifying_key());

            let [f, g, ..] = basis(&key);
            let h = forms::public_coefficients(key.verifying_key()).unwrap();
            assert!(model::multiply(&h, &f).into_iter().eq(g.into_iter().map(model::modulo_q)));
            assert!(seen.insert(f));
        }
        let key = key_of(scheme);
        let signature = lanner::sign(scheme, key.as_bytes(), b"one shot").unwrap();
        key.verifying_key().verify(b"one shot", &signature).unwrap();
    }
}

#[test]
fn seeds_uses_and_names_outside_their_range_are_refused() {
    for length in (0..100).filter(|&length| length != 32) {
        let refusal = SigningKey::from_seed(Scheme::Falcon512, &vec![0; length]).unwrap_err();
        assert_eq!(refusal, Error::SeedLength(length));
    }
    for scheme in Scheme::ALL {
        for uses in -1..300 {
            let is_valid = uses == 1 || (is_online(scheme) && (1..=8).contains(&uses));
            assert_eq!(
                scheme.with_uses(uses).err(),
                (!is_valid).then_some(Error::InvalidUses(scheme))
            );
        }
        assert_eq!(scheme.to_string().to_uppercase().parse(), Ok(scheme));
        assert!(Error::UnknownScheme.to_string().contains(scheme.name()));
    }
    assert_eq!("falcon".parse::<Scheme>(), Err(Error::UnknownScheme));
    assert_eq!(Form::ALL.map(|form| form.to_string().parse()), Form::ALL.map(Ok));
    assert_eq!("".parse::<Form>(), Err(Error::UnknownForm));
    assert_eq!("sse2".parse::<Backend>(), Err(Error::UnknownBackend));
    for backend in
        Backend::ALL.into_iter().filter(|&b| !Backend::available().any(|other| other == b))
    {
        assert_eq!(lanner::set_backend(backend), Err(Error::UnavailableBackend(backend.name())));
    }
}

#[test]
fn keys_of_every_other_length_are_refused() {
    for key in keys() {
        let (scheme, private, public) =
            (key.scheme(), key.as_bytes(), key.verifying_key().as_bytes());
        for found in 0..private.len() + 70 {
            let fault =
                |expected| (found != expected).then_some(KeyFault::Length { expected, found });
            assert_eq!(private_fault(scheme, &resized(private, found)), fault(private.len()));
            assert_eq!(public_fault(scheme, &resized(public, found)), fault(public.len()));
            if let Some(fault) = fault(public.len()) {
                let verdict = lanner::verify(scheme, &resized(public, found), b"", &[]);
                assert_eq!(verdict, Err(Error::InvalidPublicKey(fault)));
            }
        }
        assert!(public_fault(scheme, &public[1..]).unwrap().to_string().contains("header byte"));
    }
}

#[test]
fn every_other_header_and_number_of_uses_is_refused() {
    for key in keys() {
        let scheme = key.scheme();
        let readers = [private_fault, public_fault];
        for (bytes, fault) in
            [key.as_bytes(), key.verifying_key().as_bytes()].into_iter().zip(readers)
        {
            for at in 0..if is_online(scheme) { 3 } else { 1 } {
                for found in 0..=255 {
                    let mut altered = bytes.to_vec();
                    altered[at] = found;
                    let expected = match at {
                        1 => (!(1..=8).contains(&found)).then_some(KeyFault::Uses(found)),
                        _ => (found != bytes[at])
                            .then_some(KeyFault::Header { expected: bytes[at], found }),
                    };
                    assert_eq!(fault(scheme, &altered), expected);
                }
            }
        }
    }
}

#[test]
fn a_coefficient_out_of_range_is_refused_anywhere() {
    on_every_backend(|| {
        for key in plain_keys() {
            let (scheme, degree) = (key.scheme(), key.scheme().degree());
            let signature = key.sign(b"").unwrap();
            for position in (0..degree).step_by(33).chain([degree - 1]) {
                for value in [12288, 12289, 16383] {
                    let mut h = vec![0; degree];
                    h[position] = value;
                    let (public, fault) =
                        (model::public_key(&h), (value > 12288).then_some(KeyFault::Coefficient));
                    assert_eq!(public_fault(scheme, &public), fault);
                    let refusal = lanner::verify(scheme, &public, b"", &signature).unwrap_err();
                    assert_eq!(
                        refusal == Error::InvalidPublicKey(KeyFault::Coefficient),
                        fault.is_some()
                    );
                }
                let lowest = if degree == 512 { -32 } else { -16 };
                for (part, value) in [lowest, lowest, -128].into_iter().enumerate() {
                    let mut parts = basis(key);
                    parts[part][position] = value;
                    assert_eq!(
                        fault_with(key, &parts[0], &parts[1], &parts[2]),
                        Some(KeyFault::Coefficient)
                    );
                }
            }
        }
    });
}

#[test]
fn an_f_without_an_inverse_is_refused() {
    let mut dice = Dice::new(0);
    for key in [Scheme::Falcon512, Scheme::Solmae1024].map(key_of) {
        let [_, g, big_f, _] = basis(key);
        let mut draws = std::iter::repeat_with(|| dice.polynomial(g.len(), 7));
        for f in [vec![0; g.len()], draws.find(|f| !model::is_invertible(f)).unwrap()] {
            on_every_backend(|| {
                assert_eq!(fault_with(key, &f, &g, &big_f), Some(KeyFault::NotInvertible))
            });
        }
    }
}

#[test]
fn the_ntru_equation_must_hold_exactly() {
    on_every_backend(|| {
        for key in keys() {
            let [f, g, big_f, big_g] = basis(key);
            // All of these satisfy it modulo q, and the first three have a short G.
            let negated = big_f.iter().map(|value| -value).collect();
            let shifted = add_shifted(&vec![0; f.len()], &big_f, 1);
            for wrong in [f.clone(), negated, shifted, vec![127; f.len()]] {
                assert_eq!(fault_with(key, &f, &g, &wrong), Some(KeyFault::NtruEquation));
            }
            // Adding a multiple of (f, g) gives another basis of the same lattice.
            let k = (0..).find(|&k| {
                fits(&add_shifted(&big_f, &f, k), 127) && fits(&add_shifted(&big_g, &g, k), 127)
            });
            assert_eq!(fault_with(key, &f, &g, &add_shifted(&big_f, &f, k.unwrap())), None);
        }
    });
}

#[test]
fn a_flipped_bit_in_a_private_key_is_noticed() {
    for key in plain_keys() {
        for byte in 0..key.as_bytes().len() {
            let altered = flipped(key.as_bytes(), 8 * byte + byte % 8);
            assert!(private_fault(key.scheme(), &altered).is_some(), "{}: {byte}", key.scheme());
        }
    }
}

/// Adding x^k (f, F) to (g, G) keeps the equation, and makes the first vector far too long: that
/// puts a leaf of Falcon's tree out of range, and a SOLMAE key outside its annulus.
#[test]
fn a_true_but_skewed_basis_is_refused() {
    on_every_backend(|| {
        for key in keys() {
            let [f, g, big_f, big_g] = basis(key);
            let limit = if f.len() == 512 { 31 } else { 15 };
            let k = (0..).find(|&k| {
                fits(&add_shifted(&g, &f, k), limit) && fits(&add_shifted(&big_g, &big_f, k), 127)
            });
            let skewed = add_shifted(&g, &f, k.unwrap());
            assert_eq!(
                fault_with(key, &f, &skewed, &big_f),
                Some(KeyFault::Quality),
                "{}",
                key.scheme()
            );
        }
    });
}

/// A SOLMAE key is nearly always a sound Falcon key too, so raw bytes cannot refuse that swap.
#[test]
fn keys_of_another_scheme_are_refused() {
    for (falcon, solmae) in
        [(Scheme::Falcon512, Scheme::Solmae512), (Scheme::Falcon1024, Scheme::Solmae1024)]
    {
        assert_eq!(private_fault(solmae, key_of(falcon).as_bytes()), Some(KeyFault::Quality));
        let public = key_of(falcon).verifying_key();
        assert_ne!(&VerifyingKey::from_bytes(solmae, public.as_bytes()).unwrap(), public);
    }
    for key in keys() {
        let is_alike = |other: Scheme| {
            let plain = [other, key.scheme()].iter().all(|s| !is_online(*s));
            other == key.scheme() || (plain && other.degree() == key.scheme().degree())
        };
        for scheme in Scheme::ALL.into_iter().filter(|&scheme| !is_alike(scheme)) {
            assert!(private_fault(scheme, key.as_bytes()).is_some());
            assert!(public_fault(scheme, key.verifying_key().as_bytes()).is_some());
        }
    }
}
