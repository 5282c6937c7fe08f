// Every bad argument of every C function that returns a status.

#include "faults.hpp"

#define TRY(function, ...) try_each_fault(#function, function, LANNER_OK, __VA_ARGS__)

namespace {

using falcon = lanner::falcon<512>;

constexpr std::size_t pk_size = falcon::public_key_size;
constexpr std::size_t sk_size = falcon::private_key_size;
constexpr std::size_t sig_size = falcon::signature_size;
constexpr std::string_view password = "open sesame";

auto scheme() {
    return one_of(LANNER_FALCON_512, {LANNER_ANY_SCHEME, -1, LANNER_SCHEME_COUNT + 1},
                  LANNER_ERR_UNKNOWN_SCHEME);
}

auto file_scheme() {
    auto result =
        one_of(LANNER_ANY_SCHEME, {-1, LANNER_SCHEME_COUNT + 1}, LANNER_ERR_UNKNOWN_SCHEME);
    result.bad.push_back({{LANNER_SOLMAE_512}, LANNER_ERR_KEY_FILE});
    return result;
}

auto form() {
    return one_of(LANNER_FORM_PADDED, {-1, LANNER_FORM_CONSTANT_TIME, 4}, LANNER_ERR_FORM);
}
auto any_form() { return one_of(LANNER_FORM_PADDED, {-1, 4}, LANNER_ERR_FORM); }
auto uses() { return one_of(1U, {0U, 2U, 257U}, LANNER_ERR_INVALID_ARGUMENT); }
auto flags() {
    constexpr std::uint32_t two_encodings = LANNER_FILE_DER | LANNER_FILE_RAW;
    constexpr std::uint32_t two_layouts = LANNER_FILE_BARE | LANNER_FILE_CRYPTONEXT;
    return one_of(0U, {0x10000U, ~0U, two_encodings, two_layouts}, LANNER_ERR_INVALID_ARGUMENT);
}
auto encoding() { return one_of(LANNER_ENCODING_BYTES, {-1, 4}, LANNER_ERR_INVALID_ARGUMENT); }
auto threads() { return one_of(SIZE_MAX); }

parameter<const lanner_random *> random_source() {
    static const lanner_random empty{nullptr, nullptr};
    static const lanner_random failing{[](void *, std::uint8_t *, std::size_t) { return 1; },
                                       nullptr};
    return {{nullptr}, {{{&empty}, LANNER_ERR_NULL_POINTER}, {{&failing}, LANNER_ERR_RANDOMNESS}}};
}

class arguments : public fault_test {
protected:
    falcon::signer key = falcon::signer::from_seed(seed);
    lanner::verifier public_key = key.public_key();
    buffer pk = public_key.to_bytes();
    falcon::private_key sk{};
    falcon::signature sig{};

    void SetUp() override {
        key.to_bytes(sk);
        key.sign(message, sig);
    }

    [[nodiscard]] auto signer() const { return pointer(key.native_handle()); }
    [[nodiscard]] auto verifier() const { return pointer(public_key.native_handle()); }
    [[nodiscard]] auto raw_public_key() const { return in(pk, LANNER_ERR_INVALID_PUBLIC_KEY); }
    [[nodiscard]] auto raw_private_key() const { return in(sk, LANNER_ERR_INVALID_PRIVATE_KEY); }
    /// Short of its header and salt, so that it is never a compressed signature by chance.
    [[nodiscard]] auto signature() const {
        auto result = in(sig);
        result.bad.push_back({{sig.data(), 40}, LANNER_ERR_INVALID_SIGNATURE});
        return result;
    }

    void one_shot() {
        TRY(lanner_keygen, scheme(), out(pk_size), out(sk_size));
        TRY(lanner_keygen_from_seed, scheme(), in(seed, LANNER_ERR_INVALID_ARGUMENT), out(pk_size),
            out(sk_size));
        TRY(lanner_sign, scheme(), any_form(), raw_private_key(), in(message), out(sig_size),
            length(sig_size));
        TRY(lanner_verify, scheme(), form(), raw_public_key(),
            in(message, LANNER_ERR_INVALID_SIGNATURE), signature());

        buffer joined(sig.begin(), sig.end());
        joined.insert(joined.end(), message.begin(), message.end());
        TRY(lanner_sign_attached, scheme(), form(), raw_private_key(), in(message),
            out(joined.size()), length(joined.size()));
        TRY(lanner_open_attached, scheme(), form(), raw_public_key(),
            in(joined, LANNER_ERR_INVALID_SIGNATURE), out(message.size()), length(message.size()));
    }

    void prepared() {
        TRY(lanner_signer_generate, scheme(), uses(), random_source(), made(lanner_signer_free));
        TRY(lanner_signer_from_seed, scheme(), uses(), in(seed, LANNER_ERR_INVALID_ARGUMENT),
            made(lanner_signer_free));
        TRY(lanner_signer_from_bytes, scheme(), raw_private_key(), made(lanner_signer_free));
        TRY(lanner_signer_to_bytes, signer(), out(sk_size), length(sk_size));
        TRY(lanner_signer_sign, signer(), any_form(), random_source(), in(message), out(sig_size),
            length(sig_size));
        TRY(lanner_verifier_from_bytes, scheme(), raw_public_key(), made(lanner_verifier_free));
        TRY(lanner_verifier_from_signer, signer(), made(lanner_verifier_free));
        TRY(lanner_verifier_to_bytes, verifier(), out(pk_size), length(pk_size));
        TRY(lanner_verifier_verify, verifier(), form(), in(message, LANNER_ERR_INVALID_SIGNATURE),
            signature());
    }

    void streams() {
        TRY(lanner_sign_stream_new, signer(), random_source(), made(lanner_sign_stream_free));
        TRY(lanner_sign_stream_finish, pointer(key.stream().native_handle()), any_form(),
            out(sig_size), length(sig_size));
        try_each_fault("lanner_sign_stream_update", lanner_sign_stream_update, LANNER_ERR_EXHAUSTED,
                       pointer(key.stream().native_handle()), in(message));

        TRY(lanner_verify_stream_new, verifier(), signature(), made(lanner_verify_stream_free));
        lanner_verify_stream *stream = nullptr;
        ASSERT_EQ(
            lanner_verify_stream_new(public_key.native_handle(), sig.data(), sig.size(), &stream),
            LANNER_OK);
        EXPECT_EQ(lanner_verify_stream_update(stream, message.data(), message.size()), LANNER_OK);
        TRY(lanner_verify_stream_finish, pointer(stream), form());
        try_each_fault("lanner_verify_stream_update", lanner_verify_stream_update,
                       LANNER_ERR_EXHAUSTED, pointer(stream), in(message));
        lanner_verify_stream_free(stream);
    }

    void ahead() {
        TRY(lanner_presignature_new, signer(), random_source(), made(lanner_presignature_free));
        TRY(lanner_presignature_new_no_snapshots, signer(), random_source(),
            made(lanner_presignature_free));
        TRY(lanner_presignature_uses_left, pointer(key.presign().native_handle()), length(0));
        TRY(lanner_presignature_sign, pointer(key.presign().native_handle()), any_form(),
            in(message), out(sig_size), length(sig_size));
        TRY(lanner_presignature_stream, pointer(key.presign().native_handle()),
            made(lanner_sign_stream_free));
        TRY(lanner_pool_new, signer(), one_of<std::size_t>(1), made(lanner_pool_free));
        TRY(lanner_pool_new_no_snapshots, signer(), one_of<std::size_t>(1), made(lanner_pool_free));
        TRY(lanner_pool_sign, pointer(lanner::pool(key, 1).native_handle()), any_form(),
            in(message), out(sig_size), length(sig_size));
    }

    void batches() {
        const std::vector<lanner_bytes> messages(2, {message.data(), message.size()});
        const std::vector<lanner_batch_item> items(
            2, {public_key.native_handle(), 0, {}, messages[0], {sig.data(), sig.size()}});
        TRY(lanner_keygen_batch, scheme(),
            one_of<std::size_t>(2, {SIZE_MAX}, LANNER_ERR_INVALID_ARGUMENT), threads(),
            out(2 * pk_size), out(2 * sk_size));
        TRY(lanner_sign_batch, signer(), any_form(), random_source(), in(messages), threads(),
            out(2 * sig_size), out<std::size_t>(2));
        TRY(lanner_verify_batch, in(items), threads(), out<lanner_status>(2));
        TRY(lanner_verify_batch_as, form(), encoding(), encoding(), in(items), threads(),
            out<lanner_status>(2));
    }

    void encodings() {
        TRY(lanner_signature_convert, scheme(), any_form(), signature(), out(sig_size),
            length(sig_size));
        TRY(lanner_signature_coefficients, scheme(), signature(), out<std::int16_t>(512));
        TRY(lanner_verifier_coefficients, verifier(), out<std::int16_t>(512));
        TRY(lanner_signer_coefficients, signer(), out<std::int16_t>(2048));
        TRY(lanner_signature_decode, in(sig), out(sig_size), length(sig_size));
        TRY(lanner_signature_repair, scheme(), signature(), out(sig_size), length(sig_size));
        TRY(lanner_seed_decode, in(seed), out(seed.size()), length(seed.size()));

        lanner_scheme found = 0;
        const std::string_view name = "falcon-512";
        TRY(lanner_scheme_from_name, in(name, LANNER_ERR_UNKNOWN_SCHEME), pointer(&found));
        TRY(lanner_wipe, array(sk.data(), sk.size()));
    }

    void algorand() {
        std::string words;
        for (int i = 0; i < 24; ++i) {
            words += "abandon ";
        }
        words += "invest";
        TRY(lanner_algorand_signer_from_mnemonic, in(words), made(lanner_signer_free));

        const auto account =
            lanner::signer::from_seed(lanner::scheme{LANNER_ALGORAND_FALCON_1024}, seed);
        const lanner::verifier owner = account.public_key();
        buffer own(LANNER_MAX_SIGNATURE_SIZE);
        own.resize(account.sign(message, own));
        const std::size_t longer = own.size() + 39;
        buffer ordinary(longer);
        std::size_t len = 0;
        ASSERT_EQ(lanner_algorand_to_falcon(own.data(), own.size(), ordinary.data(), longer, &len),
                  LANNER_OK);

        std::uint8_t byte = 0;
        TRY(lanner_algorand_address, pointer(owner.native_handle()),
            out<char>(LANNER_ALGORAND_ADDRESS_SIZE), pointer(&byte));
        TRY(lanner_algorand_salt_version, in(own), pointer(&byte));
        TRY(lanner_algorand_to_falcon, in(own, LANNER_ERR_INVALID_SIGNATURE), out(longer),
            length(longer));
        TRY(lanner_algorand_from_falcon, in(ordinary, LANNER_ERR_INVALID_SIGNATURE),
            out(own.size()), length(own.size()));
    }

    void key_files() {
        const scratch_directory directory;
        const std::string private_path = directory / "a.key";
        const std::string public_path = directory / "a.pub";
        const buffer private_file = key.encode(password);
        const buffer public_file = public_key.encode();
        TRY(lanner_signer_encode, signer(), flags(), in(password), out(private_file.size()),
            length(private_file.size()));
        TRY(lanner_signer_decode, file_scheme(), in(private_file),
            in(password, LANNER_ERR_PASSWORD), made(lanner_signer_free));
        TRY(lanner_signer_save, signer(), flags(), in(private_path), in(password));
        TRY(lanner_signer_load, file_scheme(), in(private_path, LANNER_ERR_SYSTEM),
            in(password, LANNER_ERR_PASSWORD), made(lanner_signer_free));
        TRY(lanner_verifier_encode, verifier(), flags(), out(public_file.size()),
            length(public_file.size()));
        TRY(lanner_verifier_decode, file_scheme(), in(public_file), made(lanner_verifier_free));
        TRY(lanner_verifier_save, verifier(), flags(), in(public_path));
        TRY(lanner_verifier_load, file_scheme(), in(public_path, LANNER_ERR_SYSTEM),
            made(lanner_verifier_free));
    }
};

/// The functions of the header that return a status.
std::set<std::string> declared() {
    const std::string header = read_file(HEADER);
    const std::string type = "lanner_status ";
    std::set<std::string> names;
    for (std::size_t at = 0; (at = header.find(type + "lanner_", at)) != std::string::npos;) {
        at += type.size();
        names.insert(header.substr(at, header.find('(', at) - at));
    }
    return names;
}

TEST_F(arguments, each_bad_one_of_each_function_is_refused) {
    one_shot();
    prepared();
    streams();
    ahead();
    batches();
    key_files();
    encodings();
    algorand();
    EXPECT_EQ(tried, declared());
}

} // namespace
