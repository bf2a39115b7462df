// What is beneath the plugin: a scripted Python, a scripted model, a user, and a clock that the test moves.
import { mock } from "claude-code/testing";

export const BELL = "/state/bell";
export const SCREEN = "/state/screen";
export const SECOND = 1_000;
const MOST_CALLS = 50; // or a plugin that calls without end would hang the run
const VIEWPORT = { columns: 60, rows: 40 };
export const TEXT = { kind: "text", index: 0, text: "served" };

export const pausing = (until) => ({ pause: { text: "Paused", until }, ticket: { id: 1 }, queue: "5h", bell: BELL });
export const asking = (until?, gist = "confirm") => ({
  ask: { question: "Go on?", options: ["Yes", "No"], until, gist },
  ticket: { id: 1 },
  queue: "5h",
  bell: BELL,
});

export const printing = (stdout, exitCode = 0) => ({ value: { exitCode, stdout, stderr: "" } });
const replying = (reply) => printing(JSON.stringify(reply));

// `replies` has, by step, Python's reply or a function from the payload to it.
export function worldOf($, on, replies = {}) {
  const clock = mock.clock(on);
  const world = {
    clock,
    bell: 0,
    rejections: 0, // how many of the next requests the service rejects
    payloads: [],
    reached: [], // the events that got past the plugin
    questions: [],
    prompts: [],
    logs: [],
    notices: [],
    lines: {}, // that Python has left for the user, by kind
    compactions: [], // the instructions for each
    compact: () => ({ messages: [{ role: "user", text: "Summary", toolUses: [] }] }), // what the client does about one
    status: undefined,
    calls: (step) => world.payloads.filter((payload) => payload.step === step),
    count: (name) => world.reached.filter((reached) => reached === name).length,
    python(payload) {
      const reply = replies[payload.step] ?? {};
      const rung = String(world.bell);
      return replying({ rung, ...(typeof reply === "function" ? reply(payload) : reply) });
    },
    start: (isInteractive = false) => $.session.start({ cwd: "/project", surface: null, isInteractive }),
    measure: () => $.session.measure({ context: {}, rateLimits: [], changed: [] }),
    prompt: () => $.prompt.submit({ text: "hello", wait: false, origin: { kind: "composer" } }),
    shell: (command = "claude-task --done") => $.tool.call({ tool: "Bash", command }),
    limits: () => $.command.run({ command: "limits", args: "", origin: { kind: "composer" } }),
    draw: (component, props = {}) => $.ui.mount({ plugin: "task-limits", surface: "terminal", component, props, viewport: VIEWPORT }),
    startTurn: () => $.turn.start({ text: "hello", turnId: "t" }),
    endTurn: () => $.turn.complete({ turnId: "t", answer: "", durationMs: 1, isAborted: false, reason: "answer" }),
    spawn: (fields = { workflow: { runId: "run", agentIndex: 0 } }) =>
      $.agent.spawn({
        tool_use_id: "call",
        prompt: "work",
        description: "work",
        subagentType: "general-purpose",
        parentModel: "sonnet",
        background: false,
        fork: false,
        ...fields,
      }),
    // The result, with the chunks that the agent got. Empty ones are only counted.
    async request(agentId?) {
      const stream = $.turn.step({ turnId: "t", index: 0, model: "sonnet", messageCount: 1, agentId });
      const chunks = [];
      let empties = 0;
      for (;;) {
        const { done, value } = await stream.next();
        if (done) return { chunks, empties, ...value };
        if (value.text === "") empties += 1;
        else chunks.push(value);
      }
    },
  };

  const bottom = (name, answer) => (_, event) => {
    world.reached.push(name);
    return answer(event);
  };
  on("session.start", bottom("session.start", ({ cwd }) => ({ cwd })));
  on("session.measure", bottom("session.measure", ({ changed }) => ({ changed })));
  on("turn.start", bottom("turn.start", ({ turnId }) => ({ turnId })));
  on("turn.complete", bottom("turn.complete", () => ({ text: "" })));
  on("agent.spawn", bottom("agent.spawn", () => ({ model: "sonnet", agentId: "agent" })));
  on("tool.call", { tool: "Bash" }, bottom("tool.call", () => ({ result: { stdout: "output" } })));
  on("command.register", bottom("command.register", ({ name }) => ({ value: { command: name } })));
  on("prompt.submit", (_, { text }) => {
    world.reached.push("prompt.submit");
    world.prompts.push(text);
    return { text };
  });
  on("turn.step", async function* (_, { turnId, index }) {
    world.reached.push("turn.step");
    const isRejected = world.rejections-- > 0;
    // Only the engine may make the chunk that a real rejection carries, so test_checkpoint.py covers that.
    if (!isRejected) yield TEXT;
    const outcome = isRejected ? { answer: "", stopReason: null } : { answer: "served", stopReason: "end_turn" };
    return { turnId, index, toolUses: [], usage: null, ...outcome };
  });
  on("tool.call", { tool: "AskUserQuestion" }, (_, { questions }, next) => {
    const { question: text } = questions[0];
    return new Promise((resolve) => {
      const answer = (label) => close({ result: { questions, answers: { [text]: label } } });
      const question = { text, isUp: true, answer, dismiss: (deny = "dismissed") => close({ deny }) };
      const close = (result) => {
        question.isUp = false;
        resolve(result);
      };
      next.signal.addEventListener("abort", () => close({ deny: "taken down" }));
      world.questions.push(question);
    });
  });

  on("process.run", (_, { init }) => {
    const payload = { step: "measure", ...JSON.parse(init.stdin) }; // a reading names no step
    world.payloads.push(payload);
    if (world.payloads.length > MOST_CALLS) return { deny: "called in a loop" };
    return world.python(payload);
  });
  on("session.id", () => ({ value: "session" }));
  on("session.cwd", () => ({ value: "/project" }));
  on("session.usage", () => ({ value: { startedAt: 0, context: {}, rateLimits: [] } }));
  on("session.compact", (_, { instructions }) => {
    world.compactions.push(instructions);
    return world.compact();
  });
  on("fs.read", (_, { path }) => ({ value: path === SCREEN ? JSON.stringify({ lines: world.lines }) : String(world.bell) }));
  on("ui.render", ($, event) => $.ui.resolve(event).Text({ children: "the client's" }));
  on("ui.notify", (_, notice) => {
    world.notices.push(notice);
    return { value: { isSent: true, channel: "terminal_bell" } };
  });
  on("ui.log", (_, { text }) => {
    world.logs.push(text);
    return { value: undefined };
  });
  on("ui.status", (_, { text }) => {
    world.status = text;
    return { value: undefined };
  });
  return world;
}
