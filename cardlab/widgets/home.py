"""The address at which the first notebook finds the home page."""

from cardlab.course.home import home_page

__all__ = ["home_page"]
