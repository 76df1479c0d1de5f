// The start of an exported file.

import { Inspector } from "../inspector/inspector.js";

const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.body.classList.toggle("dark", dark.matches);
dark.onchange = follow;
follow();

const view = JSON.parse(document.getElementById("view").textContent);
const inspector = new Inspector(view, { plotly: Promise.resolve(window.Plotly) });
document.querySelector("main").append(inspector.node);
