// Between turns, asks Python what is due: after each turn, at the time that it names, and when its bell rings.
import { lastRing, relay, session } from "./relay.js";

const TICK_MS = 1_000;
const AFTER_FAILURE_MS = 60_000;

let isInTurn = false;
let isTicking = false;
let isOwed = false; // a turn has ended since the last call
let last = {}; // what the last call was told

export function turnStarted() {
  isInTurn = true;
}

export function turnEnded($) {
  isInTurn = false;
  isOwed = true;
  if (isTicking) return;
  isTicking = true;
  $.clock.after(TICK_MS, () => tick($));
}

async function tick($) {
  try {
    if (!isInTurn && (await isDue($))) await askWhatIsDue($);
  } finally {
    isTicking = Boolean(last.bell || last.askAgainAt || (isOwed && !isInTurn));
    if (isTicking) $.clock.after(TICK_MS, () => tick($));
  }
}

async function isDue($) {
  if (isOwed || last.id !== (await $.session.id()) || (await $.clock.now()) >= last.askAgainAt) return true;
  return Boolean(last.bell) && (await lastRing($, last.bell)) !== last.rung;
}

async function askWhatIsDue($) {
  const id = await $.session.id();
  const is_new = id !== last.id;
  isOwed = false;
  const reply = await relay($, () => ({ step: "idle", is_new }));
  last = { id, bell: reply.bell, rung: reply.rung ?? "", askAgainAt: reply.ask_again_at && reply.ask_again_at * 1000 };
  if (reply.failed && session.isInteractive) last.askAgainAt = (await $.clock.now()) + AFTER_FAILURE_MS;
  if (reply.compact) await compact($, reply.instructions);
}

// The client refuses it if a turn has begun meanwhile, and queues what is typed while it runs.
async function compact($, instructions) {
  const has_happened = await $.session.compact({ instructions }).then(({ skip }) => !skip, () => false);
  await relay($, () => ({ step: "compacted", has_happened }));
  isOwed = true;
}
