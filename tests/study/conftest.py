from tests.learning.conftest import run

__all__ = ["run"]
