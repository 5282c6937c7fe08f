//! C's pointers as Rust values. Nothing else in this crate reads or writes through a pointer.
//!
//! An output is never a reference, because it may be uninitialised and may overlap an input. It is
//! written by copying from memory of the library's own, after the last use of the inputs.

use std::{
    mem::MaybeUninit,
    ptr::{self, NonNull},
    slice,
    sync::{Mutex, MutexGuard, TryLockError},
};

use zeroize::Zeroize;

use crate::status::{
    Failure, LANNER_ERR_BUSY, LANNER_ERR_INVALID_ARGUMENT, LANNER_ERR_NULL_POINTER, PANICKED,
    Result, Status, guard,
};

pub const NULL: Failure =
    Failure::Other(LANNER_ERR_NULL_POINTER, "a pointer that is needed is NULL");

pub const TOO_LONG: Failure =
    Failure::Other(LANNER_ERR_INVALID_ARGUMENT, "a length is greater than any object's can be");

/// Checks what can be checked of `len` elements at `start`. An empty array needs no address.
#[inline]
fn array<T>(start: *mut T, len: usize) -> Result<NonNull<T>> {
    if len == 0 {
        return Ok(NonNull::dangling());
    }
    let start = NonNull::new(start).ok_or(NULL)?;
    if len > isize::MAX.cast_unsigned() / size_of::<T>() { Err(TOO_LONG) } else { Ok(start) }
}

/// An array that the caller passes in.
///
/// # Safety
/// `start` is null, or is aligned and points to `len` initialised elements that do not change
/// while the slice is in use.
#[inline]
pub unsafe fn input<'a, T>(start: *const T, len: usize) -> Result<&'a [T]> {
    let start = array(start.cast_mut(), len)?;
    // SAFETY: `array` refused null and sizes past `isize::MAX`; the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(start.as_ptr(), len) })
}

/// What a handle points to.
///
/// # Safety
/// `handle` is null, or came from [`Slot::give`] and is not freed while the reference is in use.
#[inline]
pub unsafe fn handle<'a, T>(handle: *const T) -> Result<&'a T> {
    // SAFETY: it is a live `Box<T>`, to which no exclusive reference exists until it is freed.
    unsafe { handle.as_ref() }.ok_or(NULL)
}

/// Drops a handle, which C passes back as the `Box` that it is.
pub fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

/// An array that the caller wants filled.
pub struct Buffer<T> {
    start: NonNull<T>,
    capacity: usize,
}

impl<T: Copy> Buffer<T> {
    /// # Safety
    /// `start` is null, or is aligned and writable for `capacity` elements while this lives. What
    /// is written is never one of the caller's inputs, and no input is used after a write.
    #[inline]
    pub unsafe fn new(start: *mut T, capacity: usize) -> Result<Self> {
        Ok(Self { start: array(start, capacity)?, capacity })
    }

    /// Fails unless `needed` elements fit.
    #[inline]
    pub fn require(&self, needed: usize) -> Result {
        let capacity = self.capacity;
        if needed <= capacity { Ok(()) } else { Err(Failure::TooSmall { needed, capacity }) }
    }

    /// Fails unless `count` records of `record_len` elements fit.
    pub fn require_records(&self, count: usize, record_len: usize) -> Result {
        self.require(count.checked_mul(record_len).ok_or(TOO_LONG)?)
    }

    /// Writes all of `values` from `offset` on, or nothing.
    #[inline]
    pub fn write_at(&self, offset: usize, values: &[T]) -> Result {
        self.require(offset.checked_add(values.len()).ok_or(TOO_LONG)?)?;
        // SAFETY: the range was just checked to lie within the capacity, which `new`'s caller
        // vouched for, as for `values` lying elsewhere.
        unsafe { self.start.add(offset).as_ptr().copy_from(values.as_ptr(), values.len()) };
        Ok(())
    }

    #[inline]
    pub fn write(&self, values: &[T]) -> Result {
        self.write_at(0, values)
    }
}

/// One value that the caller wants back.
pub struct Slot<T>(NonNull<T>);

impl<T: Copy> Slot<T> {
    /// Stores `initial`, which is what the caller finds after a failure.
    ///
    /// # Safety
    /// `place` is null, or is aligned, writable while this lives, and part of no input.
    #[inline]
    pub unsafe fn new(place: *mut T, initial: T) -> Result<Self> {
        let slot = Self(NonNull::new(place).ok_or(NULL)?);
        slot.set(initial);
        Ok(slot)
    }

    #[inline]
    pub fn set(&self, value: T) {
        // SAFETY: `new`'s caller vouched for the place.
        unsafe { self.0.write(value) }
    }
}

/// Handles cross threads, whatever C does with them.
impl<T: Send + Sync> Slot<*mut T> {
    /// A place for a new handle.
    ///
    /// # Safety
    /// As [`Slot::new`].
    #[inline]
    pub unsafe fn for_handle(place: *mut *mut T) -> Result<Self> {
        // SAFETY: passed on.
        unsafe { Self::new(place, ptr::null_mut()) }
    }

    /// Hands `value` to the caller, who gives it back to [`free`]. Box a large value before any
    /// `?`, each of which copies it.
    #[inline]
    pub fn give(self, value: impl Into<Box<T>>) -> Result {
        self.set(Box::into_raw(value.into()));
        Ok(())
    }
}

/// A buffer of bytes and the place for the length written.
pub struct Output {
    buffer: Buffer<u8>,
    len: Slot<usize>,
}

impl Output {
    /// # Safety
    /// As [`Buffer::new`] and [`Slot::new`].
    #[inline]
    pub unsafe fn new(start: *mut u8, capacity: usize, len: *mut usize) -> Result<Self> {
        // SAFETY: passed on.
        unsafe { Ok(Self { len: Slot::new(len, 0)?, buffer: Buffer::new(start, capacity)? }) }
    }

    /// Fails unless `needed` bytes fit, and then tells the caller that number.
    #[inline]
    pub fn require(&self, needed: usize) -> Result {
        self.buffer.require(needed).inspect_err(|_| self.len.set(needed))
    }

    #[inline]
    pub fn write(self, bytes: &[u8]) -> Result {
        self.len.set(bytes.len());
        self.buffer.write(bytes)
    }
}

/// The state of a handle that changes. Two threads that spent one presignature together would leak
/// the key, so the second is refused. It is not made to wait, which a fork could make endless.
pub struct Exclusive<T>(Mutex<T>);

impl<T> Exclusive<T> {
    pub fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    #[inline]
    pub fn enter(&self) -> Result<MutexGuard<'_, T>> {
        self.0.try_lock().map_err(|error| match error {
            TryLockError::Poisoned(_) => PANICKED,
            TryLockError::WouldBlock => Failure::Other(
                LANNER_ERR_BUSY,
                "another thread is using the stream or presignature",
            ),
        })
    }
}

/// Sets memory to zero in a way that the compiler cannot remove: for seeds, passwords and keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanner_wipe(secret: *mut core::ffi::c_void, len: usize) -> Status {
    guard(|| {
        let start = array(secret.cast::<MaybeUninit<u8>>(), len)?;
        // SAFETY: by the contract the bytes are writable and not otherwise in use. `array` checked
        // the rest, and `MaybeUninit` asks nothing of their content.
        unsafe { slice::from_raw_parts_mut(start.as_ptr(), len) }.zeroize();
        Ok(())
    })
}
