/** The games that this client can draw. */

import { gettext } from "../text.js";

/**
 * @typedef {object} Module
 * @property {import("../table/types.js").Game} game
 * @property {import("../boards/board.js").StoneTableOptions} [boardOptions] only if it is a board game with a lesson
 */

/** @type {Record<string, { title: string, load: () => Promise<Module> }>} */
export const GAMES = {
  doudizhu: { title: gettext("Dou Dizhu"), load: () => import("./doudizhu/game.js") },
  bigtwo: { title: gettext("Big Two"), load: () => import("./bigtwo/game.js") },
  gomoku: { title: gettext("Gomoku"), load: () => import("./gomoku/game.js") },
  wuhu: { title: gettext("Wuhu Qi"), load: () => import("./wuhu/game.js") },
};
