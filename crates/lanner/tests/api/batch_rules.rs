//! The rules that every interface's batches share: keys' layouts, forms and fields as text.

use lanner::{
    Error, Family, Form, KeyFault, SignatureFault,
    batch::{self, Item, Key, Threads},
};

use crate::support::keys;

/// A batch of one takes another path than a batch that fills lanes.
fn verdict_of(
    item: Item,
    verify: impl Fn(&[Item]) -> Vec<lanner::Result<()>>,
) -> lanner::Result<()> {
    let verdict = verify(&[item])[0];
    assert_eq!(verify(&[item; 9]), [verdict; 9]);
    verdict
}

fn plain(items: &[Item]) -> Vec<lanner::Result<()>> {
    batch::verify(items, Threads::ONE).unwrap()
}

#[test]
fn a_key_may_lack_its_header() {
    for key in keys() {
        let (scheme, signature) = (key.scheme(), &key.sign(b"a").unwrap());
        let public = key.verifying_key().as_bytes();
        let item =
            |skip, message| Item { key: Key::Encoded(scheme, &public[skip..]), message, signature };
        let too_short = |found| {
            Err(Error::InvalidPublicKey(KeyFault::Length { expected: public.len(), found }))
        };
        assert_eq!(verdict_of(item(2, b"a"), plain), too_short(public.len() - 2));
        if scheme.family() == Family::Online {
            assert_eq!(verdict_of(item(1, b"a"), plain), too_short(public.len() - 1));
            continue;
        }
        assert_eq!(verdict_of(item(1, b"a"), plain), Ok(()));
        let mismatch = Err(SignatureFault::Mismatch.into());
        let mixed = [item(1, b"b"), item(0, b"a"), item(1, b"a"), item(0, b"b")];
        assert_eq!(plain(&mixed), [mismatch, Ok(()), Ok(()), mismatch]);
    }
}

#[cfg(feature = "pem")]
#[test]
fn a_key_may_be_a_file_of_the_scheme() {
    use lanner::{
        Scheme,
        keyfile::{Encoding, encode_verifying_key},
    };

    let key = crate::support::key_of(Scheme::Falcon512);
    let signature = &key.sign(b"a").unwrap();
    for encoding in [Encoding::Der, Encoding::Pem] {
        let file = encode_verifying_key(key.verifying_key(), encoding).unwrap();
        let item = |scheme| Item { key: Key::Encoded(scheme, &file), message: b"a", signature };
        assert_eq!(verdict_of(item(Scheme::Falcon512), plain), Ok(()));
        assert!(matches!(
            verdict_of(item(Scheme::Solmae512), plain),
            Err(Error::InvalidPublicKey(_))
        ));
    }
}

#[test]
fn a_form_is_insisted_on_as_in_a_single_verification() {
    for key in keys() {
        for written in [key.scheme().default_form(), Form::Padded] {
            let (public, signature) = (key.verifying_key(), &key.sign_as(written, b"a").unwrap());
            for form in [Form::Compressed, Form::Padded] {
                let item = Item { key: Key::Prepared(public), message: b"a", signature };
                let verdict =
                    verdict_of(item, |items| batch::verify_as(form, items, Threads::ONE).unwrap());
                assert_eq!(verdict, public.verify_as(form, b"a", signature));
                assert!(verdict.is_ok() || form != written);
            }
        }
    }
    assert!(batch::verify_as(Form::ConstantTime, &[], Threads::ONE).is_err());
}

#[cfg(feature = "cells")]
mod cells {
    use lanner::{
        Scheme,
        batch::{Encoding, Field, Rules},
    };

    use super::*;
    use crate::support::key_of;

    fn decode(encoding: Encoding, cell: &str) -> Option<Vec<u8>> {
        let mut bytes = vec![7];
        let is_sound = encoding.decode(cell.as_bytes(), &mut bytes);
        assert!(bytes[0] == 7 && (is_sound || bytes.len() == 1));
        is_sound.then(|| bytes[1..].to_vec())
    }

    #[test]
    fn cells_are_read_as_databases_write_them() {
        use Encoding::*;
        for (encoding, sound, unsound) in [
            (
                Hex,
                &["fbff", "0XFBff", r"\xfbff", r"\\xfbff", " 0xf\r\nb ff\n"][..],
                &["fbf", "0x0xff", "fb,ff"][..],
            ),
            (Base64, &["+/8=", "+/8", "+/\n8=\n"], &["-_8=", "+/9=", "+/8==", "+/8=+/8="]),
            (Base64Url, &["-_8=", "-_ 8"], &["+/8="]),
        ] {
            sound
                .iter()
                .for_each(|cell| assert_eq!(decode(encoding, cell), Some(vec![0xfb, 0xff])));
            unsound.iter().for_each(|cell| assert_eq!(decode(encoding, cell), None, "{cell}"));
            assert_eq!(decode(encoding, ""), Some(vec![]));
        }
        assert_eq!(decode(Bytes, " 0x\n"), Some(b" 0x\n".to_vec()));
    }

    #[test]
    fn wrapped_cells_of_any_length_are_read_whole() {
        for groups in [1, 255, 256, 257, 512, 1000] {
            let wrapped = "AAEC\n".repeat(groups);
            assert_eq!(decode(Encoding::Base64, &wrapped), Some([0, 1, 2].repeat(groups)));
            assert_eq!(decode(Encoding::Hex, &wrapped), Some([0xaa, 0xec].repeat(groups)));
            assert_eq!(decode(Encoding::Hex, &(wrapped + "x")), None);
            let padded_within = "AAEC\n".repeat(groups - 1) + "AAE=\nAAEC";
            assert_eq!(decode(Encoding::Base64, &padded_within), None);
        }
    }

    #[test]
    fn each_item_of_text_gets_its_own_verdict() {
        let key = key_of(Scheme::Falcon512);
        let [public, signature] =
            [key.verifying_key().as_bytes(), &key.sign_as(Form::Padded, b"hi").unwrap()]
                .map(hex::encode);
        let (public, signature) = (public.as_bytes(), signature.as_bytes());
        let encoded = |text| Key::Encoded(Scheme::Falcon512, text);
        let item = Item { key: encoded(public), message: b"hi", signature };
        let undecodable = |field| Err(Error::Undecodable(field, Encoding::Hex));
        let (items, expected): (Vec<_>, Vec<_>) = [
            (item, Ok(())),
            (Item { key: encoded(&public[2..]), ..item }, Ok(())),
            (Item { key: encoded(&public[1..]), ..item }, undecodable(Field::Key)),
            (Item { key: Key::Prepared(key.verifying_key()), ..item }, Ok(())),
            (Item { message: b"6869", ..item }, Err(SignatureFault::Mismatch.into())),
            (Item { signature: b"sig", ..item }, undecodable(Field::Signature)),
        ]
        .repeat(50)
        .into_iter()
        .unzip();
        let rules = Rules { key: Encoding::Hex, signature: Encoding::Hex, ..Rules::default() };
        assert_eq!(rules.verify(&items, Threads::ALL).unwrap(), expected);
        for (form, verdict) in
            [(Form::Padded, Ok(())), (Form::Compressed, Err(SignatureFault::Form.into()))]
        {
            let rules = Rules { form: Some(form), ..rules };
            assert_eq!(
                verdict_of(item, |items| rules.verify(items, Threads::ONE).unwrap()),
                verdict
            );
        }
    }
}
