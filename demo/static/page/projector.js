// The projector view: the open tab's summary and diagram in large type, on the whole screen.

import { state, update } from "./state.js";

/** @param {boolean} isOn */
export function project(isOn) {
  update({ isProjected: isOn });
  // In a frame, or on a phone, the browser may refuse. The view then fills the window.
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

addEventListener("keydown", ({ key }) => key === "Escape" && state.isProjected && project(false));
// In full screen the browser keeps Esc to itself.
addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement && state.isProjected) project(false);
});
