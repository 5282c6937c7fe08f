// Keys in files.

#include "support.hpp"

#include <set>

namespace {

using falcon = lanner::falcon<512>;
namespace fs = std::filesystem;

TEST(key_files, every_scheme_comes_back_from_pem_and_der) {
    for (lanner_scheme id = 1; id <= LANNER_SCHEME_COUNT; ++id) {
        const auto key = lanner::signer::from_seed(lanner::scheme{id}, seed);
        for (const auto flags : std::array<std::uint32_t, 2>{0, LANNER_FILE_DER}) {
            const buffer file = key.encode("", flags | LANNER_FILE_UNENCRYPTED);
            EXPECT_EQ(file.front(), flags == 0 ? '-' : 0x30);
            const auto read = lanner::signer::decode(file);
            const auto public_key = lanner::verifier::decode(key.public_key().encode(flags));
            EXPECT_EQ(lanner::name_of(read.scheme()), lanner_scheme_name(id));
            EXPECT_EQ(public_key.scheme(), lanner::scheme_from_name(lanner_scheme_name(id)));
            EXPECT_EQ(read.public_key().to_bytes(), public_key.to_bytes());
        }
    }
}

TEST(key_files, every_layout_and_encoding_is_written) {
    const auto key = falcon::signer::from_seed(seed);
    std::set<buffer> files;
    const std::array<std::uint32_t, 7> choices{0,
                                               LANNER_FILE_OQS_PRIVATE_ONLY,
                                               LANNER_FILE_BOUNCY_CASTLE,
                                               LANNER_FILE_BARE,
                                               LANNER_FILE_BARE_WITH_PUBLIC,
                                               LANNER_FILE_CRYPTONEXT,
                                               LANNER_FILE_RAW};
    for (const std::uint32_t choice : choices) {
        const buffer file = key.encode("", choice | LANNER_FILE_UNENCRYPTED);
        EXPECT_EQ(falcon::signer::decode(file).public_key().to_bytes(),
                  key.public_key().to_bytes());
        files.insert(file);
    }
    EXPECT_EQ(files.size(), choices.size());
    EXPECT_EQ(key.public_key().encode(LANNER_FILE_RAW), key.public_key().to_bytes());
    EXPECT_STATUS(LANNER_ERR_INVALID_ARGUMENT, key.encode("password", LANNER_FILE_RAW));
}

buffer in_hex(lanner::bytes raw) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    buffer text{'0', 'x'};
    for (const std::uint8_t byte : raw) {
        text.push_back(static_cast<std::uint8_t>(digits[byte / 16U]));
        text.push_back(static_cast<std::uint8_t>(digits[byte % 16U]));
    }
    text.push_back('\n');
    return text;
}

TEST(key_files, seeds_keys_and_signatures_may_be_text) {
    std::array<std::uint8_t, LANNER_SEED_SIZE> read{};
    EXPECT_EQ(lanner::decode_seed_file(in_hex(seed), read), seed.size());
    EXPECT_EQ(read, seed);
    EXPECT_STATUS(LANNER_ERR_KEY_FILE, lanner::decode_seed_file(buffer(32, 'a'), read));

    const auto key = falcon::signer::from_seed(seed);
    falcon::signature sig{};
    key.sign(message, sig);
    const auto public_key = falcon::verifier::decode(in_hex(key.public_key().to_bytes()));
    EXPECT_TRUE(public_key.verify(message, lanner::decode_signature_file(in_hex(sig))));
}

TEST(key_files, a_vendors_slip_verifies_only_once_repaired) {
    const auto key = falcon::signer::from_seed(seed);
    buffer overlong(688);
    key.sign(message, overlong);
    EXPECT_FALSE(key.public_key().verify(message, overlong));
    EXPECT_TRUE(key.public_key().verify(message, lanner::repair(falcon::id, overlong)));
}

TEST(key_files, a_padded_key_keeps_its_identifier_and_signs_padded) {
    const std::uint32_t flags = LANNER_FILE_DER | LANNER_FILE_UNENCRYPTED;
    buffer file = falcon::signer::from_seed(seed).encode("", flags);
    constexpr std::size_t last_arc = 15;
    ASSERT_EQ(file[last_arc], 11);
    file[last_arc] = 16;
    const auto key = falcon::signer::decode(file);
    EXPECT_EQ(key.encode("", flags), file);

    constexpr auto as = lanner::form::any;
    falcon::signature sig{};
    EXPECT_EQ(key.sign(message, sig, as), sig.size());
    EXPECT_EQ(key.stream().finish(sig, as), sig.size());
    EXPECT_EQ(key.presign().sign(message, sig, as), sig.size());
    EXPECT_EQ(lanner::pool(key, 1).sign(message, sig, as), sig.size());
    const lanner_bytes one{message.data(), message.size()};
    std::size_t len = 0;
    EXPECT_EQ(lanner_sign_batch(key.native_handle(), LANNER_FORM_DEFAULT, nullptr, &one, 1, 1,
                                sig.data(), sig.size(), &len, 1),
              LANNER_OK);
    EXPECT_EQ(len, sig.size());
}

TEST(key_files, the_largest_fits_its_constant) {
    const auto key = lanner::online_falcon<1024>::signer::from_seed(seed);
    EXPECT_LE(key.encode("password").size(), std::size_t{LANNER_MAX_KEY_FILE_SIZE});
}

TEST(key_files, a_private_key_is_never_unencrypted_by_accident) {
    const auto key = falcon::signer::from_seed(seed);
    const scratch_directory directory;
    EXPECT_STATUS(LANNER_ERR_PASSWORD, key.encode({}));
    EXPECT_STATUS(LANNER_ERR_PASSWORD, key.save(directory / "a.key", ""));
    EXPECT_STATUS(LANNER_ERR_INVALID_ARGUMENT, key.encode("password", LANNER_FILE_UNENCRYPTED));
    EXPECT_FALSE(fs::exists(directory / "a.key"));
}

TEST(key_files, saving_is_private_and_replaces_only_on_request) {
    const auto key = falcon::signer::from_seed(seed);
    const scratch_directory directory;
    const std::string path = directory / "cl\xc3\xa9 \xff.key";
    key.save(path, "password");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_STATUS(LANNER_ERR_SYSTEM, key.save(path, "", LANNER_FILE_UNENCRYPTED));
    EXPECT_STATUS(LANNER_ERR_SYSTEM, key.public_key().save(path, LANNER_FILE_REPLACE));
    EXPECT_STATUS(LANNER_ERR_PASSWORD, falcon::signer::load(path));
    EXPECT_EQ(falcon::signer::load(path, "password").public_key().to_bytes(),
              key.public_key().to_bytes());

    key.save(path, "", LANNER_FILE_UNENCRYPTED | LANNER_FILE_REPLACE);
    EXPECT_STATUS(LANNER_OK, falcon::signer::load(path));
    EXPECT_STATUS(LANNER_ERR_SYSTEM, falcon::signer::load(path + '\0'));
}

TEST(key_files, bouncy_castles_layout_is_for_falcon) {
    const auto key = falcon::signer::from_seed(seed);
    const std::uint32_t flags = LANNER_FILE_UNENCRYPTED | LANNER_FILE_BOUNCY_CASTLE;
    EXPECT_NE(key.encode("", flags), key.encode("", LANNER_FILE_UNENCRYPTED));
    EXPECT_EQ(falcon::signer::decode(key.encode("", flags)).public_key().to_bytes(),
              key.public_key().to_bytes());
    EXPECT_STATUS(LANNER_ERR_INVALID_ARGUMENT,
                  lanner::solmae<512>::signer::from_seed(seed).encode("", flags));
}

TEST(key_files, an_error_names_its_cause) {
    const scratch_directory directory;
    falcon::signer::from_seed(seed).public_key().save(directory / "a.pub");
    EXPECT_STATUS(LANNER_OK, falcon::verifier::load(directory / "a.pub"));
    try {
        (void)lanner::solmae<512>::verifier::load(directory / "a.pub");
        ADD_FAILURE() << "a Falcon key was read as a SOLMAE key";
    } catch (const lanner::error &error) {
        EXPECT_STREQ(error.what(), "the key's scheme is falcon-512, not solmae-512");
    }
}

TEST(key_files, every_truncation_is_refused) {
    const auto key = falcon::signer::from_seed(seed);
    const buffer private_file = key.encode("", LANNER_FILE_UNENCRYPTED | LANNER_FILE_DER);
    const buffer public_file = key.public_key().encode(LANNER_FILE_DER);
    for (std::size_t len = 0; len < private_file.size(); ++len) {
        EXPECT_STATUS(LANNER_ERR_KEY_FILE, lanner::signer::decode({private_file.data(), len}));
    }
    for (std::size_t len = 0; len < public_file.size(); ++len) {
        EXPECT_STATUS(LANNER_ERR_KEY_FILE, lanner::verifier::decode({public_file.data(), len}));
    }
}

} // namespace
