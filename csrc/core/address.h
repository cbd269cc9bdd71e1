// The name of a device, which can be made and compared where the device is absent.
#pragma once

#include "core/device.h"

typedef enum { PLACE_CPU, PLACE_GPU, PLACE_OPENCL, PLACE_METAL, PLACE_KIND_COUNT } PlaceKind;

typedef struct {
    PlaceKind kind;
    int index;
} Address;

extern const char *const place_kind_names[PLACE_KIND_COUNT];

// Whether the text is a name such as "cpu", "gpu:1" or "CUDA", and of what.
bool address_from_name(const char *text, size_t length, Address *address);

Address device_address(const Device *device);
