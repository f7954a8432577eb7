// The load driver. Reads one command a line on stdin, and answers each with a line of JSON.

import { createInterface } from "node:readline";
import { BoardgameTable } from "./boardgame.js";
import { requestText } from "./http.js";
import { Person } from "./people.js";
import { RelayTable } from "./relay.js";
import { repeatAtRate, runConcurrently, waitUntil } from "./scheduling.js";
import { Socket } from "./socket.js";
import { faults, recordFault, stats } from "./stats.js";
import { countOpenTables, createGuest, createTable, TeahouseTable } from "./teahouse.js";

/** @typedef {import("./table.js").Table} Table */

const PROTOCOLS = { teahouse: TeahouseTable, boardgame: BoardgameTable, relay: RelayTable };
const [REQUESTS_AT_ONCE, SOCKETS_AT_ONCE, MOVES_AT_ONCE] = [4, 64, 128];
const [LATE_MOVE_TIMEOUT, LOST_MOVE_TIMEOUT] = [5, 30];

const TableClass = PROTOCOLS[/** @type {keyof typeof PROTOCOLS} */ (process.argv[2])];
const port = Number(process.argv[3]);
const setupTimeout = Number(process.argv[4]);
const [driverIndex, driverCount] = [Number(process.argv[5]), Number(process.argv[6])];

/** @type {Set<Table>} */
const tables = new Set();
/** @type {Set<() => void>} */
const schedules = new Set();
/** @type {Person[]} */
const people = [];
let stopChangingPresence = () => {};

/**
 * @template Item
 * @param {Item[]} items @param {number} concurrency @param {(item: Item) => Promise<unknown>} work
 */
async function setUp(items, concurrency, work) {
  const left = await runConcurrently(items, concurrency, setupTimeout, work);
  if (left) throw new Error(`${left} of ${items.length} were not done after ${setupTimeout} s`);
}

/** @param {Error} error */
const recordRequestError = (error) => recordFault(`failed requests (${error.message})`);

/** @param {number} count */
const range = (count) => [...Array(count).keys()];

/**
 * Open a socket that only counts its frames, as a watcher or a lobby viewer.
 * @param {string} path @param {string} [token]
 * @returns {Promise<void>} resolves on the first frame, or on a refusal
 */
function openObserver(path, token) {
  return new Promise((resolve) => {
    new Socket(port, path, token, {
      onMessage() {
        stats.count("frames");
        resolve();
      },
      onDrop(reason) {
        recordFault(`dropped observers (${reason})`);
        resolve();
      },
    });
  });
}

/** @param {number} number @param {number} movesPerSecond */
async function playOneMatch(number, movesPerSecond) {
  const table = new TeahouseTable(port, number, number % 2 ? "doudizhu" : "gomoku");
  await table.createThroughApi();
  await table.seat();
  await table.begin();
  if (!schedules.size || table.isBroken) return;
  const stop = repeatAtRate(movesPerSecond, (due) => table.queueMove(due));
  schedules.add(stop);
  tables.add(table);
  table.afterMatch = () => {
    stop();
    schedules.delete(stop);
    tables.delete(table);
    for (const socket of table.sockets) socket.close();
  };
  stats.count("tables");
}

/** @type {Record<string, (...values: any[]) => unknown>} */
const commands = {
  /** @param {string} game @param {number} first @param {number} count */
  create(game, first, count) {
    const ours = range(count).filter((index) => index % driverCount === driverIndex);
    const added = ours.map((index) => new TableClass(port, first + index, game));
    for (const table of added) tables.add(table);
    return setUp(added, REQUESTS_AT_ONCE, (table) => table.create());
  },

  seat() {
    const empty = [...tables].filter((table) => !table.sockets.length);
    return setUp(empty, SOCKETS_AT_ONCE, (table) => table.seat());
  },

  /** @param {number} seconds */
  async rush(seconds) {
    await runConcurrently([...tables], tables.size, seconds, (table) => table.seat());
    return [...tables].reduce((sum, table) => sum + table.seated.size, 0);
  },

  begin() {
    const waiting = [...tables].filter((table) => !table.match);
    return setUp(waiting, MOVES_AT_ONCE, (table) => table.begin());
  },

  /** Returns how many tables ran out of time. @param {number} seconds */
  playHeadStart(seconds) {
    const fresh = [...tables].filter((table) => !table.ply);
    return runConcurrently(fresh, MOVES_AT_ONCE, seconds, (table) => table.playHeadStart());
  },

  /** @param {number} perSecond */
  play(perSecond) {
    const order = [...tables];
    /** @param {number} due @param {number} count */
    const move = (due, count) => order[count % order.length]?.queueMove(due);
    schedules.add(repeatAtRate(perSecond / driverCount, move));
  },

  /** @param {number} first @param {number} count @param {number} [atOnce] */
  addWatchers(first, count, atOnce = SOCKETS_AT_ONCE) {
    const codes = [...tables].map((table) => /** @type {TeahouseTable} */ (table).code);
    return setUp(range(count), atOnce, (index) =>
      openObserver(`/ws/tables/${codes[index % codes.length]}?watch=1`, `watcher-${first + index}`),
    );
  },

  /** @param {number} count */
  addViewers(count) {
    return setUp(range(count), SOCKETS_AT_ONCE, () => openObserver("/ws/lobby"));
  },

  /** @param {number} count */
  addPeople(count) {
    const added = range(count).map((index) => new Person(port, people.length + index));
    people.push(...added);
    return setUp(added, SOCKETS_AT_ONCE, (person) => person.arrive());
  },

  /** Makes people go offline and come back. @param {number} perSecond changes, or 0 for none */
  changePresence(perSecond) {
    stopChangingPresence();
    if (!perSecond) return;
    const step = () => people[Math.floor(Math.random() * people.length)]?.stepOut();
    stopChangingPresence = repeatAtRate(perSecond / 2, step);
  },

  /** Keeps the lobby's list changing. @param {number} perSecond */
  async openTables(perSecond) {
    const token = await createGuest(port);
    const open = () => createTable(port, "gomoku", token).then(() => stats.count("tables"));
    schedules.add(repeatAtRate(perSecond, () => open().catch(recordRequestError)));
  },

  /** Loads the home page as a new visitor. @param {number} perSecond */
  loadPages(perSecond) {
    const load = () => requestText(port, "/").catch(recordRequestError);
    schedules.add(repeatAtRate(perSecond / driverCount, load));
  },

  /** @param {number} tablesPerSecond @param {number} movesPerSecond at each table */
  churn(tablesPerSecond, movesPerSecond) {
    /** @param {number} _due @param {number} n */
    const open = (_due, n) => playOneMatch(n, movesPerSecond).catch(recordRequestError);
    schedules.add(repeatAtRate(tablesPerSecond, open));
  },

  /** Opens no more tables, and waits for those in play to finish. */
  async finishChurn() {
    const [stopOpening] = schedules;
    stopOpening?.();
    await waitUntil(() => !tables.size, 1);
    await waitUntil(() => !tables.size, setupTimeout);
  },

  /** Closes the players' sockets. */
  leave() {
    for (const table of tables) for (const socket of table.sockets) socket.close();
    tables.clear();
  },

  countOpenTables: () => countOpenTables(port),
  openWindow: () => stats.open(),
  closeWindow: () => stats.close(),

  /** Waits, still under load, for the window's last moves, and returns its figures. */
  async summarize() {
    const unshown = () =>
      [...tables].flatMap(({ dueTimes }) => dueTimes.filter((t) => stats.covers(t)));
    await waitUntil(() => !unshown().length, LATE_MOVE_TIMEOUT);
    return stats.summary(unshown());
  },

  /** Stops all moves, and returns the faults so far. */
  async stop() {
    for (const stop of schedules) stop();
    schedules.clear();
    for (const table of tables) table.clearQueue();
    const unanswered = () => [...tables].filter((table) => table.isMoving && !table.isBroken);
    await waitUntil(() => !unanswered().length, LOST_MOVE_TIMEOUT);
    for (const table of unanswered()) table.fail("lost moves");
    return faults;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: (await commands[name]?.(...values)) ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ error: `${name}: ${error}; faults ${JSON.stringify(faults)}` }));
  }
}
process.exit();
