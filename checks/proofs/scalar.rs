//! The emulation's faster bodies work on plain integers, which cannot be traced. So `build.py`
//! compiles them from this root, beside the library's source, and `llvm.py` reads the result.

#![no_std]

mod arch {
    pub mod secret {
        unsafe extern "C" {
            /// The identity, as in the library.
            pub safe fn opaque(value: i32) -> i32;
        }
    }

    pub mod emulated {
        pub mod encoding;
        pub mod long_words;

        mod binary64 {
            pub const SIGN: u64 = (-0f64).to_bits();
        }
    }
}

use arch::emulated::{encoding, long_words};

macro_rules! export {
    ($($name:literal |$x:ident, $y:tt| $body:expr;)*) => {$(
        const _: () = {
            #[unsafe(export_name = $name)]
            fn exported($x: u64, $y: u64) -> u64 {
                $body
            }
        };
    )*};
}

export! {
    "long_words.add" |x, y| long_words::add(x, y);
    "long_words.multiply" |x, y| long_words::multiply(x, y);
    "encoding.half" |x, _| encoding::half(x);
    "encoding.floor" |x, _| encoding::floor(x);
    "encoding.round" |x, _| encoding::round(x);
    "encoding.from_integer" |x, _| encoding::from_integer(x);
    "encoding.fraction" |x, _| encoding::unit_fraction(x, 0);
    "encoding.midpoint" |x, _| encoding::unit_fraction(x, 1);
}
