"""Every option, declared once for the command line, job files and Python.

Nothing heavy is imported here, so that ``wsd --help`` answers at once.
"""
