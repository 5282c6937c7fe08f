// Algorand's scheme and accounts.

#include "support.hpp"

#include <algorithm>

namespace {

using scheme = lanner::algorand_falcon_1024;

std::string words(const std::string &last = "invest") {
    std::string text;
    for (int i = 0; i < 24; ++i) {
        text += "abandon ";
    }
    return text + last;
}

template <class Sign>
buffer written_by(Sign sign) {
    buffer signature(scheme::signature_size);
    signature.resize(sign(signature));
    return signature;
}

TEST(algorand, a_mnemonic_gives_its_address) {
    const scheme::signer key = lanner::algorand::key_from_mnemonic(words());
    std::uint8_t salt = 1;
    EXPECT_EQ(lanner::algorand::address(key.public_key(), &salt),
              "UGEDBJQD4LZF6OMFQDQ3BLY6CRX36Y75AZPDKJ3TTRU4TOGJ36EL34CWRI");
    EXPECT_EQ(salt, 0);

    std::array<char, LANNER_ALGORAND_ADDRESS_SIZE - 1> small{};
    EXPECT_EQ(lanner_algorand_address(key.public_key().native_handle(), small.data(), small.size(),
                                      &salt),
              LANNER_ERR_BUFFER_TOO_SMALL);
    EXPECT_EQ(lanner_algorand_signer_from_mnemonic("", 0, nullptr), LANNER_ERR_NULL_POINTER);
    EXPECT_STATUS(LANNER_ERR_INVALID_PUBLIC_KEY,
                  lanner::algorand::address(lanner::falcon<1024>::signer::generate().public_key()));
    EXPECT_STATUS(LANNER_ERR_INVALID_PRIVATE_KEY,
                  lanner::algorand::key_from_mnemonic(words("invests")));
    EXPECT_STREQ(lanner_last_error(), "invalid mnemonic: word 25 is not in the English word list");
}

TEST(algorand, every_way_of_signing_gives_the_one_signature) {
    const auto key = scheme::signer::from_seed(seed);
    scheme::private_key sk{};
    key.to_bytes(sk);
    const auto zeros = [](lanner::mutable_bytes out) { std::ranges::fill(out, 0); };
    const buffer expected = written_by([&](buffer &out) { return key.sign(message, out); });
    EXPECT_TRUE(key.public_key().verify(message, expected));
    EXPECT_FALSE(key.public_key().verify(other_message, expected));
    for (const buffer &signature : {
             written_by([&](buffer &out) { return scheme::sign(sk, message, out); }),
             written_by([&](buffer &out) { return key.sign(message, out, zeros); }),
             written_by([&](buffer &out) { return key.stream().update(message).finish(out); }),
             written_by([&](buffer &out) { return key.presign().sign(message, out); }),
             written_by([&](buffer &out) { return lanner::pool(key, 1).sign(message, out); }),
             written_by([&](buffer &out) { return key.sign_batch({&message, 1}, out).at(0); }),
         }) {
        EXPECT_EQ(signature, expected);
    }
    scheme::signature room{};
    EXPECT_STATUS(LANNER_ERR_FORM, key.sign(message, room, lanner::form::padded));
}

TEST(algorand, signatures_convert_to_ordinary_falcon_and_back) {
    scheme::public_key pk{};
    scheme::private_key sk{};
    scheme::keygen(pk, sk);
    const buffer signature =
        written_by([&](buffer &out) { return scheme::sign(sk, message, out); });
    const buffer plain = lanner::algorand::to_falcon(signature);
    EXPECT_TRUE(lanner::falcon<1024>::verify(pk, message, plain));
    EXPECT_FALSE(lanner::falcon<1024>::verify(pk, message, signature));
    EXPECT_EQ(lanner::algorand::from_falcon(plain), signature);
    EXPECT_EQ(lanner::algorand::salt_version(signature), 0);
    EXPECT_STATUS(LANNER_ERR_INVALID_SIGNATURE, lanner::algorand::salt_version(plain));
}

} // namespace
