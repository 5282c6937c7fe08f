// The C++ interface.

#include "support.hpp"

#include <algorithm>
#include <numeric>

namespace {

using falcon = lanner::falcon<512>;
using polynomial = std::span<const std::int16_t>;

constexpr int q = 12289;

static_assert(falcon::public_key_size == 897 && falcon::private_key_size == 1281);
static_assert(falcon::signature_size == 666 && lanner::solmae<1024>::signature_size == 1375);

template <class... Types>
constexpr bool move_only =
    ((std::is_nothrow_move_constructible_v<Types> && std::is_nothrow_move_assignable_v<Types> &&
      !std::is_copy_constructible_v<Types> && !std::is_copy_assignable_v<Types>) &&
     ...);
static_assert(move_only<falcon::signer, falcon::verifier, lanner::presignature, lanner::pool,
                        lanner::sign_stream, lanner::verify_stream>);

// A source's result would go unread, so one that reports failure that way is refused.
static_assert(!std::is_convertible_v<bool (&)(lanner::mutable_bytes), lanner::random_source>);
// An item must not outlive its key.
static_assert(
    !std::is_constructible_v<lanner::batch_item, lanner::verifier, lanner::bytes, lanner::bytes>);

void count_up(lanner::mutable_bytes out) { std::iota(out.begin(), out.end(), std::uint8_t{0}); }

/// Adds `sign * a * b` modulo x^n + 1.
void add_product(std::vector<std::int64_t> &sum, std::int64_t sign, polynomial a, polynomial b) {
    const std::size_t n = sum.size();
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
            sum[(i + j) % n] += (i + j < n ? sign : -sign) * a[i] * b[j];
        }
    }
}

void expect_key_equations(polynomial f, polynomial g, polynomial F, polynomial G, polynomial h) {
    std::vector<std::int64_t> sum(f.size());
    sum[0] = -q;
    add_product(sum, 1, f, G);
    add_product(sum, -1, g, F);
    EXPECT_EQ(sum, std::vector<std::int64_t>(f.size())) << "fG - gF = q";
    add_product(sum, 1, f, h);
    EXPECT_TRUE(std::ranges::equal(sum, g, [](auto a, auto b) { return (a - b) % q == 0; }))
        << "fh = g";
}

template <class Scheme>
class schemes : public testing::Test {};

using all_schemes = testing::Types<lanner::falcon<512>, lanner::falcon<1024>, lanner::solmae<512>,
                                   lanner::solmae<1024>, lanner::online_falcon<512>,
                                   lanner::online_falcon<1024>, lanner::online_falcon_512_roundoff>;

// The empty argument is for -Wpedantic.
TYPED_TEST_SUITE(schemes, all_schemes, );

TYPED_TEST(schemes, sign_verify_and_decode) {
    typename TypeParam::public_key pk{};
    typename TypeParam::private_key sk{};
    typename TypeParam::signature sig{};
    TypeParam::keygen(pk, sk);
    EXPECT_EQ(TypeParam::sign(sk, message, sig), sig.size());
    EXPECT_TRUE(TypeParam::verify(pk, message, sig));
    EXPECT_FALSE(TypeParam::verify(pk, other_message, sig));

    const typename TypeParam::verifier verifier(pk);
    typename TypeParam::signer(sk).sign(other_message, sig);
    EXPECT_TRUE(verifier.verify(other_message, sig, lanner::form::padded));
    EXPECT_FALSE(verifier.verify(message, sig));

    const auto basis = TypeParam::decode_private_key(sk);
    expect_key_equations(basis.f(), basis.g(), basis.F(), basis.G(),
                         TypeParam::decode_public_key(pk));
}

class prepared : public testing::Test {
protected:
    falcon::signer key = falcon::signer::from_seed(seed);
    falcon::verifier verifier = key.public_key();
    falcon::signature sig{};
};

TEST_F(prepared, a_bad_signature_is_false_and_anything_else_throws) {
    const buffer pk = verifier.to_bytes();
    EXPECT_FALSE(falcon::verify(pk, message, {}));
    EXPECT_FALSE(verifier.verify(message, sig));
    EXPECT_STATUS(LANNER_ERR_INVALID_SIGNATURE, falcon::decode_signature(sig));
    EXPECT_STATUS(LANNER_ERR_INVALID_PUBLIC_KEY,
                  falcon::verify(lanner::bytes(pk).subspan(1), message, sig));
    EXPECT_STATUS(LANNER_ERR_INVALID_PRIVATE_KEY, falcon::sign(pk, message, sig));
    EXPECT_STATUS(LANNER_ERR_BUFFER_TOO_SMALL, key.sign(message, std::span(sig).subspan(1)));
    EXPECT_STATUS(LANNER_ERR_BUFFER_TOO_SMALL, falcon::keygen(sig, sig));
    EXPECT_STATUS(LANNER_ERR_INVALID_ARGUMENT, falcon::signer::from_seed(message));
    EXPECT_STATUS(LANNER_ERR_FORM, verifier.verify(message, sig, lanner::form::constant_time));
    EXPECT_STATUS(LANNER_ERR_UNKNOWN_SCHEME, lanner::scheme_from_name("falcon-256"));
    EXPECT_STATUS(LANNER_ERR_INVALID_PUBLIC_KEY, lanner::solmae<512>::verifier(key.public_key()));
    EXPECT_STATUS(LANNER_ERR_INVALID_PRIVATE_KEY, lanner::solmae<512>::signer(std::move(key)));
}

TEST_F(prepared, a_moved_key_works_and_its_source_throws) {
    const falcon::signer moved = std::move(key);
    moved.sign(message, sig);
    EXPECT_TRUE(verifier.verify(message, sig));
    EXPECT_STATUS(LANNER_ERR_NULL_POINTER, key.sign(message, sig));
}

TEST_F(prepared, the_compressed_form_is_the_padded_one_without_its_zeros) {
    key.sign(message, sig, count_up);
    buffer compressed(sig.size());
    compressed.resize(key.sign(message, compressed, lanner::form::compressed, count_up));
    EXPECT_EQ(compressed, lanner::convert(falcon::id, sig, lanner::form::compressed));
    EXPECT_TRUE(verifier.verify(message, compressed));
    EXPECT_EQ(verifier.verify(message, compressed, lanner::form::padded),
              compressed.size() == sig.size());
}

TEST_F(prepared, the_callers_source_decides_key_and_signature) {
    falcon::public_key pk{};
    falcon::private_key sk{};
    falcon::keygen(pk, sk, [](lanner::mutable_bytes out) { std::ranges::copy(seed, out.begin()); });
    EXPECT_TRUE(std::ranges::equal(pk, verifier.to_bytes()));
    falcon::private_key seeded{};
    falcon::keygen_from_seed(seed, pk, seeded);
    EXPECT_EQ(seeded, sk);

    falcon::signature again{};
    falcon::sign(sk, message, sig, count_up);
    key.stream(count_up).update(message.first(3)).update(message.subspan(3)).finish(again);
    EXPECT_EQ(sig, again);
    key.sign(message, again);
    EXPECT_NE(sig, again);

    auto stateful = [next = std::uint8_t{0}](lanner::mutable_bytes out) mutable {
        std::ranges::fill(out, ++next);
    };
    key.sign(message, sig, stateful);
    key.sign(message, again, stateful);
    EXPECT_NE(sig, again);

    lanner::wipe(sk);
    EXPECT_EQ(sk, falcon::private_key{});
}

TEST_F(prepared, a_sources_exception_comes_out) {
    const auto failing = [](lanner::mutable_bytes) { throw std::domain_error("no entropy"); };
    EXPECT_THROW(key.sign(message, sig, failing), std::domain_error);
    EXPECT_THROW((void)key.presign(failing), std::domain_error);
    EXPECT_THROW((void)falcon::signer::generate(1, failing), std::domain_error);
    EXPECT_EQ(sig, falcon::signature{});
}

TEST_F(prepared, streams_give_verdicts) {
    EXPECT_FALSE(verifier.stream(sig).update(message).finish());
    key.sign(message, sig);
    EXPECT_TRUE(verifier.stream(sig).update(message.first(3)).update(message.subspan(3)).finish());
    EXPECT_FALSE(verifier.stream(sig).update(other_message).finish());
}

TEST_F(prepared, a_batch_mixes_schemes_and_fails_item_by_item) {
    const std::vector<lanner::bytes> messages(300, message);
    buffer signatures(messages.size() * sig.size());
    key.sign_batch(messages, signatures);
    std::vector<lanner::batch_item> items;
    for (std::size_t at = 0; at < signatures.size(); at += sig.size()) {
        items.emplace_back(verifier, message, lanner::bytes(signatures).subspan(at, sig.size()));
    }
    std::vector<bool> expected(items.size(), true);
    EXPECT_EQ(lanner::verify_batch(items), expected);

    const auto other_key = lanner::solmae<512>::signer::from_seed(seed);
    const buffer other_pk = other_key.public_key().to_bytes();
    other_key.sign(message, sig);
    items[1] = {lanner::scheme::solmae_512, other_pk, message, sig};
    items[2] = {lanner::scheme::falcon_512, other_pk, message, sig};
    items[299] = {lanner::scheme::solmae_512, {}, message, sig};
    expected[2] = expected[299] = false;
    EXPECT_EQ(lanner::verify_batch(items), expected);
    EXPECT_TRUE(lanner::verify_batch({}).empty());
}

TEST_F(prepared, a_batch_follows_its_rules) {
    key.sign(lanner::bytes_of("hi"), sig);
    const buffer pk = verifier.to_bytes();
    const lanner::bytes headerless = lanner::bytes(pk).subspan(1);
    const std::vector<lanner::batch_item> items{
        {lanner::scheme::falcon_512, headerless, lanner::bytes_of("0x6869"), sig},
        {verifier, lanner::bytes_of("hi"), sig}};
    EXPECT_EQ(lanner::verify_batch(items, {.messages = lanner::encoding::hex}),
              (std::vector{true, false}));
    EXPECT_EQ(lanner::verify_batch(items, {.only = lanner::form::padded}),
              (std::vector{false, true}));
    EXPECT_EQ(lanner::verify_batch(items, {.only = lanner::form::compressed}),
              (std::vector{false, false}));
}

TEST_F(prepared, a_pool_outlives_its_key) {
    const lanner::pool pool(falcon::signer::from_seed(seed), 4);
    while (pool.ready() < 4) {
    }
    for (int i = 0; i < 8; ++i) {
        pool.sign(message, sig);
        EXPECT_TRUE(verifier.verify(message, sig));
    }
}

TEST_F(prepared, only_draws_made_ahead_ignore_a_source_that_repeats) {
    const auto sign = [&](lanner::presignature ahead) {
        ahead.sign(message, sig);
        EXPECT_TRUE(verifier.verify(message, sig));
        return sig;
    };
    const auto fresh = [&] { return falcon::signer::from_seed(seed); };
    EXPECT_EQ(sign(fresh().presign(count_up)), sign(fresh().presign(count_up)));
    EXPECT_NE(sign(fresh().presign(lanner::no_snapshots, count_up)),
              sign(fresh().presign(lanner::no_snapshots, count_up)));

    lanner::pool(key, 1, lanner::no_snapshots).sign(other_message, sig);
    EXPECT_TRUE(verifier.verify(other_message, sig));
}

TEST(tokens, serve_their_uses_and_no_more) {
    using online = lanner::online_falcon<512>;
    const auto key = online::signer::generate(2);
    const auto verifier = key.public_key();
    EXPECT_EQ(verifier.uses(), 2U);

    online::signature sig{};
    auto token = key.presign();
    token.sign(message, sig);
    EXPECT_TRUE(verifier.verify(message, sig));
    EXPECT_EQ(token.uses_left(), 1U);
    token.stream().update(other_message).finish(sig);
    EXPECT_TRUE(verifier.verify(other_message, sig));
    EXPECT_STATUS(LANNER_ERR_EXHAUSTED, token.sign(message, sig));
    EXPECT_STATUS(LANNER_ERR_INVALID_ARGUMENT, online::signer::generate(9));
}

} // namespace
