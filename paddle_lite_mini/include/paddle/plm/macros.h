// Paddle's annotations, which a file may have defined before it includes this.
#pragma once

#ifndef HOSTDEVICE
#define HOSTDEVICE
#endif

#ifndef LIKELY
#define LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

#ifndef UNLIKELY
#define UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif

#ifndef PADDLE_RESTRICT
#define PADDLE_RESTRICT __restrict__
#endif

#ifndef UNUSED
#define UNUSED __attribute__((unused))
#endif
