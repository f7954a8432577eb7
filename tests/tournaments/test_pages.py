import csv
import re

import pytest

from accounts.models import SiteRules, User
from game.forms import RulesForm
from game.rules import GAMES
from tests.tournaments.driver import DRAW, LOSS, WIN, TournamentDriver
from tournaments import services
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def fill_form(game, **fields):
    options = {field.name: field.initial for field in RulesForm(GAMES[game])}
    return options | {"format": "swiss", "clock": "30 0 0", "deals": 6} | fields


def read_text(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def test_a_visitor_organises_a_tournament_and_another_finds_it_by_its_code(client):
    fields = fill_form("gomoku", title="<i>Cup", break_seconds=60, clock="0 600 5", casual="on")
    assert client.post("/tournaments/new/gomoku/", fields | {"name": "(?)"}).status_code == 400
    url = client.post("/tournaments/new/gomoku/", fields | {"name": "Coach"}).url
    row = Tournament.objects.get()
    assert row.organiser.username == "Coach"
    assert (row.break_seconds, row.total_seconds, row.rated) == (60, 600, False)
    assert url == f"/tournaments/{row.code}"
    client.logout()
    assert client.get("/join", {"code": f"{row.code[:4]} {row.code[4:]}"}).url == url
    for path in ("/", "/tournaments/", url, f"{url}/television"):
        page = client.get(path).text
        assert ("&lt;i&gt;Cup" in page, "<i>Cup" in page) == (True, False)
    assert client.post(url, {"name": "阿婆"}).url == url
    assert "You are in!" in read_text(client, url)
    client.logout()
    refused = client.post(url, {"name": "阿婆"})
    assert (refused.status_code, 'value="阿婆"' in refused.text) == (409, True)
    assert row.participants.count() == 1


@pytest.mark.parametrize(
    ("game", "fields", "field", "reason"),
    [
        ("gomoku", {"players": 1}, "players", "at least two players"),
        ("gomoku", {"players": 4, "rounds": 4}, "rounds", "the most rounds is 3"),
        ("gomoku", {"players": 17, "format": "round_robin"}, "players", "at most 16"),
        ("gomoku", {"format": "duplicate"}, "format", "Duplicate is for card games"),
        ("gomoku", {"clock": "0 0 0"}, "clock", "valid choice"),
        ("gomoku", {"rounds": "１６"}, "rounds", "from 1 to 15 rounds"),
        ("doudizhu", {"deals": 0}, "deals", "from 1 to 24 deals"),
        ("bigtwo", {"format": "duplicate", "option_winner_leads": "true"}, "format", "uplicate"),
    ],
)
def test_nonsense_is_refused_as_it_is_typed_and_when_it_is_sent(
    client, game, fields, field, reason
):
    path, fields = f"/tournaments/new/{game}/", fill_form(game, **fields)
    [(name, [message])] = client.post(f"{path}check", fields).json()["errors"].items()
    assert (name, reason in message) == (field, True)
    response = client.post(path, fields)
    assert (response.status_code, reason in response.text) == (400, True)
    assert not Tournament.objects.exists()


def test_a_site_for_members_says_so_before_the_form_is_filled_in(client):
    SiteRules.objects.update_or_create(
        pk=SiteRules.current().pk, defaults={"guests_organise": False}
    )
    assert "Only registered players may organise" in client.get("/tournaments/new/wuhu/").text
    assert client.post("/tournaments/new/wuhu/", fill_form("wuhu")).status_code == 403
    assert not User.objects.exists()


def test_the_organiser_is_offered_as_many_rounds_as_the_field_can_play(client):
    event = TournamentDriver(4, rounds=9)
    url = event.row.get_absolute_url()
    client.force_login(event.organiser)
    action = re.search(r'formaction="([^"]+)">Play 3 rounds', client.get(url).text)[1]
    assert "There will be 3 rounds" in client.post(action, follow=True).text


def test_an_organiser_who_plays_goes_from_the_start_button_to_their_table(client):
    event = TournamentDriver(1)
    url = event.row.get_absolute_url()
    client.force_login(event.organiser)
    assert "at least two players" in client.post(f"{url}/rounds/1/start", follow=True).text
    client.post(url)
    targets = {client.post(f"{url}/rounds/1/start").url for _tap in range(2)}
    assert targets == {f"/t/{event.row.pairings.get().table.code}"}


def test_only_the_organiser_decides_and_everyone_reads_why(client):
    event = TournamentDriver(4, break_seconds=60)
    first, _second = event.start_round()
    url, reason = event.row.get_absolute_url(), {"reason": "Fire <drill>"}
    requests = [
        ("pause", {}),
        ("rounds/1/tables/1", reason | {"action": "end"}),
        ("rounds/1/tables/1", reason | {"winner": -1}),
        (f"players/{first.players[0]}", reason),
        ("manage", {"action": "rounds", "rounds": 2}),
        ("manage", reason | {"action": "cancel"}),
    ]
    for path, fields in requests:
        version = event.row.version
        client.force_login(event.users[0])
        assert "Only the organiser" in client.post(f"{url}/{path}", fields, follow=True).text
        assert event.row.version == version
        client.force_login(event.organiser)
        assert client.get(f"{url}/{path}").status_code == (200 if fields else 405)
        assert client.post(f"{url}/{path}", fields).url == url
        assert event.row.version > version
    client.logout()
    assert client.get(url).text.count("Fire &lt;drill&gt;") == 4
    assert event.points[event.get_users(first)[1]] == 1


def test_a_refused_correction_keeps_what_was_typed(client):
    event = TournamentDriver(3, "doudizhu", deals=1)
    event.play_round((2, -1, -1))
    client.force_login(event.organiser)
    fields = {"score_0": 77, "score_1": 0, "score_2": 0, "reason": "Miscounted"}
    response = client.post(f"{event.row.get_absolute_url()}/rounds/1/tables/1", fields)
    assert response.status_code == 400
    assert all(text in response.text for text in ("add up to 0", '"77"', '"Miscounted"'))


def test_a_players_card_says_how_their_tie_was_broken(client):
    event = TournamentDriver(4, rounds=2)
    event.play_round(WIN)
    for pairing, scores in zip(event.start_round(), (DRAW, WIN), strict=True):
        event.play(pairing, scores)
    url, (first, second, *_) = event.row.get_absolute_url(), event.overview.standings
    above, below = (event.overview.participants[s.card.player].user for s in (first, second))
    card = read_text(client, f"{url}/players/{second.card.player}")
    assert f"{above} and {below} have the same points" in card
    assert f"{above} is ahead on Buchholz: 2½ against 1½" in card
    assert f"Round 2 · {above} 1½" in card
    assert f"{above} 1 1½ pt Buch. 2½" in read_text(client, f"{url}/television")
    assert re.findall("<strong>(.*?)</strong>", client.get(f"{url}/standings").text) == ["2½", "1½"]


def test_no_page_tells_of_a_duplicate_deal_until_its_round_is_over(client):
    event = TournamentDriver(3, "doudizhu", "duplicate", deals=1, rounds=2)
    first, *others = event.start_round()
    event.play(first, (7654, -3827, -3827))
    url, secrets = event.row.get_absolute_url(), [event.row.derive_secret(n) for n in (1, 2)]
    paths = ["", "/television", "/standings", "/rounds/1", "/rounds/1/tables/1", "/results.csv"]
    paths += [f"/players/{first.players[0]}"]
    client.force_login(event.organiser)

    def find_shown():
        pages = "".join(client.get(url + path).text for path in paths)
        return [text in pages for text in ("+7654", first.matches[0], *secrets)]

    assert find_shown() == [False] * 4
    assert client.get(f"{url}/rounds/1/deals/1").status_code == 403
    for pairing in others:
        event.play(pairing, (2, -1, -1))
    assert find_shown() == [True, True, True, False]
    deal = client.get(f"{url}/rounds/1/deals/1").text
    assert len(" ".join(re.findall('<card-row cards="(.*?)"', deal)).split()) == 54
    assert re.findall(r"(\d) / 4", deal) == list("400" + "133" * 2)
    for path in ("rounds/1/deals/2", "rounds/2", "rounds/0", "rounds/1/tables/9", "results.trf"):
        assert client.get(f"{url}/{path}").status_code == 404


def test_a_private_tournament_gives_its_code_and_name_to_no_list_or_profile(client):
    event = TournamentDriver(2, public=False, title="Family cup")
    [pairing] = event.play_round(LOSS)
    winner = event.get_users(pairing)[1]
    pages = "".join(client.get(p).text for p in ("/", "/tournaments/", winner.get_absolute_url()))
    assert 'aria-label="Place 1"' in pages
    assert (event.row.code in pages, "Family cup" in pages) == (False, False)
    client.force_login(winner)
    assert event.row.code in client.get(winner.get_absolute_url()).text


def test_the_csv_keeps_chinese_and_runs_no_formula(client):
    event = TournamentDriver(2)
    [pairing] = event.start_round()
    for user, name in zip(event.get_users(pairing), ("阿婆", "@SUM"), strict=True):
        User.objects.filter(pk=user.pk).update(username=name)
    event.play(pairing, WIN)
    content = client.get(f"{event.row.get_absolute_url()}/results.csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(content.decode("utf-8-sig").splitlines())
    assert [(row["Player"], float(row["Points"])) for row in rows] == [("阿婆", 1), ("'@SUM", 0)]


def test_the_pairing_library_reads_the_trf_with_byes_forfeits_and_a_late_entry(client, tmp_path):
    trf = pytest.importorskip("py4swiss.trf")
    event = TournamentDriver(5, rounds=4)
    first, second = event.start_round()
    event.play(first, DRAW)
    event.play(second, absent=(0,))
    services.enter(event.row, User.objects.create_user("late"))
    event.play_round(WIN)
    event.start_round()
    path = tmp_path / "results.trf"
    path.write_bytes(client.get(f"{event.row.get_absolute_url()}/results.trf").content)
    players = trf.TrfParser.parse(path).player_sections
    points = {user.username: 10 * points for user, points in event.points.items()}
    assert {player.name: player.points_times_ten for player in players} == points
    assert sorted(player.results[0].result.value for player in players) == sorted("==+-UZ")


def test_the_podium_names_a_fourth_player_who_shares_a_place_on_it(client):
    event = TournamentDriver(4, rounds=1)
    top, other = event.play_round(WIN)
    last = max(event.get_users(top)[1], event.get_users(other)[1], key=lambda user: user.pk)
    url = event.row.get_absolute_url()
    for path in (url, f"{url}/television"):
        assert f"Also in place 3: {last.username}" in read_text(client, path)
