// Gradio runs this as the body of a function, for each of our gr.HTML components.
/* global element, props, watch, trigger */
import(`${window.gradio_config.root}/pgn/static/page/widgets.js`).then(({ mount }) =>
  mount({ element, props, watch, trigger }),
);
