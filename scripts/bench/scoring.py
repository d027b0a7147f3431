"""The figures that most benchmarks print."""


def scores(precision: float, recall: float) -> dict[str, float]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"score": round(f1, 4), "precision": round(precision, 4), "recall": round(recall, 4)}
