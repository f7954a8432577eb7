from game.management.record_file import RecordFileCommand


class Command(RecordFileCommand):
    help = (
        "Replay match records and judge them. Exits 0 if all are legal, 1 if not, 2 if unreadable."
    )
