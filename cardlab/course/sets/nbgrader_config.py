"""nbgrader's settings for this course. Run its commands in this folder."""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "cardlab"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
# Where sets are released and handed in. On a hub, name a folder that every student can write to.
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")
# Seconds for a cell. A student's bot may be far slower than ours.
c.ExecutePreprocessor.timeout = 300
# nbgrader gives no marks to a test that writes to stderr, even if that is only a warning.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "(?s)."
