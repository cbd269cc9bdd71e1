// Paddle's complex number, whose parts are members.
#pragma once

#include <complex>
#include <type_traits>

namespace phi::dtype {

template <class T> struct complex {
    T real, imag;

    complex() = default;
    constexpr complex(T real_part, T imag_part) : real(real_part), imag(imag_part) {}
    template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
    constexpr complex(U value) : complex(static_cast<T>(value), 0) {}
    template <class U> complex(std::complex<U> z) : complex(z.real(), z.imag()) {}
    template <class U> explicit complex(complex<U> z) : complex(z.real, z.imag) {}

    template <class U> explicit operator std::complex<U>() const { return {U(real), U(imag)}; }
    template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
    explicit operator U() const {
        return std::is_same_v<U, bool> ? U(real != 0 || imag != 0) : U(real);
    }

#define PLM_OPERATOR(sign)                                                                         \
    friend complex operator sign(complex a, complex b) { return a.standard() sign b.standard(); }  \
    complex &operator sign## = (complex other) { return *this = *this sign other; }
    PLM_OPERATOR(+)
    PLM_OPERATOR(-)
    PLM_OPERATOR(*)
    PLM_OPERATOR(/)
#undef PLM_OPERATOR

    complex operator-() const { return {-real, -imag}; }
    friend bool operator==(complex a, complex b) { return a.real == b.real && a.imag == b.imag; }
    friend bool operator!=(complex a, complex b) { return !(a == b); }

    // As in Paddle, the order is that of the real parts.
    friend bool operator<(complex a, complex b) { return a.real < b.real; }
    friend bool operator<=(complex a, complex b) { return a.real <= b.real; }
    friend bool operator>(complex a, complex b) { return a.real > b.real; }
    friend bool operator>=(complex a, complex b) { return a.real >= b.real; }

    friend std::ostream &operator<<(std::ostream &stream, complex z) {
        return stream << z.standard();
    }

    std::complex<T> standard() const { return {real, imag}; }
};

template <class T> T abs(complex<T> z) { return std::abs(z.standard()); }
template <class T> T arg(complex<T> z) { return std::arg(z.standard()); }
template <class T> complex<T> conj(complex<T> z) { return {z.real, -z.imag}; }
template <class T> complex<T> exp(complex<T> z) { return std::exp(z.standard()); }
template <class T> complex<T> log(complex<T> z) { return std::log(z.standard()); }
template <class T> complex<T> sqrt(complex<T> z) { return std::sqrt(z.standard()); }

template <class T> complex<T> sin(complex<T> z) { return std::sin(z.standard()); }
template <class T> complex<T> cos(complex<T> z) { return std::cos(z.standard()); }
template <class T> complex<T> tanh(complex<T> z) { return std::tanh(z.standard()); }
template <class T> complex<T> pow(complex<T> z, complex<T> power) {
    return std::pow(z.standard(), power.standard());
}

} // namespace phi::dtype

// As in Paddle, so that one kernel serves real and complex dtypes.
// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
template <class T> bool isnan(phi::dtype::complex<T> z) { return isnan(z.real) || isnan(z.imag); }
template <class T> bool isinf(phi::dtype::complex<T> z) { return isinf(z.real) || isinf(z.imag); }
template <class T> bool isfinite(phi::dtype::complex<T> z) {
    return isfinite(z.real) && isfinite(z.imag);
}
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
