/** The drawn examples of a rules page. */

import "./boards/drawing.js";
import "./cards/card.js";
