// Written by scripts/fit_polynomials.py. Errors are relative, and leave out rounding.
#pragma once

#include "ops/math/mul_add.h"

#define LN_2_HIGH_Float32 (0x1.62e4p-1f)
#define LN_2_LOW_Float32 (0x1.7f7d1cp-20f)
#define LOG10_2_HIGH_Float32 (0x1.344p-2f)
#define LOG10_2_LOW_Float32 (0x1.3509f8p-18f)
#define GELU_LINEAR_HIGH_Float32 (0x1.9884p0f)
#define GELU_LINEAR_LOW_Float32 (0x1.4cf50ep-18f)
#define GELU_CUBIC_HIGH_Float32 (0x1.2444f2p-4f)
#define GELU_CUBIC_LOW_Float32 (0x1.49b16ap-29f)

// x - n pi / 2. Without FMA, pi / 2 comes in parts whose products are exact.
BODY Float32 minus_quarter_turns_Float32(Float32 x, Float32 n) {
#if HAS_FMA
    x = mul_add_Float32(n, -0x1.921fb6p0f, x);
    x = mul_add_Float32(n, 0x1.777a5cp-25f, x);
    x = mul_add_Float32(n, 0x1.ee59dap-50f, x);
#else
    x = mul_add_Float32(n, -0x1.92p0f, x);
    x = mul_add_Float32(n, -0x1.fb4p-12f, x);
    x = mul_add_Float32(n, -0x1.444p-24f, x);
    x = mul_add_Float32(n, -0x1.68cp-39f, x);
    x = mul_add_Float32(n, -0x1.1a6264p-54f, x);
#endif
    return x;
}

// exp(x) = 1 + x + x^2 P(x), within 2^-26.0.
BODY Float32 exp_polynomial_Float32(Float32 x) {
    Float32 p = 0x1.9bb184p-13f;
    p = mul_add_Float32(p, x, 0x1.71c4dp-10f);
    p = mul_add_Float32(p, x, 0x1.112722p-7f);
    p = mul_add_Float32(p, x, 0x1.5549dcp-5f);
    p = mul_add_Float32(p, x, 0x1.555512p-3f);
    return mul_add_Float32(p, x, 0x1.00000cp-1f);
}

// expm1(x) = x + x^2 P(x), within 2^-26.1.
BODY Float32 expm1_polynomial_Float32(Float32 x) {
    Float32 p = 0x1.6b6f3p-10f;
    p = mul_add_Float32(p, x, 0x1.1227b8p-7f);
    p = mul_add_Float32(p, x, 0x1.55571ap-5f);
    p = mul_add_Float32(p, x, 0x1.5554bp-3f);
    return mul_add_Float32(p, x, 0x1.fffffep-2f);
}

// x / tanh(x) = 1 + x^2 P(x^2), within 2^-28.7.
BODY Float32 tanh_polynomial_Float32(Float32 x) {
    Float32 p = -0x1.6aa3aep-6f;
    return mul_add_Float32(p, x, 0x1.55551ep-2f);
}

// x / tanh(x / 2) = 2 + x^2 P(x^2), within 2^-28.7.
BODY Float32 sigmoid_polynomial_Float32(Float32 x) {
    Float32 p = -0x1.6aa3aep-9f;
    return mul_add_Float32(p, x, 0x1.55551ep-3f);
}

// log((1 + x) / (1 - x)) = 2 x + x^3 P(x^2), within 2^-30.2.
BODY Float32 log_polynomial_Float32(Float32 x) {
    Float32 p = 0x1.31e23ep-2f;
    p = mul_add_Float32(p, x, 0x1.995eccp-2f);
    return mul_add_Float32(p, x, 0x1.55557ap-1f);
}

// sin(x) = x + x^3 P(x^2), within 2^-27.9.
BODY Float32 sin_polynomial_Float32(Float32 x) {
    Float32 p = -0x1.9950ccp-13f;
    p = mul_add_Float32(p, x, 0x1.110772p-7f);
    return mul_add_Float32(p, x, -0x1.555546p-3f);
}

// cos(x) = 1 + x^2 P(x^2), within 2^-33.0.
BODY Float32 cos_polynomial_Float32(Float32 x) {
    Float32 p = 0x1.99e71cp-16f;
    p = mul_add_Float32(p, x, -0x1.6c0c26p-10f);
    p = mul_add_Float32(p, x, 0x1.55554ap-5f);
    return mul_add_Float32(p, x, -0x1p-1f);
}

// asin(x) = x + x^3 P(x^2), within 2^-27.6.
BODY Float32 asin_polynomial_Float32(Float32 x) {
    Float32 p = 0x1.5959aap-5f;
    p = mul_add_Float32(p, x, 0x1.8c415ap-6f);
    p = mul_add_Float32(p, x, 0x1.747b72p-5f);
    p = mul_add_Float32(p, x, 0x1.330206p-4f);
    return mul_add_Float32(p, x, 0x1.5555c8p-3f);
}

// atan(x) = x + x^3 P(x^2), within 2^-25.8.
BODY Float32 atan_polynomial_Float32(Float32 x) {
    Float32 square = x * x, p = 0x1.7eb5a4p-9f, q = -0x1.0c1de6p-6f;
    p = mul_add_Float32(p, square, 0x1.61f27p-5f);
    q = mul_add_Float32(q, square, -0x1.3551f4p-4f);
    p = mul_add_Float32(p, square, 0x1.b4defep-4f);
    q = mul_add_Float32(q, square, -0x1.230a98p-3f);
    p = mul_add_Float32(p, x, q);
    p = mul_add_Float32(p, x, 0x1.9978ecp-3f);
    return mul_add_Float32(p, x, -0x1.5554dcp-2f);
}

// erf(x) = 1 - exp(-x - x P(x)), within 2^-26.6.
BODY Float32 erf_polynomial_Float32(Float32 x) {
    Float32 square = x * x, p = -0x1.f5f5dcp-18f, q = 0x1.b26076p-14f;
    p = mul_add_Float32(p, square, -0x1.34e542p-11f);
    q = mul_add_Float32(q, square, 0x1.a34af8p-10f);
    p = mul_add_Float32(p, square, -0x1.ba73ecp-14f);
    q = mul_add_Float32(q, square, -0x1.3a2c3ap-6f);
    p = mul_add_Float32(p, square, 0x1.a4fe8ap-4f);
    q = mul_add_Float32(q, square, 0x1.45f2f4p-1f);
    p = mul_add_Float32(p, x, q);
    return mul_add_Float32(p, x, 0x1.06eba8p-3f);
}

// erfinv(x) = x P(w - 3.125) with w = -log(1 - x^2), within 2^-23.5.
BODY Float32 erfinv_polynomial_Float32(Float32 x) {
    Float32 square = x * x, p = -0x1.5a284ap-28f, q = -0x1.29358cp-27f;
    p = mul_add_Float32(p, square, 0x1.d32436p-22f);
    q = mul_add_Float32(q, square, -0x1.995526p-20f);
    p = mul_add_Float32(p, square, -0x1.d4439p-17f);
    q = mul_add_Float32(q, square, 0x1.88b8bcp-13f);
    p = mul_add_Float32(p, square, -0x1.843e56p-11f);
    q = mul_add_Float32(q, square, -0x1.8b76d2p-8f);
    p = mul_add_Float32(p, x, q);
    p = mul_add_Float32(p, x, 0x1.ebd7fcp-3f);
    return mul_add_Float32(p, x, 0x1.a755eap0f);
}

// erfinv(x) = x P(sqrt(w) - 3.25) with w = -log(1 - x^2), within 2^-25.5.
BODY Float32 erfinv_outer_polynomial_Float32(Float32 x) {
    Float32 square = x * x, p = -0x1.078a84p-12f, q = 0x1.ee7088p-11f;
    p = mul_add_Float32(p, square, -0x1.c6d9fep-10f);
    q = mul_add_Float32(q, square, 0x1.478564p-9f);
    p = mul_add_Float32(p, square, -0x1.eac128p-9f);
    q = mul_add_Float32(q, square, 0x1.5fe9acp-8f);
    p = mul_add_Float32(p, x, q);
    p = mul_add_Float32(p, x, 0x1.0158a4p0f);
    return mul_add_Float32(p, x, 0x1.8abcc4p1f);
}

// -2 gelu(-x) = t exp(P(t - 1/2) - x^2 / 2) with t = x / (x + 2), within 2^-25.4.
BODY Float32 gelu_polynomial_Float32(Float32 x) {
    Float32 square = x * x, p = 0x1.6c63cp-3f, q = 0x1.8cdc48p-2f;
    p = mul_add_Float32(p, square, 0x1.60c12p-3f);
    q = mul_add_Float32(q, square, -0x1.10eb28p-2f);
    p = mul_add_Float32(p, square, -0x1.76913ep-2f);
    q = mul_add_Float32(q, square, -0x1.194172p-5f);
    p = mul_add_Float32(p, square, 0x1.571b78p-2f);
    q = mul_add_Float32(q, square, 0x1.256506p-2f);
    p = mul_add_Float32(p, square, -0x1.421p-2f);
    q = mul_add_Float32(q, square, -0x1.f8b0eap-1f);
    p = mul_add_Float32(p, x, q);
    return mul_add_Float32(p, x, 0x1.2f5e0cp-2f);
}

#if HAS_FLOAT64
#define LN_2_HIGH_Float64 (0x1.62e42fefa3p-1)
#define LN_2_LOW_Float64 (0x1.3de6af278ece6p-42)
#define LOG10_2_HIGH_Float64 (0x1.34413509f7p-2)
#define LOG10_2_LOW_Float64 (0x1.3fde623e2566bp-43)
#define GELU_LINEAR_HIGH_Float64 (0x1.9884533d436p0)
#define GELU_LINEAR_LOW_Float64 (0x1.42343f2cf1403p-46)
#define GELU_CUBIC_HIGH_Float64 (0x1.2444f2a4d8b4ap-4)
#define GELU_CUBIC_LOW_Float64 (0x1.e937bc5d62e39p-57)

// x - n pi / 2. Without FMA, pi / 2 comes in parts whose products are exact.
BODY Float64 minus_quarter_turns_Float64(Float64 x, Float64 n) {
#if HAS_FMA
    x = mul_add_Float64(n, -0x1.921fb54442d18p0, x);
    x = mul_add_Float64(n, -0x1.1a62633145c07p-54, x);
    x = mul_add_Float64(n, 0x1.f1976b7ed8fbcp-110, x);
#else
    x = mul_add_Float64(n, -0x1.921fb548p0, x);
    x = mul_add_Float64(n, 0x1.de973dc8p-31, x);
    x = mul_add_Float64(n, 0x1.9d9cceb8p-62, x);
    x = mul_add_Float64(n, 0x1.1fc8f8cbb5bf7p-93, x);
#endif
    return x;
}

// exp(x) = 1 + x + x^2 P(x), within 2^-56.5.
BODY Float64 exp_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.5e676e6b1bc5p-33, q = 0x1.217b67029fca7p-29;
    p = mul_add_Float64(p, square, 0x1.ae714cf5530efp-26);
    q = mul_add_Float64(q, square, 0x1.27e1c82bbb33fp-22);
    p = mul_add_Float64(p, square, 0x1.71de29da2d627p-19);
    q = mul_add_Float64(q, square, 0x1.a01a0584fbabbp-16);
    p = mul_add_Float64(p, square, 0x1.a01a01b269953p-13);
    q = mul_add_Float64(q, square, 0x1.6c16c169be04dp-10);
    p = mul_add_Float64(p, square, 0x1.111111110808bp-7);
    q = mul_add_Float64(q, square, 0x1.555555555695cp-5);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.55555555555b8p-3);
    return mul_add_Float64(p, x, 0x1.ffffffffffff3p-2);
}

// expm1(x) = x + x^2 P(x), within 2^-55.5.
BODY Float64 expm1_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.ae8b3083d6c97p-26, q = 0x1.28a2c63892af1p-22;
    p = mul_add_Float64(p, square, 0x1.71de74ba37878p-19);
    q = mul_add_Float64(q, square, 0x1.a019a6727335bp-16);
    p = mul_add_Float64(p, square, 0x1.a01a017d68e4bp-13);
    q = mul_add_Float64(q, square, 0x1.6c16c17f3b3ecp-10);
    p = mul_add_Float64(p, square, 0x1.1111111117822p-7);
    q = mul_add_Float64(q, square, 0x1.55555555520efp-5);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.555555555553fp-3);
    return mul_add_Float64(p, x, 0x1.0000000000005p-1);
}

// x / tanh(x) = 1 + x^2 P(x^2), within 2^-60.0.
BODY Float64 tanh_polynomial_Float64(Float64 x) {
    Float64 p = 0x1.637581bf89d34p-16;
    p = mul_add_Float64(p, x, -0x1.bbd41a36e9a3bp-13);
    p = mul_add_Float64(p, x, 0x1.1566aaf1a8a9fp-9);
    p = mul_add_Float64(p, x, -0x1.6c16c16bebacbp-6);
    return mul_add_Float64(p, x, 0x1.555555555553ep-2);
}

// x / tanh(x / 2) = 2 + x^2 P(x^2), within 2^-60.0.
BODY Float64 sigmoid_polynomial_Float64(Float64 x) {
    Float64 p = 0x1.637581bf89d34p-25;
    p = mul_add_Float64(p, x, -0x1.bbd41a36e9a3bp-20);
    p = mul_add_Float64(p, x, 0x1.1566aaf1a8a9fp-14);
    p = mul_add_Float64(p, x, -0x1.6c16c16bebacbp-9);
    return mul_add_Float64(p, x, 0x1.555555555553ep-3);
}

// log((1 + x) / (1 - x)) = 2 x + x^3 P(x^2), within 2^-59.5.
BODY Float64 log_polynomial_Float64(Float64 x) {
    Float64 p = 0x1.2f0942753e21fp-3;
    p = mul_add_Float64(p, x, 0x1.39a16af3af0ecp-3);
    p = mul_add_Float64(p, x, 0x1.7466412b5c1afp-3);
    p = mul_add_Float64(p, x, 0x1.c71c52032d24bp-3);
    p = mul_add_Float64(p, x, 0x1.24924941f14p-2);
    p = mul_add_Float64(p, x, 0x1.999999997fe7p-2);
    return mul_add_Float64(p, x, 0x1.5555555555592p-1);
}

// sin(x) = x + x^3 P(x^2), within 2^-57.9.
BODY Float64 sin_polynomial_Float64(Float64 x) {
    Float64 p = 0x1.5d8bddc10dc47p-33;
    p = mul_add_Float64(p, x, -0x1.ae5e4d28ebab1p-26);
    p = mul_add_Float64(p, x, 0x1.71de3556f854cp-19);
    p = mul_add_Float64(p, x, -0x1.a01a019beac24p-13);
    p = mul_add_Float64(p, x, 0x1.111111110f738p-7);
    return mul_add_Float64(p, x, -0x1.5555555555548p-3);
}

// cos(x) = 1 + x^2 P(x^2), within 2^-63.9.
BODY Float64 cos_polynomial_Float64(Float64 x) {
    Float64 p = -0x1.8fa48f479d7d7p-37;
    p = mul_add_Float64(p, x, 0x1.1ee9d88a2bda2p-29);
    p = mul_add_Float64(p, x, -0x1.27e4f7eda22cap-22);
    p = mul_add_Float64(p, x, 0x1.a01a019c8b237p-16);
    p = mul_add_Float64(p, x, -0x1.6c16c16c14ffep-10);
    p = mul_add_Float64(p, x, 0x1.555555555554bp-5);
    return mul_add_Float64(p, x, -0x1p-1);
}

// asin(x) = x + x^3 P(x^2), within 2^-55.9.
BODY Float64 asin_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.05679afdacef2p-5, q = -0x1.09c1841486311p-6;
    p = mul_add_Float64(p, square, 0x1.3fe8f1fa478d9p-6);
    q = mul_add_Float64(q, square, 0x1.abe146d57894ap-8);
    p = mul_add_Float64(p, square, 0x1.8ec0cfab23067p-7);
    q = mul_add_Float64(q, square, 0x1.c6fe1b4384928p-7);
    p = mul_add_Float64(p, square, 0x1.1c6bdcd3cde2bp-6);
    q = mul_add_Float64(q, square, 0x1.6e89f497f71a4p-6);
    p = mul_add_Float64(p, square, 0x1.f1c72c34ff852p-6);
    q = mul_add_Float64(q, square, 0x1.6db6db428803p-5);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.333333336e68ap-4);
    return mul_add_Float64(p, x, 0x1.5555555555391p-3);
}

// atan(x) = x + x^3 P(x^2), within 2^-57.6.
BODY Float64 atan_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.bbd03684ee933p-17, q = -0x1.3f241f25fca1cp-13;
    p = mul_add_Float64(p, square, 0x1.b3e6074dd24a6p-11);
    q = mul_add_Float64(q, square, -0x1.7a2b115c3f156p-9);
    p = mul_add_Float64(p, square, 0x1.d7ab352100926p-8);
    q = mul_add_Float64(q, square, -0x1.c786158d257a4p-7);
    p = mul_add_Float64(p, square, 0x1.6837b458dffd7p-6);
    q = mul_add_Float64(q, square, -0x1.e9f5fbf7786c6p-6);
    p = mul_add_Float64(p, square, 0x1.2c2d1a640ba6dp-5);
    q = mul_add_Float64(q, square, -0x1.59a3644a955eap-5);
    p = mul_add_Float64(p, square, 0x1.82da9e0460bd3p-5);
    q = mul_add_Float64(q, square, -0x1.ae5e624d371e4p-5);
    p = mul_add_Float64(p, square, 0x1.e1bba2dd1beefp-5);
    q = mul_add_Float64(q, square, -0x1.110e50de00af1p-4);
    p = mul_add_Float64(p, square, 0x1.3b136691c7a63p-4);
    q = mul_add_Float64(q, square, -0x1.745d11adcc839p-4);
    p = mul_add_Float64(p, square, 0x1.c71c717fc723cp-4);
    q = mul_add_Float64(q, square, -0x1.249249237f3aep-3);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.99999999955afp-3);
    return mul_add_Float64(p, x, -0x1.5555555555526p-2);
}

// erf(x) = 1 - exp(-x - x P(x)), within 2^-54.8.
BODY Float64 erf_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = -0x1.7898f19dffd74p-49, q = 0x1.113dca20005dp-43;
    p = mul_add_Float64(p, square, -0x1.6e363b4c76cc2p-39);
    q = mul_add_Float64(q, square, 0x1.2c153f90d251p-35);
    p = mul_add_Float64(p, square, -0x1.4ebb7a2b61604p-32);
    q = mul_add_Float64(q, square, 0x1.0a7b5d84ee4f5p-29);
    p = mul_add_Float64(p, square, -0x1.318db0f49e7f8p-27);
    q = mul_add_Float64(q, square, 0x1.e27d9a03a29f2p-26);
    p = mul_add_Float64(p, square, -0x1.9cff77be34f38p-25);
    q = mul_add_Float64(q, square, -0x1.aad597c0a0b92p-25);
    p = mul_add_Float64(p, square, 0x1.553c05ae0bf93p-21);
    q = mul_add_Float64(q, square, -0x1.1d486763464cdp-19);
    p = mul_add_Float64(p, square, 0x1.b1446ebaba67ap-19);
    q = mul_add_Float64(q, square, 0x1.9e9cfb7245099p-19);
    p = mul_add_Float64(p, square, -0x1.ef4eaa3dbd269p-16);
    q = mul_add_Float64(q, square, 0x1.0e163f0b8a24ap-14);
    p = mul_add_Float64(p, square, 0x1.b2c64d49f8c63p-16);
    q = mul_add_Float64(q, square, -0x1.35669ad410481p-11);
    p = mul_add_Float64(p, square, 0x1.bca69aea6c24ep-10);
    q = mul_add_Float64(q, square, -0x1.b6b6aac6cda14p-13);
    p = mul_add_Float64(p, square, -0x1.3966858f3cac1p-6);
    q = mul_add_Float64(q, square, 0x1.a4f4e2a1a6b53p-4);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.45f306dc9c8e9p-1);
    return mul_add_Float64(p, x, 0x1.06eba8214db68p-3);
}

// erfinv(x) = x P(w - 3.125) with w = -log(1 - x^2), within 2^-55.5.
BODY Float64 erfinv_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.0095a871b2d6dp-68, q = -0x1.2e5d6954cf28bp-70;
    p = mul_add_Float64(p, square, -0x1.a774fe4221c44p-62);
    q = mul_add_Float64(q, square, 0x1.519f24ab2f9cbp-60);
    p = mul_add_Float64(p, square, 0x1.233a4daad731ep-56);
    q = mul_add_Float64(q, square, -0x1.2bd1ed9a0473fp-53);
    p = mul_add_Float64(p, square, -0x1.8eeea74ed016bp-55);
    q = mul_add_Float64(q, square, 0x1.db2f4a82b22bdp-48);
    p = mul_add_Float64(p, square, -0x1.682a556d1859bp-45);
    q = mul_add_Float64(q, square, -0x1.6d8cc30c580ddp-44);
    p = mul_add_Float64(p, square, 0x1.722fcffb70a34p-39);
    q = mul_add_Float64(q, square, -0x1.c896243bb9ec9p-37);
    p = mul_add_Float64(p, square, -0x1.dc3da8ed6ac09p-35);
    q = mul_add_Float64(q, square, 0x1.20f4ebe11afe6p-30);
    p = mul_add_Float64(p, square, -0x1.1a9eb7bd83235p-28);
    q = mul_add_Float64(q, square, -0x1.f36ce55fbedc7p-26);
    p = mul_add_Float64(p, square, 0x1.c6b4f8b3d8d0dp-22);
    q = mul_add_Float64(q, square, -0x1.6e8a53ed7bf65p-20);
    p = mul_add_Float64(p, square, -0x1.d1d1f7cb2694bp-17);
    q = mul_add_Float64(q, square, 0x1.879c2a20d579cp-13);
    p = mul_add_Float64(p, square, -0x1.8457694833e26p-11);
    q = mul_add_Float64(q, square, -0x1.8b6c33114edffp-8);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.ebd80d9b13df7p-3);
    return mul_add_Float64(p, x, 0x1.a755e7c99ae86p0);
}

// erfinv(x) = x P(sqrt(w) - 3.25) with w = -log(1 - x^2), within 2^-55.0.
BODY Float64 erfinv_outer_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = -0x1.14ac33ae045a3p-26, q = -0x1.83c09645f1c21p-32;
    p = mul_add_Float64(p, square, 0x1.1ef18c18cba1bp-23);
    q = mul_add_Float64(q, square, -0x1.206796b428a9dp-22);
    p = mul_add_Float64(p, square, -0x1.ff5a7b596acc1p-26);
    q = mul_add_Float64(q, square, 0x1.917f9a8cf011ap-20);
    p = mul_add_Float64(p, square, -0x1.0b64fb28629e4p-18);
    q = mul_add_Float64(q, square, 0x1.88ed14cbc863cp-19);
    p = mul_add_Float64(p, square, 0x1.a23e5a629fd5ep-17);
    q = mul_add_Float64(q, square, -0x1.8cf21a1863c21p-15);
    p = mul_add_Float64(p, square, 0x1.1e6ad081030cep-14);
    q = mul_add_Float64(q, square, 0x1.932e08324c89p-16);
    p = mul_add_Float64(p, square, -0x1.7448bd4ca604bp-12);
    q = mul_add_Float64(q, square, 0x1.f3cc54942c714p-11);
    p = mul_add_Float64(p, square, -0x1.ba9240d719da8p-10);
    q = mul_add_Float64(q, square, 0x1.468eeca952615p-9);
    p = mul_add_Float64(p, square, -0x1.ebadabba029abp-9);
    q = mul_add_Float64(q, square, 0x1.5ffcfe5b6a3e9p-8);
    p = mul_add_Float64(p, x, q);
    p = mul_add_Float64(p, x, 0x1.0158a6d641d54p0);
    return mul_add_Float64(p, x, 0x1.8abcc380d5a48p1);
}

// erfinv(x) = x P(sqrt(w) - 5) with w = -log(1 - x^2), within 2^-52.0.
BODY Float64 erfinv_last_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = -0x1.e4464520492bap-36, q = -0x1.14b07620a18f7p-32;
    p = mul_add_Float64(p, square, 0x1.9ec375f8ec9b9p-30);
    q = mul_add_Float64(q, square, -0x1.055c3048fdadep-28);
    p = mul_add_Float64(p, square, 0x1.05a2ad1a9b005p-27);
    q = mul_add_Float64(q, square, -0x1.00ad81578c902p-26);
    p = mul_add_Float64(p, square, 0x1.f4c186fd01d22p-26);
    q = mul_add_Float64(q, square, -0x1.22e14cfa5a4a2p-24);
    p = mul_add_Float64(p, square, 0x1.ebc928427e701p-23);
    q = mul_add_Float64(q, square, -0x1.0a8ce534a0bfbp-20);
    p = mul_add_Float64(p, square, 0x1.2fbd27b06eb5dp-18);
    q = mul_add_Float64(q, square, -0x1.4a3498fbde6d1p-16);
    p = mul_add_Float64(p, square, 0x1.3ebf4eb8d2627p-14);
    q = mul_add_Float64(q, square, -0x1.c2f36a8cd20fdp-13);
    p = mul_add_Float64(p, square, -0x1.22ea5df0b642p-13);
    q = mul_add_Float64(q, square, 0x1.02a30d1fba0d3p0);
    p = mul_add_Float64(p, x, q);
    return mul_add_Float64(p, x, 0x1.3664ddd1ad7fbp2);
}

// -2 gelu(-x) = t exp(P(t - 1/2) - x^2 / 2) with t = x / (x + 2), within 2^-55.5.
BODY Float64 gelu_polynomial_Float64(Float64 x) {
    Float64 square = x * x, p = 0x1.9f0080612b3e9p3, q = 0x1.e9e298c9b66d8p3;
    p = mul_add_Float64(p, square, -0x1.d215b2380633cp3);
    q = mul_add_Float64(q, square, -0x1.afeff1011d56bp4);
    p = mul_add_Float64(p, square, -0x1.7f372175c8ffcp0);
    q = mul_add_Float64(q, square, 0x1.03c4eddac373ap4);
    p = mul_add_Float64(p, square, 0x1.2ecd839f755c2p3);
    q = mul_add_Float64(q, square, -0x1.9ee227a01338dp-2);
    p = mul_add_Float64(p, square, -0x1.d657e3917c12cp1);
    q = mul_add_Float64(q, square, -0x1.d535fd7636926p1);
    p = mul_add_Float64(p, square, -0x1.05b0b5c37bc0dp1);
    q = mul_add_Float64(q, square, 0x1.8da72a8da969fp-2);
    p = mul_add_Float64(p, square, 0x1.dee8878fff4d8p0);
    q = mul_add_Float64(q, square, 0x1.90cfa491c73dbp0);
    p = mul_add_Float64(p, square, 0x1.d5245204aed74p-3);
    q = mul_add_Float64(q, square, -0x1.af06855a2aa45p-1);
    p = mul_add_Float64(p, square, -0x1.dc22b772b676cp-1);
    q = mul_add_Float64(q, square, -0x1.0a0b6f4cf9acap-2);
    p = mul_add_Float64(p, square, 0x1.af8065f429ae3p-2);
    q = mul_add_Float64(q, square, 0x1.1a8a030192015p-1);
    p = mul_add_Float64(p, square, 0x1.42b47a1d00da9p-3);
    q = mul_add_Float64(q, square, -0x1.2cdcc4723fb12p-2);
    p = mul_add_Float64(p, square, -0x1.77ba6790d6cc8p-2);
    q = mul_add_Float64(q, square, -0x1.0960eaad12bbfp-5);
    p = mul_add_Float64(p, square, 0x1.573e9b57951d9p-2);
    q = mul_add_Float64(q, square, 0x1.2556067126326p-2);
    p = mul_add_Float64(p, square, -0x1.4210d382cccddp-2);
    q = mul_add_Float64(q, square, -0x1.f8b0d9bd55435p-1);
    p = mul_add_Float64(p, x, q);
    return mul_add_Float64(p, x, 0x1.2f5e0cae38276p-2);
}
#endif
