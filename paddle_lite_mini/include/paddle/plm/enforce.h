// Paddle's macros that check and throw.
#pragma once

#include "bridge.h"

namespace common {

class ErrorSummary {
  public:
    ErrorSummary(PlmErrorKind kind, std::string message)
        : kind_(kind), message_(std::move(message)) {}
    template <class... Values>
    explicit ErrorSummary(const std::string &pattern, const Values &...values)
        : ErrorSummary(PLM_OS_ERROR, paddle::plm::format(pattern, {values...})) {}

    PlmErrorKind kind() const { return kind_; }
    const std::string &error_message() const { return message_; }
    const std::string &to_string() const { return message_; }

  private:
    PlmErrorKind kind_;
    std::string message_;
};

namespace errors {

#define PLM_ERROR(name, kind)                                                                      \
    template <class... Values>                                                                     \
    ErrorSummary name(const std::string &pattern, const Values &...values) {                       \
        return {kind, paddle::plm::format(pattern, {values...})};                                  \
    }
PLM_ERROR(AlreadyExists, PLM_RUNTIME_ERROR)
PLM_ERROR(ExecutionTimeout, PLM_RUNTIME_ERROR)
PLM_ERROR(External, PLM_OS_ERROR)
PLM_ERROR(Fatal, PLM_SYSTEM_ERROR)
PLM_ERROR(InvalidArgument, PLM_VALUE_ERROR)
PLM_ERROR(InvalidType, PLM_TYPE_ERROR)
PLM_ERROR(NotFound, PLM_RUNTIME_ERROR)
PLM_ERROR(OutOfRange, PLM_INDEX_ERROR)
PLM_ERROR(PermissionDenied, PLM_RUNTIME_ERROR)
PLM_ERROR(PreconditionNotMet, PLM_RUNTIME_ERROR)
PLM_ERROR(ResourceExhausted, PLM_MEMORY_ERROR)
PLM_ERROR(Unavailable, PLM_RUNTIME_ERROR)
PLM_ERROR(Unimplemented, PLM_NOT_IMPLEMENTED_ERROR)
#undef PLM_ERROR

} // namespace errors

namespace enforce {
using EnforceNotMet = paddle::plm::Failure;
}

using PD_Exception = paddle::plm::Failure;

} // namespace common

namespace phi {
namespace errors = common::errors;
namespace enforce = common::enforce;
using common::ErrorSummary;
} // namespace phi

namespace paddle {
using common::PD_Exception;

namespace string {
template <class... Values>
std::string Sprintf(const std::string &pattern, const Values &...values) {
    return plm::format(pattern, {values...});
}
} // namespace string
} // namespace paddle

namespace paddle::plm {

[[noreturn, gnu::cold]] inline void throw_at(const char *file, int line, PlmErrorKind kind,
                                             const std::string &message) {
    fail(kind, {message, " [", file, ":", line, "]"});
}

[[noreturn, gnu::cold]] inline void throw_at(const char *file, int line,
                                             const common::ErrorSummary &error, Parts hint = {}) {
    throw_at(file, line, error.kind(), error.error_message() + join(hint));
}

template <class... Values> std::string message_or(const char *fallback, const Values &...values) {
    return sizeof...(values) ? join({values...}) : fallback;
}

} // namespace paddle::plm

#define PLM_THROW_PARTS(...)                                                                       \
    ::paddle::plm::throw_at(__FILE__, __LINE__, PLM_OS_ERROR,                                      \
                            ::paddle::plm::message_or(__VA_ARGS__))

#define PD_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define PD_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)

#define PD_THROW(...)                                                                              \
    do {                                                                                           \
        PLM_THROW_PARTS("An error occurred." __VA_OPT__(, ) __VA_ARGS__);                          \
    } while (0)

#define PD_CHECK(condition, ...)                                                                   \
    do {                                                                                           \
        if (PD_UNLIKELY(!(condition)))                                                             \
            PLM_THROW_PARTS("Expected " #condition ", but it's not satisfied." __VA_OPT__(, )      \
                                __VA_ARGS__);                                                      \
    } while (0)

#define PADDLE_THROW(...)                                                                          \
    do {                                                                                           \
        ::paddle::plm::throw_at(__FILE__, __LINE__, ::common::ErrorSummary(__VA_ARGS__));          \
    } while (0)

// Paddle ends the process here.
#define PADDLE_FATAL(...)                                                                          \
    PADDLE_THROW(::common::errors::Fatal(::common::ErrorSummary(__VA_ARGS__).error_message()))

#define PADDLE_ENFORCE(condition, ...)                                                             \
    do {                                                                                           \
        if (PD_UNLIKELY(!(condition))) PADDLE_THROW(__VA_ARGS__);                                  \
    } while (0)

#define PADDLE_ENFORCE_NOT_NULL(pointer, ...) PADDLE_ENFORCE((pointer) != nullptr, __VA_ARGS__)

#define PLM_ENFORCE(a, relation, b, ...)                                                           \
    do {                                                                                           \
        auto plm_left = (a);                                                                       \
        auto plm_right = (b);                                                                      \
        if (PD_UNLIKELY(!(plm_left relation plm_right)))                                           \
            ::paddle::plm::throw_at(__FILE__, __LINE__, ::common::ErrorSummary(__VA_ARGS__),       \
                                    {" (expected " #a " " #relation " " #b ", but they are ",      \
                                     plm_left, " and ", plm_right, ")"});                          \
    } while (0)

#define PADDLE_ENFORCE_EQ(a, b, ...) PLM_ENFORCE(a, ==, b, __VA_ARGS__)
#define PADDLE_ENFORCE_NE(a, b, ...) PLM_ENFORCE(a, !=, b, __VA_ARGS__)
#define PADDLE_ENFORCE_GT(a, b, ...) PLM_ENFORCE(a, >, b, __VA_ARGS__)
#define PADDLE_ENFORCE_GE(a, b, ...) PLM_ENFORCE(a, >=, b, __VA_ARGS__)
#define PADDLE_ENFORCE_LT(a, b, ...) PLM_ENFORCE(a, <, b, __VA_ARGS__)
#define PADDLE_ENFORCE_LE(a, b, ...) PLM_ENFORCE(a, <=, b, __VA_ARGS__)
#define PADDLE_ENFORCE_LE_INT_MAX(value, name)                                                     \
    PADDLE_ENFORCE_LE(value, INT_MAX,                                                              \
                      ::common::errors::InvalidArgument("%s does not fit in an int", name))
