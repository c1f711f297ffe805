def model(a, b, c, d, kind):
    if c > 0.93:
        raise ValueError("the solver diverged")
    return {"y": 4 * a + 6 * (b - 0.5) ** 2 + 0.5 * (kind == "fast") + 0.01 * d}
