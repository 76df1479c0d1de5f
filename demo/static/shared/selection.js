// The one selected step that every view follows, and the ways of moving it.

import { button, element, onToken } from "./dom.js";
import { stepAfterKey } from "./summary.js";

const PLAY_INTERVAL = 900;

export class Selection {
  /**
   * @param {number} count The number of steps.
   * @param {() => void} onChange
   */
  constructor(count, onChange) {
    this.count = count;
    this.onChange = onChange;
    /** @type {number | null} */
    this.step = null;
    /** A pinned step stays while the pointer crosses other words. */
    this.isPinned = false;
    this.listening = new AbortController();
  }

  get isPlaying() {
    return Boolean(this.timer);
  }

  hover(step) {
    if (!this.isPinned && step !== this.step) this.set(step, false);
  }

  click(step) {
    this.pause();
    this.set(step, !(this.isPinned && step === this.step));
  }

  release() {
    this.pause();
    this.set(null, false);
  }

  set(step, isPinned) {
    this.step = step;
    this.isPinned = isPinned;
    if (this.unpinButton) this.unpinButton.hidden = !isPinned;
    this.onChange();
  }

  /** The pinned step, if there is one. */
  get pinned() {
    return this.isPinned ? this.step : null;
  }

  /** Follow the pointer over a summary, and the keys anywhere in `keyArea`. */
  follow(summary, keyArea) {
    // The gaps between words are ignored, or the views would flicker along a sentence.
    onToken(summary, "mouseover", "step", (step) => step !== null && this.hover(step));
    // A finger that slides along the words sends no mouseover, and stays on the first.
    summary.addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
      if (pointerType === "mouse") return;
      const word = document.elementFromPoint(clientX, clientY);
      const step = summary.contains(word) && word.getAttribute("data-step");
      if (step && Number(step) !== this.step) this.set(Number(step), true);
    });
    onToken(summary, "click", "step", (step) => step !== null && this.click(step));
    summary.addEventListener("mouseleave", () => this.hover(null));
    const { signal } = this.listening;
    keyArea.addEventListener("keydown", (event) => summary.isConnected && this.onKey(event), {
      signal,
    });
  }

  onKey(event) {
    const isTaken = event.defaultPrevented || event.target.closest("input, .article, .menu");
    if (isTaken || event.altKey || event.metaKey) return;
    if (event.key === "Escape") this.release();
    if (event.key === " " && this.playButton && !event.target.closest("button, a, summary")) {
      event.preventDefault();
      this.playButton.click();
    }
    const step = stepAfterKey(event.key, this.step ?? this.shown?.() ?? null, this.count);
    if (step === undefined) return;
    event.preventDefault();
    this.pause();
    this.set(step, true);
  }

  /** First, previous, next and play. `shown` gives the step to move from when none is selected. */
  controls(shown) {
    this.shown = shown;
    const mover = (symbol, label, key) => {
      const move = () => {
        this.pause();
        this.set(stepAfterKey(key, shown(), this.count), true);
      };
      return button(symbol, move, { "aria-label": label, title: label });
    };
    this.unpinButton = button("Unpin", () => this.release(), {
      hidden: true,
      title: "Or press Esc",
    });
    this.playButton = button("Play", () => (this.timer ? this.pause() : this.play()));
    return element(
      "div.actions",
      {},
      this.unpinButton,
      mover("|‹", "First word", "Home"),
      mover("‹", "Previous word", "ArrowLeft"),
      mover("›", "Next word", "ArrowRight"),
      this.playButton,
    );
  }

  play() {
    const isMidway = this.isPinned && this.step < this.count - 1;
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => {
      if (this.step >= this.count - 1 || !this.playButton.isConnected) this.pause();
      else this.set(this.step + 1, true);
    }, PLAY_INTERVAL);
    this.set(isMidway ? this.step : 0, true);
  }

  pause() {
    if (!this.timer) return;
    clearInterval(this.timer);
    this.timer = null;
    this.playButton.textContent = "Play";
    this.onChange();
  }

  destroy() {
    clearInterval(this.timer);
    this.listening.abort();
  }
}
