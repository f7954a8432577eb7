/** The replay page. */

import { loadReplay } from "./data.js";
import { ReplayViewer } from "./viewer.js";

loadReplay((data, game) => new ReplayViewer(data, game));
