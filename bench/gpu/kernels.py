"""How each kernel of kernels.cu is launched."""

from dataclasses import dataclass

SIZE = 1 << 22
BLOCK_SIZE = 256


@dataclass(frozen=True)
class Launch:
    threads: int
    n: int
    mode: int = 0


LAUNCHES = {
    "stencil": Launch(SIZE, n=2048),
    "reduction": Launch(SIZE // 4, n=4),
    "scan": Launch(SIZE, n=BLOCK_SIZE),
    "matrix_product": Launch(1024 * 1024, n=1024),
    "histogram": Launch(270_336, n=512),
    "n_body": Launch(270_336, n=1024),
    "uniform_condition": Launch(270_336, n=4096, mode=1),
    "divergent_condition": Launch(270_336, n=4096, mode=1),
    "uniform_flags": Launch(270_336, n=4096, mode=1),
    "option_prices": Launch(1024 * 1024, n=120),
}
