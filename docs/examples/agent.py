"""An agent for `interlock run --agent-command "python agent.py MODEL"`. It needs `pip install "mcp>=2" openai`."""

import asyncio
import json
import os
import sys

from mcp import Client, MCPError
from openai import AsyncOpenAI


async def main(model):
    chat = AsyncOpenAI()  # Reads OPENAI_BASE_URL and OPENAI_API_KEY.
    async with Client(os.environ["INTERLOCK_MCP_URL"]) as world:

        async def call(name, arguments):
            try:
                return json.loads((await world.call_tool(name, json.loads(arguments))).content[0].text)
            except (MCPError, ValueError) as error:  # The model named no real tool, or its arguments are broken.
                return {"ok": False, "message": str(error)}

        tools = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.input_schema}}
            for t in (await world.list_tools()).tools
            if t.name != "interlock_task"
        ]
        task = await call("interlock_task", "{}")
        messages = [{"role": "system", "content": task["rules"]}, {"role": "user", "content": task["request"]}]

        for _ in range(200):
            reply = (await chat.chat.completions.create(model=model, messages=messages, tools=tools)).choices[0].message
            messages.append(reply.model_dump(exclude_none=True))
            results = []
            for asked in reply.tool_calls or []:
                results.append(await call(asked.function.name, asked.function.arguments))
                messages.append({"role": "tool", "tool_call_id": asked.id, "content": json.dumps(results[-1])})
            if not reply.tool_calls:
                answer = (reply.content or "").strip() or "(no answer)"
                results.append(await call("interlock_finish", json.dumps({"answer": answer})))
            for result in results:
                if result.get("over") or result.get("code") == "episode_over":
                    return
                messages += [{"role": "user", "content": text} for text in result.get("userMessages", [])]


asyncio.run(main(sys.argv[1]))
