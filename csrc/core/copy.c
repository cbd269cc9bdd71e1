#include "core/copy.h"

#include "core/evaluate.h"

#include <string.h>

static size_t byte_count(const View *view) {
    return (size_t)(view_count(view) * dtype_size(view->dtype));
}

// Copies a contiguous view into a new one of its dtype and shape on another device.
static Status transfer(const View *to, const View *from) {
    Device *sender = view_device(from), *receiver = view_device(to);
    if (byte_count(from) == 0) return OK;
    if (view_is_on_host(from))
        return receiver->upload(receiver, to->storage->memory, (size_t)to->offset, view_data(from),
                                byte_count(from));
    return sender->download(sender, from->storage->memory, (size_t)from->offset, view_data(to),
                            byte_count(from));
}

// Data is converted on the host side of a transfer, since only the host has every dtype.
static Status copy_across(View *copy, const View *source, Device *device, DType dtype) {
    SCOPED_VIEW(sent);
    SCOPED_VIEW(received);
    bool from_host = view_is_on_host(source);
    TRY(view_contiguous(&sent, source, view_device(source), from_host ? dtype : source->dtype));
    TRY(view_allocate(&received, from_host ? device : &host_device, sent.dtype, &sent.shape));
    TRY(transfer(&received, &sent));
    return view_contiguous(copy, &received, device, dtype);
}

// For a few elements in a row on the host, a program would take longer to set up than the work.
static bool is_short_run(const View *view) {
    enum { MOST_BYTES = 4096 };
    return view_is_on_host(view) && byte_count(view) <= MOST_BYTES && byte_count(view) > 0 &&
           view_is_contiguous(view);
}

Status view_copy(View *copy, const View *source, Device *device, DType dtype) {
    if (device != view_device(source)) return copy_across(copy, source, device, dtype);
    SCOPED_PROGRAM(program);
    SCOPED_VIEW(result);
    Value value;
    TRY(view_allocate(&result, device, dtype, &source->shape));
    if (dtype == source->dtype && is_short_run(source)) {
        memcpy(view_data(&result), view_data(source), byte_count(source));
    } else {
        TRY(program_load(&program, source, &value));
        TRY(program_store(&program, &value, &result));
        TRY(program_run(&program, &source->shape));
    }
    view_move(copy, &result);
    return OK;
}

Status view_contiguous(View *result, const View *source, Device *device, DType dtype) {
    if (device != view_device(source) || dtype != source->dtype || !view_is_contiguous(source))
        return view_copy(result, source, device, dtype);
    view_share(result, source);
    return OK;
}

Status view_assign(const View *target, const View *source) {
    if (view_matches(target, &host_device, source->dtype, &source->shape) && is_short_run(source) &&
        view_is_contiguous(target) && !target->storage->read_only) {
        memmove(view_data(target), view_data(source), byte_count(source));
        return OK;
    }
    View stretched = *source;
    TRY(view_broadcast(&stretched, &target->shape));
    SCOPED_VIEW(moved);
    if (view_device(source) != view_device(target)) {
        TRY(view_copy(&moved, source, view_device(target), target->dtype));
        source = &moved;
    }
    SCOPED_PROGRAM(program);
    Value value;
    TRY(program_load(&program, source, &value));
    return program_assign(&program, &value, target);
}

Status view_fill(const View *target, Scalar value) {
    if (value.kind <= KIND_INT && !value.beyond_int64 && value.integer == 0 &&
        is_short_run(target) && !target->storage->read_only) {
        memset(view_data(target), 0, byte_count(target));
        return OK;
    }
    SCOPED_PROGRAM(program);
    Value number = number_value(value);
    return program_assign(&program, &number, target);
}

Status view_replace_with_copy(View *view) {
    SCOPED_VIEW(old);
    view_move(&old, view);
    return view_copy(view, &old, view_device(&old), old.dtype);
}

Status view_convert(View *view, Device *device, DType dtype) {
    if (view_device(view) == device && view->dtype == dtype && view_is_contiguous(view)) return OK;
    SCOPED_VIEW(old);
    view_move(&old, view);
    return view_copy(view, &old, device, dtype);
}
