// Paddle's optional. Reading an empty one throws, since it comes from a caller's None.
#pragma once

#include <optional>

#include "bridge.h"

namespace paddle {

inline constexpr struct none_t {
} none;

template <class T> class optional {
  public:
    optional(none_t = {}) {}
    optional(const T &value) : value_(value) {}
    optional(bool is_given, const T &value) : optional(is_given ? optional(value) : optional()) {}

    bool is_initialized() const { return value_.has_value(); }
    explicit operator bool() const { return is_initialized(); }
    friend bool operator==(const optional &value, none_t) { return !value; }
    friend bool operator!=(const optional &value, none_t) { return value.is_initialized(); }
    friend bool operator==(none_t, const optional &value) { return !value; }
    friend bool operator!=(none_t, const optional &value) { return value.is_initialized(); }

    const T *get_ptr() const { return value_ ? &*value_ : nullptr; }
    T *get_ptr() { return value_ ? &*value_ : nullptr; }
    const T &get() const { return *present(get_ptr()); }
    T &get() { return *present(get_ptr()); }
    const T &operator*() const { return get(); }
    T &operator*() { return get(); }
    const T *operator->() const { return &get(); }
    T *operator->() { return &get(); }
    T get_value_or(const T &fallback) const { return value_ ? *value_ : fallback; }
    void reset() { value_.reset(); }

  private:
    template <class Pointer> static Pointer present(Pointer pointer) {
        if (!pointer) plm::fail(PLM_VALUE_ERROR, {"it read an optional value that is None"});
        return pointer;
    }

    std::optional<T> value_;
};

template <class T> optional<T> make_optional(const T &value) { return value; }
template <class T> optional<T> make_optional(bool is_given, const T &value) {
    return {is_given, value};
}

} // namespace paddle
