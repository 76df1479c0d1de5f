// The one selected step that every view follows, and the ways of moving it.

import { button, element, onToken } from "./dom.js";
import { stepAfterKey } from "./summary.js";

const PLAY_INTERVAL = 600;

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
    keyArea.addEventListener("keydown", (event) => {
      if (event.target.closest("input, .article, .menu") || event.altKey || event.metaKey) return;
      const step = stepAfterKey(event.key, this.step, this.count);
      if (event.key === "Escape") this.release();
      if (step === undefined) return;
      event.preventDefault();
      this.pause();
      this.set(step, true);
    });
  }

  /** First, previous, next and play. `shown` gives the step to move from when none is selected. */
  controls(shown) {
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
    this.set(isMidway ? this.step : 0, true);
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => {
      if (this.step >= this.count - 1 || !this.playButton.isConnected) this.pause();
      else this.set(this.step + 1, true);
    }, PLAY_INTERVAL);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    if (this.playButton) this.playButton.textContent = "Play";
  }
}
