"""Desktop programs: in a sandbox or, if asked, on the user's own screen."""
