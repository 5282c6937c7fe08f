// Calls a C function with each of its arguments wrong in turn, in each way, and then with none.

#ifndef FAULTS_HPP
#define FAULTS_HPP

#include "support.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

/// One or more C arguments that belong together: good values, and bad ones with their statuses.
template <class... Types>
struct parameter {
    using values = std::tuple<Types...>;

    values good;
    std::vector<std::pair<values, lanner_status>> bad;
    /// Before and after each call that must fail.
    std::function<void()> prepare = [] {};
    std::function<void(lanner_status)> inspect = [](lanner_status) {};
};

template <class T>
parameter<T> one_of(T good, std::initializer_list<T> bad = {}, lanner_status status = LANNER_OK) {
    parameter<T> result{{good}, {}};
    for (const T value : bad) {
        result.bad.push_back({{value}, status});
    }
    return result;
}

template <class T>
parameter<T *> pointer(T *good) {
    return one_of<T *>(good, {nullptr}, LANNER_ERR_NULL_POINTER);
}

template <class T>
parameter<T *, std::size_t> array(T *data, std::size_t len) {
    return {{data, len},
            {{{nullptr, len}, LANNER_ERR_NULL_POINTER},
             {{data, SIZE_MAX}, LANNER_ERR_INVALID_ARGUMENT},
             {{data, (SIZE_MAX / 2 / sizeof(T)) + 1}, LANNER_ERR_INVALID_ARGUMENT}}};
}

/// An input. If one element fewer is wrong, `if_short` says how.
template <class Range>
auto in(const Range &range, lanner_status if_short = LANNER_OK) {
    auto result = array(std::data(range), std::size(range));
    if (if_short != LANNER_OK) {
        result.bad.push_back({{std::data(range), std::size(range) - 1}, if_short});
    }
    return result;
}

/// An output of just the capacity needed, which a call that fails leaves alone.
template <class T = std::uint8_t>
parameter<T *, std::size_t> out(std::size_t needed) {
    const auto storage = std::make_shared<std::vector<T>>(needed, T{85});
    auto result = array(storage->data(), needed);
    result.bad.push_back({{storage->data(), needed - 1}, LANNER_ERR_BUFFER_TOO_SMALL});
    result.bad.push_back({{nullptr, 0}, LANNER_ERR_BUFFER_TOO_SMALL});
    result.inspect = [storage](lanner_status) {
        EXPECT_EQ(*storage, std::vector<T>(storage->size(), T{85}));
    };
    return result;
}

/// The place for an output's length.
inline parameter<std::size_t *> length(std::size_t needed) {
    const auto len = std::make_shared<std::size_t>();
    auto result = pointer(len.get());
    result.prepare = [len] { *len = 1; };
    result.inspect = [len, needed](lanner_status status) {
        EXPECT_EQ(*len, status == LANNER_ERR_BUFFER_TOO_SMALL ? needed : 0);
    };
    return result;
}

/// The place for a new handle, which a call that fails sets to null.
template <class T>
parameter<T **> made(void (*free)(T *)) {
    const std::shared_ptr<T *> handle(new T *, [free](T **place) {
        free(*place);
        delete place;
    });
    auto result = pointer(handle.get());
    result.prepare = [handle] { *handle = reinterpret_cast<T *>(handle.get()); };
    result.inspect = [handle](lanner_status) { EXPECT_EQ(*handle, nullptr); };
    return result;
}

class fault_test : public testing::Test {
protected:
    /// The functions tried so far.
    std::set<std::string> tried;

    /// `finally` is the status of the last call, with good arguments: `LANNER_OK` shows that the
    /// others spent nothing.
    template <class Function, class... Parameters>
    void try_each_fault(const std::string &name, Function function, lanner_status finally,
                        const Parameters &...parameters) {
        SCOPED_TRACE(name);
        tried.insert(name);
        const auto call_with = [&](const auto &target, const auto &values) {
            return std::apply(function, std::tuple_cat(choose(parameters, target, values)...));
        };
        const auto try_faults_of = [&](const auto &target) {
            for (const auto &[values, expected] : target.bad) {
                (parameters.prepare(), ...);
                report(call_with(target, values), expected, &target,
                       {{&parameters, parameters.inspect}...});
            }
        };
        (try_faults_of(parameters), ...);
        EXPECT_EQ(std::apply(function, std::tuple_cat(parameters.good...)), finally)
            << lanner_last_error();
    }

private:
    using inspection = std::pair<const void *, std::function<void(lanner_status)>>;

    template <class Parameter, class Target>
    static auto choose(const Parameter &candidate, const Target &target,
                       const typename Target::values &values) {
        if constexpr (std::is_same_v<Parameter, Target>) {
            return &candidate == &target ? values : candidate.good;
        } else {
            return candidate.good;
        }
    }

    static void report(lanner_status status, lanner_status expected, const void *target,
                       std::initializer_list<inspection> inspections) {
        EXPECT_EQ(status, expected) << lanner_last_error();
        EXPECT_STRNE(lanner_last_error(), "");
        for (const auto &[source, inspect] : inspections) {
            // A null pointer in this parameter's place cannot have been written through.
            if (source != target || status != LANNER_ERR_NULL_POINTER) {
                inspect(status);
            }
        }
    }
};

#endif
