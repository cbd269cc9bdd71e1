#include "core/address.h"

#include <stdlib.h>
#include <string.h>

const char *const place_kind_names[PLACE_KIND_COUNT] = {"cpu", "gpu", "opencl", "metal"};

// In either case.
static bool spells(const char *text, size_t length, const char *word) {
    if (length != strlen(word)) return false;
    for (size_t i = 0; i < length; i++)
        if (text[i] != word[i] && text[i] != word[i] - 'a' + 'A') return false;
    return true;
}

static bool read_kind(const char *text, size_t length, PlaceKind *kind) {
    for (*kind = 0; *kind < PLACE_KIND_COUNT; ++*kind)
        if (spells(text, length, place_kind_names[*kind])) return true;
    *kind = PLACE_GPU;
    return spells(text, length, "cuda");
}

bool address_from_name(const char *text, size_t length, Address *address) {
    size_t kind_length = strcspn(text, ":");
    address->index = 0;
    if (strlen(text) != length || !read_kind(text, kind_length, &address->kind)) return false;
    if (kind_length == length) return true;
    const char *number = text + kind_length + 1;
    size_t digits = length - kind_length - 1;
    if (digits == 0 || digits > 9 || strspn(number, "0123456789") != digits) return false;
    address->index = (int)strtol(number, NULL, 10);
    return address->kind != PLACE_CPU || address->index == 0;
}

Address device_address(const Device *device) {
    Address address = {.index = device->index};
    read_kind(device->kind, strlen(device->kind), &address.kind);
    return address;
}
