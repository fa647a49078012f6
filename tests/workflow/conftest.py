from tests.desk.conftest import course, marked_once, out  # noqa: F401
