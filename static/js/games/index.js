/** The games that this client can draw. */

import { gettext } from "../words.js";

/** @type {Record<string, { title: string, load: () => Promise<{ game: import("../table/types.js").Game }> }>} */
export const GAMES = {
  doudizhu: { title: gettext("Dou Dizhu"), load: () => import("./doudizhu/game.js") },
  bigtwo: { title: gettext("Big Two"), load: () => import("./bigtwo/game.js") },
  gomoku: { title: gettext("Gomoku"), load: () => import("./gomoku/game.js") },
  wuhu: { title: gettext("Wuhu Qi"), load: () => import("./wuhu/game.js") },
};
