"""Small faults in the Rust source, each of which a proof must refuse.

The faults of one round share a build. So that none hides behind another, each names the claim that
must fail, and that claim rests on no code that another fault of the round changes.
"""

from .build import Change

BINARY64, MATH = "arch/emulated/binary64.rs", "math.rs"
LONG_WORDS, THUMB = "arch/emulated/long_words.rs", "arch/emulated/thumb.rs"
DECODER, STAIRCASE = "encoding/compressed.rs", "random/base_sampler.rs"

ROUNDS: list[dict[str, tuple[Change, str]]] = [
    {
        "sums": (
            Change(BINARY64, "value) & W::splat(1))", "value) & W::splat(0))"),
            "significands are added exactly, but for a sticky bit",
        ),
        "conversions": (
            Change("arch/vector.rs", "nearest + Self::splat(0.0)", "nearest"),
            "floor is IEEE's",
        ),
        "long_sums": (
            Change(LONG_WORDS, "63u64.wrapping_sub(gap)", "64u64.wrapping_sub(gap)"),
            "a sum with an infinity, a NaN or a tiny term is IEEE's",
        ),
        "long_products": (
            Change(LONG_WORDS, "m >> is_long | m & 1", "m >> is_long"),
            "a product is rounded as IEEE's",
        ),
        "thumb_sums": (
            Change(THUMB, "and {sign}, {ah}, #", "and {sign}, {bh}, #"),
            "a sum with an infinity, a NaN or a tiny term is IEEE's",
        ),
        "thumb_butterflies": (
            Change(THUMB, "eor {e}, {top}, {w}, lsl #11", "mov {e}, {top}"),
            "a sum with an infinity, a NaN or a tiny term is IEEE's",
        ),
        "thumb_products": (
            Change(THUMB, '"{p}", "{sticky}"', '"{p}", "{one}"'),
            "a product is rounded as IEEE's",
        ),
        "encodings": (
            Change("arch/emulated/encoding.rs", "0.5f64.to_bits() + 1", "0.5f64.to_bits()"),
            "round is IEEE's",
        ),
        "tables": (
            Change("arch/simd.rs", "(high + borrow)", "high"),
            "the generic search counts the entries above a number",
        ),
        "logarithm": (
            Change(MATH, "0.3333333333332591", "0.3333333333332691"),
            "the logarithm is within its limit",
        ),
        "exponential": (
            Change(MATH, "0.24022650695910072", "0.24022650695910272"),
            "the exponential is within its limit",
        ),
        "phase": (
            Change(MATH, "f64::EPSILON / 2.0", "f64::EPSILON * 2.0"),
            "sine and cosine are within their limit",
        ),
        "reciprocal": (
            Change(MATH, "in 0..4", "in 0..3"),
            "Newton's steps come within 2 ulps of the reciprocal",
        ),
        "square_root": (
            Change(MATH, "big_y.less_than(rest)", "big_y.less_than(rest + word::<R>(1))"),
            "the result is correctly rounded near each power of two",
        ),
        "acceptance": (
            Change(STAIRCASE, "as u32 + 2;", "as u32;"),
            "each step covers its weights",
        ),
        "ntt": (
            Change("ring/ntt.rs", "2 | 5 =>", "2 | 6 =>"),
            "every sum and difference fits 16 bits",
        ),
        "automaton": (
            Change(DECODER, "0xff >> state", "0x7f >> state"),
            "the automaton's state is the specification's",
        ),
        "decoder": (
            Change(DECODER, "10923", "10922"),
            "each stop bit gives the eight bits after it, and their position",
        ),
    },
    {
        "products": (
            Change(BINARY64, "(0x7ff)", "(0x3ff)"),
            "a product is rounded as IEEE's",
        ),
        "tables": (
            Change("arch/avx512.rs", "((low - entry_low) >> 63)", "((entry_low - low) >> 63)"),
            "the avx512 search counts the entries above a number",
        ),
        "acceptance": (
            Change("falcon/ff_ldl.rs", "R::splat(0.5)", "R::splat(0.5 + f64::EPSILON)"),
            "each candidate is accepted with the right chance",
        ),
        "normals": (
            Change("random/normal.rs", "R::splat(2.0)", "R::splat(2.0 + 2.0 * f64::EPSILON)"),
            "a pair's density is within its limit",
        ),
        "masks": (
            Change("random/wide_gaussian/mod.rs", "- LOG2_E_REST", "+ LOG2_E_REST"),
            "a mask's probabilities are within their limit",
        ),
        "ntt": (
            Change("ring/modular.rs", "1 << 27", "1 << 28"),
            "the total of the lanes fits 32 bits",
        ),
        "decoder": (
            Change(DECODER, "negative & magnitude.less_than(S::I16::splat(1))", "zero"),
            "exactly minus zero and magnitudes above the limit are refused",
        ),
    },
    {
        # The same polynomial, with worse rounding.
        "exponential": (
            Change(MATH, "(t, &EXP2_M1)", "(t, &EXP2_M1) + R::splat(4.0) - R::splat(4.0)"),
            "the exponential is within its limit",
        ),
        "endings": (
            Change(DECODER, "9 * degree + zeros !=", "9 * degree + zeros >"),
            "a body ends as in the specification",
        ),
        "reciprocal": (
            Change(MATH, "[big_m, big_m + big_m + big_m]", "[big_m + big_m]"),
            "the result is correctly rounded near each power of two",
        ),
        "ntt": (
            Change("ring/modular.rs", "V::splat(21843)", "V::splat(21840)"),
            "a half is centred exactly",
        ),
        "acceptance": (
            Change(STAIRCASE, "depth - (tail_steps << TAIL_AREA_BITS)", "depth"),
            "a choice picks a side, a step and the depth in it",
        ),
    },
    {
        "acceptance": (
            Change(STAIRCASE, "0.0) + R::splat(TWO_TO_MINUS_64)", "0.0)"),
            "the depth is rounded up",
        ),
    },
    {
        "acceptance": (
            Change(STAIRCASE, "Wide([first, second])", "Wide([first, first])"),
            "each group takes random bits of its own",
        ),
    },
]
