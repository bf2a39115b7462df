// Every request of every agent passes here. Python says whether it waits, ends, or is sent again.
import { relay, session, withinANap } from "./relay.js";
import { refresh } from "./screen.js";

let served = 0; // requests of this session

export async function* checkpoint($, event, next) {
  const about = async (step) => ({ step, agent_id: event.agentId, model: event.model, usage: await $.session.usage() });
  let resent;
  await refresh($); // a hook may just have left a line
  for (;;) {
    if (session.checks) {
      const { refusal } = yield* keptAlive($, relay($, () => about("request"), next.signal));
      if (refusal) return yield* endWith(event, refusal);
    }
    const { result, keptBack } = yield* send(event, next);
    if (!keptBack) {
      served += 1;
      return result;
    }
    const servedBefore = served;
    const wasServed = () => served > servedBefore;
    const fields = async () => ({ ...(await about("rejected")), resent, another_was_served: wasServed() });
    const reply = next.signal.aborted ? {} : yield* keptAlive($, relay($, fields, next.signal, wasServed));
    if (reply.refusal) return yield* endWith(event, reply.refusal);
    if (!reply.resend) {
      yield* keptBack;
      return result;
    }
    resent = reply.resend;
  }
}

// A failure is only the engine's own chunks. They are kept back, since the agent would die of them.
async function* send(event, next) {
  const stream = next(event);
  const chunks = [];
  let hasBegun = false;
  for (;;) {
    const { done, value } = await stream.next();
    if (done && !hasBegun && value.stopReason === null) return { result: value, keptBack: chunks };
    if (!done) chunks.push(value);
    hasBegun ||= done || value.kind !== "engine";
    if (hasBegun) yield* chunks.splice(0);
    if (done) return { result: value };
  }
}

// The client gives up on an agent that is silent for ten minutes. Empty text leaves no trace.
async function* keptAlive($, replying) {
  for (;;) {
    const reply = await withinANap($, replying);
    if (reply) return reply;
    yield { kind: "text", index: 0, text: "" };
  }
}

function* endWith(event, text) {
  yield { kind: "text", index: 0, text };
  return { turnId: event.turnId, index: event.index, answer: text, toolUses: [], stopReason: null, usage: null };
}
