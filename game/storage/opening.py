from typing import Any

from game.selectors import build_identity as build_identity


def open_table(*args: Any) -> Any:
    from game import services

    return services.open_table(*args)
