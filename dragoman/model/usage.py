"""What requests to a model have cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # In US dollars, over the requests whose model has a known price.
    cost: float = 0.0
    unpriced_requests: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cost + other.cost,
            self.unpriced_requests + other.unpriced_requests,
        )
