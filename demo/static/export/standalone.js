// The start of an exported file.

import { Inspector } from "../inspector/inspector.js";
import { followTheme } from "../shared/dom.js";

followTheme();
const view = JSON.parse(document.getElementById("view").textContent);
const inspector = new Inspector(view, { plotly: async () => window.Plotly });
document.querySelector("main").append(inspector.node);
