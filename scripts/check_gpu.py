from vitalfew.cp_bootstrap.device import require_gpu


def main() -> None:
    require_gpu()
