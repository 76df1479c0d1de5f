// Programs that make one request of this server. docs/api.md explains the routes.

/** JSON's strings and numbers are Python's too. */
function python(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${python(key)}: ${python(item)}`);
  return `{${pairs.join(", ")}}`;
}

/**
 * @param {{text: string, model: string, options: object}} request
 * @param {string} server Its address, ending in a slash.
 * @returns {Record<string, string>}
 */
export function snippets({ text, model, options }, server) {
  const request = `request = {
    "model": ${python(model)},
    "options": ${python(options)},
    "text": ${python(text)},
}`;
  return {
    Python: `from gradio_client import Client

${request}
trace = Client(${python(server)}).predict(**request, api_name="/summarize")
print(trace["summary"])
`,
    // In a quoted here-document the shell reads nothing, and one line of JSON cannot end it.
    cURL: `api='${server.replaceAll("'", "%27")}gradio_api/call/v2/summarize'
curl -s "$api" -H "Content-Type: application/json" --data-binary @- <<'JSON' | cut -d '"' -f 4 | xargs -I @ curl -sN "$api/@"
${JSON.stringify({ model, options, text })}
JSON
`,
    MCP: `import asyncio
import json

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

${request}


async def main():
    server = streamable_http_client(${python(`${server}gradio_api/mcp/`)})
    async with server as (read, write, _), ClientSession(read, write) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools  # a Space puts its own name first
        name = next(tool.name for tool in tools if tool.name.endswith("summarize"))
        reply = await session.call_tool(name, request)
        print(json.loads(reply.content[0].text)["summary"])


asyncio.run(main())
`,
  };
}
