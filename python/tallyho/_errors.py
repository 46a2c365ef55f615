class Error(Exception):
    """A run could not finish: bad input, a full disk, a limit."""

    __module__ = "tallyho"


class UsageError(Error, ValueError):
    """The query or the options are wrong, whatever the input."""

    __module__ = "tallyho"


class Note(UserWarning):
    """What the command would say on standard error, such as that it skipped records."""

    __module__ = "tallyho"
