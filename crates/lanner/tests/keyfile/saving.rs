//! Keys by path.

use std::fs;
use std::io::ErrorKind;

use lanner::keyfile::{Kind, Overwrite, Staged};

use super::*;

#[test]
fn a_private_key_is_replaced_only_on_request_and_only_by_another() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.key");
    let (old, new) = (key(Scheme::Falcon512, 1), key(Scheme::Falcon512, 2));
    let save =
        |key, overwrite| keyfile::save_signing_key(&path, key, Format::default(), None, overwrite);
    let stored = || keyfile::load_signing_key(&path, None, None).unwrap();

    save(&old, Overwrite::Refuse).unwrap();
    assert_refused(save(&new, Overwrite::Refuse), "exists");
    let public =
        keyfile::save_verifying_key(&path, new.verifying_key(), Encoding::Pem, Overwrite::Replace);
    assert_refused(public, "holds a private key");
    drop(Staged::new(&path, Kind::PrivateKey, b"abandoned", Overwrite::Replace).unwrap());
    assert_eq!(stored().as_bytes(), old.as_bytes());

    save(&new, Overwrite::Replace).unwrap();
    assert_eq!(stored().as_bytes(), new.as_bytes());
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn a_file_that_appears_during_the_write_survives() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.key");
    let staged = Staged::new(&path, Kind::PrivateKey, b"late", Overwrite::Refuse).unwrap();
    fs::write(&path, "early").unwrap();
    assert_eq!(staged.commit().unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read(&path).unwrap(), b"early");
}

#[cfg(unix)]
#[test]
fn a_links_target_is_replaced_and_gets_mode_0600() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let [target, link] = ["target", "link"].map(|name| directory.path().join(name));
    fs::write(&target, "old").unwrap();
    symlink(&target, &link).unwrap();
    let key = key(Scheme::Falcon512, 1);
    keyfile::save_signing_key(&link, &key, Format::default(), None, Overwrite::Replace).unwrap();
    assert!(link.is_symlink());
    assert!(keyfile::load_signing_key(&target, None, None).is_ok());
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
}
