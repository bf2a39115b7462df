// A relay between Claude Code and claude-task. Every decision and message is in Python: see client/relay.py.
// If anything here fails, the session carries on as if the plugin were not there.
const CAPTURE = ["claude-task-statusline"];
const HOOK = ["claude-task-hook"];
const LONGEST_CALL_MS = 600_000;
const CLOCK_CHECK_MS = 5_000;

const questions = new Map(); // those that are on screen, by their text

async function call($, fields) {
  const payload = { hook_event_name: "Plugin", session_id: await $.session.id(), cwd: await $.session.cwd() };
  const timeoutMs = fields.ticket?.hold ? LONGEST_CALL_MS : undefined;
  const ran = await $.process.run(HOOK, { stdin: JSON.stringify({ ...payload, ...fields }), timeoutMs });
  const reply = JSON.parse(ran.stdout || "{}");
  if (reply.log) $.ui.log(reply.log);
  return reply;
}

async function relay($, fields, signal) {
  try {
    let reply = await call($, fields);
    while (reply.ticket && !(signal?.aborted && !reply.ask)) {
      const answer = reply.ask && (await ask($, reply.ask));
      reply = await call($, { ...fields, ticket: reply.ticket, answer });
    }
    return reply;
  } catch {
    return {};
  }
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

// By the wall clock, since one long timer would stand still while a laptop sleeps.
function whenDue($, question, open) {
  return new Promise((resolve) => {
    const check = async () => {
      if (questions.get(question) !== open) return;
      if ((await $.clock.now()) < open.until * 1000) return $.clock.after(CLOCK_CHECK_MS, check);
      open.withdrawn = true;
      resolve({ deny: "withdrawn" });
    };
    $.clock.after(CLOCK_CHECK_MS, check);
  });
}

async function afterShellCall($, event, next) {
  const result = await next(event);
  if (event.agentId || result.deny || !JSON.stringify(event).includes("claude-task")) return result;
  const { context } = await relay($, { step: "called" }, next.signal);
  return context ? { ...result, context: [...(result.context ?? []), context] } : result;
}

export function register(on) {
  // No status line runs under `claude -p` or in the IDE and desktop apps, so limits come this way instead.
  on("session.measure", async ($, event, next) => {
    try {
      const session_id = await $.session.id();
      await $.process.run(CAPTURE, { stdin: JSON.stringify({ ...event, session_id }) });
    } catch {
      // The next reading will do.
    }
    return next(event);
  });

  on("session.start", async ($, event, next) => {
    const { text } = await relay($, { step: "start" });
    if (text) await $.command.register({ name: "limits", description: text });
    return next(event);
  });

  on("command.run", { command: "limits" }, async ($) => {
    const { text } = await relay($, { step: "limits" });
    return { text, isTextDisplayOnly: true };
  });

  on("tool.call", { tool: "Bash" }, afterShellCall);
  on("tool.call", { tool: "PowerShell" }, afterShellCall);

  // The plugin hears its own question as this call. Answering the call takes the dialog down.
  on("tool.call", { tool: "AskUserQuestion" }, ($, event, next) => {
    const question = event.questions?.[0]?.question;
    const open = questions.get(question);
    return open?.until ? Promise.race([next(event), whenDue($, question, open)]) : next(event);
  });

  on("agent.spawn", async ($, event, next) => {
    if (!event.workflow && !event.resume) return next(event);
    const spawn = { ...event, prompt: undefined };
    const { refusal } = await relay($, { step: "spawn", event: spawn }, next.signal);
    if (next.signal.aborted) {
      // From a timer, since the client ends every call of a handler that it has aborted.
      $.clock.after(0, () => relay($, { step: "abandoned", event: spawn }));
      return { deny: "aborted" };
    }
    if (refusal) return { deny: refusal };
    const result = await next(event);
    await relay($, { step: "spawned", event: spawn, result });
    return result;
  });

  on("prompt.submit", async ($, event, next) => {
    const prompt = { origin: event.origin, command: event.command };
    const { refusal } = await relay($, { step: "prompt", event: prompt }, next.signal);
    return refusal ? { drop: refusal } : next(event);
  });
}
