// The parts of the Tensor type that python/tensor_type.c puts together. Each list ends with a
// zeroed entry.
#pragma once

#include "python/cpython/api.h"

extern const PyType_Slot buffer_slots[];
extern const PyType_Slot constructor_slots[];
extern const PyType_Slot extraction_slots[];
extern const PyType_Slot operator_slots[];
extern const PyType_Slot subscript_slots[];

extern const PyGetSetDef tensor_properties[];
