// Calls Python, and carries out the questions and pauses in its replies. See client/protocol/relay.py.
import { refresh, showPause, terminal } from "./screen.js";

const HOOK = ["claude-task-hook"];
const WIRING = 3;

export const NAP = "/claude-task/nap";
export const session = { isInteractive: false, checks: false };

const withdrawals = new Map(); // of the questions that are on screen, by their text
const queues = new Map(); // who waits for each stop, in order

async function call($, fields) {
  const payload = {
    hook_event_name: "Plugin",
    wiring: WIRING,
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    is_interactive: session.isInteractive,
    columns: terminal.columns,
    ...(await fields()),
  };
  const reply = JSON.parse((await $.process.run(HOOK, { stdin: JSON.stringify(payload) })).stdout);
  await refresh($, reply.screen);
  if (reply.notify && !reply.ticket) notify($, reply);
  if (reply.submit) $.clock.after(0, () => $.prompt.submit({ text: reply.submit }).catch(() => {}));
  session.checks = reply.checks ?? session.checks;
  return reply;
}

// The last reply, or `{ failed: true }`. `fields` is a function, so that each call has them fresh.
export async function relay($, fields, signal, isReleased = () => false) {
  try {
    const reply = await call($, fields);
    return reply.ticket ? await inTurn($, fields, reply, signal, isReleased) : reply;
  } catch {
    return { failed: true };
  }
}

// Only the first in a queue asks or pauses, so the user gets one question, and Python one call a minute.
async function inTurn($, fields, reply, signal, isReleased) {
  const name = reply.queue;
  const place = {};
  const callAgain = (answer) => call($, async () => ({ ...(await fields()), ticket: reply.ticket, answer }));
  queues.set(name, [...(queues.get(name) ?? []), place]);
  try {
    if (queues.get(name)[0] !== place) {
      while (queues.get(name)[0] !== place && !signal?.aborted) await nap($);
      if (!signal?.aborted) reply = await callAgain();
    }
    while (reply.ticket && !signal?.aborted) {
      showPause($, name, reply.pause?.text);
      if (reply.notify) notify($, reply);
      reply = reply.ask ? await ask($, reply, callAgain) : await callAgain(await pause($, reply, signal, isReleased));
    }
    return reply;
  } finally {
    queues.set(name, queues.get(name).filter((other) => other !== place));
    // From a timer, since the client ends every call of a handler that it has aborted.
    if (queues.get(name).length === 0) $.clock.after(0, () => showPause($, name, undefined));
  }
}

function notify($, reply) {
  $.ui.notify(reply.notify, { title: "claude-task" }).catch(() => {});
}

// By the wall clock, since one long timer would stand still while a laptop sleeps.
async function pause($, { pause, bell, rung = "" }, signal, isReleased) {
  while ((await $.clock.now()) < pause.until * 1000 && !signal?.aborted && !isReleased()) {
    await nap($);
    if ((await lastRing($, bell)) !== rung) return;
  }
}

export function lastRing($, bell) {
  return bell ? $.fs.read(bell).catch(() => "") : "";
}

// A handler has ten seconds of its own, and a sleep counts. Time in a call does not, so we answer this one.
export function nap($) {
  return $.fs.exists(NAP);
}

// What `promise` gives within one nap, or else null.
export function withinANap($, promise) {
  return Promise.race([promise, nap($).then(() => null, () => promise)]);
}

// Returns the next reply. When the bell rings, the question stays up only if Python would still ask the same.
async function ask($, { ask: { question, options, until, gist }, bell, rung = "" }, callAgain) {
  let withdraw;
  withdrawals.set(question, new Promise((resolve) => (withdraw = resolve)));
  const askedAt = await $.clock.now();
  const answering = $.ui.ask(question, { options, header: "claude-task" }).then(
    (text) => ({ text }),
    async (error) => ({ error: String(error), ms: (await $.clock.now()) - askedAt }),
  );
  try {
    for (;;) {
      const answer = await withinANap($, answering);
      if (answer) return await callAgain(answer);
      const isDue = Boolean(until) && (await $.clock.now()) >= until * 1000;
      const ring = await lastRing($, bell);
      if (!isDue && ring === rung) continue;
      rung = ring;
      const reply = await callAgain({ withdrawn: true });
      if (isDue || !reply.ask || reply.ask.gist !== gist) return reply;
    }
  } finally {
    withdraw({ deny: "withdrawn" });
    await answering;
    withdrawals.delete(question);
  }
}

// The plugin hears its own question as a tool call. Answering the call takes the dialog down.
export function withdrawWhenDue($, event, next) {
  const withdrawal = withdrawals.get(event.questions?.[0]?.question);
  return withdrawal ? Promise.race([next(event), withdrawal]) : next(event);
}
