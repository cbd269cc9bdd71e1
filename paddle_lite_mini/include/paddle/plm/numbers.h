// Scalar and IntArray: the parameters that take any number, and any list of integers.
#pragma once

#include "data_type.h"
#include "ddim.h"

namespace paddle {
class Tensor;
}

namespace paddle::experimental {

class Scalar {
  public:
    Scalar() = default;
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> Scalar(T value) {
        if constexpr (std::is_integral_v<T>) {
            dtype_ = std::is_same_v<T, bool> ? DataType::BOOL : DataType::INT64;
            integer_ = value; // NOLINT(bugprone-signed-char-misuse): an int8_t is a number
        }
        real_ = static_cast<double>(value);
    }
    template <class Format> Scalar(plm::ShortFloat<Format> value) : real_(float(value)) {}
    template <class T>
    Scalar(phi::dtype::complex<T> z) : dtype_(DataType::COMPLEX128), real_(z.real), imag_(z.imag) {}
    template <class T> Scalar(std::complex<T> z) : Scalar(phi::dtype::complex<T>(z)) {}
    Scalar(const Tensor &tensor); // of one element

    // The widest dtype of the number's kind.
    DataType dtype() const { return dtype_; }

    template <class T> T to() const {
        if constexpr (std::is_same_v<T, complex64> || std::is_same_v<T, complex128>)
            return T(real_, imag_);
        else
            return plm::is_integral(dtype_) ? static_cast<T>(integer_) : static_cast<T>(real_);
    }

  private:
    DataType dtype_ = DataType::FLOAT64;
    int64_t integer_ = 0;
    double real_ = 0, imag_ = 0;
};

class IntArray {
  public:
    IntArray() = default;
    IntArray(std::initializer_list<int64_t> values) : values_(values) {}
    template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
    IntArray(const std::vector<Integer> &values) : values_(values.begin(), values.end()) {}
    template <class Integer>
    IntArray(const Integer *values, int64_t count) : values_(values, values + count) {}
    IntArray(const common::DDim &dims) : IntArray(dims.Get(), dims.size()) {}
    IntArray(const Tensor &tensor);
    IntArray(const std::vector<Tensor> &tensors); // of one element each

    size_t size() const { return values_.size(); }
    int64_t operator[](size_t index) const { return values_.at(index); }
    const std::vector<int64_t> &GetData() const { return values_; }

  private:
    std::vector<int64_t> values_;
};

} // namespace paddle::experimental

namespace paddle {
using experimental::IntArray, experimental::Scalar;
}

namespace phi {
using paddle::IntArray, paddle::Scalar;
}
