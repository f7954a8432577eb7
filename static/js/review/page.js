/** The review page: a replay with a chart, a verdict on each move and a summary. */

import { find, html, renderIfChanged } from "../dom.js";
import { displayName } from "../players.js";
import { ReplayControls } from "../replay/controls.js";
import { loadReplay, matchAt } from "../replay/data.js";
import { ReplayViewer } from "../replay/viewer.js";
import { getDialog } from "../table/dialogs.js";
import { capitalize, gettext } from "../text.js";
import { ChanceChart } from "./chart.js";
import { createBadge, formatChance, listMarked, MARKS } from "./data.js";
import { MoveDrawing } from "./drawing.js";
import { followReview } from "./polling.js";
import { describeProgress, ReviewSummary } from "./summary.js";

/** @typedef {import("./data.js").ReviewState} ReviewState */

const HAS_ROOM_FOR_SUMMARY = matchMedia("(orientation: landscape) and (min-height: 720px)");

class ReviewPage {
  #data;
  #game;
  #viewer;
  #drawing;
  #dialog = getDialog("summary");
  #summary = find(document, "review-summary", ReviewSummary);
  #controls = find(document, "replay-controls", ReplayControls);
  #chart = find(document, "chance-chart", ChanceChart);
  #verdict = find(document, ".verdict", HTMLElement);
  #nextButton = find(document, "[data-next-mark]", HTMLButtonElement);
  /** @type {ReviewState} */
  #state = { status: "pending", progress: 0, ahead: 0 };
  /** Whose line, findings and mistakes are shown. */
  #seat;

  /**
   * @param {import("../replay/data.js").ReplayData} data
   * @param {import("../table/types.js").Game} game
   */
  constructor(data, game) {
    this.#data = data;
    this.#game = game;
    const chosen = Number(new URLSearchParams(location.search).get("seat") ?? data.seat);
    this.#seat = chosen in data.players ? chosen : data.seat;
    this.#viewer = new ReplayViewer(data, game);
    this.#drawing = new MoveDrawing(this.#viewer.board);
    if (game.layout === "cards") {
      // A card move is judged by what its maker saw, so that is what the table shows with a mark.
      this.#viewer.substitute = (ply) => {
        const move = this.#moves[ply - 1];
        return move?.mark ? { ply: ply - 1, seat: move.seat } : null;
      };
    }
    this.#viewer.addEventListener("render", () => this.#showMove());
    this.#nextButton.addEventListener("click", () => this.#goToNextMark());
    this.#setUpSummary();
    /** @type {ReviewState | null} */
    const stored = JSON.parse(find(document, "#review", HTMLElement).textContent);
    this.#setState(stored?.status === "done" ? stored : this.#state);
    if (stored?.status !== "done") this.#request();
  }

  get #moves() {
    return this.#state.status === "done" ? this.#state.moves : [];
  }

  #request() {
    followReview(this.#summary.dataset.api ?? "", (state) => this.#setState(state));
  }

  /** The summary is a sheet, unless it fits beside the table. */
  #setUpSummary() {
    const opener = find(document, "[data-summary]", HTMLElement);
    opener.addEventListener("click", () => this.#dialog.showModal());
    const place = () => {
      opener.hidden = HAS_ROOM_FOR_SUMMARY.matches;
      if (opener.hidden) {
        this.#dialog.close();
        find(document, ".summary-place", HTMLElement).append(this.#summary);
      } else find(this.#dialog, "h2", HTMLElement).after(this.#summary);
    };
    HAS_ROOM_FOR_SUMMARY.addEventListener("change", place);
    place();
    if (!opener.hidden && this.#controls.ply === 0) this.#dialog.showModal();
  }

  /** @param {ReviewState} state */
  #setState(state) {
    this.#state = state;
    if (state.status === "done") {
      const items = document.querySelectorAll("move-list li > *");
      state.moves.forEach(({ mark }, index) => {
        if (mark) items[index]?.append(createBadge(mark));
      });
      this.#chooseSeat(this.#seat);
      return;
    }
    if (state.status === "pending") this.#summary.showProgress(state);
    else this.#summary.showFailure(state.message ?? "", () => this.#request());
    this.#showMove();
  }

  /** @param {number} seat */
  #chooseSeat(seat) {
    if (this.#state.status !== "done") return;
    this.#seat = seat;
    this.#controls.setQuery(seat === this.#data.seat ? "" : `?seat=${seat}`);
    const last = matchAt(this.#data, this.#moves.length, seat);
    this.#summary.showReview(this.#state, seat, last, this.#game, {
      chooseSeat: (other) => this.#chooseSeat(other),
      showMove: (index) => {
        this.#dialog.close();
        this.#controls.goTo(index + 1);
      },
    });
    this.#chart.show(this.#moves, seat, this.#game.layout === "stones");
    this.#nextButton.disabled = !listMarked(this.#moves, seat).length;
    this.#viewer.lookFrom(seat);
  }

  #goToNextMark() {
    const marked = listMarked(this.#moves, this.#seat);
    this.#controls.goTo(
      (marked.find((index) => index >= this.#controls.ply) ?? marked[0] ?? 0) + 1,
    );
  }

  #showMove() {
    const [{ ply }, state] = [this.#controls, this.#state];
    const move = this.#moves[ply - 1];
    const view = move && matchAt(this.#data, ply - 1, move.seat).view;
    this.#drawing.show(move?.mark ? { ...move, mark: move.mark } : null, view);
    this.#chart.setCursor(ply / Math.max(this.#data.record.moves.length, 1));
    renderIfChanged(this.#verdict, state.status === "done" ? [ply, this.#seat] : state, () => {
      if (state.status === "pending") return [describeProgress(state)];
      if (state.status === "failed") return [state.message];
      return move ? this.#createVerdict(move, view) : [this.#describeChart()];
    });
  }

  /** @param {number} seat */
  #getName(seat) {
    const player = this.#data.players[seat];
    return player ? displayName(player) : "";
  }

  #describeChart() {
    const name = this.#getName(this.#seat);
    return this.#game.layout === "cards"
      ? gettext(
          "The chart shows each seat's chance as it saw things. The bold line is %(name)s's.",
          { name },
        )
      : gettext("The chart shows the chance that %(name)s wins.", { name });
  }

  /**
   * @param {import("./data.js").MoveReview} review
   * @param {any} view
   */
  #createVerdict({ seat, move, best, chance, chance_after: after, mark, reason, forced }, view) {
    const unmarked = move === best ? gettext("Best move") : gettext("Good move");
    const label = mark ? MARKS[mark].name : forced ? gettext("No choice") : unmarked;
    const [from, to] = [formatChance(chance), formatChance(after)];
    const isOnCloth = this.#game.layout === "cards";
    const better = html("b", { class: "gain" }, this.#viewer.board.describe(best, view));
    return [
      html(
        "p",
        {},
        mark && createBadge(mark),
        html("b", { "aria-hidden": mark && "true" }, label),
        html("bdi", {}, this.#getName(seat)),
        html("span", { class: "visually-hidden" }, gettext("Chance of winning")),
        html("span", { class: "numeric" }, mark && chance > after ? `${from} → ${to}` : to),
      ),
      mark &&
        html(
          "p",
          {},
          reason && html("span", {}, capitalize(reason)),
          html("span", { class: isOnCloth && "visually-hidden" }, gettext("Better:"), " ", better),
        ),
    ];
  }
}

loadReplay((data, game) => new ReviewPage(data, game));
