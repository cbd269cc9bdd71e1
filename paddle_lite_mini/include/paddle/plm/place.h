// Where a tensor lies. "opencl:N" and "metal:N" are custom devices of those types.
#pragma once

#include "deprecation.h"

namespace paddle {
enum class PlaceType {
    kUNK [[deprecated("use paddle::Place()")]],
    kCPU [[deprecated("use paddle::CPUPlace() or is_cpu()")]],
    kGPU [[deprecated("use paddle::GPUPlace() or is_gpu()")]],
};
}

namespace phi {

enum class AllocationType : int8_t {
    UNDEFINED = 0,
    CPU = 1,
    GPU = 2,
    GPUPINNED = 3,
    XPU = 4,
    CUSTOM = 9,
};

class Place {
  public:
    Place() = default;
    explicit Place(AllocationType type, int id = 0)
        : device(static_cast<int8_t>(id)), type_(type) {}
    Place(AllocationType type, int id, const std::string &device_type) : Place(type, id) {
        is_metal_ = device_type == "metal";
    }
    Place(paddle::PlaceType type) : type_(static_cast<AllocationType>(type)) {
        paddle::plm::note(paddle::plm::PLACE_TYPE);
    }
    [[deprecated("keep the paddle::Place")]] operator paddle::PlaceType() const {
        paddle::plm::note(paddle::plm::PLACE_TYPE);
        return static_cast<paddle::PlaceType>(type_);
    }

    AllocationType GetType() const { return type_; }
    int8_t GetDeviceId() const { return device; }
    std::string GetDeviceType() const {
        return type_ != AllocationType::CUSTOM ? "" : is_metal_ ? "metal" : "opencl";
    }

    [[gnu::cold]] std::string DebugString() const {
        std::string number = ":" + std::to_string(device) + ")";
        switch (type_) {
        case AllocationType::CPU: return "Place(cpu)";
        case AllocationType::GPU: return "Place(gpu" + number;
        case AllocationType::GPUPINNED: return "Place(gpu_pinned)";
        case AllocationType::XPU: return "Place(xpu" + number;
        case AllocationType::CUSTOM: return "Place(" + GetDeviceType() + number;
        default: return "Place(undefined" + number;
        }
    }

    friend bool operator==(const Place &a, const Place &b) {
        return a.type_ == b.type_ && a.is_metal_ == b.is_metal_ && a.device == b.device;
    }
    friend bool operator==(const Place &a, paddle::PlaceType b) {
        return a.type_ == Place(b).type_;
    }
    friend bool operator==(paddle::PlaceType a, const Place &b) { return b == a; }
    friend bool operator!=(const Place &a, const Place &b) { return !(a == b); }
    friend bool operator!=(const Place &a, paddle::PlaceType b) { return !(a == b); }
    friend bool operator!=(paddle::PlaceType a, const Place &b) { return !(a == b); }
    // Else the deprecated conversion would order places, and all GPUs would be one key of a map.
    friend bool operator<(const Place &a, const Place &b) {
        if (a.type_ != b.type_) return a.type_ < b.type_;
        return a.is_metal_ != b.is_metal_ ? b.is_metal_ : a.device < b.device;
    }
    friend std::ostream &operator<<(std::ostream &stream, const Place &place) {
        return stream << place.DebugString();
    }

    int8_t device = 0;

  private:
    AllocationType type_ = AllocationType::UNDEFINED;
    bool is_metal_ = false;
};

struct CPUPlace : Place {
    CPUPlace(const Place & = {}) : Place(AllocationType::CPU) {}
};

struct GPUPinnedPlace : Place {
    GPUPinnedPlace(const Place & = {}) : Place(AllocationType::GPUPINNED) {}
};

struct GPUPlace : Place {
    explicit GPUPlace(int id) : Place(AllocationType::GPU, id) {}
    GPUPlace(const Place &place = {}) : GPUPlace(place.device) {}
};

struct XPUPlace : Place {
    explicit XPUPlace(int id) : Place(AllocationType::XPU, id) {}
    XPUPlace(const Place &place = {}) : XPUPlace(place.device) {}
};

inline bool is_cpu_place(const Place &place) { return place.GetType() == AllocationType::CPU; }
inline bool is_gpu_place(const Place &place) { return place.GetType() == AllocationType::GPU; }
inline bool is_xpu_place(const Place &place) { return place.GetType() == AllocationType::XPU; }
inline bool is_custom_place(const Place &place) {
    return place.GetType() == AllocationType::CUSTOM;
}

} // namespace phi

namespace paddle {
using phi::AllocationType, phi::CPUPlace, phi::GPUPlace, phi::Place;
inline GPUPlace DefaultGPUPlace() { return {}; }

namespace experimental {
using phi::AllocationType, phi::GPUPinnedPlace, phi::XPUPlace;
}
} // namespace paddle

namespace paddle::plm {

inline Place place_or(const Place &place, const Place &fallback) {
    return place.GetType() == AllocationType::UNDEFINED ? fallback : place;
}

inline PlmPlace to_c(const Place &place) {
    switch (place.GetType()) {
    case AllocationType::GPU: return {PLM_GPU, place.device};
    case AllocationType::CUSTOM:
        return {place.GetDeviceType() == "metal" ? PLM_METAL : PLM_OPENCL, place.device};
    case AllocationType::XPU: fail(PLM_NOT_IMPLEMENTED_ERROR, {place, " is not offered"});
    default: return {PLM_CPU, 0};
    }
}

inline Place from_c(PlmPlace place) {
    if (place.kind == PLM_CPU) return CPUPlace();
    if (place.kind == PLM_METAL) return Place(AllocationType::CUSTOM, place.index, "metal");
    return Place(place.kind == PLM_GPU ? AllocationType::GPU : AllocationType::CUSTOM, place.index);
}

} // namespace paddle::plm
