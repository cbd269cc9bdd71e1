// Messages made of values of any type.
#pragma once

#include <cstring>
#include <initializer_list>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace paddle::plm {

template <class T, class = void> inline constexpr bool is_printable = false;
template <class T>
inline constexpr bool is_printable<
    T, std::void_t<decltype(std::declval<std::ostream &>() << std::declval<const T &>())>> = true;

template <class T> void print(std::ostream &stream, const T &value) {
    if constexpr (is_printable<T>)
        stream << value;
    else if constexpr (std::is_enum_v<T>)
        stream << static_cast<long long>(value);
    else
        stream << '?';
}

template <class T> void print(std::ostream &stream, const std::vector<T> &values) {
    stream << '[';
    for (size_t i = 0; i < values.size(); i++) print<T>(stream << (i ? ", " : ""), values[i]);
    stream << ']';
}

// A borrowed value of any type, so that the code which builds a message is compiled once.
class Part {
  public:
    template <class T>
    Part(const T &value)
        : value_(&value), print_([](std::ostream &stream, const void *erased) {
              print(stream, *static_cast<const T *>(erased));
          }) {}
    Part(const char *text)
        : value_(text ? text : "(null)"), print_([](std::ostream &stream, const void *erased) {
              stream << static_cast<const char *>(erased);
          }) {}

    void print_to(std::ostream &stream) const { print_(stream, value_); }

  private:
    const void *value_;
    void (*print_)(std::ostream &, const void *);
};

using Parts = std::initializer_list<Part>;

[[gnu::cold]] inline std::string join(Parts parts) {
    std::ostringstream stream;
    for (const Part &part : parts) part.print_to(stream);
    return stream.str();
}

// As printf, but a value prints by its own type, so "%d" takes a string or a shape too.
[[gnu::cold]] inline std::string format(const std::string &pattern, Parts parts) {
    std::string text;
    const Part *next = parts.begin();
    for (const char *at = pattern.c_str(); *at; at++) {
        if (at[0] == '%' && at[1] == '%') {
            text += *at++;
            continue;
        }
        const char *letter = *at == '%' ? at + 1 + std::strspn(at + 1, "-+#.0123456789hljzt") : "";
        if (!*letter || next == parts.end()) {
            text += *at;
            continue;
        }
        std::ostringstream stream;
        const char *width = at + 1 + std::strspn(at + 1, "-+#0");
        auto has_flag = [&](char flag) { return std::memchr(at, flag, width - at) != nullptr; };
        if (has_flag('+')) stream << std::showpos;
        if (has_flag('-'))
            stream << std::left;
        else if (has_flag('0'))
            stream << std::internal, stream.fill('0');
        stream.width(std::strtol(width, nullptr, 10));
        if (const char *point = std::strchr(at, '.'); point && point < letter)
            stream.precision(std::strtol(point + 1, nullptr, 10));
        if (*letter == 'f') stream << std::fixed;
        if (*letter == 'e') stream << std::scientific;
        if (*letter == 'x') stream << std::hex;
        next++->print_to(stream);
        text += stream.str();
        at = letter;
    }
    return text;
}

} // namespace paddle::plm
