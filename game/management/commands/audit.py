from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.models import Balance, LedgerEntry
from game.storage import audit
from game.storage.voiding import recounts

MOST_SHOWN = 20


class Command(BaseCommand):
    help = "Prove that balances, matches and leaderboards add up. It is safe while people play."

    def handle(self, *args: Any, **options: Any) -> None:
        failed = 0
        for claim, find_faults in audit.CHECKS.items():
            faults = list(find_faults())
            failed += bool(faults)
            self.stdout.write(f"{f'FAILED ({len(faults)})' if faults else 'ok'}: {claim}")
            for fault in faults[:MOST_SHOWN]:
                self.stdout.write(f"  {fault}")
        balances, entries = Balance.objects.count(), LedgerEntry.objects.count()
        self.stdout.write(f"Read {balances} balances and {entries} ledger entries.")
        if pending := recounts.count_pending_recounts():
            self.stdout.write(
                f"Left out: the ratings or streaks of {pending} games or players, "
                "which a running server is still to work out again."
            )
        if failed:
            raise CommandError("The books do not add up.")
