// What the C++ tests share.

#ifndef SUPPORT_HPP
#define SUPPORT_HPP

#include <gtest/gtest.h>
#include <lanner.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

using buffer = std::vector<std::uint8_t>;

inline constexpr std::array<std::uint8_t, LANNER_SEED_SIZE> seed{7};
inline const lanner::bytes message = lanner::bytes_of("a message of some length");
inline const lanner::bytes other_message = lanner::bytes_of("another message");

/// The status of the `lanner::error` that `action` throws, or `LANNER_OK`.
template <class Action>
lanner_status status_of(Action action) {
    try {
        action();
        return LANNER_OK;
    } catch (const lanner::error &error) {
        return error.status();
    }
}

#define EXPECT_STATUS(expected, ...) EXPECT_EQ(status_of([&] { (void)(__VA_ARGS__); }), expected)

inline std::string read_file(const std::filesystem::path &path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

/// A new directory, removed with its content.
class scratch_directory {
public:
    scratch_directory() : path_(testing::TempDir() + "lanner-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::runtime_error("cannot make " + path_);
        }
    }
    scratch_directory(const scratch_directory &) = delete;
    scratch_directory &operator=(const scratch_directory &) = delete;
    ~scratch_directory() { std::filesystem::remove_all(path_); }

    std::string operator/(const std::string &name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

#endif
