"""A peer on the official Python SDK: `peer.py serve BINDING`, or `peer.py call URL TOKEN BINDING`."""

import asyncio
import json
import socket
import sys

import httpx
import uvicorn
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, get_message_text, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    AgentSkill,
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    Role,
    SendMessageRequest,
    TaskState,
)
from starlette.applications import Starlette


class Booker(AgentExecutor):
    """Asks for a day, then answers in two chunks."""

    async def execute(self, context, queue):
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        if not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
            await updater.requires_input(updater.new_agent_message([new_text_part("Which day?")]))
            return
        await updater.start_work()
        await updater.add_artifact([new_text_part("Booked for ")], artifact_id="booking")
        await updater.add_artifact(
            [new_text_part(context.get_user_input())], artifact_id="booking", append=True, last_chunk=True
        )
        await updater.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


def serve(binding):
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    address = f"{url}/rpc" if binding == "JSONRPC" else url
    card = AgentCard(
        name="Booker",
        description="Books meetings",
        version="1",
        supported_interfaces=[AgentInterface(url=address, protocol_binding=binding, protocol_version="1.0")],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="book", name="Book", description="Books a meeting", tags=["calendar"])],
    )
    handler = DefaultRequestHandler(Booker(), InMemoryTaskStore(), card)
    routes = create_agent_card_routes(card) + create_jsonrpc_routes(handler, "/rpc") + create_rest_routes(handler)
    print(url, flush=True)
    uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="error")).run([listener])


async def call(url, token, binding):
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=20) as http:
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=[binding], use_client_preference=True)
        client = await create_client(url, config)

        async def send(text, **ids):
            request = SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER, **ids))
            return [event async for event in client.send_message(request)]

        asked = await send("Book a meeting")
        first = asked[0].task
        answered = await send("Friday", task_id=first.id, context_id=first.context_id)
        task = await client.get_task(GetTaskRequest(id=first.id))
        canceled = await client.cancel_task(CancelTaskRequest(id=(await send("Another"))[0].task.id))
        result = {
            "question": get_message_text(asked[-1].status_update.status.message),
            "streamed": "".join(get_artifact_text(event.artifact_update.artifact) for event in answered),
            "stored": get_artifact_text(task.artifacts[0]),
            "states": [TaskState.Name(each.status.state) for each in (task, canceled)],
            "listed": (await client.list_tasks(ListTasksRequest())).total_size,
        }
        print(json.dumps(result))


if sys.argv[1] == "serve":
    serve(sys.argv[2])
else:
    asyncio.run(call(*sys.argv[2:]))
