"""A worker's background task, which has queued reviews made in a child process.

The child runs at the lowest priority, so tables and their computers come first. It never touches
the database, where it could hold a lock while it waits for a core.
"""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

import msgspec
from django.db import InterfaceError, OperationalError

from game.child_process import EngineProcess, wait_for_job
from game.services import repeat_in_background, run_query
from review import jobs
from review.analysis.batches import review_batch
from review.analysis.marks import MoveReview
from review.analysis.match import ANALYSTS
from review.models import Review
from review.selectors import is_available
from review.services import delete_old_uploads

logger = logging.getLogger(__name__)

NICENESS = 19
POLL_SECONDS = 1
IDLE_TIMEOUT = 120
"""How long the child stays, with its engines in memory, in case another review comes."""
BATCH_TIMEOUT = 1800
"""Generous, as the first batch may compile an engine on a machine that is busy."""
CLEANUP_SECONDS = 3600


def start_review_runner() -> None:
    repeat_in_background(_delete_old_uploads, CLEANUP_SECONDS)
    if any(map(is_available, ANALYSTS)):
        repeat_in_background(_run_queued_reviews, POLL_SECONDS)


async def _delete_old_uploads() -> None:
    await run_query(delete_old_uploads)


async def _run_queued_reviews() -> None:
    """Make reviews, if there are any, until none has come for a while or the child fails."""
    if (review := await run_query(jobs.claim_review)) is None:
        return
    process = EngineProcess(NICENESS)
    try:
        while review:
            with suppress(jobs.LeaseLost):
                await _make_review(process, review)
            review = await _wait_for_review()
    except (InterfaceError, OperationalError):
        raise  # The database is in trouble, and the review is not to blame.
    except Exception:
        assert review
        logger.exception("The review %s failed", review.pk)
        await run_query(partial(jobs.record_failure, review))
    finally:
        process.kill()


async def _wait_for_review() -> Review | None:
    deadline = time.monotonic() + IDLE_TIMEOUT
    while time.monotonic() < deadline:
        if review := await run_query(jobs.claim_review):
            return review
        await asyncio.sleep(POLL_SECONDS)
    return None


async def _make_review(process: EngineProcess, review: Review) -> None:
    while review.status == Review.Status.PENDING:
        await run_query(partial(jobs.store_moves, review, await _run_batch(process, review)))


async def _run_batch(process: EngineProcess, review: Review) -> list[MoveReview]:
    """Return the next few moves' reviews, and keep the lease meanwhile."""
    job = process.submit(review_batch, msgspec.json.encode(review.record), len(review.moves))
    deadline = time.monotonic() + BATCH_TIMEOUT
    while time.monotonic() < deadline:
        with suppress(TimeoutError):
            return await wait_for_job(job, jobs.LEASE.total_seconds() / 4)
        await run_query(partial(jobs.renew_lease, review))
    raise TimeoutError("the child process does not answer")
