/**
 * Makes every page ignore the second half of a double tap, double click or repeated Enter.
 *
 * A press that follows another closely in time and place is cancelled, unless it hits a different
 * control that has not moved since the first (such as the next card), or the same control and that
 * has the attribute `data-repeatable`.
 *
 * This is a classic script, not a module, because it must listen before the page is first drawn.
 */

{
  const REPEAT_WINDOW_MS = 400;
  const REPEAT_RADIUS_PX = 32;
  const SUBMIT_LOCK_MS = 8000;
  const STORAGE_KEY = "teahouse-tap";
  const CONTROLS = "a, button, input, select, textarea, summary, dialog, [tabindex]";
  const REPEATABLE = `[data-repeatable], [role=log], dialog, textarea, select,
    input:not([type=checkbox]):not([type=radio]):not([type=file]):not([type=submit])`;

  /**
   * @typedef {object} Press
   * @property {number} time
   * @property {number} x
   * @property {number} y
   * @property {string} [key] if it was made with the keyboard
   * @property {Element | null} [control]
   * @property {Map<Element, DOMRect>} [boxes] where each control was at the time
   */

  /** @type {Press | null} */
  let lastPress = null;
  /**
   * The earlier press that the current one repeats, if any.
   * @type {Press | null}
   */
  let repeatedPress = null;
  /** @type {{ source: EventTarget | null, time: number } | null} */
  let lastSubmit = null;

  /** @param {Event} event */
  const timeOf = (event) => performance.timeOrigin + event.timeStamp;

  /**
   * @param {Press} press
   * @param {Event} event
   */
  const isSoonAfter = (press, event) => Math.abs(timeOf(event) - press.time) < REPEAT_WINDOW_MS;

  /**
   * @param {Press} press
   * @param {MouseEvent} event
   */
  const isCloseTo = (press, event) =>
    Math.hypot(event.clientX - press.x, event.clientY - press.y) < REPEAT_RADIUS_PX;

  /** @param {Event} event */
  const controlOf = ({ target }) => {
    const found = target instanceof Element ? target.closest(`label, ${CONTROLS}`) : null;
    return found instanceof HTMLLabelElement ? found.control : found;
  };

  /** @param {Element | null} control */
  const measureControls = (control) => {
    const all = (control?.closest("dialog") ?? document).querySelectorAll(CONTROLS);
    return new Map(Array.from(all, (each) => [each, each.getBoundingClientRect()]));
  };

  /**
   * @param {Press} press
   * @param {Element} control
   */
  const isDeliberateAfter = (press, control) => {
    if (control === press.control) return control.matches(REPEATABLE);
    const [was, is] = [press.boxes?.get(control), control.getBoundingClientRect()];
    /** @type {("left" | "top" | "right" | "bottom")[]} */
    const sides = ["left", "top", "right", "bottom"];
    // A button sinks a little while it is pressed.
    return was !== undefined && sides.every((side) => Math.abs(was[side] - is[side]) <= 2);
  };

  /**
   * @param {Event} event
   * @returns {boolean} whether it was stopped
   */
  const stopIfRepeated = (event) => {
    const control = controlOf(event);
    if (!repeatedPress || !control || isDeliberateAfter(repeatedPress, control)) return false;
    event.preventDefault();
    event.stopImmediatePropagation();
    return true;
  };

  /** @param {PointerEvent} event */
  const onPointerDown = (event) => {
    const isRepeat =
      lastPress && !lastPress.key && isSoonAfter(lastPress, event) && isCloseTo(lastPress, event);
    repeatedPress = isRepeat ? lastPress : null;
    const [control, place] = [controlOf(event), { x: event.clientX, y: event.clientY }];
    lastPress = { ...place, time: timeOf(event) };
    if (!stopIfRepeated(event))
      Object.assign(lastPress, { control, boxes: measureControls(control) });
  };

  /** @param {PointerEvent} event */
  const onPointerUp = (event) => {
    const wasTap = event.type === "pointerup" && lastPress && isCloseTo(lastPress, event);
    if (!lastPress || !wasTap) lastPress = repeatedPress = null;
    else {
      const { x, y } = lastPress;
      lastPress.time = timeOf(event);
      try {
        sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ x, y, time: lastPress.time }));
      } catch {
        // Without storage, a double tap that spans two pages is not caught.
      }
    }
  };

  /** @param {MouseEvent} event */
  const onClick = (event) => {
    // A screen reader's click comes with no press before it.
    if (!lastPress || !isSoonAfter(lastPress, event)) return;
    const control = controlOf(event);
    // A finger's click may go to a control beside the point that it touched.
    if (!stopIfRepeated(event)) lastPress.control = control ?? lastPress.control;
    // Whoever keeps tapping one button, such as Hint, still gets through.
    else if (control === repeatedPress?.control) lastPress = repeatedPress;
    repeatedPress = null;
  };

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const { key } = event;
    const isRepeat = lastPress?.key === key && (event.repeat || isSoonAfter(lastPress, event));
    repeatedPress = isRepeat && (key === "Enter" || key === " ") ? lastPress : null;
    lastPress = { key, x: 0, y: 0, time: timeOf(event) };
    if (stopIfRepeated(event)) return;
    lastPress.control = controlOf(event);
    repeatedPress = null;
  };

  /**
   * Ignore a second POST from the same button while the first is pending. The lock expires, because
   * a form that returns a download never leaves the page.
   * @param {SubmitEvent} event
   */
  const onSubmit = (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || !(form instanceof Element)) return;
    const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
    if (method?.toLowerCase() !== "post") return;
    const [source, time] = [submitter ?? form, Date.now()];
    if (lastSubmit?.source === source && time - lastSubmit.time < SUBMIT_LOCK_MS)
      event.preventDefault();
    else lastSubmit = { source, time };
  };

  const restoreLastPress = () => {
    lastSubmit = null;
    try {
      lastPress = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    } catch {
      lastPress = null;
    }
  };

  addEventListener("pointerdown", onPointerDown, true);
  addEventListener("pointerup", onPointerUp, true);
  addEventListener("pointercancel", onPointerUp, true);
  addEventListener("mousedown", stopIfRepeated, true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKeyDown, true);
  addEventListener("submit", onSubmit);
  addEventListener("pageshow", (event) => event.persisted && restoreLastPress());
  restoreLastPress();
}
