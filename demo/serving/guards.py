"""What stands between a malformed request and Gradio."""

from typing import Any

import gradio as gr
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pgn.text.limits import MAX_FILE_BYTES

from .visitors import log

# Room for the longest article, with each of its characters escaped.
MAX_BODY_BYTES = 4 * 2**20
_FORM_BYTES = 2**16


class Guard:
    """Middleware: a limit on each body, a 400 in place of a bare 500, and a line for a refusal."""

    def __init__(self, app: ASGIApp) -> None:
        self._for_uploads = RequestBodyLimitMiddleware(app, MAX_FILE_BYTES + _FORM_BYTES)
        self._for_others = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, has_answered = scope.get("path", ""), False

        async def send_and_log(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            if message.get("status", 200) >= 400:
                address = (scope.get("client") or ["-"])[0]
                log.info("%s %s %.60a %d", address, scope["method"], path, message["status"])
            await send(message)

        app = self._for_uploads if path.endswith("/gradio_api/upload") else self._for_others
        try:
            await app(scope, receive, send_and_log)
        except Exception as error:
            # No code of ours runs here: Gradio's routes only read a request and queue it.
            if has_answered or "/gradio_api/" not in path:
                raise
            cause = f"there is no {error}" if isinstance(error, KeyError) else str(error)
            cause = cause[:200].encode(errors="replace").decode() or type(error).__name__
            await JSONResponse({"detail": f"Bad request: {cause}"}, 400)(
                scope, receive, send_and_log
            )


class GuardedBlocks(gr.Blocks):
    async def preprocess_data(self, block_fn: Any, inputs: list[Any], *_: Any, **__: Any) -> Any:
        """Every input is plain JSON, which its handler checks.

        Gradio would search it for files to fetch, and on a fault print the article to the log.
        """
        wanted = len(block_fn.inputs)
        if len(inputs) < wanted:
            log.info("- %s refused", block_fn.api_name)
            message = f'Bad request: "data" needs {wanted} values, not {len(inputs)}.'
            raise gr.Error(message, print_exception=False)
        return inputs[:wanted]
