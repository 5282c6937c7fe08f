// NIST's Falcon records and the SOLMAE authors' signatures, down to their coefficients.

#include "support.hpp"

namespace {

using coefficients = std::vector<std::int16_t>;

/// Reads a vector file's values in order. Both formats put a name before each.
class reader {
public:
    explicit reader(const std::string &name) : text_(read_file(VECTORS "/" + name)) {}

    /// Moves past the next `label`, if there is one.
    bool seek(const std::string &label) {
        const std::size_t found = text_.find(label, at_);
        at_ = found == std::string::npos ? at_ : found + label.size();
        return found != std::string::npos;
    }

    /// Whether the next `first` comes before the next `second`.
    [[nodiscard]] bool sees(const std::string &first, const std::string &second) const {
        return text_.find(first, at_) < text_.find(second, at_);
    }

    buffer hex(const std::string &label) {
        EXPECT_TRUE(seek(label)) << label;
        buffer bytes;
        for (; std::isxdigit(text_[at_]) != 0; at_ += 2) {
            bytes.push_back(
                static_cast<std::uint8_t>(std::stoi(text_.substr(at_, 2), nullptr, 16)));
        }
        return bytes;
    }

    coefficients list(const std::string &name) {
        EXPECT_TRUE(seek('"' + name + "\": [")) << name;
        std::istringstream items(text_.substr(at_, text_.find(']', at_) - at_));
        coefficients values;
        for (std::string item; std::getline(items, item, ',');) {
            values.push_back(static_cast<std::int16_t>(std::stoi(item)));
        }
        return values;
    }

private:
    std::string text_;
    std::size_t at_ = 0;
};

coefficients listed(std::span<const std::int16_t> values) { return {values.begin(), values.end()}; }

class known_answers : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(VECTORS)) {
            const char *ci = std::getenv("CI");
            ASSERT_STRNE(ci, "true") << "there is no " VECTORS;
            GTEST_SKIP() << "there is no " VECTORS;
        }
    }
};

/// The detached signature in a NIST signed message: a length, the salt, the message, a header and
/// the coefficients.
buffer detached(const buffer &joined, std::size_t message_len) {
    const lanner::bytes tail = lanner::bytes(joined).subspan(42 + message_len);
    buffer signature(joined.begin() + 1, joined.begin() + 42);
    signature[0] = tail[0] | 0x10;
    signature.insert(signature.end(), tail.begin() + 1, tail.end());
    return signature;
}

template <class Falcon>
void check_falcon(reader &intermediates) {
    reader records("falcon/falcon" + std::to_string(Falcon::degree) + "-KAT.rsp");
    int count = 0;
    for (; records.seek("count = "); ++count) {
        const buffer text = records.hex("msg = ");
        const buffer pk = records.hex("pk = ");
        const buffer sk = records.hex("sk = ");
        const buffer signature = detached(records.hex("sm = "), text.size());
        EXPECT_TRUE(Falcon::verify(pk, text, signature, lanner::form::compressed)) << count;
        EXPECT_FALSE(Falcon::verify(pk, message, signature)) << count;
        EXPECT_EQ(typename Falcon::signer(sk).public_key().to_bytes(), pk) << count;
        if (signature.size() > Falcon::signature_size) {
            EXPECT_STATUS(LANNER_ERR_FORM,
                          lanner::convert(Falcon::id, signature, lanner::form::padded));
        }
        if (count == 0) {
            const auto basis = Falcon::decode_private_key(sk);
            EXPECT_EQ(listed(basis.f()), intermediates.list("f"));
            EXPECT_EQ(listed(basis.g()), intermediates.list("g"));
            EXPECT_EQ(listed(basis.F()), intermediates.list("F"));
            EXPECT_EQ(listed(basis.G()), intermediates.list("G"));
            EXPECT_EQ(listed(Falcon::decode_signature(signature)), intermediates.list("s2"));
        }
    }
    EXPECT_EQ(count, 100);
}

TEST_F(known_answers, falcon) {
    reader intermediates("falcon/kat0-intermediates.json");
    check_falcon<lanner::falcon<512>>(intermediates);
    check_falcon<lanner::falcon<1024>>(intermediates);
}

/// A header byte, and then 14 bits for each coefficient.
buffer encoded(const coefficients &h) {
    buffer key(1 + (h.size() * 14 / 8));
    key[0] = h.size() == 512 ? 9 : 10;
    for (std::size_t bit = 0; bit < 14 * h.size(); ++bit) {
        if (((h[bit / 14] >> (13 - (bit % 14))) & 1) != 0) {
            key[1 + (bit / 8)] |= static_cast<std::uint8_t>(0x80U >> (bit % 8));
        }
    }
    return key;
}

/// Gives the number of signatures checked.
template <class Solmae>
int check_solmae(const std::string &file) {
    reader keys("solmae/" + file);
    int count = 0;
    while (keys.seek("\"G\"")) {
        const coefficients h = keys.list("h");
        const buffer pk = encoded(h);
        EXPECT_EQ(listed(Solmae::decode_public_key(pk)), h);
        for (bool first = true; keys.sees("\"message\"", "\"G\""); first = false, ++count) {
            const buffer text = keys.hex(R"("message": ")");
            const buffer signature = keys.hex(R"("signature": ")");
            EXPECT_TRUE(Solmae::verify(pk, text, signature)) << count;
            EXPECT_FALSE(Solmae::verify(pk, message, signature)) << count;
            if (first) {
                EXPECT_EQ(listed(Solmae::decode_signature(signature)), keys.list("s1"));
            }
        }
    }
    return count;
}

TEST_F(known_answers, solmae) {
    EXPECT_EQ(check_solmae<lanner::solmae<512>>("published_512.json"), 1);
    EXPECT_EQ(check_solmae<lanner::solmae<512>>("python_512.json"), 40);
    EXPECT_EQ(check_solmae<lanner::solmae<1024>>("python_1024.json"), 40);
}

/// These need no outside vectors: the library's own fixtures, which every release must reproduce.
TEST(frozen_answers, every_scheme) {
    const auto fixture_seed = lanner::bytes_of("the seed of Lanner's v1 fixtures");
    for (lanner_scheme number = 1; number <= LANNER_SCHEME_COUNT; ++number) {
        const lanner::scheme id{number};
        const auto fixture = [&](const char *kind) {
            const std::string file =
                read_file(FIXTURES "/" + std::string(lanner::name_of(id)) + kind);
            return buffer(file.begin(), file.end());
        };
        const lanner::verifier stored(id, fixture(".public"));
        EXPECT_TRUE(stored.verify(lanner::bytes_of("Lanner fixture"), fixture(".signature")));

        const auto key = lanner::signer::from_seed(id, fixture_seed, stored.uses());
        buffer private_key(lanner_private_key_size(number));
        key.to_bytes(private_key);
        EXPECT_EQ(private_key, fixture(".private"));
        EXPECT_EQ(key.public_key().to_bytes(), stored.to_bytes());
    }
}

} // namespace
