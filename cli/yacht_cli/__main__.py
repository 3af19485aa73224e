"""The `yacht` process."""

import gc


def start() -> None:
    gc.set_threshold(500_000)  # Imports make many objects and no garbage, so this comes first.
    from yacht_cli.main import run

    run()


if __name__ == "__main__":
    start()
