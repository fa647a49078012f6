from tests.desk.conftest import course, marked_once, out, serve, sit_down  # noqa: F401
