// The devices other than the CPU, and their names. Drivers are loaded on the first call.
//
// "gpu:N" counts real GPUs, each once: those that CUDA can compile for, then the rest of OpenCL's.
// "opencl:N" counts every OpenCL device, CPU drivers included; where that device is also a "gpu:N",
// the two names mean one device, which goes by the latter.
// "metal:N" has never run on a Mac, so Metal is not loaded or listed until it is named.
#pragma once

#include "core/address.h"
#include "gpu/gpu.h"

// Where a runtime's libraries may have been installed as packages. To be called before the rest.
void set_package_folders(PackageFolder package_folder);

// Fails, saying what was looked for and what to install, if there is no such device.
Status find_device(Address address, Device **device);

// Every device, possibly none.
Status list_gpus(Gpu **gpus, int *count);

// To be called before exit(), whose handlers take apart drivers that may still be working.
void finish_gpu_work(void);
