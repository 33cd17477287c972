// Runs inside a new network namespace: plays the model on loopback, runs one client, and prints what it sent.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';

const job = await json(process.stdin);
const requests = [];

function messageEvents(message, call) {
  const [block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${requests.length}`, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'done' },
      ];
  return Object.entries({
    message_start: { message },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: message.usage },
    message_stop: {},
  });
}

function responseEvents() {
  const item = { id: 'msg', type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] };
  return Object.entries({
    'response.created': { response: { id: 'resp' } },
    'response.output_item.done': { item },
    'response.completed': { response: { id: 'resp' } },
  });
}

const server = createServer(async (request, reply) => {
  const route = new URL(request.url, job.origin).pathname;
  const body = await json(request).catch(() => undefined);
  if (!body || !['/v1/messages', '/v1/responses'].includes(route)) return reply.writeHead(404).end('{}');

  // Side requests, such as naming the conversation, offer no tools.
  const isTurn = route === '/v1/responses' || body.tools?.length > 0;
  if (isTurn) requests.push(body);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${requests.length}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    usage,
  };
  if (!body.stream) return reply.setHeader('content-type', 'application/json').end(JSON.stringify(message));
  reply.setHeader('content-type', 'text/event-stream');
  const events = route === '/v1/responses' ? responseEvents() : messageEvents(message, isTurn && job.calls.shift());
  for (const [type, data] of events) reply.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  reply.end();
});

execFileSync('ip', ['link', 'set', 'lo', 'up']);
const { hostname, port } = new URL(job.origin);
await once(server.listen(port, hostname), 'listening');
const client = spawn(job.program, job.args, {
  cwd: job.cwd,
  env: job.env,
  stdio: ['ignore', 'pipe', 'pipe'],
  timeout: 120_000,
});
const [stdout, stderr, [status]] = await Promise.all([text(client.stdout), text(client.stderr), once(client, 'close')]);
server.closeAllConnections();
server.close();
process.stdout.write(JSON.stringify({ status, stdout, stderr, requests }));
