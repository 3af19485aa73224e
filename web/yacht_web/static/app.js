// The server draws every screen, and knows the rules. The scripts keep what has been tapped until the server has it.
// That belongs to a game, never to a tab or a page, and `device.js` keeps it in local storage.
//
// 1. `touches.js` turns a finger or a key into a gesture, and `gestures.js` gives it a meaning: a die more or an open
//    choice of scores, which `entered.js` holds; or a tap.
// 2. That meaning rests on `prediction.js`, which takes the game as `pages/views.py` drew it through the waiting taps.
// 3. `taps.js` gives the tap an id and its own condition: what its cell held, or whose turn and which roll it was.
//    It then joins its game's outbox, in `outbox.js`.
// 4. `paint.js` paints all this on a copy of the server's last page, and `morph.js` changes only what differs.
// 5. `sender.js`, in any tab, sends each tap until it is answered. The game's journal notes its id, so sending it twice
//    is safe. If `conditions.py` or the rules refuse it, it goes on the list that `notices.js` shows.
//
// `live.js` waits for other phones by long polling on the record's digest, which also notices a terminal's moves. The
// adviser's card is such a game too, which `draft.js` finds. For a puzzle, a tap's answer just gives the next address.

import "./forms.js";
import "./new_game.js";
import "./touches.js";
import { migrate } from "./formats.js";
import { keepFresh } from "./live.js";
import { page } from "./page.js";
import { open } from "./screen.js";
import { takeChoice } from "./words.js";

takeChoice();
migrate();
open(page.main);
keepFresh();
