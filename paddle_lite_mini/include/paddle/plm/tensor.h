// paddle::Tensor, a shared reference to a handle of the C API.
#pragma once

#include "numbers.h"
#include "optional.h"
#include "place.h"

namespace paddle::plm {

// What the copies of a Tensor share. In the style of 2021 a tensor has its shape before it has
// memory, so the handle may be null.
struct Contents {
    PlmTensor *handle = nullptr;
    void *data = nullptr;
    DataType dtype = DataType::FLOAT32;
    Place place;
    common::DDim dims, strides;

    Contents() = default;
    Contents(const Contents &) = delete;
    ~Contents() { drop(); }

    void drop() {
        if (handle) enter(imported_api()->release, std::exchange(handle, nullptr));
        data = nullptr;
    }

    [[gnu::noinline]] void adopt(PlmTensor *owned) {
        const PlmApi &c = api();
        drop();
        handle = owned;
        data = c.data(handle);
        dtype = from_c(c.dtype(handle));
        place = from_c(c.place(handle));
        dims = common::DDim(c.shape(handle), c.rank(handle));
        strides = common::DDim(c.strides(handle), c.rank(handle));
    }

    void allocate(DataType new_dtype, const Place &new_place) {
        PlmTensor *made;
        attempt(api().empty, to_c(new_dtype), dims.size(), dims.Get(), to_c(new_place), &made);
        adopt(made);
    }
};

} // namespace paddle::plm

namespace paddle {

class Tensor final {
  public:
    Tensor() = default;
    explicit Tensor(std::string name) : name_(std::move(name)) {}

    [[deprecated("use paddle::empty(shape, dtype, place)")]] explicit Tensor(const Place &place) {
        begin(place);
    }
    [[deprecated("use paddle::empty(shape, dtype, place)")]] Tensor(
        const Place &place, const std::vector<int64_t> &shape) {
        begin(place);
        contents_->dims = common::make_ddim(shape);
        contents_->allocate(DataType::FLOAT32, place);
    }

    // These two are not in Paddle. They lead to and from the C API, and `handle` only lends.
    static Tensor adopt(PlmTensor *owned) {
        Tensor tensor;
        tensor.contents_ = std::make_shared<plm::Contents>();
        tensor.contents_->adopt(owned);
        return tensor;
    }
    PlmTensor *handle() const {
        if (!initialized()) plm::fail(PLM_VALUE_ERROR, {"it used a tensor that has no memory yet"});
        return contents_->handle;
    }

    bool defined() const { return contents_ != nullptr; }
    bool initialized() const { return contents_ && contents_->handle; }
    bool is_initialized() const { return initialized(); }
    bool has_allocation() const { return initialized(); }
    void reset() { *this = Tensor(); }

    const std::string &name() const { return name_; }
    void set_name(const std::string &name) { name_ = name; }

    const common::DDim &dims() const { return contents().dims; }
    const common::DDim &strides() const { return contents().strides; }
    std::vector<int64_t> shape() const { return common::vectorize(dims()); }
    int64_t numel() const { return common::product(dims()); }
    int64_t size() const { return numel(); }
    DataType dtype() const { return contents().dtype; }
    DataType type() const { return dtype(); }
    DataLayout layout() const { return DataLayout::NCHW; }
    bool is_contiguous() const { return plm::api().is_contiguous(handle()); }
    bool is_dense_tensor() const { return defined(); }
    bool is_dist_tensor() const { return false; }
    bool is_selected_rows() const { return false; }
    bool is_sparse_coo_tensor() const { return false; }
    bool is_sparse_csr_tensor() const { return false; }

    const Place &place() const { return contents().place; }
    bool is_cpu() const { return phi::is_cpu_place(place()); }
    bool is_gpu() const { return phi::is_gpu_place(place()); }
    bool is_gpu_pinned() const { return false; }
    bool is_xpu() const { return false; }
    bool is_custom_device() const { return phi::is_custom_place(place()); }

    const void *data() const { return elements(dtype()); }
    void *data() { return elements(dtype()); }
    template <class T> const T *data() const {
        return static_cast<T *>(elements(plm::dtype_of<T>));
    }
    template <class T> T *data() { return static_cast<T *>(elements(plm::dtype_of<T>)); }

    template <class T>
    [[deprecated("use paddle::empty(shape, dtype, place) and data<T>()")]] T *
    mutable_data(const Place &place = {}) {
        return static_cast<T *>(elements_as(plm::dtype_of<T>, place));
    }
    [[deprecated("use paddle::reshape(x, shape)")]] void reshape(const std::vector<int64_t> &shape);

    Tensor contiguous() const { return made_by(plm::api().contiguous); }
    Tensor cast(DataType dtype) const { return made_by(plm::api().cast, plm::to_c(dtype)); }
    Tensor copy_to(const Place &place, bool /*blocking*/) const {
        return made_by(plm::api().copy_to, plm::to_c(plm::place_or(place, this->place())));
    }
    // As in Paddle, this ignores T.
    template <class T>
    [[deprecated("use copy_to(place, blocking)")]] Tensor copy_to(const Place &place) const {
        plm::note(plm::TYPED_COPY);
        return copy_to(place, true);
    }
    void copy_(const Tensor &source, const Place &place, bool blocking);
    Tensor slice(int64_t begin, int64_t end) const;

    // Makes this tensor, and each copy of it, refer to the other's elements. It is not in Paddle.
    Tensor &become(const Tensor &other) {
        if (!defined()) contents_ = std::make_shared<plm::Contents>();
        contents_->adopt(plm::api().retain(other.handle()));
        return *this;
    }

    Tensor abs() const;
    Tensor assign() const;
    Tensor bitwise_not() const;
    Tensor exp() const;
    Tensor floor() const;
    Tensor log() const;

    Tensor add(const Tensor &y) const;
    Tensor bitwise_and(const Tensor &y) const;
    Tensor bitwise_or(const Tensor &y) const;
    Tensor bitwise_xor(const Tensor &y) const;
    Tensor divide(const Tensor &y) const;
    Tensor elementwise_pow(const Tensor &y) const;
    Tensor equal(const Tensor &y) const;
    Tensor gather_nd(const Tensor &y) const;
    Tensor greater_equal(const Tensor &y) const;
    Tensor greater_than(const Tensor &y) const;
    Tensor less_equal(const Tensor &y) const;
    Tensor less_than(const Tensor &y) const;
    Tensor maximum(const Tensor &y) const;
    Tensor minimum(const Tensor &y) const;
    Tensor multiply(const Tensor &y) const;
    Tensor not_equal(const Tensor &y) const;
    Tensor pow(const Tensor &y) const;
    Tensor subtract(const Tensor &y) const;

    Tensor add(const Scalar &y) const;
    Tensor divide(const Scalar &y) const;
    Tensor multiply(const Scalar &y) const;
    Tensor pow(const Scalar &y) const;
    Tensor subtract(const Scalar &y) const;

    Tensor expand(const IntArray &shape) const;
    Tensor matmul(const Tensor &y, bool transpose_x = false, bool transpose_y = false) const;
    Tensor max(const IntArray &axis = {}, bool keepdim = false) const;
    Tensor roll(const IntArray &shifts = {}, const std::vector<int64_t> &axis = {}) const;
    Tensor scale(const Scalar &scale = 1.0, const Scalar &bias = 0.0,
                 bool bias_after_scale = true) const;
    Tensor scatter(const Tensor &index, const Tensor &updates, bool overwrite = true) const;
    Tensor scatter_nd_add(const Tensor &index, const Tensor &updates) const;
    Tensor sum(const IntArray &axis = {}, DataType dtype = DataType::UNDEFINED,
               bool keepdim = false) const;
    Tensor tile(const IntArray &repeat_times = {}) const;

  private:
    plm::Contents &contents() const {
        if (!contents_) plm::fail(PLM_VALUE_ERROR, {"it used a tensor that is undefined"});
        return *contents_;
    }

    void begin(const Place &place) {
        plm::note(plm::PLACE_CONSTRUCTOR);
        contents_ = std::make_shared<plm::Contents>();
        contents_->place = place;
    }

    template <class Function, class... Arguments>
    Tensor made_by(Function function, Arguments... arguments) const {
        PlmTensor *made;
        plm::attempt(function, handle(), arguments..., &made);
        return adopt(made);
    }

    // Kernels call this in their inner loops.
    void *elements(DataType wanted) const {
        if (contents_ && contents_->data && contents_->dtype == wanted) return contents_->data;
        return refuse_unless_empty(wanted);
    }

    [[gnu::cold]] void *refuse_unless_empty(DataType wanted) const {
        handle();
        if (dtype() != wanted)
            plm::fail(PLM_VALUE_ERROR, {"it read a ", dtype(), " tensor as ", wanted});
        if (!is_cpu())
            plm::fail(PLM_VALUE_ERROR, {"it read the memory of a tensor on ", place(),
                                        "; move the tensor to the CPU first"});
        return nullptr;
    }

    void *elements_as(DataType wanted, const Place &given) {
        plm::note(plm::MUTABLE_DATA);
        Place wanted_place = plm::place_or(given, place());
        if (!initialized() || dtype() != wanted || place() != wanted_place)
            contents_->allocate(wanted, wanted_place);
        return elements(wanted);
    }

    std::shared_ptr<plm::Contents> contents_;
    std::string name_;
};

inline Scalar::Scalar(const Tensor &tensor) {
    if (tensor.numel() != 1)
        plm::fail(PLM_VALUE_ERROR, {"a tensor of shape ", tensor.shape(), " is not one number"});
    DataType dtype = tensor.dtype();
    Tensor host = tensor.copy_to(CPUPlace(), true);
    if (plm::is_integral(dtype))
        *this = *host.cast(DataType::INT64).data<int64_t>();
    else if (dtype == DataType::COMPLEX64 || dtype == DataType::COMPLEX128)
        *this = *host.cast(DataType::COMPLEX128).data<complex128>();
    else
        *this = *host.cast(DataType::FLOAT64).data<double>();
}

inline IntArray::IntArray(const Tensor &tensor) {
    Tensor host = tensor.copy_to(CPUPlace(), true).cast(DataType::INT64);
    *this = IntArray(host.data<int64_t>(), host.numel());
}

inline IntArray::IntArray(const std::vector<Tensor> &tensors) {
    for (const Tensor &tensor : tensors) values_.push_back(Scalar(tensor).to<int64_t>());
}

} // namespace paddle
