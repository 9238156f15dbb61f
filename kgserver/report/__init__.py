"""A check as HTML. The macros in templates/check.html and their style sheet fit any page."""
