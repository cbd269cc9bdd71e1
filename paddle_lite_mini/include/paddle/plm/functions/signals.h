// Frames of a signal, and their Fourier transforms.
#pragma once

#include "../call.h"

namespace paddle::experimental {

inline Tensor frame(const Tensor &x, int frame_length, int hop_length, int axis = -1) {
    return plm::call("signal.frame", {x, frame_length, hop_length, axis});
}
inline Tensor overlap_add(const Tensor &x, int hop_length, int axis = -1) {
    return plm::call("signal.overlap_add", {x, hop_length, axis});
}
inline Tensor stft(const Tensor &x, const Tensor &window, int n_fft, int hop_length,
                   bool normalized, bool onesided) {
    return plm::call("signal.stft",
                     {x, n_fft, hop_length, none, window, false, "reflect", normalized, onesided});
}

} // namespace paddle::experimental
