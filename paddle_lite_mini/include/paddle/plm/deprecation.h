// The spellings of 2021. A use is only noted, and the op warns once its kernel has returned: a loop
// then warns once, and no `catch` in the kernel can swallow a warning that is an error.
#pragma once

#include "bridge.h"

namespace paddle::plm {

enum OldSpelling {
    PLACE_TYPE,
    PLACE_CONSTRUCTOR,
    MUTABLE_DATA,
    RESHAPE,
    TYPED_COPY,
    OLD_SPELLINGS
};

PLM_LOCAL inline thread_local unsigned old_spellings_used = 0;

inline void note(OldSpelling spelling) { old_spellings_used |= 1U << spelling; }

[[gnu::cold]] inline void warn_of_old_spellings() {
    static constexpr const char *advice[OLD_SPELLINGS][2] = {
        {"paddle::PlaceType", "paddle::CPUPlace(), paddle::GPUPlace(), is_cpu() or is_gpu()"},
        {"paddle::Tensor(place)", "paddle::empty(shape, dtype, place)"},
        {"Tensor::mutable_data<T>()", "paddle::empty(shape, dtype, place) and data<T>()"},
        {"Tensor::reshape(shape)", "paddle::reshape(x, shape)"},
        {"Tensor::copy_to<T>(place)", "copy_to(place, blocking)"},
    };
    unsigned used = std::exchange(old_spellings_used, 0);
    for (int spelling = 0; spelling < OLD_SPELLINGS; spelling++)
        if (used >> spelling & 1)
            attempt(api().warn_deprecated, advice[spelling][0], advice[spelling][1]);
}

} // namespace paddle::plm
