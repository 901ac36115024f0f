"""Settings for marking the labs. See docs/teaching.md."""

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "melsim"
c.Execute.timeout = 120  # seconds for a cell, after which it is interrupted and earns nothing
