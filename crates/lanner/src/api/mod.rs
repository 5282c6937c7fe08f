//! The public types. Each operation picks the back end once and calls into the schemes.

#[cfg(feature = "algorand")]
pub mod algorand;
pub(crate) mod alias;
pub mod embedded;
#[cfg(feature = "alloc")]
pub mod forms;
#[cfg(feature = "alloc")]
pub mod online;
#[cfg(feature = "alloc")]
pub mod repair;
#[cfg(feature = "alloc")]
pub(crate) mod signer;
#[cfg(feature = "alloc")]
pub(crate) mod signing_key;
pub mod typed;
pub(crate) mod verifying_key;

/// Lets a stream with an `update` method be the target of `std::io::copy`.
macro_rules! write_by_update {
    ($stream:ty) => {
        #[cfg(feature = "std")]
        impl std::io::Write for $stream {
            fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
                self.update(bytes);
                Ok(bytes.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    };
}
pub(crate) use write_by_update;
