// However Python fails, at whichever step, the session goes on as if the plugin were not there.
import { describe, expect, test } from "claude-code/testing";
import { asking, pausing, printing, SECOND, TEXT, worldOf } from "./world.ts";

const TIMEOUT = 30 * SECOND; // the client's, for a process

const FAULTS = {
  "cannot be started": () => ({ deny: "ENOENT" }),
  "exits non-zero": () => printing("", 1),
  "prints garbage": () => printing("Traceback {"),
  "prints null": () => printing("null"),
  "prints nothing": () => printing(""),
  "hangs": (clock) => clock.sleep(TIMEOUT).then(() => ({ deny: "timed out" })),
};

// Each step: what brings it about, the event that must get past the plugin once, and the result.
const SPAWN = [(world) => world.spawn(), "agent.spawn", { agentId: "agent" }];
const STEPS = {
  measure: [(world) => world.measure(), "session.measure", { changed: [] }],
  start: [(world) => world.start(), "session.start", { cwd: "/project" }],
  prompt: [(world) => world.prompt(), "prompt.submit", { text: "hello" }],
  called: [(world) => world.shell(), "tool.call", { result: { stdout: "output" } }],
  idle: [(world) => world.endTurn(), "turn.complete", { text: "" }],
  request: [(world) => world.start().then(() => world.request()), "turn.step", { chunks: [TEXT], answer: "served" }],
  rejected: [(world) => ((world.rejections = 1), world.request()), "turn.step", { stopReason: null }],
  complete: [(world) => world.start().then(world.endTurn), "turn.complete", { text: "" }],
  spawn: SPAWN,
  spawned: SPAWN,
};

// The client skips a handler that throws, which would hide it from these tests. This plugin logs each skip.
const WATCHED = {
  plugins: [
    {
      name: "watcher",
      tier: "prepend",
      register(on) {
        on("*", async ($, event, next) => {
          const result = await next(event);
          const isSkip = ({ plugin, outcome }) => plugin === "task-limits" && ["skipped", "kept"].includes(outcome);
          if (next.trace.some(isSkip)) $.ui.log(`threw at ${next.event}`);
          return result;
        });
      },
    },
  ],
};

function failing($, on, fault, isFailing, replies = {}) {
  const world = worldOf($, on, { start: { checks: true }, ...replies });
  const working = world.python;
  world.python = (payload) => (isFailing(payload) ? fault(world.clock) : working(payload));
  return world;
}

for (const [how, fault] of Object.entries(FAULTS)) {
  describe(`Python ${how}`, () => {
    for (const [step, [act, event, result]] of Object.entries(STEPS)) {
      test(`at ${step}`, WATCHED, async ($, on) => {
        const world = failing($, on, fault, (payload) => payload.step === step);
        const acting = act(world);
        await world.clock.advance(TIMEOUT + 2 * SECOND);
        expect(await acting).toMatchObject(result);
        expect(world.calls(step)).toHaveLength(1);
        expect(world.count(event)).toBe(1);
        expect(world.logs).toEqual([]);
      });
    }

    test("at limits", WATCHED, async ($, on) => {
      const world = failing($, on, fault, ({ step }) => step === "limits");
      const running = world.limits();
      await world.clock.advance(TIMEOUT);
      expect(await running).toBeDefined();
      expect(world.calls("limits")).toHaveLength(1);
      expect(world.logs).toEqual([]);
    });

    test("at compacted", WATCHED, async ($, on) => {
      const idle = ({ is_new }) => ({ compact: is_new });
      const world = failing($, on, fault, ({ step }) => step === "compacted", { idle });
      await world.endTurn();
      await world.clock.advance(TIMEOUT + 5 * SECOND);
      expect(world.calls("compacted")).toHaveLength(1);
      expect(world.compactions).toHaveLength(1);
      expect(world.calls("idle")).toHaveLength(2);
      expect(await world.prompt()).toMatchObject({ text: "hello" });
      expect(world.logs).toEqual([]);
    });

    for (const [what, reply] of Object.entries({ pause: pausing(2), question: asking(2) })) {
      test(`during a ${what}`, WATCHED, async ($, on) => {
        const world = failing($, on, fault, ({ ticket }) => ticket, { request: reply });
        await world.start();
        const requesting = world.request();
        await world.clock.advance(TIMEOUT + 3 * SECOND);
        expect(await requesting).toMatchObject({ chunks: [TEXT] });
        expect(world.status).toBeUndefined();
        expect(world.questions.filter(({ isUp }) => isUp)).toEqual([]);
        expect(world.logs).toEqual([]);
      });
    }
  });
}
