// Calls Python, and carries out the questions and pauses in its replies. See client/protocol/relay.py.
const HOOK = ["claude-task-hook"];
const WIRING = 3;
const CLOCK_CHECK_MS = 2_000;

export const NAP = "/claude-task/nap";
export const session = { isInteractive: false, checks: false };

const questions = new Map(); // those that are on screen, by their text
const queues = new Map(); // who waits for each stop, in order
const pauses = new Map(); // the line of each queue that is paused

async function call($, fields) {
  const payload = {
    hook_event_name: "Plugin",
    wiring: WIRING,
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    is_interactive: session.isInteractive,
    ...(await fields()),
  };
  const reply = JSON.parse((await $.process.run(HOOK, { stdin: JSON.stringify(payload) })).stdout);
  if (reply.log) $.ui.log(reply.log);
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
      show($, name, reply.pause?.text);
      reply = await callAgain(reply.ask ? await ask($, reply.ask) : await pause($, reply, signal, isReleased));
    }
    return reply;
  } finally {
    queues.set(name, queues.get(name).filter((other) => other !== place));
    // From a timer, since the client ends every call of a handler that it has aborted.
    if (queues.get(name).length === 0) $.clock.after(0, () => show($, name, undefined));
  }
}

function show($, name, text) {
  if (pauses.get(name) === text) return;
  if (text) pauses.set(name, text);
  else pauses.delete(name);
  $.ui.status([...pauses.values()].at(-1));
}

// By the wall clock, since one long timer would stand still while a laptop sleeps.
async function pause($, { pause, bell }, signal, isReleased) {
  const rung = await lastRing($, bell);
  while ((await $.clock.now()) < pause.until * 1000 && !signal?.aborted && !isReleased()) {
    await nap($);
    if ((await lastRing($, bell)) !== rung) return;
  }
}

export function lastRing($, bell) {
  return $.fs.read(bell).catch(() => "");
}

// A handler has ten seconds of its own, and a sleep counts. Time in a call does not, so we answer this one.
export function nap($) {
  return $.fs.exists(NAP);
}

async function ask($, { question, options, until }) {
  const open = { until, withdrawn: false };
  const askedAt = await $.clock.now();
  questions.set(question, open);
  try {
    return { text: await $.ui.ask(question, { options, header: "claude-task" }) };
  } catch {
    return { withdrawn: open.withdrawn, ms: (await $.clock.now()) - askedAt };
  } finally {
    questions.delete(question);
  }
}

// The plugin hears its own question as a tool call. Answering the call takes the dialog down.
export function withdrawWhenDue($, event, next) {
  const question = event.questions?.[0]?.question;
  const open = questions.get(question);
  if (!open?.until) return next(event);
  const whenDue = new Promise((resolve) => {
    const check = async () => {
      if (questions.get(question) !== open) return;
      if ((await $.clock.now()) < open.until * 1000) return $.clock.after(CLOCK_CHECK_MS, check);
      open.withdrawn = true;
      resolve({ deny: "withdrawn" });
    };
    $.clock.after(CLOCK_CHECK_MS, check);
  });
  return Promise.race([next(event), whenDue]);
}
