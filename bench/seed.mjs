// Fills a running server with runs of billing-support, for timing pages and queries on a large store.
//   node bench/seed.mjs URL TOKEN [RUNS]
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';

const [url, token, count = '100000'] = process.argv.slice(2);
const agent = new Agent({ keepAlive: true });

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<{ run_id: string, version: number, paused?: string }>}
 */
const post = (path, body) =>
  new Promise((resolve, reject) => {
    request(url + path, { method: 'POST', agent, headers: { authorization: `Bearer ${token}` } }, async (reply) => {
      const value = /** @type {{ run_id: string, version: number }} */ (await json(reply));
      if ((reply.statusCode ?? 500) < 300) resolve(value);
      else reject(new Error(JSON.stringify(value)));
    })
      .on('error', reject)
      .end(JSON.stringify(body));
  });

/** @param {string | undefined} paused */
function answerTo(paused) {
  const tone = Math.random() < 0.3 ? 'angry' : 'calm';
  const attribution = {
    resolver: 'llm',
    model: 'scripted',
    confidence: { billing: 0.99, tone: 0.5 + Math.random() / 2 },
  };
  if (paused === 'decision') return { answer: { billing: true, tone }, ...(Math.random() < 0.8 && { attribution }) };
  if (paused === 'review') return { answer: { tone } };
  if (paused === 'client_task') return { answer: { reply: 'It was not a duplicate.' } };
  return {
    answer:
      Math.random() < 0.03 ? { error: 'script_failed', exit_code: 1 } : { output: { ticket_id: 1, queue: 'tier2' } },
  };
}

let started = 0;
async function client() {
  while (started++ < Number(count)) {
    let reply = await post('/runs', {
      name: 'billing-support',
      input: { message: `Was invoice ${started} a duplicate?` },
    });
    while (reply.paused === 'execute' || (reply.paused && Math.random() > 0.02)) {
      reply = await post(`/runs/${reply.run_id}/result`, { version: reply.version, ...answerTo(reply.paused) });
    }
  }
}
await Promise.all(Array.from({ length: 64 }, client));
agent.destroy();
