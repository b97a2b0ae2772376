"""Numbers as they read in a sentence."""


def percent(fraction: float) -> str:
    return f"{round(100 * fraction):d}%".replace("-", "−")
