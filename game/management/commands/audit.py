from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.models import Balance, LedgerEntry, UntalliedMatch
from game.storage import audit
from game.storage.voiding import recount_queue

MAX_SHOWN = 20


class Command(BaseCommand):
    help = "Prove that balances, matches and leaderboards add up. It is safe while people play."

    def handle(self, *args: Any, **options: Any) -> None:
        failed = 0
        for claim, find_problems in audit.CHECKS.items():
            problems = list(find_problems())
            failed += bool(problems)
            self.stdout.write(f"{f'FAILED ({len(problems)})' if problems else 'ok'}: {claim}")
            for problem in problems[:MAX_SHOWN]:
                self.stdout.write(f"  {problem}")
        balances, entries = Balance.objects.count(), LedgerEntry.objects.count()
        self.stdout.write(f"Read {balances} balances and {entries} ledger entries.")
        if pending := recount_queue.count_pending_recounts():
            self.stdout.write(
                f"Left out: the ratings or streaks of {pending} games or players, "
                "which a running server is still to work out again."
            )
        if untallied := UntalliedMatch.objects.count():
            self.stdout.write(
                f"Queued: {untallied} rated matches, "
                "which a running server is still to add to the leaderboards."
            )
        if failed:
            raise CommandError("The books do not add up.")
