// Schemes, errors and random sources. Include <lanner.hpp>.

#ifndef LANNER_COMMON_HPP
#define LANNER_COMMON_HPP

#include "../lanner.h"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lanner {

using bytes = std::span<const std::uint8_t>;
using mutable_bytes = std::span<std::uint8_t>;

/// Text as a message, without its terminator.
inline bytes bytes_of(std::string_view text) noexcept {
    return {reinterpret_cast<const std::uint8_t *>(text.data()), text.size()};
}

enum class scheme : lanner_scheme {
    /// For reading a key file: whichever scheme the file names.
    any = LANNER_ANY_SCHEME,
    falcon_512 = LANNER_FALCON_512,
    falcon_1024 = LANNER_FALCON_1024,
    solmae_512 = LANNER_SOLMAE_512,
    solmae_1024 = LANNER_SOLMAE_1024,
    online_falcon_512 = LANNER_ONLINE_FALCON_512,
    online_falcon_1024 = LANNER_ONLINE_FALCON_1024,
    online_falcon_512_roundoff = LANNER_ONLINE_FALCON_512_ROUNDOFF,
    algorand_falcon_1024 = LANNER_ALGORAND_FALCON_1024,
};

/// An encoding of a signature; see `LANNER_FORM_DEFAULT`.
enum class form : lanner_form {
    /// For verifying: padded or compressed. For writing: the key's default.
    any = LANNER_FORM_DEFAULT,
    compressed = LANNER_FORM_COMPRESSED,
    padded = LANNER_FORM_PADDED,
    constant_time = LANNER_FORM_CONSTANT_TIME,
};

/// Any failure but a signature that does not verify. `what()` names the cause.
class error : public std::runtime_error {
public:
    error(lanner_status status, const char *cause) : std::runtime_error(cause), status_(status) {}

    /// One of the `LANNER_ERR_` codes.
    [[nodiscard]] lanner_status status() const noexcept { return status_; }

private:
    lanner_status status_;
};

namespace detail {

constexpr lanner_scheme raw(scheme id) noexcept { return static_cast<lanner_scheme>(id); }
constexpr lanner_form raw(form id) noexcept { return static_cast<lanner_form>(id); }

inline void check(lanner_status status) {
    if (status != LANNER_OK) [[unlikely]] {
        throw error(status, lanner_last_error());
    }
}

inline bool verdict(lanner_status status) {
    if (status == LANNER_ERR_INVALID_SIGNATURE) {
        return false;
    }
    check(status);
    return true;
}

/// Calls a C function whose last parameters are an output, and gives the length written.
template <class Function, class... Arguments>
std::size_t write(mutable_bytes out, Function function, Arguments... arguments) {
    std::size_t len = 0;
    check(function(arguments..., out.data(), out.size(), &len));
    return len;
}

/// `write`, to a new vector.
template <class Function, class... Arguments>
std::vector<std::uint8_t> collect(std::size_t capacity, Function function, Arguments... arguments) {
    std::vector<std::uint8_t> out(capacity);
    out.resize(write(out, function, arguments...));
    return out;
}

/// Owns a C handle. One that was moved from is empty, and using it throws.
template <class T, void (*Free)(T *)>
class owner {
public:
    using native_handle_type = T *;

    /// Takes over a handle from the C interface.
    explicit owner(T *handle) noexcept : handle_(handle) {}

    /// The handle, for the C interface. It stays this object's.
    [[nodiscard]] T *native_handle() const noexcept { return handle_.get(); }

private:
    struct deleter {
        void operator()(T *handle) const noexcept { Free(handle); }
    };
    std::unique_ptr<T, deleter> handle_;
};

/// Calls a C function whose last parameter receives a handle, and gives the handle's owner.
template <class Owner, class Function, class... Arguments>
Owner make(Function function, Arguments... arguments) {
    typename Owner::native_handle_type handle = nullptr;
    check(function(arguments..., &handle));
    return Owner(handle);
}

} // namespace detail

/// A parameter that takes the caller's random source: a callable that fills `mutable_bytes` from a
/// cryptographic generator and returns nothing. It reports failure by throwing, and the exception
/// comes out of the call that used it. Left out, it is the operating system's source.
///
/// It only refers to the callable, so it is for passing, not for keeping.
class random_source {
public:
    random_source() noexcept = default;

    template <std::invocable<mutable_bytes> Fill>
        requires std::is_void_v<std::invoke_result_t<Fill, mutable_bytes>>
    random_source(Fill &&fill) noexcept // NOLINT(misc-explicit-constructor): like std::function
        : call_(&call<std::remove_reference_t<Fill>>) {
        if constexpr (std::is_function_v<std::remove_reference_t<Fill>>) {
            fill_ = reinterpret_cast<const void *>(&fill);
        } else {
            fill_ = std::addressof(fill);
        }
    }

    /// Gives what `use` returns when passed this source in its C form.
    template <class Use>
    auto lend(Use use) const {
        if (call_ == nullptr) {
            return use(nullptr);
        }
        loan state{this, nullptr};
        const lanner_random random{&loan::fill, &state};
        try {
            return use(&random);
        } catch (const error &) {
            if (state.thrown) {
                std::rethrow_exception(state.thrown);
            }
            throw;
        }
    }

private:
    /// No exception may cross the library, so one waits here.
    struct loan {
        const random_source *source;
        std::exception_ptr thrown;

        static int fill(void *context, std::uint8_t *out, std::size_t len) noexcept {
            auto &self = *static_cast<loan *>(context);
            try {
                self.source->call_(self.source->fill_, {out, len});
                return 0;
            } catch (...) {
                self.thrown = std::current_exception();
                return 1;
            }
        }
    };

    /// `Fill` is const if the callable was, so the cast restores its own type.
    template <class Fill>
    static void call(const void *fill, mutable_bytes out) {
        (*reinterpret_cast<Fill *>(const_cast<void *>(fill)))(out);
    }

    void (*call_)(const void *, mutable_bytes) = nullptr;
    const void *fill_ = nullptr;
};

/// A scheme by its name, such as "falcon-512".
[[nodiscard]] inline scheme scheme_from_name(std::string_view name) {
    lanner_scheme id = LANNER_ANY_SCHEME;
    detail::check(lanner_scheme_from_name(name.data(), name.size(), &id));
    return scheme{id};
}

/// The name of a scheme; empty for `scheme::any`.
[[nodiscard]] inline std::string_view name_of(scheme id) noexcept {
    const char *name = lanner_scheme_name(detail::raw(id));
    return name == nullptr ? "" : name;
}

/// Sets a secret to zero in a way that the compiler cannot remove.
inline void wipe(std::span<std::byte> secret) noexcept {
    lanner_wipe(secret.data(), secret.size());
}
inline void wipe(mutable_bytes secret) noexcept { wipe(std::as_writable_bytes(secret)); }

} // namespace lanner

#endif
