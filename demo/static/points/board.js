// A square Plotly figure of the unit square, which follows its width and the theme.

import { element, whenSeen } from "../shared/dom.js";

/** The room around the unit square, so that a point on its edge is drawn whole. */
export const MARGIN = 0.08;

const COLORS = ["card", "floor", "text", "muted", "copied", "attention", "alert"];

export class Board {
  /**
   * @param {() => Promise<any>} plotly
   * @param {string} label
   */
  constructor(plotly, label) {
    this.plot = element("div.board-plot", { role: "img", "aria-label": label });
    this.node = element("div.board", {}, this.plot);
    whenSeen(this.node, async () => {
      this.Plotly = await plotly().catch(() => null);
      this.draw();
    });
  }

  /**
   * At most once a frame, however fast a drag reports.
   * @param {(theme: object) => object[]} [traces] Left out, the last are drawn again.
   */
  draw(traces = this.traces) {
    this.traces = traces;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.Plotly && this.traces && this.node.clientWidth) this.paint();
    });
  }

  paint() {
    const style = getComputedStyle(this.node);
    const size = this.node.clientWidth;
    const theme = Object.fromEntries(
      COLORS.map((name) => [name, style.getPropertyValue(`--pgn-${name}`).trim()]),
    );
    const axis = () => ({ range: [-MARGIN, 1 + MARGIN], visible: false });
    const layout = {
      width: size,
      height: size,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: axis(),
      yaxis: axis(),
      showlegend: false,
      font: { family: style.fontFamily },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
    };
    this.Plotly.react(this.plot, this.traces({ ...theme, size }), layout, { staticPlot: true });
  }
}
