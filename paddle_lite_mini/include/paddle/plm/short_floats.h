// The floats of 16 bits, which compute as float and round to nearest even, and those of 8.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace paddle::plm {

template <class To, class From> To same_bits(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

struct HalfFormat {
    static constexpr int fraction_bits = 10;

    static float widen(uint16_t bits) {
        uint32_t rest = bits & 0x7FFFU;
        float size = rest >= 0x7C00  ? same_bits<float>(0x7F800000 | rest << 13)
                     : rest >= 0x400 ? same_bits<float>((rest << 13) + (112U << 23))
                                     : static_cast<float>(rest) * 0x1p-24F;
        return bits >> 15 ? -size : size;
    }

    static uint16_t narrow(float value) {
        float size = std::fabs(value);
        uint32_t bits = same_bits<uint32_t>(size), sign = same_bits<uint32_t>(value) >> 16 & 0x8000;
        if (bits > 0x7F800000) return sign | 0x7E00;
        if (size >= 65520.0F) return sign | 0x7C00;
        // The last place of 0.5 is that of a subnormal, so the addition does the rounding.
        if (size < 0x1p-14F) return sign | (same_bits<uint32_t>(size + 0.5F) & 0x7FF);
        return sign | (bits - (112U << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
    }
};

struct BrainFormat {
    static constexpr int fraction_bits = 7;

    static float widen(uint16_t bits) { return same_bits<float>(uint32_t{bits} << 16); }

    static uint16_t narrow(float value) {
        auto bits = same_bits<uint32_t>(value);
        if ((bits & 0x7FFFFFFF) > 0x7F800000) return bits >> 16 | 0x40;
        return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    }
};

template <class Format> struct ShortFloat {
    uint16_t x;

    ShortFloat() = default;
    template <class T, class = decltype(static_cast<float>(std::declval<T>()))>
    explicit ShortFloat(T value) : x(Format::narrow(static_cast<float>(value))) {}

    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    ShortFloat &operator=(T value) {
        x = ShortFloat(value).x;
        return *this;
    }

    operator float() const { return Format::widen(x); }
    ShortFloat operator-() const { return ShortFloat(-float(*this)); }

#define PLM_OPERATOR(sign)                                                                         \
    friend ShortFloat operator sign(ShortFloat a, ShortFloat b) {                                  \
        return ShortFloat(float(a) sign float(b));                                                 \
    }                                                                                              \
    ShortFloat &operator sign## = (float other) { return *this = float(*this) sign other; }
    PLM_OPERATOR(+)
    PLM_OPERATOR(-)
    PLM_OPERATOR(*)
    PLM_OPERATOR(/)
#undef PLM_OPERATOR
};

} // namespace paddle::plm

template <class Format> class std::numeric_limits<paddle::plm::ShortFloat<Format>> {
    using Float = paddle::plm::ShortFloat<Format>;
    static constexpr int fraction_bits = Format::fraction_bits;
    static constexpr int exponent_mask = 0x7FFF >> fraction_bits << fraction_bits;

    static constexpr Float with_bits(int bits) {
        Float value{};
        value.x = static_cast<uint16_t>(bits);
        return value;
    }

  public:
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,
                          is_exact = false, has_infinity = true, has_quiet_NaN = true;
    static constexpr int radix = 2, digits = fraction_bits + 1;
    static constexpr int digits10 = fraction_bits * 3 / 10, max_digits10 = digits10 + 2;
    static constexpr int max_exponent = 1 << (14 - fraction_bits), min_exponent = 3 - max_exponent;

    static constexpr Float denorm_min() { return with_bits(1); }
    static constexpr Float min() { return with_bits(1 << fraction_bits); }
    static constexpr Float max() { return with_bits(exponent_mask - 1); }
    static constexpr Float lowest() { return with_bits(0x8000 | (exponent_mask - 1)); }
    static constexpr Float infinity() { return with_bits(exponent_mask); }
    static constexpr Float quiet_NaN() { return with_bits(0x7FFF); }
    static Float epsilon() { return Float(1.0F / (1 << fraction_bits)); }
};

// Paddle adds this overload, so a kernel's std::max(x, std::abs(y)) sees one type.
// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
template <class Format> paddle::plm::ShortFloat<Format> abs(paddle::plm::ShortFloat<Format> value) {
    value.x &= 0x7FFF;
    return value;
}
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

namespace phi::dtype {

using float16 = paddle::plm::ShortFloat<paddle::plm::HalfFormat>;
using bfloat16 = paddle::plm::ShortFloat<paddle::plm::BrainFormat>;
using std::abs, std::isfinite, std::isinf, std::isnan;

inline float16 raw_uint16_to_float16(uint16_t bits) {
    return paddle::plm::same_bits<float16>(bits);
}
inline bfloat16 raw_uint16_to_bfloat16(uint16_t bits) {
    return paddle::plm::same_bits<bfloat16>(bits);
}

// These only hold their bits. Cast the tensor to compute with them.
struct float8_e4m3fn {
    uint8_t x;
};
struct float8_e5m2 {
    uint8_t x;
};

} // namespace phi::dtype
