// What the plugin does with each kind of reply.
import { describe, expect, test } from "claude-code/testing";
import { asking, BELL, pausing, SECOND, TEXT, worldOf } from "./world.ts";

async function checking($, on, replies) {
  const world = worldOf($, on, { start: { checks: true }, ...replies });
  await world.start();
  return world;
}

// `first` until the plugin comes back with the ticket.
const once = (first, then = {}) => ({ ticket }) => (ticket ? then : first);

describe("a request", () => {
  test("starts no process once `checks` is false", async ($, on) => {
    const world = await checking($, on, { request: { checks: false } });
    await world.request();
    const before = world.payloads.length;
    expect(await world.request()).toMatchObject({ chunks: [TEXT], stopReason: "end_turn" });
    expect(world.payloads).toHaveLength(before);
    expect(world.calls("request")).toHaveLength(1);
  });

  test("ends with the refusal, unsent", async ($, on) => {
    const world = await checking($, on, { request: { refusal: "Spent" } });
    expect(await world.request("a")).toMatchObject({ chunks: [{ kind: "text", text: "Spent" }], answer: "Spent" });
    expect(world.calls("request")).toMatchObject([{ agent_id: "a", model: "sonnet", session_id: "session" }]);
    expect(world.count("turn.step")).toBe(0);
  });
});

describe("a pause", () => {
  test("waits, then calls again with the ticket", async ($, on) => {
    const world = await checking($, on, { request: once(pausing(10)) });
    const requesting = world.request();
    await world.clock.advance(9 * SECOND);
    expect(world.status).toBe("Paused");
    expect(world.calls("request")).toHaveLength(1);
    expect(world.count("turn.step")).toBe(0);
    await world.clock.advance(2 * SECOND);
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
    expect(world.calls("request")[1].ticket).toEqual(pausing(10).ticket);
    expect(world.status).toBeUndefined();
  });

  test("ends when the bell rings", async ($, on) => {
    const world = await checking($, on, { request: once(pausing(60)) });
    const requesting = world.request();
    await world.clock.advance(3 * SECOND);
    expect(world.count("turn.step")).toBe(0);
    world.bell += 1;
    await world.clock.advance(2 * SECOND);
    expect(world.count("turn.step")).toBe(1);
    await requesting;
  });

  test("keeps the agent alive with empty text", async ($, on) => {
    const world = await checking($, on, { request: once(pausing(10)) });
    const requesting = world.request();
    await world.clock.advance(11 * SECOND);
    expect((await requesting).empties).toBeGreaterThan(0);
  });
});

describe("a question", () => {
  async function asked($, on, request) {
    const world = await checking($, on, { request });
    const requesting = world.request();
    await world.clock.advance(2 * SECOND);
    expect(world.questions).toMatchObject([{ text: "Go on?", isUp: true }]);
    return { world, requesting, question: world.questions[0] };
  }

  test("is asked once for several agents", async ($, on) => {
    let isAnswered = false;
    const world = await checking($, on, { request: ({ answer }) => ((isAnswered ||= Boolean(answer)) ? {} : asking()) });
    const requesting = Promise.all(["a", "b", "c"].map(world.request));
    await world.clock.advance(3 * SECOND);
    expect(world.count("turn.step")).toBe(0);
    world.questions[0].answer("Yes");
    await world.clock.advance(5 * SECOND);
    expect(world.questions).toHaveLength(1);
    expect(world.calls("request").filter(({ answer }) => answer)).toMatchObject([{ answer: { text: "Yes" } }]);
    expect(world.count("turn.step")).toBe(3);
    await requesting;
  });

  test("that is dismissed is reported with how long it was up", async ($, on) => {
    const { world, requesting, question } = await asked($, on, once(asking()));
    question.dismiss();
    await requesting;
    expect(world.calls("request")[1].answer).toMatchObject({ ms: 2 * SECOND });
  });

  test("is withdrawn when due", async ($, on) => {
    const { world, requesting, question } = await asked($, on, once(asking(5)));
    await world.clock.advance(4 * SECOND);
    expect(question.isUp).toBe(false);
    expect(world.calls("request")[1].answer).toMatchObject({ withdrawn: true });
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });

  test("is withdrawn when the bell rings and Python no longer asks", async ($, on) => {
    const { world, requesting, question } = await asked($, on, once(asking()));
    world.bell += 1;
    await world.clock.advance(2 * SECOND);
    expect(question.isUp).toBe(false);
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });

  test("stays up when the bell rings and Python still asks", async ($, on) => {
    const { world, requesting, question } = await asked($, on, ({ answer }) => (answer?.text ? {} : asking()));
    world.bell += 1;
    await world.clock.advance(5 * SECOND);
    expect(world.calls("request")).toHaveLength(2);
    expect(world.questions).toMatchObject([{ isUp: true }]);
    question.answer("Yes");
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });

  test("is asked afresh when its gist changes", async ($, on) => {
    const request = ({ answer }) => (answer?.text ? {} : asking(undefined, answer ? "refuse" : "confirm"));
    const { world, requesting } = await asked($, on, request);
    world.bell += 1;
    await world.clock.advance(5 * SECOND);
    expect(world.questions).toMatchObject([{ isUp: false }, { isUp: true }]);
    world.questions[1].answer("Yes");
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });

  test("that the client times out is reported in the client's words, and may come back", async ($, on) => {
    const { world, requesting, question } = await asked($, on, ({ answer }) => (answer?.text ? {} : asking()));
    question.dismiss("No response after 60s");
    await world.clock.advance(2 * SECOND);
    expect(world.calls("request")[1].answer.error).toContain("No response after");
    expect(world.count("turn.step")).toBe(0);
    world.questions[1].answer("Yes");
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });
});

describe("a notification", () => {
  const NOTICE = { text: "News", title: "claude-task" };

  for (const [what, reply] of Object.entries({ question: asking(5), pause: pausing(5) })) {
    test(`comes once for a ${what}, however many agents wait`, async ($, on) => {
      const world = await checking($, on, { request: once({ ...reply, notify: "News" }) });
      const requesting = Promise.all(["a", "b", "c"].map(world.request));
      await world.clock.advance(10 * SECOND);
      await requesting;
      expect(world.notices).toMatchObject([NOTICE]);
    });
  }

  test("comes with a wake-up", async ($, on) => {
    const world = worldOf($, on, { idle: { submit: "Carry on", notify: "News" } });
    await world.endTurn();
    await world.clock.advance(5 * SECOND);
    expect(world.notices).toMatchObject([NOTICE]);
  });

  test("comes only if Python has one", async ($, on) => {
    const world = await checking($, on, { request: once(pausing(2)) });
    const requesting = world.request();
    await world.clock.advance(5 * SECOND);
    await requesting;
    expect(world.notices).toEqual([]);
  });
});

describe("a rejected request", () => {
  const resend = { subject: "5h" };

  test("is kept back, and sent again after the pause", async ($, on) => {
    const world = worldOf($, on, { rejected: once(pausing(10), { resend }) });
    world.rejections = 1;
    const requesting = world.request();
    await world.clock.advance(9 * SECOND);
    expect(world.count("turn.step")).toBe(1);
    await world.clock.advance(2 * SECOND);
    expect(await requesting).toMatchObject({ chunks: [TEXT], stopReason: "end_turn" });
    expect(world.count("turn.step")).toBe(2);
  });

  test("says what it was sent again for, and fails if Python leaves it", async ($, on) => {
    const world = worldOf($, on, { rejected: ({ resent }) => (resent ? {} : { resend }) });
    world.rejections = 2;
    expect(await world.request()).toMatchObject({ chunks: [], stopReason: null });
    expect(world.calls("rejected").map(({ resent }) => resent)).toEqual([undefined, resend]);
  });

  test("stops waiting once another is served", async ($, on) => {
    const world = worldOf($, on, { rejected: (payload) => (payload.another_was_served ? { resend } : pausing(60)) });
    world.rejections = 1;
    const requesting = world.request("a");
    await world.clock.advance(2 * SECOND);
    await world.request("b");
    await world.clock.advance(2 * SECOND);
    expect(world.count("turn.step")).toBe(3);
    expect(await requesting).toMatchObject({ chunks: [TEXT] });
  });

  test("ends with a refusal", async ($, on) => {
    const world = worldOf($, on, { rejected: { refusal: "Parked" } });
    world.rejections = 1;
    expect(await world.request()).toMatchObject({ answer: "Parked" });
  });
});

describe("between turns", () => {
  test("`submit` submits once", async ($, on) => {
    const world = worldOf($, on, { idle: { submit: "Carry on", bell: BELL } });
    await world.endTurn();
    await world.clock.advance(10 * SECOND);
    expect(world.prompts).toEqual(["Carry on"]);
  });

  test("Python is asked again at the time it names, and when the bell rings", async ($, on) => {
    const world = worldOf($, on, { idle: ({ is_new }) => ({ bell: BELL, ask_again_at: is_new ? 10 : undefined }) });
    await world.endTurn();
    await world.clock.advance(9 * SECOND);
    expect(world.calls("idle")).toHaveLength(1);
    await world.clock.advance(5 * SECOND);
    expect(world.calls("idle")).toHaveLength(2);
    world.bell += 1;
    await world.clock.advance(5 * SECOND);
    expect(world.calls("idle")).toHaveLength(3);
  });

  test("nothing is asked once a turn has started", async ($, on) => {
    const world = worldOf($, on);
    await world.endTurn();
    await world.startTurn();
    await world.clock.advance(5 * SECOND);
    expect(world.calls("idle")).toEqual([]);
  });
});

describe("a compaction", () => {
  const OUTCOMES = {
    happens: [undefined, true],
    "is skipped": [() => ({ skip: "Too short" }), false],
    fails: [() => Promise.reject(new Error("Overloaded")), false],
  };

  for (const [how, [compact, has_happened]] of Object.entries(OUTCOMES)) {
    test(`that ${how} is reported, and then Python is asked what is due`, async ($, on) => {
      const world = worldOf($, on, { idle: ({ is_new }) => (is_new ? { compact: true, instructions: "Keep" } : {}) });
      world.compact = compact ?? world.compact;
      await world.endTurn();
      await world.clock.advance(10 * SECOND);
      expect(world.compactions).toEqual(["Keep"]);
      expect(world.payloads).toMatchObject([{ step: "idle" }, { step: "compacted", has_happened }, { step: "idle" }]);
    });
  }

  test("is not started unless Python says so", async ($, on) => {
    const world = worldOf($, on, { idle: { bell: BELL } });
    await world.endTurn();
    await world.clock.advance(10 * SECOND);
    expect(world.compactions).toEqual([]);
  });
});

test("a refused prompt is dropped", async ($, on) => {
  const world = worldOf($, on, { prompt: { refusal: "Spent" } });
  expect(await world.prompt()).toMatchObject({ drop: "Spent" });
  expect(world.prompts).toEqual([]);
});

test("a refused agent does not start", async ($, on) => {
  const world = worldOf($, on, { spawn: { refusal: "Spent" } });
  expect(await world.spawn()).toMatchObject({ deny: "Spent" });
  expect(world.count("agent.spawn")).toBe(0);
});

test("only a shell command that names claude-task gets context", async ($, on) => {
  const world = worldOf($, on, { called: { context: "It fits" } });
  expect((await world.shell()).context).toEqual(["It fits"]);
  expect((await world.shell("true")).context).toBeUndefined();
});

test("/limits prints Python's text", async ($, on) => {
  const world = worldOf($, on, { start: { text: "Show limits" }, limits: { text: "5h 20%" } });
  await world.start();
  expect(world.count("command.register")).toBe(1);
  expect(await world.limits()).toMatchObject({ text: "5h 20%" });
});
