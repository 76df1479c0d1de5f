"""Gradio's components in the colours of static/shared/theme.css, with no font to fetch."""

import gradio as gr

_COLORS = {
    "body_background_fill": "page",
    "body_text_color": "text",
    "body_text_color_subdued": "muted",
    "background_fill_primary": "card",
    "background_fill_secondary": "wash",
    "block_background_fill": "card",
    "block_border_color": "line",
    "block_info_text_color": "muted",
    "block_title_text_color": "text",
    "border_color_primary": "line",
    "input_background_fill": "card",
    "input_border_color": "line",
    "input_placeholder_color": "muted",
    "button_primary_background_fill": "text",
    "button_primary_background_fill_hover": "copied",
    "button_primary_text_color": "card",
    "button_primary_text_color_hover": "card",
    "button_secondary_background_fill": "card",
    "button_secondary_background_fill_hover": "wash",
    "button_secondary_border_color": "line",
    "button_secondary_text_color": "text",
}

THEME = gr.themes.Base(
    font=["Inter", "ui-sans-serif", "system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    button_border_width="1px",
    button_border_width_dark="1px",
    input_border_width="1px",
    color_accent="var(--pgn-copied)",
    **{
        setting + mode: f"var(--pgn-{color})"
        for setting, color in _COLORS.items()
        for mode in ("", "_dark")
    },
)
