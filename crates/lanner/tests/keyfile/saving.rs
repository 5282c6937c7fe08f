//! Keys by path.

use std::fs;

use lanner::keyfile::Overwrite;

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
    assert_eq!(stored().as_bytes(), old.as_bytes());

    save(&new, Overwrite::Replace).unwrap();
    assert_eq!(stored().as_bytes(), new.as_bytes());
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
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

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_and_its_target_is_made() {
    let directory = tempfile::tempdir().unwrap();
    let key = key(Scheme::Falcon512, 1);
    for (name, overwrite) in [("a", Overwrite::Refuse), ("b", Overwrite::Replace)] {
        let link = directory.path().join(name).with_extension("link");
        std::os::unix::fs::symlink(name, &link).unwrap();
        keyfile::save_signing_key(&link, &key, Format::default(), None, overwrite).unwrap();
        assert!(link.is_symlink() && directory.path().join(name).is_file());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_behind_a_descriptor_is_not_replaced() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "earlier output").unwrap();
    let path = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&log));
    let key = key(Scheme::Falcon512, 1);
    let saved =
        keyfile::save_verifying_key(path, key.verifying_key(), Encoding::Pem, Overwrite::Replace);
    assert_refused(saved, "descriptor");
    assert_eq!(fs::read(&log).unwrap(), b"earlier output");
}
