"""How pages, the API and the admin change clubs. Whatever is refused raises `Denied`."""
