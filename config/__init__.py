"""The Django project: settings, routes, the `teahouse` command, and running a site."""
