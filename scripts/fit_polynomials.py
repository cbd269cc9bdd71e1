"""Write csrc/ops/math/coefficients.h: python scripts/fit_polynomials.py (needs mpmath)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from mpmath import mp, mpf

mp.prec = 320
HEADER = Path(__file__).parent.parent / "csrc/ops/math/coefficients.h"
Function = Callable[[mpf], mpf]
Choice = TypeVar("Choice")


@dataclass
class Format:
    name: str
    precision: int
    suffix: str

    def pick(self, narrow: Choice, wide: Choice) -> Choice:
        return narrow if self.precision == 24 else wide

    def literal(self, value: mpf) -> str:
        digits, exponent = float(value).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}{self.suffix}"


@dataclass
class Polynomial:
    name: str
    meaning: str
    terms: int
    interval: tuple[mpf, mpf]
    target: Function
    weight: Function  # turns an error in the polynomial into a relative error in the result


def polynomials(form: Format) -> Iterator[Polynomial]:
    # Without FMA, a reduced argument can land slightly outside its nominal interval.
    half_ln2, quarter_pi = mp.ln2 / 2 * 1.001, mp.pi / 4 * 1.002
    root = mp.sqrt

    def odd(name: str, meaning: str, terms: int, limit: mpf, f: Function) -> Polynomial:
        return Polynomial(
            name,
            f"{meaning} = x + x^3 P(x^2)",
            terms,
            (0, limit**2),
            lambda z: (f(root(z)) / root(z) - 1) / z,
            lambda z: z * root(z) / f(root(z)),
        )

    yield Polynomial(
        "exp",
        "exp(x) = 1 + x + x^2 P(x)",
        form.pick(6, 12),
        (-2 * half_ln2, 2 * half_ln2),
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / mp.exp(x),
    )
    yield Polynomial(
        "expm1",
        "expm1(x) = x + x^2 P(x)",
        form.pick(5, 10),
        (-half_ln2, half_ln2),
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / abs(mp.expm1(x)),
    )
    for name, scale in (("tanh", 1), ("sigmoid", 2)):
        yield Polynomial(
            name,
            "x / tanh(x) = 1 + x^2 P(x^2)" if scale == 1 else "x / tanh(x / 2) = 2 + x^2 P(x^2)",
            form.pick(2, 5),
            (0, (half_ln2 / 2 * scale) ** 2),
            lambda z, scale=scale: (root(z) / mp.tanh(root(z) / scale) - scale) / z,
            lambda z, scale=scale: z / scale,
        )
    yield Polynomial(
        "log",
        "log((1 + x) / (1 - x)) = 2 x + x^3 P(x^2)",
        form.pick(3, 7),
        (0, (3 - 2 * root(2)) ** 2 * 1.001),
        lambda z: 2 * (mp.atanh(root(z)) / root(z) - 1) / z,
        lambda z: z / 2,
    )
    yield odd("sin", "sin(x)", form.pick(3, 6), quarter_pi, mp.sin)
    yield Polynomial(
        "cos",
        "cos(x) = 1 + x^2 P(x^2)",
        form.pick(4, 7),
        (0, quarter_pi**2),
        lambda z: (mp.cos(root(z)) - 1) / z,
        lambda z: z / mp.cos(root(z)),
    )
    yield odd("asin", "asin(x)", form.pick(5, 12), mpf(0.5), mp.asin)
    yield odd("atan", "atan(x)", form.pick(8, 20), mpf(1), mp.atan)
    yield Polynomial(
        "erf",
        "erf(x) = 1 - exp(-x - x P(x))",
        form.pick(9, 24),
        (0, mpf(form.pick(4, 6))),
        lambda x: -mp.log(mp.erfc(x)) / x - 1,
        lambda x: x * max(mp.erfc(x), mpf(2) ** (6 - form.precision)) / mp.erf(x),
    )

    def erfinv_ratio(w: mpf) -> mpf:
        x = root(-mp.expm1(-w))
        return mp.erfinv(x) / x

    pieces = [
        ("erfinv", "w - 3.125", form.pick(10, 24), 3.125, lambda t: t + 3.125),
        ("erfinv_outer", "sqrt(w) - 3.25", form.pick(8, 20), 0.75, lambda t: (t + 3.25) ** 2),
        ("erfinv_last", "sqrt(w) - 5", 17, 1.01, lambda t: (t + 5) ** 2),
    ]
    for name, argument, terms, reach, to_w in pieces[: form.pick(2, 3)]:
        yield Polynomial(
            name,
            f"erfinv(x) = x P({argument}) with w = -log(1 - x^2)",
            terms,
            (-mpf(reach), mpf(reach)),
            lambda t, to_w=to_w: erfinv_ratio(to_w(t)),
            lambda t, to_w=to_w: 1 / erfinv_ratio(to_w(t)),
        )

    def gelu_exponent(centred: mpf) -> mpf:
        ratio = centred + 0.5
        x = 2 * ratio / (1 - ratio)
        return mp.log(x * mp.ncdf(-x) / ratio) + x * x / 2 + mp.ln2

    limit = mpf(form.pick(15, 39))
    yield Polynomial(
        "gelu",
        "-2 gelu(-x) = t exp(P(t - 1/2) - x^2 / 2) with t = x / (x + 2)",
        form.pick(11, 29),
        (mpf(-0.5), limit / (limit + 2) - 0.5),
        gelu_exponent,
        lambda _: mpf(1),
    )


def rounded(value: mpf, precision: int) -> mpf:
    with mp.workprec(precision):
        return +value


def solve_rounding(gram: mp.matrix, moments: mp.matrix, precision: int) -> list[mpf]:
    """Least squares, lowest term first, so that higher terms make up for each rounding."""
    lower = mp.cholesky(gram)
    size = len(moments)
    projected = []
    for i in range(size):
        known = mp.fdot((lower[i, j], projected[j]) for j in range(i))
        projected.append((moments[i] - known) / lower[i, i])
    solution = [mpf(0)] * size
    for i in reversed(range(size)):
        known = mp.fdot((lower[j, i], solution[j]) for j in range(i + 1, size))
        solution[i] = rounded((projected[i] - known) / lower[i, i], precision)
    return solution


def fit(polynomial: Polynomial, precision: int) -> tuple[mpf, list[mpf]]:
    """The worst error and the coefficients, highest first, by Lawson's reweighting."""
    low, high = polynomial.interval
    count, terms = 12 * polynomial.terms + 40, polynomial.terms
    nodes = [low + (high - low) * (1 - mp.cospi((i + 0.5) / mpf(count))) / 2 for i in range(count)]
    targets = [polynomial.target(x) for x in nodes]
    weights = [polynomial.weight(x) for x in nodes]
    powers = [[x**k for x in nodes] for k in range(2 * terms - 1)]
    degrees = range(terms - 1, -1, -1)
    emphasis = [w * w for w in weights]
    fits = []
    for _ in range(12):
        sums = [mp.fdot(emphasis, power) for power in powers]
        emphasised = [e * y for e, y in zip(emphasis, targets, strict=True)]
        gram = mp.matrix([[sums[i + j] for j in degrees] for i in degrees])
        moments = mp.matrix([mp.fdot(emphasised, powers[i]) for i in degrees])
        coefficients = solve_rounding(gram, moments, precision)
        errors = [
            w * abs(mp.polyval(coefficients, x) - y)
            for x, y, w in zip(nodes, targets, weights, strict=True)
        ]
        fits.append((max(errors), coefficients))
        emphasis = [e * error / max(errors) for e, error in zip(emphasis, errors, strict=True)]
    return min(fits)


def evaluation(form: Format, coefficients: list[mpf]) -> list[str]:
    """Horner's rule. A long polynomial starts as two chains in x^2, which run side by side."""
    literals = [form.literal(c) for c in coefficients]
    mul_add = f"mul_add_{form.name}"
    if len(literals) < 8:
        lines, rest = [f"{form.name} p = {literals[0]};"], literals[1:]
    else:
        paired = (len(literals) - 1) // 2 * 2
        lines = [f"{form.name} square = x * x, p = {literals[0]}, q = {literals[1]};"]
        for i in range(2, paired):
            lines.append(f"{'pq'[i % 2]} = {mul_add}({'pq'[i % 2]}, square, {literals[i]});")
        lines.append(f"p = {mul_add}(p, x, q);")
        rest = literals[paired:]
    lines += [f"p = {mul_add}(p, x, {literal});" for literal in rest[:-1]]
    return [*lines, f"return {mul_add}(p, x, {rest[-1]});"]


def split(value: mpf, precisions: list[int]) -> list[mpf]:
    """Numbers of these precisions whose sum is nearest to the value."""
    parts = []
    for precision in precisions:
        parts.append(rounded(value - sum(parts), precision))
    return parts


def function(signature: str, lines: list[str]) -> list[str]:
    return [
        f"BODY {signature} {{",
        *(line if line[0] == "#" else f"    {line}" for line in lines),
        "}",
    ]


def constants(form: Format) -> Iterator[str]:
    gelu_linear = mp.sqrt(8 / mp.pi)
    short = form.pick(15, 41)  # leaves room for a product with any exponent to be exact
    for name, value, precision in (
        ("LN_2", mp.ln2, short),
        ("LOG10_2", mp.log10(2), short),
        ("GELU_LINEAR", gelu_linear, form.precision - 7),
        ("GELU_CUBIC", gelu_linear * mpf("0.044715"), form.precision),
    ):
        high = rounded(value - mpf(2) ** (mp.floor(mp.log(value, 2)) - precision), precision)
        low = rounded(value - high, form.precision)  # positive, so that infinities add up
        yield f"#define {name}_HIGH_{form.name} ({form.literal(high)})"
        yield f"#define {name}_LOW_{form.name} ({form.literal(low)})"


def quarter_turns(form: Format) -> list[str]:
    def steps(precisions: list[int]) -> list[str]:
        parts = split(-mp.pi / 2, precisions)
        return [f"x = mul_add_{form.name}(n, {form.literal(part)}, x);" for part in parts]

    fused = steps([form.precision] * 3)
    unfused = steps([*form.pick([11] * 4, [30] * 3), form.precision])
    return function(
        f"{form.name} minus_quarter_turns_{form.name}({form.name} x, {form.name} n)",
        ["#if HAS_FMA", *fused, "#else", *unfused, "#endif", "return x;"],
    )


def section(form: Format) -> Iterator[str]:
    yield from constants(form)
    yield from ["", "// x - n pi / 2. Without FMA, pi / 2 comes in parts whose products are exact."]
    yield from quarter_turns(form)
    for polynomial in polynomials(form):
        error, coefficients = fit(polynomial, form.precision)
        yield from ["", f"// {polynomial.meaning}, within 2^{float(mp.log(error, 2)):.1f}."]
        signature = f"{form.name} {polynomial.name}_polynomial_{form.name}({form.name} x)"
        yield from function(signature, evaluation(form, coefficients))


def header() -> str:
    lines = [
        "// Written by scripts/fit_polynomials.py. Errors are relative, and leave out rounding.",
        "#pragma once",
        "",
        '#include "ops/math/mul_add.h"',
        "",
        *section(Format("Float32", 24, "f")),
        "",
        "#if HAS_FLOAT64",
        *section(Format("Float64", 53, "")),
        "#endif",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    HEADER.write_text(header())
