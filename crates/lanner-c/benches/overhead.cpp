// Times each call from Rust, C and C++ in one process, and prints the ratios to Rust.
//
// The three take turns in rotating order, and a ratio is the median over the rounds, so other load
// on the machine cancels out. An argument sets the seconds spent on each row.

#include <lanner.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

struct baseline;
extern "C" baseline *baseline_new(std::size_t scheme, std::size_t message_len);
extern "C" const std::uint8_t *baseline_signature(const baseline *, std::size_t *len);
extern "C" double baseline_time(const baseline *, std::size_t row, std::size_t repeats);
extern "C" void baseline_free(baseline *);

namespace {

using lanner::detail::check;
using call = std::function<void(std::size_t)>;
using timer = std::chrono::steady_clock;

constexpr std::size_t batch = 64;

struct row {
    const char *name;
    call c, cpp;
    /// Untimed work before so many calls.
    call prepare = [](std::size_t) {};
};

double seconds_since(timer::time_point start) {
    return std::chrono::duration<double>(timer::now() - start).count();
}

double time_of(const row &it, const call &timed, std::size_t repeats) {
    it.prepare(repeats);
    const auto start = timer::now();
    for (std::size_t i = 0; i < repeats; ++i) {
        timed(i);
    }
    return seconds_since(start);
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void measure(const baseline *rust, std::size_t index, const row &it, double seconds) {
    // Samples of about 50 microseconds dwarf the clock's cost, and are seldom interrupted.
    const double once = std::min(baseline_time(rust, index, 1), baseline_time(rust, index, 1));
    const auto repeats = static_cast<std::size_t>(std::clamp(50e-6 / once, 1.0, 32.0));
    std::vector<double> base;
    std::vector<double> c;
    std::vector<double> cpp;
    for (const auto start = timer::now(); base.size() < 9 || seconds_since(start) < seconds;) {
        std::array<double, 3> times{};
        for (std::size_t turn = 0; turn < times.size(); ++turn) {
            const std::size_t side = (base.size() + turn) % times.size();
            times[side] = side == 0 ? baseline_time(rust, index, repeats)
                                    : time_of(it, side == 1 ? it.c : it.cpp, repeats);
        }
        base.push_back(times[0] / static_cast<double>(repeats));
        c.push_back(times[1] / times[0]);
        cpp.push_back(times[2] / times[0]);
    }
    std::printf("%-20s %10.2f %7.3f %7.3f\n", it.name, 1e6 * median(base), median(c), median(cpp));
}

void require(bool valid) {
    if (!valid) {
        std::abort();
    }
}

template <class Scheme>
void run(std::size_t message_len, double seconds, lanner_form form = LANNER_FORM_PADDED) {
    constexpr auto id = static_cast<lanner_scheme>(Scheme::id);
    const std::vector<std::uint8_t> seed(Scheme::seed_size, 7);
    const std::vector<std::uint8_t> m(message_len, 1);
    typename Scheme::public_key pk{};
    typename Scheme::private_key sk{};
    Scheme::keygen_from_seed(seed, pk, sk);
    const typename Scheme::signer signer(sk);
    const typename Scheme::verifier verifier(pk);
    const std::unique_ptr<baseline, void (*)(baseline *)> rust(baseline_new(id, message_len),
                                                               baseline_free);
    std::size_t sig_len = 0;
    const std::uint8_t *const sig_data = baseline_signature(rust.get(), &sig_len);
    const lanner::bytes sig(sig_data, sig_len);

    std::vector<std::uint8_t> out(batch * Scheme::signature_size);
    std::array<std::size_t, batch> lens{};
    std::array<lanner_status, batch> verdicts{};
    std::vector<lanner::presignature> ahead;
    const std::vector<lanner_bytes> c_messages(batch, {m.data(), m.size()});
    const std::vector<lanner::bytes> messages(batch, m);
    const std::vector<lanner_batch_item> c_items(
        batch, {verifier.native_handle(), 0, {}, c_messages[0], {sig.data(), sig.size()}});
    const std::vector<lanner::batch_item> items(batch, {verifier, m, sig});

    // In the order of `baseline_time`.
    const std::vector<row> rows = {
        {"keygen from a seed",
         [&](auto) {
             check(lanner_keygen_from_seed(id, seed.data(), seed.size(), pk.data(), pk.size(),
                                           sk.data(), sk.size()));
         },
         [&](auto) { Scheme::keygen_from_seed(seed, pk, sk); }},
        {"sign, raw key",
         [&](auto) {
             check(lanner_sign(id, form, sk.data(), sk.size(), m.data(), m.size(), out.data(),
                               out.size(), lens.data()));
         },
         [&](auto) { Scheme::sign(sk, m, out); }},
        {"verify, raw key",
         [&](auto) {
             check(lanner_verify(id, 0, pk.data(), pk.size(), m.data(), m.size(), sig.data(),
                                 sig.size()));
         },
         [&](auto) { require(Scheme::verify(pk, m, sig)); }},
        {"prepare a signer",
         [&](auto) {
             lanner_signer *made = nullptr;
             check(lanner_signer_from_bytes(id, sk.data(), sk.size(), &made));
             lanner_signer_free(made);
         },
         [&](auto) { const typename Scheme::signer made(sk); }},
        {"prepare a verifier",
         [&](auto) {
             lanner_verifier *made = nullptr;
             check(lanner_verifier_from_bytes(id, pk.data(), pk.size(), &made));
             lanner_verifier_free(made);
         },
         [&](auto) { const typename Scheme::verifier made(pk); }},
        {"sign",
         [&](auto) {
             check(lanner_signer_sign(signer.native_handle(), form, nullptr, m.data(), m.size(),
                                      out.data(), out.size(), lens.data()));
         },
         [&](auto) { signer.sign(m, out); }},
        {"verify",
         [&](auto) {
             check(lanner_verifier_verify(verifier.native_handle(), 0, m.data(), m.size(),
                                          sig.data(), sig.size()));
         },
         [&](auto) { require(verifier.verify(m, sig)); }},
        {"sign a stream",
         [&](auto) {
             lanner_sign_stream *stream = nullptr;
             check(lanner_sign_stream_new(signer.native_handle(), nullptr, &stream));
             check(lanner_sign_stream_update(stream, m.data(), m.size()));
             check(lanner_sign_stream_finish(stream, form, out.data(), out.size(), lens.data()));
             lanner_sign_stream_free(stream);
         },
         [&](auto) { signer.stream().update(m).finish(out); }},
        {"verify a stream",
         [&](auto) {
             lanner_verify_stream *stream = nullptr;
             check(lanner_verify_stream_new(verifier.native_handle(), sig.data(), sig.size(),
                                            &stream));
             check(lanner_verify_stream_update(stream, m.data(), m.size()));
             check(lanner_verify_stream_finish(stream, 0));
             lanner_verify_stream_free(stream);
         },
         [&](auto) { require(verifier.stream(sig).update(m).finish()); }},
        {"presign, no_snapshots",
         [&](auto) {
             lanner_presignature *made = nullptr;
             check(lanner_presignature_new_no_snapshots(signer.native_handle(), nullptr, &made));
             lanner_presignature_free(made);
         },
         [&](auto) { (void)signer.presign(lanner::no_snapshots); }},
        {"sign online",
         [&](auto i) {
             check(lanner_presignature_sign(ahead[i].native_handle(), form, m.data(), m.size(),
                                            out.data(), out.size(), lens.data()));
         },
         [&](auto i) { ahead[i].sign(m, out); },
         [&](auto repeats) {
             ahead.clear();
             std::generate_n(std::back_inserter(ahead), repeats,
                             [&] { return signer.presign(lanner::no_snapshots); });
         }},
        {"sign a batch of 64",
         [&](auto) {
             check(lanner_sign_batch(signer.native_handle(), form, nullptr, c_messages.data(),
                                     batch, 1, out.data(), out.size(), lens.data(), batch));
         },
         [&](auto) { signer.sign_batch(messages, out, 1); }},
        {"verify a batch of 64",
         [&](auto) {
             check(lanner_verify_batch(c_items.data(), batch, 1, verdicts.data(), batch));
         },
         [&](auto) { require(lanner::verify_batch(items, 1).back()); }},
    };

    std::printf("\n%s, messages of %zu bytes\n%31s %7s %7s\n", lanner_scheme_name(id), message_len,
                "Rust, us", "C", "C++");
    for (std::size_t index = 0; index < rows.size(); ++index) {
        measure(rust.get(), index, rows[index], seconds);
    }
}

} // namespace

// NOLINTNEXTLINE(misc-const-correctness): the standard fixes this signature.
int main(int argc, char **argv) {
    const double seconds = argc > 1 ? std::stod(argv[1]) : 0.5;
    const char *backend = lanner_backend();
    std::printf("back end: %s\n", backend != nullptr ? backend : lanner_last_error());
    for (const std::size_t len : {std::size_t{32}, std::size_t{64} << 10}) {
        run<lanner::falcon<512>>(len, seconds);
        run<lanner::falcon<1024>>(len, seconds);
        run<lanner::solmae<512>>(len, seconds);
        run<lanner::solmae<1024>>(len, seconds);
        run<lanner::online_falcon<512>>(len, seconds);
        run<lanner::online_falcon<1024>>(len, seconds);
        run<lanner::online_falcon_512_roundoff>(len, seconds);
        run<lanner::algorand_falcon_1024>(len, seconds, LANNER_FORM_COMPRESSED);
    }
}
