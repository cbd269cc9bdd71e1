// The way from C++ into the C API, and the exception that carries a failure back to Python.
#pragma once

#include <paddle_lite_mini.h>

#include <exception>
#include <memory>
#include <utility>

#include "text.h"

// Else the loader would give all the extensions in a process one copy of a static variable.
#define PLM_LOCAL __attribute__((visibility("hidden")))

namespace paddle::plm {

// Python ends a daemon thread that wants the lock during exit by unwinding it, which a destructor
// or a `catch (...)` would turn into an abort. Such a thread waits here for the process to end.
template <class Function, class... Arguments>
auto enter(Function function, Arguments... arguments) noexcept {
    try {
        return function(arguments...);
    } catch (...) {
        for (;;) pause();
    }
}

class Failure : public std::exception {
  public:
    Failure(PlmErrorKind kind, std::string message)
        : state_(new State{kind, std::move(message), nullptr}) {}
    [[gnu::cold]] explicit Failure(PlmError *error);

    const char *what() const noexcept override { return state_->message.c_str(); }
    PlmErrorKind kind() const { return state_->kind; }

    // The Python exception behind this one, or null. The caller then owns it.
    PlmError *take_error() const { return std::exchange(state_->error, nullptr); }

  private:
    struct State {
        PlmErrorKind kind;
        std::string message;
        PlmError *error;
        [[gnu::cold]] ~State();
    };
    std::shared_ptr<State> state_;
};

[[noreturn, gnu::cold]] inline void fail(PlmErrorKind kind, Parts parts) {
    throw Failure(kind, join(parts));
}

// The first call comes while the extension is imported, so the lock is held.
// Whoever holds a handle or an error knows that this is not null.
PLM_LOCAL inline const PlmApi *imported_api() noexcept {
    static const PlmApi *const table = plm_import();
    return table;
}

PLM_LOCAL inline const PlmApi &api() {
    const PlmApi *table = imported_api();
    if (!table) fail(PLM_RUNTIME_ERROR, {"paddle_lite_mini cannot be imported"});
    return *table;
}

inline Failure::Failure(PlmError *error) : state_(new State{PLM_RUNTIME_ERROR, {}, error}) {
    char text[1024];
    enter(api().error_text, error, text, sizeof text);
    state_->message = text;
}

inline Failure::State::~State() {
    if (error) enter(imported_api()->release_error, error);
}

// Calls a function of the C API that can fail.
template <class Function, class... Arguments>
void attempt(Function function, Arguments... arguments) {
    if (PlmError *error = enter(function, arguments...)) throw Failure(error);
}

} // namespace paddle::plm
