//! Tables that the compiler computes, except in WebAssembly. There a table would have to be
//! downloaded, and the code that fills it on first use is smaller.

/// Declares a `static` that dereferences to the table.
macro_rules! table {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $type:ty = $body:block;) => {
        $(#[$attribute])*
        #[cfg(not(backend = "simd128"))]
        $visibility static $name: $type = $body;

        $(#[$attribute])*
        #[cfg(backend = "simd128")]
        $visibility static $name: spin::Lazy<$type> = spin::Lazy::new(|| $body);
    };
}
pub(crate) use table;
