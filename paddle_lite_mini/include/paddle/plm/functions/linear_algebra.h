// Factorisations, solvers, and the less common products and distances.
#pragma once

#include "reductions.h"

namespace paddle::experimental {

inline Tensor baddbmm(const Tensor &input, const Tensor &x, const Tensor &y, float beta = 1,
                      float alpha = 1) {
    return plm::call("baddbmm", {input, x, y, beta, alpha});
}
inline Tensor &baddbmm_(Tensor &input, const Tensor &x, const Tensor &y, float beta = 1,
                        float alpha = 1) {
    return plm::update(input, baddbmm(input, x, y, beta, alpha));
}
inline Tensor &addmm_(Tensor &input, const Tensor &x, const Tensor &y, float beta = 1,
                      float alpha = 1) {
    return plm::update(input, addmm(input, x, y, beta, alpha));
}
inline Tensor kron(const Tensor &x, const Tensor &y) { return plm::binary("kron", x, y); }
inline Tensor cross(const Tensor &x, const Tensor &y, int axis = 9) {
    return plm::call("cross", {x, y, axis});
}
inline Tensor multi_dot(const std::vector<Tensor> &x) { return plm::call("linalg.multi_dot", {x}); }
inline Tensor dist(const Tensor &x, const Tensor &y, float p = 2) {
    return plm::call("dist", {x, y, p});
}
inline Tensor renorm(const Tensor &x, float p, int axis, float max_norm) {
    return plm::call("renorm", {x, p, axis, max_norm});
}
inline Tensor &renorm_(Tensor &x, float p, int axis, float max_norm) {
    return plm::update(x, renorm(x, p, axis, max_norm));
}

inline Tensor trace(const Tensor &x, int offset = 0, int axis1 = 0, int axis2 = 1) {
    return plm::call("trace", {x, offset, axis1, axis2});
}
inline Tensor det(const Tensor &x) { return plm::call("linalg.det", {x}); }
inline Tensor slogdet(const Tensor &x) { return plm::call("linalg.slogdet", {x}); }
inline Tensor matrix_power(const Tensor &x, int n) {
    return plm::call("linalg.matrix_power", {x, n});
}
inline Tensor matrix_rank(const Tensor &x, float tol, bool use_default_tol = true,
                          bool hermitian = false) {
    return plm::call("linalg.matrix_rank", {x, use_default_tol ? plm::Argument() : tol, hermitian});
}

inline Tensor cholesky(const Tensor &x, bool upper = false) {
    return plm::call("cholesky", {x, upper});
}
inline std::tuple<Tensor, Tensor> qr(const Tensor &x, const std::string &mode = "reduced") {
    if (mode == "r") return {Tensor(), plm::call("linalg.qr", {x, mode})};
    return plm::call_for_tuple<2>("linalg.qr", {x, mode});
}
inline std::tuple<Tensor, Tensor, Tensor> svd(const Tensor &x, bool full_matrices = false) {
    return plm::call_for_tuple<3>("linalg.svd", {x, full_matrices});
}
inline Tensor svdvals(const Tensor &x) { return plm::call("linalg.svdvals", {x}); }
inline std::tuple<Tensor, Tensor> eig(const Tensor &x) {
    return plm::call_for_tuple<2>("linalg.eig", {x});
}
inline Tensor eigvals(const Tensor &x) { return plm::call("linalg.eigvals", {x}); }
inline std::tuple<Tensor, Tensor> eigh(const Tensor &x, const std::string &uplo = "L") {
    return plm::call_for_tuple<2>("linalg.eigh", {x, uplo});
}
inline std::tuple<Tensor, Tensor> eigvalsh(const Tensor &x, const std::string &uplo = "L",
                                           bool is_test = false) {
    return plm::call_for_tuple<2>(is_test ? "eigvalsh" : "linalg.eigh", {x, uplo});
}

inline std::tuple<Tensor, Tensor, Tensor> lu(const Tensor &x, bool pivot = true) {
    return plm::call_for_tuple<3>("linalg.lu", {x, pivot, true});
}
inline std::tuple<Tensor &, Tensor, Tensor> lu_(Tensor &x, bool pivot = true) {
    auto [factors, pivots, infos] = lu(x, pivot);
    return {plm::update(x, factors), pivots, infos};
}
inline std::tuple<Tensor, Tensor, Tensor>
lu_unpack(const Tensor &x, const Tensor &y, bool unpack_ludata = true, bool unpack_pivots = true) {
    return plm::call_for_tuple<3>("linalg.lu_unpack", {x, y, unpack_ludata, unpack_pivots});
}

inline Tensor solve(const Tensor &x, const Tensor &y) { return plm::binary("linalg.solve", x, y); }
inline Tensor cholesky_solve(const Tensor &x, const Tensor &y, bool upper = false) {
    return plm::call("linalg.cholesky_solve", {x, y, upper});
}
inline Tensor triangular_solve(const Tensor &x, const Tensor &y, bool upper = true,
                               bool transpose = false, bool unitriangular = false) {
    return plm::call("linalg.triangular_solve", {x, y, upper, transpose, unitriangular});
}
inline Tensor lu_solve(const Tensor &b, const Tensor &lu, const Tensor &pivots,
                       const std::string &trans) {
    return plm::call("linalg.lu_solve", {b, lu, pivots, trans});
}
inline std::tuple<Tensor, Tensor, Tensor, Tensor> lstsq(const Tensor &x, const Tensor &y,
                                                        const Scalar &rcond = 0.0F,
                                                        const std::string &driver = "gels") {
    return plm::call_for_tuple<4>("linalg.lstsq", {x, y, rcond, driver});
}

} // namespace paddle::experimental
