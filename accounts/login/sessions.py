from django.contrib.sessions.backends import db


# Django signs stored sessions with this class's name, so renaming it would log everyone out.
class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # Ignore a malformed cookie: it may contain a NUL, which PostgreSQL refuses to look up.
        super().__init__(session_key if session_key and session_key.isalnum() else None)
