// A relay between Claude Code and claude-task. Every decision and message is in Python.
// If anything here fails, the session carries on as if the plugin were not there.
import { checkpoint } from "./checkpoint.js";
import { turnEnded, turnStarted } from "./idle.js";
import { NAP, relay, session, withdrawWhenDue } from "./relay.js";
import { drawLimits, drawLines } from "./screen.js";

const CAPTURE = ["claude-task-statusline"];
const NAP_MS = 1_000;

async function afterShellCall($, event, next) {
  const result = await next(event);
  if (event.agentId || result.deny || !JSON.stringify(event).includes("claude-task")) return result;
  const { context } = await relay($, () => ({ step: "called" }), next.signal);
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
    session.isInteractive = event.isInteractive;
    const { text } = await relay($, () => ({ step: "start" }));
    if (text) await $.command.register({ name: "limits", description: text });
    if (event.isInteractive) turnEnded($); // a resumed session takes its parked tasks up again
    return next(event);
  });

  on("turn.start", ($, event, next) => {
    if (!event.agentId) turnStarted();
    return next(event);
  });
  on("turn.step", checkpoint);
  on("turn.complete", async ($, event, next) => {
    if (!event.agentId) turnEnded($);
    if (session.checks && !session.isInteractive) await relay($, () => ({ step: "complete", agent_id: event.agentId }));
    return next(event);
  });

  on("command.run", { command: "limits" }, async ($) => {
    const { text = "" } = await relay($, () => ({ step: "limits" }));
    return { text, isTextDisplayOnly: true };
  });

  on("ui.render", { component: "AbovePrompt" }, drawLines);
  on("ui.render", { component: "CommandOutput" }, drawLimits);

  on("tool.call", { tool: "Bash" }, afterShellCall);
  on("tool.call", { tool: "PowerShell" }, afterShellCall);
  on("tool.call", { tool: "AskUserQuestion" }, withdrawWhenDue);

  on("fs.exists", async ($, event, next) => {
    if (!event.path.replaceAll("\\", "/").endsWith(NAP)) return next(event);
    await $.clock.sleep(NAP_MS, { signal: next.signal });
    return { value: false };
  });

  on("agent.spawn", async ($, event, next) => {
    if (!event.workflow && !event.resume) return next(event);
    const spawn = { ...event, prompt: undefined };
    const { refusal } = await relay($, () => ({ step: "spawn", event: spawn }), next.signal);
    if (next.signal.aborted) {
      // From a timer, since the client ends every call of a handler that it has aborted.
      $.clock.after(0, () => relay($, () => ({ step: "abandoned", event: spawn })));
      return { deny: "aborted" };
    }
    if (refusal) return { deny: refusal };
    const result = await next(event);
    await relay($, () => ({ step: "spawned", event: spawn, result }));
    return result;
  });

  on("prompt.submit", async ($, event, next) => {
    const prompt = { origin: event.origin, command: event.command };
    const { refusal } = await relay($, () => ({ step: "prompt", event: prompt }), next.signal);
    return refusal ? { drop: refusal } : next(event);
  });
}
